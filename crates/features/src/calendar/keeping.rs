//! What is kept of a page or a feed that a crawl has fetched.
//!
//! The links to follow, the feed and the entity tag depend on the reply alone, so the site cannot tell what was kept.

use std::collections::HashSet;

use jiff::SignedDuration;
use privet_model::{Address, Fingerprint};
use privet_outbound::Fetched;
use privet_pages::Page;
use privet_pages::changes::difference;
use privet_pages::events::{Event, names_events};
use privet_pages::feeds::Feed;
use privet_pages::outage::is_wiped;
use privet_profile::{Error, Result};
use privet_store::calendar::{Crawled, Finder, Wanted, WatchedSite};
use privet_store::links::LinkSource;

use super::crawl::{MOST_PAGES, Role};
use super::noting::Findings;
use super::{Watcher, day_of};

/// A page that has lost all its text is believed after so long.
const LONGEST_OUTAGE: SignedDuration = SignedDuration::from_hours(2 * 24);
const FILES: &[&str] =
    &["pdf", "ics", "jpg", "jpeg", "png", "gif", "webp", "zip", "doc", "docx", "xlsx", "mp3", "mp4", "xml"];

pub(super) struct Keeper<'a> {
    pub watcher: &'a Watcher,
    pub site: &'a WatchedSite,
}

pub(super) struct Outcome {
    pub links: Vec<Address>,
    pub feed: Option<Address>,
    /// Something else has begun to stand in for the page.
    pub has_gone_out: bool,
}

impl Keeper<'_> {
    pub fn keep_page(&self, address: &Address, role: Role, reply: &Fetched, before: Crawled) -> Result<Outcome> {
        let (events, profile) = (&self.watcher.events, &self.watcher.profile);
        let (source, now) = (Fingerprint::of(address), profile.now());
        let page = Page::parse(&reply.text(), Some(reply.url.as_str()));
        let page = page.map_err(|cause| Error::invalid(format!("Not read: {cause}")))?;
        let (is_outage, feed) = (page.is_outage(), page.feed().map(|feed| feed.without_secrets()));
        // A page out on the web is not to send Privet to this machine or its network.
        let feed = feed.filter(|feed| feed.site() == address.site() || !(feed.is_personal() || feed.is_loopback()));
        if role == Role::Start && !(is_outage && before.text.is_some()) {
            // By its title alone, or one private event in a long list would hide the whole site.
            self.watcher.learner.mention(address, &page.title(), "")?;
        }
        if self.site.wanted == Wanted::OnlyFeed {
            return Ok(Outcome { links: Vec::new(), feed, has_gone_out: false });
        }

        let mut findings = Findings::of(&page, day_of(now));
        let links =
            role.of_links().map(|_| links_to_follow(&page, address, &findings.events, day_of(now))).unwrap_or_default();
        findings.is_whole = (findings.is_whole || !page.is_scripted()) && reply.url.path() == address.url().path();
        findings.text = before.page.map(|_| page.into_steady_text(day_of(now)));

        let is_recent = now.duration_since(before.out_since.unwrap_or(now)) < LONGEST_OUTAGE;
        let is_wiped = before.text.as_ref().zip(findings.text.as_ref()).is_some_and(|(old, new)| is_wiped(old, new));
        let is_out = is_outage || (is_wiped && is_recent && findings.events.is_empty());
        findings.old_text = before.text;
        if !self.may_store(source)? {
            findings = Findings::default();
        }
        // Once before the lock, since judging takes time, and once under it, in case of a forget meanwhile.
        let findings = events.sift(address, findings, self.site.since);
        let _deciding = profile.hold_rules();
        self.watcher.check_allowed(address)?;
        let findings = events.sift(address, findings, self.site.since);
        if !is_out && !profile.rules().tombstones.forgot_page(source, address.site(), self.site.since) {
            events.keep_events(self.finder(), address, &findings)?;
        }
        let Findings { text, old_text, .. } = findings;
        let passages =
            old_text.as_deref().zip(text.as_deref()).filter(|_| !is_out).map(|(old, new)| difference(old, new));
        // Links are not stored, so a page that has any is needed whole at each check.
        let validator = |value: &Option<String>| value.clone().filter(|_| links.is_empty());
        let crawled = Crawled {
            page: before.page,
            etag: validator(&reply.etag),
            last_modified: validator(&reply.last_modified),
            text: if is_out { old_text } else { text },
            out_since: is_out.then(|| before.out_since.unwrap_or(now)),
        };
        profile.store.set_crawled(self.site.page, source, &crawled, &passages.unwrap_or_default(), now)?;
        Ok(Outcome { links, feed, has_gone_out: is_out && is_recent })
    }

    pub fn keep_feed(&self, address: &Address, reply: &Fetched, feed: Feed) -> Result<()> {
        let (profile, source) = (&self.watcher.profile, Fingerprint::of(address));
        if address.as_str() == self.site.url {
            self.watcher.learner.mention(address, &feed.title, "")?;
        }
        if self.may_store(source)? {
            let recommendations = &self.watcher.events.recommendations;
            recommendations.keep_links(LinkSource::Feed(self.site.page), feed.items, self.site.since)?;
        }
        let crawled =
            Crawled { etag: reply.etag.clone(), last_modified: reply.last_modified.clone(), ..Crawled::default() };
        Ok(profile.store.set_crawled(self.site.page, source, &crawled, &[], profile.now())?)
    }

    /// Its text stays, in case it comes back. A page for members may answer 404 to a crawl alone.
    pub fn note_gone(&self, address: &Address, status: u16) -> Result<()> {
        self.watcher.events.keep_events(
            self.finder(),
            address,
            &Findings { is_whole: status == 410, ..Findings::default() },
        )
    }

    fn finder(&self) -> Finder {
        Finder { page: self.site.page, visit: None }
    }

    fn may_store(&self, source: Fingerprint) -> Result<bool> {
        if self.watcher.config.settings().privacy.store_private {
            return Ok(true);
        }
        let pages: Vec<_> = self.watcher.profile.store.page_id(source)?.into_iter().chain([self.site.page]).collect();
        self.watcher.backlog.classify_now(&pages)?;
        Ok(!pages.into_iter().any(|page| self.watcher.profile.pages().hides(page)))
    }
}

/// Links that speak of events, then those of the page's upcoming events.
fn links_to_follow(page: &Page, address: &Address, events: &[Event], today: jiff::civil::Date) -> Vec<Address> {
    let all = page.links();
    let named =
        all.iter().filter(|(link, text)| names_events(text) || names_events(link.url().path())).map(|(link, _)| link);
    let upcoming = events.iter().filter(|event| event.last_day() >= today).filter_map(|event| event.link.as_ref());
    let links = named.chain(upcoming.filter(|link| all.iter().any(|(allowed, _)| allowed == *link)));
    let is_file = |link: &Address| {
        link.url().path().rsplit_once('.').is_some_and(|(_, ending)| FILES.contains(&&*ending.to_lowercase()))
    };
    let mut seen = HashSet::from([address.key()]);
    let links = links.filter(|link| link.site() == address.site() && !is_file(link)).map(Address::without_secrets);
    links.filter(|link| seen.insert(link.key())).take(MOST_PAGES).collect()
}
