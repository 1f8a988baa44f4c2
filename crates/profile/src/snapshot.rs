//! The profile as searches read it. It is frozen, so a search never sees half of a change.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use privet_model::{PageId, Standing, TopicId, Tree};
use privet_personalize::everyone::Words;
use privet_personalize::rerank::LongTerm;
use privet_privacy::PublicProfile;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::candidates::Candidates;
use crate::catalog::{Judged, Pages};
use crate::rules::Rules;

pub struct Snapshot {
    pub rules: Arc<Rules>,
    /// Nothing else here may have a part in what is sent.
    pub public: PublicPart,
    pub counts: PageCounts,
    whole: Vec<f64>,
    pub(crate) derived: Derived,
    pub(crate) stamp: Stamp,
}

/// Made of public pages alone.
pub struct PublicPart {
    pub topics: PublicProfile,
    pub pages: Candidates,
}

/// Worked out when a search first needs it, and kept as long as its snapshot.
#[derive(Default)]
pub(crate) struct Derived {
    pub long_term: Mutex<Option<Arc<LongTerm>>>,
    pub words: Mutex<HashMap<PageId, Words>>,
}

/// What a snapshot was made from, besides the rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub catalog_version: u64,
    /// Interests fade from day to day.
    pub day: i64,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PageCounts {
    pub public: usize,
    pub private: usize,
    pub unplaced: usize,
    pub doubtful: usize,
    /// Those of the others that wait for the classifier.
    pub pending: usize,
    /// Those of the others in a language that the encoder does not know.
    pub foreign: usize,
}

impl PageCounts {
    pub fn add(&mut self, page: &Judged) {
        *match page.judgement.standing {
            Standing::Public => &mut self.public,
            Standing::Private => &mut self.private,
            Standing::Unplaced => &mut self.unplaced,
            Standing::Doubtful => &mut self.doubtful,
        } += 1;
        self.pending += usize::from(page.facts.pending);
        self.foreign += usize::from(page.facts.foreign);
    }

    /// Enough for the multilingual encoder to be worth its size.
    pub fn has_much_foreign(&self) -> bool {
        self.foreign >= (self.total() / 10).max(5)
    }

    pub fn total(&self) -> usize {
        self.public + self.private + self.unplaced + self.doubtful
    }
}

impl Snapshot {
    pub(crate) fn build(tree: &Tree, pages: &Pages, stamp: Stamp) -> Self {
        let (mut counts, mut whole) = (PageCounts::default(), vec![0.0; tree.node_count()]);
        let (public, others): (Vec<_>, Vec<_>) = pages.all().filter(Judged::was_read).partition(Judged::is_public);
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
            public: PublicPart {
                topics: PublicProfile::build(tree, &pages.rules.marks, supports),
                pages: Candidates::new(tree, public.iter()),
            },
            counts,
            whole,
            derived: Derived::default(),
            stamp,
        }
    }

    /// With private pages.
    pub fn whole_support(&self, topic: TopicId) -> f64 {
        self.whole[topic.index()]
    }

    pub fn shown_support(&self, topic: TopicId, show_private: bool) -> f64 {
        if show_private { self.whole_support(topic) } else { self.public.topics.support(topic) }
    }
}
