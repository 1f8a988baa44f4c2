//! What version 0.1.0 wrote beside its database.

use super::*;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/1/data");

#[test]
fn decisions_of_format_1_outlive_their_database() {
    let user = alone();
    let mut decisions: Value =
        serde_json::from_slice(&std::fs::read(format!("{FIXTURE}/decisions.json")).unwrap()).unwrap();
    let at = |time: &str| format!("2026-11-01T{time}Z");
    // A span, a pause, a click and one visit.
    let times = [
        ("span", "08:00:00", "09:00:00"),
        ("pause", "10:00:00", "11:00:00"),
        ("pause", "11:59:58", "12:00:05"),
        ("pause", "13:00:00", "13:00:00"),
    ];
    let tombstones = times.map(|(kind, from, until)| json!({ kind: { "from": at(from), "until": at(until) } }));
    decisions["tombstones"].as_array_mut().unwrap().extend(tombstones);
    std::fs::write(user.folder.join("decisions.json"), decisions.to_string()).unwrap();
    std::fs::write(user.folder.join("privet.db"), "damaged").unwrap();

    assert_eq!(user.call("choices", json!({ "show_private": true })).as_array().unwrap().len(), 8);
    user.run(&["forget", "--site", "unrelated.example"]);
    let visit = |url: &str, time: &str| json!({ "url": url, "time": at(time) });
    let mut history = ["08:30:00", "10:30:00", "12:00:01", "13:00:00", "13:00:01"]
        .map(|it| visit("https://tea.example/", it))
        .to_vec();
    history.push(visit("https://forgotten.example/", "14:00:00"));
    user.import(&history);
    assert_eq!(exported(&user, "time"), json!([at("13:00:01")]));
}

#[test]
fn a_device_that_is_still_on_format_1_is_understood() {
    let user = alone();
    user.import(
        &["forgotten", "kept"]
            .map(|site| json!({ "url": format!("https://{site}.example/"), "time": "2026-12-01T10:00:00Z" })),
    );
    let invitation = user.run(&["devices", "create", &folder_of(&user)]);
    let key: age::pq::Identity = invitation.trim().strip_prefix("privet-devices:").unwrap().parse().unwrap();
    let choice = privet_model::Choice::PrivateWord { word: "plimsoll".into(), private: true };
    let subject = "418a6e31d504cbbb";
    let content = json!({
        "name": "Old laptop",
        "choices": { subject: { "choice": choice, "clock": { "aaaaaaaaaaaa": 1 } } },
        "forgets": [{ "hashed": { "key": 1_914_533_018, "hash": "39a5b3f63598f2f7", "until": Timestamp::now() } }],
        "legibility": [],
    });
    let file = json!({ "kind": "devices", "version": 1, "member": "aaaaaaaaaaaa", "content": content });
    let sealed = age::encrypt(&key.to_public(), file.to_string().as_bytes()).unwrap();
    std::fs::write(format!("{}/aaaaaaaaaaaa.age", folder_of(&user)), sealed).unwrap();
    assert!(user.run(&["devices", "sync"]).contains("Old laptop"));
    assert_eq!(user.call("choices", json!({ "show_private": true })), json!([choice]));
    assert_eq!(exported(&user, "url"), json!(["https://kept.example/"]));
}
