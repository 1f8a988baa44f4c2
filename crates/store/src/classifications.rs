//! Keeps what the classifier made of each page, and which pages still wait for it.

use privet_model::{Address, Classification, Embedding, PageId, Site};
use rusqlite::{Connection, OptionalExtension};

use crate::pages::{PAGES, stored_page};
use crate::{Judge, Result, Store, StoredPage, TextWanted, meta, rows, set_meta};

impl Store {
    /// The newest first.
    pub fn pending_pages(&self, limit: u32, text: TextWanted) -> Result<Vec<StoredPage>> {
        let sql = format!("{PAGES} WHERE pending ORDER BY last_visit DESC LIMIT ?2");
        self.read(|db| rows(db, &sql, (text.0, limit), stored_page))
    }

    /// A page that has changed since it was read stays pending.
    pub fn save_classifications(&self, read: &[(&StoredPage, &Classification)], judge: &dyn Judge) -> Result<()> {
        self.write(|db| {
            let mut update = db.prepare_cached(
                "UPDATE pages SET pending = 0, topics = ?, suspects = ?, doubts = ?, certainty = ?, is_foreign = ?,
                withheld = ? WHERE id = ? AND revision = ?",
            )?;
            let mut keep_embedding = db.prepare_cached("REPLACE INTO vectors VALUES (?, ?)")?;
            for (page, classification) in read {
                let Classification { embedding, topics, suspects, doubts, certainty, foreign } = classification;
                let [suspects, doubts] = [suspects, doubts].map(|topics| self.numbers.pack_suspects(topics));
                let (topics, withheld) = (self.numbers.pack_topics(topics), withholds(judge, page, Some(embedding)));
                if update.execute((topics, suspects, doubts, certainty, foreign, withheld, page.id.0, page.revision))?
                    == 1
                {
                    keep_embedding.execute((page.id.0, embedding.to_bytes()))?;
                }
            }
            Ok(())
        })
    }

    /// Keeps the words of a result that showed a query to be private, so that any later reading finds the same.
    pub fn give_away(&self, query: PageId, result: &str) -> Result<()> {
        self.write(|db| {
            db.execute("REPLACE INTO texts SELECT id, ? FROM pages WHERE id = ?", (result, query.0))?;
            let sql = "UPDATE pages SET pending = 1, revision = (SELECT max(revision) + 1 FROM pages) WHERE id = ?";
            Ok(db.execute(sql, [query.0]).map(drop)?)
        })
    }

    /// One for each id. A page that is gone or not yet classified has none.
    pub fn embeddings(&self, ids: &[PageId]) -> Result<Vec<Option<Embedding>>> {
        self.read(|db| {
            let _snapshot = db.unchecked_transaction()?;
            let mut select = db.prepare_cached("SELECT vector FROM vectors WHERE page = ?")?;
            let embedding = |row: &rusqlite::Row| Ok(Embedding::from_bytes(row.get_ref(0)?.as_blob()?));
            ids.iter().map(|id| Ok(select.query_row([id.0], embedding).optional()?)).collect()
        })
    }

    /// Returns whether the classifier is another one than before, so that every page is to be read again.
    /// The old topics stand until then: a private page must not surface in between.
    pub fn use_classifier(&self, version: &str) -> Result<bool> {
        if self.read(|db| meta::<String>(db, "classifier"))?.as_deref() == Some(version) {
            return Ok(false);
        }
        self.write(|db| {
            db.execute_batch("DELETE FROM vectors; UPDATE pages SET pending = 1 WHERE NOT pending")?;
            db.execute_batch("UPDATE links SET vector = NULL")?;
            set_meta(db, "classifier", version)?;
            Ok(true)
        })
    }
}

fn withholds(judge: &dyn Judge, page: &StoredPage, embedding: Option<&Embedding>) -> bool {
    Address::parse(&page.url).map_or(true, |address| judge.withholds(&address, &page.title, &page.text, embedding))
}

/// Judges the pages of some sites, or all pages, again. Returns those whose verdict changed.
pub(crate) fn judge_again(db: &Connection, sites: Option<&[Site]>, judge: &dyn Judge) -> Result<Vec<PageId>> {
    let mut concerned = Vec::new();
    let mut scan = db.prepare_cached("SELECT id, site FROM pages")?;
    let mut pages = scan.query([])?;
    while let Some(row) = pages.next()? {
        let site = row.get_ref(1)?.as_str().map_err(rusqlite::Error::from)?;
        // A query belongs to no site, but may name one.
        if site.is_empty() || sites.is_none_or(|sites| sites.iter().any(|listed| listed.encloses(site))) {
            concerned.push(PageId(row.get(0)?));
        }
    }
    let mut select = db.prepare_cached(&format!("{PAGES} WHERE id = ?2"))?;
    let mut update = db.prepare_cached("UPDATE pages SET withheld = ?1 WHERE id = ?2 AND withheld != ?1")?;
    let mut changed = Vec::new();
    for id in concerned {
        let page = select.query_row((TextWanted::ALL.0, id.0), stored_page)?;
        if update.execute((withholds(judge, &page, page.embedding.as_ref()), id.0))? == 1 {
            changed.push(id);
        }
    }
    Ok(changed)
}
