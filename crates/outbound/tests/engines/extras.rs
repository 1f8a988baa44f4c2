//! What engines give beside their results, their categories, and lenses.

use privet_model::Site;
use privet_model::query::{Category, Lens, Scope};
use privet_outbound::EngineKind::{self, *};
use privet_outbound::{Extras, Purpose};
use serde_json::json;

use crate::support::*;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";

fn asker(kind: EngineKind, server: &Server, category: Category) -> Asker {
    Asker { scope: Scope { category, lens: None }, ..Asker::of(kind, server) }
}

#[tokio::test]
async fn corrections_related_searches_and_infoboxes_are_read() {
    let source = "https://a.example/wiki";
    let searxng = json!({"results": [], "corrections": ["teapots", "Teapot", 7], "suggestions": ["teapot lid", ""],
        "infoboxes": [{"infobox": "Teapot", "id": source, "content": "A <b>vessel</b>."}]});
    let brave_api = json!({"query": {"altered": "teapots"},
        "infobox": {"results": [{"title": "Teapot", "url": source, "long_desc": "A vessel."}]}});
    let kagi = json!({"data": {"related_search": [{"title": "teapot lid"}],
        "infobox": [{"title": "Teapot", "url": source, "snippet": "A vessel."}]}});
    let duckduckgo = format!(
        r#"<div id="did_you_mean">Including results for <a>teapots</a>. Search only for <a>"teapot"</a></div>
        <h1 class="zci__heading">Teapot</h1><div id="zero_click_abstract">A vessel. <a href="{source}">More at A</a></div>{}"#,
        sample(Duckduckgo)
    );
    let brave = format!(
        r#"<section id="infobox"><div class="infobox-header-title"><a href="{source}">Teapot</a></div>
        <section class="infobox-section"><section>A vessel. <a>A</a></section></section></section>
        <a class="related-query">teapot lid</a>{}"#,
        sample(Brave)
    );
    for (kind, body, correction, suggestion) in [
        (Searxng, searxng.to_string(), Some("teapots"), Some("teapot lid")),
        (BraveApi, brave_api.to_string(), Some("teapots"), None),
        (Kagi, kagi.to_string(), None, Some("teapot lid")),
        (Duckduckgo, duckduckgo, Some("teapots"), None),
        (Brave, brave, None, Some("teapot lid")),
    ] {
        let Extras { corrections, suggestions, infobox, .. } = read(kind, ok(body)).await.unwrap().extras;
        assert_eq!(corrections.first().map(String::as_str), correction, "{kind:?}");
        assert!(!corrections.contains(&"Teapot".into()), "the query is no correction of itself");
        assert_eq!(suggestions, Vec::from_iter(suggestion), "{kind:?}");
        let infobox = infobox.unwrap();
        assert_eq!(
            (&*infobox.infobox, &*infobox.content, infobox.id.as_deref()),
            ("Teapot", "A vessel.", Some(source))
        );
    }
}

#[tokio::test]
async fn only_web_addresses_become_links() {
    let script = "javascript:void(0)";
    let body = json!({"results": [], "answers": ["One litre", {"answer": "Two litres", "url": script}],
        "infoboxes": [{"infobox": "Teapot", "id": script, "content": "A vessel.", "urls": [{"title": "A", "url": script}]}]});
    let extras = read(Searxng, ok(body.to_string())).await.unwrap().extras;
    assert_eq!(extras.answers.iter().map(|answer| &*answer.answer).collect::<Vec<_>>(), ["One litre", "Two litres"]);
    assert!(!format!("{extras:?}").contains(script));
}

#[tokio::test]
async fn each_category_is_asked_for_and_read_in_the_engines_terms() {
    let (url, picture, day) = ("https://a.example/", "https://img.example/a.png", "2026-03-04T00:00:00");
    let searxng = json!({"results": [{"url": url, "thumbnail": picture, "publishedDate": day, "length": 205.0}]});
    let brave = json!({"results": [{"url": url, "thumbnail": {"src": picture}, "page_age": day, "video": {"duration": "03:25"}}]});
    let kagi = json!({"data": {"video": [{"url": url, "image": {"url": picture}, "time": day, "props": {"duration": "3:25"}}]}});
    for (kind, body, expected) in [
        (Searxng, searxng, "categories=videos"),
        (BraveApi, brave, "/res/v1/videos/search"),
        (Kagi, kagi, r#":"videos""#),
    ] {
        let server = Server::start([ok(body.to_string())]).await;
        let answer = asker(kind, &server, Category::Videos).search("teapot").await.unwrap();
        let details = answer.extras.details(&answer.results[0].address).unwrap().clone();
        assert_eq!(details.published.unwrap().to_string(), format!("{day}Z"));
        assert_eq!((details.thumbnail.unwrap().as_str(), &*details.duration.unwrap()), (picture, "3:25"));
        assert!(server.requests()[0].contains(expected), "{kind:?}");
    }
    let pages = [(2, "Clay"), (1, "Glass")]
        .map(|(index, title)| json!({"index": index, "title": title, "thumbnail": {"source": picture}}));
    let body = json!({"batchcomplete": true, "query": {"pages": [pages[0], {"index": 3, "title": "Tea"}, pages[1]]}});
    let server = Server::start([ok(body.to_string())]).await;
    assert_eq!(titles(&asker(Wikipedia, &server, Category::Images).search("teapot").await.unwrap()), ["Glass", "Clay"]);
    asker(Duckduckgo, &server, Category::Images).search("teapot").await.unwrap();
    assert_eq!(server.requests().len(), 1, "an engine without the category is not told the query");
}

#[tokio::test]
async fn a_thumbnail_is_a_picture_and_leads_to_no_other_local_service() {
    let service = Server::start([ok(PNG)]).await;
    let links = ["/a.png", "/page", "/moved", &service.url];
    let rows: Vec<_> =
        (0..).zip(links).map(|(n, link)| json!({"url": format!("https://a.example/{n}"), "img_src": link})).collect();
    let moved = reply(302, &format!("Location: {}\r\n", service.url), "");
    let page = reply(200, "Content-Type: image/png\r\n", "<svg onload='run()'></svg>");
    let server = Server::start([ok(json!({"results": rows}).to_string()), ok(PNG), page, moved]).await;
    let asker = asker(Searxng, &server, Category::Images);
    let answer = asker.search("teapot").await.unwrap();
    let mut pictures = Vec::new();
    for thumbnail in
        answer.results.iter().filter_map(|result| answer.extras.details(&result.address)?.thumbnail.as_ref())
    {
        pictures.push(asker.client.thumbnail(&asker.ledger, thumbnail).await.ok());
    }
    assert_eq!(asker.ledger.0.lock()[0].filters, "images");
    assert_eq!(pictures, [Some("data:image/png;base64,iVBORw0KGgo=".into()), None, None]);
    assert_eq!(asker.ledger.0.lock().iter().filter(|entry| entry.purpose == Purpose::Thumbnail).count(), 3);
    assert!(service.requests().is_empty() && !server.requests()[1].contains(KEY));
}

#[tokio::test]
async fn a_lens_is_named_only_to_engines_that_can_apply_it() {
    for (kind, sites, query, sent) in [
        (Searxng, 2, "teapot", Some("teapot site:0.example OR site:1.example")),
        (Searxng, 2, "teapot site:1.example", Some("teapot site:1.example")),
        (BraveApi, 40, "teapot", Some("teapot")),
        (Mwmbl, 2, "teapot", Some("teapot")),
        (Wikipedia, 2, "teapot", None),
    ] {
        let sites = (0..sites).map(|number| Site::parse(&format!("{number}.example")).unwrap()).collect();
        let scope = Scope { lens: Some(Lens { name: "Tea".into(), sites }), ..Scope::default() };
        let asker = Asker { scope, ..Asker::of(kind, &Server::start([ok(sample(kind))]).await) };
        asker.search(query).await.unwrap();
        assert_eq!(asker.ledger.0.lock().first().map(|entry| &*entry.text), sent, "{kind:?}");
    }
}
