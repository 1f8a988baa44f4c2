//! An OpenSearch or Elasticsearch cluster. The query must match; the profile's topics only add to the score.

use serde_json::{Value, json};

use super::reply::{self, Row};
use super::{Question, Wire, authorized, wording};
use crate::client::Request;
use crate::pace::Rate;
use crate::settings::given;
use crate::{Answer, Failure, FailureKind, Fetched};

const COUNT: usize = 20;
/// In characters.
const SNIPPET: usize = 240;

pub(super) struct Cluster;

impl Wire for Cluster {
    fn wording(&self, query: &str) -> String {
        wording::plain(query)
    }

    fn request(&self, question: &Question) -> Result<Request, Failure> {
        let [link, title, content] = fields(question);
        // Unlike `query_string`, `multi_match` has no syntax.
        let matching = |text: &str, boost: u8| {
            let fields = [&format!("{title}^2"), content];
            json!({"multi_match": {"query": text, "fields": fields, "type": "most_fields", "boost": boost}})
        };
        // The query weighs as much as the strongest topic can.
        let query = matching(question.text, 3);
        let boosts: Vec<_> = question.boosts.iter().map(|boost| matching(&boost.words, boost.weight)).collect();
        let body = json!({
            "from": question.cursor.rows,
            "size": COUNT,
            "query": {"bool": {"must": query, "should": boosts}},
            "_source": [link, title],
            "highlight": {
                "pre_tags": [""],
                "post_tags": [""],
                "fields": {content: {"fragment_size": SNIPPET, "no_match_size": SNIPPET, "number_of_fragments": 1}},
            },
        });
        let mut url = question.own_address()?;
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(given(&question.settings.index)).push("_search");
        }
        Ok(authorized(Request::get(url).json(&body), question.key(), "ApiKey"))
    }

    fn read(&self, question: &Question, reply: &Fetched) -> Result<Answer, Failure> {
        let json = reply::json(reply)?;
        let [link, title, content] = fields(question);
        let hits = reply::rows(&json["hits"]["hits"])?;
        let rows = hits.iter().map(|hit| Row {
            link: source(hit, link),
            title: source(hit, title),
            content: hit["highlight"].get(content).map_or_else(|| source(hit, content), reply::text),
            ..Row::default()
        });
        let total = json["hits"]["total"]["value"].as_u64().unwrap_or(u64::MAX);
        let more = hits.len() >= COUNT && total > (question.cursor.rows + hits.len()) as u64;
        let mut answer = question.answer(rows, more).unwrap_or_default();
        if answer.results.is_empty() && !hits.is_empty() {
            let message = format!(
                "has no web address in its documents' field `{link}`; name the field with the address in its settings (`url_field`)"
            );
            return Err(Failure::new(FailureKind::Unrecognised, message));
        }
        if json["timed_out"] == true || json["_shards"]["failed"].as_u64() > Some(0) {
            if hits.is_empty() {
                return Err(Failure::new(FailureKind::Unreachable, "found nothing because some of its shards failed"));
            }
            answer.upstream_failures.push(("shards".into(), "some failed, so results may be missing".into()));
        }
        Ok(answer)
    }

    fn refusal(&self, reply: &Fetched) -> Option<Failure> {
        match reply.status {
            403 => Some(Failure::new(
                FailureKind::Refused,
                "does not let this key read the index; check the key in its settings (`key`)",
            )),
            404 => {
                Some(Failure::new(FailureKind::Refused, "has no such index; check the index in its settings (`index`)"))
            }
            _ => None,
        }
    }

    fn rate(&self) -> Option<Rate> {
        None
    }
}

fn fields<'a>(question: &Question<'a>) -> [&'a str; 3] {
    let settings = question.settings;
    [(&settings.url_field, "url"), (&settings.title_field, "title"), (&settings.content_field, "content")]
        .map(|(field, usual)| given(field).unwrap_or(usual))
}

/// `page.title` may be one key or two.
fn source(hit: &Value, field: &str) -> String {
    let document = &hit["_source"];
    reply::text(document.get(field).unwrap_or_else(|| field.split('.').fold(document, |inner, key| &inner[key])))
}
