//! Finds and marks the part of a text that a query matched, by the same terms as the index.

use std::collections::BTreeSet;
use std::ops::Range;

use privet_model::query::{Span, highlight};
use privet_model::text::{self, is_unspaced};

use super::words::{places, terms_at};

/// In bytes. A longer sentence is cut at a word.
const LONGEST_SENTENCE: usize = 260;

/// The places of a text's sentences. Together they are the whole text.
pub fn sentences(whole: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = Some(&whole[start..]).filter(|rest| !rest.is_empty())?;
        let most = text::clip(rest, LONGEST_SENTENCE);
        let ends_here = |&(at, c): &(usize, char)| {
            matches!(c, '\n' | '。' | '！' | '？') || (c == ' ' && most[..at].ends_with(['.', '!', '?']))
        };
        let end = most.char_indices().find(ends_here).map(|(at, c)| at + c.len_utf8());
        let last_word = || most.rfind(' ').filter(|_| most.len() < rest.len()).map_or(most.len(), |at| at + 1);
        let place = start..start + end.unwrap_or_else(last_word);
        start = place.end;
        Some(place)
    })
}

#[derive(Debug, Default)]
pub struct Wanted {
    typed: String,
    /// For each word of the query, the terms that stand for it.
    words: Vec<BTreeSet<String>>,
    /// How those terms start. An ASCII sentence with none of these need not be cut into words.
    starts: BTreeSet<String>,
}

impl Wanted {
    pub(super) fn new(typed: &str, words: Vec<BTreeSet<String>>) -> Self {
        // A stem may end in another letter than its word.
        let start = |term: &String| text::clip(term, term.len().saturating_sub(1).clamp(1, 4)).into();
        Self { typed: typed.into(), starts: words.iter().flatten().map(start).collect(), words }
    }

    /// The first of the sentences with the most words of the query.
    pub fn best_sentence(&self, whole: &str) -> Option<Range<usize>> {
        let (mut most, mut best) = (0, None);
        for place in sentences(whole).take_while(|_| !self.words.is_empty()) {
            let sentence = &whole[place.clone()];
            let lower = sentence.to_ascii_lowercase();
            if !sentence.is_ascii() || self.starts.iter().any(|start| lower.contains(start)) {
                let terms: BTreeSet<_> = places(sentence).flat_map(|word| terms_at(sentence, word)).collect();
                let count = self.words.iter().filter(|word| !word.is_disjoint(&terms)).count();
                (most, best) = if count > most { (count, Some(place)) } else { (most, best) };
            }
            if most == self.words.len() {
                break;
            }
        }
        best
    }

    /// Marks the words as typed, and those that stand for them.
    pub fn highlight(&self, part: &str) -> Vec<Span> {
        if self.words.is_empty() {
            return highlight(part, "");
        }
        let stands_in = |place: &Range<usize>| {
            terms_at(part, place.clone()).iter().any(|term| self.words.iter().any(|word| word.contains(term)))
        };
        let found = places(part).filter(stands_in).map(|place| &part[place]);
        let found = found.filter(|word| !word.starts_with(is_unspaced));
        highlight(part, &found.fold(self.typed.clone(), |all, word| all + " " + word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_make_up_the_text() {
        let whole = format!("Use v1.2 now. Why? 雨です。Heading\n{}", "é ".repeat(100));
        let parts: Vec<_> = sentences(&whole).map(|place| &whole[place]).collect();
        assert_eq!(parts[..4], ["Use v1.2 now. ", "Why? ", "雨です。", "Heading\n"]);
        assert_eq!((parts.len(), parts.concat()), (6, whole.clone()));
    }
}
