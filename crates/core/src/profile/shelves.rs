//! Picks the read pages that are evidence for one search, so that its cost does not grow with the history.

use std::collections::{BinaryHeap, HashSet};

use privet_model::{Classification, Fingerprint, PageId, ReadPage, Scored, TopicId, Tree};

use super::Judged;
use crate::{Privet, Result};

const TOPIC_SHELF: usize = 128;
const ROOT_SHELF: usize = 1024;
/// A result counts this much for the parent, children and siblings of its topics: a page on the same thing is often
/// filed next door.
const NEIGHBOUR: f32 = 0.03;
/// The strongest pages of all fill whatever room the results' topics leave.
const ANY_TOPIC: f32 = 1e-4;

/// For each topic its strongest pages, best first. The root's shelf has the strongest of all.
pub(crate) struct Shelves(Vec<Vec<PageId>>);

impl Shelves {
    pub fn new<'a>(tree: &Tree, pages: impl Iterator<Item = &'a Judged<'a>>) -> Self {
        Self::of(tree, pages.map(|page| (page.facts.id, page.facts.fingerprint, page.strength, page.topics)))
    }

    fn of<'a>(tree: &Tree, pages: impl Iterator<Item = (PageId, Fingerprint, f32, &'a [Scored])>) -> Self {
        let mut shelves = vec![Vec::new(); tree.node_count()];
        let mut shelve = |topic: TopicId, entry| {
            let (shelf, room) = (&mut shelves[topic.index()], room(topic.index()));
            shelf.push(entry);
            if shelf.len() == 4 * room {
                shelf.select_nth_unstable_by(room, strongest_first);
                shelf.truncate(room);
            }
        };
        for (id, fingerprint, strength, topics) in pages {
            shelve(TopicId::ROOT, (strength, fingerprint, id));
            topics.iter().for_each(|scored| shelve(scored.topic, (strength * scored.score, fingerprint, id)));
        }
        let finish = |(index, mut shelf): (usize, Vec<Entry>)| {
            shelf.sort_unstable_by(strongest_first);
            shelf.iter().take(room(index)).map(|entry| entry.2).collect()
        };
        Self(shelves.into_iter().enumerate().map(finish).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0[TopicId::ROOT.index()].is_empty()
    }

    /// Each shelf gives pages in proportion to its topic's share of the readings, so a full one cannot crowd out the
    /// few pages on a rare meaning.
    pub fn near<'a>(
        &self,
        tree: &Tree,
        classifications: impl Iterator<Item = &'a Classification>,
        most: usize,
    ) -> Vec<PageId> {
        let mut shares = vec![0.0_f32; self.0.len()];
        shares[TopicId::ROOT.index()] = ANY_TOPIC;
        for scored in classifications.flat_map(|classification| &classification.topics) {
            shares[scored.topic.index()] += scored.score;
            let parent = tree.parent(scored.topic).filter(|&parent| parent != TopicId::ROOT);
            let siblings = parent.into_iter().flat_map(|parent| tree.children(parent));
            for neighbour in siblings.chain(parent).chain(tree.children(scored.topic)) {
                shares[neighbour.index()] += NEIGHBOUR * scored.score;
            }
        }
        // The turn of each shelf's next page. Positive floats are ordered as their bits are.
        let turn = |shelf: usize, depth: usize| ((shares[shelf].sqrt() / (depth + 1) as f32).to_bits(), shelf, depth);
        let wanted = (0..shares.len()).filter(|&shelf| shares[shelf] > 0.0);
        let mut turns: BinaryHeap<_> = wanted.map(|shelf| turn(shelf, 0)).collect();
        let (mut taken, mut pages) = (HashSet::with_capacity(most), Vec::new());
        while let Some((_, shelf, depth)) = turns.pop().filter(|_| pages.len() < most) {
            if let Some(&page) = self.0[shelf].get(depth) {
                pages.extend(taken.insert(page).then_some(page));
                turns.push(turn(shelf, depth + 1));
            }
        }
        pages
    }
}

type Entry = (f32, Fingerprint, PageId);

fn room(shelf: usize) -> usize {
    if shelf == TopicId::ROOT.index() { ROOT_SHELF } else { TOPIC_SHELF }
}

/// Ties go by address: ids depend on what else was learned, private pages included.
fn strongest_first(a: &Entry, b: &Entry) -> std::cmp::Ordering {
    b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
}

impl Privet {
    /// In the order asked for, without those that are gone or not yet classified.
    pub(crate) fn evidence(&self, ids: &[PageId]) -> Result<Vec<ReadPage>> {
        let embeddings = self.catalog.embeddings.get(&self.store, ids)?;
        let pages = self.pages();
        let read = ids.iter().zip(embeddings).filter_map(|(&id, embedding)| {
            let Judged { facts, standing, strength, topics, suspects } = pages.get(id)?;
            let classification = Classification {
                embedding: embedding?,
                topics: topics.into(),
                suspects: suspects.into(),
                foreign: facts.foreign,
            };
            Some(ReadPage { id, classification, strength, standing })
        });
        Ok(read.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on(topic: u16) -> [Scored; 1] {
        [Scored { topic: TopicId(topic), score: 1.0 }]
    }

    /// Page n has fingerprint n and the id `first_id + n`.
    fn near(topics: &[[Scored; 1]], first_id: u32, newest_first: bool, results: &[u16]) -> Vec<u32> {
        let tree = Tree::parse("a | A | a | x\nb | B | b | x\nc | C | c | x\n").unwrap();
        let page = |n: usize| (PageId(first_id + n as u32), Fingerprint(n as i64), 1.0, &topics[n][..]);
        let mut pages: Vec<_> = (0..topics.len()).map(page).collect();
        if newest_first {
            pages.reverse();
        }
        let classifications: Vec<_> = results
            .iter()
            .map(|&topic| Classification { topics: on(topic).into(), ..Classification::default() })
            .collect();
        let near = Shelves::of(&tree, pages.into_iter()).near(&tree, classifications.iter(), 50);
        near.iter().map(|page| page.0 - first_id).collect()
    }

    #[test]
    fn a_rare_meaning_is_found_beside_a_full_shelf_whatever_the_ids() {
        let topics = [vec![on(1); 5000], vec![on(3); 5000], vec![on(2); 3]].concat();
        let found = near(&topics, 0, false, &[1, 1, 1, 1, 1, 1, 2]);
        assert_eq!(found.len(), 50);
        assert!((10_000..10_003).all(|page| found.contains(&page)));
        assert_eq!(found, near(&topics, 77, true, &[1, 1, 1, 1, 1, 1, 2]));
    }

    #[test]
    fn a_small_history_is_evidence_as_a_whole() {
        assert_eq!(near(&[on(1), on(2), on(3)], 0, false, &[2]), [1, 0, 2]);
    }
}
