//! What of a page is read. Its own words give its vector and topics. Its address may give it away all the same:
//! "Opening hours" says nothing of the clinic that keeps them.

use std::collections::{BTreeSet, HashSet};

use privet_model::text::{clip, padded_words, tidy};
use privet_model::{Address, Classification, TopicId};

use crate::grams::Grams;
use crate::lexicon::{Matches, Word};
use crate::{Classifier, Priority};

/// How much of a page's text follows its title.
const PAGE_BYTES: usize = 400;
const ADDRESS_BYTES: usize = 160;
const SHORTEST_PART: usize = 3;
const LONGEST_COMPOUND: usize = 24;
/// Addresses have these whatever the page is about.
const FILLER: [&str; 22] = [
    "asp", "aspx", "cfm", "cgi", "co", "com", "default", "edu", "en", "gov", "htm", "html", "id", "index", "jsp",
    "net", "org", "page", "php", "shtml", "wiki", "www",
];

#[derive(Debug, Clone, Copy)]
pub struct PageText<'a> {
    pub address: &'a Address,
    pub title: &'a str,
    /// For a search, what its results showed it to be about.
    pub text: &'a str,
}

/// Words other than a page's own that may give it away.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Aside {
    Nothing,
    Address(String),
    Result(String),
}

struct Clue {
    text: String,
    may_be_sensitive: bool,
    /// The only topics outside the default-marked areas that an address makes suspects, and only of an unplaced page.
    named: Option<Vec<TopicId>>,
}

impl PageText<'_> {
    /// A page with no words has those of its address as its own.
    fn words(&self) -> (String, Aside) {
        match (self.address.search_terms(), Classifier::page_text(self.title, self.text)) {
            (Some(query), _) if self.text.is_empty() => (query, Aside::Nothing),
            (Some(query), _) => (query, Aside::Result(self.text.into())),
            (None, own) if own.is_empty() => (self.address.words(), Aside::Nothing),
            (None, own) => {
                let beyond = self.address_beyond(&own);
                (own, Aside::Address(beyond))
            }
        }
    }

    /// Most addresses only repeat the title, so little is left to encode, and much of that is the same for a whole site.
    fn address_beyond(&self, own: &str) -> String {
        let (own, address) = (padded_words(own), padded_words(clip(&self.address.words(), 8 * ADDRESS_BYTES)));
        let top_domain = self.address.site().rsplit('.').next();
        let mut said: HashSet<_> = own.split(' ').chain(FILLER).chain(top_domain).collect();
        let words = address.split(' ').map(|word| word.trim_matches(char::is_numeric));
        let words = words.filter(|word| word.len() > 1 && !word.contains(char::is_numeric) && said.insert(word));
        clip(&words.collect::<Vec<_>>().join(" "), ADDRESS_BYTES).into()
    }
}

impl Classifier {
    /// A page's own words, as far as they are read.
    pub fn page_text(title: &str, text: &str) -> String {
        let (title, text) = (tidy(title), tidy(clip(text, 16 * PAGE_BYTES)));
        let text = text.strip_prefix(&title).unwrap_or(&text).trim_start();
        format!("{title} {}", clip(text, PAGE_BYTES)).trim().to_owned()
    }

    /// One reading for each page. It does not depend on the other pages.
    pub fn classify_pages(&self, pages: &[PageText], priority: Priority) -> Vec<Classification> {
        let (own, asides): (Vec<_>, Vec<_>) = pages.iter().map(PageText::words).unzip();
        let clues: BTreeSet<_> = asides.iter().collect();
        let clues: Vec<_> = clues.into_iter().filter_map(|aside| Some((aside, self.clue(aside)?))).collect();
        let texts: Vec<_> = own.iter().chain(clues.iter().map(|(_, clue)| &clue.text)).map(String::as_str).collect();
        let mut classifications = self.classify(&texts, priority);
        let of_clues = classifications.split_off(pages.len());
        for (aside, classification) in asides.iter().zip(&mut classifications) {
            if let Ok(at) = clues.binary_search_by_key(&aside, |(aside, _)| aside) {
                let Clue { may_be_sensitive, named, .. } = &clues[at].1;
                let is_firm = |topic: &&TopicId| match named {
                    Some(_) if self.corpus.is_sensitive(**topic) => *may_be_sensitive,
                    Some(named) => classification.topics.is_empty() && named.contains(topic),
                    None => true,
                };
                let firm: Vec<_> = of_clues[at].suspects.iter().filter(is_firm).collect();
                classification.suspects.extend(firm);
                classification.suspects.sort();
                classification.suspects.dedup();
                if let Aside::Result(_) = aside {
                    // The user's own topics go by the vector, and the query's own said too little.
                    classification.embedding = of_clues[at].embedding.clone();
                }
            }
        }
        classifications
    }

    /// The encoder reads too much into the odd words of an address, so only what a known word bears out counts.
    fn clue(&self, aside: &Aside) -> Option<Clue> {
        let words = match aside {
            Aside::Nothing => return None,
            Aside::Result(text) => return Some(Clue { text: text.clone(), may_be_sensitive: true, named: None }),
            Aside::Address(words) => words,
        };
        let text = words.split(' ').map(|word| self.spaced(word)).collect::<Vec<_>>().join(" ");
        let Matches { words, only_sensitive, .. } = self.lexicon.matches(&self.corpus, Grams::of(&text));
        let is_sensitive = |word: &Word| {
            // A topic's name is not enough: "Stories" or "Products" means something only under its parent.
            let has_term = |&topic: &TopicId| {
                let about = &self.corpus.tree[topic];
                let mut terms = about.terms.split(", ").chain(about.hint.split(' ').next());
                self.corpus.is_sensitive(topic) && terms.any(|term| term.eq_ignore_ascii_case(&word.text))
            };
            word.lean > 0.0 && (word.names.iter().any(has_term) || self.tell(word).is_some())
        };
        let may_be_sensitive = only_sensitive || words.iter().any(is_sensitive);
        let named: Vec<_> = words.iter().flat_map(Word::few_names).copied().collect();
        (may_be_sensitive || !named.is_empty()).then_some(Clue { text, may_be_sensitive, named: Some(named) })
    }

    /// Names of sites run words together. An unknown one is cut into two known words.
    fn spaced(&self, word: &str) -> String {
        let is_common = |word: &str| !self.encoder.is_rare(word) || self.lexicon.knows(word);
        let is_compound =
            (2 * SHORTEST_PART..=LONGEST_COMPOUND).contains(&word.len()) && word.is_ascii() && !is_common(word);
        let cuts = if is_compound { SHORTEST_PART..word.len() + 1 - SHORTEST_PART } else { 0..0 };
        let parts = cuts.rev().map(|at| word.split_at(at)).find(|(head, tail)| is_common(tail) && is_common(head));
        parts.map_or_else(|| word.into(), |(head, tail)| format!("{head} {tail}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_adds_only_the_words_that_the_title_lacks() {
        let words = |url, title| PageText { address: &Address::parse(url).unwrap(), title, text: "" }.words();
        let url = "https://www.tea.example/2027/glass-teapots/9f3a1c/index.html?sort=price2";
        assert_eq!(words(url, "Glass Teapots"), ("Glass Teapots".into(), Aside::Address("tea sort price".into())));
        assert_eq!(words("https://tea.example/pots", ""), ("tea example pots".into(), Aside::Nothing));
    }
}
