//! Mwmbl's API, version 1. It has one page and no filters.

use privet_model::query::{Category, Operators, SafeSearch};
use serde_json::Value;
use url::Url;

use super::reply::{self, Row};
use super::{Question, Wire, wording};
use crate::client::Request;
use crate::{Answer, Failure, Fetched};

/// It sends all that it has at once, and the tail would crowd the page.
const COUNT: usize = 20;

pub(super) struct Mwmbl;

impl Wire for Mwmbl {
    fn wording(&self, query: &str) -> String {
        wording::plain(query)
    }

    /// Its results would undo these filters for the whole page.
    fn may_answer(&self, question: &Question, _: &Operators) -> bool {
        question.filters.time.is_none() && question.filters.safe != Some(SafeSearch::Strict)
    }

    fn request(&self, question: &Question) -> Result<Request, Failure> {
        Ok(question.at("https://api.mwmbl.org/api/v1/search/")?.parameter("s", question.text))
    }

    fn read(&self, question: &Question, reply: &Fetched) -> Result<Answer, Failure> {
        let json = reply::json(reply)?;
        let rows = reply::rows(&json)?.iter().take(COUNT).map(|row| Row {
            link: reply::text(&row["url"]),
            title: joined(&row["title"]),
            content: joined(&row["extract"]),
            ..Row::default()
        });
        question.answer(rows, false)
    }

    fn site_search(&self, _: Option<&Url>, category: Category) -> Option<String> {
        (category == Category::General).then(|| "https://mwmbl.org/search?q={q}".into())
    }
}

/// Text comes in pieces, bold or not.
fn joined(pieces: &Value) -> String {
    pieces.as_array().into_iter().flatten().map(|piece| reply::text(&piece["value"])).collect()
}
