//! A page's earlier titles and texts. Each has a row in `pages`, so it is classified and judged like a page.

use privet_model::{Fingerprint, PageId};
use rusqlite::{Connection, OptionalExtension};

use crate::Result;
use crate::pages::page_id;
use crate::wording::{Provenance, Words};

/// The visits that a page's own words describe. A click goes by its query.
pub(crate) const READ_AS_IT_IS: &str = "version ISNULL AND query ISNULL AND NOT private";

/// The row for these words of the page. It is the same in any folder.
fn version(db: &Connection, page: PageId, (words, described): (Words, i64), withheld: bool) -> Result<PageId> {
    let own: i64 =
        db.prepare_cached("SELECT fingerprint FROM pages WHERE id = ?")?.query_row([page.0], |row| row.get(0))?;
    let fingerprint =
        Fingerprint::from_hash(blake3::hash(format!("{own}\n{}\n{}", words.title, words.text).as_bytes()));
    if let Some(known) = page_id(db, fingerprint)? {
        db.prepare_cached("UPDATE pages SET described = min(described, ?) WHERE id = ?")?
            .execute((described, known.0))?;
        return Ok(known);
    }
    let sql = "INSERT INTO pages (fingerprint, is_query, withheld, revision, site, url, title, described, version_of)
        SELECT ?, 0, ?, (SELECT max(revision) + 1 FROM pages), site, url, ?, ?, id FROM pages WHERE id = ?";
    db.prepare_cached(sql)?.execute((fingerprint.0, withheld, words.title, described, page.0))?;
    let version = PageId(db.last_insert_rowid() as u32);
    set_text(db, version, words.text)?;
    Ok(version)
}

/// Judges the page's visits of this time by these words from now on. They come with the time when they were first seen.
/// Gives their row, unless there is no such visit.
pub(crate) fn assign(
    db: &Connection,
    page: PageId,
    (from, until): (i64, i64),
    words: (Words, i64),
    withheld: impl FnOnce() -> bool,
) -> Result<Option<PageId>> {
    let meant = format!("WHERE page = ?1 AND time BETWEEN ?2 AND ?3 AND {READ_AS_IT_IS}");
    if !db.prepare_cached(&format!("SELECT 1 FROM visits {meant}"))?.exists((page.0, from, until))? {
        return Ok(None);
    }
    let version = version(db, page, words, withheld())?;
    db.prepare_cached(&format!("UPDATE visits SET version = ?4 {meant}"))?.execute((page.0, from, until, version.0))?;
    Ok(Some(version))
}

/// A page whose present words were read by no remaining visit goes back to its latest version.
pub(crate) fn revert_if_unread(db: &Connection, page: PageId) -> Result<()> {
    let sql = format!(
        "SELECT version FROM visits WHERE page = ?1 AND version NOTNULL AND EXISTS (SELECT 1 FROM pages WHERE version_of = ?1)
         AND NOT EXISTS (SELECT 1 FROM visits WHERE page = ?1 AND {READ_AS_IT_IS}) ORDER BY time DESC LIMIT 1"
    );
    let latest: Option<u32> = db.prepare_cached(&sql)?.query_row([page.0], |row| row.get(0)).optional()?;
    let Some(version) = latest else { return Ok(()) };
    set_text(db, page, &text_of(db, PageId(version))?)?;
    db.execute("DELETE FROM vectors WHERE page = ?", [page.0])?;
    db.execute(
        "UPDATE pages SET (title, withheld, topics, suspects, doubts) = (SELECT title, withheld, topics, suspects, doubts FROM pages WHERE id = ?2),
         pending = 1, provisional = ?3, revision = (SELECT max(revision) + 1 FROM pages),
         described = (SELECT max(time) FROM visits WHERE version = ?2) WHERE id = ?1",
        (page.0, version, Provenance::PublicVisit),
    )?;
    db.execute("UPDATE visits SET version = NULL WHERE version = ?", [version])?;
    Ok(db.execute("DELETE FROM pages WHERE id = ?", [version]).map(drop)?)
}

pub(crate) fn text_of(db: &Connection, page: PageId) -> Result<String> {
    let mut select = db.prepare_cached("SELECT text FROM texts WHERE page = ?")?;
    Ok(select.query_row([page.0], |row| row.get(0)).optional()?.unwrap_or_default())
}

pub(crate) fn set_text(db: &Connection, page: PageId, text: &str) -> Result<()> {
    match text {
        "" => db.prepare_cached("DELETE FROM texts WHERE page = ?")?.execute([page.0])?,
        _ => db.prepare_cached("REPLACE INTO texts VALUES (?, ?)")?.execute((page.0, text))?,
    };
    Ok(())
}
