//! The list of engines as people see and change it. No key comes out of here.

use jiff::Timestamp;
use privet_outbound::{EngineKind, EngineSettings, FailureKind};
use privet_profile::{Error, Result, blocking};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Engines, Source};

#[derive(Serialize, TS)]
pub struct EngineList {
    /// In the order of the settings, those switched off included.
    engines: Vec<ListedEngine>,
    kinds: Vec<ListedKind>,
}

#[derive(Serialize, TS)]
struct ListedEngine {
    /// Holds until the engine is moved or changed.
    id: String,
    /// As in the results and the ledger.
    label: String,
    title: String,
    /// It covers the whole web.
    is_broad: bool,
    settings: EngineSettings,
    has_key: bool,
    gets_private_queries: bool,
    /// Without the user being asked.
    gets_hints: bool,
    #[ts(type = "string | null")]
    cooling_until: Option<Timestamp>,
}

#[derive(Serialize, TS)]
struct ListedKind {
    kind: EngineKind,
    title: &'static str,
    sees: &'static str,
    /// Missing if it takes no hint.
    trusted_by_default: Option<bool>,
    /// The settings that it cannot do without, and those that it can.
    needs: &'static [&'static str],
    takes: &'static [&'static str],
}

/// A new engine, or with `id` a changed one. Leave `key` out to keep it, and empty to remove it.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct EngineDraft {
    id: Option<String>,
    settings: EngineSettings,
}

#[derive(Deserialize, TS)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum EngineChange {
    Save { draft: Box<EngineDraft> },
    Move { id: String, to: usize },
    Remove { id: String },
}

#[derive(Serialize, TS)]
pub struct EngineTest {
    /// None when it works.
    failure: Option<FailureKind>,
    /// Results, or a folder's documents.
    found: usize,
    /// Reads on from the engine's name.
    message: String,
}

impl Engines {
    pub fn list(&self) -> Result<EngineList> {
        self.config.follow_file()?;
        let settings = self.config.settings();
        let first = |is_wanted: fn(&EngineSettings) -> bool| {
            settings.engines.iter().position(|engine| engine.enabled && is_wanted(engine))
        };
        let remote = settings.engines.iter().enumerate().filter(|(_, it)| it.enabled && it.kind != EngineKind::Local);
        let private = remote.min_by_key(|(_, engine)| self.paces.of(engine).lock().health(self.profile.now()));
        let (private, named) = (private.map(|(place, _)| place), named_apart(&settings.engines));
        let deciding = first(|engine| engine.kind != EngineKind::Local && engine.channel().is_some());
        let gets_hints = |place, engine: &EngineSettings| {
            let is_asked =
                engine.enabled && engine.channel().is_some() && (engine.is_trusted() || deciding == Some(place));
            is_asked && settings.sends_hints_to(engine) && settings.policy().budget > 0
        };
        let engines = settings.engines.iter().enumerate().map(|(place, engine)| ListedEngine {
            id: id_of(place, engine),
            label: named[place].label(),
            title: named[place].name.clone().unwrap_or_else(|| engine.kind.title().into()),
            is_broad: engine.kind.is_broad(),
            settings: engine.without_secrets(),
            has_key: engine.has_key(),
            gets_private_queries: private == Some(place),
            gets_hints: gets_hints(place, engine),
            cooling_until: self.paces.of(engine).lock().cooling_until(self.profile.now()),
        });
        let kinds = EngineKind::ALL.map(|kind| ListedKind {
            kind,
            title: kind.title(),
            sees: kind.sees(),
            trusted_by_default: kind.channel().map(|_| EngineSettings::of(kind).is_trusted()),
            needs: kind.needs(),
            takes: kind.takes(),
        });
        Ok(EngineList { engines: engines.collect(), kinds: kinds.into() })
    }

    pub fn change(&self, change: EngineChange) -> Result<EngineList> {
        self.config.update(|settings| {
            let engines = &mut settings.engines;
            match change {
                EngineChange::Save { draft } => match draft.read(engines)? {
                    (Some(place), engine) => engines[place] = engine,
                    (None, engine) => engines.push(engine),
                },
                EngineChange::Move { id, to } => {
                    let engine = engines.remove(place_of(&id, engines)?);
                    engines.insert(to.min(engines.len()), engine);
                }
                EngineChange::Remove { id } => drop(engines.remove(place_of(&id, engines)?)),
            }
            Ok(())
        })?;
        self.list()
    }

    /// Saves nothing, so that an engine can be tried before it is added. A cool-down holds for tests too.
    pub async fn test(&self, draft: EngineDraft) -> Result<EngineTest> {
        let client = blocking(|| self.config.client())?;
        let mut engines = self.config.settings().engines.clone();
        let (place, engine) = draft.read(&engines)?;
        let place = place.unwrap_or(engines.len());
        engines.truncate(place);
        engines.push(EngineSettings { enabled: true, ..engine });
        engines[place].check().map_err(Error::Invalid)?;
        let engine = named_apart(&engines).remove(place);
        Ok(match Source::new(engine, &self.paces)?.test(&client, &self.ledger.about(None)).await {
            Ok((found, message)) => EngineTest { failure: None, found, message },
            Err(failure) => EngineTest { failure: Some(failure.kind), found: 0, message: failure.message },
        })
    }
}

impl EngineDraft {
    fn read(self, engines: &[EngineSettings]) -> Result<(Option<usize>, EngineSettings)> {
        let Some(id) = self.id else { return Ok((None, self.settings.tidied())) };
        let place = place_of(&id, engines)?;
        Ok((Some(place), self.settings.edited_from(&engines[place]).map_err(Error::Invalid)?))
    }
}

/// More than the place, so that a window that shows an old list cannot change the wrong engine.
fn id_of(place: usize, engine: &EngineSettings) -> String {
    let shown = serde_json::to_vec(&engine.without_secrets()).unwrap_or_default();
    format!("{place}-{}", &blake3::hash(&shown).to_hex()[..8])
}

fn place_of(id: &str, engines: &[EngineSettings]) -> Result<usize> {
    let place = engines.iter().enumerate().position(|(place, engine)| id_of(place, engine) == id);
    place.ok_or_else(|| Error::NotFound("the list of engines has changed meanwhile; look at it again".into()))
}

/// The ledger and the results tell engines apart by their labels, so one that repeats an earlier label gets a number.
pub(super) fn named_apart(engines: &[EngineSettings]) -> Vec<EngineSettings> {
    let mut named = engines.to_vec();
    for place in 0..named.len() {
        let label = named[place].label();
        if named[..place].iter().any(|earlier| earlier.label() == label) {
            let mut names = (2..).map(|number| format!("{label} {number}"));
            named[place].name = names.find(|name| named.iter().all(|other| other.label() != *name));
        }
    }
    named
}
