//! Q-learning: `Q[s,a] += α (r + γ max Q[s',·] − Q[s,a])`, with a reward of 1 or −1.
//!
//! The value of leaving a state alone is the paper's `r` of that state. Leaving ends the episode, so it has no future
//! term.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{UnknownValue, Value};

/// One stray answer cannot overturn a habit, and two in a row do.
const STEP_RATE: f32 = 0.35;
const DISCOUNT: f32 = 0.3;
/// Four discards in a row pass it, and one undo leads back above it.
const THRESHOLD: f32 = -0.8;
/// Until the user has adapted this many passages, Privet only observes.
const LESSONS_TO_OBSERVE: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "TextVerdict")]
pub enum Verdict {
    /// From the menu, or by accepting a proposal.
    Chosen,
    /// An automatic change was left in place.
    Kept,
    /// Undone, or declined.
    Rejected,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "TextFeedback")]
pub struct Feedback {
    /// As the site made it.
    pub from: Value,
    pub to: Value,
    pub verdict: Verdict,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "TextStance")]
pub enum Stance {
    Observe,
    Propose,
    Apply,
}

/// What Privet would do about a barrier.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "TextRule")]
pub struct Rule {
    pub from: Value,
    pub to: Value,
    pub stance: Stance,
}

/// A state and the value that the action gives it. The same value twice is the action "leave".
type Move = (Value, Value);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Learner {
    #[serde(with = "table")]
    q: BTreeMap<Move, f32>,
    lessons: u32,
}

impl Learner {
    /// Learns from one act of the user. However many elements it touched, each value moves by one step.
    pub fn learn(&mut self, act: &[Feedback]) -> Result<(), UnknownValue> {
        let mut rewards = Rewards::default();
        for &Feedback { from, to, verdict } in act {
            from.check_change(to)?;
            match verdict {
                Verdict::Chosen => {
                    self.reward_choice(from, to, &mut rewards);
                    self.correct(from, to, &mut rewards);
                }
                // Silence may confirm a habit, but never start one.
                Verdict::Kept if self.rule(from) == Some(Rule { from, to, stance: Stance::Apply }) => {
                    rewards.punished.insert((from, from));
                    rewards.rewarded.extend([(from, to), (to, to)]);
                }
                Verdict::Kept => {}
                Verdict::Rejected => {
                    rewards.punished.insert((from, to));
                    rewards.rewarded.insert((from, from));
                }
            }
        }
        self.update(&rewards);
        self.lessons = self.lessons.saturating_add(act.iter().any(|one| one.verdict == Verdict::Chosen).into());
        Ok(())
    }

    /// Starts from what another device has learned. Rules that this version does not know are left out.
    pub fn with_rules(rules: &[Rule]) -> Self {
        let mut learner = Self::default();
        rules.iter().filter(|rule| rule.from.check_change(rule.to).is_ok()).for_each(|&rule| learner.set(rule));
        learner
    }

    /// Takes a change as settled, for its state and the worse ones.
    pub fn teach(&mut self, from: Value, to: Value) -> Result<(), UnknownValue> {
        from.check_change(to)?;
        from.and_worse(to).for_each(|from| self.set(Rule { from, to, stance: Stance::Apply }));
        Ok(())
    }

    /// Gives rules another value. A rule that would now lead nowhere, or the other way, is dropped.
    pub fn retarget(&mut self, states: &[Value], to: Value) -> Result<(), UnknownValue> {
        let rules: Vec<_> = states.iter().filter_map(|&state| self.rule(state)).collect();
        rules.iter().filter(|rule| rule.from != to).try_for_each(|rule| rule.from.check_change(to))?;
        for rule in rules {
            self.forget(rule.from);
            if rule.from != to && rule.from.direction(to) == rule.from.direction(rule.to) {
                self.set(Rule { to, ..rule });
            }
        }
        Ok(())
    }

    fn set(&mut self, Rule { from, to, stance }: Rule) {
        self.forget(from);
        self.forget(to);
        let leave = if stance == Stance::Apply { -1.0 } else { THRESHOLD / 2.0 };
        self.q.extend([((from, from), leave), ((from, to), 1.0), ((to, to), 1.0)]);
        self.lessons = self.lessons.max(LESSONS_TO_OBSERVE);
    }

    pub fn forget(&mut self, state: Value) {
        self.q.retain(|&(from, _), _| from != state);
    }

    /// How many more passages the user must adapt before anything is proposed.
    pub fn lessons_due(&self) -> u32 {
        LESSONS_TO_OBSERVE.saturating_sub(self.lessons)
    }

    /// Those that are proposed or applied.
    pub fn active_rules(&self) -> Vec<Rule> {
        self.rules().into_iter().filter(|rule| rule.stance != Stance::Observe).collect()
    }

    /// One for each barrier that has a known remedy.
    pub fn rules(&self) -> Vec<Rule> {
        Value::all().filter_map(|state| self.rule(state)).collect()
    }

    pub fn rule(&self, from: Value) -> Option<Rule> {
        // The best value may have become a barrier itself since it was learned: then its own remedy follows.
        let mut path = vec![from, self.remedy(from)?];
        while let Some(next) = self.remedy(*path.last()?).filter(|next| !path.contains(next)) {
            path.push(next);
        }
        let stance = match self.value((from, from)) {
            _ if self.lessons_due() > 0 => Stance::Observe,
            leave if leave < THRESHOLD => Stance::Apply,
            _ => Stance::Propose,
        };
        Some(Rule { from, to: path.pop()?, stance })
    }

    /// The best-rewarded replacement, if the state is a barrier.
    fn remedy(&self, state: Value) -> Option<Value> {
        if self.value((state, state)) >= 0.0 {
            return None;
        }
        let rewarded = self.actions(state).filter(|&(to, q)| to != state && q > 0.0);
        rewarded.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(to, _)| to)
    }

    /// Choosing another value than the usual one discards the usual one.
    fn correct(&self, from: Value, to: Value, rewards: &mut Rewards) {
        for (usual, _) in self.actions(from).filter(|&(usual, q)| usual != from && usual != to && q > 0.0) {
            // A value that overshot is wrong as a replacement, but no barrier where a site uses it.
            if usual.direction(to) == from.direction(to) {
                self.reward_choice(usual, to, rewards);
            } else {
                self.supersede(usual, to, rewards);
            }
        }
    }

    fn reward_choice(&self, from: Value, to: Value, rewards: &mut Rewards) {
        for state in from.and_worse(to) {
            rewards.punished.insert((state, state));
            rewards.rewarded.insert((state, to));
        }
        self.supersede(from, to, rewards);
        // Whoever is content with 18 px no longer needs 20 px enlarged.
        let way = from.direction(to);
        let is_moved_too = |state: Value| self.remedy(state).is_some_and(|remedy| state.direction(remedy) == way);
        let beyond = Value::all().filter(|&state| way.is_some() && to.direction(state) == way && is_moved_too(state));
        rewards.rewarded.extend(beyond.chain([to]).map(|state| (state, state)));
    }

    /// Wherever `old` served as a replacement, `new` takes over.
    fn supersede(&self, old: Value, new: Value, rewards: &mut Rewards) {
        for (&(state, _), _) in self.q.iter().filter(|&(&(state, to), &q)| to == old && state != old && q > 0.0) {
            rewards.punished.insert((state, old));
            if state != new && state.direction(new) == state.direction(old) {
                rewards.rewarded.insert((state, new));
            }
        }
    }

    fn update(&mut self, rewards: &Rewards) {
        // What one act both rewards and punishes is left alone.
        let rewarded = rewards.rewarded.difference(&rewards.punished).map(|&step| (step, 1.0));
        let punished = rewards.punished.difference(&rewards.rewarded).map(|&step| (step, -1.0));
        let updated = rewarded.chain(punished).map(|((from, to), reward)| {
            let best_next = self.actions(to).map(|(_, q)| q).reduce(f32::max).filter(|_| from != to);
            let q = self.value((from, to));
            ((from, to), q + STEP_RATE * (reward + DISCOUNT * best_next.unwrap_or(0.0) - q))
        });
        let updated: Vec<_> = updated.collect();
        self.q.extend(updated);
    }

    fn value(&self, step: Move) -> f32 {
        self.q.get(&step).copied().unwrap_or(0.0)
    }

    fn actions(&self, state: Value) -> impl Iterator<Item = (Value, f32)> {
        let from_first = self.q.range((state, Value::Size(i16::MIN))..);
        from_first.take_while(move |&(&(from, _), _)| from == state).map(|(&(_, to), &q)| (to, q))
    }
}

#[derive(Default)]
struct Rewards {
    rewarded: BTreeSet<Move>,
    punished: BTreeSet<Move>,
}

/// JSON has no keys but strings.
mod table {
    use serde::{Deserializer, Serializer};

    use super::*;

    pub fn serialize<S: Serializer>(q: &BTreeMap<Move, f32>, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(q)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<Move, f32>, D::Error> {
        Ok(Vec::deserialize(deserializer)?.into_iter().collect())
    }
}
