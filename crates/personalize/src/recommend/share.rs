//! What one member tells a circle, and the limits that hold for what others tell.

use jiff::civil::Date;
use privet_model::{Address, TopicId, Tree};
use serde::{Deserialize, Serialize};

use super::chain::{ORDER, Over};
use super::{Node, Pattern};

pub(super) const MOST_PAGES: usize = 4000;
pub(super) const MOST_TRANSITIONS: usize = 40_000;
pub(super) const LONGEST_ADDRESS: usize = 512;
pub(super) const LONGEST_TITLE: usize = 200;
pub(super) const MOST_TOPICS: usize = 16;
/// Of any weight or average. It keeps sums finite.
pub(super) const LARGEST_NUMBER: f32 = 1e6;

/// Everything is sorted by address, so the content tells nothing of the order in which pages were first read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Share {
    /// The day (UTC) of the latest visit in it. A visit on that day weighs 1, an older one less.
    pub day: Option<Date>,
    pub sites: Vec<SharedSite>,
    /// A node here is a position among the pages of all sites.
    pub transitions: Vec<Transition>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SharedSite {
    pub host: String,
    pub pattern: Option<Pattern>,
    pub pages: Vec<SharedPage>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SharedPage {
    pub url: Address,
    pub title: String,
    /// The lasting id of its best topic.
    pub topic: Option<String>,
    /// Every topic that it may belong to, so that each reader can apply their own marks.
    pub suspects: Vec<String>,
    /// Its visits, weighted by recency.
    pub weight: f32,
    pub interest: f32,
    /// Mean ticks and scrolls, over the visits that measured them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reading: Option<(f32, f32)>,
}

/// The kind of state, its pages, the page that followed, and how often.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Transition(pub Over, pub Vec<Node>, pub Node, pub f32);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShareError {
    #[error("it holds more than {MOST_PAGES} pages or {MOST_TRANSITIONS} transitions")]
    TooMany,
    #[error("one of its pages is repeated, misplaced or out of bounds")]
    Page,
    #[error("one of its transitions is out of bounds")]
    Transition,
}

fn is_amount(number: f32) -> bool {
    (0.0..=LARGEST_NUMBER).contains(&number)
}

impl Share {
    pub fn pages(&self) -> impl Iterator<Item = &SharedPage> {
        self.sites.iter().flat_map(|site| &site.pages)
    }

    pub(super) fn site(&self, host: &str) -> Option<&SharedSite> {
        Some(&self.sites[self.sites.binary_search_by(|site| site.host.as_str().cmp(host)).ok()?])
    }

    /// Another member's share must pass this before it is used.
    pub fn check(&self) -> Result<(), ShareError> {
        let count = self.pages().count();
        if count.max(self.sites.len()) > MOST_PAGES || self.transitions.len() > MOST_TRANSITIONS {
            return Err(ShareError::TooMany);
        }
        // Strict order rules out repeats, by which one member would count as many.
        let sound = |site: &SharedSite| {
            // Privet 0.1.0 names `www.gov.uk` without its `www.`.
            let is_its_host = |host: &str| host == site.host || host.strip_prefix("www.") == Some(&site.host);
            site.pages.iter().all(|page| page.is_sound() && is_its_host(page.url.site()))
                && site.pages.iter().map(|page| page.url.key()).is_sorted_by(|a, b| a < b)
        };
        if !self.sites.iter().all(sound) || !self.sites.is_sorted_by(|a, b| a.host < b.host) {
            return Err(ShareError::Page);
        }
        let sound = |Transition(over, state, next, weight): &Transition| {
            over.is_shared()
                && (1..=ORDER).contains(&state.len())
                && state.iter().chain([next]).all(|page| page.index() < count)
                && is_amount(*weight)
        };
        self.transitions.iter().all(sound).then_some(()).ok_or(ShareError::Transition)
    }
}

impl SharedPage {
    pub fn topic(&self, tree: &Tree) -> Option<TopicId> {
        tree.by_key(self.topic.as_ref()?)
    }

    /// `None` if this tree lacks one of them: it cannot then be told whether the page is private.
    pub fn suspects(&self, tree: &Tree) -> Option<Vec<TopicId>> {
        self.topic.iter().chain(&self.suspects).map(|key| tree.by_key(key)).collect()
    }

    fn is_sound(&self) -> bool {
        self.url.is_web()
            && self.url.as_str().len() <= LONGEST_ADDRESS
            && self.title.len() <= LONGEST_TITLE
            && self.suspects.len() <= MOST_TOPICS
            && (0.0..=1.0).contains(&self.interest)
            && is_amount(self.weight)
            && self.reading.is_none_or(|(ticks, scrolls)| is_amount(ticks) && is_amount(scrolls))
    }
}
