//! A text as the lexicon sees it: English stems, without the words that only hold a sentence together.

use privet_model::text::padded_words;
use tantivy::tokenizer::{Language, Stemmer, TextAnalyzer, WhitespaceTokenizer};

const OPENERS: [&str; 18] = [
    "am", "are", "can", "do", "does", "how", "i", "im", "is", "my", "should", "what", "when", "where", "which", "who",
    "why", "will",
];
const OTHER_FUNCTION_WORDS: [&str; 56] = [
    "a", "about", "all", "an", "and", "as", "at", "be", "but", "by", "did", "for", "from", "get", "go", "had", "has",
    "have", "he", "her", "his", "if", "in", "into", "it", "its", "me", "more", "new", "no", "not", "of", "on", "or",
    "our", "out", "s", "she", "so", "such", "t", "that", "the", "their", "then", "there", "these", "they", "this",
    "to", "up", "was", "we", "with", "you", "your",
];

pub struct Grams {
    /// Each distinct word, and its stem.
    pub words: Vec<(String, String)>,
    /// The distinct pairs of neighbouring stems.
    pub pairs: Vec<String>,
    /// Counts every word.
    pub length: usize,
    /// The text starts like a question, or speaks of its writer.
    pub personal: bool,
}

impl Grams {
    pub fn of(text: &str) -> Self {
        let text = padded_words(text);
        let personal = text.split_whitespace().next().is_some_and(|first| OPENERS.contains(&first));
        let mut grams = Self { words: Vec::new(), pairs: Vec::new(), length: 0, personal };
        let stemmer = Stemmer::new(Language::English);
        let mut previous: Option<String> = None;
        TextAnalyzer::builder(WhitespaceTokenizer::default()).filter(stemmer).build().token_stream(&text).process(
            &mut |token| {
                let (word, stem) = (&text[token.offset_from..token.offset_to], &token.text);
                grams.length += 1;
                let previous = std::mem::replace(&mut previous, (!is_function_word(word)).then(|| stem.clone()));
                if !is_function_word(word) {
                    grams.pairs.extend(previous.map(|previous| format!("{previous} {stem}")));
                    if grams.words.iter().all(|(_, other)| other != stem) {
                        grams.words.push((word.into(), stem.clone()));
                    }
                }
            },
        );
        grams.pairs.sort();
        grams.pairs.dedup();
        grams
    }

    pub fn single_words(text: &str) -> Self {
        Self { pairs: Vec::new(), ..Self::of(text) }
    }
}

fn is_function_word(word: &str) -> bool {
    OPENERS.contains(&word) || OTHER_FUNCTION_WORDS.contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn function_words_are_dropped_and_break_pairs() {
        let grams = Grams::of("Why are my Tomato leaves curling at the tips? Tomatoes!");
        let stems: Vec<_> = grams.words.iter().map(|(_, stem)| stem).collect();
        assert_eq!(stems, ["tomato", "leav", "curl", "tip"]);
        assert_eq!(grams.pairs, ["leav curl", "tip tomato", "tomato leav"]);
        assert!(grams.personal && grams.length == 10);
    }
}
