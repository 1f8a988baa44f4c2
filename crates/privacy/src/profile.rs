//! The profile as it would be had no private page been read.

use privet_model::{ReadPage, Scored, Standing, TopicId, Tree};

use crate::Marks;

/// Supports are whole multiples of 1/UNIT, so that their sums do not depend on the order of the pages.
const UNIT: f32 = 65_536.0;

/// Each topic's support among the public pages.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PublicProfile(Vec<u64>);

impl PublicProfile {
    /// Takes each page's topics, suspects and strength, and drops every page that the marks do not leave public.
    pub fn build<'a>(
        tree: &Tree,
        marks: &Marks,
        pages: impl Iterator<Item = (&'a [Scored], &'a [TopicId], f32)>,
    ) -> Self {
        let mut supports = vec![0; tree.node_count()];
        for (topics, suspects, strength) in pages {
            if marks.standing(topics, suspects) == Standing::Public {
                for scored in topics.iter().filter(|scored| !marks.covers(scored.topic)) {
                    supports[scored.topic.index()] += u64::from((scored.score * strength * UNIT) as u32);
                }
            }
        }
        for topic in tree.topics().rev() {
            if let Some(parent) = tree.parent(topic) {
                supports[parent.index()] += supports[topic.index()];
            }
        }
        Self(supports)
    }

    /// About the number of pages read lately on the topic or below it.
    pub fn support(&self, topic: TopicId) -> f64 {
        self.0[topic.index()] as f64 / f64::from(UNIT)
    }
}

/// Read pages that may have a part in a hint. It cannot hold any other.
#[derive(Debug, Clone, Default)]
pub struct PublicPages(Vec<ReadPage>);

impl PublicPages {
    pub fn among(mut pages: Vec<ReadPage>, marks: &Marks) -> Self {
        pages.retain(|ReadPage { standing, classification, .. }| {
            [*standing, marks.standing(&classification.topics, &classification.suspects)] == [Standing::Public; 2]
                && !marks.doubts(classification)
        });
        Self(pages)
    }

    pub fn iter(&self) -> impl Iterator<Item = &ReadPage> {
        self.0.iter()
    }
}
