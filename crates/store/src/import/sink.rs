//! Where readers put what they find. The rules that hold for every source are here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use privet_model::{Address, AddressError, Visit, Wording};
use serde::{Deserialize, Serialize};

use super::{Fault, Options, Place, Problem};

/// Keeping a page is a clear sign of interest.
pub(super) const BOOKMARK_INTEREST: f32 = 0.8;
/// Allows for a clock or a zone that is off. A visit from the future would outweigh all others.
const CLOCK_ERROR: SignedDuration = SignedDuration::from_hours(26);

#[derive(Debug)]
pub enum Entry {
    Visit(Visit),
    /// Not private in itself, but by the marks or rules of the folder that exported it.
    Hidden(Visit, Hiding),
    /// A bookmark with no date, which has its file's. Only a page that is not yet known should be learned from it.
    Undated(Visit),
    /// An HTML file with its source, in which there may be events.
    Html(Visit, String),
    /// Not something that a person read: a redirect, a frame, a reload, an advert, a browser's or Privet's own page.
    Skipped,
    Problem(Problem),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PrivateBy {
    /// Whatever the marks are.
    Visit,
    /// The search that led to it.
    Search,
    Page,
    /// The title and text that the page had then.
    Version,
}

#[derive(Debug)]
pub struct Hiding {
    pub by: PrivateBy,
    /// Sensitivities by topic. Empty unless these marks alone hid the page or the search.
    pub marks: BTreeMap<String, f32>,
}

impl Entry {
    /// About how many bytes of text it holds.
    pub fn size(&self) -> usize {
        let of = |visit: &Visit| visit.address.as_str().len() + visit.title.len() + visit.text.len();
        match self {
            Self::Visit(visit) | Self::Hidden(visit, _) | Self::Undated(visit) => of(visit),
            Self::Html(visit, source) => of(visit) + source.len(),
            Self::Skipped | Self::Problem(_) => 0,
        }
    }

    pub(super) fn bookmark(
        url: &str,
        title: &str,
        added: Option<Timestamp>,
        file_time: Timestamp,
    ) -> Result<Self, Fault> {
        let Some(address) = page_address(url)? else { return Ok(Self::Skipped) };
        let visit = |time| Visit {
            title: title.into(),
            wording: Wording::Label,
            interest: BOOKMARK_INTEREST,
            ..Visit::new(address, time)
        };
        Ok(match added {
            Some(time) => Self::Visit(visit(time)),
            None => Self::Undated(visit(file_time)),
        })
    }
}

/// `None` for `about:`, `chrome:`, `data:` and the like.
pub(super) fn page_address(url: &str) -> Result<Option<Address>, Fault> {
    match Address::parse_typed(url) {
        Ok(address) => Ok(Some(address)),
        Err(AddressError::Scheme | AddressError::TooLong) => Ok(None),
        Err(_) => Err(Fault::NotAnAddress),
    }
}

pub(super) struct Sink<'a> {
    pub options: Options<'a>,
    take: &'a mut dyn FnMut(Entry, f32) -> bool,
    latest: Timestamp,
    stopped: bool,
    is_empty: bool,
    /// The file being read, where there are several, and its start and length as shares of the whole.
    file: Option<PathBuf>,
    part: (f32, f32),
    done: f32,
}

impl<'a> Sink<'a> {
    pub fn new(options: Options<'a>, take: &'a mut dyn FnMut(Entry, f32) -> bool) -> Self {
        let latest = options.now + CLOCK_ERROR;
        Self { options, take, latest, stopped: false, is_empty: true, file: None, part: (0.0, 1.0), done: 0.0 }
    }

    pub fn stopped(&self) -> bool {
        self.stopped
    }

    pub fn refuse_if_empty(&self) -> Result<(), Fault> {
        if self.is_empty { Err(Fault::Empty) } else { Ok(()) }
    }

    /// How much of the present file has been read.
    pub fn advance(&mut self, share: f32) {
        self.done = self.done.max(self.part.0 + self.part.1 * share.min(1.0));
    }

    /// Reads the `index`th of `count` files. A failure is that file's problem, and the others go on.
    pub fn within(
        &mut self,
        file: &Path,
        (index, count): (usize, usize),
        read: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.file = Some(file.into());
        self.part = (index as f32 / count as f32, 1.0 / count as f32);
        self.advance(0.0);
        read(self).or_else(|fault| self.give(Entry::Problem(Problem { file: None, place: None, fault })))
    }

    pub fn put(&mut self, place: Place, entry: Result<Entry, Fault>) -> Result<(), Fault> {
        let entry = entry.and_then(|entry| match entry {
            Entry::Visit(visit) | Entry::Hidden(visit, _) if visit.time > self.latest => Err(Fault::Future),
            entry => Ok(entry),
        });
        self.give(entry.unwrap_or_else(|fault| Entry::Problem(Problem { file: None, place: Some(place), fault })))
    }

    pub fn give(&mut self, mut entry: Entry) -> Result<(), Fault> {
        self.is_empty = false;
        // These have the time of a file, which may lie in the future.
        match &mut entry {
            Entry::Undated(visit) => visit.time = visit.time.min(self.options.now),
            Entry::Visit(visit) | Entry::Html(visit, _) if visit.address.url().scheme() == "file" => {
                visit.time = visit.time.min(self.options.now);
            }
            _ => {}
        }
        match &mut entry {
            Entry::Problem(problem) => problem.file = problem.file.take().or_else(|| self.file.clone()),
            Entry::Skipped => {}
            Entry::Visit(visit) | Entry::Hidden(visit, _) | Entry::Undated(visit) | Entry::Html(visit, _) => {
                if self.options.since.is_some_and(|since| visit.time < since) {
                    return Ok(());
                }
                // The page of results is not kept, but a click on it must stay as private as its query.
                if let Some(results) = visit.referrer.take_if(|referrer| self.is_own(referrer)) {
                    let query = results.url().query_pairs().find(|(name, _)| name == "q");
                    visit.referrer = query.map(|(_, query)| Address::of_search(&query));
                }
                if self.is_own(&visit.address) || visit.address.is_advertisement() {
                    entry = Entry::Skipped;
                }
            }
        }
        self.stopped = self.stopped || !(self.take)(entry, self.done);
        if self.stopped { Err(Fault::Stopped) } else { Ok(()) }
    }

    /// Privet may have had another port before, so `/search` counts on any port of this machine.
    pub fn is_own(&self, address: &Address) -> bool {
        let url = address.url();
        address.is_loopback()
            && (url.path() == "/search" || url.port().is_some_and(|port| self.options.own_ports.contains(&port)))
    }
}
