//! Forgetting, in three steps, none of which keeps a search waiting for long.
//!
//! 1. [`Store::begin_forget`] writes the tombstones and the forget itself. From then on it is bound to happen.
//! 2. [`Store::finish_forgets`] selects the rows on a reader, and deletes them in short transactions.
//! 3. [`Store::scrub_if_due`] rewrites the files.
//!
//! A forget that is interrupted is finished at the next start. A preview is the same selection, with nothing deleted.

mod erase;
mod scrub;
mod select;
mod words;

use std::collections::HashSet;

use jiff::Timestamp;
use privet_model::{PageId, Site};
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::decisions::drop_cleared_choices;
use crate::pauses::keep_out;
use crate::tombstones::names_site;
use crate::{Result, Store, Tombstone, rows, set_meta, time_at};
pub(crate) use erase::erase;
pub use scrub::Scrub;
use select::Selection;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Cause {
    /// By the user, here. It also takes what a wrong clock dated in the future, and any damaged database.
    Asked,
    OtherDevice,
    /// By the retention period. It leaves no tombstone, since such visits are not learned either.
    Expired,
    /// The folder stores nothing private, or is keeping forgotten things out of a restore. It leaves no tombstone, and
    /// a search takes its clicks with it.
    Unwanted,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Forget {
    pub cause: Cause,
    pub tombstones: Vec<Tombstone>,
    /// Single visits, by their page and time.
    pub visits: HashSet<(PageId, Timestamp)>,
    /// The keys of topics. The record that engines were told of them goes.
    pub topics: Vec<String>,
    /// The pages that were opened from a forgotten search stay. If it is one of these, those visits stay private.
    pub private_queries: HashSet<PageId>,
    /// If one of these stays and loses words, its visits stay private.
    #[serde(default)]
    pub private_pages: HashSet<PageId>,
}

impl Forget {
    pub fn new(cause: Cause, tombstones: Vec<Tombstone>) -> Self {
        let (visits, topics, private_queries, private_pages) = Default::default();
        Self { cause, tombstones, visits, topics, private_queries, private_pages }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Erased {
    pub visits: usize,
    /// The pages and queries that lose visits, or go whole.
    pub pages: usize,
    pub ledger_entries: usize,
}

/// So many of something other than visits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Counted {
    /// In the singular for one.
    pub what: String,
    pub count: usize,
}

impl Counted {
    pub fn new(count: usize, (one, many): (&str, &str)) -> Self {
        Self { what: if count == 1 { one } else { many }.into(), count }
    }
}

/// What a forget takes.
#[derive(Debug, Default)]
pub struct Preview {
    pub erased: Erased,
    /// Each with the number of its visits that go, the latest first.
    pub pages: Vec<(PageId, usize)>,
    /// The pages and feeds that will no longer be watched.
    pub watches: Vec<PageId>,
    pub others: Vec<Counted>,
}

impl Store {
    pub fn preview_forget(&self, forget: &Forget, now: Timestamp) -> Result<Preview> {
        self.read(|db| Ok(Selection::new(db, forget, now)?.preview()))
    }

    /// The pages and queries that have the site as a word in their address.
    pub fn pages_naming(&self, site: &Site) -> Result<Vec<PageId>> {
        let sql = "SELECT id, url FROM pages WHERE instr(lower(url), ?) AND version_of ISNULL";
        let named =
            |row: &rusqlite::Row| Ok(names_site(row.get_ref(1)?.as_str()?, site).then_some(PageId(row.get(0)?)));
        Ok(self.read(|db| rows(db, sql, [site.as_str()], named))?.into_iter().flatten().collect())
    }

    /// If this fails, nothing has changed.
    pub fn begin_forget(&self, forget: &Forget, now: Timestamp) -> Result<()> {
        self.write_decision(|db| {
            if matches!(forget.cause, Cause::Asked | Cause::OtherDevice) {
                keep_out(db, &[forget.tombstones.clone(), visit_tombstones(db, forget)?].concat(), now)?;
                drop_cleared_choices(db)?;
            }
            if forget.cause == Cause::Asked {
                set_meta(db, scrub::DISCARD_DUE, true)?;
            }
            Ok(db
                .execute("INSERT INTO unfinished_forgets VALUES (NULL, ?)", [serde_json::to_string(forget)?])
                .map(drop)?)
        })
    }

    /// Gives whether there were any.
    pub fn finish_forgets(&self, now: Timestamp) -> Result<bool> {
        let _alone = self.erasing.lock();
        let sql = "SELECT id, forget FROM unfinished_forgets ORDER BY id";
        let due: Vec<(i64, String)> = self.read(|db| rows(db, sql, [], |row| row.try_into()))?;
        for (id, forget) in &due {
            erase(self, &serde_json::from_str(forget)?, now)?;
            self.write(|db| {
                db.execute("DELETE FROM unfinished_forgets WHERE id = ?", [id])?;
                set_meta(db, scrub::SCRUB_DUE, true)
            })?;
            self.copy_decisions_if_due();
        }
        Ok(!due.is_empty())
    }

    /// Whether a forget or its scrub is still to be finished.
    pub fn is_forgetting(&self) -> Result<bool> {
        let sql = "SELECT 1 FROM unfinished_forgets UNION SELECT 1 FROM meta WHERE name IN (?, ?) AND value";
        self.read(|db| Ok(db.prepare_cached(sql)?.exists([scrub::SCRUB_DUE, scrub::REWRITE_DUE])?))
    }

    /// The time of the first visit or request.
    pub fn oldest_record(&self) -> Result<Option<Timestamp>> {
        let sql = "SELECT time FROM (SELECT min(time) AS time FROM visits UNION SELECT min(time) FROM ledger) WHERE time NOTNULL ORDER BY time";
        Ok(self.read(|db| rows(db, sql, [], |row| time_at(row, 0)))?.first().copied())
    }
}

/// A browser has its own record of a click or a reported visit, at a slightly different time.
fn visit_tombstones(db: &Connection, forget: &Forget) -> Result<Vec<Tombstone>> {
    let mut select =
        db.prepare_cached("SELECT query NOTNULL OR ticks NOTNULL FROM visits WHERE page = ? AND time = ?")?;
    let tombstone = |&(page, time): &(PageId, Timestamp)| {
        let has_echo = select.query_row((page.0, time.as_millisecond()), |row| row.get(0)).optional()?;
        Ok(if has_echo == Some(true) { Tombstone::Click(time) } else { Tombstone::Visit(time) })
    };
    forget.visits.iter().map(tombstone).collect()
}
