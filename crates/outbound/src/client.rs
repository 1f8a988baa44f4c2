//! The one place where requests leave.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use reqwest::header::{self, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Response, StatusCode};
use url::Url;

use crate::nearby::is_nearby;
use crate::proxy::refused_credentials;
use crate::{Ledger, OutboundError, Outgoing, Proxy};

/// Without the patch number or the system, which would tell people apart.
const USER_AGENT: &str = concat!("Privet/", env!("CARGO_PKG_VERSION_MAJOR"), ".", env!("CARGO_PKG_VERSION_MINOR"));
const MOST_REDIRECTS: usize = 5;

/// Keeps no cookies, sends no referrer, and takes no proxy from the environment.
///
/// Through a proxy, no two requests share a connection or a Tor circuit, unless they use one [`Client::isolated`].
#[derive(Clone)]
pub struct Client(Arc<Transports>);

/// Gives all the requests of one search the same isolated client, for as long as the proxy stays the same.
#[derive(Clone, Default)]
pub struct Circuit(Arc<parking_lot::Mutex<Option<Client>>>);

impl Circuit {
    pub fn client(&self, current: &Client) -> Client {
        let mut kept = self.0.lock();
        kept.take_if(|kept| kept.0.proxy != current.0.proxy);
        kept.get_or_insert_with(|| current.isolated()).clone()
    }
}

struct Transports {
    proxy: Option<Proxy>,
    /// Tells the proxy which requests may share a circuit.
    circuit: Option<String>,
    plain: OnceLock<reqwest::Client>,
    /// Made on first use, since reading the system's certificates would slow every start.
    secure: OnceLock<reqwest::Client>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Request {
    pub url: Url,
    pub headers: HeaderMap,
    /// Makes it a POST.
    pub body: Option<Vec<u8>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Redirects {
    OnSite,
    /// To other sites too, but never from the web into this machine or its network.
    NotInwards,
    /// Only for a public file whose checksum is known.
    Anywhere,
}

impl Client {
    pub fn new(proxy: Option<&Proxy>) -> Result<Self, OutboundError> {
        let client = Self::on_circuit(proxy.cloned(), None);
        client.transport(false)?;
        Ok(client)
    }

    fn on_circuit(proxy: Option<Proxy>, circuit: Option<String>) -> Self {
        Self(Arc::new(Transports { proxy, circuit, plain: OnceLock::new(), secure: OnceLock::new() }))
    }

    /// A client for requests that belong together, such as those of one search. Through a proxy it has connections and
    /// SOCKS credentials of its own, so that a site cannot link them to any others.
    pub fn isolated(&self) -> Self {
        let Some(proxy) = &self.0.proxy else { return self.clone() };
        let random = getrandom::u64().expect("the system has a source of randomness");
        Self::on_circuit(Some(proxy.clone()), Some(format!("{random:016x}")))
    }

    pub fn is_proxied(&self) -> bool {
        self.0.proxy.is_some()
    }

    /// Sends the request and follows its redirects, writing `entry` of each address to the ledger first.
    pub(crate) async fn send(
        &self,
        ledger: &dyn Ledger,
        entry: impl Fn(&Url) -> Outgoing,
        mut request: Request,
        redirects: Redirects,
    ) -> Result<Response, OutboundError> {
        let client = if self.0.circuit.is_some() { self.clone() } else { self.isolated() };
        for _ in 0..=MOST_REDIRECTS {
            let prepared = client.prepare(&request)?;
            ledger.record(&entry(&request.url)).map_err(OutboundError::Ledger)?;
            let mut sent = prepared.send().await;
            // Some SOCKS servers, such as `ssh -D`, take no credentials. Nothing has reached the site yet.
            if sent.as_ref().is_err_and(refused_credentials) {
                sent = Self::on_circuit(self.0.proxy.clone(), None).prepare(&request)?.send().await;
            }
            if sent.as_ref().is_err_and(reqwest::Error::is_connect) {
                ledger.note_unsent();
            }
            let response = sent.map_err(|error| OutboundError::of_sending(error, self.is_proxied()))?;
            let Some(next) = redirect_target(&request.url, &response) else { return Ok(response) };
            if redirects == Redirects::OnSite && !stays_on_site(&request.url, &next) {
                return Err(OutboundError::LeftSite);
            }
            if redirects == Redirects::NotInwards && is_nearby(&next) && !is_nearby(&request.url) {
                return Err(OutboundError::LeftSite);
            }
            if matches!(response.status(), StatusCode::FOUND | StatusCode::SEE_OTHER) {
                request.body = None;
                request.headers.remove(header::CONTENT_TYPE);
            }
            request.url = next;
        }
        Err(OutboundError::TooManyRedirects)
    }

    fn prepare(&self, request: &Request) -> Result<reqwest::RequestBuilder, OutboundError> {
        let transport = match request.url.scheme() {
            "http" => self.transport(false)?,
            "https" => self.transport(true)?,
            _ => return Err(not_a_web_address()),
        };
        let builder = match &request.body {
            Some(body) => transport.post(request.url.clone()).body(body.clone()),
            None => transport.get(request.url.clone()),
        };
        Ok(builder.headers(request.headers.clone()))
    }

    fn transport(&self, secure: bool) -> Result<&reqwest::Client, OutboundError> {
        let kept = if secure { &self.0.secure } else { &self.0.plain };
        if let Some(made) = kept.get() {
            return Ok(made);
        }
        let proxy = self.0.proxy.as_ref().map(|proxy| proxy.for_circuit(self.0.circuit.as_deref(), secure));
        transport(proxy.transpose()?.as_ref(), secure).map(|made| kept.get_or_init(|| made))
    }
}

#[allow(clippy::disallowed_methods, reason = "this is the module that makes clients")]
pub(crate) fn transport(proxy: Option<&reqwest::Proxy>, secure: bool) -> Result<reqwest::Client, OutboundError> {
    // Fails only when a provider is already there.
    #[allow(deprecated, reason = "ring lacks only post-quantum key exchange, and builds far faster")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = reqwest::Client::builder()
        .user_agent(USER_AGENT)
        .no_proxy()
        .referer(false)
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never())
        .connect_timeout(Duration::from_secs(30));
    if let Some(proxy) = proxy {
        builder = builder.proxy(proxy.clone());
    }
    if !secure {
        builder = builder.tls_certs_only([]);
    }
    builder.build().map_err(|error| OutboundError::of_sending(error, false))
}

fn redirect_target(from: &Url, response: &Response) -> Option<Url> {
    let location = response.headers().get(header::LOCATION)?;
    matches!(response.status().as_u16(), 301..=303 | 307 | 308)
        .then(|| from.join(&String::from_utf8_lossy(location.as_bytes())).ok())?
}

/// The same host and port, give or take `www.`, and never from https down to http.
pub(crate) fn stays_on_site(from: &Url, to: &Url) -> bool {
    let host = |url: &Url| url.host_str().map(|host| host.trim_start_matches("www.").to_owned());
    host(from) == host(to) && from.port() == to.port() && (to.scheme() == from.scheme() || to.scheme() == "https")
}

/// The limit counts bytes after decompression.
pub(crate) async fn read_body(response: &mut Response, limit: usize) -> Result<Vec<u8>, OutboundError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(OutboundError::of_reading)? {
        if body.len() + chunk.len() > limit {
            return Err(OutboundError::TooLarge(limit as u64));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

pub(crate) fn header_text(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// `Retry-After`, given as seconds or as a date.
pub(crate) fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = header_text(headers, header::RETRY_AFTER)?.trim();
    text.parse().map(Duration::from_secs).ok().or_else(|| {
        let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text).ok()?;
        Some(date.duration_since(jiff::Timestamp::now()).try_into().unwrap_or_default())
    })
}

pub(crate) fn web_url(text: &str) -> Result<Url, OutboundError> {
    Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(not_a_web_address)
}

fn not_a_web_address() -> OutboundError {
    OutboundError::Setting("the address must start with https:// or http://".into())
}

impl Request {
    pub fn get(url: Url) -> Self {
        Self { url, headers: HeaderMap::new(), body: None }
    }

    pub fn parameter(mut self, name: &str, value: impl ToString) -> Self {
        self.url.query_pairs_mut().append_pair(name, &value.to_string());
        self
    }

    pub fn optional(self, name: &str, value: Option<impl ToString>) -> Self {
        value.into_iter().fold(self, |request, value| request.parameter(name, value))
    }

    /// A value that no header can hold is left out. Keys are checked before they get here.
    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        if let Ok(value) = HeaderValue::from_str(value) {
            self.headers.insert(HeaderName::from_static(name), value);
        }
        self
    }

    pub fn post(self, content_type: &str, body: String) -> Self {
        Self { body: Some(body.into_bytes()), ..self.header("content-type", content_type) }
    }

    pub fn json(self, body: &serde_json::Value) -> Self {
        self.post("application/json", body.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_one_host_and_port() {
        let stays = |from: &str, to: &str| stays_on_site(&from.parse().unwrap(), &to.parse().unwrap());
        assert!(stays("http://a.example/x", "https://www.a.example/y"));
        for to in ["http://a.example", "https://a.example:8443", "https://b.a.example", "https://a.example.b.example"] {
            assert!(!stays("https://a.example", to), "{to}");
        }
    }
}
