//! A web site on loopback that records what it is asked.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Redirect};

use super::*;

/// Pages by path, with entity tags. A page that starts with `->` redirects, and one that is `busy` answers 429.
#[derive(Clone, Default)]
pub struct Site {
    pub url: String,
    pages: Arc<Mutex<HashMap<String, String>>>,
    pub requests: Arc<Mutex<Vec<String>>>,
}

impl Site {
    pub fn start(pages: &[(&str, &str)]) -> Self {
        let site = Self::default();
        pages.iter().for_each(|(path, page)| site.put(path, page));
        let served = site.clone();
        let answer = move |uri: Uri, headers: HeaderMap| async move {
            let page = served.pages.lock().unwrap().get(uri.path()).cloned();
            let tag = format!("\"{}\"", BuildHasherDefault::<DefaultHasher>::default().hash_one(&page));
            let response = match page {
                None => StatusCode::NOT_FOUND.into_response(),
                Some(page) if page == "busy" => {
                    (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "3600")]).into_response()
                }
                Some(page) if page.starts_with("->") => Redirect::to(&page[2..]).into_response(),
                Some(_) if headers.get("if-none-match").is_some_and(|known| *known == tag) => {
                    StatusCode::NOT_MODIFIED.into_response()
                }
                Some(page) => ([("etag", tag)], Html(page)).into_response(),
            };
            served.requests.lock().unwrap().push(format!("{uri} {}", response.status().as_u16()));
            response
        };
        Self { url: serve(axum::Router::new().fallback(answer)), ..site }
    }

    pub fn put(&self, path: &str, page: &str) {
        self.pages.lock().unwrap().insert(path.into(), page.into());
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }

    /// Pages on this machine count as private until a rule says otherwise.
    pub fn reader(&self) -> User {
        let user = User::new("engines = []");
        user.call("choose", json!([{ "kind": "site_privacy", "site": "127.0.0.1", "privacy": "ordinary" }]));
        user
    }

    pub fn watcher(&self) -> User {
        let user = self.reader();
        user.run(&["watch", "add", &self.url]);
        user
    }

    pub fn liked(&self, path: &str, title: &str, text: &str) -> Value {
        let mut visit = visit(&format!("{}{path}", self.url), title, text);
        visit["interest"] = 0.9.into();
        visit
    }
}
