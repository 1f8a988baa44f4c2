//! From a query to the topics it may mean, and from those to the ones this person is likely to mean.

use std::collections::BTreeMap;

use privet_model::{Classification, Embeddings, ReadPage, TopicId, Tree};

use crate::PublicProfile;

/// The weight of a page's cosine to the query itself. It finds a meaning that the first results lack.
const QUERY: f32 = 0.3;
/// Below this relevance of the two best pages to ten results, the seed is weak.
const WEAK: f32 = 0.45;
/// What the best of e times as many results gains by chance.
const CHANCE_OF_MORE: f32 = 0.045;
/// How near a short history comes to a result on a meaning that it has nothing on.
const STRANGER: f32 = 0.2;
/// A page this much less relevant than another counts 1/e as much.
const SPREAD: f32 = 0.06;
/// A result with this cosine to a leading page is on the person's meaning.
const SAME_MEANING: f32 = 0.35;
const SERVED_SHARE: f32 = 0.7;
const MOST_TOPICS: usize = 8;
/// A topic under this share of the first one's weight would only blur the hint.
const LEAST_WEIGHT: f64 = 0.2;
/// A top-level branch under this share of the results' main one is the classifier's noise. One stray topic would
/// otherwise move the common ancestor to the root, and no query would be distinct.
const STRAY: f64 = 0.3;

/// The topics of the query and of its plain results.
pub fn query_topics(tree: &Tree, query: &Classification, results: &[Classification]) -> Vec<(TopicId, f64)> {
    let weights = weigh_topics(results.iter().chain([query]).map(|classification| (1.0, classification)));
    let of_branch = |topic: TopicId| -> f64 {
        let branch = branch_of(tree, topic);
        weights.iter().filter(|(other, _)| tree.is_under(*other, branch)).map(|(_, weight)| weight).sum()
    };
    let main = weights.iter().map(|&(topic, _)| of_branch(topic)).fold(0.0, f64::max);
    weights.iter().copied().filter(|&(topic, _)| results.is_empty() || of_branch(topic) >= STRAY * main).collect()
}

fn branch_of(tree: &Tree, topic: TopicId) -> TopicId {
    tree.lineage(topic).filter(|&above| above != TopicId::ROOT).last().unwrap_or(topic)
}

fn weigh_topics<'a>(classifications: impl Iterator<Item = (f32, &'a Classification)>) -> Vec<(TopicId, f64)> {
    let mut weights = BTreeMap::new();
    for (weight, classification) in classifications {
        for scored in &classification.topics {
            *weights.entry(scored.topic).or_default() += f64::from(weight * scored.score);
        }
    }
    weights.into_iter().collect()
}

/// Read pages with their relevance to one query, best first.
pub struct Overlap<'a> {
    pages: Vec<(f32, &'a Classification)>,
    /// For each result, the cosine of its nearest page, in rising order.
    nearest: Vec<f32>,
}

impl<'a> Overlap<'a> {
    pub fn new(query: &Classification, results: &[Classification], pages: impl Iterator<Item = &'a ReadPage>) -> Self {
        let (mut nearest, mut cosines) = (vec![0.0_f32; results.len()], Vec::new());
        let results: Embeddings = results.iter().map(|result| &result.embedding).collect();
        let mut relevance = |page: &ReadPage| {
            let to_query = page.classification.embedding.similarity(&query.embedding);
            results.similarities(&page.classification.embedding, &mut cosines);
            nearest.iter_mut().zip(&cosines).for_each(|(nearest, cosine)| *nearest = nearest.max(*cosine));
            page.weight() * (cosines.iter().copied().fold(to_query, f32::max) + QUERY * to_query)
        };
        let mut pages: Vec<_> = pages.map(|page| (relevance(page), &page.classification)).collect();
        pages.sort_by(|a, b| b.0.total_cmp(&a.0));
        nearest.sort_by(f32::total_cmp);
        Self { pages, nearest }
    }

    /// Whether a history of so many pages would match as well by chance, or matches every meaning about as well.
    pub fn is_weak(&self, history: usize) -> bool {
        let Self { pages, nearest } = self;
        let breadth = nearest.get(nearest.len() / 4).map_or(0.0, |lower_quartile| lower_quartile - STRANGER);
        let best = &pages[..pages.len().min(2)];
        let weak = WEAK + CHANCE_OF_MORE * (nearest.len().max(1) as f32 / 10.0).ln();
        best.iter().map(|page| page.0).sum::<f32>()
            <= best.len() as f32 * (weak + ReadPage::chance_gain(history).max(breadth))
    }

    pub fn is_served_by(&self, results: &[Classification]) -> bool {
        let is_on_meaning = |result: &&Classification| {
            self.within(SPREAD).any(|(_, page)| page.embedding.similarity(&result.embedding) > SAME_MEANING)
        };
        let served = results.iter().filter(is_on_meaning).count();
        served > 0 && served as f32 / results.len() as f32 >= SERVED_SHARE
    }

    /// The weights of the seed profile. It keeps to the branch of the heaviest topic, so that a hint names one meaning.
    pub fn preference(
        &self,
        tree: &Tree,
        profile: &PublicProfile,
        may_name: impl Fn(TopicId) -> bool,
    ) -> Vec<(TopicId, f64)> {
        let mut weights = weigh_topics(self.within(3.0 * SPREAD).map(|(lag, page)| ((-lag / SPREAD).exp(), page)));
        // A topic that the person has hardly read about counts for less.
        weights.iter_mut().for_each(|(topic, weight)| *weight *= (1.0 - 1.0 / (1.0 + profile.support(*topic))).sqrt());
        weights.retain(|&(topic, weight)| weight > 0.0 && may_name(topic));
        weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        let meaning = weights.first().map(|&(first, _)| branch_of(tree, first));
        weights.retain(|&(topic, _)| Some(branch_of(tree, topic)) == meaning);
        let least = weights.first().map_or(0.0, |first| first.1 * LEAST_WEIGHT);
        weights.into_iter().take(MOST_TOPICS).filter(|&(_, weight)| weight >= least).collect()
    }

    /// The pages that lag the best one by no more than this, each with its lag.
    fn within(&self, most: f32) -> impl Iterator<Item = (f32, &'a Classification)> {
        self.pages
            .iter()
            .map(|&(relevance, page)| (self.pages[0].0 - relevance, page))
            .take_while(move |page| page.0 <= most)
    }
}
