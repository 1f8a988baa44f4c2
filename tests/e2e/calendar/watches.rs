//! What a watch keeps through other watches, Stop, outages and forgets.

use super::*;
use crate::reading::report;

const HALL: &[&str] = &["Chess club", "Origami workshop"];

fn uids(user: &User) -> Vec<String> {
    user.run(&["calendar", "--ics"]).lines().filter(|line| line.starts_with("UID")).map(String::from).collect()
}

fn changes(user: &User) -> usize {
    calendar(user, &[])["changes"].as_array().unwrap().len()
}

fn dismiss_first(user: &User) {
    user.call("dismiss_event", json!({ "id": calendar(user, &[])["events"][0]["id"], "dismissed": true }));
}

#[test]
fn two_pages_of_a_site_are_watched_side_by_side() {
    let site = Site::start(&[("/", &listing("Village hall", &HALL[..1])), ("/crafts", &listing("Crafts", &HALL[1..]))]);
    let (user, crafts) = (site.watcher(), format!("{}/crafts", site.url));
    user.run(&["watch", "check"]);
    user.run(&["watch", "add", &crafts]);
    assert_eq!(events(&user, &[]), ["other: Chess club"]);
    site.take();
    user.run(&["watch", "check"]);
    assert_eq!(site.take(), ["/robots.txt 404", "/ 304", "/crafts 200"]);
    assert_eq!(events(&user, &[]).len(), 2);

    assert!(user.fail(&["watch", "remove", &format!("{}/other", site.url)]).contains("not watched"));
    user.run(&["watch", "remove", &crafts]);
    assert_eq!(events(&user, &[]), ["other: Chess club"]);
}

#[test]
fn stop_and_undo_keep_changes_and_dismissals() {
    let site = Site::start(&[]);
    let user = site.watcher();
    for hour in ["nine", "ten"] {
        site.put("/", &format!("{}<p>{BREAD}<p>The hall opens at {hour}.", listing("Village hall", HALL)));
        user.run(&["watch", "check"]);
    }
    dismiss_first(&user);
    let before = calendar(&user, &[]);
    assert_eq!((events(&user, &[]).len(), changes(&user)), (1, 1));

    user.run(&["watch", "remove", &site.url]);
    site.take();
    user.run(&["watch", "check"]);
    assert_eq!((calendar(&user, &[]), site.take()), (json!({ "events": [], "changes": [] }), vec![]));
    user.run(&["watch", "add", &site.url]);
    assert_eq!(calendar(&user, &[]), before);
}

#[test]
fn an_outage_is_no_change_and_resets_nothing() {
    let page = format!("{}<p>{BREAD}", listing("Village hall", HALL));
    let site = Site::start(&[("/", &page)]);
    let user = site.watcher();
    user.run(&["watch", "check"]);
    dismiss_first(&user);
    let before = (calendar(&user, &[]), uids(&user));
    for outage in [
        "<body></body>",
        "<title>Village hall</title><h1>Service unavailable</h1>",
        "<title>Hups</title>Der Hamster schläft.",
    ] {
        site.put("/", outage);
        assert!(user.fail(&["watch", "check"]).contains("not compared"), "{outage}");
        assert_eq!(calendar(&user, &[]), before.0, "{outage}");
    }
    site.put("/", &page);
    user.run(&["watch", "check"]);
    assert_eq!((calendar(&user, &[]), uids(&user)), before);

    // A list that is empty for a day is a change, and its events still come back as they were.
    for (page, listed) in [(format!("{}<p>{BREAD}", listing("Village hall", &[])), 0), (page, 1)] {
        site.put("/", &page);
        user.run(&["watch", "check"]);
        assert_eq!(events(&user, &[]).len(), listed);
    }
    assert_eq!((&calendar(&user, &[])["events"], uids(&user)), (&before.0["events"], before.1));
}

#[test]
fn an_event_that_was_read_follows_its_watched_page() {
    let page = listing("Village hall", HALL);
    let site =
        Site::start(&[("/", "<title>Village hall</title><p>Our calendar is loading.<script src=/app.js></script>")]);
    let user = site.reader();
    let app = user.serve();
    report(&app, &site.url, json!({ "title": "Village hall", "html": page }), 1, 30);
    app.stop();
    let read = uids(&user);
    user.run(&["watch", "add", &site.url]);
    user.run(&["watch", "check"]);
    assert_eq!(events(&user, &[]), ["reminder: Chess club", "reminder: Origami workshop"]);

    site.put("/", &listing("Village hall", &HALL[..1]).replacen("1 March", "21 March", 1));
    user.run(&["watch", "check"]);
    assert_eq!(events(&user, &[]), ["reminder: Chess club"]);
    assert!(user.run(&["calendar", "--ics"]).contains("0321T190000"));
    assert_eq!(uids(&user), read[..1]);
}

#[test]
fn the_addresses_of_a_sites_links_are_forgotten_too() {
    let links = "<a href=/events/quillfeather>More</a><a href=/events/hiv-and-herpes-support-group>More</a>";
    let site = Site::start(&[("/", &format!("<title>Town library</title><p>{BREAD}<p>{links}"))]);
    let user = site.watcher();
    user.run(&["watch", "check"]);
    let page = format!("{}/events/quillfeather", site.url);
    for (word, scope) in [("quillfeather", &["--page", &page][..]), ("herpes", &["--private"])] {
        assert!(!user.files_with(word).is_empty());
        user.run(&[&["forget", "--yes"], scope].concat());
        assert_eq!(user.files_with(word), [""; 0]);
    }
    assert_eq!(user.run(&["watch", "list"]).lines().count(), 1);
}

#[test]
fn a_private_watch_is_counted_but_not_listed() {
    let site = Site::start(&[]);
    let user = site.watcher();
    user.call("choose", json!([{ "kind": "private_word", "word": "quillfeather", "private": true }]));
    let url = format!("{}/quillfeather", site.url);
    let added = user.call("watch_site", json!({ "url": format!(" {url}#top") }));
    assert_eq!((&added["url"], &added["private"]), (&json!(url), &json!(true)));
    assert!(!user.run(&["watch", "list"]).contains("quillfeather"));
    assert!(user.messages(&["watch", "list"], "").contains("Private ones left out: 1."));
}
