//! The evidence of words: a tantivy index with one document for each section of the corpus.
//!
//! It knows what the encoder cannot, such as the names of drugs, parties and sites.

use std::path::Path;
use std::sync::Arc;

use privet_model::TopicId;
use tantivy::directory::{Directory, RamDirectory};
use tantivy::postings::Postings;
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{DocSet, Index, InvertedIndexReader, SegmentReader, TERMINATED, TantivyDocument, TantivyError, Term};

use crate::cache::Parts;
use crate::corpus::{Corpus, Kind};
use crate::grams::Grams;

const PART_PREFIX: &str = "index/";
/// Each phrase's words and pairs of words.
const GRAMS: Field = Field::from_field_id(0);
/// The phrases of one word.
const WHOLE: Field = Field::from_field_id(1);
/// A word that is only part of a term says less than a whole term or a pair.
const PART_WEIGHT: f32 = 0.4;
/// BM25's k1.
const SATURATION: f32 = 1.2;
const FEW_TOPICS: usize = 3;

pub struct Lexicon {
    grams: Arc<InvertedIndexReader>,
    whole: Arc<InvertedIndexReader>,
    /// The sensitive sections' share of the corpus.
    prior: f32,
}

pub struct Matches {
    /// BM25 for each topic.
    pub topics: Vec<f32>,
    /// A topic with a word or pair of the text that sensitive topics alone use.
    pub only_sensitive: Option<TopicId>,
    /// Counts every word.
    pub length: usize,
    /// The distinct words that carry meaning.
    pub words: Vec<Word>,
    /// The share of all words that the corpus lacks.
    pub unknown: f32,
    /// The text starts like a question, or speaks of its writer.
    pub personal: bool,
}

pub struct Word {
    pub text: String,
    /// Whether ordinary sections use it, and whether sensitive ones do.
    pub ordinary: bool,
    pub sensitive: bool,
    /// Above 0 when it is more common in sensitive sections than in ordinary ones.
    pub lean: f32,
    /// The topics that have it as a whole term.
    pub names: Vec<TopicId>,
}

impl Lexicon {
    pub fn prepare(corpus: &Corpus) -> Result<Parts, TantivyError> {
        let indexing = TextFieldIndexing::default().set_tokenizer("raw").set_fieldnorms(false);
        let options =
            TextOptions::default().set_indexing_options(indexing.set_index_option(IndexRecordOption::WithFreqs));
        let mut schema = Schema::builder();
        schema.add_text_field("grams", options.clone());
        schema.add_text_field("whole", options);
        let directory = RamDirectory::create();
        let mut writer =
            Index::builder().schema(schema.build()).single_segment_index_writer(directory.clone(), 1 << 24)?;
        for section in corpus.sections.iter().filter(|section| section.kind != Kind::Foreign) {
            let mut document = TantivyDocument::new();
            for phrase in &section.phrases {
                let Grams { words, pairs, .. } = Grams::of(phrase);
                let stems = words.iter().map(|(_, stem)| stem);
                stems.chain(&pairs).for_each(|gram| document.add_text(GRAMS, gram));
                if let [(_, stem)] = &words[..] {
                    document.add_text(WHOLE, stem);
                }
            }
            writer.add_document(document)?;
        }
        let files = writer.finalize()?.directory().list_managed_files();
        let part = |path: &Path| Ok((format!("{PART_PREFIX}{}", path.display()), directory.atomic_read(path)?));
        files.iter().filter(|path| directory.exists(path).unwrap_or(false)).map(|path| part(path)).collect()
    }

    pub fn open(corpus: &Corpus, parts: &Parts) -> Result<Self, TantivyError> {
        let directory = RamDirectory::create();
        for (name, bytes) in parts.iter().filter_map(|(name, bytes)| Some((name.strip_prefix(PART_PREFIX)?, bytes))) {
            directory.atomic_write(Path::new(name), bytes)?;
        }
        let segment = SegmentReader::open(&Index::open(directory)?.searchable_segments()?[0])?;
        let size = |kind| {
            let sections = corpus.sections.iter().filter(|section| section.kind == kind);
            sections.map(|section| section.weight * section.phrases.len() as f32).sum::<f32>()
        };
        let prior = size(Kind::Sensitive) / (size(Kind::Sensitive) + size(Kind::Ordinary));
        Ok(Self { grams: segment.inverted_index(GRAMS)?, whole: segment.inverted_index(WHOLE)?, prior })
    }

    pub fn knows(&self, word: &str) -> bool {
        Grams::of(word).words.iter().any(|(_, stem)| self.grams.terms().get(stem).is_ok_and(|found| found.is_some()))
    }

    pub fn matches(&self, corpus: &Corpus, Grams { words, pairs, length, personal }: Grams) -> Matches {
        let mut topics = vec![0.0; corpus.topics().len()];
        let mut only_sensitive = None;
        let mut weigh = |gram: &str, is_pair: bool| {
            let mut counts = postings(&self.grams, GRAMS, gram);
            let uses = |kind| {
                let counts = counts.iter().map(|&(section, count)| (&corpus.sections[section], count));
                counts.filter(|(section, _)| section.kind == kind).map(|(it, count)| it.weight * count).sum::<f32>()
            };
            let (ordinary, sensitive) = (uses(Kind::Ordinary), uses(Kind::Sensitive));
            let lean = (sensitive / self.prior).ln_1p() - (ordinary / (1.0 - self.prior)).ln_1p();

            counts.retain(|&(section, _)| section < topics.len());
            if ordinary == 0.0 {
                only_sensitive = only_sensitive.or(counts.first().map(|&(topic, _)| TopicId(topic as u16)));
            }
            let wholes = if is_pair || counts.is_empty() { counts.clone() } else { postings(&self.whole, WHOLE, gram) };
            let rarity = (1.0 + ((topics.len() - counts.len()) as f32 + 0.5) / (counts.len() as f32 + 0.5)).ln();
            let mut names = Vec::new();
            for (topic, count) in counts {
                let whole = wholes.iter().find(|whole| whole.0 == topic).map_or(0.0, |whole| whole.1);
                let count = whole + PART_WEIGHT * (count - whole);
                topics[topic] += rarity * count * (SATURATION + 1.0) / (count + SATURATION);
                names.extend((whole > 0.0).then_some(TopicId(topic as u16)));
            }
            Word { text: String::new(), ordinary: ordinary > 0.0, sensitive: sensitive > 0.0, lean, names }
        };
        for pair in &pairs {
            weigh(pair, true);
        }
        let words: Vec<_> = words.into_iter().map(|(text, stem)| Word { text, ..weigh(&stem, false) }).collect();
        let unknown = words.iter().filter(|word| !word.is_known()).count() as f32 / length.max(1) as f32;
        Matches { topics, only_sensitive, length, words, unknown, personal }
    }
}

impl Word {
    pub fn is_known(&self) -> bool {
        self.ordinary || self.sensitive
    }

    /// A term of many topics names none of them.
    pub fn few_names(&self) -> &[TopicId] {
        if self.names.len() <= FEW_TOPICS { &self.names } else { &[] }
    }
}

/// The sections that hold `gram`, and how often.
fn postings(index: &InvertedIndexReader, field: Field, gram: &str) -> Vec<(usize, f32)> {
    let mut found = Vec::new();
    if let Ok(Some(mut postings)) =
        index.read_postings(&Term::from_field_text(field, gram), IndexRecordOption::WithFreqs)
    {
        while postings.doc() != TERMINATED {
            found.push((postings.doc() as usize, postings.term_freq() as f32));
            postings.advance();
        }
    }
    found
}
