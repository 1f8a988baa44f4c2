//! The embedded engine: documents indexed in memory, searched offline, with a generalized profile as boosts.

use std::ops::Range;

use privet_model::{Address, SearchResult, Visit, text};
use tantivy::collector::TopDocs;
use tantivy::query::{BooleanQuery, BoostQuery, Occur, PhraseQuery, Query, TermQuery};
use tantivy::schema::{FAST, Field, INDEXED, IndexRecordOption, Schema};
use tantivy::{Index, IndexWriter, ReloadPolicy, Searcher, TantivyDocument, Term};

use super::{WRITER_MEMORY, worded, words};
use crate::Result;

/// What one step of a boost is worth beside a word of the query.
const BOOST_STEP: f32 = 0.3;
const MOST_QUERY_WORDS: usize = 32;
const TITLE_BOOST: f32 = 2.0;

pub struct Library {
    documents: Vec<Visit>,
    fields: Fields,
    searcher: Searcher,
}

impl Library {
    pub fn build(documents: Vec<Visit>) -> Result<Self> {
        let (schema, fields) = Fields::schema();
        let index = Index::create_in_ram(schema);
        words::register(&index);
        let mut writer: IndexWriter = index.writer_with_num_threads(1, WRITER_MEMORY)?;
        for (id, document) in (0..).zip(&documents) {
            writer.add_document(fields.document(id, &document.title, &document.text))?;
        }
        writer.commit()?;
        let searcher = index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?.searcher();
        Ok(Self { documents, fields, searcher })
    }

    /// Documents with all of the words, or failing that with any. Boosts reorder them and add none.
    pub fn search(&self, typed: &str, boosts: &[(&str, u8)], ranks: Range<usize>) -> Result<Vec<SearchResult>> {
        let mut wanted = self.fields.matching(typed, Occur::Must);
        if wanted.count(&self.searcher)? == 0 {
            wanted = self.fields.matching(typed, Occur::Should);
        }
        let mut clauses: Vec<(Occur, Box<dyn Query>)> = vec![(Occur::Must, Box::new(wanted))];
        for &(words, weight) in boosts {
            let boost =
                BoostQuery::new(Box::new(self.fields.matching(words, Occur::Should)), f32::from(weight) * BOOST_STEP);
            clauses.push((Occur::Should, Box::new(boost)));
        }
        let found = best_ids(&self.searcher, &BooleanQuery::new(clauses), ranks)?;
        let result = |document: &Visit| SearchResult {
            address: document.address.clone(),
            title: document.title.clone(),
            // A document usually opens with its title.
            content: snippet(
                document.text.strip_prefix(&format!("{}\n", document.title)).unwrap_or(&document.text),
                typed,
            ),
        };
        Ok(found.into_iter().map(|id| result(&self.documents[id as usize])).collect())
    }

    pub fn size(&self) -> usize {
        self.documents.len()
    }

    pub fn document(&self, address: &Address) -> Option<&Visit> {
        self.documents.iter().find(|document| document.address == *address)
    }
}

#[derive(Clone, Copy)]
struct Fields {
    id: Field,
    title: Field,
    text: Field,
}

impl Fields {
    fn schema() -> (Schema, Self) {
        let mut schema = Schema::builder();
        let id = schema.add_u64_field("id", INDEXED | FAST);
        let fields =
            Self { id, title: schema.add_text_field("title", worded()), text: schema.add_text_field("text", worded()) };
        (schema.build(), fields)
    }

    fn document(self, id: u64, title: &str, text: &str) -> TantivyDocument {
        let mut document = TantivyDocument::new();
        document.add_u64(self.id, id);
        document.add_text(self.title, title);
        document.add_text(self.text, text);
        document
    }

    /// Each space-separated part is a word or, like `B-52` or `天気`, a phrase. Nothing in it is syntax.
    fn matching(self, typed: &str, occur: Occur) -> BooleanQuery {
        let parts = typed.split_whitespace().take(MOST_QUERY_WORDS).map(words::stems).filter(|stems| !stems.is_empty());
        let either_field = |stems: Vec<String>| {
            let in_title = Box::new(BoostQuery::new(phrase(self.title, &stems), TITLE_BOOST));
            Box::new(BooleanQuery::union(vec![in_title, phrase(self.text, &stems)])) as Box<dyn Query>
        };
        BooleanQuery::new(parts.map(|stems| (occur, either_field(stems))).collect())
    }
}

fn phrase(field: Field, stems: &[String]) -> Box<dyn Query> {
    match stems {
        [stem] => Box::new(TermQuery::new(Term::from_field_text(field, stem), IndexRecordOption::WithFreqs)),
        _ => Box::new(PhraseQuery::new(stems.iter().map(|stem| Term::from_field_text(field, stem)).collect())),
    }
}

fn best_ids(searcher: &Searcher, query: &dyn Query, ranks: Range<usize>) -> Result<Vec<u64>> {
    let found = searcher.search(query, &TopDocs::for_doc_range(ranks).order_by_score())?;
    let columns = searcher.segment_readers().iter().map(|segment| segment.fast_fields().u64("id"));
    let columns = columns.collect::<tantivy::Result<Vec<_>>>()?;
    Ok(found.iter().filter_map(|(_, at)| columns[at.segment_ord as usize].first(at.doc_id)).collect())
}

/// A few lines of the text, from the sentence with the first word of the query.
pub fn snippet(whole: &str, query: &str) -> String {
    const LENGTH: usize = 260;
    const LEAD: usize = 100;
    let wanted: Vec<_> = text::words(query).map(|(_, word)| word).collect();
    let is_wanted = |word: &String| wanted.iter().any(|wanted| word.starts_with(wanted));
    let hit = text::words(whole).find(|(_, word)| is_wanted(word)).map_or(0, |(at, _)| at.start);
    let earliest = whole.ceil_char_boundary(hit.saturating_sub(LEAD));
    let lead = &whole[earliest..hit];
    let start = match lead.rfind(['\n', '.', '!', '?']) {
        Some(end_of_sentence) => earliest + end_of_sentence + 1,
        None if earliest == 0 => 0,
        None => earliest + lead.find(' ').unwrap_or(0),
    };
    let part = text::clip(&whole[start..], LENGTH);
    if start + part.len() == whole.len() {
        return text::tidy(part);
    }
    text::tidy(part.rsplit_once(' ').map_or(part, |(words, _)| words)) + " …"
}

#[cfg(test)]
mod tests {
    use super::*;

    fn titles(query: &str, boosts: &[(&str, u8)]) -> Vec<String> {
        let documents = [
            ("Crane hire", "A crane lifts steel. Crane drivers wanted."),
            ("Marsh life", "The crane is a tall bird."),
            ("Herons", "Another bird. 東京の天気"),
        ];
        let documents = documents.iter().map(|(title, text)| Visit {
            title: title.to_string(),
            text: text.to_string(),
            ..Visit::new(Address::parse(&format!("file:///{title}")).unwrap(), Default::default())
        });
        let found = Library::build(documents.collect()).unwrap().search(query, boosts, 0..10).unwrap();
        found.into_iter().map(|result| result.title).collect()
    }

    #[test]
    fn boosts_reorder_and_add_nothing() {
        assert_eq!(titles("cranes", &[]), ["Crane hire", "Marsh life"]);
        assert_eq!(titles("cranes", &[("marsh bird", 3)]), ["Marsh life", "Crane hire"]);
    }

    #[test]
    fn a_snippet_starts_at_the_sentence_that_matches() {
        assert_eq!(snippet("Tea is old. Kettles boil water.\nThe end", "kettle"), "Kettles boil water. The end");
        assert_eq!(snippet("Nothing here.", "kettle"), "Nothing here.");
        assert!(snippet(&"é ".repeat(500), "x").ends_with("é …"));
    }

    #[test]
    fn a_query_is_only_words() {
        assert_eq!(titles("steel) title:[* \"", &[]), ["Crane hire"]);
        assert_eq!(titles("天気", &[]), ["Herons"]);
        assert!(titles("+++", &[]).is_empty());
    }
}
