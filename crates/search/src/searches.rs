//! The searches in memory, kept for paging, clicks and Back.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use privet_model::{Address, SearchResult};
use privet_profile::upkeep::{Change, Subscriber};
use privet_profile::{Error, Person, Profile, Result, blocking, random};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot, watch};

use crate::asker::Asker;
use crate::context::Context;
use crate::engines::{Engines, Found, Source};
use crate::gallery::Gallery;
use crate::query::{Query, SearchRequest};
use crate::state::State;
use crate::task::{Command, Routed, Task};

/// For the owner, for guests and for engines' pages each, so that none can push out another's.
const KEPT: usize = 48;
const KEPT_FOR: Duration = Duration::from_secs(6 * 3600);
/// Searches that wait for engines. More are refused. Guests have places of their own, so they cannot take the owner's.
const MOST_UNDER_WAY: usize = 256;
const MOST_OF_GUESTS: usize = 16;
/// After this long, the address that a search pointed to is a new search from the address bar.
const EXIT_OPEN_FOR: Duration = Duration::from_secs(300);

pub struct Searches {
    pub(crate) context: Arc<Context>,
    /// Newest first.
    kept: Mutex<VecDeque<Arc<Search>>>,
    under_way: Arc<Semaphore>,
    of_guests: Arc<Semaphore>,
}

/// The handle of a search's task.
pub(crate) struct Search {
    pub id: String,
    pub query: Arc<Query>,
    pub gallery: Gallery,
    started: Instant,
    state: watch::Receiver<Arc<State>>,
    commands: mpsc::UnboundedSender<(Command, oneshot::Sender<Result<()>>)>,
}

impl Searches {
    pub fn new(person: &Person, engines: &Arc<Engines>) -> Self {
        let context = Arc::new(Context::new(person, engines));
        let [under_way, of_guests] = [MOST_UNDER_WAY, MOST_OF_GUESTS].map(|places| Arc::new(Semaphore::new(places)));
        Self { context, kept: Mutex::default(), under_way, of_guests }
    }

    /// Sends the query, and returns before any engine has answered.
    pub(crate) async fn start(&self, request: SearchRequest, asker: Asker) -> Result<Arc<Search>> {
        self.launch(blocking(|| Query::new(&self.context, request, asker))?, Task::route).await
    }

    /// For the results that an engine has given to the user's own browser. Nothing is sent.
    pub(crate) async fn start_given(
        &self,
        request: SearchRequest,
        engine: Arc<Source>,
        results: Vec<SearchResult>,
    ) -> Result<Arc<Search>> {
        let query = blocking(|| Query::new(&self.context, request, Asker::Owner))?;
        let query = Query { redirect: None, sources: vec![engine], ..query };
        self.launch(query, |task| task.take_given(0, Found { results, ..Found::default() })).await
    }

    async fn launch<F: Future<Output = Result<Routed>>>(
        &self,
        query: Query,
        route: impl FnOnce(Task) -> F,
    ) -> Result<Arc<Search>> {
        let (query, (commands, received)) = (Arc::new(query), mpsc::unbounded_channel());
        let routed = route(Task::new(&self.context, &query, received, self.admit(query.asker)?)?).await?;
        let search = Arc::new(Search {
            id: random::secret(),
            query,
            gallery: Gallery::default(),
            started: Instant::now(),
            state: routed.subscribe(),
            commands,
        });
        let mut kept = self.kept.lock();
        let mut of_asker = 0;
        kept.retain(|old| {
            let is_alike = old.query.asker == search.query.asker && old.query.is_given() == search.query.is_given();
            of_asker += usize::from(is_alike);
            old.started.elapsed() < KEPT_FOR && (!is_alike || of_asker < KEPT)
        });
        kept.push_front(search.clone());
        tokio::spawn(routed.run());
        Ok(search)
    }

    /// Starts asking for one more page, once the one before is whole.
    pub(crate) async fn next_page(&self, search: &Search) -> Result<()> {
        search.finished().await;
        search.ask(Command::NextPage(self.admit(search.query.asker)?)).await
    }

    pub(crate) async fn ask_next_engine(&self, search: &Search) -> Result<()> {
        search.finished().await;
        search.ask(Command::NextEngine(self.admit(search.query.asker)?)).await
    }

    /// `offered` is the query with its hint, as the user saw it.
    pub(crate) async fn send_hint(&self, search: &Search, offered: String) -> Result<()> {
        search.finished().await;
        search.ask(Command::AcceptHint(offered, self.admit(search.query.asker)?)).await
    }

    fn admit(&self, asker: Asker) -> Result<OwnedSemaphorePermit> {
        let places = if asker == Asker::Owner { &self.under_way } else { &self.of_guests };
        places.clone().try_acquire_owned().map_err(|_| Error::Busy)
    }

    pub(crate) fn find(&self, id: &str, asker: Asker) -> Result<Arc<Search>> {
        let found = self.latest(|search| search.id == id && search.query.asker == asker);
        found.ok_or_else(|| {
            Error::NotFound("this search is over, and Privet has not kept its results; search again".into())
        })
    }

    pub(crate) fn latest(&self, is_wanted: impl Fn(&Search) -> bool) -> Option<Arc<Search>> {
        self.kept.lock().iter().find(|search| is_wanted(search)).cloned()
    }

    /// Newest first.
    pub(crate) fn all(&self, is_wanted: impl Fn(&Search) -> bool) -> Vec<Arc<Search>> {
        self.kept.lock().iter().filter(|search| is_wanted(search)).cloned().collect()
    }

    /// A recent search pointed to this address, by a bang or by the link that a failed engine offers. The proxy must
    /// not lead from it back to Privet.
    pub fn is_exit(&self, address: &str) -> bool {
        let Ok(address) = Address::parse_web(address) else { return false };
        self.latest(|search| search.started.elapsed() < EXIT_OPEN_FOR && search.has_exit(&address)).is_some()
    }
}

impl Subscriber for Searches {
    fn on_change(&self, change: &Change) {
        if let Change::Replaced = change {
            self.kept.lock().retain(|search| search.state().is_erasing);
        }
    }
}

impl Search {
    pub fn state(&self) -> Arc<State> {
        self.state.borrow().clone()
    }

    /// The first state after that revision, or the last one if the search is done.
    pub async fn after(&self, revision: u32) -> Arc<State> {
        let _ = self.state.clone().wait_for(|state| state.revision > revision || !state.is_running).await;
        self.state()
    }

    pub async fn finished(&self) -> Arc<State> {
        self.after(u32::MAX).await
    }

    /// Ranked under the rules of the moment. While those stand it stays as it is, so that Back shows the same page.
    pub async fn current(&self, profile: &Profile) -> Result<Arc<State>> {
        if self.state.has_changed().is_err() {
            return Err(Error::panicked());
        }
        if !Arc::ptr_eq(&self.state().rules, &profile.rules()) {
            self.ask(Command::RankAgain).await?;
        }
        Ok(self.state())
    }

    pub async fn ask(&self, command: Command) -> Result<()> {
        let (answer, answered) = oneshot::channel();
        let _ = self.commands.send((command, answer));
        answered.await.map_err(|_| Error::panicked())?
    }

    fn has_exit(&self, address: &Address) -> bool {
        let state = self.state();
        let failed = self.query.sources.iter().zip(state.last_replies()).filter(|(_, reply)| reply.has_failed());
        let mut own_sites =
            failed.filter_map(|(source, _)| source.remote()?.site_search(&self.query.text, self.query.scope.category));
        self.query.redirect.as_ref() == Some(address)
            || self.query.elsewhere.iter().any(|page| page.url == address.as_str())
            || own_sites.any(|site| site == address.as_str())
    }
}
