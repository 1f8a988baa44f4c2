//! From text to topics: a sentence encoder together with tantivy over the topic tree's text.

mod cache;
mod calibration;
mod corpus;
mod encoder;
mod error;
mod grams;
mod judge;
mod language;
mod lexicon;
mod linear;
mod model;
mod page;
mod prototypes;
mod telling;
mod workers;

use std::path::Path;

use privet_model::text::{clip, tidy};
use privet_model::{Classification, Embedding, Scored, TopicId, Tree};
use unicode_normalization::UnicodeNormalization;

use crate::cache::{Cache, fingerprint};
use crate::calibration::Calibration;
use crate::corpus::Corpus;
use crate::encoder::{Encoder, Floats};
pub use crate::error::ClassifyError;
use crate::grams::Grams;
use crate::judge::{Evidence, Placement, judge};
use crate::lexicon::{Lexicon, Word};
pub use crate::model::{Model, ModelFile};
pub use crate::page::PageText;
use crate::prototypes::{Nearness, Prototypes};
use crate::telling::Telling;
pub use crate::workers::Priority;
use crate::workers::Workers;

/// Raise it when a change to the code changes any reading.
const METHOD: u32 = 5;
/// The rest of a text is not read.
const MOST_BYTES: usize = 2048;
/// Texts are encoded in groups of up to about this size. Each group reads all the weights once.
const GROUP_BYTES: usize = 900;

pub struct Classifier {
    model: Model,
    encoder: Encoder,
    workers: Workers,
    corpus: Corpus,
    prototypes: Prototypes,
    lexicon: Lexicon,
    telling: Telling,
    version: String,
}

impl Classifier {
    /// `folder` holds the model's [`Model::files`]. The first load encodes the tree, which takes seconds. The result
    /// is kept in that folder, or in the user's cache if the folder is read-only.
    pub fn load(folder: &Path, model: Model, tree: &'static Tree) -> Result<Self, ClassifyError> {
        let cache = Cache::beside(folder);
        model.verify(folder, &cache)?;
        let (workers, corpus) = (Workers::start()?, Corpus::new(tree, model));
        let encoder = Encoder::load(folder, model)?;
        let inputs = format!("{METHOD} {model:?} {}", corpus.fingerprint());
        let mut parts = cache.read_or_make("prepared", &inputs, || {
            let mut parts = Prototypes::prepare(&corpus, |texts| {
                let embed = |group: &&[&str], give_way: &dyn Fn()| encoder.embed(group, give_way);
                let groups = workers.map(&groups(texts, workers.lanes()), Priority::Now, embed);
                Ok(groups.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
            })?;
            parts.extend(Lexicon::prepare(&corpus)?);
            Ok(parts)
        })?;
        let keys: Vec<_> = tree.topics().map(|topic| (&tree[topic].key, tree.parent(topic))).collect();
        Ok(Self {
            version: fingerprint(&format!("{inputs} {keys:?} {:?} {}", Calibration::of(model), telling::LIST)),
            prototypes: Prototypes::open(&mut parts),
            lexicon: Lexicon::open(&corpus, &parts)?,
            telling: Telling::new(&corpus),
            model,
            encoder,
            workers,
            corpus,
        })
    }

    /// Changes with the model, the tree's text or the method. Stored pages are then read again.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The topics that single words of the text point to. It needs no encoder, so it is a cheap way to pick the texts
    /// that are worth reading for secrets.
    pub fn named_topics(&self, text: &str) -> Vec<TopicId> {
        let grams = Grams { pairs: Vec::new(), ..Grams::of(clip(text, MOST_BYTES)) };
        let words = self.lexicon.matches(&self.corpus, grams).words;
        let told = words.iter().filter(|word| word.sensitive).filter_map(|word| self.tell(word)).map(|told| told.topic);
        told.chain(words.iter().flat_map(Word::few_names).copied()).collect()
    }

    fn tell(&self, word: &Word) -> Option<Scored> {
        self.telling.tell(word, |word| self.encoder.is_rare(word))
    }

    /// One reading for each text. It does not depend on the other texts, or on the pace.
    pub fn classify(&self, texts: &[&str], priority: Priority) -> Vec<Classification> {
        let plain = |text: &&str| tidy(&clip(text.trim_start(), MOST_BYTES).nfkc().collect::<String>());
        let texts: Vec<_> = texts.iter().map(plain).collect();
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        let read = |group: &&[&str], give_way: &dyn Fn()| match self.encoder.embed(group, give_way) {
            Ok(embeddings) => {
                let nearness = self.prototypes.nearness(&self.corpus, &embeddings);
                let each = group.iter().zip(&embeddings).zip(nearness);
                each.map(|((text, embedding), nearness)| self.classification(text, embedding, nearness)).collect()
            }
            // With the model's file gone no language is known, and queries take the private route.
            Err(_) => vec![Classification { foreign: true, ..Classification::default() }; group.len()],
        };
        self.workers.map(&groups(&texts, self.workers.lanes()), priority, read).into_iter().flatten().collect()
    }

    fn classification(&self, text: &str, embedding: &Floats, nearness: Nearness) -> Classification {
        if !text.contains(char::is_alphanumeric) {
            return Classification::default();
        }
        let matches = self.lexicon.matches(&self.corpus, Grams::of(text));
        let foreign = language::is_foreign(text, self.model, &nearness, &matches);
        let told = matches.words.iter().filter_map(|word| self.tell(word));
        let evidence = Evidence { told: told.collect(), nearness, matches, foreign };
        let Placement { topics, suspects } = judge(&self.corpus, Calibration::of(self.model), &evidence);
        Classification { embedding: Embedding::from_floats(embedding), topics, suspects, foreign }
    }
}

/// Runs of texts that keep all lanes equally busy.
fn groups<'a>(texts: &'a [&'a str], lanes: usize) -> Vec<&'a [&'a str]> {
    let size = |text: &str| text.len() + 8;
    let bytes: usize = texts.iter().map(|text| size(text)).sum();
    let share = bytes.div_ceil(bytes.div_ceil(GROUP_BYTES).next_multiple_of(lanes).max(1));
    // A text goes to the group in whose share its middle lies.
    let mut start = 0;
    let same_group = |before: &&str, text: &&str| {
        let middle = start + size(before) / 2;
        start += size(before);
        middle / share == (start + size(text) / 2) / share
    };
    texts.chunk_by(same_group).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_get_equal_shares() {
        let sizes = |texts: &[&str]| groups(texts, 2).iter().map(|group| group.len()).collect::<Vec<_>>();
        let (short, long) = ("a".repeat(40), "a".repeat(160));
        assert_eq!(sizes(&[long.as_str(); 10]), [5, 5]);
        assert_eq!(sizes(&[&long, &short, &short, &short]), [1, 3]);
        assert_eq!((sizes(&[&short]), sizes(&[])), (vec![1], vec![]));
    }
}
