//! What the results mean. Those on one meaning resemble each other, so each is blended with its neighbours: a page
//! may match one snippet by accident, but not what several have in common.

use privet_model::Embedding;

use crate::everyone::{Probe, Space, WeightedWords};

/// The weight of a result itself, beside its neighbours' similarities to this power.
const OWN: f32 = 0.15;
const SHARPNESS: f32 = 2.5;
const SHARED_WORDS: f32 = 0.3;
const ROUNDS: usize = 3;

pub(super) struct Senses {
    /// For each result, the share that every result has in its blend.
    shares: Vec<Vec<f32>>,
    pub blended: Vec<Probe>,
    /// Of each blend before it was scaled to 1. It is 1 for a result with no neighbours.
    pub lengths: Vec<f32>,
}

impl Senses {
    pub fn new(space: &Space, results: &[Embedding], words: &[WeightedWords]) -> Self {
        let weights = neighbours(space, results, words);
        let unit = |at: usize| (0..results.len()).map(|other| f32::from(other == at)).collect::<Vec<_>>();
        let mut shares: Vec<_> = (0..results.len()).map(unit).collect();
        for _ in 0..ROUNDS {
            let mixed = |(at, weights): (usize, &Vec<f32>)| {
                let total = OWN + weights.iter().sum::<f32>();
                let mut sum = vec![0.0; weights.len()];
                sum[at] = OWN / total;
                for (weight, lent) in weights.iter().zip(&shares) {
                    sum.iter_mut().zip(lent).for_each(|(sum, lent)| *sum += weight / total * lent);
                }
                sum
            };
            shares = weights.iter().enumerate().map(mixed).collect();
        }
        let vectors: Vec<_> = results.iter().map(|result| space.project(result)).collect();
        let (blended, lengths) = shares.iter().map(|shares| space.blend(shares.iter().copied().zip(&vectors))).unzip();
        Self { shares, blended, lengths }
    }

    /// Mixes one value for each result as their meanings are mixed.
    pub fn spread(&self, values: &[f32]) -> Vec<f32> {
        self.shares.iter().map(|shares| shares.iter().zip(values).map(|(share, value)| share * value).sum()).collect()
    }

    pub fn scatter(&self) -> f32 {
        self.lengths.iter().sum::<f32>() / self.lengths.len().max(1) as f32
    }
}

/// Half of a similarity is the cosine about the results' centre, which discounts what all of them share.
fn neighbours(space: &Space, results: &[Embedding], words: &[WeightedWords]) -> Vec<Vec<f32>> {
    let (count, usual) = (results.len(), space.usual_similarity());
    let cosines: Vec<Vec<_>> = results.iter().map(|a| results.iter().map(|b| a.similarity(b)).collect()).collect();
    let mean = |values: &[f32]| values.iter().sum::<f32>() / count as f32;
    let to_centre: Vec<_> = cosines.iter().map(|row| mean(row)).collect();
    let centre = mean(&to_centre);
    let centred = |a: usize, b: usize| cosines[a][b] - to_centre[a] - to_centre[b] + centre;
    let weight = |a: usize, b: usize| {
        let about_centre = centred(a, b) / (centred(a, a) * centred(b, b)).max(1e-6).sqrt();
        let similarity = (cosines[a][b] - usual).midpoint(about_centre) + SHARED_WORDS * words[a].likeness(&words[b]);
        if a == b { 0.0 } else { similarity.max(0.0).powf(SHARPNESS) }
    };
    (0..count).map(|a| (0..count).map(|b| weight(a, b)).collect()).collect()
}
