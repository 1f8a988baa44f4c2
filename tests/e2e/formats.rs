//! A data folder of each released format, which every later version opens whole.

use std::path::Path;

use crate::support::*;

fn fixture(version: u32) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/formats/{version}"))
}

/// What the user stored, without what a later classifier or clock may change.
fn contents(user: &User) -> Value {
    let shown = json!({ "show_private": true });
    let mut visits = user.json_lines(&["export"]);
    let derived = ["topics", "private", "private_by", "marks"];
    visits
        .iter_mut()
        .for_each(|visit| visit.as_object_mut().unwrap().retain(|key, _| !derived.contains(&key.as_str())));
    let mut watched = user.call("watched_sites", shown.clone());
    for site in watched.as_array_mut().unwrap() {
        site.as_object_mut().unwrap().retain(|key, _| ["url", "checked", "trouble", "private"].contains(&key.as_str()));
    }
    json!({
        "visits": visits,
        "choices": user.call("choices", shown.clone()),
        "ledger": user.call("ledger", shown)["entries"],
        "watched": watched,
        "browsers": user.call("paired_browsers", json!({})),
        "level": user.call("settings", json!({}))["privacy"]["level"],
    })
}

fn forgotten_visit() -> Value {
    json!({ "url": "https://forgotten.example/", "title": "Gone", "time": "2026-12-01T10:00:00Z" })
}

fn current_version() -> u32 {
    let user = User::new("engines = []");
    user.run(&["export"]);
    let db = rusqlite::Connection::open(user.folder.join("privet.db")).unwrap();
    db.pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
}

#[test]
fn every_format_opens_whole() {
    for version in 1..=current_version() {
        let user = User::new("engines = []");
        for file in std::fs::read_dir(fixture(version).join("data")).unwrap().flatten() {
            std::fs::copy(file.path(), user.folder.join(file.file_name())).unwrap();
        }
        let expected: Value =
            serde_json::from_slice(&std::fs::read(fixture(version).join("contents.json")).unwrap()).unwrap();
        user.import(&[forgotten_visit()]);
        assert_eq!(contents(&user), expected, "format {version}");
        assert_eq!(
            user.json_lines(&["search", "--json", "sourdough"])[0]["history"][0]["title"],
            "Sourdough for beginners"
        );

        let restored = User::new("engines = []");
        restored.feed(&["restore", fixture(version).join("backup").to_str().unwrap()], "a fixture's passphrase");
        assert_eq!(contents(&restored)["visits"], expected["visits"], "backup of format {version}");
    }
}

/// Run once for each new format: `cargo test --test e2e -- --ignored write_the_fixture`.
#[test]
#[ignore = "writes into tests/formats"]
fn write_the_fixture_of_the_current_format() {
    let (engine, to) = (library_engine(), fixture(current_version()));
    let user = User::new(&engine.config());
    user.import(&[sample_history(), vec![forgotten_visit()]].concat());
    user.run(&["forget", "--site", "forgotten.example"]);
    user.run(&["topics", "mark", "Sports", "--sensitivity", "0.5"]);
    let app = user.serve();
    let page = app.call("find_pages", json!({ "words": "crumble", "show_private": false }))[0]["fingerprint"].clone();
    let choices = json!([
        { "kind": "site_privacy", "site": "club.example", "privacy": "never_learn" },
        { "kind": "site_rank", "site": "noisy.example", "rank": "block" },
        { "kind": "private_word", "word": "plimsoll", "private": true },
        { "kind": "own_topic", "name": "Move", "examples": ["flats in Lisbon"] },
        { "kind": "private_page", "page": page, "private": true },
        { "kind": "page_topic", "page": page, "topic": "Arts" },
        { "kind": "bang", "name": "zoo", "address": "https://zoo.example/?q={q}" },
    ]);
    app.call("choose", choices);
    let view = app.search_view(json!({ "query": "jaguar" }));
    app.call("open_result", json!({ "id": view["id"], "url": view["pages"][0][0]["url"] }));
    let code = app.call("pairing_code", json!({}))["code"].clone();
    app.post("pair", json!({ "code": code, "name": "A browser" })).header("origin", &app.url).send().unwrap();
    app.stop();
    user.run(&["watch", "add", "http://127.0.0.1:9/events"]);
    user.configure("engines = []\n\n[privacy]\nlevel = 3\n");

    std::fs::create_dir(&to).expect("a released fixture never changes");
    std::fs::create_dir(to.join("data")).unwrap();
    user.feed(&["backup", to.join("backup").to_str().unwrap()], "a fixture's passphrase");
    std::fs::write(to.join("contents.json"), serde_json::to_string_pretty(&contents(&user)).unwrap()).unwrap();
    for name in ["privet.db", "decisions.json", "config.toml"] {
        std::fs::copy(user.folder.join(name), to.join("data").join(name)).unwrap();
    }
}
