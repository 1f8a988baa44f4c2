//! What a results page has beside its list: answers, other categories with their thumbnails, lenses and bangs.

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use axum::routing::get;

use crate::support::*;

const PRIVATE_QUERY: &str = "herpes symptoms treatment";
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";

fn teapots() -> Vec<Value> {
    vec![result("https://shop.example/", "Teapot shop", ""), result("https://forum.example/1", "Which teapot?", "")]
}

/// The finished view after a call that goes on with a search.
fn go_on(app: &App, call: &str, view: &Value) -> Value {
    let progress = json!({ "id": view["id"], "revision": u32::MAX, "show_private": false });
    app.call(call, progress.clone());
    app.call("search_update", progress)
}

/// Every thumbnail of a search, by its result's address.
fn pictures(app: &App, view: &Value, confirmed: bool) -> serde_json::Map<String, Value> {
    let mut pictures = serde_json::Map::new();
    loop {
        let have: Vec<_> = pictures.keys().collect();
        let reply = app.call("thumbnails", json!({ "id": view["id"], "have": have, "confirmed": confirmed }));
        pictures.extend(reply["pictures"].as_object().unwrap().clone());
        if reply["done"] == true {
            return pictures;
        }
    }
}

#[test]
fn a_private_query_goes_to_one_working_engine_and_to_the_next_only_on_request() {
    let broken = [(); 2].map(|()| FakeEngine::replying(|_| StatusCode::BAD_GATEWAY.into_response()));
    let working = FakeEngine::start(|_| teapots());
    let user = User::new(&[&broken[0], &broken[1], &working].map(FakeEngine::config).concat());
    let app = user.serve();
    let told = || [&broken[0], &broken[1], &working].map(|engine| engine.take().len());

    let view = app.search_view(json!({ "query": PRIVATE_QUERY }));
    assert_eq!((told(), &view["next_engine"]["engine"]), ([1, 0, 0], &json!("searxng 2")));
    assert!(view["next_engine"]["reason"].as_str().unwrap().contains("private"), "{view}");
    let view = go_on(&app, "search_next_engine", &view);
    assert_eq!((told(), column(&view["failures"], "engine")), ([0, 1, 0], vec!["searxng", "searxng 2"]));
    let view = go_on(&app, "search_next_engine", &view);
    assert_eq!((told(), view["pages"][0].as_array().unwrap().len()), ([0, 0, 1], 2));
    assert_eq!(view["next_engine"], Value::Null);
    go_on(&app, "search_more", &view);
    assert_eq!(told(), [0, 0, 1]);

    // The failures are now known, to an unpaired browser's search too.
    assert_eq!(app.search(PRIVATE_QUERY)["number_of_results"], 2);
    let id = app.post("search", json!({ "query": "teapot" })).send().unwrap().json::<Value>().unwrap()["id"].clone();
    app.post("search_update", json!({ "id": id, "revision": u32::MAX, "show_private": false })).send().unwrap();
    assert_eq!(told(), [0, 0, 2]);
}

#[test]
fn a_sum_needs_no_engine_and_an_engines_extras_are_passed_on() {
    assert!(User::new("engines = []").run(&["search", "7*86"]).contains("7*86 = 602"));
    let reply = json!({ "results": [{ "url": "https://a.example/", "publishedDate": "2026-05-06T07:00:00" }],
        "corrections": ["teapot"], "suggestions": ["teapot lid"], "answers": [{ "answer": "One litre" }],
        "infoboxes": [{ "infobox": "Teapot", "content": "A vessel." }] });
    let engine = FakeEngine::replying(move |_| axum::Json(reply.clone()).into_response());
    let user = User::new(&engine.config().repeat(2));
    let found = &user.json_lines(&["search", "--json", "tepot"])[0];
    assert_eq!((&found["corrections"], &found["suggestions"]), (&json!(["teapot"]), &json!(["teapot lid"])));
    assert_eq!(
        (column(&found["answers"], "answer"), column(&found["infoboxes"], "content")),
        (vec!["One litre"], vec!["A vessel."])
    );
    assert_eq!(found["results"][0]["publishedDate"], "2026-05-06T07:00:00Z");
    assert_eq!(found["results"][0]["engines"], json!(["searxng", "searxng 2"]));
}

/// An engine with the demo's jaguars as images, and the thumbnails that it was asked for.
fn gallery() -> (String, Arc<Mutex<Vec<String>>>) {
    let fetched = Arc::new(Mutex::new(Vec::new()));
    let titles = ["Jaguar car", "Jaguar guitar", "Jaguar, the big cat of the rainforest", "Jaguar cubs in the wild"];
    let row = |(n, title)| json!({ "url": format!("https://site{n}.example/"), "title": title, "thumbnail_src": format!("/t/{n}") });
    let reply = json!({ "results": titles.into_iter().enumerate().map(row).collect::<Vec<_>>() });
    let log = fetched.clone();
    let picture = move |Path(name): Path<String>| async move {
        log.lock().unwrap().push(name);
        PNG
    };
    let url = serve(Router::new().route("/search", get(axum::Json(reply))).route("/t/{name}", get(picture)));
    (format!("[[engines]]\nkind = \"searxng\"\nurl = \"{url}\"\ntimeout = 100\n"), fetched)
}

#[test]
fn thumbnails_are_the_same_for_every_profile_and_are_in_the_ledger() {
    let (config, fetched) = gallery();
    let user = User::new(&config);
    user.import(&sample_history());
    let app = user.serve();
    app.call("choose", json!([{ "kind": "site_rank", "site": "site0.example", "rank": "block" }]));
    assert!(pictures(&app, &app.search_view(json!({ "query": "jaguar" })), true).is_empty(), "only on their own tabs");

    let view = app.search_view(json!({ "query": "jaguar !images" }));
    assert_eq!((&view["category"], column(&view["privacy"]["sent"], "query")), (&json!("images"), vec!["jaguar"]));
    assert_eq!(
        app.post("thumbnails", json!({ "id": view["id"], "have": [], "confirmed": true })).send().unwrap().status(),
        404
    );
    assert!(fetched.lock().unwrap().is_empty());
    for _ in 0..2 {
        assert_eq!(pictures(&app, &view, false)["https://site2.example/"], "data:image/png;base64,iVBORw0KGgo=");
    }
    let mut names = fetched.lock().unwrap().clone();
    names.sort();
    assert_eq!(names, ["0", "1", "2", "3"], "once each, a blocked site's too");
    let ledger = app.call("ledger", json!({ "before": null, "show_private": false }));
    assert_eq!(column(&ledger["entries"], "purpose").iter().filter(|purpose| **purpose == "thumbnail").count(), 4);
}

#[test]
fn each_thumbnail_that_never_left_is_called_unsent() {
    let user = User::new(&gallery().0);
    let app = user.serve();
    let view = app.search_view(json!({ "query": "jaguar !images" }));
    app.call("change_settings", json!({ "proxy": format!("socks5://127.0.0.1:{}", free_port()) }));
    pictures(&app, &view, true);
    let ledger = app.call("ledger", json!({ "before": null, "show_private": true }));
    let thumbnails = ledger["entries"].as_array().unwrap().iter().filter(|it| it["purpose"] == "thumbnail");
    assert_eq!(Vec::from_iter(thumbnails.map(|entry| &entry["unsent"])), [true; 4]);
}

#[test]
fn a_private_querys_thumbnails_wait_for_consent_and_stay_off_the_screen() {
    let (config, fetched) = gallery();
    let user = User::new(&config);
    let app = user.serve();
    let view = app.search_view(json!({ "query": PRIVATE_QUERY, "category": "images" }));
    assert!(pictures(&app, &view, false).is_empty() && fetched.lock().unwrap().is_empty());
    assert_eq!(pictures(&app, &view, true).len(), 4);
    let ledger = app.call("ledger", json!({ "before": null, "show_private": false })).to_string();
    assert!(ledger.contains("thumbnail") && !ledger.contains("127.0.0.1"), "{ledger}");

    let view = app.search_view(json!({ "query": PRIVATE_QUERY, "category": "videos" }));
    app.call("change_settings", json!({ "privacy": { "private_queries": "local" } }));
    assert_eq!(app.try_call("thumbnails", json!({ "id": view["id"], "have": [], "confirmed": true })).0, 400);
    assert_eq!(fetched.lock().unwrap().len(), 4);
}

#[test]
fn a_category_that_no_engine_has_sends_nothing_and_leads_only_to_chosen_engines() {
    let engine = FakeEngine::start(|_| teapots());
    let user = User::new(&engine.config().replace("searxng", "brave"));
    let view = user.serve().search_view(json!({ "query": "teapot", "category": "news" }));
    assert_eq!((&view["hold"], engine.take().len()), (&json!("no_category"), 0));
    assert_eq!(column(&view["elsewhere"], "url"), ["https://search.brave.com/news?q=teapot"]);
}

#[test]
fn images_and_news_come_from_real_searx() {
    let page = |name: &'static str| {
        get(Html(format!(
            r#"<p><a href="https://{name}.example/">Teapot {name}</a><img src="https://img.example/1.png"></p>"#
        )))
    };
    let searx = Peer::searx(&serve(Router::new().route("/images", page("images")).route("/news", page("news"))));
    let user = User::new(&format!("[[engines]]\nkind = \"searx\"\nurl = \"{}\"\ntimeout = 100", searx.url()));
    for category in ["images", "news"] {
        let found = &user.json_lines(&["search", "--json", "--category", category, "teapot"])[0];
        assert_eq!(column(&found["results"], "title"), [format!("Teapot {category}")], "{}", searx.log());
        assert_eq!(
            (&found["results"][0]["category"], &found["results"][0]["thumbnail"]),
            (&json!(category), &json!("https://img.example/1.png"))
        );
    }
}

#[test]
fn a_lens_is_applied_here_when_the_engine_ignores_it() {
    let engine = FakeEngine::start(|_| teapots());
    let user = User::new(&format!("{}[[lenses]]\nname = \"Tea talk\"\nsites = [\"forum.example\"]", engine.config()));
    let found = &user.json_lines(&["search", "--json", "--lens", "tea talk", "teapot"])[0];
    assert_eq!(column(&found["results"], "url"), ["https://forum.example/1"]);
    assert_eq!(engine.take_queries()[0], "teapot site:forum.example");
    assert!(user.fail(&["search", "--lens", "docs", "teapot"]).contains("Tea talk"));
}

#[test]
fn lists_of_bangs_are_imported_backed_up_and_removed() {
    let list = |name: &str| json!([{ "s": "Teas", "t": name, "u": "https://tea.example/?q={{{s}}}" }]).to_string();
    let (user, other) = (User::new("engines = []"), User::new("engines = []"));
    user.run(&["bangs", "import", &user.file("bang.js", list("tea"))]);
    let url = serve(Router::new().route("/bangs.json", get(list("cha")))) + "/bangs.json";
    user.run(&["bangs", "import", &url]);
    assert!(user.call("ledger", json!({ "before": null, "show_private": false })).to_string().contains(&url));
    assert!(user.fail(&["bangs", "import", &user.file("notes.json", "{}")]).contains("not a list of bangs"));
    assert!(user.fail(&["bangs", "import", &user.file("cut.json", "[\n{")]).contains("damaged in line 2"));
    assert_eq!(user.run(&["bangs", "find", "teas"]).lines().count(), 2);

    let backup = user.scratch.path().join("backup").display().to_string();
    user.feed(&["backup", &backup], "a long passphrase\n");
    other.run(&["bangs", "import", &other.file("bang.js", list("chai"))]);
    other.feed(&["restore", &backup], "a long passphrase\n");
    for query in ["!tea oolong", "oolong !cha", "!chai oolong"] {
        assert_eq!(other.run(&["search", query]).trim(), "https://tea.example/?q=oolong");
    }
    other.run(&["bangs", "remove"]);
    assert_eq!(other.run(&["search", "!tea oolong"]), "");
}

#[test]
fn a_search_that_is_taken_up_again_never_brings_back_a_forgotten_query() {
    let engine = FakeEngine::start(|_| teapots());
    let user = User::new(&engine.config());
    let app = user.serve();
    app.search_view(json!({ "query": "teapot" }));
    let resume = || app.try_call("search", json!({ "query": "teapot", "resumed": true })).0;
    assert_eq!(resume(), 200);
    user.run(&["forget", "--all", "--yes"]);
    assert_eq!(resume(), 404);
}
