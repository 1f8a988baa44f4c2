//! From text to topics: a sentence encoder together with tantivy over the topic tree's text.

mod cache;
mod corpus;
pub mod detector;
mod encoder;
mod error;
mod grams;
mod judge;
mod language;
mod lexicon;
mod linear;
mod model;
mod page;
mod passages;
mod prototypes;
mod slips;
mod telling;
mod workers;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use privet_model::text::{clip, tidy};
use privet_model::{Classification, Embedding, TopicId, Tree};
use unicode_normalization::UnicodeNormalization;

use crate::cache::{Cache, fingerprint};
use crate::corpus::Corpus;
use crate::detector::{Detector, Likeness, WordWeights, distinct_words};
use crate::encoder::{Encoder, Floats};
pub use crate::error::ClassifyError;
use crate::grams::Grams;
use crate::judge::{Evidence, Finding, judge};
use crate::lexicon::{Lexicon, Word};
pub use crate::model::{Model, ModelFile};
pub use crate::page::PageText;
use crate::prototypes::{Nearness, Prototypes};
use crate::telling::{Telling, Told};
pub use crate::workers::Priority;
use crate::workers::Workers;

/// Raise it when a change to the code changes any reading.
const METHOD: u32 = 7;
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
    has_failed: AtomicBool,
}

/// One text for the encoder, with what else is known of its page.
struct Text {
    words: String,
    /// By the word model, where it has read more than `words`.
    word_odds: Option<f32>,
    /// Words that choose among the text's topics.
    context: String,
}

impl Text {
    fn new(text: &str) -> Self {
        let words = tidy(&clip(text.trim_start(), MOST_BYTES).nfkc().collect::<String>());
        Self { words, word_odds: None, context: String::new() }
    }

    fn has_words(&self) -> bool {
        self.words.contains(char::is_alphanumeric)
    }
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
            version: fingerprint(&format!("{inputs} {keys:?} {} {}", Detector::fingerprint(model), telling::LIST)),
            prototypes: Prototypes::open(&mut parts),
            lexicon: Lexicon::open(&corpus, &parts)?,
            telling: Telling::new(&corpus),
            has_failed: AtomicBool::new(false),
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

    /// The encoder's file could not be read at some time. Its checksum no longer vouches for it: load it again.
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Acquire)
    }

    /// The topics that single words of the text point to. It needs no encoder, so it is a cheap way to pick the texts
    /// that are worth reading for secrets.
    pub fn named_topics(&self, text: &str) -> Vec<TopicId> {
        let words = self.lexicon.matches(&self.corpus, Grams::single_words(clip(text, MOST_BYTES))).words;
        let told = words.iter().filter(|word| word.sensitive).filter_map(|word| self.tell(word)).map(|told| told.topic);
        told.chain(words.iter().flat_map(Word::few_names).copied()).collect()
    }

    fn tell(&self, word: &Word) -> Option<Told> {
        self.telling.tell(word, |word| self.encoder.is_rare(word))
    }

    /// One classification for each text. It does not depend on the other texts, or on the priority. It fails only if
    /// the encoder's file can no longer be read.
    pub fn classify(&self, texts: &[&str], priority: Priority) -> Result<Vec<Classification>, ClassifyError> {
        let texts: Vec<_> = texts.iter().map(|text| Text::new(text)).collect();
        Ok(self.examine(&texts, priority)?.into_iter().map(Finding::conclude).collect())
    }

    /// The embeddings that [`Self::classify`] would give, without the rest.
    pub fn embed(&self, texts: &[&str], priority: Priority) -> Result<Vec<Embedding>, ClassifyError> {
        let texts: Vec<_> = texts.iter().map(|text| Text::new(text)).collect();
        self.encode(&texts, priority, |texts, encoded| texts.iter().zip(encoded).map(embedding).collect())
    }

    /// For fitting the detector on embeddings that were kept.
    pub fn likeness(&self, text: &str, embedding: &Embedding) -> Likeness {
        let floats = embedding.to_floats().try_into().unwrap_or([0.0; encoder::WIDTH]);
        let evidence = self.evidence(&Text::new(text), self.prototypes.nearness(&self.corpus, &[floats]).remove(0));
        evidence.likeness(&self.corpus, &evidence.fits(&self.corpus))
    }

    fn examine(&self, texts: &[Text], priority: Priority) -> Result<Vec<Finding>, ClassifyError> {
        self.encode(texts, priority, |texts, encoded| {
            let each = texts.iter().zip(encoded).zip(self.prototypes.nearness(&self.corpus, encoded));
            each.map(|((text, floats), nearness)| self.finding(text, embedding((text, floats)), nearness)).collect()
        })
    }

    /// `finish` gets each group of texts with its vectors, on the thread that encoded them.
    fn encode<T: Send + Sync>(
        &self,
        texts: &[Text],
        priority: Priority,
        finish: impl Fn(&[Text], &[Floats]) -> Vec<T> + Sync,
    ) -> Result<Vec<T>, ClassifyError> {
        let words: Vec<_> = texts.iter().map(|text| text.words.as_str()).collect();
        let mut rest = texts;
        let groups = groups(&words, self.workers.lanes()).into_iter();
        let groups: Vec<_> = groups.map(|words| (words, rest.split_off(..words.len()).unwrap_or_default())).collect();
        let done = self.workers.map(&groups, priority, |(words, texts), give_way| {
            self.encoder.embed(words, give_way).map(|encoded| finish(texts, &encoded))
        });
        self.has_failed.fetch_or(done.iter().any(Result::is_err), Ordering::AcqRel);
        Ok(done.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    fn evidence(&self, text: &Text, nearness: Nearness) -> Evidence {
        let matches = self.lexicon.matches(&self.corpus, Grams::of(&text.words));
        let foreign = language::is_foreign(&text.words, self.model, &nearness, &matches);
        let told = matches.words.iter().filter_map(|word| self.tell(word)).collect();
        Evidence { nearness, matches, told, foreign }
    }

    fn finding(&self, text: &Text, embedding: Embedding, nearness: Nearness) -> Finding {
        if !text.has_words() {
            return Finding::empty();
        }
        let word_odds = text.word_odds.unwrap_or_else(|| WordWeights::builtin().odds(&distinct_words(&text.words)));
        let context = Some(text.context.trim()).filter(|context| !context.is_empty());
        let context = context.map(|words| self.lexicon.matches(&self.corpus, Grams::single_words(words)).topics);
        judge((&self.corpus, self.model), embedding, &self.evidence(text, nearness), word_odds, context.as_deref())
    }
}

fn embedding((text, floats): (&Text, &Floats)) -> Embedding {
    if text.has_words() { Embedding::from_floats(floats) } else { Embedding::default() }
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
