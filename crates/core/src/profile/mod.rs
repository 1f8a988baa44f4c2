//! The profile that searches read. It is frozen: a change makes the next reader build another.

mod catalog;
mod embeddings;
mod shelves;

use std::sync::Arc;
use std::sync::atomic::Ordering;

use jiff::Timestamp;
use privet_model::{Standing, TopicId, Tree};
use privet_privacy::PublicProfile;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use catalog::{Catalog, Judged, Pages};
pub(crate) use shelves::Shelves;

use crate::Privet;
use crate::rules::Rules;

pub(crate) struct Profile {
    pub rules: Arc<Rules>,
    /// Made of public pages alone, like `public_pages`. Nothing else here may have a part in what is sent.
    pub public: PublicProfile,
    pub public_pages: Shelves,
    pub unplaced_pages: Shelves,
    pub private_pages: Shelves,
    pub counts: PageCounts,
    whole: Vec<f64>,
    made_from: (u64, i64),
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PageCounts {
    pub public: usize,
    pub private: usize,
    pub unplaced: usize,
    /// Those of the others that wait for the classifier.
    pub pending: usize,
    /// Those of the others in a language that the encoder does not know.
    pub foreign: usize,
}

impl PageCounts {
    pub(crate) fn add(&mut self, page: &Judged) {
        *match page.standing {
            Standing::Public => &mut self.public,
            Standing::Private => &mut self.private,
            Standing::Unplaced => &mut self.unplaced,
        } += 1;
        self.pending += usize::from(page.facts.pending);
        self.foreign += usize::from(page.facts.foreign);
    }

    pub fn total(&self) -> usize {
        self.public + self.private + self.unplaced
    }
}

impl Profile {
    fn build(tree: &Tree, pages: &Pages, made_from: (u64, i64)) -> Self {
        let (mut counts, mut whole) = (PageCounts::default(), vec![0.0; tree.node_count()]);
        let (public, others): (Vec<_>, Vec<_>) =
            pages.all().filter(Judged::was_read).partition(|page| page.standing == Standing::Public);
        for page in public.iter().chain(&others) {
            counts.add(page);
            page.topics
                .iter()
                .for_each(|scored| whole[scored.topic.index()] += f64::from(scored.score * page.strength));
        }
        for topic in tree.topics().rev() {
            whole[tree.parent(topic).unwrap_or(TopicId::ROOT).index()] += whole[topic.index()];
        }
        let supports = public.iter().map(|page| (page.topics, page.suspects, page.strength));
        Self {
            rules: pages.rules.clone(),
            public: PublicProfile::build(tree, &pages.rules.marks, supports),
            public_pages: Shelves::new(tree, public.iter()),
            unplaced_pages: Shelves::new(tree, others.iter().filter(|page| !page.is_private())),
            private_pages: Shelves::new(tree, others.iter().filter(|page| page.is_private())),
            counts,
            whole,
            made_from,
        }
    }

    /// With private pages.
    pub fn whole_support(&self, topic: TopicId) -> f64 {
        self.whole[topic.index()]
    }

    pub fn shown_support(&self, topic: TopicId, show_private: bool) -> f64 {
        if show_private { self.whole_support(topic) } else { self.public.support(topic) }
    }
}

impl Privet {
    /// Never behind what has been learned: a stale one would make what is sent depend on timing.
    pub(crate) fn profile(&self) -> Arc<Profile> {
        let mut kept = self.catalog.profile.lock();
        let made_from = (self.catalog.version.load(Ordering::Acquire), Timestamp::now().as_second().div_euclid(86_400));
        let pages = self.pages();
        kept.take_if(|profile| profile.made_from != made_from || !Arc::ptr_eq(&profile.rules, &pages.rules));
        kept.get_or_insert_with(|| Arc::new(Profile::build(self.tree, &pages, made_from))).clone()
    }
}
