//! The parts of Privet that a search depends on.

use std::sync::Arc;

use privet_profile::backlog::Backlog;
use privet_profile::clicks::HiddenClicks;
use privet_profile::encoder::Encoder;
use privet_profile::finding::Finder;
use privet_profile::forget::Eraser;
use privet_profile::learning::Learner;
use privet_profile::ledger::Ledger;
use privet_profile::settings::Config;
use privet_profile::upkeep::Upkeep;
use privet_profile::{Person, Profile};
use tokio::sync::Semaphore;

use crate::engines::Engines;

/// Searches that use the encoder at one time. More get plain results.
const MOST_PERSONALIZED: usize = 8;

pub(crate) struct Context {
    pub profile: Arc<Profile>,
    pub config: Arc<Config>,
    pub encoder: Arc<Encoder>,
    pub backlog: Arc<Backlog>,
    pub learner: Arc<Learner>,
    pub finder: Arc<Finder>,
    pub clicks: Arc<HiddenClicks>,
    pub eraser: Arc<Eraser>,
    pub ledger: Arc<Ledger>,
    pub upkeep: Arc<Upkeep>,
    pub engines: Arc<Engines>,
    pub personalizing: Semaphore,
}

impl Context {
    pub fn new(person: &Person, engines: &Arc<Engines>) -> Self {
        Self {
            profile: person.profile.clone(),
            config: person.config.clone(),
            encoder: person.encoder.clone(),
            backlog: person.backlog.clone(),
            learner: person.learner.clone(),
            finder: person.finder.clone(),
            clicks: person.clicks.clone(),
            eraser: person.eraser.clone(),
            ledger: person.ledger.clone(),
            upkeep: person.upkeep.clone(),
            engines: engines.clone(),
            personalizing: Semaphore::new(MOST_PERSONALIZED),
        }
    }
}
