//! Finding one's own pages again.

use crate::support::*;

const SECRET: &str = "He hit me again last night and I am scared to go home.";

fn titles(pages: &Value) -> Vec<&str> {
    pages.as_array().unwrap().iter().map(|page| page["title"].as_str().unwrap()).collect()
}

fn reader(config: &str) -> User {
    let user = User::new(config);
    let pages = [
        ("git.example/rebase", "Combining several commits into one with git rebase", ""),
        ("db.example/insert", "PostgreSQL: insert a row, or update it on conflict", ""),
        ("bread.example/starter", "Feeding a sourdough starter", "Use equal weights of flour and water."),
        ("ops.example/pods", "Kubernetes networking", ""),
        ("clinic.example/starter", "Insulin starter doses for type 2 diabetes", ""),
    ];
    let visits = pages.map(|(url, title, text)| visit(&format!("https://{url}"), title, text));
    user.import(&[sample_history(), visits.into()].concat());
    user
}

#[test]
fn questions_other_words_slips_and_beginnings_find_their_page_everywhere() {
    let engine = library_engine();
    let user = reader(&engine.config());
    let app = user.serve();
    for (query, url) in [
        ("how do I squash commits in git", "https://git.example/rebase"),
        ("postgres upsert", "https://db.example/insert"),
        ("sourdogh starter", "https://bread.example/starter"),
        ("kuber", "https://ops.example/pods"),
    ] {
        assert_eq!(app.call("find_pages", json!({ "words": query }))[0]["url"], url, "{query}");
        assert_eq!(app.search(query)["history"][0]["url"], url, "{query}");
        let suggested = app.call("suggest", json!({ "typed": query, "show_private": false }));
        assert!(suggested.as_array().unwrap().iter().any(|it| it["url"] == url), "{query}: {suggested}");
        assert_eq!(user.json_lines(&["history", "--json", query])[0]["url"], url, "{query}");
    }
    assert_eq!(app.search("starter motor clicks but the engine will not turn")["history"], json!([]));
    let found = app.call("search_history", json!({ "words": "insulin doses" }));
    assert_eq!((&found["total"], &found["hidden"], &found["is_private"]), (&json!(0), &json!(1), &json!(true)));
}

#[test]
fn matches_are_filtered_and_paged() {
    let user = User::new("engines = []");
    let teapot = |day: u32| {
        let time = format!("2026-{:02}-{:02}T10:00:00Z", 1 + day / 28, 1 + day % 28);
        json!({ "url": format!("https://shop{}.example/{day}", day % 2), "title": format!("Glass teapot {day}"), "time": time })
    };
    user.import(
        &(0..170)
            .map(teapot)
            .chain([visit("https://a.example/", "Chess openings for a teapot cup", "")])
            .collect::<Vec<_>>(),
    );
    let app = user.serve();
    let search = |mut request: Value| {
        request["show_private"] = true.into();
        app.call("search_history", request)
    };
    let (mut seen, mut offset) = (std::collections::BTreeSet::new(), json!(0));
    while !offset.is_null() {
        let found = search(json!({ "words": "teapot", "offset": offset }));
        seen.extend(titles(&found["pages"]).into_iter().map(String::from));
        offset = found["next"].clone();
    }
    assert_eq!(seen.len(), 171);
    let days = json!({ "since": "2026-01-02T00:00:00Z", "until": "2026-01-05T00:00:00Z", "site": "shop1.example" });
    assert_eq!(titles(&search(days)["pages"]), ["Glass teapot 3", "Glass teapot 1"]);
    assert_eq!(search(json!({ "site": "op1" }))["total"], search(json!({ "site": "shop1.example" }))["total"]);
    let chess = search(json!({ "words": "chess" }))["pages"][0].clone();
    assert_eq!(search(json!({ "words": "teapot", "topic": chess["topic"] }))["pages"][0]["id"], chess["id"]);
    assert_eq!(search(json!({ "words": "teapot", "topic": chess["topic"] }))["total"], 1);
}

#[test]
fn a_page_between_two_dates_is_dated_by_its_visit_there() {
    let user = User::new("engines = []");
    let on = |url, day| json!({ "url": url, "title": "Teapots", "time": format!("2026-{day}T10:00:00Z") });
    user.import(&[
        on("https://a.example/", "03-02"),
        on("https://b.example/", "03-09"),
        on("https://a.example/", "06-01"),
    ]);
    let march =
        json!({ "words": "", "since": "2026-03-01T00:00:00Z", "until": "2026-04-01T00:00:00Z", "show_private": false });
    let found = user.call("search_history", march);
    assert_eq!(column(&found["pages"], "last_visit"), ["2026-03-09T10:00:00Z", "2026-03-02T10:00:00Z"]);
}

#[test]
fn a_word_that_no_page_has_is_not_taken_for_a_slip_beside_web_results() {
    let user = reader("engines = []");
    user.import(&[visit("https://cake.example/", "This cake came out well", "")]);
    assert_eq!(user.json_lines(&["search", "--json", "camel"])[0]["history"], json!([]));
    assert_eq!(titles(&user.json_lines(&["search", "--json", "cake"])[0]["history"])[0], "This cake came out well");
}

#[test]
fn a_private_passage_deep_in_a_page_is_neither_quoted_nor_in_the_kept_text() {
    let baking = "We spent the weekend baking sourdough bread and shaping loaves for the oven. ".repeat(10);
    let text = format!("{baking}{SECRET} {baking}\nThe crust came out best under a cast iron lid.");
    let user = User::new("engines = []");
    user.import(&[visit("https://blog.example/1", "Baking diary", &text)]);
    let app = user.serve();
    let page = app.call("find_pages", json!({ "words": "baking" }))[0]["id"].clone();
    let screens = |show_private: bool| {
        [
            app.call("matching_passages", json!({ "words": "night", "pages": [page], "show_private": show_private })),
            app.call("kept_text", json!({ "page": page, "from": 0, "show_private": show_private })),
        ]
        .map(|screen| screen.to_string().contains("hit me"))
    };
    assert_eq!((screens(false), screens(true)), ([false; 2], [true; 2]));
    assert!(!app.call("find_pages", json!({ "words": "night" })).to_string().contains("hit me"));
    assert!(
        !app.try_call("read_document", json!({ "url": "https://blog.example/1" })).1.to_string().contains("hit me")
    );
    assert!(user.run(&["history", "crust"]).contains("under a cast iron lid"));
    let kept = user.run(&["history", "--text", "baking"]);
    assert!(kept.contains("under a cast iron lid") && kept.contains("May be private"), "{kept}");
}

#[test]
fn one_page_is_one_entry_and_what_was_decided_about_a_spelling_holds() {
    let user = User::new("engines = []");
    let video = |name: &str, rest: &str| format!("https://www.youtube.com/watch?v={}{rest}", name.repeat(11));
    let chosen = privet_model::Fingerprint::of(&privet_model::Address::parse(&video("b", "&t=9")).unwrap());
    let choices = json!([
        { "kind": "private_page", "page": chosen, "private": true },
        { "kind": "site_privacy", "site": "web.archive.org", "privacy": "never_learn" },
    ]);
    user.call("choose", choices);
    user.import(&[visit(&video("c", ""), "Throwing a teapot", "")]);
    user.run(&["forget", "--yes", "--page", "youtu.be/ccccccccccc"]);
    let urls = [
        video("a", "&list=RD1&index=2"),
        "https://youtu.be/aaaaaaaaaaa?si=Zx81".into(),
        video("b", "&t=9"),
        video("c", "&t=9"),
        "https://web.archive.org/web/2020/https://a.example/".into(),
    ];
    let visit =
        |(day, url)| json!({ "url": url, "title": "Throwing a teapot", "time": format!("2026-03-0{day}T10:00:00Z") });
    user.import(&(1..).zip(urls).map(visit).collect::<Vec<_>>());
    let stored: Vec<_> = user.json_lines(&["export"]).iter().map(|it| json!([it["url"], it["private"]])).collect();
    assert_eq!(json!(stored), json!([[video("a", ""), false], [video("a", ""), false], [video("b", "&t=9"), true]]));
}

#[test]
fn a_backups_spellings_are_joined_and_obey_the_folders_choices_and_forgets() {
    let (old, new) = (User::new("engines = []"), User::new("engines = []"));
    let rule = |privacy: Value| json!([{ "kind": "site_privacy", "site": "web.archive.org", "privacy": privacy }]);
    let copy = |name: &str| format!("https://web.archive.org/web/2020/https://a.example/{name}");
    // The rule keeps the visits under the archive's addresses, as an earlier version did.
    old.call("choose", rule("private".into()));
    old.import(&["chosen", "forgotten", "plain"].map(|name| visit(&copy(name), "Throwing a teapot", "")));
    old.call("choose", rule(Value::Null));
    let file = old.scratch.path().join("backup").display().to_string();
    old.feed(&["backup", &file], "a long passphrase");

    let chosen = privet_model::Fingerprint::of(&privet_model::Address::parse(&copy("chosen")).unwrap());
    new.call("choose", json!([{ "kind": "private_page", "page": chosen, "private": true }]));
    new.import(&[visit("https://a.example/forgotten", "Throwing a teapot", "")]);
    new.run(&["forget", "--yes", "--page", "a.example/forgotten"]);
    new.feed(&["restore", &file], "a long passphrase");
    let stored: Vec<_> = new.json_lines(&["export"]).iter().map(|it| json!([it["url"], it["private"]])).collect();
    assert_eq!(json!(stored), json!([["https://a.example/chosen", true], ["https://a.example/plain", false]]));
}
