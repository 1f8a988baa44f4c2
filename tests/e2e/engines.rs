//! Several engines at once, their list, their cool-downs, and `privet doctor`.

use axum::http::StatusCode;
use axum::response::IntoResponse;

use crate::support::*;

const KEY: &str = "zq9secretkey";

fn engine_of(addresses: &'static [&str]) -> FakeEngine {
    FakeEngine::start(move |_| addresses.iter().map(|address| result(address, "Teapots", "How to pour.")).collect())
}

fn limited_engine() -> FakeEngine {
    FakeEngine::replying(|_| (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "3600")]).into_response())
}

fn named(engine: &FakeEngine, name: &str) -> String {
    format!("{}name = \"{name}\"\n", engine.config())
}

#[test]
fn engines_are_fused_and_one_that_fails_is_named() {
    let one = engine_of(&["https://a.example/", "http://www.both.example/pots/?utm_source=one"]);
    let two = engine_of(&["https://b.example/", "https://both.example/pots/"]);
    let limited = limited_engine();
    let user = User::new(&[named(&one, "one"), named(&limited, "limited"), named(&two, "two")].concat());
    let app = user.serve();
    let found = app.search("porcelain teapot");
    let expected = ["https://both.example/pots/", "https://a.example/", "https://b.example/"];
    assert_eq!(column(&found["results"], "url"), expected);
    assert_eq!(
        (&found["results"][0]["engines"], &found["unresponsive_engines"][0][0]),
        (&json!(["one", "two"]), &json!("limited"))
    );

    let failure = &app.search_view(json!({ "query": "glass teapot" }))["failures"][0];
    assert_eq!(failure["own_site"], format!("{}/search?q=glass%20teapot", limited.url));
    assert_eq!((one.take().len(), limited.take().len()), (2, 1));
    assert_eq!(column(&app.search("teapot site:B.example")["results"], "url"), ["https://b.example/"]);
}

#[test]
fn the_filters_in_the_settings_hold_unless_a_search_has_its_own() {
    let engine = engine_of(&[]);
    let user = User::new(&format!("[search]\nlanguage = \"de\"\nsafe = \"strict\"\n{}", engine.config()));
    let app = user.serve();
    app.search("teapot");
    app.search_view(json!({ "query": "teapot", "filters": { "time": "week" } }));
    let filters =
        |request: &Received| ["language", "safesearch", "time_range"].map(|name| request.parameters.get(name).cloned());
    assert_eq!(
        json!(engine.take().iter().map(filters).collect::<Vec<_>>()),
        json!([["de", "2", null], [null, null, "week"]])
    );
}

#[test]
fn pages_that_differ_only_in_a_parameter_stay_apart() {
    const PAGES: &[&str] = &[
        "https://a.example/?sid=1",
        "https://a.example/?sid=2",
        "https://a.example/?code=AB12CD",
        "https://a.example/?code=EF34GH",
        "https://a.example/caf%E9",
        "https://a.example/caf%E8",
    ];
    let found = User::new(&engine_of(PAGES).config()).call("search_json", json!({ "query": "teapot" }));
    assert_eq!(column(&found["results"], "url"), PAGES);
}

#[test]
fn a_cool_down_outlasts_commands_edits_and_tests() {
    let engine = limited_engine();
    let user = User::new(&engine.config());
    user.call("search_json", json!({ "query": "teapot" }));
    user.configure(&named(&engine, "renamed"));
    let app = user.serve();
    assert!(app.search("teapot")["unresponsive_engines"][0][1].as_str().unwrap().contains("minutes"));
    let listed = &app.call("engines", json!({}))["engines"][0];
    assert!(listed["cooling_until"].is_string());
    assert_eq!(app.call("test_engine", json!({ "settings": listed["settings"] }))["failure"], "rate_limited");
    assert_eq!(engine.take().len(), 1);

    app.stop();
    std::fs::write(user.folder.join("pacing.json"), "{").unwrap();
    user.call("search_json", json!({ "query": "teapot" }));
    assert_eq!(engine.take().len(), 1);
}

#[test]
fn the_list_is_changed_and_keys_are_kept_but_never_shown() {
    let (engine, other) = (engine_of(&["https://a.example/"]), engine_of(&[]));
    let user = User::new("engines = []");
    let app = user.serve();
    let change = |change: Value| app.call("change_engines", change)["engines"].take();
    let save = |id: &Value, settings: Value| json!({ "action": "save", "draft": { "id": id, "settings": settings } });
    let entry = |engine: &FakeEngine| json!({ "kind": "searxng", "url": engine.url });

    let keyed = json!({ "kind": "searxng", "url": engine.url, "key": format!(" {KEY}\n"), "name": "" });
    assert_eq!(app.call("test_engine", json!({ "settings": keyed }))["message"], "gave 1 result for “water”");
    change(save(&Value::Null, keyed));
    let list = change(save(&Value::Null, entry(&other)));
    assert_eq!(column(&list, "label"), ["searxng", "searxng 2"]);

    let (status, refusal) = app.try_call("change_engines", save(&list[0]["id"], entry(&other)));
    assert!(status == 400 && refusal["error"].as_str().unwrap().contains("type it again"), "{refusal}");
    let moved = change(json!({ "action": "move", "id": list[0]["id"], "to": 1 }));
    assert_eq!(app.try_call("change_engines", json!({ "action": "remove", "id": list[0]["id"] })).0, 404);
    change(save(&moved[0]["id"], json!({ "kind": "searxng", "url": other.url, "enabled": false })));
    let list = change(save(&moved[1]["id"], json!({ "kind": "searxng", "url": engine.url, "name": "mine" })));
    assert_eq!((&list[1]["has_key"], &list[1]["gets_private_queries"]), (&json!(true), &json!(true)));
    let settings = app.call("change_settings", app.call("settings", json!({})));

    let found = app.search("teapot");
    let requests = engine.take();
    assert!(requests.len() == 2 && other.take().is_empty());
    assert!(requests.iter().all(|request| request.headers["authorization"] == format!("Bearer {KEY}")));
    let (ledger, checkup) = (app.call("ledger", json!({ "show_private": true })), app.call("checkup", json!({})));
    let shown = format!("{list}{settings}{found}{ledger}{checkup}{}{}", user.run(&["export"]), app.stop());
    assert!(!shown.contains(KEY));
    assert_eq!(user.files_with(KEY), ["config.toml"]);
    user.call("change_engines", json!({ "action": "remove", "id": list[1]["id"] }));
    assert!(user.files_with(KEY).is_empty());
}

/// Whether all was well, and the report with single spaces.
fn doctor(mut command: std::process::Command) -> (bool, String) {
    let output = command.output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    (output.status.success(), report.lines().map(|line| privet_model::text::tidy(line) + "\n").collect())
}

#[track_caller]
fn assert_says(report: &str, start: &str, advice: &str) {
    assert!(report.lines().any(|line| line.starts_with(start) && line.contains(advice)), "{report}");
}

#[test]
fn the_doctor_finds_nothing_wrong_whether_or_not_the_app_runs() {
    let engine = engine_of(&["https://a.example/"]);
    let user = User::new(&format!("port = 0\n{}", engine.config()));
    let (is_well, report) = doctor(user.command(&["doctor"]));
    assert!(is_well && report.lines().count() == 5, "{report}");
    let app = user.serve();
    let (is_well, report) = doctor(user.command(&["doctor"]));
    assert!(is_well && report.contains(&app.url), "{report}");

    user.configure(&format!("proxy = 9050\n{}", engine.config()));
    assert_says(&doctor(user.command(&["doctor"])).1, "FAULT settings", "line 1: `proxy`");
    assert_eq!(engine.take_queries(), ["water"; 2]);
}

#[test]
fn the_doctor_says_how_to_mend_each_fault() {
    let engine = FakeEngine::replying(|_| StatusCode::FORBIDDEN.into_response());
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let user =
        User::new(&format!("port = {port}\n{}[[engines]]\nkind = \"local\"\npath = \"no/such\"", engine.config()));
    std::fs::write(user.folder.join("privet.db"), "This is no database. ".repeat(500)).unwrap();
    let mut command = user.command(&["doctor"]);
    command.env("PRIVET_MODEL_DIR", user.scratch.path());
    let (is_well, report) = doctor(command);
    assert!(!is_well);
    assert_says(&report, "ok settings", "config.toml");
    assert_says(&report, "FAULT database", "`privet restore`");
    assert_says(&report, "FAULT language model", "`privet encoder`");
    assert_says(&report, "FAULT engine searxng", "`search.formats`");
    assert_says(&report, "FAULT engine local", "`path`");
    assert_says(&report, "FAULT port", "`--port`");
}

#[test]
fn the_doctor_faults_an_engine_that_finds_nothing() {
    let engine = engine_of(&[]);
    let user = User::new(&format!("port = 0\n{}", engine.config()));
    let (is_well, report) = doctor(user.command(&["doctor"]));
    assert!(!is_well);
    assert_says(&report, "FAULT engine searxng gave 0 results", "Settings › Engines");
    let (_, report) = doctor(user.command(&["doctor", "--report"]));
    assert!(report.contains("language model: Sound\nengine: Faulty\n"), "{report}");
}

#[test]
fn the_doctor_works_on_a_folder_that_privet_cannot_open() {
    let user = User::new("port = 0\nengines = []\n[privacy]\nlevle = 1");
    let (is_well, report) = doctor(user.command(&["doctor"]));
    assert!(!is_well && report.matches("FAULT").count() == 1, "{report}");
    assert_says(&report, "FAULT settings", "line 4: `privacy.levle`");
    assert_says(&report, "ok database", "integrity");
    assert_says(&report, "- engines", "mend the settings");

    user.configure("port = 0\nengines = []");
    let database = rusqlite::Connection::open(user.folder.join("privet.db")).unwrap();
    database.pragma_update(None, "user_version", 999).unwrap();
    assert_says(&doctor(user.command(&["doctor"])).1, "FAULT database", "update Privet");
}

#[test]
fn the_doctors_remedy_for_hidden_damage_works() {
    let user = User::new("port = 0\nengines = []");
    user.run(&["topics", "mark", "Arts"]);
    let file = user.folder.join("privet.db");
    let damage = "CREATE TABLE lost (x); PRAGMA writable_schema = ON; DELETE FROM sqlite_schema WHERE name = 'lost'";
    rusqlite::Connection::open(&file).unwrap().execute_batch(damage).unwrap();
    assert_says(&doctor(user.command(&["doctor"])).1, "FAULT database", "Start Privet again");
    assert_says(&doctor(user.command(&["doctor"])).1, "FAULT database", "was set aside");
    let topics = user.json_lines(&["topics", "list", "--json"]);
    assert_eq!(topics.iter().find(|topic| topic["path"] == "Arts").unwrap()["private"], true);
}
