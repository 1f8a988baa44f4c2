//! An event that several pages announce is shown once.

use std::collections::HashSet;

use privet_store::calendar::StoredEvent;

use super::{CalendarEvent, Event};

pub(super) struct Mention {
    pub shown: CalendarEvent,
    /// The id and lasting name of the mention that was found first.
    first: (i64, String),
    has_moved: bool,
}

impl Mention {
    pub fn new(shown: CalendarEvent, stored: &StoredEvent) -> Self {
        Self { first: (shown.id, format!("{} {}", shown.site, stored.name)), has_moved: stored.has_moved(), shown }
    }

    /// For iCalendar. It stays when the event moves, or when another page comes to announce it.
    pub fn uid(&self) -> String {
        format!("{}@privet", &blake3::hash(self.first.1.as_bytes()).to_hex()[..32])
    }

    fn with_site(&self) -> (&Event, &str) {
        (&self.shown.event, &self.shown.site)
    }
}

/// Each event comes with its site.
pub(super) fn is_repeat((one, its_site): (&Event, &str), (other, site): (&Event, &str)) -> bool {
    if its_site == site { one.is_same(other) } else { one.is_same_across_sites(other) }
}

/// The mention that matters most stays.
pub(super) fn without_repeats(mut mentions: Vec<Mention>) -> Vec<Mention> {
    // A page that was read before the event moved still has it as it was.
    let moved: HashSet<_> = mentions.iter().filter(|it| it.has_moved).map(|it| it.first.1.clone()).collect();
    mentions.retain(|mention| mention.has_moved || !moved.contains(&mention.first.1));
    let day = |mention: &Mention| mention.shown.event.start.date;
    mentions.sort_by_key(|it| (day(it), it.shown.private, it.shown.kind, it.shown.event.start.time.is_none()));
    let mut kept: Vec<Mention> = Vec::new();
    for mention in mentions {
        let mut that_day = kept.iter_mut().rev().take_while(|known| day(known) == day(&mention));
        match that_day.find(|known| is_repeat(known.with_site(), mention.with_site())) {
            Some(known) => {
                known.shown.event.complete_with(mention.shown.event);
                known.first = mention.first.min(known.first.clone());
            }
            None => kept.push(mention),
        }
    }
    kept.sort_by_key(|mention| (day(mention), mention.shown.event.start.time));
    kept
}
