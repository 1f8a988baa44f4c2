//! The decision to personalize: has the query one meaning, or several?
//!
//! ```text
//! if Ambiguity::of(query, &results).is_ambiguous() { /* fetch deeper pages, work out a hint, rank by meaning */ }
//! ```
//!
//! Pass the query as typed and the results in the engines' order; only the first [`RESULTS_JUDGED`] are read. It goes
//! by their words and sites, so nothing is encoded, and it takes a fraction of a millisecond. The profile has no part
//! in it, so what follows from it may leave the machine.

use std::sync::LazyLock;

use privet_model::query::Operators;
use privet_model::text::{clip, is_unspaced, padded_words};
use privet_model::{SearchResult, Site};
use serde::{Deserialize, Serialize};

use crate::everyone::{Usage, Words};
use crate::rerank::result_words;

pub const RESULTS_JUDGED: usize = 10;
/// Fewer results cannot show that a query has several meanings.
const FEWEST_RESULTS: usize = 3;
/// A longer query says what it means, even if it is the title of many pages.
const MOST_WORDS: f32 = 4.0;
/// Two results agree when the words that they share give this much likeness: one word that is not common.
const AGREEING: f32 = 0.015;
/// More titles than this with the query in them make it no more of a name.
const ENOUGH_TITLES: f32 = 0.6;
/// A site that the query names, and that has this share of the other results too, is what was asked for.
const OWN_SITE: f32 = 0.3;
const MOST_TITLE_BYTES: usize = 256;

static BUILTIN: LazyLock<Weights> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../data/ambiguity.json")).expect("the `ranking` example wrote the weights")
});

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ambiguity {
    pub kind: QueryKind,
    pub names_first_site: bool,
    pub cues: Cues,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum QueryKind {
    /// It is clear, and names the first result's site.
    Navigational,
    Clear,
    Ambiguous,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Cues {
    /// The logarithm of the number of the query's words. The commonest count as a quarter.
    pub length: f32,
    /// The share of pairs of results that have an uncommon word in common, beside the query's.
    pub agreement: f32,
    /// The share of titles that hold the query as a phrase. Many things bear an ambiguous name.
    pub as_name: f32,
    /// The share of results that come from the first one's domain.
    pub one_site: f32,
}

/// Of a logistic regression.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Weights {
    pub bias: f32,
    pub cues: Cues,
}

impl Ambiguity {
    pub fn of<'a>(query: &str, results: impl IntoIterator<Item = &'a SearchResult>) -> Self {
        let first: Vec<_> = results.into_iter().take(RESULTS_JUDGED).collect();
        Self::under(Usage::builtin(), &BUILTIN, query, &first)
    }

    /// With other statistics and weights than those that ship, for cross-validation.
    pub fn under(usage: &Usage, weights: &Weights, query: &str, results: &[&SearchResult]) -> Self {
        let (operators, first) = (Operators::parse(query), &results[..results.len().min(RESULTS_JUDGED)]);
        let query = operators.plain_words();
        let cues = Cues::of(usage, query, first);
        let can_tell = first.len() >= FEWEST_RESULTS && !query.is_empty();
        let has_meanings = can_tell && cues.length <= MOST_WORDS.ln() && weights.log_odds(&cues) > 0.0;
        let names_first_site = first.first().is_some_and(|result| names_site(query, result));
        let kind = match names_first_site {
            true if !has_meanings || cues.one_site >= OWN_SITE => QueryKind::Navigational,
            _ if has_meanings => QueryKind::Ambiguous,
            _ => QueryKind::Clear,
        };
        Self { kind, names_first_site, cues }
    }

    pub fn is_ambiguous(&self) -> bool {
        self.kind == QueryKind::Ambiguous
    }
}

impl Weights {
    pub fn log_odds(&self, cues: &Cues) -> f32 {
        self.cues.to_array().iter().zip(cues.to_array()).fold(self.bias, |sum, (weight, cue)| sum + weight * cue)
    }
}

impl Cues {
    fn of(usage: &Usage, query: &str, results: &[&SearchResult]) -> Self {
        let asked = Words::of(query);
        let texts: Vec<_> = results.iter().map(|result| result_words(result).without(&asked).weighted(usage)).collect();
        let pairs = (0..texts.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let phrase = padded_words(query);
        let is_titled = |result: &&SearchResult| padded_words(clip(&result.title, MOST_TITLE_BYTES)).contains(&phrase);
        let domain = |at: usize| Site::registrable(results[at].address.site());
        let size = |word: &str| match word.chars().filter(|&c| is_unspaced(c)).count() {
            0 if Words::of(word).keys().all(|key| usage.rarity(key) == 0.0) => 0.25,
            characters => (characters as f32 / 3.0).max(1.0),
        };
        Self {
            length: query.split_whitespace().map(size).sum::<f32>().max(1.0).ln(),
            agreement: share(pairs.map(|(a, b)| texts[a].likeness(&texts[b]) > AGREEING)),
            as_name: share(results.iter().map(is_titled)).min(ENOUGH_TITLES),
            one_site: share((1..results.len()).map(|at| domain(at) == domain(0))),
        }
    }

    pub fn to_array(self) -> [f32; 4] {
        [self.length, self.agreement, self.as_name, self.one_site]
    }

    pub fn from_array([length, agreement, as_name, one_site]: [f32; 4]) -> Self {
        Self { length, agreement, as_name, one_site }
    }
}

fn share(answers: impl Iterator<Item = bool>) -> f32 {
    let (yes, all) = answers.fold((0.0, 0.0_f32), |(yes, all), answer| (yes + f32::from(answer), all + 1.0));
    yes / all.max(1.0)
}

/// The query starts with the name of the site: `github login`, `stack overflow`.
fn names_site(query: &str, result: &SearchResult) -> bool {
    let name = Site::registrable(result.address.site()).split('.').next().unwrap_or_default().replace('-', "");
    let mut typed = String::new();
    padded_words(query).split_whitespace().any(|word| {
        typed.push_str(word);
        typed == name
    })
}

#[cfg(test)]
mod tests {
    use privet_model::Address;

    use super::*;

    /// A line is `host | title | snippet`.
    fn kind(query: &str, lines: &str) -> QueryKind {
        let result = |line: &str| {
            let [host, title, content] = line.trim().split(" | ").collect::<Vec<_>>()[..] else { panic!("{line}") };
            let address = Address::parse(&format!("https://{host}")).unwrap();
            SearchResult { address, title: title.into(), content: content.into() }
        };
        Ambiguity::of(query, &lines.lines().map(result).collect::<Vec<_>>()).kind
    }

    const PIKE: &str = "fish.example | Northern pike | A predatory fish of rivers and lakes
        arms.example | Pike (weapon) | A long spear carried by infantry
        market.example | Pike Place Market | Stalls and bakeries in Seattle
        lang.example | The Pike programming language | An interpreted language with garbage collection
        anglers.example | Pike fishing | Lures for a predatory fish";

    #[test]
    fn a_name_that_many_things_bear_is_ambiguous_whatever_is_ruled_out() {
        assert_eq!(kind("pike", PIKE), QueryKind::Ambiguous);
        assert_eq!(kind("pike -weapon -market", PIKE), QueryKind::Ambiguous);
    }

    #[test]
    fn a_question_is_clear_even_when_its_results_differ() {
        assert_eq!(kind("how long can a northern pike grow", PIKE), QueryKind::Clear);
    }

    #[test]
    fn one_word_is_clear_when_its_results_agree() {
        let results = "a.example | Photosynthesis | Plants turn sunlight into glucose with chlorophyll
            b.example | What is photosynthesis? | Chlorophyll absorbs sunlight
            c.example | Photosynthesis explained | Carbon dioxide, water and sunlight give glucose
            d.example | Photosynthesis in algae | Their chlorophyll makes glucose";
        assert_eq!(kind("photosynthesis", results), QueryKind::Clear);
    }

    #[test]
    fn the_name_of_a_site_that_fills_the_list_is_navigational() {
        let results = "codeforge.example | Codeforge | Host your repositories
            codeforge.example/login | Sign in to Codeforge | Your repositories
            docs.codeforge.example | Codeforge Docs | Guides to repositories and branches
            wiki.example | Codeforge | A company in Oslo";
        assert_eq!(kind("Codeforge", results), QueryKind::Navigational);
    }

    #[test]
    fn too_few_results_show_nothing() {
        assert_eq!(kind("pike", ""), QueryKind::Clear);
        assert_eq!(kind("pike", PIKE.lines().next().unwrap()), QueryKind::Clear);
    }
}
