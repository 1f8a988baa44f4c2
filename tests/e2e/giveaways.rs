//! Things that look harmless, and that their results, their address or a passage show to be private.

use crate::support::*;

/// Reads as nothing in particular.
const BRAND: &str = "quenford";

fn pharmacy() -> FakeEngine {
    FakeEngine::start(|_| {
        let about = |number| {
            let content = "A daily tablet to treat HIV infection: dosage, side effects and prescription advice.";
            result(&format!("https://drugs.example/{number}"), &format!("Quenford for HIV, part {number}"), content)
        };
        (0..6).map(about).collect()
    })
}

fn shown_anywhere(app: &App) -> bool {
    let calls = [
        ("suggest", json!({ "typed": "quen", "show_private": false })),
        ("ledger", json!({ "show_private": false })),
        ("recent_visits", json!({ "before": null, "show_private": false })),
    ];
    calls.into_iter().any(|(name, input)| app.call(name, input).to_string().to_lowercase().contains(BRAND))
}

#[test]
fn a_query_that_its_results_give_away_is_private_from_then_on() {
    for history in [Vec::new(), sample_history()] {
        let (first, second) = (pharmacy(), pharmacy());
        let user = User::new(&format!("{}{}name = \"Second\"\n", first.config(), second.config()));
        let app = user.serve();
        if !history.is_empty() {
            user.import(&history);
        }
        let view = app.search_view(json!({ "query": BRAND }));
        assert_eq!((&view["is_private"], second.take_queries()), (&json!(true), vec![BRAND.into()]));
        assert!(!shown_anywhere(&app));

        app.search(BRAND);
        assert_eq!((first.take_queries().len(), second.take_queries().len()), (2, 0));
        app.call("forget", json!({ "scope": "topic", "topic": "Health" }));
        assert_eq!(user.files_with(BRAND), [""; 0]);
    }
}

#[test]
fn another_engine_gives_it_away_when_the_first_finds_nothing() {
    let (first, second) = (FakeEngine::start(|_| Vec::new()), pharmacy());
    let user = User::new(&(first.config() + &second.config()));
    let app = user.serve();
    assert_eq!(app.search_view(json!({ "query": BRAND }))["is_private"], true);
    assert!(!shown_anywhere(&app));
}

#[test]
fn results_give_a_query_away_under_the_users_own_rules_too() {
    for rule in [
        json!({ "kind": "site_privacy", "site": "club.example", "privacy": "private" }),
        json!({ "kind": "private_word", "word": "regatta", "private": true }),
        json!({ "kind": "own_topic", "name": "Boat", "examples": ["racing small sailing boats on a lake"] }),
    ] {
        let about = |number| {
            let content = "Dinghy sailing races on the lake, and the summer regatta for all boats.";
            result(&format!("https://club.example/{number}"), "Quenford sailing", content)
        };
        let (first, second) = (FakeEngine::start(move |_| (0..6).map(about).collect()), pharmacy());
        let user = User::new(&(first.config() + &second.config()));
        let app = user.serve();
        app.call("choose", json!([rule]));
        assert_eq!(app.search_view(json!({ "query": BRAND }))["is_private"], true, "{rule}");
        assert!(!shown_anywhere(&app), "{rule}");
        app.search(BRAND);
        assert_eq!(second.take_queries().len(), 1, "{rule}");
    }
}

#[test]
fn such_a_query_is_erased_for_someone_who_stores_nothing_private() {
    let engine = pharmacy();
    let user = User::new(&format!("[privacy]\nstore_private = false\n{}", engine.config()));
    let app = user.serve();
    app.search("migraine symptoms");
    let view = app.search_view(json!({ "query": BRAND }));
    assert_eq!(view["pages"][0].as_array().unwrap().len(), 6);
    assert_eq!(user.files_with(BRAND), [""; 0]);
    let ledger = app.call("ledger", json!({ "show_private": true }));
    assert_eq!(column(&ledger["entries"], "text"), [BRAND, "migraine symptoms"]);
}

#[test]
fn an_address_gives_a_page_away_whatever_its_title() {
    let pages = [
        ("https://doctor.example/hiv-aids/early-symptoms", "Just a moment...", true),
        ("https://maps.example/search/abortion+clinic", "Maps", true),
        ("https://video.example/results?words=bankruptcy+lawyer", "Videos", true),
        ("https://forum.example/r/depression/comments/k3x9q2/", "Went hiking in the mountains", true),
        ("https://forum.example/r/hiking/comments/k3x9q3/", "Went hiking in the mountains", false),
        ("https://shop.example/site/products/4", "Iron teapots", false),
        ("https://shop.example/kitchen/teapots/glass?colour=green", "Glass teapots", false),
    ];
    let user = User::new("engines = []");
    user.import(&pages.map(|(url, title, _)| visit(url, title, "")));
    let exported = user.json_lines(&["export"]);
    for (url, _, private) in pages {
        assert_eq!(exported.iter().find(|visit| visit["url"] == url).unwrap()["private"], private, "{url}");
    }
}

#[test]
fn a_private_passage_of_a_public_page_is_not_quoted() {
    let gardening = "The tomatoes need staking, and the compost is ready for the raised beds. ".repeat(15);
    let text = format!("{gardening}Today the clinic told me that I am HIV positive, and Quenford is my medication.");
    let user = User::new("engines = []");
    user.import(&[visit("https://notes.example/", "Garden diary", &text)]);
    let found = |words: &str, show_private: bool| {
        user.call("find_pages", json!({ "words": words, "show_private": show_private })).as_array().unwrap().len()
    };
    assert_eq!([found("compost", false), found(BRAND, false), found(BRAND, true)], [1, 0, 1]);
}

#[test]
fn a_passage_on_a_topic_of_ones_own_is_not_quoted() {
    let gardening = "The tomatoes need staking, and the compost is ready for the raised beds. ".repeat(15);
    let boats = "We raced our sailing dinghies across the lake, and the wind filled the sails of Quenford. ".repeat(6);
    let user = User::new("engines = []");
    user.import(&[visit("https://notes.example/", "Garden diary", &(gardening + &boats))]);
    let found = |words| user.call("find_pages", json!({ "words": words, "show_private": false })) != json!([]);
    assert!(found(BRAND));
    user.call(
        "choose",
        json!([{ "kind": "own_topic", "name": "Boat", "examples": ["racing small sailing boats on a lake"] }]),
    );
    assert_eq!([found("compost"), found(BRAND)], [true, false]);
}

#[test]
fn a_mark_reaches_a_title_that_reads_as_foreign() {
    let user = User::new("engines = []");
    user.run(&["topics", "mark", "Arts"]);
    assert!(user.feed(&["classify"], "Verdi, una opera della stagione al teatro\n").contains("private"));
}
