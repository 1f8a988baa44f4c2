//! Loopback servers, and one that answers like SearXNG.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use axum::extract::Form;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde_json::{Value, json};

static RUNTIME: LazyLock<tokio::runtime::Runtime> = LazyLock::new(|| tokio::runtime::Runtime::new().unwrap());

/// Serves until the tests end. Gives `http://127.0.0.1:PORT`.
pub fn serve(router: Router) -> String {
    let listener = RUNTIME.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    RUNTIME.spawn(async { axum::serve(listener, router).await });
    url
}

pub fn result(url: &str, title: &str, content: &str) -> Value {
    json!({ "url": url, "title": title, "content": content })
}

#[derive(Debug, Clone)]
pub struct Received {
    pub query: String,
    pub page: usize,
    pub parameters: HashMap<String, String>,
    pub headers: HeaderMap,
}

pub struct FakeEngine {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
}

impl FakeEngine {
    pub fn start(results: impl Fn(&Received) -> Vec<Value> + Send + Sync + 'static) -> Self {
        Self::replying(move |request| Json(json!({ "results": results(request) })).into_response())
    }

    /// `reply` may block.
    pub fn replying(reply: impl Fn(&Received) -> Response + Send + Sync + 'static) -> Self {
        let (received, reply) = (Arc::new(Mutex::new(Vec::new())), Arc::new(reply));
        let log = received.clone();
        let answer = move |headers: HeaderMap, Form(parameters): Form<HashMap<String, String>>| async move {
            let page = parameters.get("pageno").map_or(1, |page| page.parse().unwrap());
            let request =
                Received { query: parameters.get("q").cloned().unwrap_or_default(), page, parameters, headers };
            log.lock().unwrap().push(request.clone());
            tokio::task::spawn_blocking(move || reply(&request)).await.unwrap()
        };
        Self { url: serve(Router::new().fallback(answer)), received }
    }

    /// Its entry in `config.toml`, with a deadline that a slow machine does not pass.
    pub fn config(&self) -> String {
        format!("[[engines]]\nkind = \"searxng\"\nurl = \"{}\"\ntimeout = 100\n", self.url)
    }

    /// The requests since this was last called.
    pub fn take(&self) -> Vec<Received> {
        std::mem::take(&mut self.received.lock().unwrap())
    }

    /// Of the requests for a first page. How deep a search goes is another matter than who is told what.
    pub fn take_queries(&self) -> Vec<String> {
        self.take().into_iter().filter(|request| request.page == 1).map(|request| request.query).collect()
    }
}
