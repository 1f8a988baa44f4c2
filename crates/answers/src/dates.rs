//! Days between dates, and the date some time from another.

use jiff::Span;
use jiff::civil::Date;

/// `3/4/2027` is left out, since it means different days in different countries.
const FORMATS: [&str; 5] = ["%Y-%m-%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"];
const FEASTS: [(&str, &str); 5] = [
    ("christmas", "25 dec"),
    ("christmas eve", "24 dec"),
    ("new year", "1 jan"),
    ("new years", "1 jan"),
    ("halloween", "31 oct"),
];

/// Which year a date without one is in.
#[derive(Clone, Copy)]
enum Year {
    This,
    Coming,
    Past,
}

pub(crate) fn answer(question: &str, today: Date) -> Option<String> {
    if ["today's date", "todays date", "date today", "what day is it", "what day is it today"].contains(&question) {
        return Some(format!("Today is {}", written(today)));
    }
    let weekday = ["what day is ", "what day was "].iter().find_map(|start| question.strip_prefix(start));
    match weekday {
        Some(day) => date(day, today, Year::This).map(written),
        None => days_between(question, today).or_else(|| shifted(question, today)),
    }
}

fn days_between(question: &str, today: Date) -> Option<String> {
    let (word, rest) = question.trim_start_matches("how many ").strip_prefix("days ")?.split_once(' ')?;
    let (from, to) = match word {
        "until" | "till" | "to" => (today, date(rest, today, Year::Coming)?),
        "since" => (date(rest, today, Year::Past)?, today),
        "between" | "from" => {
            let (from, to) = rest.split_once(" and ").or_else(|| rest.split_once(" to "))?;
            let from = date(from, today, Year::This)?;
            (from, date(to, if to == "today" { today } else { from }, Year::Coming)?)
        }
        _ => return None,
    };
    let (from, to) = (from.min(to), from.max(to));
    let days = (to - from).get_days();
    Some(format!("{days} day{} from {} to {}", if days == 1 { "" } else { "s" }, written(from), written(to)))
}

fn shifted(question: &str, today: Date) -> Option<String> {
    let text = question.strip_suffix(" ago").map_or(question.into(), |length| format!("{length} before today"));
    let length_first = |word| text.split_once(word);
    let day_first = |word| text.split_once(word).map(|(day, length)| (length, day));
    let later = length_first(" from ").or(length_first(" after ")).or(day_first(" + ")).map(|parts| (parts, 1));
    let ((length, day), sign) = later.or(length_first(" before ").or(day_first(" - ")).map(|parts| (parts, -1)))?;
    let (count, unit) = length.split_once(' ')?;
    let count = i64::from(count.parse::<u32>().ok()?) * sign;
    let span = match unit.trim_end_matches('s') {
        "day" => Span::new().try_days(count),
        "week" => Span::new().try_weeks(count),
        "month" => Span::new().try_months(count),
        "year" => Span::new().try_years(count),
        _ => return None,
    };
    Some(format!("{question} = {}", written(date(day, today, Year::This)?.checked_add(span.ok()?).ok()?)))
}

fn date(text: &str, today: Date, year: Year) -> Option<Date> {
    match text {
        "today" | "now" => return Some(today),
        "tomorrow" => return today.tomorrow().ok(),
        "yesterday" => return today.yesterday().ok(),
        _ => {}
    }
    let text = FEASTS.iter().find(|(feast, _)| *feast == text).map_or(text, |(_, day)| day);
    let words = text.split([' ', ',']).filter(|word| !["", "of", "the"].contains(word));
    // `4th`
    let words = words.map(|word| match word.trim_end_matches(char::is_alphabetic) {
        "" => word,
        number => number,
    });
    let text = words.collect::<Vec<_>>().join(" ");
    let read = |text: &str| {
        FORMATS.iter().find_map(|format| Date::strptime(format, text).ok().filter(|date| date.year() >= 1000))
    };
    let in_year = |offset: i16| read(&format!("{text} {}", today.year() + offset));
    read(&text).or_else(|| match year {
        Year::This => in_year(0),
        Year::Coming => (0..=4).filter_map(in_year).find(|&date| date >= today),
        Year::Past => (-4..=0).rev().filter_map(in_year).find(|&date| date <= today),
    })
}

fn written(date: Date) -> String {
    date.strftime("%A, %-d %B %Y").to_string()
}
