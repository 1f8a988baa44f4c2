//! The user's choices and forgets. They cannot be learned again, so a second copy stands beside the database.

use jiff::Timestamp;
use privet_model::{Choice, Fingerprint, PageId, Site};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use crate::circles::{self, Seat};
use crate::classifications::judge_again;
use crate::devices::{self, Pairing};
use crate::{Judge, Result, Store, Tombstone, Tombstones, files, meta, rows, set_meta, time_at};

pub(crate) const COPY: &str = "decisions.json";
pub(crate) const LOST: &str = "decisions_lost";
/// Set while the copy may be behind the database.
pub(crate) const COPY_DUE: &str = "copy_due";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DatedChoice {
    pub choice: Choice,
    pub time: Timestamp,
}

/// With the places in synced folders: without them no mark could reach what was written there.
#[derive(Default, Serialize, Deserialize)]
struct SecondCopy {
    choices: Vec<DatedChoice>,
    tombstones: Vec<Tombstone>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    circles: Vec<Seat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    devices: Option<Pairing>,
}

impl Store {
    /// As they were made, whatever the clock was.
    pub fn tombstones(&self) -> Result<Vec<Tombstone>> {
        self.read(|db| tombstones_where(db, "true"))
    }

    pub fn choices(&self) -> Result<Vec<DatedChoice>> {
        self.read(choices)
    }

    /// Saves choices and, in the same transaction, judges again the pages of `sites` (`None`: every page).
    /// Returns the pages whose verdict changed.
    pub fn choose(
        &self,
        chosen: &[Choice],
        sites: Option<&[Site]>,
        judge: &dyn Judge,
        now: Timestamp,
    ) -> Result<Vec<PageId>> {
        let changed = self.write_durably(|db| {
            // A choice is later than the one it replaces, even if the clock has jumped back.
            let mut upsert = db.prepare_cached(
                "INSERT INTO choices VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET choice = ?2, time = max(?3, time + 1)",
            )?;
            for choice in chosen {
                upsert.execute((choice.subject(), serde_json::to_string(choice)?, now.as_millisecond()))?;
            }
            set_meta(db, COPY_DUE, true)?;
            if sites.is_some_and(<[Site]>::is_empty) { Ok(Vec::new()) } else { judge_again(db, sites, judge) }
        })?;
        self.copy_decisions_if_due();
        Ok(changed)
    }

    /// For a change to anything that the second copy holds.
    pub(crate) fn write_decision<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let outcome = self.write_durably(|db| set_meta(db, COPY_DUE, true).and_then(|()| work(db)))?;
        self.copy_decisions_if_due();
        Ok(outcome)
    }

    /// Whether a damaged database took the marks with it, and the user has not yet reviewed or restored them.
    pub fn decisions_lost(&self) -> Result<bool> {
        Ok(self.meta(LOST)?.unwrap_or(false))
    }

    pub fn accept_decisions(&self) -> Result<()> {
        self.set_meta(LOST, false)
    }

    /// A new database takes over the decisions of one that was lost; otherwise the copy catches up.
    pub(crate) fn reconcile_decisions(&self, is_new: bool) -> Result<()> {
        let path = self.folder.join(COPY);
        // Unset until this has run once, so that a crash right after creating the database loses nothing.
        if is_new || self.meta::<bool>(LOST)?.is_none() {
            let copy = std::fs::read(&path).ok().and_then(|bytes| serde_json::from_slice::<SecondCopy>(&bytes).ok());
            let lost = copy.is_none() && (path.exists() || !self.files_set_aside()?.is_empty());
            let copy = copy.unwrap_or_default();
            self.write_durably(|db| {
                for DatedChoice { choice, time } in &copy.choices {
                    let values = (choice.subject(), serde_json::to_string(choice)?, time.as_millisecond());
                    db.execute("INSERT OR IGNORE INTO choices VALUES (?, ?, ?)", values)?;
                }
                add_tombstones(db, &copy.tombstones)?;
                circles::take_seats(db, &copy.circles)?;
                devices::set_pairing(db, copy.devices.as_ref())?;
                set_meta(db, LOST, lost)
            })?;
        }
        self.copy_decisions_if_due();
        Ok(())
    }

    /// The database already holds the decision, so a failure here only postpones the copy. A stale copy is removed:
    /// it would bring back fewer marks without saying so.
    pub(crate) fn copy_decisions_if_due(&self) {
        let path = self.folder.join(COPY);
        let copied = self.write(|db| {
            if meta(db, COPY_DUE)?.unwrap_or(true) {
                let copy = SecondCopy {
                    choices: choices(db)?,
                    tombstones: tombstones_where(db, "true")?,
                    circles: circles::seats(db)?,
                    devices: devices::pairing(db)?,
                };
                files::replace(&path, &serde_json::to_vec(&copy)?)?;
                set_meta(db, COPY_DUE, false)?;
            }
            Ok(())
        });
        if copied.is_err() {
            let _ = std::fs::remove_file(path);
        }
    }

    /// The key of this folder's tombstones.
    pub fn tombstone_key(&self) -> Result<u32> {
        self.write(tombstone_key)
    }
}

pub(crate) fn choices(db: &Connection) -> Result<Vec<DatedChoice>> {
    let stored =
        rows(db, "SELECT choice, time FROM choices", [], |row| Ok((row.get::<_, String>(0)?, time_at(row, 1)?)))?;
    stored.into_iter().map(|(choice, time)| Ok(DatedChoice { choice: serde_json::from_str(&choice)?, time })).collect()
}

pub(crate) fn tombstones_where(db: &Connection, condition: &str) -> Result<Vec<Tombstone>> {
    let stored = rows(db, &format!("SELECT tombstone FROM tombstones WHERE {condition}"), [], |row| row.get(0))?;
    stored.iter().map(|text: &String| Ok(serde_json::from_str(text)?)).collect()
}

pub(crate) fn add_tombstones(db: &Connection, tombstones: &[Tombstone]) -> Result<()> {
    let mut insert = db.prepare_cached("INSERT OR IGNORE INTO tombstones VALUES (?)")?;
    for tombstone in tombstones {
        insert.execute([serde_json::to_string(tombstone)?])?;
    }
    set_meta(db, COPY_DUE, true)
}

/// A word or a site that the user took off a list is not a mark, so forgetting removes its last trace.
pub(crate) fn drop_cleared_choices(db: &Connection) -> Result<()> {
    for DatedChoice { choice, time } in choices(db)? {
        if !matches!(choice, Choice::Mark { .. }) && choice == choice.cleared() {
            db.execute("DELETE FROM choices WHERE subject = ?", [choice.subject()])?;
            add_tombstones(db, &[Tombstone::page(tombstone_key(db)?, fingerprint(&choice), time)])?;
        }
    }
    Ok(())
}

impl DatedChoice {
    /// A backup may still hold a rule that was taken off and forgotten since.
    pub fn was_forgotten(&self, tombstones: &Tombstones) -> bool {
        tombstones.forgot_page(fingerprint(&self.choice), "", self.time)
    }
}

fn fingerprint(choice: &Choice) -> Fingerprint {
    Fingerprint::from_hash(blake3::hash(choice.subject().as_bytes()))
}

fn tombstone_key(db: &Connection) -> Result<u32> {
    db.execute("INSERT OR IGNORE INTO meta VALUES ('tombstone_key', random() & 0xffffffff)", [])?;
    Ok(meta(db, "tombstone_key")?.unwrap_or_default())
}
