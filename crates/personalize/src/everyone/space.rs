//! Where everyone's texts lie among an encoder's vectors. Likeness is measured from their centre, and counts for less
//! along the directions in which they differ most: those tell a shop from a forum, not one subject from another.

use std::sync::LazyLock;

use privet_model::{Embedding, Embeddings};

const WIDTH: usize = Embedding::WIDTH;
const DIRECTIONS: usize = 64;
/// 1 would leave all directions with the same spread.
const WHITENING: f32 = 0.6;
/// The likeness that one pair of everyone's texts in a thousand reaches. It puts all encoders on one scale.
const RARE_LIKENESS: f32 = 0.28;

static ENGLISH: LazyLock<Space> = LazyLock::new(|| Space::from_bytes(include_bytes!("../../data/english.bin")));
static MULTILINGUAL: LazyLock<Space> =
    LazyLock::new(|| Space::from_bytes(include_bytes!("../../data/multilingual.bin")));

pub struct Space {
    scale: f32,
    centre: Vec<f32>,
    /// Unit vectors, each with the share of it that is taken off.
    directions: Vec<(f32, Vec<f32>)>,
}

/// One text, made ready to be compared with many.
pub(crate) struct Probe {
    direction: Embedding,
    to_centre: f32,
    scale: f32,
}

impl Probe {
    /// About 0 for unrelated texts, and from 0.3 for texts on one subject.
    pub fn likeness(&self, other: &Embedding) -> f32 {
        self.likeness_at(self.direction.similarity(other))
    }

    fn likeness_at(&self, cosine: f32) -> f32 {
        (cosine - self.to_centre) * self.scale
    }
}

/// Several texts, made ready to be compared with many.
pub(crate) struct Probes<'a>(&'a [Probe], Embeddings);

impl<'a> Probes<'a> {
    pub fn new(probes: &'a [Probe]) -> Self {
        Self(probes, probes.iter().map(|probe| &probe.direction).collect())
    }

    /// Sets `likenesses` to each one's [`Probe::likeness`].
    pub fn likenesses(&self, other: &Embedding, likenesses: &mut Vec<f32>) {
        self.1.similarities(other, likenesses);
        likenesses.iter_mut().zip(self.0).for_each(|(value, probe)| *value = probe.likeness_at(*value));
    }
}

impl Space {
    pub fn english() -> &'static Self {
        &ENGLISH
    }

    pub fn multilingual() -> &'static Self {
        &MULTILINGUAL
    }

    /// A unit vector, or all zeros for a text that has no embedding.
    pub(crate) fn project(&self, embedding: &Embedding) -> Vec<f32> {
        let mut vector = embedding.to_floats();
        if vector.len() != WIDTH {
            return vec![0.0; WIDTH];
        }
        add(&mut vector, -1.0, &self.centre);
        for (damping, direction) in &self.directions {
            let along = dot(&vector, direction);
            add(&mut vector, -damping * along, direction);
        }
        normalize(&mut vector);
        vector
    }

    pub(crate) fn probe(&self, embedding: &Embedding) -> Probe {
        self.blend([(1.0, &self.project(embedding))]).0
    }

    /// For a weighted sum of projected vectors, with the length of that sum.
    pub(crate) fn blend<'a>(&self, parts: impl IntoIterator<Item = (f32, &'a Vec<f32>)>) -> (Probe, f32) {
        let mut sum = vec![0.0; WIDTH];
        parts.into_iter().for_each(|(weight, vector)| add(&mut sum, weight, vector));
        let length = normalize(&mut sum);
        (
            Probe { direction: Embedding::from_floats(&sum), to_centre: dot(&sum, &self.centre), scale: self.scale },
            length,
        )
    }

    /// The cosine that any two texts have on average.
    pub(crate) fn usual_similarity(&self) -> f32 {
        dot(&self.centre, &self.centre)
    }

    /// The directions are the texts' principal components, found by power iteration.
    pub fn fit(texts: &[Embedding]) -> Self {
        let share = (texts.len() as f32).recip();
        let (mut centre, mut covariance) = (vec![0.0; WIDTH], vec![vec![0.0; WIDTH]; WIDTH]);
        texts.iter().for_each(|text| add(&mut centre, share, &text.to_floats()));
        for mut vector in texts.iter().map(Embedding::to_floats) {
            add(&mut vector, -1.0, &centre);
            covariance.iter_mut().zip(&vector).for_each(|(row, value)| add(row, share * value, &vector));
        }
        let mut directions: Vec<(f32, Vec<f32>)> = Vec::new();
        for start in &texts[..DIRECTIONS] {
            let (mut variance, mut direction) = (0.0, start.to_floats());
            for _ in 0..30 {
                direction = covariance.iter().map(|row| dot(row, &direction)).collect();
                for (_, earlier) in &directions {
                    let along = dot(&direction, earlier);
                    add(&mut direction, -along, earlier);
                }
                variance = normalize(&mut direction);
            }
            directions.push((variance, direction));
        }
        let least = directions.iter().fold(f32::MAX, |least, (variance, _)| least.min(*variance));
        directions.iter_mut().for_each(|(variance, _)| *variance = 1.0 - (least / *variance).powf(WHITENING));

        let space = Self { scale: 1.0, centre, directions };
        let probes = texts.iter().step_by(texts.len().div_ceil(300)).map(|text| space.probe(text));
        let mut pairs: Vec<_> = probes.flat_map(|probe| texts.iter().map(move |text| probe.likeness(text))).collect();
        let rare = pairs.len() / 1000;
        Self { scale: RARE_LIKENESS / *pairs.select_nth_unstable_by(rare, |a, b| b.total_cmp(a)).1, ..space }
    }

    /// The scale and the centre, then each direction as a number and its vector in 8 bits. Floats are little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        let head = std::iter::once(&self.scale).chain(&self.centre).flat_map(|value| value.to_le_bytes());
        let directions = self.directions.iter().flat_map(|(damping, direction)| {
            damping.to_le_bytes().into_iter().chain(Embedding::from_floats(direction).to_bytes())
        });
        head.chain(directions).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let floats = |bytes: &[u8]| bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect::<Vec<_>>();
        let (head, directions) = bytes.split_at(4 + 4 * WIDTH);
        let direction = |bytes: &[u8]| (floats(&bytes[..4])[0], Embedding::from_bytes(&bytes[4..]).to_floats());
        let directions = directions.chunks(4 + WIDTH).map(direction).collect();
        Self { scale: floats(&head[..4])[0], centre: floats(&head[4..]), directions }
    }
}

/// Eight sums side by side, which the compiler may keep in one register.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum()
}

fn add(sum: &mut [f32], weight: f32, vector: &[f32]) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += weight * value);
}

/// Returns the length that it had.
fn normalize(vector: &mut [f32]) -> f32 {
    let length = dot(vector, vector).sqrt().max(1e-9);
    vector.iter_mut().for_each(|value| *value /= length);
    length
}
