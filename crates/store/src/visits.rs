//! Reads visits back, and keeps what the user said of a query's results.

use jiff::Timestamp;
use privet_model::{Engagement, Fingerprint, PageId};
use rusqlite::Row;

use crate::{Result, Store, rows, time_at};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StoredVisit {
    pub page: PageId,
    pub time: Timestamp,
    pub referrer: Option<PageId>,
    /// The search that led here.
    pub query: Option<PageId>,
    /// The page's earlier title and text, if the visit read those.
    pub version: Option<PageId>,
    /// Private in itself. Its page, its version or its query can make it private too.
    pub private: bool,
    pub interest: f32,
    pub seconds_open: Option<u32>,
    pub engagement: Option<Engagement>,
}

/// A click that was rejected has no interest. Its row stays, or the browser's record of a private click would count as
/// public.
pub(crate) const VISITS: &str = "SELECT page, time, referrer, query, private,
    iif(query NOTNULL AND EXISTS (SELECT 1 FROM rejections r WHERE r.query = visits.query AND r.page = visits.page), 0, interest),
    seconds_open, ticks, scrolls, copied, version FROM visits";

pub(crate) fn stored_visit(row: &Row) -> rusqlite::Result<StoredVisit> {
    let engagement = |ticks| Ok::<_, rusqlite::Error>(Engagement { ticks, scrolls: row.get(8)?, copied: row.get(9)? });
    Ok(StoredVisit {
        page: PageId(row.get(0)?),
        time: time_at(row, 1)?,
        referrer: row.get::<_, Option<u32>>(2)?.map(PageId),
        query: row.get::<_, Option<u32>>(3)?.map(PageId),
        version: row.get::<_, Option<u32>>(10)?.map(PageId),
        private: row.get(4)?,
        interest: row.get(5)?,
        seconds_open: row.get(6)?,
        engagement: row.get::<_, Option<u32>>(7)?.map(engagement).transpose()?,
    })
}

impl Store {
    /// Oldest first, from after the given visit.
    pub fn visits_after(&self, after: Option<(Timestamp, PageId)>, limit: u32) -> Result<Vec<StoredVisit>> {
        let (time, page) = after.map_or((i64::MIN, 0), |(time, page)| (time.as_millisecond(), page.0));
        let sql = format!("{VISITS} WHERE (time, page) > (?, ?) ORDER BY time, page LIMIT ?");
        self.read(|db| rows(db, &sql, (time, page, limit), stored_visit))
    }

    /// Newest first, from before the given visit.
    pub fn visits_before(&self, before: Option<(Timestamp, PageId)>, limit: u32) -> Result<Vec<StoredVisit>> {
        let (time, page) = before.map_or((i64::MAX, 0), |(time, page)| (time.as_millisecond(), page.0));
        let sql = format!("{VISITS} WHERE (time, page) < (?, ?) ORDER BY time DESC, page DESC LIMIT ?");
        self.read(|db| rows(db, &sql, (time, page, limit), stored_visit))
    }

    /// Newest first, without the two ends.
    pub fn visits_between(&self, from: Timestamp, until: Timestamp, limit: u32) -> Result<Vec<StoredVisit>> {
        let sql = format!("{VISITS} WHERE time > ? AND time < ? ORDER BY time DESC, page DESC LIMIT ?");
        self.read(|db| rows(db, &sql, (from.as_millisecond(), until.as_millisecond(), limit), stored_visit))
    }

    /// The pages with a visit that is private, a click, or to an earlier version. Any other visit is as its page is.
    pub fn pages_with_special_visits(&self) -> Result<Vec<PageId>> {
        let sql = "SELECT DISTINCT page FROM visits WHERE private OR query NOTNULL OR version NOTNULL";
        self.read(|db| rows(db, sql, [], |row| row.get(0).map(PageId)))
    }

    /// In no particular order.
    pub fn each_visit_to(&self, pages: &[PageId], mut each: impl FnMut(StoredVisit)) -> Result<()> {
        let sql = format!("{VISITS} WHERE page IN (SELECT value FROM json_each(?))");
        self.read(|db| {
            let mut select = db.prepare_cached(&sql)?;
            let mut visits = select.query_map([serde_json::to_string(pages)?], stored_visit)?;
            Ok(visits.try_for_each(|visit| visit.map(&mut each))?)
        })
    }

    /// Newest first.
    pub fn visits_to(&self, page: PageId, limit: u32) -> Result<Vec<StoredVisit>> {
        let sql = format!("{VISITS} WHERE page = ? ORDER BY time DESC LIMIT ?");
        self.read(|db| rows(db, &sql, (page.0, limit), stored_visit))
    }

    /// The results that were chosen for a query, the most chosen first. A bounce is no choice.
    /// Each comes with whether all its clicks were private.
    pub fn chosen_for(&self, query: PageId) -> Result<Vec<(PageId, Fingerprint, bool)>> {
        let sql = "SELECT id, fingerprint, min(private) FROM visits JOIN pages ON id = page
            WHERE query = ?1 AND id NOT IN (SELECT page FROM rejections WHERE query = ?1)
            GROUP BY id HAVING min(interest) >= 0.3 OR max(interest) > 0.5 ORDER BY total(interest) DESC, max(time) DESC LIMIT 20";
        self.read(|db| rows(db, sql, [query.0], |row| Ok((PageId(row.get(0)?), Fingerprint(row.get(1)?), row.get(2)?))))
    }

    /// In rising order.
    pub fn private_click_times(&self) -> Result<Vec<Timestamp>> {
        let sql = "SELECT time FROM visits WHERE private AND (query IS NOT NULL OR stranded) ORDER BY time";
        self.read(|db| rows(db, sql, [], |row| time_at(row, 0)))
    }

    pub fn rejected_for(&self, query: PageId) -> Result<Vec<(PageId, Fingerprint)>> {
        let sql = "SELECT id, fingerprint FROM rejections JOIN pages ON id = page WHERE query = ? ORDER BY time DESC LIMIT 50";
        self.read(|db| rows(db, sql, [query.0], |row| Ok((PageId(row.get(0)?), Fingerprint(row.get(1)?)))))
    }

    /// Remembers that the page was not meant, so that its clicks for the query count for nothing.
    pub fn reject(&self, query: PageId, page: PageId, now: Timestamp) -> Result<()> {
        let sql = "REPLACE INTO rejections VALUES (?, ?, ?)";
        self.write(|db| Ok(db.execute(sql, (query.0, page.0, now.as_millisecond())).map(drop)?))
    }

    pub fn withdraw_rejection(&self, query: PageId, page: PageId) -> Result<()> {
        let sql = "DELETE FROM rejections WHERE query = ? AND page = ?";
        self.write(|db| Ok(db.execute(sql, (query.0, page.0)).map(drop)?))
    }
}
