//! Fits the two logistic regressions together, by Newton's method.

use privet_classify::detector::{INPUTS, Regression};

use crate::sets::Sample;

const WEIGHTS: usize = 2 * INPUTS;
const PENALTY: f64 = 0.1;
const STEPS: usize = 12;

pub struct Row<'a> {
    pub sample: &'a Sample,
    pub inputs: [f32; INPUTS],
    pub length: f32,
    pub weight: f32,
}

/// For short texts and for long ones, with their thresholds at zero.
pub fn fit(rows: &[Row]) -> [Regression; 2] {
    let mut weights = [0.0; WEIGHTS];
    for _ in 0..STEPS {
        let mut slope = weights.map(|weight| PENALTY * weight);
        let mut curve: [[f64; WEIGHTS]; WEIGHTS] =
            std::array::from_fn(|i| std::array::from_fn(|j| if i == j { PENALTY } else { 0.0 }));
        for row in rows {
            let shares = [1.0 - row.length, row.length];
            let x: [f64; WEIGHTS] = std::array::from_fn(|i| f64::from(shares[i / INPUTS] * row.inputs[i % INPUTS]));
            let chance = 1.0 / (1.0 + (-x.iter().zip(weights).map(|(x, weight)| x * weight).sum::<f64>()).exp());
            let (weight, label) = (f64::from(row.weight), f64::from(row.sample.area.is_some()));
            for i in 0..WEIGHTS {
                slope[i] += weight * (chance - label) * x[i];
                let bend = weight * chance * (1.0 - chance) * x[i];
                curve[i].iter_mut().zip(x).for_each(|(sum, x)| *sum += bend * x);
            }
        }
        weights.iter_mut().zip(solve(curve, slope)).for_each(|(weight, step)| *weight -= step);
    }
    let weights = |start: usize| std::array::from_fn(|i| weights[start + i] as f32);
    [0, INPUTS].map(|start| Regression { weights: weights(start), ..Regression::default() })
}

/// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn solve(mut matrix: [[f64; WEIGHTS]; WEIGHTS], mut right: [f64; WEIGHTS]) -> [f64; WEIGHTS] {
    for i in 0..WEIGHTS {
        let (pivot, value) = (matrix[i], right[i]);
        for j in (0..WEIGHTS).filter(|&j| j != i) {
            let factor = matrix[j][i] / pivot[i];
            matrix[j].iter_mut().zip(pivot).for_each(|(entry, pivot)| *entry -= factor * pivot);
            right[j] -= factor * value;
        }
    }
    std::array::from_fn(|i| right[i] / matrix[i][i])
}
