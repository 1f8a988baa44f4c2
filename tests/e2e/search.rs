//! The main job: import, search, get one's own meaning first, and see what was sent.

use crate::support::*;

fn reader() -> (FakeEngine, User) {
    let engine = library_engine();
    let user = User::new(&engine.config());
    user.import(&sample_history());
    (engine, user)
}

fn urls(view: &Value) -> Vec<&str> {
    view["pages"].as_array().unwrap().iter().flat_map(|page| column(page, "url")).collect()
}

#[test]
fn a_reader_gets_their_own_meaning_first_and_sees_what_was_sent() {
    let (engine, user) = reader();
    let found = user.json_lines(&["search", "--json", "--hint", "jaguar"]).remove(0);
    let first = found["results"][0]["content"].as_str().unwrap();
    assert!(["cat", "Cubs"].iter().any(|word| first.contains(word)), "{found}");
    let sent: Vec<_> = engine.take().into_iter().map(|request| request.query).collect();
    assert_eq!(column(&found["privacy"]["sent"], "query"), sent);
    let (hinted, plain) = sent.split_last().unwrap();
    assert!(plain.iter().all(|query| query == "jaguar") && hinted.starts_with("jaguar "), "{found}");
    let ledger: Value = user.json_lines(&["ledger", "--json"]).into_iter().rev().collect();
    assert_eq!(column(&ledger, "text"), sent);
}

#[test]
fn a_stranger_keeps_the_engines_order_and_sends_no_hint() {
    let engine = library_engine();
    let found = User::new(&engine.config()).json_lines(&["search", "--json", "jaguar"]).remove(0);
    assert_eq!(found["results"][0]["title"], "Jaguar F-Type road test");
    assert_eq!(engine.take_queries(), ["jaguar"]);
}

#[test]
fn a_chosen_result_comes_first_until_it_is_taken_back() {
    let engine = library_engine();
    let user = User::new(&engine.config());
    let app = user.serve();
    let guitar = "https://the-fender-jaguar-guitar.example/";
    let view = app.search_view(json!({ "query": "jaguar" }));
    app.call("open_result", json!({ "id": view["id"], "url": guitar }));

    let view = app.search_view(json!({ "query": "Jaguar" }));
    assert_eq!((urls(&view)[0], &view["pages"][0][0]["why"]), (guitar, &json!("You chose this before")));
    app.call("reject_result", json!({ "id": view["id"], "url": guitar, "rejected": true }));
    assert_eq!(urls(&app.search_view(json!({ "query": "jaguar" }))).last(), Some(&guitar));
    assert!(
        app.call("topics", json!({})).as_array().unwrap().iter().all(|topic| topic["support"].as_f64() < Some(0.001))
    );
}

#[test]
fn page_two_repeats_nothing_and_back_sends_nothing() {
    // Each page starts with the last two results of the one before.
    let engine = FakeEngine::start(|request| {
        let numbers = 4 * request.page..4 * request.page + 6;
        numbers.map(|number| result(&format!("https://fold.example/{number}"), "Folding a paper crane", "")).collect()
    });
    let user = User::new(&engine.config());
    user.import(&sample_history());
    let app = user.serve();
    let first = app.search_view(json!({ "query": "how to fold a paper crane" }));
    let progress = json!({ "id": first["id"], "revision": u32::MAX, "show_private": false });
    app.call("search_more", progress.clone());
    let both = app.call("search_update", progress.clone());
    let mut all = urls(&both);
    all.sort_unstable();
    all.dedup();
    assert_eq!((all.len(), urls(&both).len(), &both["pages"][0]), (10, 10, &first["pages"][0]));
    assert_eq!(engine.take().last().unwrap().page, 2);
    assert_eq!(app.call("search_update", progress), both);
    assert!(engine.take().is_empty());
}

#[test]
fn site_rules_and_bangs_stay_on_this_machine() {
    let engine = library_engine();
    let user = User::new(&engine.config());
    let app = user.serve();
    let rank = |site: &str, rank: &str| json!({ "kind": "site_rank", "site": format!("{site}.example"), "rank": rank });
    let bang = json!({ "kind": "bang", "name": "!Zoo", "address": "https://zoo.example/?q={q}" });
    let rules = [
        rank("jaguar-f-type-road-test", "block"),
        rank("the-fender-jaguar-guitar", "pin"),
        rank("buying-a-used-jaguar-saloon", "lower"),
        bang,
    ];
    let undo = app.call("choose", json!(rules));
    let found = app.search("jaguar");
    let titles = column(&found["results"], "title");
    assert_eq!((titles.len(), titles[0], titles[8]), (9, "The Fender Jaguar guitar", "Buying a used Jaguar saloon"));
    assert_eq!(
        app.search("big cats !ZOO")["redirect"].as_str().unwrap().replace("%20", "+"),
        "https://zoo.example/?q=big+cats"
    );
    assert_eq!(engine.take_queries(), ["jaguar"]);
    app.call("choose", undo);
    assert_eq!(app.search("jaguar")["results"][0]["title"], "Jaguar F-Type road test");
}

#[test]
fn without_the_encoder_search_works_and_says_so() {
    let engine = library_engine();
    let user = User::new(&engine.config());
    let output = user.command(&["search", "jaguar"]).env("PRIVET_MODEL_DIR", user.scratch.path()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).starts_with(" 1. Jaguar F-Type road test"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("Not personalized"));
}

#[test]
fn the_demo_runs_offline_and_leaves_nothing() {
    let proxy = format!("socks5://127.0.0.1:{}", free_port());
    let user = User::new(&format!("engines = []\nproxy = \"{proxy}\""));
    let temporary = user.scratch.path().join("temporary");
    std::fs::create_dir(&temporary).unwrap();
    std::fs::write(user.folder.join("token"), "").unwrap();
    let mut command = user.command(&["demo"]);
    command.env("TMPDIR", &temporary);
    let mut app = user.start(command);
    let demo = std::fs::read_dir(&temporary).unwrap().next().unwrap().unwrap().path();
    app.token = std::fs::read_to_string(demo.join("data/token")).unwrap();
    assert_eq!(app.call("settings", json!({}))["proxy"], proxy, "it would carry the encoder's download");
    for (query, meaning) in [("jaguar", "wildlife-atlas"), ("swift", "fieldnotes"), ("rust", "codebook")] {
        let found = app.search(query);
        assert!(found["results"][0]["url"].as_str().unwrap().contains(meaning), "{found}");
    }
    let pages = |query: &str, show_private: bool| {
        app.call("find_pages", json!({ "words": query, "show_private": show_private })).as_array().unwrap().len()
    };
    assert!(
        ["migraine", "debt", "surprise party"].iter().all(|query| pages(query, false) == 0 && pages(query, true) > 0)
    );
    let (lists, calendar) =
        (app.call("recommendations", json!({})), app.call("calendar", json!({ "show_private": false })));
    for list in [&lists["next"], &lists["liked"], &calendar["events"], &calendar["changes"]] {
        assert!(!list.as_array().unwrap().is_empty(), "{lists} {calendar}");
    }
    let sent = app.call("ledger", json!({ "show_private": true })).to_string();
    assert!(sent.contains("crane") && !sent.contains(".example"), "the made-up sites are never asked: {sent}");
    let found = app.search("mercury");
    assert!(found["results"][0]["content"].as_str().unwrap().contains("planet"), "{found}");
    let document = app.call("read_document", json!({ "url": found["results"][0]["url"] }));
    assert_eq!(document["title"], found["results"][0]["title"]);
    assert!(app.stop().contains("/pair#"));
    assert!(!demo.exists());
}

#[test]
fn completions_and_man_pages_know_the_commands() {
    let user = User::new("engines = []");
    assert!(["bash", "zsh", "fish"].iter().all(|shell| user.run(&["completions", shell]).contains("this-device-only")));
    user.run(&["man", user.scratch.path().to_str().unwrap()]);
    assert!(std::fs::read_to_string(user.scratch.path().join("privet-forget.1")).unwrap().contains("since"));
}

#[test]
fn mistakes_are_named() {
    let user = User::new("engines = []");
    assert!(user.fail(&["search", " "]).contains("the query is empty"));
    assert!(user.fail(&["search", &"a ".repeat(2_000)]).contains("at most 2000"));
    assert!(user.fail(&["topics", "mark", "opera house party"]).contains("there is no topic"));
    assert!(user.fail(&["topics", "mark", "Arts", "--sensitivity", "7"]).contains("--sensitivity"));
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    assert!(user.fail(&["serve", "--port", &taken.local_addr().unwrap().port().to_string()]).contains("--port"));
    user.configure("engines = []\n[privacy]\nlevle = 1");
    assert!(user.fail(&["export"]).contains("line 3: `privacy.levle`"));
}

#[test]
fn matches_from_own_pages_obey_operators_and_blocks() {
    let user = User::new("engines = []");
    user.import(&[
        visit("https://cars.example/", "Teapot car review", ""),
        visit("https://shop.example/", "Teapot of glass", ""),
    ]);
    let app = user.serve();
    let own = |query: &str| column(&app.search(query)["history"], "url").join(" ");
    assert_eq!(own("teapot").split(' ').count(), 2);
    assert_eq!([own("teapot -car"), own("teapot site:shop.example")], ["https://shop.example/"; 2]);
    app.call("choose", json!([{ "kind": "site_rank", "site": "cars.example", "rank": "block" }]));
    assert_eq!(own("teapot"), "https://shop.example/");
}
