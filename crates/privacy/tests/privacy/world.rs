//! Random trees, marks and histories, and a person who searches.

use privet_model::{Classification, Embedding, PageId, ReadPage, Scored, Standing, TopicId, Tree};
use privet_privacy::{Channel, Decision, HintInput, Marks, Policy, PublicPages, PublicProfile, decide};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

/// Three levels, with about forty topics.
pub fn random_tree(rng: &mut ChaCha8Rng) -> Tree {
    fn branch(rng: &mut ChaCha8Rng, key: String, depth: usize) -> String {
        let line = format!("{}{key} | {key} | {key} any | x\n", "  ".repeat(depth));
        let children = if depth < 2 { rng.random_range(1..4) + 1 - depth } else { 0 };
        (0..children).fold(line, |text, child| text + &branch(rng, format!("{key}{child}"), depth + 1))
    }
    Tree::parse(&(0..4).map(|top| branch(rng, format!("t{top}"), 0)).collect::<String>()).unwrap()
}

pub fn any_topic(rng: &mut ChaCha8Rng, tree: &Tree) -> TopicId {
    TopicId(rng.random_range(1..tree.node_count() as u16))
}

pub fn random_marks(rng: &mut ChaCha8Rng, tree: &Tree, most: usize) -> Vec<(TopicId, f32)> {
    (0..rng.random_range(0..=most)).map(|_| (any_topic(rng, tree), rng.random_range(0.05..=1.0))).collect()
}

/// Texts on one topic point the same way, and no others do.
pub fn text_on(topic: TopicId) -> Classification {
    let mut floats = vec![0.0; topic.index() + 1];
    floats[topic.index()] = 1.0;
    let topics = vec![Scored { topic, score: 1.0 }];
    Classification {
        embedding: Embedding::from_floats(&floats),
        topics,
        suspects: vec![topic],
        ..Classification::default()
    }
}

/// A text on two topics, which may be in doubt between them.
pub fn random_text(rng: &mut ChaCha8Rng, tree: &Tree) -> Classification {
    let (first, second, score) = (any_topic(rng, tree), any_topic(rng, tree), rng.random_range(0.5..1.0));
    let mut floats: Vec<f32> = (0..tree.node_count()).map(|_| rng.random_range(-0.1..0.1)).collect();
    floats[first.index()] += score;
    floats[second.index()] += 1.0 - score;
    Classification {
        embedding: Embedding::from_floats(&floats),
        topics: vec![Scored { topic: first, score }, Scored { topic: second, score: 1.0 - score }],
        suspects: if score < 0.6 { vec![first, second] } else { vec![first] },
        ..Classification::default()
    }
}

#[derive(Clone)]
pub struct Person<'a> {
    pub tree: &'a Tree,
    pub marks: Marks,
    pub policy: Policy,
    pub channel: Channel,
    pub pages: Vec<ReadPage>,
    /// What the engine has been told.
    pub shown: Vec<TopicId>,
}

impl<'a> Person<'a> {
    pub fn new(tree: &'a Tree, marks: &[(TopicId, f32)]) -> Self {
        let marks = Marks::new(tree, marks.iter().copied());
        Self { tree, marks, policy: Policy::default(), channel: Channel::Words, pages: Vec::new(), shown: Vec::new() }
    }

    /// Every page is said to be public, so that it is the crate under test that must apply the marks.
    pub fn read(&mut self, classification: Classification, strength: f32) {
        self.pages.push(ReadPage {
            id: PageId(self.pages.len() as u32),
            classification,
            strength,
            standing: Standing::Public,
        });
    }

    pub fn search(&mut self, query_text: &str, query: &Classification, results: &[Classification]) -> Decision {
        let public = self.pages.iter().filter(|page| page.standing == Standing::Public);
        let public =
            public.map(|page| (&page.classification.topics[..], &page.classification.suspects[..], page.strength));
        let profile = PublicProfile::build(self.tree, &self.marks, public);
        let Self { pages, shown, channel, .. } = &*self;
        let pages = &PublicPages::among(pages.clone(), &self.marks);
        let input = HintInput {
            query_text,
            query,
            results,
            pages,
            shown,
            spent: shown.len(),
            channel: *channel,
            has_private_word: &|_| false,
        };
        let decision = decide(self.tree, &self.marks, &profile, &self.policy, &input);
        self.shown.extend(sent(&decision));
        self.shown.sort();
        self.shown.dedup();
        decision
    }
}

pub fn sent(decision: &Decision) -> Vec<TopicId> {
    decision.hint.iter().flat_map(|hint| hint.topics()).map(|sent| sent.topic).collect()
}
