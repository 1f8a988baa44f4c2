//! The search API of Wikipedia, or of any MediaWiki given by `url`.

use std::time::Duration;

use privet_model::query::{Category, Operators, SafeSearch};
use privet_model::text::tidy;
use serde_json::Value;
use url::Url;

use super::reply::{self, Row};
use super::{Question, Wire, wording};
use crate::client::Request;
use crate::pace::Rate;
use crate::{Answer, Details, Failure, FailureKind, Fetched};

const COUNT: usize = 10;
const IMAGE_COUNT: usize = 30;
/// In pixels, and one of the widths that Wikimedia keeps ready.
const THUMBNAIL_WIDTH: usize = 330;

pub(super) struct Wikipedia;

impl Wire for Wikipedia {
    /// It knows quotes and `-word`. It does not know `site:`, and takes `File:`, `insource:`, `*`, `~` and `!` for commands.
    fn wording(&self, query: &str) -> String {
        tidy(&Operators::parse(query).without_sites().replace([':', '*', '~', '!', '\\'], " "))
    }

    fn may_answer(&self, question: &Question, operators: &Operators) -> bool {
        let host = api(question).ok().and_then(|request| request.url.host_str().map(String::from));
        let is_unsafe = question.category == Category::Images && question.filters.safe == Some(SafeSearch::Strict);
        question.filters.time.is_none() && !is_unsafe && host.is_some_and(|host| operators.may_admit_host(&host))
    }

    fn request(&self, question: &Question) -> Result<Request, Failure> {
        wording::check_length(question.text, 300)?;
        let request = api(question)?.parameter("action", "query");
        if question.category == Category::Images {
            return Ok(request
                .parameter("generator", "search")
                .parameter("format", "json")
                .parameter("formatversion", 2)
                .parameter("prop", "pageimages")
                .parameter("pithumbsize", THUMBNAIL_WIDTH)
                .parameter("gsrsearch", question.text)
                .parameter("gsrlimit", IMAGE_COUNT));
        }
        Ok(request
            .parameter("list", "search")
            .parameter("format", "json")
            .parameter("srprop", "snippet")
            .parameter("srsearch", question.text)
            .parameter("srlimit", COUNT)
            .optional("sroffset", question.later_page().map(|_| question.cursor.rows)))
    }

    fn read(&self, question: &Question, reply: &Fetched) -> Result<Answer, Failure> {
        let json = reply::json(reply)?;
        if let Some(code) = json["error"]["code"].as_str() {
            return Err(match code {
                "ratelimited" | "maxlag" | "cirrussearch-too-busy-error" => Failure::rate_limit(),
                _ => {
                    Failure::new(FailureKind::Refused, format!("did not accept the search ({})", reply::line(code, 60)))
                }
            });
        }
        if question.category == Category::Images && json.get("batchcomplete").is_some() {
            return question.answer(lead_images(reply, &json["query"]["pages"]), false);
        }
        let rows = reply::rows(&json["query"]["search"])?.iter().map(|row| Row {
            link: article(&reply.url, &row["title"]).unwrap_or_default(),
            title: reply::text(&row["title"]),
            content: reply::without_markup(&reply::text(&row["snippet"])),
            ..Row::default()
        });
        let mut answer = question.answer(rows, json["continue"].is_object())?;
        // It proposes the nearest title for many queries that are spelled well, so it is heard only when it finds nothing.
        if answer.results.is_empty() {
            answer.extras.corrections.push(reply::text(&json["query"]["searchinfo"]["suggestion"]));
        }
        Ok(answer)
    }

    /// Ten a minute is Wikimedia's limit for a client that gives no contact address: four at once, and six more.
    fn rate(&self) -> Option<Rate> {
        Some(Rate { burst: 4, gap: Duration::from_secs(9) })
    }

    fn site_search(&self, address: Option<&Url>, category: Category) -> Option<String> {
        if category != Category::General {
            return None;
        }
        let Some(address) = address else { return Some("https://en.wikipedia.org/w/index.php?search={q}".into()) };
        let page = address.join(if address.path() == "/" { "w/index.php" } else { "index.php" }).ok()?;
        Some(format!("{page}?search={{q}}"))
    }
}

fn api(question: &Question) -> Result<Request, Failure> {
    let language = question.filters.language_code().map_or_else(|| "en".into(), |code| code.replace("nb", "no"));
    question.at(&format!("https://{language}.wikipedia.org/w/api.php"))
}

/// The picture at the top of each article that has one. The articles come in no order, each with its rank.
fn lead_images(reply: &Fetched, pages: &Value) -> Vec<Row> {
    let mut pages: Vec<_> = reply::items(pages).collect();
    pages.sort_by_key(|page| page["index"].as_u64());
    let row = |page: &Value| {
        let thumbnail = Some(reply::thumbnail(reply, [&page["thumbnail"]["source"]])?);
        Some(Row {
            link: article(&reply.url, &page["title"])?,
            title: reply::text(&page["title"]),
            content: String::new(),
            details: Details { thumbnail, ..Details::default() },
        })
    };
    pages.into_iter().filter_map(row).collect()
}

/// Spelled as Wikipedia spells it, so that it merges with other engines' links to the article.
fn article(api: &Url, title: &Value) -> Option<String> {
    let name = title.as_str()?.replace(' ', "_");
    if api.path() != "/w/api.php" {
        return Some(Request::get(api.join("index.php").ok()?).parameter("title", name).url.into());
    }
    let mut url = api.join("/wiki").ok()?;
    url.path_segments_mut().ok()?.extend(name.split('/'));
    Some(url.into())
}
