//! The formulas of `docs/search-path.md`, worked out in the test on a tree of eight leaves.

use privet_model::{TopicId, Tree};
use privet_privacy::generalize::{EPSILON, Generalized, Limits, Seed, best};
use privet_privacy::{Generalizer, Marks};

const TREE: &str = "\
arts | Arts | arts | x
  music | Music | music | x
    opera | Opera | opera | x
    jazz | Jazz | jazz | x
  film | Film | film | x
  dance | Dance | dance | x
sport | Sport | sport | x
  golf | Golf | golf | x
  judo | Judo | judo | x
food | Food | food | x
cars | Cars | cars | x
";

struct Example {
    tree: Tree,
    marks: Marks,
    seed: Seed,
}

impl Example {
    /// Jazz is marked at 0.8. The preference is 1/2 opera, 1/4 film and 1/4 golf.
    fn new() -> Self {
        let tree = Tree::parse(TREE).unwrap();
        let id = |key| tree.by_key(key).unwrap();
        let marks = Marks::new(&tree, [(id("jazz"), 0.8)]);
        let seed = Seed::new(&tree, &marks, &[(id("opera"), 2.0), (id("film"), 1.0), (id("golf"), 1.0)]);
        Self { tree, marks, seed }
    }

    fn keys(&self, topics: impl Iterator<Item = TopicId>) -> Vec<&str> {
        topics.map(|topic| self.tree[topic].key.as_str()).collect()
    }

    fn leaves(&self, general: &Generalized) -> Vec<&str> {
        self.keys(general.leaves.iter().map(|leaf| leaf.0))
    }
}

fn dp(share: f64, prior: f64) -> f64 {
    share * (share / prior).ln()
}

/// Every seed leaf has a prior of 1/8.
fn denominator() -> f64 {
    2.0 * 8f64.ln()
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-6, "{actual} is not {expected}");
}

#[test]
fn cost_is_the_expected_sensitivity_below() {
    let Example { tree, marks, .. } = Example::new();
    for (key, cost) in [("jazz", 0.8), ("opera", 0.0), ("music", 0.4), ("arts", 0.2), ("sport", 0.0)] {
        assert_close(marks.cost(tree.by_key(key).unwrap()), cost);
    }
}

#[test]
fn the_whole_seed_has_the_worked_power_and_risk() {
    let example = Example::new();
    let whole = Generalizer::GreedyIl.run(&example.seed, &Limits::NONE);
    assert_eq!(example.leaves(&whole), ["opera", "film", "golf"]);
    // The leaves meet only at the root, whose IC is 0.
    assert_close(whole.power, (dp(0.5, 0.125) + 2.0 * dp(0.25, 0.125)) / denominator());
    // Risk(Arts) = max(0.2, Risk(Music) + Risk(Film)) = 0.4.
    assert_close(whole.risk, 0.4 + EPSILON * 3.0 * 8f64.ln());
}

#[test]
fn the_common_ancestor_adds_its_information() {
    let Example { tree, marks, .. } = Example::new();
    let seed = Seed::new(&tree, &marks, &["golf", "judo"].map(|key| (tree.by_key(key).unwrap(), 1.0)));
    assert_close(seed.power(), (2.0 * dp(0.5, 0.125) + 4f64.ln()) / denominator());
}

#[test]
fn greedy_il_prunes_the_least_loss_until_the_risk_fits() {
    let example = Example::new();
    let general = Generalizer::GreedyIl.run(&example.seed, &Limits { risk: 0.3, ..Limits::NONE });
    let pruned = example.keys(general.steps.iter().map(|step| step.pruned));
    assert_eq!(pruned, ["film", "golf", "sport", "opera", "music"]);
    let losses = [
        // The shadow of Arts was empty, and stood for Dance alone.
        dp(0.25, 0.125) - dp(0.25, 0.25),
        dp(0.25, 0.125) - dp(0.25, 0.25),
        dp(0.25, 0.25) - dp(0.25, 0.5),
        dp(0.5, 0.125) - dp(0.5, 0.25),
        dp(0.5, 0.25) + dp(0.25, 0.25) - dp(0.75, 0.5),
    ];
    general.steps.iter().zip(losses).for_each(|(step, loss)| assert_close(step.loss, loss));
    assert_eq!(example.leaves(&general), ["arts"]);
    assert_close(general.power, (dp(0.75, 0.5) + dp(0.25, 0.5)) / denominator());
    assert_close(general.risk, 0.2 + EPSILON * 2f64.ln());
}

#[test]
fn the_default_keeps_what_greedy_il_pruned_for_nothing() {
    let example = Example::new();
    let limits = Limits { risk: 0.3, ..Limits::NONE };
    let refined = Generalizer::default().run(&example.seed, &limits);
    assert_eq!(example.leaves(&refined), ["film", "golf"]);
    assert_close(refined.power, (2.0 * dp(0.25, 0.125) + dp(0.5, 0.375)) / denominator());
    assert_eq!(example.leaves(refined.improved_on.as_ref().unwrap()).len(), 1);
    let best = best(&example.seed, &limits);
    assert_eq!((refined.leaves, refined.risk, refined.power), (best.leaves, best.risk, best.power));
}

#[test]
fn the_root_alone_carries_no_risk() {
    let example = Example::new();
    for generalizer in [Generalizer::Refined, Generalizer::GreedyIl, Generalizer::GreedyDp] {
        let general = generalizer.run(&example.seed, &Limits { risk: 0.0, ..Limits::NONE });
        assert_eq!((general.leaves.len(), general.risk), (0, 0.0));
    }
}
