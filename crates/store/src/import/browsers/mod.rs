//! Browsers' history databases, read from a copy while the browser stays open.

mod copy;
mod families;
mod profiles;

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use privet_model::{Address, Visit, Wording};
use rusqlite::{Connection, Row};

pub use copy::last_written;
pub use profiles::{BrowserProfile, Homes, find_profiles};

use super::input::Input;
use super::kind::Export;
use super::sink::{Sink, page_address};
use super::time::EARLIEST;
use super::{Entry, Fault, Place, bookmarks};
use copy::DatabaseCopy;
use families::Family;

const HISTORY_FILES: [&str; 3] = ["History", "places.sqlite", "History.db"];

/// The history database, if the folder is a browser's profile.
pub(super) fn history_in(folder: &Path) -> Option<PathBuf> {
    let is_database = |path: &PathBuf| match Input::of_file(path) {
        Ok(input) => input.is_database(),
        Err(Fault::Io(error)) => error.kind() == ErrorKind::PermissionDenied,
        Err(_) => false,
    };
    HISTORY_FILES.iter().map(|name| folder.join(name)).find(is_database)
}

pub(super) fn read(history: &Path, sink: &mut Sink) -> Result<(), Fault> {
    let copy = DatabaseCopy::open(history, sink.options.scratch)?;
    let family = Family::of(&copy.database)?;
    read_visits(&copy.database, family, sink)?;
    let beside = |name| Some(history.with_file_name(name)).filter(|path| path.is_file());
    match family {
        Family::Firefox => families::read_firefox_bookmarks(&copy.database, sink),
        Family::Chromium => ["Bookmarks", "AccountBookmarks"].into_iter().try_for_each(|name| match beside(name) {
            Some(path) => sink.within(name.as_ref(), (0, 1), |sink| Export::Json.read(Input::of_file(&path)?, sink)),
            None => Ok(()),
        }),
        Family::Safari => match beside("Bookmarks.plist") {
            Some(path) => sink.within("Bookmarks.plist".as_ref(), (0, 1), |sink| bookmarks::read_plist(&path, sink)),
            None => Ok(()),
        },
    }
}

fn read_visits(database: &Connection, family: Family, sink: &mut Sink) -> Result<(), Fault> {
    let total: i64 =
        database.query_row(&format!("SELECT count(*) FROM {}", family.visits_table()), [], |row| row.get(0))?;
    let mut trail = Trail { searches: family.searches(database)?, hops: HashMap::new() };
    let query = family.visits_query(database)?;
    let mut statement =
        database.prepare(&format!("SELECT * FROM ({query}) WHERE coalesce(time, ?1) >= ?1 ORDER BY id"))?;
    let mut rows = statement.query([sink.options.since.map_or(i64::MIN, Timestamp::as_microsecond)])?;
    let mut count = 0;
    while let Some(row) = rows.next()? {
        count += 1;
        sink.advance(count as f32 / total as f32);
        let entry = trail.entry(row, sink);
        sink.put(Place::Entry(count), entry)?;
    }
    Ok(())
}

/// Follows redirects, so that a visit's referrer is the page on which the person clicked.
struct Trail {
    /// Results pages that the browser knows as such, with their queries.
    searches: HashMap<String, String>,
    hops: HashMap<i64, Hop>,
}

#[derive(Clone)]
struct Hop {
    origin: Option<Address>,
    /// The chain began as a frame or a reload.
    mechanical: bool,
}

impl Trail {
    /// The columns are those of [`Family::visits_query`].
    fn entry(&mut self, row: &Row, sink: &Sink) -> Result<Entry, Fault> {
        let text = |column: usize| {
            row.get_ref(column).map(|value| String::from_utf8_lossy(value.as_bytes().unwrap_or_default()))
        };
        let flag = |column: usize| row.get(column).map(|flag: Option<bool>| flag.unwrap_or_default());
        let hop = row.get::<_, Option<i64>>(5)?.and_then(|from| self.hops.get(&from).cloned());
        let mechanical = flag(7)? || hop.as_ref().is_some_and(|hop| hop.mechanical);
        let referrer = match hop {
            Some(hop) => hop.origin,
            None => self.address(&text(6)?, sink).unwrap_or_default(),
        };
        let address = self.address(&text(1)?, sink)?;
        if flag(8)? {
            let search = address.filter(|address| address.search_terms().is_some() || sink.is_own(address));
            self.hops.insert(row.get(0)?, Hop { origin: search.or(referrer), mechanical });
            return Ok(Entry::Skipped);
        }
        let time = row.get::<_, Option<i64>>(4)?.and_then(|time| Timestamp::from_microsecond(time).ok());
        let time = time.filter(|time| *time >= EARLIEST);
        let (Some(address), Some(time), false) = (address, time, mechanical) else { return Ok(Entry::Skipped) };
        let seconds_open =
            row.get::<_, Option<i64>>(9)?.filter(|&seconds| seconds > 0).and_then(|seconds| seconds.try_into().ok());
        Ok(Entry::Visit(Visit {
            title: text(2)?.into(),
            text: text(3)?.into(),
            wording: Wording::Summary,
            referrer,
            seconds_open,
            ..Visit::new(address, time)
        }))
    }

    fn address(&self, url: &str, sink: &Sink) -> Result<Option<Address>, Fault> {
        let address = if url.is_empty() { None } else { page_address(url)? };
        Ok(address.map(|address| match self.searches.get(url) {
            Some(query) if address.search_terms().is_none() && !sink.is_own(&address) => Address::of_search(query),
            _ => address,
        }))
    }
}
