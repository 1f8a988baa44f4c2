//! The engines in use, remote and embedded alike.

pub mod bangs;
mod embedded;
mod list;
mod paces;
mod source;

use std::sync::Arc;

use parking_lot::Mutex;
use privet_model::{Address, Fingerprint};
use privet_outbound::EngineSettings;
use privet_profile::ledger::Ledger;
use privet_profile::settings::Config;
use privet_profile::{Error, Person, Profile, Result};
use privet_store::TextWanted;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use list::named_apart;
use paces::Paces;
pub use source::{Found, Next, Source};

pub struct Engines {
    profile: Arc<Profile>,
    config: Arc<Config>,
    ledger: Arc<Ledger>,
    paces: Arc<Paces>,
    sources: Mutex<Vec<Arc<Source>>>,
}

#[derive(Deserialize, TS)]
pub struct DocumentRequest {
    url: String,
}

#[derive(Serialize, TS)]
pub struct DocumentView {
    title: String,
    text: String,
}

impl Engines {
    pub fn new(person: &Person) -> Self {
        let paces = Arc::new(Paces::load(person.profile.folder.path(), person.profile.clock.clone()));
        let (profile, config, ledger) = (person.profile.clone(), person.config.clone(), person.ledger.clone());
        Self { profile, config, ledger, paces, sources: Mutex::default() }
    }

    /// Those that are switched on, in the order of the settings file. An engine whose settings are unchanged is kept,
    /// with its description or its index.
    pub fn sources(&self) -> Result<Vec<Arc<Source>>> {
        self.config.follow_file()?;
        let (mut sources, settings) = (self.sources.lock(), self.config.settings());
        let source = |wanted: &EngineSettings| {
            let kept = sources.iter().find(|source| source.settings == *wanted);
            kept.cloned().map_or_else(|| Source::new(wanted.clone(), &self.paces).map(Arc::new), Ok)
        };
        *sources =
            named_apart(&settings.engines).iter().filter(|engine| engine.enabled).map(source).collect::<Result<_>>()?;
        Ok(sources.clone())
    }

    /// A web page cannot link to a file, so the text of a local document is shown in Privet.
    pub fn read_document(&self, request: DocumentRequest) -> Result<DocumentView> {
        let (address, store) = (Address::parse(&request.url)?, &self.profile.store);
        if let Some(document) = self.sources()?.iter().find_map(|source| source.document(&address)) {
            return Ok(DocumentView { title: document.title, text: document.text });
        }
        let stored = store.pages(store.page_id(Fingerprint::of(&address))?.as_slice(), TextWanted::ALL)?.pop();
        // The text of a web page goes through `kept_text`, which hides what is private.
        let stored = stored
            .filter(|_| !address.is_web())
            .ok_or_else(|| Error::NotFound("Privet has no copy of this document".into()))?;
        Ok(DocumentView { title: stored.title, text: stored.text })
    }
}
