//! What this device remembers of syncing with the person's others.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use privet_model::Fingerprint;
use rusqlite::Connection;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::decisions::{add_tombstones, tombstones_where};
use crate::sealed::Pseudonym;
use crate::{Result, Store, Tombstone, rows};

#[derive(Clone, Serialize, Deserialize)]
pub struct Pairing {
    pub folder: PathBuf,
    pub key: String,
    pub member: Pseudonym,
    pub name: String,
    pub joined: Timestamp,
}

/// For each device, its latest change that a choice has taken into account.
pub type Clock = BTreeMap<Pseudonym, i64>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub clock: Clock,
    /// The time of the stored choice that the clock stands for; `None` for the default.
    pub stored: Option<Timestamp>,
}

pub(crate) fn pairing(db: &Connection) -> Result<Option<Pairing>> {
    let stored = rows(db, "SELECT pairing FROM device_pairing", [], |row| row.get::<_, String>(0))?;
    Ok(stored.first().map(|json| serde_json::from_str(json)).transpose()?)
}

pub(crate) fn set_pairing(db: &Connection, pairing: Option<&Pairing>) -> Result<()> {
    db.execute_batch("DELETE FROM device_pairing; DELETE FROM devices; DELETE FROM choice_versions")?;
    if let Some(pairing) = pairing {
        db.execute("INSERT INTO device_pairing VALUES (0, ?)", [serde_json::to_string(pairing)?])?;
    }
    Ok(())
}

impl Store {
    pub fn pairing(&self) -> Result<Option<Pairing>> {
        self.read(pairing)
    }

    /// Starts afresh: what was known of other devices goes, and the forgets made so far stay on this one.
    pub fn set_pairing(&self, pairing: Option<&Pairing>) -> Result<()> {
        self.write_decision(|db| {
            let earlier = Vec::from_iter(tombstones_where(db, "true")?.into_iter().map(Tombstone::kept_here));
            db.execute("DELETE FROM tombstones", [])?;
            add_tombstones(db, &earlier)?;
            set_pairing(db, pairing)
        })
    }

    pub fn devices<D: DeserializeOwned>(&self) -> Result<Vec<D>> {
        let stored = self.read(|db| rows(db, "SELECT about FROM devices", [], |row| row.get::<_, String>(0)))?;
        stored.iter().map(|json| Ok(serde_json::from_str(json)?)).collect()
    }

    pub fn save_devices<'a, D: Serialize + 'a>(
        &self,
        devices: impl Iterator<Item = (&'a Pseudonym, &'a D)>,
    ) -> Result<()> {
        self.write(|db| {
            db.execute("DELETE FROM devices", [])?;
            for (member, about) in devices {
                db.execute("INSERT INTO devices VALUES (?, ?)", (member.as_str(), serde_json::to_string(about)?))?;
            }
            Ok(())
        })
    }

    pub fn choice_versions(&self) -> Result<BTreeMap<Fingerprint, Version>> {
        let read = |row: &rusqlite::Row| Ok((Fingerprint(row.get(0)?), row.get::<_, String>(1)?));
        let stored = self.read(|db| rows(db, "SELECT subject, version FROM choice_versions", [], read))?;
        stored.into_iter().map(|(subject, json)| Ok((subject, serde_json::from_str(&json)?))).collect()
    }

    pub fn save_choice_versions(&self, versions: &[(Fingerprint, Version)]) -> Result<()> {
        self.write_durably(|db| {
            let mut save = db.prepare_cached("REPLACE INTO choice_versions VALUES (?, ?)")?;
            for (subject, version) in versions {
                save.execute((subject.0, serde_json::to_string(version)?))?;
            }
            Ok(())
        })
    }
}
