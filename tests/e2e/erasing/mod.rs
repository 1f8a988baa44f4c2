//! Privet erases what the user asked it to, and nothing else. It shows what will go first.

mod devices;
mod faults;
mod model;
mod old_files;
mod previews;
mod restores;
mod titles;

use jiff::{SignedDuration, Timestamp};

use crate::support::*;

const PASSPHRASE: &str = "three green kettles\n";
const HIV: &str = "Living with HIV: my diagnosis and treatment";

fn alone() -> User {
    User::new("engines = []")
}

fn read(url: &str, title: &str, minutes_ago: i64) -> Value {
    json!({ "url": url, "title": title, "time": Timestamp::now() - SignedDuration::from_mins(minutes_ago) })
}

/// The search, and a minute later a page that was opened from it.
fn opened(search: &str, url: &str, title: &str, minutes_ago: i64) -> Vec<Value> {
    let mut page = read(url, title, minutes_ago);
    page["referrer"] = search.into();
    vec![read(search, "", minutes_ago + 1), page]
}

/// One field of each visit and search, the oldest first.
fn exported(user: &User, field: &str) -> Value {
    user.json_lines(&["export", "--searches"]).iter().map(|visit| visit[field].clone()).collect()
}

fn backup_of(user: &User) -> String {
    let file = user.scratch.path().join("privet.backup").display().to_string();
    user.feed(&["backup", &file], PASSPHRASE);
    file
}

fn folder_of(desk: &User) -> String {
    desk.scratch.path().join("synced").display().to_string()
}

fn pair(desk: &User, laptop: &User) {
    let invitation = desk.run(&["devices", "create", &folder_of(desk), "--name", "Desk"]);
    laptop.feed(&["devices", "join", &folder_of(desk), "--name", "Laptop"], &invitation);
}

/// Runs the command under a clock that is off by so much, as `+365d`.
#[track_caller]
fn run_shifted(user: &User, offset: &str, arguments: &[&str]) {
    let mut command = std::process::Command::new("faketime");
    command.args(["-f", offset, env!("CARGO_BIN_EXE_privet"), "--data-dir"]).arg(&user.folder).args(arguments);
    let output = command.env("DONT_FAKE_MONOTONIC", "1").output().unwrap();
    assert!(output.status.success(), "{output:?}");
}
