use std::path::PathBuf;
use std::sync::LazyLock;

use privet_classify::{Classifier, Model, Priority};
use privet_model::{Classification, TopicId, Tree};

pub static ENGLISH: LazyLock<Classifier> = LazyLock::new(|| load(Model::English));

pub fn load(model: Model) -> Classifier {
    Classifier::load(&model.folder(), model, Tree::builtin()).expect("`make test` downloads the encoder")
}

pub fn read(text: &str) -> Classification {
    ENGLISH.classify(&[text], Priority::Now).remove(0)
}

/// Whether marking the topic with this id would make the text private.
pub fn is_suspected(classification: &Classification, key: &str) -> bool {
    let tree = Tree::builtin();
    let marked = tree.by_key(key).unwrap_or_else(|| panic!("no topic has the id {key}"));
    classification.suspects.iter().any(|&suspect| tree.is_under(suspect, marked))
}

/// Under the default marks.
pub fn is_private(classification: &Classification) -> bool {
    let tree = Tree::builtin();
    let is_marked = |topic: TopicId| tree[topic].default_sensitivity.is_some();
    classification.suspects.iter().any(|&suspect| tree.lineage(suspect).any(is_marked))
}

/// The fields of each line of a set in `tests/data`. The text is the last.
pub fn rows(set: &str) -> Vec<Vec<String>> {
    let path: PathBuf = [env!("CARGO_MANIFEST_DIR"), "tests", "data", &format!("{set}.tsv")].iter().collect();
    std::fs::read_to_string(path).unwrap().lines().map(|line| line.split('\t').map(Into::into).collect()).collect()
}

pub fn texts(set: &str, keep: impl Fn(&[String]) -> bool) -> Vec<String> {
    rows(set).into_iter().filter(|row| keep(row)).filter_map(|mut row| row.pop()).collect()
}

/// The share of `texts` whose reading passes `test`. It is printed under `label`, for the manual.
pub fn share(classifier: &Classifier, label: &str, texts: &[String], test: impl Fn(&Classification) -> bool) -> f64 {
    assert!(!texts.is_empty(), "{label}");
    let classifications = classifier.classify(&texts.iter().map(String::as_str).collect::<Vec<_>>(), Priority::Now);
    let count = classifications.iter().filter(|classification| test(classification)).count();
    let share = count as f64 / texts.len() as f64;
    println!("{label}: {count} of {} ({:.1}%)", texts.len(), 100.0 * share);
    share
}
