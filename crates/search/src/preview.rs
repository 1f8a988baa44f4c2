//! "Try a query": the decision with all its steps, while nothing is sent or learned.

use privet_classify::Priority;
use privet_model::text::{clip, padded_words};
use privet_model::{Classification, TopicId, Tree};
use privet_privacy::HintOutcome;
use privet_profile::Result;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::hinting;
use crate::query::checked_query;
use crate::ranking::ClassifiedQuery;
use crate::route::Caution;
use crate::searches::Searches;

const MOST_ENTRIES: usize = 6;
const ENTRY_LENGTH: usize = 160;

#[derive(Deserialize, TS)]
pub struct TriedQuery {
    query: String,
}

#[derive(Default, Serialize, TS)]
pub struct Preview {
    decision: String,
    is_private: bool,
    /// What the query may be about.
    topics: Vec<TopicShare>,
    /// The seed profile, parents first, each with its share of the preference.
    seed: Vec<TopicShare>,
    steps: Vec<PruningStep>,
    /// The leaves that are left.
    kept: Vec<String>,
    /// Those that GreedyIL's steps left, where the exact search then found better ones.
    improved_on: Option<Vec<String>>,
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

impl Searches {
    /// A real search has the plain results to go by, so it may decide otherwise.
    pub fn try_query(&self, tried: TriedQuery) -> Result<Preview> {
        let (context, tree, text) = (&*self.context, self.context.profile.tree, checked_query(&tried.query)?);
        let query = ClassifiedQuery::new(context.encoder.required()?, text)?;
        let path = |topic: TopicId| tree[topic].path.clone();
        let topics = query
            .classification
            .topics
            .iter()
            .map(|scored| TopicShare { path: path(scored.topic), share: scored.score.into() });
        let limit = context.config.settings().policy().risk_limit;
        let mut preview = Preview { topics: topics.collect(), limit, ..Preview::default() };
        if let Some(caution) = Caution::about(context, &query.classifier, &query.text, &query.classification)? {
            return Ok(Preview { decision: caution.explain(), is_private: caution.is_private(), ..preview });
        }
        let (sources, snapshot) = (context.engines.sources()?, context.profile.snapshot());
        let source = sources.iter().find(|source| source.settings.channel().is_some());
        let entries = directory_entries(tree, &query.text, &query.classification);
        let results =
            query.classifier.classify(&entries.iter().map(String::as_str).collect::<Vec<_>>(), Priority::Now)?;
        let decision =
            hinting::decide(context, (&snapshot.public, &snapshot.rules), &query, source.map(|it| &**it), &results)?;
        preview.decision = match decision.outcome {
            HintOutcome::Hinted => {
                "There would be a hint: the query has several meanings, and your reading points to one.".into()
            }
            outcome => outcome.to_string(),
        };
        preview.hint = decision.hint.map(|hint| hint.words());
        if let Some(trace) = decision.trace {
            let seed = trace.seed.iter().filter(|(topic, _)| *topic != TopicId::ROOT);
            preview.seed = seed.map(|&(topic, share)| TopicShare { path: path(topic), share }).collect();
            preview.steps = trace
                .steps
                .iter()
                .map(|step| PruningStep { pruned: path(step.pruned), loss: step.loss, risk: step.risk })
                .collect();
            preview.improved_on = trace.improved_on.map(|leaves| leaves.into_iter().map(path).collect());
            preview.kept = trace.kept.into_iter().map(path).collect();
            (preview.risk, preview.utility) = (trace.risk, trace.utility);
        }
        Ok(preview)
    }
}
