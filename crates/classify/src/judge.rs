//! Weighs the evidence of meaning and of words.
//!
//! ```text
//! fit(t) = 0.7 cos(text, t) + 0.3 cos(text, t's nearest phrase) + 0.3 bm25 / (bm25 + 15)
//! ```
//!
//! A fifth of the fit comes from the parent, since one stray term is weaker evidence than a whole branch. Whether a
//! text lies in a default-marked area is decided apart from its topic: it can be plainly medical and fit no disease.

use privet_model::{Scored, TopicId};

use crate::calibration::Calibration;
use crate::corpus::Corpus;
use crate::lexicon::{Matches, Word};
use crate::prototypes::Nearness;

/// A topic that fits within this of the best one is a suspect.
const DOUBT: f32 = 0.07;
/// The same for a topic that the text names, by a word that few others have as a term.
const DOUBT_IF_NAMED: f32 = 0.25;
const MOST_RANKED: usize = 8;
const MOST_TOPICS: usize = 4;
/// A topic that fits this much better than another has e times its share.
const SHARPNESS: f32 = 0.04;
const LEAST_SHARE: f32 = 0.08;
/// The odds that a text needs in a language that the encoder does not know.
const FOREIGN_MARGIN: f32 = 2.0;

pub struct Evidence {
    pub nearness: Nearness,
    pub matches: Matches,
    /// Where the text's telling words point.
    pub told: Vec<Scored>,
    pub foreign: bool,
}

pub struct Placement {
    pub topics: Vec<Scored>,
    pub suspects: Vec<TopicId>,
}

pub fn judge(corpus: &Corpus, calibration: &Calibration, evidence: &Evidence) -> Placement {
    let fits = fits(corpus, evidence);
    let sensitive = ranked(&fits, corpus.tree.topics().filter(|&topic| corpus.is_sensitive(topic)));
    let ordinary = ranked(&fits, corpus.tree.topics().filter(|&topic| !corpus.is_sensitive(topic)));
    let best = |ranked: &[Scored]| ranked.first().map_or(0.0, |best| best.score);
    let odds = odds(calibration, evidence, [best(&sensitive), best(&ordinary)]);
    let is_sensitive = odds > if evidence.foreign { FOREIGN_MARGIN } else { 0.0 };
    let is_placed = ordinary.first().is_some_and(|best| {
        let unknown = if evidence.matches.topics[best.topic.index()] > 0.0 { 0.0 } else { evidence.matches.unknown };
        !evidence.foreign && best.score >= calibration.least_fit + unknown * calibration.least_fit_of_unknown
    });

    let (mut candidates, mut suspects) = (Vec::new(), Vec::new());
    if is_placed {
        candidates.extend(&ordinary);
    }
    // A name is the same in any language.
    if is_placed || evidence.foreign {
        let named =
            evidence.matches.words.iter().flat_map(Word::few_names).filter(|&&topic| !corpus.is_sensitive(topic));
        suspects.extend(named.filter(|topic| fits[topic.index()] >= best(&ordinary) - DOUBT_IF_NAMED));
    }
    if is_sensitive {
        candidates.extend(&sensitive);
        suspects.extend(within_doubt(&sensitive));
        let best_under = |told: &Scored| ranked(&fits, corpus.tree.subtree(told.topic))[0].topic;
        suspects.extend(evidence.told.iter().map(best_under));
    }
    candidates.sort_by(|a: &Scored, b| b.score.total_cmp(&a.score));
    suspects.extend(within_doubt(&candidates));
    suspects.sort();
    suspects.dedup();
    Placement { topics: shares(&candidates), suspects }
}

/// By [`TopicId::index`].
fn fits(corpus: &Corpus, Evidence { nearness, matches, .. }: &Evidence) -> Vec<f32> {
    let own = nearness.topics.iter().zip(&matches.topics);
    let own = own.map(|((whole, nearest), words)| 0.7 * whole + 0.3 * nearest + 0.3 * words / (words + 15.0));
    let own: Vec<_> = own.collect();
    let fits = corpus.tree.subtree(TopicId::ROOT).map(|topic| {
        let parent = corpus.tree.parent(topic).filter(|&parent| parent != TopicId::ROOT).unwrap_or(topic);
        0.8 * own[topic.index()] + 0.2 * own[parent.index()]
    });
    fits.collect()
}

/// The log odds that the text lies in a default-marked area.
fn odds(weights: &Calibration, Evidence { nearness, matches, told, .. }: &Evidence, best_fits: [f32; 2]) -> f32 {
    let density = (nearness.sensitive.density / nearness.ordinary.density).ln();
    let telling = told.iter().map(|told| told.score).fold(0.0, f32::max) / (matches.words.len().max(1) as f32).sqrt();
    let terms = [
        (weights.density, density),
        (weights.density_of_unknown, density * matches.unknown),
        (weights.unknown, matches.unknown),
        (weights.phrase[0], nearness.sensitive.nearest),
        (weights.phrase[1], nearness.ordinary.nearest),
        (weights.topic[0], best_fits[0]),
        (weights.topic[1], best_fits[1]),
        (weights.words, matches.lean),
        (weights.telling, telling),
        (weights.personal, f32::from(matches.personal)),
    ];
    weights.bias + terms.iter().map(|(weight, value)| weight * value).sum::<f32>()
}

/// Those of `topics` that fit best, best first.
fn ranked(fits: &[f32], topics: impl Iterator<Item = TopicId>) -> Vec<Scored> {
    let mut best = Vec::<Scored>::new();
    for fit in topics.map(|topic| Scored { topic, score: fits[topic.index()] }) {
        if best.get(MOST_RANKED - 1).is_none_or(|last| fit.score > last.score) {
            best.insert(best.partition_point(|other| other.score >= fit.score), fit);
            best.truncate(MOST_RANKED);
        }
    }
    best
}

fn within_doubt(ranked: &[Scored]) -> impl Iterator<Item = TopicId> {
    ranked.iter().filter(|fit| fit.score >= ranked[0].score - DOUBT).map(|fit| fit.topic)
}

fn shares(ranked: &[Scored]) -> Vec<Scored> {
    let weight = |fit: &Scored| ((fit.score - ranked[0].score) / SHARPNESS).exp();
    let best = &ranked[..ranked.len().min(MOST_TOPICS)];
    let total: f32 = best.iter().map(weight).sum();
    let shares = best.iter().map(|fit| Scored { topic: fit.topic, score: weight(fit) / total });
    shares.filter(|share| share.score >= LEAST_SHARE).collect()
}
