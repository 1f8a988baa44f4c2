//! Results on one meaning resemble each other, so evidence for one of them is evidence for the rest.

use privet_model::Embedding;

/// The weight of a result's own value, beside its neighbours' cubed similarities.
const OWN: f32 = 0.1;
const ROUNDS: usize = 3;

/// For each result, the weight of every other.
pub(super) struct Graph(Vec<Vec<f32>>);

impl Graph {
    /// Half of a similarity is the cosine about the results' centre, which discounts what all of them share.
    pub fn new(results: &[&Embedding]) -> Self {
        let count = results.len();
        let cosines: Vec<Vec<_>> = results.iter().map(|a| results.iter().map(|b| a.similarity(b)).collect()).collect();
        let mean = |values: &[f32]| values.iter().sum::<f32>() / count as f32;
        let to_centre: Vec<_> = cosines.iter().map(|row| mean(row)).collect();
        let centre = mean(&to_centre);
        let centred = |a: usize, b: usize| cosines[a][b] - to_centre[a] - to_centre[b] + centre;
        let weight = |a: usize, b: usize| {
            let about_centre = centred(a, b) / (centred(a, a) * centred(b, b)).max(1e-6).sqrt();
            if a == b { 0.0 } else { cosines[a][b].midpoint(about_centre).max(0.0).powi(3) }
        };
        Self((0..count).map(|a| (0..count).map(|b| weight(a, b)).collect()).collect())
    }

    pub fn spread(&self, own: &[f32]) -> Vec<f32> {
        (0..ROUNDS).fold(own.to_vec(), |values, _| {
            let mixed = |(weights, own): (&Vec<f32>, &f32)| {
                let lent: f32 = weights.iter().zip(&values).map(|(weight, value)| weight * value).sum();
                (OWN * own + lent) / (OWN + weights.iter().sum::<f32>())
            };
            self.0.iter().zip(own).map(mixed).collect()
        })
    }
}
