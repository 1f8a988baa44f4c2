//! Each engine's requests and replies. Nothing here does I/O or reads a clock, so equal questions give equal bytes.

mod brave;
mod brave_api;
mod cluster;
pub(crate) mod description;
mod duckduckgo;
mod kagi;
mod locales;
mod marginalia;
mod mwmbl;
pub(crate) mod reply;
mod searxng;
mod wikipedia;
pub(crate) mod wording;

use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use jiff::Timestamp;
use privet_model::SearchResult;
use privet_model::query::{Category, Filters, Operators, SafeSearch, TimeRange};
use privet_privacy::HintTopic;
use url::Url;

use crate::client::{Request, web_url};
use crate::pace::Rate;
use crate::settings::given;
use crate::{Answer, Cursor, EngineKind, EngineSettings, Failure, Fetched};

/// For engines that serve pages meant for people, and watch for anything faster than one.
const PAGE_RATE: Rate = Rate { burst: 4, gap: Duration::from_secs(5) };
const API_RATE: Rate = Rate { burst: 4, gap: Duration::from_secs(1) };
/// Each has a thumbnail to fetch.
const MOST_PICTURED_ROWS: usize = 60;
const FEWEST_BY_STRUCTURE: usize = 4;

pub(crate) trait Wire: Sync {
    /// The query, written so that the engine takes none of it for a command of its own.
    fn wording(&self, query: &str) -> String {
        query.into()
    }

    fn request(&self, question: &Question) -> Result<Request, Failure>;

    /// Reads a reply with status 200.
    fn read(&self, question: &Question, reply: &Fetched) -> Result<Answer, Failure>;

    /// What another status means, where this engine has a meaning of its own for it.
    fn refusal(&self, _reply: &Fetched) -> Option<Failure> {
        None
    }

    /// False when none of its results could be shown, so that it need not learn the query.
    fn may_answer(&self, _question: &Question, _operators: &Operators) -> bool {
        true
    }

    /// None for an engine that the user hosts.
    fn rate(&self) -> Option<Rate> {
        Some(API_RATE)
    }

    /// An address with `{q}`.
    fn site_search(&self, _address: Option<&Url>, _category: Category) -> Option<String> {
        None
    }
}

pub(crate) fn wire(kind: EngineKind) -> Option<&'static dyn Wire> {
    Some(match kind {
        EngineKind::Duckduckgo => &duckduckgo::DuckDuckGo,
        EngineKind::Brave => &brave::Brave,
        EngineKind::Wikipedia => &wikipedia::Wikipedia,
        EngineKind::Mwmbl => &mwmbl::Mwmbl,
        EngineKind::BraveApi => &brave_api::BraveApi,
        EngineKind::Kagi => &kagi::Kagi,
        EngineKind::Marginalia => &marginalia::Marginalia,
        EngineKind::Searxng => &searxng::Searxng,
        EngineKind::Description => &description::Described,
        EngineKind::Opensearch => &cluster::Cluster,
        EngineKind::Local => return None,
    })
}

pub(crate) struct Question<'a> {
    pub settings: &'a EngineSettings,
    pub address: Option<&'a Url>,
    pub templates: Option<&'a description::Templates>,
    /// Exactly what the ledger says was sent.
    pub text: &'a str,
    pub boosts: &'a [HintTopic],
    pub filters: &'a Filters,
    pub category: Category,
    pub now: Timestamp,
    pub cursor: &'a Cursor,
}

impl Question<'_> {
    /// A GET of the kind's usual address. The user's `url` takes its place, and gets the usual path if it has none.
    fn at(&self, usual: &str) -> Result<Request, Failure> {
        let usual = web_url(usual)?;
        let mut url = self.address.unwrap_or(&usual).clone();
        if url.path() == "/" {
            url.set_path(usual.path());
        }
        Ok(Request::get(url))
    }

    /// The `url` of a kind that has no usual address.
    fn own_address(&self) -> Result<Url, Failure> {
        Ok(web_url(self.address.map_or("", Url::as_str))?)
    }

    fn key(&self) -> Option<&str> {
        given(&self.settings.key)
    }

    /// The engine's word for a day, a week, a month or a year.
    fn time<T>(&self, [day, week, month, year]: [T; 4]) -> Option<T> {
        self.filters.time.map(|time| match time {
            TimeRange::Day => day,
            TimeRange::Week => week,
            TimeRange::Month => month,
            TimeRange::Year => year,
        })
    }

    fn safe<T>(&self, [off, moderate, strict]: [T; 3]) -> Option<T> {
        self.filters.safe.map(|safe| match safe {
            SafeSearch::Off => off,
            SafeSearch::Moderate => moderate,
            SafeSearch::Strict => strict,
        })
    }

    /// The page's number from 1, unless it is the first.
    fn later_page(&self) -> Option<usize> {
        (self.cursor.pages > 0).then_some(self.cursor.pages + 1)
    }

    /// Keeps the rows that could be read. Rows of which none could be read mean that the format has changed.
    fn answer(&self, rows: impl IntoIterator<Item = reply::Row>, more: bool) -> Result<Answer, Failure> {
        let most = if self.category == Category::General { reply::MOST_ROWS } else { MOST_PICTURED_ROWS };
        let rows: Vec<_> = rows.into_iter().take(most).collect();
        if !rows.is_empty() && rows.iter().all(|row| row.link.is_empty()) {
            return Err(Failure::unrecognised());
        }
        let next = Cursor { pages: self.cursor.pages + 1, rows: self.cursor.rows + rows.len(), echo: Vec::new() };
        let mut answer = Answer { next: (more && !rows.is_empty()).then_some(next), ..Answer::default() };
        for (result, mut details) in rows.into_iter().filter_map(reply::Row::into_result) {
            details.thumbnail.take_if(|_| self.category == Category::General);
            if details != Default::default() {
                answer.extras.details.entry(result.address.key()).or_insert(details);
            }
            answer.results.push(result);
        }
        Ok(answer)
    }

    /// For a page whose markup has changed. The links of a challenge or an error page have no snippets.
    fn answer_by_structure(&self, reply: &Fetched) -> Result<Answer, Failure> {
        let results = privet_pages::results::read(&reply.text(), &reply.url).unwrap_or_default();
        if results.iter().filter(|result| !result.content.is_empty()).count() < FEWEST_BY_STRUCTURE {
            return Err(Failure::unrecognised());
        }
        let row = |SearchResult { address, title, content }| reply::Row {
            link: address.into(),
            title,
            content,
            ..Default::default()
        };
        self.answer(results.into_iter().map(row), false)
    }
}

/// For engines that have only pages for people. Privet goes by its own name there too.
fn for_a_page(request: Request, filters: &Filters) -> Request {
    let languages = match filters.language_code().filter(|code| code != "en") {
        Some(code) => format!("{code},en;q=0.5"),
        None => "en".into(),
    };
    request.header("accept", "text/html").header("accept-language", &languages)
}

/// A key written as `user:password` is sent as Basic, and any other under `scheme`.
fn authorized(request: Request, key: Option<&str>, scheme: &str) -> Request {
    match key {
        Some(key) if key.contains(':') => request.header("authorization", &format!("Basic {}", STANDARD.encode(key))),
        Some(key) => request.header("authorization", &format!("{scheme} {key}")),
        None => request,
    }
}
