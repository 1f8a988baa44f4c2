//! A forget, with what it takes beyond this device's history.

use privet_profile::Result;
use privet_profile::forget::{Erasure, ForgetRequest};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Privet;

/// What a forget takes beyond this device's history. The user is told before and after.
#[derive(Serialize, Deserialize, TS)]
pub struct ForgetReach {
    /// The names of the other devices that erase the same.
    pub devices: Vec<String>,
    /// Damaged databases, which are deleted whole.
    pub files: Vec<String>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct Forgotten {
    #[serde(flatten)]
    pub erasure: Erasure,
    pub reach: ForgetReach,
}

/// Refuses what [`forget`] would, so that nobody is asked to confirm a mistake.
pub(crate) fn reach(privet: &Privet, request: &ForgetRequest) -> Result<ForgetReach> {
    privet.person.eraser.check(&request.scope)?;
    let devices = if request.here_only { Vec::new() } else { privet.devices.in_reach()? };
    Ok(ForgetReach { devices, files: privet.person.profile.files_set_aside()? })
}

pub(crate) fn forget(privet: &Privet, request: ForgetRequest) -> Result<Forgotten> {
    let reach = reach(privet, &request)?;
    Ok(Forgotten { erasure: privet.person.eraser.forget(request)?, reach })
}
