//! Times that read differently as the days pass, though nothing has happened.

use std::sync::LazyLock;

use jiff::civil::Date;
use privet_model::text::tidy;
use regex::Regex;

use crate::dates::{DateOrder, Day, mentions};
use crate::phrases::Phrases;
use crate::stamps;

/// Stands for a time that was left out.
const GAP: &str = "…";

static RELATIVE: LazyLock<Regex> = LazyLock::new(|| {
    let amount =
        r"(?:(?:about|over|almost|less\ than)\ )?(?:[0-9]+\ ?|(?:an?|one|two|three|four|five|six|a\ few|several)\ )";
    let unit = "(?:s|m|h|d|w|y|mo|sec|second|min|minute|hr|hour|day|wk|week|month|yr|year)s?";
    let span = format!(r"(?:{amount}{unit}\.?,?\ (?:and\ )?)*{amount}{unit}\b\.?");
    let pattern = format!(
        r"(?ix) \b{span}\ (?:ago|left|remaining|to\ go)\b | \b(?:just\ now|(?:a\ moment|moments|seconds)\ ago)\b
        | \b(?<verb>(?:start|begin|end|close|open|expire)s\ )in\ {span} | ^in\ {span}$
        | \b(?:yesterday|gestern|ayer|ieri|last\ (?:night|week|month|year))\b(?:,?\ (?:at\ |um\ )?[0-9]{{1,2}}:[0-9]{{2}}(?:\ ?[ap]m)?)?
        | \b(?:vor|il\ y\ a|hace)\ (?:[0-9]+|eine[mr]|une?|una)\ (?:se[ckg]|minut|stunde|tag|woche|monat|jahr|heure|jour|semai?n|mois|hora|día|mes|año)[a-zé]*"
    );
    Regex::new(&pattern).expect("a constant pattern")
});
static TODAY: LazyLock<Phrases> =
    LazyLock::new(|| Phrases::new("today, tonight, heute, aujourd hui, hoy, oggi, vandaag"));
static TOMORROW: LazyLock<Phrases> = LazyLock::new(|| Phrases::new("tomorrow, morgen, demain, manana, domani"));
static LINKS: LazyLock<Phrases> = LazyLock::new(|| Phrases::new("on, at, am, um, le, a"));

/// The line with a gap for each stamp and relative time. Other dates stay: that an event has moved is just what a
/// reader wants to hear.
pub(crate) fn without_fleeting_times(line: &str, read_on: Date) -> String {
    let line = &*RELATIVE.replace_all(line, format!("${{verb}}{GAP}"));
    let found = mentions(line);
    let bare = !found.rest(line).concat().contains(char::is_alphabetic);
    let is_today = |day: Day| {
        let readings = [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| day.date(order, read_on.year()));
        readings.into_iter().flatten().any(|day| (day - read_on).get_days().abs() <= 1)
    };
    let dates = found
        .dates
        .iter()
        .map(|date| (&date.place, (bare && is_today(date.first)) || stamps::tells_the_date(&line[..date.place.start])));
    let mut places: Vec<_> =
        dates.chain(found.clocks.iter().map(|clock| (&clock.place, clock.start.second() != 0))).collect();
    places.sort_by_key(|(place, _)| place.start);
    let (mut kept, mut from, mut after_stamp) = (String::new(), 0, false);
    for (place, fleeting) in places {
        // A stamp's time of day follows its date, or the other way round.
        let continues = after_stamp && place.start - from <= " at ".len() + 1;
        after_stamp = fleeting || continues || stamps::introduces(&line[..place.start]);
        if !continues {
            kept.push_str(&line[from..place.start]);
            kept.push_str(if after_stamp { GAP } else { &line[place.clone()] });
        }
        from = place.end;
    }
    tidy(&(kept + &line[from..]))
}

/// Whether two lines differ only as "tomorrow" does from "today", or "2 hours ago" from the date that replaces it.
pub(crate) fn has_only_aged(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|line| line.replace(&format!("on {GAP}"), GAP));
    let has_gap = old.contains(GAP);
    let [old, new] = [&old, &new].map(|line| line.split(' ').collect::<Vec<_>>());
    let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(old, new)| old == new).count();
    let [old, new] = [old, new].map(|words| words[start..words.len() - end].join(" "));
    let is_relative = |text: &str| text.contains(GAP) || TODAY.any_in(text) || TOMORROW.any_in(text);
    let is_time = |text: &str| {
        let rest = LINKS.without(&TOMORROW.without(&TODAY.without(&mentions(text).rest(text).join(" "))));
        rest.trim().is_empty()
    };
    let [old_clock, new_clock] = [&old, &new].map(|text| Some(mentions(text).clocks.first()?.start));
    let is_put_off = TOMORROW.any_in(&new) && TODAY.any_in(&old);
    let has_other_hour = old_clock.zip(new_clock).is_some_and(|(old, new)| old != new);
    let is_same = has_gap && old == new;
    (is_same || is_relative(&old) || is_relative(&new))
        && is_time(&old)
        && is_time(&new)
        && !is_put_off
        && !has_other_hour
}
