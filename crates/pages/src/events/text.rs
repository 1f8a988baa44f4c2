//! Events in text without markup. A date counts only where the words around it, or above it, speak of an event.

use std::collections::HashSet;
use std::ops::Range;

use jiff::civil::Date;

use super::lines::{Layout, Line, TALLEST_ENTRY};
use super::moves::{self, Told};
use super::recurrence::Recurrence;
use super::section::Section;
use super::titles::{self, FOLLOWING};
use super::years::Context;
use super::{Doubt, Event, MOST_EVENTS, When, cues};
use crate::dates::{Clock, WrittenDate};
use crate::{Page, stamps};

const MOST_DATES: usize = 10 * MOST_EVENTS;
const MOST_SERIES: usize = 50;
/// In words.
const LONGEST_SUBJECT: usize = 8;

pub(super) fn events(page: &Page, read_on: Date) -> Vec<Event> {
    let layout = Layout::of(page);
    let context = Context::of(page, &layout, read_on);
    let title = page.title();
    let listed = layout.lines.iter().filter(|line| line.is_dated() && !line.is_prose).count();
    let reader = Reader { page, layout: &layout, context, read_on, title: &title, is_list: listed >= 3 };
    let mut section = Section::default();
    let (mut events, mut papers, mut series, mut dates) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for (at, line) in layout.lines.iter().enumerate() {
        section.pass(&layout, at);
        dates += line.found.dates.len();
        if dates > MOST_DATES {
            break;
        }
        for date in &line.found.dates {
            let event = reader.event(at, date, &section);
            let has_year = date.first.year.is_some() || section.previous.is_some();
            if let Some(event) = event.as_ref().filter(|_| has_year && !line.is_prose) {
                section.previous = Some(event.start.date);
            }
            if titles::names_paper(line) { papers.extend(event) } else { events.extend(event) }
        }
        if series.len() < MOST_SERIES {
            series.extend(reader.series(at, &section));
        }
    }
    let listed_days: HashSet<_> = events.iter().map(|event| event.start.date).collect();
    papers.retain(|paper| !listed_days.contains(&paper.start.date));
    events.append(&mut papers);
    // A page that lists the days itself knows of holidays and breaks.
    let is_listed = |rule: &Recurrence| {
        let mut ahead = events.iter().map(|event| event.start.date).filter(|&day| day >= read_on);
        ahead.clone().any(|day| rule.falls_on(day)) && (series.len() == 1 || ahead.all(|day| rule.falls_on(day)))
    };
    let expanded: Vec<_> =
        series.iter().filter(|(rule, _)| !is_listed(rule)).flat_map(|(_, days)| days.clone()).collect();
    [events, expanded].concat()
}

struct Reader<'a> {
    page: &'a Page,
    layout: &'a Layout,
    context: Context,
    read_on: Date,
    title: &'a str,
    is_list: bool,
}

impl<'a> Reader<'a> {
    fn event(&self, at: usize, date: &WrittenDate, section: &Section<'a>) -> Option<Event> {
        let line = &self.layout.lines[at];
        // A label such as "Posted" or "Ends" may have a line of its own.
        let label = self.layout.lines[..at].last().filter(|above| date.place.start == 0 && !above.text.contains(' '));
        let before = label.map_or(&line.text[..date.place.start], |label| &label.text);
        let sentence = sentences(line).find(|sentence| sentence.end >= date.place.end)?;
        let (date, has_moved) = &match moves::told(line, &sentence, date) {
            Told::AsWritten => (date.clone(), false),
            Told::Former => return None,
            Told::MovedTo(new) => (new, true),
        };
        let is_stamp =
            stamps::introduces(before) || (stamps::tells_the_date(before) && !cues::names_occasion(&line.text));
        if is_stamp || (cues::sets_limit(before) && !has_moved) || section.lists_news() {
            return None;
        }
        let prose = line.is_prose;
        let (first, last, doubt) = self.context.settle(date, section, prose)?;
        let entry = if prose { std::slice::from_ref(line) } else { &self.layout.lines[self.entry(at)] };
        let clock = clock_beside(line, date, &sentence).map(|clock| moves::settled(line, clock));
        let clock = clock.as_ref().or_else(|| {
            entry.iter().filter(|line| !line.is_dated() && !line.is_prose).find_map(|line| line.found.clocks.first())
        });
        let after = &line.text[date.place.end.min(sentence.end)..sentence.end];
        let sentence = &line.text[sentence];
        let general = |place: &Range<usize>| cues::generalizes(&line.text[place.clone()]);
        let clock = clock.or_else(|| {
            let note = sentences(line).find(general)?;
            line.found.clocks.iter().find(|clock| note.contains(&clock.place.start))
        });
        let (title, link) = if let Some(lead) = line.lead().filter(|lead| prose && sentence.contains(lead)) {
            (lead.to_owned(), None)
        } else if prose {
            let heading = section.headings().next_back().map_or(self.title, |heading| &heading.text);
            let speaks = cues::announces(sentence) || (clock.is_some() && !cues::recalls(sentence));
            let occasion = cues::names_occasion(sentence) || (clock.is_some() && cues::names_events(heading));
            let invites = clock.is_some() && cues::announces(sentence) && date.weekday.is_some();
            if !(invites || (speaks && occasion)) {
                return None;
            }
            let named = cues::names_occasion(heading) && !cues::is_filler(heading);
            (if named { heading } else { sentence }.to_owned(), None)
        } else {
            let name = || {
                titles::of_entry(&self.layout.lines, line, entry)
                    .unwrap_or_else(|| titles::of_section(section, self.title))
            };
            self.is_entry(at, entry, date, first, clock, section).then(name)?
        };
        let place = titles::place(&self.layout.lines[at + 1..], entry).unwrap_or_default();
        let mut event = timed(&title, place, first, last, clock.or(section.clock.filter(|_| last.is_none())))?;
        event.doubt = doubt.or(event.doubt);
        event.link = link.and_then(|link| self.page.resolve(link));
        let calls_off = |text: &str| cues::cancels(text) || (cues::denies(text) && text.split(' ').count() == 2);
        let is_off = calls_off(after.trim_start_matches([' ', '-', '–', ':', '(']))
            || cues::cancels(sentence)
            || entry.iter().any(|line| !line.is_prose && calls_off(&line.text));
        // An event that was postponed to this day takes place on it.
        event.cancelled = if *has_moved { cues::cancels(after) } else { event.cancelled || is_off };
        Some(event)
    }

    fn is_entry(
        &self,
        at: usize,
        entry: &[Line],
        date: &WrittenDate,
        day: Date,
        clock: Option<&Clock>,
        section: &Section,
    ) -> bool {
        let line = &self.layout.lines[at];
        // A span of time is an event's, and a time to the second a machine's.
        match clock {
            Some(clock) if clock.end.is_some() => return true,
            Some(clock) if clock.start.second() != 0 => return false,
            _ => {}
        }
        if cues::recalls(&line.text) && line.text.ends_with('.') {
            return false;
        }
        let said = cues::names_occasion(&line.text);
        let listed = section.lists_events() || self.layout.around(at).take(4).any(|block| block.named_for_events);
        let beside = entry.iter().any(|line| !line.is_prose && cues::names_occasion(&line.text));
        let main_heading = section.headings().next().map_or("", |heading| &heading.text);
        let titled = cues::names_events(self.title) || cues::names_events(main_heading);
        // The date above an article, whose headline may well name an event, or the day on which the page was served.
        if day == self.read_on || Some(day) == self.context.written_on {
            let is_in_list = (listed || titled) && self.has_sibling(at);
            let is_own_page =
                section.headings().next_back().is_some_and(|heading| cues::ends_in_occasion(&heading.text));
            let is_named = said || section.lists_events() || (clock.is_some() && is_own_page);
            return is_in_list || (is_named && (clock.is_some() || Some(day) != self.context.written_on));
        }
        let ahead = day > self.read_on;
        // Nothing is published on a day still to come, so a time on such a day is an appointment.
        said || listed
            || beside
            || (titled && (self.is_list || ahead))
            || (ahead && clock.is_some() && date.weekday.is_some())
    }

    /// The largest small element that holds this date and no other; or else the line with those after it.
    fn entry(&self, at: usize) -> Range<usize> {
        let lines = &self.layout.lines;
        let figures = |date: &WrittenDate| (date.first.month.min(date.first.day), date.first.month.max(date.first.day));
        let is_this_day =
            |other: &WrittenDate| lines[at].found.dates.iter().any(|date| figures(date) == figures(other));
        let alone = |range: &Range<usize>| {
            range.len() <= TALLEST_ENTRY
                && lines[range.clone()].iter().flat_map(|line| &line.found.dates).all(is_this_day)
        };
        let own = self.layout.around(at).map(|block| block.lines.clone()).take_while(alone).last();
        own.filter(|range| range.len() > 1).unwrap_or_else(|| {
            let whole =
                self.layout.around(at).find(|block| block.lines.len() > 1).map_or(at + 1, |block| block.lines.end);
            let open = |line: &&Line| {
                !line.is_dated() && (line.heading.is_none() || line.heading > lines[at].heading.or(Some(7)))
            };
            // Lines that name their event stand alone, as in a list with one event a line.
            let reach = if titles::name_in(&lines[at]).is_some() { 0 } else { FOLLOWING };
            at..at + 1 + lines[at + 1..whole].iter().take(reach).take_while(open).count()
        })
    }

    /// The next occurrences of what a line says takes place regularly.
    fn series(&self, at: usize, section: &Section<'a>) -> Option<(Recurrence, Vec<Event>)> {
        let line = Some(&self.layout.lines[at]).filter(|line| !line.is_dated() && !section.lists_news())?;
        let ruled = |place: Range<usize>| Some((Recurrence::in_sentence(&line.text[place.clone()])?, place));
        let (rule, place) = sentences(line).find_map(ruled)?;
        let (sentence, below) = (&line.text[place.clone()], &self.layout.lines[at + 1..]);
        let clock = line.found.clocks.iter().find(|clock| clock.place.start >= place.start).or_else(|| {
            let near = below.iter().take(FOLLOWING).take_while(|line| line.heading.is_none() && !line.is_dated());
            near.filter(|line| !line.is_prose).find_map(|line| line.found.clocks.first()).or(section.clock)
        });
        let heading = section.titles().next().map_or(self.title, |heading| &heading.text);
        let is_occasion = cues::names_occasion(sentence) || cues::generalizes(sentence);
        let is_meant = is_occasion || (clock.is_some() && (section.lists_events() || cues::names_events(heading)));
        let is_past = cues::recalls(&sentence.to_lowercase().replace("last", ""))
            || section.year.is_some_and(|year| year.of_month(1) < self.read_on.year());
        if !is_meant || is_past || cues::names_other_hours(sentence) || (rule.is_weekly() && clock.is_none()) {
            return None;
        }
        let label = sentence.split_once([':', '–', '—']).map(|(label, _)| label.trim());
        let label = label.filter(|label| Recurrence::in_sentence(label).is_none() && !label.contains(char::is_numeric));
        let title = match label.filter(|label| !cues::is_generic(label)) {
            Some(label) => label.to_owned(),
            None => subject(sentence).unwrap_or_else(|| titles::of_section(section, self.title).0),
        };
        let place = titles::place(below, &[]).unwrap_or_default();
        let days = rule.next_days(self.read_on).filter_map(|day| timed(&title, place, day, None, clock)).collect();
        Some((rule, days))
    }

    /// Whether the dated line before or after this one is laid out like it, as in a list.
    fn has_sibling(&self, at: usize) -> bool {
        let (lines, depth) = (&self.layout.lines, |line| self.layout.around(line).count());
        let near = at.saturating_sub(TALLEST_ENTRY)..lines.len().min(at + TALLEST_ENTRY + 1);
        near.filter(|&other| other != at && lines[other].is_dated() && !lines[other].is_prose)
            .any(|other| depth(other) == depth(at))
    }
}

fn timed(title: &str, place: &str, first: Date, last: Option<Date>, clock: Option<&Clock>) -> Option<Event> {
    let zone = clock.and_then(|clock| clock.zone.as_ref());
    let start = When::new(first, clock.map(|clock| clock.start), zone);
    let end = match clock.and_then(|clock| Some((clock.start, clock.end?))) {
        Some((from, to)) if to < from && last.is_none() => Some(When::new(first.tomorrow().ok()?, Some(to), zone)),
        Some((_, to)) => Some(When::new(last.unwrap_or(first), Some(to), zone)),
        None => last.map(|last| When::new(last, None, None)),
    };
    let doubt = clock.filter(|clock| clock.has_unclear_zone).map(|_| Doubt::Zone);
    Some(Event { doubt, ..Event::new(title, place, start, end) })
}

/// "Chess Club" in "The Chess Club meets on…". A bare "The board" says less than the heading does.
fn subject(sentence: &str) -> Option<String> {
    let subject = sentence.split_once(" meets ")?.0.trim_start_matches("The ").trim_start_matches("Our ");
    let subject = subject.trim_end_matches(" usually").trim_end_matches(" generally").trim_end_matches(" regularly");
    (2..=LONGEST_SUBJECT).contains(&subject.split(' ').count()).then(|| subject.into())
}

/// The stops inside dates and times, and after initials, end none.
fn sentences(line: &Line) -> impl Iterator<Item = Range<usize>> {
    let text = &line.text;
    let is_end = |&at: &usize| {
        let word = text[..at].rsplit(' ').next().unwrap_or_default();
        let abbreviated = word.len() <= 3 && word.starts_with(char::is_uppercase);
        text[at + 1..].strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_uppercase))
            && !abbreviated
            && !line.found.places().any(|place| place.contains(&at) && place.end > at + 1)
    };
    let ends = text.match_indices(['.', '!', '?']).map(|(at, _)| at).filter(is_end).map(|at| at + 1);
    ends.chain([text.len()]).scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end))
}

/// The time that follows the date in its sentence, or else the one before it.
fn clock_beside<'a>(line: &'a Line, date: &WrittenDate, sentence: &Range<usize>) -> Option<&'a Clock> {
    let mut clocks = line.found.clocks.iter().filter(|clock| sentence.contains(&clock.place.start));
    clocks.clone().find(|clock| clock.place.start >= date.place.end).or_else(|| clocks.next_back())
}
