//! What is held in memory about every page, and its standing under the rules.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use jiff::Timestamp;
use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use privet_model::{Fading, PageId, Scored, Standing, TopicId};
use privet_store::{PageFacts, Store, StoredVisit};

use crate::Result;
use crate::rules::{Judgement, Rules, Subject};

#[derive(Default)]
pub(crate) struct Catalog {
    /// In the order of their ids.
    facts: RwLock<Vec<PageFacts>>,
    /// Also held from reading the database to writing `facts`, so that an older state never follows a newer.
    clicked_queries: Mutex<HashSet<PageId>>,
    /// Pages that could be shared until their words changed, and now wait for the classifier.
    in_question: Mutex<HashSet<PageId>>,
    /// Rises with each change that a snapshot depends on.
    version: AtomicU64,
}

impl Catalog {
    pub fn version(&self) -> u64 {
        self.version.load(Ordering::Acquire)
    }

    pub fn under(&self, rules: Arc<Rules>, now: Timestamp) -> Pages<'_> {
        Pages { facts: self.facts.read_recursive(), rules, fading: Fading::at(now) }
    }

    pub fn reload(&self, store: &Store, now: Timestamp) -> Result<()> {
        let mut clicked = self.clicked_queries.lock();
        let mut all = Vec::new();
        store.all_facts(now, |facts| all.push(facts))?;
        all.shrink_to_fit();
        *clicked = all.iter().flat_map(|facts| &facts.clicks).map(|click| click.query).collect();
        *self.facts.write() = all;
        self.version.fetch_add(1, Ordering::AcqRel);
        Ok(())
    }

    /// Gives whether something that could be shared may no longer be: a page, a clicked query, or a visit.
    pub fn refresh(&self, store: &Store, ids: &[PageId], rules: &Arc<Rules>, now: Timestamp) -> Result<bool> {
        let (mut clicked, mut in_question) = (self.clicked_queries.lock(), self.in_question.lock());
        let pages = self.under(rules.clone(), now);
        let was_shareable = |page: &Judged| {
            let counts = page.was_read() || clicked.contains(&page.facts.id);
            in_question.remove(&page.facts.id) || counts && page.judgement.is_cleared_to_send()
        };
        let before = ids.iter().filter_map(|&id| pages.get(id)).filter(was_shareable);
        let before: Vec<_> = before.map(|page| (page.facts.id, page.facts.weight, page.facts.private_weight)).collect();
        drop(pages);
        self.replace(store.facts(ids, now)?, &mut clicked);

        let (pages, mut is_withdrawn) = (self.under(rules.clone(), now), false);
        for (id, weight, private_weight) in before {
            let Some(Judged { facts, judgement, .. }) = pages.get(id) else { continue };
            is_withdrawn |= facts.weight < weight && facts.private_weight > private_weight;
            match facts.pending && !judgement.is_private() {
                true => _ = in_question.insert(id),
                false => is_withdrawn |= !judgement.is_cleared_to_send(),
            }
        }
        Ok(is_withdrawn)
    }

    fn replace(&self, fresh: Vec<PageFacts>, clicked: &mut HashSet<PageId>) {
        let (mut all, mut matters) = (self.facts.write(), false);
        for facts in fresh {
            clicked.extend(facts.clicks.iter().map(|click| click.query));
            match all.binary_search_by_key(&facts.id, |known| known.id) {
                Ok(at) => {
                    let known = &all[at];
                    // A query counts only for whether its clicks are private.
                    matters |= !facts.is_query
                        || clicked.contains(&facts.id)
                            && (known.pending, known.withheld, known.foreign, &known.suspects, &known.doubts)
                                != (facts.pending, facts.withheld, facts.foreign, &facts.suspects, &facts.doubts);
                    all[at] = facts;
                }
                Err(at) => {
                    matters |= !facts.is_query;
                    all.insert(at, facts);
                }
            }
        }
        self.version.fetch_add(matters.into(), Ordering::AcqRel);
    }
}

/// The catalog as the rules see it. Learning waits while one of these is held: take it briefly, and one at a time.
pub struct Pages<'a> {
    facts: RwLockReadGuard<'a, Vec<PageFacts>>,
    pub rules: Arc<Rules>,
    fading: Fading,
}

#[derive(Debug, Clone, Copy)]
pub struct Judged<'a> {
    pub facts: &'a PageFacts,
    /// A page that waits for the classifier is not public. One known only from private visits is private.
    pub judgement: Judgement,
    /// Of the visits that are no more secret than the page.
    pub strength: f32,
    /// With the user's correction.
    pub topics: &'a [Scored],
    pub suspects: &'a [TopicId],
}

impl Judged<'_> {
    pub fn is_private(&self) -> bool {
        self.judgement.is_private()
    }

    pub fn is_public(&self) -> bool {
        self.judgement.standing == Standing::Public
    }

    pub fn is_cleared(&self) -> bool {
        self.judgement.is_cleared()
    }

    /// As against a query, or a page that was only linked to or rejected.
    pub fn was_read(&self) -> bool {
        !self.facts.is_query && self.facts.visit_count > 0
    }
}

impl Pages<'_> {
    pub fn get(&self, id: PageId) -> Option<Judged<'_>> {
        self.facts_of(id).map(|facts| self.judge(facts))
    }

    /// Queries included.
    pub fn all(&self) -> impl Iterator<Item = Judged<'_>> {
        self.facts.iter().map(|facts| self.judge(facts))
    }

    /// An unknown page counts as private.
    pub fn is_private(&self, id: PageId) -> bool {
        self.get(id).is_none_or(|page| page.is_private())
    }

    /// Whether a page or a query stays off the screen: it is private, or has not been classified.
    pub fn hides(&self, id: PageId) -> bool {
        self.get(id).is_none_or(|page| !page.is_cleared())
    }

    /// Whether a page or a query may have a part in what leaves: it is neither private nor doubtful.
    pub fn may_send(&self, id: PageId) -> bool {
        self.get(id).is_some_and(|page| page.judgement.is_cleared_to_send())
    }

    /// By itself, by its page, by the earlier version that it read, or by the query that led to it.
    pub fn is_private_visit(&self, visit: &StoredVisit) -> bool {
        let came_privately = || visit.private || visit.query.is_some_and(|query| self.hides(query));
        visit.version.is_some_and(|version| self.hides(version))
            || self
                .get(visit.page)
                .is_none_or(|page| page.is_private() || (came_privately() && !self.is_excepted(page.facts)))
    }

    pub fn may_send_visit(&self, visit: &StoredVisit) -> bool {
        !visit.private && self.may_send(visit.page) && visit.query.or(visit.version).is_none_or(|it| self.may_send(it))
    }

    /// The user has said of this very page that it is not private. Its private visits are then shown, and still
    /// feed nothing that leaves.
    fn is_excepted(&self, facts: &PageFacts) -> bool {
        self.rules.secrets.exceptions.of(Some(facts.fingerprint), None).is_any()
    }

    /// Without judging them, which is what takes the time.
    pub(crate) fn facts(&self) -> &[PageFacts] {
        &self.facts
    }

    pub(crate) fn facts_of(&self, id: PageId) -> Option<&PageFacts> {
        // Ids rise by one, but for forgotten pages, so few places can hold this one.
        let (before, after) = (id.0.checked_sub(self.facts.first()?.id.0)?, self.facts.last()?.id.0.checked_sub(id.0)?);
        let last = self.facts.len() - 1;
        let near = &self.facts[last.saturating_sub(after as usize)..=last.min(before as usize)];
        near.binary_search_by_key(&id, |facts| facts.id).ok().map(|at| &near[at])
    }

    fn judge<'a>(&'a self, facts: &'a PageFacts) -> Judged<'a> {
        let (topics, suspects, doubts) = match self.rules.corrections.get(&facts.fingerprint) {
            Some(corrected) => (std::slice::from_ref(corrected), std::slice::from_ref(&corrected.topic), &[][..]),
            None => (&*facts.topics, &*facts.suspects, &*facts.doubts),
        };
        // `None` stands for no such visit. A rejected click weighs nothing, and still shows how the page was reached.
        let [mut public, mut doubtful, mut private] =
            [facts.weight, 0.0, facts.private_weight].map(|weight| (weight > 0.0).then_some(weight));
        let clicks = facts.clicks.iter().map(|click| ((!click.private).then_some(click.query), click.weight));
        for (source, weight) in clicks.chain(facts.earlier.iter().map(|visit| (Some(visit.version), visit.weight))) {
            let sum = match source.and_then(|source| self.get(source)).map(|source| source.judgement) {
                Some(source) if source.is_cleared_to_send() => &mut public,
                Some(source) if source.is_cleared() => &mut doubtful,
                _ => &mut private,
            };
            *sum.get_or_insert_default() += weight;
        }
        if let Some(weight) = private.take_if(|_| self.is_excepted(facts)) {
            *doubtful.get_or_insert_default() += weight;
        }
        let judgement = self.rules.judge(&Subject {
            fingerprint: Some(facts.fingerprint),
            site: Some(facts.site),
            topics,
            suspects,
            doubts,
            is_withheld: facts.withheld,
            has_private_visits_only: public.or(doubtful).is_none() && private.is_some(),
            has_doubtful_visits_only: public.is_none() && doubtful.is_some(),
            is_pending: facts.pending,
            is_foreign: facts.foreign,
        });
        let [public, doubtful, private] = [public, doubtful, private].map(Option::unwrap_or_default);
        let weight = match judgement.standing {
            Standing::Private => public + doubtful + private,
            Standing::Doubtful => public + doubtful,
            Standing::Public | Standing::Unplaced => public,
        };
        // Where an exception overrules a mark, the classifier was wrong about that topic.
        let marks = &self.rules.marks;
        let (topics, suspects) = match topics.iter().find(|scored| !marks.covers(scored.topic)) {
            _ if judgement.is_private() || marks.marked_topic(topics, suspects).is_none() => (topics, suspects),
            Some(other) => (std::slice::from_ref(other), std::slice::from_ref(&other.topic)),
            None => (&[][..], &[][..]),
        };
        Judged { facts, judgement, strength: self.fading.strength(weight), topics, suspects }
    }
}
