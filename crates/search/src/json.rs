//! A whole search in one answer, in SearXNG's shape.

use std::sync::Arc;

use jiff::Timestamp;
use privet_model::SiteRank;
use privet_outbound::{DirectAnswer, Infobox};
use privet_profile::finding::GoodMatches;
use privet_profile::settings::Order;
use privet_profile::{Error, Result, blocking};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::asker::Asker;
use crate::beside;
use crate::context::Context;
use crate::query::{Query, SearchRequest};
use crate::route::Hold;
use crate::searches::{Search, Searches};
use crate::state::{ResultPage, State};
use crate::view::{PrivacyReport, failures, own_matches, report};

const LAST_PAGE: usize = 10;

#[derive(Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct JsonRequest {
    #[serde(flatten)]
    pub search: SearchRequest,
    /// From 1.
    pub page: Option<usize>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct JsonResults {
    pub query: String,
    pub number_of_results: usize,
    pub results: Vec<JsonResult>,
    pub unresponsive_engines: Vec<(String, String)>,
    pub history: Vec<JsonPage>,
    pub privacy: PrivacyReport,
    /// Where a bang leads.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub redirect: Option<String>,
    /// Nothing was sent. Search again with `confirmed` once the user agrees.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub needs_consent: bool,
    /// Privet's own first.
    pub answers: Vec<DirectAnswer>,
    pub corrections: Vec<String>,
    pub infoboxes: Vec<Infobox>,
    pub suggestions: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct JsonResult {
    pub url: String,
    pub title: String,
    pub content: String,
    pub engine: String,
    pub engines: Vec<String>,
    pub category: String,
    /// Falls with the place, for clients that sort by it.
    pub score: f64,
    #[serde(rename = "publishedDate")]
    #[ts(type = "string | null")]
    pub published: Option<Timestamp>,
    /// An address, which Privet has not fetched.
    pub thumbnail: Option<String>,
    /// The picture at full size.
    pub img_src: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct JsonPage {
    pub url: String,
    pub title: String,
}

impl Searches {
    pub async fn search_json(&self, request: JsonRequest) -> Result<JsonResults> {
        let page = request.page.unwrap_or(1);
        if !(1..=LAST_PAGE).contains(&page) {
            return Err(Error::invalid(format!("the page must be from 1 to {LAST_PAGE}")));
        }
        let (search, first_sent) = match (page > 1).then(|| self.same_as(&request.search)).transpose()?.flatten() {
            Some(earlier) => (earlier.clone(), earlier.finished().await.sent.len()),
            None => (self.start(request.search, Asker::Owner).await?, 0),
        };
        // While the engines answer. It is of use only if no mark or forget has come in by then.
        let early = (self.context.profile.rules(), search.state());
        let own = blocking(|| own_matches(&self.context, &search.query, &early.1, false))?;
        let fetched = async || search.finished().await.pages.iter().filter(|page| !page.has_failed()).count();
        for before in fetched().await..page {
            self.next_page(&search).await?;
            if fetched().await == before {
                break;
            }
        }
        let state = search.current(&self.context.profile).await?;
        blocking(|| {
            let is_current = Arc::ptr_eq(&early.0, &self.context.profile.rules()) && early.1.classification.is_some();
            let own = if is_current { own } else { own_matches(&self.context, &search.query, &state, false)? };
            Ok(answer(&self.context, &search.query, &state, own, page - 1, first_sent))
        })
    }

    /// The search that a request for a later page goes on with.
    fn same_as(&self, request: &SearchRequest) -> Result<Option<Arc<Search>>> {
        let wanted = blocking(|| Query::new(&self.context, request.clone(), Asker::Owner))?;
        Ok(self.latest(|earlier| {
            let (query, state) = (&earlier.query, earlier.state());
            (query.asker, &query.text, &query.filters, &query.scope)
                == (wanted.asker, &wanted.text, &wanted.filters, &wanted.scope)
                && state.route.hold.is_none()
                && (!wanted.no_trace || state.row.is_none())
        }))
    }
}

fn answer(
    context: &Context,
    query: &Query,
    state: &State,
    own: GoodMatches,
    page: usize,
    first_sent: usize,
) -> JsonResults {
    let mut ranked: Vec<_> = state.pages.get(page).into_iter().flat_map(ResultPage::ranked).collect();
    ranked.retain(|ranked| !ranked.is_private_recall());
    if context.config.settings().results.order == Order::Engines {
        ranked.sort_by_key(|ranked| ranked.engine_rank);
    }
    let allowed = ranked.iter().filter(|ranked| {
        state.rules.ranks.rank_of(&ranked.result.address, &ranked.result.title) != Some(SiteRank::Block)
    });
    let results = allowed.zip(1..).map(|(ranked, place)| {
        let engines = query.labels(&ranked.sources);
        let details = state.pages[page].details(ranked);
        JsonResult {
            url: ranked.result.address.as_str().into(),
            title: ranked.result.title.clone(),
            content: ranked.result.content.clone(),
            engine: engines.first().cloned().unwrap_or_default(),
            engines,
            category: query.scope.category.name().into(),
            published: details.published,
            thumbnail: details.thumbnail.map(|thumbnail| thumbnail.as_str().into()),
            img_src: details.image,
            score: 1.0 / f64::from(place),
        }
    });
    let results: Vec<_> = results.collect();
    let history = own.pages.into_iter().map(|page| JsonPage { url: page.url, title: page.title });
    // Where no later page could be asked for, the last one says why.
    let replies = state.pages.get(page).or(state.pages.last()).map_or(&[][..], |page| &page.replies);
    let extras = beside::extras(query, state);
    let own_answer = query.own_answer.clone().map(|answer| DirectAnswer { answer, url: None });
    JsonResults {
        query: query.text.clone(),
        number_of_results: results.len(),
        results,
        unresponsive_engines: failures(query, replies)
            .into_iter()
            .map(|failure| (failure.engine, failure.message))
            .collect(),
        history: history.collect(),
        privacy: report(context.profile.tree, query, state, first_sent),
        redirect: query.redirect.as_ref().map(|address| address.as_str().into()),
        needs_consent: state.route.hold == Some(Hold::Ask),
        answers: own_answer.into_iter().chain(extras.answers).collect(),
        corrections: extras.corrections,
        infoboxes: extras.infobox.into_iter().collect(),
        suggestions: extras.suggestions,
    }
}
