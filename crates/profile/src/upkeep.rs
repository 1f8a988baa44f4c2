//! Tells subscribers of each change, and runs the work that follows it off the path of any search. Nothing here wakes
//! while nothing changes.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures_util::future::BoxFuture;
use parking_lot::{Mutex, RwLock};
use privet_model::{PageId, Redacted};
use tokio::sync::Notify;

use crate::{Result, blocking};

/// Changes come in runs, which one pass should cover.
const LULL: Duration = Duration::from_millis(250);
const RETRY: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    /// These pages have new visits or new words.
    Learned(Vec<PageId>),
    /// These pages have their topics now, so their standing may be another.
    Classified(Vec<PageId>),
    /// A mark, a rule or a correction changed, or visits turned private, so anything may be private now. The rows of
    /// these pages changed with it.
    Decided(Vec<PageId>),
    /// Learning was paused or resumed, or more is kept out. What was learned stands.
    Paused,
    /// Another classifier is in use, and every page waits for it.
    Unclassified,
    /// Pages or visits were erased or restored: whatever was computed from them must go.
    Replaced,
    Settings,
}

/// A part of Privet that follows the profile.
pub trait Subscriber: Send + Sync {
    /// Called once the change is saved and visible, before its caller goes on. The caller may hold its own locks.
    fn on_change(&self, _: &Change) {}

    /// Does the work that changes left due: shortly after them, at start, and before a command ends.
    fn settle(&self) -> Result<()> {
        Ok(())
    }

    /// Runs for as long as the app does, and not for a single command.
    fn background(self: Arc<Self>) -> Option<BoxFuture<'static, ()>> {
        None
    }
}

#[derive(Default)]
pub struct Upkeep {
    /// Weak, since each holds the upkeep.
    subscribers: RwLock<Vec<Weak<dyn Subscriber>>>,
    wake: Notify,
    is_due: AtomicBool,
    is_resident: AtomicBool,
    is_closing: AtomicBool,
    deferrals: AtomicUsize,
    settling: Mutex<()>,
    troubles: Mutex<BTreeMap<&'static str, String>>,
}

/// The background work waits until this is dropped.
pub struct Deferral<'a>(&'a Upkeep);

impl Drop for Deferral<'_> {
    fn drop(&mut self) {
        self.0.deferrals.fetch_sub(1, Ordering::AcqRel);
        self.0.request();
    }
}

impl Upkeep {
    /// Subscribers are told, and settled, in the order in which they subscribed.
    pub fn subscribe<T: Subscriber + 'static>(&self, subscriber: T) -> Arc<T> {
        let subscriber = Arc::new(subscriber);
        self.subscribers.write().push(Arc::<T>::downgrade(&subscriber));
        subscriber
    }

    fn subscribers(&self) -> Vec<Arc<dyn Subscriber>> {
        self.subscribers.read().iter().filter_map(Weak::upgrade).collect()
    }

    pub(crate) fn publish(&self, change: &Change) {
        self.subscribers().iter().for_each(|subscriber| subscriber.on_change(change));
        self.request();
    }

    /// For the app, as against a single command: keeps up from now on.
    pub fn start(self: &Arc<Self>) {
        self.is_resident.store(true, Ordering::Relaxed);
        self.subscribers().into_iter().filter_map(Subscriber::background).for_each(|work| drop(tokio::spawn(work)));
        self.request();
        tokio::spawn(self.clone().settle_forever());
    }

    async fn settle_forever(self: Arc<Self>) {
        while !self.is_closing() {
            self.wake.notified().await;
            tokio::time::sleep(LULL).await;
            if self.is_deferred() {
                continue;
            }
            let trouble = blocking(|| self.settle()).err();
            self.report_trouble("upkeep", trouble.as_ref().map(ToString::to_string));
            if trouble.is_some() {
                let _ = tokio::time::timeout(RETRY, self.wake.notified()).await;
                self.request();
            }
        }
    }

    /// Asks for a pass of [`Upkeep::settle`].
    pub fn request(&self) {
        self.is_due.store(true, Ordering::Release);
        self.wake.notify_one();
    }

    /// Brings each subscriber up to date with what has changed. One's failure does not hold up the others.
    pub fn settle(&self) -> Result<()> {
        let _alone = self.settling.lock();
        if !self.is_due.swap(false, Ordering::AcqRel) {
            return Ok(());
        }
        let outcomes: Vec<_> = self.subscribers().iter().map(|subscriber| subscriber.settle()).collect();
        outcomes.into_iter().collect()
    }

    /// For work such as an import, whose many changes are best followed up once, at its end.
    pub fn defer(&self) -> Deferral<'_> {
        self.deferrals.fetch_add(1, Ordering::AcqRel);
        Deferral(self)
    }

    pub fn is_deferred(&self) -> bool {
        self.deferrals.load(Ordering::Acquire) > 0
    }

    pub fn is_resident(&self) -> bool {
        self.is_resident.load(Ordering::Relaxed)
    }

    /// Asks long work to stop at its next safe point.
    pub fn begin_closing(&self) {
        self.is_closing.store(true, Ordering::Relaxed);
    }

    pub fn is_closing(&self) -> bool {
        self.is_closing.load(Ordering::Relaxed)
    }

    /// Shows what has gone wrong in the background, until the same source reports nothing.
    pub fn report_trouble(&self, source: &'static str, trouble: Option<String>) {
        let mut troubles = self.troubles.lock();
        let before = troubles.remove(source);
        if let Some(trouble) = trouble {
            if before.is_none() {
                tracing::warn!(source, trouble = %Redacted(&trouble), "background work failed");
            }
            troubles.insert(source, trouble);
        }
    }

    pub fn troubles(&self) -> Vec<String> {
        self.troubles.lock().values().cloned().collect()
    }
}
