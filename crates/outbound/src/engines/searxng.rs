//! SearXNG's and searx's JSON.

use privet_model::query::Category;
use serde_json::Value;
use url::Url;

use super::reply::{self, Row};
use super::{Question, Wire, locales, wording};
use crate::client::Request;
use crate::extras::web_link;
use crate::pace::Rate;
use crate::{Answer, Details, DirectAnswer, Extras, Failure, FailureKind, Fetched, Infobox, InfoboxFact, InfoboxLink};

pub(super) struct Searxng;

impl Wire for Searxng {
    /// `!!w` redirects, `<3` sets a time limit and `:fr` a language. Longer names stay as typed: the instance takes
    /// `!name` or `:name` for text unless it has such an engine or language.
    fn wording(&self, query: &str) -> String {
        let is_number = |text: &str| !text.is_empty() && text.chars().all(char::is_numeric);
        let is_language = |text: &str| {
            text.split(['-', '_']).all(|code| (2..=3).contains(&code.len()) && code.chars().all(char::is_alphabetic))
        };
        wording::shielded(query, |word| {
            word.starts_with("!!")
                || word.strip_prefix('<').is_some_and(is_number)
                || word.strip_prefix(':').is_some_and(is_language)
        })
    }

    fn request(&self, question: &Question) -> Result<Request, Failure> {
        let category = Some(question.category).filter(|&category| category != Category::General);
        let request = Request::get(search_page(question.own_address()?, question.category))
            .parameter("q", question.text)
            .parameter("format", "json")
            .optional("pageno", question.later_page())
            .optional("categories", category.map(Category::name))
            .optional("language", locales::searxng(question.filters))
            .optional("time_range", question.time(["day", "week", "month", "year"]))
            .optional("safesearch", question.safe([0, 1, 2]))
            .header("accept", "application/json");
        Ok(super::authorized(request, question.key(), "Bearer"))
    }

    fn read(&self, question: &Question, reply: &Fetched) -> Result<Answer, Failure> {
        let json = reply::json(reply)?;
        let rows = reply::rows(&json["results"])?.iter().map(|row| Row {
            details: Details {
                published: [&row["publishedDate"], &row["pubdate"]]
                    .into_iter()
                    .find_map(|date| reply::date(date.as_str()?)),
                thumbnail: reply::thumbnail(reply, [&row["thumbnail_src"], &row["thumbnail"], &row["img_src"]]),
                image: row["img_src"].as_str().filter(|_| question.category == Category::Images).and_then(web_link),
                duration: reply::duration(&row["length"]),
            },
            ..Row::of(row, ["url", "title", "content"])
        });
        let failed = json["unresponsive_engines"].as_array().into_iter().flatten().take(20);
        let upstream_failures: Vec<_> = failed.map(upstream_failure).collect();
        let answer = question.answer(rows, true)?;
        let extras = extras(&json, answer.extras);
        let has_nothing = answer.results.is_empty() && extras.answers.is_empty() && extras.infobox.is_none();
        if has_nothing && !upstream_failures.is_empty() {
            let named: Vec<_> = upstream_failures.iter().map(|(name, why)| format!("{name}: {why}")).collect();
            let message = format!("found nothing because its own engines failed ({})", named.join("; "));
            return Err(Failure::new(FailureKind::Unreachable, message));
        }
        Ok(Answer { upstream_failures, extras, ..answer })
    }

    fn refusal(&self, reply: &Fetched) -> Option<Failure> {
        let message = match (reply.status, reply.text().trim()) {
            (403, _) => "refuses JSON; add `json` to `search.formats` in its settings.yml",
            // The limiter's words. It refuses whatever does not look like a browser, so waiting cannot help.
            (429, text) if text == "Too Many Requests" || text.starts_with("IP is on BLOCKLIST") => {
                "has its limiter on, which turns programs away; add this machine's address to `pass_ip` in its \
                 limiter.toml, or set `server.limiter` to false"
            }
            _ => return None,
        };
        Some(Failure::new(FailureKind::Refused, message))
    }

    fn rate(&self) -> Option<Rate> {
        None
    }

    fn site_search(&self, address: Option<&Url>, category: Category) -> Option<String> {
        let mut page = search_page(address?.clone(), category);
        page.set_query(None);
        Some(match category {
            Category::General => format!("{page}?q={{q}}"),
            _ => format!("{page}?q={{q}}&categories={}", category.name()),
        })
    }
}

/// Takes the instance's front page, its search page, or the address that a browser's settings hold for it.
fn search_page(mut url: Url, category: Category) -> Url {
    let root = url.path().trim_end_matches('/');
    url.set_path(&format!("{}/search", root.strip_suffix("/search").unwrap_or(root)));
    let kept: Vec<_> = url
        .query_pairs()
        .into_owned()
        .filter(|(name, _)| !["q", "format", "pageno"].contains(&name.as_str()))
        .filter(|(name, _)| category == Category::General || !["categories", "engines"].contains(&name.as_str()))
        .collect();
    url.query_pairs_mut().clear().extend_pairs(kept);
    url.set_fragment(None);
    url
}

fn upstream_failure(pair: &Value) -> (String, String) {
    let [name, why] = [pair.get(0).unwrap_or(pair), &pair[1]].map(|part| reply::line(&reply::text(part), 80));
    (name, if why.is_empty() { "failed".into() } else { why })
}

fn extras(json: &Value, given: Extras) -> Extras {
    // searx gives an answer as a string, and SearXNG as an object.
    let answer = |given: &Value| DirectAnswer {
        answer: reply::text(given.get("answer").unwrap_or(given)),
        url: given["url"].as_str().map(Into::into),
    };
    let fact = |fact: &Value| InfoboxFact { label: reply::text(&fact["label"]), value: reply::text(&fact["value"]) };
    let link = |link: &Value| InfoboxLink { title: reply::text(&link["title"]), url: reply::text(&link["url"]) };
    let infobox = |given: &Value| Infobox {
        infobox: reply::text(&given["infobox"]),
        id: given["id"].as_str().map(Into::into),
        content: reply::without_markup(&reply::text(&given["content"])),
        attributes: reply::items(&given["attributes"]).map(fact).collect(),
        urls: reply::items(&given["urls"]).map(link).collect(),
    };
    Extras {
        corrections: reply::items(&json["corrections"]).map(reply::text).collect(),
        suggestions: reply::items(&json["suggestions"]).map(reply::text).collect(),
        answers: reply::items(&json["answers"]).map(answer).collect(),
        infobox: json["infoboxes"].get(0).map(infobox),
        ..given
    }
}
