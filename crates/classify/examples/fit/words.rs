//! Fits the word model: a logistic regression in which each word is first scaled by its log count ratio, so that the
//! penalty falls hardest on words that both kinds of text use (Wang and Manning's NBSVM).

use std::collections::{BTreeMap, HashMap};

use privet_classify::detector::{BIAS, WordWeights};

use crate::Example;
use crate::adam::Adam;

/// A rarer word may be somebody's name.
const LEAST_TEXTS: usize = 4;
const PENALTY: f32 = 1.0 / 3.0;
const STEPS: usize = 120;
const RATE: f32 = 0.2;

pub fn fit<'a>(examples: &[&'a Example]) -> WordWeights<'a> {
    // For each word: its texts, and the weights of the harmless and of the private ones among them.
    let mut counts = HashMap::<&str, (usize, [f32; 2])>::new();
    for example in examples {
        for word in &example.words {
            let (texts, by_label) = counts.entry(word).or_insert((0, [2.0, 1.0]));
            *texts += 1;
            by_label[usize::from(example.sample.area.is_some())] += example.weight;
        }
    }
    let counts: BTreeMap<_, _> = counts.into_iter().filter(|(_, (texts, _))| *texts >= LEAST_TEXTS).collect();
    let [harmless, private] = [0, 1].map(|label| counts.values().map(|(_, by_label)| by_label[label]).sum::<f32>());
    let ratios: Vec<_> = counts.values().map(|(_, it)| (it[1] / private / (it[0] / harmless)).ln().abs()).collect();
    let places: HashMap<_, _> = counts.keys().copied().zip(0..).collect();
    let features = |example: &&Example| -> Vec<(usize, f32)> {
        let (known, scale) = (example.words.iter().filter_map(|word| places.get(&**word)), example.words.len());
        known.map(|&at: &usize| (at, ratios[at] * WordWeights::scale(scale))).chain([(ratios.len(), 1.0)]).collect()
    };
    let rows: Vec<_> = examples.iter().map(features).collect();

    let mut weights = vec![0.0; ratios.len() + 1];
    let mut adam = Adam::new(weights.len(), RATE, 0.0, STEPS);
    for _ in 0..STEPS {
        let mut gradient: Vec<_> = weights.iter().map(|weight| PENALTY * weight).collect();
        for (row, example) in rows.iter().zip(examples) {
            let odds: f32 = row.iter().map(|&(at, value)| weights[at] * value).sum();
            let error = example.weight * (1.0 / (1.0 + (-odds).exp()) - f32::from(example.sample.area.is_some()));
            row.iter().for_each(|&(at, value)| gradient[at] += error * value);
        }
        adam.step(&mut weights, &gradient);
    }
    let scaled = weights.iter().zip(ratios.iter().chain(&[1.0])).map(|(weight, ratio)| weight * ratio);
    WordWeights(counts.keys().copied().chain([BIAS]).zip(scaled).collect())
}

pub fn listed(weights: &WordWeights) -> String {
    BTreeMap::from_iter(&weights.0).iter().map(|(word, weight)| format!("{word} {weight:.1}\n")).collect()
}
