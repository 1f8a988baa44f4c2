//! What was asked, by whom, and of which engines. None of it changes during a search.

use std::sync::Arc;

use jiff::tz::TimeZone;
use privet_model::query::{Banged, Category, Filters, Lens, Scope, bang};
use privet_model::text::tidy;
use privet_model::{Address, Fingerprint};
use privet_profile::{Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::asker::Asker;
use crate::context::Context;
use crate::engines::Source;

const LONGEST_QUERY: usize = 2_000;

#[derive(Debug, Default, Clone, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SearchRequest {
    pub query: String,
    /// In place of those in the settings.
    pub filters: Option<Filters>,
    pub category: Option<Category>,
    /// By its name.
    pub lens: Option<String>,
    /// Nothing is learned, and the requests are listed in memory only.
    pub no_trace: Option<bool>,
    /// The user has agreed to send this private query.
    pub confirmed: Option<bool>,
    /// The user accepts the hint, if there is one.
    pub hint: Option<bool>,
    /// The search has left the memory, and Back or Reload asks for it. It is refused if its query was forgotten since.
    pub resumed: Option<bool>,
}

/// The query at the site of one of the user's engines, in a category that the engine does not give to Privet.
#[derive(Clone, Serialize, TS)]
pub(crate) struct EngineLink {
    pub engine: String,
    pub url: String,
}

pub(crate) struct Query {
    pub text: String,
    pub filters: Filters,
    pub scope: Scope,
    pub asker: Asker,
    pub no_trace: bool,
    /// The user has agreed to send the query although it may be private.
    pub is_confirmed: bool,
    pub accepts_hint: bool,
    /// Where its bang leads.
    pub redirect: Option<Address>,
    pub sources: Vec<Arc<Source>>,
    pub own_answer: Option<String>,
    pub elsewhere: Vec<EngineLink>,
}

impl Query {
    pub fn new(context: &Context, request: SearchRequest, asker: Asker) -> Result<Self> {
        let (text, mut sources) = (checked_query(&request.query)?, context.engines.sources()?);
        let imported = |name: &str| context.profile.store.imported_bang_address(name).ok().flatten();
        let (usual_filters, banged) = match asker {
            Asker::Owner => {
                (context.config.settings().search.clone(), bang(&text, &context.profile.rules().bangs, imported))
            }
            Asker::Guest => (Filters::default(), bang(&text, &Default::default(), |_| None)),
        };
        let (text, category, redirect) = match banged {
            Some(Banged::Category(category, rest)) => (rest, category, None),
            Some(Banged::Site(address)) => (text, Category::General, Some(address)),
            None => (text, request.category.unwrap_or_default(), None),
        };
        if request.resumed == Some(true)
            && asker == Asker::Owner
            && context.profile.store.page_id(Fingerprint::of(&Address::of_search(&text)))?.is_none()
        {
            return Err(Error::NotFound("this search has been forgotten, so it was not sent again".into()));
        }
        let lens = request.lens.map(|name| lens_named(&name, asker.lenses(&context.config))).transpose()?;
        let scope = Scope { category, lens };
        let filters = request.filters.unwrap_or(usual_filters);
        filters.check().map_err(Error::Invalid)?;
        // A guest is never shown the user's documents, and does not spend what the user pays for.
        sources.retain(|source| redirect.is_none() && (asker == Asker::Owner || source.is_open_to_guests()));
        let own_page = |source: Arc<Source>| {
            Some(EngineLink { engine: source.settings.label(), url: source.remote()?.site_search(&text, category)? })
        };
        let elsewhere =
            sources.extract_if(.., |source| !source.settings.kind.has(category)).filter_map(own_page).collect();
        let now = || context.profile.now().to_zoned_datetime(TimeZone::system());
        let own_answer = (category == Category::General).then(|| privet_answers::answer(&text, &now())).flatten();
        let (no_trace, is_confirmed) = (request.no_trace == Some(true), request.confirmed == Some(true));
        let accepts_hint = request.hint == Some(true);
        Ok(Self {
            text,
            filters,
            scope,
            asker,
            no_trace,
            is_confirmed,
            accepts_hint,
            redirect,
            sources,
            own_answer,
            elsewhere,
        })
    }

    /// The address under which it is stored.
    pub fn address(&self) -> Address {
        Address::of_search(&self.text)
    }

    /// Whether the profile has a part in it: a guest's has none, and a bang is no search.
    pub fn is_personal(&self) -> bool {
        self.asker == Asker::Owner && self.redirect.is_none()
    }

    /// Its results come from an engine's page in the user's browser.
    pub fn is_given(&self) -> bool {
        self.sources.iter().any(|source| source.is_given())
    }

    /// The first remote engine among these that is not known to be failing, or else the one most likely to answer.
    pub fn healthiest(&self, sources: impl Iterator<Item = usize>) -> Option<usize> {
        sources
            .filter_map(|source| Some((self.sources[source].remote()?.health(), source)))
            .min()
            .map(|(_, source)| source)
    }

    pub fn labels(&self, sources: &[usize]) -> Vec<String> {
        sources.iter().map(|&source| self.sources[source].settings.label()).collect()
    }
}

fn lens_named(name: &str, lenses: Vec<Lens>) -> Result<Lens> {
    lenses.iter().find(|lens| lens.is_named(name)).cloned().ok_or_else(|| {
        let names: Vec<_> = lenses.into_iter().map(|lens| lens.name).collect();
        Error::invalid(format!(
            "there is no lens named “{name:.40}”; add it under Settings, or choose from [{}]",
            names.join(", ")
        ))
    })
}

pub(crate) fn checked_query(typed: &str) -> Result<String> {
    if typed.len() > 4 * LONGEST_QUERY || typed.chars().count() > LONGEST_QUERY {
        return Err(Error::invalid(format!("a query has at most {LONGEST_QUERY} characters")));
    }
    Some(tidy(typed)).filter(|query| !query.is_empty()).ok_or_else(|| Error::invalid("the query is empty"))
}
