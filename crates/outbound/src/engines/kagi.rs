//! Kagi's Search API, version 1.

use jiff::SignedDuration;
use privet_model::query::Category;
use serde_json::{Value, json};
use url::Url;

use super::reply::{self, Row};
use super::{Question, Wire};
use crate::client::Request;
use crate::extras::web_link;
use crate::{Answer, Details, DirectAnswer, Extras, Failure, Fetched, Infobox};

const MOST_PAGES: usize = 10;

pub(super) struct Kagi;

impl Wire for Kagi {
    fn request(&self, question: &Question) -> Result<Request, Failure> {
        let (workflow, _) = names(question.category);
        let mut body = json!({"query": question.text, "workflow": workflow, "page": question.cursor.pages + 1});
        if let Some(safe) = question.safe([false, true, true]) {
            body["safe_search"] = safe.into();
        }
        if let Some(region) = question.filters.region_code() {
            body["filters"]["region"] = region.into();
        }
        if let Some(days) = question.time([1, 7, 30, 365]) {
            body["filters"]["after"] =
                (question.now - SignedDuration::from_hours(24 * days)).strftime("%F").to_string().into();
        }
        let key = format!("Bearer {}", question.key().unwrap_or_default());
        Ok(question.at("https://kagi.com/api/v1/search")?.header("authorization", &key).json(&body))
    }

    fn read(&self, question: &Question, reply: &Fetched) -> Result<Answer, Failure> {
        let json = reply::json(reply)?;
        let (data, (_, list)) = (&json["data"], names(question.category));
        let rows = if data.is_object() && data[list].is_null() { &Vec::new() } else { reply::rows(&data[list])? };
        let is_images = question.category == Category::Images;
        let rows = rows.iter().map(|row| Row {
            details: Details {
                published: row["time"].as_str().and_then(reply::date),
                thumbnail: reply::thumbnail(reply, [&row["props"]["thumbnail"]["url"], &row["image"]["url"]]),
                image: row["image"]["url"].as_str().filter(|_| is_images).and_then(web_link),
                duration: reply::duration(&row["props"]["duration"]),
            },
            ..Row::of(row, ["url", "title", "snippet"]).without_markup()
        });
        let answer = question.answer(rows, !is_images && question.cursor.pages + 1 < MOST_PAGES)?;
        Ok(Answer { extras: extras(data, answer.extras), ..answer })
    }

    fn refusal(&self, reply: &Fetched) -> Option<Failure> {
        (reply.status == 403).then(|| Failure::of_status(401))
    }

    fn site_search(&self, _: Option<&Url>, category: Category) -> Option<String> {
        Some(format!("https://kagi.com/{}?q={{q}}", names(category).0))
    }
}

/// Of the workflow, and of its list in the reply.
fn names(category: Category) -> (&'static str, &'static str) {
    match category {
        Category::General => ("search", "search"),
        Category::Images => ("images", "image"),
        Category::News => ("news", "news"),
        Category::Videos => ("videos", "video"),
    }
}

fn extras(data: &Value, given: Extras) -> Extras {
    let rows = |list| reply::items(&data[list]).map(|row| Row::of(row, ["url", "title", "snippet"]).without_markup());
    let answer = |row: Row| DirectAnswer { answer: format!("{} {}", row.title, row.content), url: Some(row.link) };
    let infobox =
        |row: Row| Infobox { infobox: row.title, id: Some(row.link), content: row.content, ..Infobox::default() };
    Extras {
        suggestions: rows("related_search").map(|row| row.title).collect(),
        answers: rows("direct_answer").map(answer).collect(),
        infobox: rows("infobox").map(infobox).next(),
        ..given
    }
}
