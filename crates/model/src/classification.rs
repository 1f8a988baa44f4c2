//! What the classifier makes of a text. None of it depends on the marks, so a new mark reaches back at once.

use std::sync::Arc;

use rten_simd::{Isa, SimdOp};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{PageId, TopicId};

/// A unit-length sentence vector in 8 bits. Integer products make similarities the same in any order of work.
#[derive(Debug, Clone, PartialEq)]
pub struct Embedding {
    values: Arc<[i8]>,
    inverse_norm: f32,
}

impl Embedding {
    pub fn from_floats(floats: &[f32]) -> Self {
        let largest = floats.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
        Self::new(floats.iter().map(|value| (value / largest * 127.0).round() as i8).collect())
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::new(bytes.iter().map(|byte| byte.cast_signed()).collect())
    }

    fn new(values: Arc<[i8]>) -> Self {
        let square = dot(&values, &values);
        Self { inverse_norm: if square == 0 { 0.0 } else { (square as f32).sqrt().recip() }, values }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.values.iter().map(|value| value.cast_unsigned()).collect()
    }

    pub fn to_floats(&self) -> Vec<f32> {
        self.values.iter().map(|&value| f32::from(value) * self.inverse_norm).collect()
    }

    /// The cosine; 0 against an empty vector.
    pub fn similarity(&self, other: &Self) -> f32 {
        dot(&self.values, &other.values) as f32 * (self.inverse_norm * other.inverse_norm)
    }
}

impl Default for Embedding {
    fn default() -> Self {
        Self::new(Arc::new([]))
    }
}

fn dot(a: &[i8], b: &[i8]) -> i32 {
    Dot(a, b).dispatch()
}

/// A plain loop, which the compiler widens to the instruction set that `dispatch` chose.
struct Dot<'a>(&'a [i8], &'a [i8]);

impl SimdOp for Dot<'_> {
    type Output = i32;

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) -> i32 {
        let mut sum = 0_i32;
        for (&x, &y) in self.0.iter().zip(self.1) {
            sum = sum.wrapping_add(i32::from(x).wrapping_mul(i32::from(y)));
        }
        sum
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn similarity_is_the_cosine_and_survives_storage() {
        let (a, b) = (Embedding::from_floats(&[3.0, 4.0]), Embedding::from_floats(&[4.0, -3.0]));
        assert!((a.similarity(&a) - 1.0).abs() < 1e-6 && a.similarity(&b).abs() < 1e-6);
        assert_eq!(Embedding::from_bytes(&b.to_bytes()), b);
        assert_eq!(a.similarity(&Embedding::default()), 0.0);
    }
}
