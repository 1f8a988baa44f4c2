//! Deletes what was selected, in transactions short enough for a search to write between them.
//!
//! Each transaction notes the pages that it has thinned, so that the work can begin again after a crash.

use std::collections::HashMap;

use jiff::Timestamp;
use privet_model::PageId;
use rusqlite::{Connection, params_from_iter};

use super::select::{SelectedVisit, Selection};
use super::{Cause, Forget};
use crate::decisions::add_tombstones;
use crate::learn::recount;
use crate::tables::{TABLES, key_columns};
use crate::versions::revert_if_unread;
use crate::wording::Provenance;
use crate::{Result, Store, StoreError, Tombstone, rows};

const ROWS_AT_ONCE: usize = 1_000;
const PAGES_AT_ONCE: usize = 200;

/// The folder's database, or a backup's.
pub(crate) trait Database {
    fn reading<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T>;
    fn writing(&self, work: impl Fn(&Connection) -> Result<()>) -> Result<()>;
}

impl Database for Store {
    fn reading<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.read(work)
    }

    fn writing(&self, work: impl Fn(&Connection) -> Result<()>) -> Result<()> {
        let _no_learning = self.page_rows.write();
        match self.write(&work) {
            // The log may hold all the room that there is.
            Err(StoreError::DiskFull) => self.empty_log().and_then(|()| self.write(&work)),
            outcome => outcome,
        }
    }
}

impl Database for Connection {
    fn reading<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        work(self)
    }

    fn writing(&self, work: impl Fn(&Connection) -> Result<()>) -> Result<()> {
        let transaction = self.unchecked_transaction()?;
        work(self)?;
        Ok(transaction.commit()?)
    }
}

pub(crate) fn erase(database: &impl Database, forget: &Forget, now: Timestamp) -> Result<()> {
    let selection = database.reading(|db| Selection::new(db, forget, now))?;
    for pages in selection.reworded.chunks(PAGES_AT_ONCE) {
        database.writing(|db| {
            pages.iter().try_for_each(|it| it.erase(db, forget.private_pages.contains(&it.page)))?;
            thin(db, pages.iter().map(|it| it.page))
        })?;
    }
    for clicks in selection.clicks.chunks(ROWS_AT_ONCE) {
        database.writing(|db| {
            let sql = "UPDATE visits SET query = NULL, stranded = 1, referrer = nullif(referrer, query), private = private OR ?
                WHERE page = ? AND time = ?";
            for click in clicks {
                let is_private = forget.private_queries.contains(&click.query);
                db.prepare_cached(sql)?.execute((is_private, click.page.0, click.time.as_millisecond()))?;
            }
            thin(db, clicks.iter().map(|click| click.page))
        })?;
    }
    for visits in selection.visits.chunks(ROWS_AT_ONCE) {
        database.writing(|db| delete_visits(db, visits, forget.cause, now))?;
    }
    for (table, selected) in &selection.rows {
        for selected in selected.chunks(ROWS_AT_ONCE) {
            database.writing(|db| {
                let key = key_columns(db, table.name)?.join(" = ? AND ");
                let mut delete = db.prepare(&format!("DELETE FROM {} WHERE {key} = ?", table.name))?;
                selected.iter().try_for_each(|row| delete.execute(params_from_iter(&row.key)).map(drop))?;
                thin(db, selected.iter().flat_map(|row| row.refers_to.iter().copied()))
            })?;
        }
    }
    database.writing(|db| {
        // The topic goes, and its place in the engine's budget stays spent.
        for topic in &forget.topics {
            db.execute("UPDATE disclosures SET topic = NULL WHERE topic = ?", [topic])?;
        }
        for &span in &selection.tombstones.spans {
            db.execute("UPDATE disclosures SET topic = NULL WHERE time BETWEEN ? AND ?", span)?;
        }
        TABLES.iter().filter_map(|table| table.erase).try_for_each(|erase| erase(db, &selection.tombstones))?;
        thin(db, selection.named.keys().copied())
    })?;
    settle_pages(database, &selection, now)
}

fn thin(db: &Connection, mut pages: impl Iterator<Item = PageId>) -> Result<()> {
    let mut note = db.prepare_cached("INSERT OR IGNORE INTO thinned_pages VALUES (?)")?;
    Ok(pages.try_for_each(|page| note.execute([page.0]).map(drop))?)
}

fn delete_visits(db: &Connection, visits: &[SelectedVisit], cause: Cause, now: Timestamp) -> Result<()> {
    let mut delete = db.prepare_cached("DELETE FROM visits WHERE page = ? AND time = ?")?;
    for visit in visits {
        delete.execute((visit.page.0, visit.time.as_millisecond()))?;
    }
    // The forget's own tombstone ends now, and would not keep these out.
    let ahead: Vec<_> = visits.iter().filter(|it| it.time > now).map(|it| Tombstone::Visit(it.time)).collect();
    if cause == Cause::Asked && !ahead.is_empty() {
        add_tombstones(db, &ahead)?;
    }
    let mut pages: Vec<_> = visits.iter().flat_map(|it| it.refers_to.into_iter().flatten().chain([it.page])).collect();
    pages.sort_unstable();
    pages.dedup();
    thin(db, pages.into_iter())
}

/// Deletes the thinned pages that nothing needs any more, and counts the others' visits again.
fn settle_pages(database: &impl Database, selection: &Selection, now: Timestamp) -> Result<()> {
    // The newest first, so that a version is settled before its page.
    let sql = "SELECT page FROM thinned_pages ORDER BY page DESC";
    let thinned = database.reading(|db| rows(db, sql, [], |row| row.get(0).map(PageId)))?;
    let mut followers: HashMap<PageId, Vec<(u32, i64)>> = HashMap::new();
    let sql = "SELECT referrer, page, time FROM visits WHERE referrer IN (SELECT page FROM thinned_pages)";
    for (referrer, page, time) in database.reading(|db| rows(db, sql, [], |row| row.try_into()))? {
        followers.entry(PageId(referrer)).or_default().push((page, time));
    }
    let needs = TABLES.iter().flat_map(|table| table.pages.iter().map(|&column| (table.name, column)));
    let needs = needs.chain(["page", "query", "version"].map(|column| ("visits", column)));
    let unneeded: String =
        needs.map(|(table, column)| format!(" AND NOT EXISTS (SELECT 1 FROM {table} WHERE {column} = ?1)")).collect();
    // A page that was read goes with its last visit. One that is known only as a referrer stays while it is one.
    let delete = format!("DELETE FROM pages WHERE id = ?1 AND NOT (?2 AND provisional = ?3 AND title = '') {unneeded}");
    for pages in thinned.chunks(PAGES_AT_ONCE) {
        database.writing(|db| {
            for &page in pages {
                let followers = followers.get(&page).map_or(&[][..], Vec::as_slice);
                let is_referrer = !followers.is_empty() && !selection.named.contains_key(&page);
                if db.prepare_cached(&delete)?.execute((page.0, is_referrer, Provenance::Unconfirmed))? == 0 {
                    revert_if_unread(db, page)?;
                    recount(db, &[page], now)?;
                } else {
                    let mut cut = db.prepare_cached("UPDATE visits SET referrer = NULL WHERE page = ? AND time = ?")?;
                    followers.iter().try_for_each(|&visit| cut.execute(visit).map(drop))?;
                }
                db.prepare_cached("DELETE FROM thinned_pages WHERE page = ?")?.execute([page.0])?;
            }
            Ok(())
        })?;
    }
    Ok(())
}
