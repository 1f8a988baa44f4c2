//! Recommendations for one person.

use jiff::{SignedDuration, Timestamp};

use crate::support::*;

pub const PRIVATE: &str = "Diabetes_symptoms_and_insulin_treatment";

pub fn url(page: &str) -> String {
    format!("https://wiki.example/{page}")
}

/// Each string is a browsing session of linked pages. The first begins `hours_ago`, and they follow an hour apart.
pub fn sessions(hours_ago: i64, sessions: &[&str]) -> Vec<Value> {
    let yesterday: Timestamp = visit("", "", "")["time"].as_str().unwrap().parse().unwrap();
    let mut visits = Vec::new();
    for (hour, session) in (-hours_ago..).zip(sessions) {
        let mut referrer = None;
        for (minute, page) in (0..).zip(session.split(' ')) {
            let time = yesterday + SignedDuration::from_mins(60 * hour + minute);
            let (title, referrer) = (page.replace('_', " "), referrer.replace(url(page)));
            visits.push(json!({ "url": url(page), "title": title, "time": time, "referrer": referrer }));
        }
    }
    visits
}

pub fn reader(read: &[&str]) -> User {
    let user = User::new("engines = []");
    user.import(&sessions(48, read));
    user
}

/// By the command line.
pub fn next(user: &User, trail: &[&str], options: &[&str]) -> Value {
    let trail: Vec<_> = trail.iter().map(|page| url(page)).collect();
    serde_json::from_str(&user.feed(&[&["recommend", "--json"], options].concat(), &json!(trail).to_string())).unwrap()
}

#[test]
fn next_pages_come_with_reasons_and_can_be_narrowed_and_dismissed() {
    let user = reader(&["Astronomy Telescope Galaxy", "Astronomy Telescope", "Sourdough_bread Baking_cakes"]);
    let before = user.run(&["export"]);
    let found = next(&user, &["Astronomy"], &[]);
    assert_eq!(found[0]["url"], url("Telescope"));
    assert_eq!(
        (&found[0]["title"], &found[0]["why"]),
        (&json!("Telescope"), &json!("You have gone there from this page"))
    );
    assert_eq!(next(&user, &["Rye_bread_recipes"], &[])[0]["why"], "Close in subject to this page");
    assert_eq!(next(&user, &[], &[])[0]["url"], url("Astronomy"));
    assert_eq!(user.run(&["export"]), before);

    let bread = found.as_array().unwrap().iter().find(|page| page["url"] == url("Sourdough_bread")).unwrap();
    let food = bread["topic"].as_str().unwrap().split('/').next().unwrap();
    let narrowed = next(&user, &["Astronomy"], &["--topic", food]);
    assert!(column(&narrowed, "title").contains(&"Sourdough bread") && !column(&narrowed, "title").contains(&"Galaxy"));

    for dismissed in [true, false] {
        user.call("dismiss_recommendation", json!({ "url": url("Telescope?utm_source=x"), "dismissed": dismissed }));
        assert_eq!(column(&next(&user, &["Astronomy"], &[]), "title").contains(&"Telescope"), !dismissed);
    }
}

#[test]
fn each_line_is_answered_until_one_is_bad() {
    let user = User::new("engines = []");
    let output = user.output(&["recommend", "--json"], "\u{feff}[]\r\n\n[\"about:blank\"]\n[\"no address\"]\n[]\n");
    assert_eq!(String::from_utf8_lossy(&output.stdout), "[]\n[]\n[]\n");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("line 4"));
}

#[test]
fn private_pages_are_shown_only_when_asked_for_and_lift_no_public_page() {
    let public = ["Astronomy Telescope", "Sourdough_bread Baking_cakes"];
    let (plain, twin) = (reader(&public), reader(&public));
    let mut more = sessions(30, &[&format!("Astronomy {PRIVATE}")]);
    more.retain(|visit| visit["url"] == url(PRIVATE));
    more[0]["time"] = sessions(48, &["a b c"])[2]["time"].clone();
    twin.import(&more);
    for trail in [&[][..], &["Astronomy"], &[PRIVATE]] {
        assert_eq!(next(&plain, trail, &[]), next(&twin, trail, &[]), "{trail:?}");
    }
    let shown = next(&twin, &["Astronomy"], &["--show-private"]);
    assert!(shown.as_array().unwrap().iter().any(|page| page["url"] == url(PRIVATE) && page["private"] == true));
}

#[test]
fn the_running_app_follows_each_visit_import_mark_and_forget() {
    let user = reader(&["Astronomy Telescope", "Sourdough_bread"]);
    let app = user.serve();
    let after = |page: &str| app.call("recommendations", json!({ "url": url(page) }))["next"].clone();
    assert_eq!(after("Astronomy")[0]["title"], "Telescope");

    user.import(&sessions(10, &["Astronomy Galaxy", "Astronomy Galaxy"]));
    assert_eq!(after("Astronomy")[0]["title"], "Galaxy");
    user.import(&sessions(40, &["Astronomy Comet"; 4]));
    let comet = after("Astronomy")[0].clone();
    assert_eq!(comet["title"], "Comet");

    user.run(&["forget", "--page", &url("Comet"), "--yes"]);
    assert_eq!(after("Astronomy")[0]["title"], "Galaxy");
    user.run(&["topics", "mark", after("Astronomy")[0]["topic"].as_str().unwrap()]);
    assert!(!after("Sourdough_bread").to_string().contains("Galaxy"));
}
