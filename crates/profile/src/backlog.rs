//! Gives the stored pages that wait for the classifier their topics.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use privet_classify::{Classifier, PageText, Priority};
use privet_model::{Address, Classification, PageId};
use privet_personalize::rerank::History;
use privet_store::{StoredPage, TextWanted};

use crate::encoder::Encoder;
use crate::evidence::Evidence;
use crate::profile::Lock;
use crate::upkeep::{Change, Subscriber, Upkeep};
use crate::{Profile, Result, blocking};

const BATCH: u32 = 256;
const BATCHES_OF_A_COMMAND: usize = 4;

pub struct Backlog {
    profile: Arc<Profile>,
    encoder: Arc<Encoder>,
    upkeep: Arc<Upkeep>,
    turn: Mutex<()>,
}

impl Backlog {
    pub(crate) fn new(profile: &Arc<Profile>, encoder: &Arc<Encoder>, upkeep: &Arc<Upkeep>) -> Self {
        Self { profile: profile.clone(), encoder: encoder.clone(), upkeep: upkeep.clone(), turn: Default::default() }
    }

    /// Classifies those of the pages that still wait. Call it before showing them, since any may turn out private.
    pub fn classify_now(&self, ids: &[PageId]) -> Result<()> {
        let pages = self.profile.pages();
        let waiting: Vec<_> =
            ids.iter().copied().filter(|&id| pages.get(id).is_some_and(|page| page.facts.pending)).collect();
        drop(pages);
        match (!waiting.is_empty()).then(|| self.encoder.classifier()).flatten() {
            Some(classifier) => self
                .classify(&classifier, &self.profile.store.pages(&waiting, TextWanted::ALL)?, Priority::Now)
                .map(drop),
            None => Ok(()),
        }
    }

    /// Classifies every page that waits, the newest first. Several callers take turns.
    pub fn classify_all(&self) -> Result<()> {
        while !self.upkeep.is_closing() && self.classify_next_batch()? > 0 {}
        Ok(())
    }

    /// For a search by a single command, which has no background to do it in: after an upgrade every page waits.
    pub fn catch_up_unless_resident(&self) -> Result<()> {
        for _ in (0..BATCHES_OF_A_COMMAND).filter(|_| !self.upkeep.is_resident()) {
            if self.classify_next_batch()? == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Gives the number of pages classified: none when all are done, or when there is no encoder.
    pub fn classify_next_batch(&self) -> Result<usize> {
        let _turn = self.turn.lock();
        let pages = self.profile.store.pending_pages(BATCH, TextWanted::ALL)?;
        let Some(classifier) = (!pages.is_empty()).then(|| self.encoder.classifier()).flatten() else { return Ok(0) };
        self.classify(&classifier, &pages, Priority::Background)
    }

    /// Gives the number of pages classified. If the encoder fails they go on waiting, as they do while there is none.
    fn classify(&self, classifier: &Classifier, pages: &[StoredPage], priority: Priority) -> Result<usize> {
        let texts = pages.iter().map(|page| (&*page.url, &*page.title, &*page.text));
        let Ok(classifications) = classify_stored(classifier, texts, priority) else {
            tracing::error!("the language model's file could not be read; start Privet again");
            return Ok(0);
        };
        self.keep(classifier, &pages.iter().zip(&classifications).collect::<Vec<_>>())?;
        Ok(pages.len())
    }

    pub fn keep(&self, classifier: &Classifier, classified: &[(&StoredPage, &Classification)]) -> Result<()> {
        let store = &self.profile.store;
        self.profile.commit(Lock::Shared, |_| {
            let rules = self.profile.rules();
            let withholder = rules.secrets.withholder(Some(classifier));
            // The user may have changed the encoder meanwhile, and two encoders' embeddings cannot be compared. One
            // that has failed may not have read the user's own topics.
            if classifier.has_failed() || store.meta::<String>("classifier")?.as_deref() != Some(classifier.version()) {
                return Ok(((), Change::Classified(Vec::new())));
            }
            store.save_classifications(classified, &withholder)?;
            Ok(((), Change::Classified(classified.iter().map(|(page, _)| page.id).collect())))
        })
    }
}

impl Subscriber for Backlog {
    /// A single command classifies only what it needs. The app steps aside for an import, which may bring newer pages.
    fn settle(&self) -> Result<()> {
        let upkeep = &self.upkeep;
        let may_work = || upkeep.is_resident() && !upkeep.is_closing() && !upkeep.is_deferred();
        while may_work() && self.classify_next_batch()? > 0 {}
        if may_work() {
            // So that the next search does not wait for it.
            Evidence { profile: &self.profile, snapshot: &self.profile.snapshot() }.long_term()?;
        }
        Ok(())
    }

    fn background(self: Arc<Self>) -> Option<BoxFuture<'static, ()>> {
        // So that the first search finds both ready.
        Some(Box::pin(async move { drop(blocking(|| (self.encoder.classifier(), self.profile.snapshot()))) }))
    }
}

/// Each page is an address, a title and a text. One whose address no longer parses is read by its words alone.
pub fn classify_stored<'a>(
    classifier: &Classifier,
    pages: impl Iterator<Item = (&'a str, &'a str, &'a str)>,
    priority: Priority,
) -> Result<Vec<Classification>> {
    let parse = |url, title, text| {
        Address::parse(url).unwrap_or_else(|_| Address::of_search(&Classifier::page_text(title, text)))
    };
    let pages: Vec<_> = pages.map(|(url, title, text)| (parse(url, title, text), title, text)).collect();
    Ok(classifier.classify_pages(
        &pages.iter().map(|(address, title, text)| PageText { address, title, text }).collect::<Vec<_>>(),
        priority,
    )?)
}
