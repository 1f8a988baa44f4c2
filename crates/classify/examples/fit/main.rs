//! Fits the detector of private text, prints its cross-validated error rates, and writes `data/fitted`.
//!
//! ```sh
//! cargo run --release -p privet-classify --example fit DATA CACHE [multilingual]
//! ```
//!
//! `DATA` is the folder of public data that `docs/classifier.md` lists. `CACHE` is a folder that keeps the embeddings.

mod adam;
mod cache;
mod network;
mod regression;
mod sets;
mod words;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use privet_classify::detector::{AREAS, Detector, Margin, Regression, distinct_words};
use privet_classify::{Classifier, Model};
use privet_model::Tree;

use crate::regression::Row;
use crate::sets::{FOLDS, Sample, Source};

/// The errors in cross-validation at which the thresholds are set.
struct Allowed {
    /// The private threshold for long texts holds this share of harmless posts private.
    harmless_posts: f32,
    /// Their doubtful threshold lets this share of private posts through.
    private_posts: f32,
    /// The private threshold for short texts holds this share of harmless titles private.
    harmless_titles: f32,
    /// Their doubtful threshold lets through this share of the model-written private texts, which cover every area.
    private_queries: f32,
}

const ENGLISH: Allowed =
    Allowed { harmless_posts: 0.065, private_posts: 0.01, harmless_titles: 0.047, private_queries: 0.03 };
/// This encoder is less exact, so it is allowed more errors of each kind.
const MULTILINGUAL: Allowed =
    Allowed { harmless_posts: 0.065, private_posts: 0.015, harmless_titles: 0.065, private_queries: 0.04 };
/// A weak label is dropped when a network that never saw it gives these log odds against it.
const CONTRADICTED: f32 = 1.0;

/// A sample, as the models take it.
pub struct Example {
    pub sample: Sample,
    pub embedding: Vec<f32>,
    pub words: Vec<String>,
    pub weight: f32,
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (data, cache, model) = match &arguments[..] {
        [data, cache] => (data, cache, Model::English),
        [data, cache, model] if model == "multilingual" => (data, cache, Model::Multilingual),
        _ => bail!("usage: fit DATA CACHE [multilingual]"),
    };
    // The products are small, and sharing them among threads costs more than it saves.
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let classifier = Classifier::load(&model.folder(), model, Tree::builtin())?;
    let samples = sets::load(data.as_ref(), model)?;
    let texts: Vec<_> = samples.iter().map(|sample| sample.start.as_str()).collect();
    let file = Path::new(cache).join(model.folder_name()).with_extension("embeddings");
    let embeddings = cache::embeddings(&classifier, &texts, &file)?;
    let weights = sets::weights(&samples);
    let examples = samples.into_iter().zip(&embeddings).zip(weights).map(|((sample, embedding), weight)| Example {
        embedding: embedding.to_floats(),
        words: distinct_words(&sample.whole),
        sample,
        weight,
    });
    let examples: Vec<_> = examples.collect();

    let network_opinion = |taught: &[&Example], epochs| {
        let network = network::fit(taught, epochs);
        move |example: &Example| network.opinion(&example.embedding)
    };
    let first = out_of_fold(&examples, |at| !examples[at].sample.is_weak(), |taught| network_opinion(taught, 3));
    let is_sound = |at: usize| {
        let sample = &examples[at].sample;
        !sample.is_weak() || CONTRADICTED > if sample.area.is_some() { -first[at].odds } else { first[at].odds }
    };
    let by_network = out_of_fold(&examples, is_sound, |taught| network_opinion(taught, network::EPOCHS));
    let by_words = out_of_fold(&examples, is_sound, |taught| {
        let weights = words::fit(taught);
        move |example: &Example| weights.odds(&example.words)
    });

    let rows = examples.iter().enumerate().filter(|(_, example)| !example.sample.is_in_corpus());
    let rows = rows.map(|(at, Example { sample, weight, .. })| {
        let likeness = classifier.likeness(&sample.start, &embeddings[at]);
        let (inputs, length) = (likeness.inputs(model, &by_network[at], by_words[at]), likeness.length());
        let weight = if is_sound(at) { weight * sample.emphasis() } else { 0.0 };
        Row { sample, inputs, length, weight }
    });
    let rows: Vec<_> = rows.collect();
    let regressions =
        with_thresholds(regression::fit(&rows), &rows, if model == Model::English { ENGLISH } else { MULTILINGUAL });
    report(&regressions, &rows);

    let sound: Vec<_> = (0..examples.len()).filter(|&at| is_sound(at)).map(|at| &examples[at]).collect();
    let detector = Detector { regressions, network: network::fit(&sound, network::EPOCHS) };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/fitted");
    let name = if model == Model::English { "english.json" } else { "multilingual.json" };
    std::fs::write(folder.join(name), serde_json::to_string(&detector)? + "\n")?;
    if model == Model::English {
        std::fs::write(folder.join("words.txt"), words::listed(&words::fit(&sound)))?;
    }
    Ok(())
}

/// Each example's score by a model that was fitted without its fold. The corpus is in every fit.
fn out_of_fold<'a, Score, Scorer: Fn(&Example) -> Score>(
    examples: &'a [Example],
    may_teach: impl Fn(usize) -> bool,
    fit: impl Fn(&[&'a Example]) -> Scorer,
) -> Vec<Score> {
    let scorers = (0..FOLDS).map(|fold| {
        let is_outside = |example: &&Example| example.sample.fold != fold || example.sample.is_in_corpus();
        let taught = (0..examples.len()).filter(|&at| may_teach(at)).map(|at| &examples[at]);
        fit(&taught.filter(is_outside).collect::<Vec<_>>())
    });
    let scorers: Vec<_> = scorers.collect();
    examples.iter().map(|example| scorers[example.sample.fold](example)).collect()
}

/// The short thresholds come first, since the shorter posts get a blend of both.
fn with_thresholds(mut regressions: [Regression; 2], rows: &[Row], allowed: Allowed) -> [Regression; 2] {
    let unshifted = regressions.clone();
    // The threshold at one length that leaves this share of the chosen rows below it, given the other length's.
    let threshold = |long: bool, other: f32, below: f32, source: Source, is_private: bool| {
        let chosen = rows.iter().filter(|row| row.sample.source == source && row.sample.area.is_some() == is_private);
        let needed = chosen.filter_map(|row| {
            let share = if long { row.length } else { 1.0 - row.length };
            let odds = Margin::of(&unshifted, &row.inputs, row.length).value;
            (share > 0.5).then(|| (odds - (1.0 - share) * other) / share)
        });
        let mut needed: Vec<_> = needed.collect();
        needed.sort_by(f32::total_cmp);
        needed[(below * needed.len() as f32) as usize]
    };
    let [short, long] = &mut regressions;
    short.private = threshold(false, 0.0, 1.0 - allowed.harmless_titles, Source::Title, false);
    short.doubtful = threshold(false, 0.0, allowed.private_queries, Source::Written, true);
    long.private = threshold(true, short.private, 1.0 - allowed.harmless_posts, Source::Post, false);
    long.doubtful = threshold(true, short.doubtful, allowed.private_posts, Source::Post, true);
    regressions
}

fn report(regressions: &[Regression; 2], rows: &[Row]) {
    let mut counts = BTreeMap::<_, [usize; 3]>::new();
    for Row { sample, inputs, length, .. } in rows {
        let margin = Margin::of(regressions, inputs, *length);
        let by_area = |area| if sample.source == Source::Post { AREAS[area] } else { "private" };
        let [all, private, guarded] =
            counts.entry((sample.source, sample.area.map_or("harmless", by_area))).or_default();
        *all += 1;
        *private += usize::from(margin.is_private());
        *guarded += usize::from(margin.is_doubtful());
    }
    println!("{:20} {:>6} {:>8} {:>20}", "Cross-validated", "texts", "private", "private or doubtful");
    for ((source, label), [all, private, guarded]) in counts {
        let [private, guarded] = [private, guarded].map(|count| 100.0 * count as f32 / all as f32);
        println!("{:20} {all:6} {private:7.1}% {guarded:19.1}%", format!("{source:?}, {label}"));
    }
}
