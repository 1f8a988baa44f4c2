//! Marks and rules do what was asked, and take nothing else off.

use crate::support::*;

fn is_private(app: &App, text: &str) -> bool {
    app.call("classify", json!([text]))[0]["private"] == true
}

#[test]
fn an_own_topic_grows_under_its_name_and_shrinks_only_by_an_edit() {
    let user = User::new("engines = []");
    let app = user.serve();
    let topic = |examples: Value| json!({ "kind": "own_topic", "name": "Plans", "examples": examples });
    let privacy = || ["sailing boats", "chess openings"].map(|text| is_private(&app, text));
    app.call("choose", json!([topic(json!(["sailing boats"]))]));
    let undo = app.call("choose", json!([topic(json!(["chess openings"]))]));
    assert_eq!(privacy(), [true, true]);
    app.call("choose", undo);
    assert_eq!(privacy(), [true, false]);
    let undo = app.call("choose", json!([topic(Value::Null), topic(json!(["chess openings"]))]));
    assert_eq!(privacy(), [false, true]);
    app.call("choose", undo);
    assert_eq!(privacy(), [true, false]);
}

#[test]
fn own_topics_and_site_rules_are_set_on_the_command_line() {
    let user = User::new("engines = []");
    user.run(&["topics", "own", "add", "Plans", "sailing boats"]);
    user.run(&["topics", "own", "add", "Plans", "chess"]);
    assert_eq!(user.run(&["topics", "own", "list"]), "Plans: sailing boats; chess\n");
    user.run(&["topics", "own", "add", "Plans", "--replace", "kites"]);
    assert_eq!(user.run(&["topics", "own", "list"]), "Plans: kites\n");
    user.run(&["topics", "own", "remove", "Plans"]);
    assert!(user.fail(&["topics", "own", "remove", "Plans"]).contains("no such topic"));

    assert!(user.messages(&["sites", "block"], "a.example\nMy list\n@*://a.example/ok/*").contains("Line 2 "));
    user.run(&["sites", "pin", "b.example"]);
    user.run(&["sites", "remove", "WWW.a.example"]);
    assert_eq!(user.run(&["sites", "list"]), "block  @*://a.example/ok/*\npin    b.example\n");
    assert!(user.fail(&["sites", "block", "com"]).contains("no rule was saved"));
}

#[test]
fn a_new_sensitivity_keeps_the_exceptions_below_it() {
    let user = User::new("engines = []");
    let opera =
        || user.json_lines(&["topics", "list", "--json"]).into_iter().find(|topic| topic["path"] == "Arts/Music/Opera");
    user.run(&["topics", "mark", "Arts"]);
    user.run(&["topics", "unmark", "Arts/Music"]);
    user.run(&["topics", "mark", "Arts", "--sensitivity", "0.5"]);
    assert_eq!(opera().unwrap()["private"], false);
    user.run(&["topics", "mark", "Arts"]);
    assert_eq!(opera().unwrap()["private"], true);
}

#[test]
fn rules_on_private_sites_and_results_are_not_listed_openly() {
    let engine = FakeEngine::start(|_| vec![result("https://forum.clinic.example/", "Chess openings", "Gambits.")]);
    let user = User::new(&engine.config());
    user.import(&[visit("https://www.help.example/", "Living with HIV: diagnosis and treatment", "")]);
    let app = user.serve();
    let pin =
        |site: &str, private: bool| json!({ "kind": "site_rank", "site": site, "rank": "pin", "private": private });
    let secret = json!({ "kind": "site_privacy", "site": "club.example", "privacy": "private" });
    let pins = [("clinic.example", true), ("help.example", false), ("club.example", false), ("tea.example", false)];
    app.call("choose", pins.map(|(site, private)| pin(site, private)).into_iter().chain([secret]).collect());
    assert_eq!(column(&app.call("choices", json!({ "show_private": false })), "site"), ["tea.example"]);
    assert_eq!(column(&app.call("choices", json!({ "show_private": true })), "site").len(), 5);

    let view = app.search_view(json!({ "query": "chess openings" }));
    assert!(!view["pages"].to_string().contains("pin"), "{view}");
    let shown = app.call("search_update", json!({ "id": view["id"], "revision": 0, "show_private": true }));
    assert_eq!(shown["pages"][0][0]["rule"]["subject"], "clinic.example");
    app.call("open_result", json!({ "id": view["id"], "url": "https://forum.clinic.example/" }));
    assert!(user.json_lines(&["export"]).iter().map(|visit| &visit["private"]).eq([true, true].iter()));
}

#[test]
fn a_public_suffix_is_refused_wherever_a_site_is_typed() {
    let user = User::new("engines = []");
    let circle = user.scratch.path().join("circle");
    let refused = |arguments: &[&str]| assert!(user.fail(arguments).contains("many unrelated sites"), "{arguments:?}");
    for suffix in [".com", "co.uk", "github.io"] {
        refused(&["forget", "--yes", "--site", suffix]);
        refused(&["circle", "create", circle.to_str().unwrap(), "--site", suffix]);
        refused(&["call", "change_settings", &json!({ "browser": { "sites": [suffix] } }).to_string()]);
        refused(&[
            "call",
            "choose",
            &json!([{ "kind": "site_privacy", "site": suffix, "privacy": "ordinary" }]).to_string(),
        ]);
    }
    refused(&["call", "choose", r#"[{ "kind": "site_rank", "site": "com", "rank": "block" }]"#]);
    user.call("choose", json!([{ "kind": "site_privacy", "site": "blogspot.com", "privacy": "private" }]));
}

#[test]
fn a_suffix_in_the_settings_file_opens_but_nothing_vouches_for_it() {
    let user = User::new("engines = []\n[browser]\nsites = [\".com\"]\nhttps = true");
    let app = user.serve();
    let setup = app.call("browser_setup", json!({}));
    assert_eq!(setup["authority"], Value::Null);
    assert!(!http().get(setup["listed_pac"].as_str().unwrap()).send().unwrap().text().unwrap().contains("\"com\""));
    app.call("change_settings", json!({ "browser": { "sites": ["com", "a.example"] } }));
    assert!(app.call("browser_setup", json!({}))["authority"].is_object());
    assert!(!std::fs::read_to_string(user.folder.join("authority.json")).unwrap().contains("\"com\""));
}

#[test]
fn first_run_without_a_display_downloads_nothing_before_it_has_offered_the_proxy() {
    let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let user =
        User::new(&format!("engines = []\nport = {}\nproxy = \"http://{}\"", free_port(), proxy.local_addr().unwrap()));
    let mut command = user.command(&[]);
    command.env("PRIVET_MODEL_DIR", user.scratch.path().join("models"));
    let app = user.start(command);
    app.search("chess");
    assert_eq!(app.call("status", json!({}))["profile"]["encoder"]["state"], "missing");
    app.stop();
    proxy.set_nonblocking(true).unwrap();
    assert!(proxy.accept().is_err());
}
