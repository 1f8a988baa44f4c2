//! What the model is told about the results of one search.

use std::ops::{Index, IndexMut};

use privet_model::PageId;
use serde::{Deserialize, Serialize};

use super::model::Cue;
use crate::ambiguity::Cues;

/// One kind of evidence for a result. Where there is none, it is 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    /// The person opens this very page again and again.
    Returns,
    /// Likeness to the three nearest pages, as far as their kindred pages and the result's neighbours bear it out.
    Kindred,
    /// Likeness to the three nearest pages, beyond that of the next ones.
    Nearest,
    /// Rare words shared with the nearest pages.
    SharedWords,
    /// Likeness to the twenty nearest pages.
    Breadth,
    /// Mean likeness to all pages.
    Taste,
    /// How many times more the person reads the result's host than everyone does, as a logarithm.
    Host,
    /// The same for all hosts of its domain.
    Domain,
    /// Rare words shared with the pages of the sitting.
    SittingWords,
    /// Likeness to the pages of the sitting.
    SittingMeaning,
    /// The share of the query's words that the result has. This and the following count only as far as the query
    /// carries on what the person has been doing in the sitting.
    TaskCoverage,
    /// The same for its title.
    TaskTitle,
    /// It is the engine's first choice, which those two must lead by so much more to displace.
    TaskFirst,
    /// Pages of its host that were read in the sitting.
    TaskHost,
    /// It was itself read in the sitting.
    TaskPage,
}

#[derive(Debug, Clone, Default)]
pub struct Row {
    values: [f32; Signal::TaskPage as usize + 1],
    /// The pages that it is most like, in the whole history and in the sitting, if any is like it.
    pub(super) nearest: Option<PageId>,
    pub(super) nearest_recent: Option<PageId>,
    /// It has the meaning of a result that was called "not what I meant".
    pub(super) unwanted: bool,
}

impl Index<Signal> for Row {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.values[signal as usize]
    }
}

impl IndexMut<Signal> for Row {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.values[signal as usize]
    }
}

impl Row {
    /// What the query says outranks the profile: a result that lacks some of its words gets that much less help.
    pub(super) fn keep_to_query(&mut self, coverage: f32) {
        let by_likeness = &mut self.values[Signal::Kindred as usize..=Signal::SittingMeaning as usize];
        by_likeness.iter_mut().for_each(|value| *value = value.min(*value * coverage));
    }

    pub fn weigh(&self, weights: &[(Signal, f32)]) -> f32 {
        weights.iter().fold(0.0, |sum, &(signal, weight)| sum + weight * self[signal])
    }
}

#[derive(Debug, Clone)]
pub struct Signals {
    /// One for each result, in the engines' order.
    pub rows: Vec<Row>,
    pub(super) query: Cues,
    pub(super) scatter: f32,
    pub(super) brevity: f32,
    pub(super) experience: f32,
}

impl Signals {
    pub fn cue(&self, cue: Cue) -> f32 {
        match cue {
            Cue::Most(signal) => self.rows.iter().fold(0.0, |most, row| row[signal].max(most)),
            Cue::Lead(signal) => {
                let mean = self.rows.iter().map(|row| row[signal]).sum::<f32>() / self.rows.len().max(1) as f32;
                self.cue(Cue::Most(signal)) - mean
            }
            Cue::Disagreement => 1.0 - self.query.agreement,
            Cue::Scatter => self.scatter,
            Cue::Brevity => self.brevity,
            Cue::Experience => self.experience,
        }
    }
}

/// The weighted mean of the largest values, of which missing ones count as 0. The largest gets the first weight.
pub(super) fn mean_of_largest(values: impl IntoIterator<Item = f32>, weights: &[f32]) -> f32 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_unstable_by(|a, b| b.total_cmp(a));
    values.iter().zip(weights).fold(0.0, |sum, (value, weight)| sum + value * weight) / weights.iter().sum::<f32>()
}

/// The page with the greatest likeness, if that is enough to call it alike.
pub(super) fn most_alike(pages: impl Iterator<Item = (f32, PageId)>, least: f32) -> Option<PageId> {
    pages.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(likeness, _)| *likeness >= least).map(|(_, id)| id)
}
