//! Accepts connections, and tells requests for the proxy from requests for Privet itself.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::{Method, Request};
use hyper_util::rt::{TokioIo, TokioTimer};
use privet_core::Privet;
use tokio::net::TcpListener;
use tokio::sync::{RwLock, Semaphore};
use tokio::task::JoinSet;
use tower_service::Service;

use crate::proxy::Proxy;

/// More wait in the system's queue.
const MOST_CONNECTIONS: usize = 2_048;
const IDLE: Duration = Duration::from_secs(120);

#[derive(Debug, thiserror::Error)]
pub enum PortError {
    #[error("port {0} is in use by another program. Close that program, or set another port in config.toml (`--port`)")]
    Busy(u16),
    #[error("the system does not let Privet open port {0} (`{1}`). Set another port in config.toml (`--port`)")]
    Refused(u16, io::Error),
}

pub struct Port {
    number: u16,
    listeners: Vec<TcpListener>,
}

pub struct Serving {
    accepting: JoinSet<()>,
    /// Read-held by each request to Privet itself.
    requests: Arc<RwLock<()>>,
}

impl Port {
    /// 0 takes any free port.
    pub async fn bind(number: u16) -> Result<Self, PortError> {
        let explain = |error: io::Error| match error.kind() {
            io::ErrorKind::AddrInUse => PortError::Busy(number),
            _ => PortError::Refused(number, error),
        };
        let first = TcpListener::bind((Ipv4Addr::LOCALHOST, number)).await.map_err(explain)?;
        let bound = first.local_addr().map_err(explain)?.port();
        // `localhost` may mean either address, and whoever had the other would get a paired browser's credential.
        let second = match TcpListener::bind((Ipv6Addr::LOCALHOST, bound)).await {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse && number != 0 => return Err(explain(error)),
            second => second.ok(),
        };
        Ok(Self { number: bound, listeners: [first].into_iter().chain(second).collect() })
    }

    pub fn number(&self) -> u16 {
        self.number
    }

    pub fn serve(self, privet: Arc<Privet>) -> Serving {
        let site = Site {
            proxy: Proxy::new(privet.clone(), self.number),
            router: crate::router(privet),
            requests: Arc::default(),
        };
        let requests = site.requests.clone();
        Serving {
            accepting: self.listeners.into_iter().map(|listener| site.clone().accept(listener)).collect(),
            requests,
        }
    }
}

impl Serving {
    /// Closes the port, and returns when the calls under way have been answered.
    pub async fn stop(mut self) {
        self.accepting.shutdown().await;
        drop(self.requests.write().await);
    }
}

#[derive(Clone)]
struct Site {
    router: Router,
    proxy: Arc<Proxy>,
    requests: Arc<RwLock<()>>,
}

impl Site {
    async fn accept(self, listener: TcpListener) {
        let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
        while let Ok(place) = places.clone().acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // Out of file handles, most likely: some will close.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            let _ = stream.set_nodelay(true);
            let site = self.clone();
            let service = hyper::service::service_fn(move |request| site.clone().answer(request));
            tokio::spawn(async move {
                let mut http = http1::Builder::new();
                http.timer(TokioTimer::new()).header_read_timeout(IDLE);
                let _ = http.serve_connection(TokioIo::new(stream), service).with_upgrades().await;
                drop(place);
            });
        }
    }

    async fn answer(mut self, request: Request<Incoming>) -> Result<axum::response::Response, Infallible> {
        if request.method() == Method::CONNECT || request.uri().authority().is_some() {
            return Ok(self.proxy.handle(request).await);
        }
        let under_way = Arc::new(self.requests.clone().read_owned().await);
        let mut response = self.router.call(request).await?;
        // Dropped with the body, once that is written.
        response = response.map(|body| {
            axum::body::Body::new(http_body_util::BodyExt::map_err(body, move |error| {
                let _ = &under_way;
                error
            }))
        });
        Ok(response)
    }
}
