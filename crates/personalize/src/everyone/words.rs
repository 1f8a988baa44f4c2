//! Texts as sets of words, compared by the rare ones that they share.

use privet_model::short_hash;
use privet_model::text::{is_unspaced, words};

use super::Usage;

/// Added to the squared length of a text's weights, so that one shared word does not make two short texts the same.
const PADDING: f32 = 60.0;

/// The words without a plural's `s`. In unspaced scripts, each pair of neighbouring characters is one.
pub fn stems(text: &str) -> impl Iterator<Item = String> + '_ {
    let mut last_unspaced = None;
    words(text).filter_map(move |(place, mut word)| {
        if word.starts_with(is_unspaced) {
            let (end, before) = last_unspaced.replace((place.end, word.clone()))?;
            return (end == place.start).then(|| before + &word);
        }
        if word.len() > 3 && word.ends_with('s') {
            word.pop();
        }
        (word.len() > 1).then_some(word)
    })
}

/// The hashes of a text's [`stems`], sorted.
#[derive(Debug, Clone, Default)]
pub struct Words(Vec<u32>);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut keys: Vec<_> = stems(text).map(|stem| short_hash(&stem)).collect();
        keys.sort_unstable();
        keys.dedup();
        Self(keys)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = u32> + '_ {
        self.0.iter().copied()
    }

    pub(crate) fn has(&self, key: u32) -> bool {
        self.0.binary_search(&key).is_ok()
    }

    pub(crate) fn without(&self, other: &Self) -> Self {
        Self(self.keys().filter(|&key| !other.has(key)).collect())
    }

    pub(crate) fn weighted(&self, usage: &Usage) -> WeightedWords {
        let mut rare: Vec<_> = self.keys().map(|key| (key, usage.rarity(key))).filter(|word| word.1 > 0.0).collect();
        let length = rare.iter().fold(PADDING, |sum, (_, weight)| sum + weight * weight).sqrt();
        rare.iter_mut().for_each(|(_, weight)| *weight /= length);
        WeightedWords(rare)
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct WeightedWords(Vec<(u32, f32)>);

impl WeightedWords {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The cosine of the weights. One rare word in common gives two snippets about 0.1.
    pub fn likeness(&self, other: &Self) -> f32 {
        let (mut here, mut there, mut sum) = (0, 0, 0.0);
        while let (Some((key, weight)), Some((other_key, other_weight))) = (self.0.get(here), other.0.get(there)) {
            if key == other_key {
                sum += weight * other_weight;
            }
            // Without a branch, which hashes would leave to chance.
            here += usize::from(key <= other_key);
            there += usize::from(key >= other_key);
        }
        sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plurals_are_cut_and_unspaced_text_comes_in_pairs() {
        assert_eq!(stems("A Café's teapots, gas").collect::<Vec<_>>(), ["cafe", "teapot", "gas"]);
        assert_eq!(stems("大阪城 天気").collect::<Vec<_>>(), ["大阪", "阪城", "天気"]);
    }

    #[test]
    fn only_rare_words_make_texts_alike() {
        let [django, flask, german, other] = [
            "What is the Django admin for?",
            "Django or Flask: what is the best?",
            "Das ist nicht der Kessel",
            "What is the kettle for? Das ist nicht der Topf",
        ]
        .map(|text| Words::of(text).weighted(Usage::builtin()));
        assert!(django.likeness(&flask) > 0.1);
        assert_eq!((django.likeness(&other), german.likeness(&other)), (0.0, 0.0));
    }
}
