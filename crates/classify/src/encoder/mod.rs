//! The sentence encoder: MiniLM's forward pass with 8-bit weights.
//!
//! General runtimes pad a batch and scale its activations together, so a private page would change the vector of a
//! public one beside it. Here nothing is padded, and no number is shared between two texts.

mod attention;
mod layer;
mod tensors;

use std::path::Path;

use parking_lot::Mutex;
use tokenizers::{EncodeOptions, Tokenizer, TruncationParams};

use self::layer::{Buffers, Layer, Norm};
use self::tensors::Tensors;
use crate::model::{TOKENIZER, WEIGHTS};
use crate::workers::side_by_side;
use crate::{ClassifyError, Model};

pub const WIDTH: usize = privet_model::Embedding::WIDTH;
/// The rest of a text is not encoded.
pub const MOST_TOKENS: usize = 128;

pub type Floats = [f32; WIDTH];

pub struct Encoder {
    /// It keeps 2 MB for each thread that has used it beside another.
    tokenizer: Mutex<Tokenizer>,
    options: EncodeOptions,
    tensors: Tensors,
    words: u64,
    /// With the token type's embedding added.
    positions: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

impl Encoder {
    pub fn load(folder: &Path, model: Model) -> Result<Self, ClassifyError> {
        let (path, tensors) = (folder.join(TOKENIZER), Tensors::open(&folder.join(WEIGHTS))?);
        let (tokenizer, layers) = side_by_side(
            || tokenizers::from_file(&path).map_err(|cause| ClassifyError::damaged(&path, cause)),
            || (0..model.layers()).map(|number| Layer::load(&tensors, number)).collect::<Result<_, _>>(),
        );
        let mut positions = tensors.floats("embeddings.position_embeddings.weight", MOST_TOKENS * WIDTH)?;
        let token_type = tensors.floats("embeddings.token_type_embeddings.weight", WIDTH)?;
        positions.iter_mut().zip(token_type.iter().cycle()).for_each(|(position, kind)| *position += kind);
        let mut truncation = TruncationParams::default();
        truncation.max_length = MOST_TOKENS;
        Ok(Self {
            tokenizer: Mutex::new(tokenizer?),
            options: EncodeOptions::default().without_padding().with_truncation(truncation),
            words: tensors.offset("embeddings.word_embeddings.weight")?,
            positions,
            norm: Norm::load(&tensors, "embeddings")?,
            layers: layers?,
            tensors,
        })
    }

    /// Whether the word has to be spelled from pieces.
    pub fn is_rare(&self, word: &str) -> bool {
        self.tokens(word).len() > 3
    }

    /// Includes the marks of start and end.
    fn tokens(&self, text: &str) -> Vec<u32> {
        let encodings = self.tokenizer.lock().encode(text, &self.options).wait().unwrap_or_default();
        encodings.first().map(|encoding| encoding.ids().to_vec()).unwrap_or_default()
    }

    /// Unit vectors. Fails only if the model's file can no longer be read.
    pub fn embed(&self, texts: &[&str], give_way: &dyn Fn()) -> Result<Vec<Floats>, ClassifyError> {
        let texts: Vec<_> = texts.iter().map(|text| self.tokens(text)).collect();
        let mut state = vec![0.0; texts.iter().map(Vec::len).sum::<usize>() * WIDTH];
        let mut rest = &mut state[..];
        for text in &texts {
            let (rows, after) = rest.split_at_mut(text.len() * WIDTH);
            for (row, &token) in rows.chunks_mut(WIDTH).zip(text) {
                self.tensors.read_row(self.words, token as usize, row)?;
            }
            self.norm.add_and_apply(rows, &self.positions);
            rest = after;
        }
        let mut buffers = Buffers::default();
        for layer in &self.layers {
            give_way();
            layer.apply(&mut state, &texts, &mut buffers);
        }
        let mut rows = state.as_chunks().0.iter();
        Ok(texts.iter().map(|text| direction(rows.by_ref().take(text.len()))).collect())
    }
}

/// The sum, scaled to length 1.
pub fn direction<'a>(vectors: impl IntoIterator<Item = &'a Floats>) -> Floats {
    let mut sum = [0.0; WIDTH];
    for vector in vectors {
        sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += value);
    }
    let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-20);
    sum.map(|value| value / length)
}
