//! Who may be asked. Until a query is classified, it counts as private.

use privet_classify::{Classifier, Priority};
use privet_model::query::Category;
use privet_model::{Address, Classification, Fingerprint};
use privet_privacy::HintOutcome;
use privet_profile::rules::{Cause, Screen};
use privet_profile::settings::PrivateRoute;
use privet_profile::{Profile, Result};
use privet_store::TextWanted;
use serde::Serialize;
use ts_rs::TS;

use crate::asker::Asker;
use crate::context::Context;
use crate::query::Query;

/// Why a query takes the private route.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Caution {
    /// Telling a guest's queries apart would show the guest the marks.
    Guest,
    NoEncoder,
    PrivateQuery,
    DoubtfulQuery,
    UnknownLanguage,
    MarksUnreadable,
}

/// Why nothing was sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hold {
    /// Search again with `confirmed`.
    Ask,
    NoProxy,
    LocalOnly,
    NoEngines,
    /// No engine has images, news or videos.
    NoCategory,
    /// The only engines are those that a guest may not use.
    Unpaired,
}

impl Hold {
    pub fn explain(self) -> &'static str {
        match self {
            Self::Ask => "Nothing was sent: this query seems private, and you chose to be asked first.",
            Self::NoProxy => "Nothing was sent: queries that seem private go only through a proxy, and none is set.",
            Self::LocalOnly => "Nothing was sent: queries that seem private are searched on this machine only.",
            Self::Unpaired => "Nothing was sent: no engine here takes searches from a browser that is not paired.",
            Self::NoEngines => "Nothing was sent: no engine is switched on.",
            Self::NoCategory => "Nothing was sent: none of your engines gives this kind of result to Privet.",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    NoEngine,
    /// By its place among the sources.
    OneEngine(usize),
    AllEngines,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Route {
    pub caution: Option<Caution>,
    pub hold: Option<Hold>,
    /// Of the remote engines. Those on this machine are always asked.
    reach: Reach,
}

impl Caution {
    /// A doubtful query takes the private route too, but it is shown and stored as any other.
    pub fn is_private(self) -> bool {
        !matches!(self, Self::DoubtfulQuery | Self::UnknownLanguage)
    }

    pub fn explain(self) -> String {
        match self {
            Self::PrivateQuery => HintOutcome::PrivateQuery.to_string(),
            Self::DoubtfulQuery => "No hint: the query may be private.".into(),
            Self::UnknownLanguage => HintOutcome::UnknownLanguage.to_string(),
            Self::Guest => "Not personalized: this browser is not paired.".into(),
            Self::NoEncoder => {
                "Not personalized: the language model has not been downloaded yet, so every query counts as private."
                    .into()
            }
            Self::MarksUnreadable => {
                "No hint: your list of private topics could not be read in full. Review it, or restore a backup.".into()
            }
        }
    }

    pub fn why_one_engine(self) -> &'static str {
        match self {
            Self::Guest => "This browser is not paired, so each of its queries counts as private.",
            Self::NoEncoder => "Until the language model is here, every query counts as private.",
            Self::MarksUnreadable => "While your list of private topics cannot be read, every query counts as private.",
            Self::PrivateQuery => "This query is private.",
            Self::DoubtfulQuery | Self::UnknownLanguage => "Privet cannot tell whether this query is private.",
        }
    }

    /// Under the rules of the moment.
    pub fn about(
        context: &Context,
        classifier: &Classifier,
        query: &str,
        classification: &Classification,
    ) -> Result<Option<Self>> {
        let (rules, address) = (context.profile.rules(), Address::of_search(query));
        let screen = rules.screen(Some(classifier));
        let judgement = screen.judge(&address, query, "", classification);
        Ok(if judgement.is_private() || was_given_away(&context.profile, classifier, &screen, &address)? {
            Some(Self::PrivateQuery)
        } else if rules.unreadable {
            Some(Self::MarksUnreadable)
        } else if judgement.cause == Some(Cause::UnknownLanguage) {
            Some(Self::UnknownLanguage)
        } else {
            (!judgement.is_cleared_to_send()).then_some(Self::DoubtfulQuery)
        })
    }
}

/// By the results of an earlier search.
fn was_given_away(profile: &Profile, classifier: &Classifier, screen: &Screen, query: &Address) -> Result<bool> {
    let row = profile.store.page_id(Fingerprint::of(query))?;
    let stored = profile.store.pages(row.as_slice(), TextWanted::ALL)?.pop().filter(|query| !query.text.is_empty());
    let Some(stored) = stored else { return Ok(false) };
    let classification = classifier.classify(&[&stored.text], Priority::Now)?.remove(0);
    Ok(screen.judge(query, "", &stored.text, &classification).is_private())
}

impl Route {
    /// For a query that may be private: to one engine, or to none, as the user has chosen.
    pub fn private(context: &Context, query: &Query, caution: Caution) -> Result<Self> {
        let refusal = match context.config.settings().privacy.private_queries {
            PrivateRoute::Ask if !query.is_confirmed => Some(Hold::Ask),
            PrivateRoute::Proxy if !context.config.client()?.is_proxied() => Some(Hold::NoProxy),
            PrivateRoute::Local => Some(Hold::LocalOnly),
            _ => None,
        };
        let has_remote = query.sources.iter().any(|source| source.remote().is_some());
        let hold = refusal.filter(|_| has_remote).or(Self::public(query).hold);
        let engine = query.healthiest(0..query.sources.len()).filter(|_| refusal.is_none());
        Ok(Self { caution: Some(caution), hold, reach: engine.map_or(Reach::NoEngine, Reach::OneEngine) })
    }

    pub fn public(query: &Query) -> Self {
        let hold = match query.asker {
            _ if query.scope.category != Category::General => Hold::NoCategory,
            Asker::Guest => Hold::Unpaired,
            Asker::Owner => Hold::NoEngines,
        };
        let hold = (query.sources.is_empty() && query.redirect.is_none()).then_some(hold);
        Self { caution: None, hold, reach: Reach::AllEngines }
    }

    /// For a search that engines are told nothing of.
    pub fn nowhere(self) -> Self {
        Self { hold: None, reach: Reach::NoEngine, ..self }
    }

    /// For what a search sends later. A route never widens again.
    pub fn narrow(&mut self, context: &Context, query: &Query, caution: Caution) -> Result<()> {
        let private = Self::private(context, query, caution);
        self.caution = Some(caution);
        self.reach = match (self.reach, private.as_ref().map_or(Reach::NoEngine, |private| private.reach)) {
            (Reach::OneEngine(told), Reach::OneEngine(_)) => Reach::OneEngine(told),
            (reach, private) => reach.min(private),
        };
        private.map(drop)
    }

    /// The one remote engine that it reaches, if it is held to one.
    pub fn only_engine(self) -> Option<usize> {
        if let Reach::OneEngine(source) = self.reach { Some(source) } else { None }
    }

    /// At the user's word, that engine takes the place of the one before.
    pub fn turn_to(&mut self, source: usize) {
        self.reach = Reach::OneEngine(source);
    }

    pub fn leaves_this_machine(self) -> bool {
        self.reach != Reach::NoEngine
    }

    /// Private, or not classified.
    pub fn is_private(self) -> bool {
        self.caution.is_some_and(Caution::is_private)
    }

    /// The places of the sources that it reaches.
    pub fn reached(self, query: &Query) -> impl Iterator<Item = usize> {
        let is_remote = |&source: &usize| query.sources[source].remote().is_some();
        (0..query.sources.len()).filter(move |source| match self.reach {
            _ if !is_remote(source) => !query.is_given(),
            Reach::NoEngine => false,
            Reach::OneEngine(only) => only == *source,
            Reach::AllEngines => true,
        })
    }
}
