//! Engines' own pages: `read-results`, and the calls behind the extension's panel.

use crate::support::*;

const EXTENSION: &str = "chrome-extension://abcdefghijklmnopabcdefghijklmnop";
const BIRDS: [&str; 2] = ["Sandhill cranes nest in marshes", "Common cranes migrate in flocks"];

fn page(titles: &[&str]) -> String {
    let result = |(number, title)| {
        format!("<li><h2><a href=https://site{number}.example/>{title}</a></h2><p>{title}: all that you need to know.")
    };
    titles.iter().enumerate().map(result).collect()
}

fn search(query: &str, titles: &[&str]) -> Value {
    json!({ "url": "https://engine.example/search", "query": query, "html": page(titles) })
}

#[test]
fn a_saved_page_is_read_and_a_bad_one_is_refused() {
    let user = User::new("engines = []");
    let read = |file| ["read-results", "--json", "--url", "https://engine.example/?q=crane", file];
    let file = user.file("page.html", [b"<meta charset=latin1>", page(&BIRDS).as_bytes(), b" Caf\xe9"].concat());
    let results = user.json_lines(&read(&file));
    let content = format!("{}: all that you need to know. Café", BIRDS[1]);
    assert_eq!(results[1..], [json!({ "url": "https://site1.example/", "title": BIRDS[1], "content": content })]);

    let (empty, large) = (user.file("empty.html", "<p>Are you a robot?"), user.file("large.html", vec![b' '; 6 << 20]));
    assert!(user.messages(&read(&empty), "").contains("no results"));
    assert!(user.fail(&read(&large)).contains("larger than 5 MB"));
    assert!(user.fail(&read("missing.html")).contains("missing.html"));
}

#[test]
fn an_engines_page_leaves_no_trace_until_a_click_and_nothing_is_sent() {
    let user = User::new("engines = []");
    let app = user.serve();
    let id = app.call("panel_search", search("vrexilon crane", &BIRDS))["id"].clone();
    assert_eq!(user.files_with("vrexilon"), [""; 0]);

    assert_eq!(app.try_call("panel_open", json!({ "id": id, "url": "https://other.example/" })).0, 404);
    for url in ["https://site0.example/", "https://site1.example/"] {
        app.call("panel_open", json!({ "id": id, "url": url }));
    }
    let visits = user.json_lines(&["export", "--searches"]);
    let urls: Vec<_> = visits.iter().map(|visit| visit["url"].as_str().unwrap()).collect();
    assert_eq!(urls, ["search:?q=vrexilon+crane", "https://site0.example/", "https://site1.example/"]);
    assert_eq!(user.run(&["ledger", "--json"]), "");
}

#[test]
fn a_click_is_private_when_the_results_give_the_query_away() {
    let user = User::new("engines = []");
    let app = user.serve();
    let titles = ["Side effects of this antidepressant", "Dosage for depression", "Treating anxiety disorder with it"];
    let id = app.call("panel_search", search("vrexilon", &titles))["id"].clone();
    app.call("panel_open", json!({ "id": id, "url": "https://site0.example/" }));
    let visits = user.json_lines(&["export", "--searches"]);
    assert_eq!(visits.iter().map(|visit| &visit["private"]).collect::<Vec<_>>(), [true, true]);
}

#[test]
fn a_search_on_a_site_that_is_private_leaves_no_trace() {
    let user = User::new("engines = []");
    let app = user.serve();
    app.call("choose", json!([{ "kind": "site_privacy", "site": "engine.example", "privacy": "never_learn" }]));
    let id = app.call("panel_search", search("crane", &BIRDS))["id"].clone();
    app.call("panel_open", json!({ "id": id, "url": "https://site0.example/" }));
    assert_eq!(user.run(&["export", "--searches"]), "");
}

#[test]
fn a_hint_is_only_ever_offered_and_a_new_mark_withdraws_it() {
    let user = User::new("engines = []\n[privacy]\nhints = 'send'");
    user.import(&sample_history());
    let app = user.serve();
    let library = include_str!("../sample/library.txt").lines().filter_map(|line| line.split_once(" | "));
    let jaguars = library.filter(|(title, _)| title.to_lowercase().contains("jaguar")).enumerate();
    let result = |(n, (title, text))| format!("<li><h2><a href=https://site{n}.example/>{title}</a></h2><p>{text}");
    let html: String = jaguars.map(result).collect();
    let view = app.call("panel_search", json!({ "url": "https://engine.example/", "query": "jaguar", "html": html }));
    assert!(view["offer"].as_str().unwrap().starts_with("jaguar "));

    user.run(&["topics", "mark", "Nature"]);
    let (status, refusal) = app.try_call("panel_accept_hint", json!({ "id": view["id"] }));
    assert!(status == 400 && refusal.to_string().contains("no longer on offer"), "{refusal}");
    assert_eq!(user.run(&["ledger", "--json"]), "");
}

#[test]
fn the_extension_reaches_only_the_panels_own_searches() {
    let engine = FakeEngine::start(|_| vec![result("https://site0.example/", BIRDS[0], "")]);
    let user = User::new(&engine.config());
    let app = user.serve();
    let code = app.call("pairing_code", json!({}))["code"].clone();
    let paired = app.post("pair", json!({ "code": code, "name": "Extension" })).header("origin", EXTENSION);
    let paired: Value = paired.send().unwrap().json().unwrap();
    let call = |name, input| {
        app.post(name, input).header("origin", EXTENSION).bearer_auth(paired["token"].as_str().unwrap()).send().unwrap()
    };
    let id = call("panel_search", search("crane", &BIRDS)).json::<Value>().unwrap()["id"].clone();
    assert_eq!(call("search_update", json!({ "id": id, "revision": 0, "show_private": true })).status(), 404);
    assert_eq!(app.post("panel_search", search("crane", &BIRDS)).send().unwrap().status(), 401);

    let windows = app.search_view(json!({ "query": "crane" }))["id"].clone();
    assert_eq!(call("panel_accept_hint", json!({ "id": windows })).status(), 404);
    call("panel_open", json!({ "id": windows, "url": "https://site0.example/" }));
    assert_eq!(user.run(&["export"]), "");
}
