//! A weight for each common English word. It needs no encoder, so it can read a whole page.

use std::collections::HashMap;
use std::sync::LazyLock;

use privet_model::text::words;

pub(crate) const FILE: &str = include_str!("../../data/fitted/words.txt");

/// The entry that holds the log odds of a text with no known word.
pub const BIAS: &str = "*";

/// Above 0 for the words of private texts.
pub struct WordWeights<'a>(pub HashMap<&'a str, f32>);

impl WordWeights<'_> {
    pub(crate) fn builtin() -> &'static WordWeights<'static> {
        static WEIGHTS: LazyLock<WordWeights> = LazyLock::new(|| {
            let entry = |line: &'static str| line.split_once(' ').and_then(|(word, it)| Some((word, it.parse().ok()?)));
            WordWeights(FILE.lines().filter_map(entry).collect())
        });
        &WEIGHTS
    }

    /// What each of so many words counts for.
    pub fn scale(words: usize) -> f32 {
        (words as f32 + 2.0).sqrt().recip()
    }

    /// The log odds that a text with these distinct words is private.
    pub fn odds(&self, words: &[String]) -> f32 {
        let sum: f32 = words.iter().filter_map(|word| self.0.get(word.as_str())).sum();
        self.0.get(BIAS).unwrap_or(&0.0) + Self::scale(words.len()) * sum
    }
}

pub fn distinct_words(text: &str) -> Vec<String> {
    let mut all: Vec<_> =
        words(text).map(|(_, word)| word).filter(|word| !word.starts_with(char::is_numeric)).collect();
    all.sort_unstable();
    all.dedup();
    all
}
