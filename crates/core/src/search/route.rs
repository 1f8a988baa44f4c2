//! Reads the query, and decides who may be asked. Until it is read, it counts as private.

use std::sync::Arc;
use std::time::Instant;

use jiff::Timestamp;
use privet_classify::{Classifier, Priority};
use privet_model::query::bang;
use privet_model::text::tidy;
use privet_model::{Address, Classification, PageId, Visit};
use privet_store::TextWanted;
use serde::Serialize;
use ts_rs::TS;

use super::{SearchRequest, Session};
use crate::api::{Access, Context};
use crate::settings::PrivateRoute;
use crate::{Error, Privet, Result};

const LONGEST_QUERY: usize = 2_000;

/// Why a search has no hint, where that is not for [`privet_privacy::decide`] to say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Plain {
    Guest,
    NoEncoder,
    PrivateQuery,
    UnknownLanguage,
    MarksUnreadable,
    NoHintEngine,
    NothingPublic,
    Busy,
    Withdrawn,
    Paced,
    Failed,
}

impl Plain {
    pub fn explain(self) -> String {
        match self {
            Self::PrivateQuery => return privet_privacy::HintOutcome::PrivateQuery.to_string(),
            Self::UnknownLanguage => return privet_privacy::HintOutcome::UnknownLanguage.to_string(),
            Self::Guest => "Not personalized: this browser is not paired.",
            Self::NoEncoder => {
                "Not personalized: the encoder has not been downloaded yet, so every query counts as private."
            }
            Self::MarksUnreadable => "No hint: some of your marks could not be read. Review them, or restore a backup.",
            Self::NoHintEngine => "No hint: no engine that takes one has answered.",
            Self::NothingPublic => "No hint: Privet has learned no public interests yet.",
            Self::Busy => "Not personalized: too many searches at once.",
            Self::Withdrawn => "No hint: one was found, but your marks, your private words or the budget stopped it.",
            Self::Paced => "No hint: one was found, but the engine has been asked often just now.",
            Self::Failed => "No hint: the profile could not be read.",
        }
        .into()
    }
}

/// Why nothing was sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub(super) enum Hold {
    /// Search again with `confirmed`.
    Ask,
    NoProxy,
    LocalOnly,
    NoEngines,
}

impl Hold {
    pub fn explain(self) -> &'static str {
        match self {
            Self::Ask => "Nothing was sent: this query may be private, and you chose to be asked first.",
            Self::NoProxy => "Nothing was sent: queries that may be private go only through a proxy, and none is set.",
            Self::LocalOnly => "Nothing was sent: queries that may be private are searched on this machine only.",
            Self::NoEngines => "Nothing was sent: no engine is switched on.",
        }
    }
}

pub(super) fn checked_query(typed: &str) -> Result<String> {
    if typed.len() > 4 * LONGEST_QUERY || typed.chars().count() > LONGEST_QUERY {
        return Err(Error::invalid(format!("a query has at most {LONGEST_QUERY} characters")));
    }
    Some(tidy(typed)).filter(|query| !query.is_empty()).ok_or_else(|| Error::invalid("the query is empty"))
}

/// What is known of a query, and what follows from it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Route {
    /// The query's row. There is none when the search leaves no trace.
    pub row: Option<PageId>,
    /// Why no hint is even considered. Each such query takes the private route.
    pub plain: Option<Plain>,
    pub hold: Option<Hold>,
    /// How many of the remote engines are asked.
    pub engines: usize,
}

impl Route {
    /// Private, or not known to be otherwise.
    pub fn is_private(self) -> bool {
        self.plain.is_some()
    }
}

impl Session {
    /// The places of the sources that the route reaches.
    pub(super) fn reached(&self) -> impl Iterator<Item = usize> {
        let mut engines = 0..self.route().engines;
        (0..self.sources.len())
            .filter(move |&source| self.sources[source].remote().is_none() || engines.next().is_some())
    }
}

/// Why a private query may go to no engine.
fn refusal(privet: &Privet, is_confirmed: bool) -> Result<Option<Hold>> {
    Ok(match privet.settings().privacy.private_queries {
        PrivateRoute::Ask if !is_confirmed => Some(Hold::Ask),
        PrivateRoute::Proxy if !privet.roster()?.client.is_proxied() => Some(Hold::NoProxy),
        PrivateRoute::Local => Some(Hold::LocalOnly),
        _ => None,
    })
}

/// A search whose query is not yet read. Its route reaches the engine that any query would go to, if there is one.
pub(super) fn open(context: &Context, request: &SearchRequest) -> Result<Session> {
    let query = checked_query(&request.query)?;
    let (roster, settings, rules) = (context.roster()?, context.settings(), context.rules());
    let is_guest = context.caller.access < Access::Owner;
    let filters =
        request.filters.clone().unwrap_or_else(|| if is_guest { Default::default() } else { settings.search.clone() });
    filters.check().map_err(Error::Invalid)?;
    let redirect = if is_guest { bang(&query, &Default::default()) } else { bang(&query, &rules.bangs) };
    // A guest is never shown the user's documents.
    let sources = roster.sources.iter().filter(|source| redirect.is_none() && (!is_guest || source.remote().is_some()));
    let sources: Vec<_> = sources.cloned().collect();

    let is_confirmed = request.confirmed == Some(true);
    let refusal = refusal(context, is_confirmed)?;
    let hold = match sources.iter().any(|source| source.remote().is_some()) {
        true => refusal,
        false => (sources.is_empty() && redirect.is_none()).then_some(Hold::NoEngines),
    };
    // Every query of a guest takes the private route. Telling them apart would show a guest the marks.
    let plain = Some(if is_guest { Plain::Guest } else { Plain::NoEncoder });
    Ok(Session {
        id: crate::access::secret(),
        started: Instant::now(),
        query,
        filters,
        is_guest,
        is_confirmed,
        redirect,
        sources,
        route: Route { row: None, plain, hold, engines: refusal.is_none().into() }.into(),
        classification: Default::default(),
        state: Default::default(),
        memo: Default::default(),
        arranged: Default::default(),
        progress: Default::default(),
    })
}

/// The engine that can be asked while the query is read: reading it could change neither that nor its ledger entry.
pub(super) fn head_start(context: &Context, session: &Session) -> Option<usize> {
    let first = session.reached().find(|&source| session.sources[source].remote().is_some());
    first.filter(|_| context.settings().privacy.store_private)
}

/// The query is read once, by whoever asks first. A guest's is not read, nor is a bang.
pub(super) fn classification<'a>(
    privet: &Privet,
    session: &'a Session,
) -> Option<(Arc<Classifier>, &'a Classification)> {
    let classifier = (!session.is_guest && session.redirect.is_none()).then(|| privet.classifier())??;
    let classification =
        session.classification.get_or_init(|| classifier.classify(&[&session.query], Priority::Now).remove(0));
    Some((classifier, classification))
}

/// Opens the route to all engines if the query is not private.
pub(super) fn widen(privet: &Privet, session: &Session) -> Result<()> {
    let Some((classifier, classification)) = classification(privet, session) else { return Ok(()) };
    let plain = privet.obstacle_to_hint(&classifier, &session.query, classification)?;
    let mut route = session.route.lock();
    route.plain = plain;
    if plain.is_none() {
        route.hold.take_if(|hold| *hold != Hold::NoEngines);
        route.engines = usize::MAX;
    }
    Ok(())
}

/// For all that a search sends later: its results, a mark or a setting may have made the route narrower since.
pub(super) fn narrow(privet: &Privet, session: &Session) -> Result<()> {
    let mut plain = session.route().plain;
    if let Some((classifier, classification)) = plain.is_none().then(|| classification(privet, session)).flatten() {
        plain = privet.obstacle_to_hint(&classifier, &session.query, classification)?;
    }
    if plain.is_some() {
        let engines = refusal(privet, session.is_confirmed)?.is_none().into();
        let mut route = session.route.lock();
        (route.plain, route.engines) = (plain, route.engines.min(engines));
    }
    Ok(())
}

/// Saves the classifier from reading the query's row again.
pub(super) fn keep_classification(privet: &Privet, session: &Session) -> Result<()> {
    let is_unread = |row: &PageId| privet.pages().get(*row).is_some_and(|query| query.facts.pending);
    if let Some((row, (classifier, classification))) =
        session.route().row.filter(is_unread).zip(classification(privet, session))
    {
        let stored = privet.store.pages(&[row], TextWanted::ALL)?;
        // One with a text was given away by a result, which has to be read too.
        let read = stored.iter().filter(|query| query.text.is_empty()).map(|query| (query, classification));
        privet.keep_classifications(&classifier, &read.collect::<Vec<_>>())?;
    }
    Ok(())
}

/// Stores the query as soon as its route allows. Even while learning is paused it has a row, for the ledger's sake, but
/// then it has no visit.
pub(super) fn keep_trace(context: &Context, request: &SearchRequest, session: &Session) -> Result<()> {
    let route = session.route();
    let is_traced = !session.is_guest
        && session.redirect.is_none()
        && route.hold != Some(Hold::Ask)
        && request.no_trace != Some(true)
        && (context.settings().privacy.store_private || !route.is_private());
    if is_traced && route.row.is_none() {
        let (lessons, _) = context.store_visits(vec![Visit::new(session.address(), Timestamp::now())])?;
        let row = lessons.first().and_then(|lesson| lesson.page());
        let row = row.map_or_else(|| context.mention(&session.address(), "", ""), Ok)?;
        session.route.lock().row = Some(row);
    }
    Ok(())
}

impl Privet {
    /// Each of these also sends the query by the private route.
    pub(super) fn obstacle_to_hint(
        &self,
        classifier: &Classifier,
        query: &str,
        classification: &Classification,
    ) -> Result<Option<Plain>> {
        let (rules, address) = (self.rules(), Address::of_search(query));
        let judge = rules.secrets.withholder(Some(classifier));
        Ok(if rules.hides(&judge, &address, query, "", classification) || self.was_given_away(&judge, &address)? {
            Some(Plain::PrivateQuery)
        } else if classification.foreign {
            Some(Plain::UnknownLanguage)
        } else {
            rules.unreadable.then_some(Plain::MarksUnreadable)
        })
    }
}
