//! What is the same for every engine: pacing, the ledger, limits, and telling failures apart.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use privet_model::SearchResult;
use privet_model::query::{Category, Filters, Scope, fill_template};
use privet_model::text::tidy;
use privet_privacy::{Channel, Hint};
use url::Url;

use crate::client::{Redirects, Request, web_url};
use crate::engines::{self, Question, Wire, description, reply, wording};
use crate::nearby::is_nearby;
use crate::pace::{Health, Pace, Rate};
use crate::settings::{given, shown_address, without_credentials};
use crate::{
    Client, EngineKind, EngineSettings, Extras, Failure, FailureKind, Fetched, Ledger, OutboundError, Outgoing, Purpose,
};

/// In bytes, after decompression.
const LARGEST_REPLY: usize = 4 << 20;
const DEADLINE: Duration = Duration::from_secs(8);
/// Tor may first have to build a circuit.
const DEADLINE_BY_PROXY: Duration = Duration::from_secs(20);
pub const TEST_QUERY: &str = "water";

pub struct Engine {
    settings: EngineSettings,
    wire: &'static dyn Wire,
    address: Option<Url>,
    rate: Option<Rate>,
    pace: Arc<Mutex<Pace>>,
    /// For the kind `description`, read on first use.
    templates: OnceLock<description::Templates>,
}

#[derive(Clone, Copy)]
pub struct Ask<'a> {
    pub query: &'a str,
    pub hint: Option<&'a Hint>,
    pub filters: &'a Filters,
    pub scope: &'a Scope,
    /// None for the first page. A cursor belongs to the query and hint that it came from.
    pub cursor: Option<&'a Cursor>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Answer {
    pub results: Vec<SearchResult>,
    pub next: Option<Cursor>,
    /// The name and the trouble of each part of the engine that failed while others answered.
    pub upstream_failures: Vec<(String, String)>,
    pub extras: Extras,
}

/// Where the next page starts.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cursor {
    /// The pages and the rows that came before.
    pub(crate) pages: usize,
    pub(crate) rows: usize,
    /// What the engine wants sent back.
    pub(crate) echo: Vec<(String, String)>,
}

impl Engine {
    /// Engines that ask the same server share one `pace`.
    pub fn new(settings: EngineSettings, pace: Arc<Mutex<Pace>>) -> Result<Self, OutboundError> {
        settings.check().map_err(OutboundError::Setting)?;
        let wire = engines::wire(settings.kind)
            .ok_or_else(|| OutboundError::Setting("the embedded engine is not asked over the network".into()))?;
        let address = given(&settings.url).map(web_url).transpose()?;
        let rate = wire.rate().filter(|_| !address.as_ref().is_some_and(is_nearby));
        Ok(Self { settings, wire, address, rate, pace, templates: OnceLock::new() })
    }

    /// The query text that [`Engine::search`] would send.
    pub fn wording(&self, query: &str, hint: Option<&Hint>) -> String {
        let text = self.wire.wording(&tidy(query));
        match hint.filter(|_| self.settings.channel() == Some(Channel::Words)) {
            Some(hint) => format!("{text} {}", hint.words()),
            None => text,
        }
    }

    pub async fn search(&self, client: &Client, ledger: &dyn Ledger, ask: Ask<'_>) -> Result<Answer, Failure> {
        let hint = ask.hint.filter(|_| self.settings.channel().is_some());
        let purpose = Purpose::of_search(hint.is_some(), ask.cursor.is_none());
        self.ask(client, ledger, Ask { hint, ..ask }, purpose).await
    }

    /// Whether a hinted request would cost the next search nothing.
    pub fn can_spare_request(&self) -> bool {
        self.pace.lock().can_spare(Timestamp::now(), self.rate)
    }

    pub fn health(&self) -> Health {
        self.pace.lock().health(Timestamp::now())
    }

    /// Searches for a common word, the same for everyone.
    pub async fn test(&self, client: &Client, ledger: &dyn Ledger) -> Result<Answer, Failure> {
        let (filters, scope) = (&Filters::default(), &Scope::default());
        let ask = Ask { query: TEST_QUERY, hint: None, filters, scope, cursor: None };
        self.ask(client, ledger, ask, Purpose::EngineTest).await
    }

    /// The query at the engine's own site, for when it will not answer Privet.
    pub fn site_search(&self, query: &str, category: Category) -> Option<String> {
        let described = self.templates.get().and_then(description::Templates::page);
        let described = described.filter(|_| category == Category::General);
        let template = described.or_else(|| self.wire.site_search(self.address.as_ref(), category))?;
        Some(without_credentials(&fill_template(&template, query)))
    }

    async fn ask(
        &self,
        client: &Client,
        ledger: &dyn Ledger,
        ask: Ask<'_>,
        purpose: Purpose,
    ) -> Result<Answer, Failure> {
        let (mut text, operators) = (self.wording(ask.query, ask.hint), ask.scope.operators(ask.query));
        if self.settings.kind.is_broad() && !operators.names_a_site() {
            text = wording::within(text, ask.scope.sites());
        }
        let question = Question {
            settings: &self.settings,
            address: self.address.as_ref(),
            templates: self.templates(client, ledger).await?,
            text: &text,
            boosts: ask.hint.map_or(&[], Hint::topics),
            filters: ask.filters,
            category: ask.scope.category,
            now: Timestamp::now(),
            cursor: &ask.cursor.cloned().unwrap_or_default(),
        };
        if text.is_empty() || !self.settings.kind.has(question.category) || !self.wire.may_answer(&question, &operators)
        {
            return Ok(Answer::default());
        }
        let request = self.wire.request(&question)?;
        let topics = question.boosts.iter().map(|boost| boost.topic).collect();
        let without = |filters: &Filters| self.wire.request(&Question { filters, ..question });
        let filters = ask.filters.in_words(|fewer| without(fewer).is_ok_and(|other| other != request));
        let filters = match question.category {
            Category::General => filters,
            category => format!("{}, {filters}", category.name()).trim_end_matches(", ").into(),
        };
        let entry = Outgoing { recipient: self.settings.label(), purpose, text: text.clone(), topics, filters };
        let answer = self.exchange(client, ledger, entry, request, |reply| self.wire.read(&question, reply)).await?;
        // Other queries would repeat the words of a hint or a lens.
        let mut extras = answer.extras.checked(&text);
        if let Some(added) = text.strip_prefix(&self.wording(ask.query, None)).filter(|added| !added.is_empty()) {
            for query in extras.corrections.iter_mut().chain(&mut extras.suggestions) {
                *query = query.replace(added, "");
            }
        }
        Ok(Answer { extras, ..answer })
    }

    async fn templates(
        &self,
        client: &Client,
        ledger: &dyn Ledger,
    ) -> Result<Option<&description::Templates>, Failure> {
        let (EngineKind::Description, Some(address)) = (self.settings.kind, &self.address) else { return Ok(None) };
        if self.templates.get().is_some() {
            return Ok(self.templates.get());
        }
        let mut found = description::start(given(&self.settings.url).unwrap_or_default(), address);
        // A site's page links to its description, which holds the templates.
        for _ in 0..2 {
            let description::Found::Link(url) = found else { break };
            let (recipient, text) = (self.settings.label(), shown_address(url.as_str()));
            let entry = Outgoing::new(recipient, Purpose::Description, text);
            found = self.exchange(client, ledger, entry, Request::get(url), description::read).await?;
        }
        let description::Found::Templates(templates) = found else { return Err(description::missing()) };
        Ok(Some(self.templates.get_or_init(|| templates)))
    }

    async fn exchange<T>(
        &self,
        client: &Client,
        ledger: &dyn Ledger,
        entry: Outgoing,
        request: Request,
        read: impl FnOnce(&Fetched) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let wait = self.pace.lock().book(Timestamp::now(), self.rate)?;
        if !wait.is_zero() {
            tokio::time::sleep(wait).await;
            self.pace.lock().check(Timestamp::now())?;
        }
        let usual = if client.is_proxied() { DEADLINE_BY_PROXY } else { DEADLINE };
        let deadline = self.settings.timeout.map_or(usual, Duration::from_secs_f64);
        let failed = |kind, retry_after| self.pace.lock().failed(Timestamp::now(), self.rate, kind, retry_after);
        let reply =
            match client.exchange(ledger, |_| entry.clone(), request, Redirects::OnSite, LARGEST_REPLY, deadline).await
            {
                Ok(reply) => reply,
                Err(unsent @ OutboundError::Ledger(_)) => return Err(unsent.into()),
                Err(error) => return Err(Failure::from(error)).inspect_err(|failure| failed(failure.kind, None)),
            };
        let outcome = match reply.status {
            200 => read(&reply),
            status => Err(self.wire.refusal(&reply).unwrap_or_else(|| Failure::of_status(status))),
        };
        // A page is searched for signs of a challenge only once it has failed, since results may speak of CAPTCHAs.
        let outcome = outcome.map_err(|failure| {
            let unexplained =
                failure.kind == FailureKind::Unrecognised || matches!(reply.status, 202 | 403 | 429 | 503);
            if unexplained && reply::is_challenge(&reply) { Failure::challenge() } else { failure }
        });
        match &outcome {
            Ok(_) => self.pace.lock().answered(),
            // The engine works, and has trouble with this one query.
            Err(Failure { kind: FailureKind::Unreachable | FailureKind::Refused, .. }) if reply.status == 200 => {}
            Err(failure) => failed(failure.kind, reply.retry_after),
        }
        outcome
    }
}
