//! "Try a query": the decision with all its steps, while nothing is sent or learned.

use privet_classify::Priority;
use privet_model::text::{clip, padded_words};
use privet_model::{Classification, TopicId, Tree};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::relevance::decide_with;
use super::route::{Plain, checked_query};
use crate::Result;
use crate::api::Context;

const MOST_ENTRIES: usize = 6;
const ENTRY_LENGTH: usize = 160;

#[derive(Deserialize, TS)]
pub(super) struct TriedQuery {
    query: String,
}

#[derive(Default, Serialize, TS)]
pub(super) struct Preview {
    decision: String,
    is_private: bool,
    /// What the query may be about.
    topics: Vec<TopicShare>,
    /// The seed profile, parents first, each with its share of the preference.
    seed: Vec<TopicShare>,
    steps: Vec<PruningStep>,
    /// The leaves that are left.
    kept: Vec<String>,
    risk: f64,
    limit: f64,
    utility: f64,
    /// The words that would be added to the query.
    hint: Option<String>,
}

#[derive(Serialize, TS)]
struct TopicShare {
    path: String,
    share: f64,
}

#[derive(Serialize, TS)]
struct PruningStep {
    pruned: String,
    loss: f64,
    /// Of what is left.
    risk: f64,
}

/// Stand-ins for the plain results: the topics that the query reads as, and those whose terms hold it.
fn directory_entries(tree: &Tree, query: &str, classification: &Classification) -> Vec<String> {
    let words = padded_words(query);
    let mut topics: Vec<_> = classification.topics.iter().map(|scored| scored.topic).collect();
    let holds_query = |topic: &TopicId| !topics.contains(topic) && padded_words(&tree[*topic].terms).contains(&words);
    topics.extend(tree.topics().filter(holds_query).collect::<Vec<_>>());
    let entry = |topic: TopicId| format!("{}: {}", tree[topic].name, clip(&tree[topic].terms, ENTRY_LENGTH));
    topics.into_iter().take(MOST_ENTRIES).map(entry).collect()
}

/// A real search has the plain results to go by, so it may decide otherwise.
pub(super) fn try_query(context: &Context, tried: TriedQuery) -> Result<Preview> {
    let (query, classifier) = (checked_query(&tried.query)?, context.required_classifier()?);
    let classification = classifier.classify(&[&query], Priority::Now).pop().unwrap_or_default();
    let path = |topic: TopicId| context.tree[topic].path.clone();
    let policy = context.settings().policy();
    let topics =
        classification.topics.iter().map(|scored| TopicShare { path: path(scored.topic), share: scored.score.into() });
    let mut preview = Preview { topics: topics.collect(), limit: policy.risk_limit, ..Preview::default() };
    if let Some(obstacle) = context.obstacle_to_hint(&classifier, &query, &classification)? {
        return Ok(Preview { decision: obstacle.explain(), is_private: true, ..preview });
    }
    let (roster, profile) = (context.roster()?, context.profile());
    let source = roster.sources.iter().find(|source| source.settings.channel().is_some());
    let entries = directory_entries(context.tree, &query, &classification);
    let results = classifier.classify(&entries.iter().map(String::as_str).collect::<Vec<_>>(), Priority::Now);
    let decision =
        decide_with(context, &profile, &policy, (&query, &classification), source.map(|source| &**source), &results)?;
    preview.decision = decision.outcome.to_string();
    preview.hint = decision.hint.map(|hint| hint.words());
    if preview.hint.take_if(|words| profile.rules.secrets.has_private_word(words)).is_some() {
        preview.decision = Plain::Withdrawn.explain();
    }
    if let Some(trace) = decision.trace {
        let seed = trace.seed.iter().filter(|(topic, _)| *topic != TopicId::ROOT);
        preview.seed = seed.map(|&(topic, share)| TopicShare { path: path(topic), share }).collect();
        preview.steps = trace
            .steps
            .iter()
            .map(|step| PruningStep { pruned: path(step.pruned), loss: step.loss, risk: step.risk })
            .collect();
        preview.kept = trace.kept.into_iter().map(path).collect();
        (preview.risk, preview.utility) = (trace.risk, trace.utility);
    }
    Ok(preview)
}
