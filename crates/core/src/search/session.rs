//! A search in memory, kept for paging, clicks and Back.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use privet_model::query::Filters;
use privet_model::{Address, Classification, SearchResult};
use privet_outbound::{Failure, Outgoing};
use privet_privacy::Decision;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, SemaphorePermit, watch};

use super::arrange::Arranged;
use super::relevance::Memo;
use super::route::{Plain, Route};
use crate::api::Access;
use crate::engines::{Found, Next, Source};
use crate::{Caller, Error, Result};

/// For the owner and for guests each, so that guests cannot push out the owner's.
const KEPT: usize = 48;
const KEPT_FOR: Duration = Duration::from_secs(6 * 3600);
/// Searches that wait for engines. More are refused.
const MOST_UNDER_WAY: usize = 256;
/// Searches that use the encoder at one time. More get plain results.
const MOST_PERSONALIZED: usize = 8;

pub(super) struct Session {
    pub id: String,
    pub started: Instant,
    pub query: String,
    pub filters: Filters,
    pub is_guest: bool,
    /// The user has agreed to send the query although it may be private.
    pub is_confirmed: bool,
    pub redirect: Option<Address>,
    pub sources: Vec<Arc<Source>>,
    pub route: Mutex<Route>,
    pub classification: OnceLock<Classification>,
    pub state: Mutex<State>,
    pub memo: Memo,
    /// One for each sheet.
    pub arranged: Mutex<Vec<Arranged>>,
    pub progress: watch::Sender<Progress>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Progress {
    pub revision: u32,
    pub is_running: bool,
}

#[derive(Default)]
pub(super) struct State {
    pub sheets: Vec<Arc<Sheet>>,
    /// Each with its engine's place, so that they can be listed in an order that timing has no part in.
    pub sent: Vec<(usize, Outgoing)>,
    pub decision: Option<Decision>,
    /// What came in the way of personalizing.
    pub setback: Option<Plain>,
    pub is_erasing: bool,
}

/// One page of results, as the engines gave it.
#[derive(Clone, Default)]
pub(super) struct Sheet {
    /// One for each of the session's sources.
    pub replies: Vec<Reply>,
    /// With the source that gave them.
    pub hinted: Option<(usize, Vec<SearchResult>)>,
}

#[derive(Clone)]
pub(super) enum Reply {
    Awaited,
    /// It has no more pages, or is off the query's route.
    NotAsked,
    Found(Found),
    Failed(Failure),
}

impl Sheet {
    /// No engine answered, so the next one that is asked for takes its place.
    pub fn has_failed(&self) -> bool {
        self.replies.iter().all(|reply| matches!(reply, Reply::Failed(_) | Reply::NotAsked))
    }
}

impl Reply {
    pub fn has_failed(&self) -> bool {
        matches!(self, Self::Failed(_))
    }

    pub fn results(&self) -> &[SearchResult] {
        if let Self::Found(found) = self { &found.results } else { &[] }
    }

    pub fn next(&self) -> Option<&Next> {
        if let Self::Found(found) = self { found.next.as_ref() } else { None }
    }
}

impl Session {
    pub fn address(&self) -> Address {
        Address::of_search(&self.query)
    }

    pub fn route(&self) -> Route {
        *self.route.lock()
    }

    pub fn change_last_sheet(&self, change: impl FnOnce(&mut Sheet)) {
        if let Some(sheet) = self.state.lock().sheets.last_mut() {
            change(Arc::make_mut(sheet));
        }
    }

    pub fn is_running(&self) -> bool {
        self.progress.borrow().is_running
    }

    pub fn publish(&self, is_running: bool) {
        self.progress.send_modify(|progress| *progress = Progress { revision: progress.revision + 1, is_running });
    }

    pub async fn wait_past(&self, revision: u32) {
        let _ =
            self.progress.subscribe().wait_for(|progress| progress.revision > revision || !progress.is_running).await;
    }

    pub async fn wait_until_done(&self) {
        self.wait_past(u32::MAX).await;
    }
}

pub(crate) struct Sessions {
    /// The owner's and the guests', newest first.
    kept: Mutex<[VecDeque<Arc<Session>>; 2]>,
    under_way: Arc<Semaphore>,
    personalizing: Semaphore,
}

impl Default for Sessions {
    fn default() -> Self {
        Self {
            kept: Mutex::default(),
            under_way: Arc::new(Semaphore::new(MOST_UNDER_WAY)),
            personalizing: Semaphore::new(MOST_PERSONALIZED),
        }
    }
}

impl Sessions {
    pub(super) fn admit(&self) -> Result<OwnedSemaphorePermit> {
        self.under_way.clone().try_acquire_owned().map_err(|_| Error::Busy)
    }

    pub(super) fn room_to_personalize(&self) -> Option<SemaphorePermit<'_>> {
        self.personalizing.try_acquire().ok()
    }

    pub(super) fn keep(&self, session: &Arc<Session>) {
        let kept = &mut self.kept.lock()[usize::from(session.is_guest)];
        kept.retain(|old| old.started.elapsed() < KEPT_FOR);
        kept.truncate(KEPT - 1);
        kept.push_front(session.clone());
    }

    pub(super) fn find(&self, id: &str, caller: &Caller) -> Result<Arc<Session>> {
        let found = self.latest(caller.access < Access::Owner, |session| session.id == id);
        found.ok_or_else(|| Error::NotFound("this search is no longer in memory; search again".into()))
    }

    pub(super) fn latest(&self, of_guests: bool, is_wanted: impl Fn(&Session) -> bool) -> Option<Arc<Session>> {
        self.kept.lock()[usize::from(of_guests)].iter().find(|session| is_wanted(session)).cloned()
    }

    /// A search that is erasing its own row stays.
    pub(super) fn clear(&self) {
        self.kept.lock().iter_mut().for_each(|kept| kept.retain(|session| session.state.lock().is_erasing));
    }
}
