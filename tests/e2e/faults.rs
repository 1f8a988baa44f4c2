//! Kills, full disks, damaged files, wrong clocks and crowds. Nothing that was acknowledged may be lost.

use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::*;

fn database(user: &User) -> rusqlite::Connection {
    rusqlite::Connection::open(user.folder.join("privet.db")).unwrap()
}

fn assert_intact(user: &User) {
    let db = database(user);
    assert_eq!(db.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
    assert!(!db.prepare("PRAGMA foreign_key_check").unwrap().exists([]).unwrap());
}

fn visits_to(site: &str, count: usize) -> Vec<Value> {
    let at = |minute: usize| jiff::Timestamp::from_second(1_790_000_000 + 60 * minute as i64).unwrap();
    (0..count)
        .map(
            |number| json!({ "url": format!("https://{site}/{}", number % 3), "title": "Teapots", "time": at(number) }),
        )
        .collect()
}

fn count_of(user: &User, site: &str) -> usize {
    let sql = "SELECT count(*) FROM visits JOIN pages ON id = page WHERE site = ?";
    database(user).query_row(sql, [site], |row| row.get::<_, u32>(0)).unwrap() as usize
}

fn is_marked(user: &User, path: &str) -> bool {
    user.json_lines(&["topics", "list", "--json"]).iter().any(|topic| topic["path"] == path && topic["private"] == true)
}

/// Kills the command at a random moment of its usual time. Gives whether it had already succeeded.
fn kill_during(mut command: Command, usual: Duration, random: &mut ChaCha8Rng) -> bool {
    let mut child = command.spawn().unwrap();
    std::thread::sleep(usual.mul_f64(random.random_range(0.0..1.1)));
    child.kill().unwrap();
    child.wait().unwrap().success()
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

#[test]
fn fifty_kills_during_imports() {
    let (user, mut random) = (User::new("engines = []"), ChaCha8Rng::seed_from_u64(1));
    user.import(&visits_to("first.example", 100));
    let usual = timed(|| user.import(&visits_to("second.example", 100)));
    let file = |site: &str| {
        user.file("killed.jsonl", visits_to(site, 100).iter().map(|visit| format!("{visit}\n")).collect::<String>())
    };
    for round in 0..50 {
        let site = format!("round{round}.example");
        let was_done = kill_during(user.command(&["import", &file(&site)]), usual, &mut random);
        assert_intact(&user);
        assert_eq!(count_of(&user, "first.example"), 100);
        assert!(!was_done || count_of(&user, &site) == 100);
    }
    user.import(&(0..50).flat_map(|round| visits_to(&format!("round{round}.example"), 100)).collect::<Vec<_>>());
    assert_eq!(user.json_lines(&["export"]).len(), 5_200);
    assert_eq!(
        user.call("find_pages", json!({ "words": "round7", "show_private": true })).as_array().unwrap().len(),
        3
    );
}

#[test]
fn fifty_kills_during_searches() {
    let (engine, mut random) = (library_engine(), ChaCha8Rng::seed_from_u64(2));
    let user = User::new(&engine.config());
    user.import(&sample_history());
    let usual = timed(|| drop(user.run(&["search", "jaguar"])));
    for _ in 0..50 {
        kill_during(user.command(&["search", "jaguar"]), usual, &mut random);
        assert_intact(&user);
    }
    assert!(
        user.json_lines(&["ledger", "--json"]).len() >= engine.take().len(),
        "a request left before it was in the ledger"
    );
}

#[test]
fn fifty_kills_during_forgets() {
    let (user, mut random) = (User::new("engines = []"), ChaCha8Rng::seed_from_u64(3));
    let site = |round: usize| format!("planted{round}x.example");
    user.import(&(0..52).flat_map(|round| visits_to(&site(round), 6)).collect::<Vec<_>>());
    let usual = timed(|| drop(user.run(&["forget", "--site", &site(50)])));
    for round in 0..50 {
        let was_done = kill_during(user.command(&["forget", "--site", &site(round)]), usual, &mut random);
        // The next start finishes a forget that had begun.
        user.call("settings", json!({}));
        assert_intact(&user);
        let left = count_of(&user, &site(round));
        assert!(left == 0 || (left == 6 && !was_done));
        assert!(left > 0 || user.files_with(&format!("planted{round}x")).is_empty(), "round {round}");
    }
    assert_eq!(count_of(&user, &site(51)), 6);
}

#[test]
fn fifty_kills_during_migration() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let marked = User::new("engines = []");
    let usual = timed(|| drop(marked.run(&["topics", "mark", "Sports"])));
    for _ in 0..50 {
        // No database yet, and the marks of a lost one to take over.
        let user = User::new("engines = []");
        std::fs::copy(marked.folder.join("decisions.json"), user.folder.join("decisions.json")).unwrap();
        kill_during(user.command(&["call", "settings"]), usual, &mut random);
        assert_eq!(column(&user.call("choices", json!({})), "kind"), ["mark"]);
        assert_intact(&user);
    }
}

/// A limit on the size of files stands in for the disk, since mounting a small one needs privileges.
#[cfg(unix)]
#[test]
fn a_full_disk_is_named_and_loses_nothing() {
    let user = User::new("engines = []");
    user.import(&visits_to("first.example", 100));
    let pages = (0..400)
        .map(|number| visit(&format!("https://big.example/{number}"), "Teapots", &"tea and pots ".repeat(1_000)));
    let file = user.file("big.jsonl", pages.map(|visit| format!("{visit}\n")).collect::<String>());
    let script = r#"trap "" XFSZ; ulimit -f 1000; exec "$0" --data-dir "$1" import "$2""#;
    let output = Command::new("bash")
        .args(["-c", script, env!("CARGO_BIN_EXE_privet"), user.folder.to_str().unwrap(), &file])
        .output()
        .unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("disk"), "{output:?}");
    assert_intact(&user);
    assert_eq!(count_of(&user, "first.example"), 100);
    user.run(&["import", &file]);
    assert_eq!(count_of(&user, "big.example"), 400);
}

fn damage(user: &User) {
    let path = user.folder.join("privet.db");
    let mut bytes = std::fs::read(&path).unwrap();
    bytes[100..4_096].fill(0xa5);
    std::fs::write(path, bytes).unwrap();
}

#[test]
fn a_damaged_database_is_set_aside_and_a_backup_keeps_the_newest_marks() {
    let user = User::new("engines = []");
    user.import(&sample_history());
    let file = user.scratch.path().join("privet.backup").display().to_string();
    user.feed(&["backup", &file], "three green kettles");
    user.run(&["topics", "mark", "Sports"]);
    damage(&user);

    assert!(user.call("status", json!({}))["profile"]["troubles"][0].as_str().unwrap().contains("set aside"));
    assert!(user.files_with("sourdough").iter().any(|name| name.starts_with("damaged-")));
    user.feed(&["restore", &file], "three green kettles");
    assert_eq!(user.json_lines(&["export"]).len(), sample_history().len());
    assert!(is_marked(&user, "Sports"));
    user.run(&["forget", "--all"]);
    assert_eq!(user.files_with("sourdough"), [""; 0]);
}

#[test]
fn commands_tell_of_damage_and_forget_tells_that_the_file_goes() {
    let empty = |user: &User| std::fs::write(user.folder.join("privet.db"), "").unwrap();
    let remove = |user: &User| std::fs::remove_file(user.folder.join("privet.db")).unwrap();
    for harm in [damage, empty, remove] {
        let user = User::new("engines = []");
        assert!(!user.messages(&["topics", "mark", "Sports"], "").contains("damaged"));
        harm(&user);
        assert!(user.messages(&["export"], "").contains("set aside as"));
        let app = user.serve();
        assert!(user.messages(&["export"], "").contains("set aside as"), "through the running app");
        assert!(app.stop().contains("set aside as") && is_marked(&user, "Sports"));
        assert!(
            user.call("forget_reach", json!({ "scope": "all" }))["files"][0].as_str().unwrap().contains("damaged-")
        );
        assert!(
            user.messages(&["forget", "--site", "a.example", "--yes"], "").contains("Deleted the damaged database")
        );
        assert_eq!(user.messages(&["export"], ""), "");
    }
}

#[test]
fn damage_that_a_start_does_not_read_is_set_aside_once_it_is_met() {
    let user = User::new("engines = []");
    user.import(&sample_history());
    let sql = "SELECT rootpage FROM sqlite_schema WHERE name = 'texts'";
    let start = 4_096 * (database(&user).query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap() as usize - 1);
    let mut bytes = std::fs::read(user.folder.join("privet.db")).unwrap();
    bytes[start..start + 4_096].fill(0xa5);
    std::fs::write(user.folder.join("privet.db"), bytes).unwrap();
    assert!(user.fail(&["export"]).contains("Start Privet again"));
    assert!(user.call("status", json!({}))["profile"]["troubles"][0].as_str().unwrap().contains("set aside"));
}

#[test]
fn when_the_marks_are_lost_only_plain_queries_leave() {
    let engine = library_engine();
    let user = User::new(&engine.config());
    user.run(&["topics", "mark", "Sports"]);
    damage(&user);
    std::fs::write(user.folder.join("decisions.json"), "{").unwrap();
    user.import(&sample_history());
    assert!(
        user.json_lines(&["search", "--json", "--hint", "jaguar"])[0]["privacy"]["decision"]
            .as_str()
            .unwrap()
            .contains("private topics could not be read")
    );
    assert_eq!(engine.take_queries(), ["jaguar"]);
    user.call("accept_marks", json!({}));
    user.run(&["search", "--hint", "jaguar"]);
    assert_eq!(engine.take_queries().len(), 2);
}

#[test]
fn a_lost_or_damaged_index_is_rebuilt() {
    let user = User::new("engines = []");
    user.import(&sample_history());
    let index = user.folder.join("index");
    let garble =
        || std::fs::read_dir(&index).unwrap().for_each(|file| std::fs::write(file.unwrap().path(), "garbled").unwrap());
    for harm in [&garble as &dyn Fn(), &|| std::fs::remove_dir_all(&index).unwrap()] {
        harm();
        assert_eq!(
            user.json_lines(&["search", "--json", "sourdough"])[0]["history"][0]["title"],
            "Sourdough for beginners"
        );
    }
}

#[test]
fn a_newer_format_is_refused_and_left_untouched() {
    let user = User::new("engines = []");
    user.import(&visits_to("first.example", 3));
    database(&user).pragma_update(None, "user_version", 999).unwrap();
    let before = std::fs::read(user.folder.join("privet.db")).unwrap();
    assert!(user.fail(&["export"]).contains("newer Privet"));
    assert_eq!(std::fs::read(user.folder.join("privet.db")).unwrap(), before);
}

#[test]
fn commands_and_the_app_write_at_once() {
    let user = User::new("engines = []");
    let import = |number: usize| {
        let lines: String =
            visits_to(&format!("s{number}.example"), 200).iter().map(|visit| format!("{visit}\n")).collect();
        user.run(&["import", &user.file(&format!("{number}.jsonl"), lines)]);
    };
    let app = std::thread::scope(|threads| {
        (0..3).for_each(|number| _ = threads.spawn(move || import(number)));
        threads.spawn(|| user.run(&["topics", "mark", "Sports"]));
        let app = user.serve();
        (3..6).for_each(|number| _ = threads.spawn(move || import(number)));
        app.call("mark", json!({ "topic": "Arts", "sensitivity": 1 }));
        app
    });
    assert!(user.fail(&["serve", "--port", "0"]).contains("already running"));
    app.stop();
    assert_eq!(user.json_lines(&["export"]).len(), 1_200);
    assert!(is_marked(&user, "Sports") && is_marked(&user, "Arts"));
}

#[test]
fn the_clock_may_jump() {
    let engine = library_engine();
    let user = User::new(&engine.config());
    user.import(&sample_history());
    let at = |offset: &str, arguments: &[&str]| {
        let mut command = Command::new("faketime");
        command.args(["-f", offset, env!("CARGO_BIN_EXE_privet"), "--data-dir"]).arg(&user.folder).args(arguments);
        let output = command.env("DONT_FAKE_MONOTONIC", "1").output().unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    at("+20y", &["topics", "mark", "Sports"]);
    at("+20y", &["search", "jaguar plimsoll"]);
    at("-20y", &["search", "mercury"]);
    at("-20y", &["topics", "unmark", "Sports"]);
    assert!(!is_marked(&user, "Sports"));
    assert_eq!(user.json_lines(&["export"]).len(), sample_history().len());
    engine.take();
    user.run(&["search", "--hint", "jaguar"]);
    assert_eq!(engine.take_queries().len(), 2, "the profile still gives a hint");
    user.run(&["forget", "--all"]);
    assert_eq!(user.files_with("plimsoll"), [""; 0]);
}

#[test]
fn sixty_four_clients_for_a_minute_all_get_results() {
    // Results that were seen before cost too little to fill the places.
    let (is_crowded, count) = (Arc::new(AtomicBool::new(true)), AtomicUsize::new(0));
    let is_fresh = is_crowded.clone();
    let engine = FakeEngine::start(move |request| {
        let mut results = library_results(request);
        for result in results.iter_mut().filter(|_| is_fresh.load(Ordering::Relaxed)) {
            let title = result["title"].as_str().unwrap();
            result["title"] = json!(format!("{title} {}", count.fetch_add(1, Ordering::Relaxed)));
        }
        results
    });
    let user = User::new(&engine.config());
    user.import(&sample_history());
    let (app, start, plain) = (user.serve(), Instant::now(), AtomicUsize::new(0));
    let client = || {
        while start.elapsed() < Duration::from_secs(60) {
            let found = app.search("jaguar");
            assert!(found["results"].as_array().unwrap().len() >= 8, "{found}");
            plain.fetch_add(
                found["privacy"]["decision"].as_str().unwrap().contains("too many").into(),
                Ordering::Relaxed,
            );
            // All ask again at the same moment, and the other tests get some of the processor in between.
            std::thread::sleep(Duration::from_millis(5_000 - start.elapsed().as_millis() as u64 % 5_000));
        }
    };
    std::thread::scope(|threads| (0..64).for_each(|_| _ = threads.spawn(client)));
    assert!(plain.into_inner() > 0, "no search was over the limit");
    is_crowded.store(false, Ordering::Relaxed);
    assert!(app.search("jaguar")["privacy"]["offer"].is_object());
    app.stop();
    assert_intact(&user);
}
