//! Times of day, with their ends and zones.

use std::ops::Range;

use jiff::civil::Time;
use jiff::tz::{Offset, TimeZone};

use super::tokens::Kind::{Half, Mark, Number, OClock, Until};
use super::tokens::Tokens;

/// People write EST in summer too, so a name stands for a region.
const ZONES: &[(&[&str], &str)] = &[
    (&["ET", "EST", "EDT", "Eastern"], "America/New_York"),
    (&["CT", "CDT"], "America/Chicago"),
    (&["MT", "MDT"], "America/Denver"),
    (&["PT", "PST", "PDT", "Pacific"], "America/Los_Angeles"),
    (&["AKST", "AKDT"], "America/Anchorage"),
    (&["HST"], "Pacific/Honolulu"),
    (&["BST"], "Europe/London"),
    (&["CET", "CEST", "MEZ", "MESZ"], "Europe/Berlin"),
    (&["EET", "EEST"], "Europe/Helsinki"),
    (&["MSK"], "Europe/Moscow"),
    (&["SAST"], "Africa/Johannesburg"),
    (&["SGT"], "Asia/Singapore"),
    (&["HKT"], "Asia/Hong_Kong"),
    (&["KST"], "Asia/Seoul"),
    (&["JST"], "Asia/Tokyo"),
    (&["AWST"], "Australia/Perth"),
    (&["AEST"], "Australia/Brisbane"),
    (&["AEDT"], "Australia/Sydney"),
    (&["NZST", "NZDT"], "Pacific/Auckland"),
];
/// Besides any three capitals that end in ST or DT, such as CST, MST and IST.
const UNCLEAR_ZONES: &[&str] =
    &["ACST", "ACDT", "AET", "BRT", "CLT", "COT", "ICT", "MYT", "NPT", "PHT", "PKT", "WAT", "WIB"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Clock {
    /// In bytes.
    pub place: Range<usize>,
    pub start: Time,
    pub end: Option<Time>,
    pub zone: Option<TimeZone>,
    /// A zone is named that may be any of several.
    pub has_unclear_zone: bool,
}

#[derive(Clone, Copy)]
struct Figures {
    time: Time,
    half: Option<i8>,
    /// A lone number is a time only at the start of a range, as in "6-8 pm".
    certain: bool,
    to_the_second: bool,
    end: usize,
}

impl Figures {
    fn time(self, half: Option<i8>) -> Time {
        let hour = self.time.hour();
        let hour = half.filter(|_| hour <= 12).map_or(hour, |half| hour % 12 + half);
        self.time.with().hour(hour).build().unwrap_or(self.time)
    }
}

/// The time or span that starts at a token, and the token after it.
pub(super) fn read(tokens: &Tokens, at: usize) -> Option<(Clock, usize)> {
    let first = figures(tokens, at).filter(|_| !tokens.inside_figures(at))?;
    // In a machine's spelling, a dash after the time begins an offset.
    let by_machine = first.to_the_second || (tokens.touches(at) && tokens.text(at - 1) == "T");
    let ranged = !by_machine && matches!(tokens.from(first.end), [Mark('-') | Until, ..]);
    let second = figures(tokens, first.end + 1).filter(|second| ranged && second.certain);
    if !first.certain && second.is_none() {
        return None;
    }
    let end = second.map(|second| second.time(second.half));
    let shared_half = second.and_then(|second| second.half).filter(|&half| Some(first.time(Some(half))) <= end);
    let after = second.unwrap_or(first).end;
    let (zone, has_unclear_zone, after) = match (zone(tokens, after, by_machine), unclear_zone(tokens, after)) {
        (Some((zone, after)), _) => (Some(zone), false, after),
        (None, unclear) => (None, unclear.is_some(), unclear.unwrap_or(after)),
    };
    let start = first.time(first.half.or(shared_half));
    Some((Clock { place: tokens.place(at..after), start, end, zone, has_unclear_zone }, after))
}

fn figures(tokens: &Tokens, at: usize) -> Option<Figures> {
    // With a capital it is as often part of a title.
    if matches!(tokens.text(at), "noon" | "midday")
        || (at > 0 && [tokens.text(at - 1), tokens.text(at)] == ["at", "Noon"])
    {
        let time = Time::constant(12, 0, 0, 0);
        return Some(Figures { time, half: Some(12), certain: true, to_the_second: false, end: at + 1 });
    }
    let [Number(hour @ 0..24, 1..=2), ..] = *tokens.from(at) else { return None };
    let part = |at: usize| match *tokens.from(at) {
        [mark @ (Mark(':' | '.') | OClock), Number(value, digits), ..] if tokens.touches(at + 1) => {
            Some((mark, value, digits))
        }
        _ => None,
    };
    let (mut end, mut certain, mut minute, mut second, mut nanosecond) = (at + 1, false, 0, None, 0);
    if let Some((mark, value @ 0..60, 2)) = part(end) {
        (minute, certain, end) = (value, mark != Mark('.'), end + 2);
        if let Some((Mark(':'), value @ 0..60, 2)) = part(end) {
            (second, end) = (Some(value), end + 2);
            if let Some((Mark('.'), value, digits @ 1..=9)) = part(end) {
                (nanosecond, end) = (value * 10_i32.pow(9 - digits as u32), end + 2);
            }
        }
    }
    let half = if let [Half(half), ..] = *tokens.from(end) { Some(half) } else { None };
    let is_noon = hour == 12 && tokens.text(end).eq_ignore_ascii_case("noon");
    if is_noon || matches!(tokens.from(end), [Half(_) | OClock, ..]) {
        (certain, end) = (true, end + 1);
    }
    let time = Time::new(hour as i8, minute as i8, second.unwrap_or(0) as i8, nanosecond).ok()?;
    Some(Figures { time, half, certain, to_the_second: second.is_some(), end })
}

fn zone(tokens: &Tokens, at: usize, by_machine: bool) -> Option<(TimeZone, usize)> {
    let bracket = usize::from(matches!(tokens.from(at), [Mark('('), _, Mark(')'), ..]));
    let name = tokens.text(at + bracket);
    let after = at + 1 + 2 * bracket;
    if matches!(name, "Z" | "UTC" | "GMT") {
        return offset(tokens, after).filter(|_| tokens.touches(after)).or(Some((TimeZone::UTC, after)));
    }
    if let Some((_, region)) = ZONES.iter().find(|(names, _)| names.contains(&name)) {
        // "Eastern European Time" is not "Eastern Time".
        return match spelled_out(tokens, at) {
            Some(_) if !matches!(tokens.text(at + 1), "Time" | "time" | "Standard" | "Daylight") => None,
            end => Some((TimeZone::get(region).ok()?, end.unwrap_or(after))),
        };
    }
    offset(tokens, at)
        .filter(|_| by_machine || name == "+" || matches!(tokens.from(at + 1), [Number(_, 4), ..]))
        .or_else(|| named_region(tokens, at))
}

/// A name from the database of zones, such as Europe/Berlin or America/New_York.
fn named_region(tokens: &Tokens, at: usize) -> Option<(TimeZone, usize)> {
    const MOST_TOKENS: usize = 9;
    let first = at + usize::from(tokens.text(at) == "(");
    let goes_on =
        |at| tokens.touches(at) && tokens.text(at).starts_with(|c: char| c.is_alphabetic() || "/_-".contains(c));
    let end = (first + 1..first + MOST_TOKENS).find(|&at| !goes_on(at)).filter(|_| tokens.text(first + 1) == "/")?;
    let name: String = (first..end).map(|at| tokens.text(at)).collect();
    Some((TimeZone::get(&name).ok()?, end + usize::from(first > at && tokens.text(end) == ")")))
}

/// The token after it.
fn unclear_zone(tokens: &Tokens, at: usize) -> Option<usize> {
    let bracket = usize::from(tokens.text(at) == "(");
    let name = tokens.text(at + bracket);
    let is_short = UNCLEAR_ZONES.contains(&name) || matches!(name.as_bytes(), [b'A'..=b'Z', b'S' | b'D', b'T']);
    let end = if is_short { at + bracket + 1 } else { spelled_out(tokens, at + bracket)? };
    Some(end + usize::from(bracket == 1 && tokens.text(end) == ")"))
}

/// The token after a name like "India Standard Time". "Story Time" is none.
fn spelled_out(tokens: &Tokens, at: usize) -> Option<usize> {
    const KINDS: &[&str] =
        &["Standard", "Daylight", "Summer", "European", "Eastern", "Central", "Mountain", "Pacific", "Atlantic"];
    let mut words = (at..at + 3).take_while(|&at| tokens.text(at).starts_with(char::is_uppercase));
    let last =
        words.find(|&at| KINDS.contains(&tokens.text(at)) && tokens.text(at + 1).eq_ignore_ascii_case("time"))?;
    Some(last + 2)
}

fn offset(tokens: &Tokens, at: usize) -> Option<(TimeZone, usize)> {
    let [Mark(sign @ ('+' | '-')), ..] = *tokens.from(at) else { return None };
    let (hours, minutes, length) = match *tokens.from(at + 1) {
        _ if !tokens.touches(at + 1) => return None,
        [Number(hours, 1..=2), Mark(':'), Number(minutes, 2), ..] => (hours, minutes, 4),
        [Number(both, 4), ..] => (both / 100, both % 100, 2),
        [Number(hours, 1..=2), ..] => (hours, 0, 2),
        _ => return None,
    };
    let seconds = (hours * 60 + minutes) * if sign == '-' { -60 } else { 60 };
    let offset = Offset::from_seconds(seconds).ok().filter(|_| hours <= 14 && minutes < 60)?;
    Some((TimeZone::fixed(offset), at + length))
}
