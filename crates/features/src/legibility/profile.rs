//! What has been learned, for its owner to see and change.

use privet_personalize::legibility::{Learner, Preset, Rule, Value};
use privet_profile::{Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Legibility;
use crate::devices::Device;

#[derive(Serialize, TS)]
pub struct LegibilityProfile {
    rules: Vec<Rule>,
    /// The passages still to be adapted by hand before anything is proposed.
    lessons_due: u32,
    /// The device whose rules serve until this one learns its own.
    borrowed_from: Option<String>,
    devices: Vec<Device>,
    states: Vec<Value>,
    offered: Vec<Value>,
}

#[derive(Deserialize, TS)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum LegibilityEdit {
    /// For the value and the worse ones.
    Add {
        from: Value,
        to: Value,
    },
    Retarget {
        states: Vec<Value>,
        to: Value,
    },
    Remove {
        states: Vec<Value>,
    },
    StartFrom {
        preset: Preset,
    },
    /// In place of this device's rules.
    Copy {
        device: String,
    },
    Reset,
}

impl Legibility {
    pub fn view(&self) -> Result<LegibilityProfile> {
        let learner = self.learner()?;
        let has_own = self.profile.store.legibility::<Learner>()?.is_some();
        Ok(LegibilityProfile {
            rules: learner.rules(),
            lessons_due: learner.lessons_due(),
            borrowed_from: self.lending_device()?.filter(|_| !has_own).map(|device| device.name),
            devices: self.devices.others()?,
            states: Value::all().collect(),
            offered: Value::offered().collect(),
        })
    }

    pub fn edit(&self, edit: LegibilityEdit) -> Result<LegibilityProfile> {
        self.change_learner(|learner| {
            match edit {
                LegibilityEdit::Add { from, to } => learner.teach(from, to).map_err(Error::invalid)?,
                LegibilityEdit::Retarget { states, to } => learner.retarget(&states, to).map_err(Error::invalid)?,
                LegibilityEdit::Remove { states } => states.into_iter().for_each(|state| learner.forget(state)),
                LegibilityEdit::StartFrom { preset } => preset.teach(learner).map_err(Error::invalid)?,
                LegibilityEdit::Copy { device } => {
                    let device = self.devices.others()?.into_iter().find(|other| other.id == device);
                    let device = device.ok_or_else(|| Error::NotFound("there is no such device".into()))?;
                    *learner = Learner::with_rules(&device.legibility);
                }
                LegibilityEdit::Reset => *learner = Learner::default(),
            }
            Ok(())
        })?;
        self.view()
    }
}
