//! What the lines above a list say of all its entries: what they are, their year and their time of day.

use std::ops::Range;
use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;

use super::lines::{Layout, Line};
use super::{cues, places};
use crate::dates::Clock;

/// In words.
const LONGEST_CAPTION: usize = 8;
const LONGEST_PLAIN_CAPTION: usize = 4;
/// In lines: how far from a time of day its list is looked for.
const NEAR: usize = 40;
/// A season such as 2026/27 is taken to begin in this month.
const SEASON_OPENS: i8 = 7;

static YEARS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|[\s(:\[])((?:199|20[0-9])[0-9])(?:\s?[-–/]\s?((?:20)?[0-9]{2}))?(?:$|[\s):,.\]*])")
        .expect("a constant pattern")
});

/// The year under which dates are listed.
#[derive(Clone, Copy)]
pub(super) enum ListedYear {
    Calendar(i16),
    /// It begins in this year and ends in the next.
    Season(i16),
}

impl ListedYear {
    fn named_in(text: &str) -> Option<Self> {
        let found = YEARS.captures(text)?;
        let first: i16 = found[1].parse().ok()?;
        match found.get(2).and_then(|last| last.as_str().parse::<i16>().ok()) {
            None => Some(Self::Calendar(first)),
            Some(last) => (last % 100 == (first + 1) % 100).then_some(Self::Season(first)),
        }
    }

    pub fn of_month(self, month: i8) -> i16 {
        match self {
            Self::Calendar(year) => year,
            Self::Season(first) => first + i16::from(month < SEASON_OPENS),
        }
    }
}

struct Heading<'a> {
    line: &'a Line,
    /// The time of day that was given for everything under it.
    clock: Option<&'a Clock>,
}

/// What is in force at a line.
#[derive(Default)]
pub(super) struct Section<'a> {
    /// Outermost first.
    headings: Vec<Heading<'a>>,
    /// The latest line since the last heading that speaks of events as a heading would, and is not marked as one.
    caption: Option<&'a Line>,
    /// Another line that is set off has come since, so the caption no longer names what follows.
    is_caption_past: bool,
    pub year: Option<ListedYear>,
    pub clock: Option<&'a Clock>,
    /// The day of the list's last entry, where its year was certain.
    pub previous: Option<Date>,
}

impl<'a> Section<'a> {
    pub fn pass(&mut self, layout: &'a Layout, at: usize) {
        let line = &layout.lines[at];
        if line.heading.is_some() {
            self.enter(line);
        } else if is_caption(line) && cues::names_events(&line.text) {
            (self.caption, self.is_caption_past) = (Some(line), false);
        } else if line.is_bold && is_caption(line) && !cues::is_generic(&line.text) && !cues::labels_place(&line.text) {
            self.is_caption_past = true;
        }
        let in_lead = || line.lead().and_then(ListedYear::named_in);
        if let Some(year) = Some(line).filter(|line| introduces_list(line)).and_then(year_of).or_else(in_lead) {
            (self.year, self.previous) = (Some(year), None);
        }
        // The note may also stand below the list.
        let below = (at + 1..layout.lines.len()).take_while(|&below| layout.lines[below].heading.is_none());
        let below = below.filter(|&below| cues::generalizes(&layout.lines[below].text));
        let looked_at =
            [at].into_iter().chain((line.heading.is_some() || at == 0).then_some(below).into_iter().flatten());
        if let Some(clock) = looked_at.filter_map(|at| shared_clock(layout, at)).next() {
            self.clock = Some(clock);
            if let Some(heading) = self.headings.last_mut() {
                heading.clock = self.clock;
            }
        }
    }

    fn enter(&mut self, line: &'a Line) {
        // "2027" and "Upcoming meetings" go on with the subject above them, as "Concerts" does not.
        let goes_on = cues::is_generic(&line.text);
        self.headings.retain(|above| above.line.heading < line.heading);
        self.clock = self.clock.or(self.headings.last().and_then(|above| above.clock)).filter(|_| goes_on);
        self.headings.push(Heading { line, clock: self.clock });
        let year = self.headings().rev().find_map(year_of);
        self.caption = None;
        if !line.is_dated() {
            (self.year, self.previous) = (year, None);
        }
    }

    /// Outermost first.
    pub fn headings(&self) -> impl DoubleEndedIterator<Item = &'a Line> {
        self.headings.iter().map(|heading| heading.line)
    }

    /// The caption and the headings, nearest first.
    pub fn titles(&self) -> impl Iterator<Item = &'a Line> {
        self.caption
            .filter(|line| !self.is_caption_past && (line.is_bold || line.text.ends_with(':')))
            .into_iter()
            .chain(self.headings().rev())
    }

    pub fn lists_events(&self) -> bool {
        self.caption.is_some() || self.headings().any(|line| line.heading != Some(1) && cues::names_events(&line.text))
    }

    pub fn lists_news(&self) -> bool {
        self.headings().next_back().is_some_and(|line| line.word_count() <= 3 && cues::names_news(&line.text))
    }
}

fn is_caption(line: &Line) -> bool {
    let is_set_off = (line.is_bold || line.text.ends_with(':')) && line.word_count() <= LONGEST_CAPTION;
    !line.is_dated() && (is_set_off || (line.link.is_none() && line.word_count() <= LONGEST_PLAIN_CAPTION))
}

fn introduces_list(line: &Line) -> bool {
    let is_set_off = line.is_bold && line.word_count() <= LONGEST_CAPTION;
    let speaks_of_events = (line.text.ends_with(':') || is_caption(line)) && cues::names_events(&line.text);
    is_set_off || speaks_of_events || (is_caption(line) && cues::is_generic(&line.text))
}

fn year_of(line: &Line) -> Option<ListedYear> {
    ListedYear::named_in(&line.text).filter(|_| !line.is_dated() && !places::is_place(&line.text))
}

/// The time of day in a line that speaks for a whole list.
fn shared_clock(layout: &Layout, at: usize) -> Option<&Clock> {
    let line = &layout.lines[at];
    let clock = line.found.clocks.first().filter(|_| !line.is_dated() && !cues::names_other_hours(&line.text))?;
    let near = |block: &Range<usize>| {
        layout.lines.get(block.start.max(at.saturating_sub(NEAR))..block.end.min(at + NEAR)).unwrap_or_default()
    };
    let dates_in = |lines: &[Line]| lines.iter().filter(|line| line.is_dated()).take(2).count();
    let around = layout.around(at).map(|block| dates_in(near(&block.lines))).find(|&dates| dates > 0);
    let follows_date = near(&(0..at)).iter().rev().take_while(|line| line.heading.is_none()).any(Line::is_dated);
    let is_bare = line.found.rest(&line.text).into_iter().all(cues::is_filler);
    let leads_in =
        line.heading.is_some() || line.text.ends_with(':') || (line.is_prose && cues::names_events(&line.text));
    let opens_list = around == Some(2) && (line.heading.is_some() || !follows_date) && (is_bare || leads_in);
    (opens_list || cues::generalizes(&line.text)).then_some(clock)
}
