//! The time of a visit, however an export or a spreadsheet wrote it.

use jiff::civil::{DateTime, Time, date};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use privet_pages::dates::{Mentions, mentions};

use super::{DateOrder, Fault};

/// Chromium counts microseconds from 1601.
pub(super) const CHROMIUM_EPOCH: i64 = -11_644_473_600_000_000;
/// Times before the web are a placeholder or a mistake.
pub(super) const EARLIEST: Timestamp = Timestamp::constant(631_152_000, 0);
const SPREADSHEET_EPOCH: DateTime = date(1899, 12, 30).at(0, 0, 0, 0);

pub(super) struct Times {
    /// For times that name none.
    zone: TimeZone,
    order: Option<DateOrder>,
}

impl Times {
    /// `sample` is text of the same file, in which one date such as 14/03/2027 settles the order for all.
    pub fn new(order: Option<DateOrder>, sample: impl Iterator<Item = String>) -> Self {
        let shown = || {
            let mut shown = sample
                .filter(|text| !text.bytes().take(4).all(|byte| byte.is_ascii_digit()))
                .flat_map(|text| mentions(&text).dates)
                .filter_map(|date| date.first.shows);
            shown.next().filter(|&first| shown.all(|order| order == first))
        };
        Self { zone: TimeZone::system(), order: order.or_else(shown) }
    }

    /// Reads with the zone that a record names apart. One that is not known is a fault only if it would matter.
    pub fn in_zone<T: PartialEq>(&self, name: &str, read: impl Fn(&Self) -> Result<T, Fault>) -> Result<T, Fault> {
        let read_in = |zone| read(&Self { zone, order: self.order });
        let clock =
            mentions(&format!("12:00 {}", name.replace(' ', ""))).clocks.pop().filter(|it| !it.has_unclear_zone);
        let by_place = TimeZone::get(name.trim()).ok().filter(|_| name.contains('/'));
        match by_place.or(clock.and_then(|clock| clock.zone)) {
            Some(zone) => read_in(zone),
            None => match (read_in(TimeZone::UTC)?, read_in(TimeZone::fixed(Offset::constant(1)))?) {
                (time, other) if time == other => Ok(time),
                _ => Err(Fault::Value { field: "timezone", wanted: "a zone such as Asia/Tokyo or +09:00" }),
            },
        }
    }

    pub fn read(&self, text: &str) -> Result<Timestamp, Fault> {
        let text = text.trim();
        let time = match text.parse::<Timestamp>() {
            Ok(time) => Some(time),
            Err(_)
                if text.bytes().all(|byte| byte.is_ascii_digit() || b".,e+".contains(&byte))
                    && text.matches('.').count() < 2 =>
            {
                self.counted(text)
            }
            Err(_) => self.written(&in_plain_order(text))?,
        };
        time.filter(|time| *time >= EARLIEST).ok_or(Fault::Time)
    }

    /// For a record with both a day and a time, where the time may be whole or only the time of day.
    pub fn read_parts(&self, day: &str, time: &str) -> Result<Timestamp, Fault> {
        let (day, time) = (day.trim(), time.trim());
        let clock = match time.replace(',', ".").parse::<f64>() {
            Ok(count) if count >= 1e6 => return self.read(time),
            Ok(count) => match (self.read(time), self.read(day)) {
                // A spreadsheet's count of days, in both.
                (Ok(whole), Ok(day)) if self.day_of(whole) == self.day_of(day) => return Ok(whole),
                _ => counted_clock(time, count).ok_or(Fault::Clock)?.to_string(),
            },
            Err(_) => match mentions(time).dates.first() {
                None => time.into(),
                // Spreadsheets and databases put a bare time on the first day of their calendar.
                Some(date) if date.first.year.is_some_and(|year| year <= 1970) => {
                    time[date.place.end..].trim_start_matches('T').into()
                }
                Some(_) => return self.read(time),
            },
        };
        let Mentions { dates, clocks } = mentions(day);
        match (&dates[..], self.counted(day)) {
            _ if clocks.iter().any(|clock| clock.start != Time::midnight()) => self.read(day),
            ([date], _) => self.read(&format!("{} {clock}", &day[date.place.clone()])),
            (_, Some(midnight)) => self.read(&format!("{} {clock}", self.day_of(midnight))),
            _ => Err(Fault::Time),
        }
    }

    fn day_of(&self, time: Timestamp) -> jiff::civil::Date {
        self.zone.to_datetime(time).date()
    }

    /// A name such as CST or IST stands for several zones. If this machine's is among them, that one is meant.
    fn names_own_zone(&self, text: &str, year: i16) -> bool {
        let seasons = [1, 7].map(|month| self.zone.to_timestamp(DateTime::new(year, month, 1, 0, 0, 0, 0).ok()?).ok());
        let is_named = |time| text.split(' ').any(|word| word == self.zone.to_offset_info(time).abbreviation());
        seasons.into_iter().flatten().any(is_named)
    }

    /// The unit shows in the size, since the web's years are a narrow band in each.
    fn counted(&self, text: &str) -> Option<Timestamp> {
        let count: f64 = text.replace(',', ".").parse().ok()?;
        let whole = text.parse::<i64>().unwrap_or(count as i64);
        match count {
            ..1e5 => {
                let local = SPREADSHEET_EPOCH.checked_add(SignedDuration::from_secs((count * 86_400.0).round() as i64));
                self.zone.to_timestamp(local.ok()?)
            }
            ..1e11 => Timestamp::from_microsecond((count * 1e6).round() as i64),
            ..1e14 => Timestamp::from_microsecond((count * 1e3).round() as i64),
            ..1e16 => Timestamp::from_microsecond(whole),
            ..1e17 => Timestamp::from_microsecond(whole + CHROMIUM_EPOCH),
            _ => Timestamp::from_nanosecond(whole.into()),
        }
        .ok()
    }

    fn written(&self, text: &str) -> Result<Option<Timestamp>, Fault> {
        let Mentions { dates, clocks } = mentions(text);
        let ([written], [] | [_]) = (&dates[..], &clocks[..]) else { return Ok(None) };
        // Whatever is left over, such as an unknown zone or an hour of 25, would change the time.
        let used = |at: &usize| written.place.contains(at) || clocks.iter().any(|clock| clock.place.contains(at));
        let rest: String =
            text.char_indices().filter(|(at, c)| c.is_alphanumeric() && !used(at)).map(|(_, c)| c).collect();
        let (Some(year), "" | "T" | "at" | "um") = (written.first.year, rest.as_str()) else { return Ok(None) };
        let order = match self.order {
            None if written.first.either_order => return Err(Fault::DateOrder(text[written.place.clone()].into())),
            order => order.unwrap_or(DateOrder::DayFirst),
        };
        let clock = clocks.first();
        if clock.is_some_and(|clock| clock.has_unclear_zone) && !self.names_own_zone(text, year) {
            return Ok(None);
        }
        let zone = clock.and_then(|clock| clock.zone.as_ref()).unwrap_or(&self.zone);
        let local = written
            .first
            .date(order, year)
            .map(|day| day.to_datetime(clock.map(|clock| clock.start).unwrap_or_default()));
        Ok(local.and_then(|local| zone.to_timestamp(local).ok()))
    }
}

/// A share of the day, seconds since midnight, or 103000. A number that could be either of the last two is neither.
fn counted_clock(text: &str, count: f64) -> Option<Time> {
    let after = |seconds: f64| Time::midnight().checked_add(SignedDuration::from_secs(seconds.round() as i64)).ok();
    if (0.0..1.0).contains(&count) {
        return after((count * 86_400.0).min(86_399.0));
    }
    let whole: u32 = text.parse().ok()?;
    let of = |hour: u32, minute: u32, second: u32| Time::new(hour as i8, minute as i8, second as i8, 0).ok();
    let figures = if text.len() <= 4 {
        of(whole / 100, whole % 100, 0)
    } else {
        of(whole / 10_000, whole / 100 % 100, whole % 100)
    };
    figures.xor(after(count).filter(|_| !text.starts_with('0')))
}

/// Rewrites what `date`, JavaScript, Go and web servers print: the year goes before the clock, and the zone's name
/// after an offset, which says no more than the offset, is dropped.
fn in_plain_order(text: &str) -> String {
    let is_year = |word: &&str| word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_digit());
    let has_offset = |word: &&str| {
        let digits = word.rsplit_once(['+', '-']).map(|(_, rest)| rest.replacen(':', "", 1));
        digits.is_some_and(|digits| is_year(&&*digits))
    };
    let text = match text.split_once(':') {
        Some((day, clock)) if day.matches('/').count() == 2 && !day.contains([' ', 'T']) => {
            format!("{} {clock}", day.replace('/', "-"))
        }
        _ => text.into(),
    };
    let mut words: Vec<_> = text.split_whitespace().collect();
    if let Some(clock) = words.iter().position(|word| word.contains(':')) {
        if let Some(year) = words[clock..].iter().position(is_year).filter(|_| clock >= 2) {
            words[clock..=clock + year].rotate_right(1);
        }
        if let Some(offset) = words[clock..].iter().position(has_offset).filter(|_| clock >= 1) {
            words.truncate(clock + offset + 1);
        }
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times(order: Option<DateOrder>) -> Times {
        Times { zone: TimeZone::fixed(jiff::tz::offset(2)), order }
    }

    #[test]
    fn one_moment_in_many_spellings() {
        for text in [
            "2026-03-14T10:30:00Z",
            "2026-03-14 16:00:00+0530",
            "2026-03-14 10:30:00 UTC",
            "2026-03-14 12:30",
            "14.03.2026 12:30:00",
            "3/14/2026, 12:30:00 PM",
            "Sat, 14 Mar 2026 10:30:00 GMT",
            "March 14, 2026 at 6:30 am EDT",
            "Sat Mar 14 2026 11:30:00 GMT+0100 (Central European Standard Time)",
            "Sat Mar 14 11:30:00 CET 2026",
            "Sat Mar 14 10:30:00 AM UTC 2026",
            "Sat 14 Mar 10:30:00 GMT 2026",
            "Sat Mar 14 12:30:00 2026",
            "Sat Mar 14 05:30:00 2026 -0500",
            "2026-03-14 10:30:00 +0000 UTC",
            "2026-03-14 16:00:00.000 +0530 IST m=+0.01",
            "14/Mar/2026:10:30:00 +0000",
            "1773484200",
            "1773484200000.0",
            "1773484200000000",
            "1773484200000000000",
            "13417957800000000",
            "46095.5208333",
        ] {
            assert_eq!(times(None).read(text).unwrap().to_string(), "2026-03-14T10:30:00Z", "{text}");
        }
    }

    #[test]
    fn a_day_and_a_time_make_one_moment() {
        for (day, time) in [
            ("2026-03-14", "12:30"),
            ("2026-03-14", "123000"),
            ("2026-03-14 00:00:00", "12:30:00"),
            ("2026-03-14T00:00:00Z", "10:30:00 UTC"),
            ("14.03.2026", "0,5208333"),
            ("46095", "0.5208333"),
            ("46095", "46095.5208333"),
            ("3/14/2026 12:00:00 AM", "1899-12-30 12:30:00"),
            ("2026-03-14 12:30:00", "12:30"),
            ("2020-01-01", "2026-03-14T10:30:00Z"),
            ("2020-01-01", "1773484200"),
        ] {
            assert_eq!(times(None).read_parts(day, time).unwrap().to_string(), "2026-03-14T10:30:00Z", "{day} {time}");
        }
        assert_eq!(times(None).read_parts("2026-03-14", "36000").unwrap().to_string(), "2026-03-14T08:00:00Z");
        for either_way in ["1030", "45000", "10.3"] {
            assert!(matches!(times(None).read_parts("2026-03-14", either_way), Err(Fault::Clock)), "{either_way}");
        }
    }

    #[test]
    fn nothing_is_guessed() {
        for text in ["yesterday", "0", "14 March", "2026-03-14 25:00", "2026-03-14 10:30 IST", "2026-02-30", "20260314"]
        {
            assert!(matches!(times(None).read(text), Err(Fault::Time)), "{text}");
        }
        assert!(matches!(times(None).read("01/02/2026 12:00"), Err(Fault::DateOrder(_))));
        let india = Times { zone: TimeZone::posix("IST-5:30").unwrap(), order: None };
        assert_eq!(india.read("14 Mar 2026, 16:00:00 IST").unwrap().to_string(), "2026-03-14T10:30:00Z");
        let january = times(Some(DateOrder::MonthFirst)).read("01/02/2026 12:00").unwrap();
        assert_eq!(january.to_string(), "2026-01-02T10:00:00Z");
    }
}
