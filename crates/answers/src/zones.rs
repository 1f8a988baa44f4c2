//! The time in another place, by the system's time zone database.

use jiff::civil::Time;
use jiff::tz::{self, TimeZone};
use jiff::{Timestamp, ZonedDateTime};

/// Names that the database lacks. People say `EST` in summer too, so it stands for the place and not the offset.
const ALIASES: [(&str, &str); 25] = [
    ("UTC", "utc,gmt"),
    ("America/New_York", "et,est,edt,eastern,nyc,boston,miami,atlanta,washington dc"),
    ("America/Chicago", "ct,cst,cdt,central,dallas,houston,austin"),
    ("America/Denver", "mt,mst,mdt,mountain,colorado"),
    ("America/Los_Angeles", "pt,pst,pdt,pacific,la,california,san francisco,seattle"),
    ("Pacific/Honolulu", "hawaii"),
    ("Europe/London", "bst,uk,england,scotland"),
    ("Europe/Dublin", "ireland"),
    ("Europe/Berlin", "cet,cest,germany,munich,frankfurt"),
    ("Europe/Paris", "france"),
    ("Europe/Rome", "italy,milan"),
    ("Europe/Amsterdam", "netherlands"),
    ("Europe/Zurich", "switzerland,geneva"),
    ("Europe/Stockholm", "sweden"),
    ("Europe/Warsaw", "poland"),
    ("Europe/Athens", "eet,eest,greece"),
    ("Africa/Johannesburg", "south africa,cape town"),
    ("Asia/Dubai", "uae,abu dhabi"),
    ("Asia/Kolkata", "ist,india,delhi,new delhi,mumbai,bangalore,bengaluru"),
    ("Asia/Bangkok", "thailand"),
    ("Asia/Shanghai", "china,beijing,shenzhen"),
    ("Asia/Manila", "philippines"),
    ("Asia/Seoul", "kst,korea,south korea"),
    ("Asia/Tokyo", "jst,japan,osaka"),
    ("Australia/Sydney", "aest,aedt"),
];
/// Places in the database that are mostly meant as plain words.
const WORDS: [&str; 9] = ["christmas", "easter", "wake", "reunion", "center", "north", "south", "west", "midway"];

pub(crate) fn answer(question: &str, now: &ZonedDateTime) -> Option<String> {
    time_at(question, now).or_else(|| converted(question, now)).or_else(|| unix_time(question))
}

fn time_at(question: &str, now: &ZonedDateTime) -> Option<String> {
    let question = question.trim_start_matches("current ").trim_start_matches("local ").trim_end_matches(" now");
    let place =
        ["time in ", "what time is it in ", "time now in "].iter().find_map(|start| question.strip_prefix(start));
    Some(written(&now.with_time_zone(zone(place.or_else(|| question.strip_suffix(" time"))?)?)))
}

/// "3pm est to cet", or "15:00 in tokyo" from the user's own zone.
fn converted(question: &str, now: &ZonedDateTime) -> Option<String> {
    let (left, target) = crate::conversion(question)?;
    let (time, place) = clock_time(left)?;
    let from = if place.is_empty() { now.time_zone().clone() } else { zone(place.trim_start_matches("in "))? };
    let to = if ["local", "local time", "my time"].contains(&target) { now.time_zone().clone() } else { zone(target)? };
    let start = now.with_time_zone(from).with().time(time).build().ok()?;
    Some(format!("{} = {}", start.strftime("%H:%M %Z"), written(&start.with_time_zone(to))))
}

fn unix_time(question: &str) -> Option<String> {
    let (numbers, words): (Vec<_>, Vec<_>) = question.split(' ').partition(|word| word.parse::<i64>().is_ok());
    let is_name = |word: &&str| ["unix", "epoch", "timestamp"].contains(word);
    let is_asked =
        words.iter().any(is_name) && words.iter().all(|word| is_name(word) || ["time", "to", "date"].contains(word));
    let time = match numbers[..] {
        [seconds] if is_asked && (9..=10).contains(&seconds.len()) => Timestamp::from_second(seconds.parse().ok()?),
        [milliseconds] if is_asked && milliseconds.len() == 13 => {
            Timestamp::from_millisecond(milliseconds.parse().ok()?)
        }
        _ => return None,
    };
    Some(format!("{} = {}", numbers[0], time.ok()?.strftime("%H:%M:%S UTC on %A, %-d %B %Y")))
}

/// The time that the text starts with, and the rest. A bare number is no time.
fn clock_time(text: &str) -> Option<(Time, &str)> {
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != ':').unwrap_or(text.len()));
    let (hour, minute) = digits.split_once(':').unwrap_or((digits, "0"));
    let (hour, minute) = (hour.parse::<i8>().ok()?, minute.parse().ok()?);
    let (hour, rest) = match rest.trim_start().split_once(' ').unwrap_or((rest.trim_start(), "")) {
        ("am", rest) if hour <= 12 => (hour % 12, rest),
        ("pm", rest) if hour <= 12 => (hour % 12 + 12, rest),
        _ if digits.contains(':') => (hour, rest.trim_start()),
        _ => return None,
    };
    Some((Time::new(hour, minute, 0, 0).ok()?, rest))
}

fn zone(place: &str) -> Option<TimeZone> {
    let place = Some(place.trim_end_matches(" time")).filter(|place| !WORDS.contains(place))?;
    if let Some((name, _)) = ALIASES.iter().find(|(_, aliases)| aliases.split(',').any(|alias| alias == place)) {
        return TimeZone::get(name).ok();
    }
    let city = format!("/{}", place.replace(' ', "_"));
    // `Etc/GMT+2` is two hours behind, which nobody means.
    let is_city = |name: &str| !name.starts_with("Etc/") && name.to_lowercase().ends_with(&city);
    TimeZone::get(tz::db().available().filter(|name| is_city(name.as_str())).min_by_key(ToString::to_string)?.as_str())
        .ok()
}

fn written(time: &ZonedDateTime) -> String {
    let place = time.time_zone().iana_name().unwrap_or("local time").replace('_', " ");
    format!("{} ({place})", time.strftime("%H:%M %Z on %A, %-d %B"))
}
