//! Turns what a page reports about itself into a visit. A page may lie, so all that it says is bounded.

use jiff::{SignedDuration, Timestamp};
use privet_model::{Address, Engagement, Fingerprint, SitePrivacy, Visit};
use privet_pages::document;
use privet_personalize::interest::{self, REMEMBERED, SECONDS_PER_TICK};
use privet_profile::Result;
use privet_profile::clicks::Hidden;
use privet_store::reading::MeasuredVisit;
use serde::Deserialize;
use ts_rs::TS;

use super::{FromPage, Tracker, Via};

/// A browser and the extension date one visit this far apart at most.
pub(crate) const ECHO: SignedDuration = SignedDuration::from_secs(20);
const DAY: SignedDuration = SignedDuration::from_hours(24);
/// Half an hour.
const MOST_TICKS: u32 = 360;
const MOST_SCROLLS_A_TICK: u32 = 13;
const MOST_LINKS: usize = 40;
/// For one site in a day. Private visits have a limit of their own, so that they never crowd out a public one.
const MOST_VISITS: usize = 300;
const MOST_PRIVATE_VISITS: usize = 2000;

/// A visit so far. Each report holds the totals.
#[derive(Deserialize, TS)]
pub struct Report {
    /// When the page was opened, in milliseconds since 1970.
    time: i64,
    engagement: Engagement,
    /// With the first report, and once more when the page has settled.
    content: Option<PageContent>,
}

#[derive(Deserialize, TS)]
struct PageContent {
    title: String,
    referrer: String,
    /// Without form fields, editors and code.
    html: String,
    links: Vec<PageLink>,
    signed_in: bool,
}

#[derive(Deserialize, TS)]
struct PageLink {
    url: String,
    text: String,
}

impl Tracker {
    /// The answer is the same whatever became of the report, since a page may read it.
    pub fn report(&self, FromPage { url, via, input }: FromPage<Report>) -> Result<()> {
        let time = Timestamp::from_millisecond(input.time).unwrap_or(Timestamp::MIN);
        let (address, now) = (self.profile.address_to_keep(&url, time)?, self.profile.now());
        let longest_open = if via == Via::Proxy { DAY } else { REMEMBERED };
        if !(now - longest_open..=now).contains(&time) || !self.is_elsewhere(&address) || self.profile.is_paused() {
            return Ok(());
        }
        let engagement = bounded(input.engagement, now.duration_since(time));

        let _alone = self.weighing.lock();
        let page = self.profile.store.page_id(Fingerprint::of(&address))?;
        let mut recent = self.profile.store.measured_between(time - REMEMBERED, now)?;
        let known = recent.extract_if(.., |other| (Some(other.visit.page), other.visit.time) == (page, time)).last();
        // Reading a page's text is work, which it gets at most once a tick.
        let ticks_before = known.as_ref().and_then(|known| known.visit.engagement).map_or(0, |before| before.ticks);
        let content = input.content.filter(|_| engagement.ticks > ticks_before);
        if known.is_none() && (content.is_none() || self.has_had_its_share(&address, time, &recent)) {
            return Ok(());
        }

        let mut visit = Visit { engagement: Some(engagement), ..Visit::new(address.clone(), time) };
        let mut words = known.as_ref().map_or(0, |known| known.words);
        visit.private = known.as_ref().is_some_and(|known| known.visit.private);
        if let Some(content) = &content {
            words = self.describe(&mut visit, content, via);
        }
        match self.clicks.hidden_by_click(&address, time).filter(|_| known.is_none() && visit.referrer.is_none()) {
            Some(Hidden::NoTrace) => return Ok(()),
            hidden => visit.private |= hidden.is_some(),
        }
        let circle = self.recommendations.circle_reading(&address)?;
        recent.retain(|other| other.visit.time < time);
        visit.interest = interest::interest(engagement, self.average_after(&recent, time, words, engagement, circle));

        let (has_text, is_private) = (!visit.text.is_empty(), visit.private);
        if let Some(page) = page.filter(|_| known.is_none() && self.profile.rules().may_learn_from(&address, time)) {
            self.learner.drop_echo(page, time - ECHO, time + ECHO, is_private)?;
        }
        if let Some(MeasuredVisit { visit: earlier, .. }) = known.filter(|known| is_private && !known.visit.private) {
            self.learner.make_private(earlier)?;
        }
        let Some(page) = self.learner.learn(vec![visit])?[0].page() else { return Ok(()) };
        self.profile.store.measure(page, time, words, circle)?;
        self.reweigh_soon(time);
        if let Some(content) = content.filter(|_| has_text && !is_private) {
            self.events.note(&address, time, &content.html)?;
            let link = |link: PageLink| Some((Address::parse_web(&link.url).ok()?, link.text));
            self.recommendations.note_links(page, time, content.links.into_iter().take(MOST_LINKS).filter_map(link))?;
        }
        Ok(())
    }

    /// On the web, and not one of Privet's own pages.
    pub(super) fn is_elsewhere(&self, address: &Address) -> bool {
        let is_own = address.is_loopback() && address.url().port() == Some(self.profile.folder.port());
        address.is_web() && !is_own
    }

    fn has_had_its_share(&self, address: &Address, time: Timestamp, recent: &[MeasuredVisit]) -> bool {
        // A listed site has any number of subdomains.
        let settings = self.config.settings();
        let listed = settings.browser.sites.iter().filter(|site| site.covers(address.site()));
        let listed = listed.min_by_key(|site| site.as_str().len());
        let is_its = |other: &&MeasuredVisit| {
            other.visit.time.duration_since(time).abs() < DAY
                && listed.map_or(other.site == address.site(), |site| site.covers(&other.site))
        };
        let pages = self.profile.pages();
        let (private, others): (Vec<_>, Vec<_>) =
            recent.iter().filter(is_its).partition(|other| pages.is_private_visit(&other.visit));
        others.len() >= MOST_VISITS || private.len() >= MOST_PRIVATE_VISITS
    }

    /// Gives the number of words in the main text.
    fn describe(&self, visit: &mut Visit, content: &PageContent, via: Via) -> u32 {
        let (address, site) = (&visit.address, visit.address.site());
        // A page past the parser's limits is still known by its title.
        let text = document::from_html(&content.html, Some(address.as_str())).unwrap_or_default().text;
        let words = text.split_whitespace().count() as u32;
        let is_ordinary = self.profile.rules().secrets.privacy_of(site) == Some(SitePrivacy::Ordinary);
        let is_signed_in = !is_ordinary && (content.signed_in || address.is_personal());
        if !is_signed_in || self.config.settings().browser.full_text.iter().any(|asked| asked.covers(site)) {
            visit.text = text;
        }
        // Where a page can forge the referrer, it could claim to be the chosen result of any search.
        let is_credible =
            |referrer: &Address| self.is_elsewhere(referrer) && (via == Via::Extension || referrer.site() == site);
        visit.referrer = Address::parse_web(&content.referrer).ok().filter(is_credible);
        visit.private |= content.signed_in && !is_ordinary;
        visit.title.clone_from(&content.title);
        words
    }
}

fn bounded(claimed: Engagement, open: SignedDuration) -> Engagement {
    let possible = u32::try_from(open.as_secs()).unwrap_or(u32::MAX) / SECONDS_PER_TICK + 1;
    let ticks = claimed.ticks.min(possible).min(MOST_TICKS);
    Engagement { ticks, scrolls: claimed.scrolls.min(ticks * MOST_SCROLLS_A_TICK), copied: claimed.copied }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_not_read_for_longer_than_it_was_open() {
        let claimed = Engagement { ticks: u32::MAX, scrolls: u32::MAX, copied: true };
        assert_eq!(bounded(claimed, SignedDuration::from_secs(12)), Engagement { ticks: 3, scrolls: 39, copied: true });
        assert_eq!(bounded(claimed, DAY).ticks, MOST_TICKS);
    }
}
