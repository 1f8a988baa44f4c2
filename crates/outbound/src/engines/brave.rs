//! Brave Search's results page.

use dom_query::{Document, Selection};
use privet_model::query::Category;
use url::Url;

use super::reply::{self, Row};
use super::{PAGE_RATE, Question, Wire, for_a_page, locales, wording};
use crate::client::Request;
use crate::pace::Rate;
use crate::{Answer, Details, Extras, Failure, Fetched, Infobox, InfoboxFact};

pub(super) const TIMES: [&str; 4] = ["pd", "pw", "pm", "py"];
pub(super) const SAFETY: [&str; 3] = ["off", "moderate", "strict"];
pub(super) const MOST_PAGES: usize = 10;

const CONTENT: &str = ".generic-snippet .content, .video-snippet .content > div, .snippet-description, .description";

pub(super) struct Brave;

impl Wire for Brave {
    fn wording(&self, query: &str) -> String {
        wording::without_bangs(query)
    }

    /// It takes safe search and the country as cookies. They are made from the filters, and none is ever kept.
    fn request(&self, question: &Question) -> Result<Request, Failure> {
        let request = question
            .at("https://search.brave.com/search")?
            .parameter("q", question.text)
            .parameter("source", "web")
            .optional("offset", question.later_page().map(|page| page - 1))
            .optional("tf", question.time(TIMES));
        let mut cookies = vec!["useLocation=0".to_owned()];
        cookies.extend(question.safe(SAFETY).map(|safe| format!("safesearch={safe}")));
        cookies.extend(locales::brave_country(question.filters).map(|code| format!("country={}", code.to_lowercase())));
        Ok(for_a_page(request, question.filters).header("cookie", &cookies.join("; ")))
    }

    fn read(&self, question: &Question, reply: &Fetched) -> Result<Answer, Failure> {
        let page = reply::html(reply)?;
        let snippets = page.select("div.snippet[data-type=web]");
        // The results page is empty only if nothing in it links out: otherwise its rows have a new markup.
        let links_out = page.select(r#"#results a[href^="http"]"#).length();
        if snippets.is_empty() && (!page.select("#search-page").exists() || links_out > 3) {
            return question.answer_by_structure(reply);
        }
        let more = page.select("#pagination").exists() && question.cursor.pages + 1 < MOST_PAGES;
        let answer = question.answer(snippets.iter().map(|snippet| row(&snippet)), more)?;
        let suggestions = page.select("a.related-query").iter().map(|link| link.text().into()).collect();
        Ok(Answer { extras: Extras { suggestions, infobox: Some(infobox(&page)), ..answer.extras }, ..answer })
    }

    fn rate(&self) -> Option<Rate> {
        Some(PAGE_RATE)
    }

    fn site_search(&self, _: Option<&Url>, category: Category) -> Option<String> {
        let page = if category == Category::General { "search" } else { category.name() };
        Some(format!("https://search.brave.com/{page}?q={{q}}"))
    }
}

/// A snippet may start with its date and a dash.
fn row(snippet: &Selection) -> Row {
    let content = snippet.select(CONTENT).first().text();
    let dated = content.split_once(" -").and_then(|(date, rest)| Some((reply::date(date)?, rest)));
    Row {
        link: snippet.select("a[href]").attr("href").unwrap_or_default().into(),
        title: snippet.select(".search-snippet-title").first().text().into(),
        content: dated.map_or(&*content, |(_, rest)| rest).into(),
        details: Details { published: dated.map(|(date, _)| date), ..Details::default() },
    }
}

fn infobox(page: &Document) -> Infobox {
    let (title, summary) = (page.select("#infobox .infobox-header-title"), page.select(".infobox-section > section"));
    let source = summary.first().select("a").last().text();
    let fact = |row: Selection| InfoboxFact {
        label: row.select(".infobox-attr-name").text().into(),
        value: row.select(".attr-value").text().into(),
    };
    Infobox {
        infobox: title.first().text().into(),
        id: title.select("a").attr("href").map(Into::into),
        content: summary.first().text().trim_end().trim_end_matches(source.trim()).into(),
        attributes: page.select("#infobox .infobox-attr").iter().map(fact).collect(),
        urls: Vec::new(),
    }
}
