//! A simulated user, searching with the product's own decision and reranker.

use std::cmp::Reverse;

use privet_model::{Address, PageId, ReadPage, Standing, TopicId, Tree};
use privet_personalize::ambiguity::Ambiguity;
use privet_personalize::everyone::Space;
use privet_personalize::rerank::{ImaginedHistory, ImaginedPage, Ranker, Search};
use privet_privacy::{Channel, Decision, HintInput, Marks, Policy, PublicPages, PublicProfile, decide};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use crate::collection::{Collection, Hit, Query, stems_of};

const INTERESTS: usize = 10;
const PAGES_READ: usize = 3;

/// One meaning of a query.
#[derive(Clone)]
pub struct Interest<'a> {
    pub query: &'a Query,
    /// The engine never returns these.
    read: Vec<usize>,
    pub wanted: Vec<usize>,
}

impl<'a> Interest<'a> {
    pub fn none_in(query: &'a Query) -> Self {
        Self { query, read: Vec::new(), wanted: Vec::new() }
    }

    /// The engine puts results with more of the added words first, and otherwise keeps the recorded order.
    pub fn ask(&self, added: &str, count: usize) -> Vec<usize> {
        let added = stems_of(added);
        let mut results: Vec<_> = (0..self.query.results.len()).filter(|result| !self.read.contains(result)).collect();
        results.sort_by_cached_key(|&result| Reverse(added.intersection(&self.query.results[result].stems).count()));
        results.truncate(count);
        results
    }
}

#[derive(Clone)]
pub struct Person<'a> {
    pub interests: Vec<Interest<'a>>,
    pub profile: PublicProfile,
    pages: Vec<ReadPage>,
    history: ImaginedHistory,
    marks: Marks,
    shown: Vec<TopicId>,
}

/// The same seed gives the same interests and pages, whatever the marks are.
pub fn person(collection: &Collection, seed: u64, marks: Marks) -> Person<'_> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let meanings = collection.0.iter().flat_map(|query| query.meanings.iter().map(move |results| (query, results)));
    let mut meanings: Vec<_> = meanings.filter(|(_, results)| results.len() >= 2 * PAGES_READ).collect();
    meanings.shuffle(rng);
    let mut interests: Vec<Interest> = Vec::new();
    for (query, results) in meanings {
        if interests.len() < INTERESTS && interests.iter().all(|known| known.query.text != query.text) {
            let mut wanted = results.clone();
            wanted.shuffle(rng);
            interests.push(Interest { query, read: wanted.drain(..PAGES_READ).collect(), wanted });
        }
    }
    let read = interests.iter().flat_map(|interest| interest.read.iter().map(|&page| &interest.query.results[page]));
    let (pages, imagined): (Vec<_>, _) = (0..).zip(read).map(|(id, hit)| as_read(PageId(id), hit, &marks)).unzip();
    let supports =
        pages.iter().map(|page| (&*page.classification.topics, &*page.classification.suspects, page.strength));
    let profile = PublicProfile::build(Tree::builtin(), &marks, supports);
    let history = ImaginedHistory { pages: imagined, queries: Vec::new() };
    Person { interests, profile, pages, history, marks, shown: Vec::new() }
}

/// For the hint, and for the ranking. Each page has a site of its own.
fn as_read(id: PageId, hit: &Hit, marks: &Marks) -> (ReadPage, ImaginedPage) {
    let classification = hit.as_page.clone();
    let standing = marks.standing(&classification.topics, &classification.suspects);
    let address = Address::parse(&format!("https://site-{}.example/", id.0)).expect("an address");
    let imagined = ImaginedPage::new(&address, &hit.page_text, classification.embedding.clone());
    (
        ReadPage { id, classification, strength: 1.0, standing },
        ImaginedPage { private: standing == Standing::Private, ..imagined },
    )
}

pub fn default_marks() -> Marks {
    Marks::new(Tree::builtin(), [])
}

impl Person<'_> {
    /// Spends the budget.
    pub fn decide(&mut self, policy: &Policy, query: &Query, plain: &[usize]) -> Decision {
        let results: Vec<_> = plain.iter().map(|&result| query.results[result].gist.clone()).collect();
        let input = HintInput {
            query_text: &query.text,
            query: &query.classification,
            results: &results,
            pages: &PublicPages::among(self.pages.clone(), &self.marks),
            shown: &self.shown,
            spent: self.shown.len(),
            channel: Channel::Words,
            has_private_word: &|_| false,
        };
        let decision = decide(Tree::builtin(), &self.marks, &self.profile, policy, &input);
        self.shown.extend(decision.hint.iter().flat_map(|hint| hint.topics()).map(|sent| sent.topic));
        self.shown.sort();
        self.shown.dedup();
        decision
    }

    pub fn rerank(&self, query: &Query, results: &[usize]) -> Vec<usize> {
        let listed: Vec<_> = results.iter().map(|&result| &query.results[result].result).collect();
        let search = Search {
            query: &query.text,
            embedding: &query.classification.embedding,
            ambiguity: Ambiguity::of(&query.text, listed.iter().copied()),
            results: &listed,
            rejected: &[],
        };
        let encode = || Ok(results.iter().map(|&result| query.results[result].gist.embedding.clone()).collect());
        let Ok(placed) = Ranker::new(Space::english()).rank(&search, &self.history, encode);
        placed.iter().map(|placed| results[placed.index]).collect()
    }

    /// The whole path, with an engine that returns ten results.
    pub fn search(&mut self, policy: &Policy, interest: &Interest) -> Vec<usize> {
        let mut results = interest.ask("", 10);
        if let Some(hint) = self.decide(policy, interest.query, &results).hint {
            let fetched: Vec<_> =
                interest.ask(&hint.words(), 10).into_iter().filter(|new| !results.contains(new)).collect();
            results.extend(fetched);
        }
        self.rerank(interest.query, &results)
    }
}
