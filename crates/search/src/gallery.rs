//! Fetches the pictures of one search, and keeps them in memory.
//!
//! All of a page's are fetched, in the engines' order. A caller cannot name an address, and neither the profile's
//! order, nor site rules, nor scrolling change what a picture's host receives.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use privet_outbound::Thumbnail;
use privet_profile::ledger::Trace;
use privet_profile::{Error, Result};
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::context::Context;
use crate::state::State;

const AT_ONCE: usize = 6;

/// By the result's address: a `data:` address, or none where no picture came.
pub(crate) type Pictures = BTreeMap<String, Option<String>>;

/// Dropping it ends its requests.
#[derive(Default)]
pub(crate) struct Gallery(Mutex<Fetching>);

#[derive(Default)]
struct Fetching {
    asked: HashSet<String>,
    arrived: watch::Sender<Pictures>,
    tasks: JoinSet<()>,
}

impl Gallery {
    /// Starts on those that have not been asked for. False if they wait for the user's word: they would tell many hosts
    /// about a query that only one engine was to see.
    pub fn fetch(&self, context: &Arc<Context>, state: &State, is_confirmed: bool) -> Result<bool> {
        let mut fetching = self.0.lock();
        let wanted: Vec<_> = in_engines_order(state).filter(|(url, _)| !fetching.asked.contains(url)).collect();
        if wanted.is_empty() {
            return Ok(true);
        }
        if !state.route.leaves_this_machine() {
            return Err(Error::invalid(
                "no pictures were fetched: your choice for private queries under Settings › Privacy does not allow it",
            ));
        }
        if state.route.caution.is_some() && !is_confirmed {
            return Ok(false);
        }
        let (context, client, arrived) =
            (context.clone(), context.config.client()?.isolated(), fetching.arrived.clone());
        let trace = state.row.map_or(Trace::InMemory, |row| Trace::Stored(Some(row)));
        fetching.asked.extend(wanted.iter().map(|(url, _)| url.clone()));
        fetching.tasks.spawn(async move {
            let (ledger, client, arrived) = (&context.ledger, &client, &arrived);
            let fetch = |(url, thumbnail)| async move {
                let picture = client.thumbnail(&ledger.recorder(trace), &thumbnail).await.ok();
                arrived.send_modify(|pictures| drop(pictures.insert(url, picture)));
            };
            stream::iter(wanted).for_each_concurrent(AT_ONCE, fetch).await;
        });
        Ok(true)
    }

    pub fn watch(&self) -> (usize, watch::Receiver<Pictures>) {
        let fetching = self.0.lock();
        (fetching.asked.len(), fetching.arrived.subscribe())
    }

    pub fn is_in_use(&self) -> bool {
        !self.0.lock().asked.is_empty()
    }

    pub fn clear(&self) {
        *self.0.lock() = Fetching::default();
    }
}

/// Each with its result's address.
fn in_engines_order(state: &State) -> impl Iterator<Item = (String, Thumbnail)> {
    state.pages.iter().flat_map(|page| {
        let mut results: Vec<_> = page.ranked().iter().collect();
        results.sort_by_key(|ranked| ranked.engine_rank);
        results
            .into_iter()
            .filter_map(|ranked| Some((ranked.result.address.as_str().into(), page.details(ranked).thumbnail?)))
    })
}
