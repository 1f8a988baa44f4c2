//! The embeddings that searches used lately. Reading a thousand from the database would be a tenth of each search.

use std::collections::HashMap;

use parking_lot::Mutex;
use privet_model::{Embedding, PageId};
use privet_store::Store;

use crate::Result;

/// About 6 MB, which holds all that the ranking compares results with.
const MOST: usize = 14_000;

/// The lock is held while the database is read, so that an embedding which changes meanwhile is dropped afterwards.
#[derive(Default)]
pub(crate) struct Embeddings(Mutex<HashMap<PageId, Option<Embedding>>>);

impl Embeddings {
    /// One for each id. A page that is gone or not yet classified has none.
    pub fn get(&self, store: &Store, ids: &[PageId]) -> Result<Vec<Option<Embedding>>> {
        let mut kept = self.0.lock();
        if kept.len() > MOST {
            kept.clear();
        }
        // In the order of the table, which reads each of its pages once.
        let mut missing: Vec<_> = ids.iter().copied().filter(|id| !kept.contains_key(id)).collect();
        missing.sort_unstable();
        kept.extend(missing.iter().copied().zip(store.embeddings(&missing)?));
        Ok(ids.iter().map(|id| kept[id].clone()).collect())
    }

    pub fn drop_changed(&self, ids: &[PageId]) {
        let mut kept = self.0.lock();
        ids.iter().for_each(|id| _ = kept.remove(id));
    }

    pub fn clear(&self) {
        self.0.lock().clear();
    }
}
