//! Finds an engine that has answered some other query, as some do to a client that they take for a bot.

use std::collections::HashSet;

use super::{List, Operators};
use crate::text::{clip, is_unspaced, padded_words, words};

/// So much of a word's start must be found, which lets `installing` and `instalation` pass for `install`.
const STEM: usize = 4;
/// Shorter lists show too little.
const FEWEST_RESULTS: usize = 3;
/// The mean share of the query's words in a list's results: a related one has over the first, and an unrelated one
/// under the second.
const RELATED: f32 = 0.5;
const UNRELATED: f32 = 0.1;
const RESULTS_READ: usize = 10;
const MOST_BYTES: usize = 512;

/// The lists whose results have next to none of the query's words, and that no other list bears out, although another
/// engine shows that such results exist. A single list is never one of them.
pub fn unrelated(lists: &[List], operators: &Operators) -> Vec<usize> {
    let judged: Vec<_> = (0..lists.len()).filter(|&at| lists[at].results.len() >= FEWEST_RESULTS).collect();
    let stems = stems(operators.plain_words());
    if judged.len() < 2 || stems.is_empty() {
        return Vec::new();
    }
    let shares: Vec<_> = judged.iter().map(|&at| (at, share_of(&stems, &lists[at]))).collect();
    // One word may be a slip that a broad engine has corrected, while a narrow one took it as typed.
    let is_witness = |&(at, share): &(usize, f32)| share >= RELATED && (stems.len() > 1 || !lists[at].is_narrow);
    let is_borne_out = |at: usize| {
        let own: HashSet<_> = lists[at].results.iter().map(|result| result.address.key()).collect();
        let others = lists.iter().enumerate().filter(|(other, _)| *other != at).flat_map(|(_, list)| list.results);
        others.into_iter().any(|result| own.contains(&result.address.key()))
    };
    let has_witness = shares.iter().any(is_witness);
    let found = shares.iter().filter(|&&(at, share)| has_witness && share < UNRELATED && !is_borne_out(at));
    found.map(|(at, _)| *at).collect()
}

/// Each follows a space. Short words such as `on` are in any text, so they count only in a query that has no others.
fn stems(query: &str) -> Vec<String> {
    let all: Vec<String> = words(query).map(|(_, word)| word.chars().take(STEM).collect()).collect();
    let is_telling = |stem: &&String| stem.chars().count() == STEM || stem.starts_with(is_unspaced);
    let has_telling = all.iter().any(|stem| is_telling(&stem));
    all.iter().filter(|stem| !has_telling || is_telling(stem)).map(|stem| format!(" {stem}")).collect()
}

fn share_of(stems: &[String], list: &List) -> f32 {
    let results = &list.results[..list.results.len().min(RESULTS_READ)];
    let found = results.iter().map(|result| {
        let texts = [&result.title, &result.content, result.address.as_str()];
        let text = texts.map(|text| padded_words(clip(text, MOST_BYTES))).concat();
        stems.iter().filter(|stem| text.contains(*stem)).count()
    });
    found.sum::<usize>() as f32 / (results.len() * stems.len()) as f32
}

#[cfg(test)]
mod tests {
    use super::super::{fuse, result};
    use super::*;
    use crate::SearchResult;

    fn list(site: &str, titles: [&str; 3]) -> Vec<SearchResult> {
        (0..).zip(titles).map(|(n, title)| result(&format!("https://{site}.example/{n}"), title)).collect()
    }

    #[test]
    fn an_answer_to_another_query_is_left_out_only_beside_a_real_one() {
        let operators = Operators::parse("how to descale a kettle");
        let junk = list("a", ["Log in to your account", "How to tie a tie", "A hotel in Porto"]);
        let mut good = list("b", ["Descaling kettles", "Descale a kettle with vinegar", "Kettle care"]);
        let lists = [List::broad(&junk), List::broad(&good)];
        assert_eq!(unrelated(&lists, &operators), [0]);
        assert!(fuse(&lists, &operators).iter().map(|fused| &fused.result).eq(&good));

        assert!(unrelated(&lists[..1], &operators).is_empty());
        assert!(unrelated(&lists, &Operators::parse("limescale")).is_empty(), "neither has the word");
        good.push(junk[1].clone());
        assert!(unrelated(&[List::broad(&junk), List::broad(&good)], &operators).is_empty(), "they share a page");
    }

    #[test]
    fn an_engine_that_corrected_a_slip_is_kept() {
        let (corrected, as_typed) = (list("a", ["Kettle"; 3]), list("b", ["Ketle"; 3]));
        let lists = [List::broad(&corrected), List { results: &as_typed, is_narrow: true }];
        assert!(unrelated(&lists, &Operators::parse("ketle")).is_empty());
    }
}
