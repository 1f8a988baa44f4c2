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
