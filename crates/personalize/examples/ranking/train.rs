//! Fits the model by gradient ascent on a smooth ranking measure (ApproxNDCG: Qin, Liu and Li, 2010).
//!
//! A result's rank is taken as 1 plus the sum, over the others, of the logistic of their lead. Unlike a likelihood,
//! this makes the model bold where it is mostly right and still where it is not.

use privet_personalize::rerank::model::{Cue, Expert, Model, SHUT, logistic, prior};
use privet_personalize::rerank::{Signal, Signals};

use crate::measure::mean;

const STEPS: usize = 200;
const RATE: f32 = 0.1;
const SHRINKAGE: f32 = 3e-4;
/// The lead at which one result mostly counts as being above another.
const BLUR: f32 = 0.3;
/// A weight of 1 lifts a result with a usual amount of the signal by this much.
const UNIT: f32 = 3.0;

/// Each expert's signals, and the cues of its gate.
const EXPERTS: [(&[Signal], &[Cue]); 5] = {
    use Cue::*;
    use Signal::*;
    [
        (&[Returns], &[]),
        (
            &[Kindred, Nearest, SharedWords],
            &[Most(Kindred), Lead(Kindred), Most(Nearest), Most(SharedWords), Brevity, Experience],
        ),
        (&[Host, Domain, Taste, Breadth], &[Most(Host), Most(Taste), Scatter]),
        (&[SittingWords, SittingMeaning], &[Most(SittingWords), Most(SittingMeaning)]),
        (&[TaskCoverage, TaskTitle, TaskFirst, TaskHost, TaskPage], &[Disagreement]),
    ]
};

pub struct Example {
    pub fold: usize,
    pub signals: Signals,
    /// The wanted results, each with its share of the objective.
    gains: Vec<(usize, f32)>,
}

impl Example {
    pub fn new(fold: usize, signals: Signals, gains: Vec<f32>, weight: f32) -> Self {
        let mut best = gains.clone();
        best.sort_by(|a, b| b.total_cmp(a));
        let ideal: f32 = best.iter().zip(1_u8..).map(|(gain, rank)| gain / f32::from(rank).sqrt()).sum();
        let wanted = gains.into_iter().take(signals.rows.len()).enumerate().filter(|(_, gain)| *gain > 0.0);
        Self { fold, gains: wanted.map(|(place, gain)| (place, weight * gain / ideal)).collect(), signals }
    }

    /// How the sum of gain / √rank changes with each score.
    fn slopes(&self, scores: &[f32]) -> Vec<f32> {
        let (mut slopes, mut above) = (vec![0.0; scores.len()], vec![0.0; scores.len()]);
        for &(place, gain) in &self.gains {
            above.iter_mut().zip(scores).for_each(|(above, score)| *above = logistic((score - scores[place]) / BLUR));
            // The sum holds the result itself as a half.
            let rank = 0.5 + above.iter().sum::<f32>();
            let for_each_rank = 0.5 * gain / (rank * rank.sqrt() * BLUR);
            for (other, above) in above.iter().enumerate() {
                let pull = for_each_rank * above * (1.0 - above);
                slopes[other] -= pull;
                slopes[place] += pull;
            }
        }
        slopes
    }
}

/// One weight, with the state of Adam (Kingma and Ba, 2015). It applies to `(input − centre) / spread`.
#[derive(Default)]
struct Parameter {
    value: f32,
    centre: f32,
    spread: f32,
    slope: f32,
    mean_slope: f32,
    mean_square: f32,
}

impl Parameter {
    fn raw(&self) -> f32 {
        self.value / self.spread
    }

    fn step(&mut self, step: usize, least: f32) {
        let slope = std::mem::take(&mut self.slope) - SHRINKAGE * self.value;
        self.mean_slope += 0.1 * (slope - self.mean_slope);
        self.mean_square += 0.05 * (slope * slope - self.mean_square);
        let [first, second] = [0.9_f32, 0.95].map(|decay| 1.0 - decay.powi(step as i32 + 1));
        let rate = RATE * (3.0 * (STEPS - step) as f32 / STEPS as f32).min(1.0);
        self.value =
            least.max(self.value + rate * self.mean_slope / first / ((self.mean_square / second).sqrt() + 1e-9));
    }
}

struct Learner {
    weights: Vec<(Signal, Parameter)>,
    gate: Vec<(Cue, Parameter)>,
    bias: Parameter,
}

impl Learner {
    fn new(signals: &[Signal], cues: &[Cue], examples: &[&Example]) -> Self {
        let weight = |&signal: &Signal| {
            let values = examples.iter().flat_map(|example| &example.signals.rows).map(|row| row[signal]);
            let size = mean(values.filter(|&value| value != 0.0).map(|value| value * value)).sqrt();
            (signal, Parameter { value: 0.5, spread: size / UNIT, ..Parameter::default() })
        };
        let cue = |&cue: &Cue| {
            let values = || examples.iter().map(|example| example.signals.cue(cue));
            let centre = mean(values());
            let spread = mean(values().map(|value| (value - centre).powi(2))).sqrt();
            (cue, Parameter { value: 0.3, centre, spread, ..Parameter::default() })
        };
        let bias = Parameter { value: -1.0, ..Parameter::default() };
        Self { weights: signals.iter().map(weight).collect(), gate: cues.iter().map(cue).collect(), bias }
    }

    fn expert(&self) -> Expert {
        Expert {
            weights: self.weights.iter().map(|(signal, weight)| (*signal, weight.raw())).collect(),
            gate: self.gate.iter().map(|(cue, weight)| (*cue, weight.raw())).collect(),
            bias: self.gate.iter().fold(self.bias.value, |bias, (_, weight)| bias - weight.raw() * weight.centre),
        }
    }

    /// A shut gate still learns, as if it were nearly shut.
    fn learn(&mut self, signals: &Signals, openness: f32, slopes: &[f32]) {
        let mut for_trust = 0.0;
        for (signal, weight) in &mut self.weights {
            let along: f32 = signals.rows.iter().zip(slopes).map(|(row, slope)| row[*signal] * slope).sum();
            weight.slope += (openness - SHUT).max(0.0) * along / weight.spread;
            for_trust += weight.raw() * along;
        }
        let for_odds = for_trust * openness * (1.0 - openness);
        for (cue, weight) in &mut self.gate {
            weight.slope += for_odds * (signals.cue(*cue) - weight.centre) / weight.spread;
        }
        self.bias.slope += for_odds;
    }

    fn step(&mut self, step: usize) {
        let monotone =
            self.weights.iter_mut().map(|each| &mut each.1).chain(self.gate.iter_mut().map(|each| &mut each.1));
        monotone.for_each(|weight| weight.step(step, 0.0));
        self.bias.step(step, f32::MIN);
    }
}

pub fn fit<'a>(examples: impl Iterator<Item = &'a Example>) -> Model {
    let examples: Vec<_> = examples.collect();
    let mut learners = EXPERTS.map(|(signals, cues)| Learner::new(signals, cues, &examples));
    let model = |learners: &[Learner]| Model { experts: learners.iter().map(Learner::expert).collect() };
    for step in 0..STEPS {
        let model = model(&learners);
        for example in &examples {
            let (signals, weights) = (&example.signals, model.weights(&example.signals));
            let scores: Vec<_> =
                signals.rows.iter().enumerate().map(|(at, row)| prior(at) + row.weigh(&weights)).collect();
            let slopes = example.slopes(&scores);
            for (learner, expert) in learners.iter_mut().zip(&model.experts) {
                learner.learn(signals, expert.openness(signals), &slopes);
            }
        }
        learners.iter_mut().for_each(|learner| learner.step(step));
    }
    model(&learners)
}
