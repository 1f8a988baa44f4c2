use super::*;
use crate::circles::syncthing;

#[test]
fn no_forget_from_before_a_device_joined_erases_there() {
    let (desk, laptop) = (alone(), alone());
    desk.import(&[read("https://b.example/", "Kettles", 60)]);
    laptop.import(&[read("https://a.example/", "Teapots", 60)]);
    laptop.run(&["forget", "--site", "b.example"]);
    let invitation = desk.run(&["devices", "create", &folder_of(&desk)]);
    desk.run(&["forget", "--site", "a.example"]);
    run_shifted(&desk, "+365d", &["forget", "--page", "https://a.example/"]);
    laptop.feed(&["devices", "join", &folder_of(&desk)], &invitation);
    for user in [&desk, &laptop] {
        user.run(&["devices", "sync"]);
        assert_eq!(user.json_lines(&["export"]).len(), 1);
    }
}

#[test]
fn a_folder_may_be_named_from_home_and_leaving_says_when_it_is_out_of_reach() {
    let user = alone();
    let create = json!({ "folder": "~/synced" }).to_string();
    assert!(
        user.command(&["call", "devices_create", &create])
            .env("HOME", user.scratch.path())
            .output()
            .unwrap()
            .status
            .success()
    );
    // As when its drive is not mounted.
    std::fs::rename(folder_of(&user), user.scratch.path().join("away")).unwrap();
    std::fs::create_dir(folder_of(&user)).unwrap();
    assert!(user.messages(&["devices", "leave"], "").contains("out of reach"));
    assert_eq!(user.call("devices", json!({})), Value::Null);
}

#[test]
fn only_one_circle_is_started_in_a_folder() {
    let (ann, bo) = (alone(), alone());
    let create = ["circle", "create", &folder_of(&ann), "--site", "club.example"];
    ann.run(&create);
    assert!(bo.fail(&create).contains("already holds a circle"));
    assert!(bo.fail(&["devices", "create", &folder_of(&ann)]).contains("already use this folder"));
    ann.run(&["circle", "leave"]);
    bo.run(&create);
}

#[test]
fn borrowed_legibility_rules_follow_their_lender_through_untouched_reading() {
    let (desk, laptop) = (alone(), alone());
    let start_from =
        |preset| desk.call("legibility_edit", json!({ "action": "start_from", "preset": preset }))["rules"].clone();
    let rule = start_from("ageing")[0].clone();
    pair(&desk, &laptop);
    laptop.call(
        "legibility_feedback",
        json!({ "url": null, "act": [{ "from": rule["from"], "to": rule["to"], "verdict": "kept" }] }),
    );
    let newer = start_from("low_vision");
    laptop.run(&["devices", "sync"]);
    assert_eq!(laptop.call("legibility_profile", json!({}))["rules"], newer);
}

#[test]
fn forgets_and_conflicting_choices_go_through_syncthing() {
    let (desk, laptop) = (alone(), alone());
    let [here, there] = syncthing::pair([desk.scratch.path(), laptop.scratch.path()]);
    let invitation = desk.run(&["devices", "create", here.folder.to_str().unwrap(), "--name", "Desk"]);
    let history = ["wombat", "numbat", "quokka"].map(|name| read(&format!("https://{name}.example/"), name, 60));
    [&desk, &laptop].iter().for_each(|user| user.import(&history));
    eventually(|| {
        laptop.output(&["devices", "join", there.folder.to_str().unwrap()], &invitation).status.success().then_some(())
    });
    let until = |is_done: &dyn Fn() -> bool| {
        eventually(|| {
            [&desk, &laptop].iter().for_each(|user| _ = user.run(&["devices", "sync"]));
            is_done().then_some(())
        })
    };
    let choices = |user: &User| {
        let mut choices = user.call("choices", json!({ "show_private": true })).as_array().unwrap().clone();
        choices.sort_by_key(|choice| choice["kind"].to_string());
        json!(choices)
    };

    // Made apart, so the desk's newer choices do not know of the laptop's. The more private wins, or else the newer.
    let rule = |privacy| json!({ "kind": "site_privacy", "site": "quokka.example", "privacy": privacy });
    let bang = |host| json!({ "kind": "bang", "name": "zoo", "address": format!("https://{host}/?q=%s") });
    there.while_away(|| {
        laptop.call("choose", json!([bang("old.example"), rule("private")]));
        desk.call("choose", json!([bang("new.example"), rule("ordinary")]));
        desk.run(&["forget", "--site", "wombat.example"]);
        laptop.run(&["forget", "--page", "https://numbat.example/"]);
        // Read after the forget was asked for, though before it arrives.
        laptop.import(&[read("https://wombat.example/later", "Burrows", 0)]);
    });
    let has_lost = |user, title: &str| !exported(user, "title").as_array().unwrap().contains(&title.into());
    until(&|| has_lost(&desk, "numbat") && has_lost(&laptop, "wombat"));
    assert_eq!([&desk, &laptop].map(|user| exported(user, "title")), [json!(["quokka"]), json!(["quokka", "Burrows"])]);
    assert_eq!([desk.files_with("wombat"), desk.files_with("numbat"), laptop.files_with("numbat")].concat(), [""; 0]);
    for user in [&desk, &laptop] {
        assert_eq!(choices(user), json!([bang("new.example"), rule("private")]));
    }

    // In sight of the private rule, the desk can take it off.
    desk.call("choose", json!([rule("ordinary")]));
    until(&|| choices(&laptop)[1] == rule("ordinary"));

    // Each device writes its own file alone, so Syncthing has had no conflict to keep a copy of.
    let files = || {
        let names = std::fs::read_dir(&here.folder).unwrap().flatten().map(|file| file.file_name());
        names.filter(|name| !name.to_string_lossy().starts_with('.')).count()
    };
    assert_eq!(files(), 2);
    laptop.run(&["devices", "leave"]);
    eventually(|| (files() == 1).then_some(()));
    assert_eq!(desk.call("devices_sync", json!({}))["notes"], json!([]));
    assert_eq!(choices(&desk), choices(&laptop));
}
