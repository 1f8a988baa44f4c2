//! One encrypted file with everything in it.

mod choices;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use privet_model::Fingerprint;
use privet_store::{Cause, Forget, RestoreOptions, RestoredHistory, Tombstone};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::backlog::Backlog;
use crate::choices::Choices;
use crate::encoder::Encoder;
use crate::excerpts::Excerpts;
use crate::folder::{new_file_outside, whole_path};
use crate::forget::Eraser;
use crate::profile::Lock;
use crate::settings::Config;
use crate::upkeep::{Change, Subscriber};
use crate::{Error, Profile, Result};
pub use choices::{LeftOut, LeftOutBecause};

const SHORTEST_PASSPHRASE: usize = 8;

pub struct Backups {
    profile: Arc<Profile>,
    config: Arc<Config>,
    encoder: Arc<Encoder>,
    backlog: Arc<Backlog>,
    excerpts: Arc<Excerpts>,
    choices: Arc<Choices>,
    eraser: Arc<Eraser>,
}

#[derive(Clone, Serialize, Deserialize, TS)]
pub struct BackupRequest {
    /// A whole path, or one that starts with `~/`.
    pub file: String,
    pub passphrase: String,
}

#[derive(Serialize, Deserialize, TS)]
pub struct RestoreRequest {
    #[serde(flatten)]
    pub backup: BackupRequest,
    /// Also the visits that were forgotten here.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub bring_back: bool,
    /// Also the choices that make something public that is private here.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub take_marks_off: bool,
}

/// A backup that was picked in the window, and has arrived through `upload_part`.
#[derive(Deserialize, TS)]
pub struct PickedBackup {
    pub upload: u32,
    pub request: RestoreRequest,
}

#[derive(Serialize, Deserialize, TS)]
pub struct Restored {
    #[serde(flatten)]
    pub history: RestoredHistory,
    /// The marks and rules that came in.
    pub choices: usize,
    pub choices_left_out: Vec<LeftOut>,
    /// The backup's settings that were not applied, by their keys.
    pub unapplied: Vec<String>,
    /// Its private pages were left out, as `privacy.store_private` asks.
    pub without_private: bool,
}

impl Backups {
    pub(crate) fn new(
        profile: &Arc<Profile>,
        config: &Arc<Config>,
        encoder: &Arc<Encoder>,
        backlog: &Arc<Backlog>,
        excerpts: &Arc<Excerpts>,
        choices: &Arc<Choices>,
        eraser: &Arc<Eraser>,
    ) -> Self {
        Self {
            profile: profile.clone(),
            config: config.clone(),
            encoder: encoder.clone(),
            backlog: backlog.clone(),
            excerpts: excerpts.clone(),
            choices: choices.clone(),
            eraser: eraser.clone(),
        }
    }

    pub fn back_up(&self, request: BackupRequest) -> Result<()> {
        let path = new_file_outside(self.profile.folder.path(), &request.file)?;
        if request.passphrase.chars().count() < SHORTEST_PASSPHRASE {
            return Err(Error::invalid(format!("the passphrase needs at least {SHORTEST_PASSPHRASE} characters")));
        }
        // Settings that cannot be read could not be restored.
        self.config.follow_file()?;
        self.finish_forgetting()?;
        Ok(self.profile.store.write_backup(&path, &request.passphrase, &self.config.text()?)?)
    }

    /// It only adds. All that this folder has learned, marked and set stays.
    pub fn restore(&self, request: RestoreRequest) -> Result<Restored> {
        let path = whole_path(&request.backup.file)?;
        if !path.is_file() {
            return Err(Error::invalid(format!("there is no file {}; check the path", path.display())));
        }
        self.restore_from(&path, request)
    }

    /// Reads `path`, whatever file the request names.
    pub fn restore_from(&self, path: &Path, request: RestoreRequest) -> Result<Restored> {
        let (store, RestoreRequest { backup, bring_back, take_marks_off }) = (&self.profile.store, request);
        let backup = store.open_backup(path, &backup.passphrase)?;
        self.finish_forgetting()?;
        // Settings and marks first, so that the history is never here without what keeps it private.
        let unapplied = self.config.fill(&backup.settings, store.oldest_record()?, self.profile.now())?;
        let store_private = self.config.settings().privacy.store_private;
        if !store_private {
            self.encoder.required()?;
        }
        let (taken, choices_left_out) = self.weigh(&backup.choices, take_marks_off)?;
        let choices = taken.len();
        self.choices.choose_if(taken, || Ok(true))?;
        let oldest_kept = self.config.settings().oldest_kept(self.profile.now());
        let options = RestoreOptions { store_private, bring_back, oldest_kept };
        let mut history =
            self.profile.commit(Lock::Exclusive, |now| Ok((store.restore(backup, options, now)?, Change::Replaced)))?;
        self.backlog.classify_all()?;
        let sifted = self.sift_restored()?.min(history.visits);
        (history.visits, history.private_visits) = (history.visits - sifted, history.private_visits + sifted);
        Ok(Restored { history, choices, choices_left_out, unapplied, without_private: !store_private })
    }

    /// One that a full disk has held up must neither enter a backup nor meet what a restore brings back.
    fn finish_forgetting(&self) -> Result<()> {
        if self.profile.store.is_forgetting()? { self.eraser.finish().map(drop) } else { Ok(()) }
    }

    /// Erases the private pages that a backup has brought into a folder that stores none, once all are classified.
    /// Gives the number of their visits.
    fn sift_restored(&self) -> Result<usize> {
        let store = &self.profile.store;
        let Some(unsifted) = store.unsifted()? else { return Ok(0) };
        self.backlog.classify_all()?;
        let (unsifted, pages) = (HashSet::<_>::from_iter(unsifted), self.profile.pages());
        let restored = || pages.all().filter(|page| unsifted.contains(&page.facts.fingerprint));
        if restored().any(|page| page.facts.pending) {
            return Ok(0);
        }
        let mut private: Vec<_> =
            restored().filter(|page| page.is_private()).map(|page| page.facts.fingerprint).collect();
        let versions: HashSet<_> = restored().filter(|page| page.is_private()).map(|page| page.facts.id).collect();
        let earlier = pages.all().flat_map(|page| page.facts.earlier.iter().map(move |visit| (page.facts.id, visit)));
        let visits =
            earlier.filter(|(_, it)| versions.contains(&it.version)).map(|(page, it)| (page, it.time)).collect();
        let own = pages.all().map(|page| page.facts.fingerprint).filter(|page| !unsifted.contains(page));
        let own: HashSet<_> = own.collect();
        drop(pages);
        // A public page can list a private event.
        let mut excerpts = store.excerpts()?;
        excerpts.retain(|excerpt| !own.contains(&Fingerprint::of(&excerpt.address)));
        let unwanted = excerpts.iter().zip(self.excerpts.unwanted(&excerpts, Timestamp::MAX));
        private.extend(unwanted.filter(|(_, is_unwanted)| *is_unwanted).map(|(excerpt, _)| excerpt.fingerprint()));

        let (key, now) = (store.tombstone_key()?, self.profile.now());
        let tombstones = private.into_iter().map(|page| Tombstone::page(key, page, now)).collect();
        let forget = Forget { visits, ..Forget::new(Cause::Unwanted, tombstones) };
        let visits = store.preview_forget(&forget, now)?.erased.visits;
        self.eraser.erase(forget)?;
        store.end_sifting()?;
        Ok(visits)
    }
}

impl Subscriber for Backups {
    fn settle(&self) -> Result<()> {
        self.sift_restored().map(drop)
    }
}
