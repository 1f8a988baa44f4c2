use jiff::civil::date;

use super::*;

/// A Friday.
pub(super) const TODAY: Date = date(2027, 1, 1);

pub(super) fn events(html: &str) -> Vec<Event> {
    Page::parse(html, Some("https://hall.example/on/")).unwrap().events(TODAY)
}

/// One line for each event that is still to come.
pub(super) fn upcoming(html: &str) -> Vec<String> {
    let when = |when: When| {
        let time = when.time.map(|time| time.strftime(" %H:%M").to_string()).unwrap_or_default();
        format!("{}{time}{}", when.date, when.offset.map(|offset| format!("{:+}", offset / 3600)).unwrap_or_default())
    };
    let line = |event: Event| {
        let end = event.end.map(|end| format!("..{}", when(end))).unwrap_or_default();
        let place = if event.place.is_empty() { event.place } else { format!(" @ {}", event.place) };
        let doubt = event.doubt.map(|doubt| format!(" {doubt:?}?")).unwrap_or_default();
        format!(
            "{}{end} {}{place}{doubt}{}",
            when(event.start),
            event.title,
            if event.cancelled { " (off)" } else { "" }
        )
    };
    events(html).into_iter().filter(|event| event.last_day() >= TODAY).map(line).collect()
}

#[test]
fn every_kind_of_markup_gives_the_same_event() {
    for html in [
        r#"<script type="application/ld+json">/*<![CDATA[*/{"@graph": [{"@type": ["Thing", "MusicEvent"], "name": "Reeds &amp;
           Brass", "startDate": "2027-03-14T19:30+01:00", "endDate": "2027-03-14T22:00:00+0100", "url": "reeds",
           "location": [{"name": "Corn Hall", "address": {"addressLocality": "Diss"}}]}]}/*]]>*/</script>
           <h2>Concerts</h2><p>14 March 2027"#,
        r#"<div itemscope itemtype="https://schema.org/Event"><p itemprop=performer itemscope><b itemprop=name>Ann</b></p>
           <a itemprop="url name" href=reeds>Reeds & Brass</a><meta itemprop=startDate content="2027-3-14T19:30+01:00">
           <time itemprop=endDate datetime="2027-03-14T22:00+01:00"></time><p itemprop=location>Corn Hall, Diss</div>"#,
        r#"<div class=h-event><p class="p-location h-card"><b class=p-name>Corn Hall</b>, Diss</p>
           <a class="p-name u-url" href=reeds>Reeds & Brass</a><p class=dt-start><i class=value>7:30pm+0100</i>
           <time class=value datetime=2027-03-14>Sunday</time></p><p class=dt-end>22:00</div>"#,
        r#"<div class=vevent><a class="summary url" href=reeds>Reeds & Brass</a><p class=location>Corn Hall, Diss</p>
           <abbr class=dtstart title=20270314T193000+0100></abbr><abbr class=dtend title=2027-03-14T22:00+01></abbr></div>"#,
    ] {
        assert_eq!(
            upcoming(html),
            ["2027-03-14 19:30+1..2027-03-14 22:00+1 Reeds & Brass @ Corn Hall, Diss"],
            "{html}"
        );
        assert_eq!(events(html)[0].link.as_ref().unwrap().as_str(), "https://hall.example/on/reeds");
    }
}

#[test]
fn lists_in_their_usual_layouts() {
    for list in [
        "<table><tr><td>Sat 6 Feb<td>10:00<td>Pruning apples<tr><td>Sun 7 Mar<td>14:00<td>Seed swap</table>",
        "<p>6 February 2027, 10am – Pruning apples<br>7 March 2027, 2pm – Seed swap",
        "<h3>Pruning apples</h3><p>Saturday 6 February<p>10 am<h3>Seed swap</h3><p>Sunday 7 March<p>2 pm",
        "<h3>6 Feb 2027</h3><p>10:00 Pruning apples<h3>7 Mar 2027</h3><p>14:00 Seed swap",
        "<div><time datetime=2027-02-06T10:00>Sat</time><h3>Pruning apples</h3></div>\
         <div><time datetime=2027-03-07T14:00>Sun</time><h3>Seed swap</h3></div>",
        "<div><b>Pruning apples</b><p>6 Feb 2027<i>10:00</i></div>\
         <div><b>Seed swap</b><p>Start<p>7 Mar 2027 14:00<p>End<p>7 Mar 2027 16:00</div>",
        "<dl><dt>06.02.2027, 10 Uhr<dd>Pruning apples<dt>07.03.2027, 14 Uhr<dd>Seed swap</dl>",
        "<div><div><div>Sat</div><div>Feb</div><div>6</div></div><a href=a>Pruning apples</a><p>10:00</div>\
         <div><div><div>Sun</div><div>7</div><div>Mar</div></div><a href=b>Seed swap</a><p>14:00</div>",
    ] {
        let expected = ["2027-02-06 10:00 Pruning apples", "2027-03-07 14:00 Seed swap"];
        assert_eq!(upcoming(&format!("<h2>What's on</h2>{list}")), expected, "{list}");
    }
}

#[test]
fn sentences_that_announce() {
    assert_eq!(
        upcoming(
            "<h1>Spring fair</h1><p>We were founded on 2 May 1950. The fair will be held on May 8, 2027 from 6-8 p.m. ET. Book by May 1, 2027.<p>Where: The green"
        ),
        ["2027-05-08 18:00-4..2027-05-08 20:00-4 Spring fair @ The green"]
    );
    assert_eq!(
        upcoming("<p>Die nächste Mitgliederversammlung findet am 12. März 2027 um 19 Uhr statt."),
        ["2027-03-12 19:00 Die nächste Mitgliederversammlung findet am 12. März 2027 um 19 Uhr statt."]
    );
    assert_eq!(upcoming("<h1>Folk festival</h1><p>3–5 June 2027"), ["2027-06-03..2027-06-05 Folk festival"]);
    assert_eq!(
        upcoming("<p>Dance, 9 Jan 2027, 10pm-2am, cancelled"),
        ["2027-01-09 22:00..2027-01-10 02:00 Dance cancelled (off)"]
    );
}

#[test]
fn what_the_page_leaves_open_is_settled_or_flagged() {
    assert_eq!(upcoming("<p>Concert 03/04/2027"), ["2027-03-04 Concert DayOrMonth?"]);
    assert_eq!(upcoming("<html lang=en-GB><p>Concert 03/04/2027"), ["2027-04-03 Concert DayOrMonth?"]);
    assert_eq!(upcoming("<p>Concert 03/04/2027<p>Updated 28/12/2026"), ["2027-04-03 Concert"]);
    assert_eq!(upcoming("<p>Concert Sat 03/04/2027"), ["2027-04-03 Concert"]);
    assert_eq!(upcoming("<p>Concert 3 April"), ["2027-04-03 Concert Year?"]);
    assert_eq!(upcoming("<h2>Dates in 2028</h2><p>Concert 3 April"), ["2028-04-03 Concert"]);
}

fn marked(events: &[&str]) -> String {
    let items: Vec<_> = events.iter().map(|fields| format!(r#"{{"@type": "Event", {fields}}}"#)).collect();
    format!("<script type=application/ld+json>[{}]</script>", items.join(","))
}

fn at(name: &str, start: &str, place: &str) -> String {
    format!(r#""name": "{name}", "startDate": "2027-{start}", "location": "{place}""#)
}

#[test]
fn different_events_stay_apart_and_a_cancellation_stays_with_its_own() {
    let festival = at("Jazz Festival", "06-04", "") + r#", "endDate": "2027-06-06""#;
    for (one, other) in [
        (at("Open Day", "03-01T10:00-05:00", ""), at("Open Day", "03-01T10:00+01:00", "")),
        (at("Chess Club", "02-10T18:00", ""), at("Junior Chess Club", "02-10T18:00", "")),
        (at("Story Time", "02-11T10:00", "North Library"), at("Story Time", "02-11T10:00", "South Library")),
        (at("Story Time", "02-11T10:00", "Library, Diss"), at("Story Time", "02-11T10:00", "Library, Eye")),
        (festival, at("Jazz Festival opening concert", "06-04T20:00", "")),
    ] {
        let found = events(&marked(&[&one, &format!(r#"{other}, "eventStatus": "EventCancelled""#)]));
        assert_eq!(found.iter().map(|event| event.cancelled).collect::<Vec<_>>(), [false, true], "{one}");
    }
    let list = "<h2>Events</h2><li>10 Feb 2027 18:00 Chess Club<li>10 Feb 2027 18:00 Junior Chess Club (cancelled)";
    assert_eq!(upcoming(list)[0], "2027-02-10 18:00 Chess Club");
    let morning = marked(&[&at("Quiz", "02-10T19:00", "")]) + "<h2>Events</h2><p>10 Feb 2027 10:00 Pottery";
    assert_eq!(upcoming(&morning).len(), 2);
}

#[test]
fn mentions_of_one_event_are_merged_and_across_sites_only_with_a_place() {
    let twice =
        [at("Quiz", "02-10T19:00+01:00", "Corn Hall, Diss"), at("CANCELLED: quiz", "02-10T18:00Z", "Corn Hall")];
    assert_eq!(upcoming(&marked(&[&twice[0], &twice[1]])), ["2027-02-10 19:00+1 Quiz @ Corn Hall, Diss (off)"]);
    for (place, is_same) in [("", false), ("Corn Hall", true)] {
        let event = events(&marked(&[&at("Story Time", "02-11T10:00", place)])).remove(0);
        assert_eq!(event.is_same_across_sites(&event), is_same);
    }
}

#[test]
fn a_moved_event_is_known_again_and_the_next_of_a_series_is_not() {
    let list = |rows: &[&str]| events(&format!("<h2>Events</h2><li>{}", rows.join("<li>")));
    let old = list(&["1 Jan 2027 18:00 Yoga", "5 Feb 2027 10:00 Quiz", "5 Feb 2027 19:00 Quiz", "6 Mar 2027 Concert"]);
    let new = list(&["8 Jan 2027 Yoga", "5 Feb 2027 19:00 Quiz", "5 Feb 2027 21:00 Quiz", "20 Mar 2027 Concert"]);
    assert_eq!(predecessors(&old, &new, TODAY), [None, Some(2), Some(1), Some(3)]);
}

#[test]
fn a_moved_event_is_on_its_new_day_alone() {
    for sentence in [
        "The concert has been moved from Saturday, March 6, 2027 to Saturday, March 20, 2027 at 7:30 pm.",
        "The concert is postponed from 6 to 20 March 2027, at 7:30 pm.",
        "We have moved the concert from March 6, 2027 at 6 pm to March 20, 2027 at 7:30 pm.",
        "The concert on 6 March 2027 is postponed until 20 March 2027 at 7:30 pm.",
        "The concert is brought forward from 3 April 2027 to 20 March 2027 at 7:30 pm.",
        "The concert on 20 March 2027 has moved from 6 pm to 7:30 pm.",
        "Das Konzert wird vom 6. März 2027 auf den 20. März 2027 um 19:30 Uhr verschoben.",
    ] {
        let html = format!("<h1>Concert</h1><p>{sentence} Bring a friend along.");
        assert_eq!(upcoming(&html), ["2027-03-20 19:30 Concert"], "{sentence}");
    }
    let range = "<h1>Festival</h1><p>The festival has moved to the park and runs from 4 to 6 June 2027.";
    assert_eq!(upcoming(range), ["2027-06-04..2027-06-06 Festival"]);
}

#[test]
fn a_denied_or_possible_cancellation_is_none() {
    for text in [
        "It will not be cancelled and will take place",
        "It hasn't been called off",
        "It may be postponed",
        "If it rains, it will be cancelled",
        "Es wird nicht abgesagt",
        "Il n'est pas annulé",
    ] {
        assert!(!cues::cancels(text), "{text}");
    }
    for text in
        ["5 May cancelled", "Ready or Not – cancelled", "Sadly it will be cancelled", "Cancelled; ask if unsure"]
    {
        assert!(cues::cancels(text), "{text}");
    }
}

#[test]
fn a_zone_is_followed_or_flagged() {
    let webinar = |time: &str| upcoming(&format!("<h2>Events</h2><p>Webinar – July 14, 2027, {time}")).remove(0);
    for time in [
        "2:00 pm CST",
        "2 pm MST",
        "14:00 IST",
        "14:00 (AST)",
        "2 pm India Standard Time",
        "2 pm Eastern European Time",
    ] {
        assert_eq!(webinar(time), "2027-07-14 14:00 Webinar Zone?", "{time}");
    }
    assert_eq!(webinar("2 pm Eastern Time"), "2027-07-14 14:00-4 Webinar");
    assert_eq!(webinar("2 pm Story Time"), "2027-07-14 14:00 Webinar Story Time");
}

#[test]
fn a_schedule_gives_its_next_occurrences() {
    let starts = |schedule: &str| {
        let found = upcoming(&marked(&[&format!(r#""name": "Yoga", "eventSchedule": {{{schedule}}}"#)]));
        found.join(", ").replace(" Yoga", "").replace("2027-", "")
    };
    let weekly = r#""repeatFrequency": "P1W", "byDay": "https://schema.org/Tuesday", "exceptDate": "2027-01-12",
        "startDate": "2020-01-01", "endDate": "2027-01-20", "startTime": "18:00", "scheduleTimezone": "Europe/Paris""#;
    assert_eq!(starts(weekly), "01-05 18:00+1, 01-19 18:00+1");
    assert_eq!(starts(r#""repeatFrequency": "P2W", "startDate": "2026-12-21", "repeatCount": 3"#), "01-04, 01-18");
    assert_eq!(starts(r#""repeatFrequency": "P1M", "byDay": ["MO"], "byMonthWeek": 2"#), "01-11, 02-08, 03-08, 04-12");
    assert_eq!(starts(r#""repeatFrequency": "P1M", "byDay": "Monday""#), "");
    assert_eq!(starts(r#""repeatFrequency": "P2W", "byDay": "Monday""#), "");
}

#[test]
fn other_dates_are_not_events() {
    for html in [
        "<h1>Festival draws a crowd</h1><p>Friday, January 1, 2027 11:30 pm<p>It was loud.",
        "<h1>Concerts</h1><p>Published on 2 January 2027",
        "<meta property=article:published_time content=2019-02-01><p>The conference will be held on March 3, the club said.",
        "<p>1 Feb 2019<p>The conference will be held on March 3, the club said.",
        "<h2>Concerts</h2><p>Wednesday 3 April",
        "<h2>Concerts</h2><p>20 December",
        "<p>Support for this version will end on 14 October 2027, the maker said.",
        "<table><tr><td>Version 9<td>2027-10-14<tr><td>Version 10<td>2028-10-14<tr><td>Version 11<td>2029-10-14</table>",
        "<p>Offer valid until 31 March 2027 for all concerts",
        "<h2>Events</h2><p><del>Quiz, 3 April 2027</del>",
    ] {
        assert_eq!(upcoming(html), [""; 0], "{html}");
    }
}

#[test]
fn an_independent_parser_reads_the_export() {
    let long = "Überlänge;\\Übergröße,Überfluß: ".repeat(3);
    let html = format!(
        "<h2>Events</h2><p>{long}END:VEVENT 3 April 2027 19:00 CET<p>Fair 3–5 June 2027<p>Quiz 9 July 2027 8-10pm"
    );
    let events = events(&html);
    let file = to_icalendar(
        events.iter().enumerate().map(|(n, event)| (format!("{n}@privet"), event)),
        jiff::Timestamp::UNIX_EPOCH,
    );
    assert!(file.split("\r\n").all(|line| line.len() <= 75 && !line.contains('\n')), "{file}");
    let read = ical::IcalParser::new(file.as_bytes()).next().unwrap().unwrap();
    let value = |event: usize, name: &str| {
        read.events[event].properties.iter().find(|found| found.name == name)?.value.as_deref()
    };
    assert_eq!(read.events.len(), 3);
    assert_eq!(
        value(0, "SUMMARY").unwrap(),
        events[0].title.replace('\\', r"\\").replace(';', r"\;").replace(',', r"\,")
    );
    assert_eq!([value(0, "DTSTART"), value(0, "DTEND")], [Some("20270403T170000Z"), None]);
    assert_eq!([value(1, "DTSTART"), value(1, "DTEND")], [Some("20270603"), Some("20270606")]);
    assert_eq!([value(2, "DTSTART"), value(2, "DTEND")], [Some("20270709T200000"), Some("20270709T220000")]);
}
