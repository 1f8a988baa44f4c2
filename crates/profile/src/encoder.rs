//! Fetches the encoder's files, and loads the classifier when it is first needed.

use std::sync::Arc;

use parking_lot::Mutex;
use privet_classify::{Classifier, Model};
use privet_model::message::aside;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::ledger::Ledger;
use crate::profile::Lock;
use crate::settings::Config;
use crate::upkeep::{Change, Upkeep};
use crate::{Error, Profile, Result, blocking};

pub struct Encoder {
    profile: Arc<Profile>,
    config: Arc<Config>,
    ledger: Arc<Ledger>,
    upkeep: Arc<Upkeep>,
    /// Held while loading, so that a search at launch waits for the classifier and does not go without.
    loaded: Mutex<Option<(Model, Arc<Classifier>)>>,
    /// A model's download under way, or its last failure.
    news: Mutex<Option<(Model, EncoderState)>>,
    fetching: tokio::sync::Mutex<()>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum EncoderState {
    Missing { bytes: u64 },
    Downloading { done: u64, bytes: u64 },
    Failed { message: String },
    Ready,
}

fn size(model: Model) -> u64 {
    model.files().iter().map(|file| file.bytes).sum()
}

impl Encoder {
    pub fn new(profile: &Arc<Profile>, config: &Arc<Config>, ledger: &Arc<Ledger>, upkeep: &Arc<Upkeep>) -> Self {
        Self {
            profile: profile.clone(),
            config: config.clone(),
            ledger: ledger.clone(),
            upkeep: upkeep.clone(),
            loaded: Default::default(),
            news: Default::default(),
            fetching: Default::default(),
        }
    }

    /// None until the files of the chosen encoder are there.
    pub fn classifier(&self) -> Option<Arc<Classifier>> {
        let model = self.config.settings().encoder;
        let mut loaded = self.loaded.lock();
        loaded.take_if(|(kept, classifier)| *kept != model || classifier.has_failed());
        if loaded.is_none() && model.is_in(&model.folder()) {
            let outcome = self.load_classifier(model);
            *self.news.lock() =
                outcome.as_ref().err().map(|error| (model, EncoderState::Failed { message: error.to_string() }));
            *loaded = outcome.ok().map(|classifier| (model, Arc::new(classifier)));
        }
        loaded.as_ref().map(|(_, classifier)| classifier.clone())
    }

    fn load_classifier(&self, model: Model) -> Result<Classifier> {
        let classifier = Classifier::load(&model.folder(), model, self.profile.tree)?;
        if self.profile.store.meta::<String>("classifier")?.as_deref() != Some(classifier.version()) {
            let store = &self.profile.store;
            self.profile
                .commit(Lock::Shared, |_| Ok((store.use_classifier(classifier.version())?, Change::Unclassified)))?;
        }
        // Pages may have come in while there was no encoder.
        self.upkeep.request();
        Ok(classifier)
    }

    pub fn required(&self) -> Result<Arc<Classifier>> {
        self.classifier().ok_or_else(|| match self.state() {
            EncoderState::Failed { message } => Error::Failed(message),
            _ => Error::invalid(
                "this needs the language model, which is not here yet. Download it under Settings › General (`privet encoder`)",
            ),
        })
    }

    pub fn is_ready(&self) -> bool {
        self.classifier().is_some()
    }

    pub fn state(&self) -> EncoderState {
        let model = self.config.settings().encoder;
        match self.news.lock().clone() {
            Some((about, news)) if about == model => news,
            _ if model.is_in(&model.folder()) => EncoderState::Ready,
            _ => EncoderState::Missing { bytes: size(model) },
        }
    }

    /// Downloads what is missing or damaged. It costs nothing when the encoder is there.
    pub async fn fetch(&self) -> Result<()> {
        let _alone = self.fetching.lock().await;
        if blocking(|| self.is_ready()) {
            return Ok(());
        }
        // The download counts as under way until the classifier has loaded, which takes seconds the first time.
        let model = self.config.settings().encoder;
        if let Err(error) = self.download(model).await {
            *self.news.lock() = Some((model, EncoderState::Failed { message: error.to_string() }));
            return Err(error);
        }
        self.upkeep.request();
        blocking(|| self.required().map(drop))
    }

    async fn download(&self, model: Model) -> Result<()> {
        let (client, ledger, folder) = (self.config.client()?, self.ledger.about(None), model.folder());
        let (bytes, mut before) = (size(model), 0);
        for file in model.files() {
            let progress =
                |done| *self.news.lock() = Some((model, EncoderState::Downloading { done: before + done, bytes }));
            progress(0);
            let outcome = client.download(&ledger, &file.url, &folder.join(file.name), file.sha256, progress).await;
            outcome.map_err(|cause| {
                Error::failed(format!(
                    "the language model could not be downloaded: its server {cause}{}",
                    aside(format!("to do it by hand, put {} into {}", file.url, folder.display()))
                ))
            })?;
            before += file.bytes;
        }
        Ok(())
    }
}
