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
    /// Newest first, each with its number.
    in_memory: Mutex<VecDeque<(u64, LedgerRow)>>,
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
        Recorder { ledger: self, trace, last: Mutex::default() }
    }

    pub fn record(&self, outgoing: &Outgoing, trace: Trace) -> Result<Entry> {
        Ok(match trace {
            Trace::Stored(about) => Entry::Stored(self.profile.store.record(&self.row(outgoing, about))?),
            Trace::InMemory => self.remember(outgoing),
        })
    }

    /// Spends the observer's budget and writes the entry, or does neither.
    pub fn record_hint(
        &self,
        outgoing: &Outgoing,
        trace: Trace,
        observer: &str,
        budget: usize,
    ) -> Result<Option<Entry>> {
        let (store, now) = (&self.profile.store, self.profile.now());
        let is_within = store.spend(observer, &outgoing.topics, budget, self.budget_start()..now)?;
        is_within.then(|| self.record(outgoing, trace)).transpose()
    }

    /// No connection could be made, so the request never left. If this cannot be saved, it stays listed as sent.
    pub fn note_unsent(&self, entry: Entry) {
        match entry {
            Entry::Stored(number) => _ = blocking(|| self.profile.store.note_unsent(number)),
            Entry::InMemory(number) => self
                .in_memory
                .lock()
                .iter_mut()
                .filter(|(own, _)| *own == number)
                .for_each(|(_, row)| row.unsent = true),
        }
    }

    pub fn spent(&self, observer: &str) -> Result<Spent> {
        Ok(self.profile.store.spent(observer, self.budget_start())?)
    }

    /// The requests that left no trace, newest first.
    pub fn in_memory(&self) -> Vec<LedgerRow> {
        self.in_memory.lock().iter().map(|(_, row)| row.clone()).collect()
    }

    pub(crate) fn forget_in_memory(&self, until: Timestamp) {
        self.in_memory.lock().retain(|(_, row)| row.time > until);
    }

    fn remember(&self, outgoing: &Outgoing) -> Entry {
        let mut rows = self.in_memory.lock();
        rows.truncate(MOST_IN_MEMORY - 1);
        let number = rows.front().map_or(0, |(newest, _)| newest + 1);
        rows.push_front((number, self.row(outgoing, None)));
        Entry::InMemory(number)
    }

    fn budget_start(&self) -> Timestamp {
        self.profile.now() - SignedDuration::from_hours(24 * BUDGET_DAYS)
    }

    fn row(&self, outgoing: &Outgoing, about: Option<PageId>) -> LedgerRow {
        let Outgoing { recipient, purpose, text, topics, filters } = outgoing.clone();
        LedgerRow { time: self.profile.now(), recipient, purpose, text, topics, filters, unsent: false, about }
    }
}

/// Where a request is listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trace {
    /// With the page or query that it gives away.
    Stored(Option<PageId>),
    InMemory,
}

/// Names a request that was recorded.
#[derive(Debug, Clone, Copy)]
pub enum Entry {
    Stored(i64),
    InMemory(u64),
}

/// For one request at a time. It is what `outbound` is handed.
pub struct Recorder<'a> {
    ledger: &'a Ledger,
    trace: Trace,
    last: Mutex<Option<Entry>>,
}

impl privet_outbound::Ledger for Recorder<'_> {
    fn record(&self, outgoing: &Outgoing) -> Result<(), String> {
        let entry = blocking(|| self.ledger.record(outgoing, self.trace)).map_err(|error| error.to_string())?;
        *self.last.lock() = Some(entry);
        Ok(())
    }

    fn note_unsent(&self) {
        self.last.lock().take().into_iter().for_each(|entry| self.ledger.note_unsent(entry));
    }
}
