//! DuckDuckGo's pages without JavaScript, in the `html` and the `lite` layout.

use dom_query::{Document, Selection};
use privet_model::query::Category;
use url::Url;
use url::form_urlencoded::Serializer;

use super::reply::{self, Row};
use super::{PAGE_RATE, Question, Wire, for_a_page, locales, wording};
use crate::client::Request;
use crate::pace::Rate;
use crate::{Answer, Cursor, Details, Extras, Failure, Fetched, Infobox};

/// The fields of the form for the next page that are sent back. The query and filters are always Privet's own.
const ECHOED: [&str; 7] = ["s", "nextParams", "v", "o", "dc", "api", "vqd"];

pub(super) struct DuckDuckGo;

impl Wire for DuckDuckGo {
    fn wording(&self, query: &str) -> String {
        wording::without_bangs(query)
    }

    fn request(&self, question: &Question) -> Result<Request, Failure> {
        wording::check_length(question.text, 499)?;
        let mut form = Serializer::new(String::new());
        form.append_pair("q", question.text);
        form.extend_pairs((question.cursor.pages == 0).then_some(("b", ""))).extend_pairs(&question.cursor.echo);
        form.append_pair("kl", &locales::duckduckgo(question.filters));
        form.extend_pairs(question.time(["d", "w", "m", "y"]).map(|time| ("df", time)));
        form.extend_pairs(question.safe(["-2", "-1", "1"]).map(|safe| ("kp", safe)));
        let request = for_a_page(question.at("https://html.duckduckgo.com/html/")?, question.filters);
        Ok(request.post("application/x-www-form-urlencoded", form.finish()))
    }

    fn read(&self, question: &Question, reply: &Fetched) -> Result<Answer, Failure> {
        let page = reply::html(reply)?;
        let links = page.select("a.result__a, a.result-link");
        if links.is_empty() && !page.select(".result--no-result, .no-results").exists() {
            return question.answer_by_structure(reply);
        }
        let echo = next_form(&page);
        let answer = question.answer(links.iter().filter_map(|link| row(&link)), !echo.is_empty())?;
        Ok(Answer {
            next: answer.next.map(|next| Cursor { echo, ..next }),
            extras: extras(&page, answer.extras),
            ..answer
        })
    }

    fn refusal(&self, reply: &Fetched) -> Option<Failure> {
        (reply.status == 202).then(Failure::challenge)
    }

    fn rate(&self) -> Option<Rate> {
        Some(PAGE_RATE)
    }

    fn site_search(&self, _: Option<&Url>, category: Category) -> Option<String> {
        Some(match category {
            Category::General => "https://duckduckgo.com/?q={q}".into(),
            _ => format!("https://duckduckgo.com/?q={{q}}&ia={0}&iar={0}&iax={0}", category.name()),
        })
    }
}

/// None for an advertisement.
fn row(link: &Selection) -> Option<Row> {
    let around = link.ancestors(None);
    if around.is(".result--ad, .result-sponsored") {
        return None;
    }
    let (snippet, dates) = match around.filter(".result").first() {
        result if result.exists() => (result.select(".result__snippet"), result.select(".result__extras__url > span")),
        _ => {
            let below = link.parent().parent().next_sibling();
            (below.select(".result-snippet"), below.next_sibling().select(".timestamp"))
        }
    };
    Some(Row {
        link: link.attr("href").unwrap_or_default().into(),
        title: link.text().into(),
        content: snippet.text().into(),
        details: Details { published: dates.iter().find_map(|date| reply::date(&date.text())), ..Details::default() },
    })
}

/// Later pages have a form for the previous page too, and only the buttons tell them apart.
fn next_form(page: &Document) -> Vec<(String, String)> {
    let form = page.select(r#"form:has(input[type=submit][value^="Next"])"#).first();
    let field = |name: &str| Some((name.into(), form.select(&format!("input[name={name}]")).attr("value")?.into()));
    ECHOED.into_iter().filter_map(field).collect()
}

fn extras(page: &Document, given: Extras) -> Extras {
    let summary = page.select("#zero_click_abstract").first();
    let source = summary.select("a[href]").last();
    let id = source.attr("href").map(|link| if link.starts_with("//") { format!("https:{link}") } else { link.into() });
    // Its last link reads "More at" and the source.
    let content = summary.text().trim_end().trim_end_matches(source.text().trim()).to_owned();
    let title = page.select(".zci__heading").first().text().into();
    Extras {
        corrections: vec![page.select("#did_you_mean a").first().text().into()],
        // A box without a source is about the client, such as its address.
        infobox: id.is_some().then(|| Infobox { infobox: title, id, content, ..Infobox::default() }),
        ..given
    }
}
