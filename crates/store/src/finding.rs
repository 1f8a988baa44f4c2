//! What a search of the history reads besides the index.

use jiff::Timestamp;
use privet_model::{PageId, Sketch};

use crate::{Result, Store, rows};

impl Store {
    pub fn sites_containing(&self, part: &str) -> Result<Vec<String>> {
        self.read(|db| rows(db, "SELECT DISTINCT site FROM pages WHERE instr(site, ?)", [part], |row| row.get(0)))
    }

    /// Of every page that has an embedding, in the order of their ids.
    pub fn sketches(&self) -> Result<Vec<(PageId, Sketch)>> {
        let read = |row: &rusqlite::Row| Ok((PageId(row.get(0)?), Sketch::of(row.get_ref(1)?.as_blob()?)));
        self.read(|db| rows(db, "SELECT page, vector FROM vectors ORDER BY page", [], read))
    }

    /// The pages with a visit at `since` or later and before `until`, in the order of their ids. Each comes with the
    /// millisecond of its last visit in that time.
    pub fn visited_between(&self, since: Option<Timestamp>, until: Option<Timestamp>) -> Result<Vec<(PageId, i64)>> {
        let sql = "SELECT id, iif(last_visit < ?2, last_visit, (SELECT max(time) FROM visits WHERE page = pages.id AND time < ?2)) AS latest
            FROM pages WHERE NOT is_query AND last_visit >= ?1 AND latest >= ?1 ORDER BY id";
        let span =
            (since.map_or(i64::MIN, Timestamp::as_millisecond), until.map_or(i64::MAX, Timestamp::as_millisecond));
        self.read(|db| rows(db, sql, span, |row| Ok((PageId(row.get(0)?), row.get(1)?))))
    }
}
