//! Words that are kept from a page and forgotten by themselves: a public page can list a private event, gain a private
//! paragraph, or have one translated.

use jiff::Timestamp;
use privet_model::text::padded_words;
use privet_model::{Address, Fingerprint};
use privet_pages::changes::Piece;
use privet_pages::events::Event;
use rusqlite::{Connection, Row};

use crate::calendar::{json, json_at};
use crate::{Result, Store, Tombstones, rows, time_at};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExcerptKind {
    Event,
    /// Of a watched page's text, or of a change to it.
    Paragraph,
    Translation,
    /// A feed's item, a link in a page that was read, or an address that a crawl asked for.
    Link,
}

pub struct Excerpt {
    pub kind: ExcerptKind,
    pub address: Address,
    /// Its own words first, then any that it is shown with.
    pub texts: Vec<String>,
    /// The folded words by which it is known again on its site.
    name: String,
}

impl Excerpt {
    pub fn event(address: &Address, event: &Event, page_title: &str) -> Self {
        let texts = vec![format!("{} {}", event.title, event.place), page_title.into()];
        Self { kind: ExcerptKind::Event, address: address.clone(), texts, name: event.name() }
    }

    pub fn paragraph(address: &Address, text: &str) -> Self {
        Self {
            kind: ExcerptKind::Paragraph,
            address: address.clone(),
            texts: vec![text.into()],
            name: padded_words(text),
        }
    }

    pub fn change(address: &Address, passage: &[Piece]) -> Self {
        Self::paragraph(address, &Piece::joined(passage))
    }

    pub(crate) fn link(address: &Address, title: &str, summary: &str) -> Self {
        let texts = [title].into_iter().chain(Some(summary).filter(|summary| !summary.is_empty())).map(String::from);
        Self { kind: ExcerptKind::Link, address: address.clone(), texts: texts.collect(), name: address.key() }
    }

    pub fn translation(text: &str) -> Self {
        Self { kind: ExcerptKind::Translation, ..Self::paragraph(&Address::of_search(text), text) }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::from_hash(blake3::hash(format!("{}\n{}", self.address.site(), self.name).as_bytes()))
    }

    /// Whether this is a paragraph that has the other's words in it, and so must go when that does.
    pub fn repeats(&self, other: &Self) -> bool {
        self.kind == ExcerptKind::Paragraph
            && !other.name.trim().is_empty()
            && self.name.contains(&other.name)
            && self.address.site() == other.address.site()
    }

    /// Since the visit that found it, or since its site's watch began.
    pub fn was_forgotten(&self, tombstones: &Tombstones, since: Timestamp) -> bool {
        let with_its_page = || tombstones.forgot_page(Fingerprint::of(&self.address), "", since);
        // A feed may have the link long after it was forgotten, and so may the page of a site that was forgotten.
        let is_link_to_it = || tombstones.forgot_page(Fingerprint::of(&self.address), self.address.site(), since);
        tombstones.has_hashes()
            && ((self.kind == ExcerptKind::Link && is_link_to_it())
                || tombstones.forgot_page(self.fingerprint(), "", since)
                || (self.kind == ExcerptKind::Event && with_its_page()))
    }
}

impl Store {
    pub fn excerpts(&self) -> Result<Vec<Excerpt>> {
        let mut all = Vec::new();
        self.read(|db| {
            sift(db, |excerpt, _| {
                all.push(excerpt);
                true
            })
        })?;
        Ok(all)
    }
}

pub(crate) fn erase(db: &Connection, tombstones: &Tombstones) -> Result<()> {
    match tombstones.has_hashes() {
        true => sift(db, |excerpt, since| !excerpt.was_forgotten(tombstones, since)),
        false => Ok(()),
    }
}

/// Shows every excerpt to `keeps`, with the time since which it is kept, and deletes the others.
fn sift(db: &Connection, mut keeps: impl FnMut(Excerpt, Timestamp) -> bool) -> Result<()> {
    let sql = "SELECT id, events.url, coalesce(visit, since, 0), event, page_title FROM events LEFT JOIN watched_sites USING (page)";
    for (id, address, since, (event, title)) in kept(db, sql, |row| Ok((json_at(row, 3)?, row.get::<_, String>(4)?)))? {
        if !keeps(Excerpt::event(&address, &event, &title), since) {
            db.execute("DELETE FROM events WHERE id = ?", [id])?;
        }
    }
    // The entity tag stays, since the site would notice if it went.
    let sql = "SELECT crawled.rowid, pages.url, since, text FROM crawled JOIN pages ON id = crawled.page
        JOIN watched_sites ON watched_sites.page = crawled.site WHERE text NOTNULL";
    for (id, address, since, text) in kept(db, sql, |row| row.get::<_, String>(3))? {
        let lines: Vec<_> = text.lines().filter(|line| keeps(Excerpt::paragraph(&address, line), since)).collect();
        if lines.len() < text.lines().count() {
            db.execute("UPDATE crawled SET text = ? WHERE rowid = ?", (lines.join("\n"), id))?;
        }
    }
    let sql = "SELECT page_changes.id, url, time, passages FROM page_changes JOIN pages ON pages.id = page";
    for (id, address, time, all) in kept(db, sql, |row| json_at::<Vec<Vec<Piece>>>(row, 3))? {
        let passages: Vec<_> = all.iter().filter(|passage| keeps(Excerpt::change(&address, passage), time)).collect();
        if passages.is_empty() {
            db.execute("DELETE FROM page_changes WHERE id = ?", [id])?;
        } else if passages.len() < all.len() {
            db.execute("UPDATE page_changes SET passages = ? WHERE id = ?", (json(passages)?, id))?;
        }
    }
    let sql = "SELECT id, url, seen, title, summary FROM links";
    for (id, address, seen, (title, summary)) in
        kept(db, sql, |row| Ok((row.get::<_, String>(3)?, row.get::<_, String>(4)?)))?
    {
        if !keeps(Excerpt::link(&address, &title, &summary), seen) {
            db.execute("DELETE FROM links WHERE id = ?", [id])?;
        }
    }
    // The request for a page that has a row is about that page, and goes with it.
    let sql = "SELECT min(id), text, min(time) FROM ledger JOIN watched_sites ON about = page
        WHERE purpose = 'watch' AND text != url AND text IS NOT feed AND text NOT LIKE '%/robots.txt' GROUP BY text";
    for (id, address, first, ()) in kept(db, sql, |_| Ok(()))? {
        if !keeps(Excerpt::of_request(&address), first) {
            db.execute(
                "DELETE FROM ledger WHERE purpose = 'watch' AND text = (SELECT text FROM ledger WHERE id = ?)",
                [id],
            )?;
        }
    }
    let entry = |row: &Row| Ok((row.get::<_, i64>(0)?, time_at(row, 1)?, row.get::<_, String>(2)?));
    for (id, time, text) in rows(db, "SELECT id, time, text FROM ledger WHERE purpose = 'translation'", [], entry)? {
        if !keeps(Excerpt::translation(&text), time) {
            db.execute("DELETE FROM ledger WHERE id = ?", [id])?;
        }
    }
    Ok(())
}

/// For rows that begin with an id, an address and a time.
fn kept<T>(
    db: &Connection,
    sql: &str,
    rest: impl Fn(&Row) -> rusqlite::Result<T>,
) -> Result<impl Iterator<Item = (i64, Address, Timestamp, T)>> {
    let all = rows(db, sql, [], |row| Ok((row.get(0)?, row.get::<_, String>(1)?, time_at(row, 2)?, rest(row)?)))?;
    Ok(all.into_iter().filter_map(|(id, url, time, rest)| Some((id, Address::parse(&url).ok()?, time, rest))))
}
