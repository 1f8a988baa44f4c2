//! The next occurrences of a schema.org `Schedule`.

use jiff::Span;
use jiff::civil::{Date, Weekday};
use jiff::tz::TimeZone;
use serde_json::Value;

use super::When;
use super::schema_org::{each, text};

pub(super) const MOST_OCCURRENCES: usize = 4;
const DAYS_LOOKED_AT: usize = 800;
const WEEKDAYS: [&str; 7] = ["mo", "tu", "we", "th", "fr", "sa", "su"];

/// Each with its end. A schedule that cannot be followed exactly gives none.
pub(super) fn occurrences(schedule: &Value, read_on: Date) -> Vec<(When, Option<When>)> {
    let Some(rule) = Rule::of(schedule) else { return Vec::new() };
    let zone = TimeZone::get(text(&schedule["scheduleTimezone"])).ok();
    let at = |day: Date, field: &str| {
        let when = When::parse(&format!("{day}T{}", text(&schedule[field])))?;
        Some(if when.offset.is_some() { when } else { When::new(day, Some(when.time?), zone.as_ref()) })
    };
    let skipped: Vec<_> = each(&schedule["exceptDate"]).filter_map(date).collect();
    let last = date(&schedule["endDate"]).unwrap_or(Date::MAX);
    let count = number(&schedule["repeatCount"]).and_then(|count| usize::try_from(count).ok());
    // A count runs from the first occurrence.
    let from = rule.first.filter(|&first| count.is_some() || first > read_on).unwrap_or(read_on);
    let days = from.series(Span::new().days(1)).take(DAYS_LOOKED_AT).take_while(|&day| day <= last);
    let days = days.filter(|&day| rule.has(day)).take(count.unwrap_or(usize::MAX));
    let occurrence = |day| (at(day, "startTime").unwrap_or(When::new(day, None, None)), at(day, "endTime"));
    days.filter(|day| *day >= read_on && !skipped.contains(day)).take(MOST_OCCURRENCES).map(occurrence).collect()
}

enum Period {
    Days(i32),
    Weeks(i32),
    Months(i32),
}

struct Rule {
    first: Option<Date>,
    period: Period,
    weekdays: Vec<Weekday>,
    months: Vec<i64>,
    month_days: Vec<i64>,
    month_weeks: Vec<i64>,
}

impl Rule {
    fn of(schedule: &Value) -> Option<Self> {
        let span: Span = match text(&schedule["repeatFrequency"]).to_ascii_uppercase().as_str() {
            "DAILY" => "P1D",
            "WEEKLY" => "P1W",
            "MONTHLY" => "P1M",
            other => other,
        }
        .parse()
        .ok()?;
        let period = match (i32::from(span.get_years()) * 12 + span.get_months(), span.get_weeks(), span.get_days()) {
            (0, 0, days @ 1..) => Period::Days(days),
            (0, weeks @ 1.., 0) => Period::Weeks(weeks),
            (months @ 1.., 0, 0) => Period::Months(months),
            _ => return None,
        };
        let numbers = |field: &str| each(&schedule[field]).filter_map(number).collect();
        let weekdays = each(&schedule["byDay"]).filter_map(Value::as_str).map(weekday).collect::<Option<_>>()?;
        let (months, month_days, month_weeks) = (numbers("byMonth"), numbers("byMonthDay"), numbers("byMonthWeek"));
        Some(Self { first: date(&schedule["startDate"]), period, weekdays, months, month_days, month_weeks })
    }

    fn has(&self, day: Date) -> bool {
        let allows = |list: &[i64], value: i8| list.is_empty() || list.contains(&value.into());
        let is_pinned = !self.weekdays.is_empty() || !self.month_days.is_empty();
        let in_step = match (&self.period, self.first) {
            (Period::Days(1), _) => true,
            (Period::Weeks(1) | Period::Months(1), None) => is_pinned,
            (_, None) => false,
            (Period::Days(days), Some(first)) => (day - first).get_days() % days == 0,
            (Period::Weeks(weeks), Some(first)) => {
                let since_monday = (day - first).get_days() + i32::from(first.weekday().to_monday_zero_offset());
                since_monday / 7 % weeks == 0 && (is_pinned || day.weekday() == first.weekday())
            }
            (Period::Months(months), Some(first)) => {
                let since = i32::from(day.year() - first.year()) * 12 + i32::from(day.month() - first.month());
                since % months == 0 && (is_pinned || day.day() == first.day())
            }
        };
        // "Monthly on Tuesday" does not say which one.
        let is_vague = matches!(self.period, Period::Months(_))
            && !self.weekdays.is_empty()
            && self.month_weeks.is_empty()
            && self.month_days.is_empty();
        in_step
            && !is_vague
            && (self.weekdays.is_empty() || self.weekdays.contains(&day.weekday()))
            && allows(&self.months, day.month())
            && allows(&self.month_days, day.day())
            && allows(&self.month_weeks, (day.day() + 6) / 7)
    }
}

/// From `https://schema.org/Monday`, `Monday` or `MO`.
fn weekday(name: &str) -> Option<Weekday> {
    let name = name.rsplit(['/', ':']).next()?.to_ascii_lowercase();
    let at = WEEKDAYS.iter().position(|start| name.starts_with(start))?;
    Weekday::from_monday_zero_offset(at as i8).ok()
}

fn date(value: &Value) -> Option<Date> {
    Some(When::parse(text(value))?.date)
}

fn number(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| text(value).parse().ok())
}
