//! Pauses in learning. Visits from one are declined later too, when a browser's history brings them.

use jiff::Timestamp;
use serde::Deserialize;
use ts_rs::TS;

use crate::profile::Lock;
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
    profile.commit(Lock::Exclusive, |now| Ok((profile.store.set_paused(paused, now)?, Change::Paused)))
}

/// Call it before learning. A forget or a pause that a fast clock has dated would keep out all that comes until then.
pub(crate) fn follow_clock(profile: &Profile) -> Result<()> {
    if !profile.rules().dates.are_out_of_step(profile.now()) {
        return Ok(());
    }
    profile.commit(Lock::Exclusive, |now| Ok((profile.store.follow_clock(now)?, Change::Paused)))
}

/// One that was set in the extension while Privet was closed. Visits that an import has brought in meanwhile become
/// private: the extension may not erase.
pub fn missed_pause(profile: &Profile, pause: MissedPause) -> Result<()> {
    let time = |milliseconds| Timestamp::from_millisecond(milliseconds).map_err(Error::invalid);
    let (from, until) = (time(pause.from)?, time(pause.until)?);
    profile.commit(Lock::Exclusive, |now| {
        Ok(((), Change::Decided(profile.store.pause_afterwards(from, until.min(now), now)?)))
    })
}
