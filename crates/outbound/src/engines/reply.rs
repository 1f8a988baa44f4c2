//! Reading replies that may be damaged, changed or hostile.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use privet_model::text::{clip, tidy};
use privet_model::{Address, SearchResult};
use privet_pages::Page;
use quick_xml::Reader;
use quick_xml::events::Event;
use serde_json::Value;

use crate::{Details, Failure, Fetched, Thumbnail};

pub(super) const MOST_ROWS: usize = 200;
const DEEPEST_XML: usize = 32;
/// In bytes.
const LONGEST_TITLE: usize = 500;
const LONGEST_CONTENT: usize = 2000;
const CHALLENGE_SIGNS: [&str; 7] =
    ["captcha", "challenge-form", "challenge-platform", "anomaly.js", "anubis", "altcha", "unusual traffic"];

/// One result in plain text, not yet checked.
#[derive(Default)]
pub(super) struct Row {
    pub link: String,
    pub title: String,
    pub content: String,
    pub details: Details,
}

impl Row {
    /// From an object with these keys for the link, title and content.
    pub fn of(row: &Value, keys: [&str; 3]) -> Self {
        let [link, title, content] = keys.map(|key| text(&row[key]));
        Self { link, title, content, details: Details::default() }
    }

    /// For an engine whose titles and snippets are HTML.
    pub fn without_markup(self) -> Self {
        Self { title: without_markup(&self.title), content: without_markup(&self.content), ..self }
    }

    /// None for an advertisement, and for a link that is not a web address.
    pub fn into_result(self) -> Option<(SearchResult, Details)> {
        let link = self.link.trim();
        let scheme = if link.starts_with("//") { "https:" } else { "" };
        let address =
            Address::parse_web(&format!("{scheme}{link}")).ok().filter(|address| !address.is_advertisement())?;
        let title = Some(line(&self.title, LONGEST_TITLE)).filter(|title| !title.is_empty());
        let title = title.unwrap_or_else(|| address.site().into());
        Some((SearchResult { title, content: line(&self.content, LONGEST_CONTENT), address }, self.details))
    }
}

/// One line of bounded length, without the marks that could reverse the text around it.
pub(crate) fn line(text: &str, bytes: usize) -> String {
    tidy(
        &clip(text.trim_start(), bytes).replace(|c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'), ""),
    )
}

/// A string, a number, or a list of them. Anything else is empty.
pub(super) fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        Value::Array(parts) => parts.iter().map(text).collect::<Vec<_>>().join(" "),
        _ => String::new(),
    }
}

/// The items of a list. Anything else has none.
pub(super) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten().take(MOST_ROWS)
}

/// ISO 8601, or `May 4, 2026`. Without an offset it is taken as UTC.
pub(super) fn date(text: &str) -> Option<Timestamp> {
    let text = text.trim();
    let civil = || text.parse::<DateTime>().or_else(|_| Date::strptime("%B %d, %Y", text).map(DateTime::from)).ok();
    // Engines write the start of 1970, or of the year 1, for no date.
    text.parse().ok().or_else(|| TimeZone::UTC.to_timestamp(civil()?).ok()).filter(|time| time.as_second() > 86_400)
}

/// Given as `3:25`, or in seconds.
pub(super) fn duration(value: &Value) -> Option<String> {
    let text = value.as_f64().map_or_else(|| text(value), |seconds| (seconds as u32).to_string());
    let parts = text.trim().split(':').map(|part| part.parse::<u32>().ok());
    let seconds = parts.into_iter().try_fold(0_u32, |sum, part| sum.checked_mul(60)?.checked_add(part?))?;
    (seconds > 0).then(|| match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    })
}

/// The first of these that may be fetched.
pub(super) fn thumbnail<const N: usize>(reply: &Fetched, links: [&Value; N]) -> Option<Thumbnail> {
    links.into_iter().find_map(|link| Thumbnail::given_by(&reply.url, link.as_str()?))
}

/// serde_json refuses more than 128 levels of nesting.
pub(super) fn json(reply: &Fetched) -> Result<Value, Failure> {
    serde_json::from_str(&mend_surrogates(&reply.text())).map_err(|_| Failure::unrecognised())
}

/// A snippet cut in the middle of an emoji ends in half a `\ud83d\ude00` pair, for which serde_json refuses it all.
fn mend_surrogates(json: &str) -> String {
    let unit = |rest: &str| u16::from_str_radix(rest.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        mended.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, whole) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, true),
            (Some(0xd800..0xe000), _) => (6, false),
            _ => (rest.ceil_char_boundary(2), true),
        };
        mended.push_str(if whole { &rest[..length] } else { "" });
        rest = &rest[length..];
    }
    mended + rest
}

pub(super) fn rows(list: &Value) -> Result<&Vec<Value>, Failure> {
    list.as_array().ok_or_else(Failure::unrecognised)
}

pub(super) fn html(reply: &Fetched) -> Result<dom_query::Document, Failure> {
    parse_html(&reply.text()).ok_or_else(Failure::unrecognised)
}

/// RSS or Atom. The feed parser recurses without a limit, and panics on a declaration that comes late. So it is given
/// UTF-8 of a known depth, from after the declaration.
pub(super) fn feed(reply: &Fetched) -> Result<feed_rs::model::Feed, Failure> {
    let declared = match Reader::from_reader(reply.body.trim_ascii_start()).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoder(),
        _ => None,
    };
    // With zeros in it, the parser would take the text for UTF-16.
    let text = declared.map_or_else(|| reply.text(), |encoding| encoding.decode(&reply.body).0).replace('\0', "");
    let (mut reader, mut start, mut depth) = (Reader::from_str(&text), 0, 0_usize);
    loop {
        match reader.read_event() {
            Ok(Event::Eof) => break,
            Ok(Event::Decl(_)) if depth == 0 => start = reader.buffer_position() as usize,
            Ok(Event::Start(_)) if depth < DEEPEST_XML => depth += 1,
            Ok(Event::Decl(_) | Event::Start(_)) | Err(_) => return Err(Failure::unrecognised()),
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(_) => {}
        }
    }
    let parser = feed_rs::parser::Builder::new().sanitize_content(false).build();
    parser.parse(&text.as_bytes()[start..]).map_err(|_| Failure::unrecognised())
}

fn parse_html(html: &str) -> Option<dom_query::Document> {
    Page::parse(html, None).ok().map(Page::into_dom)
}

pub(super) fn without_markup(fragment: &str) -> String {
    if !fragment.contains(['<', '&']) {
        return fragment.into();
    }
    let Some(page) = parse_html(clip(fragment, 4 * LONGEST_CONTENT)) else { return String::new() };
    page.select("script, style").remove();
    page.select("br, p, div, li, td, h1, h2, h3").before_html(" ");
    page.select("body").text().into()
}

pub(crate) fn is_challenge(reply: &Fetched) -> bool {
    let page = reply.text().to_ascii_lowercase();
    page.trim_start().starts_with('<') && CHALLENGE_SIGNS.iter().any(|sign| page.contains(sign))
}
