//! Wrong clocks, full disks, and searches that go on meanwhile.

use std::sync::atomic::{AtomicBool, Ordering};

use super::*;

#[test]
fn learning_goes_on_after_a_forget_or_a_pause_under_a_fast_clock() {
    let (old, fast) = (read("https://tea.example/old", "Teapots", 60), "+365d");
    for commands in
        [&[(fast, "forget --all")][..], &[(fast, "forget --site tea.example")], &[("-2h", "pause"), (fast, "resume")]]
    {
        let user = alone();
        commands.iter().for_each(|(offset, command)| run_shifted(&user, offset, &Vec::from_iter(command.split(' '))));
        user.run(&["export"]);
        user.import(&[old.clone(), read("https://tea.example/new", "Kettles", 0)]);
        assert_eq!(exported(&user, "title"), json!(["Kettles"]), "{commands:?}");
    }
}

#[test]
fn a_pause_from_a_fast_clock_holds_and_a_slow_clock_undoes_no_forget() {
    let user = alone();
    run_shifted(&user, "+365d", &["pause"]);
    user.run(&["export"]);
    let during = [read("https://tea.example/", "Teapots", 0)];
    user.import(&during);
    user.run(&["resume"]);
    user.run(&["forget", "--site", "gone.example"]);
    run_shifted(&user, "-20y", &["export"]);
    user.import(&[during[0].clone(), read("https://gone.example/", "Kettles", 60)]);
    assert_eq!(user.run(&["export"]), "");
}

#[test]
fn the_times_of_no_trace_clicks_and_pauses_are_joined_and_then_forgotten() {
    let engine = library_engine();
    let user = User::new(&engine.config());
    let kept = || {
        let decisions: Value =
            serde_json::from_slice(&std::fs::read(user.folder.join("decisions.json")).unwrap()).unwrap();
        decisions["tombstones"].as_array().unwrap().len()
    };
    run_shifted(&user, "-2h", &["pause"]);
    run_shifted(&user, "-1h", &["resume"]);
    let app = user.serve();
    let view = app.search_view(json!({ "query": "jaguar", "no_trace": true }));
    (0..20).for_each(|_| _ = app.call("open_result", json!({ "id": view["id"], "url": view["pages"][0][0]["url"] })));
    app.stop();
    assert!((2..10).contains(&kept()));
    run_shifted(&user, "+10", &["forget", "--all"]);
    assert_eq!(kept(), 1);
}

#[test]
fn what_is_written_during_a_forget_is_kept() {
    let engine = library_engine();
    let user = User::new(&engine.config());
    let visits = (0..6_000).map(|at| read(&format!("https://site{}.example/", at % 4), "Chess openings", 5 + at));
    user.import(&visits.collect::<Vec<_>>());
    let (app, is_done) = (user.serve(), AtomicBool::new(false));
    let searches = std::thread::scope(|threads| {
        threads.spawn(|| {
            (0..3).for_each(|at| {
                _ = app.try_call("forget", json!({ "scope": "site", "site": format!("site{at}.example") }))
            });
            is_done.store(true, Ordering::Release);
        });
        (0..).take_while(|_| !is_done.load(Ordering::Acquire)).map(|at| app.search(&format!("jaguar {at}"))).count()
    });
    app.stop();
    assert_eq!(user.json_lines(&["export", "--searches"]).len(), 1_500 + searches);
    assert_eq!(user.json_lines(&["ledger", "--json", "--show-private"]).len(), engine.take().len());
    assert_eq!(user.files_with("site2.example"), [""; 0]);
}

/// A small disk of the test's own, which needs a user namespace.
#[cfg(target_os = "linux")]
#[test]
fn a_forget_on_a_nearly_full_disk_says_what_happened_and_locks_nobody_out() {
    let user = alone();
    let visits = (0..20_000).map(|at| read("https://a.example/", "Chess", 5 + at));
    user.import(&visits.chain([read("https://vrexilon.example/", "Tea", 1)]).collect::<Vec<_>>());
    let script = r#"set -e; mkdir disk; mount -t tmpfs -o size=16m tmpfs disk; cp -r data disk
        head -c $(($(df -B1 --output=avail disk | tail -1) - 300000)) /dev/zero > disk/fill
        "$0" --data-dir disk/data forget --site vrexilon.example 2>&1
        "$0" --data-dir disk/data export > visits; wc -l < visits
        rm disk/fill; "$0" --data-dir disk/data call status > /dev/null; ! grep -r vrexilon disk"#;
    let mut command = std::process::Command::new("unshare");
    command.args(["--map-root-user", "--mount", "bash", "-c", script, env!("CARGO_BIN_EXE_privet")]);
    let output = command.current_dir(user.scratch.path()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{output:?}");
    assert!(said.starts_with("Forgot 1 visit") && said.contains("no room") && said.ends_with("20000\n"), "{said}");
}
