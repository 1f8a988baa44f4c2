//! What each engine could know from the requests in the ledger.

use std::collections::BTreeMap;

use privet_classify::Priority;
use privet_model::{Purpose, TopicId};
use privet_profile::Result;
use privet_profile::ledger::BUDGET_DAYS;
use privet_store::LedgerRow;
use serde::Serialize;
use ts_rs::TS;

use crate::Searches;
use crate::context::Context;

const MOST_EXAMINED: u32 = 50_000;

/// What one engine could know about the user.
#[derive(Default, Serialize, TS)]
pub struct Exposure {
    engine: String,
    requests: usize,
    /// Those of the requests that are listed in memory only: no-trace searches, and those of unpaired browsers.
    in_memory: usize,
    hints: usize,
    /// Distinct topics in the period, and how many it may be shown.
    budget_spent: usize,
    budget: usize,
    budget_days: i64,
    /// The most frequent first.
    topics: Vec<ExposedTopic>,
}

#[derive(Default, Serialize, TS)]
struct ExposedTopic {
    path: String,
    /// How often it was named in a hint, and how often a query was about it.
    hints: usize,
    queries: usize,
}

#[derive(Default)]
struct Tally {
    exposure: Exposure,
    topics: BTreeMap<TopicId, ExposedTopic>,
}

impl Tally {
    fn add<'a>(&mut self, row: &LedgerRow, hinted: impl Iterator<Item = &'a TopicId>, about: Option<TopicId>) {
        self.exposure.requests += 1;
        self.exposure.hints += usize::from(!row.topics.is_empty());
        hinted.for_each(|&topic| self.topics.entry(topic).or_default().hints += 1);
        if let Some(topic) = about.filter(|_| row.topics.is_empty()) {
            self.topics.entry(topic).or_default().queries += 1;
        }
    }
}

impl Searches {
    pub fn exposure(&self, show_private: bool) -> Result<Vec<Exposure>> {
        let Context { profile, config, ledger, engines, encoder, .. } = &*self.context;
        let mut tallies = BTreeMap::<String, Tally>::new();
        for source in engines.sources()? {
            tallies.entry(source.settings.label()).or_default().exposure.budget_spent =
                ledger.spent(&source.observer())?.count;
        }
        let is_search = |row: &LedgerRow| !row.unsent && matches!(row.purpose, Purpose::Search | Purpose::HintedSearch);

        // What these were about is private, like their text.
        let in_memory: Vec<_> = ledger.in_memory().into_iter().filter(is_search).collect();
        let texts: Vec<_> = in_memory.iter().map(|row| row.text.as_str()).collect();
        let classifier = (show_private && !texts.is_empty()).then(|| encoder.classifier()).flatten();
        let classified = classifier
            .map(|classifier| classifier.classify(&texts, Priority::Background))
            .transpose()?
            .unwrap_or_default();
        for (at, row) in in_memory.iter().enumerate() {
            let tally = tallies.entry(row.recipient.clone()).or_default();
            let about = classified.get(at).and_then(|query| Some(query.topics.first()?.topic));
            tally.add(row, row.topics.iter().filter(|_| show_private), about);
            tally.exposure.in_memory += 1;
        }

        let (stored, pages) = (profile.store.ledger_before(None, MOST_EXAMINED)?, profile.pages());
        let is_shown = |topic: &&TopicId| show_private || !pages.rules.hides_topic(profile.tree, **topic);
        for row in stored.into_iter().map(|(_, row)| row).filter(is_search) {
            let query = row.about.filter(|&query| show_private || !pages.hides(query));
            let about = query.and_then(|query| Some(pages.get(query)?.topics.first()?.topic));
            tallies.entry(row.recipient.clone()).or_default().add(&row, row.topics.iter().filter(is_shown), about);
        }

        let budget = config.settings().policy().budget;
        let view = |(engine, Tally { exposure, topics })| {
            let named =
                topics.into_iter().map(|(topic, seen)| ExposedTopic { path: profile.tree[topic].path.clone(), ..seen });
            let mut topics: Vec<_> = named.collect();
            topics.sort_by_key(|topic| std::cmp::Reverse(topic.hints + topic.queries));
            Exposure { engine, topics, budget, budget_days: BUDGET_DAYS, ..exposure }
        };
        Ok(tallies.into_iter().map(view).collect())
    }
}
