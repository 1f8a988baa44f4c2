//! The events that a page announces: in JSON-LD, microdata, h-event and hCalendar, and in its text.

#[cfg(test)]
mod context_tests;
mod cues;
mod icalendar;
mod identity;
mod lines;
mod microdata;
mod microformats;
mod moves;
mod places;
mod recurrence;
mod schedule;
mod schema_org;
mod section;
#[cfg(test)]
mod tests;
mod text;
mod titles;
mod when;
mod years;

use jiff::civil::Date;
use privet_model::Address;
use privet_model::text::{clip, tidy};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::icalendar::to_icalendar;
use crate::Page;
pub use cues::names_events;
pub use identity::predecessors;
pub use when::When;

/// From one page; the rest are dropped.
pub const MOST_EVENTS: usize = 500;
/// In bytes, of a title or a place.
const LONGEST_NAME: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "PageEvent")]
pub struct Event {
    pub title: String,
    /// Empty when the page names none.
    pub place: String,
    pub link: Option<Address>,
    pub start: When,
    /// Without a time of day, the last day of the event.
    pub end: Option<When>,
    pub doubt: Option<Doubt>,
    pub cancelled: bool,
}

/// What the page left open, so that the date is a guess.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "DateDoubt")]
pub enum Doubt {
    /// Written like 01/02/2027, and nothing on the page shows which comes first.
    DayOrMonth,
    Year,
    /// The time is in a zone whose name has several meanings, as CST has.
    Zone,
}

impl Event {
    fn new(title: &str, place: &str, start: When, end: Option<When>) -> Self {
        let name = |text: &str| clip(&tidy(text), LONGEST_NAME).to_owned();
        let end = end.filter(|end| end.is_after(start));
        Self {
            title: name(title),
            place: name(place),
            link: None,
            start,
            end,
            doubt: None,
            cancelled: cues::cancels(title),
        }
    }

    pub fn last_day(&self) -> Date {
        self.end.unwrap_or(self.start).date
    }
}

impl Page {
    /// Past events too, by date. `read_on` is the day when the page was fetched, which settles missing years.
    pub fn events(&self, read_on: Date) -> Vec<Event> {
        let mut marked =
            [schema_org::in_json_ld(self, read_on), microdata::events(self), microformats::events(self)].concat();
        let title = self.title();
        for unnamed in marked.iter_mut().filter(|event| event.title.is_empty()) {
            unnamed.title = clip(&title, LONGEST_NAME).into();
        }
        let mut events = identity::merged(marked, text::events(self, read_on));
        // A long archive must not crowd out what is still to come.
        events.sort_by_key(|event| (event.last_day() < read_on, event.start.date));
        events.truncate(MOST_EVENTS);
        events.sort_by_key(|event| (event.start.date, event.start.time));
        events
    }
}
