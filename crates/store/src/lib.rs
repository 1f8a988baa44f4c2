//! Everything on disk. SQLite is the truth; the index and the vectors can be rebuilt from it.

mod addresses;
mod backup;
mod bangs;
pub mod calendar;
pub mod circles;
mod classifications;
pub mod clicks;
mod clock;
mod credentials;
mod decisions;
pub mod devices;
mod error;
mod excerpts;
pub mod files;
mod finding;
mod first_words;
mod forget;
pub mod import;
mod index;
mod learn;
mod ledger;
pub mod legibility;
pub mod links;
mod open;
mod page_rows;
mod pages;
mod pauses;
pub mod reading;
pub mod recommend;
mod restore;
pub mod sealed;
mod spellings;
mod tables;
mod tombstones;
mod topics;
mod versions;
mod visits;
mod wording;

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use jiff::Timestamp;
use parking_lot::{Mutex, MutexGuard, RwLock};
use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, ToSql, TransactionBehavior};

pub use backup::OpenBackup;
pub use credentials::Credential;
pub use decisions::DatedChoice;
pub use error::{Result, StoreError};
pub use excerpts::{Excerpt, ExcerptKind};
pub use forget::{Cause, Counted, Erased, Forget, Preview, Scrub};
pub use index::{Library, PageIndex, Typing, Wanted, WordMatch, WordMatches, sentences, snippet};
pub use learn::{Judge, Learned};
pub use ledger::{LedgerRow, Spent};
pub use open::FORMAT_VERSION;
pub use pages::{Click, EarlierVisit, PageFacts, StoredPage, TextWanted};
pub use pauses::{Dates, Exclusions};
pub use restore::{RestoreOptions, RestoredHistory};
pub use tombstones::{Tombstone, Tombstones};
pub use visits::StoredVisit;

/// One writer and any number of readers, so that a search never waits for an import.
pub struct Store {
    folder: PathBuf,
    readers: Mutex<Vec<Connection>>,
    // Dropped after the readers: the last connection to close folds the log into the database.
    writer: Mutex<Connection>,
    /// How many wait for the writer.
    queued: AtomicUsize,
    /// Held for reading while a reader is in use, and for writing while a scrub replaces the file.
    file: RwLock<()>,
    /// Held for reading while learning remembers rows of `pages`, and for writing while any may be deleted.
    page_rows: RwLock<()>,
    /// Held by whoever is finishing a forget or scrubbing.
    erasing: Mutex<()>,
    numbers: topics::TopicNumbers,
    pub index: PageIndex,
}

const IDLE_READERS: usize = 2;

impl Store {
    pub(crate) fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let _in_place = self.file.read_recursive();
        let idle = self.readers.lock().pop();
        let reader = idle.map_or_else(|| open::reader(&self.folder), Ok)?;
        let outcome = work(&reader);
        let mut readers = self.readers.lock();
        if readers.len() < IDLE_READERS {
            readers.push(reader);
        }
        self.noting_damage(outcome)
    }

    fn take_writer(&self) -> MutexGuard<'_, Connection> {
        self.queued.fetch_add(1, Ordering::Relaxed);
        let writer = self.writer.lock();
        self.queued.fetch_sub(1, Ordering::Relaxed);
        writer
    }

    /// One transaction. It survives a crash of the program; the last moments before a power cut may be lost.
    pub(crate) fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut writer = self.take_writer();
        let outcome = transact(&mut writer, work);
        MutexGuard::unlock_fair(writer);
        self.noting_damage(outcome)
    }

    /// One transaction that survives a power cut too: for what the user decided.
    pub(crate) fn write_durably<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut writer = self.take_writer();
        writer.pragma_update(None, "synchronous", "FULL")?;
        let outcome = transact(&mut writer, work);
        writer.pragma_update(None, "synchronous", "NORMAL")?;
        self.noting_damage(outcome)
    }

    /// For large writes, which change the same parts of the file over and over. It lasts until `release_memory`.
    pub(crate) fn make_room(&self) -> Result<()> {
        Ok(self.take_writer().execute_batch("PRAGMA wal_autocheckpoint = 16000")?)
    }

    /// Gives back the page cache and the log that a large write has filled.
    pub fn release_memory(&self) -> Result<()> {
        Ok(self.writer.lock().execute_batch("PRAGMA wal_autocheckpoint = 1000; PRAGMA shrink_memory")?)
    }

    /// A small value kept under a name.
    pub fn meta<T: FromSql>(&self, name: &str) -> Result<Option<T>> {
        self.read(|db| meta(db, name))
    }

    pub fn set_meta(&self, name: &str, value: impl ToSql) -> Result<()> {
        self.write(|db| set_meta(db, name, value))
    }
}

fn transact<T>(db: &mut Connection, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let outcome = work(&transaction)?;
    transaction.commit()?;
    Ok(outcome)
}

pub(crate) fn meta<T: FromSql>(db: &Connection, name: &str) -> Result<Option<T>> {
    let mut select = db.prepare_cached("SELECT value FROM meta WHERE name = ? AND value IS NOT NULL")?;
    Ok(select.query_row([name], |row| row.get(0)).optional()?)
}

pub(crate) fn set_meta(db: &Connection, name: &str, value: impl ToSql) -> Result<()> {
    db.prepare_cached("REPLACE INTO meta VALUES (?, ?)")?.execute((name, value))?;
    Ok(())
}

/// Every row of a query.
pub(crate) fn rows<T>(
    db: &Connection,
    sql: &str,
    params: impl rusqlite::Params,
    read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    Ok(db.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
}

/// A column of milliseconds.
pub(crate) fn time_at(row: &rusqlite::Row, column: usize) -> rusqlite::Result<Timestamp> {
    let milliseconds = row.get(column)?;
    Timestamp::from_millisecond(milliseconds)
        .map_err(|_| rusqlite::Error::IntegralValueOutOfRange(column, milliseconds))
}
