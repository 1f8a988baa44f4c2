//! One state of the index of pages: which terms it has, and which pages have a term.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use privet_model::{Address, PageId, Site};
use tantivy::postings::Postings;
use tantivy::query::{EnableScoring, FuzzyTermQuery, PhraseQuery, Query};
use tantivy::schema::{FAST, Field, INDEXED, IndexRecordOption, STRING, Schema};
use tantivy::{DocSet, Searcher, TERMINATED, TantivyDocument, Term};

use crate::{Result, StoredPage};

/// Of the terms that start alike or differ by a slip, this many are looked at, and the commonest of them are used.
const MOST_SEEN: usize = 300;
const MOST_VARIANTS: usize = 16;

pub(super) const ID: Field = Field::from_field_id(0);
pub(super) const TITLE: Field = Field::from_field_id(1);
pub(super) const ADDRESS: Field = Field::from_field_id(2);
pub(super) const TEXT: Field = Field::from_field_id(3);
/// The host, and each domain above it.
pub(super) const SITE: Field = Field::from_field_id(4);
pub(super) const WORDED: [Field; 3] = [TITLE, ADDRESS, TEXT];

/// An index with another schema is built again, so a change to the terms needs a new name here too.
pub(super) fn schema() -> Schema {
    let mut schema = Schema::builder();
    schema.add_u64_field("id", INDEXED | FAST);
    for name in ["title", "address", "text"] {
        schema.add_text_field(name, super::worded());
    }
    schema.add_text_field("site", STRING);
    schema.build()
}

pub(super) fn document(page: &StoredPage) -> TantivyDocument {
    let mut document = TantivyDocument::new();
    document.add_u64(ID, page.id.0.into());
    document.add_text(TITLE, &page.title);
    document.add_text(TEXT, &page.text);
    if let Ok(address) = Address::parse(&page.url) {
        document.add_text(ADDRESS, readable(&address));
        Site::enclosing(address.site()).for_each(|site| document.add_text(SITE, site));
    }
    document
}

/// As a browser shows it: in Unicode, without the scheme and `www.`.
pub(super) fn readable(address: &Address) -> String {
    let rest = percent_decode_str(&address.url()[url::Position::AfterHost..]).decode_utf8_lossy();
    url::quirks::domain_to_unicode(address.site()) + &rest
}

/// How often a page has a term in a field, and how many terms that field has.
#[derive(Clone, Copy)]
pub(super) struct Occurrence {
    pub page: PageId,
    pub times: u32,
    pub length: u32,
}

pub(super) struct Snapshot {
    searcher: Searcher,
    /// For each segment, the page of each document that is not deleted.
    pages: Vec<Vec<Option<PageId>>>,
    /// Above every page's id.
    pub id_limit: usize,
}

impl Snapshot {
    pub fn of(searcher: Searcher) -> Result<Self> {
        let mut pages: Vec<Vec<_>> = Vec::new();
        for segment in searcher.segment_readers() {
            let ids = segment.fast_fields().u64("id")?;
            let page = |doc| ids.first(doc).filter(|_| !segment.is_deleted(doc)).map(|id| PageId(id as u32));
            pages.push((0..segment.max_doc()).map(page).collect());
        }
        let id_limit = pages.iter().flatten().flatten().max().map_or(0, |page| page.0 as usize + 1);
        Ok(Self { searcher, pages, id_limit })
    }

    pub fn page_count(&self) -> usize {
        self.searcher.num_docs() as usize
    }

    /// In any field. A page with it in two counts twice.
    pub fn frequency(&self, term: &str) -> Result<u64> {
        WORDED.iter().map(|&field| Ok(self.searcher.doc_freq(&Term::from_field_text(field, term))?)).sum()
    }

    /// Tells of each page that has these terms in a row.
    pub fn occurrences(&self, field: Field, phrase: &[String], mut each: impl FnMut(Occurrence)) -> Result<()> {
        let terms: Vec<_> = phrase.iter().map(|term| Term::from_field_text(field, term)).collect();
        let in_a_row = (terms.len() > 1)
            .then(|| PhraseQuery::new(terms.clone()).weight(EnableScoring::disabled_from_searcher(&self.searcher)));
        let in_a_row = in_a_row.transpose()?;
        for (segment, pages) in self.searcher.segment_readers().iter().zip(&self.pages) {
            let lengths = segment.get_fieldnorms_reader(field)?;
            let mut tell = |doc: u32, times| {
                if let Some(page) = pages[doc as usize] {
                    each(Occurrence { page, times, length: lengths.fieldnorm(doc) });
                }
            };
            if let Some(phrase) = &in_a_row {
                phrase.for_each_no_score(segment, &mut |docs| docs.iter().for_each(|&doc| tell(doc, 1)))?;
            } else if let Some(term) = terms.first()
                && let Some(mut docs) =
                    segment.inverted_index(field)?.read_postings(term, IndexRecordOption::WithFreqs)?
            {
                while docs.doc() != TERMINATED {
                    tell(docs.doc(), docs.term_freq());
                    docs.advance();
                }
            }
        }
        Ok(())
    }

    /// The commonest terms that go on from this start.
    pub fn completions(&self, start: &str) -> Result<Vec<String>> {
        self.commonest(|terms, found| {
            let mut stream = terms.range().gt(start).lt(format!("{start}{}", char::MAX)).into_stream()?;
            while stream.advance() && found(stream.key(), stream.value().doc_freq) {}
            Ok(())
        })
    }

    /// The commonest terms within so many wrong, missing, extra or swapped letters. With two, the first must be right.
    pub fn neighbours(&self, word: &str, slips: u8) -> Result<Vec<String>> {
        let automaton = FuzzyTermQuery::new(Term::from_field_text(TITLE, word), slips, true).automaton()?;
        let start = if slips > 1 { &word[..word.ceil_char_boundary(1)] } else { "" };
        self.commonest(|terms, found| {
            let mut stream = terms.search(&automaton).ge(start).lt(format!("{start}{}", char::MAX)).into_stream()?;
            while stream.advance() && found(stream.key(), stream.value().doc_freq) {}
            Ok(())
        })
    }

    fn commonest(
        &self,
        search: impl Fn(&tantivy::termdict::TermDictionary, &mut dyn FnMut(&[u8], u32) -> bool) -> std::io::Result<()>,
    ) -> Result<Vec<String>> {
        let mut frequencies = BTreeMap::<String, u32>::new();
        for (segment, field) in self.searcher.segment_readers().iter().flat_map(|it| WORDED.map(|field| (it, field))) {
            let mut seen = 0;
            search(segment.inverted_index(field)?.terms(), &mut |term, frequency| {
                *frequencies.entry(String::from_utf8_lossy(term).into()).or_default() += frequency;
                seen += 1;
                seen < MOST_SEEN
            })?;
        }
        let mut terms = Vec::from_iter(frequencies);
        terms.sort_by_key(|(_, frequency)| std::cmp::Reverse(*frequency));
        Ok(terms.into_iter().take(MOST_VARIANTS).map(|(term, _)| term).collect())
    }
}
