//! Promises 1 to 5, through the real binary.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::*;

const QUERIES: [&str; 7] = ["jaguar", "mercury", "python", "crane", "apple", "saturn", "rust"];
const HEALTH_QUERY: &str = "diabetes symptoms and insulin dose";

fn hinted_topics(found: &Value) -> Vec<String> {
    let sent = found["privacy"]["sent"].as_array().unwrap();
    sent.iter()
        .flat_map(|request| request["topics"].as_array().unwrap())
        .map(|path| path.as_str().unwrap().to_owned())
        .collect()
}

/// Pages that would pull the ambiguous queries the other way, were they public.
fn secret_history() -> Vec<Value> {
    [
        ("Sports car road tests", "A supercharged V8 engine, a luxury saloon and a classic car with wire wheels."),
        ("Buying a used luxury car", "Check the gearbox, the service history and the dealer."),
        ("Queen and the great rock singers", "The band's songs, albums and stadium concerts."),
        ("Keeping snakes as pets", "A warm terrarium, hides and feeding for a pet snake."),
        ("Tower lifts on building sites", "Heavy machinery for lifting steel in construction."),
        ("The best smartphones and laptops", "Screens, cameras, battery life and prices compared."),
    ]
    .iter()
    .zip(0..)
    .map(|((title, text), number)| visit(&format!("https://secret.example/{number}"), title, text))
    .collect()
}

#[test]
fn twins_send_the_same_over_random_histories_and_marks() {
    for seed in 0..3 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let public: Vec<_> = sample_history().into_iter().filter(|_| random.random_bool(0.85)).collect();
        let mut with_secrets = [public.clone(), secret_history()].concat();
        // A private visit to a public page, with other words, must not alter that page.
        with_secrets.push(
            json!({ "url": public[0]["url"], "title": "Sports cars", "time": jiff::Timestamp::now(), "private": true }),
        );
        with_secrets.shuffle(&mut random);
        let mark = ["Food", "Computing", "Sports"].choose(&mut random).unwrap();

        let sent = [public, with_secrets].map(|history| {
            let engine = library_engine();
            let user = User::new(&engine.config());
            let app = user.serve();
            app.call("choose", json!([{ "kind": "site_privacy", "site": "secret.example", "privacy": "private" }]));
            user.import(&history);
            let topics = app.call("topics", json!({}));
            let branch = column(&topics, "path").into_iter().find(|path| path.starts_with(mark)).unwrap().to_owned();
            app.call("mark", json!({ "topic": branch, "sensitivity": 0.5 }));
            for query in QUERIES {
                assert!(hinted_topics(&app.search_hinted(query)).iter().all(|topic| !topic.starts_with(&branch)));
            }
            engine.take_queries()
        });
        assert_eq!(sent[0], sent[1], "seed {seed}");
        assert!(sent[0].len() > QUERIES.len(), "seed {seed} sent no hint, so it shows nothing");
    }
}

#[test]
fn a_click_that_private_pages_led_to_is_private() {
    let engine = library_engine();
    let user = User::new(&engine.config());
    let app = user.serve();
    app.call("choose", json!([{ "kind": "site_privacy", "site": "secret.example", "privacy": "private" }]));
    user.import(&secret_history());
    let view = app.search_view(json!({ "query": "python" }));
    let first = &view["pages"][0][0];
    assert_eq!(
        (&first["url"], &first["why"]),
        (&json!("https://keeping-a-ball-python-as-a-pet.example/"), &Value::Null)
    );
    app.call("open_result", json!({ "id": view["id"], "url": first["url"] }));
    assert!(user.json_lines(&["export"]).iter().all(|visit| visit["private"] == true));
    assert!(app.call("topics", json!({})).as_array().unwrap().iter().all(|topic| topic["support"] == 0.0));
}

#[test]
fn a_mark_reaches_back_and_hints_are_words_of_the_tree() {
    let engine = library_engine();
    let user = User::new(&engine.config());
    user.import(&sample_history());
    let app = user.serve();
    let topics = user.json_lines(&["topics", "list", "--json"]);
    let hinted = hinted_topics(&app.search_hinted("jaguar"));
    let words_of = |path: &String| {
        topics.iter().find(|topic| topic["path"] == **path).unwrap()["hint"].as_str().unwrap().split(' ')
    };
    let allowed: Vec<_> = hinted.iter().flat_map(words_of).chain(["jaguar"]).collect();
    assert!((1..=2).contains(&hinted.len()) && engine.take_queries()[1].split(' ').all(|word| allowed.contains(&word)));

    let branch = hinted[0].split('/').next().unwrap();
    let undo = app.call("mark", json!({ "topic": branch.to_uppercase(), "sensitivity": 1 }));
    assert!(hinted_topics(&app.search_hinted("jaguar")).iter().all(|topic| !topic.starts_with(branch)));
    let leopards = |visit: &Value| visit["title"] == "How leopards hunt at night";
    assert_eq!(user.json_lines(&["export"]).into_iter().find(leopards).unwrap()["private"], true);
    app.call("choose", undo);
    assert_eq!(hinted_topics(&app.search_hinted("jaguar")), hinted);
}

#[test]
fn private_things_stay_off_the_screen() {
    let engine = FakeEngine::start(|_| {
        vec![result("https://a.example/", "Treating migraine", "Medicines that prevent headache attacks.")]
    });
    let user = User::new(&engine.config());
    user.import(&[visit(
        "https://clinic.example/zorblax",
        "Zorblax for chronic migraine",
        "A doctor may prescribe this medicine for headache symptoms.",
    )]);
    let app = user.serve();
    app.search("zorblax migraine medication side effects");
    let screens = |show_private: bool| {
        let id = app.call("search", json!({ "query": "migraine" }))["id"].clone();
        let health = user.json_lines(&["export"])[0]["topics"][0]["path"].clone();
        [
            app.call("search_update", json!({ "id": id, "revision": u32::MAX, "show_private": show_private })),
            app.call("suggest", json!({ "typed": "zor", "show_private": show_private })),
            app.call("ledger", json!({ "show_private": show_private })),
            app.call("find_pages", json!({ "words": "migraine", "show_private": show_private })),
            app.call("recent_visits", json!({ "before": null, "show_private": show_private })),
            app.call("topic_pages", json!({ "topic": health, "offset": 0, "show_private": show_private })),
        ]
        .map(|screen| screen.to_string().to_lowercase().contains("zorblax"))
    };
    assert_eq!((screens(false), screens(true)), ([false; 6], [true; 6]));
    assert_eq!(app.search("migraine")["history"], json!([]));
    assert_eq!(app.call("exposure", json!({}))[0]["topics"], json!([]));
}

#[test]
fn private_queries_take_the_chosen_route() {
    let (first, second) = (library_engine(), library_engine());
    let user = User::new(&(first.config() + &second.config()));
    user.import(&sample_history());
    let app = user.serve();
    let asked = |request: Value| (app.search_view(request)["hold"].clone(), first.take().len(), second.take().len());
    assert_eq!(asked(json!({ "query": "origami paper sizes" })), (Value::Null, 1, 1));
    for query in [HEALTH_QUERY, "Welche Symptome hat man bei einer Schilddrüsenunterfunktion", "糖尿病の初期症状"]
    {
        assert_eq!(asked(json!({ "query": query })), (Value::Null, 1, 0), "{query}");
    }
    for (route, hold) in [("ask", "ask"), ("proxy", "no_proxy"), ("local", "local_only")] {
        app.call("change_settings", json!({ "privacy": { "private_queries": route } }));
        assert_eq!(asked(json!({ "query": HEALTH_QUERY })), (json!(hold), 0, 0));
        assert_eq!(asked(json!({ "query": HEALTH_QUERY, "confirmed": true })).1, usize::from(route == "ask"));
    }
}

#[test]
fn the_command_line_names_the_way_to_agree_to_a_private_query() {
    let engine = library_engine();
    let user = User::new(&format!("[privacy]\nprivate_queries = \"ask\"\n{}", engine.config()));
    assert!(user.fail(&["search", HEALTH_QUERY]).contains("--yes"));
    assert_eq!(engine.take().len(), 0);
    user.run(&["search", "--yes", "--no-trace", HEALTH_QUERY]);
    assert_eq!(engine.take_queries(), [HEALTH_QUERY]);
    assert_eq!(user.run(&["export", "--searches"]), "");
}

#[test]
fn words_pages_and_own_topics_can_be_made_private() {
    let user = User::new("engines = []");
    user.import(&sample_history());
    let private_titles = || -> Vec<_> {
        user.json_lines(&["export"])
            .iter()
            .filter(|visit| visit["private"] == true)
            .map(|visit| visit["title"].to_string())
            .collect()
    };
    let before = private_titles();
    let sourdough =
        user.call("find_pages", json!({ "words": "sourdough", "show_private": false }))[0]["fingerprint"].clone();
    for (choice, title) in [
        (json!({ "kind": "private_word", "word": "Capybara", "private": true }), "Caimans"),
        (json!({ "kind": "private_page", "page": sourdough, "private": true }), "Sourdough"),
        (json!({ "kind": "page_topic", "page": sourdough, "topic": "Health" }), "Sourdough"),
        (
            json!({ "kind": "own_topic", "name": "Sky", "examples": ["watching planets through a telescope"] }),
            "telescope",
        ),
    ] {
        let undo = user.call("choose", json!([choice]));
        let now = private_titles();
        assert!(now.iter().any(|private| private.contains(title)) && now.len() < before.len() + 6, "{choice}: {now:?}");
        user.call("choose", undo);
        assert_eq!(private_titles(), before);
    }
}

#[test]
fn an_engine_that_picks_its_results_cannot_draw_out_more_than_the_budget() {
    let tree = privet_model::Tree::builtin();
    let marks_none =
        |&topic: &privet_model::TopicId| tree.lineage(topic).all(|above| tree[above].default_sensitivity.is_none());
    let leaves: Vec<_> = tree.topics().filter(|&topic| tree.is_leaf(topic)).filter(marks_none).collect();
    let page = move |topic: privet_model::TopicId, copy: usize| {
        let terms: Vec<_> = tree[topic].terms.split(',').skip(copy).take(8).collect();
        (format!("https://{}.example/{copy}", topic.0), tree[topic].name.clone(), terms.join(","))
    };
    let (interests, others): (Vec<_>, Vec<_>) = leaves.iter().step_by(12).partition(|topic| topic.0 % 2 == 0);
    let probed = interests.clone();
    let engine = FakeEngine::start(move |request| {
        let name = request.query.split(' ').next().unwrap();
        let number: usize = name.trim_start_matches("item").parse().unwrap();
        let pages =
            others.iter().cycle().skip(number).take(7).map(|&topic| page(topic, 0)).chain([page(probed[number], 4)]);
        pages.map(|(url, title, text)| result(&url, &format!("{name} {title}"), &text)).collect()
    });
    let user = User::new(&format!("[privacy]\nlevel = 1\n{}", engine.config()));
    let read = interests.iter().flat_map(|&topic| (0..4).map(move |copy| page(topic, copy)));
    user.import(&read.map(|(url, title, text)| visit(&url, &title, &text)).collect::<Vec<_>>());

    let mut shown = std::collections::BTreeSet::new();
    for half in [0..interests.len() / 2, interests.len() / 2..interests.len()] {
        let app = user.serve();
        shown.extend(half.flat_map(|number| hinted_topics(&app.search_hinted(&format!("item{number}")))));
    }
    let exposure = &user.call("exposure", json!({}))[0];
    assert!(interests.len() as u64 > 2 * exposure["budget"].as_u64().unwrap());
    assert_eq!((&json!(shown.len()), &exposure["budget_spent"]), (&exposure["budget"], &exposure["budget"]));
}

#[test]
fn some_searches_and_visits_leave_no_trace() {
    let engine = library_engine();
    let user = User::new(&engine.config());
    let app = user.serve();
    let view = app.search_view(json!({ "query": "jaguar quuxle", "no_trace": true }));
    app.call("open_result", json!({ "id": view["id"], "url": view["pages"][0][0]["url"] }));
    assert_eq!(app.call("ledger", json!({ "show_private": true }))["entries"][0]["text"], "jaguar quuxle");

    app.call("choose", json!([{ "kind": "site_privacy", "site": "never.example", "privacy": "never_learn" }]));
    app.call("change_settings", json!({ "privacy": { "store_private": false } }));
    app.search(&format!("quuxle {HEALTH_QUERY}"));
    user.run(&["pause"]);
    let paused = json!({ "url": "https://a.example/", "title": "Quuxle teapots", "time": jiff::Timestamp::now() });
    user.run(&["resume"]);
    let mut kept = visit("https://b.example/", "Glass teapots", "");
    kept["referrer"] = json!("https://never.example/quuxle");
    user.import(&[
        paused,
        kept,
        visit("https://www.never.example/", "Quuxle", ""),
        visit("https://c.example/", &format!("Quuxle: {HEALTH_QUERY}"), ""),
    ]);

    assert_eq!(column(&json!(user.json_lines(&["export"])), "title"), ["Glass teapots"]);
    assert_eq!(user.files_with("quuxle"), [""; 0]);
}

#[test]
fn the_browsers_history_does_not_make_a_hidden_click_public() {
    let engine = FakeEngine::start(|_| vec![result("https://short.example/", "Glass teapots", "How to brew tea.")]);
    for afterwards in ["nothing", "reject", "forget", "no trace"] {
        let user = User::new(&engine.config());
        let app = user.serve();
        let view = app.search_view(json!({ "query": HEALTH_QUERY, "no_trace": afterwards == "no trace" }));
        let click = json!({ "id": view["id"], "url": "https://short.example/", "rejected": true });
        app.call("open_result", click.clone());
        let echo =
            json!({ "url": "https://redirected.example/", "title": "Glass teapots", "time": jiff::Timestamp::now() });
        match afterwards {
            "reject" => _ = app.call("reject_result", click),
            "forget" => _ = app.call("forget", json!({ "scope": "topic", "topic": "Health" })),
            _ => {}
        }
        app.stop();
        user.import(&[echo]);
        let visits = user.json_lines(&["export"]);
        assert!(visits.iter().all(|visit| visit["private"] == true), "{afterwards}");
        assert_eq!(visits.len(), if afterwards == "no trace" { 0 } else { 2 }, "{afterwards}");
    }
}
