//! The topic tree with the user's supports and marks, and classifying text on request.

use privet_classify::Priority;
use privet_model::text::fold;
use privet_model::{Address, Choice, Scored, TopicId};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::{Access, Call, Context, Showing};
use crate::areas::Area;
use crate::{Error, Privet, Result};

pub(crate) const AREA: Area = Area::of(|| {
    vec![
        Call::new("topics", Access::Owner, topics),
        Call::new("mark", Access::Owner, mark),
        Call::new("classify", Access::Owner, classify),
    ]
});

pub const MOST_TEXTS: usize = 1_000;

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

/// Every topic, parents before their children.
fn topics(context: &Context, showing: Showing) -> Result<Vec<TopicView>> {
    let (tree, profile) = (context.tree, context.profile());
    let marks = &profile.rules.marks;
    let view = |topic: TopicId| TopicView {
        key: tree[topic].key.clone(),
        path: tree[topic].path.clone(),
        hint: tree[topic].hint.clone(),
        support: profile.shown_support(topic, showing.show_private),
        private: marks.covers(topic),
        sensitivity: marks.own(topic),
        marked_at: marks.source(topic).map(|source| tree[source].path.clone()),
        marked_by_default: tree[topic].default_sensitivity.is_some(),
        cost: marks.cost(topic),
    };
    Ok(tree.topics().map(view).collect())
}

#[derive(Serialize, Deserialize, TS)]
pub struct MarkRequest {
    /// A path or an id.
    pub topic: String,
    /// Above 0, it marks the topic and all below it. 0 takes the mark off, an inherited one too.
    pub sensitivity: f32,
}

/// Returns the choices that undo it.
fn mark(context: &Context, request: MarkRequest) -> Result<Vec<Choice>> {
    let (tree, topic, rules) = (context.tree, context.find_topic(&request.topic)?, context.rules());
    let set = |topic: TopicId, sensitivity| Choice::Mark { topic: tree[topic].key.clone(), sensitivity };
    let mut choices = Vec::new();
    if request.sensitivity > 0.0 {
        let is_exempt =
            |&below: &TopicId| rules.choices.get(&set(below, None).subject()) == Some(&set(below, Some(0.0)));
        choices.extend(tree.subtree(topic).skip(1).filter(is_exempt).map(|below| set(below, None)));
    }
    choices.push(set(topic, Some(request.sensitivity)));
    context.choose(choices)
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
}

fn classify(context: &Context, texts: Vec<String>) -> Result<Vec<Classified>> {
    if texts.len() > MOST_TEXTS {
        return Err(Error::invalid(format!("at most {MOST_TEXTS} texts are classified at once")));
    }
    let (classifier, rules) = (context.required_classifier()?, context.rules());
    let judge = rules.secrets.withholder(Some(&classifier));
    let classifications =
        classifier.classify(&texts.iter().map(String::as_str).collect::<Vec<_>>(), Priority::Background);
    let classified = texts.iter().zip(classifications).map(|(text, classification)| Classified {
        topics: context.paths_of(&classification.topics),
        private: rules.hides(&judge, &Address::of_search(text), text, "", &classification),
    });
    Ok(classified.collect())
}

impl Privet {
    pub(crate) fn paths_of(&self, topics: &[Scored]) -> Vec<ScoredPath> {
        topics
            .iter()
            .map(|scored| ScoredPath { path: self.tree[scored.topic].path.clone(), score: scored.score })
            .collect()
    }

    pub(crate) fn find_topic(&self, typed: &str) -> Result<TopicId> {
        self.tree.find(typed).filter(|&topic| topic != TopicId::ROOT).ok_or_else(|| {
            let last = fold(typed.trim_matches(['/', ' ']).rsplit('/').next().unwrap_or_default());
            let alike =
                self.tree.topics().filter(|&topic| !last.is_empty() && fold(&self.tree[topic].name).contains(&last));
            let alike: Vec<_> = alike.take(5).map(|topic| self.tree[topic].path.as_str()).collect();
            let advice = if alike.is_empty() {
                "`privet topics list` shows them all".into()
            } else {
                format!("Did you mean: {}", alike.join(", "))
            };
            Error::invalid(format!("there is no topic “{}”. {advice}", privet_model::text::clip(typed, 200)))
        })
    }
}
