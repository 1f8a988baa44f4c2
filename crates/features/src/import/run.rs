//! One import: one thread reads the source while another stores what it has read.

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{SyncSender, sync_channel};

use jiff::Timestamp;
use privet_model::{Fingerprint, PageId, Visit};
use privet_profile::learning::Lesson;
use privet_profile::upkeep::Deferral;
use privet_profile::{Error, Result};
use privet_store::import::{self, DateOrder, Entry, Fault, Options};

use super::{ImportProgress, ImportReport, ImportStage, Importer};
use crate::reading::ECHO;

/// Large batches write each part of the database fewer times. The store lets a search in between.
const MOST_ENTRIES: usize = 48_000;
const MOST_BYTES: usize = 8 << 20;
/// Where private pages are not stored, each is classified before it is written, which is slow.
const MOST_JUDGED: usize = 500;
const MOST_PROBLEMS: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub path: &'a Path,
    /// The name of an uploaded file, of which `path` is a copy.
    pub uploaded_as: Option<&'a Path>,
    pub since: Option<Timestamp>,
    pub date_order: Option<DateOrder>,
}

impl<'a> Input<'a> {
    pub fn at(path: &'a Path) -> Self {
        Self { path, uploaded_as: None, since: None, date_order: None }
    }

    fn name(&self) -> String {
        self.uploaded_as.unwrap_or(self.path).display().to_string()
    }
}

pub(super) struct Run<'a> {
    importer: &'a Importer,
    source: Input<'a>,
    pub report: ImportReport,
    pages: HashSet<PageId>,
    /// What follows a change is best done once, when all is read.
    deferral: Option<Deferral<'a>>,
}

impl<'a> Run<'a> {
    pub fn start(importer: &'a Importer, source: Input<'a>) -> Self {
        importer.cancelled.store(false, Ordering::Relaxed);
        let run = Self {
            importer,
            source,
            report: ImportReport::default(),
            pages: HashSet::new(),
            deferral: Some(importer.upkeep.defer()),
        };
        run.show(ImportStage::Reading, 0.0);
        run
    }

    fn show(&self, stage: ImportStage, share: f32) {
        let progress = ImportProgress { source: self.source.name(), stage, share, visits: self.report.visits };
        *self.importer.running.lock() = Some(progress);
    }

    /// Stores the visits. It fails only if nothing could be read.
    pub fn read(mut self) -> Result<Self> {
        let (importer, source) = (self.importer, self.source);
        let reported =
            importer.profile.store.reported_visits(source.since.map_or(Timestamp::MIN, |since| since - ECHO))?;
        let (batches, arrived) = sync_channel(0);
        let read = std::thread::scope(|scope| {
            let reader = scope.spawn(|| read_in_batches(importer, source, batches));
            for (entries, share) in arrived {
                self.store(entries, &reported)?;
                self.show(ImportStage::Reading, share);
            }
            reader.join().map_err(|_| Error::panicked())
        })?;
        self.report.cancelled = is_stopped(importer);
        self.report.fault = read.err().map(|fault| format!("“{}”: {fault}", source.name()));
        match &self.report.fault {
            Some(fault) if self.report.visits + self.report.skipped + self.report.broken == 0 => {
                Err(Error::invalid(fault))
            }
            _ => Ok(self),
        }
    }

    fn store(&mut self, entries: Vec<Entry>, reported: &[(Timestamp, Fingerprint)]) -> Result<()> {
        let (mut visits, mut undated, mut sources) = (Vec::with_capacity(entries.len()), Vec::new(), Vec::new());
        let mut hidden = Vec::new();
        for entry in entries {
            match entry {
                Entry::Visit(visit) | Entry::Hidden(visit, _) if is_echo(&visit, reported) => self.report.skipped += 1,
                Entry::Visit(visit) => visits.push(visit),
                Entry::Hidden(visit, hiding) => hidden.push((visit, hiding)),
                Entry::Undated(visit) => undated.push(visit),
                Entry::Html(visit, html) => {
                    sources.push((visit.address.clone(), visit.time, html));
                    visits.push(visit);
                }
                Entry::Skipped => self.report.skipped += 1,
                Entry::Problem(problem) => {
                    self.report.broken += 1;
                    self.report.needs_date_order |= matches!(problem.fault, Fault::DateOrder(_));
                    if self.report.problems.len() < MOST_PROBLEMS {
                        self.report.problems.push(problem.to_string());
                    }
                }
            }
        }
        if !hidden.is_empty() {
            visits.extend(self.importer.keep_hidden(hidden, &mut self.report)?);
            // An export is in this order, and the first visit to a page describes it.
            visits.sort_by_key(|visit| visit.time);
        }
        self.importer.clicks.hide_echoes(&mut visits)?;
        self.learn(visits)?;
        let mut fresh = Vec::new();
        for bookmark in undated {
            match self.is_news(&bookmark)? {
                true => fresh.push(bookmark),
                false => self.report.skipped += 1,
            }
        }
        self.learn(fresh)?;
        sources.iter().try_for_each(|(address, time, html)| self.importer.events.note(address, *time, html))
    }

    /// A bookmark with no date would come back at every import, also after it was forgotten.
    fn is_news(&self, bookmark: &Visit) -> Result<bool> {
        let address = bookmark.address.without_secrets();
        let known = self.importer.profile.store.page_id(Fingerprint::of(&address))?;
        let pages = self.importer.profile.pages();
        let was_read = known.and_then(|page| pages.get(page)).is_some_and(|page| page.facts.weight > 0.0);
        Ok(!was_read && !pages.rules.tombstones.cover(&bookmark.address.as_spelled(), Timestamp::UNIX_EPOCH))
    }

    fn learn(&mut self, visits: Vec<Visit>) -> Result<()> {
        if visits.is_empty() {
            return Ok(());
        }
        let (lessons, _) = self.importer.learner.store_visits(visits)?;
        for lesson in lessons {
            *(if lesson == Lesson::Declined { &mut self.report.skipped } else { &mut self.report.visits }) += 1;
            self.report.new_visits += usize::from(matches!(lesson, Lesson::New(_)));
            self.pages.extend(lesson.page());
        }
        Ok(())
    }

    /// Makes the pages searchable, and then gives them their topics, the newest first.
    pub fn classify(mut self) -> Result<ImportReport> {
        let importer = self.importer;
        importer.profile.store.release_memory()?;
        importer.profile.store.update_index()?;
        self.deferral = None;
        let waiting = || importer.profile.pages().all().filter(|page| page.facts.pending).count();
        let at_first = waiting().max(1);
        while !is_stopped(importer) {
            self.show(ImportStage::Classifying, 1.0 - waiting().min(at_first) as f32 / at_first as f32);
            if importer.backlog.classify_next_batch()? == 0 {
                importer.upkeep.settle()?;
                break;
            }
        }
        self.report.cancelled |= is_stopped(importer) && waiting() > 0;
        let pages = importer.profile.pages();
        for page in self.pages.iter().filter_map(|&page| pages.get(page)) {
            match page.facts.is_query {
                true => self.report.searches += 1,
                false => self.report.pages.add(&page),
            }
        }
        Ok(std::mem::take(&mut self.report))
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        *self.importer.running.lock() = None;
    }
}

fn is_stopped(importer: &Importer) -> bool {
    importer.upkeep.is_closing() || importer.cancelled.load(Ordering::Relaxed)
}

/// Whether this is a browser's own record of a visit that the extension or the proxy has reported.
fn is_echo(visit: &Visit, reported: &[(Timestamp, Fingerprint)]) -> bool {
    let from = reported.partition_point(|(time, _)| *time < visit.time - ECHO);
    let mut near = reported[from..].iter().take_while(|(time, _)| *time <= visit.time + ECHO);
    visit.engagement.is_none() && near.any(|(_, page)| *page == Fingerprint::of(&visit.address.without_secrets()))
}

/// Each batch comes with the share of the source that has been read.
fn read_in_batches(importer: &Importer, source: Input, batches: SyncSender<(Vec<Entry>, f32)>) -> Result<(), Fault> {
    let Input { path, uploaded_as, since, date_order } = source;
    let settings = importer.config.settings();
    let options = Options {
        scratch: importer.profile.folder.path(),
        uploaded_as,
        since,
        date_order,
        own_ports: &[importer.profile.folder.port(), settings.port],
        now: importer.profile.now(),
    };
    let largest = if settings.privacy.store_private { MOST_ENTRIES } else { MOST_JUDGED };
    // The first batches are small, so that progress shows at once.
    let (mut batch, mut bytes, mut most) = (Vec::new(), 0, MOST_JUDGED);
    let outcome = import::read(path, options, |entry, share| {
        bytes += entry.size();
        batch.push(entry);
        if batch.len() >= most || bytes >= MOST_BYTES {
            (bytes, most) = (0, largest.min(2 * most));
            return batches.send((std::mem::take(&mut batch), share)).is_ok() && !is_stopped(importer);
        }
        !is_stopped(importer)
    });
    let _ = batches.send((batch, 1.0));
    outcome
}
