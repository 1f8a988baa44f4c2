//! Finds the rule that pins, raises, lowers or blocks a result.

use std::collections::HashMap;

use privet_model::{Address, Choice, Site, SiteRank};
use serde::Serialize;
use ts_rs::TS;

use super::Pattern;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct RankRule {
    /// The site or the pattern, as the list of rules shows it.
    pub subject: String,
    /// `None` for an exception, which leaves the result where it is.
    pub rank: Option<SiteRank>,
    /// It was made from a private result, so it is named only with "Show private".
    pub private: bool,
    /// Takes the rule off.
    pub removal: Choice,
}

struct Entry {
    rule: RankRule,
    /// The rank that it gives, or makes an exception to.
    concerns: SiteRank,
    scope: Scope,
}

enum Scope {
    Site(Site),
    Pattern(Pattern),
}

/// By the site that each is about. Those that may match any site are under the empty name.
#[derive(Default)]
pub struct RankRules(HashMap<String, Vec<Entry>>);

impl RankRules {
    pub fn new<'a>(choices: impl Iterator<Item = &'a Choice>) -> Self {
        let mut rules = Self::default();
        for entry in choices.filter_map(Entry::of) {
            let site = match &entry.scope {
                Scope::Site(site) => Some(site),
                Scope::Pattern(pattern) => pattern.site(),
            };
            rules.0.entry(site.map(Site::to_string).unwrap_or_default()).or_default().push(entry);
        }
        // A pattern is about a part of its site, so it goes before the site's own rule.
        for entries in rules.0.values_mut() {
            entries.sort_by_key(|entry| match &entry.scope {
                Scope::Pattern(pattern) => std::cmp::Reverse(pattern.text.len()),
                Scope::Site(_) => std::cmp::Reverse(0),
            });
        }
        rules
    }

    /// The most specific rule that no exception cancels, or else the exception that cancelled one.
    pub fn applying_to(&self, address: &Address, title: &str) -> Option<&RankRule> {
        let sites = Site::enclosing(address.site()).filter(|site| !site.is_empty()).chain([""]);
        let matches = |entry: &&Entry| match &entry.scope {
            Scope::Site(_) => true,
            Scope::Pattern(pattern) => pattern.matches(address, title),
        };
        let (rules, exceptions): (Vec<_>, Vec<_>) = sites
            .filter_map(|site| self.0.get(site))
            .flatten()
            .filter(matches)
            .partition(|entry| entry.rule.rank.is_some());
        let exception_to = |rule: &Entry| exceptions.iter().copied().find(|exception| exception.cancels(rule));
        let standing = rules.iter().copied().find(|rule| exception_to(rule).is_none());
        standing.or_else(|| exception_to(rules.first()?)).map(|entry| &entry.rule)
    }

    pub fn rank_of(&self, address: &Address, title: &str) -> Option<SiteRank> {
        self.applying_to(address, title)?.rank
    }
}

impl Entry {
    fn of(choice: &Choice) -> Option<Self> {
        let rule = |subject, rank, private| RankRule { subject, rank, private, removal: choice.cleared() };
        match *choice {
            Choice::SiteRank { ref site, rank: Some(rank), private } => Some(Self {
                rule: rule(site.to_string(), Some(rank), private),
                concerns: rank,
                scope: Scope::Site(site.clone()),
            }),
            Choice::PatternRank { ref pattern, rank: Some(rank) } => {
                let pattern = Pattern::parse(pattern)?;
                let rule = rule(pattern.text.clone(), (!pattern.is_exception).then_some(rank), false);
                Some(Self { rule, concerns: rank, scope: Scope::Pattern(pattern) })
            }
            _ => None,
        }
    }

    /// Pasting an exception takes off the rules for the sites that it wholly covers. So such a rule was set later, by
    /// hand, and stands.
    fn cancels(&self, rule: &Self) -> bool {
        let is_overruled = match (&self.scope, &rule.scope) {
            (Scope::Pattern(exception), Scope::Site(site)) => {
                exception.whole_site().is_some_and(|whole| whole.encloses(site.as_str()))
            }
            _ => false,
        };
        self.concerns == rule.concerns && !is_overruled
    }
}
