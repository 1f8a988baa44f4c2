//! One search, from the typed query to the ranked page. One task owns it, and publishes its [`State`].
//!
//! Each stage takes what the one before it gave: [`Task::route`] gives a [`Routed`], [`Task::first_results`] the
//! [`FirstResults`], and [`Task::judge`] a [`Cleared`] query, without which no hint is considered.

use std::sync::Arc;

use privet_model::{PageId, Visit};
use privet_outbound::Purpose;
use privet_privacy::{HintOutcome, RESULTS_READ};
use privet_profile::ledger::Trace;
use privet_profile::{Error, Result, blocking};
use privet_store::TextWanted;
use tokio::sync::{OwnedSemaphorePermit, mpsc, oneshot, watch};

use crate::context::Context;
use crate::engines::{Found, Next};
use crate::query::{Asker, Query};
use crate::ranking::ClassifiedQuery;
use crate::requests::{Arrival, Request, Requests};
use crate::route::{Caution, Hold, Route};
use crate::state::{Ranked, Reply, ResultPage, Setback, State};
use crate::{arrange, giveaway, hinting};

/// What can be asked of a search once it has begun.
pub(crate) enum Command {
    /// With a place among the searches that wait for engines.
    NextPage(OwnedSemaphorePermit),
    RankAgain,
}

/// Each is answered once the state that it led to is published.
pub(crate) type Commands = mpsc::UnboundedReceiver<(Command, oneshot::Sender<Result<()>>)>;

pub(crate) struct Task {
    context: Arc<Context>,
    query: Arc<Query>,
    /// Missing for a guest, for a bang, and with no encoder.
    classified: Option<ClassifiedQuery>,
    state: State,
    requests: Requests,
    published: watch::Sender<Arc<State>>,
    commands: Commands,
    /// Held while engines are waited for.
    place: Option<OwnedSemaphorePermit>,
}

/// The query's route is known, and its first page is on its way.
pub(crate) struct Routed(Task);

/// The plain results that decide what else is sent, with the source that gave them.
struct FirstResults {
    source: usize,
    found: Arc<Found>,
}

/// Neither its words nor its first results show the query to be private.
struct Cleared(FirstResults);

impl Routed {
    pub fn subscribe(&self) -> watch::Receiver<Arc<State>> {
        self.0.published.subscribe()
    }

    /// Ends when the search has left the memory.
    pub async fn run(self) {
        let mut task = self.0;
        if let Some(first) = task.first_results().await
            && let Some(cleared) = blocking(|| task.judge(first))
        {
            blocking(|| task.hint(cleared));
        }
        while task.receive().await {}
        blocking(|| task.check_trace());
        loop {
            while task.receive().await {}
            if task.place.take().is_some() {
                blocking(|| task.publish());
            }
            let Some(command) = task.commands.recv().await else { return };
            blocking(|| task.obey(command));
        }
    }
}

impl Task {
    pub fn new(
        context: &Arc<Context>,
        query: &Arc<Query>,
        commands: Commands,
        place: OwnedSemaphorePermit,
    ) -> Result<Self> {
        let caution = if query.asker == Asker::Guest { Caution::Guest } else { Caution::NoEncoder };
        let state = State::new(Route::private(context, query, caution)?, context.profile.rules());
        Ok(Self {
            context: context.clone(),
            query: query.clone(),
            classified: None,
            requests: Requests::new(context, query),
            published: watch::Sender::new(Arc::new(state.clone())),
            state,
            commands,
            place: Some(place),
        })
    }

    /// Classifies the query, stores it, and sends it to the engines that its route reaches.
    pub async fn route(mut self) -> Result<Routed> {
        let classifying = self.start_classifying();
        // The engine that any query goes to is asked meanwhile, unless the outcome could change its ledger entry.
        blocking(|| self.store_query())?;
        let first = self.state.route.reached(&self.query).find(|&source| self.query.sources[source].remote().is_some());
        let early = first.filter(|_| self.context.config.settings().privacy.store_private);
        if let Some(source) = early {
            self.requests.send(source, Request::Plain(None), self.state.row);
        }
        self.classified = classifying.await.map_err(|_| Error::panicked())?;
        self.state.classification = self.classified.as_ref().map(|query| query.classification.clone());
        blocking(|| {
            self.widen_route()?;
            self.store_query()?;
            self.open_page(self.state.route.reached(&self.query).map(|source| (source, None)).collect(), early);
            self.keep_classification()?;
            self.publish();
            Ok(Routed(self))
        })
    }

    /// For results that the user's browser has fetched. Nothing is sent.
    pub async fn take_given(mut self, source: usize, found: Found) -> Result<Routed> {
        self.classified = self.start_classifying().await.map_err(|_| Error::panicked())?;
        self.state.classification = self.classified.as_ref().map(|query| query.classification.clone());
        blocking(|| {
            self.widen_route()?;
            self.state.route = self.state.route.nowhere();
            self.store_query()?;
            let mut replies = vec![Reply::NotAsked; self.query.sources.len()];
            replies[source] = Reply::Found(Arc::new(found));
            self.state.pages.push(ResultPage { replies, ..ResultPage::default() });
            self.keep_classification()?;
            Ok(Routed(self))
        })
    }

    /// From the first engine in the settings that has not failed, and one that takes hints before any other. The
    /// quickest would make what is sent depend on timing.
    async fn first_results(&mut self) -> Option<FirstResults> {
        loop {
            let replies = &self.state.pages.first().filter(|_| !self.state.route.is_private())?.replies;
            let candidates = (0..replies.len()).filter(|&source| !replies[source].has_failed());
            let source = candidates.min_by_key(|&source| self.query.sources[source].settings.channel().is_none())?;
            if let Some(found) = replies[source].found() {
                return Some(FirstResults { source, found: found.clone() });
            }
            if !self.receive().await {
                return None;
            }
        }
    }

    /// Results can show a query to be private. It is then private from now on, and its route narrows.
    fn judge(&mut self, first: FirstResults) -> Option<Cleared> {
        let (context, snapshot) = (&self.context, self.context.profile.snapshot());
        let takes_hints = self.query.sources[first.source].settings.channel().is_some();
        let is_wanted =
            takes_hints && !snapshot.public.pages.is_empty() && context.personalizing.available_permits() > 0;
        let told = giveaway::telling_words(&snapshot.rules, self.classified.as_mut()?, &first.found.results, is_wanted);
        let words = match told {
            Ok(Some(words)) => words,
            Ok(None) => return self.state.route.caution.is_none().then_some(Cleared(first)),
            Err(error) => return self.report(Err(error)),
        };
        let narrowed = self.state.route.narrow(context, &self.query, Caution::PrivateQuery);
        self.state.route.caution = Some(Caution::PrivateQuery);
        let kept = self.state.row.map_or(Ok(()), |row| context.learner.give_away(row, &words));
        self.report(narrowed.and(kept));
        None
    }

    /// Generalizes the public profile, and sends the hint if there is one.
    fn hint(&mut self, Cleared(first): Cleared) {
        let (context, query) = (self.context.clone(), self.query.clone());
        let (snapshot, source, room) =
            (context.profile.snapshot(), &query.sources[first.source], context.personalizing.try_acquire());
        self.state.setback = match source.settings.channel() {
            None => Some(Setback::NoHintEngine),
            Some(_) if snapshot.public.pages.is_empty() => Some(Setback::NothingPublic),
            Some(_) => room.is_err().then_some(Setback::Busy),
        };
        let Some(classified) = self.classified.as_mut().filter(|_| self.state.setback.is_none()) else { return };
        let results = classified.classify(first.found.results.iter().take(RESULTS_READ));
        let decision = results.and_then(|results| match results.is_empty() {
            true => Ok(HintOutcome::NoResults.into()),
            false => hinting::decide(&context, (&snapshot.public, &snapshot.rules), classified, Some(source), &results),
        });
        self.state.decision = self.report(decision);
        match self.state.decision.as_ref().and_then(|decision| decision.hint.clone()) {
            Some(_) if source.remote().is_some_and(|engine| !engine.can_spare_request()) => {
                self.state.setback = Some(Setback::Paced)
            }
            Some(hint) => {
                self.requests.send(first.source, Request::Hinted(hint, snapshot.rules.clone()), self.state.row)
            }
            None => {}
        }
    }

    /// Once the first page is whole. Where the deciding engine found nothing on the web, another's results are judged.
    /// A query that was stored as harmless is erased again, for someone who stores nothing private.
    fn check_trace(&mut self) {
        let Some(page) = self.state.pages.first().cloned() else { return };
        let on_the_web = |source: &usize| {
            self.query.sources[*source].remote().is_some() && !page.replies[*source].results().is_empty()
        };
        let deciding = (0..page.replies.len()).filter(|&source| !page.replies[source].has_failed());
        let deciding = deciding.min_by_key(|&source| self.query.sources[source].settings.channel().is_none());
        let other = (0..page.replies.len()).find(on_the_web).filter(|_| !deciding.as_ref().is_some_and(on_the_web));
        if let Some((source, found)) = other.and_then(|source| Some((source, page.replies[source].found()?.clone())))
            && !self.state.route.is_private()
        {
            self.judge(FirstResults { source, found });
        }

        let context = self.context.clone();
        let is_unwanted = self.state.route.is_private() && !context.config.settings().privacy.store_private;
        if self.state.row.take_if(|_| is_unwanted).is_some() {
            self.published.send_modify(|state| Arc::make_mut(state).is_erasing = true);
            let erased = context.eraser.erase_query(&self.query.address());
            let listed = self.state.sent.iter().try_for_each(|(_, sent)| context.ledger.record(sent, Trace::InMemory));
            context.upkeep.report_trouble("private query", erased.and(listed).err().map(|error| error.to_string()));
        }
    }

    /// Takes in the next reply, and shows what there is while it waits. False when no request is under way.
    async fn receive(&mut self) -> bool {
        if !self.requests.is_empty() && self.state.pages.iter().any(|page| page.ranked.is_none()) {
            blocking(|| self.publish());
        }
        let arrival = loop {
            tokio::select! {
                biased;
                arrival = self.requests.next() => break arrival,
                Some(command) = self.commands.recv() => blocking(|| self.obey(command)),
            }
        };
        let Some(Arrival { source, request, sent, outcome }) = arrival else { return false };
        let was_withdrawn = !sent.iter().any(|sent| sent.purpose == Purpose::HintedSearch);
        self.state.sent.extend(sent.into_iter().map(|outgoing| (source, outgoing)));
        let Some(page) = self.state.pages.last_mut() else { return true };
        page.ranked = None;
        match (request, outcome.map(Arc::new)) {
            (Request::Plain(_), outcome) => page.replies[source] = outcome.map_or_else(Reply::Failed, Reply::Found),
            (Request::Hinted(..), Ok(found)) => page.hinted = Some((source, found)),
            (Request::Hinted(..), Err(failure)) => {
                self.state.setback = was_withdrawn.then_some(Setback::Withdrawn);
                if let Reply::Found(plain) = &mut page.replies[source] {
                    Arc::make_mut(plain).upstream_failures.push(("hinted request".into(), failure.message));
                }
            }
        }
        true
    }

    fn obey(&mut self, (command, answer): (Command, oneshot::Sender<Result<()>>)) {
        let outcome = match command {
            Command::NextPage(place) => self.next_page(place),
            Command::RankAgain => {
                self.state.pages.iter_mut().for_each(|page| page.ranked = None);
                Ok(())
            }
        };
        self.publish();
        let _ = answer.send(outcome);
    }

    /// Unless one is under way, or there is none. A mark or a setting may have made the route narrower since.
    fn next_page(&mut self, place: OwnedSemaphorePermit) -> Result<()> {
        if let Some(caution) = self.state.route.caution.map_or_else(|| self.caution(), |known| Ok(Some(known)))? {
            self.state.route.narrow(&self.context, &self.query, caution)?;
        }
        let further = self.state.further(&self.context, &self.query);
        if self.place.is_none() && !further.is_empty() {
            self.place = Some(place);
            self.state.pages.pop_if(|last| last.has_failed());
            self.open_page(further.into_iter().map(|(source, next)| (source, Some(next))).collect(), None);
        }
        Ok(())
    }

    /// Ranks the pages that wait for it, with the whole profile, and shows the state to those who wait for that.
    fn publish(&mut self) {
        let rules = self.context.profile.rules();
        let mut is_stale = !Arc::ptr_eq(&rules, &std::mem::replace(&mut self.state.rules, rules.clone()));
        for at in 0..self.state.pages.len() {
            is_stale |= self.state.pages[at].ranked.is_none();
            if is_stale {
                self.state.pages[at].ranked = Some(self.rank(at).into());
            }
        }
        (self.state.revision, self.state.is_running) = (self.state.revision + 1, self.place.is_some());
        self.published.send_replace(Arc::new(self.state.clone()));
    }

    fn rank(&mut self, page: usize) -> Vec<Ranked> {
        let earlier = self.state.pages[..page].iter().flat_map(ResultPage::ranked).map(|it| it.result.address.key());
        let merged = arrange::merge(&self.query, &self.state.pages[page], earlier.collect());
        if !self.query.is_personal() || merged.is_empty() {
            return merged;
        }
        if self.state.row.is_some() && !self.state.route.is_private() {
            (self.context.observer)(self.query.address(), &merged.iter().map(|it| &it.result).collect::<Vec<_>>());
        }
        let personalized = arrange::personalize(&self.context, &self.query, self.classified.as_mut(), merged.clone());
        let (ranked, is_busy) = self.report(personalized).unwrap_or((merged, false));
        self.state.setback = self.state.setback.or(is_busy.then_some(Setback::Busy));
        ranked
    }

    fn start_classifying(&self) -> tokio::task::JoinHandle<Option<ClassifiedQuery>> {
        let (encoder, query) = (self.context.encoder.clone(), self.query.clone());
        tokio::task::spawn_blocking(move || {
            ClassifiedQuery::new(query.is_personal().then(|| encoder.classifier())??, query.text.clone()).ok()
        })
    }

    fn caution(&self) -> Result<Option<Caution>> {
        let Some(query) = &self.classified else { return Ok(self.state.route.caution) };
        Caution::about(&self.context, &query.classifier, &query.text, &query.classification)
    }

    fn widen_route(&mut self) -> Result<()> {
        self.state.route = match self.caution()? {
            None => Route::public(&self.query),
            caution => {
                self.state.route.caution = caution;
                self.state.route
            }
        };
        Ok(())
    }

    /// As soon as its route allows. Even while learning is paused it has a row, for the ledger's sake, but no visit.
    fn store_query(&mut self) -> Result<()> {
        let (Context { config, learner, profile, .. }, route) = (&*self.context, self.state.route);
        let may_store = config.settings().privacy.store_private || !route.is_private();
        let is_traced = self.query.is_personal() && !self.query.no_trace && route.hold != Some(Hold::Ask) && may_store;
        if is_traced && self.state.row.is_none() {
            let (lessons, _) = learner.store_visits(vec![Visit::new(self.query.address(), profile.now())])?;
            let row = lessons.first().and_then(|lesson| lesson.page());
            self.state.row = Some(row.map_or_else(|| learner.mention(&self.query.address(), "", ""), Ok)?);
        }
        Ok(())
    }

    /// Saves the classifier from reading the query's row again.
    fn keep_classification(&self) -> Result<()> {
        let profile = &self.context.profile;
        let is_pending = |row: &PageId| profile.pages().get(*row).is_some_and(|query| query.facts.pending);
        let Some((row, query)) = self.state.row.filter(is_pending).zip(self.classified.as_ref()) else { return Ok(()) };
        let stored = profile.store.pages(&[row], TextWanted::ALL)?;
        // One with a text was given away by a result, which has to be read too.
        let classified = stored.iter().filter(|row| row.text.is_empty()).map(|row| (row, &query.classification));
        self.context.backlog.keep(&query.classifier, &classified.collect::<Vec<_>>())
    }

    /// Asks each source for its part of one more page, but for the one that has been asked already.
    fn open_page(&mut self, asks: Vec<(usize, Option<Next>)>, asked: Option<usize>) {
        let mut replies = vec![Reply::NotAsked; self.query.sources.len()];
        for (source, from) in asks {
            replies[source] = Reply::Awaited;
            if asked != Some(source) {
                self.requests.send(source, Request::Plain(from), self.state.row);
            }
        }
        match self.requests.is_empty() {
            true => self.place = None,
            false => self.state.pages.push(ResultPage { replies, ..ResultPage::default() }),
        }
    }

    /// The search goes on without the step that failed.
    fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        let trouble = outcome.as_ref().err().map(|error| format!("A search met an error: {error}"));
        self.context.upkeep.report_trouble("search", trouble);
        outcome.inspect_err(|_| self.state.setback = Some(Setback::Failed)).ok()
    }
}
