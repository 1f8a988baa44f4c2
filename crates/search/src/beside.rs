//! What a page has beside its list of results, and the ways on from a search that gave too little.

use privet_outbound::{DirectAnswer, Extras, Infobox};
use serde::Serialize;
use ts_rs::TS;

use crate::context::Context;
use crate::query::{EngineLink, Query};
use crate::state::{Reply, State};

#[derive(Serialize, TS)]
pub(crate) struct Beside {
    /// Worked out with no engine.
    own_answer: Option<String>,
    answers: Vec<DirectAnswer>,
    corrections: Vec<String>,
    /// Related searches.
    suggestions: Vec<String>,
    infobox: Option<Infobox>,
    /// Set when the one engine that was asked gave nothing.
    next_engine: Option<NextEngine>,
    elsewhere: Vec<EngineLink>,
}

#[derive(Serialize, TS)]
struct NextEngine {
    /// The one that `search_next_engine` would ask.
    engine: String,
    /// Why it has not been asked yet.
    reason: &'static str,
}

impl Beside {
    pub fn of(context: &Context, query: &Query, state: &State) -> Self {
        let Extras { answers, corrections, suggestions, infobox, .. } = extras(query, state);
        let next_engine = state.next_engine(context, query).zip(state.route.caution).map(|(source, caution)| {
            NextEngine { engine: query.sources[source].settings.label(), reason: caution.why_one_engine() }
        });
        let (own_answer, elsewhere) = (query.own_answer.clone(), query.elsewhere.clone());
        Self { own_answer, answers, corrections, suggestions, infobox, next_engine, elsewhere }
    }
}

/// From the first page of the plain query.
pub(crate) fn extras(query: &Query, state: &State) -> Extras {
    let replies = state.pages.first().into_iter().flat_map(|page| &page.replies);
    Extras::merged(&query.text, replies.filter_map(Reply::found).map(|found| &found.extras))
}
