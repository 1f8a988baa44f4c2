//! What may be shown of a search. Private pages give no reason and no match until they are asked for.

use privet_model::query::{Filters, Operators, Span, highlight};
use privet_model::{Address, PageId, SearchResult, SiteRank};
use privet_outbound::{FailureKind, Purpose};
use privet_store::TextWanted;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::arrange::{Placed, Reason, arrange};
use super::route::{Hold, Plain};
use super::session::{Reply, Session, State};
use crate::history::PageView;
use crate::{Privet, Result};

const OWN_MATCHES: usize = 5;

#[derive(Serialize, TS)]
pub(super) struct SearchView {
    id: String,
    revision: u32,
    done: bool,
    query: String,
    filters: Filters,
    /// Where a bang leads. Nothing was sent.
    redirect: Option<String>,
    hold: Option<Hold>,
    /// The query is private, or could not be judged.
    is_private: bool,
    no_trace: bool,
    /// The engines that have yet to answer.
    waiting: Vec<String>,
    /// One list for each page of results.
    pages: Vec<Vec<ResultView>>,
    has_more: bool,
    /// How many results were from blocked sites.
    blocked: usize,
    failures: Vec<EngineFailure>,
    /// Matches among the user's own pages.
    history: Vec<PageView>,
    privacy: PrivacyReport,
}

#[derive(Serialize, TS)]
struct ResultView {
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
    site_rank: Option<SiteRank>,
    rejected: bool,
}

#[derive(Serialize, TS)]
pub(super) struct EngineFailure {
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
}

pub(super) fn view(privet: &Privet, session: &Session, show_private: bool) -> Result<SearchView> {
    // Read first: the rest is then at least as new as the revision says.
    let progress = *session.progress.borrow();
    let arranged = arrange(privet, session)?;
    let rules = privet.rules();
    let rank = |placed: &Placed| (!session.is_guest).then(|| rules.rank_of(placed.result.address.site())).flatten();
    let result = |(position, placed): (usize, &Placed)| {
        Ok(ResultView {
            url: placed.result.address.as_str().into(),
            site: placed.result.address.site().into(),
            title: highlight(&placed.result.title, &session.query),
            content: highlight(&placed.result.content, &session.query),
            engines: session.labels(&placed.sources),
            engine_rank: placed.engine_rank,
            only_hinted: placed.only_hinted,
            why: why(privet, placed, position, show_private)?,
            site_rank: rank(placed),
            rejected: placed.reason == Some(Reason::Rejected),
        })
    };
    let is_blocked = |placed: &Placed| rank(placed) == Some(SiteRank::Block);
    let pages = arranged
        .iter()
        .map(|sheet| sheet.results.iter().enumerate().filter(|(_, placed)| !is_blocked(placed)).map(result).collect());
    let pages = pages.collect::<Result<_>>()?;
    // Not before an engine has answered: the requests leave first.
    let history = if progress.revision > 1 || !progress.is_running {
        own_matches(privet, session, show_private)?
    } else {
        Vec::new()
    };
    let (route, state) = (session.route(), session.state.lock());
    let replies = state.sheets.last().map_or(&[][..], |sheet| &sheet.replies);
    let waiting: Vec<_> = (0..replies.len()).filter(|&source| matches!(replies[source], Reply::Awaited)).collect();
    Ok(SearchView {
        id: session.id.clone(),
        revision: progress.revision,
        done: !progress.is_running,
        query: session.query.clone(),
        filters: session.filters.clone(),
        redirect: session.redirect.as_ref().map(|address| address.as_str().into()),
        hold: route.hold,
        is_private: route.is_private(),
        no_trace: route.row.is_none(),
        waiting: session.labels(&waiting),
        pages,
        has_more: !session.further(privet, &state.sheets).is_empty(),
        blocked: arranged.iter().flat_map(|sheet| sheet.results.iter()).filter(|placed| is_blocked(placed)).count(),
        failures: session.failures(replies),
        history,
        privacy: session.report(privet, &state, 0),
    })
}

pub(super) fn own_matches(privet: &Privet, session: &Session, show_private: bool) -> Result<Vec<PageView>> {
    if session.is_guest || session.redirect.is_some() {
        return Ok(Vec::new());
    }
    let (operators, rules) = (Operators::parse(&session.query), privet.rules());
    let is_wanted = |page: &PageView| {
        let result = |address| SearchResult { address, title: page.title.clone(), content: page.snippet_text() };
        rules.rank_of(&page.site) != Some(SiteRank::Block)
            && Address::parse(&page.url).is_ok_and(|address| operators.admits(&result(address)))
    };
    privet.matching_pages(operators.plain_words(), OWN_MATCHES, show_private, is_wanted)
}

fn why(privet: &Privet, placed: &Placed, position: usize, show_private: bool) -> Result<Option<String>> {
    let may_name = |page: PageId| show_private || privet.pages().get(page).is_some_and(|page| page.is_cleared());
    let text = match placed.reason {
        Some(Reason::Like(page)) if position < placed.engine_rank && may_name(page) => {
            let read = privet.store.pages(&[page], TextWanted::NONE)?.pop().filter(|read| !read.title.is_empty());
            return Ok(Some(read.map_or_else(
                || "Close to your reading".into(),
                |read| format!("Like “{}”, which you read", read.title),
            )));
        }
        Some(Reason::Chosen { page, was_private }) if may_name(page) && (show_private || !was_private) => {
            "You chose this before"
        }
        Some(Reason::Rejected) => "You said that this is not what you meant",
        Some(Reason::Site(SiteRank::Pin)) => "You pinned this site",
        Some(Reason::Site(SiteRank::Raise)) => "You raised this site",
        Some(Reason::Site(_)) => "You lowered this site",
        Some(_) if position < placed.engine_rank => "Close to your reading",
        _ if placed.only_hinted => "Found through the hint",
        _ => return Ok(None),
    };
    Ok(Some(text.into()))
}

impl Session {
    pub(super) fn labels(&self, sources: &[usize]) -> Vec<String> {
        sources.iter().map(|&source| self.sources[source].settings.label()).collect()
    }

    pub(super) fn failures(&self, replies: &[Reply]) -> Vec<EngineFailure> {
        let mut failures = Vec::new();
        for (source, reply) in self.sources.iter().zip(replies) {
            let engine = source.settings.label();
            match reply {
                Reply::Failed(failure) => failures.push(EngineFailure {
                    engine,
                    kind: Some(failure.kind),
                    message: failure.message.clone(),
                    own_site: source.remote().and_then(|engine| engine.site_search(&self.query)),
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
        failures
    }

    /// Lists the requests from number `first_sent` on.
    pub(super) fn report(&self, privet: &Privet, state: &State, first_sent: usize) -> PrivacyReport {
        let has_hinted = state.sent.iter().any(|(_, outgoing)| outgoing.purpose == Purpose::HintedSearch);
        let route = self.route();
        let decision = match (route.hold, route.plain.or(state.setback), &state.decision) {
            _ if self.redirect.is_some() => "Nothing was sent: the bang leads to the site itself.".into(),
            (Some(hold), ..) => hold.explain().into(),
            (_, Some(Plain::Busy), Some(decision)) => format!("{} {}", decision.outcome, Plain::Busy.explain()),
            (_, Some(plain), _) => plain.explain(),
            (_, _, Some(decision)) if decision.hint.is_some() && !has_hinted && !self.is_running() => {
                "No hint: one was found, but the engine could not be asked again.".into()
            }
            (_, _, Some(decision)) => decision.outcome.to_string(),
            _ if self.is_running() => "Waiting for the plain results.".into(),
            _ => Plain::NoHintEngine.explain(),
        };
        let trace = state.decision.as_ref().and_then(|decision| decision.trace.as_ref());
        let mut sent: Vec<_> = state.sent[first_sent..].iter().collect();
        sent.sort_by_key(|(source, outgoing)| (outgoing.purpose == Purpose::HintedSearch, *source));
        let request = |(_, outgoing): &(usize, privet_outbound::Outgoing)| SentRequest {
            engine: outgoing.recipient.clone(),
            query: outgoing.text.clone(),
            topics: outgoing.topics.iter().map(|&topic| privet.tree[topic].path.clone()).collect(),
        };
        PrivacyReport {
            decision,
            generalization: trace.map(|trace| Generalization {
                seed: trace.seed.len(),
                pruned: trace.pruned,
                risk: trace.risk,
                limit: trace.limit,
            }),
            sent: sent.into_iter().map(request).collect(),
        }
    }
}
