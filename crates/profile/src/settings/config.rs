//! The settings in effect. They follow the file, also when it is edited by hand.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use jiff::Timestamp;
use parking_lot::{Mutex, RwLock};
use privet_outbound::{Client, EngineSettings};
use serde::Deserialize;
use tokio::sync::watch;
use ts_rs::TS;

use super::{Settings, file, mistakes};
use crate::upkeep::{Change, Upkeep};
use crate::{Error, Result};

pub struct Config {
    folder: PathBuf,
    upkeep: Arc<Upkeep>,
    current: RwLock<(Arc<Settings>, Arc<Client>)>,
    /// Of the file, when it was last read. Held while the settings are being changed.
    stamp: Mutex<Option<(SystemTime, u64)>>,
    changes: watch::Sender<()>,
}

/// Any part of the settings. Tables are merged, and other values replaced.
#[derive(Deserialize, TS)]
pub struct SettingsPatch(
    #[ts(type = "{ [K in keyof Settings]?: Settings[K] extends unknown[] ? Settings[K] : Partial<Settings[K]> }")]
    serde_json::Value,
);

impl Config {
    pub(crate) fn load(folder: &Path, upkeep: &Arc<Upkeep>) -> Result<Self> {
        let stamp = Mutex::new(file::stamp(folder));
        let current = RwLock::new(with_client(file::read(folder)?)?);
        Ok(Self { folder: folder.into(), upkeep: upkeep.clone(), current, stamp, changes: Default::default() })
    }

    pub fn settings(&self) -> Arc<Settings> {
        self.current.read().0.clone()
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    /// For all that Privet sends. The file is looked at first, since it may name a proxy by now.
    pub fn client(&self) -> Result<Arc<Client>> {
        self.follow_file()?;
        Ok(self.current.read().1.clone())
    }

    pub fn follow_file(&self) -> Result<()> {
        let mut seen = self.stamp.lock();
        let stamp = file::stamp(&self.folder);
        if stamp != *seen {
            self.adopt(file::read(&self.folder)?)?;
            *seen = stamp;
        }
        Ok(())
    }

    /// Saves the change, and leaves the rest of the file, comments included, as the user wrote it.
    pub fn update(&self, change: impl FnOnce(&mut Settings) -> Result<()>) -> Result<()> {
        let mut seen = self.stamp.lock();
        let before = file::read(&self.folder)?;
        let mut after = before.clone();
        change(&mut after)?;
        after.check()?;
        file::write_difference(&self.folder, &before, &after)?;
        *seen = file::stamp(&self.folder);
        self.adopt(after)
    }

    /// Without the engines' keys.
    pub fn view(&self) -> Result<Settings> {
        self.follow_file()?;
        let settings = self.settings();
        let engines = settings.engines.iter().map(EngineSettings::without_secrets).collect();
        Ok(Settings { engines, ..(*settings).clone() })
    }

    pub fn patch(&self, SettingsPatch(patch): SettingsPatch) -> Result<Settings> {
        self.update(|settings| {
            let mut whole = serde_json::to_value(&*settings).map_err(Error::failed)?;
            merge(&mut whole, patch);
            let new = serde_path_to_error::deserialize(whole)
                .map_err(|error| Error::invalid(mistakes::in_value(error.path(), &error.inner().to_string())))?;
            let old = std::mem::replace(settings, new);
            restore_secrets(&mut settings.engines, &old.engines);
            super::entering::check(&old, settings)
        })?;
        self.view()
    }

    /// A backup's settings fill each key that this folder has not set. Gives the keys that were not applied.
    pub(crate) fn fill(
        &self,
        backed_up: &str,
        oldest_record: Option<Timestamp>,
        now: Timestamp,
    ) -> Result<Vec<String>> {
        let (own, text) = (file::read(&self.folder)?.privacy.retention_days, self.text()?);
        let (mut filled, mut unapplied) = file::filled(&text, backed_up)?;
        // A restore must not erase what this folder holds.
        if filled.privacy.retention_days != own && oldest_record.is_some_and(|oldest| oldest < filled.oldest_kept(now))
        {
            filled.privacy.retention_days = own;
            unapplied.push("privacy.retention_days".into());
        }
        if text.trim().is_empty() && unapplied.is_empty() {
            // With its comments.
            file::replace(&self.folder, backed_up)?;
            self.follow_file()?;
        } else {
            self.update(|settings| {
                *settings = filled;
                Ok(())
            })?;
        }
        Ok(unapplied)
    }

    pub(crate) fn text(&self) -> Result<String> {
        file::text(&self.folder)
    }

    fn adopt(&self, settings: Settings) -> Result<()> {
        *self.current.write() = with_client(settings)?;
        self.changes.send_replace(());
        self.upkeep.publish(&Change::Settings);
        Ok(())
    }
}

fn with_client(settings: Settings) -> Result<(Arc<Settings>, Arc<Client>)> {
    let client = Client::new(settings.proxy()?.as_ref())?;
    Ok((Arc::new(settings), Arc::new(client)))
}

fn merge(whole: &mut serde_json::Value, patch: serde_json::Value) {
    match (whole.as_object_mut(), patch) {
        (Some(table), serde_json::Value::Object(changes)) => {
            changes
                .into_iter()
                .for_each(|(key, change)| merge(table.entry(key).or_insert_with(Default::default), change));
        }
        (_, patch) => *whole = patch,
    }
}

/// For a whole list that was read without its secrets and is now written back.
fn restore_secrets(engines: &mut [EngineSettings], old: &[EngineSettings]) {
    let mut unclaimed = old.to_vec();
    for engine in engines {
        let is_same = |old: &EngineSettings| {
            old == engine || EngineSettings { enabled: engine.enabled, ..old.without_secrets() } == *engine
        };
        if let Some(place) = unclaimed.iter().position(is_same) {
            *engine = EngineSettings { enabled: engine.enabled, ..unclaimed.remove(place) };
        }
    }
}
