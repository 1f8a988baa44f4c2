//! A server that keeps each request and sends whatever bytes it is told to, and an engine that asks it.

use std::sync::Arc;

use parking_lot::Mutex;
use privet_model::query::{Filters, Scope};
use privet_outbound::{Answer, Ask, Client, Cursor, Engine, EngineKind, EngineSettings, Failure, Ledger, Outgoing};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

pub const KEY: &str = "s3cret-key";

/// A reply of each kind, in that engine's format. Each holds "Glass teapots" and then "Clay teapots".
pub const SAMPLES: [(EngineKind, &str); 13] = [
    (EngineKind::Duckduckgo, include_str!("replies/duckduckgo.html")),
    (EngineKind::Duckduckgo, include_str!("replies/duckduckgo-lite.html")),
    (EngineKind::Brave, include_str!("replies/brave.html")),
    (EngineKind::Wikipedia, include_str!("replies/wikipedia.json")),
    (EngineKind::Mwmbl, include_str!("replies/mwmbl.json")),
    (EngineKind::BraveApi, include_str!("replies/brave-api.json")),
    (EngineKind::Kagi, include_str!("replies/kagi.json")),
    (EngineKind::Marginalia, include_str!("replies/marginalia.json")),
    (EngineKind::Searxng, include_str!("replies/searxng.json")),
    (EngineKind::Opensearch, include_str!("replies/cluster.json")),
    (EngineKind::Description, include_str!("replies/rss.xml")),
    (EngineKind::Description, include_str!("replies/atom.xml")),
    (EngineKind::Description, include_str!("replies/suggestions.json")),
];

pub fn sample(kind: EngineKind) -> &'static str {
    SAMPLES.iter().find(|(of, _)| *of == kind).unwrap().1
}

pub fn remote_kinds() -> impl Iterator<Item = EngineKind> {
    EngineKind::ALL.into_iter().filter(|kind| *kind != EngineKind::Local)
}

/// Each of `headers` ends in CRLF.
pub fn reply(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let body = body.as_ref();
    let head = format!("HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n{headers}\r\n", body.len());
    [head.as_bytes(), body].concat()
}

pub fn ok(body: impl AsRef<[u8]>) -> Vec<u8> {
    reply(200, "", body)
}

#[derive(Default)]
struct Script {
    replies: Vec<Vec<u8>>,
    requests: Vec<String>,
}

pub struct Server {
    pub url: String,
    script: Arc<Mutex<Script>>,
}

impl Server {
    /// The replies go out in turn, and the last one repeats. An empty one is never sent.
    pub async fn start(replies: impl Into<Vec<Vec<u8>>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), script: Arc::default() };
        server.send(replies);
        let script = server.script.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(answer(stream, script.clone()));
            }
        });
        server
    }

    pub fn send(&self, replies: impl Into<Vec<Vec<u8>>>) {
        self.script.lock().replies = replies.into();
    }

    /// Whole, with head and body, since this was last called.
    pub fn requests(&self) -> Vec<String> {
        std::mem::take(&mut self.script.lock().requests)
    }
}

async fn answer(stream: TcpStream, script: Arc<Mutex<Script>>) -> std::io::Result<()> {
    let (mut stream, mut request) = (BufReader::new(stream), String::new());
    while stream.read_line(&mut request).await? > 2 {}
    let length = request.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    (&mut stream).take(length.unwrap_or(0)).read_to_string(&mut request).await?;
    let reply = {
        let Script { replies, requests } = &mut *script.lock();
        requests.push(request);
        if replies.len() > 1 { replies.remove(0) } else { replies[0].clone() }
    };
    if reply.is_empty() {
        std::future::pending::<()>().await;
    }
    stream.write_all(&reply).await
}

#[derive(Default)]
pub struct Notebook(pub Mutex<Vec<Outgoing>>);

impl Ledger for Notebook {
    fn record(&self, outgoing: &Outgoing) -> Result<(), String> {
        self.0.lock().push(outgoing.clone());
        Ok(())
    }
}

pub fn settings(kind: EngineKind, server: &Server) -> EngineSettings {
    let template = if kind == EngineKind::Description { "/find?q={searchTerms}&from={startIndex}" } else { "" };
    EngineSettings {
        url: Some(format!("{}{template}", server.url)),
        key: Some(KEY.into()),
        index: Some("pages".into()),
        timeout: Some(120.0),
        ..EngineSettings::of(kind)
    }
}

pub struct Asker {
    pub engine: Engine,
    pub client: Client,
    pub ledger: Notebook,
    pub filters: Filters,
    pub scope: Scope,
}

impl Asker {
    pub fn new(settings: EngineSettings) -> Self {
        let (engine, client) = (Engine::new(settings, Arc::default()).unwrap(), Client::new(None).unwrap());
        Self { engine, client, ledger: Notebook::default(), filters: Filters::default(), scope: Scope::default() }
    }

    pub fn of(kind: EngineKind, server: &Server) -> Self {
        Self::new(settings(kind, server))
    }

    pub async fn search(&self, query: &str) -> Result<Answer, Failure> {
        self.page(query, None).await
    }

    pub async fn page(&self, query: &str, cursor: Option<&Cursor>) -> Result<Answer, Failure> {
        self.engine
            .search(
                &self.client,
                &self.ledger,
                Ask { query, hint: None, filters: &self.filters, scope: &self.scope, cursor },
            )
            .await
    }
}

/// What this kind of engine makes of one reply.
pub async fn read(kind: EngineKind, reply: Vec<u8>) -> Result<Answer, Failure> {
    Asker::of(kind, &Server::start([reply]).await).search("teapot").await
}

pub fn titles(answer: &Answer) -> Vec<&str> {
    answer.results.iter().map(|result| result.title.as_str()).collect()
}
