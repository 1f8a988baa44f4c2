//! What of a page is read. Its title and the start of its text give its embedding. Its address and the rest of its
//! text choose among its topics, and may give it away: "Opening hours" says nothing of the clinic that keeps them.
//!
//! A site counts by its name, never by its other pages, or private pages would change how a public one is read.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use privet_model::text::{clip, padded_words, tidy};
use privet_model::{Address, Classification, TopicId};

use crate::grams::Grams;
use crate::judge::Finding;
use crate::lexicon::{Matches, Word};
use crate::passages::Further;
use crate::{Classifier, ClassifyError, Priority, Text};

/// How much of a page's text follows its title into the encoder.
const PAGE_BYTES: usize = 400;
/// Within this of the threshold, the start of a page does not settle whether it is private.
const UNSETTLED: f32 = 2.5;
/// A text that says nothing lies about this far below the threshold. A private address adds its own margin and this to
/// the page's, so it decides for a page that says little, and not for one that is plainly harmless.
const SITE_WEIGHT: f32 = 4.0;
/// A word of the path is more often an accident than the site's name is.
const PATH_WEIGHT: f32 = 1.0;
const ADDRESS_BYTES: usize = 160;
const SHORTEST_PART: usize = 3;
const LONGEST_COMPOUND: usize = 24;
/// Addresses have these whatever the page is about.
const FILLER: [&str; 26] = [
    "asp", "aspx", "cfm", "cgi", "co", "com", "default", "doc", "docs", "edu", "en", "gov", "htm", "html", "id",
    "index", "jsp", "net", "org", "page", "pages", "php", "shtml", "site", "wiki", "www",
];

#[derive(Debug, Clone, Copy)]
pub struct PageText<'a> {
    pub address: &'a Address,
    pub title: &'a str,
    /// For a search, what its results showed it to be about.
    pub text: &'a str,
}

/// Words from outside a page's text that may give it away. Each is encoded by itself.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Clue {
    Site(String),
    Path(String),
    Result(String),
}

impl PageText<'_> {
    /// The words of the site's name, and those of the path that neither that nor `own` has. Most paths only repeat
    /// the title, so little is left to encode.
    fn address_words(&self, own: &str) -> [String; 2] {
        let (site, own) = (self.address.site(), padded_words(own));
        let mut said: HashSet<_> = FILLER.into_iter().chain(site.rsplit('.').next()).map(String::from).collect();
        let new_words = |text: &str, said: &mut HashSet<String>| {
            let all = padded_words(clip(text, 8 * ADDRESS_BYTES));
            let words = all.split(' ').map(|word| word.trim_matches(char::is_numeric));
            let words = words.filter(|word| word.len() > 1 && !word.contains(char::is_numeric));
            clip(&words.filter(|&word| said.insert(word.into())).collect::<Vec<_>>().join(" "), ADDRESS_BYTES).into()
        };
        let name = new_words(site, &mut said);
        said.extend(own.split(' ').map(String::from));
        [name, new_words(&self.address.words(), &mut said)]
    }
}

impl Classifier {
    /// The words that give a page its embedding.
    pub fn page_text(title: &str, text: &str) -> String {
        let (title, text) = (tidy(title), tidy(clip(text, 16 * PAGE_BYTES)));
        let text = text.strip_prefix(&title).unwrap_or(&text).trim_start();
        format!("{title} {}", clip(text, PAGE_BYTES)).trim().to_owned()
    }

    /// One classification for each page. It does not depend on the other pages.
    pub fn classify_pages(&self, pages: &[PageText], priority: Priority) -> Result<Vec<Classification>, ClassifyError> {
        let (mut texts, rest): (Vec<_>, Vec<_>) = pages.iter().map(|page| self.take_apart(page)).unzip();
        // A site's name is read once for all its pages.
        let distinct: BTreeSet<_> = rest.iter().flat_map(|(clues, _)| clues).collect();
        let mut places = BTreeMap::new();
        for clue in distinct {
            let (words, named) = match clue {
                Clue::Site(words) | Clue::Path(words) => (words, self.borne_out(words)),
                Clue::Result(words) => (words, Vec::new()),
            };
            if matches!(clue, Clue::Result(_)) || !named.is_empty() {
                places.insert(clue, (texts.len() - pages.len(), named));
                texts.push(Text::new(words));
            }
        }
        let mut findings = self.examine(&texts, priority)?;
        let of_clues = findings.split_off(pages.len());
        self.read_on(&mut findings, rest.iter().map(|(_, further)| further.as_ref()), priority)?;
        for (page, (clues, _)) in findings.iter_mut().zip(&rest) {
            for (clue, (at, named)) in clues.iter().filter_map(|clue| Some((clue, places.get(clue)?))) {
                self.weigh(page, clue, &of_clues[*at], named);
            }
        }
        Ok(findings.into_iter().map(Finding::conclude).collect())
    }

    /// A page with no words has those of its address as its own.
    fn take_apart<'a>(&self, page: &PageText<'a>) -> (Text, (Vec<Clue>, Option<Further<'a>>)) {
        if let Some(query) = page.address.search_terms() {
            let result = (!page.text.is_empty()).then(|| Clue::Result(page.text.into()));
            return (Text::new(&query), (Vec::from_iter(result), None));
        }
        let own = Self::page_text(page.title, page.text);
        if own.is_empty() {
            return (Text::new(&page.address.words()), (Vec::new(), None));
        }
        let spaced = |words: String| words.split(' ').map(|word| self.spaced(word)).collect::<Vec<_>>().join(" ");
        let [site, path] = page.address_words(&own).map(spaced);
        let (word_odds, further) = Further::read(page, PAGE_BYTES, |word| self.lexicon.knows(word));
        let context = format!("{site} {path} {}", further.as_ref().map_or("", |further| &further.keywords));
        let text = Text { word_odds: Some(word_odds), context, ..Text::new(&own) };
        (text, (vec![Clue::Site(site), Clue::Path(path)], further))
    }

    /// Encodes one more passage of those pages where it could change the decision.
    fn read_on<'a>(
        &self,
        pages: &mut [Finding],
        further: impl Iterator<Item = Option<&'a Further<'a>>>,
        priority: Priority,
    ) -> Result<(), ClassifyError> {
        let open = pages.iter_mut().zip(further).filter_map(|(page, further)| Some((page, further?)));
        let open: Vec<_> = open
            .filter(|(page, further)| {
                page.margin.value < UNSETTLED && (page.margin.value > -UNSETTLED || further.is_suspicious)
            })
            .collect();
        let passages: Vec<_> = open.iter().map(|(_, further)| Text::new(further.worst)).collect();
        for ((page, further), passage) in open.into_iter().zip(self.examine(&passages, priority)?) {
            page.hear(&passage, further.share);
        }
        Ok(())
    }

    fn weigh(&self, page: &mut Finding, clue: &Clue, found: &Finding, named: &[TopicId]) {
        let is_private = found.margin.is_private();
        match clue {
            Clue::Site(_) | Clue::Path(_) => {
                if !page.is_placed() {
                    page.ordinary.extend(found.ordinary.iter().filter(|topic| named.contains(topic)));
                }
                let weight = if matches!(clue, Clue::Site(_)) { SITE_WEIGHT } else { PATH_WEIGHT };
                let together = page.margin.value + found.margin.value + weight;
                if is_private && named.iter().any(|&topic| self.corpus.is_sensitive(topic)) {
                    if together > 0.0 {
                        page.convict(found, together);
                    } else if together > page.margin.doubtful {
                        page.doubts.extend(&found.sensitive);
                    }
                }
            }
            Clue::Result(_) => {
                if is_private {
                    page.convict(found, found.margin.value);
                }
                page.ordinary.extend(&found.ordinary);
                // The user's own topics go by the embedding, and the query's own said too little.
                page.embedding = found.embedding.clone();
            }
        }
    }

    /// The encoder reads too much into the odd words of an address, so only what a known word bears out counts.
    fn borne_out(&self, text: &str) -> Vec<TopicId> {
        let Matches { words, only_sensitive, .. } = self.lexicon.matches(&self.corpus, Grams::of(text));
        let topics_of = |word: &Word| {
            // A topic's name is not enough: "Stories" or "Products" means something only under its parent.
            let has_term = |topic: &&TopicId| {
                let about = &self.corpus.tree[**topic];
                let mut terms = about.terms.split(", ").chain(about.hint.split(' ').next());
                self.corpus.is_sensitive(**topic) && terms.any(|term| term.eq_ignore_ascii_case(&word.text))
            };
            let sensitive = word.names.iter().filter(has_term).copied().chain(self.tell(word).map(|told| told.topic));
            let ordinary = word.few_names().iter().copied().filter(|&topic| !self.corpus.is_sensitive(topic));
            sensitive.filter(|_| word.lean > 0.0).chain(ordinary).collect::<Vec<_>>()
        };
        words.iter().flat_map(topics_of).chain(only_sensitive).collect()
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
    fn a_path_adds_only_the_words_that_the_title_and_the_site_lack() {
        let address = Address::parse("https://www.tea.example/2027/tea/glass-teapots/9f3a1c/index.html?sort=price2");
        let page = PageText { address: &address.unwrap(), title: "", text: "" };
        assert_eq!(page.address_words("Glass Teapots for tea"), ["tea", "sort price"]);
    }
}
