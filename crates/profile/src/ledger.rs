//! The record of every request that Privet originates, written before the request leaves.

use std::collections::VecDeque;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use privet_model::PageId;
use privet_outbound::Outgoing;
use privet_store::{LedgerRow, Spent};

use crate::{Profile, Result, blocking};

/// A topic stays on an engine's budget for this long after it was last shown.
pub const BUDGET_DAYS: i64 = 90;
const MOST_IN_MEMORY: usize = 1_000;

pub struct Ledger {
    profile: Arc<Profile>,
    /// Newest first.
    in_memory: Mutex<VecDeque<LedgerRow>>,
}

impl Ledger {
    pub(crate) fn new(profile: &Arc<Profile>) -> Self {
        Self { profile: profile.clone(), in_memory: Default::default() }
    }

    /// `about` is the page or query that the requests give away: they are hidden while it is private, and forgotten with it.
    pub fn about(&self, about: Option<PageId>) -> Recorder<'_> {
        self.recorder(Trace::Stored(about))
    }

    pub fn recorder(&self, trace: Trace) -> Recorder<'_> {
        Recorder { ledger: self, trace }
    }

    pub fn record(&self, outgoing: &Outgoing, trace: Trace) -> Result<()> {
        match trace {
            Trace::Stored(about) => self.profile.store.record(&self.row(outgoing, about))?,
            Trace::InMemory => self.remember(outgoing),
        }
        Ok(())
    }

    /// Spends the observer's budget and writes the entry in one step, or does neither and gives false.
    pub fn record_hint(&self, outgoing: &Outgoing, trace: Trace, observer: &str, budget: usize) -> Result<bool> {
        let (about, is_stored) = match trace {
            Trace::Stored(about) => (about, true),
            Trace::InMemory => (None, false),
        };
        let row = self.row(outgoing, about);
        let is_within = self.profile.store.record_hint(&row, observer, budget, self.budget_start(), is_stored)?;
        if is_within && !is_stored {
            self.remember(outgoing);
        }
        Ok(is_within)
    }

    pub fn spent(&self, observer: &str) -> Result<Spent> {
        Ok(self.profile.store.spent(observer, self.budget_start())?)
    }

    /// The requests that left no trace, newest first.
    pub fn in_memory(&self) -> Vec<LedgerRow> {
        self.in_memory.lock().iter().cloned().collect()
    }

    pub(crate) fn forget_in_memory(&self, until: Timestamp) {
        self.in_memory.lock().retain(|row| row.time > until);
    }

    fn remember(&self, outgoing: &Outgoing) {
        let mut rows = self.in_memory.lock();
        rows.truncate(MOST_IN_MEMORY - 1);
        rows.push_front(self.row(outgoing, None));
    }

    fn budget_start(&self) -> Timestamp {
        self.profile.now() - SignedDuration::from_hours(24 * BUDGET_DAYS)
    }

    fn row(&self, outgoing: &Outgoing, about: Option<PageId>) -> LedgerRow {
        let Outgoing { recipient, purpose, text, topics } = outgoing.clone();
        LedgerRow { time: self.profile.now(), recipient, purpose, text, topics, about }
    }
}

/// Where a request is listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trace {
    /// With the page or query that it gives away.
    Stored(Option<PageId>),
    InMemory,
}

/// What `outbound` is handed.
pub struct Recorder<'a> {
    ledger: &'a Ledger,
    trace: Trace,
}

impl privet_outbound::Ledger for Recorder<'_> {
    fn record(&self, outgoing: &Outgoing) -> Result<(), String> {
        blocking(|| self.ledger.record(outgoing, self.trace)).map_err(|error| error.to_string())
    }
}
