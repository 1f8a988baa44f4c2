//! The installed browsers, and keeping up with those that the user picks.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use privet_profile::{Error, Result, blocking};
use privet_store::import::{BrowserProfile, Homes, KnownBrowser, find_profiles, last_written};
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;
use ts_rs::TS;

use super::Importer;
use super::run::{Input, Run};

const INTERVAL: Duration = Duration::from_secs(5 * 60);
/// A browser writes titles late, and visits from its other devices later still.
const OVERLAP: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Default)]
pub(super) struct Following {
    wake: Notify,
    /// By path.
    troubles: Mutex<HashMap<String, String>>,
}

#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "InstalledBrowser")]
pub struct Browser {
    pub browser: String,
    /// Of the profile.
    pub name: String,
    /// What to give to `import` and `keep_up`.
    pub path: String,
    pub keep_up: bool,
    #[ts(type = "string | null")]
    pub last_learned: Option<Timestamp>,
    /// Why keeping up failed last time.
    pub trouble: Option<String>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct KeepUp {
    pub path: String,
    pub on: bool,
}

fn installed() -> Vec<BrowserProfile> {
    Homes::of_user().map(|homes| find_profiles(&homes)).unwrap_or_default()
}

/// The `path` of the browser whose history or profile folder this is.
pub(super) fn at(path: &Path) -> Option<String> {
    let path = path.canonicalize().ok()?;
    let profile =
        installed().into_iter().find(|profile| profile.history == path || profile.history.parent() == Some(&path))?;
    Some(profile.history.to_string_lossy().into())
}

impl Importer {
    pub fn browsers(&self) -> Result<Vec<Browser>> {
        let (known, troubles) = (self.profile.store.known_browsers()?, self.following.troubles.lock());
        let view = |BrowserProfile { browser, name, history }| {
            let path = history.to_string_lossy().into_owned();
            let KnownBrowser { keep_up, last_learned, .. } =
                known.iter().find(|known| known.path == path).cloned().unwrap_or_default();
            Browser {
                browser,
                name,
                keep_up,
                last_learned,
                trouble: troubles.get(&path).filter(|_| keep_up).cloned(),
                path,
            }
        };
        Ok(installed().into_iter().map(view).collect())
    }

    pub fn keep_up(&self, KeepUp { path, on }: KeepUp) -> Result<()> {
        let unknown = || {
            Error::invalid(
                "Privet keeps up with installed browsers only; choose one from their list (`privet import --browsers`)",
            )
        };
        self.profile.store.set_keep_up(&at(path.as_ref()).ok_or_else(unknown)?, on)?;
        self.following.wake.notify_one();
        Ok(())
    }

    pub(super) async fn keep_up_forever(self: Arc<Self>) {
        while !self.upkeep.is_closing() {
            let woken = self.following.wake.notified();
            match blocking(|| self.catch_up()) {
                Ok(0) => woken.await,
                _ => drop(tokio::time::timeout(INTERVAL, woken).await),
            }
        }
    }

    /// Gives the number of browsers that are followed.
    fn catch_up(&self) -> Result<usize> {
        let _turn = self.turn.lock();
        let followed: Vec<_> =
            self.profile.store.known_browsers()?.into_iter().filter(|browser| browser.keep_up).collect();
        for KnownBrowser { path, last_learned, .. } in &followed {
            let (history, started) = (Path::new(path), self.profile.now());
            // A date in the future comes from a clock that was wrong.
            let last_learned = last_learned.filter(|&time| time <= started);
            if last_written(history).is_none_or(|written| {
                last_learned.is_some_and(|learned| written + SignedDuration::from_secs(2) < learned)
            }) {
                continue;
            }
            let source = Input { since: last_learned.map(|time| time - OVERLAP), ..Input::at(history) };
            let trouble = match Run::start(self, source).read() {
                Ok(run) if run.report.is_whole() => {
                    self.profile.store.set_last_learned(path, started).map(|()| None)?
                }
                // Or it would start again in a few minutes.
                Ok(run) if run.report.cancelled && !self.upkeep.is_closing() => {
                    self.profile.store.set_keep_up(path, false).map(|()| None)?
                }
                Ok(run) => run.report.fault.clone(),
                Err(error) => Some(error.to_string()),
            };
            let mut troubles = self.following.troubles.lock();
            troubles.remove(path);
            troubles.extend(trouble.map(|trouble| (path.clone(), trouble)));
        }
        Ok(followed.len())
    }
}
