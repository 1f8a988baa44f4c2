//! The forward proxy. It relays for its owner, and changes nothing but the pages of sites that the user has listed.

mod decompress;
mod dial;
mod inject;
mod own_host;
mod pac;
mod pipe;
mod places;
mod policy;
mod refusal;
mod relay;
mod rewrite;
mod searches;
mod tunnel;

use std::sync::Arc;

use axum::http::uri::Scheme;
use axum::http::{HeaderMap, Method, Request, StatusCode, header};
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hyper::body::Incoming;
use parking_lot::Mutex;
use privet_core::Privet;
use privet_features::proxy_setup::PROXY_HOST;
use privet_profile::settings::Settings;

pub(crate) use pac::routes;
use places::Places;
use refusal::Refusal;
use relay::Relay;

pub(crate) struct Proxy {
    privet: Arc<Privet>,
    port: u16,
    places: Places,
    /// With the settings that it was made for.
    relay: Mutex<Option<(Arc<Settings>, Arc<Relay>)>>,
}

impl Proxy {
    pub fn new(privet: Arc<Privet>, port: u16) -> Arc<Self> {
        Arc::new(Self { privet, port, places: Places::new(), relay: Mutex::default() })
    }

    /// Takes CONNECT, and requests for an absolute address.
    pub async fn handle(self: &Arc<Self>, request: Request<Incoming>) -> Response {
        if !self.is_owner(request.headers()) {
            return Refusal::NotTheOwner.into_response();
        }
        match *request.method() {
            Method::CONNECT => self.connect(request).await.into_response(),
            _ => self.answer(request).await.into_response(),
        }
    }

    fn is_owner(&self, headers: &HeaderMap) -> bool {
        let password = || {
            let (scheme, secret) = headers.get(header::PROXY_AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
            let basic = BASE64_STANDARD.decode(secret.trim()).ok().filter(|_| scheme.eq_ignore_ascii_case("basic"))?;
            Some(String::from_utf8(basic).ok()?.strip_prefix("privet:")?.trim().to_owned())
        };
        password().is_some_and(|password| {
            self.privet.proxy_keys.is_proxy_password(&password) || self.privet.access.is_token(&password)
        })
    }

    fn relay(&self) -> Result<Arc<Relay>, Refusal> {
        // The file may name an upstream proxy by now.
        self.privet.person.config.follow_file().or(Err(Refusal::Settings))?;
        let settings = self.privet.settings();
        let mut current = self.relay.lock();
        if let Some((_, relay)) = current.as_ref().filter(|(made_for, _)| Arc::ptr_eq(made_for, &settings)) {
            return Ok(relay.clone());
        }
        let upstream = settings.proxy().or(Err(Refusal::Upstream))?;
        let relay = Arc::new(Relay::new(self.port, &settings.browser.sites, upstream)?);
        *current = Some((settings, relay.clone()));
        Ok(relay)
    }

    async fn answer(&self, mut request: Request<Incoming>) -> Result<Response, Refusal> {
        let scheme = request.uri().scheme().filter(|&scheme| [Scheme::HTTP, Scheme::HTTPS].contains(scheme)).cloned();
        let (scheme, host) = scheme.zip(request.uri().host()).ok_or(Refusal::Malformed)?;
        let relay = self.relay()?;
        if host == PROXY_HOST {
            return self.answer_as_own_host(request, &relay.dialer).await;
        }
        if !relay.dialer.lists(host) || !rewrite::asks_for_page(&request) {
            return relay.send(request, self.places.take()?).await;
        }
        let address = request.uri().to_string();
        if let Some(query) = searches::web_query(&address).filter(|_| !self.privet.searches.is_exit(&address)) {
            let query: String = url::form_urlencoded::byte_serialize(query.as_bytes()).collect();
            let results = format!("http://127.0.0.1:{}/search?q={query}", self.port);
            return Ok((StatusCode::SEE_OTHER, [(header::LOCATION, results)]).into_response());
        }
        rewrite::prepare(request.headers_mut());
        Ok(rewrite::rewrite(relay.send(request, self.places.take()?).await?, &format!("{scheme}://{PROXY_HOST}")))
    }
}
