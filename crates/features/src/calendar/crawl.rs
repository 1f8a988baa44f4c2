//! One day's crawl of a site, for all the addresses that are watched on it.
//!
//! What is fetched, and in which order, follows from the site's own links and the user's public pages alone. Links are
//! followed whatever their topic: leaving some out would show the site the user's marks.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Duration;

use jiff::Timestamp;
use privet_model::{Address, Fingerprint, PageId};
use privet_outbound::OutboundError::{Ledger, LeftSite, Status, TimedOut, TooLarge};
use privet_outbound::{Client, Fetch, Fetched, Robots};
use privet_pages::feeds::{Feed, FeedError};
use privet_profile::{Error, Result, blocking};
use privet_store::calendar::{Crawled, Wanted, WatchedSite};

use super::Watcher;
use super::keeping::{Keeper, Outcome};

pub(super) const MOST_PAGES: usize = 30;
pub(super) const BUSY: &str = "The site is busy";
const DEEPEST: u8 = 2;
/// A site that asks for long pauses has fewer pages fetched.
const MOST_WAITING: Duration = Duration::from_secs(10 * 60);
const LONGEST_RETRY: Duration = Duration::from_secs(30 * 24 * 3600);
/// A page that never changes is still read once in so many seconds: "every Monday" gives other days by then.
const REREAD: i64 = 14 * 86_400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The address that the user named.
    Start,
    Favourite(PageId),
    Linked {
        depth: u8,
    },
}

impl Role {
    /// That of the page's links, if they are followed.
    pub fn of_links(self) -> Option<Self> {
        match self {
            Self::Start => Some(Self::Linked { depth: 1 }),
            Self::Linked { depth } if depth < DEEPEST => Some(Self::Linked { depth: depth + 1 }),
            _ => None,
        }
    }
}

struct Watch {
    site: WatchedSite,
    start: Address,
    before: HashMap<Fingerprint, Crawled>,
    reached: HashSet<Fingerprint>,
    /// All of its pages are asked for without conditions.
    rereads: bool,
    /// Something else stands in for the named page. That rests on the text that was kept, so it changes no request.
    is_out: bool,
}

struct Crawl<'a> {
    watcher: &'a Watcher,
    client: Client,
    watches: Vec<Watch>,
    /// Each with the number of the watch that led to it.
    ahead: VecDeque<(usize, Address, Role)>,
    reached: HashSet<Fingerprint>,
    /// A page failed that may lead to others, so nothing can be said of those that were not reached.
    has_gaps: bool,
    wait_until: Option<Timestamp>,
}

/// What goes wrong with the site is noted beside its watches. An error is Privet's own.
pub(super) async fn crawl(watcher: &Watcher, mut sites: Vec<WatchedSite>) -> Result<()> {
    if watcher.profile.rules().unreadable {
        return Err(Error::failed("your list of private topics could not be read in full; review it first"));
    }
    let (store, now) = (&watcher.profile.store, watcher.profile.now());
    // The oldest watch follows the favourites, so a new one takes no baseline away.
    sites.sort_by_key(|site| site.since);
    let begin = |mut site: WatchedSite| {
        let rereads = site.checked.is_some_and(|last| last.as_second() / REREAD != now.as_second() / REREAD);
        // Noted first, so that a crash cannot make Privet come back at every start.
        (site.checked, site.trouble) = (Some(now), None);
        store.update_watched(&site)?;
        let (start, before) = (Address::parse(&site.url)?, store.crawled(site.page)?);
        Ok(Watch { site, start, before, reached: HashSet::new(), rereads, is_out: false })
    };
    let (client, watches) = blocking(|| {
        Ok::<_, Error>((watcher.config.client()?.isolated(), sites.into_iter().map(begin).collect::<Result<_>>()?))
    })?;
    let (ahead, reached) = Default::default();
    let mut crawl = Crawl { watcher, client, watches, ahead, reached, has_gaps: false, wait_until: None };
    let trouble = crawl.run().await.err().map(describe);
    for Watch { mut site, is_out, .. } in crawl.watches {
        let outage = is_out.then(|| "The page was empty or showed an error, so it was not compared".into());
        (site.checked, site.trouble) = (Some(watcher.profile.now()), trouble.clone().or(site.trouble).or(outage));
        site.wait_until = crawl.wait_until.unwrap_or(site.wait_until);
        blocking(|| store.update_watched(&site))?;
    }
    Ok(())
}

fn describe(error: Error) -> String {
    match error {
        Error::Outbound(cause) => format!("The site {cause}"),
        other => other.to_string(),
    }
}

impl Crawl<'_> {
    async fn run(&mut self) -> Result<()> {
        let Some(first) = self.watches.first().map(|watch| watch.start.clone()) else { return Ok(()) };
        let robots = self.robots(0, &first).await?;
        for at in 0..self.watches.len() {
            match self.begin(at, &robots).await {
                Err(error) if self.is_ended_by(&error) => return Err(error),
                outcome => self.watches[at].site.trouble = outcome.err().map(describe),
            }
        }
        let is_page = |watch: &Watch| watch.site.wanted == Wanted::Everything && !watch.site.is_feed();
        if let Some(at) = self.watches.iter().position(|watch| is_page(watch) && watch.site.trouble.is_none()) {
            for (page, address) in blocking(|| self.watcher.favourites(first.site(), &robots))?.into_iter().rev() {
                self.ahead.push_front((at, address, Role::Favourite(page)));
            }
        }
        // The named addresses count as one page.
        let most = MOST_PAGES.min(MOST_WAITING.div_duration_f32(robots.pause()) as usize);
        let most = (most + self.reached.len()).saturating_sub(1);
        while let Some((at, address, role)) = self.ahead.pop_front().filter(|_| self.reached.len() < most) {
            if self.is_due(at, &address, role)? && robots.allows(address.url()) {
                match self.visit(at, &robots, &address, role).await {
                    Err(error) if self.is_ended_by(&error) => return Err(error),
                    // These will be the same tomorrow.
                    Err(Error::Outbound(LeftSite | TooLarge(_) | Ledger(_) | Status(..500))) => {}
                    Err(Error::Outbound(_)) => self.has_gaps = true,
                    _ => {}
                }
            }
        }
        if self.watcher.upkeep.is_closing() { Ok(()) } else { blocking(|| self.finish()) }
    }

    fn is_ended_by(&self, error: &Error) -> bool {
        self.wait_until.is_some() || matches!(error, Error::Outbound(TimedOut) | Error::Store(_))
    }

    /// The user may stop a watch, or mark or forget a favourite, while the crawl runs.
    fn is_due(&self, at: usize, address: &Address, role: Role) -> Result<bool> {
        let profile = &self.watcher.profile;
        let is_public = |page| profile.pages().get(page).is_some_and(|page| page.is_public());
        Ok(!self.watcher.upkeep.is_closing()
            && !self.reached.contains(&Fingerprint::of(address))
            && !matches!(role, Role::Favourite(page) if !is_public(page))
            && blocking(|| profile.store.watched_sites())?.iter().any(|site| site.page == self.watches[at].site.page))
    }

    fn finish(&self) -> Result<()> {
        let (store, now) = (&self.watcher.profile.store, self.watcher.profile.now());
        for watch in self.watches.iter().filter(|watch| watch.site.trouble.is_none()) {
            store.keep_crawled(watch.site.page, &watch.reached, now)?;
            if !self.has_gaps {
                store.withdraw_unreached(watch.site.page, &self.reached)?;
            }
        }
        Ok(())
    }

    /// The named address, and its feed.
    async fn begin(&mut self, at: usize, robots: &Robots) -> Result<()> {
        let Watch { site, start, .. } = &self.watches[at];
        let (start, needs_page) = (start.clone(), site.wanted == Wanted::Everything || site.feed.is_none());
        if !self.is_due(at, &start, Role::Start)? {
            return Ok(());
        }
        if needs_page && !self.watches[at].site.is_feed() {
            self.visit(at, robots, &start, Role::Start).await?;
        }
        let site = &self.watches[at].site;
        let feed = match site.feed.as_deref().map(Address::parse).transpose()? {
            None if site.wanted == Wanted::OnlyFeed => {
                return Err(Error::invalid(
                    "This page names no feed. If the site has one, follow it by its own address",
                ));
            }
            Some(feed) if !self.watches[at].reached.contains(&Fingerprint::of(&feed)) => feed,
            _ => return Ok(()),
        };
        let elsewhere = if robots.covers(feed.url()) { None } else { Some(self.robots(at, &feed).await?) };
        let reply = self.fetch(at, elsewhere.as_ref().unwrap_or(robots), &feed, None).await?;
        match reply.status {
            200 => match Feed::parse(&reply.body, &reply.url) {
                Err(_) => Err(Error::invalid("The feed could not be read. What it listed before is kept")),
                Ok(items) => blocking(|| self.keeper(at).keep_feed(&feed, &reply, items)),
            },
            304 => Ok(()),
            status => {
                // The page may name another feed by now.
                let site = &mut self.watches[at].site;
                site.feed = site.feed.take().filter(|feed| *feed == site.url || !matches!(status, 404 | 410));
                Err(Status(status).into())
            }
        }
    }

    async fn visit(&mut self, at: usize, robots: &Robots, address: &Address, role: Role) -> Result<()> {
        let followed = match role {
            Role::Start => Some(self.watches[at].site.page),
            Role::Favourite(page) => Some(page),
            Role::Linked { .. } => None,
        };
        let reply = self.fetch(at, robots, address, followed).await?;
        match reply.status {
            200 => {}
            304 => return Ok(()),
            404 | 410 if role != Role::Start => return blocking(|| self.keeper(at).note_gone(address, reply.status)),
            status => return Err(Status(status).into()),
        }
        let is_html = reply.content_type.as_deref().is_none_or(|kind| kind.contains("html"));
        match if role == Role::Start { Feed::parse(&reply.body, &reply.url) } else { Err(FeedError::NotAFeed) } {
            Ok(feed) => {
                self.watches[at].site.feed = Some(self.watches[at].site.url.clone());
                return blocking(|| self.keeper(at).keep_feed(address, &reply, feed));
            }
            Err(cause) if !is_html => return Err(Error::invalid(format!("Not read: {cause}"))),
            Err(_) => {}
        }
        let before = self.watches[at].before.get(&Fingerprint::of(address)).filter(|before| before.page == followed);
        let before = Crawled { page: followed, ..before.cloned().unwrap_or_default() };
        let has_baseline = before.text.is_some();
        let Outcome { links, feed, has_gone_out } =
            blocking(|| self.keeper(at).keep_page(address, role, &reply, before))?;
        self.ahead.extend(
            role.of_links().into_iter().flat_map(|role| links.iter().map(move |link| (at, link.clone(), role))),
        );
        self.has_gaps |= has_gone_out;
        if role == Role::Start {
            self.watches[at].is_out = has_gone_out && has_baseline;
            self.watches[at].site.feed = feed.map(String::from);
        }
        Ok(())
    }

    async fn robots(&mut self, at: usize, address: &Address) -> Result<Robots> {
        self.watcher.check_allowed(address)?;
        let ledger = self.watcher.ledger.about(Some(self.watches[at].site.page));
        let reply = self.client.fetch_robots(&ledger, address.url()).await?;
        self.back_off(&reply)?;
        Ok(Robots::of(address.url(), &reply)?)
    }

    /// `followed` is the page under which its changes are followed.
    async fn fetch(
        &mut self,
        at: usize,
        robots: &Robots,
        address: &Address,
        followed: Option<PageId>,
    ) -> Result<Fetched> {
        self.watcher.check_allowed(address)?;
        if !robots.allows(address.url()) || robots.pause() > MOST_WAITING {
            return Err(Error::invalid("The site's robots.txt asks programs to stay away from this address"));
        }
        let (source, watch) = (Fingerprint::of(address), &mut self.watches[at]);
        self.reached.insert(source);
        watch.reached.insert(source);
        // A page that has become a favourite is needed whole once.
        let before = watch.before.get(&source).filter(|before| before.page == followed && !watch.rereads);
        let Crawled { etag, last_modified, .. } = before.cloned().unwrap_or_default();
        let about = blocking(|| self.watcher.profile.store.page_id(source))?.unwrap_or(watch.site.page);
        let fetch = Fetch { etag, last_modified, ..Fetch::get(address.as_str()) };
        let reply = self.client.crawl(&self.watcher.ledger.about(Some(about)), robots, fetch).await?;
        self.back_off(&reply)?;
        Ok(reply)
    }

    fn back_off(&mut self, reply: &Fetched) -> Result<()> {
        if !matches!(reply.status, 429 | 503) {
            return Ok(());
        }
        self.wait_until = Some(self.watcher.profile.now() + reply.retry_after.unwrap_or_default().min(LONGEST_RETRY));
        Err(Error::failed(BUSY))
    }

    fn keeper(&self, at: usize) -> Keeper<'_> {
        Keeper { watcher: self.watcher, site: &self.watches[at].site }
    }
}
