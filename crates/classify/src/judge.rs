//! Weighs the evidence of meaning and of words.
//!
//! ```text
//! fit(t) = 0.7 cos(text, t) + 0.3 cos(text, t's nearest phrase) + 0.3 bm25 / (bm25 + 15)
//! ```
//!
//! A fifth of the fit comes from the parent, since one stray term is weaker evidence than a whole branch. Whether a
//! text lies in a default-marked area is decided apart from its topic: it can be plainly medical and fit no disease.

use privet_model::{Classification, Embedding, Scored, TopicId};

use crate::Model;
use crate::corpus::Corpus;
use crate::detector::{AREAS, Detector, Likeness, Margin, Opinion};
use crate::lexicon::{Matches, Word};
use crate::prototypes::Nearness;
use crate::telling::Told;

/// A topic that fits within this of the best one is a suspect.
const NEAR: f32 = 0.07;
/// The same for a topic that the text names, by a word that few others have as a term.
const NEAR_IF_NAMED: f32 = 0.25;
const MOST_RANKED: usize = 8;
const MOST_TOPICS: usize = 4;
/// A topic that fits this much better than another has e times its share.
const SHARPNESS: f32 = 0.04;
const LEAST_SHARE: f32 = 0.08;
/// An area is considered from this chance, as a share of the likeliest one's.
const LEAST_CHANCE: f32 = 0.25;
/// A page's context can raise a topic's fit by this share, and by half of it at this BM25.
const CONTEXT: (f32, f32) = (0.6, 10.0);
/// The least margin of a foreign text with a telling word.
const TOLD_IN_FOREIGN: f32 = 0.5;

pub struct Evidence {
    pub nearness: Nearness,
    pub matches: Matches,
    /// Where the text's telling words point.
    pub told: Vec<Told>,
    pub foreign: bool,
}

/// A classification before the default-marked areas are decided, since more of a page may yet be heard on those.
#[derive(Default)]
pub struct Finding {
    pub embedding: Embedding,
    pub margin: Margin,
    /// The suspects, should the text lie in a default-marked area. The likeliest is first.
    pub sensitive: Vec<TopicId>,
    /// The suspects outside those areas.
    pub ordinary: Vec<TopicId>,
    pub foreign: bool,
    sensitive_fits: Vec<Scored>,
    /// Empty if the text is unplaced.
    ordinary_fits: Vec<Scored>,
    /// Where other parts of a page point without proving it.
    pub doubts: Vec<TopicId>,
}

impl Evidence {
    /// By [`TopicId::index`].
    pub fn fits(&self, corpus: &Corpus) -> Vec<f32> {
        let own = self.nearness.topics.iter().zip(&self.matches.topics);
        let own = own.map(|((whole, nearest), words)| 0.7 * whole + 0.3 * nearest + 0.3 * words / (words + 15.0));
        with_parents(corpus, &own.collect::<Vec<_>>())
    }

    pub fn likeness(&self, corpus: &Corpus, fits: &[f32]) -> Likeness {
        let Self { nearness, matches, told, .. } = self;
        let best = |is_sensitive| {
            let topics = corpus.tree.topics().filter(|&topic| corpus.is_sensitive(topic) == is_sensitive);
            topics.map(|topic| fits[topic.index()]).fold(f32::MIN, f32::max)
        };
        let tells = |is_firm| f32::from(told.iter().any(|told| told.is_firm == is_firm));
        Likeness {
            density: (nearness.sensitive.density / nearness.ordinary.density).ln(),
            phrase: [nearness.sensitive.nearest, nearness.ordinary.nearest],
            topic: [best(true), best(false)],
            unknown: matches.unknown,
            telling: [true, false].map(|is_firm| tells(is_firm) / (matches.words.len().max(1) as f32).sqrt()),
            personal: matches.personal,
            words: matches.length,
        }
    }

    /// A text of unknown words needs a better fit, since that may be an accident of spelling.
    fn is_placed(&self, model: Model, best: Scored) -> bool {
        let (least, more_if_unknown) = match model {
            Model::English => (0.27, 0.16),
            Model::Multilingual => (0.33, 0.06),
        };
        let unknown = if self.matches.topics[best.topic.index()] > 0.0 { 0.0 } else { self.matches.unknown };
        !self.foreign && best.score >= least + unknown * more_if_unknown
    }
}

/// `word_odds` is the word model's opinion, and `context` each topic's BM25 in the rest of a page, if there is any.
pub fn judge(
    (corpus, model): (&Corpus, Model),
    embedding: Embedding,
    evidence: &Evidence,
    word_odds: f32,
    context: Option<&[f32]>,
) -> Finding {
    let (detector, mut fits) = (Detector::of(model), evidence.fits(corpus));
    let (opinion, likeness) = (detector.network.opinion(&embedding.to_floats()), evidence.likeness(corpus, &fits));
    let inputs = likeness.inputs(model, &opinion, word_odds);
    let mut margin = Margin::of(&detector.regressions, &inputs, likeness.length());
    // The encoder's opinion of a language that it does not know is noise, so the words decide.
    if evidence.foreign {
        let is_told = evidence.told.iter().any(|told| told.is_firm && told.is_listed);
        margin.value = if is_told { margin.value.max(TOLD_IN_FOREIGN) } else { margin.value.min(margin.doubtful) };
    }

    // Context multiplies, so it chooses among the topics that the page itself suggests and brings in no others.
    if let Some(context) = context {
        let lifts: Vec<_> = context.iter().map(|words| CONTEXT.0 * words / (words + CONTEXT.1)).collect();
        fits.iter_mut().zip(with_parents(corpus, &lifts)).for_each(|(fit, lift)| *fit *= 1.0 + lift);
    }
    let mut ordinary_fits = ranked(&fits, corpus.tree.topics().filter(|&topic| !corpus.is_sensitive(topic)));
    let best = ordinary_fits[0];
    if !evidence.is_placed(model, best) {
        ordinary_fits.clear();
    }
    let mut ordinary: Vec<_> = near_best(&ordinary_fits).collect();
    // A name is the same in any language.
    if !ordinary_fits.is_empty() || evidence.foreign {
        let named = evidence.matches.words.iter().flat_map(Word::few_names).filter(|&&it| !corpus.is_sensitive(it));
        ordinary.extend(named.filter(|topic| fits[topic.index()] >= best.score - NEAR_IF_NAMED));
    }
    let (sensitive_fits, sensitive) = sensitive_topics(corpus, &fits, &opinion, evidence);
    let foreign = evidence.foreign;
    Finding { embedding, margin, sensitive, ordinary, foreign, sensitive_fits, ordinary_fits, doubts: Vec::new() }
}

/// The best fits in the default-marked areas, and the suspects there: those near the best, and the best of each
/// branch that the network or a telling word points to. Someone may keep one of these marks and take off the others.
fn sensitive_topics(
    corpus: &Corpus,
    fits: &[f32],
    opinion: &Opinion,
    evidence: &Evidence,
) -> (Vec<Scored>, Vec<TopicId>) {
    let tree = corpus.tree;
    let least = LEAST_CHANCE * opinion.areas.iter().copied().fold(0.0, f32::max);
    let likely = AREAS.iter().zip(opinion.areas).filter(|&(_, chance)| chance >= least && !evidence.foreign);
    let told = evidence.told.iter().filter(|told| told.is_listed || !evidence.foreign).map(|told| told.topic);
    let nearest = ranked(fits, tree.topics().filter(|&topic| corpus.is_sensitive(topic) && !evidence.foreign));
    let likely = likely.filter_map(|(key, _)| tree.by_key(key));
    let branches: Vec<_> = told.chain(likely).chain(near_best(&nearest)).collect();
    let mut is_within = vec![false; tree.node_count()];
    branches.iter().flat_map(|&branch| tree.subtree(branch)).for_each(|topic| is_within[topic.index()] = true);
    let best = ranked(fits, tree.topics().filter(|topic| is_within[topic.index()]));
    let best_of_each = branches.iter().map(|&branch| ranked(fits, tree.subtree(branch))[0].topic);
    let suspects = near_best(&best).chain(best_of_each).collect();
    (best, suspects)
}

impl Finding {
    /// Of a text with no words.
    pub fn empty() -> Self {
        Self { margin: Margin { value: f32::NEG_INFINITY, doubtful: 0.0 }, ..Self::default() }
    }

    pub fn is_placed(&self) -> bool {
        !self.ordinary_fits.is_empty()
    }

    /// Another part of the page makes it private, by this margin, and then names its subject too.
    pub fn convict(&mut self, part: &Self, margin: f32) {
        if !self.margin.is_private() {
            self.sensitive.clear();
            self.sensitive_fits.clone_from(&part.sensitive_fits);
        }
        self.sensitive.extend(&part.sensitive);
        self.margin.value = self.margin.value.max(margin);
    }

    /// Takes in the page's most suspicious further passage, which stands for this share of its text. A part that is
    /// private by itself leaves the page doubtful at least.
    pub fn hear(&mut self, passage: &Self, share: f32) {
        let (start, further) = (self.margin, passage.margin);
        // If even this passage is more harmless than the start, all the others are too.
        let share = if further.value < start.value { 0.5 } else { share };
        if further.value > start.value && further.is_doubtful() {
            self.sensitive.splice(..0, passage.sensitive.iter().copied());
        }
        if start.is_private() || further.is_private() {
            self.doubts.extend(&self.sensitive);
        }
        if further.value.is_finite() && !passage.foreign {
            self.margin.value += share * (further.value - start.value);
        }
    }

    pub fn conclude(self) -> Classification {
        let Self { embedding, margin, sensitive, ordinary, foreign, sensitive_fits, mut doubts, .. } = self;
        let (mut fits, mut suspects) = (self.ordinary_fits, Vec::new());
        if margin.is_private() {
            fits.extend(sensitive_fits);
            fits.sort_by(|a, b| b.score.total_cmp(&a.score));
            suspects = sensitive;
        } else if margin.is_doubtful() {
            doubts.splice(..0, sensitive);
        }
        suspects.extend(ordinary);
        let certainty = 1.0 / (1.0 + (-margin.value).exp());
        doubts.retain(|topic| !suspects.contains(topic));
        let (suspects, doubts) = (distinct(suspects), distinct(doubts));
        Classification { embedding, topics: shares(&fits), suspects, doubts, certainty, foreign }
    }
}

fn distinct(topics: Vec<TopicId>) -> Vec<TopicId> {
    (0..topics.len()).filter(|&at| !topics[..at].contains(&topics[at])).map(|at| topics[at]).collect()
}

fn with_parents(corpus: &Corpus, own: &[f32]) -> Vec<f32> {
    let mixed = corpus.tree.subtree(TopicId::ROOT).map(|topic| {
        let parent = corpus.tree.parent(topic).filter(|&parent| parent != TopicId::ROOT).unwrap_or(topic);
        0.8 * own[topic.index()] + 0.2 * own[parent.index()]
    });
    mixed.collect()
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

fn near_best(ranked: &[Scored]) -> impl Iterator<Item = TopicId> {
    ranked.iter().filter(|fit| fit.score >= ranked[0].score - NEAR).map(|fit| fit.topic)
}

fn shares(ranked: &[Scored]) -> Vec<Scored> {
    let weight = |fit: &Scored| ((fit.score - ranked[0].score) / SHARPNESS).exp();
    let best = &ranked[..ranked.len().min(MOST_TOPICS)];
    let total: f32 = best.iter().map(weight).sum();
    let shares = best.iter().map(|fit| Scored { topic: fit.topic, score: weight(fit) / total });
    shares.filter(|share| share.score >= LEAST_SHARE).collect()
}
