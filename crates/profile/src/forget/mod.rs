//! Forgetting on request, for another device, and by the retention period.

mod preview;
mod scope;

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use privet_model::{Address, Fingerprint, PageId};
use privet_store::{Cause, Counted, Erased, Forget, Scrub, StoreError, Tombstone};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::backlog::Backlog;
use crate::encoder::Encoder;
use crate::excerpts::Excerpts;
use crate::ledger::Ledger;
use crate::profile::Lock;
use crate::settings::Config;
use crate::upkeep::{Change, Subscriber, Upkeep};
use crate::{Error, Profile, Result};
pub use preview::{ForgetPreview, Listed, ListedAs, Listing, PreviewRequest};
pub use scope::Forgetting;

const NOT_FINISHED: &str = "the disk is too full to finish forgetting. Some of it may be erased already. Free some \
    space, and the rest goes within the hour or at the next start";
const NOT_SCRUBBED: &str = "What you forgot is erased, but the disk has no room to rewrite the database, so traces of \
    it may remain in that file. Free as much space as privet.db takes, and Privet rewrites it within the hour or at \
    the next start.";

pub struct Eraser {
    profile: Arc<Profile>,
    config: Arc<Config>,
    encoder: Arc<Encoder>,
    backlog: Arc<Backlog>,
    excerpts: Arc<Excerpts>,
    ledger: Arc<Ledger>,
    upkeep: Arc<Upkeep>,
    /// Set once an hour, since each try at a scrub fills what is left of a full disk for a moment.
    is_retry_due: AtomicBool,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct ForgetRequest {
    #[serde(flatten)]
    pub scope: Forgetting,
    /// The person's other devices keep theirs.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub here_only: bool,
    /// Those of the things that only may belong which are to go too.
    #[serde(default)]
    #[ts(as = "Option<Also>", optional)]
    pub also: Also,
    /// From the preview that the user saw. The forget is refused if it would now take anything else.
    #[ts(optional)]
    pub digest: Option<Fingerprint>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Also {
    #[default]
    None,
    All,
    These(HashSet<Fingerprint>),
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Erasure {
    #[serde(flatten)]
    pub erased: Erased,
    pub others: Vec<Counted>,
    /// How many things that only may belong have stayed.
    pub spared: usize,
    /// Why traces may remain in the files for now.
    pub unfinished: Option<String>,
}

impl Eraser {
    pub(crate) fn new(
        profile: &Arc<Profile>,
        config: &Arc<Config>,
        encoder: &Arc<Encoder>,
        backlog: &Arc<Backlog>,
        excerpts: &Arc<Excerpts>,
        ledger: &Arc<Ledger>,
        upkeep: &Arc<Upkeep>,
    ) -> Self {
        Self {
            profile: profile.clone(),
            config: config.clone(),
            encoder: encoder.clone(),
            backlog: backlog.clone(),
            excerpts: excerpts.clone(),
            ledger: ledger.clone(),
            upkeep: upkeep.clone(),
            is_retry_due: false.into(),
        }
    }

    /// Marks and rules stay.
    pub fn forget(&self, request: ForgetRequest) -> Result<Erasure> {
        let plan = self.plan(&request)?;
        let preview = self.profile.store.preview_forget(&plan.forget, plan.now)?;
        if request.digest.is_some_and(|shown| shown != self.digest(&request, &plan, &preview)) {
            return Err(Error::invalid(
                "your history has changed since this was listed, so nothing was forgotten. Look at the list again",
            ));
        }
        let (erased, others, spared) = (preview.erased, plan.others(preview.others), plan.spared.len());
        let unfinished = self.erase(plan.forget)?;
        // Requests that left no trace have no topics or pages to be told apart by.
        self.ledger.forget_in_memory(Timestamp::MAX);
        Ok(Erasure { erased, others, spared, unfinished })
    }

    /// What the user forgot on another device.
    pub fn apply_forgets(&self, tombstones: &[Tombstone]) -> Result<()> {
        self.erase(Forget::new(Cause::OtherDevice, tombstones.into()))?;
        self.ledger.forget_in_memory(Timestamp::MAX);
        Ok(())
    }

    /// Keeps later imports out as these forgets would, and erases nothing.
    pub fn keep_out(&self, tombstones: &[Tombstone]) -> Result<()> {
        let store = &self.profile.store;
        self.profile.commit(Lock::Exclusive, |now| Ok((store.add_tombstones(tombstones, now)?, Change::Paused)))
    }

    /// A query that was stored as harmless, for someone who stores nothing private.
    pub fn erase_query(&self, query: &Address) -> Result<()> {
        let key = self.profile.store.tombstone_key()?;
        let tombstone = Tombstone::page(key, Fingerprint::of(query), self.profile.now()).kept_here();
        self.keep_out(&[tombstone])?;
        self.erase(Forget::new(Cause::Unwanted, vec![tombstone])).map(drop)
    }

    /// Gives what [`Eraser::finish`] does.
    pub(crate) fn erase(&self, mut forget: Forget) -> Result<Option<String>> {
        if forget.tombstones.iter().any(|tombstone| matches!(tombstone, Tombstone::Hashed { .. })) {
            forget.private_queries = self.private_queries()?;
        }
        if forget.cause != Cause::Expired && forget.tombstones.iter().any(|it| matches!(it, Tombstone::Span { .. })) {
            let pages = self.profile.pages();
            forget.private_pages = pages.all().filter(|page| !page.is_cleared()).map(|page| page.facts.id).collect();
        }
        // Once the rules hold the tombstones, nothing that they cover is learned, so the rest needs no lock.
        let store = &self.profile.store;
        self.profile.commit(Lock::Exclusive, |now| Ok((store.begin_forget(&forget, now)?, Change::Paused)))?;
        self.finish()
    }

    /// Of those that led to a click. A doubtful one counts, since it cannot be judged again once it is gone.
    fn private_queries(&self) -> Result<HashSet<PageId>> {
        let mut clicked: HashSet<_> =
            self.profile.pages().facts().iter().flat_map(|page| &page.clicks).map(|click| click.query).collect();
        self.backlog.classify_now(&Vec::from_iter(clicked.iter().copied()))?;
        let pages = self.profile.pages();
        clicked.retain(|&query| !pages.may_send(query));
        Ok(clicked)
    }

    /// Erases what each forget that has begun takes, and scrubs the files. Says why traces may remain, if they may.
    pub(crate) fn finish(&self) -> Result<Option<String>> {
        let finished = self.profile.store.finish_forgets(self.profile.now());
        if !matches!(finished, Ok(false)) {
            self.profile.commit(Lock::Exclusive, |_| Ok(((), Change::Replaced)))?;
        }
        let supports = finished.map_err(Error::from).and_then(|_| self.profile.save_supports());
        let outcome = match supports.and_then(|()| Ok(self.profile.store.scrub_if_due()?)) {
            Ok(Scrub::NotDue | Scrub::Done) => Ok(None),
            Ok(Scrub::Postponed) => Ok(Some(NOT_SCRUBBED.into())),
            Err(Error::Store(error @ StoreError::InUse)) => {
                Ok(Some(format!("What you forgot is erased, but {error}.")))
            }
            Err(Error::Store(StoreError::DiskFull)) => Err(Error::failed(NOT_FINISHED)),
            Err(error) => Err(error),
        };
        let trouble =
            outcome.as_ref().map_or_else(|error| Some(format!("Forgetting is not finished: {error}")), Clone::clone);
        self.upkeep.report_trouble("forgetting", trouble);
        // The scrub has emptied the index.
        self.upkeep.request();
        outcome
    }

    /// A day's slack, so that the files are rewritten once a day and not after every visit.
    fn expire(&self) -> Result<()> {
        let oldest = self.config.settings().oldest_kept(self.profile.now());
        self.ledger.forget_in_memory(oldest);
        let Ok(overdue) = oldest.checked_sub(jiff::SignedDuration::from_hours(24)) else { return Ok(()) };
        if self.profile.store.oldest_record()?.is_some_and(|first| first < overdue) {
            self.erase(scope::expiry(oldest))?;
            self.profile.store.update_index()?;
        }
        Ok(())
    }
}

impl Subscriber for Eraser {
    fn settle(&self) -> Result<()> {
        if self.is_retry_due.swap(false, Ordering::AcqRel) {
            // It reports its own trouble.
            let _ = self.finish();
        }
        self.expire()
    }

    fn background(self: Arc<Self>) -> Option<BoxFuture<'static, ()>> {
        Some(Box::pin(async move {
            loop {
                let is_unfinished = crate::blocking(|| self.profile.store.is_forgetting()).unwrap_or(true);
                self.is_retry_due.store(is_unfinished, Ordering::Release);
                if is_unfinished || self.config.settings().privacy.retention_days > 0 {
                    self.upkeep.request();
                }
                tokio::time::sleep(Duration::from_secs(3600)).await;
            }
        }))
    }
}
