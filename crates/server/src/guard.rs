//! Web pages and other accounts can reach loopback too. Every request to Privet itself passes here first.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, AsHeaderName, HeaderMap, HeaderValue};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use privet_core::Privet;
use privet_core::access::Caller;

use crate::api::refusal;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// A route may set its own.
const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    ("cache-control", "no-store"),
    // Not `no-referrer`, under which browsers send `Origin: null` to Privet itself.
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
];

pub(crate) fn text(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// A name that merely resolves to loopback belongs to someone else (DNS rebinding).
fn is_own_host(host: &str, port: u16) -> bool {
    let (name, given_port) = host.rsplit_once(':').unwrap_or((host, "80"));
    given_port.parse() == Ok(port)
        && ["127.0.0.1", "localhost", "[::1]"].iter().any(|own| own.eq_ignore_ascii_case(name))
}

/// Leaves the [`Caller`] in the request.
pub(crate) async fn guard(State(privet): State<Arc<Privet>>, mut request: Request, next: Next) -> Response {
    let headers = request.headers();
    let (host, origin) = (text(headers, header::HOST).unwrap_or_default(), text(headers, header::ORIGIN));
    let extension =
        origin.filter(|origin| Caller::is_extension_origin(origin)).and_then(|_| headers.get(header::ORIGIN)).cloned();
    let mut response = if !is_own_host(host, privet.port()) {
        refusal(StatusCode::FORBIDDEN, "Privet answers at 127.0.0.1 and localhost only")
    } else if extension.is_none() && origin.is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        refusal(StatusCode::FORBIDDEN, "other sites may not call Privet")
    } else if request.method() == Method::OPTIONS {
        Response::default()
    } else {
        let bearer = text(headers, header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
        let caller = privet.access.identify(bearer, origin);
        request.extensions_mut().insert(caller);
        next.run(request).await
    };
    let headers = response.headers_mut();
    for (name, value) in HEADERS {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    if let Some(extension) = extension {
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, extension);
        headers.insert(header::ACCESS_CONTROL_ALLOW_HEADERS, HeaderValue::from_static("authorization, content-type"));
    }
    response
}
