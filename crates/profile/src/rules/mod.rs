//! The user's choices as they stand, in the form that is quick to apply. A change replaces the whole.

mod condition;
mod exceptions;
mod pattern;
mod ranks;
mod secrets;
mod standing;

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::Timestamp;
use privet_classify::Classifier;
use privet_model::{Address, Choice, Fingerprint, PrivacyRule, Scored, SitePrivacy, TopicId, Tree};
use privet_privacy::Marks;
use privet_store::{Dates, Exclusions, Store, Tombstones};

pub(crate) use pattern::Pattern;
pub use ranks::{RankRule, RankRules};
pub use secrets::Secrets;
pub use standing::{Cause, Judgement, Screen, Subject};

use crate::Result;

pub struct Rules {
    /// By subject.
    pub choices: BTreeMap<String, Choice>,
    pub marks: Marks,
    pub secrets: Secrets,
    pub private_pages: HashSet<Fingerprint>,
    pub corrections: HashMap<Fingerprint, Scored>,
    pub bangs: BTreeMap<String, String>,
    pub tombstones: Tombstones,
    pub paused_since: Option<Timestamp>,
    pub(crate) dates: Dates,
    /// Some marks were lost, or name a topic that this tree lacks. Nothing but plain queries may leave.
    pub unreadable: bool,
    /// Each marked topic, as an exception names it.
    mark_rules: HashMap<TopicId, PrivacyRule>,
    pub ranks: RankRules,
}

impl Rules {
    pub fn load(store: &Store, tree: &Tree) -> Result<Self> {
        let Exclusions { tombstones, paused_since, dates } = store.exclusions()?;
        let choices = store.choices()?.into_iter().map(|dated| (dated.choice.subject(), dated.choice)).collect();
        let rules = Self::new(choices, tree);
        Ok(Self { tombstones, paused_since, dates, unreadable: rules.unreadable || store.decisions_lost()?, ..rules })
    }

    fn new(choices: BTreeMap<String, Choice>, tree: &Tree) -> Self {
        let (mut marked, mut unreadable) = (Vec::new(), false);
        let (mut private_pages, mut corrections, mut bangs) = (HashSet::new(), HashMap::new(), BTreeMap::new());
        for choice in choices.values() {
            match choice {
                Choice::Mark { topic, sensitivity: Some(sensitivity) } => match tree.by_key(topic) {
                    Some(topic) => marked.push((topic, *sensitivity)),
                    None => unreadable |= *sensitivity > 0.0,
                },
                Choice::PageTopic { page, topic: Some(topic) } => match tree.by_key(topic) {
                    Some(topic) => _ = corrections.insert(*page, Scored { topic, score: 1.0 }),
                    None => _ = private_pages.insert(*page),
                },
                Choice::PrivatePage { page, private: true } => _ = private_pages.insert(*page),
                Choice::Bang { name, address: Some(address) } => _ = bangs.insert(name.clone(), address.clone()),
                _ => {}
            }
        }
        let marks = Marks::new(tree, marked);
        let own = tree.topics().filter(|&topic| marks.own(topic).is_some());
        Self {
            mark_rules: own.map(|topic| (topic, PrivacyRule::Mark(tree[topic].key.clone()))).collect(),
            marks,
            secrets: Secrets::new(choices.values()),
            ranks: RankRules::new(choices.values()),
            choices,
            private_pages,
            corrections,
            bangs,
            tombstones: Tombstones::default(),
            paused_since: None,
            dates: Dates::default(),
            unreadable,
        }
    }

    /// What stands now on the subject of `choice`.
    pub fn current(&self, choice: &Choice) -> Choice {
        self.choices.get(&choice.subject()).cloned().unwrap_or_else(|| choice.cleared())
    }

    pub fn may_learn_from(&self, address: &Address, time: Timestamp) -> bool {
        self.paused_since.is_none_or(|since| time < since)
            && self.secrets.privacy_of(address.site()) != Some(SitePrivacy::NeverLearn)
            && !self.tombstones.was_paused(time)
            && !self.tombstones.cover(address, time)
    }

    /// By its words alone. The encoder need not read a text that does not.
    pub fn may_name_secret(&self, classifier: &Classifier, text: &str) -> bool {
        classifier.named_topics(text).into_iter().any(|topic| self.marks.covers(topic))
    }

    /// Whether a hint that named the topic stays off the screen.
    pub fn hides_topic(&self, tree: &Tree, topic: TopicId) -> bool {
        self.marks.covers(topic) || self.secrets.has_private_word(&tree[topic].hint)
    }
}
