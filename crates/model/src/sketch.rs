//! The signs of an embedding's values: an eighth of its size, and enough to pick the pages that are worth comparing.

use std::collections::BinaryHeap;

use crate::PageId;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sketch([u64; 6]);

impl Sketch {
    /// Of [`crate::Embedding::to_bytes`].
    pub fn of(embedding: &[u8]) -> Self {
        let mut words = [0; 6];
        for (word, values) in words.iter_mut().zip(embedding.chunks(64)) {
            *word = values.iter().fold(0, |signs, value| signs << 1 | u64::from(value >> 7));
        }
        Self(words)
    }

    /// Grows with the angle between the two embeddings.
    fn distance(&self, other: &Self) -> u32 {
        self.0.iter().zip(&other.0).fold(0, |sum, (a, b)| sum.wrapping_add((a ^ b).count_ones()))
    }

    /// The `most` nearest of the wanted pages. `is_wanted` is asked only about those that are near enough so far.
    pub fn nearest(&self, pages: &[(PageId, Self)], most: usize, is_wanted: &dyn Fn(PageId) -> bool) -> Vec<PageId> {
        let (mut nearest, mut limit) = (BinaryHeap::with_capacity(most + 1), u32::MAX);
        for (page, sketch) in pages {
            let distance = self.distance(sketch);
            if distance < limit && is_wanted(*page) {
                nearest.push((distance, *page));
                if nearest.len() > most {
                    limit = nearest.pop().map_or(limit, |(distance, _)| distance);
                }
            }
        }
        nearest.into_iter().map(|(_, page)| page).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_wanted_pages_share_the_most_signs() {
        let with_negatives =
            |count| Sketch::of(&std::array::from_fn::<u8, 384, _>(|at| if at < count { 200 } else { 9 }));
        let pages = [300, 100, 90, 0, 120].map(|count| (PageId(count as u32), with_negatives(count)));
        let mut nearest = with_negatives(101).nearest(&pages, 2, &|page| page != PageId(100));
        nearest.sort();
        assert_eq!(nearest, [PageId(90), PageId(120)]);
    }
}
