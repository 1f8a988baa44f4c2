//! The list of watched sites, and when each is checked.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use jiff::{SignedDuration, Timestamp};
use privet_model::{Address, Fingerprint, SitePrivacy};
use privet_profile::backlog::Backlog;
use privet_profile::learning::Learner;
use privet_profile::ledger::Ledger;
use privet_profile::settings::Config;
use privet_profile::upkeep::{Change, Subscriber, Upkeep};
use privet_profile::{Error, Person, Profile, Result, blocking};
use privet_store::calendar::WatchedSite;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Events;
use super::crawl::crawl;

const MOST_SITES: usize = 50;
const DAY: SignedDuration = SignedDuration::from_hours(24);
/// A timer does not run while the machine sleeps, so the clock is looked at now and then.
const LOOK: Duration = Duration::from_secs(30 * 60);

pub struct Watcher {
    pub(super) profile: Arc<Profile>,
    pub(super) config: Arc<Config>,
    pub(super) backlog: Arc<Backlog>,
    pub(super) learner: Arc<Learner>,
    pub(super) ledger: Arc<Ledger>,
    pub(super) upkeep: Arc<Upkeep>,
    pub(super) events: Arc<Events>,
    wake: tokio::sync::Notify,
    crawling: tokio::sync::Mutex<()>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct SiteToWatch {
    /// The page where each crawl begins, or just the site's name.
    pub url: String,
}

#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "WatchedSite")]
pub struct Watched {
    pub url: String,
    #[ts(type = "string | null")]
    pub checked: Option<Timestamp>,
    /// Why the last check ended early.
    pub trouble: Option<String>,
    pub private: bool,
}

impl SiteToWatch {
    fn address(&self) -> Result<Address> {
        let typed = self.url.trim();
        let whole = if typed.contains("://") { typed.into() } else { format!("https://{typed}") };
        let address = Address::parse_web(&whole).ok().filter(|address| address.search_terms().is_none());
        Ok(address
            .ok_or_else(|| {
                Error::invalid("this is not a site; write it like example.org or https://example.org/events")
            })?
            .without_secrets())
    }
}

fn site_of(watched: &WatchedSite) -> Option<(String, Option<u16>)> {
    Address::parse(&watched.url).ok().map(|address| (address.site().into(), address.url().port()))
}

#[derive(Serialize, Deserialize, TS)]
pub struct SiteCheck {
    /// Leave out the sites that were checked in the last day.
    #[serde(default)]
    pub due_only: bool,
}

impl Watcher {
    pub fn new(person: &Person, events: &Arc<Events>) -> Self {
        Self {
            profile: person.profile.clone(),
            config: person.config.clone(),
            backlog: person.backlog.clone(),
            learner: person.learner.clone(),
            ledger: person.ledger.clone(),
            upkeep: person.upkeep.clone(),
            events: events.clone(),
            wake: Default::default(),
            crawling: Default::default(),
        }
    }

    pub fn list(&self, show_private: bool) -> Result<Vec<Watched>> {
        let sites = self.profile.store.watched_sites()?;
        self.backlog.classify_now(&sites.iter().map(|site| site.page).collect::<Vec<_>>())?;
        let pages = self.profile.pages();
        let view = |WatchedSite { page, url, checked, trouble, .. }| Watched {
            url,
            checked,
            trouble,
            private: pages.hides(page),
        };
        Ok(sites.into_iter().map(view).filter(|site| show_private || !site.private).collect())
    }

    /// A site has one first page, so that its caps hold: naming another replaces it.
    pub fn watch(&self, site: SiteToWatch) -> Result<()> {
        let address = site.address()?;
        if self.profile.rules().secrets.privacy_of(address.site()) == Some(SitePrivacy::NeverLearn) {
            return Err(Error::invalid("Privet never learns from this site; take that rule off to watch it"));
        }
        let wanted = Some((address.site().into(), address.url().port()));
        let (same, others): (Vec<_>, Vec<_>) =
            self.profile.store.watched_sites()?.into_iter().partition(|site| site_of(site) == wanted);
        if others.len() >= MOST_SITES {
            return Err(Error::invalid(format!("{MOST_SITES} sites can be watched at most; remove one first")));
        }
        let page = self.learner.mention(&address, "", "")?;
        same.iter()
            .filter(|site| site.url != address.as_str())
            .try_for_each(|site| self.profile.store.unwatch(site.page))?;
        self.profile.store.watch(page, &address, self.profile.now())?;
        self.wake.notify_one();
        Ok(())
    }

    pub fn unwatch(&self, site: SiteToWatch) -> Result<()> {
        let address = site.address()?;
        let (page, wanted) = (
            self.profile.store.page_id(Fingerprint::of(&address))?,
            Some((address.site().into(), address.url().port())),
        );
        let found = self
            .profile
            .store
            .watched_sites()?
            .into_iter()
            .find(|site| Some(site.page) == page || site_of(site) == wanted);
        Ok(self.profile.store.unwatch(found.ok_or_else(|| Error::NotFound("this site is not watched".into()))?.page)?)
    }

    /// A site that asked to be left alone for a while is left out in any case.
    pub async fn check_now(&self, SiteCheck { due_only }: SiteCheck) -> Result<()> {
        self.check((!due_only).then(|| self.profile.now())).await.map(drop)
    }

    async fn check_forever(self: Arc<Self>) {
        while !self.upkeep.is_closing() {
            let woken = self.wake.notified();
            let outcome = self.check(None).await;
            self.upkeep.report_trouble(
                "watching",
                outcome.as_ref().err().map(|error| format!("Watched sites were not checked: {error}")),
            );
            match outcome {
                Ok(0) => woken.await,
                _ => drop(tokio::time::timeout(LOOK, woken).await),
            }
        }
    }

    /// Gives the number of watched sites. A check that was under way when the user asked counts as theirs.
    async fn check(&self, asked: Option<Timestamp>) -> Result<usize> {
        let _alone = self.crawling.lock().await;
        let sites = blocking(|| self.profile.store.watched_sites())?;
        for site in &sites {
            let now = self.profile.now();
            let is_due = site.checked.is_none_or(|checked| {
                now.duration_since(checked).abs() >= DAY || asked.is_some_and(|asked| checked < asked)
            });
            if is_due && site.wait_until <= now && !self.upkeep.is_closing() {
                crawl(self, site.clone()).await?;
            }
        }
        Ok(sites.len())
    }
}

impl Subscriber for Watcher {
    fn on_change(&self, change: &Change) {
        if let Change::Replaced | Change::Settings = change {
            self.wake.notify_one();
        }
    }

    fn background(self: Arc<Self>) -> Option<BoxFuture<'static, ()>> {
        Some(Box::pin(self.check_forever()))
    }
}
