//! The cases that are hard to make a real browser write. `tests/e2e/import.rs` has real ones.

use rusqlite::Connection;

use super::*;

const AT: &str = "2026-03-14T10:30:00Z";

/// The database stays open, with its rows still in the write-ahead log.
fn profile(name: &str, sql: &str) -> (tempfile::TempDir, Connection) {
    let folder = tempfile::tempdir().unwrap();
    let database = Connection::open(folder.path().join(name)).unwrap();
    database.execute_batch(&format!("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; {sql}")).unwrap();
    (folder, database)
}

#[test]
fn chromium_searches_new_tabs_and_durations() {
    let (folder, _open) = profile(
        "History",
        "CREATE TABLE urls (id INTEGER PRIMARY KEY, url, title);
        CREATE TABLE visits (id INTEGER PRIMARY KEY, url, from_visit, opener_visit, transition, visit_duration,
            visit_time DEFAULT 13417957800000000);
        CREATE TABLE keyword_search_terms (url_id, term);
        INSERT INTO urls VALUES (1, 'https://find.example/?s=tea', 'Results'), (2, 'https://go.example/', ''),
            (3, 'https://tea.example/', 'Tea'), (4, 'chrome://settings', '');
        INSERT INTO keyword_search_terms VALUES (1, 'tea');
        INSERT INTO visits (id, url, from_visit, opener_visit, transition, visit_duration) VALUES
            (1, 1, 0, 0, 0x30000005, 0), (2, 2, 0, 1, 0x10000000, 0), (3, 3, 2, 0, -0x60000000, 42000000),
            (4, 3, 0, 0, 0x30000008, 0), (5, 2, 3, 0, 0x30000003, 0), (6, 4, 0, 0, 0x30000001, 0);",
    );
    let bookmarks =
        r#"{"roots": {"other": {"children": [{"url": "https://b.example/", "name": "B", "date_added": "0"}]}}}"#;
    fs::write(folder.path().join("AccountBookmarks"), bookmarks).unwrap();
    let (search, click) =
        (format!(r#"search:?q=tea "Results" {AT}"#), format!(r#"https://tea.example/ "Tea" {AT} from search:?q=tea"#));
    let expected = [&search, "skipped", &click, "skipped", "skipped", "skipped", r#"https://b.example/ "B" undated"#];
    assert_eq!(listing(folder.path()), expected);
    assert!(matches!(&entries(folder.path(), None).unwrap()[2], Entry::Visit(visit) if visit.seconds_open == Some(42)));
    let later = "2026-03-15T00:00:00Z".parse().ok();
    assert!(matches!(entries(folder.path(), later).unwrap()[..], [Entry::Undated(_)]));
}

#[test]
fn firefox_frames_view_times_and_bookmarks() {
    let (folder, _open) = profile(
        "places.sqlite",
        "CREATE TABLE moz_places (id INTEGER PRIMARY KEY, url, title, visit_count);
        CREATE TABLE moz_historyvisits (id INTEGER PRIMARY KEY, place_id, from_visit, visit_type, visit_date DEFAULT 1773484200000000);
        CREATE TABLE moz_places_metadata (place_id, created_at, total_view_time);
        CREATE TABLE moz_bookmarks (id INTEGER PRIMARY KEY, fk, title, dateAdded);
        INSERT INTO moz_places VALUES (1, 'https://a.example/', 'A', 1), (2, 'https://ad.example/', NULL, 0),
            (3, 'https://help.example/', 'Help', 0), (4, 'https://kept.example/', NULL, 0);
        INSERT INTO moz_historyvisits (id, place_id, from_visit, visit_type) VALUES (1, 1, 0, 2), (2, 2, 1, 8), (3, 2, 2, 6);
        INSERT INTO moz_places_metadata VALUES (1, 1773484200300, 42000);
        INSERT INTO moz_bookmarks VALUES (1, NULL, '', 1700000000000000), (7, 3, 'Help', 1700000001000000),
            (8, 4, 'Kept', 1773484200000000);",
    );
    let (page, bookmark) = (format!(r#"https://a.example/ "A" {AT}"#), format!(r#"https://kept.example/ "Kept" {AT}"#));
    assert_eq!(listing(folder.path()), [&page, "skipped", "skipped", &bookmark]);
    assert!(matches!(&entries(folder.path(), None).unwrap()[0], Entry::Visit(visit) if visit.seconds_open == Some(42)));
}

#[test]
fn firefox_for_android_counts_milliseconds() {
    let (folder, _open) = profile(
        "places.sqlite",
        "CREATE TABLE moz_places (id INTEGER PRIMARY KEY, url, title, visit_count_local);
        CREATE TABLE moz_historyvisits (id INTEGER PRIMARY KEY, is_local, from_visit, place_id, visit_date, visit_type);
        CREATE TABLE moz_bookmarks (id INTEGER PRIMARY KEY, fk, title, dateAdded);
        INSERT INTO moz_places VALUES (1, 'https://a.example/', 'A', 1), (2, 'https://kept.example/', NULL, 0);
        INSERT INTO moz_historyvisits VALUES (1, 1, NULL, 1, 1773484200000, 1);
        INSERT INTO moz_bookmarks VALUES (1, NULL, '', 1773484100000), (8, 2, 'Kept', 1773484200000);",
    );
    let expected = [format!(r#"https://a.example/ "A" {AT}"#), format!(r#"https://kept.example/ "Kept" {AT}"#)];
    assert_eq!(listing(folder.path()), expected);
}

#[test]
fn safari_redirects_failed_loads_and_bookmarks() {
    let (folder, _open) = profile(
        "History.db",
        "CREATE TABLE history_items (id INTEGER PRIMARY KEY, url);
        CREATE TABLE history_visits (id INTEGER PRIMARY KEY, history_item, title, load_successful, redirect_source,
            redirect_destination, visit_time DEFAULT 795177000.0);
        INSERT INTO history_items VALUES (1, 'http://a.example/'), (2, 'https://a.example/home');
        INSERT INTO history_visits (id, history_item, title, load_successful, redirect_source, redirect_destination)
            VALUES (1, 1, NULL, 1, NULL, 2), (2, 2, 'A', 1, 1, NULL), (3, 1, NULL, 0, NULL, NULL);",
    );
    let bookmarks =
        "<plist><dict><key>Children</key><array><dict><key>URLString</key><string>https://b.example/</string>
        <key>URIDictionary</key><dict><key>title</key><string>B</string></dict></dict></array></dict></plist>";
    fs::write(folder.path().join("Bookmarks.plist"), bookmarks).unwrap();
    let page = format!(r#"https://a.example/home "A" {AT}"#);
    assert_eq!(listing(folder.path()), ["skipped", &page, "skipped", r#"https://b.example/ "B" undated"#]);
}

#[test]
fn another_database_is_refused() {
    let (folder, _open) = profile("History", "CREATE TABLE urls (url); CREATE VIEW visits AS SELECT 1 AS id");
    assert!(matches!(entries(folder.path(), None), Err(Fault::NotHistory)));
}
