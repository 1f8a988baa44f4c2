//! The routes that browsers and SearXNG's clients know: search, suggestions and the OpenSearch description.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Form};
use privet_core::Privet;
use privet_core::access::Caller;
use privet_core::api::Context;
use privet_model::query::{Category, Filters, SafeSearch};
use privet_profile::{Error, blocking};
use privet_search::SearchRequest;
use privet_search::json::JsonRequest;

use crate::api::{answer, refusal};
use crate::guard::text;

type Parameters = HashMap<String, String>;

pub(crate) async fn search(
    State(privet): State<Arc<Privet>>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
    Form(parameters): Form<Parameters>,
) -> Response {
    match parameters.get("format").map(String::as_str) {
        None | Some("html") => crate::pages::app(headers).await,
        Some("json") => {
            let request = json_request(&parameters, privet.settings().search.clone());
            let json = request.and_then(|request| serde_json::to_vec(&request).map_err(Error::failed));
            answer(async { Context { privet, caller }.call("search_json", &json?).await }.await)
        }
        Some(_) => refusal(StatusCode::BAD_REQUEST, "`format` must be html or json"),
    }
}

/// SearXNG's parameters.
fn json_request(parameters: &Parameters, usual: Filters) -> Result<JsonRequest, Error> {
    let given = |name: &str| parameters.get(name).map(String::as_str).filter(|value| !value.is_empty());
    let wrong = |name: &str, allowed: &str| Error::invalid(format!("`{name}` must be {allowed}"));
    let safe = match given("safesearch") {
        None => usual.safe,
        Some("0") => Some(SafeSearch::Off),
        Some("1") => Some(SafeSearch::Moderate),
        Some("2") => Some(SafeSearch::Strict),
        Some(_) => return Err(wrong("safesearch", "0, 1 or 2")),
    };
    let time = given("time_range").map(|range| serde_json::from_value(range.into())).transpose();
    let filters = Filters {
        language: given("language").filter(|&language| language != "auto").map(Into::into).or(usual.language),
        region: given("region").map(Into::into).or(usual.region),
        time: time.map_err(|_| wrong("time_range", "day, week, month or year"))?.or(usual.time),
        safe,
    };
    // SearXNG has more categories, and takes several. Its clients get the web for those.
    let category = given("categories").and_then(Category::named);
    let is_set = |name| Some(matches!(given(name), Some("1" | "true")));
    let search = SearchRequest {
        query: given("q").unwrap_or_default().into(),
        filters: Some(filters),
        category,
        lens: given("lens").map(Into::into),
        resumed: None,
        no_trace: is_set("no_trace"),
        confirmed: is_set("confirmed"),
        hint: is_set("hint"),
    };
    Ok(JsonRequest {
        search,
        page: given("pageno").map(str::parse).transpose().map_err(|_| wrong("pageno", "a number"))?,
    })
}

fn valid_key<'a>(privet: &Privet, parameters: &'a Parameters) -> Option<&'a String> {
    parameters.get("key").filter(|key| privet.access.is_suggestion_key(key))
}

/// Without a paired browser's key there are none.
pub(crate) async fn suggest(State(privet): State<Arc<Privet>>, Query(parameters): Query<Parameters>) -> Response {
    let typed = parameters.get("q").map_or("", String::as_str);
    let found = valid_key(&privet, &parameters)
        .and_then(|_| blocking(|| privet_search::suggest::suggest(&privet.person, typed, false)).ok());
    let texts: Vec<_> = found.into_iter().flatten().map(|suggestion| suggestion.text).collect();
    ([(header::CONTENT_TYPE, "application/x-suggestions+json")], serde_json::json!([typed, texts]).to_string())
        .into_response()
}

/// The guard has checked the host, and a valid key is hexadecimal, so neither needs escaping.
pub(crate) async fn description(
    State(privet): State<Arc<Privet>>,
    headers: HeaderMap,
    Query(parameters): Query<Parameters>,
) -> Response {
    let origin = format!("http://{}", text(&headers, header::HOST).unwrap_or_default());
    let suggestions = valid_key(&privet, &parameters).map(|key| {
        format!("  <Url type=\"application/x-suggestions+json\" template=\"{origin}/suggest?key={key}&amp;q={{searchTerms}}\"/>\n")
    });
    let xml = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>Privet</ShortName>
  <Description>Personalized search that stays on this machine</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image type="image/svg+xml">{origin}/assets/icon.svg</Image>
  <Url type="text/html" method="get" template="{origin}/search?q={{searchTerms}}"/>
{}</OpenSearchDescription>
"#,
        suggestions.unwrap_or_default()
    );
    ([(header::CONTENT_TYPE, "application/opensearchdescription+xml")], xml).into_response()
}
