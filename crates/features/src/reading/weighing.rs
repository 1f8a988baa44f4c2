//! Keeps each reported visit's interest true to the averages, which are of public visits only. So a new mark takes
//! its pages out of the interest of all later visits too.

use jiff::Timestamp;
use privet_model::{Engagement, PageId};
use privet_personalize::interest::{self, Average, Measured, REMEMBERED};
use privet_profile::Result;
use privet_store::StoredVisit;
use privet_store::reading::MeasuredVisit;
use serde::Deserialize;
use ts_rs::TS;

use super::Tracker;

pub(super) const EVER: Timestamp = Timestamp::UNIX_EPOCH;

/// What may have moved the averages since they were last applied.
#[derive(Default)]
pub(super) struct Due {
    since: Option<Timestamp>,
    pub pages: Vec<PageId>,
}

#[derive(Deserialize, TS)]
pub struct OneVisit {
    page: PageId,
    #[ts(type = "string")]
    time: Timestamp,
}

impl Tracker {
    pub(super) fn reweigh_soon(&self, since: Timestamp) {
        let mut due = self.due.lock();
        due.since = Some(due.since.map_or(since, |earlier| earlier.min(since)));
        self.upkeep.request();
    }

    pub(super) fn reweigh(&self) -> Result<()> {
        let _alone = self.weighing.lock();
        let due = std::mem::take(&mut *self.due.lock());
        let outcome = self.profile.store.first_measured(&due.pages).map_err(Into::into).and_then(|first| {
            first.into_iter().chain(due.since).min().map_or(Ok(()), |since| self.reweigh_since(since))
        });
        outcome.inspect_err(|_| self.due.lock().since = Some(EVER))
    }

    fn reweigh_since(&self, since: Timestamp) -> Result<()> {
        let visits = self.profile.store.measured_between(since - REMEMBERED, Timestamp::MAX)?;
        let averages = interest::averages(&self.judged(&visits));
        let revised = visits.iter().zip(averages).filter_map(|(MeasuredVisit { visit, .. }, average)| {
            let interest = interest::interest(visit.engagement?, average);
            (visit.time >= since && interest != visit.interest).then_some(StoredVisit { interest, ..*visit })
        });
        self.learner.revise(&revised.collect::<Vec<_>>())
    }

    fn judged(&self, visits: &[MeasuredVisit]) -> Vec<Measured> {
        let pages = self.profile.pages();
        let judge = |&MeasuredVisit { visit, words, circle, .. }: &MeasuredVisit| {
            let is_public = pages.get(visit.page).is_some_and(|page| page.is_public() && page.was_read());
            let public = is_public && pages.may_send_visit(&visit);
            Measured { time: visit.time, words, engagement: visit.engagement.unwrap_or_default(), public, circle }
        };
        visits.iter().map(judge).collect()
    }

    /// For a visit that follows all of these.
    pub(super) fn average_after(
        &self,
        earlier: &[MeasuredVisit],
        time: Timestamp,
        words: u32,
        engagement: Engagement,
        circle: Option<(f32, f32)>,
    ) -> Average {
        let mut visits = self.judged(earlier);
        visits.push(Measured { time, words, engagement, public: false, circle });
        interest::averages(&visits)[earlier.len()]
    }

    /// Nothing for a visit that the page script did not report.
    pub fn interest_reasons(&self, OneVisit { page, time }: OneVisit) -> Result<Option<String>> {
        let visits = self.profile.store.measured_between(time.max(EVER) - REMEMBERED, time)?;
        let mut judged = visits.iter().zip(interest::averages(&self.judged(&visits)));
        let found = judged.find(|(other, _)| (other.visit.page, other.visit.time) == (page, time));
        Ok(found.and_then(|(found, average)| Some(interest::why(found.visit.engagement?, average))))
    }
}
