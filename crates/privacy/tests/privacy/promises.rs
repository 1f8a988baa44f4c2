//! The promises, over seeded random trees, marks, histories and searches.

use privet_model::{Classification, ReadPage, Standing, TopicId, Tree};
use privet_privacy::generalize::{Limits, Seed};
use privet_privacy::{Channel, Decision, Generalizer, Marks, Policy};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use crate::world::{Person, random_marks, random_text, random_tree, sent, text_on};

struct World {
    rng: ChaCha8Rng,
    tree: Tree,
    marks: Vec<(TopicId, f32)>,
    history: Vec<(Classification, f32)>,
    searches: Vec<(Classification, Vec<Classification>)>,
    level: u8,
}

impl World {
    fn new(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let tree = random_tree(&mut rng);
        let marks = random_marks(&mut rng, &tree, 5);
        let history = (0..30).map(|_| (random_text(&mut rng, &tree), rng.random_range(0.1..2.0))).collect();
        let mut text = || random_text(&mut rng, &tree);
        let searches = (0..12).map(|_| (text(), (0..6).map(|_| text()).collect())).collect();
        Self { level: rng.random_range(1..=Policy::HIGHEST_LEVEL), rng, tree, marks, history, searches }
    }

    fn person(&self, marks: &[(TopicId, f32)]) -> Person<'_> {
        let mut person = Person { policy: Policy::for_level(self.level), ..Person::new(&self.tree, marks) };
        self.history.iter().for_each(|(classification, strength)| person.read(classification.clone(), *strength));
        person
    }

    fn decisions(&self, mut person: Person) -> Vec<Decision> {
        self.searches.iter().map(|(query, results)| person.search("q", query, results)).collect()
    }
}

/// Runs a property in many worlds. It returns the decisions that it checked, enough of which must be hints.
fn in_every_world(property: impl Fn(&mut World) -> Vec<Decision>) {
    let decisions = (0..150).flat_map(|seed| property(&mut World::new(seed)));
    assert!(decisions.filter(|decision| decision.hint.is_some()).count() > 300);
}

#[test]
fn private_pages_change_nothing_that_leaves() {
    in_every_world(|world| {
        let withheld: Vec<_> = world.history.iter().map(|_| world.rng.random_bool(0.2)).collect();
        let mut reader = world.person(&world.marks);
        for (page, _) in reader.pages.iter_mut().zip(withheld).filter(|(_, withheld)| *withheld) {
            page.standing = Standing::Private;
        }
        let mut twin = reader.clone();
        let is_marked = |page: &ReadPage| page.classification.suspects.iter().any(|&topic| reader.marks.covers(topic));
        twin.pages.retain(|page| page.standing == Standing::Public && !is_marked(page));
        let decisions = world.decisions(reader);
        assert_eq!(decisions, world.decisions(twin));
        decisions
    });
}

#[test]
fn a_hint_is_a_few_words_of_unmarked_topics_within_the_limit() {
    in_every_world(|world| {
        let channel = *[Channel::Words, Channel::Boosts].choose(&mut world.rng).unwrap();
        let person = Person { channel, ..world.person(&world.marks) };
        let decisions = world.decisions(person.clone());
        for (decision, (query, _)) in decisions.iter().zip(&world.searches) {
            let (Some(hint), Some(trace)) = (&decision.hint, &decision.trace) else { continue };
            assert!(!query.suspects.iter().any(|&topic| person.marks.covers(topic)));
            assert_eq!(sent(decision), trace.kept);
            assert!((1..=channel.most_topics()).contains(&trace.kept.len()) && trace.risk <= person.policy.risk_limit);
            let is_marked = |topic| world.marks.iter().any(|mark| world.tree.is_under(topic, mark.0));
            assert!(!trace.seed.iter().any(|node| is_marked(node.0)));
            let of_tree: Vec<_> = trace.kept.iter().flat_map(|&topic| world.tree[topic].hint.split(' ')).collect();
            assert!(hint.words().split(' ').all(|word| of_tree.contains(&word)));
            assert!(hint.topics().iter().all(|topic| (1..=3).contains(&topic.weight)));
        }
        decisions
    });
}

#[test]
fn marking_more_never_enlarges_what_may_be_sent() {
    in_every_world(|world| {
        // Of two marks on one topic the later holds, so the stronger goes last.
        world.marks.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut more = [world.marks.clone(), random_marks(&mut world.rng, &world.tree, 3)].concat();
        more.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (tree, person) = (&world.tree, world.person(&more));
        let fewer = Marks::new(tree, world.marks.iter().copied());
        for topic in tree.topics() {
            assert!(person.marks.cost(topic) >= fewer.cost(topic) - 1e-9);
            assert!(fewer.allows(tree, topic) || !person.marks.allows(tree, topic));
        }
        let decisions = world.decisions(person);
        for trace in decisions.iter().filter_map(|decision| decision.trace.as_ref()) {
            let same_hint = Seed::new(tree, &fewer, &trace.kept.iter().map(|&topic| (topic, 1.0)).collect::<Vec<_>>());
            assert!(Generalizer::GreedyIl.run(&same_hint, &Limits::NONE).risk <= trace.risk + 1e-6);
        }
        decisions
    });
}

#[test]
fn an_engine_that_probes_every_topic_learns_no_more_than_its_budget() {
    let tree = Tree::builtin();
    for level in 0..=Policy::HIGHEST_LEVEL {
        let mut person = Person { policy: Policy::for_level(level), ..Person::new(tree, &[]) };
        let interests: Vec<_> = tree.topics().step_by(7).collect();
        interests.iter().for_each(|&topic| person.read(text_on(topic), 1.0));
        for (probe, &topic) in interests.iter().enumerate() {
            // One result draws the interest out, and the others make the query look ambiguous.
            let decoys = (1..6).map(|decoy| text_on(TopicId(((probe + 29 * decoy) % 140 * 7 + 2) as u16)));
            let results: Vec<_> = decoys.chain([text_on(topic), text_on(interests[0])]).collect();
            person.search("q", &Classification::default(), &results);
        }
        assert_eq!(person.shown.len(), person.policy.budget);
    }
}
