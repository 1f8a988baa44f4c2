use super::*;

fn is_private(user: &User, path: &str) -> bool {
    user.json_lines(&["topics", "list", "--json"]).iter().any(|topic| topic["path"] == path && topic["private"] == true)
}

#[test]
fn a_backups_forgets_erase_nothing_here_or_on_another_device_but_hold_on_a_new_machine() {
    let [old, desk, laptop, new] = [(); 4].map(|()| alone());
    let history: Vec<_> =
        (0..3).map(|at| read(&format!("https://own.example/{at}"), "Chess openings", 60 + at)).collect();
    pair(&desk, &laptop);
    [&desk, &laptop].iter().for_each(|user| user.import(&history[..2]));
    old.run(&["forget", "--all"]);
    old.run(&["forget", "--site", "own.example"]);
    let file = backup_of(&old);

    let said = desk.messages(&["restore", &file], PASSPHRASE);
    assert!(said.contains("since they cover something that is here: 2."), "{said}");
    laptop.run(&["devices", "sync"]);
    desk.import(&history);
    assert_eq!([&desk, &laptop].map(|user| user.json_lines(&["export"]).len()), [3, 2]);

    new.feed(&["restore", &file], PASSPHRASE);
    new.import(&history);
    assert_eq!(new.run(&["export"]), "");
}

#[test]
fn a_restore_says_what_stayed_out_and_brings_it_in_on_request() {
    let (old, user) = (alone(), alone());
    let [tea, gone, shared] =
        ["tea", "gone", "shared"].map(|site| read(&format!("https://{site}.example/"), "Teapots", 60));
    user.run(&["topics", "mark", "Sports"]);
    user.call("choose", json!([{ "kind": "private_word", "word": "plimsoll", "private": true }]));
    user.import(&[gone.clone(), shared.clone()]);
    user.run(&["forget", "--site", "gone.example"]);
    old.import(&[tea, gone, shared]);
    for change in [["mark", "Sports"], ["unmark", "Sports"], ["unmark", "Health"], ["mark", "Arts"]] {
        old.run(&[&["topics"][..], &change].concat());
    }
    old.call("choose", json!([{ "kind": "private_word", "word": "plimsoll", "private": false }]));
    let file = backup_of(&old);

    let said = user.messages(&["restore", &file], PASSPHRASE);
    for line in
        ["Restored 1 visit and 1 private topic or rule", "Here already: 1 visit", "restores them): 1 visit", "Health"]
    {
        assert!(said.contains(line), "{line}: {said}");
    }
    assert_eq!(["Sports", "Health", "Arts"].map(|path| is_private(&user, path)), [true; 3]);
    assert!(user.call("choices", json!({ "show_private": true })).to_string().contains("plimsoll"));
    assert_eq!(user.files_with("gone.example"), [""; 0]);

    user.feed(&["restore", &file, "--bring-back", "--take-marks-off"], PASSPHRASE);
    user.run(&["forget", "--site", "unrelated.example"]);
    assert_eq!((user.json_lines(&["export"]).len(), is_private(&user, "Health")), (3, false));
}
