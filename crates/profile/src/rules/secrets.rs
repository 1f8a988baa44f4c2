//! What is private apart from the tree's topics: sites, words, and topics of the user's own.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use privet_classify::{Classifier, Priority};
use privet_model::text::padded_words;
use privet_model::{Address, Choice, Embedding, Fingerprint, PrivacyRule, Site, SiteKey, SitePrivacy};
use privet_store::Judge;

use super::exceptions::Exceptions;

/// The similarity to an example from which a text may belong to one of the user's own topics.
const OWN_TOPIC_LIKENESS: f32 = 0.4;
/// An example this short is also looked for word by word: the encoder knows few names.
const LONGEST_PHRASE: usize = 3;

#[derive(Default)]
pub struct Secrets {
    sites: HashMap<String, SitePrivacy>,
    pub exceptions: Exceptions,
    phrases: Vec<Phrase>,
    /// Each with the name of its topic.
    examples: Vec<(String, String)>,
    /// With the version of the classifier that made them.
    example_embeddings: Mutex<(String, Arc<[Embedding]>)>,
}

struct Phrase {
    rule: PrivacyRule,
    /// Padded: as given, and in the plural.
    forms: [String; 3],
    /// As "C++" does. Its signs then have to be there too, or it would be found in "Pointers in C".
    has_signs: bool,
}

impl Secrets {
    pub fn new<'a>(choices: impl Iterator<Item = &'a Choice>) -> Self {
        let mut secrets = Self::default();
        for choice in choices {
            match choice {
                Choice::SitePrivacy { site, privacy: Some(privacy) } => {
                    secrets.sites.insert(site.to_string(), *privacy);
                }
                Choice::PrivateWord { word, private: true } => {
                    secrets.add_phrase(word, PrivacyRule::Word(word.clone()))
                }
                Choice::OwnTopic { name, examples: Some(examples) } => {
                    let short = examples.iter().filter(|example| example.split(' ').count() <= LONGEST_PHRASE);
                    short.for_each(|example| secrets.add_phrase(example, PrivacyRule::OwnTopic(name.clone())));
                    let all = examples.iter().cloned().chain([examples.join(", ")]);
                    secrets.examples.extend(all.map(|example| (example, name.clone())));
                }
                other => secrets.exceptions.add(other),
            }
        }
        secrets
    }

    fn add_phrase(&mut self, phrase: &str, rule: PrivacyRule) {
        let padded = with_signs(phrase);
        if !padded.trim().is_empty() {
            let forms = ["", "s", "es"].map(|ending| format!("{}{ending} ", padded.trim_end()));
            self.phrases.push(Phrase { rule, forms, has_signs: padded != padded_words(phrase) });
        }
    }

    pub fn has_own_topics(&self) -> bool {
        !self.examples.is_empty()
    }

    pub fn privacy_of(&self, host: &str) -> Option<SitePrivacy> {
        Site::enclosing(host).find_map(|site| self.sites.get(site).copied())
    }

    pub fn has_private_word(&self, text: &str) -> bool {
        !self.phrases_in(text).is_empty()
    }

    fn phrases_in(&self, text: &str) -> Vec<PrivacyRule> {
        let (plain, signed) = (LazyCell::new(|| padded_words(text)), LazyCell::new(|| with_signs(text)));
        let is_there = |phrase: &&Phrase| {
            let words = if phrase.has_signs { &*signed } else { &*plain };
            phrase.forms.iter().any(|form| words.contains(form))
        };
        self.phrases.iter().filter(is_there).map(|phrase| phrase.rule.clone()).collect()
    }

    pub(crate) fn hides_site_of(&self, address: &Address) -> bool {
        self.privacy_of(address.site())
            .map_or_else(|| address.is_personal(), |privacy| privacy != SitePrivacy::Ordinary)
    }

    fn site_rule(&self, host: &str) -> Option<PrivacyRule> {
        let (site, privacy) = Site::enclosing(host).find_map(|site| self.sites.get_key_value(site))?;
        (*privacy != SitePrivacy::Ordinary).then(|| PrivacyRule::Site(site.clone()))
    }

    fn private_sites_in(&self, words: &str) -> Vec<PrivacyRule> {
        let sites = words.split_whitespace().filter(|word| word.contains('.'));
        let sites = sites.filter_map(|word| Site::parse(word.trim_start_matches("site:")).ok());
        sites.filter_map(|site| self.site_rule(site.as_str())).collect()
    }

    pub fn withholder(&self, classifier: Option<&Classifier>) -> Withholder<'_> {
        let examples = classifier.and_then(|classifier| {
            let mut made = self.example_embeddings.lock();
            if self.has_own_topics() && made.0 != classifier.version() {
                let examples: Vec<_> = self.examples.iter().map(|(example, _)| example.as_str()).collect();
                *made = (classifier.version().into(), classifier.embed(&examples, Priority::Now).ok()?.into());
            }
            Some(made.1.clone())
        });
        Withholder { secrets: self, examples }
    }
}

/// As [`padded_words`], but a plus or a sharp that ends a word is a word too.
fn with_signs(text: &str) -> String {
    let mut spelled = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '+' | '#' if spelled.ends_with(char::is_alphanumeric) => {
                spelled += if letter == '+' { " plus" } else { " sharp" }
            }
            digit if digit.is_ascii_digit() && spelled.ends_with(" plus") => spelled.extend([' ', digit]),
            other => spelled.push(other),
        }
    }
    padded_words(&spelled)
}

pub struct Withholder<'a> {
    secrets: &'a Secrets,
    examples: Option<Arc<[Embedding]>>,
}

impl Withholder<'_> {
    /// The rules that make the page private, the cheapest to check first. A rule may come more than once.
    pub fn rules_against<'a>(
        &'a self,
        address: &Address,
        title: &'a str,
        text: &'a str,
        embedding: Option<&Embedding>,
    ) -> impl Iterator<Item = PrivacyRule> {
        let secrets = self.secrets;
        let of_site = secrets
            .hides_site_of(address)
            .then(|| secrets.site_rule(address.site()).unwrap_or(PrivacyRule::PersonalSite));
        let query = (!secrets.sites.is_empty()).then(|| address.search_terms()).flatten();
        let named = query.into_iter().flat_map(move |query| secrets.private_sites_in(&format!("{query} {text}")));
        // A page that has not been read may belong to any of the user's own topics.
        let own = secrets.examples.iter().enumerate().filter(move |(at, _)| {
            let read = self.examples.as_ref().zip(embedding);
            read.is_none_or(|(examples, embedding)| examples[*at].similarity(embedding) >= OWN_TOPIC_LIKENESS)
        });
        let of_address = (!secrets.phrases.is_empty()).then(|| secrets.phrases_in(&address.words()));
        let words = [title, text].into_iter().flat_map(|text| secrets.phrases_in(text));
        let all = of_site.into_iter().chain(named).chain(own.map(|(_, (_, name))| PrivacyRule::OwnTopic(name.clone())));

        let page = (!secrets.exceptions.is_empty()).then(|| (Fingerprint::of(address), SiteKey::of(address.site())));
        let excepted = secrets.exceptions.of(page.map(|page| page.0), page.map(|page| page.1));
        all.chain(of_address.into_iter().flatten())
            .chain(words)
            .filter(move |rule| !excepted.rules().any(|it| it == rule))
    }
}

impl Judge for Withholder<'_> {
    fn withholds(&self, address: &Address, title: &str, text: &str, embedding: Option<&Embedding>) -> bool {
        self.rules_against(address, title, text, embedding).next().is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sites_and_words_withhold_pages_and_queries() {
        let site = |site, privacy| Choice::SitePrivacy { site: Site::parse(site).unwrap(), privacy: Some(privacy) };
        let choices = [
            site("club.example", SitePrivacy::Private),
            site("shop.club.example", SitePrivacy::Ordinary),
            Choice::PrivateWord { word: "Zoë Ring".into(), private: true },
        ];
        let secrets = Secrets::new(choices.iter());
        let withholds = |address: &Address, title| secrets.withholder(None).withholds(address, title, "", None);
        for (url, title, expected) in [
            ("https://www.club.example/", "", true),
            ("https://shop.club.example/", "", false),
            ("https://a.example/", "ZOE RINGS, ranked", true),
            ("https://a.example/zoe-ring", "", true),
            ("https://a.example/", "Zoe ringtones", false),
            ("https://mail.google.com/mail/u/0/", "Inbox", true),
        ] {
            assert_eq!(withholds(&Address::parse(url).unwrap(), title), expected, "{url} {title}");
        }
        assert!(withholds(&Address::of_search("hours site:club.example"), ""));
    }

    #[test]
    fn the_signs_of_a_private_word_count() {
        let words = ["c++", "f#", "john smith"].map(|word| Choice::PrivateWord { word: word.into(), private: true });
        let secrets = Secrets::new(words.iter());
        for text in ["Pointers in C++", "c++20 ranges", "F#: a tour", "q=john+smith"] {
            assert!(secrets.has_private_word(text), "{text}");
        }
        for text in ["Pointers in C", "Vitamin C + zinc", "C# generics", "F major"] {
            assert!(!secrets.has_private_word(text), "{text}");
        }
    }

    #[test]
    fn an_unread_page_may_belong_to_an_own_topic() {
        let own = [Choice::OwnTopic { name: "Move".into(), examples: Some(vec!["flats in Lisbon".into()]) }];
        let address = Address::parse("https://a.example/").unwrap();
        assert!(Secrets::new(own.iter()).withholder(None).withholds(&address, "Anything", "", None));
    }
}
