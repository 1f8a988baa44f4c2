//! What is private apart from the tree's topics: sites, words, and topics of the user's own.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use privet_classify::{Classifier, Priority};
use privet_model::text::padded_words;
use privet_model::{Address, Choice, Embedding, Site, SitePrivacy};
use privet_store::Judge;

/// The similarity to an example from which a text may belong to one of the user's own topics.
const OWN_TOPIC_LIKENESS: f32 = 0.4;
/// An example this short is also looked for word by word: the encoder knows few names.
const LONGEST_PHRASE: usize = 3;

#[derive(Default)]
pub struct Secrets {
    sites: HashMap<String, SitePrivacy>,
    /// Padded, with their plurals.
    phrases: Vec<String>,
    examples: Vec<String>,
    /// With the version of the classifier that made them.
    example_embeddings: Mutex<(String, Arc<[Embedding]>)>,
}

impl Secrets {
    pub fn new<'a>(choices: impl Iterator<Item = &'a Choice>) -> Self {
        let mut secrets = Self::default();
        for choice in choices {
            match choice {
                Choice::SitePrivacy { site, privacy: Some(privacy) } => {
                    secrets.sites.insert(site.to_string(), *privacy);
                }
                Choice::PrivateWord { word, private: true } => secrets.add_phrase(word),
                Choice::OwnTopic { examples: Some(examples), .. } => {
                    let short = examples.iter().filter(|example| example.split(' ').count() <= LONGEST_PHRASE);
                    short.for_each(|example| secrets.add_phrase(example));
                    secrets.examples.extend(examples.iter().cloned().chain([examples.join(", ")]));
                }
                _ => {}
            }
        }
        secrets
    }

    fn add_phrase(&mut self, phrase: &str) {
        let padded = padded_words(phrase);
        if !padded.trim().is_empty() {
            self.phrases.extend(["", "s", "es"].map(|ending| format!("{}{ending} ", padded.trim_end())));
        }
    }

    pub fn has_own_topics(&self) -> bool {
        !self.examples.is_empty()
    }

    pub fn privacy_of(&self, host: &str) -> Option<SitePrivacy> {
        Site::enclosing(host).find_map(|site| self.sites.get(site).copied())
    }

    pub fn has_private_word(&self, text: &str) -> bool {
        if self.phrases.is_empty() {
            return false;
        }
        let words = padded_words(text);
        self.phrases.iter().any(|phrase| words.contains(phrase))
    }

    pub(crate) fn hides_site_of(&self, address: &Address) -> bool {
        self.privacy_of(address.site())
            .map_or_else(|| address.is_personal(), |privacy| privacy != SitePrivacy::Ordinary)
    }

    fn names_private_site(&self, query: &str) -> bool {
        let sites = query.split_whitespace().filter(|word| word.contains('.'));
        let mut sites = sites.filter_map(|word| Site::parse(word.trim_start_matches("site:")).ok());
        sites.any(|site| self.privacy_of(site.as_str()).is_some_and(|privacy| privacy != SitePrivacy::Ordinary))
    }

    pub fn withholder(&self, classifier: Option<&Classifier>) -> Withholder<'_> {
        let examples = classifier.and_then(|classifier| {
            let mut made = self.example_embeddings.lock();
            if self.has_own_topics() && made.0 != classifier.version() {
                let examples: Vec<_> = self.examples.iter().map(String::as_str).collect();
                *made = (classifier.version().into(), classifier.embed(&examples, Priority::Now).ok()?.into());
            }
            Some(made.1.clone())
        });
        Withholder { secrets: self, examples }
    }
}

pub struct Withholder<'a> {
    secrets: &'a Secrets,
    examples: Option<Arc<[Embedding]>>,
}

impl Judge for Withholder<'_> {
    fn withholds(&self, address: &Address, title: &str, text: &str, embedding: Option<&Embedding>) -> bool {
        let secrets = self.secrets;
        let may_be_own_topic = || match self.examples.as_ref().zip(embedding) {
            Some((examples, embedding)) => {
                examples.iter().any(|example| example.similarity(embedding) >= OWN_TOPIC_LIKENESS)
            }
            None => secrets.has_own_topics(),
        };
        let has_word = || [title, text, &address.words()].iter().any(|text| secrets.has_private_word(text));
        let names_site = |query: String| secrets.names_private_site(&query) || secrets.names_private_site(text);
        secrets.hides_site_of(address)
            || (!secrets.sites.is_empty() && address.search_terms().is_some_and(names_site))
            || may_be_own_topic()
            || (!secrets.phrases.is_empty() && has_word())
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
    fn an_unread_page_may_belong_to_an_own_topic() {
        let own = [Choice::OwnTopic { name: "Move".into(), examples: Some(vec!["flats in Lisbon".into()]) }];
        let address = Address::parse("https://a.example/").unwrap();
        assert!(Secrets::new(own.iter()).withholder(None).withholds(&address, "Anything", "", None));
    }
}
