//! Removes the last traces of a forget from the files.
//!
//! SQLite overwrites deleted rows, but can leave older copies of them in the unused parts of a page. So the database is
//! written anew. `VACUUM` would hold the writer for all of that time. Here a reader makes the copy, triggers note the
//! rows that change meanwhile, and the writer is held only to carry those over and to put the copy in place.

use std::path::Path;

use rusqlite::Connection;
use rusqlite::config::DbConfig;
use tempfile::NamedTempFile;

use crate::tables::{all_names, columns, key_columns};
use crate::{Result, Store, StoreError, files, open, set_meta};

pub(super) const SCRUB_DUE: &str = "scrub_due";
pub(super) const DISCARD_DUE: &str = "discard_due";
/// Unlike the rest of a scrub, rewriting needs room on the disk, and may have to wait for it.
pub(super) const REWRITE_DUE: &str = "rewrite_due";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scrub {
    NotDue,
    Done,
    /// The disk has no room for a second copy of the database. Call again later.
    Postponed,
}

impl Store {
    /// Drops the index, which is then rebuilt, and rewrites the database without its deleted rows.
    pub fn scrub_if_due(&self) -> Result<Scrub> {
        let _alone = self.erasing.lock();
        let is_due = |name| Ok::<bool, StoreError>(self.meta(name)?.unwrap_or(false));
        if !is_due(SCRUB_DUE)? && !is_due(REWRITE_DUE)? {
            return Ok(Scrub::NotDue);
        }
        let scrub = || {
            if is_due(SCRUB_DUE)? {
                if is_due(DISCARD_DUE)? {
                    self.files_set_aside()?.iter().try_for_each(std::fs::remove_file)?;
                }
                self.index.clear()?;
                let due = [(DISCARD_DUE, false), (SCRUB_DUE, false), (REWRITE_DUE, true)];
                self.write(|db| due.iter().try_for_each(|&(name, is_due)| set_meta(db, name, is_due)))?;
            }
            self.rewrite()
        };
        match scrub() {
            Err(StoreError::DiskFull) => self.empty_log().map(|()| Scrub::Postponed),
            outcome => outcome.map(|()| Scrub::Done),
        }
    }

    pub(super) fn empty_log(&self) -> Result<()> {
        Ok(self.take_writer().query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?)
    }

    fn rewrite(&self) -> Result<()> {
        let copy = files::scratch_file(&self.folder)?;
        self.write(note_changes)?;
        let copied = self.read(|db| Ok(db.execute("VACUUM INTO ?", [copy.path().to_string_lossy()])?));
        let copied = copied.and_then(|_| Ok(copy.as_file().sync_all()?));
        // What is left in the log would have to be written while others wait.
        let _ = open::writer(&self.folder).and_then(|db| Ok(db.query_row("PRAGMA wal_checkpoint", [], |_| Ok(()))?));

        let _no_readers = self.file.write();
        let mut writer = self.take_writer();
        self.readers.lock().clear();
        // Whatever happens, a new connection follows, which has no triggers.
        let old = std::mem::replace(&mut *writer, Connection::open_in_memory()?);
        let replaced = copied.and_then(|()| replace(old, copy, &self.folder));
        *writer = open::writer(&self.folder)?;
        // The old file is freed when its last handle closes, which takes a while if it is large.
        drop((writer, _no_readers));
        replaced.map(drop)
    }
}

fn note_changes(db: &Connection) -> Result<()> {
    for table in all_names(db)? {
        let key = key_columns(db, &table)?;
        let note =
            |row: &str| format!("INSERT INTO changed_{table} VALUES ({row}.{});", key.join(&format!(", {row}.")));
        let (old, new, key) = (note("old"), note("new"), key.join(", "));
        db.execute_batch(&format!(
            "CREATE TEMP TABLE changed_{table} ({key});
             CREATE TEMP TRIGGER inserted_{table} AFTER INSERT ON main.{table} BEGIN {new} END;
             CREATE TEMP TRIGGER updated_{table} AFTER UPDATE ON main.{table} BEGIN {old} {new} END;
             CREATE TEMP TRIGGER deleted_{table} AFTER DELETE ON main.{table} BEGIN {old} END;"
        ))?;
    }
    Ok(())
}

/// Brings the copy up to date and puts it in the database's place. Gives a handle to the old file, where it can be kept.
fn replace(db: Connection, copy: NamedTempFile, folder: &Path) -> Result<Option<std::fs::File>> {
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
    db.execute_batch("PRAGMA foreign_keys = OFF")?;
    db.execute("ATTACH ? AS copy", [copy.path().to_string_lossy()])?;
    db.execute_batch("PRAGMA copy.journal_mode = MEMORY; PRAGMA copy.secure_delete = ON; BEGIN")?;
    for table in all_names(&db)? {
        let (key, mut columns) = (key_columns(&db, &table)?.join(", "), columns(&db, &table)?);
        columns.extend((key == "rowid").then(|| key.clone()));
        let (columns, changed) = (columns.join(", "), format!("({key}) IN (SELECT * FROM changed_{table})"));
        db.execute_batch(&format!(
            "DELETE FROM copy.{table} WHERE {changed};
             REPLACE INTO copy.{table} ({columns}) SELECT {columns} FROM main.{table} WHERE {changed};"
        ))?;
    }
    db.execute("DELETE FROM copy.meta WHERE name = ?", [REWRITE_DUE])?;
    db.execute_batch(
        "DELETE FROM copy.sqlite_sequence; INSERT INTO copy.sqlite_sequence SELECT * FROM main.sqlite_sequence;
         COMMIT; DETACH copy",
    )?;
    // This folds the log in and deletes it, and is refused while anything else has the database open.
    db.busy_timeout(std::time::Duration::from_secs(2))?;
    match db.execute_batch("PRAGMA journal_mode = DELETE") {
        Err(error) if error.sqlite_error_code() == Some(rusqlite::ErrorCode::DatabaseBusy) => Err(StoreError::InUse)?,
        outcome => outcome?,
    }
    drop(db);
    copy.as_file().sync_all()?;
    let path = folder.join(open::DATABASE);
    let old = cfg!(unix).then(|| std::fs::File::open(&path)).transpose()?;
    copy.persist(path).map_err(|failed| failed.error)?;
    if cfg!(unix) {
        std::fs::File::open(folder)?.sync_all()?;
    }
    Ok(old)
}
