//! The stored profile with all that is held in memory about it, and the one way to change it.

use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use privet_model::text::fold;
use privet_model::{Classification, Clock, Embedding, PageId, ReadPage, TopicId, Tree};
use privet_privacy::PublicPages;
use privet_store::{Store, StoreError};

use crate::catalog::{Catalog, Judged, Pages};
use crate::embeddings::Embeddings;
use crate::folder::HeldFolder;
use crate::rules::Rules;
use crate::snapshot::{Snapshot, Stamp};
use crate::upkeep::{Change, Subscriber, Upkeep};
use crate::{Error, Result};

pub struct Profile {
    pub tree: &'static Tree,
    /// For reading, and for the features' own tables. Pages, visits and rules change through [`Profile::commit`].
    pub store: Store,
    pub clock: Clock,
    upkeep: Arc<Upkeep>,
    rules: RwLock<Arc<Rules>>,
    /// Read-held by work that is only right under the rules that it began with; write-held while they change.
    deciding: RwLock<()>,
    catalog: Catalog,
    embeddings: Embeddings,
    snapshot: Mutex<Option<Arc<Snapshot>>>,
    // Last, so that the lock outlasts the files.
    pub folder: HeldFolder,
}

/// What may go on beside a commit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lock {
    /// For work that only adds to pages and visits. The rules stay as they are meanwhile.
    Shared,
    /// For work that changes the rules, or erases. Nothing is learned, hinted or shared meanwhile.
    Exclusive,
}

impl Profile {
    /// A damaged database is set aside, and a new one takes over its marks.
    pub(crate) fn open(folder: HeldFolder, clock: Clock, upkeep: &Arc<Upkeep>) -> Result<Self> {
        let tree = Tree::builtin();
        let load = || -> Result<_> {
            let (store, catalog) = (Store::open(folder.path(), tree, clock.now())?, Catalog::default());
            catalog.reload(&store, clock.now())?;
            store.credentials()?;
            Ok((Rules::load(&store, tree)?, catalog, store))
        };
        let (rules, catalog, store) = match load() {
            Err(Error::Store(StoreError::Damaged(_))) => {
                tracing::error!("the database is damaged, and is set aside");
                Store::set_aside(folder.path(), clock.now())?;
                load()?
            }
            outcome => outcome?,
        };
        Ok(Self {
            tree,
            store,
            clock,
            upkeep: upkeep.clone(),
            rules: RwLock::new(Arc::new(rules)),
            deciding: RwLock::default(),
            catalog,
            embeddings: Embeddings::default(),
            snapshot: Mutex::default(),
            folder,
        })
    }

    /// The one way to change pages, visits or rules. `work` writes to the store and says what it changed. Then what is
    /// held in memory follows, the next reader gets a new snapshot, and the subscribers are told.
    pub(crate) fn commit<T>(&self, lock: Lock, work: impl FnOnce(Timestamp) -> Result<(T, Change)>) -> Result<T> {
        let shared = (lock == Lock::Shared).then(|| self.hold_rules());
        let exclusive = (lock == Lock::Exclusive).then(|| self.deciding.write());
        let (outcome, change) = match work(self.now()) {
            Ok((value, change)) => (Ok(value), change),
            // A write that fails may follow some that did not.
            Err(error @ Error::Store(_)) => (Err(error), Change::Replaced),
            Err(error) => return Err(error),
        };
        let followed = self.follow(&change, lock);
        drop((shared, exclusive));
        self.upkeep.publish(&change);
        if matches!((&followed, &change), (Ok(true), Change::Learned(_) | Change::Classified(_))) {
            self.upkeep.publish(&Change::Decided(Vec::new()));
        }
        outcome.and_then(|value| followed.map(|_| value))
    }

    /// Gives whether something that could be shared has turned private or doubtful.
    fn follow(&self, change: &Change, lock: Lock) -> Result<bool> {
        let mut is_withdrawn = false;
        match change {
            Change::Learned(pages) | Change::Classified(pages) | Change::Decided(pages) => {
                self.embeddings.drop_changed(pages);
                is_withdrawn = self.catalog.refresh(&self.store, pages, &self.rules(), self.now())?;
            }
            Change::Unclassified | Change::Replaced => {
                self.embeddings.clear();
                self.catalog.reload(&self.store, self.now())?;
            }
            Change::Paused | Change::Settings => {}
        }
        // Last, so that new rules never meet old facts.
        if lock == Lock::Exclusive {
            *self.rules.write() = Arc::new(Rules::load(&self.store, self.tree)?);
        }
        Ok(is_withdrawn)
    }

    /// No mark, rule or forget comes in while this is held: for checking something against the rules and sending it.
    pub fn hold_rules(&self) -> RwLockReadGuard<'_, ()> {
        self.deciding.read_recursive()
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    pub fn rules(&self) -> Arc<Rules> {
        self.rules.read().clone()
    }

    pub fn is_paused(&self) -> bool {
        self.rules().paused_since.is_some()
    }

    pub fn pages(&self) -> Pages<'_> {
        self.catalog.under(self.rules(), self.now())
    }

    /// Never behind what has been committed: a stale one would make what is sent depend on timing.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        let mut kept = self.snapshot.lock();
        let stamp = Stamp { catalog_version: self.catalog.version(), day: self.now().as_second().div_euclid(86_400) };
        let pages = self.pages();
        kept.take_if(|snapshot| snapshot.stamp != stamp || !Arc::ptr_eq(&snapshot.rules, &pages.rules));
        kept.get_or_insert_with(|| Arc::new(Snapshot::build(self.tree, &pages, stamp))).clone()
    }

    /// One for each id. A page that is gone or not yet classified has none.
    pub(crate) fn embeddings(&self, ids: &[PageId]) -> Result<Vec<Option<Embedding>>> {
        self.embeddings.get(&self.store, ids)
    }

    /// In the order asked for, without those that are gone or not yet classified.
    pub fn evidence(&self, ids: &[PageId]) -> Result<Vec<ReadPage>> {
        let embeddings = self.embeddings(ids)?;
        let pages = self.pages();
        let read = ids.iter().zip(embeddings).filter_map(|(&id, embedding)| {
            let Judged { facts, judgement, strength, topics, suspects } = pages.get(id)?;
            let (topics, suspects) = (topics.into(), suspects.into());
            let classification = Classification {
                embedding: embedding?,
                topics,
                suspects,
                foreign: facts.foreign,
                ..Classification::default()
            };
            Some(ReadPage { id, classification, strength, standing: judgement.standing })
        });
        Ok(read.collect())
    }

    /// As [`Profile::evidence`], for a decision on what leaves.
    pub fn public_evidence(&self, ids: &[PageId]) -> Result<PublicPages> {
        Ok(PublicPages::among(self.evidence(ids)?, &self.rules().marks))
    }

    /// The paths of damaged databases.
    pub fn files_set_aside(&self) -> Result<Vec<String>> {
        Ok(self.store.files_set_aside()?.iter().map(|file| file.display().to_string()).collect())
    }

    /// Writes each topic's support into the database, for those who read it with other programs.
    pub(crate) fn save_supports(&self) -> Result<()> {
        let snapshot = self.snapshot();
        Ok(self.store.save_supports(|topic| snapshot.whole_support(topic))?)
    }

    pub fn find_topic(&self, typed: &str) -> Result<TopicId> {
        self.tree.find(typed).filter(|&topic| topic != TopicId::ROOT).ok_or_else(|| {
            let last = fold(typed.trim_matches(['/', ' ']).rsplit('/').next().unwrap_or_default());
            let alike =
                self.tree.topics().filter(|&topic| !last.is_empty() && fold(&self.tree[topic].name).contains(&last));
            let alike: Vec<_> = alike.take(5).map(|topic| self.tree[topic].path.as_str()).collect();
            let advice = if alike.is_empty() {
                "Choose one from the list of topics (`privet topics list`)".into()
            } else {
                format!("Did you mean: {}", alike.join(", "))
            };
            Error::invalid(format!("there is no topic “{}”. {advice}", privet_model::text::clip(typed, 200)))
        })
    }
}

impl Subscriber for Profile {
    fn settle(&self) -> Result<()> {
        let (indexed, saved) = (self.store.update_index(), self.save_supports());
        self.store.release_memory()?;
        saved.and(Ok(indexed?))
    }
}
