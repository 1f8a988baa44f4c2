use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::support::*;

const NO_ENGINES: &str = "engines = []";

fn lines(visits: &[Value]) -> String {
    visits.iter().map(|visit| format!("{visit}\n")).collect()
}

fn report(user: &User, path: &str) -> Value {
    user.json_lines(&["import", "--json", path]).remove(0)
}

fn exported_urls(user: &User) -> Vec<String> {
    user.json_lines(&["export"]).iter().map(|visit| visit["url"].as_str().unwrap().into()).collect()
}

#[test]
fn a_broken_line_is_named_the_rest_is_counted_and_twice_adds_nothing() {
    let user = User::new(NO_ENGINES);
    let good = lines(&[
        visit("https://bread.example/", "Baking sourdough bread with a rye starter", ""),
        visit("https://clinic.example/", "Symptoms and treatment of type 2 diabetes", ""),
        visit("https://duckduckgo.com/?q=telescope+eyepieces", "", ""),
        visit("about:blank", "", ""),
    ]);
    let file = user.file("visits.jsonl", format!("{good}{{\"url\": \"https://secret.example/\n"));
    let first = report(&user, &file);
    let counts =
        ["/new_visits", "/pages/public", "/pages/private", "/pages/unplaced", "/searches", "/skipped", "/broken"];
    assert_eq!(counts.map(|count| first.pointer(count).unwrap().as_u64().unwrap()), [3, 1, 1, 0, 1, 1, 1]);
    let said = String::from_utf8(user.output(&["import", &file], "").stderr).unwrap();
    assert!(said.contains("line 5: ") && said.contains("0 new, 3 known") && !said.contains("secret"), "{said}");

    assert!(user.fail(&["import", &user.file("noise", [0, 159, 146, 150])]).contains("not a kind of file"));
    assert!(user.fail(&["import", &user.file("bad.jsonl", "{]\n")]).contains("nothing could be read"));
    assert!(user.fail(&["import", "missing.csv"]).contains("cannot read missing.csv"));
}

#[test]
fn import_reads_back_what_export_wrote() {
    let (first, second) = (User::new(NO_ENGINES), User::new(NO_ENGINES));
    let mut history = sample_history();
    history[0]["referrer"] = "https://duckduckgo.com/?q=big+cats".into();
    history[1]["referrer"] = history[0]["url"].clone();
    history[1]["interest"] = 0.9.into();
    history[1]["engagement"] = json!({ "ticks": 40, "scrolls": 3, "copied": true });
    history[2]["private"] = true.into();
    history[3]["seconds_open"] = 75.into();
    first.import(&history);
    let exported = first.run(&["export"]);
    assert_eq!(report(&second, &second.file("export", &exported))["new_visits"], history.len());
    let sorted = |text: &str| text.lines().map(String::from).collect::<std::collections::BTreeSet<_>>();
    assert_eq!(sorted(&second.run(&["export"])), sorted(&exported));
}

#[test]
fn what_was_private_stays_so_after_an_export_and_can_be_made_public_again() {
    let (first, second) = (User::new(NO_ENGINES), User::new(NO_ENGINES));
    let mut click = visit("https://click.example/", "Glass teapots", "");
    click["referrer"] = "search:?q=plimsoll+teapots".into();
    let mut flagged = visit("https://flagged.example/", "Iron teapots", "");
    flagged["private"] = true.into();
    let opera = visit("https://opera.example/", "The soprano and the tenor sing an aria at the opera house", "");
    first.import(&[click, flagged, opera, visit("search:?q=telescope+eyepieces", "", "")]);
    first.run(&["topics", "mark", "Arts"]);
    first.call("choose", json!([{ "kind": "private_word", "word": "plimsoll", "private": true }]));
    let file = second.file("export", first.run(&["export", "--searches"]));
    let public = || {
        let visits = second.json_lines(&["export", "--searches"]).into_iter().filter(|visit| visit["private"] == false);
        let mut urls: Vec<_> = visits.map(|visit| visit["url"].as_str().unwrap().to_owned()).collect();
        urls.sort();
        urls
    };
    let taken = report(&second, &file);
    assert_eq!((&taken["marked"], &taken["kept_private"]), (&json!(["Arts"]), &json!(1)));
    assert_eq!(public(), ["search:?q=telescope+eyepieces"]);

    second.run(&["topics", "unmark", "Arts"]);
    let mut choices = second.call("choices", json!({ "show_private": true }));
    let held = choices.as_array_mut().unwrap().iter_mut().find(|choice| choice["kind"] == "private_page").unwrap();
    held["private"] = false.into();
    second.call("choose", json!([held]));
    assert_eq!(report(&second, &file)["new_visits"], 0);
    assert_eq!(public(), ["https://click.example/", "https://opera.example/", "search:?q=telescope+eyepieces"]);
}

#[test]
fn dates_that_could_go_either_way_are_asked_about() {
    let user = User::new(NO_ENGINES);
    let file = user.file("history.csv", "url;title;time\nhttps://a.example/;Tea;01/02/2026 12:00 UTC\n");
    assert!(user.fail(&["import", &file]).contains("--dates day-first"));
    user.run(&["import", "--dates", "month-first", &file]);
    assert_eq!(user.json_lines(&["export"])[0]["time"], "2026-01-02T12:00:00Z");
}

#[test]
fn a_cancelled_import_is_resumed_and_searches_go_on_meanwhile() {
    assert!([60_000, 240_000, 960_000].into_iter().any(cancel_and_resume));
}

/// False if the import was over before it could be cancelled.
fn cancel_and_resume(count: i64) -> bool {
    let engine = library_engine();
    let user = User::new(&engine.config());
    let start = Timestamp::now().as_second() - count;
    let line = |n: i64| json!({ "url": format!("https://a.example/{}", n % 20), "title": "Tea", "time": start + n });
    let path = user.file("many.jsonl", lines(&(0..count).map(line).collect::<Vec<_>>()));
    let app = user.serve();
    app.search("jaguar");
    let stopped = std::thread::scope(|scope| {
        let import = scope.spawn(|| app.call("import", json!({ "path": path })));
        let has_begun = || app.call("import_status", json!({}))["running"]["visits"].as_u64() > Some(0);
        eventually(|| (import.is_finished() || has_begun()).then_some(()));
        assert!(!app.search("jaguar")["results"].as_array().unwrap().is_empty());
        app.call("cancel_import", json!({}));
        import.join().unwrap()
    });
    app.stop();
    if stopped["cancelled"] != true {
        return false;
    }

    assert_eq!(user.call("import_status", json!({}))["unfinished"], path);
    let resumed = report(&user, &path);
    assert_eq!(resumed["new_visits"].as_i64().unwrap() + stopped["new_visits"].as_i64().unwrap(), count);
    assert_eq!(user.call("import_status", json!({}))["unfinished"], Value::Null);
    true
}

#[test]
fn a_picked_file_arrives_in_parts_and_leaves_no_copy() {
    let user = User::new(NO_ENGINES);
    let app = user.serve();
    // "url,time\nhttps://a.example/,2026-03-14T10:00Z\n"
    let upload = app.call("upload_part", json!({ "base64": "dXJsLHRpbWUKaHR0cHM6Ly9hLmV4YW1w" }));
    app.call("upload_part", json!({ "upload": upload, "base64": "bGUvLDIwMjYtMDMtMTRUMTA6MDBaCg==" }));
    assert_eq!(app.call("import_upload", json!({ "upload": upload, "name": "history.csv" }))["new_visits"], 1);
    assert_eq!(app.try_call("import_upload", json!({ "upload": upload, "name": "history.csv" })).0, 404);
    assert_eq!(user.files_with("url,time"), [""; 0]);
}

#[test]
fn a_bookmarks_name_gives_way_to_the_pages_own_words() {
    let read = visit("https://forum.example/t/8812", "Living with HIV", "Members talk about their treatment.");
    let link =
        format!("<A HREF=\"https://forum.example/t/8812\" ADD_DATE=\"{}\">later</A>", Timestamp::now().as_second());
    for is_read_first in [true, false] {
        let user = User::new("engines = []");
        let mut files = [
            user.file("bookmarks.html", format!("<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT>{link}</DL>")),
            user.file("visits.jsonl", read.to_string()),
        ];
        files.rotate_left(is_read_first.into());
        files.iter().for_each(|file| drop(user.run(&["import", file])));
        let visits = user.json_lines(&["export"]);
        let is_whole = |visit: &Value| visit["text"] == read["text"] && visit["private_by"] == "page";
        assert!(visits.len() == 2 && visits.iter().all(is_whole), "{visits:?}");
    }
}

#[test]
fn a_click_from_a_private_search_changes_no_bookmarked_page() {
    let mut click = visit("https://tea.example/", "Telescopes", "How to watch the planets.");
    click["referrer"] = "https://duckduckgo.com/?q=migraine+symptoms".into();
    let bookmark = "<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF=\"https://tea.example/\" ADD_DATE=\"1790000000\">Green tea</A>";
    for is_clicked_first in [true, false] {
        let user = User::new("engines = []");
        let mut files = [user.file("bookmarks.html", bookmark), user.file("visits.jsonl", click.to_string())];
        files.rotate_left(is_clicked_first.into());
        files.iter().for_each(|file| drop(user.run(&["import", file])));
        let page = user.json_lines(&["export"]).remove(0);
        assert_eq!((&page["title"], &page["text"]), (&json!("Green tea"), &Value::Null));
    }
}

#[test]
fn a_forgotten_bookmark_with_no_date_stays_forgotten() {
    let user = User::new(NO_ENGINES);
    let bookmarks = "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><DT><A HREF=\"https://tea.example/\">Green tea</A></DL>";
    assert_eq!(report(&user, &user.file("marks.html", bookmarks))["new_visits"], 1);
    assert_eq!(report(&user, &user.file("again.html", bookmarks))["new_visits"], 0);
    user.run(&["forget", "--site", "tea.example"]);
    assert_eq!(report(&user, &user.file("later.html", bookmarks))["new_visits"], 0);
}

#[test]
fn a_browsers_description_replaces_no_text() {
    let user = User::new("engines = []");
    let read = visit("https://tea.example/", "Teapots", "The whole article on teapots of glass and iron.");
    user.import(std::slice::from_ref(&read));
    let places = user.scratch.path().join("places.sqlite");
    let tables = format!(
        "CREATE TABLE moz_places AS SELECT 1 id, 'https://tea.example/' url, 'Teapots' title, 'In short' description;
        CREATE TABLE moz_historyvisits AS SELECT 1 id, 1 place_id, 0 from_visit, 1 visit_type, {} visit_date",
        Timestamp::now().as_microsecond()
    );
    rusqlite::Connection::open(&places).unwrap().execute_batch(&tables).unwrap();
    user.run(&["import", places.to_str().unwrap()]);
    assert_eq!(user.json_lines(&["export"])[1]["text"], read["text"]);
}

fn add_chromium_visit(history: &Path, url: &str, time: Timestamp) {
    let database = rusqlite::Connection::open(history).unwrap();
    let tables = "CREATE TABLE IF NOT EXISTS urls (id INTEGER PRIMARY KEY, url, title);
        CREATE TABLE IF NOT EXISTS visits (id INTEGER PRIMARY KEY, url, visit_time, from_visit, transition)";
    database.execute_batch(tables).unwrap();
    database.execute("INSERT INTO urls VALUES (NULL, ?, 'Tea')", [url]).unwrap();
    let time = time.as_microsecond() + 11_644_473_600_000_000;
    database.execute("INSERT INTO visits VALUES (NULL, last_insert_rowid(), ?, 0, 0x30000000)", [time]).unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn keeping_up_learns_what_is_new_but_not_what_the_extension_reported() {
    let user = User::new(NO_ENGINES);
    let history: PathBuf = user.scratch.path().join("settings/chromium/Default/History");
    std::fs::create_dir_all(history.parent().unwrap()).unwrap();
    let serve = || {
        let mut command = user.command(&["serve", "--port", "0"]);
        command.env("XDG_CONFIG_HOME", user.scratch.path().join("settings"));
        user.start(command)
    };
    let browser = |app: &App| {
        app.call("browsers", json!({}))
            .as_array()
            .unwrap()
            .iter()
            .find(|found| found["path"] == history.to_str().unwrap())
            .unwrap()
            .clone()
    };
    add_chromium_visit(&history, "https://a.example/first", Timestamp::now());
    let app = serve();
    assert_eq!(browser(&app)["last_learned"], Value::Null);
    app.call("keep_up", json!({ "path": history, "on": true }));
    let first = eventually(|| browser(&app)["last_learned"].as_str().map(String::from));
    app.stop();

    let now = Timestamp::now();
    user.import(&[json!({ "url": "https://a.example/seen", "time": now, "engagement": { "ticks": 2 } })]);
    add_chromium_visit(&history, "https://a.example/seen", now + jiff::SignedDuration::from_secs(1));
    add_chromium_visit(&history, "https://a.example/second", Timestamp::now());
    let app = serve();
    eventually(|| (browser(&app)["last_learned"] != first).then_some(()));
    assert_eq!(exported_urls(&user), ["first", "seen", "second"].map(|page| format!("https://a.example/{page}")));
}
