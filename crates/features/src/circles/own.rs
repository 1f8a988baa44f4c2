//! The user's own share: made of public visits alone, and written when it has changed.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use privet_model::{Address, PageId, Site};
use privet_outbound::{Outgoing, Purpose};
use privet_personalize::recommend::{History, Node, Share, Step, VisitedPage};
use privet_profile::ledger::Trace;
use privet_profile::{Error, Result, blocking};
use privet_store::circles::Membership;
use privet_store::{StoredVisit, TextWanted};

use super::{Circles, ShareFile, folder_error, name, open};

/// New visits wait for this, and not for a pause in browsing: the file's date would tell when the user reads.
const PERIOD: Duration = Duration::from_secs(3600);

impl Circles {
    pub(crate) fn share_of(&self, sites: &[Site]) -> Result<Share> {
        let stored = self.profile.store.pages(&self.profile.store.pages_on(sites)?, TextWanted::NONE)?;
        let (mut history, mut nodes) = (History::default(), HashMap::new());
        let pages = self.profile.pages();
        for page in stored {
            let Some(judged) = pages.get(page.id).filter(|page| page.judgement.is_cleared_to_send()) else {
                continue;
            };
            let address = Address::parse(&page.url)?;
            if address.is_revealing() {
                continue;
            }
            // Until a page is visited other than from a search, a private search may be what described it.
            let shared = if judged.facts.provisional {
                VisitedPage { address, title: String::new(), topic: None, suspects: Vec::new() }
            } else {
                let topic = judged.topics.first().map(|best| best.topic);
                VisitedPage { address, title: page.title, topic, suspects: judged.suspects.into() }
            };
            nodes.insert(page.id, history.add_page(shared));
        }
        drop(pages);

        let mut visits = Vec::new();
        self.profile.store.each_visit_to(&Vec::from_iter(nodes.keys().copied()), |visit| visits.push(visit))?;
        visits.sort_unstable_by_key(|visit| (visit.time, visit.page));
        let (now, pages) = (self.profile.now(), self.profile.pages());
        let public = visits.iter().filter(|visit| visit.time <= now && pages.may_send_visit(visit));
        history.steps.extend(public.filter_map(|visit| step(visit, |page| nodes.get(&page).copied())));
        drop(pages);
        Ok(Share::of(self.profile.tree, &history))
    }

    /// Returns whether the file was written. With nothing that may be shared, the file is taken away.
    pub(super) fn write_share(&self, circle: &Membership) -> Result<bool> {
        let (_deciding, folder) = (self.profile.hold_rules(), open(circle));
        let failed = |error| folder_error(circle, error);
        if circle.approved.is_empty() || self.profile.rules().unreadable {
            return folder.leave().map(|()| false).map_err(failed);
        }
        // Fails at once where the folder is away.
        folder.list(|_| true).map_err(failed)?;
        let share = ShareFile(self.share_of(&circle.approved)?);
        let Some(pending) = folder.prepare(&share).map_err(failed)? else { return Ok(false) };
        let text = format!("{} pages and {} steps between them", share.0.pages().count(), share.0.transitions.len());
        let recipient = format!("circle “{}”", name(circle));
        let outgoing = Outgoing::new(recipient, Purpose::Share, text);
        self.ledger.record(&outgoing, Trace::Stored(None))?;
        pending.write().map(|()| true).map_err(failed)
    }

    /// After a mark or a forget, which must not wait for the upkeep. That reports a failure, and tries again.
    pub(super) fn rewrite_shares(&self) {
        self.due.store(true, Ordering::Release);
        if self.write_due_shares().is_err() {
            self.upkeep.request();
        }
    }

    /// One circle's missing folder does not hold up the others.
    pub(super) fn write_due_shares(&self) -> Result<()> {
        let _alone = self.writing.lock();
        if !self.due.swap(false, Ordering::AcqRel) {
            return Ok(());
        }
        let outcome = self.profile.store.circles().map_err(Error::from).and_then(|circles| {
            let outcomes: Vec<_> = circles.iter().map(|circle| self.write_share(circle).map(drop)).collect();
            outcomes.into_iter().collect()
        });
        self.due.fetch_or(outcome.is_err(), Ordering::AcqRel);
        outcome.map_err(|error| {
            Error::failed(format!(
                "your share with a circle stays as it was until it can be synced (`privet circle sync`). {error}"
            ))
        })
    }

    pub(super) async fn keep_writing(self: Arc<Self>) {
        loop {
            blocking(|| self.rewrite_shares());
            tokio::time::sleep(PERIOD).await;
        }
    }
}

/// `None` if the page has no node. A referrer that has none is as good as no referrer.
pub(crate) fn step(visit: &StoredVisit, node: impl Fn(PageId) -> Option<Node>) -> Option<Step> {
    let &StoredVisit { time, interest, engagement, .. } = visit;
    let (page, referrer) = (node(visit.page)?, visit.referrer.and_then(&node));
    Some(Step { page, time, referrer, from_search: visit.query.is_some(), interest, engagement })
}
