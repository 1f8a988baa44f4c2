//! Each server's pace and cool-down. They outlast edits to the settings, restarts and single commands.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use privet_model::Clock;
use privet_outbound::{EngineSettings, Pace};

const FILE: &str = "pacing.json";

pub(super) struct Paces {
    file: PathBuf,
    clock: Clock,
    by_server: Mutex<BTreeMap<String, Arc<Mutex<Pace>>>>,
    saved: Mutex<BTreeMap<String, Pace>>,
}

impl Paces {
    /// A damaged file counts as none: at worst an engine is asked once too soon.
    pub fn load(folder: &Path, clock: Clock) -> Self {
        let file = folder.join(FILE);
        let saved: BTreeMap<String, Pace> =
            std::fs::read(&file).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
        let by_server = saved.iter().map(|(server, pace)| (server.clone(), Arc::new(Mutex::new(pace.clone()))));
        Self { file, clock, by_server: Mutex::new(by_server.collect()), saved: Mutex::new(saved) }
    }

    pub fn of(&self, engine: &EngineSettings) -> Arc<Mutex<Pace>> {
        self.by_server.lock().entry(engine.server()).or_default().clone()
    }

    /// Writes only after a change. A failure is tried again next time, since a full disk must not stop searches.
    pub fn save(&self) {
        let (mut saved, now) = (self.saved.lock(), self.clock.now());
        let mut paces: BTreeMap<_, _> =
            self.by_server.lock().iter().map(|(server, pace)| (server.clone(), pace.lock().clone())).collect();
        paces.retain(|_, pace| !pace.is_spent(now));
        if paces != *saved && serde_json::to_vec(&paces).is_ok_and(|json| std::fs::write(&self.file, json).is_ok()) {
            *saved = paces;
        }
    }
}
