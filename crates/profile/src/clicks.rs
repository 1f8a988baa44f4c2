//! The browser reports a result that was opened from Privet like any other page, perhaps at the address that it was
//! redirected to. What the search hid must stay hidden there too.

use std::collections::VecDeque;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use privet_model::{Address, Site, Visit};
use privet_store::Tombstone;

use crate::profile::Lock;
use crate::upkeep::Change;
use crate::{Profile, Result};

/// A page with no referrer that opens this soon after the click is taken for the result.
const ON_ITS_SITE: SignedDuration = SignedDuration::from_secs(60);
const ON_ANY_SITE: SignedDuration = SignedDuration::from_secs(5);
const MOST_REMEMBERED: usize = 500;

pub struct HiddenClicks {
    profile: Arc<Profile>,
    /// Newest first.
    clicks: Mutex<VecDeque<HiddenClick>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hidden {
    Private,
    NoTrace,
}

/// In memory only.
struct HiddenClick {
    time: Timestamp,
    site: String,
    how: Hidden,
}

impl HiddenClicks {
    pub fn new(profile: &Arc<Profile>) -> Self {
        Self { profile: profile.clone(), clicks: Default::default() }
    }

    pub fn note(&self, result: &Address, how: Hidden) -> Result<()> {
        let mut clicks = self.clicks.lock();
        clicks.push_front(HiddenClick { time: self.profile.now(), site: result.site().into(), how });
        clicks.truncate(MOST_REMEMBERED);
        drop(clicks);
        if how == Hidden::Private {
            return Ok(());
        }
        // Only the moment is stored, so that the browser's history does not bring the visit in after a restart.
        self.profile.commit(Lock::Exclusive, |now| {
            Ok((self.profile.store.add_tombstones(&[Tombstone::Click(now)], now)?, Change::Paused))
        })
    }

    /// For visits from a browser's history: makes private those that follow a private click with no referrer.
    pub fn hide_echoes(&self, visits: &mut [Visit]) -> Result<()> {
        let clicks = self.profile.store.private_click_times()?;
        for visit in visits.iter_mut().filter(|visit| visit.referrer.is_none()) {
            let next = clicks.partition_point(|&click| visit.time.duration_since(click) >= ON_ANY_SITE);
            visit.private |=
                clicks.get(next).is_some_and(|&click| visit.time.duration_since(click) >= -ON_ANY_SITE / 2);
        }
        Ok(())
    }

    pub fn hidden_by_click(&self, page: &Address, opened: Timestamp) -> Option<Hidden> {
        let led_here = |click: &&HiddenClick| {
            let limit =
                if Site::enclosing(page.site()).any(|site| site == click.site) { ON_ITS_SITE } else { ON_ANY_SITE };
            // The browser may be a little quicker than the word of the click.
            (-ON_ANY_SITE / 2..limit).contains(&opened.duration_since(click.time))
        };
        self.clicks.lock().iter().filter(led_here).map(|click| click.how).max()
    }
}
