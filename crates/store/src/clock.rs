//! Forgets and pauses that a fast clock dated in the future. Taken at their word, they would stop all learning until then.
//!
//! Such a date counts as the time at which it was first seen to lie ahead. The tombstone itself never changes, since
//! other devices know it by its date, and since it may be today's clock that is wrong.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use crate::{Result, Tombstone, meta, set_meta};

const MISDATED: &str = "misdated";
/// Two clocks that are both right may differ by this much.
const SKEW: SignedDuration = SignedDuration::from_mins(2);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Correction {
    date: Timestamp,
    noticed: Timestamp,
    /// The clock has run through half the way to the date. Before that, reaching the date shows that it had been slow.
    is_borne_out: bool,
}

/// In the order of their dates.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Corrections(Vec<Correction>);

impl Corrections {
    pub(crate) fn load(db: &Connection) -> Result<Self> {
        Ok(meta::<String>(db, MISDATED)?.map(|json| serde_json::from_str(&json)).transpose()?.unwrap_or_default())
    }

    pub(crate) fn save(&self, db: &Connection) -> Result<()> {
        set_meta(db, MISDATED, serde_json::to_string(self)?)
    }

    pub(crate) fn date(&self, date: Timestamp) -> Timestamp {
        self.0.iter().find(|correction| correction.date == date).map_or(date, |correction| correction.noticed)
    }

    pub(crate) fn applied_to(&self, mut tombstone: Tombstone) -> Tombstone {
        if let Tombstone::Span { until, .. } | Tombstone::Hashed { until, .. } | Tombstone::Pause { until, .. } =
            &mut tombstone
        {
            *until = self.date(*until);
        }
        tombstone
    }

    /// As they should be, given these dates and this time.
    pub(crate) fn at(&self, now: Timestamp, dates: &BTreeSet<Timestamp>) -> Self {
        let correction = |&date: &Timestamp| match self.0.iter().find(|known| known.date == date) {
            None => lies_ahead(date, now).then_some(Correction { date, noticed: now, is_borne_out: false }),
            Some(known) if known.is_borne_out => Some(*known),
            Some(_) if now >= date => None,
            Some(known) => {
                let is_borne_out = now.duration_since(known.noticed) > date.duration_since(now);
                Some(Correction { is_borne_out, ..*known })
            }
        };
        // Learning asks often, and nearly all dates are past.
        let first = self.0.first().map_or(now, |first| first.date.min(now));
        Self(dates.range(first..).filter_map(correction).collect())
    }
}

pub(crate) fn lies_ahead(date: Timestamp, now: Timestamp) -> bool {
    date.duration_since(now) > SKEW
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_counts_as_when_it_was_seen_to_lie_ahead_unless_the_clock_leaps_back_to_it() {
        let day = |day: i64| Timestamp::from_second(day * 86_400).unwrap();
        let dates = BTreeSet::from([day(400)]);
        for (clock, counts_as) in [
            (&[400, 401][..], 400),
            (&[400, 35], 35),
            (&[400, 35, 36, 300, 401, 900], 35),
            (&[400, 35, 36, 401], 400),
            (&[400, 35, 401, 399], 399),
        ] {
            let corrections = clock.iter().fold(Corrections::default(), |known, &now| known.at(day(now), &dates));
            assert_eq!(corrections.date(day(400)), day(counts_as), "{clock:?}");
        }
    }
}
