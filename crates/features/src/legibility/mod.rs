//! Pages that learn how the user reads. The learner is in `personalize`; this keeps it, and guards who hears of it.

mod profile;
mod translate;

use std::sync::Arc;

use parking_lot::Mutex;
use privet_model::{Address, Choice, LegibilityMode, Site};
use privet_personalize::legibility::{Feedback, Learner, Rule, Stance, Value, Verdict};
use privet_profile::choices::Choices;
use privet_profile::settings::Config;
use privet_profile::{Error, Person, Profile, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use translate::Translations;

use crate::devices::Devices;

/// The site that Privet's own pages count as.
const OWN_SITE: &str = "privet";
/// More than there are states.
const LARGEST_ACT: usize = 200;

pub struct Legibility {
    profile: Arc<Profile>,
    config: Arc<Config>,
    choices: Arc<Choices>,
    devices: Arc<Devices>,
    /// Held from reading the learner to saving it.
    learning: Mutex<()>,
}

#[derive(Deserialize, TS)]
pub struct OnPage {
    /// `null` for Privet's own pages.
    url: Option<String>,
}

impl OnPage {
    fn address(&self) -> Result<Option<Address>> {
        Ok(self.url.as_deref().map(Address::parse).transpose()?)
    }

    fn site(&self) -> Result<Site> {
        Ok(Site::parse(self.address()?.as_ref().map_or(OWN_SITE, Address::site))?)
    }
}

/// For the menu, which no page can read.
#[derive(Serialize, TS)]
pub struct LegibilityPolicy {
    site: Site,
    mode: LegibilityMode,
    /// As far as the mode allows them.
    rules: Vec<Rule>,
    offered: Vec<Value>,
    glossary: Vec<(String, String)>,
    translation: Option<translate::TranslationOffer>,
}

#[derive(Deserialize, TS)]
pub struct LegibilityAct {
    #[serde(flatten)]
    on: OnPage,
    act: Vec<Feedback>,
}

#[derive(Deserialize, TS)]
pub struct SiteLegibility {
    #[serde(flatten)]
    on: OnPage,
    mode: LegibilityMode,
}

impl Legibility {
    pub fn new(person: &Person, devices: &Arc<Devices>) -> Self {
        Self {
            profile: person.profile.clone(),
            config: person.config.clone(),
            choices: person.choices.clone(),
            devices: devices.clone(),
            learning: Default::default(),
        }
    }

    /// A device with no lessons of its own starts from the other device that has most rules.
    fn learner(&self) -> Result<Learner> {
        match self.profile.store.legibility()? {
            Some(own) => Ok(own),
            None => {
                Ok(self.lending_device()?.map(|device| Learner::with_rules(&device.legibility)).unwrap_or_default())
            }
        }
    }

    fn lending_device(&self) -> Result<Option<crate::devices::Device>> {
        let others = self.devices.others()?.into_iter().filter(|device| !device.legibility.is_empty());
        Ok(others.max_by_key(|device| device.legibility.len()))
    }

    fn change_learner(&self, change: impl FnOnce(&mut Learner) -> Result<()>) -> Result<()> {
        let _alone = self.learning.lock();
        let before = self.learner()?;
        let mut learner = before.clone();
        change(&mut learner)?;
        self.profile.store.save_legibility(&learner)?;
        if learner.active_rules() != before.active_rules() {
            self.devices.sync_soon();
        }
        Ok(())
    }

    fn mode_of(&self, site: &Site) -> LegibilityMode {
        let rules = self.profile.rules();
        let of_site = |site: &str| {
            let subject = Choice::SiteLegibility { site: Site::parse(site).ok()?, mode: None }.subject();
            match rules.choices.get(&subject)? {
                Choice::SiteLegibility { mode, .. } => *mode,
                _ => None,
            }
        };
        Site::enclosing(site.as_str()).find_map(of_site).unwrap_or(self.config.settings().legibility.mode)
    }

    pub fn policy(&self, on: OnPage) -> Result<LegibilityPolicy> {
        self.policy_for(&on.site()?)
    }

    fn policy_for(&self, site: &Site) -> Result<LegibilityPolicy> {
        let mode = self.mode_of(site);
        let allowed = |rule: Rule| match mode {
            LegibilityMode::Off => None,
            LegibilityMode::Ask => Some(Rule { stance: Stance::Propose, ..rule }),
            LegibilityMode::Automatic => Some(rule),
        };
        Ok(LegibilityPolicy {
            site: site.clone(),
            mode,
            rules: self.learner()?.active_rules().into_iter().filter_map(allowed).collect(),
            offered: Value::offered().collect(),
            glossary: self.glossary(),
            translation: translate::offer(&self.config.settings().legibility),
        })
    }

    fn glossary(&self) -> Vec<(String, String)> {
        let entry = |choice: &Choice| match choice {
            Choice::Acronym { short, long } => Some((short.clone(), long.clone()?)),
            _ => None,
        };
        self.profile.rules().choices.values().filter_map(entry).collect()
    }

    /// All that a page's script may know: whether to show the menu's button, which the page would see anyway.
    pub fn is_in_use(&self, page: &Address) -> Result<bool> {
        Ok(!self.policy_for(&Site::parse(page.site())?)?.rules.is_empty())
    }

    pub fn feedback(&self, LegibilityAct { on, act }: LegibilityAct) -> Result<LegibilityPolicy> {
        if act.len() > LARGEST_ACT {
            return Err(Error::invalid(format!("one act has at most {LARGEST_ACT} changes")));
        }
        let site = on.site()?;
        // Reading on without a change is no lesson of this device's own, so borrowed rules go on following their lender.
        let is_silence = act.iter().all(|feedback| feedback.verdict == Verdict::Kept);
        let only_borrows = is_silence && self.profile.store.legibility::<Learner>()?.is_none();
        if self.mode_of(&site) != LegibilityMode::Off && !only_borrows {
            self.change_learner(|learner| learner.learn(&act).map_err(Error::invalid))?;
        }
        self.policy_for(&site)
    }

    pub fn set_site(&self, SiteLegibility { on, mode }: SiteLegibility) -> Result<LegibilityPolicy> {
        let site = on.site()?;
        self.choices.choose(vec![Choice::SiteLegibility { site: site.clone(), mode: Some(mode) }])?;
        self.policy_for(&site)
    }
}
