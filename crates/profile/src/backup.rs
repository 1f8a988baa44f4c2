//! One encrypted file with everything in it.

use std::collections::HashSet;
use std::sync::Arc;

use jiff::Timestamp;
use privet_model::Fingerprint;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::backlog::Backlog;
use crate::encoder::Encoder;
use crate::excerpts::Excerpts;
use crate::folder::{new_file_outside, whole_path};
use crate::forget::Eraser;
use crate::settings::Config;
use crate::upkeep::Subscriber;
use crate::{Error, Profile, Result};

const SHORTEST_PASSPHRASE: usize = 8;

pub struct Backups {
    profile: Arc<Profile>,
    config: Arc<Config>,
    encoder: Arc<Encoder>,
    backlog: Arc<Backlog>,
    excerpts: Arc<Excerpts>,
    eraser: Arc<Eraser>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct BackupRequest {
    /// A whole path, or one that starts with `~/`.
    pub file: String,
    pub passphrase: String,
}

#[derive(Serialize, Deserialize, TS)]
pub struct Restored {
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
        eraser: &Arc<Eraser>,
    ) -> Self {
        Self {
            profile: profile.clone(),
            config: config.clone(),
            encoder: encoder.clone(),
            backlog: backlog.clone(),
            excerpts: excerpts.clone(),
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
        Ok(self.profile.store.write_backup(&path, &request.passphrase, &self.config.text()?)?)
    }

    /// What this folder has learned, marked and forgotten since stays. So does each setting that it has made.
    pub fn restore(&self, request: BackupRequest) -> Result<Restored> {
        let path = whole_path(&request.file)?;
        if !path.is_file() {
            return Err(Error::invalid(format!("there is no file {}", path.display())));
        }
        let backup = self.profile.store.open_backup(&path, &request.passphrase)?;
        // The settings first, so that the history is never here without its proxy and its route for private queries.
        let unapplied = self.config.fill(&backup.settings, self.profile.store.oldest_record()?, self.profile.now())?;
        let store_private = self.config.settings().privacy.store_private;
        if !store_private {
            self.encoder.required()?;
        }
        self.eraser.replace_history(|now| Ok(self.profile.store.restore(backup, store_private, now)?))?;
        self.backlog.classify_all()?;
        self.sift_restored()?;
        Ok(Restored { unapplied, without_private: !store_private })
    }

    /// Erases the private pages that a backup has brought into a folder that stores none, once all are classified.
    fn sift_restored(&self) -> Result<()> {
        let Some(unsifted) = self.profile.store.unsifted()? else { return Ok(()) };
        self.backlog.classify_all()?;
        let (unsifted, pages) = (HashSet::<_>::from_iter(unsifted), self.profile.pages());
        let restored = || pages.all().filter(|page| unsifted.contains(&page.facts.fingerprint));
        if restored().any(|page| page.facts.pending) {
            return Ok(());
        }
        let mut private: Vec<_> =
            restored().filter(|page| page.is_private()).map(|page| page.facts.fingerprint).collect();
        let own = pages.all().map(|page| page.facts.fingerprint).filter(|page| !unsifted.contains(page));
        let own: HashSet<_> = own.collect();
        drop(pages);
        // A public page can list a private event.
        let mut excerpts = self.profile.store.excerpts()?;
        excerpts.retain(|excerpt| !own.contains(&Fingerprint::of(&excerpt.address)));
        let unwanted = excerpts.iter().zip(self.excerpts.unwanted(&excerpts, Timestamp::MAX));
        private.extend(unwanted.filter(|(_, is_unwanted)| *is_unwanted).map(|(excerpt, _)| excerpt.fingerprint()));
        self.eraser.replace_history(|now| Ok(self.profile.store.sift(&private, now)?))
    }
}

impl Subscriber for Backups {
    fn settle(&self) -> Result<()> {
        self.sift_restored()
    }
}
