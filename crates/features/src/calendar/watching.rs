//! The list of watched pages and feeds, and when each is checked.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::{StreamExt, stream};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use privet_model::text::clip;
use privet_model::{Address, Fingerprint, SitePrivacy};
use privet_pages::feeds::subscriptions;
use privet_profile::backlog::Backlog;
use privet_profile::learning::Learner;
use privet_profile::ledger::Ledger;
use privet_profile::settings::Config;
use privet_profile::upkeep::{Change, Subscriber, Upkeep};
use privet_profile::{Error, Person, Profile, Result, blocking};
use privet_store::TextWanted;
use privet_store::calendar::{Wanted, WatchedSite};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Events;
use super::crawl::{BUSY, crawl};

const MOST_WATCHED: usize = 500;
const SITES_AT_ONCE: usize = 6;
/// In bytes, of an address in a message.
const LONGEST_QUOTE: usize = 100;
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
    /// A feed, the page where each crawl begins, or just the site's name.
    pub url: String,
    /// Follow the page's feed, and look for no events or changes.
    #[serde(default)]
    #[ts(optional, as = "Option<bool>")]
    pub only_feed: bool,
}

#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "WatchedSite")]
pub struct Watched {
    pub url: String,
    /// Empty until it has been checked.
    pub title: String,
    pub has_feed: bool,
    /// No events or changes are looked for.
    pub only_feed: bool,
    #[ts(type = "string | null")]
    pub checked: Option<Timestamp>,
    /// Why the last check ended early.
    pub trouble: Option<String>,
    pub private: bool,
}

fn parse_typed(typed: &str) -> Result<Address> {
    let typed = typed.trim();
    // Feed readers are handed addresses like feed://example.org/rss and feed:https://example.org/rss.
    let typed = typed.strip_prefix("feed:").map_or(typed, |rest| rest.trim_start_matches('/'));
    let whole = if typed.contains("://") { typed.into() } else { format!("https://{typed}") };
    let address = Address::parse_web(&whole).ok().filter(|address| address.search_terms().is_none());
    let refusal = || Error::invalid("this is not a site; write it like example.org or https://example.org/events");
    Ok(address.ok_or_else(refusal)?.as_spelled())
}

#[derive(Serialize, Deserialize, TS)]
pub struct FeedList {
    /// The text of an OPML file.
    pub opml: String,
}

#[derive(Serialize, Deserialize, TS)]
pub struct FeedsImported {
    pub added: usize,
    /// Those that were followed already.
    pub known: usize,
    /// Each address that was left out, with the reason.
    pub refused: Vec<String>,
}

/// What one robots.txt and one pace apply to.
fn origin(address: &Address) -> (String, String, Option<u16>) {
    (address.site().into(), address.url().scheme().into(), address.url().port())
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
        let mut listed = self.views(self.profile.store.watched_sites()?)?;
        listed.retain(|site| show_private || !site.private);
        Ok(listed)
    }

    fn views(&self, sites: Vec<WatchedSite>) -> Result<Vec<Watched>> {
        let ids: Vec<_> = sites.iter().map(|site| site.page).collect();
        self.backlog.classify_now(&ids)?;
        let stored = self.profile.store.pages(&ids, TextWanted::NONE)?;
        let mut titles: HashMap<_, _> = stored.into_iter().map(|page| (page.id, page.title)).collect();
        let (pages, now) = (self.profile.pages(), self.profile.now());
        let view = |site: WatchedSite| {
            let until = TimeZone::system().to_datetime(site.wait_until).strftime("%H:%M on %-d %B").to_string();
            let busy = (site.wait_until > now).then(|| format!("{BUSY}, and asked to be left alone until {until}"));
            Watched {
                title: titles.remove(&site.page).unwrap_or_default(),
                has_feed: site.feed.is_some(),
                only_feed: site.wanted == Wanted::OnlyFeed || site.is_feed(),
                url: site.url,
                checked: site.checked,
                trouble: busy.or(site.trouble),
                private: pages.hides(site.page),
            }
        };
        Ok(sites.into_iter().map(view).collect())
    }

    pub fn watch(&self, site: SiteToWatch) -> Result<Watched> {
        let address = parse_typed(&site.url)?;
        self.check_allowed(&address)?;
        let page = Fingerprint::of(&address.without_secrets());
        self.add(vec![address], if site.only_feed { Wanted::OnlyFeed } else { Wanted::Everything })?;
        let (page, mut sites) = (self.profile.store.page_id(page)?, self.profile.store.watched_sites()?);
        sites.retain(|site| Some(site.page) == page);
        self.views(sites)?.pop().ok_or_else(|| Error::invalid("this address was forgotten just now; add it again"))
    }

    pub fn import_feeds(&self, FeedList { opml }: FeedList) -> Result<FeedsImported> {
        let listed = subscriptions(&opml).map_err(|cause| Error::invalid(cause.to_string()))?;
        if listed.is_empty() {
            return Err(Error::invalid(
                "this file lists no feeds; export your subscriptions from your feed reader again",
            ));
        }
        let (mut addresses, mut refused, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for typed in listed {
            match parse_typed(&typed).and_then(|address| self.check_allowed(&address).map(|()| address)) {
                Ok(address) => addresses.extend(seen.insert(address.key()).then_some(address)),
                Err(cause) => refused.push(format!("{}: {cause}", clip(&typed, LONGEST_QUOTE))),
            }
        }
        let added = self.add(addresses, Wanted::OnlyFeed)?;
        Ok(FeedsImported { added, known: seen.len() - added, refused })
    }

    /// All or none. Gives how many are new.
    fn add(&self, addresses: Vec<Address>, wanted: Wanted) -> Result<usize> {
        let watched: HashSet<_> = self.watched()?.iter().map(|(address, _)| address.key()).collect();
        let new = addresses.iter().filter(|address| !watched.contains(&address.key())).count();
        if watched.len() + new > MOST_WATCHED {
            let total = watched.len() + new;
            return Err(Error::invalid(format!(
                "that would make {total} pages and feeds, and {MOST_WATCHED} can be watched at most; remove some first"
            )));
        }
        let with_row = |address: Address| Ok((self.learner.mention(&address, "", "")?, address));
        let rows = addresses.into_iter().map(with_row).collect::<Result<Vec<_>>>()?;
        self.profile.store.watch(&rows, wanted, self.profile.now())?;
        self.wake.notify_one();
        Ok(new)
    }

    /// The name of a site is enough if only one of its addresses is watched.
    pub fn unwatch(&self, site: SiteToWatch) -> Result<()> {
        let (named, watched) = (parse_typed(&site.url)?, self.watched()?);
        let is_on_site =
            |address: &Address| (address.site(), address.url().port()) == (named.site(), named.url().port());
        let mut found: Vec<_> = watched.iter().filter(|(address, _)| address.key() == named.key()).collect();
        if found.is_empty() && named.url().path() == "/" {
            found.extend(watched.iter().filter(|(address, _)| is_on_site(address)));
        }
        match found[..] {
            [] => Err(Error::NotFound("this address is not watched".into())),
            [(_, site)] => Ok(self.profile.store.stop_watching(site.page, self.profile.now())?),
            _ => Err(Error::invalid("several pages of this site are watched; give the whole address of one")),
        }
    }

    fn watched(&self) -> Result<Vec<(Address, WatchedSite)>> {
        let sites = self.profile.store.watched_sites()?.into_iter();
        Ok(sites.filter_map(|site| Some((Address::parse(&site.url).ok()?, site))).collect())
    }

    pub(super) fn check_allowed(&self, address: &Address) -> Result<()> {
        if self.profile.rules().secrets.privacy_of(address.site()) == Some(SitePrivacy::NeverLearn) {
            return Err(Error::invalid("Privet never learns from this site; take that rule off to watch it"));
        }
        Ok(())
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
                Ok(false) => woken.await,
                _ => drop(tokio::time::timeout(LOOK, woken).await),
            }
        }
    }

    /// Gives whether anything is watched, or waits to be dropped. A check that was under way when the user asked
    /// counts as theirs.
    async fn check(&self, asked: Option<Timestamp>) -> Result<bool> {
        let _alone = self.crawling.lock().await;
        let now = self.profile.now();
        let has_stopped = blocking(|| self.profile.store.drop_stopped(now - DAY))?;
        let mut sites = BTreeMap::<_, Vec<_>>::new();
        blocking(|| self.watched())?
            .into_iter()
            .for_each(|(address, site)| sites.entry(origin(&address)).or_default().push(site));
        let has_any = has_stopped || !sites.is_empty();
        let is_due = |site: &WatchedSite| {
            site.checked
                .is_none_or(|last| now.duration_since(last).abs() >= DAY || asked.is_some_and(|asked| last < asked))
        };
        sites.retain(|_, watches| watches.iter().any(is_due) && watches.iter().all(|site| site.wait_until <= now));
        if !sites.is_empty() {
            let due = sites.into_values().take_while(|_| !self.upkeep.is_closing());
            let crawls = stream::iter(due).map(|watches| crawl(self, watches)).buffer_unordered(SITES_AT_ONCE);
            crawls.collect::<Vec<_>>().await.into_iter().collect::<Result<()>>()?;
            blocking(|| self.events.recommendations.classify_feed_items())?;
        }
        Ok(has_any)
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
