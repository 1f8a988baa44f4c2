use std::collections::HashSet;
use std::sync::Arc;

use privet_model::query::{Filters, Scope};
use privet_model::{Address, SearchResult, Visit};
use privet_outbound::{
    Ask, Client, Cursor, Engine, EngineKind, EngineSettings, Extras, Failure, FailureKind, Ledger, TEST_QUERY,
};
use privet_privacy::Hint;
use privet_profile::{Result, blocking};

use super::embedded::Embedded;
use super::paces::Paces;

pub struct Source {
    pub settings: EngineSettings,
    kind: Kind,
}

enum Kind {
    Remote(Box<Engine>, Arc<Paces>),
    Embedded(Embedded),
    /// An engine that the user's browser has asked. Privet has no way to ask it.
    Given,
}

/// Where an engine's next page starts.
#[derive(Debug, Clone)]
pub enum Next {
    Remote(Cursor),
    Embedded(usize),
}

#[derive(Debug, Clone, Default)]
pub struct Found {
    pub results: Vec<SearchResult>,
    pub next: Option<Next>,
    pub upstream_failures: Vec<(String, String)>,
    pub extras: Extras,
}

impl Found {
    /// Adds the page that follows, without the results that are here already.
    pub fn extend(&mut self, mut next: Self) {
        let known: HashSet<_> = self.results.iter().map(|result| result.address.key()).collect();
        next.results.retain(|result| !known.contains(&result.address.key()));
        self.results.append(&mut next.results);
        self.next = next.next;
        self.extras.add_details(next.extras);
    }
}

impl Source {
    pub(super) fn new(settings: EngineSettings, paces: &Arc<Paces>) -> Result<Self> {
        let kind = match settings.kind {
            EngineKind::Local => Kind::Embedded(Embedded::new(&settings)),
            _ => Kind::Remote(Box::new(Engine::new(settings.clone(), paces.of(&settings))?), paces.clone()),
        };
        Ok(Self { settings, kind })
    }

    /// The engine whose results page is at that address. It has the budget of the same engine in the settings.
    pub(crate) fn given(page: &Address) -> Self {
        let is_named = |kind: &EngineKind| page.site().rsplit('.').nth(1) == Some(kind.name());
        let built_in = [EngineKind::Duckduckgo, EngineKind::Brave, EngineKind::Kagi].into_iter().find(is_named);
        let settings = EngineSettings {
            name: Some(page.site().into()),
            url: built_in.is_none().then(|| page.url().origin().ascii_serialization()),
            ..EngineSettings::of(built_in.unwrap_or(EngineKind::Description))
        };
        Self { settings, kind: Kind::Given }
    }

    pub(crate) fn is_given(&self) -> bool {
        matches!(self.kind, Kind::Given)
    }

    pub fn remote(&self) -> Option<&Engine> {
        match &self.kind {
            Kind::Remote(engine, _) => Some(engine),
            Kind::Embedded(_) | Kind::Given => None,
        }
    }

    pub fn is_open_to_guests(&self) -> bool {
        self.remote().is_some() && !self.settings.kind.needs().contains(&"key")
    }

    /// Whether one more request would cost the next search nothing.
    pub fn can_spare_request(&self) -> bool {
        self.remote().is_none_or(Engine::can_spare_request)
    }

    /// The query text that it would get with the hint.
    pub fn wording(&self, query: &str, hint: &Hint) -> String {
        match &self.kind {
            Kind::Remote(engine, _) => engine.wording(query, Some(hint)),
            Kind::Embedded(_) => query.into(),
            Kind::Given => format!("{query} {}", hint.words()),
        }
    }

    /// Whoever gets the requests. The budget goes by this, so renaming an engine does not renew it.
    pub fn observer(&self) -> String {
        let host =
            self.settings.url.as_deref().and_then(|url| Some(url::Url::parse(url.trim()).ok()?.host_str()?.to_owned()));
        host.unwrap_or_else(|| self.settings.kind.name().trim_end_matches("-api").into())
    }

    pub async fn search(
        &self,
        client: &Client,
        ledger: &dyn Ledger,
        (query, filters, scope): (&str, &Filters, &Scope),
        hint: Option<&Hint>,
        from: Option<&Next>,
    ) -> Result<Found, Failure> {
        match &self.kind {
            Kind::Remote(engine, paces) => {
                let cursor = if let Some(Next::Remote(cursor)) = from { Some(cursor) } else { None };
                let answer = engine.search(client, ledger, Ask { query, hint, filters, scope, cursor }).await;
                paces.save();
                let answer = answer?;
                Ok(Found {
                    results: answer.results,
                    next: answer.next.map(Next::Remote),
                    upstream_failures: answer.upstream_failures,
                    extras: answer.extras,
                })
            }
            Kind::Embedded(engine) => {
                let start = if let Some(Next::Embedded(start)) = from { *start } else { 0 };
                blocking(|| engine.search(ledger, query, hint, start))
            }
            Kind::Given => Err(not_askable()),
        }
    }

    /// How much a trial search found, also in words that read on from the engine's name, as a failure's do.
    pub async fn test(&self, client: &Client, ledger: &dyn Ledger) -> Result<(usize, String), Failure> {
        match &self.kind {
            Kind::Remote(engine, paces) => {
                let answer = engine.test(client, ledger).await;
                paces.save();
                let answer = answer?;
                let failed = answer.upstream_failures.iter().map(|(part, why)| format!("; {part} failed ({why})"));
                let found = counted(answer.results.len(), "result");
                Ok((answer.results.len(), format!("gave {found} for “{TEST_QUERY}”{}", failed.collect::<String>())))
            }
            Kind::Embedded(engine) => match blocking(|| engine.library())?.size() {
                0 => Err(Failure::new(
                    FailureKind::Refused,
                    "has no text, Markdown or HTML file in its folder; check the folder in its settings (`path`)",
                )),
                documents => Ok((documents, format!("holds {}", counted(documents, "document")))),
            },
            Kind::Given => Err(not_askable()),
        }
    }

    pub fn document(&self, address: &Address) -> Option<Visit> {
        let Kind::Embedded(engine) = &self.kind else { return None };
        engine.library().ok()?.document(address).cloned()
    }
}

fn not_askable() -> Failure {
    Failure::new(FailureKind::Refused, "is asked only by your browser")
}

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
