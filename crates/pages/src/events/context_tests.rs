//! What stands around a date: captions, notes, addresses, other dates and rules.

use super::tests::{TODAY, events, upcoming};

#[test]
fn a_year_above_a_list_holds_for_its_days() {
    for above in [
        "<p><b>2024 Meetings:</b>",
        "<p><strong>Board, 2024</strong>",
        "<p>The board held these meetings in 2024:",
        "<h3>Season 2023/24</h3>",
    ] {
        let html = format!("<h1>Meetings</h1>{above}<table><tr><td>January 22<td>March 3<td>April 9</table>");
        assert_eq!(events(&html).iter().map(|event| event.start.date.year()).collect::<Vec<_>>(), [2024; 3], "{above}");
    }
    assert_eq!(upcoming("<h2>Concerts</h2><p>January 9, 2024<p>February 13<p>March 12"), [""; 0]);
    assert_eq!(upcoming("<h2>Concerts</h2><p><b>2020 W. Elm Street</b><p>March 12"), ["2027-03-12 Concerts Year?"]);
}

#[test]
fn a_time_given_once_holds_for_the_list_and_no_further() {
    let days = "<p>March 3, 2027<p>April 7, 2027, 5 pm";
    for list in [
        format!("<p>All meetings begin at 6:30 PM in the boathouse.</p>{days}"),
        format!("<p>Time: 6:30 PM</p>{days}"),
        format!("<p>The board meets at 6:30 PM.</p><h3>2027</h3>{days}"),
        format!("{days}<p>Meetings start at 6:30 PM unless otherwise noted."),
    ] {
        let html = format!("<h1>Parks Board</h1><h2>Meetings</h2>{list}<h2>Concerts</h2><p>May 1, 2027");
        let expected =
            ["2027-03-03 18:30 Parks Board: Meetings", "2027-04-07 17:00 Parks Board: Meetings", "2027-05-01 Concerts"];
        assert_eq!(upcoming(&html), expected, "{list}");
    }
    assert_eq!(upcoming(&"<p>Open at 9 am".repeat(100)), [""; 0]);
    for other in ["<p>Office hours: 9 am to 5 pm", "<div><p>Jazz concert 7 pm<p>Dec 3, 2026</div>"] {
        assert_eq!(upcoming(&format!("<h2>Concerts</h2>{other}<div>May 1, 2027</div>")), ["2027-05-01 Concerts"]);
    }
}

#[test]
fn addresses_and_papers_are_no_titles() {
    for place in
        ["12 W. Elm, Conference Room 5", "1120 Diehl Road", "City Hall, Room 201", "Council Chambers", "Hauptstraße 5"]
    {
        for heading in ["<h2>Finance Committee Meetings</h2>", "<h2>Contact</h2><p><b>Finance Committee Meetings:</b>"]
        {
            let row = |day| {
                format!(
                    "<tr><td>March {day}, 2027 - 9:00 AM<br>{place}<td><a href=a>Agenda</a><br><a href=b.pdf>Budget</a>"
                )
            };
            let found = upcoming(&format!("{heading}<table>{}{}</table>", row(3), row(9)));
            assert_eq!(found[0], format!("2027-03-03 09:00 Finance Committee Meetings @ {place}"));
        }
    }
    assert_eq!(upcoming("<h2>Events</h2><p>3 March 2027 Chess club, Room 5"), ["2027-03-03 Chess club, Room 5"]);
}

#[test]
fn the_order_follows_other_dates_however_they_are_punctuated() {
    for (date, other, day) in [
        ("03/04/2027", "28.12.2026", "2027-04-03"),
        ("03-04-2027", "12.28.2026", "2027-03-04"),
        ("03.04.2027", "12/28/2026", "2027-03-04"),
        ("03.04.2027", "", "2027-04-03"),
        ("03/04/2027", "12/28/2026 and 28.12.2026", "2027-03-04"),
    ] {
        assert_eq!(
            upcoming(&format!("<p>Concert {date}<p>Updated {other}")),
            [format!("{day} Concert")],
            "{date} {other}"
        );
    }
}

#[test]
fn todays_meeting_stays() {
    for html in [
        "<h1>Meeting Schedule</h1><p>January 1, 2027<p>February 5, 2027",
        "<h2>Meetings</h2><p>January 1, 2027",
        "<h1>Regular Board Meeting</h1><p>January 1, 2027, 6 pm",
        "<p>The board will hold its meeting today, January 1, 2027, at 6 pm in the boathouse.",
    ] {
        assert_eq!(events(html).first().map(|event| event.start.date), Some(TODAY), "{html}");
    }
    assert_eq!(upcoming("<h2>Meetings</h2><p>Today is January 1, 2027"), [""; 0]);
}

#[test]
fn a_rule_in_words_gives_its_next_days() {
    let days = |text: &str| {
        upcoming(&format!("<h1>Parks Board</h1><p>{text}")).join(",").replace(" Parks Board", "").replace("2027-", "")
    };
    assert_eq!(
        days("The board meets on the second Monday of each month at 6 pm."),
        "01-11 18:00,02-08 18:00,03-08 18:00,04-12 18:00"
    );
    assert_eq!(days("Meetings are held the 1st and 3rd Fridays of the month."), "01-01,01-15,02-05,02-19");
    assert_eq!(
        days("It meets the last Tuesday of every month, except in February and April."),
        "01-26,03-30,05-25,06-29"
    );
    assert_eq!(days("It meets monthly on the first Monday, from October through January."), "01-04,10-04,11-01,12-06");
    assert_eq!(days("Die Sitzung ist jeden zweiten Montag im Monat."), "01-11,02-08,03-08,04-12");
    assert!(days("The Chess Club meets every Tuesday at 7 pm.").starts_with("01-05 19:00 Chess Club,01-12"));
    assert_eq!(
        days("It meets the second Monday of each month.<h2>Meetings</h2><p>February 8, 2027"),
        "02-08: Meetings"
    );
    for text in [
        "Patches are released on the second Tuesday of each month.",
        "Meetings were held on the second Monday of each month.",
        "It meets on the second Monday of every other month.",
        "It meets every second Monday at 6 pm.",
    ] {
        assert_eq!(days(text), "", "{text}");
    }
}

#[test]
fn a_line_may_hold_the_whole_list_or_a_stamp() {
    let list = "<p>2028 Board Meetings: January 25th and May 9th. All meetings begin at 8:00 am in the boathouse.";
    assert_eq!(upcoming(list), ["2028-01-25 08:00 2028 Board Meetings", "2028-05-09 08:00 2028 Board Meetings"]);
    let stamped =
        "<div><h4>Jan 17, 2027 — Posted Dec 12, 2026 4:54 PM</h4><p><a href=a>Council Meeting Agenda</a></div>";
    assert_eq!(upcoming(stamped), ["2027-01-17 Council Meeting"]);
}
