//! The topic tree with the user's supports and marks, and classifying text on request.

use std::sync::Arc;

use privet_classify::Priority;
use privet_model::{Address, Choice, Scored, Standing, TopicId, Tree};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::choices::Choices;
use crate::encoder::Encoder;
use crate::{Error, Profile, Result};

pub const MOST_TEXTS: usize = 1_000;

pub struct Topics {
    profile: Arc<Profile>,
    encoder: Arc<Encoder>,
    choices: Arc<Choices>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct TopicView {
    /// The lasting id.
    pub key: String,
    /// Its parent is the path without the last name.
    pub path: String,
    pub hint: String,
    /// About the number of pages read lately on it or below it.
    pub support: f64,
    pub private: bool,
    /// Of a mark on the topic itself.
    pub sensitivity: Option<f32>,
    /// The path of the marked topic, this one or one above, that covers it.
    pub marked_at: Option<String>,
    pub marked_by_default: bool,
    /// The cost layer: what naming the topic in a hint adds to the risk.
    pub cost: f64,
}

#[derive(Serialize, Deserialize, TS)]
pub struct MarkRequest {
    /// A path or an id.
    pub topic: String,
    /// Without one, the topic and all below it are marked. The same goes for one above 0, but if the topic is marked
    /// already, the exceptions below it then stay. 0 takes the mark off, an inherited one too.
    #[ts(optional)]
    pub sensitivity: Option<f32>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct ScoredPath {
    pub path: String,
    pub score: f32,
}

#[derive(Serialize, Deserialize, TS)]
pub struct Classified {
    pub topics: Vec<ScoredPath>,
    pub private: bool,
    /// It may be private, or its language is unknown.
    pub doubtful: bool,
}

impl Topics {
    pub(crate) fn new(profile: &Arc<Profile>, encoder: &Arc<Encoder>, choices: &Arc<Choices>) -> Self {
        Self { profile: profile.clone(), encoder: encoder.clone(), choices: choices.clone() }
    }

    /// Every topic, parents before their children.
    pub fn list(&self, show_private: bool) -> Result<Vec<TopicView>> {
        let (tree, snapshot) = (self.profile.tree, self.profile.snapshot());
        let marks = &snapshot.rules.marks;
        let view = |topic: TopicId| TopicView {
            key: tree[topic].key.clone(),
            path: tree[topic].path.clone(),
            hint: tree[topic].hint.clone(),
            support: snapshot.shown_support(topic, show_private),
            private: marks.covers(topic),
            sensitivity: marks.own(topic),
            marked_at: marks.source(topic).map(|source| tree[source].path.clone()),
            marked_by_default: tree[topic].default_sensitivity.is_some(),
            cost: marks.cost(topic),
        };
        Ok(tree.topics().map(view).collect())
    }

    /// Returns the choices that undo it.
    pub fn mark(&self, request: MarkRequest) -> Result<Vec<Choice>> {
        let (tree, topic, rules) = (self.profile.tree, self.profile.find_topic(&request.topic)?, self.profile.rules());
        let set = |topic: TopicId, sensitivity| Choice::Mark { topic: tree[topic].key.clone(), sensitivity };
        let mut choices = Vec::new();
        if request.sensitivity.is_none_or(|sensitivity| sensitivity > 0.0 && !rules.marks.covers(topic)) {
            let is_exempt =
                |&below: &TopicId| rules.choices.get(&set(below, None).subject()) == Some(&set(below, Some(0.0)));
            choices.extend(tree.subtree(topic).skip(1).filter(is_exempt).map(|below| set(below, None)));
        }
        choices.push(set(topic, request.sensitivity.or(Some(1.0))));
        self.choices.choose(choices)
    }

    pub fn classify(&self, texts: Vec<String>) -> Result<Vec<Classified>> {
        if texts.len() > MOST_TEXTS {
            return Err(Error::invalid(format!("at most {MOST_TEXTS} texts are classified at once")));
        }
        let (classifier, rules) = (self.encoder.required()?, self.profile.rules());
        let screen = rules.screen(Some(&classifier));
        let classifications =
            classifier.classify(&texts.iter().map(String::as_str).collect::<Vec<_>>(), Priority::Background)?;
        let classified = texts.iter().zip(classifications).map(|(text, classification)| {
            let standing = screen.judge(&Address::of_search(text), text, "", &classification).standing;
            Classified {
                topics: ScoredPath::list(self.profile.tree, &classification.topics),
                private: standing == Standing::Private,
                doubtful: standing == Standing::Doubtful,
            }
        });
        Ok(classified.collect())
    }
}

impl ScoredPath {
    pub fn list(tree: &Tree, topics: &[Scored]) -> Vec<Self> {
        topics.iter().map(|scored| Self { path: tree[scored.topic].path.clone(), score: scored.score }).collect()
    }
}
