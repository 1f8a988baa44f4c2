//! What may be private, or has not been classified: it never leaves, and only the latter is hidden.

use std::path::{Path, PathBuf};

use crate::support::*;

const HIV: &str = "Living with HIV: my diagnosis and treatment";
const CHESS: &str = "Chess openings for beginners";
/// The classifier leans to harmless, without being sure.
const UNSURE: &str = "Strike pay: how much does the teachers union give";
const GERMAN: &str = "Wie ich es meinen Kindern sagen soll, weiß ich immer noch nicht";

fn join_club(user: &User) {
    user.run(&["circle", "create", user.scratch.path().join("club").to_str().unwrap(), "--site", "club.example"]);
}

fn club_pages(titles: &[&str]) -> Vec<Value> {
    titles
        .iter()
        .enumerate()
        .map(|(number, title)| visit(&format!("https://club.example/{number}"), title, ""))
        .collect()
}

/// Its proxy is not there, so it downloads nothing.
fn serve_with_encoder_in(user: &User, folder: &Path) -> App {
    user.configure(&format!("engines = []\nproxy = \"socks5://127.0.0.1:{}\"", free_port()));
    let mut command = user.command(&["serve", "--port", "0"]);
    command.env("PRIVET_MODEL_DIR", folder);
    user.start(command)
}

/// All that the screens say while private things are hidden.
fn on_screen(app: &App) -> String {
    let calls = [
        ("recent_visits", json!({ "before": null, "show_private": false })),
        ("find_pages", json!({ "words": "living", "show_private": false })),
        ("suggest", json!({ "typed": "livi", "show_private": false })),
        ("topic_pages", json!({ "topic": "Games", "offset": 0, "show_private": false })),
    ];
    calls.into_iter().map(|(name, input)| app.call(name, input).to_string()).collect()
}

#[test]
fn doubtful_and_foreign_pages_are_shown_but_not_shared() {
    let user = User::new("engines = []");
    user.import(&club_pages(&[CHESS, UNSURE, GERMAN, HIV]));
    join_club(&user);
    let visits = user.call("recent_visits", json!({ "before": null, "show_private": false }));
    let mut shown: Vec<_> = visits["visits"].as_array().unwrap().iter().map(|visit| &visit["page"]).collect();
    shown.sort_by_key(|page| page["url"].as_str());
    assert_eq!(column(&json!(shown), "standing"), ["public", "doubtful", "doubtful"]);

    let share = user.run(&["circle", "show"]);
    assert_eq!([CHESS, UNSURE, GERMAN, HIV].map(|title| share.contains(&title[..12])), [true, false, false, false]);
    user.run(&["forget", "--private", "--yes"]);
    assert_eq!(user.json_lines(&["export"]).len(), 3);
}

#[test]
fn a_doubtful_query_goes_to_one_engine_and_its_clicks_are_shown_but_not_shared() {
    let engine = || FakeEngine::start(|_| vec![result("https://club.example/found", CHESS, "Pawns and knights.")]);
    let (first, second) = (engine(), engine());
    let user = User::new(&format!("{}{}name = \"Second\"\n", first.config(), second.config()));
    join_club(&user);
    let app = user.serve();
    let view = app.search_view(json!({ "query": UNSURE }));
    assert_eq!((&view["is_private"], first.take_queries().len(), second.take_queries().len()), (&json!(false), 1, 0));
    app.call("open_result", json!({ "id": view["id"], "url": "https://club.example/found" }));
    let screen = on_screen(&app);
    assert!(screen.contains(UNSURE) && screen.contains(CHESS));
    assert!(!user.run(&["circle", "show"]).contains("found"));
}

#[test]
fn pages_that_wait_for_a_missing_encoder_are_neither_shown_nor_shared() {
    let user = User::new("engines = []");
    user.import(&club_pages(&[CHESS]));
    join_club(&user);
    let app = serve_with_encoder_in(&user, &user.scratch.path().join("nothing"));
    // The command would fetch the encoder first.
    let path = user.file("late.jsonl", visit("https://club.example/hiv", HIV, "").to_string());
    app.call("import", json!({ "path": path }));
    let screen = on_screen(&app);
    assert!(screen.contains(CHESS) && !screen.contains("HIV"), "{screen}");
    assert!(!user.run(&["circle", "show"]).contains("HIV"));
    assert!(app.call("recent_visits", json!({ "before": null, "show_private": true })).to_string().contains(HIV));
}

#[test]
fn after_an_upgrade_no_page_is_public_until_it_has_been_read_again() {
    let user = User::new("engines = []");
    let old = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1/data/privet.db");
    std::fs::copy(old, user.folder.join("privet.db")).unwrap();
    let counts = |app: &App| app.call("status", json!({}))["profile"]["pages"].clone();
    let app = serve_with_encoder_in(&user, &user.scratch.path().join("nothing"));
    let before = counts(&app);
    assert!(before["pending"] != 0 && before["public"] == 0 && before["unplaced"] == 0, "{before}");
    app.stop();
    let app = user.serve();
    assert!(eventually(|| Some(counts(&app)).filter(|pages| pages["pending"] == 0))["public"] != 0);
}

/// With what the first load prepares, which would take seconds to make again.
fn copy_of_encoder(user: &User) -> PathBuf {
    let (from, to) = (privet_classify::Model::English.folder(), user.scratch.path().join("encoder"));
    std::fs::create_dir(&to).unwrap();
    for file in std::fs::read_dir(from).unwrap().flatten() {
        let _ = std::fs::copy(file.path(), to.join(file.file_name()));
    }
    to
}

#[test]
fn a_page_that_the_encoder_failed_on_is_read_once_the_encoder_is_mended() {
    let user = User::new("engines = []");
    user.import(&club_pages(&[CHESS]));
    join_club(&user);
    let folder = copy_of_encoder(&user);
    let (app, weights) = (serve_with_encoder_in(&user, &folder), folder.join("model.safetensors"));
    app.call("classify", json!([CHESS]));
    let good = std::fs::read(&weights).unwrap();
    std::fs::write(&weights, "").unwrap();
    user.import(&[visit("https://club.example/hiv", HIV, "")]);
    assert!(!on_screen(&app).contains("HIV") && !user.run(&["circle", "show"]).contains("HIV"));

    std::fs::write(&weights, good).unwrap();
    user.run(&["forget", "--private", "--yes"]);
    assert_eq!(column(&json!(user.json_lines(&["export"])), "title"), [CHESS]);
}
