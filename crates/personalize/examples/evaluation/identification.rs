//! How often an observer who knows everyone's profile tells from the topics sent which of a thousand people searched.
//!
//! The observer ignores the queries, which every scheme sends alike.

use std::collections::BTreeSet;

use privet_model::{TopicId, Tree};
use privet_privacy::{HintOutcome, Policy, RESULTS_READ};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use crate::collection::Collection;
use crate::mean;
use crate::person::{Interest, Person, default_marks, person};
use crate::plot::{Chart, Style};

const PEOPLE: u64 = 1000;
const SEARCHES_SEEN: [usize; 3] = [1, 10, 100];

#[derive(Clone, Copy)]
enum Scheme {
    WholeProfile,
    /// Unmarked topics are free, so the whole seed is sent unless the query is distinct. No budget applies.
    Paper,
    Privet(u8),
}

impl Scheme {
    fn sends(self, person: &mut Person, interest: &Interest) -> Vec<TopicId> {
        let (query, plain) = (interest.query, interest.ask("", RESULTS_READ));
        let candidates: Vec<_> = match self {
            Self::Privet(level) => {
                let hint = person.decide(&Policy::for_level(level), query, &plain).hint;
                hint.iter().flat_map(|hint| hint.topics()).map(|sent| sent.topic).collect()
            }
            Self::Paper if person.decide(&Policy::default(), query, &plain).outcome == HintOutcome::Distinct => {
                Vec::new()
            }
            Self::Paper => {
                let classifications =
                    plain.iter().map(|&result| &query.results[result].gist).chain([&query.classification]);
                classifications.flat_map(|classification| &classification.topics).map(|scored| scored.topic).collect()
            }
            Self::WholeProfile => Tree::builtin().topics().collect(),
        };
        candidates.into_iter().filter(|&topic| person.profile.support(topic) > 0.0).collect()
    }
}

pub fn by_searches_seen(collection: &Collection) -> Chart {
    let people: Vec<_> = (0..PEOPLE).map(|seed| person(collection, seed, default_marks())).collect();
    // For each topic, how likely each person is to send it, as a logarithm.
    let likelihoods =
        |topic| people.iter().map(|person| (person.profile.support(topic).min(1.0) + 1e-3).ln()).collect();
    let likelihoods: Vec<Vec<f64>> = Tree::builtin().subtree(TopicId::ROOT).map(likelihoods).collect();
    let chance_of_naming = |who: usize, seen: &BTreeSet<TopicId>| {
        let mut scores = vec![0.0; people.len()];
        for topic in seen {
            scores.iter_mut().zip(&likelihoods[topic.index()]).for_each(|(score, likelihood)| *score += likelihood);
        }
        let best = scores.iter().copied().fold(f64::MIN, f64::max);
        f64::from(scores[who] == best) / scores.iter().filter(|&&score| score == best).count() as f64
    };
    let rates = |scheme: Scheme| {
        let outcome = |(who, person)| observe(collection, who, person, scheme).map(|seen| chance_of_naming(who, &seen));
        let outcomes: Vec<_> = people.iter().enumerate().map(outcome).collect();
        (0..SEARCHES_SEEN.len()).map(|step| mean(outcomes.iter().map(|outcome| outcome[step]))).collect()
    };
    Chart {
        title: "Share of 1,000 people who are identified",
        axis: "Searches seen",
        ticks: SEARCHES_SEEN.map(|count| count.to_string()).into(),
        series: vec![
            ("Whole profile", rates(Scheme::WholeProfile)),
            ("The paper's scheme", rates(Scheme::Paper)),
            ("Privet, balanced", rates(Scheme::Privet(Policy::DEFAULT_LEVEL))),
            ("Privet, cautious", rates(Scheme::Privet(1))),
        ],
        style: Style::Bars,
    }
}

/// The topics seen so far at each step. Half the searches are on one of the person's interests, the rest on any query.
fn observe(collection: &Collection, who: usize, person: &Person, scheme: Scheme) -> [BTreeSet<TopicId>; 3] {
    let rng = &mut ChaCha8Rng::seed_from_u64(PEOPLE + who as u64);
    let (mut searching, mut asked, mut seen, mut done) = (person.clone(), BTreeSet::new(), BTreeSet::new(), 0);
    SEARCHES_SEEN.map(|count| {
        for _ in std::mem::replace(&mut done, count)..count {
            let any = Interest::none_in(&collection.0[rng.random_range(0..collection.0.len())]);
            let interest = person.interests.choose(rng).filter(|_| rng.random_bool(0.5)).unwrap_or(&any);
            // The same search again would send the same topics.
            if asked.insert((&interest.query.text, interest.wanted.len())) {
                seen.extend(scheme.sends(&mut searching, interest));
            }
        }
        seen.clone()
    })
}
