mod export;
mod watches;

use crate::support::site::Site;
use crate::support::*;

const NO_ENGINES: &str = "engines = []";
const BREAD: &str = "Knead the dough, let the sourdough starter rise overnight, and bake the loaf in a hot oven.";

fn next_year() -> i16 {
    jiff::Timestamp::now().strftime("%Y").to_string().parse::<i16>().unwrap() + 1
}

fn listing(title: &str, events: &[&str]) -> String {
    let year = next_year();
    let rows = events.iter().zip(1..).map(|(event, day)| format!("<li>{day} March {year}, 19:00 – {event}"));
    format!("<title>{title}</title><h2>Events</h2><ul>{}<li>1 March 2020 – Long past</ul>", rows.collect::<String>())
}

fn calendar(user: &User, flags: &[&str]) -> Value {
    user.json_lines(&[&["calendar", "--json"], flags].concat()).remove(0)
}

fn events(user: &User, flags: &[&str]) -> Vec<String> {
    let line =
        |shown: &Value| format!("{}: {}", shown["kind"].as_str().unwrap(), shown["event"]["title"].as_str().unwrap());
    calendar(user, flags)["events"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn events_of_a_read_page_are_reminders_until_dismissed_or_forgotten() {
    let user = User::new(NO_ENGINES);
    let page = listing("Bread baking school", &["Sourdough baking class", "Rye bread tasting"])
        .replace("Rye", "Zanzibarite rye");
    let page = format!("{page}<p>{BREAD}");
    let file = user.file("school.html", &page);
    user.run(&["import", &file]);
    assert_eq!(events(&user, &[]), ["reminder: Sourdough baking class", "reminder: Zanzibarite rye bread tasting"]);
    assert_eq!(events(&user, &["--topic", "Sports"]), [""; 0]);
    assert_eq!(user.run(&["calendar", "--ics"]).matches("BEGIN:VEVENT\r\n").count(), 2);

    user.call("dismiss_event", json!({ "id": calendar(&user, &[])["events"][0]["id"], "dismissed": true }));
    user.run(&["import", &user.file("school.html", page + "<p>Aprons are provided.")]);
    assert_eq!(events(&user, &[]), ["reminder: Zanzibarite rye bread tasting"]);

    user.call("forget", json!({ "scope": "page", "url": url::Url::from_file_path(file).unwrap() }));
    assert_eq!(events(&user, &["--show-private"]), [""; 0]);
    assert_eq!(user.files_with("zanzibarite"), [""; 0]);
}

#[test]
fn a_private_event_on_a_public_site_stays_off_the_screen() {
    let site =
        Site::start(&[("/", &listing("Town library", &["Chess club", "Support group for depression and anxiety"]))]);
    let user = site.watcher();
    user.run(&["watch", "check"]);
    assert_eq!(events(&user, &[]), ["other: Chess club"]);
    assert_eq!(events(&user, &["--show-private"]).len(), 2);
    user.call("choose", json!([{ "kind": "private_word", "word": "chess", "private": true }]));
    assert_eq!(events(&user, &[]), [""; 0]);
}

/// With a main text, and a link that speaks of a private matter.
fn library(events: &[&str], notice: &str) -> String {
    format!("{}<p>{BREAD}<p>{notice}<p><a href=/events/diabetes>More</a>", listing("Town library", events))
}

#[test]
fn private_words_on_a_public_site_are_forgotten_for_good_or_never_stored() {
    const GROUP: &str = "HIV and herpes support group";
    const NOTICE: &str = "Chemotherapy for breast cancer can cause nausea, so ask your oncologist about medication.";
    let site = Site::start(&[]);
    let fetched = ["keep", "--private", "--topic Health", "never store"].map(|way| {
        let user = site.watcher();
        user.call("change_settings", json!({ "privacy": { "store_private": way != "never store" } }));
        for notice in ["Welcome.", NOTICE] {
            site.put("/", &library(&["Chess club", GROUP], notice));
            user.run(&["watch", "check"]);
        }
        if way.starts_with("--") {
            assert!(user.run(&["calendar", "--show-private"]).contains("oncologist"));
            user.run(&["forget", "--yes"].into_iter().chain(way.split(' ')).collect::<Vec<_>>());
        }
        let traces = || [user.files_with("herpes"), user.files_with("oncologist")].concat();
        assert_eq!(traces().is_empty(), way != "keep", "{way}");
        // The group meets on another day now.
        site.put("/", &library(&["Chess club", "Origami workshop", GROUP], NOTICE));
        user.run(&["watch", "check"]);
        assert_eq!(traces().is_empty(), way != "keep", "{way}");
        assert_eq!(events(&user, &[]), ["other: Chess club", "other: Origami workshop"], "{way}");
        site.take()
    });
    assert!(fetched.iter().all(|requests| *requests == fetched[0]), "{fetched:?}");
}

#[test]
fn nothing_of_a_private_watched_page_is_stored_when_private_pages_are_not() {
    let page = |hour| {
        format!("{}<p>The Quillfeather room opens at {hour}.", listing("Living with HIV and AIDS", &["Chess club"]))
    };
    let site = Site::start(&[]);
    let user = site.watcher();
    user.call("change_settings", json!({ "privacy": { "store_private": false } }));
    for hour in ["nine", "eleven"] {
        site.put("/", &page(hour));
        user.run(&["watch", "check"]);
    }
    assert_eq!([user.files_with("quillfeather"), user.files_with("chess club")].concat(), [""; 0]);
    assert_eq!(user.run(&["watch", "list"]), "");
}

#[test]
fn namesakes_on_two_sites_are_cancelled_and_dismissed_each_by_itself() {
    let site = Site::start(&[("/", &listing("Town library", &["Chess club (cancelled)"]))]);
    let user = site.watcher();
    user.run(&["watch", "check"]);
    user.run(&["import", &user.file("hall.html", listing("Village hall", &["Chess club"]))]);
    let shown = calendar(&user, &[])["events"].as_array().unwrap().clone();
    assert_eq!(shown.iter().map(|it| it["event"]["cancelled"] == true).collect::<Vec<_>>(), [false, true]);
    user.call("dismiss_event", json!({ "id": shown[1]["id"], "dismissed": true }));
    assert_eq!(events(&user, &[]), ["reminder: Chess club"]);
}

#[test]
fn an_event_keeps_its_uid_when_it_moves_or_is_cancelled() {
    let page = listing("Village hall", &["Chess club", "Origami workshop"]);
    let site = Site::start(&[]);
    let user = site.watcher();
    let moved = page.replace("19:00", "8:30 pm").replace("2 March", "12 March").replace("club", "club (cancelled)");
    let [before, after] = [page, moved].map(|page| {
        site.put("/", &page);
        user.run(&["watch", "check"]);
        user.run(&["calendar", "--ics"])
    });
    let uids = |file: &str| file.lines().filter(|line| line.starts_with("UID")).map(String::from).collect::<Vec<_>>();
    assert!(after.contains("0312T203000") && after.contains("STATUS:CANCELLED"), "{after}");
    assert_eq!((uids(&after), uids(&before).len()), (uids(&before), 2));
}

#[test]
fn an_event_near_what_the_user_reads_is_recommended() {
    let site =
        Site::start(&[("/", &listing("Village hall", &["Baking sourdough bread with a starter", "Chess club"]))]);
    let user = site.watcher();
    let titles = ["How to feed a sourdough starter", "Shaping and baking a rye loaf", "Why sourdough bread rises"];
    user.import(
        &titles.map(|title| visit(&format!("https://bread.example/{}", title.replace(' ', "-")), title, BREAD)),
    );
    user.run(&["watch", "check"]);
    assert_eq!(events(&user, &[]), ["recommended: Baking sourdough bread with a starter", "other: Chess club"]);
}

#[test]
fn forgetting_a_page_that_was_only_crawled_takes_its_events() {
    let site = Site::start(&[
        ("/", "<title>Star gazing club</title><a href='/events'>More</a>"),
        ("/events", &listing("Star gazing club", &["Telescope night at Quillfeather observatory"])),
    ]);
    let user = site.watcher();
    user.run(&["watch", "check"]);
    assert_eq!(events(&user, &[]).len(), 1);
    user.run(&["forget", "--page", &format!("{}/events", site.url)]);
    assert_eq!(user.files_with("Quillfeather"), [""; 0]);
}

#[test]
fn the_crawl_is_polite_stays_on_its_site_and_is_in_the_ledger() {
    let elsewhere = Site::start(&[]);
    let links = [
        "/events",
        "/members/events",
        "/moved-events",
        "/away-events",
        "/basket",
        "/events.pdf",
        &format!("{}/events", elsewhere.url),
    ];
    let home: String = links.iter().map(|link| format!("<a href='{link}'>More</a>")).collect();
    let site = Site::start(&[
        ("/robots.txt", "User-agent: *\nDisallow: /members"),
        ("/", &format!("<title>Star gazing club</title>{home}")),
        ("/events", &listing("Star gazing club", &["Telescope night at Quillfeather observatory"])),
        ("/moved-events", "->/members/events"),
        ("/away-events", &format!("->{}", elsewhere.url)),
    ]);
    let user = site.watcher();
    user.run(&["watch", "check"]);
    assert_eq!(site.take(), ["/robots.txt 200", "/ 200", "/events 200", "/moved-events 303", "/away-events 303"]);
    assert_eq!(user.call("ledger", json!({}))["entries"].as_array().unwrap().len(), 5);
    user.run(&["watch", "check"]);
    assert_eq!(site.take()[1..3], ["/ 200", "/events 304"]);
    assert_eq!(events(&user, &[]), ["other: Telescope night at Quillfeather observatory"]);

    site.put("/events", "busy");
    assert!(user.fail(&["watch", "check"]).contains("busy"));
    assert_eq!(site.take().last().unwrap(), "/events 429");
    assert!(user.fail(&["watch", "check"]).contains("left alone until "));
    assert_eq!((site.take(), elsewhere.take()), (vec![], vec![]));

    user.run(&["forget", "--site", "127.0.0.1"]);
    assert_eq!(user.run(&["watch", "list", "--show-private"]), "");
    assert_eq!(user.files_with("quillfeather"), [""; 0]);
}

#[test]
fn the_app_checks_once_a_day_and_no_more_pages_than_the_cap() {
    let home: String = (0..100).map(|n| format!("<a href=/events/{n}>More</a>")).collect();
    let site = Site::start(&[("/", &home)]);
    let user = site.watcher();
    let app = user.serve();
    eventually(|| (site.requests.lock().unwrap().len() == 31).then_some(()));
    app.stop();
    let app = user.serve();
    let other = Site::start(&[("/robots.txt", "User-agent: Privet\nDisallow: /")]);
    app.call("watch_site", json!({ "url": other.url }));
    let troubled = |site: &Value| site["trouble"].as_str().is_some_and(|trouble| trouble.contains("robots.txt"));
    eventually(|| app.call("watched_sites", json!({})).as_array().unwrap().iter().any(troubled).then_some(()));
    assert_eq!((site.take().len(), other.take()), (31, vec!["/robots.txt 200".to_owned()]));
}

#[test]
fn a_change_to_a_liked_page_is_shown_and_its_clutter_is_not() {
    let page = |noise: &str, heat: &str| {
        format!(
            "<title>Sourdough bread</title><nav>{noise}</nav><p>{BREAD}<div class=advert>{noise}</div><p>Bake the bread at {heat} degrees.<p>Updated {} hours ago",
            noise.len()
        )
    };
    let site = Site::start(&[("/", "<title>Baking bread</title>"), ("/loaf", &page("Flour", "220"))]);
    let user = site.watcher();
    user.import(&[site.liked("/loaf", "Sourdough bread", BREAD)]);
    user.run(&["watch", "check"]);
    site.put("/loaf", &page("Baskets", "220"));
    user.run(&["watch", "check"]);
    assert_eq!(calendar(&user, &[])["changes"], json!([]));
    site.put("/loaf", &page("Ovens and tins", "245"));
    user.run(&["watch", "check"]);
    assert!(user.run(&["calendar"]).contains("Bake the bread at [-220-] {+245+} degrees."));

    user.call("forget", json!({ "scope": "page", "url": format!("{}/loaf", site.url) }));
    assert_eq!(user.files_with("degrees"), [""; 0]);
    assert_eq!(user.run(&["watch", "list"]).lines().count(), 1);
}

#[test]
fn private_pages_change_nothing_that_is_fetched() {
    let site = Site::start(&[
        ("/", "<title>Baking bread</title><a href=/events>Events</a>"),
        ("/events", &listing("Events", &["Sourdough baking class"])),
        ("/loaf", BREAD),
        ("/rolls", BREAD),
    ]);
    let public =
        [site.liked("/loaf", "Sourdough bread", BREAD), visit(&format!("{}/rolls", site.url), "Bread rolls", BREAD)];
    let mut private = ["/", "/events", "/rolls"].map(|path| site.liked(path, "Baking bread", BREAD)).to_vec();
    for visit in &mut private {
        (visit["private"], visit["time"]) = (true.into(), json!(jiff::Timestamp::now()));
    }
    private.push(site.liked("/insulin", "Symptoms and treatment of type 2 diabetes", ""));
    let fetched = [&[][..], &private].map(|secrets| {
        let user = site.watcher();
        user.import(&[secrets, &public].concat());
        user.run(&["watch", "check"]);
        user.run(&["watch", "check"]);
        site.take()
    });
    assert_eq!(fetched[0][..4], ["/robots.txt 404", "/ 200", "/loaf 200", "/events 200"]);
    assert_eq!(fetched[0], fetched[1]);
}
