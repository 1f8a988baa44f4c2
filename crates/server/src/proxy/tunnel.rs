//! CONNECT. A tunnel passes untouched, unless its site is listed and the user has installed the authority.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::http::{HeaderValue, Request, Uri, header};
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use jiff::Timestamp;
use privet_features::proxy_setup::{Authority, PROXY_HOST};
use rustls::ServerConfig;
use rustls::pki_types::PrivatePkcs8KeyDer;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio_rustls::TlsAcceptor;

use super::Proxy;
use super::pipe::join;
use super::refusal::Refusal;
use super::relay::cryptography;

const TLS_HANDSHAKE: u8 = 0x16;
/// In TLS the client speaks first. One that is silent for this long waits for a server that does.
const FIRST_BYTE: Duration = Duration::from_secs(5);

impl Proxy {
    pub(super) async fn connect(self: &Arc<Self>, request: Request<Incoming>) -> Result<Response, Refusal> {
        let authority = request.uri().authority().filter(|authority| authority.port().is_some());
        let authority = authority.ok_or(Refusal::Malformed)?.as_str().trim_end_matches(":443");
        let target: Uri = format!("https://{authority}/").parse().or(Err(Refusal::Malformed))?;
        let host = target.host().unwrap_or_default();
        let browser = hyper::upgrade::on(request);
        let (relay, place) = (self.relay()?, self.places.take()?);

        let ours = host == PROXY_HOST || relay.dialer.lists(host);
        if let Some(signer) =
            ours.then(|| self.privet.proxy_keys.installed_authority()).flatten().filter(|it| it.covers(host))
        {
            let acceptor = acceptor(&signer, host, self.privet.person.profile.now()).ok_or(Refusal::Authority)?;
            tokio::spawn(self.clone().intercept(browser, acceptor, target).inspect(|_| drop(place)));
            return Ok(Response::default());
        }
        if host == PROXY_HOST {
            return Err(Refusal::UnknownName);
        }
        let site = relay.dialer.dial(&target).await?;
        let (privet, host) = (self.privet.clone(), host.to_owned());
        tokio::spawn(async move {
            if let Ok(browser) = browser.await {
                // A browser keeps using an open tunnel, so the site's pages would go on passing unread.
                tokio::select! {
                    () = join(TokioIo::new(browser), TokioIo::new(site)) => {}
                    () = privet.proxy_keys.until_covered(&host) => {}
                }
            }
            drop(place);
        });
        Ok(Response::default())
    }

    async fn intercept(self: Arc<Self>, browser: OnUpgrade, acceptor: TlsAcceptor, target: Uri) -> Option<()> {
        let mut browser = BufReader::new(TokioIo::new(browser.await.ok()?));
        // Browsers also tunnel plain WebSockets.
        if !matches!(tokio::time::timeout(FIRST_BYTE, browser.fill_buf()).await, Ok(Ok([TLS_HANDSHAKE, ..]))) {
            let site = self.relay().ok()?.dialer.dial(&target).await.ok()?;
            join(browser, TokioIo::new(site)).await;
            return Some(());
        }
        let browser = TokioIo::new(acceptor.accept(browser).await.ok()?);
        let service = service_fn(|request| {
            let (proxy, target) = (self.clone(), target.clone());
            async move { Ok::<_, Infallible>(proxy.answer_inside(target, request).await) }
        });
        http1::Builder::new().serve_connection(browser, service).with_upgrades().await.ok()
    }

    async fn answer_inside(&self, target: Uri, mut request: Request<Incoming>) -> Response {
        let mut address = target.into_parts();
        address.path_and_query = request.uri().path_and_query().cloned();
        let Ok(address) = Uri::from_parts(address) else { return Refusal::Malformed.into_response() };
        *request.uri_mut() = address;
        let mut response = self.answer(request).await.into_response();
        // HTTPS was switched off or the list changed, so the browser's next request gets a tunnel.
        if self.privet.proxy_keys.installed_authority().is_none() && !response.status().is_informational() {
            response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        response
    }
}

fn acceptor(signer: &Authority, host: &str, now: Timestamp) -> Option<TlsAcceptor> {
    let (certificate, key) = signer.certify(host, now).ok()?;
    let mut config = ServerConfig::builder_with_provider(cryptography())
        .with_safe_default_protocol_versions()
        .ok()?
        .with_no_client_auth()
        .with_single_cert(vec![certificate.into()], PrivatePkcs8KeyDer::from(key).into())
        .ok()?;
    config.alpn_protocols = vec![b"http/1.1".to_vec()];
    Some(Arc::new(config).into())
}
