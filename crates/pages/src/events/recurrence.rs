//! Rules in words, such as "the second Monday of each month" and "every Tuesday".

use std::sync::LazyLock;

use jiff::Span;
use jiff::civil::{Date, Weekday};
use privet_model::text::padded_words;
use regex::Regex;

use super::schedule::MOST_OCCURRENCES;
use crate::dates::{month_named, weekday_named};
use crate::phrases::Phrases;

const DAYS_LOOKED_AT: usize = 370;
/// The words for the first to the fifth, and for the last.
const ORDINALS: [(Week, &str); 6] = [
    (Week::Nth(1), "first 1st erste ersten premier 1er primer primo eerste"),
    (Week::Nth(2), "second 2nd zweite zweiten deuxieme 2e segundo secondo tweede"),
    (Week::Nth(3), "third 3rd dritte dritten troisieme 3e tercer terzo derde"),
    (Week::Nth(4), "fourth 4th vierte vierten quatrieme 4e cuarto quarto vierde"),
    (Week::Nth(5), "fifth 5th"),
    (Week::Last, "last final letzte letzten dernier ultimo laatste"),
];

static MONTHLY: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "each month, every month, of the month, a month, monthly, im monat, des monats, monatlich, du mois, chaque mois, \
         cada mes, del mes, del mese, ogni mese, de maand, elke maand",
    )
});
static EVERY: LazyLock<Phrases> =
    LazyLock::new(|| Phrases::new("every, each, weekly, jeden, chaque, tous les, cada, todos los, ogni, elke"));
/// These make a rule that cannot be followed from its words alone.
static UNCLEAR: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "every other, alternat*, bi monthly, bimonthly, quarterly, odd, even, following the, after the, before the, \
         preceding, prior to, as needed, no longer, used to, during, zweiten monat",
    )
});
static EXCEPT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(" (?:except|excluding|exception|but not|no meetings?|ausser|außer|sauf|excepto|tranne|behalve) ")
        .expect("a constant pattern")
});

#[derive(Clone, Copy, PartialEq)]
enum Week {
    Nth(i8),
    Last,
    Every,
}

pub(super) struct Recurrence {
    days: Vec<(Week, Weekday)>,
    /// Empty for all.
    months: Vec<i8>,
    skipped_months: Vec<i8>,
}

impl Recurrence {
    pub fn in_sentence(sentence: &str) -> Option<Self> {
        let words = padded_words(sentence);
        let (rule, exceptions) = words.split_at(EXCEPT.find(&words).map_or(words.len(), |found| found.start()));
        let (mut days, mut weeks, mut before) = (Vec::new(), Vec::new(), "");
        for word in rule.split_whitespace() {
            // Short forms such as "sun" and "sat" are other words too.
            let weekday =
                weekday_named(word).or_else(|| weekday_named(word.strip_suffix('s')?)).filter(|_| word.len() > 4);
            match (ORDINALS.iter().find(|(_, names)| names.split(' ').any(|name| name == word)), weekday) {
                (Some(&(week, _)), _) => weeks.push(week),
                (_, Some(weekday)) if !weeks.is_empty() => days.extend(weeks.drain(..).map(|week| (week, weekday))),
                (_, Some(weekday))
                    if EVERY.lead_up_to(before) || days.last().is_some_and(|last| last.0 == Week::Every) =>
                {
                    days.push((Week::Every, weekday));
                }
                _ if matches!(word, "and" | "the" | "und" | "et" | "y" | "e" | "en") => {}
                _ => weeks.clear(),
            }
            before = &rule[..word.as_ptr().addr() - rule.as_ptr().addr() + word.len()];
        }
        // "Every second Monday" may mean every other one.
        let is_clear =
            days.iter().all(|(week, _)| *week == Week::Every || MONTHLY.any_in(rule)) && !UNCLEAR.any_in(rule);
        let is_span = days.len() > 1
            && days[0].0 == Week::Every
            && [" to ", " through "].iter().any(|to| rule.contains(&format!("day{to}")));
        (!days.is_empty() && is_clear && !is_span).then(|| Self {
            days,
            months: months_in(rule),
            skipped_months: months_in(exceptions),
        })
    }

    pub fn is_weekly(&self) -> bool {
        self.days.iter().any(|(week, _)| *week == Week::Every)
    }

    pub fn falls_on(&self, day: Date) -> bool {
        let is_in = |week| match week {
            Week::Nth(nth) => (day.day() + 6) / 7 == nth,
            Week::Last => day.day() + 7 > day.days_in_month(),
            Week::Every => true,
        };
        self.days.iter().any(|&(week, weekday)| day.weekday() == weekday && is_in(week))
            && (self.months.is_empty() || self.months.contains(&day.month()))
            && !self.skipped_months.contains(&day.month())
    }

    pub fn next_days(&self, from: Date) -> impl Iterator<Item = Date> {
        from.series(Span::new().days(1)).take(DAYS_LOOKED_AT).filter(|&day| self.falls_on(day)).take(MOST_OCCURRENCES)
    }
}

/// "September through June" is ten.
fn months_in(words: &str) -> Vec<i8> {
    let words: Vec<_> = words.split_whitespace().collect();
    let mut months: Vec<i8> = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let is_verb = *word == "may" && words.get(at + 1).is_some_and(|next| next.len() > 1 && !is_joining(next));
        let Some(month) = month_named(word).filter(|_| !is_verb) else { continue };
        if matches!(words[..at], [.., "to" | "through" | "thru" | "until" | "bis"]) {
            while let Some(next) = months.last().map(|last| last % 12 + 1).filter(|&next| next != month) {
                months.push(next);
            }
        }
        months.push(month);
    }
    months
}

fn is_joining(word: &str) -> bool {
    matches!(word, "and" | "or" | "to" | "through" | "thru" | "until" | "at" | "in" | "when")
        || month_named(word).is_some()
}
