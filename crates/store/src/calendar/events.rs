use std::collections::HashSet;

use jiff::Timestamp;
use jiff::civil::Date;
use privet_model::{Address, Fingerprint, PageId};
use privet_pages::events::{Event, predecessors};

use super::{json, json_at};
use crate::{Result, Store, rows, time_at};

/// What found an event. The event is forgotten with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Finder {
    /// The page that was visited, or the first page of a watched site.
    pub page: PageId,
    pub visit: Option<Timestamp>,
}

/// A page, and all the upcoming events on it.
pub struct Announcement<'a> {
    pub address: &'a Address,
    pub title: &'a str,
    pub events: &'a [Event],
    /// A crawl and a browser may be shown different pages. This one surely shows all that the other would.
    pub is_whole: bool,
}

#[derive(Debug, Clone)]
pub struct StoredEvent {
    pub id: i64,
    /// Unlike the id, it is the same on the person's other devices and after a restore.
    pub name: String,
    pub finder: Finder,
    /// The announcing page, if it has a row.
    pub source: Option<PageId>,
    pub url: String,
    pub page_title: String,
    pub event: Event,
    pub dismissed: bool,
}

impl StoredEvent {
    /// To another time or place, since it was first found.
    pub fn has_moved(&self) -> bool {
        self.name.trim_end_matches('+') != name_now(&self.event)
    }
}

fn name_now(event: &Event) -> String {
    let (time, offset) = (event.start.time.unwrap_or_default(), event.start.offset.unwrap_or_default());
    format!("{} {time} {offset}{}{} {}", event.start.date, event.name(), event.place, event.last_day())
}

/// One that no other event of its page has.
fn new_name(event: &Event, taken: &mut HashSet<String>) -> String {
    let mut name = name_now(event);
    while !taken.insert(name.clone()) {
        name.push('+');
    }
    name
}

/// What the page announced before.
struct Known {
    id: i64,
    name: String,
    event: Event,
    dismissed: bool,
    withdrawn: bool,
    was_crawled: bool,
}

/// For each event, what it was before. One that was withdrawn comes back only where no other fits.
fn recognize<'a>(known: &'a [Known], events: &[Event], today: Date) -> Vec<Option<&'a Known>> {
    let mut found = vec![None; events.len()];
    for withdrawn in [false, true] {
        let old: Vec<_> = known.iter().filter(|known| known.withdrawn == withdrawn).collect();
        let open: Vec<_> = (0..events.len()).filter(|&at| found[at].is_none()).collect();
        let old_events: Vec<_> = old.iter().map(|known| known.event.clone()).collect();
        let new_events: Vec<_> = open.iter().map(|&at| events[at].clone()).collect();
        for (at, was) in open.into_iter().zip(predecessors(&old_events, &new_events, today)) {
            found[at] = was.map(|was| old[was]);
        }
    }
    found
}

impl Store {
    /// Takes the place of what the page announced before, to a crawl or to a browser. It does nothing if the finder is gone.
    pub fn set_events(&self, finder: Finder, announcement: Announcement, today: Date) -> Result<()> {
        let Announcement { address, title, events, is_whole } = announcement;
        let (source, visit) = (Fingerprint::of(address).0, finder.visit.map(Timestamp::as_millisecond));
        let known = "SELECT 1 FROM events WHERE source = ?";
        if events.is_empty() && !self.read(|db| Ok(db.prepare_cached(known)?.exists([source])?))? {
            return Ok(());
        }
        self.write(|db| {
            let found = "SELECT 1 WHERE iif(?2 ISNULL, ?1 IN (SELECT page FROM watched_sites), EXISTS (SELECT 1 FROM visits WHERE page = ?1 AND time = ?2))";
            if !db.prepare_cached(found)?.exists((finder.page.0, visit))? {
                return Ok(());
            }
            db.execute("DELETE FROM events WHERE last_day < ?", [today.to_string()])?;
            let sql = "SELECT id, name, event, dismissed, withdrawn, visit ISNULL FROM events WHERE source = ? ORDER BY id";
            let read = |row: &rusqlite::Row| {
                let (id, name, event) = (row.get(0)?, row.get(1)?, json_at(row, 2)?);
                Ok(Known { id, name, event, dismissed: row.get(3)?, withdrawn: row.get(4)?, was_crawled: row.get(5)? })
            };
            let known = rows(db, sql, [source], read)?;
            let mut names = known.iter().map(|known| known.name.clone()).collect();
            let (own, others): (Vec<_>, Vec<_>) = known.into_iter().partition(|known| known.was_crawled == visit.is_none());

            let was_seen_here = |other: &&Known| is_whole || own.iter().any(|own| own.name == other.name);
            for known in own.iter().chain(others.iter().filter(was_seen_here)) {
                db.prepare_cached("UPDATE events SET withdrawn = 1 WHERE id = ?")?.execute([known.id])?;
            }
            let mut insert = db.prepare_cached("REPLACE INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)")?;
            let mut update = db.prepare_cached("UPDATE events SET event = ?, last_day = ?, withdrawn = 0 WHERE id = ?")?;
            let before = recognize(&own, events, today).into_iter().zip(recognize(&others, events, today));
            for (event, (own, other)) in events.iter().zip(before) {
                let name = own.or(other).map_or_else(|| new_name(event, &mut names), |known| known.name.clone());
                let (id, dismissed) = (own.map(|known| known.id), own.is_some_and(|known| known.dismissed));
                let (last_day, event) = (event.last_day().to_string(), json(event)?);
                insert.execute((id, finder.page.0, visit, source, address.as_str(), title, name, &last_day, &event, dismissed))?;
                if let Some(other) = other {
                    update.execute((event, last_day, other.id))?;
                }
            }
            Ok(())
        })
    }

    /// For a watched site's events on the pages that a whole crawl did not reach.
    pub fn withdraw_unreached(&self, site: PageId, reached: &HashSet<Fingerprint>) -> Result<()> {
        let sql = "UPDATE events SET withdrawn = 1
            WHERE page = ? AND visit ISNULL AND source NOT IN (SELECT value FROM json_each(?))";
        let reached = json(reached.iter().map(|source| source.0).collect::<Vec<_>>())?;
        self.write(|db| Ok(db.execute(sql, (site.0, reached)).map(drop)?))
    }

    /// Those that end soonest, dismissed ones included.
    pub fn events_from(&self, day: Date, limit: u32) -> Result<Vec<StoredEvent>> {
        let sql = "SELECT id, page, visit, (SELECT id FROM pages WHERE fingerprint = source), url, page_title, event, dismissed, name
            FROM events WHERE last_day >= ? AND NOT withdrawn
            AND (visit NOTNULL OR page IN (SELECT page FROM watched_sites WHERE stopped ISNULL)) ORDER BY last_day, name, source LIMIT ?";
        let stored = |row: &rusqlite::Row| {
            Ok(StoredEvent {
                id: row.get(0)?,
                name: row.get(8)?,
                finder: Finder { page: PageId(row.get(1)?), visit: time_at(row, 2).ok() },
                source: row.get::<_, Option<u32>>(3)?.map(PageId),
                url: row.get(4)?,
                page_title: row.get(5)?,
                event: json_at(row, 6)?,
                dismissed: row.get(7)?,
            })
        };
        self.read(|db| rows(db, sql, (day.to_string(), limit), stored))
    }

    pub fn dismiss_event(&self, id: i64, dismissed: bool) -> Result<()> {
        self.write(|db| Ok(db.execute("UPDATE events SET dismissed = ? WHERE id = ?", (dismissed, id)).map(drop)?))
    }
}
