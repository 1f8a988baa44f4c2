//! Lists of words and phrases, matched whatever their case and accents.

use privet_model::text::{padded_words, words};
use regex::Regex;

/// These may stand between a phrase and the date that it introduces.
const LINKS: &str = "on|at|is|the|today|heute|date|of|am|vom|zum|dem|le|au|el|del|de|il|op|em";
/// In bytes: how far before a date a phrase is looked for.
const REACH: usize = 60;

pub(crate) struct Phrases {
    anywhere: Regex,
    at_end: Regex,
}

impl Phrases {
    /// Folded phrases parted by commas. A star stands for the rest of a word.
    pub fn new(list: &str) -> Self {
        let any = list.replace(", ", "|").replace('*', "[a-z]*");
        let compile = |pattern: String| Regex::new(&pattern).expect("a constant list of plain words");
        Self { anywhere: compile(format!(" (?:{any}) ")), at_end: compile(format!(" (?:{any}) (?:(?:{LINKS}) )*$")) }
    }

    pub fn any_in(&self, text: &str) -> bool {
        self.anywhere.is_match(&padded_words(text))
    }

    /// The folded words before each phrase that is found.
    pub fn before_each(&self, text: &str) -> Vec<String> {
        let words = padded_words(text);
        self.anywhere.find_iter(&words).map(|found| words[..found.start()].into()).collect()
    }

    /// The other words, folded and padded.
    pub fn without(&self, text: &str) -> String {
        self.anywhere.replace_all(&padded_words(text), " ").into()
    }

    /// Whether the text ends in one of the phrases, as "last updated on" does.
    pub fn lead_up_to(&self, text: &str) -> bool {
        self.at_end.is_match(&padded_words(&text[text.ceil_char_boundary(text.len().saturating_sub(REACH))..]))
    }

    /// Whether the text has no other words, numbers aside.
    pub fn make_up(&self, text: &str) -> bool {
        words(text).all(|(_, word)| word.chars().all(char::is_numeric) || self.anywhere.is_match(&format!(" {word} ")))
    }
}
