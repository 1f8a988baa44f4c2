//! What recommendations need beside the history: pages that were seen but not opened, and pages that were dismissed.

use std::collections::HashSet;

use jiff::Timestamp;
use privet_model::text::{clip, tidy};
use privet_model::{Address, Classification, Embedding, Fingerprint, PageId};
use rusqlite::{Connection, OptionalExtension, Row};

use crate::{Result, Store, Tombstones, rows};

const MOST_SIGHTINGS: u32 = 600;
const LONGEST_TEXT: usize = 300;

/// A result or a link.
#[derive(Debug, Clone)]
pub struct Sighting {
    pub fingerprint: Fingerprint,
    /// The query, or the page with the link. The sighting is private while that is, and is forgotten with it.
    pub source: PageId,
    pub url: String,
    pub title: String,
    pub snippet: String,
    pub classification: Option<Classification>,
}

impl Store {
    /// Addresses without secrets, with titles and snippets. Visited pages are left out, and the oldest make room.
    pub fn add_sightings(&self, source: PageId, seen: &[(Address, String, String)], now: Timestamp) -> Result<()> {
        self.write(|db| {
            let mut insert = db.prepare_cached(
                "INSERT OR IGNORE INTO sightings (fingerprint, source, time, url, title, snippet)
                 SELECT ?1, id, ?3, ?4, ?5, ?6 FROM pages
                 WHERE id = ?2 AND NOT EXISTS (SELECT 1 FROM pages WHERE fingerprint = ?1 AND visit_count > 0)",
            )?;
            for (address, title, snippet) in seen {
                let [title, snippet] = [title, snippet].map(|text| tidy(clip(text, LONGEST_TEXT)));
                let time = now.as_millisecond();
                insert.execute((Fingerprint::of(address).0, source.0, time, address.as_str(), title, snippet))?;
            }
            let sql = "DELETE FROM sightings WHERE rowid IN (SELECT rowid FROM sightings ORDER BY time DESC LIMIT -1 OFFSET ?)";
            Ok(db.prepare_cached(sql)?.execute([MOST_SIGHTINGS]).map(drop)?)
        })
    }

    /// Newest first.
    pub fn sightings(&self) -> Result<Vec<Sighting>> {
        let sql = "SELECT fingerprint, source, url, title, snippet, vector, topics, suspects FROM sightings ORDER BY time DESC";
        let sighting = |row: &Row| {
            let topics = self.numbers.unpack_topics(row.get_ref(6)?.as_blob()?).into();
            let suspects = self.numbers.unpack_suspects(row.get_ref(7)?.as_blob()?).into();
            let embedding = row.get_ref(5)?.as_blob_or_null()?.map(Embedding::from_bytes);
            Ok(Sighting {
                fingerprint: Fingerprint(row.get(0)?),
                source: PageId(row.get(1)?),
                url: row.get(2)?,
                title: row.get(3)?,
                snippet: row.get(4)?,
                classification: embedding.map(|embedding| Classification {
                    embedding,
                    topics,
                    suspects,
                    ..Classification::default()
                }),
            })
        };
        self.read(|db| rows(db, sql, [], sighting))
    }

    pub fn save_sighting_classifications(&self, read: &[(Fingerprint, &Classification)]) -> Result<()> {
        self.write(|db| {
            let sql = "UPDATE sightings SET vector = ?, topics = ?, suspects = ? WHERE fingerprint = ?";
            for (page, Classification { embedding, topics, suspects, .. }) in read {
                let (topics, suspects) = (self.numbers.pack_topics(topics), self.numbers.pack_suspects(suspects));
                db.prepare_cached(sql)?.execute((embedding.to_bytes(), topics, suspects, page.0))?;
            }
            Ok(())
        })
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

/// Any sighting may name what is forgotten, and they soon come back, so forgetting drops them all.
pub(crate) fn erase(db: &Connection, tombstones: &Tombstones) -> Result<()> {
    for (from, until) in &tombstones.spans {
        db.execute(
            "DELETE FROM dismissals WHERE time BETWEEN ? AND ?",
            (from.as_millisecond(), until.as_millisecond()),
        )?;
    }
    Ok(db.execute_batch("DELETE FROM sightings")?)
}
