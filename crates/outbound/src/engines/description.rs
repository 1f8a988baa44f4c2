//! Any site with an OpenSearch 1.1 description whose results come as RSS, Atom or suggestions with addresses.

use dom_query::Selection;
use feed_rs::model::{Entry, Text};
use privet_model::Site;
use privet_model::query::fill_template;
use url::Url;

use super::reply::{self, Row};
use super::{Question, Wire};
use crate::client::{Request, web_url};
use crate::{Answer, Details, Failure, FailureKind, Fetched};

const COUNT: usize = 20;
/// Best first.
const READABLE: [&str; 5] =
    ["application/rss+xml", "application/atom+xml", "application/xml", "text/xml", "application/x-suggestions+json"];

pub(super) struct Described;

pub(crate) enum Found {
    Link(Url),
    Templates(Templates),
}

pub(crate) struct Templates {
    results: Option<Template>,
    page: Option<Template>,
}

struct Template {
    address: String,
    first_index: usize,
    first_page: usize,
}

/// The user's `url` is a template itself, or else leads to one.
pub(crate) fn start(typed: &str, address: &Url) -> Found {
    if fill_template(typed, "") == typed {
        return Found::Link(address.clone());
    }
    let results = Some(Template { address: typed.into(), first_index: 1, first_page: 1 });
    Found::Templates(Templates { results, page: None })
}

/// Reads a description, or a page that links to one. The HTML parser serves both, within its limits.
pub(crate) fn read(reply: &Fetched) -> Result<Found, Failure> {
    let document = reply::html(reply)?;
    let urls = document.select("opensearchdescription url[template]");
    if urls.is_empty() {
        let link = document.select(r#"link[rel~=search][type="application/opensearchdescription+xml"]"#).attr("href");
        return link.and_then(|link| reply.url.join(&link).ok()).map(Found::Link).ok_or_else(missing);
    }
    let of_type = |wanted: &str| {
        let has_type = |url: &Selection| url.attr("type").is_some_and(|kind| kind.starts_with(wanted));
        urls.iter().filter(has_type).find_map(|url| Template::of(&url, &reply.url))
    };
    Ok(Found::Templates(Templates { results: READABLE.into_iter().find_map(of_type), page: of_type("text/html") }))
}

pub(crate) fn missing() -> Failure {
    Failure::new(
        FailureKind::Unrecognised,
        "has no OpenSearch description at this address; check the address in its settings (`url`)",
    )
}

fn only_a_page() -> Failure {
    Failure::new(FailureKind::Refused, "offers its results only as a web page; add it as a bang instead")
}

impl Templates {
    /// The site's own results page, with the query still to be filled in.
    pub fn page(&self) -> Option<String> {
        self.page.as_ref().map(|page| page.filled(0, 0, None))
    }
}

impl Template {
    fn of(url: &Selection, base: &Url) -> Option<Self> {
        if url.attr("method").is_some_and(|method| !method.eq_ignore_ascii_case("get"))
            || url.attr("rel").is_some_and(|rel| &*rel == "self")
        {
            return None;
        }
        let mut address = url.attr("template")?.trim().replace("{searchTerms?}", "{searchTerms}");
        // Mozilla's extension lists parameters as children.
        for parameter in url.children().filter("param").iter() {
            let joint = if address.contains('?') { '&' } else { '?' };
            address = format!("{address}{joint}{}={}", parameter.attr("name")?, parameter.attr("value")?);
        }
        let address = base.join(&address).ok()?.as_str().replace("%7B", "{").replace("%7D", "}");
        let offset = |name| url.attr(name).and_then(|offset| offset.parse::<u16>().ok()).map_or(1, usize::from);
        let template = Self { address, first_index: offset("indexoffset"), first_page: offset("pageoffset") };
        (template.address.contains("{searchTerms}") && web_url(&template.address).is_ok()).then_some(template)
    }

    /// Fills every placeholder but the query's. Unknown ones are left blank.
    fn filled(&self, pages: usize, rows: usize, language: Option<String>) -> String {
        let mut parts = self.address.split('{');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |address, part| {
            let (name, rest) = part.split_once('}').unwrap_or(("", part));
            let value = match name.trim_end_matches('?') {
                "searchTerms" | "q" => "{q}".into(),
                "count" => COUNT.to_string(),
                "startIndex" => (self.first_index + rows).to_string(),
                "startPage" => (self.first_page + pages).to_string(),
                "language" => language.clone().unwrap_or_else(|| "*".into()),
                "inputEncoding" | "outputEncoding" => "UTF-8".into(),
                _ => String::new(),
            };
            address + &value + rest
        })
    }
}

impl Wire for Described {
    fn request(&self, question: &Question) -> Result<Request, Failure> {
        let template = question.templates.and_then(|templates| templates.results.as_ref());
        let template = template.ok_or_else(only_a_page)?;
        let address = template.filled(question.cursor.pages, question.cursor.rows, question.filters.language_code());
        let url = web_url(&fill_template(&address, question.text))?;
        let own = question.own_address()?;
        if !Site::parse(own.as_str()).is_ok_and(|site| site.covers(url.host_str().unwrap_or_default())) {
            let message =
                "sends its searches to another site; to allow that, give its search template as the address (`url`)";
            return Err(Failure::new(FailureKind::Refused, message));
        }
        Ok(super::authorized(Request::get(url), question.key(), "Bearer"))
    }

    fn read(&self, question: &Question, reply: &Fetched) -> Result<Answer, Failure> {
        if let Ok(json) = reply::json(reply) {
            if json[1].is_array() && json[3].is_null() {
                return Err(only_a_page());
            }
            let rows = reply::rows(&json[3])?.iter().enumerate().map(|(place, link)| Row {
                link: reply::text(link),
                title: reply::text(&json[1][place]),
                content: reply::text(&json[2][place]),
                ..Row::default()
            });
            return question.answer(rows, false);
        }
        let feed = reply::feed(reply)?;
        let template = question.templates.and_then(|templates| templates.results.as_ref());
        let has_pages = template.is_some_and(|template| template.address.contains("{start"));
        // Xapian Omega's own template escapes its highlighting twice.
        let is_omega = feed.title.is_some_and(|title| title.content == "Xapian search results");
        let rows = feed.entries.into_iter().map(|entry| row(entry, &reply.url)).map(|row| match is_omega {
            true => Row { content: row.content.replace("<strong>", "").replace("</strong>", ""), ..row },
            false => row,
        });
        question.answer(rows, has_pages)
    }
}

fn row(entry: Entry, base: &Url) -> Row {
    let link = entry.links.iter().find(|link| matches!(link.rel.as_deref(), None | Some("alternate")));
    let link = link.filter(|link| !link.href.is_empty()).and_then(|link| base.join(&link.href).ok());
    let plain = |text: Text| {
        if text.content_type.as_str().contains("html") { reply::without_markup(&text.content) } else { text.content }
    };
    let content = entry.summary.map(plain).or_else(|| Some(reply::without_markup(&entry.content?.body?)));
    Row {
        link: link.map(String::from).unwrap_or_default(),
        title: entry.title.map(plain).unwrap_or_default(),
        content: content.unwrap_or_default(),
        details: Details {
            published: entry.published.and_then(|time| reply::date(&time.to_rfc3339())),
            ..Details::default()
        },
    }
}
