//! Learns from files, folders and browsers. Importing again adds nothing, so that is also how an import is resumed.

mod browsers;
mod hidden;
mod run;
mod uploads;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use privet_profile::backlog::Backlog;
use privet_profile::choices::Choices;
use privet_profile::clicks::HiddenClicks;
use privet_profile::encoder::Encoder;
use privet_profile::folder::typed_path;
use privet_profile::learning::Learner;
use privet_profile::settings::Config;
use privet_profile::snapshot::PageCounts;
use privet_profile::upkeep::{Change, Subscriber, Upkeep};
use privet_profile::{Error, Person, Profile, Result};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use ts_rs::TS;

pub use browsers::{Browser, KeepUp};
pub use privet_store::import::DateOrder;
use run::Input;

use crate::calendar::Events;

pub struct Importer {
    profile: Arc<Profile>,
    config: Arc<Config>,
    encoder: Arc<Encoder>,
    backlog: Arc<Backlog>,
    learner: Arc<Learner>,
    choices: Arc<Choices>,
    clicks: Arc<HiddenClicks>,
    upkeep: Arc<Upkeep>,
    events: Arc<Events>,
    /// Imports take turns.
    turn: Mutex<()>,
    running: Mutex<Option<ImportProgress>>,
    cancelled: AtomicBool,
    last: Mutex<Option<ImportReport>>,
    /// What the last import read, while its report asks about dates.
    undecided: Mutex<Option<Source>>,
    following: browsers::Following,
    uploads: uploads::Uploads,
}

#[derive(Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ImportRequest {
    pub path: String,
    pub date_order: Option<DateOrder>,
}

#[derive(Deserialize, TS)]
pub struct DateAnswer {
    date_order: DateOrder,
}

enum Source {
    Path(PathBuf),
    Upload { name: String, copy: NamedTempFile },
}

#[derive(Debug, Default, Clone, Serialize, Deserialize, TS)]
pub struct ImportReport {
    /// Those that were learned, now or before.
    pub visits: usize,
    pub new_visits: usize,
    /// The distinct queries among them, which `pages` leaves out.
    pub searches: usize,
    pub pages: PageCounts,
    /// The paths of topics that are marked here now, because an export's visits were private by them.
    pub marked: Vec<String>,
    /// Pages and searches that were made private one by one, because a rule that this folder lacks had hidden them.
    pub kept_private: usize,
    /// Redirects, frames, reloads, Privet's own pages, and visits that the user's rules keep out.
    pub skipped: usize,
    /// Entries that could not be read. `problems` describes the first of them.
    pub broken: usize,
    pub problems: Vec<String>,
    /// Some dates read like 01/02/2027; `import_again` takes the answer.
    pub needs_date_order: bool,
    pub cancelled: bool,
    /// Why the reading ended early. What came before is kept.
    pub fault: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct ImportProgress {
    pub source: String,
    pub stage: ImportStage,
    /// Of the stage, from 0 to 1.
    pub share: f32,
    pub visits: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ImportStage {
    Reading,
    /// The pages can be searched by now.
    Classifying,
}

#[derive(Serialize, Deserialize, TS)]
pub struct ImportStatus {
    pub running: Option<ImportProgress>,
    pub last: Option<ImportReport>,
    /// The path of an import that was cancelled or cut off.
    pub unfinished: Option<String>,
}

impl Importer {
    pub fn new(person: &Person, events: &Arc<Events>) -> Self {
        Self {
            profile: person.profile.clone(),
            config: person.config.clone(),
            encoder: person.encoder.clone(),
            backlog: person.backlog.clone(),
            learner: person.learner.clone(),
            choices: person.choices.clone(),
            clicks: person.clicks.clone(),
            upkeep: person.upkeep.clone(),
            events: events.clone(),
            turn: Default::default(),
            running: Default::default(),
            cancelled: Default::default(),
            last: Default::default(),
            undecided: Default::default(),
            following: Default::default(),
            uploads: Default::default(),
        }
    }

    /// Answers when the pages have their topics.
    pub fn import(&self, request: ImportRequest) -> Result<ImportReport> {
        let path = Some(PathBuf::from(&request.path))
            .filter(|path| path.exists())
            .unwrap_or_else(|| typed_path(&request.path));
        self.import_path(path, request.date_order)
    }

    /// Answers the last import's question about dates, also from another window than the one that started it.
    pub fn import_again(&self, DateAnswer { date_order }: DateAnswer) -> Result<ImportReport> {
        let source = self.undecided.lock().take();
        match source.ok_or_else(|| Error::NotFound("the file is no longer at hand; choose it again".into()))? {
            Source::Path(path) => self.import_path(path, Some(date_order)),
            upload => {
                let _turn = self.turn.lock();
                self.import_whole(upload, Some(date_order))
            }
        }
    }

    fn import_path(&self, path: PathBuf, date_order: Option<DateOrder>) -> Result<ImportReport> {
        let (_turn, started) = (self.turn.lock(), self.profile.now());
        let name = path.to_string_lossy();
        self.profile.store.set_unfinished_import(Some(&name))?;
        let outcome = self.import_whole(Source::Path(path.clone()), date_order);
        if !outcome.as_ref().is_ok_and(|report| report.cancelled) {
            self.profile.store.set_unfinished_import(None)?;
        }
        if outcome.as_ref().is_ok_and(ImportReport::is_whole)
            && let Some(browser) = browsers::at(&path)
        {
            self.profile.store.set_last_learned(&browser, started)?;
        }
        outcome
    }

    /// The caller has the turn.
    fn import_whole(&self, source: Source, date_order: Option<DateOrder>) -> Result<ImportReport> {
        (*self.last.lock(), *self.undecided.lock()) = (None, None);
        let input = match &source {
            Source::Path(path) => Input::at(path),
            Source::Upload { name, copy } => Input { uploaded_as: Some(Path::new(name)), ..Input::at(copy.path()) },
        };
        let report = run::Run::start(self, Input { date_order, ..input }).read()?.classify()?;
        *self.undecided.lock() = report.needs_date_order.then_some(source);
        *self.last.lock() = Some(report.clone());
        Ok(report)
    }

    pub fn status(&self) -> Result<ImportStatus> {
        let is_idle = !self.turn.is_locked();
        let unfinished = self.profile.store.unfinished_import()?.filter(|path| is_idle && Path::new(path).exists());
        Ok(ImportStatus { running: self.running.lock().clone(), last: self.last.lock().clone(), unfinished })
    }

    /// What was read so far stays, and gets its topics in the background.
    pub fn cancel(&self) -> Result<()> {
        self.cancelled.store(true, Ordering::Relaxed);
        Ok(())
    }
}

impl ImportReport {
    fn is_whole(&self) -> bool {
        !self.cancelled && self.fault.is_none()
    }
}

impl Subscriber for Importer {
    fn on_change(&self, change: &Change) {
        if let Change::Replaced = change {
            (*self.last.lock(), *self.undecided.lock()) = (None, None);
            self.uploads.clear();
        }
    }

    fn background(self: Arc<Self>) -> Option<BoxFuture<'static, ()>> {
        Some(Box::pin(self.keep_up_forever()))
    }
}
