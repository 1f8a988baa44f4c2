//! The fitted model: a few experts, each with a gate that says how far to trust it in this search.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::signals::{Signal, Signals};

/// A gate that is less open than this is shut, so that weak evidence changes nothing at all.
pub const SHUT: f32 = 0.04;

static BUILTIN: LazyLock<Model> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../data/ranking.json")).expect("the `ranking` example wrote the weights")
});

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Model {
    pub experts: Vec<Expert>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Expert {
    /// None is negative: more evidence for a result never counts against it.
    pub weights: Vec<(Signal, f32)>,
    /// A logistic regression.
    pub gate: Vec<(Cue, f32)>,
    pub bias: f32,
}

/// What a gate knows about the search as a whole. The more of a cue, the more an expert may be trusted.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    /// The most that any result has.
    Most(Signal),
    /// How far that is above the results' mean.
    Lead(Signal),
    /// The results have few words in common.
    Disagreement,
    /// The results have few neighbours in meaning.
    Scatter,
    /// The nearest pages have few words, as bare titles do. The same subject gives those less likeness.
    Brevity,
    /// The logarithm of the history's size.
    Experience,
}

impl Expert {
    /// Of its gate, from 0 to 1.
    pub fn openness(&self, signals: &Signals) -> f32 {
        logistic(self.gate.iter().fold(self.bias, |sum, &(cue, weight)| sum + weight * signals.cue(cue)))
    }
}

impl Model {
    pub fn builtin() -> &'static Self {
        &BUILTIN
    }

    /// Each signal's weight in this search.
    pub fn weights(&self, signals: &Signals) -> Vec<(Signal, f32)> {
        let mut weights = Vec::new();
        for expert in &self.experts {
            let trust = (expert.openness(signals) - SHUT).max(0.0);
            weights.extend(expert.weights.iter().map(|&(signal, weight)| (signal, trust * weight)));
        }
        weights
    }

    /// The weights of the expert that knows the person's sites and taste, which needs no query.
    pub(super) fn habits(&self) -> &[(Signal, f32)] {
        let knows_taste = |expert: &&Expert| expert.weights.iter().any(|(signal, _)| *signal == Signal::Taste);
        self.experts.iter().find(knows_taste).map_or(&[], |expert| &expert.weights)
    }
}

/// A result's score before any evidence. `place` starts at 0.
pub fn prior(place: usize) -> f32 {
    -((place + 1) as f32).ln()
}

pub fn logistic(log_odds: f32) -> f32 {
    (1.0 + (-log_odds).exp()).recip()
}
