//! How Privet is doing, for the first screen and for progress bars.

use privet_profile::encoder::EncoderState;
use privet_profile::snapshot::PageCounts;
use privet_profile::{Person, Profile, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Privet;
use crate::access::{Access, Caller};

const SETUP_DONE: &str = "setup_done";

#[derive(Serialize, Deserialize, TS)]
pub struct Status {
    pub version: String,
    pub access: Access,
    pub port: u16,
    /// Missing for a guest.
    pub paused: Option<bool>,
    /// For the owner alone.
    pub profile: Option<ProfileStatus>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct ProfileStatus {
    pub setup_done: bool,
    pub encoder: EncoderState,
    pub pages: PageCounts,
    /// A good part of the history is in languages that the English encoder does not know.
    pub offer_multilingual: bool,
    /// No hint is sent until a backup is restored, or `accept_marks` is called.
    pub marks_unreadable: bool,
    /// Each says what is wrong, and what to do.
    pub troubles: Vec<String>,
    pub data_folder: String,
    /// For `/opensearch.xml?key=` and `/suggest?key=`.
    pub suggestion_key: String,
}

pub(crate) fn status(privet: &Privet, caller: &Caller) -> Result<Status> {
    let access = caller.access;
    Ok(Status {
        version: env!("CARGO_PKG_VERSION").into(),
        access,
        port: privet.port(),
        paused: (access > Access::Guest).then(|| privet.person.profile.is_paused()),
        profile: (access == Access::Owner).then(|| profile_status(privet, caller)).transpose()?,
    })
}

fn profile_status(privet: &Privet, caller: &Caller) -> Result<ProfileStatus> {
    let Person { profile, config, upkeep, encoder, .. } = &privet.person;
    let mistake = |error| format!("Privet cannot search until its settings are corrected in a text editor. {error}.");
    let mut troubles = Vec::from_iter(config.follow_file().err().map(mistake));
    troubles.extend(upkeep.troubles());
    troubles.extend(crate::damage::attend(profile, &privet.circles)?);
    let snapshot = profile.snapshot();
    let is_english = privet.settings().encoder == privet_classify::Model::English;
    Ok(ProfileStatus {
        setup_done: is_set_up(profile)?,
        encoder: encoder.state(),
        pages: snapshot.counts,
        offer_multilingual: is_english && snapshot.counts.has_much_foreign(),
        marks_unreadable: snapshot.rules.unreadable,
        troubles,
        data_folder: privet.folder().display().to_string(),
        suggestion_key: privet.access.suggestion_key(caller),
    })
}

pub fn is_set_up(profile: &Profile) -> Result<bool> {
    Ok(profile.store.meta(SETUP_DONE)?.unwrap_or(false))
}

pub(crate) fn finish_setup(profile: &Profile) -> Result<()> {
    Ok(profile.store.set_meta(SETUP_DONE, true)?)
}
