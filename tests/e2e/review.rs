//! Why something is private, and "This isn't private".

use crate::support::*;

const CHILLI: &str = "https://cook.example/chilli";
const HIV: &str = "https://cook.example/forum/7";

/// The classifier takes the first page for a medical one, without being sure.
fn cook() -> User {
    let user = User::new("engines = []");
    user.import(&[visit(CHILLI, "Kidney bean chilli", ""), visit(HIV, "Living with HIV: my diagnosis", "")]);
    user
}

fn is_private(user: &User, url: &str) -> bool {
    user.json_lines(&["export"]).iter().find(|visit| visit["url"] == url).unwrap()["private"] == true
}

#[test]
fn the_least_certain_page_comes_first_and_can_be_cleared_until_a_new_mark_covers_it() {
    let user = cook();
    let review = user.run(&["private", "review"]);
    assert!(review.find(CHILLI).unwrap() < review.find(HIV).unwrap(), "{review}");
    let why = user.run(&["private", "why", "--page", "cook.example/chilli"]);
    assert!(why.starts_with("Private. It seems to be about Health › ") && why.contains("Health is private"), "{why}");

    user.run(&["private", "allow", "--page", CHILLI]);
    assert_eq!((is_private(&user, CHILLI), is_private(&user, HIV)), (false, true));
    let topic = why.trim_start_matches("Private. It seems to be about ").split(", and").next().unwrap();
    user.run(&["topics", "mark", topic]);
    assert!(is_private(&user, CHILLI));
    user.run(&["private", "allow", "--page", CHILLI]);
    assert!(!is_private(&user, CHILLI));
    user.run(&["private", "allow", "--page", CHILLI, "--undo"]);
    assert!(is_private(&user, CHILLI));
}

#[test]
fn a_cleared_site_covers_later_pages_and_reaches_other_devices() {
    let (desk, laptop) = (cook(), cook());
    let folder = desk.scratch.path().join("sync");
    let invitation = desk.run(&["devices", "create", folder.to_str().unwrap(), "--name", "Desk"]);
    laptop.feed(&["devices", "join", folder.to_str().unwrap(), "--name", "Laptop"], &invitation);
    let undo = desk.call("not_private", json!({ "matter": { "url": CHILLI }, "whole_site": true }));
    desk.run(&["devices", "sync"]);
    laptop.run(&["devices", "sync"]);
    let (later, elsewhere) = ("https://cook.example/liver", "https://clinic.cook.example/liver");
    laptop.import(&[later, elsewhere].map(|url| visit(url, "Liver disease symptoms", "")));
    assert_eq!([CHILLI, later, elsewhere].map(|url| is_private(&laptop, url)), [false, false, true]);
    desk.call("choose", undo);
    assert!(is_private(&desk, CHILLI));
}

#[test]
fn a_rule_is_named_and_an_exception_holds_against_that_rule_alone() {
    let (user, url) = (User::new("engines = []"), "https://code.example/1");
    user.import(&[visit(url, "Templates in C++", ""), visit("https://code.example/2", "Pointers in C", "")]);
    let make_private = |word| user.call("choose", json!([{ "kind": "private_word", "word": word, "private": true }]));
    make_private("C++");
    assert!(!is_private(&user, "https://code.example/2"));
    assert_eq!(user.run(&["private", "why", "--page", url]), "Private. It has your private word “c++”.\n");
    let undo = user.call("not_private", json!({ "matter": { "url": url }, "whole_site": false }));
    assert!(!is_private(&user, url));
    let redo = user.call("choose", undo);
    assert!(is_private(&user, url));
    user.call("choose", redo);
    make_private("templates");
    assert!(is_private(&user, url));
}

#[test]
fn a_cleared_query_goes_to_every_engine() {
    let engine = || FakeEngine::start(|_| vec![result(CHILLI, "Best chilli", "Beans, onions and tomatoes.")]);
    let (first, second) = (engine(), engine());
    let user = User::new(&format!("{}{}name = \"Second\"\n", first.config(), second.config()));
    let app = user.serve();
    let search = || {
        (app.search_view(json!({ "query": "kidney bean chilli" }))["is_private"] == true, second.take_queries().len())
    };
    assert_eq!(search(), (true, 0));
    user.run(&["private", "allow", "--query", "Kidney  bean chilli"]);
    assert_eq!(search(), (false, 1));
    user.import(&sample_history());
    assert!(!app.search("kidney bean chilli")["privacy"]["decision"].as_str().unwrap().contains("private"));
}

#[test]
fn topics_are_found_by_name_and_meaning_with_the_likely_ones_first() {
    let user = User::new("engines = []");
    user.import(&[visit("https://a.example/", "Verdi's Aida at the Met, with a new soprano", "")]);
    let app = user.serve();
    let page = &app.call("recent_visits", json!({ "before": null, "show_private": false }))["visits"][0]["page"];
    let first = |typed: &str| {
        app.call("find_topics", json!({ "typed": typed, "page": page["id"] }))[0].as_str().unwrap().to_owned()
    };
    assert!(first("").ends_with("/Opera") && first("op").ends_with("/Opera"));
    assert!(first("cat ca").ends_with("/Cat Care") && first("kitten").starts_with("Pets"));
    for typed in ["Cat Care".into(), first("cat ca").replace('/', " › ")] {
        app.call("choose", json!([{ "kind": "page_topic", "page": page["fingerprint"], "topic": typed }]));
    }
}
