//! Dates and times of day as people write them, in English, German, French, Spanish, Italian, Dutch and Portuguese,
//! and in digits. Nothing is guessed here: what a text leaves open stays open for the caller.

mod clock;
mod days;
mod tokens;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use clock::Clock;
pub use days::{Day, Spelling, WrittenDate};
pub(crate) use tokens::{month_named, weekday_named};

/// How to read 01/02/2027.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// The dates and the times of day in a text, each in the order written.
#[derive(Debug, Default)]
pub struct Mentions {
    pub dates: Vec<WrittenDate>,
    pub clocks: Vec<Clock>,
}

impl Mentions {
    pub fn places(&self) -> impl Iterator<Item = &Range<usize>> {
        self.dates.iter().map(|date| &date.place).chain(self.clocks.iter().map(|clock| &clock.place))
    }

    /// The pieces of the text before, between and after them.
    pub fn rest<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let mut cuts: Vec<_> = self.places().collect();
        cuts.sort_by_key(|place| place.start);
        let starts = [0].into_iter().chain(cuts.iter().map(|place| place.end));
        let ends = cuts.iter().map(|place| place.start).chain([text.len()]);
        starts.zip(ends).map(|(start, end)| &text[start..end]).collect()
    }
}

pub fn mentions(text: &str) -> Mentions {
    let mut found = Mentions::default();
    if !text.contains(|c: char| c.is_numeric()) {
        return found;
    }
    let tokens = tokens::Tokens::new(text);
    let mut at = 0;
    while at < tokens.kinds.len() {
        if let Some((date, end)) = days::read(&tokens, at) {
            found.dates.push(date);
            at = end;
        } else if let Some((clock, end)) = clock::read(&tokens, at) {
            found.clocks.push(clock);
            at = end;
        } else {
            at += 1;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dates(text: &str) -> String {
        let day = |day: Day| format!("{}-{}-{}", day.year.unwrap_or(0), day.month, day.day);
        let date = |date: &WrittenDate| {
            let last = date.last.map(|last| format!("..{}", day(last))).unwrap_or_default();
            format!("{}{last}{}", day(date.first), if date.first.either_order { "?" } else { "" })
        };
        mentions(text).dates.iter().map(date).collect::<Vec<_>>().join(" ")
    }

    fn clocks(text: &str) -> String {
        let clock = |clock: &Clock| {
            let end = clock.end.map(|end| format!("..{end}")).unwrap_or_default();
            let offset = clock.zone.as_ref().map(|zone| format!(" {}", zone.to_offset(jiff::Timestamp::UNIX_EPOCH)));
            format!("{}{end}{}", clock.start, offset.unwrap_or_default())
        };
        mentions(text).clocks.iter().map(clock).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn one_day_in_many_spellings() {
        for text in [
            "2027-03-14T10:00",
            "2027/3/14",
            "14.03.2027",
            "14. 3. 2027",
            "3/14/27",
            "03.14.2027",
            "14 / 03 / 2027",
            "14/03/2027",
            "14-Mar-27",
            "Sun., Mar. 14th, 2027",
            "the 14th of March 2027",
            "am 14. März 2027",
            "14 de marzo de 2027",
            "2027年3月14日",
            "２０２７-０３-１４",
            "Room 12 March 14, 2027",
            "10:30 March 14 2027",
        ] {
            assert_eq!(dates(text), "2027-3-14", "{text}");
        }
    }

    #[test]
    fn ranges_and_what_is_left_open() {
        assert_eq!(dates("3–5 May 2027, June 7-8"), "2027-5-3..2027-5-5 0-6-7..0-6-8");
        assert_eq!(dates("Dec 30 to Jan 2, 2028"), "2027-12-30..2028-1-2");
        assert_eq!(dates("June 3 - 5 pm"), "0-6-3");
        assert_eq!(dates("01/02/2027 and 02/02/2027"), "2027-2-1? 2027-2-2");
    }

    #[test]
    fn other_numbers_are_not_dates() {
        for text in ["version 1.2.10", "10.1.2.2027", "these 5 may differ", "March 2027", "31/02/2027", "555-12-2027"] {
            assert_eq!(dates(text), "", "{text}");
        }
    }

    #[test]
    fn times_of_day_with_their_ends_and_zones() {
        assert_eq!(clocks("7:30 p.m., 12am, 19h15, 9.45 Uhr"), "19:30:00, 00:00:00, 19:15:00, 09:45:00");
        assert_eq!(clocks("6-8 pm ET"), "18:00:00..20:00:00 -05");
        assert_eq!(clocks("11 to 1pm; 18:00-20:00"), "11:00:00..13:00:00, 18:00:00..20:00:00");
        assert_eq!(clocks("2027-03-14T10:00:05.250-0330"), "10:00:05.25 -03:30");
        assert_eq!(clocks("2027-03-14T10:00-08:00 or 10:00 GMT+2"), "10:00:00 -08, 10:00:00 +02");
        assert_eq!(clocks("9 to noon; noon-2pm; 12 Noon"), "09:00:00..12:00:00, 12:00:00..14:00:00, 12:00:00");
        assert_eq!(clocks("High Noon, 3 to 5 people, $7.50, 25:61, 1:2"), "");
    }
}
