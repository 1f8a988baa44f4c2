//! Which rows a forget takes. It only reads.

use std::collections::HashMap;

use jiff::Timestamp;
use privet_model::{Address, Fingerprint, PageId};
use rayon::prelude::*;
use rusqlite::types::Value;
use rusqlite::{Connection, Row, params_from_iter};

use super::words::Reworded;
use super::{Cause, Counted, Erased, Forget, Preview};
use crate::tables::{LEDGER, TABLES, Table, WATCHES, key_columns};
use crate::{Result, Tombstones, circles, rows, time_at};

pub(super) struct SelectedVisit {
    pub page: PageId,
    pub time: Timestamp,
    /// Its referrer, query and version.
    pub refers_to: [Option<PageId>; 3],
}

pub(super) struct SelectedRow {
    pub key: Vec<Value>,
    pub refers_to: Vec<PageId>,
}

/// A visit that stays, although the search that led to it goes.
pub(super) struct StrandedClick {
    pub page: PageId,
    pub time: Timestamp,
    pub query: PageId,
}

pub(super) struct Selection<'a> {
    forget: &'a Forget,
    now: i64,
    pub tombstones: Tombstones,
    /// The pages that are forgotten by name, each until a time.
    pub named: HashMap<PageId, i64>,
    pub reworded: Vec<Reworded>,
    /// In the order of their pages.
    pub visits: Vec<SelectedVisit>,
    pub clicks: Vec<StrandedClick>,
    pub rows: Vec<(&'static Table, Vec<SelectedRow>)>,
    shared_sites: usize,
}

impl<'a> Selection<'a> {
    pub fn new(db: &Connection, forget: &'a Forget, now: Timestamp) -> Result<Self> {
        let _snapshot = db.unchecked_transaction()?;
        let mut tombstones = Tombstones::new(&forget.tombstones);
        match forget.cause {
            Cause::Asked if !tombstones.spans.is_empty() => tombstones.spans.push((now.as_millisecond() + 1, i64::MAX)),
            Cause::Expired => tombstones.everything = None,
            _ => {}
        }
        let mut selection = Self {
            forget,
            now: now.as_millisecond(),
            shared_sites: circles::forgotten_sites(db, &tombstones)?.len(),
            tombstones,
            named: HashMap::new(),
            reworded: Vec::new(),
            visits: Vec::new(),
            clicks: Vec::new(),
            rows: Vec::new(),
        };
        if selection.tombstones.has_hashes() {
            selection.select_named(db)?;
        }
        if !selection.tombstones.spans.is_empty() {
            selection.select_reworded(db)?;
        }
        selection.select_visits(db)?;
        for table in TABLES.iter().filter(|table| table.expires || forget.cause != Cause::Expired) {
            if let Some(time) = table.time {
                selection.rows.push((table, selection.select_rows(db, table, time)?));
            }
        }
        Ok(selection)
    }

    fn reaches(&self, until: i64, time: i64) -> bool {
        time <= until || (self.forget.cause == Cause::Asked && time > self.now)
    }

    fn is_named(&self, page: PageId, time: i64) -> bool {
        self.named.get(&page).is_some_and(|&until| self.reaches(until, time))
    }

    fn select_reworded(&mut self, db: &Connection) -> Result<()> {
        let sql = "SELECT id, described,
            max(described, iif(version_of ISNULL, last_visit, (SELECT ifnull(max(time), 0) FROM visits WHERE version = id)))
            FROM pages WHERE described >= ?";
        let earliest = self.tombstones.spans.iter().map(|&(from, _)| from).min();
        for (page, described, last_seen) in rows(db, sql, [earliest], |row| row.try_into())? {
            // A row that was never described has no date, and only forgetting everything reaches it.
            let is_dated = described != 0 || self.tombstones.everything.is_some();
            if is_dated && self.tombstones.forgot_time(described) && self.tombstones.forgot_time(last_seen) {
                self.reworded.push(Reworded::new(db, PageId(page), &self.tombstones)?);
            }
        }
        Ok(())
    }

    fn select_named(&mut self, db: &Connection) -> Result<()> {
        let sql = "SELECT id, fingerprint, url FROM pages WHERE version_of ISNULL";
        let address = |row: &Row| Ok((PageId(row.get(0)?), Fingerprint(row.get(1)?), row.get::<_, String>(2)?));
        let (addresses, tombstones) = (rows(db, sql, [], address)?, &self.tombstones);
        self.named.par_extend(addresses.into_par_iter().filter_map(|(page, fingerprint, url)| {
            let until = match Address::parse(&url) {
                Ok(address) => tombstones.address_forgotten_until(fingerprint, &address),
                Err(_) => tombstones.forgotten_until(fingerprint, ""),
            };
            Some((page, until?.as_millisecond()))
        }));
        for (page, earlier) in rows(db, "SELECT page, fingerprint FROM spellings", [], |row| row.try_into())? {
            if let Some(until) = self.tombstones.forgotten_until(Fingerprint(earlier), "") {
                let latest = self.named.entry(PageId(page)).or_insert(i64::MIN);
                *latest = until.as_millisecond().max(*latest);
            }
        }
        Ok(())
    }

    /// Those that may have a visit to lose, or a click from a forgotten search. The indexes tell without reading any.
    fn pages_in_reach(&self, db: &Connection) -> Result<Vec<PageId>> {
        let page = |row: &Row| row.get(0).map(PageId);
        let mut pages = Vec::from_iter(self.named.keys().copied());
        let clicked = "SELECT page FROM visits WHERE query IN (SELECT value FROM json_each(?))";
        pages.extend(rows(db, clicked, [serde_json::to_string(&pages)?], page)?);
        pages.extend(self.forget.visits.iter().map(|&(page, _)| page));
        for &span in &self.tombstones.spans {
            pages.extend(rows(db, "SELECT DISTINCT page FROM visits WHERE time BETWEEN ? AND ?", span, page)?);
        }
        Ok(pages)
    }

    fn select_visits(&mut self, db: &Connection) -> Result<()> {
        // A forget that reaches back to the start is likely to touch most pages.
        let pages = (!self.tombstones.reach_the_start()).then(|| self.pages_in_reach(db)).transpose()?;
        let filter = if pages.is_some() { "WHERE page IN (SELECT value FROM json_each(?))" } else { "" };
        let sql = format!("SELECT page, time, referrer, query, version FROM visits {filter} ORDER BY page, time");
        let mut scan = db.prepare_cached(&sql)?;
        let mut visits = scan.query(params_from_iter(pages.as_ref().map(serde_json::to_string).transpose()?))?;
        while let Some(row) = visits.next()? {
            let (page, at, query) = (PageId(row.get(0)?), row.get(1)?, page_at(row, 3)?);
            let forgotten_query = query.filter(|&query| self.is_named(query, at));
            if self.tombstones.forgot_time(at)
                || self.is_named(page, at)
                || (self.forget.cause == Cause::Unwanted && forgotten_query.is_some())
                || (!self.forget.visits.is_empty() && self.forget.visits.contains(&(page, time_at(row, 1)?)))
            {
                let refers_to = [page_at(row, 2)?, query, page_at(row, 4)?];
                self.visits.push(SelectedVisit { page, time: time_at(row, 1)?, refers_to });
            } else if let Some(query) = forgotten_query {
                self.clicks.push(StrandedClick { page, time: time_at(row, 1)?, query });
            }
        }
        Ok(())
    }

    fn select_rows(&self, db: &Connection, table: &Table, time: &str) -> Result<Vec<SelectedRow>> {
        let key = key_columns(db, table.name)?;
        let mut columns = [&[time], table.pages].concat();
        let key_at = columns.len();
        columns.extend(key.iter().map(String::as_str));
        let more = if table.name == LEDGER { ", recipient, topics" } else { "" };
        let select = |row: &Row| {
            let time = row.get(0)?;
            let pages = (1..key_at).filter_map(|at| page_at(row, at).transpose());
            let refers_to = pages.collect::<rusqlite::Result<Vec<_>>>()?;
            let goes = self.tombstones.forgot_time(time)
                || refers_to.iter().any(|&page| self.is_named(page, time))
                || (table.name == LEDGER && self.takes_request(row, time)?);
            let key = || (key_at..columns.len()).map(|at| row.get(at)).collect::<rusqlite::Result<_>>();
            goes.then(|| Ok(SelectedRow { key: key()?, refers_to })).transpose()
        };
        let sql = format!("SELECT {}{more} FROM {}", columns.join(", "), table.name);
        Ok(rows(db, &sql, [], select)?.into_iter().flatten().collect())
    }

    /// One that named a forgotten topic, or that is about no page and went to a forgotten site, as a watch's does.
    fn takes_request(&self, row: &Row, time: i64) -> rusqlite::Result<bool> {
        let (recipient, topics) = (row.get_ref("recipient")?.as_str()?, row.get_ref("topics")?.as_str()?);
        let until = page_at(row, 1)?.is_none().then(|| self.tombstones.site_forgotten_until(recipient)).flatten();
        Ok(until.is_some_and(|until| self.reaches(until.as_millisecond(), time))
            || topics.split(' ').any(|topic| self.forget.topics.iter().any(|forgotten| forgotten == topic)))
    }

    pub fn preview(&self) -> Preview {
        let by_page = self.visits.chunk_by(|a, b| a.page == b.page);
        let mut pages: Vec<_> =
            by_page.map(|visits| (visits[0].page, (visits.last().map(|last| last.time), visits.len()))).collect();
        let unvisited = self.named.keys().filter(|page| pages.binary_search_by_key(page, |(it, _)| it).is_err());
        pages.extend(Vec::from_iter(unvisited.map(|&page| (page, (None, 0)))));
        pages.sort_unstable_by_key(|&(page, (latest, _))| (std::cmp::Reverse(latest), page));
        let counts = self.rows.iter().filter_map(|(table, rows)| Some((table.label?, rows.len())));
        let shared = ("site shared with a circle", "sites shared with a circle");
        let newer = ("newer title or text of a page that stays", "newer titles or texts of pages that stay");
        let poorer = self.reworded.iter().filter(|page| page.is_poorer).count();
        let counts = counts.chain([(shared, self.shared_sites), (newer, poorer)]).filter(|&(_, count)| count > 0);
        let ledger = self.rows.iter().filter(|(table, _)| table.name == LEDGER).map(|(_, rows)| rows.len());
        let watches = self.rows.iter().filter(|(table, _)| table.name == WATCHES).flat_map(|(_, rows)| rows);
        Preview {
            watches: watches.flat_map(|row| row.refers_to.first().copied()).collect(),
            erased: Erased { visits: self.visits.len(), pages: pages.len(), ledger_entries: ledger.sum() },
            pages: pages.into_iter().map(|(page, (_, count))| (page, count)).collect(),
            others: counts.map(|(what, count)| Counted::new(count, what)).collect(),
        }
    }
}

pub(super) fn page_at(row: &Row, column: usize) -> rusqlite::Result<Option<PageId>> {
    Ok(row.get::<_, Option<u32>>(column)?.map(PageId))
}
