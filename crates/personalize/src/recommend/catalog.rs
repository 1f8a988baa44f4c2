//! Every page that could be recommended, the user's own and the circle's.
//!
//! The user's pages are held by fingerprint alone: the store has their addresses and titles.

use std::hash::BuildHasher;
use std::ops::{Index, IndexMut};

use privet_model::{Embedding, Fingerprint, TopicId, Tree};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

/// So many pages are compared with the current one by meaning. Only these keep their vectors in memory.
const FAMILIAR: usize = 2048;
/// What a first visit adds to a page's prominence, where each new way into it adds 1.
pub(super) const SEEN: f32 = 0.5;

/// A page's number within one history, share or recommender.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Node(u32);

impl Node {
    pub(super) const FIRST: Self = Self(0);
    pub(super) const NONE: Self = Self(u32::MAX);

    pub(super) fn at(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
pub struct Entry {
    pub fingerprint: Fingerprint,
    pub topic: Option<TopicId>,
    /// By the user.
    pub visits: u32,
    pub(super) area: Option<TopicId>,
    pub(super) site: u32,
    /// The user's mean interest.
    pub(super) interest: f32,
    /// From how many different pages it is reached, which foretells new ways in better than its visits do.
    pub(super) prominence: f32,
}

#[derive(Default)]
pub(super) struct Catalog {
    entries: Vec<Entry>,
    nodes: FxHashMap<Fingerprint, Node>,
    familiar: FxHashMap<Node, Option<Embedding>>,
}

/// The top-level branch of a topic. Pages in one branch form a same-topic subsequence.
pub fn area(tree: &Tree, topic: TopicId) -> Option<TopicId> {
    tree.lineage(topic).take_while(|&above| above != TopicId::ROOT).last()
}

/// Two sites may share a number, which only favours a few pages of the other.
pub(super) fn site_number(site: &str) -> u32 {
    FxBuildHasher.hash_one(site) as u32
}

impl Catalog {
    pub fn add(&mut self, tree: &Tree, fingerprint: Fingerprint, site: &str, topic: Option<TopicId>) -> Node {
        let (area, site) = (topic.and_then(|topic| area(tree, topic)), site_number(site));
        *self.nodes.entry(fingerprint).or_insert_with(|| {
            self.entries.push(Entry { fingerprint, topic, visits: 0, area, site, interest: 0.0, prominence: 0.0 });
            Node::at(self.entries.len() - 1)
        })
    }

    pub fn find(&self, fingerprint: Fingerprint) -> Option<Node> {
        self.nodes.get(&fingerprint).copied()
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&self, node: Node) -> Option<&Entry> {
        self.entries.get(node.index())
    }

    pub fn visit(&mut self, node: Node, interest: f32, weight: f32, new_way_in: bool) {
        let entry = &mut self[node];
        entry.prominence += weight * (f32::from(new_way_in) + if entry.visits == 0 { SEEN } else { 0.0 });
        entry.visits += 1;
        entry.interest += (interest - entry.interest) / entry.visits as f32;
    }

    pub fn familiar(&self) -> impl Iterator<Item = (Node, &Entry, Option<&Embedding>)> {
        self.familiar.iter().map(|(&node, embedding)| (node, &self[node], embedding.as_ref()))
    }

    pub fn set_embedding(&mut self, node: Node, embedding: Embedding) {
        self.familiar.entry(node).and_modify(|held| *held = Some(embedding));
    }

    pub fn make_familiar(&mut self, node: Node) {
        if self.familiar.len() >= FAMILIAR + FAMILIAR / 4 {
            self.choose_familiar();
        }
        self.familiar.entry(node).or_default();
    }

    /// Keeps the most prominent pages at hand; of equals, the later ones.
    pub fn choose_familiar(&mut self) {
        let mut chosen: Vec<_> = (0..self.entries.len()).rev().map(Node::at).collect();
        chosen.retain(|&node| self[node].prominence > 0.0);
        chosen.sort_by(|&a, &b| self[b].prominence.total_cmp(&self[a].prominence));
        self.familiar =
            chosen.iter().take(FAMILIAR).map(|node| (*node, self.familiar.remove(node).flatten())).collect();
    }
}

impl Index<Node> for Catalog {
    type Output = Entry;

    fn index(&self, node: Node) -> &Entry {
        &self.entries[node.index()]
    }
}

impl IndexMut<Node> for Catalog {
    fn index_mut(&mut self, node: Node) -> &mut Entry {
        &mut self.entries[node.index()]
    }
}
