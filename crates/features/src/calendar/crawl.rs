//! One day's crawl of a watched site.
//!
//! What is fetched, and in which order, follows from the site's own links and the user's public pages alone. Links are
//! followed whatever their topic: leaving some out would show the site the user's marks.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Duration;

use privet_model::{Address, Fingerprint, PageId, SitePrivacy};
use privet_outbound::{Client, Fetch, Fetched, OutboundError, Robots};
use privet_pages::Page;
use privet_pages::changes::difference;
use privet_pages::events::{Event, names_events};
use privet_profile::{Error, Result, blocking};
use privet_store::TextWanted;
use privet_store::calendar::{Crawled, Finder, WatchedSite};

use super::noting::Findings;
use super::{Watcher, day_of};

const MOST_PAGES: usize = 30;
const MOST_FAVOURITES: usize = 10;
const DEEPEST: u8 = 2;
/// A site that asks for long pauses has fewer pages fetched.
const MOST_WAITING: Duration = Duration::from_secs(10 * 60);
const LONGEST_RETRY: Duration = Duration::from_secs(30 * 24 * 3600);
/// More than one ordinary visit gives.
const FAVOURITE_STRENGTH: f32 = 1.1;
const FILES: &[&str] =
    &["pdf", "ics", "jpg", "jpeg", "png", "gif", "webp", "zip", "doc", "docx", "xlsx", "mp3", "mp4", "xml"];

struct Target {
    address: Address,
    /// Set where changes are followed.
    page: Option<PageId>,
    depth: u8,
}

struct Crawl<'a> {
    watcher: &'a Watcher,
    site: WatchedSite,
    start: Address,
    before: HashMap<Fingerprint, Crawled>,
}

/// What goes wrong with the site is noted beside it. An error is Privet's own.
pub(super) async fn crawl(watcher: &Watcher, mut site: WatchedSite) -> Result<()> {
    if watcher.profile.rules().unreadable {
        return Err(Error::failed("some marks could not be read; review them first"));
    }
    let (client, start) = (blocking(|| watcher.config.client())?.isolated(), Address::parse(&site.url)?);
    // Noted first, so that a crash cannot make Privet come back at every start.
    site.checked = Some(watcher.profile.now());
    let before = blocking(|| {
        watcher.profile.store.update_watched(&site).and_then(|()| watcher.profile.store.crawled(site.page))
    })?;
    let mut crawl = Crawl { watcher, site, start, before };
    crawl.site.trouble = crawl.run(&client).await.err().map(|error| match error {
        Error::Outbound(cause) => format!("The site {cause}"),
        other => other.to_string(),
    });
    crawl.site.checked = Some(watcher.profile.now());
    Ok(blocking(|| watcher.profile.store.update_watched(&crawl.site))?)
}

impl Crawl<'_> {
    async fn run(&mut self, client: &Client) -> Result<()> {
        let watcher = self.watcher;
        self.check_allowed()?;
        let reply = client.fetch_robots(&watcher.ledger.about(Some(self.site.page)), self.start.url()).await?;
        self.back_off(&reply)?;
        let robots = Robots::of(self.start.url(), &reply)?;
        if !robots.allows(self.start.url()) || robots.pause() > MOST_WAITING {
            return Err(Error::invalid("The site's robots.txt asks programs to stay away from this page"));
        }
        let most = MOST_PAGES.min(MOST_WAITING.div_duration_f32(robots.pause()) as usize);
        let mut ahead = VecDeque::from([Target { address: self.start.clone(), page: Some(self.site.page), depth: 0 }]);
        ahead.extend(blocking(|| self.favourites(&robots))?);
        let mut reached = HashSet::new();
        while let Some(target) = ahead.pop_front().filter(|_| reached.len() < most) {
            if watcher.upkeep.is_closing()
                || !blocking(|| watcher.profile.store.watched_sites())?.iter().any(|site| site.page == self.site.page)
            {
                return Ok(());
            }
            self.check_allowed()?;
            if self.is_still_wanted(&target) && reached.insert(Fingerprint::of(&target.address)) {
                let links = self.visit(client, &robots, &target).await?.into_iter();
                let links = links.filter(|link| target.depth < DEEPEST && robots.allows(link.url()));
                ahead.extend(links.map(|address| Target { address, page: None, depth: target.depth + 1 }));
            }
        }
        let gone = self.before.keys().copied().filter(|source| !reached.contains(source));
        Ok(blocking(|| watcher.profile.store.drop_crawled(self.site.page, gone, self.watcher.profile.now()))?)
    }

    fn check_allowed(&self) -> Result<()> {
        if self.watcher.profile.rules().secrets.privacy_of(self.start.site()) == Some(SitePrivacy::NeverLearn) {
            return Err(Error::invalid("Not checked: a rule says that Privet never learns from this site"));
        }
        Ok(())
    }

    /// The site's public pages that the user cares about most.
    fn favourites(&self, robots: &Robots) -> Result<Vec<Target>> {
        let ids = self.watcher.profile.store.pages_of_site(self.start.site())?;
        // Whether a click counts depends on its query's topics too.
        self.watcher.backlog.classify_all()?;
        let pages = self.watcher.profile.pages();
        let public = ids.iter().filter_map(|&id| pages.get(id)).filter(|page| page.is_public());
        let liked = public.filter(|page| page.strength >= FAVOURITE_STRENGTH);
        let mut liked: Vec<_> = liked.map(|page| (page.strength, page.facts.fingerprint, page.facts.id)).collect();
        drop(pages);
        liked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let stored =
            self.watcher.profile.store.pages(&liked.iter().map(|page| page.2).collect::<Vec<_>>(), TextWanted::NONE)?;
        let targets = stored.into_iter().filter_map(|page| {
            let address = Address::parse(&page.url).ok().filter(|address| robots.allows(address.url()))?;
            Some(Target { address, page: Some(page.id), depth: DEEPEST })
        });
        Ok(targets.take(MOST_FAVOURITES).collect())
    }

    /// The user may mark or forget a favourite while the crawl runs.
    fn is_still_wanted(&self, target: &Target) -> bool {
        let is_public = |page| self.watcher.profile.pages().get(page).is_some_and(|page| page.is_public());
        target.page.is_none_or(|page| page == self.site.page || is_public(page))
    }

    /// Gives the links to follow. Only the first page's failure, or a request to slow down, ends the crawl.
    async fn visit(&mut self, client: &Client, robots: &Robots, target: &Target) -> Result<Vec<Address>> {
        let source = Fingerprint::of(&target.address);
        // A page that has become a favourite is needed whole once.
        let before = self.before.get(&source).filter(|before| before.page == target.page).cloned().unwrap_or_default();
        let fetch = Fetch {
            etag: before.etag.clone(),
            last_modified: before.last_modified.clone(),
            ..Fetch::get(target.address.as_str())
        };
        let about = blocking(|| self.watcher.profile.store.page_id(source))?.unwrap_or(self.site.page);
        let reply = match client.crawl(&self.watcher.ledger.about(Some(about)), robots, fetch).await {
            Err(cause) if target.depth == 0 || matches!(cause, OutboundError::TimedOut) => return Err(cause.into()),
            Err(_) => return Ok(before.links),
            Ok(reply) => reply,
        };
        self.back_off(&reply)?;
        let is_html = reply.content_type.as_deref().is_none_or(|kind| kind.contains("html"));
        match reply.status {
            200 if is_html => blocking(|| self.read(target, &reply, before)),
            200 if target.depth == 0 => Err(Error::invalid("This address is not a web page")),
            status if status != 304 && target.depth == 0 => Err(OutboundError::Status(status).into()),
            404 | 410 => Ok(blocking(|| {
                self.watcher.profile.store.drop_crawled(
                    self.site.page,
                    [source].into_iter(),
                    self.watcher.profile.now(),
                )
            })
            .map(|()| Vec::new())?),
            _ => Ok(before.links),
        }
    }

    fn back_off(&mut self, reply: &Fetched) -> Result<()> {
        if !matches!(reply.status, 429 | 503) {
            return Ok(());
        }
        self.site.wait_until = self.watcher.profile.now() + reply.retry_after.unwrap_or_default().min(LONGEST_RETRY);
        Err(Error::failed("The site is busy, and is left alone for as long as it asked"))
    }

    fn read(&self, target: &Target, reply: &Fetched, before: Crawled) -> Result<Vec<Address>> {
        let (watcher, address, now) = (self.watcher, &target.address, self.watcher.profile.now());
        let page = match Page::parse(&reply.text(), Some(reply.url.as_str())) {
            Err(cause) if target.depth == 0 => return Err(Error::invalid(format!("Not read: {cause}"))),
            Err(_) => return Ok(Vec::new()),
            Ok(page) => page,
        };
        let (source, title, events) = (Fingerprint::of(address), page.title(), page.events(day_of(now)));
        let links = if target.depth < DEEPEST { self.links(&page, &events) } else { Vec::new() };
        let text = target.page.map(|_| page.into_steady_text(day_of(now)));
        if target.depth == 0 {
            // By its title alone, or one private event in a long list would hide the whole site.
            watcher.learner.mention(address, &title, "")?;
        }
        let findings = match self.may_store(source)? {
            true => Findings { title, events, text, old_text: before.text },
            false => Findings::default(),
        };
        // Once before the lock, since judging takes time, and once under it, in case of a forget meanwhile.
        let findings = watcher.events.sift(address, findings, self.site.since);
        let _deciding = watcher.profile.hold_rules();
        self.check_allowed()?;
        let findings = watcher.events.sift(address, findings, self.site.since);
        if !watcher.profile.rules().tombstones.forgot_page(source, address.site(), self.site.since) {
            watcher.events.keep_events(Finder { page: self.site.page, visit: None }, address, &findings)?;
        }
        let Findings { text, old_text, .. } = findings;
        let passages = old_text.zip(text.as_deref()).map(|(old, new)| difference(&old, new)).unwrap_or_default();
        let crawled = Crawled {
            page: target.page,
            etag: reply.etag.clone(),
            last_modified: reply.last_modified.clone(),
            links,
            text,
        };
        watcher.profile.store.set_crawled(self.site.page, source, &crawled, &passages, now)?;
        Ok(crawled.links)
    }

    /// Whether the page's words may be stored. Its links and entity tag always are, so that the site sees no difference.
    fn may_store(&self, source: Fingerprint) -> Result<bool> {
        if self.watcher.config.settings().privacy.store_private {
            return Ok(true);
        }
        let pages: Vec<_> = self.watcher.profile.store.page_id(source)?.into_iter().chain([self.site.page]).collect();
        self.watcher.backlog.classify_now(&pages)?;
        Ok(!pages.into_iter().any(|page| self.watcher.profile.pages().hides(page)))
    }

    /// Links that speak of events, then those of the page's upcoming events.
    fn links(&self, page: &Page, events: &[Event]) -> Vec<Address> {
        let (all, today) = (page.links(), day_of(self.watcher.profile.now()));
        let named = all
            .iter()
            .filter(|(link, text)| names_events(text) || names_events(link.url().path()))
            .map(|(link, _)| link);
        let upcoming = events.iter().filter(|event| event.last_day() >= today).filter_map(|event| event.link.as_ref());
        let links = named.chain(upcoming.filter(|link| all.iter().any(|(allowed, _)| allowed == *link)));
        let is_file = |link: &Address| {
            link.url().path().rsplit_once('.').is_some_and(|(_, ending)| FILES.contains(&&*ending.to_lowercase()))
        };
        let mut seen = HashSet::new();
        let links =
            links.filter(|link| link.site() == self.start.site() && !is_file(link)).map(Address::without_secrets);
        links.filter(|link| seen.insert(link.key())).take(MOST_PAGES).collect()
    }
}
