//! Full-text search with tantivy: over the user's own pages, and over a library of documents.

mod clauses;
mod forms;
mod history;
mod library;
mod matches;
mod passages;
mod snapshot;
#[cfg(test)]
mod tests;
mod words;

use tantivy::schema::{IndexRecordOption, TextFieldIndexing, TextOptions};

pub use clauses::Typing;
pub use history::PageIndex;
pub use library::{Library, snippet};
pub use matches::{WordMatch, WordMatches};
pub use passages::{Wanted, sentences};

const WRITER_MEMORY: usize = 24_000_000;

/// For a field of running text.
fn worded() -> TextOptions {
    let indexing = TextFieldIndexing::default().set_tokenizer(words::NAME);
    TextOptions::default().set_indexing_options(indexing.set_index_option(IndexRecordOption::WithFreqsAndPositions))
}
