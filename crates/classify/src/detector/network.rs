//! From an embedding to the chance of each area, through one hidden layer.

use serde::{Deserialize, Serialize};

use super::{AREAS, WIDTH};

/// The areas, and then harmless text.
pub const CLASSES: usize = AREAS.len() + 1;

/// Each layer is a row of weights for each input, and a last row of biases.
#[derive(Clone, Serialize, Deserialize)]
pub struct Network {
    pub hidden: Vec<f32>,
    pub output: Vec<f32>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Opinion {
    /// The log odds of all areas together.
    pub odds: f32,
    /// Which area it would be. They add up to 1.
    pub areas: [f32; AREAS.len()],
}

impl Opinion {
    pub fn chance_of(&self, area: &str) -> f32 {
        AREAS.iter().position(|&key| key == area).map_or(0.0, |at| self.areas[at])
    }
}

impl Network {
    pub fn opinion(&self, embedding: &[f32]) -> Opinion {
        let mut hidden = layer(&self.hidden, embedding, self.hidden.len() / (WIDTH + 1));
        hidden.iter_mut().for_each(|unit| *unit = unit.max(0.0));
        let scores = layer(&self.output, &hidden, CLASSES);
        let odds: [f32; AREAS.len()] = std::array::from_fn(|area| (scores[area] - scores[AREAS.len()]).exp());
        let sum = odds.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        Opinion { odds: sum.ln(), areas: odds.map(|odds| odds / sum) }
    }
}

fn layer(weights: &[f32], inputs: &[f32], outputs: usize) -> Vec<f32> {
    let mut sums = vec![0.0; outputs];
    for (row, input) in weights.chunks(outputs).zip(inputs.iter().chain(&[1.0])) {
        sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * input);
    }
    sums
}
