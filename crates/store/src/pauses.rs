//! Times from which nothing is learned: pauses, and the seconds around a no-trace click.

use std::collections::{BTreeSet, HashSet};

use jiff::Timestamp;
use privet_model::PageId;
use rusqlite::Connection;

use crate::clock::Corrections;
use crate::decisions::{add_tombstones, tombstones_where};
use crate::learn::recount;
use crate::{Result, Store, Tombstone, Tombstones, meta, rows, set_meta};

const PAUSED_SINCE: &str = "paused_since";
/// Of pauses and clicks. Past it, those that lie closest together are joined.
const MOST_KEPT: usize = 4_000;
const TIMED: &str = "tombstone NOT LIKE '{\"hashed\"%'";

/// When nothing may be learned, with every date that a fast clock gave corrected.
pub struct Exclusions {
    pub tombstones: Tombstones,
    pub paused_since: Option<Timestamp>,
    pub dates: Dates,
}

/// When the forgets and pauses were made, and what is known of the clock that dated them.
#[derive(Debug, Default)]
pub struct Dates {
    all: BTreeSet<Timestamp>,
    corrections: Corrections,
}

impl Exclusions {
    pub(crate) fn load(db: &Connection) -> Result<Self> {
        let (stored, since, corrections) = (tombstones_where(db, "true")?, paused_since(db)?, Corrections::load(db)?);
        let corrected: Vec<_> = stored.iter().map(|&tombstone| corrections.applied_to(tombstone)).collect();
        Ok(Self {
            tombstones: Tombstones::new(&corrected),
            paused_since: since.map(|since| corrections.date(since)),
            dates: Dates { all: stored.iter().filter_map(|it| it.date()).chain(since).collect(), corrections },
        })
    }
}

impl Dates {
    /// Whether the clock has jumped so that [`Store::follow_clock`] has something to do.
    pub fn are_out_of_step(&self, now: Timestamp) -> bool {
        self.corrections.at(now, &self.all) != self.corrections
    }
}

impl Store {
    pub fn exclusions(&self) -> Result<Exclusions> {
        self.read(Exclusions::load)
    }

    pub fn follow_clock(&self, now: Timestamp) -> Result<()> {
        self.write(|db| follow_clock(db, now))
    }

    pub fn set_paused(&self, paused: bool, now: Timestamp) -> Result<()> {
        self.write_decision(|db| {
            follow_clock(db, now)?;
            match (paused_since(db)?, paused) {
                (None, true) => set_meta(db, PAUSED_SINCE, now.as_millisecond()),
                (Some(since), false) => {
                    let from = Corrections::load(db)?.date(since).min(now);
                    set_meta(db, PAUSED_SINCE, None::<i64>)?;
                    keep_out(db, &[Tombstone::Pause { from, until: now }], now)
                }
                _ => Ok(()),
            }
        })
    }

    /// Keeps later imports of this time out, and makes its stored visits private. Returns their pages.
    pub fn pause_afterwards(&self, from: Timestamp, until: Timestamp, now: Timestamp) -> Result<Vec<PageId>> {
        self.write_decision(|db| {
            keep_out(db, &[Tombstone::Pause { from, until }], now)?;
            let sql = "UPDATE visits SET private = 1 WHERE time BETWEEN ? AND ? RETURNING page";
            let pages = rows(db, sql, (from.as_millisecond(), until.as_millisecond()), |row| row.get(0).map(PageId))?;
            recount(db, &pages, now)?;
            Ok(pages)
        })
    }

    /// It erases nothing.
    pub fn add_tombstones(&self, tombstones: &[Tombstone], now: Timestamp) -> Result<()> {
        self.write_decision(|db| keep_out(db, tombstones, now))
    }
}

fn paused_since(db: &Connection) -> Result<Option<Timestamp>> {
    Ok(meta(db, PAUSED_SINCE)?.and_then(|time| Timestamp::from_millisecond(time).ok()))
}

fn follow_clock(db: &Connection, now: Timestamp) -> Result<()> {
    let Dates { all, corrections } = Exclusions::load(db)?.dates;
    Some(corrections.at(now, &all)).filter(|due| *due != corrections).map_or(Ok(()), |due| due.save(db))
}

/// Adds tombstones, and drops the times of pauses and clicks that are no longer needed.
pub(crate) fn keep_out(db: &Connection, tombstones: &[Tombstone], now: Timestamp) -> Result<()> {
    add_tombstones(db, tombstones)?;
    follow_clock(db, now)?;
    let (timed, corrections) = (tombstones_where(db, TIMED)?, Corrections::load(db)?);
    let (spans, mut pauses): (Vec<_>, Vec<_>) = timed.into_iter().partition(|it| matches!(it, Tombstone::Span { .. }));
    let spans: Vec<_> = spans.into_iter().filter_map(|span| corrections.applied_to(span).times()).collect();
    // A pause that is going on has lasted since the forget, as far as anyone can tell afterwards.
    let since = paused_since(db)?.map(|since| corrections.date(since));
    let covering = spans.iter().filter(|&&(from, until)| since.is_some_and(|since| from <= since && since < until));
    if let Some(until) = covering.map(|&(_, until)| until).max() {
        set_meta(db, PAUSED_SINCE, until.as_millisecond())?;
    }
    let is_forgotten = |pause: Tombstone| corrections.applied_to(pause).times().is_some_and(|it| lies_in(&spans, it));
    pauses.retain(|&pause| corrections.applied_to(pause) == pause || is_forgotten(pause));
    let needed = pauses.iter().copied().filter(|&pause| !is_forgotten(pause));
    let (before, after) = (HashSet::<_>::from_iter(pauses.clone()), HashSet::from_iter(fewest(needed, MOST_KEPT)));
    let mut delete = db.prepare_cached("DELETE FROM tombstones WHERE tombstone = ?")?;
    for tombstone in before.difference(&after) {
        delete.execute([serde_json::to_string(tombstone)?])?;
    }
    add_tombstones(db, &Vec::from_iter(after.difference(&before).copied()))
}

fn lies_in(spans: &[(Timestamp, Timestamp)], (first, last): (Timestamp, Timestamp)) -> bool {
    spans.iter().any(|&(from, until)| from <= first && last <= until)
}

/// Joins pauses and clicks that overlap, and then the closest until `most` are left. All that was kept out still is.
fn fewest(tombstones: impl Iterator<Item = Tombstone>, most: usize) -> Vec<Tombstone> {
    let (mut visits, mut pauses) = (Vec::new(), Vec::new());
    for tombstone in tombstones {
        match tombstone.times() {
            // Format 1 wrote a single visit as a pause of no length.
            Some((from, until)) if from == until => visits.push(Tombstone::Visit(from)),
            Some((from, until)) if from < until => pauses.push((from, until, tombstone)),
            _ => {}
        }
    }
    pauses.sort_unstable_by_key(|&(from, until, _)| (from, until));
    let join_within = |pauses: &mut Vec<(Timestamp, Timestamp, Tombstone)>, gap: jiff::SignedDuration| {
        pauses.dedup_by(|later, (from, until, joined)| {
            let is_close = later.0.duration_since(*until) <= gap;
            if is_close && later.1 > *until {
                (*until, *joined) = (later.1, Tombstone::Pause { from: *from, until: later.1 });
            }
            is_close
        });
    };
    join_within(&mut pauses, jiff::SignedDuration::ZERO);
    if let Some(excess) = pauses.len().checked_sub(most + 1) {
        let mut gaps: Vec<_> = pauses.windows(2).map(|pair| pair[1].0.duration_since(pair[0].1)).collect();
        join_within(&mut pauses, *gaps.select_nth_unstable(excess).1);
    }
    pauses.into_iter().map(|(.., tombstone)| tombstone).chain(visits).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_and_clicks_are_joined_down_to_a_limit() {
        let at = |second| Timestamp::from_second(second).unwrap();
        let (click, pause) = (|time| Tombstone::Click(at(time)), |a, b| Tombstone::Pause { from: at(a), until: at(b) });
        for (given, most, left) in [
            (vec![click(10), click(100)], 2, vec![click(10), click(100)]),
            (vec![click(12), click(10), click(100)], 2, vec![pause(8, 17), click(100)]),
            (vec![pause(0, 50), click(10)], 2, vec![pause(0, 50)]),
            (vec![click(10), click(100), click(120)], 2, vec![click(10), pause(98, 125)]),
            (vec![click(10), pause(60, 60), pause(9, 3)], 1, vec![click(10), Tombstone::Visit(at(60))]),
        ] {
            assert_eq!(fewest(given.iter().copied(), most), left, "{given:?}");
        }
    }
}
