//! What recommendations need beside the history: how long pages were read, and which were dismissed.

use std::collections::HashSet;

use jiff::Timestamp;
use privet_model::{Embedding, Fingerprint, PageId};
use rusqlite::{Connection, OptionalExtension, Row};

use crate::visits::stored_visit;
use crate::{Result, Store, StoredVisit, Tombstones, rows};

/// A visit whose length is known.
#[derive(Debug, Clone)]
pub struct TimedVisit {
    pub visit: StoredVisit,
    /// In the page's main text.
    pub words: u32,
}

impl Store {
    pub fn timed_visits_since(&self, since: Timestamp) -> Result<Vec<TimedVisit>> {
        // An English word and its space take six bytes.
        let sql = "SELECT page, time, referrer, query, private, interest, seconds_open, ticks, scrolls, copied, version,
                coalesce(words, (SELECT octet_length(text) / 6 FROM texts WHERE texts.page = visits.page), 0)
            FROM visits LEFT JOIN measures USING (page, time) WHERE time >= ? AND coalesce(ticks, seconds_open) NOTNULL";
        let timed = |row: &Row| Ok(TimedVisit { visit: stored_visit(row)?, words: row.get(11)? });
        self.read(|db| rows(db, sql, [since.as_millisecond()], timed))
    }

    pub fn dismissals(&self) -> Result<HashSet<Fingerprint>> {
        let read = |db: &_| rows(db, "SELECT fingerprint FROM dismissals", [], |row| row.get(0).map(Fingerprint));
        Ok(self.read(read)?.into_iter().collect())
    }

    pub fn set_dismissed(&self, page: Fingerprint, dismissed: bool, now: Timestamp) -> Result<()> {
        self.write(|db| {
            db.execute("DELETE FROM dismissals WHERE fingerprint = ?", [page.0])?;
            db.execute("INSERT INTO dismissals SELECT ?, ? WHERE ?", (page.0, now.as_millisecond(), dismissed))?;
            Ok(())
        })
    }

    /// In the order asked for; empty for a file, a search made in Privet and a page that is gone.
    pub fn sites_of(&self, pages: &[PageId]) -> Result<Vec<String>> {
        self.look_up("SELECT site FROM pages WHERE id = ?", pages.iter().map(|page| page.0.into()), |row| row.get(0))
    }

    /// In the order asked for.
    pub fn embeddings_of(&self, pages: &[Fingerprint]) -> Result<Vec<Option<Embedding>>> {
        let sql = "SELECT vector FROM pages JOIN vectors ON page = id WHERE fingerprint = ?";
        let embedding = |row: &Row| Ok(Some(Embedding::from_bytes(row.get_ref(0)?.as_blob()?)));
        self.look_up(sql, pages.iter().map(|page| page.0), embedding)
    }

    /// In the order asked for: the row, address and title of each page that was visited.
    pub fn labels_of(&self, pages: &[Fingerprint]) -> Result<Vec<Option<(PageId, String, String)>>> {
        let sql = "SELECT id, url, title FROM pages WHERE fingerprint = ? AND visit_count > 0";
        let label = |row: &Row| Ok(Some((PageId(row.get(0)?), row.get(1)?, row.get(2)?)));
        self.look_up(sql, pages.iter().map(|page| page.0), label)
    }

    fn look_up<T: Default>(
        &self,
        sql: &str,
        keys: impl Iterator<Item = i64>,
        read: impl Fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.read(|db| {
            let _snapshot = db.unchecked_transaction()?;
            let mut select = db.prepare_cached(sql)?;
            keys.map(|key| Ok(select.query_row([key], &read).optional()?.unwrap_or_default())).collect()
        })
    }
}

/// Links are excerpts too, and are forgotten by their words as those are.
pub(crate) fn erase(db: &Connection, tombstones: &Tombstones) -> Result<()> {
    for &span in &tombstones.spans {
        db.execute("DELETE FROM links WHERE NOT in_feed AND seen BETWEEN ? AND ?", span)?;
    }
    Ok(())
}
