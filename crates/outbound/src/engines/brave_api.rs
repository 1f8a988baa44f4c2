//! Brave's Web Search API.

use std::time::Duration;

use privet_model::query::Category;
use serde_json::Value;
use url::Url;

use super::brave::{Brave, MOST_PAGES, SAFETY, TIMES};
use super::reply::{self, Row};
use super::wording::{self, MOST_CHARACTERS, MOST_WORDS};
use super::{Question, Wire, locales};
use crate::client::Request;
use crate::extras::web_link;
use crate::pace::Rate;
use crate::{Answer, Details, Extras, Failure, FailureKind, Fetched, Infobox, InfoboxFact};

const COUNT: usize = 20;
/// Images have one page.
const IMAGE_COUNT: usize = 50;

pub(super) struct BraveApi;

impl Wire for BraveApi {
    fn request(&self, question: &Question) -> Result<Request, Failure> {
        wording::check_length(question.text, MOST_CHARACTERS)?;
        if question.text.split(' ').count() > MOST_WORDS {
            return Err(Failure::new(
                FailureKind::Refused,
                format!("takes {MOST_WORDS} words at most; shorten the query"),
            ));
        }
        let mut request = question
            .at("https://api.search.brave.com/res/v1/web/search")?
            .parameter("q", question.text)
            .optional("country", locales::brave_country(question.filters))
            .optional("search_lang", locales::brave_language(question.filters))
            .header("accept", "application/json")
            .header("x-subscription-token", question.key().unwrap_or_default());
        if question.category != Category::General {
            let path = request.url.path().replace("/web/", &format!("/{}/", question.category.name()));
            request.url.set_path(&path);
        }
        Ok(match question.category {
            Category::Images => request
                .parameter("count", IMAGE_COUNT)
                .optional("safesearch", question.safe(["off", "strict", "strict"])),
            _ => request
                .optional("freshness", question.time(TIMES))
                .optional("safesearch", question.safe(SAFETY))
                .parameter("count", COUNT)
                .optional("offset", question.later_page().map(|page| page - 1)),
        })
    }

    fn read(&self, question: &Question, reply: &Fetched) -> Result<Answer, Failure> {
        let json = reply::json(reply)?;
        let (rows, more) = match question.category {
            Category::General if json["web"].is_null() && json["query"].is_object() => (&Vec::new(), false),
            Category::General => {
                (reply::rows(&json["web"]["results"])?, json["query"]["more_results_available"] == true)
            }
            Category::Images => (reply::rows(&json["results"])?, false),
            Category::News | Category::Videos => {
                reply::rows(&json["results"]).map(|rows| (rows, rows.len() >= COUNT))?
            }
        };
        let rows = rows.iter().map(|row| Row {
            details: Details {
                published: row["page_age"].as_str().and_then(reply::date),
                thumbnail: reply::thumbnail(reply, [&row["thumbnail"]["src"]]),
                image: row["properties"]["url"].as_str().and_then(web_link),
                duration: reply::duration(&row["video"]["duration"]),
            },
            ..Row::of(row, ["url", "title", "description"]).without_markup()
        });
        let answer = question.answer(rows, more && question.cursor.pages + 1 < MOST_PAGES)?;
        let corrections = vec![reply::text(&json["query"]["altered"])];
        let infobox = Some(infobox(&json["infobox"]["results"]));
        Ok(Answer { extras: Extras { corrections, infobox, ..answer.extras }, ..answer })
    }

    /// It answers 422 both to a wrong key and to a wrong parameter, and tells them apart by a code.
    fn refusal(&self, reply: &Fetched) -> Option<Failure> {
        let error = &reply::json(reply).unwrap_or_default()["error"];
        let message = match (reply.status, error["code"].as_str()) {
            (_, Some("OPTION_NOT_IN_PLAN")) => "does not offer this kind of search under your key's plan",
            (422, Some("VALIDATION")) => "did not accept the query or a filter; take off the language or the region",
            (403 | 422, _) => "did not accept the key; check the key in its settings (`key`)",
            _ => return None,
        };
        Some(Failure::new(FailureKind::Refused, message))
    }

    fn rate(&self) -> Option<Rate> {
        Some(Rate { burst: 1, gap: Duration::from_secs(1) })
    }

    fn site_search(&self, _: Option<&Url>, category: Category) -> Option<String> {
        Brave.site_search(None, category)
    }
}

fn infobox(results: &Value) -> Infobox {
    let given = results.get(0).unwrap_or(results);
    let plain = |value: &Value| reply::without_markup(&reply::text(value));
    let fact = |pair: &Value| InfoboxFact { label: plain(&pair[0]), value: plain(&pair[1]) };
    Infobox {
        infobox: plain(&given["title"]),
        id: given["url"].as_str().map(Into::into),
        content: plain(given.get("long_desc").unwrap_or(&given["description"])),
        attributes: reply::items(&given["attributes"]).map(fact).collect(),
        urls: Vec::new(),
    }
}
