//! The exported file, as another program's parser reads it.

use std::process::Command;

use super::*;

fn read_back(user: &User, file: &str) -> Value {
    let mut python = Command::new("/usr/bin/python3");
    python.args(["-c", include_str!("read_back.py")]);
    let output = python.stdin(std::fs::File::open(user.file("privet.ics", file)).unwrap()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn another_parser_reads_back_awkward_text_time_zones_and_whole_days() {
    const SIGNS: &str = r#"Bread, jam; "tea": C:\oven \ 100% <b> & more"#;
    const LINK: &str = "https://bread.example/a,b;c?day=1&at=2";
    let long = "Brötchen 🥖 パン作り教室 ".repeat(4) + "خبز";
    let year = next_year();
    let at = |rest: &str| format!("{year}-{rest}");
    // What the page says, and what a calendar should understand.
    let cases = [
        (
            json!({ "name": SIGNS, "location": "Hall 1, Mill Lane; back door", "url": LINK, "startDate": at("01-05T19:00") }),
            json!({ "summary": SIGNS, "location": "Hall 1, Mill Lane; back door", "url": LINK, "dtstart": at("01-05T19:00:00") }),
        ),
        (
            json!({ "name": long, "startDate": at("02-01T01:00+05:45"), "endDate": at("02-01T03:00") }),
            json!({ "summary": long, "dtstart": at("01-31T19:15:00+00:00"), "dtend": at("01-31T21:15:00+00:00") }),
        ),
        (
            json!({ "name": "Rye\r\nEND:VEVENT\nBEGIN:VEVENT", "startDate": at("03-31") }),
            json!({ "summary": "Rye END:VEVENT BEGIN:VEVENT", "dtstart": at("03-31"), "dtend": at("04-01") }),
        ),
        (
            json!({ "name": "Flour fair", "startDate": at("04-29"), "endDate": at("05-02"), "eventStatus": "EventCancelled" }),
            json!({ "summary": "Flour fair", "dtstart": at("04-29"), "dtend": at("05-03"), "status": "CANCELLED" }),
        ),
        (
            json!({ "name": "Night bake", "startDate": at("06-01T22:00-07:00"), "endDate": at("06-02T09:00-04:00") }),
            json!({ "summary": "Night bake", "dtstart": at("06-02T05:00:00+00:00"), "dtend": at("06-02T13:00:00+00:00") }),
        ),
        (
            json!({ "name": "Oven weekend", "startDate": at("07-03T10:00"), "endDate": at("07-04") }),
            json!({ "summary": "Oven weekend", "dtstart": at("07-03T10:00:00"), "dtend": at("07-05T00:00:00") }),
        ),
        (
            json!({ "name": "Pizza\u{7} night\u{1b}", "startDate": at("08-01T18:00Z") }),
            json!({ "summary": "Pizza night", "dtstart": at("08-01T18:00:00+00:00") }),
        ),
    ];
    let (mut marked, mut expected): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    marked.iter_mut().for_each(|event| event["@type"] = "Event".into());
    let listed = format!(
        "<h2>Events</h2><ul><li>9 September {year}, 8-10pm Europe/Berlin – Pretzel class<li>1 December {year}, 9pm (America/New_York): Bagel class</ul>"
    );
    expected.push(
        json!({ "summary": "Pretzel class", "dtstart": at("09-09T18:00:00+00:00"), "dtend": at("09-09T20:00:00+00:00") }),
    );
    expected.push(json!({ "summary": "Bagel class", "dtstart": at("12-02T02:00:00+00:00") }));
    let page = format!(
        "<meta charset=utf-8><title>Bread baking school</title><script type=application/ld+json>{}</script>{listed}<p>{BREAD}",
        json!(marked)
    );
    let user = User::new(NO_ENGINES);
    let page = user.file("school.html", page);
    user.run(&["import", &page]);

    let file = user.run(&["calendar", "--ics", "--show-private"]);
    // The format advises 75 bytes a line. The library that folds them leaves out the space that starts the last.
    assert!(file.split("\r\n").all(|line| line.len() <= 76 && !line.contains(char::is_control)), "{file}");
    let events = read_back(&user, &file);
    assert_eq!(events.as_array().unwrap().len(), expected.len(), "{file}");
    for (event, mut expected) in events.as_array().unwrap().iter().zip(expected) {
        expected.as_object_mut().unwrap().entry("url").or_insert(format!("file://{page}").into());
        assert_eq!(*event, expected, "{file}");
    }
}
