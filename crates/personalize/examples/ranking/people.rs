//! Simulated people who ask ambiguous queries. An interest is one meaning of one query, of whose results the person
//! has read three. The query's words are cut out of those, so that only their subject ties them to it.

use std::collections::HashSet;

use privet_model::text::words;
use privet_personalize::rerank::ImaginedPage;
use rand::prelude::*;

use crate::cases::{Case, HALF_A_YEAR, Maker, Set, having_read};
use crate::data::{Data, Link};
use crate::measure::Measure;

const INTERESTS: usize = 10;
const PAGES_READ: usize = 3;
/// Queries that each person asks with no interest in them.
const STRANGE_QUERIES: usize = 8;
/// How often all interests are dealt out anew.
const DEALS: usize = 2;

struct Interest {
    /// Into the queries.
    query: usize,
    read: Vec<Link>,
    /// The other results, graded.
    results: Vec<Link>,
}

#[derive(Clone, Copy)]
struct Setting<'a> {
    name: &'a str,
    others: &'a [ImaginedPage],
    /// The interests' pages were read within so many days.
    days: f32,
    has_texts: bool,
    has_snippets: bool,
    /// Of the searches on the person's interests, and of the others.
    weights: [f32; 2],
}

pub fn all(data: &Data, maker: &mut Maker, broad: &[ImaginedPage]) -> Vec<Set> {
    let programmer = maker.read(&data.readers[2].history, HALF_A_YEAR);
    let usual =
        Setting { name: "30 pages", others: &[], days: 14.0, has_texts: true, has_snippets: true, weights: [2.0, 4.4] };
    let settings = [
        usual,
        Setting { name: "Their titles alone", has_texts: false, weights: [2.6, 0.5], ..usual },
        Setting { name: "30 pages among 5,000 titles", others: broad, weights: [6.0, 4.4], ..usual },
        Setting {
            name: "30 older pages among 600 titles",
            others: &broad[..600],
            days: HALF_A_YEAR,
            weights: [1.0, 1.0],
            ..usual
        },
        Setting {
            name: "30 pages among a reader's links, no snippets",
            others: &programmer,
            has_snippets: false,
            weights: [1.0, 1.0],
            ..usual
        },
        Setting {
            name: "Three pages just read, after 5,000 titles",
            others: broad,
            days: 0.0,
            weights: [2.0, 1.0],
            ..usual
        },
    ];
    let mut sets: Vec<_> = settings.into_iter().flat_map(|setting| searches(data, maker, setting)).collect();
    sets.push(long_standing(data, maker, broad));
    sets
}

fn searches(data: &Data, maker: &mut Maker, setting: Setting) -> [Set; 2] {
    let (mut own, mut strange) = (Vec::new(), Vec::new());
    for person in (0..DEALS).flat_map(|_| deal(data, maker)).collect::<Vec<_>>() {
        let mut read = |interest: &Interest| {
            let kept = |link: &Link| if setting.has_texts { link.clone() } else { bare(link) };
            maker.read(&interest.read.iter().map(kept).collect::<Vec<_>>(), setting.days)
        };
        let pages: Vec<_> = person.iter().map(&mut read).collect();
        let whole = having_read(&[setting.others, &pages.concat()]);
        // A sitting is about one thing.
        let history = |interest: usize| match setting.days {
            0.0 => having_read(&[setting.others, &pages[interest]]),
            _ => whole.clone(),
        };
        // Lists of several lengths, so that the length tells nothing.
        let served = |results: &[Link], turn: usize| -> Vec<_> {
            let first = results.iter().take([40, 30, 40, 20][turn % 4]);
            first.map(|link| if setting.has_snippets { link.clone() } else { bare(link) }).collect()
        };
        for (at, interest) in person.iter().enumerate() {
            let results = served(&interest.results, own.len());
            if results.iter().any(|link| link.grade > 0.0) {
                let case = Case::new(interest.query, &data.senses[interest.query].query, &results, &history(at));
                own.push(case.graded(results.iter().map(|link| link.grade)));
            }
        }
        let others = data.senses.iter().enumerate().filter(|(number, _)| person.iter().all(|own| own.query != *number));
        for (at, (number, other)) in others.sample(&mut maker.rng, STRANGE_QUERIES).into_iter().enumerate() {
            strange.push(Case::new(number, &other.query, &served(&other.results, at), &history(at)));
        }
    }
    [
        Set { name: setting.name.into(), measure: Measure::AveragePrecision, weight: setting.weights[0], cases: own },
        Set {
            name: "The same people, on other queries".into(),
            measure: Measure::FiveKept,
            weight: setting.weights[1],
            cases: strange,
        },
    ]
}

/// Someone has read every later result of one meaning over half a year, as it stands.
fn long_standing(data: &Data, maker: &mut Maker, broad: &[ImaginedPage]) -> Set {
    const SERVED: usize = 25;
    let mut cases = Vec::new();
    for (number, asked) in data.senses.iter().enumerate() {
        for meaning in &asked.meanings {
            let later = meaning.iter().filter(|&&place| place >= SERVED);
            let read: Vec<_> = later.map(|&place| elsewhere(&asked.results[place], "", maker)).collect();
            if read.len() >= 8 && read.len() < meaning.len() {
                let history = having_read(&[broad, &maker.read(&read, HALF_A_YEAR)]);
                let grades = (0..SERVED).map(|place| f32::from(meaning.contains(&place)));
                cases.push(Case::new(number, &asked.query, &asked.results[..SERVED], &history).graded(grades));
            }
        }
    }
    let name = "Eight or more older pages among 5,000 titles".into();
    Set { name, measure: Measure::AveragePrecision, weight: 0.7, cases }
}

/// Nobody gets two meanings of one query.
fn deal(data: &Data, maker: &mut Maker) -> Vec<Vec<Interest>> {
    let mut interests = Vec::new();
    for (query, asked) in data.senses.iter().enumerate() {
        for meaning in asked.meanings.iter().filter(|meaning| meaning.len() >= 2 * PAGES_READ) {
            let read: Vec<_> = meaning.sample(&mut maker.rng, PAGES_READ).copied().collect();
            let graded =
                |(place, link): (usize, &Link)| Link { grade: meaning.contains(&place).into(), ..link.clone() };
            let results =
                asked.results.iter().enumerate().filter(|(place, _)| !read.contains(place)).map(graded).collect();
            let read = read.iter().map(|&place| elsewhere(&asked.results[place], &asked.query, maker)).collect();
            interests.push(Interest { query, read, results });
        }
    }
    interests.shuffle(&mut maker.rng);
    let mut people: Vec<Vec<Interest>> = Vec::new();
    for interest in interests {
        let has_room = |person: &&mut Vec<Interest>| {
            person.len() < INTERESTS && person.iter().all(|other| other.query != interest.query)
        };
        match people.iter_mut().find(has_room) {
            Some(person) => person.push(interest),
            None => people.push(vec![interest]),
        }
    }
    people.retain(|person| person.len() == INTERESTS);
    people
}

fn bare(link: &Link) -> Link {
    Link { content: String::new(), ..link.clone() }
}

/// At an address of its own, and without the words of `query`.
fn elsewhere(link: &Link, query: &str, maker: &mut Maker) -> Link {
    let unwanted: HashSet<_> = words(query).flat_map(|(_, word)| [format!("{word}s"), word]).collect();
    let cut = |text: &str| {
        let places: Vec<_> = words(text).filter(|(_, word)| unwanted.contains(word)).map(|(place, _)| place).collect();
        let mut text = text.to_owned();
        places.into_iter().rev().for_each(|place| text.replace_range(place, ""));
        text
    };
    let url = format!("https://site-{:x}.example/", maker.rng.random::<u64>());
    Link { url, title: cut(&link.title), content: cut(&link.content), grade: 0.0 }
}
