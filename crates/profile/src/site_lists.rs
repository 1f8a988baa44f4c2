//! Reads a pasted list of sites: hosts, addresses, a hosts file, or the rules of uBlacklist or an ad blocker.

use std::collections::{BTreeMap, HashSet};

use privet_model::{Choice, Site, SiteRank};

use crate::rules::Pattern;

pub(crate) struct SiteList {
    /// By subject, so that a repeated line counts once.
    pub choices: BTreeMap<String, Choice>,
    /// Counted from 1.
    pub unread_lines: Vec<usize>,
}

impl SiteList {
    /// `standing` are the choices so far: an exception takes off the site rules that it covers, old and new alike.
    pub fn read<'a>(list: &str, rank: SiteRank, standing: impl Iterator<Item = &'a Choice>) -> Self {
        let (mut read, mut unread_lines) = (Vec::new(), Vec::new());
        let lines: Vec<_> =
            list.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r')).map(str::trim).collect();
        for (number, line) in (1..).zip(&lines).skip(front_matter(&lines)) {
            match read_line(line, rank) {
                Some(choices) => read.extend(choices),
                None => unread_lines.push(number),
            }
        }
        let standing: Vec<_> = standing.collect();
        let (new, old) = (excepted(read.iter(), rank), excepted(standing.iter().copied(), rank));
        let is_under = |excepted: &HashSet<String>, choice: &Choice| match choice {
            Choice::SiteRank { site, rank: Some(given), .. } if *given == rank => {
                Site::enclosing(site.as_str()).any(|above| excepted.contains(above))
            }
            _ => false,
        };
        let taken_off = standing.into_iter().filter(|choice| is_under(&new, choice)).map(Choice::cleared);
        let added = read.into_iter().filter(|choice| !is_under(&new, choice) && !is_under(&old, choice));
        Self { choices: taken_off.chain(added).map(|choice| (choice.subject(), choice)).collect(), unread_lines }
    }
}

/// The sites that are wholly excepted from a rank.
fn excepted<'a>(choices: impl Iterator<Item = &'a Choice>, rank: SiteRank) -> HashSet<String> {
    let site = |choice: &Choice| match choice {
        Choice::PatternRank { pattern, rank: given } if *given == Some(rank) && pattern.starts_with('@') => {
            Pattern::parse(pattern)?.whole_site().map(Site::to_string)
        }
        _ => None,
    };
    choices.filter_map(site).collect()
}

/// How many lines at the start describe the list, between two lines of `---`.
fn front_matter(lines: &[&str]) -> usize {
    let start = lines.iter().position(|line| !line.is_empty()).filter(|&start| lines[start] == "---");
    start.and_then(|start| Some(start + 2 + lines[start + 1..].iter().position(|&line| line == "---")?)).unwrap_or(0)
}

fn read_line(line: &str, rank: SiteRank) -> Option<Vec<Choice>> {
    let Some(marked) = line.strip_prefix("@@").or(line.strip_prefix('@')) else {
        return Some(subjects(line)?.into_iter().map(|subject| rule(subject, rank)).collect());
    };
    // `@1` and up highlight a result, and so let it through too.
    let unnumbered = marked.trim_start_matches(|c: char| c.is_ascii_digit());
    let starts_with_host = marked.split(['/', ':', ' ']).next().is_some_and(|start| start.contains('.'));
    let is_highlight = unnumbered != marked && !starts_with_host;
    let found = subjects(if is_highlight { unnumbered } else { marked }).filter(|found| !found.is_empty())?;
    let choices = |subject: Pattern| {
        let exception = Choice::PatternRank { pattern: format!("@{}", subject.text), rank: Some(rank) };
        match (is_highlight, rank) {
            (false, _) => vec![exception],
            (true, SiteRank::Block | SiteRank::Lower) => vec![exception, rule(subject, SiteRank::Raise)],
            (true, SiteRank::Raise | SiteRank::Pin) => vec![rule(subject, rank)],
        }
    };
    Some(found.into_iter().flat_map(choices).collect())
}

fn rule(subject: Pattern, rank: SiteRank) -> Choice {
    match subject.whole_site().filter(|site| site.single().is_ok()) {
        Some(site) => Choice::SiteRank { site: site.clone(), rank: Some(rank), private: false },
        None => Choice::PatternRank { pattern: subject.text, rank: Some(rank) },
    }
}

/// `None` unless all of the line can be read.
fn subjects(line: &str) -> Option<Vec<Pattern>> {
    let is_plain_address = |pattern: &Pattern| pattern.site().is_some() && !pattern.text.contains(['*', '(']);
    if let Some(pattern) = Pattern::parse(line).filter(|pattern| !is_plain_address(pattern)) {
        return (!pattern.is_exception).then(|| vec![pattern]);
    }
    let (entries, comment) = line.split_once(['#', '!']).unwrap_or((line, ""));
    // `example.org##.banner` hides a part of a page, and says nothing against the site.
    if !entries.trim().is_empty()
        && !entries.ends_with([' ', '\t'])
        && comment.get(..3).unwrap_or(comment).contains('#')
    {
        return None;
    }
    let entries = entries.split([',', ';', ' ', '\t']).map(|entry| entry.trim_matches(['"', '|', '^']));
    entries.filter(|entry| !["", "0.0.0.0", "127.0.0.1"].contains(entry)).map(plain_entry).collect()
}

/// A host stands for its site, and an address for its page and all below it.
fn plain_entry(entry: &str) -> Option<Pattern> {
    let address = entry.split_once("://").map_or(entry, |(_, rest)| rest);
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    let site = Site::parse(host).ok().filter(|_| !host.contains('@'))?;
    if !path.trim_matches(['/', '*']).is_empty() {
        return Pattern::parse(&format!("{site}/{path}"));
    }
    let is_meant = match site.is_suffix() {
        true => host.starts_with("*.") || site.is_hosting_suffix(),
        false => site.as_str().contains('.'),
    };
    Pattern::parse(&format!("*://*.{site}/*")).filter(|_| is_meant)
}

#[cfg(test)]
mod tests {
    use privet_model::Address;

    use super::*;
    use crate::rules::RankRules;

    const LIST: &str = "---\r\nname: Farms\r\n---\r\n\
        My list\n\
        *://*.Farm.example/*\n\
        @*://*.farm.example/recipes/*\n\
        *://*.old.good.example/*\n\
        @*://*.good.example/*\n\
        *://blogs.example/spam/*\n\
        @1*://*.best.example/*\n\
        title/casino/i\n\
        0.0.0.0 b.example # ads\n\
        ! Another comment\n\
        https://www.c.example/x, d.example;||e.example^\n\
        @@||ok.e.example^\n\
        engine.example##.result\n\
        co.uk\n\
        *://*.xyz/*";

    fn site(site: &str, rank: SiteRank) -> Choice {
        Choice::SiteRank { site: Site::parse(site).unwrap(), rank: Some(rank), private: false }
    }

    fn applying(choices: &[Choice], url: &str, title: &str) -> Option<(String, Option<SiteRank>)> {
        let rules = RankRules::new(choices.iter());
        let rule = rules.applying_to(&Address::parse(&format!("https://{url}")).unwrap(), title)?;
        Some((rule.subject.clone(), rule.rank))
    }

    #[test]
    fn a_pasted_list_does_what_its_lines_say() {
        let list = SiteList::read(LIST, SiteRank::Block, [].iter());
        assert_eq!(list.unread_lines, [4, 16, 17]);
        let choices: Vec<_> = list.choices.into_values().collect();
        let rank = |url, title| applying(&choices, url, title).and_then(|(_, rank)| rank);
        for url in "x.farm.example/ blogs.example/spam/1 b.example c.example/x/y d.example e.example a.xyz".split(' ') {
            assert_eq!(rank(url, ""), Some(SiteRank::Block), "{url}");
        }
        for url in
            "farm.example/recipes/1 old.good.example blogs.example/ c.example ok.e.example engine.example a.co.uk"
                .split(' ')
        {
            assert_eq!(rank(url, ""), None, "{url}");
        }
        assert_eq!(rank("a.example", "Best CASINO"), Some(SiteRank::Block));
        assert_eq!(rank("good.example", "Casino"), None);
        assert_eq!(rank("best.example", "Casino"), Some(SiteRank::Raise));
    }

    #[test]
    fn lines_may_end_in_any_way() {
        let list = SiteList::read("a.example\rb.example\r\nc.example\n!\r@", SiteRank::Block, [].iter());
        assert_eq!((list.choices.len(), list.unread_lines), (3, vec![5]));
    }

    #[test]
    fn an_exception_takes_off_earlier_rules_and_yields_to_later_ones() {
        let blocked = site("good.example", SiteRank::Block);
        let earlier = [blocked.clone(), site("x.good.example", SiteRank::Pin)];
        let list = SiteList::read("@*://*.good.example/*", SiteRank::Block, earlier.iter());
        let [exception, taken_off] = &list.choices.into_values().collect::<Vec<_>>()[..] else { panic!() };
        assert_eq!(*taken_off, blocked.cleared());
        let later = [exception.clone(), blocked];
        assert_eq!(applying(&later, "good.example", ""), Some(("good.example".into(), Some(SiteRank::Block))));
    }

    #[test]
    fn the_rule_that_applies_is_the_most_specific_and_is_named() {
        let pattern = Choice::PatternRank { pattern: "a.example/old".into(), rank: Some(SiteRank::Lower) };
        let choices = [site("a.example", SiteRank::Pin), site("shop.a.example", SiteRank::Block), pattern];
        let subject = |url| applying(&choices, url, "").unwrap().0;
        assert_eq!(
            ["docs.a.example", "shop.a.example", "a.example/old/1"].map(subject),
            ["a.example", "shop.a.example", "a.example/old"]
        );
    }
}
