//! Fits the network by gradient descent on the cross-entropy.

use privet_classify::detector::{AREAS, CLASSES, Network, WIDTH};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::Matrix;

use crate::Example;
use crate::adam::Adam;

pub const EPOCHS: usize = 10;
const HIDDEN: usize = 96;
const BATCH: usize = 128;
const RATE: f32 = 0.004;
const DECAY: f32 = 0.03;
/// The share of an embedding that is left out at each step.
const DROPOUT: f32 = 0.2;

pub fn fit(examples: &[&Example], epochs: usize) -> Network {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut random = |count, most: f32| (0..count).map(|_| rng.random_range(-most..most)).collect::<Vec<_>>();
    let (mut hidden, mut output) = (random((WIDTH + 1) * HIDDEN, 0.5), random((HIDDEN + 1) * CLASSES, 0.2));
    hidden[WIDTH * HIDDEN..].fill(0.0);
    let keep = |draw: f32| if draw.abs() < DROPOUT { 0.0 } else { (1.0 - DROPOUT).recip() };
    let masks: Vec<_> = random(1 << 16, 1.0).into_iter().map(keep).collect();

    let steps = epochs * (examples.len() / BATCH);
    let [mut of_hidden, mut of_output] = [&hidden, &output].map(|layer| Adam::new(layer.len(), RATE, DECAY, steps));
    let mut order = examples.to_vec();
    for _ in 0..epochs {
        order.shuffle(&mut rng);
        for batch in order.as_chunks::<BATCH>().0 {
            let mut inputs = Vec::with_capacity(BATCH * (WIDTH + 1));
            for example in batch {
                let mask = &masks[rng.random_range(0..masks.len() - WIDTH)..][..WIDTH];
                inputs.extend(example.embedding.iter().zip(mask).map(|(value, kept)| value * kept));
                inputs.push(1.0);
            }
            let [to_hidden, to_output] = gradients(&hidden, &output, &inputs, batch);
            of_hidden.step(&mut hidden, &to_hidden);
            of_output.step(&mut output, &to_output);
        }
    }
    let rounded = |layer: Vec<f32>| layer.into_iter().map(|weight| (weight * 1000.0).round() / 1000.0).collect();
    Network { hidden: rounded(hidden), output: rounded(output) }
}

fn gradients(hidden: &[f32], output: &[f32], inputs: &[f32], batch: &[&Example]) -> [Vec<f32>; 2] {
    let sums = product(matrix(inputs, WIDTH + 1), matrix(hidden, HIDDEN));
    let units = sums.chunks(HIDDEN).flat_map(|row| row.iter().map(|sum| sum.max(0.0)).chain([1.0]));
    let units: Vec<_> = units.collect();
    let mut errors = product(matrix(&units, HIDDEN + 1), matrix(output, CLASSES));
    for (scores, example) in errors.chunks_mut(CLASSES).zip(batch) {
        let most = scores.iter().copied().fold(f32::MIN, f32::max);
        scores.iter_mut().for_each(|score| *score = (*score - most).max(-20.0).exp());
        let total: f32 = scores.iter().sum();
        scores[example.sample.area.unwrap_or(AREAS.len())] -= total;
        scores.iter_mut().for_each(|score| *score *= example.weight / (total * BATCH as f32));
    }
    let errors = matrix(&errors, CLASSES);
    let mut blame = product(errors, matrix(&output[..HIDDEN * CLASSES], CLASSES).transposed());
    blame.iter_mut().zip(&sums).for_each(|(blame, &sum)| *blame *= f32::from(sum > 0.0));
    [
        product(matrix(inputs, WIDTH + 1).transposed(), matrix(&blame, HIDDEN)),
        product(matrix(&units, HIDDEN + 1).transposed(), errors),
    ]
}

fn matrix(values: &[f32], columns: usize) -> Matrix<'_> {
    Matrix::from_data([values.len() / columns, columns], values)
}

fn product(a: Matrix, b: Matrix) -> Vec<f32> {
    use rten_tensor::MatrixLayout;
    let mut values = vec![0.0; a.rows() * b.cols()];
    let (a, b) = (GemmInputA::Unpacked(a), GemmInputB::Unpacked(b));
    GemmExecutor::<f32>::new().gemm(&mut values, a, b, GemmOptions::default()).expect("the shapes agree");
    values
}
