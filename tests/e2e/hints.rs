//! Depth in place of disclosure: deeper pages for everyone, and a hint that leaves only on the user's word.

use axum::response::IntoResponse;

use crate::support::*;

fn reader(settings: &str, engine_settings: &str) -> (FakeEngine, User) {
    let engine = library_engine();
    let user = User::new(&format!("{settings}{}{engine_settings}", engine.config()));
    user.import(&sample_history());
    (engine, user)
}

fn finished(app: &App, view: &Value, show_private: bool) -> Value {
    app.call("search_update", json!({ "id": view["id"], "revision": u32::MAX, "show_private": show_private }))
}

/// Unrelated things of one name, `per_page` at a time and without end.
fn namesakes(per_page: usize) -> FakeEngine {
    const THINGS: [&str; 10] =
        ["river", "guitar", "yacht", "comet", "bakery", "novel", "satellite", "racehorse", "compiler", "orchid"];
    FakeEngine::start(move |request| {
        let numbers = per_page * (request.page - 1)..per_page * request.page;
        numbers
            .map(|n| result(&format!("https://site{n}.example/"), &format!("Zephyr ({})", THINGS[n % 10]), ""))
            .collect()
    })
}

#[test]
fn a_reader_and_a_stranger_send_the_same_bytes() {
    let sent = [sample_history(), Vec::new()].map(|history| {
        let engine = library_engine();
        let user = User::new(&engine.config());
        if !history.is_empty() {
            user.import(&history);
        }
        let app = user.serve();
        let offers = ["jaguar", "mercury", "python", "diabetes symptoms"]
            .map(|query| app.search(query)["privacy"]["offer"].is_object());
        assert_eq!(offers.contains(&true), !history.is_empty());
        let bytes = |mut request: Received| {
            request.headers.remove("host");
            (request.parameters, request.headers)
        };
        engine.take().into_iter().map(bytes).collect::<Vec<_>>()
    });
    assert_eq!(sent[0], sent[1]);
}

#[test]
fn an_ambiguous_query_with_a_short_list_goes_deeper_and_no_other_does() {
    for (query, per_page, pages) in [
        ("zephyr", 10, &[1, 2, 3][..]),
        ("zephyr", 5, &[1, 2, 3]),
        ("zephyr", 15, &[1, 2]),
        ("zephyr", 25, &[1]),
        ("who wrote the novel called zephyr and when", 10, &[1]),
    ] {
        let engine = namesakes(per_page);
        let found = User::new(&engine.config()).json_lines(&["search", "--json", query]).remove(0);
        assert_eq!(engine.take().iter().map(|request| request.page).collect::<Vec<_>>(), pages, "{query} {per_page}");
        assert_eq!(column(&found["privacy"]["sent"], "query"), vec![query; pages.len()]);
        assert_eq!(found["results"].as_array().unwrap().len(), per_page * pages.len());
    }
}

#[test]
fn first_results_do_not_wait_for_deeper_ones_and_outlast_their_failure() {
    let (release, released) = std::sync::mpsc::channel::<()>();
    let released = std::sync::Mutex::new(released);
    let engine = FakeEngine::replying(move |request| {
        if request.page > 1 {
            let _ = released.lock().unwrap().recv();
            return axum::http::StatusCode::BAD_GATEWAY.into_response();
        }
        let named = |thing: &str| result(&format!("https://{thing}.example/"), &format!("Zephyr ({thing})"), "");
        let results = ["river", "guitar", "yacht", "comet"].map(named);
        axum::Json(json!({ "results": results })).into_response()
    });
    let user = User::new(&engine.config());
    let app = user.serve();
    let id = app.call("search", json!({ "query": "zephyr" }))["id"].clone();
    let early = eventually(|| {
        let view = app.call("search_update", json!({ "id": id, "revision": 0, "show_private": false }));
        Some(view).filter(|view| view["pages"][0] != json!([]))
    });
    assert_eq!(early["done"], false);
    drop(release);
    let late = finished(&app, &early, false);
    assert_eq!((&late["pages"], &late["has_more"]), (&early["pages"], &json!(true)));
}

#[test]
fn an_offered_hint_leaves_when_it_is_accepted_in_its_very_words() {
    let (engine, user) = reader("", "");
    let app = user.serve();
    let view = app.search_view(json!({ "query": "jaguar" }));
    let offered = view["privacy"]["offer"]["query"].as_str().unwrap();
    let spent = || app.call("exposure", json!({}))[0]["budget_spent"].clone();
    let accept = |query: &str| app.try_call("accept_hint", json!({ "id": view["id"], "query": query })).0;
    assert_eq!((accept("jaguar saloon"), engine.take_queries(), spent()), (400, vec!["jaguar".into()], json!(0)));

    assert_eq!(accept(offered), 200);
    assert_eq!(finished(&app, &view, false)["privacy"]["offer"], Value::Null);
    assert_eq!((accept(offered), engine.take_queries()), (400, vec![offered.to_owned()]));
    assert_ne!(spent(), 0);
    assert_eq!(app.call("ledger", json!({}))["entries"][0]["text"], offered);
}

#[test]
fn a_mark_takes_an_offer_back() {
    let (engine, user) = reader("", "");
    let app = user.serve();
    let view = app.search_view(json!({ "query": "jaguar" }));
    let offer = &view["privacy"]["offer"];
    app.call("mark", json!({ "topic": offer["topics"][0].as_str().unwrap().split('/').next(), "sensitivity": 1 }));
    assert_ne!(finished(&app, &view, false)["privacy"]["offer"], *offer);
    assert_eq!(app.try_call("accept_hint", json!({ "id": view["id"], "query": offer["query"] })).0, 400);
    assert_eq!(engine.take_queries(), ["jaguar"]);
}

#[test]
fn a_hint_is_sent_at_once_to_a_trusted_engine_or_by_the_users_setting() {
    for (settings, engine_settings) in [("", "trusted = true\n"), ("[privacy]\nhints = \"send\"\n", "")] {
        let (engine, user) = reader(settings, engine_settings);
        let found = user.json_lines(&["search", "--json", "jaguar"]).remove(0);
        assert_eq!((engine.take_queries().len(), &found["privacy"]["offer"]), (2, &Value::Null), "{found}");
    }
}

#[test]
fn a_trusted_engine_gets_the_hint_that_the_first_one_is_only_offered() {
    let trusted = library_engine();
    let (public, user) = reader("", &format!("{}trusted = true\n", trusted.config()));
    let found = user.json_lines(&["search", "--json", "jaguar"]).remove(0);
    assert_eq!(public.take_queries(), ["jaguar"]);
    assert_eq!(trusted.take_queries()[1], found["privacy"]["offer"]["query"]);
}

#[test]
fn a_hint_never_brings_back_what_the_query_rules_out() {
    let (_engine, user) = reader("", "");
    let app = user.serve();
    let offer = app.search("jaguar")["privacy"]["offer"].clone();
    for word in offer["query"].as_str().unwrap().split(' ').skip(1) {
        let other = app.search(&format!("jaguar -{word}"))["privacy"]["offer"].clone();
        assert!(other["query"].as_str().is_none_or(|query| !query.split(' ').any(|sent| sent == word)), "{other}");
    }
}

#[test]
fn a_result_opened_on_a_later_page_comes_first_next_time_unless_it_is_lowered_or_private() {
    let (engine, query) = (namesakes(10), json!({ "query": "who wrote the novel called zephyr and when" }));
    let user = User::new(&engine.config());
    let app = user.serve();
    let (view, later) = (app.search_view(query.clone()), "https://site15.example/");
    app.call("search_more", json!({ "id": view["id"], "revision": 0, "show_private": false }));
    finished(&app, &view, false);
    app.call("open_result", json!({ "id": view["id"], "url": later }));

    let view = app.search_view(query);
    let place = |show_private| {
        column(&finished(&app, &view, show_private)["pages"][0], "url").iter().position(|url| *url == later)
    };
    assert_eq!(place(false), Some(0));
    let undo = app.call("choose", json!([{ "kind": "site_rank", "site": "site15.example", "rank": "lower" }]));
    assert_eq!(place(false), Some(10));
    app.call("choose", undo);
    app.call("choose", json!([{ "kind": "site_privacy", "site": "site15.example", "privacy": "private" }]));
    assert_eq!((place(false), place(true)), (None, Some(0)));
}

#[test]
fn the_engines_order_can_be_the_default() {
    let (_engine, user) = reader("[results]\norder = \"engines\"\n", "");
    let app = user.serve();
    assert_eq!(app.search("jaguar")["results"][0]["title"], "Jaguar F-Type road test");
    assert_eq!(app.search_view(json!({ "query": "jaguar" }))["order"], "engines");
}
