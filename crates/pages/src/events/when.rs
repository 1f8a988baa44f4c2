//! The start or end of an event, as exact as the page was.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::dates::{DateOrder, mentions};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "EventTime")]
pub struct When {
    #[ts(type = "string")]
    pub date: Date,
    #[ts(type = "string | null")]
    pub time: Option<Time>,
    /// Seconds east of UTC. Without it, the time is that of wherever the event is held.
    pub offset: Option<i32>,
}

impl When {
    pub(super) fn new(date: Date, time: Option<Time>, zone: Option<&TimeZone>) -> Self {
        let offset = time
            .zip(zone)
            .and_then(|(time, zone)| Some(zone.to_offset(zone.to_timestamp(date.to_datetime(time)).ok()?)));
        Self { date, time, offset: offset.map(Offset::seconds) }
    }

    /// A value from markup, which should be ISO 8601 and often is only close to it.
    pub(super) fn parse(text: &str) -> Option<Self> {
        if let Ok(pieces) = Pieces::parse(text.trim()) {
            let offset = pieces.to_numeric_offset().map(Offset::seconds);
            return Some(Self { date: pieces.date(), time: pieces.time(), offset });
        }
        let found = mentions(text);
        let day = found.dates.first().map(|date| date.first).filter(|day| !day.either_order || day.has_stops())?;
        let clock = found.clocks.first();
        let zone = clock.and_then(|clock| clock.zone.as_ref());
        Some(Self::new(day.date(DateOrder::DayFirst, day.year?)?, clock.map(|clock| clock.start), zone))
    }

    /// Known only where the page gave a time and a zone.
    pub fn instant(self) -> Option<Timestamp> {
        Offset::from_seconds(self.offset?).ok()?.to_timestamp(self.date.to_datetime(self.time?)).ok()
    }

    pub(super) fn may_be(self, other: Self) -> bool {
        match (self.instant(), other.instant()) {
            (Some(one), Some(other)) => one == other,
            _ => self.date == other.date && self.time.zip(other.time).is_none_or(|(one, other)| one == other),
        }
    }

    pub(super) fn is_after(self, other: Self) -> bool {
        match (self.instant(), other.instant()) {
            (Some(one), Some(other)) => one > other,
            _ => (self.date, self.time) > (other.date, other.time),
        }
    }
}
