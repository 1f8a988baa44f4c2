//! Forgetting, retention and backups.

use crate::support::*;

const WORD: &str = "vrexilon";
const PASSPHRASE: &str = "three green kettles\n";

fn ago(hours: i64) -> jiff::Timestamp {
    jiff::Timestamp::now() - jiff::SignedDuration::from_hours(hours)
}

fn planted() -> Value {
    json!({
        "url": format!("https://www.{WORD}.example/{WORD}"),
        "title": format!("{WORD}: an opera in three acts"),
        "text": format!("The soprano and the tenor sing the arias of {WORD} at the opera house."),
        "time": ago(2),
    })
}

fn titles(user: &User) -> Vec<String> {
    user.json_lines(&["export"]).iter().map(|visit| visit["title"].as_str().unwrap().into()).collect()
}

#[test]
fn a_forgotten_word_is_in_no_file_and_does_not_come_back() {
    let (page, since) = (planted(), ago(3).to_string());
    let mut follower = visit("https://b.example/", "Glass teapots", "");
    follower["referrer"] = page["url"].clone();
    let site = format!("{WORD}.example");
    for scope in [
        &["--site", &site][..],
        &["--page", page["url"].as_str().unwrap()],
        &["--topic", "Arts"],
        &["--since", &since],
        &["--all"],
    ] {
        let engine = library_engine();
        let user = User::new(&engine.config());
        let history = [page.clone(), follower.clone()];
        user.import(&history);
        user.run(&["topics", "mark", "Sports"]);
        let app = user.serve();
        if scope[0] != "--page" {
            app.search(&format!("opera soprano aria {site}"));
        }
        assert!(!user.files_with(WORD).is_empty());

        user.run(&[&["forget", "--yes"], scope].concat());
        assert_eq!(user.files_with(WORD), [""; 0], "{scope:?}");
        user.import(&history);
        app.stop();
        assert_eq!(user.files_with(WORD), [""; 0], "{scope:?}, imported again");
        assert_eq!(titles(&user).len(), usize::from(scope != ["--all"]), "{scope:?}");
        assert!(
            user.json_lines(&["topics", "list", "--json"])
                .iter()
                .any(|topic| topic["path"] == "Sports" && topic["private"] == true)
        );
    }
}

#[test]
fn a_later_visit_to_a_forgotten_site_is_learned() {
    let user = User::new("engines = []");
    user.import(&[planted()]);
    user.run(&["forget", "--site", &format!("https://{}.EXAMPLE/", WORD.to_uppercase())]);
    let mut again = planted();
    again["time"] = json!(jiff::Timestamp::now());
    user.import(&[again]);
    assert_eq!(titles(&user).len(), 1);
}

#[test]
fn the_retention_period_erases_and_keeps_out() {
    let user = User::new("engines = []");
    let mut old = planted();
    old["time"] = json!(ago(40 * 24));
    let history = [old, visit("https://b.example/", "Glass teapots", "")];
    user.import(&history);
    user.call("change_settings", json!({ "privacy": { "retention_days": 30 } }));
    assert_eq!(user.files_with(WORD), [""; 0]);
    user.import(&history);
    assert_eq!(titles(&user), ["Glass teapots"]);
}

#[test]
fn a_backup_restores_everything_on_another_machine() {
    let engine = library_engine();
    let user = User::new(&format!("# mine\n{}", engine.config()));
    user.import(&[sample_history(), vec![planted()]].concat());
    user.run(&["topics", "mark", "Arts", "--sensitivity", "0.5"]);
    let page =
        user.call("find_pages", json!({ "words": "sourdough", "show_private": false }))[0]["fingerprint"].clone();
    user.call("choose", json!([{ "kind": "page_topic", "page": page, "topic": "Sports" }]));
    user.run(&["search", "jaguar"]);
    let file = user.scratch.path().join("privet.backup").display().to_string();
    user.feed(&["backup", &file], PASSPHRASE);
    assert!(!String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains(WORD));

    let other = User::new("engines = []");
    assert!(
        String::from_utf8_lossy(&other.output(&["restore", &file], "not the passphrase").stderr).contains("passphrase")
    );
    std::fs::remove_file(other.folder.join("config.toml")).unwrap();
    other.feed(&["restore", &file], PASSPHRASE);
    assert!(std::fs::read_to_string(other.folder.join("config.toml")).unwrap().starts_with("# mine"));
    for command in [&["export"][..], &["topics", "list"], &["ledger", "--json"]] {
        assert_eq!(other.run(command), user.run(command), "{command:?}");
    }

    user.run(&["forget", "--site", &format!("{WORD}.example")]);
    user.run(&["topics", "mark", "Computing"]);
    user.import(&[visit("https://b.example/", "Glass teapots", "")]);
    let newer = [user.run(&["export"]), user.run(&["topics", "list"])];
    user.feed(&["restore", &file], PASSPHRASE);
    assert_eq!([user.run(&["export"]), user.run(&["topics", "list"])], newer);
    assert_eq!(user.files_with(WORD), [""; 0]);
}

#[test]
fn forgetting_a_time_takes_the_words_that_an_older_page_got_in_it() {
    let user = User::new("engines = []");
    let front_page =
        |title: &str, time| json!({ "url": "https://forum.example/", "title": title, "text": title, "time": time });
    user.import(&[front_page("Teapots", ago(50)), front_page(WORD, ago(2))]);
    user.run(&["forget", "--since", "3h"]);
    assert_eq!((user.files_with(WORD).len(), titles(&user).len()), (0, 1));

    // As a browser has it: the older visit under the newest title.
    let mut older = user.json_lines(&["export"]).remove(0);
    older["title"] = WORD.into();
    user.import(&[older]);
    assert_eq!(user.files_with(WORD), [""; 0]);
}

#[test]
fn forgetting_what_is_private_takes_private_visits_to_public_pages() {
    let user = User::new("engines = []");
    let history = [(ago(5), false), (ago(2), true)]
        .map(|(time, private)| json!({ "url": "https://tea.example/", "title": "Teapots", "time": time, "private": private }));
    user.import(&history);
    let file = user.scratch.path().join("privet.backup").display().to_string();
    user.feed(&["backup", &file], PASSPHRASE);
    user.run(&["forget", "--private"]);
    user.import(&history);
    user.feed(&["restore", &file], PASSPHRASE);
    assert_eq!(user.json_lines(&["export"]).iter().map(|visit| &visit["private"]).collect::<Vec<_>>(), [false]);
}

#[test]
fn a_restore_keeps_the_newer_words_of_a_page() {
    let user = User::new("engines = []");
    let page = |url, title, hours| json!({ "url": url, "title": title, "text": title, "time": ago(hours) });
    let mut follower = page("https://tea.example/", "Glass teapots", 50);
    follower["referrer"] = "https://links.example/".into();
    user.import(&[follower]);
    let file = user.scratch.path().join("privet.backup").display().to_string();
    user.feed(&["backup", &file], PASSPHRASE);
    user.import(&[page("https://tea.example/", "Living with HIV", 2), page("https://links.example/", "Kettles", 1)]);
    let newer = user.run(&["export"]);
    user.feed(&["restore", &file], PASSPHRASE);
    assert_eq!(user.run(&["export"]), newer);
}

#[test]
fn a_restore_keeps_the_backups_text_and_what_it_showed_to_be_private() {
    let (old, new) = (User::new("engines = []"), User::new("engines = []"));
    let page = |url, title, text, hours| json!({ "url": url, "title": title, "text": text, "time": ago(hours) });
    old.import(&[
        page("https://tea.example/", "Teapots", "The whole article on teapots.", 50),
        page("https://news.example/", "Living with HIV", "", 49),
    ]);
    new.import(&[
        page("https://tea.example/", "(3) Teapots", "In short", 2),
        page("https://news.example/", "Football results", "", 1),
    ]);
    let file = old.scratch.path().join("privet.backup").display().to_string();
    old.feed(&["backup", &file], PASSPHRASE);
    new.feed(&["restore", &file], PASSPHRASE);
    let visits = new.json_lines(&["export"]);
    assert_eq!(visits[0]["text"], "The whole article on teapots.");
    assert_eq!(visits.iter().map(|visit| &visit["private"]).collect::<Vec<_>>(), [false, true, false, false]);
}

#[test]
fn a_restore_obeys_the_folders_own_forgets_and_its_pause() {
    let (user, other, page) = (User::new("engines = []"), User::new("engines = []"), planted());
    let rule = |private| json!([{ "kind": "private_word", "word": "plimsoll", "private": private }]);
    user.import(std::slice::from_ref(&page));
    user.run(&["forget", "--site", &format!("{WORD}.example")]);
    user.call("choose", rule(true));
    let file = user.scratch.path().join("privet.backup").display().to_string();
    user.feed(&["backup", &file], PASSPHRASE);

    other.import(&[page]);
    other.call("choose", rule(false));
    other.run(&["forget", "--site", "unrelated.example"]);
    other.run(&["pause"]);
    other.feed(&["restore", &file], PASSPHRASE);
    assert_eq!((titles(&other).len(), other.files_with("plimsoll").len()), (1, 0));
    assert_eq!(other.call("status", json!({}))["paused"], true);
}

fn backup_of(user: &User) -> String {
    let file = user.scratch.path().join("privet.backup").display().to_string();
    user.feed(&["backup", &file], PASSPHRASE);
    file
}

#[test]
fn a_backup_fills_the_settings_that_the_folder_has_not_made() {
    let engine = library_engine();
    let privacy = "[privacy]\nprivate_queries = \"local\"\nlevel = 1\nretention_days = 30";
    let user = User::new(&format!("proxy = \"socks5://127.0.0.1:9\"\nengines = []\n{privacy}"));
    let other = User::new(&format!("# mine\n[privacy]\nlevel = 3\n{}", engine.config()));
    other.import(&[json!({ "url": "https://old.example/", "title": "Teapots", "time": ago(40 * 24) })]);
    let said = other.messages(&["restore", &backup_of(&user)], PASSPHRASE);
    assert!(said.contains(": engines, privacy.level, privacy.retention_days."), "{said}");

    let settings = other.call("settings", json!({}));
    let values = ["/proxy", "/privacy/private_queries", "/privacy/level"].map(|key| settings.pointer(key).unwrap());
    assert_eq!(json!(values), json!(["socks5://127.0.0.1:9", "local", 3]));
    assert!(std::fs::read_to_string(other.folder.join("config.toml")).unwrap().contains("# mine"));
    assert_eq!(titles(&other), ["Teapots"]);
    other.output(&["search", "symptoms of type 2 diabetes"], "");
    assert!(engine.take().is_empty());
}

#[test]
fn a_folder_that_stores_no_private_pages_takes_none_from_a_backup() {
    let (user, other) = (User::new("engines = []"), User::new("engines = []"));
    let mut flagged = visit(&format!("https://b.example/{WORD}"), "Iron teapots", "");
    flagged["private"] = true.into();
    user.import(&[planted(), flagged, visit("https://b.example/", "Glass teapots", "")]);
    user.import(&[visit(&format!("https://duckduckgo.com/?q=symptoms+of+diabetes+{WORD}"), "", "")]);
    let event = json!({ "@type": "Event", "name": format!("{WORD}: diabetes and insulin support group"), "startDate": ago(-240) });
    let listing =
        format!("<title>Tea club</title><script type=application/ld+json>{event}</script><p>We brew green tea.");
    user.run(&["import", &user.file("club.html", listing)]);
    assert!(user.run(&["calendar", "--json", "--show-private"]).contains(WORD));
    user.run(&["topics", "mark", "Arts"]);
    let (file, own) = (backup_of(&user), "Symptoms and treatment of asthma");
    other.import(&[visit("https://clinic.example/", own, "")]);
    other.configure("engines = []\n[privacy]\nstore_private = false");
    assert!(other.messages(&["restore", &file], PASSPHRASE).contains("private pages were left out"));
    assert_eq!(other.files_with(WORD), [""; 0]);
    assert_eq!(titles(&other), [own, "Glass teapots", "Tea club"]);

    other.configure("engines = []");
    other.feed(&["restore", &file], PASSPHRASE);
    assert_eq!(titles(&other).len(), 6, "they were not forgotten");
}

#[test]
fn forgetting_a_site_takes_the_addresses_that_name_it_but_a_path_is_refused() {
    let user = User::new("engines = []");
    let sign_in = visit(&format!("https://id.example/in?continue=https%3A%2F%2F{WORD}.example%2F"), "Welcome", "");
    let history = [planted(), sign_in, visit("https://id.example/", "Teapots", "")];
    user.import(&history);
    assert!(user.fail(&["forget", "--site", &format!("https://{WORD}.example/@alice"), "--yes"]).contains("--page"));
    assert_eq!(titles(&user).len(), 3);
    user.run(&["forget", "--site", &format!("{WORD}.example")]);
    assert_eq!(user.files_with(WORD), [""; 0]);
    user.import(&history);
    assert_eq!((user.files_with(WORD).len(), titles(&user)), (0, vec!["Teapots".into()]));
}

#[test]
fn a_page_is_named_as_people_type_it() {
    let user = User::new("engines = []");
    user.import(&[visit("http://www.c.example/p", "Teapots", "")]);
    let notes = ["one.txt", "two.txt"].map(|name| user.file(name, "Green tea"));
    notes.iter().for_each(|note| _ = user.run(&["import", note]));
    assert!(user.fail(&["forget", "--page", "teapots"]).contains("example.org/page"));
    for page in ["c.example/p", &notes[0], "two.txt"] {
        let output = user.command(&["forget", "--page", page]).current_dir(user.scratch.path()).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("Forgot 1 visit"), "{page}: {output:?}");
    }
}
