//! The personal calendar, and the watched sites and feeds that give events, changes and new pages.

mod crawl;
mod favourites;
mod keeping;
mod noting;
mod repeats;
mod view;
mod watching;

use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use privet_profile::backlog::Backlog;
use privet_profile::excerpts::Excerpts;
use privet_profile::{Person, Profile, Result};
use serde::Deserialize;
use ts_rs::TS;

pub use favourites::SuggestedFeed;
pub use privet_pages::changes::Piece;
pub use privet_pages::events::{Doubt, Event, When};
pub use view::{Calendar, CalendarEvent, CalendarRequest, ChangedPage, EventKind};
pub use watching::{FeedList, FeedsImported, SiteCheck, SiteToWatch, Watched, Watcher};

use crate::recommend::Recommendations;

/// The events of read and watched pages, and the changes to watched ones.
pub struct Events {
    profile: Arc<Profile>,
    backlog: Arc<Backlog>,
    excerpts: Arc<Excerpts>,
    recommendations: Arc<Recommendations>,
}

fn day_of(time: Timestamp) -> Date {
    TimeZone::system().to_datetime(time).date()
}

#[derive(Deserialize, TS)]
pub struct DismissedEvent {
    id: i64,
    dismissed: bool,
}

#[derive(Deserialize, TS)]
pub struct DismissedChange {
    id: i64,
}

impl Events {
    pub fn new(person: &Person, recommendations: &Arc<Recommendations>) -> Self {
        Self {
            profile: person.profile.clone(),
            backlog: person.backlog.clone(),
            excerpts: person.excerpts.clone(),
            recommendations: recommendations.clone(),
        }
    }

    pub fn dismiss_event(&self, event: DismissedEvent) -> Result<()> {
        Ok(self.profile.store.dismiss_event(event.id, event.dismissed)?)
    }

    pub fn dismiss_change(&self, change: DismissedChange) -> Result<()> {
        Ok(self.profile.store.dismiss_change(change.id)?)
    }
}
