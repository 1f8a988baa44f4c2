//! Sentence vectors, and their cosines.

use std::sync::Arc;

use rten_simd::{Isa, SimdOp};

/// A unit-length sentence vector in 8 bits. Integer products make similarities the same in any order of work.
#[derive(Debug, Clone, PartialEq)]
pub struct Embedding {
    values: Arc<[i8]>,
    inverse_norm: f32,
}

impl Embedding {
    /// Of every encoder's vectors.
    pub const WIDTH: usize = 384;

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
#[inline(always)]
fn products<T: Copy + Into<i32>>(a: &[T], b: &[T]) -> i32 {
    let mut sum = 0_i32;
    for (&x, &y) in a.iter().zip(b) {
        sum = sum.wrapping_add(x.into().wrapping_mul(y.into()));
    }
    sum
}

struct Dot<'a>(&'a [i8], &'a [i8]);

impl SimdOp for Dot<'_> {
    type Output = i32;

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) -> i32 {
        products(self.0, self.1)
    }
}

/// Some embeddings that are compared with many others. That is four times as fast as pair by pair, and gives the same.
pub struct Embeddings {
    /// The first block of each embedding, then the second of each. An encoder's vectors have one.
    blocks: Vec<Vec<Block>>,
    inverse_norms: Vec<f32>,
}

/// Processors multiply and add 16-bit numbers in one step, and a loop of known length is unrolled.
type Block = [i16; Embedding::WIDTH];

impl<'a> FromIterator<&'a Embedding> for Embeddings {
    fn from_iter<T: IntoIterator<Item = &'a Embedding>>(embeddings: T) -> Self {
        let all = Vec::from_iter(embeddings);
        let starts = (0..all.iter().map(|it| it.values.len()).max().unwrap_or(0)).step_by(Embedding::WIDTH);
        let block = |start| all.iter().map(|it| widened(it.values.get(start..).unwrap_or_default())).collect();
        Self { blocks: starts.map(block).collect(), inverse_norms: all.iter().map(|it| it.inverse_norm).collect() }
    }
}

impl Embeddings {
    /// Sets `cosines` to each one's [`Embedding::similarity`] with `other`.
    pub fn similarities(&self, other: &Embedding, cosines: &mut Vec<f32>) {
        cosines.clear();
        cosines.resize(self.inverse_norms.len(), 0.0);
        Cosines { these: self, other, cosines }.dispatch();
    }
}

#[inline(always)]
fn widened(values: &[i8]) -> Block {
    let mut widened = [0; Embedding::WIDTH];
    widened.iter_mut().zip(values).for_each(|(wide, &value)| *wide = value.into());
    widened
}

struct Cosines<'a> {
    these: &'a Embeddings,
    other: &'a Embedding,
    cosines: &'a mut [f32],
}

impl SimdOp for Cosines<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) {
        let Self { these, other, cosines } = self;
        for (blocks, values) in these.blocks.iter().zip(other.values.chunks(Embedding::WIDTH)) {
            let values = widened(values);
            for (cosine, block) in cosines.iter_mut().zip(blocks) {
                *cosine += products(block, &values) as f32;
            }
        }
        for (cosine, inverse_norm) in cosines.iter_mut().zip(&these.inverse_norms) {
            *cosine *= inverse_norm * other.inverse_norm;
        }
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

    #[test]
    fn several_are_compared_as_each_would_be() {
        let wave = |step: f32| Embedding::from_floats(&Vec::from_iter((0..384).map(|at| (at as f32 * step).sin())));
        let all = [wave(0.3), wave(0.31), Embedding::from_bytes(&[128; 500]), Embedding::default()];
        let (together, mut cosines) = (Embeddings::from_iter(&all), Vec::new());
        for other in &all {
            together.similarities(other, &mut cosines);
            assert_eq!(cosines, all.each_ref().map(|each| each.similarity(other)));
        }
    }
}
