//! The pictures of a search for images, news or videos.
//!
//! All of a page's are fetched, in the engines' order. A caller cannot name an address, and neither the profile's
//! order, nor site rules, nor scrolling change what a picture's host receives.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use privet_outbound::Thumbnail;
use privet_profile::ledger::Trace;
use privet_profile::{Error, Result, blocking};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio::task::JoinSet;
use ts_rs::TS;

use crate::context::Context;
use crate::searches::Search;
use crate::state::State;
use crate::task::Command;
use crate::{Asker, Searches};

const AT_ONCE: usize = 6;
/// Older searches lose their pictures, and fetch them again if they are shown again.
const SEARCHES_WITH_PICTURES: usize = 4;

/// By the result's address: a `data:` address, or none where no picture came.
type Pictures = BTreeMap<String, Option<String>>;

#[derive(Deserialize, TS)]
pub struct ThumbnailRequest {
    /// Of the search.
    id: String,
    /// The addresses of the results whose pictures need not be given again.
    have: HashSet<String>,
    /// The user has agreed to fetch them although the query may be private.
    confirmed: bool,
}

#[derive(Serialize, TS)]
pub struct Thumbnails {
    #[ts(type = "Record<string, string | null>")]
    pictures: Pictures,
    done: bool,
    needs_consent: bool,
}

/// Dropping it ends its requests.
#[derive(Default)]
pub(crate) struct Gallery(Mutex<Fetching>);

#[derive(Default)]
struct Fetching {
    asked: HashSet<String>,
    arrived: watch::Sender<Pictures>,
    tasks: JoinSet<()>,
}

impl Searches {
    /// Answers as soon as there is a picture that the caller lacks, or all have come.
    pub async fn thumbnails(&self, request: ThumbnailRequest, asker: Asker) -> Result<Thumbnails> {
        let search = self.find(&request.id, asker)?;
        search.finished().await;
        search.ask(Command::CheckRoute).await?;
        let needs_consent = !blocking(|| search.gallery.fetch(&self.context, &search.state(), request.confirmed))?;
        let has_pictures =
            |other: &Search| other.id != search.id && other.query.asker == asker && other.gallery.is_in_use();
        self.all(has_pictures).iter().skip(SEARCHES_WITH_PICTURES - 1).for_each(|older| older.gallery.clear());

        let (asked, mut arrived) = search.gallery.watch();
        drop(search);
        let is_new = |url: &String| !request.have.contains(url);
        let arrived = arrived.wait_for(|pictures| pictures.len() >= asked || pictures.keys().any(is_new)).await;
        let arrived =
            arrived.map_err(|_| Error::NotFound("these pictures are no longer in memory; search again".into()))?;
        let pictures = arrived.iter().filter(|(url, _)| is_new(url)).map(|(url, data)| (url.clone(), data.clone()));
        Ok(Thumbnails { pictures: pictures.collect(), done: arrived.len() >= asked, needs_consent })
    }
}

impl Gallery {
    /// Starts on those that have not been asked for. False if they wait for the user's word: they would tell many hosts
    /// about a query that only one engine was to see.
    fn fetch(&self, context: &Arc<Context>, state: &State, is_confirmed: bool) -> Result<bool> {
        let mut fetching = self.0.lock();
        let wanted: Vec<_> = in_engines_order(state).filter(|(url, _)| !fetching.asked.contains(url)).collect();
        if wanted.is_empty() {
            return Ok(true);
        }
        if !state.route.leaves_this_machine() {
            return Err(Error::invalid("no pictures were fetched: your route for private queries does not allow it"));
        }
        if state.route.caution.is_some() && !is_confirmed {
            return Ok(false);
        }
        let (context, client, arrived) =
            (context.clone(), context.config.client()?.isolated(), fetching.arrived.clone());
        let trace = state.row.map_or(Trace::InMemory, |row| Trace::Stored(Some(row)));
        fetching.asked.extend(wanted.iter().map(|(url, _)| url.clone()));
        fetching.tasks.spawn(async move {
            let (ledger, client, arrived) = (&context.ledger.recorder(trace), &client, &arrived);
            let fetch = |(url, thumbnail)| async move {
                let picture = client.thumbnail(ledger, &thumbnail).await.ok();
                arrived.send_modify(|pictures| drop(pictures.insert(url, picture)));
            };
            stream::iter(wanted).for_each_concurrent(AT_ONCE, fetch).await;
        });
        Ok(true)
    }

    fn watch(&self) -> (usize, watch::Receiver<Pictures>) {
        let fetching = self.0.lock();
        (fetching.asked.len(), fetching.arrived.subscribe())
    }

    fn is_in_use(&self) -> bool {
        !self.0.lock().asked.is_empty()
    }

    fn clear(&self) {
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
