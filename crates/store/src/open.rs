//! Opens the database, upgrades it, and sets a damaged one aside.

use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::{Mutex, RwLock};
use privet_model::{Fading, Tree};
use rusqlite::functions::FunctionFlags;
use rusqlite::{Connection, OpenFlags};

use crate::{PageIndex, Result, Store, StoreError, decisions, files, topics, transact};

pub(crate) const DATABASE: &str = "privet.db";
/// Asks the next start to check the whole database, which is too slow to do at every start.
const CHECK_DUE: &str = "check-due";
const LOGGING: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 8388608";
const SET_ASIDE: &str = "damaged-";

/// Step n leads from format n to n + 1. A released step never changes: add another.
const MIGRATIONS: &[&str] = &[TO_FORMAT_1, TO_FORMAT_2, TO_FORMAT_3];

pub(crate) const TO_FORMAT_1: &str = concat!(
    include_str!("schema/profile.sql"),
    include_str!("schema/import.sql"),
    include_str!("schema/reading.sql"),
    include_str!("schema/recommend.sql"),
    include_str!("schema/circles.sql"),
    include_str!("schema/calendar.sql"),
    include_str!("schema/legibility.sql"),
    include_str!("schema/devices.sql"),
);

const TO_FORMAT_2: &str = concat!(
    // First, while the tables are those of format 1.
    include_str!("schema/2/addresses.sql"),
    include_str!("schema/2/ledger.sql"),
    include_str!("schema/2/bangs.sql"),
    include_str!("schema/2/classifier.sql"),
    include_str!("schema/2/feeds.sql"),
    include_str!("schema/2/forgetting.sql"),
    include_str!("schema/2/spellings.sql"),
);

const TO_FORMAT_3: &str = include_str!("schema/3/first_words.sql");

pub const FORMAT_VERSION: u32 = MIGRATIONS.len() as u32;

impl Store {
    /// The caller holds the folder's lock. A forget that was interrupted is finished here.
    pub fn open(folder: &Path, tree: &'static Tree, now: Timestamp) -> Result<Self> {
        // Decisions show that there was a database. SQLite would take an empty file for a new one, and delete its log.
        let (path, had_one) = (folder.join(DATABASE), folder.join(decisions::COPY).exists());
        let emptied = || StoreError::Damaged("it is empty".into());
        if had_one && path.metadata().is_ok_and(|file| file.len() == 0) {
            return Err(emptied());
        }
        let mut db = connect(&path)?;
        let is_new = format_of(&db)? == 0;
        if had_one && is_new && files::starting_with(folder, SET_ASIDE)?.is_empty() {
            return Err(emptied());
        }
        if std::fs::remove_file(folder.join(CHECK_DUE)).is_ok() {
            check_integrity(&db)?;
        }
        db.execute_batch(LOGGING)?;
        upgrade(&mut db, MIGRATIONS)?;
        files::remove_scratch(folder)?;
        let numbers = transact(&mut db, |db| topics::register(db, tree))?;
        let index = PageIndex::open(folder.join("index"), is_new)?;
        let store = Self {
            folder: folder.into(),
            writer: Mutex::new(db),
            queued: 0.into(),
            readers: Mutex::default(),
            file: RwLock::default(),
            page_rows: RwLock::default(),
            erasing: Mutex::default(),
            numbers,
            index,
        };
        store.reconcile_decisions(is_new)?;
        // These can wait, and what is stored must stay within reach meanwhile.
        let forgotten = store.follow_clock(now).and_then(|()| store.finish_forgets(now));
        match forgotten.and_then(|_| store.join_spellings_if_due(now)).and_then(|()| store.scrub_if_due()) {
            Ok(_) | Err(StoreError::DiskFull | StoreError::InUse) => Ok(store),
            Err(error) => Err(error),
        }
    }

    pub(crate) fn noting_damage<T>(&self, outcome: Result<T>) -> Result<T> {
        if let Err(StoreError::Damaged(_)) = outcome {
            let _ = std::fs::write(self.folder.join(CHECK_DUE), "");
        }
        outcome
    }

    /// Moves the database out of the way, so that the next [`Store::open`] starts a new one.
    pub fn set_aside(folder: &Path, now: Timestamp) -> Result<()> {
        for file in files::starting_with(folder, DATABASE)? {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            std::fs::rename(&file, folder.join(format!("{SET_ASIDE}{}-{name}", now.as_millisecond())))?;
        }
        Ok(())
    }

    pub fn files_set_aside(&self) -> Result<Vec<PathBuf>> {
        Ok(files::starting_with(&self.folder, SET_ASIDE)?)
    }

    /// Reads the whole database, so it takes a while.
    pub fn check_integrity(&self) -> Result<()> {
        self.read(check_integrity)
    }
}

pub(crate) fn check_integrity(db: &Connection) -> Result<()> {
    let verdict: String = db.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(StoreError::Damaged(privet_model::text::tidy(&verdict))) }
}

pub(crate) fn connect(path: &Path) -> Result<Connection> {
    let db = Connection::open(path)?;
    db.busy_timeout(Duration::from_secs(30))?;
    db.set_prepared_statement_cache_capacity(64);
    db.execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA cache_size = -32768")?;
    db.create_scalar_function("visit_weight", 2, FunctionFlags::SQLITE_DETERMINISTIC, |call| {
        let time = Timestamp::from_millisecond(call.get(0)?).unwrap_or_default();
        Ok(Fading::weight(time, call.get(1)?))
    })?;
    crate::addresses::add_functions(&db)?;
    Ok(db)
}

pub(crate) fn writer(folder: &Path) -> Result<Connection> {
    let db = connect(&folder.join(DATABASE))?;
    db.execute_batch(LOGGING)?;
    Ok(db)
}

pub(crate) fn reader(folder: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let db = Connection::open_with_flags(folder.join(DATABASE), flags)?;
    db.busy_timeout(Duration::from_secs(30))?;
    db.set_prepared_statement_cache_capacity(64);
    Ok(db)
}

fn format_of(db: &Connection) -> Result<u32> {
    match db.pragma_query_value(None, "user_version", |row| row.get(0))? {
        found if found > FORMAT_VERSION => Err(StoreError::NewerFormat { found, known: FORMAT_VERSION }),
        found => Ok(found),
    }
}

pub(crate) fn upgrade_to_current(db: &mut Connection) -> Result<()> {
    upgrade(db, MIGRATIONS)
}

/// All steps share one transaction, so an interrupted upgrade leaves the old format whole.
fn upgrade(db: &mut Connection, steps: &[&str]) -> Result<()> {
    let due = &steps[format_of(db)? as usize..];
    if due.is_empty() {
        return Ok(());
    }
    transact(db, |db| {
        due.iter().try_for_each(|step| db.execute_batch(step))?;
        Ok(db.pragma_update(None, "user_version", steps.len() as u32)?)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_upgrade_changes_nothing() {
        let mut db = Connection::open_in_memory().unwrap();
        assert!(upgrade(&mut db, &["CREATE TABLE a (x)", "NONSENSE"]).is_err());
        assert_eq!(format_of(&db).unwrap(), 0);
        upgrade(&mut db, &["CREATE TABLE a (x)"]).unwrap();
        assert_eq!(format_of(&db).unwrap(), 1);
    }
}
