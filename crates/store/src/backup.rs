//! One encrypted file that holds everything: the database with the settings inside, compressed, under `age`.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::time::Duration;

use age::secrecy::SecretString;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use privet_model::{Fingerprint, PageId};
use rusqlite::Connection;
use rusqlite::backup::Backup;
use rusqlite::functions::FunctionFlags;
use tempfile::NamedTempFile;

use crate::decisions::{LOST, decisions, drop_forgotten_choices, merge};
use crate::forget::{erase, erase_private_visits, note_scrub_due};
use crate::learn::recount;
use crate::titles::have_one_subject;
use crate::{Result, Store, StoreError, Tombstone, Tombstones, files, meta, open, rows, set_meta, transact};

const LARGEST_DATABASE: u64 = 32 << 30;
const SETTINGS: &str = "backed_up_settings";
/// The fingerprints of restored pages that must go if they turn out private, as a JSON list.
const UNSIFTED: &str = "unsifted";
const NOTE_UNSIFTED: &str = "REPLACE INTO main.meta SELECT ?1, json_group_array(fingerprint) FROM (
    SELECT fingerprint FROM main.pages EXCEPT SELECT fingerprint FROM current.pages
    UNION SELECT value FROM json_each((SELECT value FROM current.meta WHERE name = ?1)))";

/// Adds to a backup what this folder has learned and sent since. Pages are matched by fingerprint.
const KEEP_CURRENT: &str = "
    INSERT OR IGNORE INTO pages (fingerprint, is_query, withheld, provisional, described, revision, site, url, title)
        SELECT fingerprint, is_query, 1, provisional, described, id + (SELECT ifnull(max(revision), 0) FROM main.pages), site, url, title
        FROM current.pages;
    CREATE TEMP TABLE ids (old INTEGER PRIMARY KEY, new INTEGER);
    INSERT INTO ids SELECT c.id, m.id FROM current.pages c JOIN main.pages m USING (fingerprint);
    -- As in learning: a visit's words go before a bookmark's, those before a click's, and then the newer before the older.
    CREATE TEMP TABLE newer (id INTEGER PRIMARY KEY, old, is_retitled, provisional, described, url, title);
    INSERT INTO newer
        SELECT m.id, c.id, NOT have_one_subject(m.title, c.title), c.provisional, c.described, c.url, c.title
        FROM current.pages c JOIN main.pages m USING (fingerprint)
        WHERE c.title != ''
        AND (c.provisional = 0, c.provisional = 2, c.described) > (m.provisional = 0, m.provisional = 2, m.described);
    DELETE FROM main.texts WHERE page IN (SELECT id FROM newer WHERE is_retitled);
    INSERT INTO texts SELECT new, text FROM current.texts JOIN ids ON old = page WHERE true
        ON CONFLICT DO UPDATE SET text = excluded.text
        WHERE texts.page IN (SELECT id FROM newer) AND length(excluded.text) > length(texts.text);
    UPDATE main.visits SET private = 1 FROM newer n JOIN main.pages m USING (id)
        WHERE n.id = visits.page AND is_retitled AND m.provisional = 0 AND query ISNULL
        AND NOT EXISTS (SELECT 1 FROM current.visits c WHERE c.page = n.old AND c.time = visits.time);
    UPDATE main.pages SET (provisional, described, url, title) = (n.provisional, n.described, n.url, n.title)
        FROM newer n WHERE n.id = pages.id;
    INSERT INTO visits
        SELECT new, time, (SELECT new FROM ids WHERE old = referrer), (SELECT new FROM ids WHERE old = query),
               private, interest, seconds_open, ticks, scrolls, copied
        FROM current.visits JOIN ids ON old = page WHERE true
        ON CONFLICT DO UPDATE SET private = private OR excluded.private;
    INSERT OR IGNORE INTO measures SELECT time, new, words, circle_ticks, circle_scrolls FROM current.measures JOIN ids ON old = page;
    INSERT OR IGNORE INTO rejections SELECT q.new, p.new, time FROM current.rejections JOIN ids q ON q.old = query JOIN ids p ON p.old = page;
    INSERT INTO ledger (time, recipient, purpose, text, topics, filters, unsent, about)
        SELECT time, recipient, purpose, text, topics, filters, unsent, (SELECT new FROM ids WHERE old = about) FROM current.ledger
        WHERE (time, recipient, text) NOT IN (SELECT time, recipient, text FROM main.ledger);
    INSERT INTO disclosures SELECT * FROM (SELECT * FROM current.disclosures EXCEPT SELECT * FROM main.disclosures) WHERE true
        ON CONFLICT DO UPDATE SET time = max(time, excluded.time);
    REPLACE INTO browsers SELECT * FROM current.browsers;
    INSERT OR IGNORE INTO watched_sites (page, url, since, feed, only_feed, stopped)
        SELECT new, url, since, feed, only_feed, stopped FROM current.watched_sites JOIN ids ON old = page;
    INSERT INTO page_changes SELECT NULL, s.new, p.new, time, passages
        FROM current.page_changes JOIN ids s ON s.old = site JOIN ids p ON p.old = page
        WHERE (p.new, time) NOT IN (SELECT page, time FROM main.page_changes);
    DELETE FROM main.events WHERE visit NOTNULL AND source IN (SELECT source FROM current.events WHERE visit NOTNULL);
    INSERT INTO events SELECT NULL, new, visit, source, url, page_title, name, last_day, event, dismissed, withdrawn
        FROM current.events JOIN ids ON old = page WHERE visit NOTNULL;
    INSERT INTO credentials SELECT * FROM current.credentials;
    REPLACE INTO imported_bangs SELECT * FROM current.imported_bangs;
    REPLACE INTO legibility SELECT * FROM current.legibility;
    -- A backup must not make two devices one.
    DELETE FROM main.device_pairing; INSERT INTO device_pairing SELECT * FROM current.device_pairing;
    DELETE FROM main.devices; INSERT INTO devices SELECT * FROM current.devices;
    DELETE FROM main.choice_versions; INSERT INTO choice_versions SELECT * FROM current.choice_versions;
    INSERT INTO circles SELECT * FROM current.circles;
    INSERT INTO circle_sites SELECT * FROM current.circle_sites;
    INSERT OR IGNORE INTO dismissals SELECT * FROM current.dismissals;
    DELETE FROM main.topics;
    INSERT INTO topics SELECT * FROM current.topics;
    DELETE FROM main.meta WHERE name = 'paused_since';
    REPLACE INTO meta SELECT * FROM current.meta WHERE name IN ('tree', 'classifier', 'paused_since');
    -- Rules may have changed since the backup, so each page is private until it has been read and judged again.
    UPDATE main.pages SET withheld = 1, pending = 1, topics = x'', suspects = x'';
    DELETE FROM main.vectors;";

/// A backup, decrypted and checked.
pub struct OpenBackup {
    /// The text of its `config.toml`.
    pub settings: String,
    db: Connection,
    _file: NamedTempFile,
}

impl Store {
    /// Pairings and circles stay out: they belong to this machine's browsers and folders.
    pub fn write_backup(&self, to: &Path, passphrase: &str, settings: &str) -> Result<()> {
        let snapshot = files::scratch_file(&self.folder)?;
        self.read(|db| Ok(db.execute("VACUUM INTO ?", [snapshot.path().to_string_lossy()])?))?;
        transact(&mut open::connect(snapshot.path())?, |db| {
            db.execute_batch("DELETE FROM credentials; DELETE FROM circles; DELETE FROM device_pairing")?;
            set_meta(db, SETTINGS, settings)
        })?;
        files::replace_with(to, |file| {
            let sealed = age::Encryptor::with_user_passphrase(SecretString::from(passphrase)).wrap_output(file)?;
            let mut packed = GzEncoder::new(sealed, Compression::fast());
            io::copy(&mut File::open(snapshot.path())?, &mut packed)?;
            packed.finish()?.finish()?;
            Ok(())
        })
    }

    pub fn open_backup(&self, from: &Path, passphrase: &str) -> Result<OpenBackup> {
        let mut staged = files::scratch_file(&self.folder)?;
        unseal(from, passphrase, staged.as_file_mut())?;
        let mut db = open::connect(staged.path()).map_err(|_| StoreError::NotABackup)?;
        open::check_integrity(&db).map_err(|_| StoreError::NotABackup)?;
        let settings: String = meta(&db, SETTINGS).ok().flatten().ok_or(StoreError::NotABackup)?;
        open::upgrade_to_current(&mut db)?;
        Ok(OpenBackup { settings, db, _file: staged })
    }

    /// Brings a backup in, keeping this folder's newer marks, forgets and visits. Unless `store_private`, its private
    /// visits stay out, and its pages are [`Store::unsifted`]. Follow it with [`Store::scrub_if_due`].
    pub fn restore(&self, mut backup: OpenBackup, store_private: bool, now: Timestamp) -> Result<()> {
        let db = &mut backup.db;
        if !store_private {
            transact(db, |db| erase_private_visits(db, now, |_| true))?;
        }
        let mut live = self.writer.lock();
        let current = decisions(&live)?;
        db.create_scalar_function("have_one_subject", 2, FunctionFlags::SQLITE_UTF8, |titles| {
            Ok(have_one_subject(&titles.get::<String>(0)?, &titles.get::<String>(1)?))
        })?;
        db.execute("ATTACH ? AS current", [live.path()])?;
        let transaction = db.transaction()?;
        if !store_private {
            transaction.execute(NOTE_UNSIFTED, [UNSIFTED])?;
        }
        transaction.execute_batch(KEEP_CURRENT)?;
        transaction.commit()?;
        db.execute_batch("DETACH current")?;
        transact(db, |db| {
            merge(db, &current)?;
            recount(db, &rows(db, "SELECT id FROM pages", [], |row| row.get(0).map(PageId))?, now)?;
            let tombstones = Tombstones::new(&decisions(db)?.tombstones);
            erase(db, &tombstones, now)?;
            erase_private_visits(db, now, |time| tombstones.was_paused(time))?;
            drop_forgotten_choices(db, &tombstones)?;
            set_meta(db, SETTINGS, None::<String>)?;
            set_meta(db, LOST, false)?;
            note_scrub_due(db)
        })?;
        copy(db, &mut live)?;
        drop(live);
        self.copy_decisions_if_due();
        Ok(())
    }

    /// The pages that came with a backup alone, and wait for [`Store::sift`].
    pub fn unsifted(&self) -> Result<Option<Vec<Fingerprint>>> {
        let Some(list) = self.meta::<String>(UNSIFTED)? else { return Ok(None) };
        Ok(Some(serde_json::from_str::<Vec<i64>>(&list)?.into_iter().map(Fingerprint).collect()))
    }

    /// Erases the private pages and excerpts. No tombstone is kept: the user has not asked to forget them, here or on
    /// another device. Follow it with [`Store::scrub_if_due`].
    pub fn sift(&self, private: &[Fingerprint], now: Timestamp) -> Result<()> {
        let tombstones: Vec<_> = private.iter().map(|&page| Tombstone::page(0, page, now)).collect();
        self.write_decision(|db| {
            erase(db, &Tombstones::new(&tombstones), now)?;
            set_meta(db, UNSIFTED, None::<String>)?;
            note_scrub_due(db)
        })
    }
}

fn copy(from: &Connection, to: &mut Connection) -> Result<()> {
    Ok(Backup::new(from, to)?.run_to_completion(i32::MAX, Duration::from_millis(10), None)?)
}

fn unseal(from: &Path, passphrase: &str, to: &mut File) -> Result<()> {
    let sealed = age::Decryptor::new_buffered(BufReader::new(File::open(from)?)).map_err(|_| StoreError::NotABackup)?;
    let mut identity = age::scrypt::Identity::new(SecretString::from(passphrase));
    // A backup made on a fast machine must open on a slow one.
    identity.set_max_work_factor(22);
    let packed = sealed.decrypt(std::iter::once(&identity as _)).map_err(|_| StoreError::WrongPassphrase)?;
    match io::copy(&mut GzDecoder::new(packed).take(LARGEST_DATABASE), to).map_err(StoreError::from) {
        Err(StoreError::Io(_)) => Err(StoreError::NotABackup),
        outcome => outcome.map(drop),
    }
}
