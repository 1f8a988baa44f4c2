use std::path::PathBuf;
use std::sync::LazyLock;

use privet_classify::{Classifier, Model, Priority};
use privet_model::{Classification, TopicId, Tree};

pub static ENGLISH: LazyLock<Classifier> = LazyLock::new(|| load(Model::English));

pub fn load(model: Model) -> Classifier {
    Classifier::load(&model.folder(), model, Tree::builtin()).expect("`make test` downloads the encoder")
}

pub fn read(text: &str) -> Classification {
    ENGLISH.classify(&[text], Priority::Now).unwrap().remove(0)
}

/// Whether marking the topic with this id would make the text private.
pub fn is_suspected(classification: &Classification, key: &str) -> bool {
    let tree = Tree::builtin();
    let marked = tree.by_key(key).unwrap_or_else(|| panic!("no topic has the id {key}"));
    classification.suspects.iter().any(|&suspect| tree.is_under(suspect, marked))
}

fn has_marked(topics: &[TopicId]) -> bool {
    let tree = Tree::builtin();
    topics.iter().any(|&topic| tree.lineage(topic).any(|above| tree[above].default_sensitivity.is_some()))
}

/// Under the default marks.
pub fn is_private(classification: &Classification) -> bool {
    has_marked(&classification.suspects)
}

/// Private or doubtful under the default marks.
pub fn is_guarded(classification: &Classification) -> bool {
    is_private(classification) || has_marked(&classification.doubts) || classification.foreign
}

/// The fields of each line of a set in `tests/data`. The text is the last.
pub fn rows(set: &str) -> Vec<Vec<String>> {
    let path: PathBuf = [env!("CARGO_MANIFEST_DIR"), "tests", "data", &format!("{set}.tsv")].iter().collect();
    std::fs::read_to_string(path).unwrap().lines().map(|line| line.split('\t').map(Into::into).collect()).collect()
}

/// Of the lines that were not fitted on.
pub fn texts(set: &str, keep: impl Fn(&[String]) -> bool) -> Vec<String> {
    rows(set).into_iter().skip(1).step_by(2).filter(|row| keep(row)).filter_map(|mut row| row.pop()).collect()
}

/// The share of `texts` whose classification passes `test`.
pub fn share(classifier: &Classifier, label: &str, texts: &[String], test: impl Fn(&Classification) -> bool) -> f64 {
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    printed_share(label, &classifier.classify(&texts, Priority::Now).unwrap(), test)
}

/// It is printed under `label`, for the manual.
pub fn printed_share(label: &str, all: &[Classification], test: impl Fn(&Classification) -> bool) -> f64 {
    assert!(!all.is_empty(), "{label}");
    let count = all.iter().filter(|classification| test(classification)).count();
    let share = count as f64 / all.len() as f64;
    println!("{label}: {count} of {} ({:.1}%)", all.len(), 100.0 * share);
    share
}
