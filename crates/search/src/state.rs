//! What a search's task publishes: all that is known of the search so far.

use std::sync::Arc;

use privet_model::{Classification, Fingerprint, PageId, SearchResult, SiteRank};
use privet_outbound::{Details, Failure, Health, Outgoing};
use privet_personalize::rerank;
use privet_privacy::{Decision, Hint};
use privet_profile::rules::Rules;

use crate::context::Context;
use crate::engines::{Found, Next};
use crate::query::Query;
use crate::route::Route;

#[derive(Clone)]
pub(crate) struct State {
    /// Rises each time that the state is published.
    pub revision: u32,
    pub is_running: bool,
    pub route: Route,
    /// The query's row. There is none when the search leaves no trace.
    pub row: Option<PageId>,
    /// The query's, once the classifier has read it.
    pub classification: Option<Classification>,
    pub pages: Vec<ResultPage>,
    /// Each with its source's place, so that they can be listed in an order that timing has no part in.
    pub sent: Vec<(usize, Outgoing)>,
    pub decision: Option<Decision>,
    pub offer: Option<Offer>,
    pub setback: Option<Setback>,
    /// The rules that the pages were ranked under.
    pub rules: Arc<Rules>,
    /// The search is erasing its own row, which must not push it out of memory.
    pub is_erasing: bool,
}

/// A hint that has not left.
#[derive(Clone)]
pub(crate) struct Offer {
    pub source: usize,
    /// The very words that would be sent.
    pub query: String,
    pub hint: Hint,
    /// Those that it was made under.
    pub rules: Arc<Rules>,
}

/// One page of results.
#[derive(Clone, Default)]
pub(crate) struct ResultPage {
    /// One for each of the query's sources.
    pub replies: Vec<Reply>,
    /// What hints fetched, each with its source.
    pub hinted: Vec<(usize, Arc<Found>)>,
    /// In their final order. Blocked sites are still in: views leave them out, so that undoing a block brings them back.
    /// It is missing while the page waits to be ranked again.
    pub ranked: Option<Arc<[Ranked]>>,
}

#[derive(Clone)]
pub(crate) enum Reply {
    Awaited,
    /// It has no more pages, or is off the query's route.
    NotAsked,
    Found(Arc<Found>),
    Failed(Failure),
}

#[derive(Debug, Clone)]
pub(crate) struct Ranked {
    pub result: SearchResult,
    pub fingerprint: Fingerprint,
    /// Into the query's sources. There are none for a page that was chosen before, and that no engine gave now.
    pub sources: Vec<usize>,
    /// Its place in the engines' own order.
    pub engine_rank: usize,
    pub only_hinted: bool,
    pub reason: Option<Reason>,
    pub lifted_by_private: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Reason {
    Evidence(rerank::Reason),
    Chosen { page: PageId, was_private: bool },
    Rejected,
    Site(SiteRank),
}

/// What came in the way of personalizing a public query.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setback {
    NoHintEngine,
    Scoped,
    Busy,
    Withdrawn,
    Paced,
    Failed,
}

impl Setback {
    pub fn explain(self) -> &'static str {
        match self {
            Self::NoHintEngine => "No hint: no engine that takes one has answered.",
            Self::Scoped => "No hint: there is none with a lens, or for images, news and videos.",
            Self::Busy => "Not personalized: too many searches at once.",
            Self::Withdrawn => "No hint: one was found, but it could not be sent.",
            Self::Paced => "No hint: one was found, but the engine has been asked often just now.",
            Self::Failed => "No hint: what Privet has learned could not be read.",
        }
    }
}

impl State {
    pub fn new(route: Route, rules: Arc<Rules>) -> Self {
        Self {
            revision: 0,
            is_running: true,
            route,
            row: None,
            classification: None,
            pages: Vec::new(),
            sent: Vec::new(),
            decision: None,
            offer: None,
            setback: None,
            rules,
            is_erasing: false,
        }
    }

    /// The one whose first results decide what else is sent: the first in the settings that was asked and has not
    /// failed, but one on the web before one on this machine, and then one that takes hints before any other.
    pub fn deciding_source(&self, query: &Query) -> Option<usize> {
        let replies = &self.pages.first()?.replies;
        let asked = (0..replies.len()).filter(|&source| matches!(replies[source], Reply::Awaited | Reply::Found(_)));
        asked.min_by_key(|&source| {
            (query.sources[source].remote().is_none(), query.sources[source].settings.channel().is_none())
        })
    }

    /// The sources that have more results and may still be asked. One that failed goes on from its last answer.
    pub fn further(&self, context: &Context, query: &Query) -> Vec<(usize, Next)> {
        let further = |source: usize| {
            let last = self.pages.iter().map(|page| &page.replies[source]).rfind(|reply| !reply.has_failed())?;
            Some((source, last.found()?.next.clone()?))
        };
        self.route.reached(query).filter(is_on(context, query)).filter_map(further).collect()
    }

    /// The engine that the user may have asked next, once the only one that the route reaches has given nothing.
    pub fn next_engine(&self, context: &Context, query: &Query) -> Option<usize> {
        let replies = &self.pages.first().filter(|_| !self.is_running)?.replies;
        if !replies[self.route.only_engine()?].results().is_empty() {
            return None;
        }
        let unasked = (0..replies.len()).filter(|&source| matches!(replies[source], Reply::NotAsked));
        let is_open =
            |&source: &usize| query.sources[source].remote().is_some_and(|it| it.health() != Health::CoolingDown);
        unasked.filter(is_on(context, query)).find(is_open)
    }

    pub fn ranked(&self) -> impl Iterator<Item = &Ranked> {
        self.pages.iter().flat_map(ResultPage::ranked)
    }

    pub fn last_replies(&self) -> &[Reply] {
        self.pages.last().map_or(&[], |page| &page.replies)
    }
}

/// Whether a source is still switched on, and unchanged.
fn is_on(context: &Context, query: &Query) -> impl Fn(&usize) -> bool {
    let in_use = context.engines.sources().unwrap_or_default();
    move |&source| in_use.iter().any(|on| Arc::ptr_eq(on, &query.sources[source]))
}

impl ResultPage {
    /// From the first engine that gave any.
    pub fn details(&self, ranked: &Ranked) -> Details {
        let mut found = self.replies.iter().filter_map(Reply::found).chain(self.hinted.iter().map(|(_, found)| found));
        found.find_map(|found| found.extras.details(&ranked.result.address)).cloned().unwrap_or_default()
    }

    pub fn ranked(&self) -> &[Ranked] {
        self.ranked.as_deref().unwrap_or_default()
    }

    /// No engine answered, so the next page that is asked for takes its place.
    pub fn has_failed(&self) -> bool {
        self.replies.iter().all(|reply| matches!(reply, Reply::Failed(_) | Reply::NotAsked))
    }
}

impl Ranked {
    /// No engine gave it: it comes from the user's history, and is private there.
    pub fn is_private_recall(&self) -> bool {
        self.sources.is_empty() && self.lifted_by_private
    }
}

impl Reply {
    pub fn has_failed(&self) -> bool {
        matches!(self, Self::Failed(_))
    }

    pub fn found(&self) -> Option<&Arc<Found>> {
        if let Self::Found(found) = self { Some(found) } else { None }
    }

    pub fn results(&self) -> &[SearchResult] {
        self.found().map_or(&[], |found| &found.results)
    }
}
