//! Single requests that are not searches.

use std::time::Duration;

use reqwest::header;
use url::Url;

use crate::client::{Redirects, Request, header_text, read_body, retry_after, web_url};
use crate::{Client, Ledger, OutboundError, Outgoing, Purpose};

#[derive(Clone)]
pub struct Fetch {
    pub url: String,
    /// Makes it a POST.
    pub json: Option<serde_json::Value>,
    /// What the ledger shows in place of the address. Give it whenever `json` holds the user's text.
    pub ledger_text: Option<String>,
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    /// In bytes, after decompression.
    pub limit: usize,
    pub deadline: Duration,
}

/// A reply of any status.
#[derive(Debug, Clone)]
pub struct Fetched {
    pub status: u16,
    /// Where the redirects ended.
    pub url: Url,
    pub content_type: Option<String>,
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    pub retry_after: Option<Duration>,
    pub body: Vec<u8>,
}

impl Fetched {
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        privet_pages::decode(&self.body, self.content_type.as_deref())
    }
}

impl Fetch {
    pub fn get(url: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            json: None,
            ledger_text: None,
            etag: None,
            last_modified: None,
            limit: privet_pages::LARGEST_PAGE,
            deadline: Duration::from_secs(30),
        }
    }

    pub fn post_json(url: impl Into<String>, json: serde_json::Value, ledger_text: impl Into<String>) -> Self {
        Self { json: Some(json), ledger_text: Some(ledger_text.into()), ..Self::get(url) }
    }
}

impl Client {
    /// Redirects are followed on the same site only.
    pub async fn fetch(&self, ledger: &dyn Ledger, purpose: Purpose, fetch: Fetch) -> Result<Fetched, OutboundError> {
        self.fetch_following(Redirects::OnSite, ledger, purpose, fetch).await
    }

    pub(crate) async fn fetch_following(
        &self,
        redirects: Redirects,
        ledger: &dyn Ledger,
        purpose: Purpose,
        fetch: Fetch,
    ) -> Result<Fetched, OutboundError> {
        let mut request = Request::get(web_url(&fetch.url)?);
        for (name, value) in [("if-none-match", &fetch.etag), ("if-modified-since", &fetch.last_modified)] {
            if let Some(value) = value {
                request = request.header(name, value);
            }
        }
        if let Some(json) = &fetch.json {
            request = request.json(json);
        }
        let entry = |url: &Url| {
            let entry = Outgoing::of_address(url, purpose);
            Outgoing { text: fetch.ledger_text.clone().unwrap_or(entry.text), ..entry }
        };
        self.exchange(ledger, entry, request, redirects, fetch.limit, fetch.deadline).await
    }

    pub(crate) async fn exchange(
        &self,
        ledger: &dyn Ledger,
        entry: impl Fn(&Url) -> Outgoing,
        request: Request,
        redirects: Redirects,
        limit: usize,
        deadline: Duration,
    ) -> Result<Fetched, OutboundError> {
        let exchange = async {
            let mut response = self.send(ledger, entry, request, redirects).await?;
            let body = read_body(&mut response, limit).await?;
            let text = |name| header_text(response.headers(), name).map(String::from);
            Ok(Fetched {
                status: response.status().as_u16(),
                url: response.url().clone(),
                content_type: text(header::CONTENT_TYPE),
                etag: text(header::ETAG),
                last_modified: text(header::LAST_MODIFIED),
                retry_after: retry_after(response.headers()),
                body,
            })
        };
        tokio::time::timeout(deadline, exchange).await.unwrap_or(Err(OutboundError::TimedOut))
    }
}
