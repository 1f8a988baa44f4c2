//! The extension's panel: results that an engine gave to the user's own browser, in Privet's order.
//!
//! The engine's page chooses the query and the results, so they leave no trace until the user acts in the panel.

use std::sync::Arc;

use jiff::Timestamp;
use privet_model::{Address, SitePrivacy};
use privet_outbound::{Outgoing, Purpose};
use privet_profile::clicks::Hidden;
use privet_profile::history::PageView;
use privet_profile::ledger::Trace;
use privet_profile::{Error, Result, blocking};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::context::Context;
use crate::engines::Source;
use crate::query::SearchRequest;
use crate::searches::{Search, Searches};
use crate::state::State;
use crate::view::ResultView;

const OWN_MATCHES: usize = 3;

#[derive(Deserialize, TS)]
pub struct EnginePage {
    url: Address,
    query: String,
    html: String,
}

/// Nothing private is in it, and it cannot be asked for.
#[derive(Serialize, TS)]
pub struct PanelView {
    id: String,
    results: Vec<ResultView>,
    /// How many results were from blocked sites.
    blocked: usize,
    history: Vec<OwnMatch>,
    /// The query with its hint, exactly as it would be sent.
    offer: Option<String>,
}

#[derive(Serialize, TS)]
struct OwnMatch {
    url: String,
    site: String,
    title: String,
    #[ts(type = "string")]
    last_visit: Timestamp,
}

#[derive(Deserialize, TS)]
pub struct PanelClick {
    /// Of the search.
    id: String,
    url: Address,
}

#[derive(Deserialize, TS)]
pub struct PanelSearch {
    id: String,
}

impl Searches {
    pub async fn panel_search(&self, EnginePage { url, query, html }: EnginePage) -> Result<PanelView> {
        let results = blocking(|| privet_pages::results::read(&html, url.url())).map_err(Error::invalid)?;
        let request = SearchRequest { query, no_trace: Some(true), ..SearchRequest::default() };
        let search = self.start_given(request, Arc::new(Source::given(&url)), results).await?;
        let (state, view) = (search.finished().await, self.view(&search, false).await?);
        // A frame on the web can open neither a local document nor an earlier search.
        let own_pages = view.history.into_iter().filter(|page| !page.is_query && !page.site.is_empty());
        let own_match = |PageView { url, site, title, last_visit, .. }| OwnMatch { url, site, title, last_visit };
        Ok(PanelView {
            id: search.id.clone(),
            results: view.pages.into_iter().flatten().collect(),
            blocked: view.blocked,
            history: own_pages.take(OWN_MATCHES).map(own_match).collect(),
            offer: state.offer.as_ref().map(|offer| offer.query.clone()),
        })
    }

    pub async fn panel_open(&self, PanelClick { id, url }: PanelClick) -> Result<()> {
        let clicks = &self.context.clicks;
        // A search that has left the memory may have been private.
        let Some(search) = self.find_given(&id).ok().filter(|search| !self.is_on_private_site(search)) else {
            return blocking(|| clicks.note(&url, Hidden::NoTrace));
        };
        let mut shown = State::clone(&search.state());
        let Some(clicked) = shown.ranked().find(|ranked| ranked.result.address == url) else {
            return Err(Error::NotFound("this search has no such result".into()));
        };
        // The browser is opening the page already, and may report it before the search is stored.
        if shown.route.is_private() || clicked.lifted_by_private {
            clicks.note(&url, Hidden::Private)?;
        }
        let stored = self.stored(&search).await?;
        (shown.row, shown.route.caution) = (stored.row, shown.route.caution.or(stored.route.caution));
        blocking(|| self.learn_click(&search, &shown, url.as_str()))
    }

    /// Checks the marks again, spends the budget and writes the ledger. Gives the query that the browser may then send.
    pub async fn panel_accept_hint(&self, PanelSearch { id }: PanelSearch) -> Result<String> {
        let (search, Context { profile, config, ledger, .. }) = (self.find_given(&id)?, &*self.context);
        let withdrawn = || {
            Error::invalid(
                "this is no longer on offer: your private topics or your privacy setting do not allow it now",
            )
        };
        let shown = search.state().offer.clone().ok_or_else(withdrawn)?;
        // It is worked out afresh, since the offer may be hours old.
        let (now, engine) = (self.store_again(&search).await?, &search.query.sources[0]);
        let offer = now.offer.as_ref().filter(|offer| offer.query == shown.query).ok_or_else(withdrawn)?;
        let outgoing = Outgoing {
            topics: offer.hint.topics().iter().map(|topic| topic.topic).collect(),
            ..Outgoing::new(engine.settings.label(), Purpose::HintedSearch, shown.query)
        };
        let trace = now.row.map_or(Trace::InMemory, |row| Trace::Stored(Some(row)));
        blocking(|| {
            let (_held, budget) = (profile.hold_rules(), config.settings().policy().budget);
            let is_allowed = Arc::ptr_eq(&offer.rules, &profile.rules())
                && ledger.record_hint(&outgoing, trace, &engine.observer(), budget)?.is_some();
            is_allowed.then_some(outgoing.text).ok_or_else(withdrawn)
        })
    }

    /// The user has made the engine's own site private, so what is searched there must not be stored as a plain query.
    fn is_on_private_site(&self, search: &Search) -> bool {
        let privacy = self.context.profile.rules().secrets.privacy_of(&search.query.sources[0].settings.label());
        matches!(privacy, Some(SitePrivacy::Private | SitePrivacy::NeverLearn))
    }

    fn find_given(&self, id: &str) -> Result<Arc<Search>> {
        let found = self.latest(|search| search.id == id && search.query.is_given());
        found.ok_or_else(|| Error::NotFound("this search is no longer in memory; load the page again".into()))
    }

    /// The search as one that leaves a trace. Later clicks on the same page find that of the first.
    async fn stored(&self, shown: &Search) -> Result<Arc<State>> {
        let is_its_trace = |it: &Search| it.query.is_given() && !it.query.no_trace && it.query.text == shown.query.text;
        match self.latest(|it| it.id == shown.id || is_its_trace(it)).filter(|it| it.id != shown.id) {
            Some(stored) => Ok(stored.finished().await),
            None => self.store_again(shown).await,
        }
    }

    async fn store_again(&self, shown: &Search) -> Result<Arc<State>> {
        let no_trace = Some(self.is_on_private_site(shown));
        let request = SearchRequest { query: shown.query.text.clone(), no_trace, ..SearchRequest::default() };
        let results = shown.state().last_replies()[0].results().to_vec();
        Ok(self.start_given(request, shown.query.sources[0].clone(), results).await?.finished().await)
    }
}
