//! A sketch of every page's embedding, 56 bytes each, so that a search by meaning sees the whole history.

use std::collections::BTreeSet;

use parking_lot::Mutex;
use privet_model::{Embedding, PageId, Sketch};
use privet_store::Store;

use crate::Result;
use crate::upkeep::Change;

#[derive(Default)]
pub(super) struct Sketches {
    /// In the order of their ids. Read at the first search.
    all: Mutex<Vec<(PageId, Sketch)>>,
    /// Apart from `all`, so that a change never waits for a search.
    due: Mutex<Due>,
}

#[derive(Default)]
enum Due {
    #[default]
    All,
    Pages(BTreeSet<PageId>),
}

impl Sketches {
    pub fn note(&self, change: &Change) {
        match (change, &mut *self.due.lock()) {
            (Change::Classified(pages), Due::Pages(due)) => due.extend(pages),
            (Change::Unclassified | Change::Replaced, due) => *due = Due::All,
            _ => {}
        }
    }

    pub fn nearest(&self, to: &Embedding, most: usize, is_wanted: &dyn Fn(PageId) -> bool) -> Vec<PageId> {
        Sketch::of(&to.to_bytes()).nearest(&self.all.lock(), most, is_wanted)
    }

    pub fn catch_up(&self, store: &Store) -> Result<()> {
        let mut all = self.all.lock();
        let due = std::mem::replace(&mut *self.due.lock(), Due::Pages(BTreeSet::new()));
        read(store, due, &mut all).inspect_err(|_| *self.due.lock() = Due::All)
    }
}

fn read(store: &Store, due: Due, all: &mut Vec<(PageId, Sketch)>) -> Result<()> {
    match due {
        Due::Pages(pages) if pages.is_empty() => {}
        Due::Pages(pages) if pages.len() < 1_000 => {
            let pages = Vec::from_iter(pages);
            for (&page, embedding) in pages.iter().zip(store.embeddings(&pages)?) {
                let Some(embedding) = embedding else { continue };
                let entry = (page, Sketch::of(&embedding.to_bytes()));
                match all.binary_search_by_key(&page, |(page, _)| *page) {
                    Ok(at) => all[at] = entry,
                    Err(at) => all.insert(at, entry),
                }
            }
        }
        _ => {
            *all = store.sketches()?;
            all.shrink_to_fit();
        }
    }
    Ok(())
}
