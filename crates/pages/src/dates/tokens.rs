//! Cuts a text into the numbers, names and marks that dates are made of.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use jiff::civil::Weekday;
use privet_model::text::fold;

const MONTHS: [&str; 12] = [
    "january jan januar janner janvier janv enero ene gennaio januari janeiro",
    "february feb februar fevrier fevr febrero febbraio februari fevereiro",
    "march mar marz mars marzo maart marco",
    "april apr avril avr abril abr aprile",
    "may mai mayo maggio mei maio",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet juil julio luglio julho",
    "august aug aout agosto augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober okt octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember dez decembre diciembre dic dicembre dezembro",
];
const WEEKDAYS: [&str; 7] = [
    "monday mon montag lundi lunes lunedi maandag",
    "tuesday tue tues dienstag mardi martes martedi dinsdag",
    "wednesday wed mittwoch mercredi miercoles mercoledi woensdag",
    "thursday thu thur thurs donnerstag jeudi jueves giovedi donderdag",
    "friday fri freitag vendredi viernes venerdi vrijdag",
    "saturday sat samstag samedi sabado sabato zaterdag",
    "sunday sun sonntag dimanche domingo domenica zondag",
];
const ORDINAL_ENDINGS: &[&str] = &["st", "nd", "rd", "th", "er", "o"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Its value, and how many digits it was written with.
    Number(i32, usize),
    Month(i8),
    Weekday(Weekday),
    /// The hours that `am` or `pm` adds.
    Half(i8),
    /// `h`, `Uhr`, `uur`.
    OClock,
    /// A word that joins the ends of a range.
    Until,
    Word,
    Mark(char),
}

static NAMES: LazyLock<HashMap<&str, Kind>> = LazyLock::new(|| {
    let months = MONTHS.into_iter().zip((1..).map(Kind::Month));
    let weekdays = WEEKDAYS.into_iter().zip(Weekday::Monday.cycle_forward().map(Kind::Weekday));
    let others = [
        ("am a.m", Kind::Half(0)),
        ("pm p.m", Kind::Half(12)),
        ("h uhr uur", Kind::OClock),
        ("to through thru until till bis au al hasta tot", Kind::Until),
    ];
    months
        .chain(weekdays)
        .chain(others)
        .flat_map(|(names, kind)| names.split(' ').map(move |name| (name, kind)))
        .collect()
});

/// From a folded word.
pub(crate) fn month_named(word: &str) -> Option<i8> {
    if let Some(&Kind::Month(month)) = NAMES.get(word) { Some(month) } else { None }
}

/// From a folded word.
pub(crate) fn weekday_named(word: &str) -> Option<Weekday> {
    if let Some(&Kind::Weekday(weekday)) = NAMES.get(word) { Some(weekday) } else { None }
}

pub(super) struct Tokens<'a> {
    text: &'a str,
    pub kinds: Vec<Kind>,
    places: Vec<Range<usize>>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Self { text, kinds: Vec::new(), places: Vec::new() };
        let mut end = 0;
        while let Some((skipped, first)) = text[end..].char_indices().find(|(_, c)| !c.is_whitespace()) {
            let start = end + skipped;
            let rest = &text[start..];
            let run = |same: fn(char) -> bool| rest.find(|c| !same(c)).unwrap_or(rest.len());
            let dotted =
                rest.get(..3).is_some_and(|start| ["a.m", "p.m"].iter().any(|x| x.eq_ignore_ascii_case(start)));
            end = start
                + match first {
                    _ if dotted => 3,
                    _ if first.is_numeric() => run(char::is_numeric),
                    _ if is_letter(first) => run(is_letter),
                    _ => first.len_utf8(),
                };
            tokens.push(start..end, first);
        }
        tokens
    }

    /// Leaves out what changes nothing: `th` in 14th, `of`, and the stop after an abbreviation.
    fn push(&mut self, place: Range<usize>, first: char) {
        let folded = fold(&self.text[place.clone()]);
        let touching = self.places.last().is_some_and(|last| last.end == place.start);
        let ending = match self.kinds.last().filter(|_| touching) {
            Some(Kind::Number(..)) => ORDINAL_ENDINGS.contains(&&*folded),
            Some(Kind::Month(_) | Kind::Weekday(_) | Kind::Half(_)) => first == '.',
            _ => false,
        };
        if let (true, Some(last)) = (ending, self.places.last_mut()) {
            last.end = place.end;
        } else if !matches!(&*folded, "of" | "de" | "del" | "the") {
            self.kinds.push(match first {
                '\u{2010}'..='\u{2015}' | '\u{2212}' => Kind::Mark('-'),
                _ if first.is_numeric() => folded.parse().map_or(Kind::Word, |value| Kind::Number(value, folded.len())),
                _ if is_letter(first) => NAMES.get(&*folded).copied().unwrap_or(Kind::Word),
                _ => Kind::Mark(folded.chars().next().unwrap_or(first)),
            });
            self.places.push(place);
        }
    }

    pub fn from(&self, at: usize) -> &[Kind] {
        self.kinds.get(at..).unwrap_or_default()
    }

    pub fn text(&self, at: usize) -> &str {
        self.places.get(at).map_or("", |place| &self.text[place.clone()])
    }

    pub fn place(&self, tokens: Range<usize>) -> Range<usize> {
        self.places[tokens.start].start..self.places[tokens.end - 1].end
    }

    /// Whether no space parts this token from the one before.
    pub fn touches(&self, at: usize) -> bool {
        at > 0 && at < self.places.len() && self.places[at - 1].end == self.places[at].start
    }

    /// Whether this token continues a longer run of figures, such as a version or a price.
    pub fn inside_figures(&self, at: usize) -> bool {
        let joined = matches!(self.kinds[..at], [.., Kind::Number(..), Kind::Mark('.' | ':' | '/' | ',')]);
        self.touches(at)
            && ((joined && self.touches(at - 1)) || matches!(self.kinds[at - 1], Kind::Mark('$' | '€' | '£' | '#')))
    }
}

fn is_letter(c: char) -> bool {
    (c.is_alphabetic() && !privet_model::text::is_unspaced(c)) || ('\u{300}'..='\u{36f}').contains(&c)
}
