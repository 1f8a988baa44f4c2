//! What the classifier makes of a text. None of it depends on the marks, so a new mark reaches back at once.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Embedding, PageId, TopicId};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scored {
    pub topic: TopicId,
    /// The topic's share of the text. A text's shares add up to 1 at most.
    pub score: f32,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Classification {
    pub embedding: Embedding,
    /// Best first; empty when nothing can be said of the text.
    pub topics: Vec<Scored>,
    /// Every topic that the text probably belongs to. One marked suspect makes it private.
    pub suspects: Vec<TopicId>,
    /// The topics that it only may belong to. One that is marked makes it doubtful.
    pub doubts: Vec<TopicId>,
    /// From 0 to 1: how sure it is to lie in an area that is marked by default. It has suspects there from one half.
    pub certainty: f32,
    /// The encoder does not know the text's language.
    pub foreign: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Public,
    /// Feeds no hint, but is shown and ranked locally.
    Unplaced,
    /// It may be private, or Privet cannot tell. Nothing of it leaves, and it is shown unless it waits for the classifier.
    Doubtful,
    Private,
}

/// A page from the history, as evidence of what its reader means.
#[derive(Debug, Clone)]
pub struct ReadPage {
    pub id: PageId,
    pub classification: Classification,
    /// About 1 for a page read once lately, up to 2 for a favourite, near 0 for a bounce or an old page.
    pub strength: f32,
    pub standing: Standing,
}

impl ReadPage {
    /// What the page's cosines are multiplied by. A favourite gains little, or it would resemble everything.
    pub fn weight(&self) -> f32 {
        self.strength.min(1.2).sqrt().sqrt()
    }

    /// How much nearer the nearest of so many unrelated pages lies than the nearest of thirty. It levels off,
    /// because a search looks at a bounded part of a long history.
    pub fn chance_gain(pages: usize) -> f32 {
        0.02 * (pages.clamp(30, 10_000) as f32 / 30.0).ln()
    }
}
