//! Days and ranges of days.

use std::ops::Range;

use jiff::civil::{Date, Weekday};

use super::DateOrder;
use super::tokens::Kind::{self, Half, Mark, Month, Number, OClock, Until};
use super::tokens::Tokens;

const LEAP_YEAR: i16 = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Day {
    pub year: Option<i16>,
    pub month: i8,
    pub day: i8,
    /// Written like 01/02/2027. The fields hold the reading with the day first.
    pub either_order: bool,
    /// The order that this date proves its writer to use, as 14/03/2027 does.
    pub shows: Option<DateOrder>,
    pub spelling: Spelling,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    YearFirst,
    /// With the month's name, before or after the day.
    Named(DateOrder),
    /// In figures that this mark parts, with the year last.
    Figures(char),
}

impl Day {
    fn new(year: Option<i32>, month: i32, day: i32) -> Option<Self> {
        let year = match year {
            Some(year @ 0..70) => Some(2000 + year as i16),
            Some(year @ 70..100) => Some(1900 + year as i16),
            Some(year @ 1000..3000) => Some(year as i16),
            Some(_) => return None,
            None => None,
        };
        let (month, day) = (i8::try_from(month).ok()?, i8::try_from(day).ok()?);
        Date::new(year.unwrap_or(LEAP_YEAR), month, day).ok()?;
        Some(Self { year, month, day, either_order: false, shows: None, spelling: Spelling::YearFirst })
    }

    /// Nearly everyone who writes 01.02.2027 with stops puts the day first.
    pub fn has_stops(self) -> bool {
        self.spelling == Spelling::Figures('.')
    }

    /// `year` stands in where none was written.
    pub fn date(self, order: DateOrder, year: i16) -> Option<Date> {
        let swap = self.either_order && order == DateOrder::MonthFirst;
        let (month, day) = if swap { (self.day, self.month) } else { (self.month, self.day) };
        Date::new(self.year.unwrap_or(year), month, day).ok()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WrittenDate {
    /// In bytes.
    pub place: Range<usize>,
    pub weekday: Option<Weekday>,
    pub first: Day,
    /// The end of a range.
    pub last: Option<Day>,
    pub last_weekday: Option<Weekday>,
}

/// The date or range that starts at a token, and the token after it.
pub(super) fn read(tokens: &Tokens, start: usize) -> Option<(WrittenDate, usize)> {
    let (weekday, at) = weekday(tokens, start);
    let (mut first, mut last, mut end) = one(tokens, at)?;
    let (last_weekday, after_join) = self::weekday(tokens, end + 1);
    if last.is_none()
        && matches!(tokens.from(end), [Mark('-') | Until, ..])
        && let Some((second, None, second_end)) = one(tokens, after_join)
    {
        let over_new_year = i16::from((second.month, second.day) < (first.month, first.day));
        first.year = first.year.or(second.year.map(|year| year - over_new_year));
        last = Some(Day { year: second.year.or(first.year.map(|year| year + over_new_year)), ..second });
        end = second_end;
    }
    let last_weekday = last_weekday.filter(|_| end > after_join);
    Some((WrittenDate { place: tokens.place(start..end), weekday, first, last, last_weekday }, end))
}

fn weekday(tokens: &Tokens, at: usize) -> (Option<Weekday>, usize) {
    match *tokens.from(at) {
        [Kind::Weekday(day), Mark(','), ..] => (Some(day), at + 2),
        [Kind::Weekday(day), ..] => (Some(day), at + 1),
        _ => (None, at),
    }
}

fn one(tokens: &Tokens, at: usize) -> Option<(Day, Option<Day>, usize)> {
    if !matches!(tokens.from(at), [Number(..) | Month(_), ..]) || tokens.inside_figures(at) {
        return None;
    }
    in_figures(tokens, at).map(|(day, end)| (day, None, end)).or_else(|| with_month_name(tokens, at))
}

fn in_figures(tokens: &Tokens, at: usize) -> Option<(Day, usize)> {
    let [Number(a, a_digits), Mark(mark), middle, Mark(second_mark), Number(c, c_digits), ..] = *tokens.from(at) else {
        return None;
    };
    let unspaced = (1..5).all(|n| tokens.touches(at + n));
    let parted = mark == second_mark
        && (mark == '.' || (mark == '/' && c_digits == 4) || (unspaced && matches!(mark, '-' | '/')));
    let goes_on = matches!(tokens.from(at + 5), [Mark('.' | '/'), Number(..), ..]) && tokens.touches(at + 6);
    let day = match (a_digits, middle, c_digits) {
        (4, Number(month, 1..=2), 1..=2) if (mark, second_mark) == ('年', '月') => {
            return Some((Day::new(Some(a), month, c)?, at + 5 + usize::from(tokens.text(at + 5) == "日")));
        }
        _ if !parted || goes_on => None,
        (4, Number(month, 1..=2), 1..=2) => Day::new(Some(a), month, c),
        (1..=2, Month(month), 2 | 4) => Day::new(Some(c), month.into(), a),
        // 1.2.10 is a version.
        (1..=2, Number(b, b_digits @ 1..=2), 2 | 4)
            if mark != '.' || c_digits == 4 || (a_digits, b_digits) == (2, 2) =>
        {
            let day = match (Day::new(Some(c), b, a), Day::new(Some(c), a, b)) {
                (Some(day), Some(_)) => Some(Day { either_order: a != b, ..day }),
                (Some(day), None) => Some(Day { shows: Some(DateOrder::DayFirst), ..day }),
                (None, day) => day.map(|day| Day { shows: Some(DateOrder::MonthFirst), ..day }),
            };
            day.map(|day| Day { spelling: Spelling::Figures(mark), ..day })
        }
        _ => None,
    };
    Some((day?, at + 5))
}

fn with_month_name(tokens: &Tokens, at: usize) -> Option<(Day, Option<Day>, usize)> {
    let order = if matches!(tokens.from(at), [Month(_), ..]) { DateOrder::MonthFirst } else { DateOrder::DayFirst };
    let (month, day, last_day, end) = if let [Month(month), ..] = *tokens.from(at) {
        let day = day_number(tokens, at + 1)?;
        let last = day_number(tokens, at + 3).filter(|_| matches!(tokens.from(at + 2), [Mark('-' | '&') | Until, ..]));
        let last = last.filter(|&last| last > day && !matches!(tokens.from(at + 4), [Month(_), ..]));
        (month, day, last, at + if last.is_some() { 4 } else { 2 })
    } else {
        let past_stop = |at: usize| at + usize::from(matches!(tokens.from(at), [Mark('.'), ..]));
        let (day, mut next) = (day_number(tokens, at)?, past_stop(at + 1));
        let last = day_number(tokens, next + 1).filter(|_| matches!(tokens.from(next), [Mark('-' | '&') | Until, ..]));
        if last.is_some() {
            next = past_stop(next + 2);
        }
        let [Month(month), ..] = *tokens.from(next) else { return None };
        // In "Room 12 March 14" the month belongs to the number after it.
        if day_number(tokens, next + 1).is_some() || last.is_some_and(|last| last <= day) {
            return None;
        }
        (month, day, last, next + 1)
    };
    let (year, end) = match *tokens.from(end) {
        [Number(year @ 1000..3000, 4), ..] => (Some(year), end + 1),
        [Mark(','), Number(year @ 1000..3000, 4), ..] => (Some(year), end + 2),
        _ => (None, end),
    };
    if year.is_none() && (at..end).any(|at| matches!(tokens.text(at), "may" | "march" | "mar")) {
        return None;
    }
    let on = |day| Some(Day { spelling: Spelling::Named(order), ..Day::new(year, month.into(), day)? });
    Some((on(day)?, last_day.and_then(on), end))
}

/// A number that can be a day of the month, and does not begin a time of day.
fn day_number(tokens: &Tokens, at: usize) -> Option<i32> {
    match *tokens.from(at) {
        [_, Half(_) | OClock, ..] => None,
        [_, Mark(':' | '.'), Number(_, 2), ..] if tokens.touches(at + 2) => None,
        [Number(day @ 1..=31, 1..=2), ..] => Some(day),
        _ => None,
    }
}
