//! What each engine could know from the requests in the ledger.

use std::collections::BTreeMap;

use privet_model::{Purpose, TopicId};
use privet_profile::ledger::{BUDGET_DAYS, Ledger};
use privet_profile::settings::Config;
use privet_profile::{Profile, Result};
use serde::Serialize;
use ts_rs::TS;

use crate::engines::Engines;

const MOST_EXAMINED: u32 = 50_000;

/// What one engine could know about the user.
#[derive(Default, Serialize, TS)]
pub struct Exposure {
    engine: String,
    requests: usize,
    hints: usize,
    /// Distinct topics in the period, and how many it may be shown.
    budget_spent: usize,
    budget: usize,
    budget_days: i64,
    /// The most frequent first.
    topics: Vec<ExposedTopic>,
}

#[derive(Serialize, TS)]
struct ExposedTopic {
    path: String,
    /// How often it was named in a hint, and how often a query was about it.
    hints: usize,
    queries: usize,
}

pub fn exposure(
    profile: &Profile,
    config: &Config,
    ledger: &Ledger,
    in_use: &Engines,
    show_private: bool,
) -> Result<Vec<Exposure>> {
    let rows = profile.store.ledger_before(None, MOST_EXAMINED)?;
    let mut engines: BTreeMap<String, (Exposure, BTreeMap<TopicId, [usize; 2]>)> = BTreeMap::new();
    for source in in_use.sources()? {
        let spent = ledger.spent(&source.observer())?;
        engines.entry(source.settings.label()).or_default().0.budget_spent = spent.count;
    }
    let pages = profile.pages();
    let is_shown = |topic: &&TopicId| show_private || !pages.rules.hides_topic(profile.tree, **topic);
    for (_, row) in rows.iter().filter(|(_, row)| matches!(row.purpose, Purpose::Search | Purpose::HintedSearch)) {
        let (exposure, topics) = engines.entry(row.recipient.clone()).or_default();
        exposure.requests += 1;
        exposure.hints += usize::from(!row.topics.is_empty());
        for &topic in row.topics.iter().filter(is_shown) {
            topics.entry(topic).or_default()[0] += 1;
        }
        let query = row.about.filter(|&query| row.topics.is_empty() && (show_private || !pages.hides(query)));
        if let Some(best) = query.and_then(|query| pages.get(query)?.topics.first()) {
            topics.entry(best.topic).or_default()[1] += 1;
        }
    }
    let budget = config.settings().policy().budget;
    let view = |(engine, (exposure, topics)): (String, (Exposure, BTreeMap<TopicId, [usize; 2]>))| {
        let exposed = |(topic, [hints, queries]): (TopicId, [usize; 2])| ExposedTopic {
            path: profile.tree[topic].path.clone(),
            hints,
            queries,
        };
        let mut topics: Vec<_> = topics.into_iter().map(exposed).collect();
        topics.sort_by_key(|topic| std::cmp::Reverse(topic.hints + topic.queries));
        Exposure { engine, topics, budget, budget_days: BUDGET_DAYS, ..exposure }
    };
    Ok(engines.into_iter().map(view).collect())
}
