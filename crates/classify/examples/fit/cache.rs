//! Encoding takes most of a first fit, so each text's embedding is kept in a file.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use privet_classify::{Classifier, Priority};
use privet_model::Embedding;

/// A record is the text's hash and its embedding.
const RECORD: usize = blake3::OUT_LEN + privet_classify::detector::WIDTH;
const BATCH: usize = 2048;

pub fn embeddings(classifier: &Classifier, texts: &[&str], path: &Path) -> Result<Vec<Embedding>> {
    let mut file = File::options().create(true).append(true).open(path)?;
    let (bytes, key) = (fs::read(path)?, |text: &str| blake3::hash(text.as_bytes()).as_bytes().to_vec());
    file.set_len((bytes.len() - bytes.len() % RECORD) as u64)?;
    let records = bytes.as_chunks::<RECORD>().0.iter().map(|record| record.split_at(blake3::OUT_LEN));
    let mut known: HashMap<_, _> = records.map(|(key, values)| (key.to_vec(), Embedding::from_bytes(values))).collect();

    let missing: BTreeSet<_> = texts.iter().copied().filter(|text| !known.contains_key(&key(text))).collect();
    for (number, batch) in Vec::from_iter(missing.iter().copied()).chunks(BATCH).enumerate() {
        eprintln!("encoding: {} of {}", number * BATCH, missing.len());
        for (text, embedding) in batch.iter().zip(classifier.embed(batch, Priority::Now)?) {
            file.write_all(&[key(text), embedding.to_bytes()].concat())?;
            known.insert(key(text), embedding);
        }
    }
    Ok(texts.iter().map(|text| known[&key(text)].clone()).collect())
}
