//! A data folder of each released format, which every later version opens whole.

use std::path::Path;

use crate::support::site::Site;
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
    let mut ledger = user.call("ledger", shown.clone())["entries"].clone();
    ledger.as_array_mut().unwrap().iter_mut().for_each(|entry| _ = entry.as_object_mut().unwrap().remove("why"));
    json!({
        "bangs": user.run(&["bangs", "find", "teas"]),
        "visits": visits,
        "choices": user.call("choices", shown),
        "ledger": ledger,
        "watched": watched,
        "browsers": user.call("paired_browsers", json!({})),
        "level": user.call("settings", json!({}))["privacy"]["level"],
    })
}

/// Without the fields that were added after `earlier` was written.
fn with_fields_of(earlier: &Value, now: &Value) -> Value {
    match (earlier, now) {
        (Value::Object(fields), _) => fields.iter().map(|(key, old)| (key, with_fields_of(old, &now[key]))).collect(),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).map(|(old, new)| with_fields_of(old, new)).collect()
        }
        _ => now.clone(),
    }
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

fn user_of(version: u32) -> User {
    let user = User::new("engines = []");
    for file in std::fs::read_dir(fixture(version).join("data")).unwrap().flatten() {
        std::fs::copy(file.path(), user.folder.join(file.file_name())).unwrap();
    }
    user
}

#[test]
fn the_first_search_after_an_upgrade_is_personalized() {
    let (user, engine) = (user_of(1), library_engine());
    user.configure(&engine.config());
    let found = user.json_lines(&["search", "--json", "jaguar"]).remove(0);
    assert!(column(&found["results"], "title")[0].contains("largest cat"), "{found}");
}

#[test]
fn a_private_page_that_an_earlier_forget_left_without_words_stays_private() {
    let user = user_of(2);
    let db = rusqlite::Connection::open(user.folder.join("privet.db")).unwrap();
    let sql = "UPDATE pages SET title = '', certainty = 0.99 WHERE title = 'Sourdough for beginners' RETURNING id, url";
    let (page, url): (u32, String) = db.query_row(sql, [], |row| row.try_into()).unwrap();
    db.execute_batch(&format!("DELETE FROM texts WHERE page = {page}; DELETE FROM vectors WHERE page = {page}"))
        .unwrap();
    drop(db);
    let visit = user.json_lines(&["export"]).into_iter().find(|visit| visit["url"] == url).unwrap();
    assert_eq!(visit["private"], true);
}

#[test]
fn every_format_opens_whole() {
    for version in 1..=current_version() {
        let user = user_of(version);
        let expected: Value =
            serde_json::from_slice(&std::fs::read(fixture(version).join("contents.json")).unwrap()).unwrap();
        user.import(&[forgotten_visit()]);
        assert_eq!(with_fields_of(&expected, &contents(&user)), expected, "format {version}");
        assert_eq!(
            user.json_lines(&["search", "--json", "sourdough"])[0]["history"][0]["title"],
            "Sourdough for beginners"
        );

        let restored = User::new("engines = []");
        restored.feed(&["restore", fixture(version).join("backup").to_str().unwrap()], "a fixture's passphrase");
        let restored = with_fields_of(&expected, &contents(&restored));
        for part in ["visits", "ledger", "bangs"] {
            assert_eq!(restored[part], expected[part], "{part} in the backup of format {version}");
        }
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
    user.run(&[
        "bangs",
        "import",
        &user.file("bang.js", r#"[{"s":"Teas","t":"tea","u":"https://tea.example/?q={{{s}}}"}]"#),
    ]);
    for (title, time) in [
        ("Tide tables", "2026-12-02T10:00:00Z"),
        ("Walks by the sea", "2026-12-03T10:00:00Z"),
        ("(1) Walks by the sea", "2026-12-04T10:00:00Z"),
    ] {
        user.import(&[json!({ "url": "https://coast.example/", "title": title, "time": time })]);
    }
    let app = user.serve();
    app.call("not_private", json!({ "matter": { "url": "https://coast.example/" }, "whole_site": true }));
    let page = app.call("find_pages", json!({ "words": "crumble", "show_private": false }))[0]["fingerprint"].clone();
    let choices = json!([
        { "kind": "site_privacy", "site": "club.example", "privacy": "never_learn" },
        { "kind": "site_privacy", "site": "127.0.0.1", "privacy": "ordinary" },
        { "kind": "site_rank", "site": "noisy.example", "rank": "block" },
        { "kind": "private_word", "word": "plimsoll", "private": true },
        { "kind": "own_topic", "name": "Move", "examples": ["flats in Lisbon"] },
        { "kind": "private_page", "page": page, "private": true },
        { "kind": "page_topic", "page": page, "topic": "Arts" },
        { "kind": "bang", "name": "zoo", "address": "https://zoo.example/?q={q}" },
    ]);
    app.call("choose", choices);
    let view = app.search_view(json!({ "query": "jaguar", "filters": { "time": "year" } }));
    app.call("open_result", json!({ "id": view["id"], "url": view["pages"][0][0]["url"] }));
    let code = app.call("pairing_code", json!({}))["code"].clone();
    app.post("pair", json!({ "code": code, "name": "A browser" })).header("origin", &app.url).send().unwrap();
    app.stop();
    let item = "<item><title>A crusty rye loaf</title><link>https://posts.example/rye</link></item>";
    let site = Site::start(&[(
        "/feed",
        &format!("<rss version=\"2.0\"><channel><title>Baking</title>{item}</channel></rss>"),
    )]);
    user.run(&["watch", "add", &format!("{}/feed", site.url)]);
    user.run(&["watch", "check"]);
    user.configure("engines = []\n\n[privacy]\nlevel = 3\n");

    std::fs::create_dir(&to).expect("a released fixture never changes");
    std::fs::create_dir(to.join("data")).unwrap();
    user.feed(&["backup", to.join("backup").to_str().unwrap()], "a fixture's passphrase");
    std::fs::write(to.join("contents.json"), serde_json::to_string_pretty(&contents(&user)).unwrap()).unwrap();
    for name in ["privet.db", "decisions.json", "config.toml"] {
        std::fs::copy(user.folder.join(name), to.join("data").join(name)).unwrap();
    }
}
