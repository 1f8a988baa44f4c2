//! Pauses in learning. Visits from one are declined later too, when a browser's history brings them.

use jiff::Timestamp;
use privet_store::Tombstone;
use serde::Deserialize;
use ts_rs::TS;

use crate::profile::Lock;
use crate::rules::PAUSED_SINCE;
use crate::upkeep::Change;
use crate::{Error, Profile, Result};

#[derive(Deserialize, TS)]
pub struct Pause {
    paused: bool,
}

/// In milliseconds since 1970.
#[derive(Deserialize, TS)]
pub struct MissedPause {
    from: i64,
    until: i64,
}

pub fn pause(profile: &Profile, Pause { paused }: Pause) -> Result<()> {
    profile.commit(Lock::Exclusive, |now| {
        match (profile.rules().paused_since, paused) {
            (None, true) => profile.store.set_meta(PAUSED_SINCE, now.as_millisecond())?,
            (Some(since), false) => {
                profile.store.add_tombstone(Tombstone::Pause { from: since, until: now })?;
                profile.store.set_meta(PAUSED_SINCE, None::<i64>)?;
            }
            _ => {}
        }
        Ok(((), Change::Paused))
    })
}

/// One that was set in the extension while Privet was closed. Visits that an import has brought in meanwhile become
/// private: the extension may not erase.
pub fn missed_pause(profile: &Profile, pause: MissedPause) -> Result<()> {
    let time = |milliseconds| Timestamp::from_millisecond(milliseconds).map_err(Error::invalid);
    let (from, until) = (time(pause.from)?, time(pause.until)?);
    profile
        .commit(Lock::Exclusive, |now| Ok(((), Change::Decided(profile.store.pause_afterwards(from, until.min(now))?))))
}
