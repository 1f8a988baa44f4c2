//! Builds a recommender when it is first needed, keeps it up with each visit, and drops it when it lies idle.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use parking_lot::Mutex;
use privet_classify::{Classifier, Priority};
use privet_model::{Classification, Fingerprint, PageId};
use privet_personalize::recommend::{Node, Recommender};
use privet_personalize::rerank::Appeal;
use privet_profile::backlog::classify_stored;
use privet_profile::catalog::Pages;
use privet_profile::upkeep::Change;
use privet_profile::{Result, blocking};
use privet_store::StoredVisit;
use privet_store::sealed::Entry;
use tokio::sync::Notify;

use super::Recommendations;
use crate::circles::step;

const IDLE: Duration = Duration::from_secs(300);
/// Interest is measured after a visit began, and only a new model takes that in.
const OLDEST: Duration = Duration::from_secs(3600);
const FOLDER_CHECK: Duration = Duration::from_secs(10);
/// After changes to more pages than this, starting again is cheaper.
const MOST_CHANGED: usize = 64;
const BATCH: u32 = 4096;

/// Which visits a model learns from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sight {
    Public,
    Whole,
}

impl Sight {
    pub fn all(show_private: bool) -> &'static [Self] {
        if show_private { &[Self::Public, Self::Whole] } else { &[Self::Public] }
    }

    /// A page that waits for the classifier may yet turn out private.
    pub fn admits(self, pages: &Pages, id: PageId) -> bool {
        pages.get(id).is_some_and(|page| match self {
            Self::Public => page.is_cleared(),
            Self::Whole => !page.facts.pending,
        })
    }

    pub fn admits_visit(self, pages: &Pages, visit: &StoredVisit) -> bool {
        self.admits(pages, visit.page) && (self == Self::Whole || !pages.is_private_visit(visit))
    }
}

#[derive(Default)]
pub(crate) struct Models {
    slots: [Slot; 2],
    /// Rises when models cannot be brought up to date.
    epoch: AtomicU64,
    used: Notify,
}

#[derive(Default)]
struct Slot {
    model: Mutex<Option<Model>>,
    changed: Mutex<HashSet<PageId>>,
}

impl Models {
    pub(super) fn note(&self, change: &Change) {
        match change {
            Change::Learned(pages) | Change::Classified(pages) => self.slots.iter().for_each(|slot| {
                let mut changed = slot.changed.lock();
                let room = (MOST_CHANGED + 1).saturating_sub(changed.len());
                let new: Vec<_> = pages.iter().filter(|page| !changed.contains(page)).take(room).copied().collect();
                changed.extend(new);
            }),
            Change::Decided(_) | Change::Unclassified | Change::Replaced | Change::Settings => {
                self.epoch.fetch_add(1, Ordering::AcqRel);
            }
            Change::Paused => {}
        }
    }

    pub(super) async fn drop_when_idle(&self) {
        loop {
            self.used.notified().await;
            while tokio::time::timeout(IDLE, self.used.notified()).await.is_ok() {}
            blocking(|| self.slots.iter().for_each(|slot| *slot.model.lock() = None));
        }
    }
}

pub(super) struct Model {
    pub sight: Sight,
    pub recommender: Recommender,
    /// Of pages that are known by their title or address alone.
    pub classifications: HashMap<Fingerprint, Classification>,
    /// The ranking model's scores for new pages, and how many pages the history had when the first was given.
    pub appeals: HashMap<Fingerprint, Appeal>,
    appeals_since: usize,
    scanned: HashMap<PageId, Scanned>,
    last_visit: Option<(Timestamp, PageId)>,
    epoch: u64,
    built: Instant,
    /// The members' files, and when that was last confirmed.
    files: (Vec<Entry>, Instant),
}

/// What was made of a page or a query, by which a later change to it is noticed.
struct Scanned {
    visits: u32,
    admitted: bool,
    node: Option<Node>,
}

impl Recommendations {
    /// The model is never behind what has been learned and decided. The caller holds no lock.
    pub(super) fn with_model<T>(&self, sight: Sight, work: impl FnOnce(&mut Model) -> Result<T>) -> Result<T> {
        let models = &self.models;
        let slot = &models.slots[sight as usize];
        models.used.notify_one();
        // Loading another encoder makes every page wait again.
        self.encoder.classifier();
        let mut kept = slot.model.lock();
        let changed = Vec::from_iter(std::mem::take(&mut *slot.changed.lock()));
        let epoch = models.epoch.load(Ordering::Acquire) + self.circles.version();
        let usable = |model: &Model| model.epoch == epoch && model.built.elapsed() < OLDEST;
        let caught_up = match kept.take().filter(|model| usable(model) && changed.len() <= MOST_CHANGED) {
            Some(mut model) => model.catch_up(self, &changed)?.then_some(model),
            None => None,
        };
        work(kept.insert(caught_up.map_or_else(|| Model::build(self, sight, epoch), Ok)?))
    }
}

impl Model {
    fn build(owner: &Recommendations, sight: Sight, epoch: u64) -> Result<Self> {
        let mut model = Self {
            sight,
            recommender: Recommender::new(owner.profile.tree, latest_visit(owner, sight)?),
            classifications: HashMap::new(),
            appeals: HashMap::new(),
            appeals_since: 0,
            scanned: HashMap::new(),
            last_visit: None,
            epoch,
            built: Instant::now(),
            files: (owner.circles.members_files()?, Instant::now()),
        };
        model.learn_new_visits(owner)?;
        owner.circles.add_members(&mut model.recommender, sight == Sight::Whole)?;
        model.load_embeddings(owner)?;
        model.appeals_since = model.recommender.page_count();
        Ok(model)
    }

    /// Returns false if more has happened than new visits at the end of the history.
    fn catch_up(&mut self, owner: &Recommendations, changed: &[PageId]) -> Result<bool> {
        if self.files.1.elapsed() > FOLDER_CHECK {
            if self.files.0 != owner.circles.members_files()? {
                return Ok(false);
            }
            self.files.1 = Instant::now();
        }
        if changed.is_empty() {
            return Ok(true);
        }
        owner.backlog.classify_now(changed)?;
        self.learn_new_visits(owner)?;
        self.load_embeddings(owner)?;
        // A few more pages change little in a long history.
        let admitted = self.recommender.page_count();
        if admitted > self.appeals_since + self.appeals_since / 20 {
            (self.appeals, self.appeals_since) = (HashMap::new(), admitted);
        }
        let pages = owner.profile.pages();
        Ok(changed.iter().all(|&id| {
            let visits = pages.get(id).map_or(0, |page| page.facts.visit_count);
            let unchanged = |seen: &Scanned| seen.visits == visits && seen.admitted == self.sight.admits(&pages, id);
            self.scanned.get(&id).map_or(visits == 0, unchanged)
        }))
    }

    fn learn_new_visits(&mut self, owner: &Recommendations) -> Result<()> {
        loop {
            let mut visits = owner.profile.store.visits_after(self.last_visit, BATCH)?;
            // Visits that a wrong clock dated ahead would put all real ones in the past.
            let now = owner.profile.now();
            visits.retain(|visit| visit.time <= now);
            let Some(last) = visits.last() else { return Ok(()) };
            self.last_visit = Some((last.time, last.page));
            self.add_pages(owner, &visits)?;

            let (pages, mut steps) = (owner.profile.pages(), Vec::new());
            for visit in &visits {
                self.scanned.entry(visit.page).and_modify(|seen| seen.visits += 1);
                if self.sight.admits_visit(&pages, visit) {
                    steps.extend(step(visit, |page| self.scanned.get(&page)?.node));
                }
            }
            drop(pages);
            self.recommender.learn(&steps);
        }
    }

    fn add_pages(&mut self, owner: &Recommendations, visits: &[StoredVisit]) -> Result<()> {
        let new: Vec<_> = visits.iter().map(|visit| visit.page).filter(|id| !self.scanned.contains_key(id)).collect();
        let sites = owner.profile.store.sites_of(&new)?;
        let pages = owner.profile.pages();
        for (id, site) in new.into_iter().zip(sites) {
            let admitted = self.sight.admits(&pages, id);
            let on_the_web = pages.get(id).filter(|page| admitted && !page.facts.is_query && !site.is_empty());
            let node = on_the_web.map(|page| {
                self.recommender.add_page(page.facts.fingerprint, &site, page.topics.first().map(|best| best.topic))
            });
            self.scanned.insert(id, Scanned { visits: 0, admitted, node });
        }
        Ok(())
    }

    /// Reads the titles of pages that only other members know. Returns whether more are left.
    pub fn read_labels(&mut self, classifier: &Classifier, most: usize) -> bool {
        let labelled = self.recommender.lacking_embeddings().into_iter().filter_map(|node| {
            let label = self.recommender.label(node)?;
            Some((node, (&*label.url, &*label.title, "")))
        });
        let (nodes, texts): (Vec<_>, Vec<_>) = labelled.take(most).unzip();
        let Ok(classifications) = classify_stored(classifier, texts.into_iter(), Priority::Now) else { return false };
        nodes
            .iter()
            .zip(classifications)
            .for_each(|(&node, classification)| self.recommender.set_embedding(node, classification.embedding));
        nodes.len() == most
    }

    fn load_embeddings(&mut self, owner: &Recommendations) -> Result<()> {
        let nodes = self.recommender.lacking_embeddings();
        let pages: Vec<_> = nodes.iter().map(|&node| self.recommender.page(node).fingerprint).collect();
        for (node, embedding) in nodes.into_iter().zip(owner.profile.store.embeddings_of(&pages)?) {
            embedding.into_iter().for_each(|embedding| self.recommender.set_embedding(node, embedding));
        }
        Ok(())
    }
}

fn latest_visit(owner: &Recommendations, sight: Sight) -> Result<Timestamp> {
    let now = owner.profile.now();
    let mut before = (now, PageId(u32::MAX));
    loop {
        let visits = owner.profile.store.visits_before(Some(before), BATCH / 16)?;
        let pages = owner.profile.pages();
        match (visits.iter().find(|visit| sight.admits_visit(&pages, visit)), visits.last()) {
            (Some(latest), _) => return Ok(latest.time),
            (None, Some(oldest)) => before = (oldest.time, oldest.page),
            (None, None) => return Ok(now),
        }
    }
}
