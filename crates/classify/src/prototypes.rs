//! The evidence of meaning: how near a text's vector lies to the vector of each phrase and topic of the corpus.

use rten_simd::SimdUnaryOp;
use rten_vecmath::Exp;

use crate::ClassifyError;
use crate::cache::Parts;
use crate::corpus::{Corpus, Kind};
use crate::encoder::{Floats, direction};
use crate::linear::{Linear, Rows, Scratch};

/// Rows are kept in blocks, so that no buffer is large. The allocator would hold on to a large one.
const BLOCK_ROWS: usize = 1024;
const TEXTS_AT_ONCE: usize = 8;
/// A phrase this much nearer than another counts e times as much.
const BANDWIDTH: f32 = 0.07;

/// One row for each topic, then one for each phrase.
pub struct Prototypes(Vec<Linear>);

pub struct Nearness {
    /// For each topic, the cosine to the topic as a whole, and to its nearest phrase.
    pub topics: Vec<(f32, f32)>,
    pub ordinary: Neighbours,
    pub sensitive: Neighbours,
    pub foreign: Neighbours,
}

/// The phrases of one [`Kind`], seen from a text.
#[derive(Clone, Copy)]
pub struct Neighbours {
    /// The largest cosine.
    pub nearest: f32,
    /// A kernel density, of which only ratios mean anything.
    pub density: f32,
}

impl Prototypes {
    pub fn prepare(
        corpus: &Corpus,
        embed: impl Fn(&[&str]) -> Result<Vec<Floats>, ClassifyError>,
    ) -> Result<Parts, ClassifyError> {
        let descriptions: Vec<_> = corpus.descriptions().collect();
        let descriptions = embed(&descriptions.iter().map(String::as_str).collect::<Vec<_>>())?;
        let phrases = embed(&corpus.phrases().collect::<Vec<_>>())?;
        let mut rest = phrases.iter();
        let topics = corpus.topics().iter().zip(descriptions).map(|(section, description)| {
            let centre = direction(rest.by_ref().take(section.phrases.len()));
            std::array::from_fn(|i| centre[i].midpoint(description[i]))
        });
        let topics: Vec<Floats> = topics.collect();
        let blocks = topics.chunks(BLOCK_ROWS).chain(phrases.chunks(BLOCK_ROWS)).enumerate();
        let parts = blocks.flat_map(|(number, block)| {
            let mut rows = Rows::default();
            block.iter().for_each(|row| rows.push(row));
            let bytes = [bytemuck::cast_slice(&rows.values).to_vec(), bytemuck::cast_slice(&rows.scales).to_vec()];
            part_names(number).into_iter().zip(bytes)
        });
        Ok(parts.collect())
    }

    pub fn open(parts: &mut Parts) -> Self {
        let blocks = (0..).map_while(|number| {
            let [values, scales] = part_names(number).map(|name| parts.remove(&name));
            let scales: Vec<_> = scales?.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect();
            let bias = vec![0.0; scales.len()];
            Some(Linear::new(Rows { values: values?.into_iter().map(u8::cast_signed).collect(), scales }, bias))
        });
        Self(blocks.collect())
    }

    pub fn nearness(&self, corpus: &Corpus, texts: &[Floats]) -> Vec<Nearness> {
        texts.chunks(TEXTS_AT_ONCE).flat_map(|texts| self.nearness_of_few(corpus, texts)).collect()
    }

    fn nearness_of_few(&self, corpus: &Corpus, texts: &[Floats]) -> Vec<Nearness> {
        let rows = self.0.iter().map(Linear::outputs).sum();
        let mut cosines: Vec<_> = texts.iter().map(|_| Vec::with_capacity(rows)).collect();
        let (mut products, mut scratch) = (Vec::new(), Scratch::default());
        for block in &self.0 {
            let products = block.apply(texts.as_flattened(), &mut products, &mut scratch);
            for (cosines, products) in cosines.iter_mut().zip(products.chunks(block.outputs())) {
                cosines.extend_from_slice(products);
            }
        }
        cosines.iter_mut().map(|cosines| summarize(corpus, cosines)).collect()
    }
}

fn part_names(block: usize) -> [String; 2] {
    ["values", "scales"].map(|part| format!("landmarks/{block}/{part}"))
}

fn summarize(corpus: &Corpus, cosines: &mut [f32]) -> Nearness {
    let (wholes, phrases) = cosines.split_at_mut(corpus.topics().len());
    // Floats above zero are ordered as their bits are, and integers have a maximum that the compiler can widen.
    let mut rest: &[i32] = bytemuck::cast_slice(phrases);
    let nearest = corpus.sections.iter().map(|section| {
        let own = rest.split_off(..section.phrases.len()).unwrap_or_default();
        f32::from_bits(own.iter().copied().fold(0, i32::max).cast_unsigned())
    });
    let nearest: Vec<_> = nearest.collect();

    phrases.iter_mut().for_each(|cosine| *cosine *= BANDWIDTH.recip());
    Exp {}.map_mut(phrases);
    let [mut ordinary, mut sensitive, mut foreign] = [Neighbours { nearest: 0.0, density: 1.0 }; 3];
    let mut rest = &*phrases;
    for (section, &nearest) in corpus.sections.iter().zip(&nearest) {
        let kin = match section.kind {
            Kind::Ordinary => &mut ordinary,
            Kind::Sensitive => &mut sensitive,
            Kind::Foreign => &mut foreign,
        };
        kin.nearest = kin.nearest.max(nearest);
        kin.density += section.weight * rest.split_off(..section.phrases.len()).into_iter().flatten().sum::<f32>();
    }
    Nearness { topics: wholes.iter().copied().zip(nearest).collect(), ordinary, sensitive, foreign }
}
