//! Pruning a seed profile until it may be shown, keeping as much discriminating power (DP) as possible.

mod exact;
mod greedy;
mod seed;
mod shape;

use privet_model::TopicId;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use seed::Seed;
use shape::Shape;

/// The risk of one nat of information: a rare interest identifies a person even when it is no secret.
pub const EPSILON: f64 = 0.005;

/// The largest seed that is refined. A clock in its place would let the machine's load change what is sent.
pub const REFINED_UP_TO: usize = 40;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Generalizer {
    /// GreedyIL, and on a small seed the exact search where that does better.
    #[default]
    Refined,
    GreedyIl,
    GreedyDp,
}

/// What a generalized profile must keep within.
#[derive(Debug, Clone, Copy)]
pub struct Limits<'a> {
    pub risk: f64,
    pub leaves: usize,
    /// How many leaves may be topics outside `seen`.
    pub new_leaves: usize,
    pub seen: &'a [TopicId],
}

impl Limits<'_> {
    pub const NONE: Self = Self { risk: f64::INFINITY, leaves: usize::MAX, new_leaves: usize::MAX, seen: &[] };
}

/// One leaf pruned.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Step {
    pub pruned: TopicId,
    /// The information lost, in nats.
    pub loss: f64,
    /// The risk of what is left.
    pub risk: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Generalized {
    /// With their shares of the preference, in the tree's order. Empty when only the root is left.
    pub leaves: Vec<(TopicId, f64)>,
    pub steps: Vec<Step>,
    pub power: f64,
    pub risk: f64,
    /// GreedyIL's own answer, where the exact search has done better.
    pub improved_on: Option<Box<Generalized>>,
}

impl Generalizer {
    pub fn run(self, seed: &Seed, limits: &Limits) -> Generalized {
        let mut shape = Shape::whole(seed, limits);
        if self == Self::GreedyDp {
            return prune_to(seed, limits, &greedy::by_power(shape));
        }
        let steps = greedy::by_loss(&mut shape, |_| true, |shape| shape.is_feasible());
        if self == Self::Refined
            && seed.size() <= REFINED_UP_TO
            && let Some(better) = exact::better_than(shape.power(), Shape::bare(seed, limits))
        {
            return Generalized {
                improved_on: Some(Box::new(Generalized::of(&shape, steps))),
                ..prune_to(seed, limits, &better)
            };
        }
        Generalized::of(&shape, steps)
    }
}

/// The feasible profile with the highest DP, whatever the seed's size.
pub fn best(seed: &Seed, limits: &Limits) -> Generalized {
    let bare = Shape::bare(seed, limits);
    prune_to(seed, limits, &exact::better_than(0.0, bare.clone()).unwrap_or(bare.shown))
}

/// Reaches a chosen profile by GreedyIL's steps, so that every answer can be shown as a series of prunings.
fn prune_to(seed: &Seed, limits: &Limits, keep: &[bool]) -> Generalized {
    let mut shape = Shape::whole(seed, limits);
    let steps = greedy::by_loss(&mut shape, |node| !keep[node], |_| false);
    Generalized::of(&shape, steps)
}

impl Generalized {
    fn of(shape: &Shape, steps: Vec<Step>) -> Self {
        let leaves = shape.leaves().map(|leaf| &shape.seed.nodes[leaf]).map(|node| (node.topic, node.share));
        // Rounding error must not carry a profile that sits on the limit over it.
        let risk = (shape.risk() * 1e9).floor() / 1e9;
        Self { leaves: leaves.collect(), steps, power: shape.power(), risk, improved_on: None }
    }
}
