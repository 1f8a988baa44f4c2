//! Reordering results by their likeness to pages that the user has read.
//!
//! ```text
//! score = confidence × evidence − dislike − 0.005 ln(engine's rank)
//! ```
//!
//! A result's evidence comes from its three nearest pages and is spread over similar results. The confidence is one
//! number for the whole search. It is 0, and the engine's order stands, unless the best results have more evidence
//! than a history of this size would give them by chance.

mod gist;
mod graph;
#[cfg(test)]
mod tests;

pub use gist::gist;
use graph::Graph;
use privet_model::{Embedding, PageId, ReadPage, Standing};

/// The weight of a page's cosine to the query itself.
const QUERY: f32 = 0.25;
/// Only so many of the nearest pages count.
const MOST_PAGES: usize = 48;
/// Pages with a cosine above this lend each other support.
const KINDRED: f32 = 0.25;
const NEAREST_WEIGHTS: [f32; 3] = [0.5, 0.4, 0.1];
/// Bland text resembles every page, so part of a result's mean cosine to the history is taken off. The mean has a
/// cap, because a history on one subject raises it for a good reason.
const BLAND: f32 = 0.5;
const MOST_BLAND: f32 = 0.12;
/// The confidence rises from 0 to 1 over this range of the best results' evidence.
const DOUBTFUL: f32 = 0.315;
const SURE: f32 = 0.415;
/// A private page counts only with this cosine to some result, so that unrelated ones change nothing at all.
const PRIVATE_MATCH: f32 = 0.33;
/// A result is disliked by twice what its cosine to a rejected one exceeds this.
const REJECTED_MATCH: f32 = 0.25;
const ENGINE_RANK: f32 = 0.005;

#[derive(Debug, Clone, Copy)]
pub struct Evidence<'a> {
    /// The part of the history that may bear on this search.
    pub pages: &'a [ReadPage],
    /// How many pages the whole history has: those that are not private, and those that are.
    pub open_count: usize,
    pub private_count: usize,
    /// The results called "not what I meant" for this query.
    pub rejected: &'a [ReadPage],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Placed {
    /// Into the results.
    pub index: usize,
    /// The read page that speaks for the result. It is a private one only if `lifted_by_private`.
    pub like: Option<PageId>,
    /// It would stand lower without the private pages, so a click on it is private.
    pub lifted_by_private: bool,
}

/// A page with its weighted cosine to each result.
struct Match<'a> {
    page: &'a ReadPage,
    cosines: Vec<f32>,
    best: f32,
}

impl<'a> Match<'a> {
    fn new(page: &'a ReadPage, weight: f32, results: &[&Embedding]) -> Self {
        let cosines: Vec<_> =
            results.iter().map(|result| weight * page.classification.embedding.similarity(result)).collect();
        Self { page, best: cosines.iter().copied().fold(0.0, f32::max), cosines }
    }

    fn is_private(&self) -> bool {
        self.page.standing == Standing::Private
    }
}

/// What the rankings with and without private pages share.
struct Search<'a> {
    query: &'a Embedding,
    graph: Graph,
    blandness: Vec<f32>,
    chance: f32,
}

/// Every result once, best first. `results` are the vectors of their [`gist`]s, in the engines' order.
pub fn rerank(query: &Embedding, results: &[&Embedding], evidence: &Evidence) -> Vec<Placed> {
    let least_private = PRIVATE_MATCH + ReadPage::chance_gain(evidence.private_count);
    let matches = evidence.pages.iter().map(|page| Match::new(page, page.weight(), results));
    let mut matches: Vec<_> = matches.filter(|found| !found.is_private() || found.best > least_private).collect();
    matches.sort_by(|a, b| b.best.total_cmp(&a.best));
    let rejected: Vec<_> = evidence.rejected.iter().map(|page| Match::new(page, 1.0, results)).collect();

    let open = || matches.iter().filter(|found| !found.is_private());
    let mean = |result: usize| open().map(|found| found.cosines[result]).sum::<f32>() / open().count().max(20) as f32;
    let search = Search {
        query,
        graph: Graph::new(results),
        blandness: (0..results.len()).map(|result| BLAND * mean(result).min(MOST_BLAND)).collect(),
        chance: ReadPage::chance_gain(evidence.open_count),
    };
    let rank = |with_private: bool| {
        let counts = |found: &&Match| with_private || !found.is_private();
        let nearest: Vec<_> = matches.iter().filter(counts).take(MOST_PAGES).collect();
        search.rank(&nearest, &rejected.iter().filter(counts).collect::<Vec<_>>())
    };
    let without_private = rank(false);
    if !matches.iter().chain(&rejected).any(Match::is_private) {
        return without_private;
    }
    let place = |(position, placed): (usize, Placed)| {
        let as_high = without_private[..=position].iter().find(|other| other.index == placed.index);
        as_high.copied().unwrap_or(Placed { lifted_by_private: true, ..placed })
    };
    rank(true).into_iter().enumerate().map(place).collect()
}

impl Search<'_> {
    fn rank(&self, nearest: &[&Match], rejected: &[&Match]) -> Vec<Placed> {
        let results = 0..self.blandness.len();
        let own = self.own_evidence(nearest);
        let evidence = self.graph.spread(&own);
        let blend = own.iter().zip(&evidence).map(|(own, spread)| own.midpoint(*spread)).collect();
        let peak = mean_of_largest(blend, &[1.0, 1.0]) - self.chance;
        let confidence = ((peak - DOUBTFUL) / (SURE - DOUBTFUL)).clamp(0.0, 1.0);

        let closest = |pages: &[&Match], result: usize| {
            pages.iter().map(|found| (found.cosines[result], found.page.id)).max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let dislike = |result| closest(rejected, result).map_or(0.0, |near| 2.0 * (near.0 - REJECTED_MATCH).max(0.0));
        let score =
            |result: usize| confidence * evidence[result] - dislike(result) - ENGINE_RANK * ((result + 1) as f32).ln();
        let mut scored: Vec<_> = results.map(|result| (score(result), result)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let place = |(_, index): (f32, usize)| {
            let like = closest(nearest, index).filter(|near| confidence > 0.0 && near.0 > KINDRED);
            Placed { index, like: like.map(|near| near.1), lifted_by_private: false }
        };
        scored.into_iter().map(place).collect()
    }

    /// For each result, from its nearest pages. Half of what a page says is what its kindred pages say, because one
    /// page may match by accident where an interest does not.
    fn own_evidence(&self, nearest: &[&Match]) -> Vec<f32> {
        let alone = |found: &&Match| {
            let to_query = QUERY * found.page.weight() * found.page.classification.embedding.similarity(self.query);
            found.cosines.iter().zip(&self.blandness).map(|(cosine, bland)| cosine + to_query - bland).collect()
        };
        let alone: Vec<Vec<f32>> = nearest.iter().map(alone).collect();
        let mut by_result = vec![Vec::with_capacity(nearest.len()); self.blandness.len()];
        for (found, own) in nearest.iter().zip(&alone) {
            let kinship = |other: &&Match| {
                found.page.classification.embedding.similarity(&other.page.classification.embedding) - KINDRED
            };
            let kin: Vec<_> = nearest.iter().map(kinship).zip(&alone).filter(|(weight, _)| *weight > 0.0).collect();
            let total = kin.iter().map(|(weight, _)| weight).sum::<f32>().max(f32::MIN_POSITIVE);
            for (result, values) in by_result.iter_mut().enumerate() {
                let lent: f32 = kin.iter().map(|(weight, other)| weight * other[result]).sum();
                values.push(own[result].midpoint(lent / total));
            }
        }
        by_result.into_iter().map(|values| mean_of_largest(values, &NEAREST_WEIGHTS)).collect()
    }
}

/// The largest value gets the first weight. With fewer values than weights, it is the mean of those there are.
fn mean_of_largest(mut values: Vec<f32>, weights: &[f32]) -> f32 {
    values.sort_unstable_by(|a, b| b.total_cmp(a));
    let total: f32 = weights.iter().take(values.len()).sum();
    values.iter().zip(weights).map(|(value, weight)| value * weight / total).sum()
}
