//! What can be read from the results without the encoder: their sites, their words, and how much of the query they have.

use privet_model::query::Operators;
use privet_model::text::clip;
use privet_model::{Fingerprint, SearchResult, SiteKey};

use super::{Row, result_words};
use crate::everyone::{Usage, WeightedWords, Words};

/// What even the commonest of the query's words counts for, beside its rarity.
const ANY_WORD: f32 = 0.5;
const MOST_BYTES: usize = 512;

pub(super) struct Listing {
    /// Without the query's.
    pub words: Vec<WeightedWords>,
    pub results: Vec<Listed>,
    /// With one word, a result that lacks it has only a poor snippet.
    pub asks_several_words: bool,
}

pub(super) struct Listed {
    pub fingerprint: Fingerprint,
    pub site: SiteKey,
    /// The share of the query's words, by rarity, that it has anywhere, and in its title.
    pub coverage: f32,
    pub title_coverage: f32,
}

impl Listing {
    pub fn new(usage: &Usage, query: &str, results: &[&SearchResult]) -> Self {
        let asked = Words::of(Operators::parse(query).plain_words());
        let weight = |key: u32| usage.rarity(key) + ANY_WORD;
        let total = asked.keys().map(weight).sum::<f32>().max(ANY_WORD);
        let coverage = |texts: &[Words]| {
            let found = asked.keys().filter(|&key| texts.iter().any(|text| text.has(key)));
            found.fold(0.0, |sum, key| sum + weight(key)) / total
        };
        let listed = |result: &&SearchResult| {
            let texts = [&result.title, &result.content, result.address.as_str()];
            let texts = texts.map(|text| Words::of(clip(text, MOST_BYTES)));
            Listed {
                fingerprint: Fingerprint::of(&result.address.without_secrets()),
                site: SiteKey::of(result.address.site()),
                coverage: coverage(&texts),
                title_coverage: coverage(&texts[..1]),
            }
        };
        Self {
            words: results.iter().map(|result| result_words(result).without(&asked).weighted(usage)).collect(),
            results: results.iter().map(listed).collect(),
            asks_several_words: asked.keys().count() > 1,
        }
    }

    pub fn keep_to_query(&self, rows: &mut [Row]) {
        let most = self.results.iter().fold(0.0, |most, listed| listed.coverage.max(most));
        if self.asks_several_words && most > 0.0 {
            rows.iter_mut().zip(&self.results).for_each(|(row, listed)| row.keep_to_query(listed.coverage / most));
        }
    }
}
