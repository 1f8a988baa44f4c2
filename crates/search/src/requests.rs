//! A search's requests, side by side. Each is in the ledger before it leaves.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use parking_lot::Mutex;
use privet_model::PageId;
use privet_outbound::{Circuit, Failure, FailureKind, Outgoing};
use privet_privacy::Hint;
use privet_profile::ledger::{Entry, Trace};
use privet_profile::rules::Rules;
use privet_profile::{Result, blocking};
use tokio::task::JoinSet;

use crate::asker::Asker;
use crate::context::Context;
use crate::engines::{Found, Next, Source};
use crate::query::Query;

pub(crate) enum Request {
    /// The plain query, from its start or from where an earlier reply ended.
    Plain(Option<Next>),
    /// The plain query's next page, to be ranked together with the first.
    Deeper(Next),
    /// With the rules that the hint was made under. It is withdrawn if they have changed since.
    Hinted(Hint, Arc<Rules>),
}

pub(crate) struct Arrival {
    pub source: usize,
    pub request: Request,
    pub sent: Vec<Outgoing>,
    pub outcome: Result<Found, Failure>,
}

/// Dropping it ends the requests.
pub(crate) struct Requests {
    context: Arc<Context>,
    query: Arc<Query>,
    circuit: Circuit,
    under_way: JoinSet<Arrival>,
    is_deepening: bool,
}

impl Requests {
    pub fn new(context: &Arc<Context>, query: &Arc<Query>) -> Self {
        Self {
            context: context.clone(),
            query: query.clone(),
            circuit: Circuit::default(),
            under_way: JoinSet::new(),
            is_deepening: false,
        }
    }

    /// `row` is the query's, if the search leaves a trace.
    pub fn send(&mut self, source: usize, request: Request, row: Option<PageId>) {
        let (context, query, circuit) = (self.context.clone(), self.query.clone(), self.circuit.clone());
        self.is_deepening |= matches!(request, Request::Deeper(_));
        self.under_way.spawn(async move {
            let trace = row.map_or(Trace::InMemory, |row| Trace::Stored(Some(row)));
            let exchange = Exchange {
                context: &context,
                source: &query.sources[source],
                request: &request,
                trace,
                sent: Mutex::default(),
            };
            let outcome = contained(exchange.run(&query, &circuit)).await;
            let sent = exchange.sent.into_inner().into_iter().map(|(outgoing, _)| outgoing).collect();
            Arrival { source, request, sent, outcome }
        });
    }

    pub fn is_empty(&self) -> bool {
        self.under_way.is_empty()
    }

    pub fn is_deepening(&self) -> bool {
        self.is_deepening
    }

    /// None when no request is under way.
    pub async fn next(&mut self) -> Option<Arrival> {
        let arrival = self.under_way.join_next().await?.ok()?;
        self.is_deepening &= !matches!(arrival.request, Request::Deeper(_));
        Some(arrival)
    }
}

/// A reply that one engine's reader cannot cope with is that engine's failure, and costs the others nothing.
async fn contained(request: impl Future<Output = Result<Found, Failure>>) -> Result<Found, Failure> {
    let panicked = |_| Err(Failure::new(FailureKind::Unrecognised, "sent a reply that Privet failed to read"));
    AssertUnwindSafe(request).catch_unwind().await.unwrap_or_else(panicked)
}

struct Exchange<'a> {
    context: &'a Context,
    source: &'a Source,
    request: &'a Request,
    trace: Trace,
    sent: Mutex<Vec<(Outgoing, Entry)>>,
}

impl Exchange<'_> {
    async fn run(&self, query: &Query, circuit: &Circuit) -> Result<Found, Failure> {
        let client =
            self.context.config.client().map_err(|error| Failure::new(FailureKind::Refused, error.to_string()))?;
        if query.asker == Asker::Guest && !self.source.can_spare_request() {
            return Err(Failure::new(FailureKind::RateLimited, "was asked often just now; wait, or pair this browser"));
        }
        let (hint, from) = match self.request {
            Request::Plain(from) => (None, from.as_ref()),
            Request::Deeper(from) => (None, Some(from)),
            Request::Hinted(hint, _) => (Some(hint), None),
        };
        self.source
            .search(&circuit.client(&client), self, (&query.text, &query.filters, &query.scope), hint, from)
            .await
    }

    /// For a hint, one step checks the marks, spends the budget and writes the ledger. Gives none if it may not leave.
    fn write(&self, outgoing: &Outgoing) -> Result<Option<Entry>> {
        let Context { profile, config, ledger, .. } = self.context;
        let Request::Hinted(_, rules) = self.request else { return ledger.record(outgoing, self.trace).map(Some) };
        let (_held, budget) = (profile.hold_rules(), config.settings().policy().budget);
        let is_current = Arc::ptr_eq(rules, &profile.rules()) && !rules.unreadable && budget > 0;
        if is_current { ledger.record_hint(outgoing, self.trace, &self.source.observer(), budget) } else { Ok(None) }
    }
}

impl privet_outbound::Ledger for Exchange<'_> {
    fn record(&self, outgoing: &Outgoing) -> Result<(), String> {
        let entry = blocking(|| self.write(outgoing)).map_err(|error| error.to_string())?;
        self.sent.lock().push((outgoing.clone(), entry.ok_or("the hint was withdrawn")?));
        Ok(())
    }

    fn note_unsent(&self) {
        if let Some((_, entry)) = self.sent.lock().pop() {
            self.context.ledger.note_unsent(entry);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_arrives_as_a_failure() {
        let outcome = contained(async { panic!("a reader's fault") }).now_or_never().unwrap();
        assert_eq!(outcome.unwrap_err().kind, FailureKind::Unrecognised);
    }
}
