//! What an engine gives beside its list of results. All text is plain.

use std::collections::HashMap;

use jiff::Timestamp;
use privet_model::Address;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Thumbnail;
use crate::engines::reply::line;

const MOST_CORRECTIONS: usize = 3;
const MOST_SUGGESTIONS: usize = 8;
const MOST_ANSWERS: usize = 3;
const MOST_FACTS: usize = 12;
/// In bytes.
const LONGEST_LABEL: usize = 200;
const LONGEST_TEXT: usize = 1_000;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Extras {
    /// Other spellings of the query.
    pub corrections: Vec<String>,
    /// Related searches.
    pub suggestions: Vec<String>,
    pub answers: Vec<DirectAnswer>,
    pub infobox: Option<Infobox>,
    /// By [`Address::key`].
    pub(crate) details: HashMap<String, Details>,
}

/// What an engine says of one result, beyond its title and snippet.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Details {
    pub published: Option<Timestamp>,
    pub thumbnail: Option<Thumbnail>,
    /// The picture at full size.
    pub image: Option<String>,
    /// Of a video, such as `3:25`.
    pub duration: Option<String>,
}

/// In SearXNG's shape, as is [`Infobox`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct DirectAnswer {
    pub answer: String,
    /// Where it comes from.
    pub url: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Infobox {
    /// Its title.
    pub infobox: String,
    /// The address of its source.
    pub id: Option<String>,
    pub content: String,
    pub attributes: Vec<InfoboxFact>,
    pub urls: Vec<InfoboxLink>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct InfoboxFact {
    pub label: String,
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct InfoboxLink {
    pub title: String,
    pub url: String,
}

impl Extras {
    pub fn details(&self, address: &Address) -> Option<&Details> {
        self.details.get(&address.key())
    }

    pub fn add_details(&mut self, of_later_page: Self) {
        self.details.extend(of_later_page.details);
    }

    /// What several engines gave for `query`, the earlier engine's first. Details stay with their engines.
    pub fn merged<'a>(query: &str, all: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut merged = Self::default();
        for extras in all {
            merged.corrections.extend_from_slice(&extras.corrections);
            merged.suggestions.extend_from_slice(&extras.suggestions);
            merged.answers.extend_from_slice(&extras.answers);
            merged.infobox = merged.infobox.or_else(|| extras.infobox.clone());
        }
        merged.checked(query)
    }

    /// Bounded, without repeats or the query itself, and with web addresses as its only links.
    pub(crate) fn checked(self, query: &str) -> Self {
        let queries = |given: Vec<String>, most| {
            let lines = given.into_iter().map(|text| line(&text, LONGEST_LABEL));
            let others = lines.filter(|text| text.trim_matches('"').to_lowercase() != query.to_lowercase());
            distinct(others, |text| text, most)
        };
        let answers = self.answers.into_iter().map(|DirectAnswer { answer, url }| DirectAnswer {
            answer: line(&answer, LONGEST_TEXT),
            url: url.as_deref().and_then(web_link),
        });
        Self {
            corrections: queries(self.corrections, MOST_CORRECTIONS),
            suggestions: queries(self.suggestions, MOST_SUGGESTIONS),
            answers: distinct(answers, |answer| &answer.answer, MOST_ANSWERS),
            infobox: self.infobox.and_then(Infobox::checked),
            details: self.details,
        }
    }
}

impl Infobox {
    fn checked(self) -> Option<Self> {
        let facts = self.attributes.into_iter().map(|InfoboxFact { label, value }| InfoboxFact {
            label: line(&label, LONGEST_LABEL),
            value: line(&value, LONGEST_LABEL),
        });
        let links = self.urls.into_iter().filter_map(|InfoboxLink { title, url }| {
            Some(InfoboxLink { title: line(&title, LONGEST_LABEL), url: web_link(&url)? })
        });
        let checked = Self {
            infobox: line(&self.infobox, LONGEST_LABEL),
            id: self.id.as_deref().and_then(web_link),
            content: line(&self.content, LONGEST_TEXT),
            attributes: distinct(facts.filter(|fact| !fact.value.is_empty()), |fact| &fact.label, MOST_FACTS),
            urls: distinct(links, |link| &link.title, MOST_FACTS),
        };
        let says_something = !checked.content.is_empty() || !checked.attributes.is_empty();
        (says_something && !checked.infobox.is_empty()).then_some(checked)
    }
}

pub(crate) fn web_link(text: &str) -> Option<String> {
    Address::parse_web(text.trim()).ok().map(String::from)
}

/// The first `most` whose names are neither empty nor repeats.
fn distinct<T>(items: impl Iterator<Item = T>, name: fn(&T) -> &String, most: usize) -> Vec<T> {
    let mut seen = std::collections::HashSet::from([String::new()]);
    items.filter(|item| seen.insert(name(item).to_lowercase())).take(most).collect()
}
