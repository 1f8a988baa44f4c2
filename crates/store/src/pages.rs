//! Reads pages and queries back.

use jiff::Timestamp;
use privet_model::{Embedding, Fading, Fingerprint, PageId, Scored, SiteKey, TopicId};
use rusqlite::{Connection, OptionalExtension, Row};

use crate::wording::Provenance;
use crate::{Result, Store, rows, time_at};

/// The little that is held in memory about every page.
#[derive(Debug, Clone)]
pub struct PageFacts {
    pub id: PageId,
    pub fingerprint: Fingerprint,
    pub site: SiteKey,
    pub is_query: bool,
    /// Of the visits that are neither private, nor clicks, nor to an earlier version.
    pub weight: f64,
    pub private_weight: f64,
    pub visit_count: u32,
    /// Private by its site, a word or one of the user's own topics.
    pub withheld: bool,
    /// Known only from clicks, private visits or links.
    pub provisional: bool,
    /// Waits for the classifier.
    pub pending: bool,
    pub foreign: bool,
    pub topics: Box<[Scored]>,
    pub suspects: Box<[TopicId]>,
    pub doubts: Box<[TopicId]>,
    pub certainty: f32,
    pub clicks: Box<[Click]>,
    pub earlier: Box<[EarlierVisit]>,
}

/// A visit from when the page had another title. It is public only as long as that version is.
#[derive(Debug, Clone, Copy)]
pub struct EarlierVisit {
    pub version: PageId,
    pub time: Timestamp,
    pub weight: f64,
}

/// A visit from a results page. It is public only as long as its query is.
#[derive(Debug, Clone, Copy)]
pub struct Click {
    pub query: PageId,
    /// 0 once the user has rejected the page for this query.
    pub weight: f64,
    pub private: bool,
}

#[derive(Debug, Clone)]
pub struct StoredPage {
    pub id: PageId,
    pub url: String,
    /// For a query, its text.
    pub title: String,
    pub text: String,
    pub is_query: bool,
    pub last_visit: Timestamp,
    pub revision: i64,
    /// Missing until the page is classified.
    pub embedding: Option<Embedding>,
}

/// How many characters of a page's text to read.
#[derive(Debug, Clone, Copy)]
pub struct TextWanted(pub u32);

impl TextWanted {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(i32::MAX as u32);
}

const FACTS: &str =
    "SELECT id, fingerprint, is_query, weight, private_weight, visit_count, withheld, provisional, pending,
    is_foreign, topics, suspects, site, doubts, certainty FROM pages";
const CLICKS: &str = "SELECT page, time, query, private,
    iif(EXISTS (SELECT 1 FROM rejections r WHERE r.query = visits.query AND r.page = visits.page), 0, interest)
    FROM visits INDEXED BY clicks_by_page WHERE query IS NOT NULL";
const EARLIER: &str =
    "SELECT page, time, version, interest FROM pages CROSS JOIN visits ON version = id WHERE NOT private";

/// Parameter 1 is the [`TextWanted`].
pub(crate) const PAGES: &str =
    "SELECT id, url, title, iif(?1 = 0, NULL, (SELECT substr(text, 1, ?1) FROM texts WHERE page = id)),
    is_query, last_visit, revision, (SELECT vector FROM vectors WHERE page = id) FROM pages";

pub(crate) fn stored_page(row: &Row) -> rusqlite::Result<StoredPage> {
    Ok(StoredPage {
        id: PageId(row.get(0)?),
        url: row.get(1)?,
        title: row.get(2)?,
        text: row.get::<_, Option<String>>(3)?.unwrap_or_default(),
        is_query: row.get(4)?,
        last_visit: time_at(row, 5)?,
        revision: row.get(6)?,
        embedding: row.get_ref(7)?.as_blob_or_null()?.map(Embedding::from_bytes),
    })
}

pub(crate) fn page_id(db: &Connection, fingerprint: Fingerprint) -> Result<Option<PageId>> {
    let mut select = db.prepare_cached("SELECT id FROM pages WHERE fingerprint = ?")?;
    Ok(select.query_row([fingerprint.0], |row| row.get(0).map(PageId)).optional()?)
}

impl Store {
    pub fn page_id(&self, fingerprint: Fingerprint) -> Result<Option<PageId>> {
        self.read(|db| page_id(db, fingerprint))
    }

    /// In the order asked for; pages that are gone are left out.
    pub fn pages(&self, ids: &[PageId], text: TextWanted) -> Result<Vec<StoredPage>> {
        self.read(|db| {
            let _snapshot = db.unchecked_transaction()?;
            let mut select = db.prepare_cached(&format!("{PAGES} WHERE id = ?2"))?;
            let found =
                ids.iter().filter_map(|id| select.query_row((text.0, id.0), stored_page).optional().transpose());
            Ok(found.collect::<rusqlite::Result<_>>()?)
        })
    }

    /// Past queries that start with `prefix`, most used first.
    pub fn queries_starting(&self, prefix: &str, limit: u32) -> Result<Vec<(PageId, String)>> {
        let sql = "SELECT id, title FROM (
                SELECT id, title, weight FROM pages INDEXED BY queries_by_text
                WHERE is_query AND title >= ?1 COLLATE NOCASE AND title < ?1 || char(1114111) COLLATE NOCASE LIMIT 1000
            ) WHERE weight > 0 ORDER BY weight DESC LIMIT ?2";
        self.read(|db| rows(db, sql, (prefix, limit), |row| Ok((PageId(row.get(0)?), row.get(1)?))))
    }

    /// Hands over the facts of every page, in the order of their ids.
    pub fn all_facts(&self, now: Timestamp, mut each: impl FnMut(PageFacts)) -> Result<()> {
        self.read(|db| {
            let _snapshot = db.unchecked_transaction()?;
            let mut clicks =
                rows(db, &format!("{CLICKS} ORDER BY page, time"), [], |row| click(row, now))?.into_iter().peekable();
            let sql = format!("{EARLIER} AND version_of NOTNULL ORDER BY page, time");
            let mut earlier = rows(db, &sql, [], |row| earlier_visit(row, now))?.into_iter().peekable();
            let mut select = db.prepare(&format!("{FACTS} ORDER BY id"))?;
            for facts in select.query_map([], |row| self.facts_of(row))? {
                let mut facts = facts?;
                facts.clicks = std::iter::from_fn(|| clicks.next_if(|(page, _)| *page == facts.id))
                    .map(|(_, click)| click)
                    .collect();
                facts.earlier = std::iter::from_fn(|| earlier.next_if(|(page, _)| *page == facts.id))
                    .map(|(_, visit)| visit)
                    .collect();
                each(facts);
            }
            Ok(())
        })
    }

    pub fn facts(&self, ids: &[PageId], now: Timestamp) -> Result<Vec<PageFacts>> {
        self.read(|db| {
            let _snapshot = db.unchecked_transaction()?;
            let mut select = db.prepare_cached(&format!("{FACTS} WHERE id = ?"))?;
            let mut clicks = db.prepare_cached(&format!("{CLICKS} AND page = ? ORDER BY time"))?;
            let mut earlier = db.prepare_cached(&format!("{EARLIER} AND version_of = ? ORDER BY time"))?;
            let mut found = Vec::with_capacity(ids.len());
            for id in ids {
                if let Some(mut facts) = select.query_row([id.0], |row| self.facts_of(row)).optional()? {
                    facts.clicks =
                        clicks.query_map([id.0], |row| Ok(click(row, now)?.1))?.collect::<rusqlite::Result<_>>()?;
                    let visits = earlier.query_map([id.0], |row| Ok(earlier_visit(row, now)?.1))?;
                    facts.earlier = visits.collect::<rusqlite::Result<_>>()?;
                    found.push(facts);
                }
            }
            Ok(found)
        })
    }

    fn facts_of(&self, row: &Row) -> rusqlite::Result<PageFacts> {
        Ok(PageFacts {
            id: PageId(row.get(0)?),
            fingerprint: Fingerprint(row.get(1)?),
            site: SiteKey::of(row.get_ref(12)?.as_str()?),
            is_query: row.get(2)?,
            weight: row.get(3)?,
            private_weight: row.get(4)?,
            visit_count: row.get(5)?,
            withheld: row.get(6)?,
            provisional: row.get::<_, Provenance>(7)? != Provenance::PublicVisit,
            pending: row.get(8)?,
            foreign: row.get(9)?,
            topics: self.numbers.unpack_topics(row.get_ref(10)?.as_blob()?),
            suspects: self.numbers.unpack_suspects(row.get_ref(11)?.as_blob()?),
            doubts: self.numbers.unpack_suspects(row.get_ref(13)?.as_blob()?),
            certainty: row.get(14)?,
            clicks: Box::default(),
            earlier: Box::default(),
        })
    }
}

fn earlier_visit(row: &Row, now: Timestamp) -> rusqlite::Result<(PageId, EarlierVisit)> {
    let time = time_at(row, 1)?;
    let weight = Fading::weight(time.min(now), row.get(3)?);
    Ok((PageId(row.get(0)?), EarlierVisit { version: PageId(row.get(2)?), time, weight }))
}

fn click(row: &Row, now: Timestamp) -> rusqlite::Result<(PageId, Click)> {
    let weight = Fading::weight(time_at(row, 1)?.min(now), row.get(4)?);
    Ok((PageId(row.get(0)?), Click { query: PageId(row.get(2)?), weight, private: row.get(3)? }))
}
