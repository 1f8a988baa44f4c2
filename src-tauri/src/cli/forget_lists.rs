//! What a forget takes, as lines of text.

use privet_profile::forget::{Listed, ListedAs, Listing};
use privet_store::{Counted, Erased};

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Ends in a full stop.
pub fn amounts(Erased { visits, pages, ledger_entries }: Erased, others: &[Counted]) -> String {
    let others: String = others.iter().map(|Counted { what, count }| format!(" Also {what}: {count}.")).collect();
    format!(
        "{} to {}, and {}.{others}",
        counted(visits, "visit", "visits"),
        counted(pages, "page or search", "pages and searches"),
        counted(ledger_entries, "ledger entry", "ledger entries")
    )
}

fn line(Listed { kind, title, url, visits, is_partial, .. }: &Listed) -> String {
    let visits = counted(*visits, "visit", "visits") + if *is_partial { "; its others stay" } else { "" };
    match kind {
        ListedAs::Search => format!("The search “{title}” ({visits})"),
        ListedAs::Passage => format!("The passage “{title}” of {url}"),
        ListedAs::Page if title.is_empty() => format!("{url} ({visits})"),
        ListedAs::Page => format!("{title} <{url}> ({visits})"),
    }
}

/// `bullet` is given each line's number.
pub fn lines(Listing { first, count, hidden }: &Listing, bullet: impl Fn(usize) -> String) -> Vec<String> {
    let mut lines: Vec<_> = (1..).zip(first).map(|(number, it)| format!("  {} {}", bullet(number), line(it))).collect();
    let more = count.saturating_sub(hidden + first.len());
    lines.extend((more > 0).then(|| format!("  … and {more} more, which --dry-run lists")));
    lines.extend((*hidden > 0).then(|| format!("  … and {hidden} private, which --show-private lists")));
    lines
}
