//! The public topic tree. It is the same for everyone, so its words say nothing about a person.

mod parse;

use std::collections::HashMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};

pub use parse::TreeError;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../topics");

/// A position in one [`Tree`], in depth-first order. It changes with the tree: store [`Topic::key`] instead.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TopicId(pub u16);

impl TopicId {
    pub const ROOT: Self = Self(0);

    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Debug, Clone, Default)]
pub struct Topic {
    /// The lasting id.
    pub key: String,
    pub name: String,
    /// Such as `Arts/Music/Opera`; empty for the root.
    pub path: String,
    pub hint: String,
    pub terms: String,
    pub default_sensitivity: Option<f32>,
}

#[derive(Debug)]
pub struct Tree {
    graph: DiGraph<Topic, (), u16>,
    by_key: HashMap<String, TopicId>,
    /// For each topic, one past the last of its descendants.
    ends: Vec<u16>,
    leaves_under: Vec<u32>,
}

impl Tree {
    /// The tree in `topics/`.
    pub fn builtin() -> &'static Tree {
        static TREE: LazyLock<Tree> = LazyLock::new(|| {
            let mut files: Vec<_> =
                FILES.files().filter(|f| f.path().extension().is_some_and(|e| e == "txt")).collect();
            files.sort_by_key(|file| file.path());
            let texts: Vec<_> = files.iter().filter_map(|file| file.contents_utf8()).collect();
            Tree::parse(&texts.join("\n")).expect("a test parses the embedded tree")
        });
        &TREE
    }

    /// Reads the format of `topics/README.md`.
    pub fn parse(text: &str) -> Result<Self, TreeError> {
        let graph = parse::graph(text)?;
        let count = graph.node_count() as u16;
        let by_key = (1..count).map(|i| (graph[NodeIndex::from(i)].key.clone(), TopicId(i))).collect();
        let mut tree = Self { graph, by_key, ends: (1..=count).collect(), leaves_under: vec![0; count.into()] };
        for topic in (0..count).rev().map(TopicId) {
            let leaves = tree.leaves_under[topic.index()].max(1);
            tree.leaves_under[topic.index()] = leaves;
            if let Some(parent) = tree.parent(topic) {
                tree.leaves_under[parent.index()] += leaves;
                tree.ends[parent.index()] = tree.ends[parent.index()].max(tree.ends[topic.index()]);
            }
        }
        Ok(tree)
    }

    /// Counts the root too: the length of a table indexed by [`TopicId::index`].
    pub fn node_count(&self) -> usize {
        self.graph.node_count()
    }

    /// Every topic but the root, parents before their children.
    pub fn topics(&self) -> impl DoubleEndedIterator<Item = TopicId> + use<> {
        (1..self.node_count() as u16).map(TopicId)
    }

    pub fn by_key(&self, key: &str) -> Option<TopicId> {
        self.by_key.get(key).copied()
    }

    /// Finds a path, a lasting id, or a name that one topic alone has, as a person would type it: in any case, with
    /// stray slashes or spaces, or with the arrows that the screens show.
    pub fn find(&self, typed: &str) -> Option<TopicId> {
        let parts: Vec<_> = typed.split(['/', '›', '>']).map(str::trim).filter(|part| !part.is_empty()).collect();
        let wanted = parts.join("/").to_lowercase();
        let by_name = || {
            let mut named = self.topics().filter(|&topic| self[topic].name.to_lowercase() == wanted);
            named.next().filter(|_| named.next().is_none())
        };
        let by_path = self.topics().find(|&topic| self[topic].path.to_lowercase() == wanted);
        by_path.or_else(|| self.by_key(&wanted)).or_else(by_name)
    }

    pub fn parent(&self, topic: TopicId) -> Option<TopicId> {
        let mut parents = self.graph.neighbors_directed(topic.0.into(), Direction::Incoming);
        parents.next().map(|node| TopicId(node.index() as u16))
    }

    /// In file order.
    pub fn children(&self, topic: TopicId) -> impl Iterator<Item = TopicId> + '_ {
        let end = self.ends[topic.index()];
        let within = move |index: u16| (index < end).then_some(TopicId(index));
        std::iter::successors(within(topic.0 + 1), move |child| within(self.ends[child.index()]))
    }

    /// The topic, then each of its ancestors up to the root.
    pub fn lineage(&self, topic: TopicId) -> impl Iterator<Item = TopicId> + '_ {
        std::iter::successors(Some(topic), |&below| self.parent(below))
    }

    /// The topic, then all below it.
    pub fn subtree(&self, topic: TopicId) -> impl DoubleEndedIterator<Item = TopicId> + use<> {
        (topic.0..self.ends[topic.index()]).map(TopicId)
    }

    /// Whether `topic` is `ancestor` or lies below it.
    pub fn is_under(&self, topic: TopicId, ancestor: TopicId) -> bool {
        (ancestor.0..self.ends[ancestor.index()]).contains(&topic.0)
    }

    pub fn is_leaf(&self, topic: TopicId) -> bool {
        self.ends[topic.index()] == topic.0 + 1
    }

    /// Pr(t): the topic's share of the tree's leaves.
    pub fn prior(&self, topic: TopicId) -> f64 {
        f64::from(self.leaves_under[topic.index()]) / f64::from(self.leaves_under[0])
    }
}

impl std::ops::Index<TopicId> for Tree {
    type Output = Topic;

    fn index(&self, topic: TopicId) -> &Topic {
        &self.graph[NodeIndex::from(topic.0)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: &str = "a | Arts | art | x\n  m | Music | music | x\n    o | Opera | opera | x\n    j | Jazz | jazz | x\n  f | Film | film | x\nh | Health | health | x | 1\n";

    #[test]
    fn structure_follows_indentation() {
        let tree = Tree::parse(SMALL).unwrap();
        let [arts, music, opera, film, health] = ["a", "m", "o", "f", "h"].map(|key| tree.by_key(key).unwrap());
        assert_eq!(tree[opera].path, "Arts/Music/Opera");
        assert_eq!(tree.children(arts).collect::<Vec<_>>(), [music, film]);
        assert_eq!(tree.lineage(opera).collect::<Vec<_>>(), [opera, music, arts, TopicId::ROOT]);
        assert!(tree.is_under(opera, arts) && !tree.is_under(health, arts));
        assert_eq!((tree.prior(arts), tree.prior(opera)), (0.75, 0.25));
        assert_eq!(tree[health].default_sensitivity, Some(1.0));
        assert_eq!(tree.find(" arts / MUSIC/ "), Some(music));
        assert_eq!(["Arts › Music › Opera", "opera"].map(|typed| tree.find(typed)), [Some(opera); 2]);
    }

    #[test]
    fn a_broken_line_is_named() {
        for (text, cause) in [
            ("a | A | a", "fields"),
            ("a | A | a | x\na | B | b | x", "twice"),
            ("a | A | one two three | x", "hint"),
            ("a | A | a | x\n    b | B | b | x", "indented"),
            ("a | A | a | x | 2", "sensitivity"),
        ] {
            assert!(Tree::parse(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }

    #[test]
    fn the_builtin_tree_is_large_and_marks_the_ten_private_areas() {
        let tree = Tree::builtin();
        assert!(tree.node_count() > 1000);
        assert!(tree.topics().all(|topic| tree.lineage(topic).count() <= 5));
        let marked: Vec<_> = tree.topics().filter(|&topic| tree[topic].default_sensitivity.is_some()).collect();
        assert_eq!(marked.len(), 10);
        assert!(marked.iter().all(|&topic| tree.parent(topic) == Some(TopicId::ROOT)));
    }
}
