//! From what the user names to what is erased, and to what only may belong and stays unless it is chosen too.

use std::collections::{HashMap, HashSet};

use jiff::{SignedDuration, Timestamp};
use privet_model::{Address, Fingerprint, PageId, Site, TopicId};
use privet_store::{Cause, Counted, Excerpt, Forget, PageFacts, StoredVisit, Tombstone, Tombstones};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Also, Eraser, ForgetRequest};
use crate::catalog::{Judged, Pages};
use crate::excerpts::JudgedExcerpt;
use crate::folder::typed_path;
use crate::rules::Cause as Why;
use crate::{Error, Result};

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(tag = "scope", rename_all = "snake_case")]
pub enum Forgetting {
    /// By its address, with or without `https://`, or a document's whole path.
    Page {
        url: String,
    },
    /// With the searches that name it, and the addresses that lead on to it.
    Site {
        site: String,
    },
    /// The pages and searches whose best topic is this one or below it, and the hints that named them.
    Topic {
        topic: String,
    },
    Since {
        #[ts(type = "string")]
        time: Timestamp,
    },
    /// What a retention period of so many days would erase.
    OlderThan {
        days: u16,
    },
    /// Everything that is private now.
    Private,
    All,
}

/// Something that is listed by itself.
pub(super) enum Item {
    Page(PageId, Fingerprint),
    Excerpt { excerpt: Excerpt, is_private: bool },
}

impl Item {
    pub fn fingerprint(&self) -> Fingerprint {
        match self {
            Self::Page(_, fingerprint) => *fingerprint,
            Self::Excerpt { excerpt, .. } => excerpt.fingerprint(),
        }
    }
}

pub(super) struct Plan {
    pub now: Timestamp,
    pub forget: Forget,
    /// The excerpts that go although their pages stay.
    pub excerpts: Vec<Item>,
    /// What only may belong, and was not chosen.
    pub spared: Vec<Item>,
    /// What only may belong, and goes.
    pub chosen: Vec<Item>,
}

impl Plan {
    pub fn others(&self, mut stored: Vec<Counted>) -> Vec<Counted> {
        let count = self.excerpts.iter().chain(&self.chosen).filter(|it| matches!(it, Item::Excerpt { .. })).count();
        stored.extend(
            (count > 0).then(|| {
                Counted::new(count, ("event or passage on another page", "events and passages on other pages"))
            }),
        );
        stored
    }
}

/// Whether something is what the user named.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Belongs {
    No,
    Maybe,
    Yes,
}

impl Belongs {
    fn of(surely: bool, maybe: bool) -> Self {
        match (surely, maybe) {
            (true, _) => Self::Yes,
            (false, true) => Self::Maybe,
            (false, false) => Self::No,
        }
    }
}

/// The pages that go whole, the visits that go by themselves, and the pages that may belong.
#[derive(Default)]
struct Sorted {
    whole: Vec<Fingerprint>,
    visits: HashSet<(PageId, Timestamp)>,
    maybe: HashSet<PageId>,
}

pub(super) fn expiry(oldest_kept: Timestamp) -> Forget {
    Forget::new(Cause::Expired, vec![Tombstone::everything(oldest_kept)])
}

fn page_named(typed: &str) -> Result<Fingerprint> {
    let path = typed_path(typed);
    let file = path.is_absolute().then(|| url::Url::from_file_path(path.canonicalize().unwrap_or(path)).ok()).flatten();
    let address = Address::parse_typed(file.as_ref().map_or(typed, url::Url::as_str))
        .map_err(|_| Error::invalid("give the page's address, such as example.org/page, or a document's path"))?;
    Ok(Fingerprint::of(&address.without_secrets()))
}

/// Whoever gives a path means a part of the site, and would lose all of it.
fn site_named(typed: &str) -> Result<Site> {
    let site = Site::parse(typed)?;
    let after_scheme = typed.trim().split_once("://").map_or(typed.trim(), |(_, rest)| rest);
    if after_scheme.trim_end_matches(['/', '*']).contains(['/', '?', '#']) {
        return Err(Error::invalid(format!(
            "this is a page's address, and forgetting a site erases all of it. Forget the one page from its menu in History (`--page`), or give just {site}"
        )));
    }
    Ok(site.single()?.clone())
}

/// A page that is hidden only for how it was reached is judged by each of its visits.
fn privacy(page: &Judged) -> Belongs {
    let is_private = page.is_private() && page.judgement.cause != Some(Why::PrivateVisits);
    Belongs::of(is_private, !page.judgement.is_cleared_to_send())
}

fn opened_from(pages: &Pages, queries: &HashSet<PageId>) -> Vec<PageId> {
    let was_opened = |page: &&PageFacts| page.clicks.iter().any(|click| queries.contains(&click.query));
    pages.facts().iter().filter(was_opened).map(|page| page.id).collect()
}

impl Eraser {
    /// Refuses what a forget would, so that nobody is asked to confirm a mistake.
    pub fn check(&self, scope: &Forgetting) -> Result<()> {
        match scope {
            Forgetting::Page { url } => _ = page_named(url)?,
            Forgetting::Site { site } => _ = site_named(site)?,
            Forgetting::Topic { topic } => _ = self.profile.find_topic(topic)?,
            Forgetting::Since { time } if *time > self.profile.now() => {
                return Err(Error::invalid("this time lies in the future; choose an earlier one"));
            }
            Forgetting::OlderThan { days: 0 } => return Err(Error::invalid("give one day or more")),
            Forgetting::Since { .. } | Forgetting::OlderThan { .. } | Forgetting::Private | Forgetting::All => {}
        }
        Ok(())
    }

    pub(super) fn plan(&self, request: &ForgetRequest) -> Result<Plan> {
        self.check(&request.scope)?;
        if matches!(request.scope, Forgetting::Topic { .. } | Forgetting::Private) {
            self.encoder.required()?;
            self.backlog.classify_all()?;
        }
        let (store, tree) = (&self.profile.store, self.profile.tree);
        let (key, now) = (store.tombstone_key()?, self.profile.now());
        let (mut forget, mut sorted) = (Forget::new(Cause::Asked, Vec::new()), Sorted::default());
        let mut excerpts = Vec::new();
        match &request.scope {
            Forgetting::Page { url } => {
                sorted.whole.push(page_named(url)?);
                let queries = store.page_id(page_named(url)?)?.into_iter().collect();
                sorted.maybe.extend(opened_from(&self.profile.pages(), &queries));
            }
            Forgetting::Site { site } => {
                let site = site_named(site)?;
                forget.tombstones.push(Tombstone::site(key, &site, now));
                sorted.maybe.extend(store.pages_naming(&site)?);
                sorted.maybe.extend(opened_from(&self.profile.pages(), &sorted.maybe));
            }
            Forgetting::Topic { topic } => {
                let topic = self.profile.find_topic(topic)?;
                forget.topics.extend(tree.subtree(topic).map(|below| tree[below].key.clone()));
                let is_under = |below: &TopicId| tree.is_under(*below, topic);
                let belongs = |best: Option<TopicId>, suspects: &[TopicId]| {
                    Belongs::of(best.iter().any(is_under), suspects.iter().any(is_under))
                };
                let on_topic = |page: &Judged| {
                    // A search has few words, and it may be its results that showed it to be on a private topic.
                    let is_its_search = page.facts.is_query && page.judgement.private_for().iter().any(is_under);
                    let by_standing = Belongs::of(is_its_search, page.facts.doubts.iter().any(is_under));
                    belongs(page.topics.first().map(|best| best.topic), page.suspects).max(by_standing)
                };
                sorted = self.sort(on_topic, |_, query| query.min(Belongs::Maybe))?;
                excerpts = self.sort_excerpts(&sorted, |it| {
                    let by_standing = Belongs::of(it.marks.iter().any(is_under), false);
                    belongs(it.classification.topics.first().map(|best| best.topic), &it.suspects).max(by_standing)
                })?;
            }
            Forgetting::Private => {
                // A page that the user has made private is so in all its versions.
                let is_chosen =
                    |page| self.profile.pages().get(page).is_some_and(|it| it.judgement.cause == Some(Why::Choice));
                let is_private = |visit: &StoredVisit| {
                    (visit.private && self.profile.pages().is_private_visit(visit))
                        || (visit.version.is_some() && is_chosen(visit.page))
                };
                sorted = self.sort(privacy, |visit, query| if is_private(visit) { Belongs::Yes } else { query })?;
                excerpts = self.sort_excerpts(&sorted, |it| Belongs::of(it.private, false))?;
            }
            Forgetting::Since { time } => forget.tombstones.push(Tombstone::span(*time, now)),
            Forgetting::OlderThan { days } => forget = expiry(now - SignedDuration::from_hours(24 * i64::from(*days))),
            Forgetting::All => forget.tombstones.push(Tombstone::everything(now)),
        }
        let tombstone = |page| Tombstone::page(key, page, now);
        let (excerpts, maybe): (Vec<_>, Vec<_>) = excerpts.into_iter().partition(|(_, it)| *it == Belongs::Yes);
        let excerpts: Vec<_> = excerpts.into_iter().map(|(item, _)| item).collect();
        forget.tombstones.extend(sorted.whole.into_iter().chain(excerpts.iter().map(Item::fingerprint)).map(tombstone));
        forget.visits = sorted.visits;

        let maybe =
            self.staying(sorted.maybe, &forget, now)?.into_iter().chain(maybe.into_iter().map(|(item, _)| item));
        let (chosen, spared): (Vec<_>, _) = maybe.partition(|item| match &request.also {
            Also::None => false,
            Also::All => true,
            Also::These(chosen) => chosen.contains(&item.fingerprint()),
        });
        forget.tombstones.extend(chosen.iter().map(Item::fingerprint).map(tombstone));
        if request.here_only {
            forget.tombstones.iter_mut().for_each(|tombstone| *tombstone = tombstone.kept_here());
        }
        Ok(Plan { now, forget, excerpts, spared, chosen })
    }

    /// Those of the pages that the forget leaves in the history, the latest first.
    fn staying(&self, pages: HashSet<PageId>, forget: &Forget, now: Timestamp) -> Result<Vec<Item>> {
        let mut stored = self.profile.store.pages(&Vec::from_iter(pages), privet_store::TextWanted::NONE)?;
        stored.sort_by_key(|page| (std::cmp::Reverse(page.last_visit), page.id));
        let (tombstones, pages) = (Tombstones::new(&forget.tombstones), self.profile.pages());
        stored.retain(|page| Address::parse(&page.url).is_ok_and(|address| !tombstones.cover(&address, now)));
        let visited = stored.iter().filter_map(|page| pages.facts_of(page.id)).filter(|page| page.visit_count > 0);
        Ok(visited.map(|page| Item::Page(page.id, page.fingerprint)).collect())
    }

    /// Each visit is judged by the words that it read, and by `how` it came about, given how far its search belongs.
    fn sort(
        &self,
        judge: impl Fn(&Judged) -> Belongs,
        how: impl Fn(&StoredVisit, Belongs) -> Belongs,
    ) -> Result<Sorted> {
        let pages = self.profile.pages();
        let versions: HashSet<_> = pages.facts().iter().flat_map(|page| &page.earlier).map(|it| it.version).collect();
        let rows = pages.all().map(|page| (page.facts.id, judge(&page)));
        let rows: HashMap<_, _> = rows.filter(|(_, belongs)| *belongs != Belongs::No).collect();
        drop(pages);
        let belongs = |row: PageId| rows.get(&row).copied().unwrap_or(Belongs::No);

        let (mut sorted, mut meant) = (Sorted::default(), Vec::new());
        let (mut visited, mut staying) = (HashSet::new(), HashSet::new());
        let mut in_question = self.profile.store.pages_with_special_visits()?;
        in_question.extend(rows.keys());
        self.profile.store.each_visit_to(&in_question, |visit| {
            let by_words = belongs(visit.version.unwrap_or(visit.page));
            visited.insert(visit.page);
            match by_words.max(how(&visit, visit.query.map_or(Belongs::No, belongs))) {
                Belongs::Yes => meant.push(visit),
                Belongs::Maybe => _ = (staying.insert(visit.page), sorted.maybe.insert(visit.page)),
                Belongs::No => _ = staying.insert(visit.page),
            }
        })?;
        let goes_whole = |id: &PageId| match visited.contains(id) {
            true => !staying.contains(id),
            false => belongs(*id) == Belongs::Yes && !versions.contains(id),
        };
        let pages = self.profile.pages();
        let whole: HashSet<_> = rows.keys().chain(&visited).filter(|id| goes_whole(id)).collect();
        sorted.whole = whole.into_iter().filter_map(|&id| Some(pages.facts_of(id)?.fingerprint)).collect();
        // A click is named even so, since the browser may have recorded it under the address that it led on to.
        meant.retain(|visit| staying.contains(&visit.page) || visit.query.is_some());
        sorted.visits = meant.iter().map(|visit| (visit.page, visit.time)).collect();
        Ok(sorted)
    }

    /// Those that belong or may, on pages that stay.
    fn sort_excerpts(&self, pages: &Sorted, judge: impl Fn(&JudgedExcerpt) -> Belongs) -> Result<Vec<(Item, Belongs)>> {
        let (gone, mut seen, mut sorted) = (pages.whole.iter().copied().collect(), HashSet::new(), Vec::new());
        for least in [Belongs::Yes, Belongs::Maybe] {
            for (excerpt, is_private) in self.excerpts.meant(&gone, |excerpt| judge(excerpt) >= least)? {
                if seen.insert(excerpt.fingerprint()) {
                    sorted.push((Item::Excerpt { excerpt, is_private }, least));
                }
            }
        }
        Ok(sorted)
    }
}
