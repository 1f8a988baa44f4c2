//! What a forget takes, as lines of text.

use privet_profile::forget::{Listed, ListedAs, Listing};
use privet_store::{Counted, Erased};

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub const SENT: (&str, &str) = ("record of what was sent", "records of what was sent");

/// Such as "3 visits and 1 watched page or feed". What there is none of is left out.
pub fn enumerated<'a>(amounts: impl IntoIterator<Item = &'a Counted>) -> String {
    let amounts = amounts.into_iter().filter(|amount| amount.count > 0);
    match &amounts.map(|Counted { what, count }| format!("{count} {what}")).collect::<Vec<_>>()[..] {
        [] => "nothing".into(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

/// Ends in a full stop.
pub fn amounts(Erased { visits, pages, ledger_entries }: Erased, others: &[Counted]) -> String {
    let read =
        if visits > 0 { Counted::new(visits, ("visit", "visits")) } else { Counted::new(pages, ("page", "pages")) };
    enumerated([read, Counted::new(ledger_entries, SENT)].iter().chain(others)) + "."
}

fn line(Listed { kind, title, url, visits, is_partial, .. }: &Listed) -> String {
    let visits = counted(*visits, "visit", "visits") + if *is_partial { "; its others stay" } else { "" };
    match kind {
        ListedAs::Search => format!("The search “{title}” ({visits})"),
        ListedAs::Watch => format!("{url} (no longer watched)"),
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
