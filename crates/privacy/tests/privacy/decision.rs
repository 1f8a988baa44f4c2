//! Each reason to send a hint or none.

use privet_model::{Classification, TopicId, Tree};
use privet_privacy::{HintOutcome, Policy};

use crate::world::{Person, sent, text_on};

/// Six branches of five leaves: `b2` is a branch, and `b2l0` its first leaf.
fn tree() -> Tree {
    let line = |indent: &str, key: String| format!("{indent}{key} | {key} | {key} | x\n");
    let leaves = |branch| (0..5).map(|leaf| line("  ", format!("b{branch}l{leaf}"))).collect::<String>();
    Tree::parse(&(0..6).map(|branch| line("", format!("b{branch}")) + &leaves(branch)).collect::<String>()).unwrap()
}

fn id(tree: &Tree, key: &str) -> TopicId {
    tree.by_key(key).unwrap()
}

fn texts(tree: &Tree, keys: &str) -> Vec<Classification> {
    keys.split(' ').map(|key| text_on(id(tree, key))).collect()
}

fn reader<'a>(tree: &'a Tree, marked: &[&str]) -> Person<'a> {
    let mut person = Person::new(tree, &marked.iter().map(|key| (id(tree, key), 1.0)).collect::<Vec<_>>());
    texts(tree, "b0l0 b0l0 b5l0 b5l0").into_iter().for_each(|page| person.read(page, 1.0));
    person
}

fn outcome(person: &mut Person, results: &str) -> HintOutcome {
    let decision = person.search("name", &Classification::default(), &texts(person.tree, results));
    assert_eq!(decision.hint.is_some(), decision.outcome == HintOutcome::Hinted);
    decision.outcome
}

const AMBIGUOUS: &str = "b1l0 b2l0 b3l0 b0l0";

#[test]
fn an_ambiguous_query_gets_the_readers_meaning() {
    let tree = tree();
    let decision = reader(&tree, &[]).search("name", &Classification::default(), &texts(&tree, AMBIGUOUS));
    assert_eq!(decision.hint.unwrap().words(), "b0l0");
}

#[test]
fn no_hint_goes_where_it_would_not_help() {
    let tree = tree();
    let person = &mut reader(&tree, &[]);
    assert_eq!(outcome(person, "b0l0 b0l0 b0l1 b0l1 b3l0"), HintOutcome::Distinct);
    assert_eq!(outcome(person, "b1l0 b2l0 b3l0"), HintOutcome::NoInterest);
    assert_eq!(outcome(person, "b0l0 b5l0 b0l0 b5l0 b1l0"), HintOutcome::AlreadyServed);
    assert_eq!(
        person.search("B0L0 name", &Classification::default(), &texts(&tree, AMBIGUOUS)).outcome,
        HintOutcome::Distinct
    );
    assert_eq!(person.shown, []);
}

#[test]
fn a_history_that_matches_every_meaning_points_to_none() {
    let tree = tree();
    let person = &mut reader(&tree, &[]);
    // Older than the first interest, so the results do not serve that yet.
    texts(&tree, "b1l0 b2l0 b3l0").into_iter().for_each(|page| person.read(page, 0.7));
    assert_eq!(outcome(person, AMBIGUOUS), HintOutcome::NoInterest);
}

#[test]
fn no_hint_goes_with_a_query_that_may_be_private() {
    let tree = tree();
    let (person, results) = (&mut reader(&tree, &["b4"]), texts(&tree, AMBIGUOUS));
    assert_eq!(person.search("q", &text_on(id(&tree, "b4l1")), &results).outcome, HintOutcome::PrivateQuery);
    assert_eq!(outcome(person, "b4l0 b4l1 b4l2 b0l0"), HintOutcome::PrivateQuery);
    let foreign = Classification { foreign: true, ..Classification::default() };
    assert_eq!(person.search("q", &foreign, &results).outcome, HintOutcome::UnknownLanguage);
    person.policy = Policy::for_level(0);
    assert_eq!(outcome(person, AMBIGUOUS), HintOutcome::Off);
}

#[test]
fn a_topic_among_secret_siblings_is_not_sent() {
    let tree = tree();
    assert_eq!(outcome(&mut reader(&tree, &["b0l1", "b0l2", "b0l3"]), AMBIGUOUS), HintOutcome::TooRisky);
    assert_eq!(outcome(&mut reader(&tree, &["b0l0"]), AMBIGUOUS), HintOutcome::NoInterest);
}

#[test]
fn a_spent_budget_allows_only_topics_already_shown() {
    let tree = tree();
    let person = &mut reader(&tree, &[]);
    person.policy.budget = 1;
    assert_eq!(outcome(person, AMBIGUOUS), HintOutcome::Hinted);
    assert_eq!(outcome(person, "b1l0 b2l0 b3l0 b5l0"), HintOutcome::BudgetSpent);
    assert_eq!(outcome(person, AMBIGUOUS), HintOutcome::Hinted);

    person.shown = vec![id(&tree, "b0")];
    assert_eq!(sent(&person.search("name", &Classification::default(), &texts(&tree, AMBIGUOUS))), [id(&tree, "b0")]);
}
