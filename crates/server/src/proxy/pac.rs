//! Proxy auto-configuration. Browsers fetch it with no credential, so the file that names the listed sites has an
//! address that others cannot guess.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use privet_core::Privet;
use privet_features::proxy_setup::{PAC_TYPE, pac_script};

pub(crate) fn routes() -> Router<Arc<Privet>> {
    Router::new().route("/proxy.pac", get(answer))
}

async fn answer(State(privet): State<Arc<Privet>>, Query(query): Query<HashMap<String, String>>) -> Response {
    let settings = privet.settings();
    let only = match query.get("listed") {
        Some(key) if privet.proxy_keys.is_list_key(key) => Some(&settings.browser.sites[..]),
        Some(_) => return StatusCode::NOT_FOUND.into_response(),
        None => None,
    };
    let script = pac_script(privet.port(), only, !matches!(settings.proxy(), Ok(None)));
    ([(header::CONTENT_TYPE, PAC_TYPE)], script).into_response()
}
