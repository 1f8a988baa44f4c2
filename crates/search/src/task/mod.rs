//! One search, from the typed query to the ranked page. One task owns it, and publishes its [`State`].
//!
//! Each stage takes what the one before it gave: [`Task::route`] gives a [`Routed`] search, [`Task::first_results`] the
//! [`FirstResults`], and [`Task::judge`] a [`Cleared`] query, without which no hint is considered.

mod serving;
mod storing;

use std::sync::Arc;

use privet_model::query::{Category, Scope};
use privet_personalize::ambiguity::Ambiguity;
use privet_privacy::HintOutcome;
use privet_profile::{Error, Result, blocking};
use tokio::sync::{OwnedSemaphorePermit, watch};

pub(crate) use serving::{Command, Commands};

use crate::asker::Asker;
use crate::context::Context;
use crate::engines::{Found, Next};
use crate::query::Query;
use crate::ranking::ClassifiedQuery;
use crate::requests::{Request, Requests};
use crate::route::{Caution, Route};
use crate::state::{Offer, Reply, ResultPage, Setback, State};
use crate::{giveaway, hinting};

/// An ambiguous query is ranked from about so many results, fetched in so many requests at most.
const DEPTH: usize = 30;
const MOST_REQUESTS: usize = 3;

pub(crate) struct Task {
    context: Arc<Context>,
    query: Arc<Query>,
    /// Missing for a guest, for a bang, and with no encoder.
    classified: Option<ClassifiedQuery>,
    /// Kept while its hint is on offer.
    cleared: Option<Cleared>,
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
    is_ambiguous: bool,
}

/// Neither its words nor its first results show the query to be private.
struct Cleared {
    source: usize,
    is_ambiguous: bool,
}

impl Routed {
    pub fn subscribe(&self) -> watch::Receiver<Arc<State>> {
        self.0.published.subscribe()
    }

    /// Ends when the search has left the memory.
    pub async fn run(self) {
        let mut task = self.0;
        task.first_page().await;
        task.serve().await;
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
            cleared: None,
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

    /// The stages that follow the plain query, until the first page is whole.
    async fn first_page(&mut self) {
        if let Some(first) = self.first_results().await {
            let cleared = blocking(|| self.judge(&first));
            self.deepen(&first).await;
            if let Some(cleared) = cleared {
                blocking(|| self.hint(cleared, None));
            }
        }
        while self.receive().await {}
        blocking(|| {
            self.judge_by_another_engine();
            self.erase_if_unwanted();
        });
    }

    /// Waits for one engine's results, and decides from them alone whether the query has several meanings. It is a fixed
    /// engine: the quickest would make what is sent depend on timing.
    async fn first_results(&mut self) -> Option<FirstResults> {
        self.classified.as_ref()?;
        loop {
            let source = self.state.deciding_source(&self.query)?;
            if let Some(found) = self.state.pages[0].replies[source].found() {
                let ambiguity =
                    self.classified.as_mut()?.ambiguity.insert(Ambiguity::of(&self.query.text, &found.results));
                let is_ambiguous = ambiguity.is_ambiguous();
                return Some(FirstResults { source, found: found.clone(), is_ambiguous });
            }
            if !self.receive().await {
                return None;
            }
        }
    }

    /// Results can show a query to be private. It is then private from now on, and its route narrows.
    fn judge(&mut self, first: &FirstResults) -> Option<Cleared> {
        let query = self.classified.as_mut().filter(|_| !self.state.route.is_private())?;
        let told = giveaway::telling_words(&self.context.profile.rules(), query, &first.found.results);
        let Some(words) = self.report(told)? else {
            return Some(Cleared { source: first.source, is_ambiguous: first.is_ambiguous });
        };
        let narrowed = self.state.route.narrow(&self.context, &self.query, Caution::PrivateQuery);
        let kept = self.state.row.map_or(Ok(()), |row| self.context.learner.give_away(row, &words));
        self.report(narrowed.and(kept));
        None
    }

    /// An ambiguous query with a short list gets further pages of the plain query. Everyone does the same, for a private
    /// query too, so this tells the engine nothing. The results so far are shown meanwhile.
    async fn deepen(&mut self, first: &FirstResults) {
        let (source, page_size) = (first.source, first.found.results.len());
        let is_shallow = first.is_ambiguous && self.query.scope.category == Category::General;
        let mut count_before = 0;
        for _ in (1..MOST_REQUESTS).filter(|_| is_shallow) {
            let count = self.state.pages[0].replies[source].results().len();
            let is_wanted = count > count_before && count + page_size / 2 < DEPTH;
            let Some(next) = is_wanted.then(|| blocking(|| self.spare_page(source))).flatten() else { return };
            self.requests.send(source, Request::Deeper(next), self.state.row);
            while self.requests.is_deepening() && self.receive().await {}
            count_before = count;
        }
    }

    /// Where the source's next page starts, if the route of the moment and the engine's pace allow one more request.
    fn spare_page(&mut self, source: usize) -> Option<Next> {
        let narrowed = self.narrow_route();
        self.report(narrowed).filter(|()| self.query.sources[source].can_spare_request())?;
        self.state
            .further(&self.context, &self.query)
            .into_iter()
            .find(|(from, _)| *from == source)
            .map(|(_, next)| next)
    }

    /// Generalizes the public profile into a hint. An engine that the user trusts gets it at once. For the deciding
    /// engine it is otherwise offered, and sent when its very words are `accepted`.
    fn hint(&mut self, cleared: Cleared, accepted: Option<&str>) {
        let (context, query) = (self.context.clone(), self.query.clone());
        let is_first_time = self.state.decision.is_none();
        self.state.offer = None;
        self.state.setback.take_if(|setback| !matches!(setback, Setback::Busy));
        let narrowed = self.narrow_route();
        if self.report(narrowed).is_none() || self.state.route.caution.is_some() {
            return;
        }
        if query.scope != Scope::default() {
            self.state.setback = Some(Setback::Scoped);
            return;
        }
        let reached: Vec<_> = self.state.route.reached(&query).collect();
        let trusted =
            reached.iter().copied().filter(|&source| is_first_time && query.sources[source].settings.is_trusted());
        let others = trusted.filter(|&source| source != cleared.source);
        let recipients =
            others.chain([cleared.source]).filter(|&source| query.sources[source].settings.channel().is_some());
        for source in recipients {
            let Some(offer) = self.work_out_hint(&cleared, source) else { continue };
            let is_asked_for = source == cleared.source && (query.accepts_hint || accepted == Some(&offer.query));
            let is_automatic =
                is_first_time && context.config.settings().sends_hints_to(&query.sources[source].settings);
            if !reached.contains(&source) || !(is_asked_for || is_automatic) {
                self.state.offer = Some(offer);
            } else if is_asked_for || query.sources[source].can_spare_request() {
                self.requests.send(source, Request::Hinted(offer.hint, offer.rules), self.state.row);
            } else {
                self.state.setback = Some(Setback::Paced);
            }
        }
        self.cleared = self.state.offer.is_some().then_some(cleared);
    }

    fn work_out_hint(&mut self, cleared: &Cleared, recipient: usize) -> Option<Offer> {
        let (snapshot, source) = (self.context.profile.snapshot(), self.query.sources[recipient].clone());
        let results = self.state.pages[0].replies[cleared.source].results();
        let decision = match self.classified.as_mut()? {
            _ if results.is_empty() => Ok(HintOutcome::NoResults.into()),
            _ if !cleared.is_ambiguous => Ok(HintOutcome::Distinct.into()),
            _ if snapshot.public.pages.is_empty() => Ok(HintOutcome::NoInterest.into()),
            query => hinting::classify_admitted(query, results).and_then(|results| {
                hinting::decide(&self.context, (&snapshot.public, &snapshot.rules), query, Some(&source), &results)
            }),
        };
        let decision = self.report(decision)?;
        let hint = decision.hint.clone();
        // With several engines, the one that has a hint says most.
        if hint.is_some() || self.requests.is_empty() || self.state.decision.is_none() {
            self.state.decision = Some(decision);
        }
        let hint = hint?;
        Some(Offer {
            source: recipient,
            query: source.wording(&self.query.text, &hint),
            hint,
            rules: snapshot.rules.clone(),
        })
    }

    /// Where the deciding engine found nothing on the web.
    fn judge_by_another_engine(&mut self) {
        let Some(page) = self.state.pages.first().cloned() else { return };
        let on_the_web = |source: usize| {
            let found = page.replies[source].found().filter(|found| !found.results.is_empty())?;
            self.query.sources[source].remote().map(|_| FirstResults {
                source,
                found: found.clone(),
                is_ambiguous: false,
            })
        };
        let is_judged = self.state.deciding_source(&self.query).and_then(on_the_web).is_some();
        if let Some(first) = (0..page.replies.len()).find_map(on_the_web).filter(|_| !is_judged) {
            self.judge(&first);
        }
    }

    fn start_classifying(&self) -> tokio::task::JoinHandle<Option<ClassifiedQuery>> {
        let (context, query) = (self.context.clone(), self.query.clone());
        tokio::task::spawn_blocking(move || {
            let classifier = query.is_personal().then(|| context.encoder.classifier())??;
            // If this fails, the pages go on waiting and the search does without them.
            let _ = context.backlog.catch_up_unless_resident();
            ClassifiedQuery::new(classifier, query.text.clone()).ok()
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

    /// Before each later request: its results, a mark or a setting may have made the route narrower since.
    fn narrow_route(&mut self) -> Result<()> {
        let caution = self.state.route.caution.map_or_else(|| self.caution(), |known| Ok(Some(known)))?;
        caution.map_or(Ok(()), |caution| self.state.route.narrow(&self.context, &self.query, caution))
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
