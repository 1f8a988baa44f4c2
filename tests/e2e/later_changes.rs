//! A search stays on the screen while marks, settings and the history change under it.

use axum::response::IntoResponse;
use privet_model::{Address, Fingerprint, Tree};

use crate::support::*;

const QUERY: &str = "origami paper sizes";

/// Every page has results, and one of them is private.
fn endless_engine() -> FakeEngine {
    FakeEngine::start(|request| {
        let folding = |number| result(&format!("https://fold.example/{}/{number}", request.page), "Folding cranes", "");
        let clinic = result("https://clinic.example/", "Zorvexilin for diabetes", "Insulin dosage and side effects.");
        (0..9).map(folding).chain([clinic]).collect()
    })
}

fn with_two_engines() -> (User, FakeEngine, FakeEngine) {
    let (first, second) = (endless_engine(), endless_engine());
    (User::new(&(first.config() + &second.config())), first, second)
}

fn private_word(word: &str) -> Value {
    json!([{ "kind": "private_word", "word": word, "private": true }])
}

#[test]
fn more_results_take_the_route_of_the_moment() {
    let (user, first, second) = with_two_engines();
    let app = user.serve();
    let id = app.search_view(json!({ "query": QUERY }))["id"].clone();
    let more = || {
        let progress = json!({ "id": id, "revision": u32::MAX, "show_private": false });
        app.call("search_more", progress.clone());
        (app.call("search_update", progress)["has_more"] == true, first.take().len(), second.take().len())
    };
    assert_eq!(more(), (true, 2, 2));
    app.call("choose", private_word("origami"));
    assert_eq!(more(), (true, 1, 0));
    app.call("change_settings", json!({ "privacy": { "private_queries": "local" } }));
    assert_eq!(more(), (false, 0, 0));
}

#[test]
fn an_engine_that_was_switched_off_gets_no_further_page() {
    let (user, first, second) = with_two_engines();
    let app = user.serve();
    app.search(QUERY);
    user.configure(&first.config());
    app.call("search_json", json!({ "query": QUERY, "page": 2 }));
    assert_eq!((first.take().len(), second.take().len()), (2, 1));
}

#[test]
fn a_page_that_failed_can_be_asked_for_again() {
    let is_down = std::sync::atomic::AtomicBool::new(true);
    let engine = FakeEngine::replying(move |request| {
        let row = result(&format!("https://fold.example/{}", request.page), "Folding cranes", "");
        match request.page == 2 && is_down.swap(false, std::sync::atomic::Ordering::Relaxed) {
            true => axum::http::StatusCode::BAD_GATEWAY.into_response(),
            false => axum::Json(json!({ "results": [row] })).into_response(),
        }
    });
    let user = User::new(&engine.config());
    let app = user.serve();
    let page = |page: usize| app.call("search_json", json!({ "query": QUERY, "page": page }));
    assert_eq!(page(3)["unresponsive_engines"].as_array().unwrap().len(), 1);
    assert_eq!(column(&page(2)["results"], "url"), ["https://fold.example/2"]);
    assert_eq!(engine.take().iter().map(|request| request.page).collect::<Vec<_>>(), [1, 2, 2]);
}

#[test]
fn a_query_corrected_to_a_marked_topic_takes_the_private_route() {
    let (user, first, second) = with_two_engines();
    let app = user.serve();
    app.search(QUERY);
    let (query, tree) = (Fingerprint::of(&Address::of_search(QUERY)), Tree::builtin());
    let health = &tree[tree.find("Health").unwrap()].key;
    app.call("choose", json!([{ "kind": "page_topic", "page": query, "topic": health }]));
    app.search(QUERY);
    assert_eq!((first.take().len(), second.take().len()), (2, 1));
}

#[test]
fn a_click_in_a_search_that_has_left_the_memory_is_not_learned() {
    let engine = endless_engine();
    let user = User::new(&engine.config());
    let app = user.serve();
    let view = app.search_view(json!({ "query": "migraine symptoms" }));
    app.call("forget", json!({ "scope": "page", "url": "other.example/page" }));
    let url = &view["pages"][0][0]["url"];
    app.call("open_result", json!({ "id": view["id"], "url": url }));
    user.import(&[json!({ "url": url, "title": "Folding cranes", "time": jiff::Timestamp::now() })]);
    assert_eq!(user.run(&["export"]), "");
}

#[test]
fn rejecting_a_result_stores_nothing_that_may_not_be_stored() {
    let never = json!([{ "kind": "site_privacy", "site": "clinic.example", "privacy": "never_learn" }]);
    for (settings, choices) in [("[privacy]\nstore_private = false\n", json!([])), ("", never)] {
        let engine = endless_engine();
        let user = User::new(&format!("{settings}{}", engine.config()));
        let app = user.serve();
        app.call("choose", choices);
        let id = app.search_view(json!({ "query": QUERY }))["id"].clone();
        let reject = |url| app.try_call("reject_result", json!({ "id": id, "url": url, "rejected": true })).0;
        assert_eq!(reject("https://clinic.example/"), 400);
        assert_eq!(user.files_with("zorvexilin"), [""; 0]);
        assert_eq!(reject("https://fold.example/1/0"), 200);
    }
}

#[test]
fn a_hint_with_a_word_that_became_private_leaves_the_screen() {
    let engine = library_engine();
    let user = User::new(&engine.config());
    user.import(&sample_history());
    let app = user.serve();
    let hinted = app.search_hinted("jaguar")["privacy"]["sent"].as_array().unwrap().last().unwrap().clone();
    let text = hinted["query"].as_str().unwrap();
    let screens = || {
        let exposed = app.call("exposure", json!({}))[0]["topics"].as_array().unwrap().clone();
        let is_exposed = exposed.iter().any(|topic| topic["path"] == hinted["topics"][0] && topic["hints"] == 1);
        [app.call("ledger", json!({})).to_string().contains(text), is_exposed]
    };
    assert_eq!(screens(), [true; 2]);
    app.call("choose", private_word(text.split(' ').nth(1).unwrap()));
    assert_eq!(screens(), [false; 2]);
}
