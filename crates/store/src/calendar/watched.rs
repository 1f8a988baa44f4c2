use std::collections::{HashMap, HashSet};

use jiff::{SignedDuration, Timestamp};
use privet_model::{Address, Fingerprint, PageId};
use privet_pages::changes::Piece;

use super::{json, json_at};
use crate::{Result, Store, rows, time_at};

const CHANGES_KEPT: SignedDuration = SignedDuration::from_hours(30 * 24);

/// What the user wants of an address.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// Its events, its changes and its feed.
    Everything,
    OnlyFeed,
}

#[derive(Debug, Clone)]
pub struct WatchedSite {
    /// Where each crawl begins.
    pub page: PageId,
    pub url: String,
    pub since: Timestamp,
    pub checked: Option<Timestamp>,
    pub wait_until: Timestamp,
    pub trouble: Option<String>,
    /// The address of its feed, once that is known: its own, or one that the page names.
    pub feed: Option<String>,
    pub wanted: Wanted,
}

impl WatchedSite {
    /// As against a page, which may name one.
    pub fn is_feed(&self) -> bool {
        self.feed.as_ref() == Some(&self.url)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Crawled {
    /// Set where changes are followed, as is `text`.
    pub page: Option<PageId>,
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    pub text: Option<String>,
    /// Since when an error page or the like has stood in for it. The text is that from before.
    pub out_since: Option<Timestamp>,
}

#[derive(Debug, Clone)]
pub struct StoredChange {
    pub id: i64,
    pub site: PageId,
    pub page: PageId,
    pub time: Timestamp,
    pub passages: Vec<Vec<Piece>>,
}

impl Store {
    /// An address that is watched already, or was stopped lately, keeps all that was found there.
    pub fn watch(&self, addresses: &[(PageId, Address)], wanted: Wanted, now: Timestamp) -> Result<()> {
        let sql = "INSERT INTO watched_sites (page, url, since, only_feed) VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT DO UPDATE SET only_feed = ?4 AND (only_feed OR stopped NOTNULL), stopped = NULL,
                checked = iif(only_feed AND NOT ?4, NULL, checked)";
        self.write_durably(|db| {
            for (page, address) in addresses {
                db.execute(sql, (page.0, address.as_str(), now.as_millisecond(), wanted == Wanted::OnlyFeed))?;
            }
            Ok(())
        })
    }

    /// Nothing more is fetched or shown. What was found stays until [`Store::drop_stopped`].
    pub fn stop_watching(&self, site: PageId, now: Timestamp) -> Result<()> {
        let sql = "UPDATE watched_sites SET stopped = ? WHERE page = ?";
        self.write_durably(|db| Ok(db.execute(sql, (now.as_millisecond(), site.0)).map(drop)?))
    }

    /// Gives whether any that were stopped later are left.
    pub fn drop_stopped(&self, before: Timestamp) -> Result<bool> {
        let sql = "SELECT stopped FROM watched_sites WHERE stopped NOTNULL";
        let times = self.read(|db| rows(db, sql, [], |row| time_at(row, 0)))?;
        if times.iter().any(|&time| time < before) {
            self.write(|db| Ok(db.execute("DELETE FROM watched_sites WHERE stopped < ?", [before.as_millisecond()])?))?;
        }
        Ok(times.iter().any(|&time| time >= before))
    }

    /// By address, since ids depend on what else was learned.
    pub fn watched_sites(&self) -> Result<Vec<WatchedSite>> {
        let site = |row: &rusqlite::Row| {
            Ok(WatchedSite {
                page: PageId(row.get(0)?),
                url: row.get(1)?,
                since: time_at(row, 2)?,
                checked: time_at(row, 3).ok(),
                wait_until: time_at(row, 4)?,
                trouble: row.get(5)?,
                feed: row.get(6)?,
                wanted: if row.get(7)? { Wanted::OnlyFeed } else { Wanted::Everything },
            })
        };
        let sql = "SELECT page, url, since, checked, wait_until, trouble, feed, only_feed FROM watched_sites
            WHERE stopped ISNULL ORDER BY url";
        self.read(|db| rows(db, sql, [], site))
    }

    pub fn update_watched(&self, site: &WatchedSite) -> Result<()> {
        let sql = "UPDATE watched_sites SET checked = ?, wait_until = ?, trouble = ?, feed = ? WHERE page = ?";
        let values = (
            site.checked.map(Timestamp::as_millisecond),
            site.wait_until.as_millisecond(),
            &site.trouble,
            &site.feed,
            site.page.0,
        );
        self.write(|db| Ok(db.execute(sql, values).map(drop)?))
    }

    pub fn pages_of_site(&self, site: &str) -> Result<Vec<PageId>> {
        self.read(|db| {
            rows(db, "SELECT id FROM pages WHERE site = ? AND NOT is_query", [site], |row| row.get(0).map(PageId))
        })
    }

    pub fn crawled(&self, site: PageId) -> Result<HashMap<Fingerprint, Crawled>> {
        let crawled = |row: &rusqlite::Row| {
            let page = row.get::<_, Option<u32>>(1)?.map(PageId);
            Ok((
                Fingerprint(row.get(0)?),
                Crawled {
                    page,
                    etag: row.get(2)?,
                    last_modified: row.get(3)?,
                    text: row.get(4)?,
                    out_since: time_at(row, 5).ok(),
                },
            ))
        };
        let sql = "SELECT source, page, etag, last_modified, text, out_since FROM crawled WHERE site = ?";
        Ok(self.read(|db| rows(db, sql, [site.0], crawled))?.into_iter().collect())
    }

    /// A page's new state, together with how it differs from the old one.
    pub fn set_crawled(
        &self,
        site: PageId,
        source: Fingerprint,
        crawled: &Crawled,
        passages: &[Vec<Piece>],
        now: Timestamp,
    ) -> Result<()> {
        let Crawled { page, etag, last_modified, text, out_since } = crawled;
        let (page, out_since) = (page.map(|page| page.0), out_since.map(Timestamp::as_millisecond));
        self.write(|db| {
            db.execute(
                "REPLACE INTO crawled VALUES (?, ?, ?, ?, ?, ?, ?)",
                (site.0, source.0, page, etag, last_modified, text, out_since),
            )?;
            if !passages.is_empty() {
                db.execute(
                    "INSERT INTO page_changes VALUES (NULL, ?, ?, ?, ?)",
                    (site.0, page, now.as_millisecond(), json(passages)?),
                )?;
            }
            Ok(())
        })
    }

    /// Drops what is known of the pages that a whole crawl did not reach, and old changes.
    pub fn keep_crawled(&self, site: PageId, reached: &HashSet<Fingerprint>, now: Timestamp) -> Result<()> {
        let reached = json(reached.iter().map(|source| source.0).collect::<Vec<_>>())?;
        self.write(|db| {
            let sql = "DELETE FROM crawled WHERE site = ? AND source NOT IN (SELECT value FROM json_each(?))";
            db.execute(sql, (site.0, reached))?;
            Ok(db
                .execute("DELETE FROM page_changes WHERE time < ?", [(now - CHANGES_KEPT).as_millisecond()])
                .map(drop)?)
        })
    }

    /// Newest first.
    pub fn page_changes(&self, limit: u32) -> Result<Vec<StoredChange>> {
        let change = |row: &rusqlite::Row| {
            let (site, page) = (PageId(row.get(1)?), PageId(row.get(2)?));
            Ok(StoredChange { id: row.get(0)?, site, page, time: time_at(row, 3)?, passages: json_at(row, 4)? })
        };
        let sql = "SELECT * FROM page_changes WHERE site IN (SELECT page FROM watched_sites WHERE stopped ISNULL)
            ORDER BY id DESC LIMIT ?";
        self.read(|db| rows(db, sql, [limit], change))
    }

    pub fn dismiss_change(&self, id: i64) -> Result<()> {
        self.write(|db| Ok(db.execute("DELETE FROM page_changes WHERE id = ?", [id]).map(drop)?))
    }
}
