//! The online decision: whether one search carries a hint, and which.

use std::fmt;

use privet_model::query::Operators;
use privet_model::{Classification, TopicId, Tree};

use crate::generalize::{Generalized, Limits, Seed};
use crate::mapping::{self, Overlap};
use crate::{Channel, Hint, Marks, Policy, PublicPages, PublicProfile, Step};

/// How many of the plain results show whether a query is private or clear.
pub const RESULTS_READ: usize = 10;
/// The paper's mu: a query whose own topics have this much discriminating power needs no hint.
const DISTINCT: f64 = 0.55;

/// One query on its way to one engine.
#[derive(Clone, Copy)]
pub struct HintInput<'a> {
    pub query_text: &'a str,
    pub query: &'a Classification,
    /// The engine's results for the plain query. There are none when a query is only tried.
    pub results: &'a [Classification],
    pub pages: &'a PublicPages,
    /// The topics that this engine has seen in the period.
    pub shown: &'a [TopicId],
    /// How much of the budget is used. Forgotten topics still count, so it may exceed the length of `shown`.
    pub spent: usize,
    pub channel: Channel,
    pub has_private_word: &'a dyn Fn(&str) -> bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HintOutcome {
    Hinted,
    Off,
    PrivateQuery,
    UnknownLanguage,
    NoResults,
    Distinct,
    NoInterest,
    AlreadyServed,
    TooRisky,
    BudgetSpent,
    PrivateWord,
}

impl fmt::Display for HintOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hinted => "A hint was sent: the query has several meanings, and your reading points to one.",
            Self::Off => "No hint: your privacy setting allows none.",
            Self::PrivateQuery => "No hint: the query seems to be about a private topic.",
            Self::UnknownLanguage => "No hint: Privet cannot tell whether a query in this language is private.",
            Self::NoResults => "No hint: the engine found nothing, and more words would not help.",
            Self::Distinct => "No hint: the query is clear enough without one.",
            Self::NoInterest => "No hint: nothing public in your reading points to one meaning.",
            Self::AlreadyServed => "No hint: the plain results already match your interests.",
            Self::TooRisky => "No hint: any that would help would say more about you than your privacy setting allows.",
            Self::PrivateWord => "No hint: one was found, but it has one of your private words.",
            Self::BudgetSpent => "No hint: this engine has seen as many of your topics as your privacy setting allows.",
        })
    }
}

/// How the seed profile was generalized.
#[derive(Debug, Clone, PartialEq)]
pub struct Trace {
    /// Every node, the root first, with its share of the preference.
    pub seed: Vec<(TopicId, f64)>,
    /// The generalizer's own, whether or not the exact search then improved on them.
    pub steps: Vec<Step>,
    /// The leaves that those steps left, where it did.
    pub improved_on: Option<Vec<TopicId>>,
    /// How many nodes were pruned.
    pub pruned: usize,
    /// The leaves that are left.
    pub kept: Vec<TopicId>,
    pub risk: f64,
    pub limit: f64,
    pub utility: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Decision {
    pub outcome: HintOutcome,
    pub trace: Option<Trace>,
    pub hint: Option<Hint>,
}

impl From<HintOutcome> for Decision {
    fn from(outcome: HintOutcome) -> Self {
        Self { outcome, trace: None, hint: None }
    }
}

/// A name that the tree does not know, such as a drug's, shows what it is by its results: over two thirds of the first
/// ones are private. No more are looked at than it takes to say no.
pub fn give_query_away<T>(results: &[T], is_private: impl Fn(&T) -> bool) -> bool {
    let first = &results[..results.len().min(RESULTS_READ)];
    !first.is_empty() && first.iter().filter(|result| !is_private(result)).nth(first.len().div_ceil(3) - 1).is_none()
}

pub fn decide(tree: &Tree, marks: &Marks, profile: &PublicProfile, policy: &Policy, input: &HintInput) -> Decision {
    if marks.hides(input.query) || marks.doubts(input.query) {
        return HintOutcome::PrivateQuery.into();
    }
    if input.query.foreign {
        return HintOutcome::UnknownLanguage.into();
    }
    if policy.budget == 0 {
        return HintOutcome::Off.into();
    }

    let results = &input.results[..input.results.len().min(RESULTS_READ)];
    if give_query_away(results, |result| marks.hides(result)) {
        return HintOutcome::PrivateQuery.into();
    }
    let query_power = Seed::new(tree, marks, &mapping::query_topics(tree, input.query, results)).power();
    if query_power >= DISTINCT {
        return HintOutcome::Distinct.into();
    }

    // A hint never brings back what the query rules out.
    let operators = Operators::parse(input.query_text);
    let is_ruled_out = |topic: TopicId| operators.rules_out(&format!("{} {}", tree[topic].path, tree[topic].hint));
    let pages = input
        .pages
        .iter()
        .filter(|page| !page.classification.topics.first().is_some_and(|best| is_ruled_out(best.topic)));
    let (overlap, results) = (Overlap::new(input.query, input.results, pages), input.results);
    if overlap.is_served_by(results) {
        return HintOutcome::AlreadyServed.into();
    }
    let weights = overlap.preference(tree, profile, |topic| marks.allows(tree, topic) && !is_ruled_out(topic));
    if weights.is_empty() || overlap.is_weak(profile.support(TopicId::ROOT) as usize) {
        return HintOutcome::NoInterest.into();
    }

    let seed = Seed::new(tree, marks, &weights);
    let limits = Limits {
        risk: policy.risk_limit,
        leaves: input.channel.most_topics(),
        new_leaves: policy.budget.saturating_sub(input.spent.max(input.shown.len())),
        seen: input.shown,
    };
    let general = policy.generalizer.run(&seed, &limits);
    let hint = Hint::new(tree, &general.leaves);
    let outcome = match (general.leaves.is_empty(), limits.new_leaves) {
        (false, _) if input.channel == Channel::Words && hint.is_within(input.query_text) => HintOutcome::Distinct,
        (false, _) if (input.has_private_word)(&hint.words()) => HintOutcome::PrivateWord,
        (false, _) => HintOutcome::Hinted,
        (true, 0) => HintOutcome::BudgetSpent,
        (true, _) => HintOutcome::TooRisky,
    };
    let hint = (outcome == HintOutcome::Hinted).then_some(hint);
    let leaves = |general: &Generalized| general.leaves.iter().map(|&(topic, _)| topic).collect();
    let trace = Trace {
        seed: seed.shares().collect(),
        pruned: general.steps.len(),
        steps: general.improved_on.as_ref().map_or(&general.steps, |greedy| &greedy.steps).clone(),
        improved_on: general.improved_on.as_deref().map(leaves),
        kept: leaves(&general),
        risk: general.risk,
        limit: policy.risk_limit,
        utility: general.power - query_power,
    };
    Decision { outcome, trace: Some(trace), hint }
}
