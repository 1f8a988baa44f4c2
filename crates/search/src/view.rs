//! What may be shown of a search. Private pages give no reason and no match until they are asked for.

use std::sync::Arc;

use jiff::Timestamp;
use privet_model::query::{Category, Filters, Scope, Span, highlight};
use privet_model::{PageId, SiteRank, Tree};
use privet_outbound::{Details, FailureKind, Outgoing, Purpose};
use privet_profile::finding::GoodMatches;
use privet_profile::history::PageView;
use privet_profile::rules::RankRule;
use privet_profile::settings::Order;
use privet_profile::{Result, blocking};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::asker::Asker;
use crate::beside::Beside;
use crate::context::Context;
use crate::engines::Source;
use crate::query::{Query, SearchRequest};
use crate::route::Hold;
use crate::searches::{Search, Searches};
use crate::state::{Ranked, Reason, Reply, ResultPage, Setback, State};

const OWN_MATCHES: usize = 5;

#[derive(Deserialize, TS)]
pub struct SearchProgress {
    id: String,
    /// The answer comes once there is a later revision than this, or at once if the search is done.
    revision: u32,
    show_private: bool,
}

#[derive(Deserialize, TS)]
pub struct AcceptedHint {
    /// Of the search.
    id: String,
    /// As it was offered.
    query: String,
}

#[derive(Serialize, TS)]
pub struct SearchView {
    id: String,
    revision: u32,
    done: bool,
    query: String,
    filters: Filters,
    category: Category,
    lens: Option<String>,
    /// Those that can be chosen.
    lenses: Vec<String>,
    /// Where a bang leads. Nothing was sent.
    redirect: Option<String>,
    hold: Option<Hold>,
    /// The query is private, or could not be judged.
    is_private: bool,
    no_trace: bool,
    /// The engines that have yet to answer.
    waiting: Vec<String>,
    /// An engine that covers the whole web has given results, so they are worth drawing before the others come.
    has_main_results: bool,
    /// One list for each page of results.
    pub(crate) pages: Vec<Vec<ResultView>>,
    /// The order that the user has made the default.
    order: Order,
    has_more: bool,
    /// How many results were from blocked sites.
    pub(crate) blocked: usize,
    failures: Vec<EngineFailure>,
    /// Matches among the user's own pages.
    pub(crate) history: Vec<PageView>,
    /// How many more there are, which are private or not yet classified.
    hidden_history: usize,
    privacy: PrivacyReport,
    #[serde(flatten)]
    beside: Beside,
}

#[derive(Serialize, TS)]
pub(crate) struct ResultView {
    url: String,
    /// Empty for a local document, which `read_document` opens.
    site: String,
    title: Vec<Span>,
    content: Vec<Span>,
    engines: Vec<String>,
    /// Its place on this page in the engines' own order. Results that only the hint fetched come last in that.
    engine_rank: usize,
    only_hinted: bool,
    /// Why it has moved.
    why: Option<String>,
    /// The user's rule that applies to it.
    rule: Option<RankRule>,
    rejected: bool,
    #[ts(type = "string | null")]
    published: Option<Timestamp>,
    /// Of a video.
    duration: Option<String>,
    /// The picture at full size.
    image: Option<String>,
    /// `thumbnails` gives it.
    has_thumbnail: bool,
}

#[derive(Serialize, TS)]
pub(crate) struct EngineFailure {
    pub engine: String,
    /// Missing where a part of the engine failed, and the rest answered.
    kind: Option<FailureKind>,
    pub message: String,
    /// The query at the engine's own site.
    own_site: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PrivacyReport {
    pub decision: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub generalization: Option<Generalization>,
    pub sent: Vec<SentRequest>,
    /// A request with a hint, which leaves only if the user accepts it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub offer: Option<SentRequest>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Generalization {
    pub seed: usize,
    pub pruned: usize,
    pub risk: f64,
    pub limit: f64,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SentRequest {
    pub engine: String,
    pub query: String,
    pub topics: Vec<String>,
    /// Those that went with the query, in words.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    #[ts(as = "Option<String>", optional)]
    pub filters: String,
}

impl Searches {
    /// Sends the query, and answers before any engine has.
    pub async fn search(&self, request: SearchRequest, asker: Asker) -> Result<SearchView> {
        self.view(&*self.start(request, asker).await?, false).await
    }

    /// Also serves Back: it never sends anything.
    pub async fn update(&self, progress: SearchProgress, asker: Asker) -> Result<SearchView> {
        let search = self.find(&progress.id, asker)?;
        search.after(progress.revision).await;
        self.view(&search, progress.show_private).await
    }

    pub async fn more(&self, progress: SearchProgress, asker: Asker) -> Result<SearchView> {
        let search = self.find(&progress.id, asker)?;
        self.next_page(&search).await?;
        self.view(&search, progress.show_private).await
    }

    /// For a query that went to one engine only, which gave nothing.
    pub async fn next_engine(&self, progress: SearchProgress, asker: Asker) -> Result<SearchView> {
        let search = self.find(&progress.id, asker)?;
        self.ask_next_engine(&search).await?;
        self.view(&search, progress.show_private).await
    }

    /// Answers once the request is on its way.
    pub async fn accept_hint(&self, AcceptedHint { id, query }: AcceptedHint) -> Result<()> {
        self.send_hint(&*self.find(&id, Asker::Owner)?, query).await
    }

    pub(crate) async fn view(&self, search: &Search, show_private: bool) -> Result<SearchView> {
        let state = search.current(&self.context.profile).await?;
        blocking(|| view(&self.context, search, &state, show_private))
    }
}

fn view(context: &Context, search: &Search, state: &State, show_private: bool) -> Result<SearchView> {
    let query = &*search.query;
    let rule = |Ranked { result, .. }: &Ranked| {
        state.rules.ranks.applying_to(&result.address, &result.title).filter(|_| query.is_personal())
    };
    let result = |page: &ResultPage, position: usize, ranked: &Ranked| {
        let Details { published, duration, image, thumbnail } = page.details(ranked);
        let hides_rule = rule(ranked).is_some_and(|rule| rule.private) && !show_private && !state.route.is_private();
        Ok(ResultView {
            url: ranked.result.address.as_str().into(),
            site: ranked.result.address.site().into(),
            title: highlight(&ranked.result.title, &query.text),
            content: highlight(&ranked.result.content, &query.text),
            engines: query.labels(&ranked.sources),
            engine_rank: ranked.engine_rank,
            only_hinted: ranked.only_hinted,
            why: why(context, ranked, position, show_private)?.filter(|_| !hides_rule),
            rule: rule(ranked).filter(|_| !hides_rule).cloned(),
            rejected: ranked.reason == Some(Reason::Rejected),
            published,
            duration,
            image,
            has_thumbnail: thumbnail.is_some(),
        })
    };
    let is_blocked = |ranked: &Ranked| rule(ranked).is_some_and(|rule| rule.rank == Some(SiteRank::Block));
    let is_shown = |ranked: &Ranked| !is_blocked(ranked) && (show_private || !ranked.is_private_recall());
    let shown = |page: &ResultPage| {
        page.ranked()
            .iter()
            .enumerate()
            .filter(|(_, it)| is_shown(it))
            .map(|(position, ranked)| result(page, position, ranked))
            .collect()
    };
    let replies = state.last_replies();
    let waiting: Vec<_> = (0..replies.len()).filter(|&source| matches!(replies[source], Reply::Awaited)).collect();
    let is_main = |(source, reply): (&Arc<Source>, &Reply)| {
        source.remote().is_some() && !source.settings.is_narrow() && !reply.results().is_empty()
    };
    let own = own_matches(context, query, state, show_private)?;
    Ok(SearchView {
        id: search.id.clone(),
        revision: state.revision,
        done: !state.is_running,
        query: query.text.clone(),
        filters: query.filters.clone(),
        category: query.scope.category,
        lens: query.scope.lens.as_ref().map(|lens| lens.name.clone()),
        lenses: query.asker.lenses(&context.config).into_iter().map(|lens| lens.name).collect(),
        redirect: query.redirect.as_ref().map(|address| address.as_str().into()),
        hold: state.route.hold,
        is_private: state.route.is_private(),
        no_trace: state.row.is_none(),
        waiting: query.labels(&waiting),
        has_main_results: query.sources.iter().zip(replies).any(is_main),
        pages: state.pages.iter().map(shown).collect::<Result<_>>()?,
        order: context.config.settings().results.order,
        has_more: !state.further(context, query).is_empty(),
        blocked: state.ranked().filter(|ranked| is_blocked(ranked)).count(),
        failures: failures(query, replies),
        history: own.pages,
        hidden_history: own.hidden,
        privacy: report(context.profile.tree, query, state, 0),
        beside: Beside::of(context, query, state),
    })
}

/// None until the query is classified, so that the list does not change under the reader.
pub(crate) fn own_matches(context: &Context, query: &Query, state: &State, show_private: bool) -> Result<GoodMatches> {
    if !query.is_personal() || query.scope != Scope::default() || (state.is_running && state.classification.is_none()) {
        return Ok(GoodMatches::default());
    }
    context.finder.good_matches(&query.text, state.classification.as_ref(), OWN_MATCHES, show_private)
}

fn why(context: &Context, ranked: &Ranked, position: usize, show_private: bool) -> Result<Option<String>> {
    let may_name =
        |page: PageId| show_private || context.profile.pages().get(page).is_some_and(|page| page.is_cleared());
    let text = match ranked.reason {
        Some(Reason::Evidence(reason)) if position < ranked.engine_rank => {
            return crate::ranking::explain(&context.profile, reason, &ranked.result).map(Some);
        }
        Some(Reason::Chosen { page, was_private }) if may_name(page) && (show_private || !was_private) => {
            "You chose this before"
        }
        Some(Reason::Rejected) => "You said that this is not what you meant",
        Some(Reason::Site(SiteRank::Pin)) => "You pinned this site",
        Some(Reason::Site(SiteRank::Raise)) => "You raised this site",
        Some(Reason::Site(_)) => "You lowered this site",
        _ if show_private && ranked.lifted_by_private && position < ranked.engine_rank => "Lifted by private pages",
        _ if ranked.only_hinted => "Found by adding your interest to the query",
        _ => return Ok(None),
    };
    Ok(Some(text.into()))
}

pub(crate) fn failures(query: &Query, replies: &[Reply]) -> Vec<EngineFailure> {
    let mut failures = Vec::new();
    for (source, reply) in query.sources.iter().zip(replies) {
        let engine = source.settings.label();
        match reply {
            Reply::Failed(failure) => failures.push(EngineFailure {
                engine,
                kind: Some(failure.kind),
                message: failure.message.clone(),
                own_site: source.remote().and_then(|engine| engine.site_search(&query.text, query.scope.category)),
            }),
            Reply::Found(found) => {
                failures.extend(found.upstream_failures.iter().map(|(part, message)| EngineFailure {
                    engine: format!("{engine}: {part}"),
                    kind: None,
                    message: message.clone(),
                    own_site: None,
                }))
            }
            Reply::Awaited | Reply::NotAsked => {}
        }
    }
    failures.extend(crate::arrange::set_aside(query, replies).into_iter().map(|source| EngineFailure {
        engine: query.sources[source].settings.label(),
        kind: None,
        message: "gave results that have nothing to do with the query, so they were set aside".into(),
        own_site: None,
    }));
    failures
}

const ON_OFFER: &str = "A hint is on offer, and leaves only if you accept it.";

/// Lists the requests from number `first_sent` on.
pub(crate) fn report(tree: &Tree, query: &Query, state: &State, first_sent: usize) -> PrivacyReport {
    let decision = match (state.route.hold, state.route.caution, state.setback, &state.decision) {
        _ if query.redirect.is_some() => "Nothing was sent: the bang leads to the site itself.".into(),
        (Some(hold), ..) => hold.explain().into(),
        (_, Some(caution), ..) => caution.explain(),
        (.., Some(Setback::Busy), _) if state.offer.is_some() => format!("{ON_OFFER} {}", Setback::Busy.explain()),
        _ if state.offer.is_some() => ON_OFFER.into(),
        (.., Some(Setback::Busy), Some(decision)) => format!("{} {}", decision.outcome, Setback::Busy.explain()),
        (.., Some(setback), _) => setback.explain().into(),
        (.., Some(decision)) => decision.outcome.to_string(),
        _ if state.is_running => "Waiting for the plain results.".into(),
        _ => Setback::NoHintEngine.explain().into(),
    };
    let trace = state.decision.as_ref().and_then(|decision| decision.trace.as_ref());
    let mut sent: Vec<_> = state.sent[first_sent..].iter().collect();
    sent.sort_by_key(|(source, outgoing)| (outgoing.purpose == Purpose::HintedSearch, *source));
    let request = |(_, outgoing): &(usize, Outgoing)| SentRequest {
        engine: outgoing.recipient.clone(),
        query: outgoing.text.clone(),
        topics: outgoing.topics.iter().map(|&topic| tree[topic].path.clone()).collect(),
        filters: outgoing.filters.clone(),
    };
    let offer = state.offer.as_ref().map(|offer| SentRequest {
        engine: query.sources[offer.source].settings.label(),
        query: offer.query.clone(),
        topics: offer.hint.topics().iter().map(|topic| topic.path.clone()).collect(),
        filters: String::new(),
    });
    PrivacyReport {
        decision,
        generalization: trace.map(|trace| Generalization {
            seed: trace.seed.len(),
            pruned: trace.pruned,
            risk: trace.risk,
            limit: trace.limit,
        }),
        sent: sent.into_iter().map(request).collect(),
        offer,
    }
}
