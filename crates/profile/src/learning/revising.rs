//! Changes to what was already learned.

use jiff::Timestamp;
use privet_model::PageId;
use privet_store::StoredVisit;

use super::Learner;
use crate::Result;
use crate::profile::Lock;
use crate::upkeep::Change;

impl Learner {
    /// Gives visits another interest. To make one private, call [`Learner::make_private`].
    pub fn revise(&self, visits: &[StoredVisit]) -> Result<()> {
        if visits.is_empty() {
            return Ok(());
        }
        self.profile.commit(Lock::Shared, |_| {
            Ok(((), Change::Learned(self.profile.store.revise_visits(visits, self.profile.now())?)))
        })
    }

    pub fn make_private(&self, visit: StoredVisit) -> Result<()> {
        self.profile.commit(Lock::Shared, |now| {
            Ok(((), Change::Decided(self.profile.store.revise_visits(&[StoredVisit { private: true, ..visit }], now)?)))
        })
    }

    /// Takes out the browser's own record of a visit that is about to be learned in full.
    pub fn drop_echo(&self, page: PageId, from: Timestamp, until: Timestamp, is_private: bool) -> Result<()> {
        self.profile.commit(Lock::Shared, |now| {
            let was_there = self.profile.store.drop_echo(page, from, until, now)?;
            // What was worked out from the browser's record took it for public.
            Ok(((), if was_there && is_private { Change::Decided(vec![page]) } else { Change::Learned(vec![page]) }))
        })
    }

    /// "Not what I meant": takes back the clicks on the page for this query. False takes the rejection back.
    pub fn set_rejected(&self, query: PageId, page: PageId, is_rejected: bool) -> Result<()> {
        let store = &self.profile.store;
        self.profile.commit(Lock::Shared, |now| {
            if is_rejected {
                store.reject(query, page, now)?
            } else {
                store.withdraw_rejection(query, page)?
            };
            Ok(((), Change::Decided(vec![page])))
        })?;
        self.backlog.classify_now(&[page])
    }

    /// Keeps the words of a result that showed a query to be private, so that the query stays so.
    pub fn give_away(&self, query: PageId, telling_words: &str) -> Result<()> {
        let store = &self.profile.store;
        self.profile
            .commit(Lock::Shared, |_| Ok((store.give_away(query, telling_words)?, Change::Learned(vec![query]))))?;
        self.backlog.classify_now(&[query])
    }
}
