//! Checks each part of Privet, and says how to mend it.

use std::path::Path;

use futures_util::future::join_all;
use privet_classify::Model;
use privet_model::Tree;
use privet_profile::encoder::EncoderState;
use privet_profile::folder::{Claim, claim};
use privet_profile::settings::{FILE, PrivateRoute, Settings};
use privet_profile::{Error, Person, Result, blocking};
use privet_store::Store;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Privet;

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Checkup {
    pub findings: Vec<Finding>,
    /// The port that the app would open. None when the settings cannot be read.
    pub port: Option<u16>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Finding {
    pub part: String,
    pub health: Health,
    /// For a fault, what to do about it too.
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Sound,
    Faulty,
    /// Another fault is in the way.
    Unchecked,
}

impl Finding {
    pub fn of(part: &str, outcome: Result<String, impl ToString>) -> Self {
        let (health, message) = match outcome {
            Ok(message) => (Health::Sound, message),
            Err(fault) => (Health::Faulty, fault.to_string()),
        };
        Self { part: part.into(), health, message }
    }

    pub fn unchecked(part: &str, obstacle: &str) -> Self {
        Self {
            part: part.into(),
            health: Health::Unchecked,
            message: format!("not checked; mend the {obstacle} first"),
        }
    }
}

pub(crate) async fn checkup(privet: &Privet) -> Result<Checkup> {
    let Person { profile, config, encoder, ledger, upkeep, .. } = &privet.person;
    let database = blocking(|| database(&profile.store)).and_then(|sound| match profile.rules().unreadable {
        true => Err(Error::failed("the list of private topics cannot be read in full, so only plain queries are sent. Review it, or restore a backup")),
        false => Ok(sound),
    });
    let (mut checkup, settings) = examine(privet.folder(), database).await;
    if let (EncoderState::Failed { message }, Some(_)) = (encoder.state(), &settings) {
        checkup.findings.push(Finding::of("language model", Err(message)));
    }
    checkup.findings.extend(upkeep.troubles().into_iter().map(|trouble| Finding::of("background", Err(trouble))));
    // Settings that cannot be read may name a proxy, so then nothing is sent.
    let (Ok(sources), Ok(client)) = blocking(|| (privet.engines.sources(), config.client())) else {
        checkup.findings.push(Finding::unchecked("engines", "settings"));
        return Ok(checkup);
    };
    if sources.is_empty() {
        let fault = format!("none is switched on. Add one in the window, or under [[engines]] in {FILE}");
        checkup.findings.push(Finding::of("engines", Err(fault)));
    }
    let tests = sources.iter().map(|source| async {
        let outcome = source.test(&client, &ledger.about(None)).await;
        let outcome = outcome.map_err(|failure| failure.to_string()).and_then(|(found, words)| match found {
            0 => Err(format!("{words}, so it may be set up wrongly. Check it under Settings › Engines, or in {FILE}")),
            _ => Ok(words),
        });
        Finding::of(&format!("engine {}", source.settings.label()), outcome)
    });
    checkup.findings.extend(join_all(tests).await);
    Ok(checkup)
}

/// For a data folder that Privet cannot open, with the `cause` that it gave. Nothing is sent.
pub async fn checkup_unopened(folder: &Path, cause: String) -> Checkup {
    let database = blocking(|| match claim(folder)? {
        Claim::Held(held) => database(&Store::open(held.path(), Tree::builtin(), privet_model::Clock::system().now())?),
        _ => Err(Error::failed("another Privet holds it and does not answer. End that one, and try again")),
    });
    let (mut checkup, settings) = examine(folder, database).await;
    if checkup.findings.iter().all(|finding| !finding.message.contains(&cause)) {
        checkup.findings.push(Finding::of("start", Err(cause)));
    }
    checkup.findings.push(Finding::unchecked("engines", if settings.is_some() { "data folder" } else { "settings" }));
    checkup
}

async fn examine(folder: &Path, database: Result<String>) -> (Checkup, Option<Settings>) {
    let read = Settings::read(folder);
    let outcome = match &read {
        Ok(settings) => usable(settings, folder),
        Err(fault) => Err(format!("{fault}. Correct that, or move the file away to start from the defaults")),
    };
    let settings = read.ok();
    let model = settings.as_ref().map(|settings| settings.encoder).unwrap_or_default();
    let findings = vec![
        Finding::of("settings", outcome),
        Finding::of("database", database),
        Finding::of("language model", encoder(model).await),
    ];
    (Checkup { findings, port: settings.as_ref().map(|settings| settings.port) }, settings)
}

fn usable(settings: &Settings, folder: &Path) -> Result<String, String> {
    let file = folder.join(FILE);
    let read = if file.exists() { file.display().to_string() } else { format!("the defaults, as there is no {FILE}") };
    match settings.proxy().ok().flatten() {
        Some(proxy) => Ok(format!("{read}; requests go through {proxy:?}")),
        None if settings.privacy.private_queries == PrivateRoute::Proxy => {
            Err("private queries may go only through a proxy, and none is set. Set `proxy`, or another route".into())
        }
        None => Ok(read),
    }
}

fn database(store: &Store) -> Result<String> {
    store.check_integrity()?;
    match store.files_set_aside()?.first() {
        Some(file) => Err(Error::failed(format!(
            "a damaged one was set aside as {}. Bring the history back with `privet restore`, then delete that file",
            file.display()
        ))),
        None => Ok("passes SQLite's integrity check".into()),
    }
}

async fn encoder(model: Model) -> Result<String> {
    let folder = model.folder();
    for file in model.files() {
        let path = folder.join(file.name);
        let fault = match privet_outbound::has_checksum(&path, file.sha256).await? {
            true => continue,
            false if path.exists() => "is damaged. Delete it, and run",
            false => "is missing, so searches are not personalized. Run",
        };
        return Err(Error::failed(format!("{} {fault} `privet encoder`", path.display())));
    }
    Ok(format!("{} has the right checksums", folder.display()))
}
