//! One search, from the typed query to the ranked page.
//!
//! [`route`] decides who may be asked, [`gather`] asks them and sends the hint, [`relevance`] weighs the results
//! against the profile, [`arrange`] puts them in order, and [`view`] says what may be shown.

mod arrange;
mod exits;
mod feedback;
mod gather;
mod giveaway;
mod preview;
mod relevance;
mod route;
mod searxng;
mod session;
mod suggest;
mod view;

use std::sync::Arc;

use privet_model::query::Filters;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use gather::Requests;
pub use searxng::{JsonRequest, JsonResults};
use session::Session;
pub(crate) use session::Sessions;
use view::SearchView;

use crate::api::{Access, Call, Context};
use crate::areas::{Area, Change};
use crate::{Result, blocking};

pub(crate) const AREA: Area = Area {
    on_change: |privet, change| {
        if let Change::Replaced = change {
            privet.searches.clear();
        }
    },
    ..Area::of(|| {
        vec![
            Call::waiting("search", Access::Guest, search),
            Call::waiting("search_update", Access::Guest, search_update),
            Call::waiting("search_more", Access::Guest, search_more),
            Call::waiting("search_json", Access::Owner, searxng::search_json),
            Call::new("open_result", Access::Owner, feedback::open_result),
            Call::new("reject_result", Access::Owner, feedback::reject_result),
            Call::new("suggest", Access::Owner, suggest::suggest),
            Call::new("bangs", Access::Guest, suggest::bangs),
            Call::new("try_query", Access::Owner, preview::try_query),
        ]
    })
};

#[derive(Debug, Default, Clone, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SearchRequest {
    pub query: String,
    /// In place of those in the settings.
    pub filters: Option<Filters>,
    /// Nothing is learned, and the requests are listed in memory only.
    pub no_trace: Option<bool>,
    /// The user has agreed to send this private query.
    pub confirmed: Option<bool>,
}

#[derive(Deserialize, TS)]
struct SearchProgress {
    id: String,
    /// The answer comes once there is a later revision than this, or at once if the search is done.
    revision: u32,
    show_private: bool,
}

/// Sends the query, and answers before any engine has.
async fn search(context: Context, request: SearchRequest) -> Result<SearchView> {
    let session = blocking(|| start(&context, request))?;
    blocking(|| view::view(&context, &session, false))
}

fn start(context: &Context, request: SearchRequest) -> Result<Arc<Session>> {
    let place = context.searches.admit()?;
    let session = Arc::new(route::open(context, &request)?);
    let (privet, early) = (context.privet.clone(), session.clone());
    tokio::task::spawn_blocking(move || _ = route::classification(&privet, &early));

    let mut requests = Requests::new(&context.privet, &session);
    route::keep_trace(context, &request, &session)?;
    if let Some(source) = route::head_start(context, &session) {
        requests.ask(source, None);
    }
    route::widen(context, &session)?;
    route::keep_trace(context, &request, &session)?;
    context.searches.keep(&session);
    gather::next_sheet(requests, place);
    route::keep_classification(context, &session)?;
    Ok(session)
}

/// Also serves Back: it never sends anything.
async fn search_update(context: Context, progress: SearchProgress) -> Result<SearchView> {
    let session = context.searches.find(&progress.id, &context.caller)?;
    session.wait_past(progress.revision).await;
    blocking(|| view::view(&context, &session, progress.show_private))
}

async fn search_more(context: Context, progress: SearchProgress) -> Result<SearchView> {
    let session = context.searches.find(&progress.id, &context.caller)?;
    session.wait_until_done().await;
    gather::later_sheet(&context.privet, &session)?;
    blocking(|| view::view(&context, &session, progress.show_private))
}
