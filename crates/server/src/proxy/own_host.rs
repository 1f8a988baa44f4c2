//! The host that the proxy answers itself. The page script comes from it and reports to it, and its frames are Privet's
//! origin. It has no address on the web, so nothing meant for it can reach a site, even when the proxy is gone.

use axum::http::{HeaderValue, Method, Request, StatusCode, header};
use axum::response::{IntoResponse, Response};
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use privet_core::access::{Access, Caller};
use privet_core::api::Context;
use privet_features::proxy_setup::PROXY_HOST;
use privet_features::reading::{FromPage, Via};
use serde::Deserialize;
use serde_json::value::RawValue;
use url::Url;

use super::Proxy;
use super::dial::Dialer;
use super::refusal::Refusal;
use crate::api::answer;
use crate::pages::Files;

pub(super) const SCRIPT: &str = "/page.js";
pub(super) const REPORTS: &str = "/page/";
pub(super) const FRAME: &str = "/frame.html";
const LARGEST_REQUEST: usize = 4 << 20;

#[derive(Deserialize)]
struct Envelope {
    url: Url,
    input: Box<RawValue>,
}

impl Proxy {
    pub(super) async fn answer_as_own_host(
        &self,
        request: Request<Incoming>,
        dialer: &Dialer,
    ) -> Result<Response, Refusal> {
        let (request, body) = request.into_parts();
        let listed = |address: &str| {
            Url::parse(address).ok().filter(|url| url.host_str().is_some_and(|host| dialer.lists(host)))
        };
        // A browser writes this header, and no script can.
        let origin = request.headers.get(header::ORIGIN).and_then(|origin| origin.to_str().ok()).unwrap_or_default();
        let body =
            async { Ok(Limited::new(body, LARGEST_REQUEST).collect().await.or(Err(Refusal::TooLarge))?.to_bytes()) };
        let path = request.uri.path();

        let mut response = match (&request.method, path) {
            (&Method::GET, SCRIPT) if listed(origin).is_some() => readable_by(origin, file(path)),
            (&Method::GET, "/frame.js" | "/frame.css") => file(path),
            (&Method::GET, FRAME) => {
                let mut query = url::form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes());
                let page = query.find(|(name, _)| name == "url").and_then(|(_, url)| listed(&url));
                frame(&page.ok_or(Refusal::NotListed)?)?
            }
            (&Method::POST, _) if let Some(name) = path.strip_prefix(REPORTS) => {
                let page = listed(origin).filter(|_| name.starts_with("from_page_")).ok_or(Refusal::NotListed)?;
                let Envelope { url, input } = serde_json::from_slice(&body.await?).or(Err(Refusal::NotOwnPage))?;
                let url = Some(url).filter(|url| url.origin() == page.origin());
                let url = url.and_then(|url| privet_model::Address::parse_web(url.as_str()).ok());
                let input = FromPage { url: url.ok_or(Refusal::NotOwnPage)?, via: Via::Proxy, input };
                readable_by(origin, self.call(name, &serde_json::to_vec(&input).or(Err(Refusal::NotOwnPage))?).await)
            }
            (&Method::POST, _) if let Some(name) = path.strip_prefix("/api/") => {
                if origin.split_once("://") != request.uri.scheme_str().zip(Some(PROXY_HOST)) {
                    return Err(Refusal::NotOwnPage);
                }
                self.call(name, &body.await?).await
            }
            _ => return Err(Refusal::NotListed),
        };
        let headers = response.headers_mut();
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
        Ok(response)
    }

    async fn call(&self, name: &str, json: &[u8]) -> Response {
        let caller = Caller { access: Access::Extension, origin: None, browser: None };
        answer(Context { privet: self.privet.clone(), caller }.call(name, json).await)
    }
}

fn file(path: &str) -> Response {
    let file = Files::get(&path[1..]).ok_or(StatusCode::NOT_FOUND);
    file.map(|file| ([(header::CONTENT_TYPE, file.metadata.mimetype().to_owned())], file.data)).into_response()
}

fn readable_by(origin: &str, response: Response) -> Response {
    ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)], response).into_response()
}

/// Only the page that it speaks of may hold the frame.
fn frame(page: &Url) -> Result<Response, Refusal> {
    let parent = page.origin().ascii_serialization();
    if parent.contains([';', ',', '*', '\'']) {
        return Err(Refusal::NotListed);
    }
    let policy = format!("default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors {parent}");
    let headers = [
        ("content-security-policy", &*policy),
        ("referrer-policy", "strict-origin"),
        // Pages that isolate themselves take only frames that do.
        ("cross-origin-embedder-policy", "require-corp"),
        ("cross-origin-resource-policy", "cross-origin"),
    ];
    Ok((headers, file(FRAME)).into_response())
}
