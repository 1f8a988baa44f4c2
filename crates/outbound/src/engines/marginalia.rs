//! Marginalia's API, version 2.

use privet_model::query::Category;
use url::Url;

use super::reply::{self, Row};
use super::{Question, Wire};
use crate::client::Request;
use crate::{Answer, Failure, FailureKind, Fetched};

const COUNT: usize = 20;

pub(super) struct Marginalia;

impl Wire for Marginalia {
    fn request(&self, question: &Question) -> Result<Request, Failure> {
        Ok(question
            .at("https://api2.marginalia-search.com/search")?
            .parameter("query", question.text)
            .parameter("count", COUNT)
            .optional("page", question.later_page())
            .optional("nsfw", question.safe([0, 1, 1]))
            .header("api-key", question.key().unwrap_or("public")))
    }

    fn read(&self, question: &Question, reply: &Fetched) -> Result<Answer, Failure> {
        let json = reply::json(reply)?;
        let rows = reply::rows(&json["results"])?;
        question.answer(rows.iter().map(|row| Row::of(row, ["url", "title", "description"])), rows.len() >= COUNT)
    }

    fn refusal(&self, reply: &Fetched) -> Option<Failure> {
        let message = "has had too many requests with this key; wait, or ask Marginalia for a key of your own (`key`)";
        matches!(reply.status, 429 | 503).then(|| Failure::new(FailureKind::RateLimited, message))
    }

    fn site_search(&self, _: Option<&Url>, category: Category) -> Option<String> {
        (category == Category::General).then(|| "https://marginalia-search.com/search?query={q}".into())
    }
}
