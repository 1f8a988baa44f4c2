//! Learning from the browser: what the page script reports, and the extension's popup.

mod popup;
mod reports;
mod weighing;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use privet_model::Address;
use privet_profile::choices::Choices;
use privet_profile::clicks::HiddenClicks;
use privet_profile::learning::Learner;
use privet_profile::settings::Config;
use privet_profile::upkeep::{Change, Subscriber, Upkeep};
use privet_profile::{Person, Profile, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use reports::ECHO;

use crate::calendar::Events;
use crate::recommend::Recommendations;

pub struct Tracker {
    profile: Arc<Profile>,
    config: Arc<Config>,
    learner: Arc<Learner>,
    choices: Arc<Choices>,
    clicks: Arc<HiddenClicks>,
    upkeep: Arc<Upkeep>,
    recommendations: Arc<Recommendations>,
    events: Arc<Events>,
    /// Held while interest is worked out and written.
    weighing: Mutex<()>,
    due: Mutex<weighing::Due>,
}

impl Tracker {
    pub fn new(person: &Person, recommendations: &Arc<Recommendations>, events: &Arc<Events>) -> Self {
        Self {
            profile: person.profile.clone(),
            config: person.config.clone(),
            learner: person.learner.clone(),
            choices: person.choices.clone(),
            clicks: person.clicks.clone(),
            upkeep: person.upkeep.clone(),
            recommendations: recommendations.clone(),
            events: events.clone(),
            weighing: Default::default(),
            due: Default::default(),
        }
    }
}

impl Subscriber for Tracker {
    fn on_change(&self, change: &Change) {
        match change {
            Change::Classified(pages) => self.due.lock().pages.extend(pages),
            Change::Decided(_) | Change::Replaced => self.reweigh_soon(weighing::EVER),
            Change::Learned(_) | Change::Paused | Change::Unclassified | Change::Settings => {}
        }
    }

    fn settle(&self) -> Result<()> {
        self.reweigh()
    }

    fn background(self: Arc<Self>) -> Option<BoxFuture<'static, ()>> {
        // A crash may have come between a mark and its effect on the averages.
        self.reweigh_soon(weighing::EVER);
        None
    }
}

/// The input of each `from_page_` call. The extension or the proxy has checked that the page is at that origin.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct FromPage<T> {
    pub url: Address,
    pub via: Via,
    pub input: T,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Via {
    Extension,
    /// The page itself may have made the call, and can read the answer.
    Proxy,
}
