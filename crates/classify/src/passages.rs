//! The text of a page beyond its start. It is read by its words, which is cheap, and that picks the one passage that
//! is worth encoding.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use privet_model::text::clip;

use crate::PageText;
use crate::detector::{WordWeights, distinct_words};

/// About as long as the texts that the detector was fitted on.
const PASSAGE_BYTES: usize = 500;
/// Less than this says too little by itself.
const SHORTEST_PASSAGE: usize = 150;
const MOST_PASSAGES: usize = 20;
const KEYWORDS: usize = 12;

pub struct Further<'a> {
    /// The passage whose words are the most private.
    pub worst: &'a str,
    /// Its words are more likely private than not.
    pub is_suspicious: bool,
    /// How much of the page is like that passage.
    pub share: f32,
    /// The known words that come up in the most passages, and in two at least.
    pub keywords: String,
}

impl<'a> Further<'a> {
    /// Also gives the word model's log odds for the page, in which the start counts as much as all the rest.
    pub fn read(page: &PageText<'a>, start_bytes: usize, is_known: impl Fn(&str) -> bool) -> (f32, Option<Self>) {
        let (weights, (start, rest)) = (WordWeights::builtin(), cut(page.text, start_bytes));
        let of_start = weights.odds(&distinct_words(&format!("{} {start}", clip(page.title, PASSAGE_BYTES))));
        let passages = passages(rest);
        let words: Vec<_> = passages.iter().map(|passage| distinct_words(passage)).collect();
        let odds: Vec<_> = words.iter().map(|words| weights.odds(words)).collect();
        let Some((worst, &most)) = passages.iter().zip(&odds).max_by(|a, b| a.1.total_cmp(b.1)) else {
            return (of_start, None);
        };
        let alike = odds.iter().filter(|&&odds| odds > 0.0).count().max(1);
        let further = Self {
            worst,
            is_suspicious: most > 0.0,
            share: alike as f32 / (odds.len() + 1) as f32,
            keywords: keywords(&words, is_known),
        };
        (of_start.midpoint(odds.iter().sum::<f32>() / odds.len() as f32), Some(further))
    }
}

/// Between words where it can. A short remainder stays with the first part.
fn cut(text: &str, bytes: usize) -> (&str, &str) {
    let text = text.trim_start();
    if text.len() < bytes + SHORTEST_PASSAGE {
        return (text, "");
    }
    let most = clip(text, bytes);
    text.split_at(most.rfind(char::is_whitespace).unwrap_or(most.len()))
}

fn passages(text: &str) -> Vec<&str> {
    let cuts = std::iter::successors(Some(cut(text, PASSAGE_BYTES)), |(_, rest)| Some(cut(rest, PASSAGE_BYTES)));
    cuts.map(|(passage, _)| passage).take_while(|passage| !passage.is_empty()).take(MOST_PASSAGES).collect()
}

fn keywords(passages: &[Vec<String>], is_known: impl Fn(&str) -> bool) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    passages.iter().flatten().for_each(|word| *counts.entry(word).or_default() += 1);
    let mut frequent: Vec<_> = counts.into_iter().filter(|&(word, count)| count > 1 && word.len() > 2).collect();
    frequent.sort_by_key(|&(_, count)| Reverse(count));
    let known = frequent.into_iter().map(|(word, _)| word).filter(|word| is_known(word));
    known.take(KEYWORDS).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passages_cover_the_text_up_to_a_limit() {
        let text = "seven words are in this short sentence ".repeat(40);
        assert_eq!(passages(&text).join(" "), text);
        assert_eq!((passages(&text).len(), passages(" ").len()), (3, 0));
        assert_eq!(passages(&"語".repeat(100_000)).len(), MOST_PASSAGES);
    }
}
