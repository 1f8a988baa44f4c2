//! One person's devices share their choices, forgets and legibility rules through an encrypted synced folder.

mod merge;
mod sync;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use parking_lot::Mutex;
use privet_model::message::file_trouble;
use privet_model::text::tidy;
use privet_personalize::legibility::Rule;
use privet_profile::choices::Choices;
use privet_profile::folder::typed_path;
use privet_profile::forget::Eraser;
use privet_profile::ledger::Ledger;
use privet_profile::upkeep::{Change, Subscriber, Upkeep};
use privet_profile::{Error, Person, Profile, Result, blocking};
use privet_store::devices::Pairing;
use privet_store::sealed::{Entry, FolderKey, Pseudonym, SealedFolder, file_name};
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;
use ts_rs::TS;

use sync::{DeviceFile, Stage};

const LOOK_EVERY: Duration = Duration::from_secs(15);
const LONGEST_NAME: usize = 60;

pub struct Devices {
    profile: Arc<Profile>,
    choices: Arc<Choices>,
    eraser: Arc<Eraser>,
    ledger: Arc<Ledger>,
    upkeep: Arc<Upkeep>,
    /// Nothing has changed here since the last round.
    is_current: AtomicBool,
    /// Held for a whole round.
    last_round: Mutex<Round>,
    joined: Notify,
}

#[derive(Default)]
struct Round {
    time: Option<Timestamp>,
    files: Vec<Entry>,
    notes: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Device {
    pub id: String,
    pub name: String,
    pub legibility: Vec<Rule>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct DevicesView {
    pub folder: PathBuf,
    /// This device's.
    pub name: String,
    pub others: Vec<Device>,
    #[ts(type = "string | null")]
    pub last_sync: Option<Timestamp>,
    /// What the last round skipped, or why it failed.
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct NewDevice {
    pub folder: PathBuf,
    #[serde(default)]
    pub name: String,
}

#[derive(Serialize, Deserialize, TS)]
pub struct JoiningDevice {
    #[serde(flatten)]
    pub device: NewDevice,
    pub invitation: String,
}

#[derive(Serialize, Deserialize, TS)]
pub struct Left {
    /// This device's file, if it was out of reach and so is still there.
    pub file_left: Option<PathBuf>,
}

fn open(pairing: &Pairing) -> Result<SealedFolder<DeviceFile>> {
    let key = FolderKey::find_in(&pairing.key).map_err(Error::invalid)?;
    Ok(SealedFolder::new(&pairing.folder, key, pairing.member.clone()))
}

fn invitation(pairing: &Pairing) -> String {
    format!("privet-devices:{}", pairing.key)
}

impl Devices {
    pub fn new(person: &Person) -> Self {
        Self {
            profile: person.profile.clone(),
            choices: person.choices.clone(),
            eraser: person.eraser.clone(),
            ledger: person.ledger.clone(),
            upkeep: person.upkeep.clone(),
            is_current: Default::default(),
            last_round: Default::default(),
            joined: Default::default(),
        }
    }

    pub(crate) fn others(&self) -> Result<Vec<Device>> {
        Ok(self.profile.store.devices()?)
    }

    /// The names of the devices that a forget would reach. One may have joined since the last round, so there is another.
    pub fn in_reach(&self) -> Result<Vec<String>> {
        let is_known = self.sync().is_ok();
        let mut names: Vec<_> = self.others()?.into_iter().map(|device| device.name).collect();
        if self.profile.store.pairing()?.is_some() && (names.is_empty() || !is_known) {
            names.push(if names.is_empty() { "any that have joined" } else { "any others that have joined" }.into());
        }
        Ok(names)
    }

    pub(crate) fn sync_soon(&self) {
        self.is_current.store(false, Ordering::Release);
        self.upkeep.request();
    }

    pub fn invite(&self) -> Result<String> {
        Ok(invitation(&self.pairing()?))
    }

    fn pairing(&self) -> Result<Pairing> {
        self.profile
            .store
            .pairing()?
            .ok_or_else(|| Error::invalid("this device syncs with no other; create or join a folder first"))
    }

    fn sync(&self) -> Result<()> {
        self.play(&mut self.last_round.lock(), Stage::Syncing)
    }

    fn play(&self, round: &mut Round, stage: Stage) -> Result<()> {
        self.is_current.store(true, Ordering::Release);
        let Some(pairing) = self.profile.store.pairing()? else { return Ok(()) };
        let outcome = self.exchange_with_devices(&pairing, stage);
        self.upkeep.report_trouble(
            "devices",
            outcome.as_ref().err().map(|error| format!("Your devices are not in sync: {error}")),
        );
        let (files, notes) = outcome.inspect_err(|error| {
            round.notes = vec![error.to_string()];
            self.is_current.store(false, Ordering::Release);
        })?;
        *round = Round { time: Some(self.profile.now()), files, notes };
        Ok(())
    }

    pub fn view(&self) -> Result<Option<DevicesView>> {
        let round = self.last_round.lock();
        let Some(Pairing { folder, name, .. }) = self.profile.store.pairing()? else { return Ok(None) };
        Ok(Some(DevicesView {
            folder,
            name,
            others: self.others()?,
            last_sync: round.time,
            notes: round.notes.clone(),
        }))
    }

    fn new_pairing(&self, NewDevice { folder, name }: NewDevice, key: &FolderKey) -> Result<Pairing> {
        if self.profile.store.pairing()?.is_some() {
            return Err(Error::invalid("this device already syncs through a folder; leave that one first"));
        }
        let folder = typed_path(&folder.to_string_lossy());
        if !folder.is_absolute() {
            return Err(Error::invalid("give the folder's whole path, or start it with ~/"));
        }
        let member = Pseudonym::generate().map_err(Error::failed)?;
        let name = match tidy(&name) {
            name if name.is_empty() => format!("Device {:.4}", member.as_str()),
            name if name.chars().count() > LONGEST_NAME => {
                return Err(Error::invalid(format!("keep the device's name under {LONGEST_NAME} characters")));
            }
            name => name,
        };
        Ok(Pairing { folder, key: key.expose(), member, name, joined: self.profile.now() })
    }

    /// A device whose first round fails has not joined.
    fn pair(&self, pairing: &Pairing) -> Result<()> {
        let mut round = self.last_round.lock();
        self.profile.store.set_pairing(Some(pairing))?;
        self.joined.notify_one();
        self.play(&mut round, Stage::Joining).or_else(|error| self.unpair(&mut round).and(Err(error)))
    }

    /// Gives whether this device's file was in reach, and so could be removed.
    fn unpair(&self, round: &mut Round) -> Result<bool> {
        let folder = open(&self.pairing()?)?;
        let is_in_reach = folder.is_in_reach();
        if is_in_reach {
            folder.leave().map_err(Error::failed)?;
        }
        *round = Round::default();
        self.upkeep.report_trouble("devices", None);
        self.profile.store.set_pairing(None)?;
        Ok(is_in_reach)
    }

    /// Gives the invitation.
    pub fn create(&self, device: NewDevice) -> Result<String> {
        let pairing = self.new_pairing(device, &FolderKey::generate())?;
        std::fs::create_dir_all(&pairing.folder)
            .map_err(|error| Error::invalid(format!("the folder cannot be made: {}", file_trouble(&error))))?;
        let folder = open(&pairing)?;
        let is_empty = folder.list(|_| false).map_err(Error::invalid)?.0.is_empty();
        if !is_empty || !folder.reserve().map_err(Error::invalid)? {
            return Err(Error::invalid(
                "other devices or a circle already use this folder; join it, or give an empty one",
            ));
        }
        self.pair(&pairing)?;
        Ok(invitation(&pairing))
    }

    pub fn join(&self, JoiningDevice { device, invitation }: JoiningDevice) -> Result<Option<DevicesView>> {
        let pairing = self.new_pairing(device, &FolderKey::find_in(&invitation).map_err(Error::invalid)?)?;
        let folder = open(&pairing)?;
        // With a circle's key, the marks would be written where its members can read them. So a device must be there.
        let (files, _) = folder.list(|_| false).map_err(Error::invalid)?;
        if !files.iter().any(|file| folder.read(&file.member).is_ok()) {
            return Err(Error::invalid(
                "no device's file in this folder opens with this invitation; check that both are your other device's, and that the folder has finished syncing",
            ));
        }
        self.pair(&pairing)?;
        self.view()
    }

    pub fn sync_now(&self) -> Result<Option<DevicesView>> {
        self.pairing()?;
        self.sync()?;
        self.view()
    }

    /// What this device has taken over stays.
    pub fn leave(&self) -> Result<Left> {
        let Pairing { folder, member, .. } = self.pairing()?;
        let was_removed = self.unpair(&mut self.last_round.lock())?;
        Ok(Left { file_left: (!was_removed).then(|| folder.join(file_name(&member))) })
    }

    /// Asks for a round when another device's file has changed, or the last round failed.
    async fn watch(self: Arc<Self>) {
        while !self.upkeep.is_closing() {
            let Ok(pairing) = blocking(|| self.pairing()) else {
                self.joined.notified().await;
                continue;
            };
            let is_unchanged = || {
                let files = open(&pairing).ok().and_then(|folder| folder.list(|_| true).ok());
                files.is_some_and(|(files, _)| files == self.last_round.lock().files)
            };
            if !self.is_current.load(Ordering::Acquire) || !blocking(is_unchanged) {
                self.sync_soon();
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }
}

impl Subscriber for Devices {
    fn on_change(&self, change: &Change) {
        if let Change::Decided(_) | Change::Replaced = change {
            self.sync_soon();
        }
    }

    fn settle(&self) -> Result<()> {
        // A folder that is out of reach must not fail the user's command: it is reported, and tried again.
        if !self.is_current.load(Ordering::Acquire) {
            let _ = self.sync();
        }
        Ok(())
    }

    fn background(self: Arc<Self>) -> Option<BoxFuture<'static, ()>> {
        Some(Box::pin(self.watch()))
    }
}
