//! How well thirty simulated users are served.

use privet_model::Tree;
use privet_privacy::{Marks, Policy};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use crate::collection::{Collection, Query};
use crate::mean;
use crate::person::{Interest, Person, default_marks, person};
use crate::plot::{Chart, Style};

const PEOPLE: u64 = 30;
const AP_AT_10: &str = "Average precision of the first ten results";

fn people<'a>(collection: &'a Collection, marks: impl Fn(u64) -> Marks) -> Vec<Person<'a>> {
    (0..PEOPLE).map(|seed| person(collection, seed, marks(seed))).collect()
}

/// `findable` is how many wanted results the list could hold.
fn average_precision(ranked: &[usize], wanted: &[usize], findable: usize) -> f64 {
    let ranks = (1..).zip(ranked).filter(|(_, result)| wanted.contains(result)).map(|(rank, _)| f64::from(rank));
    (1..).zip(ranks).map(|(found, rank)| f64::from(found) / rank).sum::<f64>() / findable as f64
}

fn first_ten(ranked: &[usize], interest: &Interest) -> f64 {
    average_precision(&ranked[..ranked.len().min(10)], &interest.wanted, interest.wanted.len().min(10))
}

/// Everyone searches once for each of their interests.
fn searches<'a>(people: &[Person<'a>], policy: &Policy) -> Vec<(&'a Query, f64)> {
    let of_person = |person: &Person<'a>| {
        let mut searching = person.clone();
        let search =
            move |interest: Interest<'a>| (interest.query, first_ten(&searching.search(policy, &interest), &interest));
        person.interests.clone().into_iter().map(search)
    };
    people.iter().flat_map(of_person).collect()
}

fn quality(people: &[Person], policy: Policy) -> f64 {
    mean(searches(people, &policy).into_iter().map(|search| search.1))
}

pub fn by_kind_of_query(collection: &Collection) -> Chart {
    let kinds = [("Distinct", 0.0..3.0), ("Medium", 3.0..6.0), ("Ambiguous", 6.0..f64::INFINITY)];
    let people = people(collection, |_| default_marks());
    let interests = people.iter().flat_map(|person| &person.interests);
    let engine: Vec<_> =
        interests.map(|interest| (interest.query, first_ten(&interest.ask("", 10), interest))).collect();
    let of_kind = |searches: &[(&Query, f64)], kind: usize| -> Vec<f64> {
        searches
            .iter()
            .filter(|search| kinds[kind].1.contains(&search.0.effective_meanings()))
            .map(|search| search.1)
            .collect()
    };
    let by_kind = |searches: &[_]| (0..kinds.len()).map(|kind| mean(of_kind(searches, kind))).collect();
    Chart {
        title: AP_AT_10,
        axis: "Kind of query (searches)",
        ticks: (0..kinds.len()).map(|kind| format!("{} ({})", kinds[kind].0, of_kind(&engine, kind).len())).collect(),
        series: vec![
            ("Engine alone", by_kind(&engine)),
            ("Reranked", by_kind(&searches(&people, &Policy::for_level(0)))),
            ("Hinted and reranked", by_kind(&searches(&people, &Policy::default()))),
        ],
        style: Style::Bars,
    }
}

pub fn by_risk_limit(collection: &Collection) -> Chart {
    let limits = [0.0, 0.02, 0.03, 0.04, 0.06, 0.08, 0.1, 0.15, 0.2, 0.3, 0.5];
    let curve = |own_marks: usize| {
        let people = people(collection, |seed| {
            let marked = Tree::builtin().topics().sample(&mut ChaCha8Rng::seed_from_u64(seed), own_marks);
            Marks::new(Tree::builtin(), marked.into_iter().map(|topic| (topic, 1.0)))
        });
        limits.map(|risk_limit| quality(&people, Policy { risk_limit, budget: usize::MAX, ..Policy::default() })).into()
    };
    Chart {
        title: AP_AT_10,
        axis: "Risk limit",
        ticks: limits.map(|limit| limit.to_string()).into(),
        series: vec![("Default marks", curve(0)), ("50 more topics marked", curve(50))],
        style: Style::Lines,
    }
}

pub fn by_budget(collection: &Collection) -> Chart {
    let (budgets, people) = ([0, 4, 8, 12, 16, 32, 64], people(collection, |_| default_marks()));
    let curve = budgets.map(|budget| quality(&people, Policy { budget, ..Policy::default() }));
    Chart {
        title: AP_AT_10,
        axis: "Budget of topics",
        ticks: budgets.map(|budget| budget.to_string()).into(),
        series: vec![("Ten interests", curve.into())],
        style: Style::Lines,
    }
}
