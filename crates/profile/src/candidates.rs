//! Picks the read pages that are evidence for one search, so that its cost does not grow with the history.

use std::collections::{BinaryHeap, HashSet};

use privet_model::{Classification, Fingerprint, PageId, Scored, TopicId, Tree};

use crate::catalog::Judged;

const TOPIC_LIST: usize = 128;
const ROOT_LIST: usize = 1024;
/// A result counts this much for the parent, children and siblings of its topics: a page on the same thing is often
/// filed next door.
const NEIGHBOUR: f32 = 0.03;
/// The strongest pages of all fill whatever room the results' topics leave.
const ANY_TOPIC: f32 = 1e-4;

/// For each topic its strongest pages, best first. The root's list has the strongest of all.
pub struct Candidates(Vec<Vec<PageId>>);

impl Candidates {
    pub fn new<'a>(tree: &Tree, pages: impl Iterator<Item = &'a Judged<'a>>) -> Self {
        Self::of(tree, pages.map(|page| (page.facts.id, page.facts.fingerprint, page.strength, page.topics)))
    }

    fn of<'a>(tree: &Tree, pages: impl Iterator<Item = (PageId, Fingerprint, f32, &'a [Scored])>) -> Self {
        let mut lists = vec![Vec::new(); tree.node_count()];
        let mut add = |topic: TopicId, entry| {
            let (list, room) = (&mut lists[topic.index()], room(topic.index()));
            list.push(entry);
            if list.len() == 4 * room {
                list.select_nth_unstable_by(room, strongest_first);
                list.truncate(room);
            }
        };
        for (id, fingerprint, strength, topics) in pages {
            add(TopicId::ROOT, (strength, fingerprint, id));
            topics.iter().for_each(|scored| add(scored.topic, (strength * scored.score, fingerprint, id)));
        }
        let finish = |(index, mut list): (usize, Vec<Entry>)| {
            list.sort_unstable_by(strongest_first);
            list.iter().take(room(index)).map(|entry| entry.2).collect()
        };
        Self(lists.into_iter().enumerate().map(finish).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0[TopicId::ROOT.index()].is_empty()
    }

    /// Each list gives pages in proportion to its topic's share of the classifications, so a full one cannot crowd out the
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
        // The turn of each list's next page. Positive floats are ordered as their bits are.
        let turn = |list: usize, depth: usize| ((shares[list].sqrt() / (depth + 1) as f32).to_bits(), list, depth);
        let wanted = (0..shares.len()).filter(|&list| shares[list] > 0.0);
        let mut turns: BinaryHeap<_> = wanted.map(|list| turn(list, 0)).collect();
        let (mut taken, mut pages) = (HashSet::with_capacity(most), Vec::new());
        while let Some((_, list, depth)) = turns.pop().filter(|_| pages.len() < most) {
            if let Some(&page) = self.0[list].get(depth) {
                pages.extend(taken.insert(page).then_some(page));
                turns.push(turn(list, depth + 1));
            }
        }
        pages
    }
}

type Entry = (f32, Fingerprint, PageId);

fn room(list: usize) -> usize {
    if list == TopicId::ROOT.index() { ROOT_LIST } else { TOPIC_LIST }
}

/// Ties go by address: ids depend on what else was learned, private pages included.
fn strongest_first(a: &Entry, b: &Entry) -> std::cmp::Ordering {
    b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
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
        let near = Candidates::of(&tree, pages.into_iter()).near(&tree, classifications.iter(), 50);
        near.iter().map(|page| page.0 - first_id).collect()
    }

    #[test]
    fn a_rare_meaning_is_found_beside_a_full_list_whatever_the_ids() {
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
