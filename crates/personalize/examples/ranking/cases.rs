//! Searches to fit on and to judge by: each has a person, an engine's list, and what the person wanted of it.

use std::collections::BTreeMap;
use std::rc::Rc;

use privet_classify::Classifier;
use privet_model::SearchResult;
use privet_personalize::rerank::{ImaginedHistory, ImaginedPage};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use crate::data::{Data, Link, Listed};
use crate::encoder::Encoder;
use crate::fold_of;
use crate::measure::Measure;

pub const HALF_A_YEAR: f32 = 180.0;

/// Searches of one kind.
pub struct Set {
    pub name: String,
    pub measure: Measure,
    /// What all of its searches together count for in the fit.
    pub weight: f32,
    pub cases: Vec<Case>,
}

pub struct Case {
    pub fold: usize,
    pub query: String,
    pub results: Vec<SearchResult>,
    /// One for each result. There are none where the engine's order is taken to be right.
    pub grades: Vec<f32>,
    pub history: Rc<ImaginedHistory>,
}

/// Makes up when real pages were read.
pub struct Maker<'a> {
    pub encoder: &'a Encoder,
    pub rng: ChaCha8Rng,
}

impl Case {
    pub fn new(group: usize, query: &str, results: &[Link], history: &Rc<ImaginedHistory>) -> Self {
        let results = results.iter().map(Link::result).collect();
        Self { fold: fold_of(group), query: query.into(), results, grades: Vec::new(), history: history.clone() }
    }

    pub fn graded(self, grades: impl IntoIterator<Item = f32>) -> Self {
        Self { grades: grades.into_iter().collect(), ..self }
    }

    fn judged(group: usize, search: &Listed, history: &Rc<ImaginedHistory>) -> Self {
        Self::new(group, &search.query, &search.results, history).graded(search.results.iter().map(|link| link.grade))
    }
}

impl Maker<'_> {
    /// Each once, at some time in the last `days`.
    pub fn read<'l>(&mut self, links: impl IntoIterator<Item = &'l Link>, days: f32) -> Vec<ImaginedPage> {
        let pages: Vec<_> =
            links.into_iter().map(|link| (link, Classifier::page_text(&link.title, &link.content))).collect();
        let embeddings = self.encoder.all(pages.iter().map(|(_, text)| text.clone()));
        let page = |((link, text), embedding): (&(&Link, String), _)| ImaginedPage {
            strength: strength(1.0, days * self.rng.random::<f32>()),
            in_sitting: days == 0.0,
            ..ImaginedPage::new(&link.address(), text, embedding)
        };
        pages.iter().zip(embeddings).map(page).collect()
    }

    fn favourite(&mut self, link: &Link, visits: f32) -> Vec<ImaginedPage> {
        self.read([link], 7.0)
            .into_iter()
            .map(|page| ImaginedPage { strength: strength(visits, 7.0), ..page })
            .collect()
    }
}

/// As the profile works it out, for visits of ordinary interest.
fn strength(visits: f32, days_ago: f32) -> f32 {
    let then = jiff::Timestamp::from_second(20_000 * 86_400).expect("a time");
    let now = then + jiff::SignedDuration::from_secs_f32(days_ago * 86_400.0);
    let weight = privet_model::Fading::weight(then, privet_model::NEUTRAL_INTEREST);
    privet_model::Fading::at(now).strength(weight * f64::from(visits))
}

pub fn having_read(parts: &[&[ImaginedPage]]) -> Rc<ImaginedHistory> {
    Rc::new(ImaginedHistory { pages: parts.concat(), queries: Vec::new() })
}

pub fn all(data: &Data, encoder: &Encoder) -> Vec<Set> {
    let maker = &mut Maker { encoder, rng: ChaCha8Rng::seed_from_u64(1) };
    let broad = maker.read(&data.background, HALF_A_YEAR);
    let mut sets = vec![readers(data, maker), sessions(data, maker, &broad)];
    sets.extend(questions(data, maker, &broad));
    sets.extend(everyday(data, maker, &broad));
    sets.extend(crate::people::all(data, maker, &broad));
    sets
}

fn readers(data: &Data, maker: &mut Maker) -> Set {
    let mut cases = Vec::new();
    for (number, reader) in data.readers.iter().enumerate() {
        let mut pages = maker.read(&reader.history, HALF_A_YEAR);
        let days_apart = HALF_A_YEAR / pages.len() as f32;
        pages
            .iter_mut()
            .rev()
            .zip(1_u16..)
            .for_each(|(page, age)| page.strength = strength(1.0, f32::from(age) * days_apart));
        let history = having_read(&[&pages]);
        cases.extend(reader.searches.iter().map(|search| {
            let grades = search.results.iter().map(|link| f32::from(link.url == search.wanted));
            Case::new(number, &search.query, &search.results, &history).graded(grades)
        }));
    }
    Set { name: "Real readers".into(), measure: Measure::ReciprocalRank, weight: 6.0, cases }
}

/// One person has all the sessions in a row, so the sitting also holds pages on other things.
fn sessions(data: &Data, maker: &mut Maker, broad: &[ImaginedPage]) -> Set {
    let (mut history, mut cases) = (ImaginedHistory { pages: broad.into(), queries: Vec::new() }, Vec::new());
    for (number, session) in data.sessions.iter().enumerate() {
        for (step, search) in session.searches.iter().enumerate() {
            if step > 0 && search.results.iter().any(|link| link.grade > 0.0) {
                cases.push(Case::judged(number, search, &Rc::new(history.clone())));
            }
            history.queries.push((search.query.clone(), maker.encoder.one(&search.query)));
            let clicks: BTreeMap<_, _> = search.clicks.iter().map(|click| (&click.url, click.seconds)).collect();
            for (url, seconds) in clicks {
                let visits = if seconds < 10.0 {
                    0.04
                } else if seconds < 30.0 {
                    1.0
                } else {
                    2.5
                };
                for page in maker.read(search.results.iter().find(|link| link.url == *url), 0.0) {
                    history.pages.retain(|known| known.fingerprint != page.fingerprint);
                    history.pages.push(ImaginedPage { strength: strength(visits, 0.0), ..page });
                }
            }
        }
    }
    Set { name: "Follow-up searches in real sessions".into(), measure: Measure::Gain(5), weight: 3.0, cases }
}

fn questions(data: &Data, maker: &mut Maker, broad: &[ImaginedPage]) -> [Set; 3] {
    let earlier = having_read(&[broad, &maker.read(data.judged.iter().flat_map(|search| &search.nearby), 7.0)]);
    let searches = || data.judged.iter().enumerate();
    let mut just_now = || {
        let case = |(number, search): (usize, &Listed)| {
            Case::judged(number, search, &having_read(&[broad, &maker.read(&search.nearby, 0.0)]))
        };
        searches().map(case).collect()
    };
    let set = |name: &str, measure, weight, cases| Set { name: name.into(), measure, weight, cases };
    [
        set(
            "Questions, having read five pages that did not answer them",
            Measure::Gain(10),
            2.0,
            searches().map(|(number, search)| Case::judged(number, search, &earlier)).collect(),
        ),
        set("The same, with those pages read just now", Measure::Gain(10), 2.0, just_now()),
        set("The same, with those pages read just now", Measure::FiveKept, 0.6, just_now()),
    ]
}

fn everyday(data: &Data, maker: &mut Maker, broad: &[ImaginedPage]) -> [Set; 5] {
    fn last_two(search: &Listed) -> &[Link] {
        &search.results[search.results.len() - 2..]
    }
    let searches = || data.lists.iter().enumerate();
    let keeping = |name: &str, weight, history: &mut dyn FnMut(&Listed) -> Rc<ImaginedHistory>| {
        let cases =
            searches().map(|(number, search)| Case::new(number, &search.query, &search.results, &history(search)));
        Set { name: name.into(), measure: Measure::FirstKept, weight, cases: cases.collect() }
    };
    let favourites: Vec<_> = data.lists.iter().flat_map(|search| maker.favourite(&search.results[0], 12.0)).collect();
    let regular = having_read(&[broad, &favourites, &maker.read(data.lists.iter().flat_map(last_two), 7.0)]);
    let stranger = having_read(&[broad]);
    let busy = having_read(&[&broad[30..], &maker.read(&data.background[..30], 0.0)]);
    let related = keeping("Everyday queries, just after two pages on the subject", 1.5, &mut |search| {
        let elsewhere = |(link, n): (&Link, u8)| Link { url: format!("https://read-{n}.example/"), ..link.clone() };
        let links: Vec<_> = last_two(search).iter().zip(0..).map(elsewhere).collect();
        having_read(&[broad, &maker.read(&links, 0.0)])
    });
    let with_favourite = |(number, search): (usize, &Listed)| {
        let (place, visits) = (maker.rng.random_range(1..search.results.len()), maker.rng.random_range(6.0..30.0));
        let history = having_read(&[broad, &maker.favourite(&search.results[place], visits)]);
        let grades = (0..search.results.len()).map(|other| f32::from(other == place));
        Case::new(number, &search.query, &search.results, &history).graded(grades)
    };
    [
        keeping("Everyday queries", 2.0, &mut |_| stranger.clone()),
        keeping("Everyday queries, by the first result's regular reader", 1.0, &mut |_| regular.clone()),
        keeping("Everyday queries, in a sitting on other things", 2.0, &mut |_| busy.clone()),
        related,
        Set {
            name: "Everyday queries, with a favourite page further down".into(),
            measure: Measure::AveragePrecision,
            weight: 0.5,
            cases: searches().map(with_favourite).collect(),
        },
    ]
}
