//! The visits of one transaction.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use jiff::Timestamp;
use privet_model::text::clip;
use privet_model::{Address, Fading, Fingerprint, PageId, Visit};
use rusqlite::{Connection, OptionalExtension};

use super::{Judge, recount};
use crate::Result;
use crate::first_words::FirstWords;
use crate::page_rows::{Row, Rows};
use crate::versions::{assign, set_text, text_of};
use crate::wording::{Age, Arrival, Provenance, Revision, Words, revise};

const LONGEST_TITLE: usize = 2_000;
const LONGEST_TEXT: usize = 200_000;
/// The browser's own record of a page that was opened from a results page follows the click within this time.
const CLICK_ECHO_MS: i64 = 60_000;
const ADD_VISIT: &str = "INSERT OR IGNORE INTO visits (page, time, referrer, query, private, interest, seconds_open, ticks, scrolls, copied)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";

#[derive(Clone)]
pub(super) struct PageRow {
    pub id: PageId,
    is_query: bool,
    provenance: Provenance,
    title: Rc<str>,
    described: i64,
    first: Option<Rc<FirstWords>>,
    has_clicks: bool,
    has_public_visits: bool,
}

impl PageRow {
    /// Browsers give every visit the page's newest title, which may have been forgotten with the newest visit.
    fn may_fill_title(&self, time: i64) -> bool {
        self.provenance != Provenance::PublicVisit || self.described <= time
    }

    /// When its title is first known to have been seen.
    fn titled(&self) -> i64 {
        self.first.as_ref().filter(|it| it.provenance == self.provenance).map_or(self.described, |it| it.titled)
    }

    /// What is older than `described` in the words that the page keeps, once it has seen the `new` ones.
    fn first_words(
        &self,
        known_text: &str,
        new: (Words, Provenance, i64),
        kept: Words,
        described: i64,
    ) -> Option<FirstWords> {
        let (new, provenance, time) = new;
        let known_since = self.first.as_ref().and_then(|first| first.text_since).unwrap_or(self.described);
        // A weaker source's text may be a private visit's, which must not outlast a forget.
        let texts = [(known_text, self.provenance, known_since), (new.text, provenance, time)].into_iter();
        let same_texts =
            texts.filter(|&(text, source, _)| !text.is_empty() && text == kept.text && source >= provenance);
        let text_since = same_texts.map(|(_, _, since)| since).min();
        let noted = self.first.as_deref().map(|it| (&*it.title, it.provenance, it.titled));
        let titles = [(&*self.title, self.provenance, self.described), (new.title, provenance, time)].into_iter();
        let seen = titles.chain(noted).map(|(title, provenance, titled)| FirstWords {
            title: title.into(),
            provenance,
            titled,
            text_since,
        });
        FirstWords::among(seen, kept.title, described)
    }
}

#[derive(Default)]
struct Growth {
    weight: f64,
    private_weight: f64,
    visits: u32,
    last_visit: i64,
}

pub(super) struct Batch<'a, 'v> {
    db: &'a Connection,
    judge: &'a dyn Judge,
    private_searches: &'a HashSet<Fingerprint>,
    now: Timestamp,
    revision: i64,
    growth: BTreeMap<PageId, Growth>,
    revised: Vec<PageId>,
    /// For a page that has changed its subject, a time before which all its visits have their version.
    retitled: HashMap<PageId, i64>,
    rows: &'a mut Rows<'v>,
    /// As this transaction has read them.
    pages: HashMap<PageId, PageRow>,
}

impl<'a, 'v> Batch<'a, 'v> {
    pub fn new(
        db: &'a Connection,
        judge: &'a dyn Judge,
        private_searches: &'a HashSet<Fingerprint>,
        now: Timestamp,
        rows: &'a mut Rows<'v>,
    ) -> Result<Self> {
        let revision =
            db.prepare_cached("SELECT ifnull(max(revision), 0) FROM pages")?.query_row([], |row| row.get(0))?;
        Ok(Self {
            db,
            judge,
            private_searches,
            now,
            revision,
            growth: BTreeMap::new(),
            revised: Vec::new(),
            retitled: HashMap::new(),
            rows,
            pages: HashMap::new(),
        })
    }

    pub fn add(&mut self, visit: &'v Visit) -> Result<(PageId, bool)> {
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
            == self.db.prepare_cached(ADD_VISIT)?.execute((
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
            ))?;
        if query.is_some() {
            self.pages.remove(&page.id);
        }
        if self.retitled.get(&page.id).is_some_and(|&retitled| time < retitled) {
            self.retitled.remove(&page.id);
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
        if is_new || engagement.is_some() || (page.title.is_empty() && page.may_fill_title(time)) {
            let arrival = match query {
                _ if private || self.is_private_search(query)? => Arrival::Private,
                Some(_) if page.has_public_visits => Arrival::Click,
                Some(_) => Arrival::FirstClick,
                None => Arrival::Visit(visit.wording),
            };
            let words = Words { title: &visit.title, text: &visit.text };
            self.describe(&page, &visit.address, words, arrival, visit.time)?;
        }
        Ok((page.id, is_new))
    }

    fn is_private_search(&self, search: Option<u32>) -> Result<bool> {
        let Some(search) = search.filter(|_| !self.private_searches.is_empty()) else { return Ok(false) };
        let mut select = self.db.prepare_cached("SELECT fingerprint FROM pages WHERE id = ?")?;
        Ok(self.private_searches.contains(&Fingerprint(select.query_row([search], |row| row.get(0))?)))
    }

    fn has_public_visits(&self, page: PageId) -> Result<bool> {
        let mut select = self.db.prepare_cached("SELECT query FROM visits WHERE page = ? AND NOT private")?;
        for search in select.query_map([page.0], |row| row.get(0))? {
            if !self.is_private_search(search?)? {
                return Ok(true);
            }
        }
        Ok(false)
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

    pub fn page(&mut self, address: &'v Address) -> Result<PageRow> {
        let Row { id, is_query } = self.rows.find(self.db, address)?.map_or_else(|| self.new_row(address), Ok)?;
        if let Some(page) = self.pages.get(&id) {
            return Ok(page.clone());
        }
        let sql = "SELECT provisional, title, described,
            EXISTS (SELECT 1 FROM visits INDEXED BY clicks_by_page WHERE query IS NOT NULL AND page = id)
            FROM pages WHERE id = ?";
        let (provenance, title, described, has_clicks) =
            self.db.prepare_cached(sql)?.query_row([id.0], |row| row.try_into())?;
        let (first, has_public_visits) = (FirstWords::of(self.db, id)?.map(Rc::new), self.has_public_visits(id)?);
        let page = PageRow { id, is_query, provenance, title, described, first, has_clicks, has_public_visits };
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

    pub fn describe(
        &mut self,
        page: &PageRow,
        address: &Address,
        new: Words,
        by: Arrival,
        time: Timestamp,
    ) -> Result<()> {
        let time = time.as_millisecond();
        // Most visits repeat the title and bring no text, which can be told without reading the stored one.
        let adds_nothing = |title: &str, text: &str| {
            !by.supersedes(page.provenance)
                && text.is_empty()
                && (title.is_empty() || (*title == *page.title && time >= page.titled()))
        };
        let may_describe =
            by.may_describe(page.provenance, &page.title) && !(by == Arrival::Private && page.has_public_visits);
        if page.is_query || !may_describe || adds_nothing(new.title, new.text) {
            return Ok(());
        }
        let title = address.title_to_keep(clip(new.title, LONGEST_TITLE));
        let new = Words { title: &title, text: clip(new.text, LONGEST_TEXT).trim() };
        if adds_nothing(new.title, new.text) {
            return Ok(());
        }
        let known_text = text_of(self.db, page.id)?;
        let known = Words { title: &page.title, text: &known_text };
        let was_read = page.provenance == Provenance::PublicVisit;
        let newest = if was_read { self.newest_public_visit(page.id)?.max(time) } else { time };
        let first_words =
            |words, described| page.first_words(known.text, (new, by.provenance(), time), words, described);
        let words =
            match revise((known, page.provenance), new, by, if time < newest { Age::Older } else { Age::Newest }) {
                Revision::Keep => return self.note(page.id, first_words(known, page.described)),
                Revision::Earlier => return self.assign_version(page.id, address, (time, time), (new, time), None),
                Revision::Retitle(words) => {
                    let from = self.retitled.insert(page.id, time).unwrap_or(i64::MIN);
                    self.assign_version(
                        page.id,
                        address,
                        (from, time - 1),
                        (known, page.described),
                        page.first.as_deref(),
                    )?;
                    words
                }
                Revision::Replace(words) => words,
            };
        if words.text != known.text {
            set_text(self.db, page.id, words.text)?;
        }
        self.revision += 1;
        let sql = "UPDATE pages SET title = ?, url = iif(?, url, ?), provisional = ?, revision = ?, pending = 1,
            withheld = withheld OR ?, described = ? WHERE id = ?";
        let withheld = self.judge.withholds(address, words.title, words.text, None);
        let values =
            (words.title, was_read, address.as_str(), by.provenance(), self.revision, withheld, newest, page.id.0);
        self.db.prepare_cached(sql)?.execute(values)?;
        self.note(page.id, first_words(words, newest))
    }

    fn note(&mut self, page: PageId, first: Option<FirstWords>) -> Result<()> {
        self.pages.remove(&page);
        first.map_or(Ok(()), |first| first.save(self.db, page))
    }

    fn newest_public_visit(&self, page: PageId) -> Result<i64> {
        let sql = "SELECT time FROM visits WHERE page = ? AND query IS NULL AND NOT private ORDER BY time DESC LIMIT 1";
        Ok(self.db.prepare_cached(sql)?.query_row([page.0], |row| row.get(0)).optional()?.unwrap_or(i64::MIN))
    }

    fn assign_version(
        &mut self,
        page: PageId,
        address: &Address,
        times: (i64, i64),
        (words, described): (Words, i64),
        first: Option<&FirstWords>,
    ) -> Result<()> {
        let withheld = || self.judge.withholds(address, words.title, words.text, None);
        if let Some(version) = assign(self.db, page, times, (words, described), withheld)? {
            first.map_or(Ok(()), |first| first.save(self.db, version))?;
            // Its row may be new, and has taken the next revision then.
            self.revision += 1;
            self.growth.entry(version).or_default();
            self.revised.push(page);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<PageId>> {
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
