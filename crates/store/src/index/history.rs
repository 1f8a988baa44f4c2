//! The index of the user's own pages. It holds private pages too, so nothing that is sent may be computed from it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use privet_model::query::Operators;
use tantivy::directory::MmapDirectory;
use tantivy::{Index, IndexWriter, ReloadPolicy, Term};

use super::snapshot::{ID, Snapshot, document, schema};
use super::{Typing, WRITER_MEMORY, WordMatches, matches, words};
use crate::pages::{PAGES, stored_page};
use crate::{Result, Store, TextWanted, rows};

const BATCH: u32 = 500;

pub struct PageIndex {
    folder: PathBuf,
    /// The last revision indexed. Held for as long as the index is being written or replaced.
    revision: Mutex<i64>,
    open: RwLock<(Index, Arc<Snapshot>)>,
}

impl PageIndex {
    /// An index that is missing or cannot be read starts empty, and fills at the next [`Store::update_index`].
    pub(crate) fn open(folder: PathBuf, discard: bool) -> Result<Self> {
        let kept = if discard { None } else { open(&folder).ok() };
        let open = kept.map_or_else(|| recreate(&folder), Ok)?;
        let revision = open.0.load_metas()?.payload.and_then(|payload| payload.parse().ok()).unwrap_or(0);
        Ok(Self { folder, revision: Mutex::new(revision), open: RwLock::new(open) })
    }

    pub(crate) fn clear(&self) -> Result<()> {
        let mut revision = self.revision.lock();
        let mut open = self.open.write();
        // Windows cannot remove files that are mapped.
        let empty = Index::create_in_ram(schema());
        *open = (empty.clone(), snapshot(&empty)?);
        *revision = 0;
        *open = recreate(&self.folder)?;
        Ok(())
    }

    /// `site` narrows the search as a further `site:` would, but to the pages that both admit.
    pub fn matches(&self, query: &Operators, sites: &[String], typing: Typing) -> Result<WordMatches> {
        let snapshot = self.open.read().1.clone();
        matches::find(&snapshot, query, sites, typing)
    }
}

impl Store {
    /// Indexes the pages that changed. The writer and its threads last only as long as this call.
    pub fn update_index(&self) -> Result<()> {
        match self.index_changes() {
            // Its files were damaged or removed under it.
            Err(crate::StoreError::Index(_)) => self.index.clear().and_then(|()| self.index_changes()),
            outcome => outcome,
        }
    }

    fn index_changes(&self) -> Result<()> {
        let mut indexed = self.index.revision.lock();
        let sql = format!("{PAGES} WHERE revision > ?2 AND NOT is_query ORDER BY revision LIMIT {BATCH}");
        let changed = |after: i64| self.read(|db| rows(db, &sql, (TextWanted::ALL.0, after), stored_page));
        let mut batch = changed(*indexed)?;
        if batch.is_empty() {
            return Ok(());
        }
        let index = self.index.open.read().0.clone();
        let mut writer: IndexWriter = index.writer_with_num_threads(1, WRITER_MEMORY)?;
        let mut revision = *indexed;
        while !batch.is_empty() {
            for page in batch {
                writer.delete_term(Term::from_field_u64(ID, page.id.0.into()));
                writer.add_document(document(&page))?;
                revision = page.revision;
            }
            batch = changed(revision)?;
        }
        let mut commit = writer.prepare_commit()?;
        commit.set_payload(&revision.to_string());
        commit.commit()?;
        writer.wait_merging_threads()?;
        *indexed = revision;
        let fresh = snapshot(&index)?;
        self.index.open.write().1 = fresh;
        Ok(())
    }
}

fn open(folder: &Path) -> Result<(Index, Arc<Snapshot>)> {
    let index = Index::open_or_create(MmapDirectory::open(folder).map_err(tantivy::TantivyError::from)?, schema())?;
    words::register(&index);
    let snapshot = snapshot(&index)?;
    Ok((index, snapshot))
}

fn snapshot(index: &Index) -> Result<Arc<Snapshot>> {
    Snapshot::of(index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?.searcher()).map(Arc::new)
}

fn recreate(folder: &Path) -> Result<(Index, Arc<Snapshot>)> {
    if folder.exists() {
        std::fs::remove_dir_all(folder)?;
    }
    crate::files::create_private_folder(folder)?;
    open(folder)
}
