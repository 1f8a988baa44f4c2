//! Whether a text lies in one of the areas that are private by default. `examples/fit` makes the weights.
//!
//! A small network reads the embedding, and a linear model the words. A logistic regression weighs these two opinions
//! with the text's likeness to the corpus.

mod network;
mod words;

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

pub use self::network::{CLASSES, Network, Opinion};
pub use self::words::{BIAS, WordWeights, distinct_words};
use crate::Model;
pub use crate::encoder::WIDTH;

/// The ids of the topics that are marked by default.
pub const AREAS: [&str; 10] =
    ["abuse", "adult", "debt", "drugs", "ethnicity", "health", "legal", "politics", "religion", "sexuality"];
/// A text is short up to the first number of words, and long from the second.
const LENGTHS: [f32; 2] = [12.0, 40.0];
/// The cosine from which two texts say nearly the same.
const SAME_PHRASE: f32 = 0.8;

/// What the corpus says of a text.
#[derive(Debug, Clone, Copy)]
pub struct Likeness {
    /// The log ratio of the densities of sensitive and ordinary phrases around the text.
    pub density: f32,
    /// The cosine to the nearest sensitive phrase, and to the nearest ordinary one.
    pub phrase: [f32; 2],
    /// The fit of the best sensitive topic, and of the best ordinary one.
    pub topic: [f32; 2],
    /// The share of words that the corpus lacks. An unknown name is often spelled much like some drug or disease.
    pub unknown: f32,
    /// A telling word that no harmless phrase uses, and one that some do, over the root of the number of words.
    pub telling: [f32; 2],
    /// The text starts like a question, or speaks of its writer.
    pub personal: bool,
    pub words: usize,
}

pub const INPUTS: usize = 16;

impl Likeness {
    /// What the regression weighs, given the network's opinion and the log odds by the words.
    pub fn inputs(&self, model: Model, network: &Opinion, words: f32) -> [f32; INPUTS] {
        // Only English words are known, and a text must not seem harmless for being in another language.
        let if_english = |value| if model == Model::English { value } else { 0.0 };
        let Self { density, phrase, topic, telling, .. } = *self;
        let (personal, health) = (if_english(f32::from(self.personal)), network.chance_of("health"));
        [
            1.0,
            network.odds,
            if_english(words),
            density,
            phrase[0],
            phrase[1],
            // A text that all but is a phrase of the corpus means what that phrase does.
            (phrase[0] - SAME_PHRASE).max(0.0),
            (phrase[1] - SAME_PHRASE).max(0.0),
            topic[0],
            topic[1],
            if_english(self.unknown),
            telling[0],
            telling[1],
            personal,
            // Most of the real questions for fitting are about health, and must not set the bar for the other areas.
            health,
            health * personal,
        ]
    }

    /// From 0 for a query or a title, to 1 for a page.
    pub fn length(&self) -> f32 {
        ((self.words as f32 - LENGTHS[0]) / (LENGTHS[1] - LENGTHS[0])).clamp(0.0, 1.0)
    }
}

/// For texts of one length.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Regression {
    pub weights: [f32; INPUTS],
    /// The log odds from which a text is private.
    pub private: f32,
    /// The lower ones from which it is doubtful.
    pub doubtful: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Detector {
    /// For short texts and for long ones. Those between get a blend.
    pub regressions: [Regression; 2],
    pub network: Network,
}

/// Log odds, measured from the threshold for private text.
#[derive(Debug, Clone, Copy, Default)]
pub struct Margin {
    pub value: f32,
    /// Where doubt begins: below 0.
    pub doubtful: f32,
}

impl Margin {
    pub fn of([short, long]: &[Regression; 2], inputs: &[f32; INPUTS], length: f32) -> Self {
        let blend = |of: &dyn Fn(&Regression) -> f32| (1.0 - length) * of(short) + length * of(long);
        let odds = |it: &Regression| it.weights.iter().zip(inputs).map(|(weight, input)| weight * input).sum::<f32>();
        Self { value: blend(&|it| odds(it) - it.private), doubtful: blend(&|it| it.doubtful - it.private) }
    }

    pub fn is_private(self) -> bool {
        self.value > 0.0
    }

    /// Private text is too.
    pub fn is_doubtful(self) -> bool {
        self.value > self.doubtful
    }
}

impl Detector {
    /// Changes with any weight.
    pub(crate) fn fingerprint(model: Model) -> blake3::Hash {
        blake3::Hasher::new().update(Self::file(model).as_bytes()).update(words::FILE.as_bytes()).finalize()
    }

    fn file(model: Model) -> &'static str {
        match model {
            Model::English => include_str!("../../data/fitted/english.json"),
            Model::Multilingual => include_str!("../../data/fitted/multilingual.json"),
        }
    }

    pub(crate) fn of(model: Model) -> &'static Self {
        static ENGLISH: LazyLock<Detector> = LazyLock::new(|| parse(Model::English));
        static MULTILINGUAL: LazyLock<Detector> = LazyLock::new(|| parse(Model::Multilingual));
        fn parse(model: Model) -> Detector {
            serde_json::from_str(Detector::file(model)).expect("a test parses the embedded weights")
        }
        match model {
            Model::English => &ENGLISH,
            Model::Multilingual => &MULTILINGUAL,
        }
    }
}

#[cfg(test)]
mod tests {
    use privet_model::Tree;

    use super::*;

    #[test]
    fn the_areas_are_the_topics_marked_by_default_and_both_encoders_have_weights() {
        let tree = Tree::builtin();
        let marked = tree.topics().filter(|&topic| tree[topic].default_sensitivity.is_some());
        let mut marked: Vec<_> = marked.map(|topic| tree[topic].key.as_str()).collect();
        marked.sort_unstable();
        assert_eq!(marked, AREAS);
        for model in [Model::English, Model::Multilingual] {
            assert!(Detector::of(model).regressions.iter().all(|it| it.doubtful < it.private));
        }
    }
}
