//! Visits that the page script reported, whose interest is worked out again when the averages change.

use jiff::Timestamp;
use privet_model::PageId;

use crate::learn::recount;
use crate::visits::stored_visit;
use crate::{Result, Store, StoredVisit, rows, time_at};

#[derive(Debug, Clone)]
pub struct MeasuredVisit {
    pub visit: StoredVisit,
    pub site: String,
    pub words: u32,
    /// The ticks and scrolls of the page's other readers.
    pub circle: Option<(f32, f32)>,
}

impl Store {
    /// Oldest first.
    pub fn measured_between(&self, from: Timestamp, until: Timestamp) -> Result<Vec<MeasuredVisit>> {
        let sql =
            "SELECT page, time, referrer, query, private, interest, seconds_open, ticks, scrolls, copied, version,
                site, words, circle_ticks, circle_scrolls
            FROM measures CROSS JOIN visits USING (page, time) CROSS JOIN pages ON id = page
            WHERE measures.time BETWEEN ? AND ? ORDER BY measures.time, measures.page";
        self.read(|db| {
            rows(db, sql, (from.as_millisecond(), until.as_millisecond()), |row| {
                let circle = row.get::<_, Option<f32>>(13)?.zip(row.get(14)?);
                Ok(MeasuredVisit { visit: stored_visit(row)?, site: row.get(11)?, words: row.get(12)?, circle })
            })
        })
    }

    /// The time of the first one to any of these pages, or from any of these queries.
    pub fn first_measured(&self, pages: &[PageId]) -> Result<Option<Timestamp>> {
        let sql = "SELECT time FROM visits CROSS JOIN measures USING (page, time) WHERE page = ?1 OR query = ?1";
        self.read(|db| {
            if !db.query_row("SELECT EXISTS (SELECT * FROM measures)", [], |row| row.get(0))? {
                return Ok(None);
            }
            let times = pages.iter().map(|page| rows(db, sql, [page.0], |row| time_at(row, 0)));
            Ok(times.collect::<Result<Vec<_>>>()?.into_iter().flatten().min())
        })
    }

    /// Does nothing if the visit was not learned.
    pub fn measure(&self, page: PageId, time: Timestamp, words: u32, circle: Option<(f32, f32)>) -> Result<()> {
        let sql = "REPLACE INTO measures SELECT time, page, ?, ?, ? FROM visits WHERE page = ? AND time = ?";
        let (ticks, scrolls) = circle.unzip();
        self.write(|db| {
            Ok(db.prepare_cached(sql)?.execute((words, ticks, scrolls, page.0, time.as_millisecond())).map(drop)?)
        })
    }

    /// Drops a browser's own record of a visit that has been reported since. Returns whether there was one.
    pub fn drop_echo(&self, page: PageId, from: Timestamp, until: Timestamp, now: Timestamp) -> Result<bool> {
        let sql = "DELETE FROM visits WHERE page = ? AND time BETWEEN ? AND ? AND ticks ISNULL AND query ISNULL AND NOT private";
        self.write(|db| {
            let dropped = db.prepare_cached(sql)?.execute((page.0, from.as_millisecond(), until.as_millisecond()))? > 0;
            recount(db, dropped.then_some(page).as_slice(), now)?;
            Ok(dropped)
        })
    }

    /// Saves each visit's interest, and that it is private if it now is. Returns their pages.
    pub fn revise_visits(&self, visits: &[StoredVisit], now: Timestamp) -> Result<Vec<PageId>> {
        self.write(|db| {
            let sql = "UPDATE visits SET interest = ?, private = private OR ? WHERE page = ? AND time = ?";
            let mut update = db.prepare_cached(sql)?;
            for visit in visits {
                update.execute((visit.interest, visit.private, visit.page.0, visit.time.as_millisecond()))?;
            }
            let mut pages: Vec<_> = visits.iter().map(|visit| visit.page).collect();
            pages.sort();
            pages.dedup();
            recount(db, &pages, now)?;
            Ok(pages)
        })
    }
}
