//! Adds a backup to the folder. Nothing that the folder holds is erased, whatever the backup has forgotten.
//!
//! What the folder's own forgets keep out is erased from the opened backup first, so it never reaches the database.

use std::collections::HashSet;

use jiff::Timestamp;
use privet_model::{Address, Fingerprint, PageId};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::clock::{Corrections, lies_ahead};
use crate::decisions::{LOST, tombstones_where};
use crate::forget::erase;
use crate::learn::recount;
use crate::pauses::keep_out;
use crate::spellings;
use crate::tables::{LEDGER, Restore, TABLES, Table, columns};
use crate::versions::{assign, set_text, text_of};
use crate::wording::{Description, Provenance, Revision, Words, merge};
use crate::{
    Cause, Counted, Forget, OpenBackup, Result, Store, Tombstone, Tombstones, meta, rows, set_meta, time_at, transact,
};

/// The fingerprints of restored pages that must go if they turn out private, as a JSON list.
const UNSIFTED: &str = "unsifted";
const NOTE_UNSIFTED: &str = "REPLACE INTO main.meta SELECT ?1, json_group_array(fingerprint) FROM (
    SELECT fingerprint FROM backup.pages EXCEPT SELECT fingerprint FROM main.pages
    UNION SELECT value FROM json_each((SELECT value FROM main.meta WHERE name = ?1)))";

/// The rules may differ from the backup's, so each new page is private until it has been classified and judged here.
const ADD_PAGES: &str = "
    INSERT OR IGNORE INTO main.pages (fingerprint, is_query, withheld, provisional, described, revision, site, url, title)
        SELECT fingerprint, is_query, 1, provisional, described, id + (SELECT ifnull(max(revision), 0) FROM main.pages), site, url, title
        FROM backup.pages ORDER BY id;
    CREATE TEMP TABLE ids (old INTEGER PRIMARY KEY, new INTEGER);
    INSERT INTO ids SELECT b.id, m.id FROM backup.pages b JOIN main.pages m USING (fingerprint);
    UPDATE main.pages SET version_of = page.new FROM backup.pages b JOIN ids page ON page.old = b.version_of
        WHERE b.fingerprint = pages.fingerprint;";
const ADD_TEXTS: &str =
    "INSERT INTO main.texts SELECT new, text FROM backup.texts JOIN ids ON old = page WHERE new > ?";
const ADD_VISITS: &str = "
    INSERT INTO main.visits (page, time, referrer, query, stranded, version, private, interest, seconds_open, ticks, scrolls, copied)
        SELECT new, time, (SELECT new FROM ids WHERE old = referrer), (SELECT new FROM ids WHERE old = query),
            stranded, (SELECT new FROM ids WHERE old = version), private, interest, seconds_open, ticks, scrolls, copied
        FROM backup.visits JOIN ids ON old = page WHERE true
        ON CONFLICT DO UPDATE SET private = 1 WHERE excluded.private AND NOT private";
const NEW_VISITS: &str = "SELECT count(*) FROM main.visits b JOIN main.pages ON id = page WHERE NOT EXISTS (
    SELECT 1 FROM folder.pages p JOIN folder.visits v ON v.page = p.id WHERE p.fingerprint = main.pages.fingerprint AND v.time = b.time)";

#[derive(Debug, Clone, Copy)]
pub struct RestoreOptions {
    /// Without it, private visits stay out, and new pages are [`Store::unsifted`].
    pub store_private: bool,
    /// Also what this folder has forgotten. The tombstones stay, and go on keeping imports out.
    pub bring_back: bool,
    /// The start of the retention period.
    pub oldest_kept: Timestamp,
}

/// The five counts of visits add up to those in the backup.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct RestoredHistory {
    pub visits: usize,
    pub known_visits: usize,
    /// Kept out by this folder's forgets.
    pub forgotten_visits: usize,
    /// Kept out since the folder stores nothing private.
    pub private_visits: usize,
    /// Older than the retention period.
    pub expired_visits: usize,
    pub ledger_entries: usize,
    pub others: Vec<Counted>,
    /// The backup's forgets and pauses that now keep later imports out here too.
    pub forgets: usize,
    /// Those that were not taken over, since they cover something that this folder holds.
    pub declined_forgets: usize,
}

impl Store {
    /// The history alone: the backup's choices and settings are for the caller to weigh.
    pub fn restore(&self, backup: OpenBackup, options: RestoreOptions, now: Timestamp) -> Result<RestoredHistory> {
        let mut restored = self.leave_out(&backup.db, options, now)?;
        spellings::join_in_backup(&backup.db, now)?;
        let (forgets, declined) = self.read(|db| harmless_forgets(db, &backup.db, now))?;
        self.read(|db| date_older_words(db, &backup.db))?;
        let count_forgets =
            |tombstones: &[Tombstone]| tombstones.iter().filter_map(|it| it.date()).collect::<HashSet<_>>().len();
        (restored.forgets, restored.declined_forgets) = (count_forgets(&forgets), count_forgets(&declined));

        let mut writer = self.take_writer();
        writer.execute("ATTACH ? AS backup", [backup.db.path()])?;
        let added = transact(&mut writer, |db| {
            if !options.store_private {
                db.execute(NOTE_UNSIFTED, [UNSIFTED])?;
            }
            add_history(db, &backup.db, now)?;
            for table in TABLES {
                match (add_rows(db, table)?, table.label) {
                    (count, _) if table.name == LEDGER => restored.ledger_entries = count,
                    (count @ 1.., Some(what)) => restored.others.push(Counted::new(count, what)),
                    _ => {}
                }
            }
            db.execute_batch("DROP TABLE ids")?;
            spellings::carry_choices(db)?;
            keep_out(db, &forgets, now)?;
            set_meta(db, LOST, false)
        });
        writer.execute_batch("DETACH backup")?;
        drop(writer);
        self.noting_damage(added)?;
        self.copy_decisions_if_due();
        Ok(restored)
    }

    /// Erases from the backup what must not come in, and counts its visits.
    fn leave_out(&self, backup: &Connection, options: RestoreOptions, now: Timestamp) -> Result<RestoredHistory> {
        let count = |sql| Ok::<_, crate::StoreError>(backup.query_row(sql, [], |row| row.get::<_, u32>(0))? as usize);
        let new_visits = || {
            let _in_place = self.file.read_recursive();
            backup.execute("ATTACH ? AS folder", [self.folder.join(crate::open::DATABASE).to_string_lossy()])?;
            let new = count(NEW_VISITS);
            backup.execute_batch("DETACH folder")?;
            new
        };
        let visits = |condition: &str| {
            let sql = format!("SELECT page, time FROM visits WHERE {condition}");
            rows(backup, &sql, [], |row| Ok((PageId(row.get(0)?), time_at(row, 1)?)))
        };
        let (all, new) = (count("SELECT count(*) FROM visits")?, new_visits()?);
        if options.oldest_kept > Timestamp::MIN {
            erase(backup, &Forget::new(Cause::Expired, vec![Tombstone::everything(options.oldest_kept)]), now)?;
        }
        let (recent, own) = (new_visits()?, self.read(corrected_tombstones)?);
        if !options.bring_back && !own.is_empty() {
            let (paused, mut forget) = (Tombstones::new(&own), Forget::new(Cause::Unwanted, own));
            // A pause is about one device, so it keeps out only what may have been forgotten as private.
            let singles: Vec<_> = forget.tombstones.iter().copied().filter(|it| it.date().is_none()).collect();
            let singles = Tombstones::new(&singles);
            let doubtful = visits("private OR query NOTNULL OR version NOTNULL")?;
            forget.visits.extend(doubtful.into_iter().filter(|&(_, time)| paused.was_paused(time)));
            forget.visits.extend(visits("true")?.into_iter().filter(|&(_, time)| singles.was_paused(time)));
            // By what the backup's own classifier and rules made of them.
            let private = "SELECT id FROM pages WHERE withheld OR certainty > 0.5";
            forget.private_pages.extend(rows(backup, private, [], |row| row.get(0).map(PageId))?);
            erase(backup, &forget, now)?;
        }
        let unforgotten = new_visits()?;
        if !options.store_private {
            let visits = visits("private")?.into_iter().collect();
            erase(backup, &Forget { visits, ..Forget::new(Cause::Unwanted, Vec::new()) }, now)?;
        }
        let visits = if options.store_private { unforgotten } else { new_visits()? };
        Ok(RestoredHistory {
            visits,
            known_visits: all - new,
            expired_visits: new.saturating_sub(recent),
            forgotten_visits: recent.saturating_sub(unforgotten),
            private_visits: unforgotten.saturating_sub(visits),
            ..RestoredHistory::default()
        })
    }

    /// The pages that came with a backup alone, into a folder that stores nothing private.
    pub fn unsifted(&self) -> Result<Option<Vec<Fingerprint>>> {
        let Some(list) = self.read(|db| meta::<String>(db, UNSIFTED))? else { return Ok(None) };
        Ok(Some(serde_json::from_str::<Vec<i64>>(&list)?.into_iter().map(Fingerprint).collect()))
    }

    /// Call it once the forget of the private ones has begun.
    pub fn end_sifting(&self) -> Result<()> {
        self.set_meta(UNSIFTED, None::<String>)
    }
}

fn corrected_tombstones(db: &Connection) -> Result<Vec<Tombstone>> {
    let corrections = Corrections::load(db)?;
    Ok(tombstones_where(db, "true")?.into_iter().map(|tombstone| corrections.applied_to(tombstone)).collect())
}

/// The backup's tombstones that are new here: those that cover nothing in the folder, and those that do.
/// The first keep a new machine from learning again what the old one forgot. They never reach other devices.
fn harmless_forgets(db: &Connection, backup: &Connection, now: Timestamp) -> Result<(Vec<Tombstone>, Vec<Tombstone>)> {
    let own: HashSet<_> = corrected_tombstones(db)?.into_iter().map(Tombstone::kept_here).collect();
    let mut theirs: Vec<_> = corrected_tombstones(backup)?.into_iter().map(Tombstone::kept_here).collect();
    theirs.retain(|tombstone| !own.contains(tombstone));
    let (hashes, mut held) = (Tombstones::new(&theirs), HashSet::new());
    if hashes.has_hashes() {
        for (page, url) in rows(db, "SELECT fingerprint, url FROM pages", [], |row| <(i64, String)>::try_from(row))? {
            let matches = Address::parse(&url).map(|address| hashes.matches(Fingerprint(page), &address));
            held.extend(matches.into_iter().flatten().map(|(hash, _)| hash));
        }
    }
    let (mut harmless, mut declined) = (Vec::new(), Vec::new());
    let mut visited = db.prepare("SELECT 1 FROM visits WHERE time BETWEEN ? AND ?")?;
    for tombstone in theirs {
        let covers_something = match (tombstone, tombstone.times()) {
            (Tombstone::Hashed { hash, .. }, _) => held.contains(&hash),
            (_, Some((from, until))) => visited.exists((from.as_millisecond(), until.as_millisecond()))?,
            (_, None) => false,
        };
        let is_misdated = tombstone.date().is_some_and(|date| lies_ahead(date, now));
        (if covers_something || is_misdated { &mut declined } else { &mut harmless }).push(tombstone);
    }
    Ok((harmless, declined))
}

struct StoredWords {
    id: PageId,
    title: String,
    text: String,
    provenance: Provenance,
    time: i64,
}

impl StoredWords {
    fn description(&self) -> Description<'_> {
        Description {
            words: Words { title: &self.title, text: &self.text },
            provenance: self.provenance,
            time: self.time,
        }
    }
}

/// Calls `each` with the folder's and the backup's words of each page that both have, up to the folder's page `last`.
fn common_pages(
    (db, backup): (&Connection, &Connection),
    last: u32,
    mut each: impl FnMut(&StoredWords, &StoredWords) -> Result<()>,
) -> Result<()> {
    let words = |db: &Connection, page: i64| {
        let sql = "SELECT id, title, provisional, described FROM pages WHERE fingerprint = ?";
        let found = rows(db, sql, [page], |row| <(u32, String, Provenance, i64)>::try_from(row))?.pop();
        let with_text = |(id, title, provenance, time)| {
            text_of(db, PageId(id)).map(|text| StoredWords { id: PageId(id), title, text, provenance, time })
        };
        found.map(with_text).transpose()
    };
    for page in rows(db, "SELECT fingerprint FROM main.pages WHERE id <= ?", [last], |row| row.get(0))? {
        if let Some(theirs) = words(backup, page)?
            && let Some(own) = words(db, page)?
        {
            each(&own, &theirs)?;
        }
    }
    Ok(())
}

/// Where the folder's page is on another subject by now, the backup's words become an earlier version.
fn date_older_words(db: &Connection, backup: &Connection) -> Result<()> {
    let transaction = backup.unchecked_transaction()?;
    common_pages((db, backup), u32::MAX, |own, theirs| match merge(own.description(), theirs.description()) {
        Revision::Earlier => {
            assign(backup, theirs.id, (i64::MIN, i64::MAX), (theirs.description().words, theirs.time), || true)
                .map(drop)
        }
        _ => Ok(()),
    })?;
    Ok(transaction.commit()?)
}

fn add_history(db: &Connection, backup: &Connection, now: Timestamp) -> Result<()> {
    let last: u32 = db.query_row("SELECT ifnull(max(id), 0) FROM main.pages", [], |row| row.get(0))?;
    db.execute_batch(ADD_PAGES)?;
    db.execute(ADD_TEXTS, [last])?;
    common_pages((db, backup), last, |own, theirs| {
        let revision = merge(own.description(), theirs.description());
        let (Revision::Replace(words) | Revision::Retitle(words)) = revision else { return Ok(()) };
        if matches!(revision, Revision::Retitle(_)) {
            assign(db, own.id, (i64::MIN, i64::MAX), (own.description().words, own.time), || true)?;
        }
        set_text(db, own.id, words.text)?;
        let sql = "UPDATE main.pages SET title = ?, provisional = ?, described = ?, withheld = 1, pending = 1,
            revision = (SELECT max(revision) + 1 FROM main.pages) WHERE id = ?";
        let values = (words.title, own.provenance.max(theirs.provenance), own.time.max(theirs.time), own.id.0);
        Ok(db.prepare_cached(sql)?.execute(values).map(drop)?)
    })?;
    db.execute(ADD_VISITS, [])?;
    // The folder had these visits already, under other words.
    let sql = "DELETE FROM main.pages WHERE version_of NOTNULL AND id > ? AND NOT EXISTS (SELECT 1 FROM main.visits WHERE version = id)";
    db.execute(sql, [last])?;
    recount(db, &rows(db, "SELECT new FROM ids", [], |row| row.get(0).map(PageId))?, now)
}

/// Gives how many came in.
fn add_rows(db: &Connection, table: &Table) -> Result<usize> {
    let name = table.name;
    let is_new = match table.restore {
        Restore::Never => return Ok(0),
        Restore::Sql(sql) => return Ok(db.execute(sql, [])?),
        Restore::ByKey => "true".into(),
        Restore::Unless(same) => format!("json_array({same}) NOT IN (SELECT json_array({same}) FROM main.{name})"),
    };
    let sql = "SELECT \"from\" FROM pragma_foreign_key_list(?, 'main') WHERE seq = 0 AND \"table\" IN ('pages', 'watched_sites', 'visits')";
    let pages: Vec<String> = rows(db, sql, [name], |row| row.get(0))?;
    let mut columns = columns(db, name)?;
    if matches!(table.restore, Restore::Unless(_)) {
        columns.retain(|column| column != "id");
    }
    let value = |column: &String| match pages.contains(column) {
        true => format!("(SELECT new FROM ids WHERE old = b.{column}) AS {column}"),
        false => column.clone(),
    };
    let (values, columns) = (Vec::from_iter(columns.iter().map(value)).join(", "), columns.join(", "));
    let sql = format!(
        "INSERT OR IGNORE INTO main.{name} ({columns}) SELECT * FROM (SELECT {values} FROM backup.{name} b) WHERE {is_new}"
    );
    Ok(db.execute(&sql, [])?)
}
