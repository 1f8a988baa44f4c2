//! Pages that may be recommended: the items of followed feeds, and the links in pages that were read.

use jiff::{SignedDuration, Timestamp};
use privet_model::text::{clip, tidy};
use privet_model::{Address, Classification, Embedding, Fingerprint, PageId};
use privet_pages::feeds::Item;
use rusqlite::Row;

use crate::{Result, Store, rows, time_at};

const MOST_FEED_ITEMS: u32 = 2000;
const MOST_PAGE_LINKS: u32 = 1000;
/// A link that its source no longer has is kept for so long after it was first seen.
const KEPT: SignedDuration = SignedDuration::from_hours(30 * 24);
/// A dismissed one is kept longer, to tell what else the user does not want.
const TEACHES: SignedDuration = SignedDuration::from_hours(180 * 24);
/// In bytes.
const LONGEST_TEXT: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum LinkSource {
    /// The watched address whose feed has it.
    Feed(PageId),
    Page(PageId),
}

impl LinkSource {
    /// A link is private while this is, and is forgotten with it.
    pub fn page(self) -> PageId {
        let (Self::Feed(page) | Self::Page(page)) = self;
        page
    }
}

#[derive(Debug, Clone)]
pub struct Link {
    pub id: i64,
    pub fingerprint: Fingerprint,
    pub source: LinkSource,
    /// When it was first seen, if its source gives no time.
    pub published: Timestamp,
    pub url: String,
    pub title: String,
    pub summary: String,
    pub is_visited: bool,
    pub classification: Option<Classification>,
}

impl Store {
    /// The addresses have no secrets. It does nothing if the source is gone, and the oldest links make room.
    pub fn add_links(&self, source: LinkSource, items: &[Item], now: Timestamp) -> Result<()> {
        let (page, in_feed) = (source.page().0, matches!(source, LinkSource::Feed(_)));
        self.write(|db| {
            let untaught = "fingerprint NOT IN (SELECT fingerprint FROM dismissals WHERE time > ?1)";
            let (taught_since, kept_since) = ((now - TEACHES).as_millisecond(), (now - KEPT).as_millisecond());
            let listed = crate::calendar::json(items.iter().map(|item| Fingerprint::of(&item.address).0).collect::<Vec<_>>())?;
            db.prepare_cached(&format!(
                "DELETE FROM links WHERE seen < ?2 AND {untaught}
                 AND (NOT in_feed OR source = ?3 AND fingerprint NOT IN (SELECT value FROM json_each(?4)))"
            ))?
            .execute((taught_since, kept_since, in_feed.then_some(page), listed))?;

            let mut insert = db.prepare_cached(
                "INSERT INTO links (source, in_feed, fingerprint, seen, published, url, title, summary)
                 SELECT id, ?2, ?3, ?4, ?5, ?6, ?7, ?8 FROM pages
                 WHERE id = ?1 AND (NOT ?2 OR id IN (SELECT page FROM watched_sites))
                 ON CONFLICT DO UPDATE SET title = ?7, vector = NULL WHERE title != ?7",
            )?;
            for Item { address, title, summary, published } in items {
                let [title, summary] = [title, summary].map(|text| tidy(clip(text, LONGEST_TEXT)));
                let [seen, published] = [now, published.unwrap_or(now).min(now)].map(Timestamp::as_millisecond);
                let fingerprint = Fingerprint::of(address).0;
                insert.execute((page, in_feed, fingerprint, seen, published, address.as_str(), title, summary))?;
            }
            db.prepare_cached(&format!(
                "DELETE FROM links WHERE id IN
                 (SELECT id FROM links WHERE in_feed = ?2 AND {untaught} ORDER BY published DESC, id LIMIT -1 OFFSET ?3)"
            ))?
            .execute((taught_since, in_feed, if in_feed { MOST_FEED_ITEMS } else { MOST_PAGE_LINKS }))?;
            Ok(())
        })
    }

    /// Newest first, and those of one page in its order. The items of a feed that was stopped are left out.
    pub fn links(&self) -> Result<Vec<Link>> {
        self.links_where("NOT (in_feed AND source IN (SELECT page FROM watched_sites WHERE stopped NOTNULL))", [])
    }

    pub fn links_of(&self, source: LinkSource) -> Result<Vec<Link>> {
        self.links_where("source = ? AND in_feed = ?", (source.page().0, matches!(source, LinkSource::Feed(_))))
    }

    fn links_where(&self, condition: &str, params: impl rusqlite::Params) -> Result<Vec<Link>> {
        let sql = format!(
            "SELECT id, fingerprint, source, in_feed, published, url, title, summary, vector, topics, suspects,
                EXISTS (SELECT 1 FROM pages WHERE fingerprint = links.fingerprint AND visit_count > 0)
            FROM links WHERE {condition}"
        );
        let link = |row: &Row| {
            let topics = self.numbers.unpack_topics(row.get_ref(9)?.as_blob()?).into();
            let suspects = self.numbers.unpack_suspects(row.get_ref(10)?.as_blob()?).into();
            let embedding = row.get_ref(8)?.as_blob_or_null()?.map(Embedding::from_bytes);
            let source = PageId(row.get(2)?);
            Ok(Link {
                id: row.get(0)?,
                fingerprint: Fingerprint(row.get(1)?),
                source: if row.get(3)? { LinkSource::Feed(source) } else { LinkSource::Page(source) },
                published: time_at(row, 4)?,
                url: row.get(5)?,
                title: row.get(6)?,
                summary: row.get(7)?,
                is_visited: row.get(11)?,
                classification: embedding.map(|embedding| Classification {
                    embedding,
                    topics,
                    suspects,
                    ..Classification::default()
                }),
            })
        };
        let mut links = self.read(|db| rows(db, &sql, params, link))?;
        links.sort_unstable_by_key(|link| (std::cmp::Reverse(link.published), link.id));
        Ok(links)
    }

    /// If a title or the classifier has changed meanwhile, the link is left to be classified again.
    pub fn save_link_classifications<'a>(&self, links: impl Iterator<Item = &'a Link>, classifier: &str) -> Result<()> {
        self.write(|db| {
            if crate::meta::<String>(db, "classifier")?.as_deref() != Some(classifier) {
                return Ok(());
            }
            let sql = "UPDATE links SET vector = ?, topics = ?, suspects = ? WHERE id = ? AND title = ?";
            for link in links {
                let Some(Classification { embedding, topics, suspects, .. }) = &link.classification else { continue };
                let (topics, suspects) = (self.numbers.pack_topics(topics), self.numbers.pack_suspects(suspects));
                db.prepare_cached(sql)?.execute((embedding.to_bytes(), topics, suspects, link.id, &link.title))?;
            }
            Ok(())
        })
    }
}

impl crate::Excerpt {
    pub fn of_item(item: &Item) -> Self {
        Self::link(&item.address, &item.title, &item.summary)
    }

    /// A link without a title is judged by the words in its address.
    pub fn of_request(address: &Address) -> Self {
        let path = address.key();
        let words = path.split_once('/').map_or("", |(_, path)| path).replace(|c: char| !c.is_alphanumeric(), " ");
        Self::link(address, &tidy(&words), "")
    }
}
