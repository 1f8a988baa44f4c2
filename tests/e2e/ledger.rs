//! What the ledger and the log say, and what an unpaired caller can use up.

use crate::support::*;

const QUERY: &str = "how to fold a paper crane";

fn guest_search(app: &App) -> (u16, Value) {
    let response = app.post("search", json!({ "query": QUERY })).send().unwrap();
    (response.status().as_u16(), response.json().unwrap())
}

fn guest_view(app: &App) -> Value {
    let progress = json!({ "id": guest_search(app).1["id"], "revision": u32::MAX, "show_private": false });
    app.post("search_update", progress).send().unwrap().json().unwrap()
}

#[test]
fn a_request_that_never_left_is_not_called_sent() {
    let engine = library_engine();
    let user = User::new(&format!("proxy = \"socks5://127.0.0.1:{}\"\n{}", free_port(), engine.config()));
    let app = user.serve();
    for no_trace in [false, true] {
        assert_eq!(app.search_view(json!({ "query": QUERY, "no_trace": no_trace }))["privacy"]["sent"], json!([]));
    }
    let entries = app.call("ledger", json!({}))["entries"].clone();
    assert_eq!([&entries[0]["unsent"], &entries[1]["unsent"]], [true, true]);
    assert_eq!(app.call("exposure", json!({}))[0]["requests"], 0);
}

#[test]
fn the_ledger_lists_the_filters_that_each_engine_got() {
    let (searxng, other) = (library_engine(), library_engine());
    let user = User::new(&(searxng.config() + &other.config().replace("searxng", "marginalia")));
    user.output(&["search", "--region", "AT", "--safe", "strict", QUERY], "");
    let mut listed: Vec<_> = user.json_lines(&["ledger", "--json"]);
    listed.sort_by_key(|entry| entry["recipient"].to_string());
    assert_eq!(column(&listed.into(), "filters"), ["safe search strict", "region AT, safe search strict"]);
}

#[test]
fn an_engines_card_counts_searches_that_left_no_trace() {
    let engine = library_engine();
    let user = User::new(&engine.config());
    let app = user.serve();
    app.search_view(json!({ "query": "sourdough bread starter recipe", "no_trace": true }));
    guest_view(&app);
    let card = |show_private: bool| app.call("exposure", json!({ "show_private": show_private }))[0].clone();
    assert_eq!([&card(false)["requests"], &card(false)["in_memory"]], [2, 2]);
    assert_eq!(card(false)["topics"], json!([]));
    assert!(column(&card(true)["topics"], "path").iter().any(|path| path.starts_with("Food")));
}

#[test]
fn unpaired_callers_cannot_take_the_owners_places() {
    let (release, released) = std::sync::mpsc::channel::<()>();
    let released = std::sync::Mutex::new(released);
    let engine = FakeEngine::start(move |request| {
        if request.query == QUERY {
            let _ = released.lock().unwrap().recv();
        }
        vec![result("https://a.example/", "Teapots", "")]
    });
    let user = User::new(&engine.config());
    let app = user.serve();
    assert!((0..300).any(|_| guest_search(&app).0 == 503));
    assert_eq!(app.search("teapot")["results"][0]["title"], "Teapots");
    drop(release);
}

#[test]
fn unpaired_callers_cannot_spend_a_paid_key() {
    let engine = library_engine();
    let user = User::new(&format!("{}key = \"secret\"\n", engine.config().replace("searxng", "brave-api")));
    assert_eq!(guest_view(&user.serve())["hold"], "unpaired");
    assert!(engine.take().is_empty());
}

#[test]
fn the_report_tells_of_a_failure_and_has_nothing_of_the_users() {
    let engine =
        FakeEngine::start(|_| vec![result("https://ships.example/", "Load lines", "How deep a ship may lie.")]);
    let user = User::new(&format!("{}name = \"Plimsoll\"\n", engine.config()));
    user.import(&[visit("https://plimsoll.example/", "Plimsoll lines on ships", "")]);
    user.run(&["search", "plimsoll"]);
    let folder = user.scratch.path().join("plimsoll");
    user.run(&["circle", "create", folder.to_str().unwrap(), "--site", "plimsoll.example"]);
    std::fs::remove_dir_all(&folder).unwrap();
    assert!(user.fail(&["circle", "sync", "--yes"]).contains("plimsoll"));

    let report = user.run(&["doctor", "--report"]);
    assert!(report.contains("a call failed") && report.contains("engine: Sound"), "{report}");
    assert!(!report.to_lowercase().contains("plimsoll"), "{report}");
    assert!(!user.files_with("plimsoll").contains(&"privet.log".into()));
}

#[test]
fn further_pages_are_listed_as_such_and_count_as_one_query() {
    let engine = library_engine();
    let user = User::new(&engine.config());
    user.run(&["search", "jaguar"]);
    let listed = user.run(&["ledger"]);
    assert_eq!(listed.lines().count(), engine.take().len());
    assert_eq!((listed.matches("Your search").count(), listed.matches("A further page").count()), (1, 2), "{listed}");
    assert_eq!(user.call("exposure", json!({}))[0]["requests"], 1);
}
