//! Gives stored pages their one address, after the rules for that have changed.
//!
//! A page stays as it is wherever joining could show what was private, or erase what was not forgotten. Every rule
//! then goes on holding for it under its old fingerprint.

use jiff::Timestamp;
use privet_model::text::words;
use privet_model::{Address, Fingerprint, PageId, SPELLING_RULES};
use rusqlite::Connection;

use crate::decisions::{COPY_DUE, tombstones_where};
use crate::learn::recount;
use crate::pages::page_id;
use crate::{Result, Store, Tombstones, rows, set_meta};

const APPLIED: &str = "spelling_rules";
/// Every column that holds a page's id, as table and column.
const REFERENCES: &str = "SELECT DISTINCT s.name, k.\"from\" FROM sqlite_schema s, pragma_foreign_key_list(s.name) k
    WHERE s.type = 'table' AND k.seq = 0 AND k.\"table\" IN ('pages', 'visits') UNION SELECT 'visits', 'referrer'";

struct Spelled {
    id: PageId,
    fingerprint: Fingerprint,
    canonical: Address,
}

impl Store {
    pub(crate) fn join_spellings_if_due(&self, now: Timestamp) -> Result<()> {
        if self.meta(APPLIED)? == Some(SPELLING_RULES) {
            return Ok(());
        }
        // The index would keep the words of the rows that go.
        if self.write_decision(|db| join_all(db, now))? { self.index.clear() } else { Ok(()) }
    }
}

/// So that its pages meet the folder's. What the folder has forgotten is erased from it before.
pub(crate) fn join_in_backup(backup: &Connection, now: Timestamp) -> Result<()> {
    let transaction = backup.unchecked_transaction()?;
    join_all(backup, now)?;
    Ok(transaction.commit()?)
}

/// Stores the choices about earlier fingerprints again, which sets off the trigger that carries them over.
pub(crate) fn carry_choices(db: &Connection) -> Result<()> {
    let sql = "REPLACE INTO main.choices SELECT * FROM main.choices WHERE subject IN (
        SELECT kind || fingerprint FROM main.spellings, (SELECT 'private_page ' AS kind UNION SELECT 'page_topic '))";
    if db.execute(sql, [])? > 0 { set_meta(db, COPY_DUE, true) } else { Ok(()) }
}

/// Returns whether any page has changed.
fn join_all(db: &Connection, now: Timestamp) -> Result<bool> {
    let read = |row: &rusqlite::Row| {
        let (id, fingerprint) = (PageId(row.get(0)?), Fingerprint(row.get(1)?));
        let stored = Address::parse(row.get_ref(2)?.as_str()?).ok();
        let canonical = stored.and_then(|stored| stored.respelled());
        let canonical = canonical.filter(|it| Fingerprint::of(it) != fingerprint && it.search_terms().is_none());
        Ok(canonical.map(|canonical| Spelled { id, fingerprint, canonical }))
    };
    let spelled = rows(
        db,
        "SELECT id, fingerprint, url FROM pages WHERE NOT is_query AND version_of ISNULL ORDER BY id",
        [],
        read,
    )?;
    let tombstones = Tombstones::new(&tombstones_where(db, "true")?);
    db.execute_batch("PRAGMA defer_foreign_keys = ON; CREATE TEMP TABLE joined (old INTEGER PRIMARY KEY, new)")?;
    let (mut changed, mut is_done) = (Vec::new(), true);
    for page in spelled.into_iter().flatten() {
        let fingerprint = Fingerprint::of(&page.canonical);
        let was_forgotten = tombstones.forgotten_until(page.fingerprint, "").is_some()
            || tombstones.forgotten_until(fingerprint, page.canonical.site()).is_some();
        let twin = page_id(db, fingerprint)?;
        is_done &= !has(db, "SELECT 1 FROM pages WHERE id = ? AND withheld AND pending", [page.id.0])?;
        if !was_forgotten && may_join(db, &page, twin)? {
            changed.push(join(db, &page, twin)?);
        }
    }
    for (table, column) in rows(db, REFERENCES, [], |row| Ok((row.get::<_, String>(0)?, row.get::<_, String>(1)?)))? {
        db.execute(
            &format!(
                "UPDATE OR IGNORE {table} SET {column} = joined.new FROM joined WHERE joined.old = {table}.{column}"
            ),
            [],
        )?;
    }
    db.execute_batch("DELETE FROM pages WHERE id IN (SELECT old FROM joined); DROP TABLE joined")?;
    recount(db, &changed, now)?;
    carry_choices(db)?;
    if is_done {
        set_meta(db, APPLIED, SPELLING_RULES)?;
    }
    Ok(!changed.is_empty())
}

fn has(db: &Connection, sql: &str, params: impl rusqlite::Params) -> Result<bool> {
    Ok(db.prepare_cached(sql)?.exists(params)?)
}

fn may_join(db: &Connection, page: &Spelled, twin: Option<PageId>) -> Result<bool> {
    let is_held = "SELECT 1 FROM pages WHERE id = ? AND (withheld OR id IN (SELECT page FROM watched_sites))";
    let chosen = |kind: &str| -> Result<[bool; 2]> {
        let of = |page: Fingerprint| has(db, "SELECT 1 FROM choices WHERE subject = ?", [format!("{kind} {}", page.0)]);
        Ok([of(page.fingerprint)?, of(Fingerprint::of(&page.canonical))?])
    };
    let [own_correction, other_correction] = chosen("page_topic")?;
    if has(db, is_held, [page.id.0])? || chosen("private_page")? == [true; 2] || other_correction {
        return Ok(false);
    }
    let Some(twin) = twin else { return Ok(true) };
    // A page is judged by its words, so one with other words may be private where the twin is not.
    let words_of = |page: PageId| -> Result<(Vec<String>, String)> {
        let sql = "SELECT title, ifnull((SELECT substr(text, 1, 400) FROM texts WHERE page = id), '') FROM pages WHERE id = ?";
        let (title, text): (String, String) = db.query_row(sql, [page.0], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok((words(&title).map(|(_, word)| word).filter(|word| !word.chars().all(char::is_numeric)).collect(), text))
    };
    let (own, other) = (words_of(page.id)?, words_of(twin)?);
    let agree = (own.0.is_empty() || other.0.is_empty() || own.0 == other.0)
        && (own.1.is_empty() || other.1.is_empty() || own.1 == other.1);
    Ok(agree && !own_correction)
}

/// Gives the page that is left. The rows that refer to the other are moved afterwards, for all pages at once.
fn join(db: &Connection, page: &Spelled, twin: Option<PageId>) -> Result<PageId> {
    let (old, new, kept) = (page.fingerprint.0, Fingerprint::of(&page.canonical).0, twin.unwrap_or(page.id));
    match twin {
        Some(twin) => {
            db.execute("INSERT INTO joined VALUES (?, ?)", (page.id.0, twin.0))?;
            let sql = "UPDATE pages SET (title, provisional, described) =
                (SELECT title, provisional, described FROM pages WHERE id = ?) WHERE id = ? AND title = ''";
            db.execute(sql, (page.id.0, twin.0))?
        }
        None => db.execute(
            "UPDATE pages SET fingerprint = ?, url = ?, site = ? WHERE id = ?",
            (new, page.canonical.as_str(), page.canonical.site(), page.id.0),
        )?,
    };
    // It is private until it has been judged under its new address and words.
    let sql =
        "UPDATE pages SET pending = 1, withheld = 1, revision = (SELECT max(revision) + 1 FROM pages) WHERE id = ?";
    db.execute(sql, [kept.0])?;
    db.execute("REPLACE INTO spellings VALUES (?, ?)", (old, kept.0))?;
    db.execute("UPDATE events SET source = ? WHERE source = ?", (new, old))?;
    db.execute("UPDATE OR IGNORE dismissals SET fingerprint = ? WHERE fingerprint = ?", (new, old))?;
    Ok(kept)
}

#[cfg(test)]
mod tests;
