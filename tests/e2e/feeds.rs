//! Following feeds, and the new pages that are recommended from them and from pages that were read.

use crate::reading::report;
use crate::support::site::Site;
use crate::support::*;

const BAKED: [&str; 4] = [
    "How to feed a sourdough starter",
    "Shaping and baking a rye loaf",
    "Why sourdough bread rises in the oven",
    "Baking baguettes with steam at home",
];
const LOAF: &str = "A crusty sourdough loaf for beginners";
const CHESS: &str = "Five chess openings for black";
const PRIVATE: &str = "Living with HIV and herpes: symptoms and treatment";

fn address(title: &str) -> String {
    format!("https://posts.example/{}", title.replace([' ', ':'], "-"))
}

fn rss(titles: &[&str]) -> String {
    let item = |title: &&str| format!("<item><title>{title}</title><link>{}</link></item>", address(title));
    format!(
        "<rss version=\"2.0\"><channel><title>Pastimes</title>{}</channel></rss>",
        titles.iter().map(item).collect::<String>()
    )
}

fn baked(site: &str) -> Vec<Value> {
    BAKED.iter().zip(1..).map(|(title, n)| visit(&format!("{site}/{n}"), title, "")).collect()
}

fn baker(site: &Site) -> User {
    let user = site.reader();
    user.import(&baked("https://bread.example"));
    user
}

fn follow(user: &User, site: &Site) {
    user.run(&["watch", "add", &format!("{}/feed", site.url)]);
    user.run(&["watch", "check"]);
}

fn liked(user: &User, flags: &[&str]) -> Value {
    user.json_lines(&[&["recommend", "--liked", "--json"], flags].concat()).remove(0)
}

#[test]
fn a_feeds_items_are_ranked_with_true_reasons_until_read_or_stopped() {
    let site = Site::start(&[("/feed", &rss(&[CHESS, PRIVATE, LOAF]))]);
    let user = baker(&site);
    follow(&user, &site);
    let found = liked(&user, &[]);
    assert_eq!(column(&found, "title"), [LOAF, CHESS]);
    assert!(column(&found, "why")[0].starts_with("New in Pastimes. Like “"), "{found}");
    assert_eq!(found[1]["why"], "New in Pastimes, which you follow");
    assert!(column(&liked(&user, &["--show-private"]), "title").contains(&PRIVATE));

    user.run(&["watch", "check"]);
    assert_eq!(site.take(), ["/robots.txt 404", "/feed 200", "/robots.txt 404", "/feed 304"]);
    assert_eq!(user.call("ledger", json!({}))["entries"].as_array().unwrap().len(), 4);
    site.put("/feed", "<h1>Back in a minute</h1>");
    assert!(user.fail(&["watch", "check"]).contains("could not be read"));

    user.import(&[visit(&address(LOAF), LOAF, "")]);
    assert_eq!(column(&liked(&user, &[]), "title"), [CHESS]);
    user.run(&["watch", "remove", &site.url]);
    assert_eq!(liked(&user, &[]), json!([]));
}

#[test]
fn a_dismissal_lowers_what_is_like_it() {
    let cars = ["Changing the oil in your car", "Which engine oil does a car need"];
    let site = Site::start(&[("/feed", &rss(&[cars[0], cars[1], CHESS, "Growing roses on a balcony"]))]);
    let user = site.reader();
    user.import(&[
        visit("https://cars.example/1", "Car engine maintenance", ""),
        visit("https://cars.example/2", "Repairing a car at home", ""),
    ]);
    follow(&user, &site);
    let after = |dismissed: bool| {
        user.call("dismiss_recommendation", json!({ "url": address(cars[0]), "dismissed": dismissed }));
        liked(&user, &[])
    };
    assert!(cars.contains(&column(&after(false), "title")[0]));
    let taught = after(true);
    assert!(!column(&taught, "title").contains(&cars[0]) && taught[0]["title"] != cars[1], "{taught}");
}

#[test]
fn forgotten_items_stay_forgotten_and_private_pages_change_no_request() {
    let site = Site::start(&[]);
    let fetched = ["keep", "forget", "never store"].map(|way| {
        let user = baker(&site);
        user.call("change_settings", json!({ "privacy": { "store_private": way != "never store" } }));
        site.put("/feed", &rss(&[LOAF, PRIVATE]));
        follow(&user, &site);
        if way == "forget" {
            user.import(&[site.liked("/insulin", "Symptoms and treatment of type 2 diabetes", "")]);
            user.run(&["forget", "--private", "--yes"]);
        }
        site.put("/feed", &rss(&[LOAF, PRIVATE, CHESS]));
        user.run(&["watch", "check"]);
        assert_eq!(user.files_with("herpes").is_empty(), way != "keep", "{way}");
        assert_eq!(column(&liked(&user, &[]), "title"), [LOAF, CHESS], "{way}");
        user.run(&["forget", "--site", "posts.example", "--yes"]);
        assert_eq!(user.files_with("posts.example"), [""; 0], "{way}");
        site.take()
    });
    assert!(fetched.iter().all(|requests| *requests == fetched[0]), "{fetched:?}");
}

#[test]
fn a_suggested_site_is_asked_for_nothing_until_it_is_followed_and_then_only_for_its_feed() {
    let feeds = Site::start(&[("/rss", &rss(&[LOAF]))]);
    let home = format!(
        "<title>Crumbs</title><link rel=alternate type=application/rss+xml href={}/rss><a href=/events>Events</a>",
        feeds.url
    );
    let site = Site::start(&[("/", &home)]);
    let user = site.reader();
    let clinic = (1..6).map(|n| visit(&format!("https://clinic.example/{n}"), PRIVATE, "")).collect();
    user.import(&[baked(&site.url), baked("https://github.com"), clinic].concat());
    assert_eq!(user.run(&["watch", "suggest"]), format!("{}/  you have read 4 pages there\n", site.url));
    user.run(&["watch", "check"]);
    assert_eq!(site.take(), [""; 0]);

    user.run(&["watch", "add", "--only-feed", &site.url]);
    user.run(&["watch", "check"]);
    assert_eq!(site.take(), ["/robots.txt 404", "/ 200"]);
    assert_eq!(feeds.take(), ["/robots.txt 404", "/rss 200"]);
    assert_eq!((column(&liked(&user, &[]), "title"), &*user.run(&["watch", "suggest"])), (vec![LOAF], ""));

    feeds.put("/robots.txt", "User-agent: *\nDisallow: /");
    assert!(user.fail(&["watch", "check"]).contains("robots.txt"));
    assert_eq!(feeds.take(), ["/robots.txt 200"]);
}

#[test]
fn opml_is_followed_or_refused_with_the_cause() {
    let site = Site::start(&[("/a", &rss(&[LOAF])), ("/b", &rss(&[CHESS]))]);
    let user = baker(&site);
    let outlines = [format!("{}/a", site.url), format!("{}/b", site.url), "file:///feed.xml".into()]
        .map(|url| format!("<outline xmlUrl='{url}'/>"));
    let file = user.file("feeds.opml", format!("\u{feff}<opml><body>{}</body></opml>", outlines.concat()));
    let said = user.messages(&["watch", "import", &file], "");
    assert!(said.contains("Left out file:///feed.xml") && said.contains("added: 2"), "{said}");
    assert!(user.messages(&["watch", "import", &file], "").contains("added: 0. Followed already: 2"));
    user.run(&["watch", "check"]);
    assert_eq!(column(&liked(&user, &[]), "title"), [LOAF, CHESS]);
    assert!(user.fail(&["watch", "import", &user.file("a.opml", "<html>")]).contains("as OPML"));
    assert!(user.fail(&["watch", "import", &user.file("a.opml", "<opml></opml>")]).contains("lists no feeds"));
}

#[test]
fn links_lead_on_from_the_open_page_and_are_liked_once_it_was_read_closely() {
    let engine =
        FakeEngine::start(|_| vec![result("https://skipped.example/", "Baking sourdough bread", "A rye loaf.")]);
    let user = User::new(&engine.config());
    user.import(&baked("https://bread.example"));
    let app = user.serve();
    app.search("sourdough");
    let links = [(address(CHESS), CHESS), (address(LOAF), "here"), ("https://shop.example/cart".into(), "Buy")];
    let links = links.map(|(url, text)| json!({ "url": url, "text": text }));
    let (url, content) =
        ("https://bread.example/starter", json!({ "title": BAKED[0], "html": BAKED[0], "links": links }));
    let lists = |url: Option<&str>| app.call("recommendations", json!({ "url": url }));

    report(&app, url, content.clone(), 2, 1);
    let next = lists(Some(url))["next"].clone();
    let linked = next.as_array().unwrap().iter().filter(|page| page["why"] == "Linked from this page");
    assert_eq!(linked.map(|page| page["title"].as_str().unwrap()).collect::<Vec<_>>(), [LOAF, CHESS]);
    assert_eq!(lists(None)["liked"], json!([]));

    report(&app, url, content, 1, 60);
    let liked = lists(None)["liked"].clone();
    assert_eq!(column(&liked, "title"), [LOAF, CHESS]);
    assert_eq!(liked[0]["why"], format!("Linked from “{}”, which you read closely", BAKED[0]));
}

#[test]
fn the_start_page_leads_back_to_unfinished_reading_alone() {
    let user = User::new("engines = []");
    let mut visits = baked("https://bread.example");
    for (visit, seconds) in visits.iter_mut().zip([Some(90), Some(900), Some(3), None]) {
        (visit["text"], visit["seconds_open"]) = ("Knead the dough well. ".repeat(600).into(), seconds.into());
    }
    user.import(&visits);
    let next = user.call("recommendations", json!({}))["next"].clone();
    assert_eq!(column(&next, "title"), BAKED[..1]);
    assert_eq!(next[0]["why"], "You began this, and about 9 minutes of reading are left");
}
