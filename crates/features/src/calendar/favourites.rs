//! The public pages and sites that the user reads most. Private pages have no part in either.

use std::collections::{BTreeMap, HashSet};

use privet_model::{Address, Fingerprint, PageId, Site, SiteRank};
use privet_outbound::Robots;
use privet_profile::Result;
use privet_profile::catalog::Judged;
use privet_store::{StoredPage, TextWanted};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Watcher;

const MOST_FAVOURITES: usize = 10;
/// More than one ordinary visit gives.
const FAVOURITE_STRENGTH: f32 = 1.1;
/// The strongest pages, whose sites are counted.
const SURVEYED: usize = 3000;
const MOST_SUGGESTIONS: usize = 8;
const FEWEST_ARTICLES: usize = 4;
/// In words. A page with a shorter title is seldom an article.
const SHORTEST_HEADLINE: usize = 4;
/// People read much there, but everyone's posts together are no feed to follow.
const PLATFORMS: &str = "amazon.com archive.org bing.com bsky.app codeberg.org crates.io developer.mozilla.org docs.rs \
    duckduckgo.com ebay.com facebook.com github.com gitlab.com google.com imdb.com instagram.com linkedin.com \
    microsoft.com netflix.com npmjs.com pinterest.com pypi.org quora.com reddit.com serverfault.com spotify.com \
    stackexchange.com stackoverflow.com superuser.com tiktok.com twitch.tv twitter.com wikipedia.org x.com youtube.com";

#[derive(Serialize, Deserialize, TS)]
pub struct SuggestedFeed {
    /// The site's front page, where its feed is looked for once the user agrees.
    pub url: String,
    pub site: String,
    /// How many of its articles were read.
    pub articles: usize,
}

impl Watcher {
    /// The site's public pages that the user cares about most.
    pub(super) fn favourites(&self, site: &str, robots: &Robots) -> Result<Vec<(PageId, Address)>> {
        let ids = self.profile.store.pages_of_site(site)?;
        // Whether a click counts depends on its query's topics too.
        self.backlog.classify_all()?;
        let pages = self.profile.pages();
        let liked = ids.iter().filter_map(|&id| pages.get(id)).filter(|page| page.strength >= FAVOURITE_STRENGTH);
        let liked = strongest_public(liked, usize::MAX);
        drop(pages);
        let stored = self.profile.store.pages(&liked, TextWanted::NONE)?.into_iter();
        let favourites = stored.filter_map(|page| Some((page.id, Address::parse(&page.url).ok()?)));
        Ok(favourites.filter(|(_, address)| robots.allows(address.url())).take(MOST_FAVOURITES).collect())
    }

    /// From the history alone: nothing is fetched to find out whether they have a feed.
    pub fn suggest_feeds(&self) -> Result<Vec<SuggestedFeed>> {
        let ids = strongest_public(self.profile.pages().all().filter(Judged::was_read), SURVEYED);
        let (store, rules) = (&self.profile.store, self.profile.rules());
        let mut sites = BTreeMap::<String, (Address, usize)>::new();
        for StoredPage { url, title, .. } in store.pages(&ids, TextWanted::NONE)? {
            let is_article = |page: &Address| page.url().path() != "/" && title.split(' ').count() >= SHORTEST_HEADLINE;
            if let Some(page) = Address::parse_web(&url).ok().filter(is_article) {
                sites.entry(page.site().into()).or_insert((page, 0)).1 += 1;
            }
        }
        let watched = store.watched_sites()?.into_iter().filter_map(|watch| Address::parse(&watch.url).ok());
        let (watched, dismissed): (HashSet<_>, _) =
            (watched.map(|it| it.site().to_owned()).collect(), store.dismissals()?);
        let suggestion = |(site, (page, articles)): (String, (Address, usize))| {
            let front = Address::parse_web(page.url().join("/").ok()?.as_str()).ok()?;
            let is_platform = Site::enclosing(&site).any(|name| PLATFORMS.split(' ').any(|platform| platform == name));
            let is_unwanted = dismissed.contains(&Fingerprint::of(&front))
                || rules.ranks.rank_of(&front, "") == Some(SiteRank::Block);
            (!is_platform && !is_unwanted && !watched.contains(&site) && self.check_allowed(&front).is_ok())
                .then(|| SuggestedFeed { url: front.into(), site, articles })
        };
        let read_most = sites.into_iter().filter(|(_, (_, articles))| *articles >= FEWEST_ARTICLES);
        let mut suggestions: Vec<_> = read_most.filter_map(suggestion).collect();
        suggestions.sort_by_key(|suggestion| std::cmp::Reverse(suggestion.articles));
        suggestions.truncate(MOST_SUGGESTIONS);
        Ok(suggestions)
    }
}

/// Ties go by address: ids depend on what else was learned.
fn strongest_public<'a>(pages: impl Iterator<Item = Judged<'a>>, most: usize) -> Vec<PageId> {
    let public = pages.filter(Judged::is_public);
    let mut pages: Vec<_> = public.map(|page| (page.strength, page.facts.fingerprint, page.facts.id)).collect();
    pages.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    pages.into_iter().take(most).map(|page| page.2).collect()
}
