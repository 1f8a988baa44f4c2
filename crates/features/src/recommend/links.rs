//! Keeps and classifies the items of feeds and the links in read pages: the new pages that can be recommended.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use privet_classify::Priority;
use privet_model::{Address, Fingerprint, PageId, SitePrivacy};
use privet_pages::feeds::Item;
use privet_personalize::interest::CLOSE_INTEREST;
use privet_profile::Result;
use privet_profile::backlog::classify_stored;
use privet_store::Excerpt;
use privet_store::links::{Link, LinkSource};

use super::Recommendations;

/// In words. Shorter text, such as "this post", says too little of its page unless the address bears it out.
const SHORTEST_LINK_TEXT: usize = 3;
/// Of one page, for whether it was read closely.
const MOST_VISITS: u32 = 20;
/// The newest links that are ranked for one list.
const MOST_RANKED: usize = 1000;
/// What the encoder reads before an answer is shown.
const READ_AT_ONCE: usize = 64;

impl Recommendations {
    /// The links in the main text of a page that was learned, each with its text.
    pub fn note_links(
        &self,
        page: PageId,
        time: Timestamp,
        links: impl Iterator<Item = (Address, String)>,
    ) -> Result<()> {
        let item = |(address, text): (Address, String)| {
            Some(Item { title: title_of(&address, text)?, address, summary: String::new(), published: None })
        };
        self.keep_links(LinkSource::Page(page), links.filter_map(item).collect(), time)
    }

    /// Leaves out what was forgotten `since`, and private links if those are not to be stored.
    pub(crate) fn keep_links(&self, source: LinkSource, mut items: Vec<Item>, since: Timestamp) -> Result<()> {
        items.iter_mut().for_each(|item| item.address = item.address.without_secrets());
        items.retain(|Item { address, .. }| address.search_terms().is_none() && !address.is_advertisement());
        if items.is_empty() {
            return Ok(());
        }
        let excerpts: Vec<_> = items.iter().map(Excerpt::of_item).collect();
        // Once before the lock, since judging takes time, and once under it, in case of a forget meanwhile.
        self.excerpts.unwanted(&excerpts, since);
        let _deciding = self.profile.hold_rules();
        let (rules, mut unwanted) = (self.profile.rules(), self.excerpts.unwanted(&excerpts, since).into_iter());
        items.retain(|item| {
            unwanted.next() == Some(false)
                && rules.secrets.privacy_of(item.address.site()) != Some(SitePrivacy::NeverLearn)
        });
        Ok(self.profile.store.add_links(source, &items, self.profile.now())?)
    }

    /// So that no list has to wait for the encoder after a check.
    pub(crate) fn classify_feed_items(&self) -> Result<()> {
        let mut links = self.profile.store.links()?;
        links.retain(|link| matches!(link.source, LinkSource::Feed(_)) && !link.is_visited);
        links.truncate(MOST_RANKED);
        while !self.upkeep.is_closing() && self.classify(&mut links, Priority::Background)? {}
        Ok(())
    }

    /// The links of one page, in its order.
    pub(super) fn links_on(&self, page: PageId) -> Result<Vec<Link>> {
        let mut links = self.profile.store.links_of(LinkSource::Page(page))?;
        links.truncate(READ_AT_ONCE);
        self.classify(&mut links, Priority::Now)?;
        Ok(links)
    }

    /// Unvisited links from feeds and closely read pages, and those that were dismissed. Also gives whether some are
    /// still unclassified.
    pub(super) fn fresh_links(&self, dismissed: &HashSet<Fingerprint>) -> Result<(Vec<Link>, bool)> {
        let mut links = self.profile.store.links()?;
        let sources: HashSet<_> = links.iter().map(|link| link.source).collect();
        self.backlog.classify_now(&sources.iter().map(|source| source.page()).collect::<Vec<_>>())?;
        let mut counts = HashMap::new();
        for source in sources {
            counts.insert(source, matches!(source, LinkSource::Feed(_)) || self.was_read_closely(source.page())?);
        }
        let mut room = 0..MOST_RANKED;
        links.retain(|link| {
            dismissed.contains(&link.fingerprint) || (counts[&link.source] && !link.is_visited && room.next().is_some())
        });
        let unfinished = self.classify(&mut links, Priority::Now)?;
        Ok((links, unfinished))
    }

    /// A private visit to a public page does not count.
    fn was_read_closely(&self, page: PageId) -> Result<bool> {
        let (visits, pages) = (self.profile.store.visits_to(page, MOST_VISITS)?, self.profile.pages());
        let mut close = visits.iter().filter(|visit| visit.interest >= CLOSE_INTEREST);
        Ok(close.any(|visit| pages.hides(page) || !pages.is_private_visit(visit)))
    }

    /// One batch. Gives whether more are left.
    fn classify(&self, links: &mut [Link], priority: Priority) -> Result<bool> {
        let mut waiting: Vec<_> = links.iter_mut().filter(|link| link.classification.is_none()).collect();
        let Some(classifier) = (!waiting.is_empty()).then(|| self.encoder.classifier()).flatten() else {
            return Ok(false);
        };
        let are_left = waiting.len() > READ_AT_ONCE;
        waiting.truncate(READ_AT_ONCE);
        let texts = waiting.iter().map(|link| (&*link.url, &*link.title, &*link.summary));
        let classifications = classify_stored(&classifier, texts, priority)?;
        waiting.iter_mut().zip(classifications).for_each(|(link, found)| link.classification = Some(found));
        self.profile.store.save_link_classifications(waiting.iter().map(|link| &**link), classifier.version())?;
        Ok(are_left)
    }
}

fn title_of(address: &Address, text: String) -> Option<String> {
    let is_telling =
        |text: &str| privet_model::text::words(text).count() >= SHORTEST_LINK_TEXT && !text.contains("://");
    let is_named = |slug: &String| slug.eq_ignore_ascii_case(text.trim());
    match slug(address) {
        slug if is_telling(&text) || slug.as_ref().is_some_and(is_named) => Some(text),
        slug => slug.filter(|slug| is_telling(slug)),
    }
}

/// The last worded part of the path, which is often the title. The rest of an address is common to its whole site.
pub(super) fn slug(address: &Address) -> Option<String> {
    let key = address.key();
    let parts = key.split('?').next()?.split('/').skip(1);
    let part = parts.filter(|part| part.chars().any(char::is_alphabetic)).last()?;
    Some(part.trim_end_matches(".html").replace(['_', '-', '+'], " "))
}
