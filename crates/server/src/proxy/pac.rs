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
use privet_features::proxy_setup::PROXY_HOST;
use privet_model::Site;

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
    let script = script(privet.port(), only, !matches!(settings.proxy(), Ok(None)));
    ([(header::CONTENT_TYPE, "application/x-ns-proxy-autoconfig")], script).into_response()
}

fn script(port: u16, only: Option<&[Site]>, has_upstream: bool) -> String {
    // The web stays usable while Privet is closed, unless that would go around the user's own proxy.
    let fallback = if has_upstream { "" } else { "; DIRECT" };
    let relayed = match only {
        Some(sites) => {
            let sites = serde_json::Value::from_iter(sites.iter().map(Site::as_str).chain([PROXY_HOST]));
            format!(r#"{sites}.some(function (site) {{ return dnsDomainIs("." + host, "." + site); }})"#)
        }
        None => {
            r#"!isPlainHostName(host) && !/\.(local|lan|internal|home\.arpa)$/.test(host) || host.indexOf(":") >= 0"#
                .into()
        }
    };
    format!(
        "function FindProxyForURL(url, host) {{\n  return {relayed} ? \"PROXY 127.0.0.1:{port}{fallback}\" : \"DIRECT\";\n}}\n"
    )
}
