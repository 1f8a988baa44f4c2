//! Passes a request on and streams the answer back, over pooled connections.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::body::Body;
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::uri::Scheme;
use axum::http::{Request, StatusCode, Uri, Version};
use axum::response::Response;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper_rustls::HttpsConnector;
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::Connect;
use hyper_util::client::proxy::matcher::Matcher;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use privet_model::Site;
use rustls::ClientConfig;
use rustls_platform_verifier::BuilderVerifierExt;

use super::dial::Dialer;
use super::pipe::join;
use super::places::Place;
use super::refusal::Refusal;

static HOP_BY_HOP: [HeaderName; 8] = [
    header::CONNECTION,
    header::PROXY_AUTHENTICATE,
    header::PROXY_AUTHORIZATION,
    header::TE,
    header::TRANSFER_ENCODING,
    header::UPGRADE,
    HeaderName::from_static("keep-alive"),
    HeaderName::from_static("proxy-connection"),
];

/// Made anew when the settings change, so that no pooled connection outlives the rules that allowed it.
pub(super) struct Relay {
    pub dialer: Dialer,
    plain: Client<Dialer, Incoming>,
    /// Made when first needed, since it reads all of the machine's trusted certificates.
    secure: OnceLock<Option<Client<HttpsConnector<Dialer>, Incoming>>>,
}

impl Relay {
    pub(super) fn new(
        own_port: u16,
        listed: &[Site],
        upstream: Option<privet_outbound::Proxy>,
    ) -> Result<Self, Refusal> {
        let upstream = upstream.map(|proxy| {
            let any_site = Uri::from_static("http://site.invalid");
            Matcher::builder()
                .all(proxy.url().as_str())
                .build_strict()
                .ok()
                .and_then(|all| all.intercept(&any_site))
                .ok_or(Refusal::Upstream)
        });
        let dialer = Dialer { own_port, listed: listed.into(), upstream: upstream.transpose()? };
        Ok(Self { plain: client(dialer.clone()), secure: OnceLock::new(), dialer })
    }

    fn secure(&self) -> Result<&Client<HttpsConnector<Dialer>, Incoming>, Refusal> {
        let made = self.secure.get_or_init(|| {
            let tls = ClientConfig::builder_with_provider(cryptography())
                .with_safe_default_protocol_versions()
                .and_then(BuilderVerifierExt::with_platform_verifier);
            Some(client(HttpsConnector::from((self.dialer.clone(), tls.ok()?.with_no_client_auth()))))
        });
        made.as_ref().ok_or(Refusal::NoTrustedRoots)
    }

    /// The request's address is absolute. The `place` is held until the answer, or the WebSocket, has ended.
    pub(super) async fn send(&self, mut request: Request<Incoming>, place: Place) -> Result<Response, Refusal> {
        let browser = request.headers().contains_key(header::UPGRADE).then(|| hyper::upgrade::on(&mut request));
        *request.version_mut() = Version::HTTP_11;
        let credentials = self.dialer.http_proxy_for(request.uri()).and_then(|upstream| upstream.basic_auth());
        let headers = request.headers_mut();
        strip_hop_by_hop(headers, browser.is_some());
        // The client writes it from the address, which is what was checked.
        headers.remove(header::HOST);
        headers.extend(credentials.map(|credentials| (header::PROXY_AUTHORIZATION, credentials.clone())));

        let is_secure = request.uri().scheme() == Some(&Scheme::HTTPS);
        let sending = if is_secure { self.secure()?.request(request) } else { self.plain.request(request) };
        let mut response = sending.await.map_err(|error| Refusal::behind(&error))?;
        // Passed on, it would make the browser ask for the proxy's password on a stranger's behalf.
        if response.status() == StatusCode::PROXY_AUTHENTICATION_REQUIRED {
            return Err(if self.dialer.upstream.is_some() { Refusal::Upstream } else { Refusal::Unreachable });
        }
        let switching = response.status() == StatusCode::SWITCHING_PROTOCOLS;
        let mut place = Some(place);
        if let Some(browser) = browser.filter(|_| switching) {
            let place = place.take();
            let site = hyper::upgrade::on(&mut response);
            tokio::spawn(async move {
                if let Ok((browser, site)) = tokio::try_join!(browser, site) {
                    join(TokioIo::new(browser), TokioIo::new(site)).await;
                }
                drop(place);
            });
        }
        *response.version_mut() = Version::HTTP_11;
        strip_hop_by_hop(response.headers_mut(), switching);
        Ok(response.map(|body| {
            Body::new(body.map_err(move |error| {
                let _ = &place;
                error
            }))
        }))
    }
}

#[allow(deprecated, reason = "ring lacks only post-quantum key exchange, and builds far faster")]
pub(super) fn cryptography() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn client<C: Connect + Clone>(connector: C) -> Client<C, Incoming> {
    Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .pool_idle_timeout(Duration::from_secs(60))
        .pool_max_idle_per_host(64)
        .http1_title_case_headers(true)
        .http1_ignore_invalid_headers_in_responses(true)
        .http1_allow_obsolete_multiline_headers_in_responses(true)
        .build(connector)
}

fn strip_hop_by_hop(headers: &mut HeaderMap, upgrading: bool) {
    let protocol = headers.get(header::UPGRADE).filter(|_| upgrading).cloned();
    let named = listed_in(headers, header::CONNECTION).filter_map(|name| name.parse().ok());
    for name in named.collect::<Vec<HeaderName>>().iter().chain(&HOP_BY_HOP) {
        if headers.remove(name).is_some() && name == header::TRANSFER_ENCODING {
            headers.remove(header::CONTENT_LENGTH);
        }
    }
    if let Some(protocol) = protocol {
        headers.insert(header::CONNECTION, HeaderValue::from_static("Upgrade"));
        headers.insert(header::UPGRADE, protocol);
    }
}

/// The items of a comma-separated header.
pub(super) fn listed_in(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    headers
        .get_all(name)
        .into_iter()
        .filter_map(|value| value.to_str().ok())
        .flat_map(|value| value.split(','))
        .map(str::trim)
}
