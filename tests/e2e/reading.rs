//! What reports of reading teach, and the authority's life.

use std::sync::LazyLock;

use crate::support::*;

const BIRDS: &str = "Herons and storks are wading birds that nest in marshes";
const BREAD: &str = "A recipe for baking sourdough bread with rye flour";

static NOW: LazyLock<i64> = LazyLock::new(|| jiff::Timestamp::now().as_millisecond());

pub fn read(app: &App, url: &str, text: &str, hours_ago: i64, ticks: u32) {
    read_at(app, url, text, *NOW - hours_ago * 3_600_000, ticks);
}

/// `content` has the fields that differ from those of an empty page.
pub fn report(app: &App, url: &str, content: Value, hours_ago: i64, ticks: u32) {
    report_at(app, url, content, *NOW - hours_ago * 3_600_000, ticks);
}

fn read_at(app: &App, url: &str, text: &str, time: i64, ticks: u32) {
    report_at(app, url, json!({ "title": text, "html": format!("<p>{text}.") }), time, ticks);
}

fn report_at(app: &App, url: &str, fields: Value, time: i64, ticks: u32) {
    let mut content = json!({ "title": "", "referrer": "", "html": "", "links": [], "signed_in": false });
    content.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let engagement = json!({ "ticks": ticks, "scrolls": 0, "copied": false });
    let input = json!({ "time": time, "engagement": engagement, "content": content });
    app.call("from_page_reading", json!({ "url": url, "via": "extension", "input": input }));
}

#[test]
fn a_new_mark_takes_its_pages_out_of_the_average() {
    let user = User::new("engines = []");
    let app = user.serve();
    for number in 0..5 {
        read(&app, &format!("https://bread.example/{number}"), BREAD, 9 - number, 100);
    }
    read(&app, "https://birds.example/", BIRDS, 1, 10);
    let interest = || user.json_lines(&["export"]).pop().unwrap()["interest"].as_f64().unwrap();
    assert_eq!(interest(), 0.25);

    app.call("choose", json!([{ "kind": "site_privacy", "site": "bread.example", "privacy": "private" }]));
    eventually(|| (interest() == 0.75).then_some(()));
}

#[test]
fn a_visit_that_was_imported_before_its_report_counts_once() {
    let user = User::new("engines = []");
    let time = jiff::Timestamp::from_millisecond(*NOW - 3_600_000 + 900).unwrap();
    user.import(&[json!({ "url": "https://birds.example/", "title": BIRDS, "time": time })]);
    read(&user.serve(), "https://birds.example/", BIRDS, 1, 10);
    let [visit] = &user.json_lines(&["export"])[..] else { panic!("one visit") };
    assert_eq!(visit["engagement"]["ticks"], 10);
}

#[test]
fn a_pause_that_privet_hears_of_late_still_counts() {
    let user = User::new("engines = []");
    let at = |minutes_ago: i64| jiff::Timestamp::from_millisecond(*NOW - minutes_ago * 60_000).unwrap();
    let page = |path, minutes_ago| json!({ "url": format!("https://birds.example/{path}"), "title": BIRDS, "time": at(minutes_ago) });
    user.import(&[page("early", 50)]);
    user.call("missed_pause", json!({ "from": at(60).as_millisecond(), "until": at(30).as_millisecond() }));
    let mut after = page("after", 20);
    after["referrer"] = "https://birds.example/vrexilon".into();
    user.import(&[page("vrexilon", 40), after]);
    let visits = user.json_lines(&["export"]);
    assert_eq!(visits.iter().map(|visit| &visit["private"]).collect::<Vec<_>>(), [true, false]);
    assert_eq!(user.files_with("vrexilon"), [""; 0], "nor is it kept as a referrer");
}

#[test]
fn signed_in_pages_keep_their_text_only_when_asked() {
    let user = User::new("engines = []\n[browser]\nfull_text = [\"mail.asked.example\"]");
    let app = user.serve();
    read(&app, "https://mail.a.example/", BIRDS, 2, 5);
    read(&app, "https://mail.asked.example/", BIRDS, 1, 5);
    let visits = user.json_lines(&["export"]);
    assert_eq!(visits.iter().map(|visit| visit["text"].is_string()).collect::<Vec<_>>(), [false, true]);
    assert!(visits.iter().all(|visit| visit["private"] == true));
}

#[test]
fn a_site_cannot_flood_the_history() {
    let user = User::new("engines = []\n[browser]\nsites = [\"flood.example\"]");
    let app = user.serve();
    for number in 0..305 {
        read(&app, &format!("https://s{number}.flood.example/"), "Herons", 1, 1);
    }
    read(&app, "https://birds.example/future", BIRDS, -1, 5);
    read(&app, &format!("{}/search?q=own", app.url), BIRDS, 1, 5);
    read(&app, "https://birds.example/", BIRDS, 1, 5);
    assert_eq!(user.json_lines(&["export"]).len(), 301);
}

#[test]
fn the_authority_is_opt_in_and_goes_when_the_list_changes() {
    let user = User::new("engines = []\n[browser]\nsites = [\"a.example\"]");
    let app = user.serve();
    let offered = || app.call("browser_setup", json!({}))["authority"].take();
    let set = |browser| app.call("change_settings", json!({ "browser": browser }));
    assert!(offered().is_null());

    set(json!({ "https": true }));
    let first = offered();
    app.call("confirm_authority", json!({ "name": first["name"] }));
    assert!(first["installed"] == false && offered()["installed"] == true);
    assert_eq!(user.files_with("PRIVATE KEY"), ["authority.json"]);

    set(json!({ "sites": ["a.example", "b.example"] }));
    assert!(offered()["installed"] == false && offered()["name"] != first["name"]);
    assert_eq!(app.try_call("confirm_authority", json!({ "name": first["name"] })).0, 400);

    set(json!({ "https": false }));
    eventually(|| user.files_with("-----BEGIN").is_empty().then_some(()));
}

#[test]
fn a_result_stays_as_hidden_as_its_search_after_a_redirect() {
    let engine = FakeEngine::start(|_| vec![result("https://birds.example/old", "Herons", BIRDS)]);
    for (request, expected) in [
        (json!({ "query": "herons" }), vec![false]),
        (json!({ "query": "symptoms of diabetes" }), vec![true]),
        (json!({ "query": "herons", "no_trace": true }), vec![]),
    ] {
        let user = User::new(&engine.config());
        let app = user.serve();
        let id = app.search_view(request)["id"].take();
        app.call("open_result", json!({ "id": id, "url": "https://birds.example/old" }));
        read_at(&app, "https://en.birds.example/new", BIRDS, jiff::Timestamp::now().as_millisecond(), 1);
        let visits = user.json_lines(&["export"]);
        let reported = visits.iter().filter(|visit| visit["engagement"].is_object());
        assert_eq!(reported.map(|visit| visit["private"] == true).collect::<Vec<_>>(), expected);
    }
}

fn visit_at(url: &str, title: &str, text: &str, hours_ago: i64) -> Value {
    let time = jiff::Timestamp::from_millisecond(*NOW - hours_ago * 3_600_000).unwrap();
    json!({ "url": url, "title": title, "text": text, "time": time })
}

#[test]
fn a_visit_under_another_title_does_not_count_for_the_newest() {
    let url = "https://forum.example/latest";
    let mut visits = [
        visit_at(url, "Living with diabetes - Forum", "Insulin and blood sugar", 3),
        visit_at(url, "(2) Chess openings", "", 2),
        visit_at(url, "Chess openings - Forum", "", 1),
    ];
    let profile = |user: &User| user.call("topics", json!({ "show_private": false }));
    let twin = User::new("engines = []");
    twin.import(&visits[1..]);
    for at_once in [3, 1] {
        for _ in ["oldest first", "newest first"] {
            let user = User::new("engines = []");
            visits.chunks(at_once).for_each(|some| user.import(some));
            let stored = json!(user.json_lines(&["export"]));
            assert_eq!(
                column(&stored, "title"),
                ["Living with diabetes - Forum", "Chess openings - Forum", "Chess openings - Forum"]
            );
            assert_eq!([0, 1, 2].map(|at| stored[at]["private"] == true), [true, false, false]);
            assert_eq!([0, 1, 2].map(|at| stored[at].to_string().contains("Insulin")), [true, false, false]);
            assert!(profile(&user) == profile(&twin));
            visits.reverse();
        }
    }
}

#[test]
fn a_title_that_is_the_address_leaves_no_token() {
    let user = User::new("engines = []");
    let link = "app.example/cb?code=zq7x9k2m4w8p";
    user.import(&[visit_at(&format!("https://{link}"), link, "", 1)]);
    assert_eq!(user.json_lines(&["export"])[0]["url"], "https://app.example/cb");
    assert_eq!(user.files_with("zq7x9k2m4w8p"), [""; 0]);
}

#[test]
fn a_share_leaves_out_addresses_that_hold_a_person_a_key_or_a_search() {
    let user = User::new("engines = []");
    let pages = ["chess", "news?to=ann@corp.example", "s/7hT3wN9KcR1bYq5LxD2m/chess.pdf", "find?q=rook"];
    user.import(&pages.map(|page| visit_at(&format!("https://wiki.example/{page}"), "Chess openings", "", 1)));
    user.run(&["circle", "create", user.scratch.path().join("club").to_str().unwrap(), "--site", "wiki.example"]);
    let share = user.json_lines(&["circle", "show", "--json"]).remove(0);
    assert_eq!(column(&share["sites"][0]["pages"], "url"), ["https://wiki.example/chess"]);
}
