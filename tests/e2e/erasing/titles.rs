//! A visit is judged by what was read then.

use super::*;

fn front_page(titles: &[&str]) -> Vec<Value> {
    (0..).zip(titles).map(|(at, title)| read("https://forum.example/", title, 300 - at)).collect()
}

#[test]
fn a_new_title_makes_no_visit_private() {
    let titles = ["Crash on startup · Issue #7", "Crash at startup · Issue #7", "Chess openings"];
    let user = alone();
    front_page(&titles).chunks(1).for_each(|visit| user.import(visit));
    user.run(&["forget", "--private"]);
    assert_eq!([exported(&user, "title"), exported(&user, "private")], [json!(titles), json!([false, false, false])]);
}

#[test]
fn a_mark_reaches_back_to_an_earlier_title_and_can_be_taken_off() {
    let (user, other) = (alone(), alone());
    let mut history = front_page(&["Arias of Verdi's operas, sung by a soprano", HIV, "Chess openings"]);
    history.reverse();
    user.import(&history);
    user.run(&["topics", "mark", "Arts"]);
    assert_eq!(exported(&user, "private"), json!([true, true, false]));
    other.import(&user.json_lines(&["export"]));
    assert_eq!(other.run(&["export"]), user.run(&["export"]));
    user.run(&["topics", "unmark", "Arts"]);
    assert_eq!(exported(&user, "private"), json!([false, true, false]));
}

#[test]
fn forgetting_what_is_private_spares_the_visits_that_read_something_else() {
    for titles in [["Teapots", HIV, "Chess openings"], ["Teapots", "Chess openings", HIV]] {
        let (user, history) = (alone(), front_page(&titles));
        user.import(&history);
        user.run(&["forget", "--private"]);
        user.import(&history);
        assert_eq!(exported(&user, "title"), json!(["Teapots", "Chess openings"]));
        assert_eq!((exported(&user, "private"), user.files_with("my diagnosis").len()), (json!([false, false]), 0));
    }
}

/// A page's title and text, at so many minutes ago.
fn reread(visits: &[(&str, &str, i64)]) -> User {
    let user = alone();
    for &(title, text, minutes_ago) in visits {
        let mut visit = read("https://video.example/7", title, minutes_ago);
        visit["text"] = text.into();
        user.import(&[visit]);
    }
    user
}

#[test]
fn forgetting_a_time_leaves_an_older_visit_the_words_that_it_read() {
    const TEXT: &str = "Mix the flour with water.";
    for (visits, title, keeps_text, is_poorer) in [
        (&[("(2) Rye bread", TEXT, 900), ("(3) Rye bread", "", 10)][..], "(2) Rye bread", true, false),
        (&[("Rye bread", TEXT, 900), ("Rye bread, vrexilon", "", 10)], "Rye bread", true, true),
        (&[("Rye bread", "", 900), ("Rye bread", TEXT, 500), ("Rye bread 2", "", 10)], "Rye bread", true, false),
        (&[("Rye bread", TEXT, 900), ("Rye bread", "A comment by vrexilon.", 10)], "Rye bread", false, true),
        (&[("Rye bread", "", 10), ("Rye bread", "", 900)], "Rye bread", false, false),
        (&[("Rye bread", TEXT, 10), ("Rye bread", TEXT, 900)], "Rye bread", true, false),
        (
            &[("Rye bread", "", 900), ("Rye bread, vrexilon", "By vrexilon.", 20), ("Guitars", "", 10)],
            "Rye bread",
            false,
            true,
        ),
        (&[("", "", 900), ("Vrexilon", "", 20), ("(1) Vrexilon", "", 10)], "", false, true),
    ] {
        let user = reread(visits);
        let preview = user.run(&["forget", "--since", "1h", "--dry-run"]);
        assert_eq!(preview.contains("newer title or text"), is_poorer, "{visits:?}: {preview}");
        user.run(&["forget", "--since", "1h"]);
        assert_eq!(exported(&user, "title")[0], title, "{visits:?}");
        assert_eq!(user.run(&["export"]).contains(TEXT), keeps_text, "{visits:?}");
        assert_eq!(user.files_with("rexilon"), [""; 0], "{visits:?}");
    }
}

#[test]
fn a_backup_carries_the_earlier_title() {
    let (user, restored) = (reread(&[("(2) Rye bread", "", 900), ("(3) Rye bread", "", 10)]), alone());
    restored.feed(&["restore", &backup_of(&user)], PASSPHRASE);
    restored.run(&["forget", "--since", "1h"]);
    assert_eq!(exported(&restored, "title"), json!(["(2) Rye bread"]));
}

#[test]
fn a_result_that_is_opened_again_keeps_its_title_for_the_earlier_click() {
    let user = alone();
    for (title, minutes_ago) in [("Rye bread", 900), ("Rye bread | Bakers", 10)] {
        user.import(&opened("https://duckduckgo.com/?q=rye", "https://bake.example/", title, minutes_ago));
    }
    user.run(&["forget", "--since", "1h"]);
    assert_eq!(exported(&user, "title"), json!(["rye", "Rye bread"]));
}

#[test]
fn a_private_page_that_loses_its_words_stays_private_in_another_folder() {
    let (user, restored, forgetful) = (reread(&[("", "", 900), (HIV, "", 10)]), alone(), alone());
    forgetful.run(&["forget", "--since", "1h"]);
    forgetful.feed(&["restore", &backup_of(&user)], PASSPHRASE);
    user.run(&["forget", "--since", "1h"]);
    std::fs::remove_file(user.scratch.path().join("privet.backup")).unwrap();
    restored.feed(&["restore", &backup_of(&user)], PASSPHRASE);
    for folder in [restored, forgetful] {
        assert_eq!([exported(&folder, "title"), exported(&folder, "private")], [json!([""]), json!([true])]);
    }
}

#[test]
fn the_text_of_a_private_visit_does_not_come_to_describe_a_public_one() {
    let (user, mut secret) = (alone(), read("https://video.example/7", "Chess openings", 900));
    secret["text"] = "By vrexilon.".into();
    let mut public = secret.clone();
    (secret["private"], public["time"]) = (true.into(), read("", "", 10)["time"].clone());
    [secret, public, read("https://video.example/7", "Chess openings", 500)].chunks(1).for_each(|it| user.import(it));
    user.run(&["forget", "--since", "1h"]);
    assert_eq!(user.files_with("rexilon"), [""; 0]);
}

#[test]
fn a_word_that_a_title_drops_is_kept_nowhere() {
    let user =
        reread(&[("Vrexilon - Tea Forum", "", 900), ("(1) Vrexilon - Tea Forum", "", 800), ("Tea Forum", "", 700)]);
    user.run(&["forget", "--since", "1h"]);
    assert_eq!(user.files_with("rexilon"), [""; 0]);
}

#[test]
fn a_private_visit_gives_no_words_to_a_page_that_was_opened_from_a_public_search() {
    for (title, private_minutes_ago) in [("", 900), ("", 10), ("Rye bread", 900)] {
        let mut secret = read("https://bake.example/", "Vrexilon", private_minutes_ago);
        (secret["private"], secret["text"]) = (true.into(), "By vrexilon.".into());
        let user = alone();
        user.import(
            &[opened("https://duckduckgo.com/?q=rye", "https://bake.example/", title, 500), vec![secret]].concat(),
        );
        user.run(&["forget", "--private"]);
        assert_eq!((exported(&user, "title"), user.files_with("rexilon").len()), (json!(["rye", title]), 0));
    }
}

#[test]
fn a_private_search_gives_no_words_to_a_page_that_a_public_one_led_to() {
    let public = opened("https://duckduckgo.com/?q=rye", "https://bake.example/", "Rye bread", 500);
    for (private_minutes_ago, is_one_file) in [(900, true), (900, false), (10, true), (10, false)] {
        let mut secret =
            opened("https://duckduckgo.com/?q=hiv+test", "https://bake.example/", "Vrexilon", private_minutes_ago);
        secret[1]["text"] = "By vrexilon.".into();
        let mut files = [public.clone(), secret];
        files.sort_by_key(|file| file[0]["time"].to_string());
        let user = alone();
        match is_one_file {
            true => user.import(&files.concat()),
            false => files.iter().for_each(|file| user.import(file)),
        }
        user.run(&["forget", "--private"]);
        assert_eq!((exported(&user, "title"), user.files_with("rexilon").len()), (json!(["rye", "Rye bread"]), 0));
    }
}
