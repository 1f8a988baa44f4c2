//! Weighs results against the profile: what is encoded, and which read pages are the evidence.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use privet_classify::{Classifier, Priority};
use privet_model::{Classification, PageId, SearchResult};
use privet_personalize::rerank::{Evidence, Placed, gist, rerank};
use privet_privacy::{Channel, Decision, HintInput, HintOutcome, Policy, RESULTS_READ};

use super::Session;
use crate::engines::Source;
use crate::ledger::budget_start;
use crate::profile::{Profile, Shelves};
use crate::{Privet, Result};

/// Results beyond these are not encoded, and follow the others in the engines' order.
const MOST_PLAIN: usize = 50;
const MOST_HINTED: usize = 10;
/// How many read pages one search looks at: public ones, and private and unplaced ones each.
const PUBLIC_EVIDENCE: usize = 700;
const OTHER_EVIDENCE: usize = 150;

/// The readings of one search's results, by their gists.
#[derive(Default)]
pub(super) struct Memo(Mutex<HashMap<String, Classification>>);

impl Memo {
    pub fn read<'a>(
        &self,
        classifier: &Classifier,
        query: &str,
        results: impl Iterator<Item = &'a SearchResult>,
    ) -> Vec<Classification> {
        let texts: Vec<_> = results.map(|result| gist(query, result)).collect();
        let mut known = self.0.lock();
        let unread: Vec<_> = texts.iter().map(String::as_str).filter(|text| !known.contains_key(*text)).collect();
        let classifications = classifier.classify(&unread, Priority::Now);
        known.extend(unread.into_iter().map(String::from).zip(classifications));
        texts.iter().map(|text| known[text].clone()).collect()
    }
}

/// Whether the engine gets a hint. Only the public parts of the profile may be read here.
/// Meanwhile the encoder reads the rest of the results, which the ranking will need.
pub(super) fn decide(
    privet: &Privet,
    profile: &Profile,
    session: &Arc<Session>,
    source: &Source,
    results: &[SearchResult],
) -> Result<Decision> {
    if results.is_empty() {
        return Ok(HintOutcome::NoResults.into());
    }
    let classifier = privet.required_classifier()?;
    let first = session.memo.read(&classifier, &session.query, results.iter().take(RESULTS_READ));
    let (rest, reader): (Vec<_>, _) =
        (results.iter().take(MOST_PLAIN).skip(RESULTS_READ).cloned().collect(), session.clone());
    tokio::task::spawn_blocking(move || reader.memo.read(&classifier, &reader.query, rest.iter()));
    let query = (&*session.query, &session.classification.get().cloned().unwrap_or_default());
    let policy = privet.settings().policy();
    decide_with(privet, profile, &policy, query, Some(source), &first)
}

/// With no results, this is what a query that is only tried would lead to.
pub(super) fn decide_with(
    privet: &Privet,
    profile: &Profile,
    policy: &Policy,
    (query_text, query): (&str, &Classification),
    source: Option<&Source>,
    results: &[Classification],
) -> Result<Decision> {
    let near = profile.public_pages.near(privet.tree, results.iter().chain([query]), PUBLIC_EVIDENCE);
    let pages = privet.evidence(&near)?;
    let spent =
        source.map(|source| privet.store.spent(&source.observer(), budget_start())).transpose()?.unwrap_or_default();
    let channel = source.and_then(|source| source.settings.channel()).unwrap_or(Channel::Words);
    let input =
        HintInput { query_text, query, results, pages: &pages, shown: &spent.shown, spent: spent.count, channel };
    Ok(privet_privacy::decide(privet.tree, &profile.rules.marks, &profile.public, policy, &input))
}

/// Every result once, best first. Each comes with whether only the hint fetched it.
pub(super) fn order(
    privet: &Privet,
    profile: &Profile,
    session: &Session,
    results: &[(&SearchResult, bool)],
    rejected: &[PageId],
) -> Result<Vec<Placed>> {
    let of_kind = |hinted| (0..results.len()).filter(move |&index| results[index].1 == hinted);
    let weighed: Vec<_> = of_kind(false).take(MOST_PLAIN).chain(of_kind(true).take(MOST_HINTED)).collect();
    let chosen = weighed.iter().map(|&index| results[index].0);
    let classifications = session.memo.read(&*privet.required_classifier()?, &session.query, chosen);
    let query = session.classification.get().cloned().unwrap_or_default();

    let near = |shelves: &Shelves, most| shelves.near(privet.tree, classifications.iter().chain([&query]), most);
    let pages = privet.evidence(
        &[
            near(&profile.public_pages, PUBLIC_EVIDENCE),
            near(&profile.unplaced_pages, OTHER_EVIDENCE),
            near(&profile.private_pages, OTHER_EVIDENCE),
        ]
        .concat(),
    )?;
    let evidence = Evidence {
        pages: &pages,
        open_count: profile.counts.public + profile.counts.unplaced,
        private_count: profile.counts.private,
        rejected: &privet.evidence(rejected)?,
    };
    let embeddings: Vec<_> = classifications.iter().map(|classification| &classification.embedding).collect();
    let placed = rerank(&query.embedding, &embeddings, &evidence);
    let placed = placed.into_iter().map(|placed| Placed { index: weighed[placed.index], ..placed });
    let rest = (0..results.len()).filter(|index| !weighed.contains(index));
    Ok(placed.chain(rest.map(|index| Placed { index, like: None, lifted_by_private: false })).collect())
}
