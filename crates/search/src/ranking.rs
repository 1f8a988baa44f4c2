//! Weighs results against the profile: what is encoded, and which read pages are the evidence.

use std::collections::HashMap;
use std::sync::Arc;

use privet_classify::{Classifier, Priority};
use privet_model::{Classification, PageId, SearchResult};
use privet_personalize::rerank::{Evidence, Placed, gist, rerank};
use privet_profile::candidates::Candidates;
use privet_profile::snapshot::Snapshot;
use privet_profile::{Profile, Result};

/// Results beyond these are not encoded, and follow the others in the engines' order.
const MOST_PLAIN: usize = 50;
const MOST_HINTED: usize = 10;
/// How many read pages one search looks at: public ones, and private and unplaced ones each.
pub(crate) const PUBLIC_EVIDENCE: usize = 700;
const OTHER_EVIDENCE: usize = 150;

/// A query that the classifier has read, with those of its results that it has read so far.
pub(crate) struct ClassifiedQuery {
    pub classifier: Arc<Classifier>,
    pub text: String,
    pub classification: Classification,
    /// By their gists.
    results: HashMap<String, Classification>,
}

impl ClassifiedQuery {
    pub fn new(classifier: Arc<Classifier>, text: String) -> Self {
        let classification = classifier.classify(&[&text], Priority::Now).remove(0);
        Self { classifier, text, classification, results: HashMap::new() }
    }

    /// Each result is encoded once in a search.
    pub fn classify<'a>(&mut self, results: impl Iterator<Item = &'a SearchResult>) -> Vec<Classification> {
        let gists: Vec<_> = results.map(|result| gist(&self.text, result)).collect();
        let new: Vec<_> = gists.iter().map(String::as_str).filter(|gist| !self.results.contains_key(*gist)).collect();
        let classifications = self.classifier.classify(&new, Priority::Now);
        self.results.extend(new.into_iter().map(String::from).zip(classifications));
        gists.iter().map(|gist| self.results[gist].clone()).collect()
    }
}

/// Every result once, best first. Each comes with whether only the hint fetched it.
pub(crate) fn order(
    profile: &Profile,
    snapshot: &Snapshot,
    query: &mut ClassifiedQuery,
    results: &[(&SearchResult, bool)],
    rejected: &[PageId],
) -> Result<Vec<Placed>> {
    let of_kind = |hinted| (0..results.len()).filter(move |&index| results[index].1 == hinted);
    let weighed: Vec<_> = of_kind(false).take(MOST_PLAIN).chain(of_kind(true).take(MOST_HINTED)).collect();
    let chosen = weighed.iter().map(|&index| results[index].0);
    let classifications = query.classify(chosen);
    let query = &query.classification;

    let near =
        |candidates: &Candidates, most| candidates.near(profile.tree, classifications.iter().chain([query]), most);
    let pages = profile.evidence(
        &[
            near(&snapshot.public.pages, PUBLIC_EVIDENCE),
            near(&snapshot.unplaced_pages, OTHER_EVIDENCE),
            near(&snapshot.private_pages, OTHER_EVIDENCE),
        ]
        .concat(),
    )?;
    let evidence = Evidence {
        pages: &pages,
        open_count: snapshot.counts.public + snapshot.counts.unplaced,
        private_count: snapshot.counts.private,
        rejected: &profile.evidence(rejected)?,
    };
    let embeddings: Vec<_> = classifications.iter().map(|classification| &classification.embedding).collect();
    let placed = rerank(&query.embedding, &embeddings, &evidence);
    let placed = placed.into_iter().map(|placed| Placed { index: weighed[placed.index], ..placed });
    let rest = (0..results.len()).filter(|index| !weighed.contains(index));
    Ok(placed.chain(rest.map(|index| Placed { index, like: None, lifted_by_private: false })).collect())
}
