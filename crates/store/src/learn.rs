//! Writes visits.
//!
//! A private visit must not alter a public page, or it could change what is sent. So it adds to a weight of its own,
//! and its title and text stand only until a public visit brings others.
//!
//! A page has its newest title. A visit made under quite another was to something else, which is no longer there to be
//! judged, so that visit is private.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::atomic::Ordering;

use jiff::Timestamp;
use privet_model::text::clip;
use privet_model::{Address, Embedding, Fading, PageId, Visit, Wording};
use rusqlite::{Connection, OptionalExtension};

use crate::page_rows::{Row, Rows};
use crate::titles::have_one_subject;
use crate::{Result, Store};

const LONGEST_TITLE: usize = 2_000;
const LONGEST_TEXT: usize = 200_000;
/// The browser's own record of a page that was opened from a results page follows the click within this time.
const CLICK_ECHO_MS: i64 = 60_000;
/// This many visits share a transaction in any case.
const UNDIVIDED: usize = 1_000;
/// In `pages.provisional`.
const LABELLED: u8 = 2;

/// Whether the user's rules make a page private, whatever its topics.
pub trait Judge {
    fn withholds(&self, address: &Address, title: &str, text: &str, embedding: Option<&Embedding>) -> bool;
}

#[derive(Debug, Default)]
pub struct Learned {
    /// For each visit, its page and whether the visit is new.
    pub visits: Vec<(PageId, bool)>,
    /// Every row that was written, referrers included.
    pub touched: Vec<PageId>,
}

impl Store {
    /// The addresses are already [`Address::without_secrets`]. A visit that is known adds nothing, but its
    /// engagement and interest are updated if it carries an engagement.
    ///
    /// Many visits are written in several transactions if a search waits to write its ledger entry. Nothing may be
    /// erased meanwhile.
    pub fn learn(&self, visits: &[Visit], judge: &dyn Judge, now: Timestamp) -> Result<Learned> {
        let mut learned = Learned { visits: vec![(PageId(0), false); visits.len()], touched: Vec::new() };
        let mut rows = Rows::default();
        let mut order: Vec<_> = (0..visits.len()).collect();
        if visits.len() > UNDIVIDED {
            self.make_room()?;
            // New pages first, then the others by their rows, so that each transaction writes one part of the tables.
            let pages = self.read(|db| {
                let _snapshot = db.unchecked_transaction()?;
                visits
                    .iter()
                    .map(|visit| Ok(rows.find(db, &visit.address)?.map(|row| row.id)))
                    .collect::<Result<Vec<_>>>()
            })?;
            order.sort_by_key(|&index| pages[index]);
        }
        let mut order = order.into_iter();
        while order.len() > 0 {
            self.write(|db| {
                let mut batch = Batch::new(db, judge, now, &mut rows)?;
                for (count, index) in (1..).zip(order.by_ref()) {
                    learned.visits[index] = batch.add(&visits[index])?;
                    if count >= UNDIVIDED && self.queued.load(Ordering::Relaxed) > 0 {
                        break;
                    }
                }
                batch.finish().map(|touched| learned.touched.extend(touched))
            })?;
        }
        learned.touched.sort_unstable();
        learned.touched.dedup();
        Ok(learned)
    }

    /// Gives a page or a query a row without counting a visit, so that other rows can refer to it.
    pub fn mention(
        &self,
        address: &Address,
        title: &str,
        text: &str,
        judge: &dyn Judge,
        now: Timestamp,
    ) -> Result<PageId> {
        self.write(|db| {
            let mut rows = Rows::default();
            let mut batch = Batch::new(db, judge, now, &mut rows)?;
            let page = batch.page(address)?;
            batch.describe(&page, address, (title, text), Source::Private, now)?;
            Ok(page.id)
        })
    }
}

#[derive(Clone)]
struct PageRow {
    id: PageId,
    is_query: bool,
    provisional: bool,
    /// Its title is a bookmark's name.
    is_labelled: bool,
    title: Rc<str>,
    has_clicks: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Visit(Wording),
    Click,
    Private,
}

#[derive(Default)]
struct Growth {
    weight: f64,
    private_weight: f64,
    visits: u32,
    last_visit: i64,
}

struct Batch<'a, 'v> {
    db: &'a Connection,
    judge: &'a dyn Judge,
    now: Timestamp,
    revision: i64,
    growth: BTreeMap<PageId, Growth>,
    revised: Vec<PageId>,
    /// When each page last changed its subject.
    retitled: BTreeMap<PageId, i64>,
    rows: &'a mut Rows<'v>,
    /// As this transaction has read them.
    pages: HashMap<PageId, PageRow>,
}

impl<'a, 'v> Batch<'a, 'v> {
    fn new(db: &'a Connection, judge: &'a dyn Judge, now: Timestamp, rows: &'a mut Rows<'v>) -> Result<Self> {
        let revision =
            db.prepare_cached("SELECT ifnull(max(revision), 0) FROM pages")?.query_row([], |row| row.get(0))?;
        Ok(Self {
            db,
            judge,
            now,
            revision,
            growth: BTreeMap::new(),
            revised: Vec::new(),
            retitled: BTreeMap::new(),
            rows,
            pages: HashMap::new(),
        })
    }

    fn add(&mut self, visit: &'v Visit) -> Result<(PageId, bool)> {
        let page = self.page(&visit.address)?;
        let time = visit.time.as_millisecond();
        let referrer = visit.referrer.as_ref().map(|referrer| self.referrer(referrer, page.id, time));
        let referrer = referrer.transpose()?.flatten();
        let (query, private) = match referrer.as_ref().filter(|referrer| referrer.is_query && !page.is_query) {
            Some(query) => (Some(query.id.0), visit.private),
            None if !page.has_clicks => (None, visit.private),
            None => self
                .echoed_click(page.id, time)?
                .map_or((None, visit.private), |(query, private)| (Some(query), private || visit.private)),
        };
        let engagement = visit.engagement;
        let (ticks, scrolls, copied) =
            (engagement.map(|r| r.ticks), engagement.map(|r| r.scrolls), engagement.map(|r| r.copied));
        let is_new = 1
            == self.db.prepare_cached("INSERT OR IGNORE INTO visits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(
                (
                    page.id.0,
                    time,
                    referrer.map(|referrer| referrer.id.0),
                    query,
                    private,
                    visit.interest,
                    visit.seconds_open,
                    ticks,
                    scrolls,
                    copied,
                ),
            )?;
        if query.is_some() {
            self.pages.remove(&page.id);
        }
        let growth = self.growth.entry(page.id).or_default();
        if is_new {
            let weight = if query.is_some() { 0.0 } else { Fading::weight(visit.time.min(self.now), visit.interest) };
            *(if private { &mut growth.private_weight } else { &mut growth.weight }) += weight;
            growth.visits += 1;
            growth.last_visit = growth.last_visit.max(time);
        } else if engagement.is_some() {
            let sql = "UPDATE visits SET interest = ?, ticks = ?, scrolls = ?, copied = ? WHERE page = ? AND time = ?";
            self.db.prepare_cached(sql)?.execute((visit.interest, ticks, scrolls, copied, page.id.0, time))?;
            self.revised.push(page.id);
        }
        if is_new || engagement.is_some() || (page.title.is_empty() && self.may_fill_title(&page, time)?) {
            let source = if private {
                Source::Private
            } else if query.is_some() {
                Source::Click
            } else {
                Source::Visit(visit.wording)
            };
            self.describe(&page, &visit.address, (&visit.title, &visit.text), source, visit.time)?;
        }
        Ok((page.id, is_new))
    }

    /// Browsers give every visit the page's newest title, which may have been forgotten with the newest visit.
    fn may_fill_title(&self, page: &PageRow, time: i64) -> Result<bool> {
        let sql = "SELECT provisional OR described <= ? FROM pages WHERE id = ?";
        Ok(self.db.prepare_cached(sql)?.query_row((time, page.id.0), |row| row.get(0))?)
    }

    fn echoed_click(&self, page: PageId, time: i64) -> Result<Option<(u32, bool)>> {
        let sql = "SELECT query, private FROM visits INDEXED BY clicks_by_page
            WHERE query IS NOT NULL AND page = ? AND time BETWEEN ? AND ? ORDER BY private DESC, time DESC";
        let around = (page.0, time - CLICK_ECHO_MS, time + CLICK_ECHO_MS);
        Ok(self.db.prepare_cached(sql)?.query_row(around, |row| Ok((row.get(0)?, row.get(1)?))).optional()?)
    }

    /// A visit that is already known must not bring back a referrer that was forgotten.
    fn referrer(&mut self, address: &'v Address, page: PageId, time: i64) -> Result<Option<Row>> {
        let known = self.rows.find(self.db, address)?;
        let sql = "SELECT 1 FROM visits WHERE page = ? AND time = ?";
        if known.is_some() || self.db.prepare_cached(sql)?.exists((page.0, time))? {
            return Ok(known);
        }
        self.new_row(address).map(Some)
    }

    fn page(&mut self, address: &'v Address) -> Result<PageRow> {
        let Row { id, is_query } = self.rows.find(self.db, address)?.map_or_else(|| self.new_row(address), Ok)?;
        if let Some(page) = self.pages.get(&id) {
            return Ok(page.clone());
        }
        let sql = "SELECT provisional, title,
            EXISTS (SELECT 1 FROM visits INDEXED BY clicks_by_page WHERE query IS NOT NULL AND page = id)
            FROM pages WHERE id = ?";
        let page = self.db.prepare_cached(sql)?.query_row([id.0], |row| {
            let (provisional, is_labelled) = (row.get(0)?, row.get::<_, u8>(0)? == LABELLED);
            Ok(PageRow { id, is_query, provisional, is_labelled, title: row.get(1)?, has_clicks: row.get(2)? })
        })?;
        self.pages.insert(id, page.clone());
        Ok(page)
    }

    fn new_row(&mut self, address: &'v Address) -> Result<Row> {
        let query = address.search_terms();
        let (is_query, title) = (query.is_some(), query.unwrap_or_default());
        let withheld = self.judge.withholds(address, &title, "", None);
        self.revision += 1;
        let sql = "INSERT INTO pages (fingerprint, is_query, withheld, revision, site, url, title) VALUES (?, ?, ?, ?, ?, ?, ?)";
        self.db.prepare_cached(sql)?.execute((
            self.rows.fingerprint(address),
            is_query,
            withheld,
            self.revision,
            address.site(),
            address.as_str(),
            &title,
        ))?;
        let id = PageId(self.db.last_insert_rowid() as u32);
        self.growth.entry(id).or_default();
        Ok(Row { id, is_query })
    }

    fn describe(
        &mut self,
        page: &PageRow,
        address: &Address,
        (title, text): (&str, &str),
        source: Source,
        time: Timestamp,
    ) -> Result<()> {
        let is_open = page.provisional && !page.is_labelled;
        let (may_speak, provisional) = match source {
            Source::Visit(Wording::Label) => (is_open, LABELLED),
            Source::Visit(_) => (true, 0),
            Source::Click => (is_open, 1),
            Source::Private => (is_open && page.title.is_empty(), 1),
        };
        let says_nothing_new = !page.provisional && text.is_empty() && *title == *page.title;
        if !may_speak || page.is_query || says_nothing_new {
            return Ok(());
        }
        let (title, mut text) = (address.title_to_keep(clip(title, LONGEST_TITLE)), clip(text, LONGEST_TEXT).trim());
        let first_public = page.provisional && matches!(source, Source::Visit(_));
        if !first_public && text.is_empty() && (title.is_empty() || *title == *page.title) {
            return Ok(());
        }
        let mut select = self.db.prepare_cached("SELECT text FROM texts WHERE page = ?")?;
        let known_text: String = select.query_row([page.id.0], |row| row.get(0)).optional()?.unwrap_or_default();
        let mut title = if title.is_empty() && !first_public { &*page.title } else { &*title };
        let time = time.as_millisecond();
        let newest = if page.provisional { time } else { self.newest_public_visit(page.id)?.max(time) };
        let mut starts_afresh = first_public;
        if time < newest {
            if !page.title.is_empty() && !have_one_subject(title, &page.title) {
                return self.set_apart(page.id, time..=time);
            }
            // An older visit only fills gaps.
            title = if page.title.is_empty() { title } else { &page.title };
            text = if known_text.is_empty() { text } else { &known_text };
        } else if !page.provisional && !have_one_subject(&page.title, title) {
            self.retitled.insert(page.id, time);
            starts_afresh = true;
        }
        let says_less = text.is_empty() || (source == Source::Visit(Wording::Summary) && !known_text.is_empty());
        let text = if says_less && !starts_afresh { &known_text } else { text };
        if !first_public && *title == *page.title && text == known_text {
            return Ok(());
        }
        if text.is_empty() && !known_text.is_empty() {
            self.db.prepare_cached("DELETE FROM texts WHERE page = ?")?.execute([page.id.0])?;
        } else if text != known_text {
            self.db.prepare_cached("REPLACE INTO texts VALUES (?, ?)")?.execute((page.id.0, text))?;
        }
        self.revision += 1;
        let sql =
            "UPDATE pages SET title = ?, url = iif(provisional, ?, url), provisional = ?, revision = ?, pending = 1,
            withheld = withheld OR ?, described = ? WHERE id = ?";
        let withheld = self.judge.withholds(address, title, text, None);
        self.pages.remove(&page.id);
        self.db.prepare_cached(sql)?.execute((
            title,
            address.as_str(),
            provisional,
            self.revision,
            withheld,
            newest,
            page.id.0,
        ))?;
        Ok(())
    }

    fn newest_public_visit(&self, page: PageId) -> Result<i64> {
        let sql = "SELECT time FROM visits WHERE page = ? AND query IS NULL AND NOT private ORDER BY time DESC LIMIT 1";
        Ok(self.db.prepare_cached(sql)?.query_row([page.0], |row| row.get(0)).optional()?.unwrap_or(i64::MIN))
    }

    /// Makes these visits private. A click goes by its query.
    fn set_apart(&mut self, page: PageId, times: RangeInclusive<i64>) -> Result<()> {
        let sql =
            "UPDATE visits SET private = 1 WHERE page = ? AND time BETWEEN ? AND ? AND query IS NULL AND NOT private";
        self.db.prepare_cached(sql)?.execute((page.0, times.start(), times.end()))?;
        self.revised.push(page);
        Ok(())
    }

    fn finish(mut self) -> Result<Vec<PageId>> {
        for (page, time) in std::mem::take(&mut self.retitled) {
            self.set_apart(page, i64::MIN..=time - 1)?;
        }
        self.revised.sort_unstable();
        self.revised.dedup();
        let mut grow = self.db.prepare_cached(
            "UPDATE pages SET weight = weight + ?, private_weight = private_weight + ?, visit_count = visit_count + ?,
             last_visit = max(last_visit, ?) WHERE id = ?",
        )?;
        for (id, growth) in self.growth.iter().filter(|(_, growth)| growth.visits > 0) {
            grow.execute((growth.weight, growth.private_weight, growth.visits, growth.last_visit, id.0))?;
        }
        recount(self.db, &self.revised, self.now)?;
        Ok(self.growth.into_keys().collect())
    }
}

/// Sums the pages' visits again, after some were changed or removed.
pub(crate) fn recount(db: &Connection, pages: &[PageId], now: Timestamp) -> Result<()> {
    let mut update = db.prepare_cached(
        "UPDATE pages SET (weight, private_weight, visit_count, last_visit) = (
            SELECT total(visit_weight(min(time, ?2), interest)) FILTER (WHERE query IS NULL AND NOT private),
                   total(visit_weight(min(time, ?2), interest)) FILTER (WHERE query IS NULL AND private),
                   count(*), ifnull(max(time), 0)
            FROM visits WHERE page = ?1
        ) WHERE id = ?1",
    )?;
    for page in pages {
        update.execute((page.0, now.as_millisecond()))?;
    }
    Ok(())
}
