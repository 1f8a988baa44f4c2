use super::*;

const GOOGLE: &str = "https://www.google.com/search?q=";

fn titles(listing: &Value) -> Vec<&str> {
    column(&listing["first"], "title")
}

#[test]
fn a_site_takes_its_own_pages_and_the_searches_that_name_it() {
    let user = alone();
    let kept = [
        opened("https://duckduckgo.com/?q=netflix.com+series", "https://films.example/", "New series", 50),
        vec![read("https://wiki.example/X.com", "An article", 40)],
    ];
    let named = opened("https://duckduckgo.com/?q=is+x.com+down", "https://status.example/", "Outages", 30);
    user.import(&[kept.concat(), named, vec![read("https://help.x.com/", "Help", 20)]].concat());
    for suffix in ["com", "co.uk"] {
        user.fail(&["forget", "--site", suffix, "--yes"]);
    }

    let preview = user.json_lines(&["forget", "--site", "x.com", "--dry-run", "--json", "--show-private"]).remove(0);
    assert_eq!(titles(&preview["going"]), ["Help", "is x.com down"]);
    assert_eq!(titles(&preview["maybe"]), ["Outages", "An article"]);
    assert!(user.run(&["forget", "--site", "x.com", "--dry-run"]).contains("- Help <https://help.x.com/> (1 visit)"));
    assert!(user.messages(&["forget", "--site", "x.com"], "").starts_with("Forgot 2 visits."));
    assert_eq!(exported(&user, "title"), json!(["netflix.com series", "New series", "An article", "Outages"]));
}

#[test]
fn pages_opened_from_a_forgotten_engine_stay_as_private_as_they_were() {
    let history = [
        opened(&format!("{GOOGLE}chess"), "https://wiki.example/chess", "Chess openings", 50),
        opened(&format!("{GOOGLE}symptoms+of+diabetes"), "https://wiki.example/tea", "Green tea", 40),
    ];
    for is_imported_first in [true, false] {
        let user = alone();
        user.import(&history[..if is_imported_first { 2 } else { 0 }].concat());
        user.run(&["forget", "--site", "google.com"]);
        user.import(&history.concat());
        assert_eq!(exported(&user, "title"), json!(["Chess openings", "Green tea"]));
        assert_eq!(exported(&user, "private"), json!([false, true]));
        assert_eq!([user.files_with("google"), user.files_with("symptoms of")].concat(), [""; 0]);
    }
}

#[test]
fn a_topic_takes_what_it_lists_and_of_the_rest_what_is_ticked() {
    let user = alone();
    let search = format!("{GOOGLE}sourdough+bread+starter+recipe");
    let clicks = [("a", "Telescopes for the night sky"), ("b", "Chess openings")]
        .map(|(path, title)| opened(&search, &format!("https://other.example/{path}"), title, 30));
    user.import(&[sample_history(), clicks.concat()].concat());
    let app = user.serve();
    let request = |more: Value| {
        let mut request = json!({ "scope": "topic", "topic": "Food", "show_private": true, "most": 100 });
        request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        request
    };
    let preview = app.call("forget_preview", request(json!({})));
    let on_screen = app.call("topic_pages", json!({ "topic": "Food", "offset": 0, "show_private": true }));
    let (mut going, mut listed) = (titles(&preview["going"]), column(&on_screen, "title"));
    listed.push("sourdough bread starter recipe");
    [&mut going, &mut listed].into_iter().for_each(|titles| titles.sort_unstable());
    assert_eq!(going, listed);

    let chess =
        preview["maybe"]["first"].as_array().unwrap().iter().find(|it| it["title"] == "Chess openings").unwrap();
    let ticked = request(json!({ "also": { "these": [chess["id"]] }, "digest": preview["digest"] }));
    let mut left = exported(&user, "title");
    left.as_array_mut().unwrap().retain(|title| title != "Chess openings" && !going.contains(&title.as_str().unwrap()));
    assert_eq!(app.call("forget", ticked)["visits"], preview["visits"].as_u64().unwrap() + 1);
    assert_eq!(exported(&user, "title"), left);
}

#[test]
fn a_preview_hides_private_pages_and_a_forget_takes_nothing_that_came_since() {
    let user = alone();
    user.import(&[read("https://club.example/1", HIV, 60), read("https://club.example/2", "Chess openings", 50)]);
    let listed = user.run(&["forget", "--site", "club.example", "--dry-run"]);
    assert!(!listed.contains("HIV") && listed.contains("1 private"), "{listed}");

    let digest = user.json_lines(&["forget", "--site", "club.example", "--dry-run", "--json"])[0]["digest"].clone();
    user.import(&[read("https://club.example/3", "Telescopes", 40)]);
    let request = json!({ "scope": "site", "site": "club.example", "digest": digest }).to_string();
    assert!(user.fail(&["call", "forget", &request]).contains("nothing was forgotten"));
    assert_eq!(user.json_lines(&["export"]).len(), 3);
}

#[test]
fn what_only_may_be_private_is_not_taken_unasked() {
    let user = alone();
    let foreign = "Wie man im Herbst die Äpfel aus dem eigenen Garten für den Winter einlagert";
    let click = opened(&format!("{GOOGLE}{}", foreign.replace(' ', "+")), "https://tea.example/", "Green tea", 40);
    user.import(&[vec![read("https://club.example/", HIV, 60)], click].concat());
    assert!(user.messages(&["forget", "--private"], "").contains("Kept 2 pages"));
    assert_eq!(exported(&user, "title"), json!([foreign, "Green tea"]));
    user.run(&["forget", "--private", "--also-maybe"]);
    assert_eq!(exported(&user, "title"), json!([]));
}

/// `script` gives the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_lists_what_goes_and_asks() {
    let user = alone();
    user.import(&[
        read("https://tea.example/", "Teapots", 60),
        read("https://wiki.example/tea.example", "Kettles", 50),
    ]);
    let answer = |answers: &str| {
        let forget = format!(
            "'{}' --data-dir '{}' forget --site tea.example",
            env!("CARGO_BIN_EXE_privet"),
            user.folder.display()
        );
        let input = std::fs::File::open(user.file("answers", answers)).unwrap();
        let output = std::process::Command::new("script").args(["-qc", &forget, "/dev/null"]).stdin(input).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    let said = answer("\nn\n");
    assert!(["This erases 1 visit", "- Teapots", "1. Kettles"].iter().all(|line| said.contains(line)), "{said}");
    assert_eq!(user.json_lines(&["export"]).len(), 2);
    assert!(answer("1\ny\n").contains("Forgot 2 visits"));
}
