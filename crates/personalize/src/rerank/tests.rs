use std::cell::Cell;

use privet_model::{Address, PageId};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::ambiguity::Cues;

const MEANINGS: usize = 6;
const RESULTS: usize = 3 * MEANINGS;

/// Two texts on one meaning have a cosine of about 0.55, and any others of about 0.
fn text_on(rng: &mut ChaCha8Rng, meaning: usize) -> Embedding {
    let mut floats: Vec<f32> = (0..384).map(|_| rng.random_range(-0.08..0.08)).collect();
    floats[meaning] = 1.0;
    Embedding::from_floats(&floats)
}

fn address(site: &str) -> Address {
    Address::parse(&format!("https://{site}.example/")).unwrap()
}

struct Scene {
    rng: ChaCha8Rng,
    query: (&'static str, Embedding),
    kind: QueryKind,
    names_first_site: bool,
    /// Result n is on meaning n modulo [`MEANINGS`].
    results: Vec<(SearchResult, Embedding)>,
    history: ImaginedHistory,
    rejected: Vec<KnownPage>,
    was_encoded: Cell<bool>,
}

impl Scene {
    /// The history starts with thirty pages on other things.
    fn new(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let result = |n: usize| {
            let result =
                SearchResult { address: address(&format!("r{n}")), title: "Pike".into(), content: String::new() };
            (result, text_on(&mut rng, n % MEANINGS))
        };
        let mut scene = Self {
            results: (0..RESULTS).map(result).collect(),
            query: ("pike", text_on(&mut rng, 99)),
            rng,
            kind: QueryKind::Ambiguous,
            names_first_site: false,
            history: ImaginedHistory::default(),
            rejected: Vec::new(),
            was_encoded: Cell::new(false),
        };
        (100..110).for_each(|meaning| scene.read(meaning, |_| ()));
        scene
    }

    fn read(&mut self, meaning: usize, change: impl Fn(&mut ImaginedPage)) {
        for _ in 0..3 {
            let address = address(&format!("p{}", self.history.pages.len()));
            let mut page = ImaginedPage::new(&address, "", text_on(&mut self.rng, meaning));
            change(&mut page);
            self.history.pages.push(page);
        }
    }

    fn open_often(&mut self, result: usize, private: bool) {
        let page = ImaginedPage::new(&self.results[result].0.address, "", text_on(&mut self.rng, 98));
        self.history.pages.push(ImaginedPage { strength: 1.85, private, ..page });
    }

    fn placed(&self) -> Vec<Placed> {
        let search = Search {
            query: self.query.0,
            embedding: &self.query.1,
            ambiguity: Ambiguity {
                kind: self.kind,
                names_first_site: self.names_first_site,
                cues: Cues { agreement: 0.2, ..Cues::default() },
            },
            results: &self.results.iter().map(|(result, _)| result).collect::<Vec<_>>(),
            rejected: &self.rejected,
        };
        let encode = || {
            self.was_encoded.set(true);
            Ok(self.results.iter().map(|(_, embedding)| embedding.clone()).collect())
        };
        let Ok(placed) = Ranker::new(Space::english()).rank(&search, &self.history, encode);
        placed
    }

    fn meanings(&self) -> Vec<usize> {
        self.placed().iter().map(|placed| placed.index % MEANINGS).collect()
    }
}

fn untouched() -> Vec<Placed> {
    (0..RESULTS).map(|index| Placed { index, reason: None, lifted_by_private: false }).collect()
}

#[test]
fn no_weight_that_ships_is_negative() {
    let experts = &Model::builtin().experts;
    assert!(experts.iter().flat_map(|expert| &expert.weights).all(|(_, weight)| *weight >= 0.0));
    assert!(experts.iter().flat_map(|expert| &expert.gate).all(|(_, weight)| *weight >= 0.0));
}

#[test]
fn without_evidence_the_engines_order_stands() {
    let mut scene = Scene::new(1);
    assert_eq!(scene.placed(), untouched());
    scene.read(4, |page| page.strength = 0.01);
    assert_eq!(scene.placed(), untouched(), "bounces are no evidence");
    scene.history.pages.clear();
    assert_eq!(scene.placed(), untouched());
    scene.read(4, |page| page.in_sitting = true);
    scene.results.clear();
    assert_eq!(scene.placed(), []);
}

#[test]
fn the_readers_meaning_comes_first_and_few_results_say_why() {
    let mut scene = Scene::new(2);
    scene.read(4, |_| ());
    assert_eq!(scene.meanings()[..3], [4; 3]);
    let placed = scene.placed();
    assert!(matches!(placed[0].reason, Some(Reason::Like(page)) if page >= PageId(30)));
    assert!(placed.iter().filter(|placed| placed.reason.is_some()).count() <= 3);
}

#[test]
fn private_pages_help_and_are_never_named() {
    let mut scene = Scene::new(2);
    scene.read(4, |page| page.private = true);
    assert_eq!(scene.meanings()[..3], [4; 3]);
    assert!(scene.placed()[..3].iter().all(|placed| placed.lifted_by_private && placed.reason.is_none()));
}

#[test]
fn a_history_on_one_subject_still_counts() {
    let mut scene = Scene::new(3);
    scene.history.pages.clear();
    (0..300).for_each(|_| scene.read(4, |_| ()));
    assert_eq!(scene.meanings()[..3], [4; 3]);
}

#[test]
fn a_clear_query_keeps_the_engines_order_and_nothing_is_encoded() {
    let mut scene = Scene::new(3);
    scene.kind = QueryKind::Clear;
    (0..10).for_each(|_| scene.read(4, |_| ()));
    scene.read(200, |page| page.in_sitting = true);
    assert_eq!(scene.placed(), untouched());
    assert!(!scene.was_encoded.get());
}

#[test]
fn a_page_that_is_opened_often_rises_but_not_above_the_site_that_the_query_names() {
    let mut scene = Scene::new(4);
    scene.open_often(9, false);
    let risen = Placed { index: 9, reason: Some(Reason::OpenedOften), lifted_by_private: false };
    scene.kind = QueryKind::Clear;
    assert_eq!(scene.placed()[0], risen);
    scene.kind = QueryKind::Navigational;
    assert_eq!(scene.placed()[..2], [untouched()[0], risen]);
}

#[test]
fn a_site_that_an_ambiguous_query_names_stays_in_sight() {
    let mut scene = Scene::new(4);
    (1..5).for_each(|meaning| scene.read(meaning, |_| ()));
    let place = |scene: &Scene| scene.placed().iter().position(|placed| placed.index == 0).unwrap();
    assert!(place(&scene) >= PLACES_FOR_NAMED_SITE);
    scene.names_first_site = true;
    assert_eq!(place(&scene), PLACES_FOR_NAMED_SITE - 1);
}

#[test]
fn the_first_result_stays_for_its_regular_reader() {
    let mut scene = Scene::new(4);
    scene.open_often(0, false);
    scene.read(4, |_| ());
    assert_eq!(scene.meanings()[..4], [0, 4, 4, 4]);
}

#[test]
fn the_sitting_outweighs_older_reading() {
    let mut scene = Scene::new(5);
    scene.read(2, |page| page.strength = 0.9);
    scene.read(4, |page| page.in_sitting = true);
    assert_eq!(scene.meanings()[..3], [4; 3]);
    assert!(matches!(scene.placed()[0].reason, Some(Reason::LikeRecent(page)) if page >= PageId(33)));
}

#[test]
fn a_result_that_lacks_a_word_of_the_query_gets_no_help() {
    let mut scene = Scene::new(6);
    scene.query.0 = "the pike";
    scene.results[4].0.title = "The perch".into();
    scene.read(4, |_| ());
    let order: Vec<_> = scene.placed().iter().map(|placed| placed.index).collect();
    assert!(order[..2].contains(&10) && order[..2].contains(&16) && !order[..4].contains(&4), "{order:?}");
}

#[test]
fn a_rejected_result_takes_its_meaning_down() {
    for kind in [QueryKind::Ambiguous, QueryKind::Navigational] {
        let mut scene = Scene::new(4);
        scene.kind = kind;
        scene.read(0, |_| ());
        let embedding = scene.results[6].1.clone();
        scene.rejected.push(KnownPage { id: PageId(99), embedding, strength: 0.0, private: false });
        assert_eq!(scene.meanings()[15..], [0; 3]);
    }
}

#[test]
fn unrelated_private_pages_change_nothing() {
    let mut scene = Scene::new(5);
    scene.read(4, |_| ());
    let before = scene.placed();
    (200..300).for_each(|meaning| scene.read(meaning, |page| page.private = true));
    assert_eq!(scene.placed(), before);
}

#[test]
fn a_result_is_lifted_by_private_pages_exactly_when_a_twin_without_them_sees_it_lower() {
    let mut lifted = 0;
    for seed in 0..60 {
        let mut scene = Scene::new(seed);
        scene.kind = if seed % 3 == 0 { QueryKind::Clear } else { QueryKind::Ambiguous };
        for _ in 0..4 {
            let meaning = *[0, 1, 2, 3, 4, 5, 99, 200].choose(&mut scene.rng).unwrap();
            let (strength, private, in_sitting) =
                (scene.rng.random_range(0.1..2.0), scene.rng.random_bool(0.4), scene.rng.random_bool(0.3));
            scene
                .read(meaning, |page| (page.strength, page.private, page.in_sitting) = (strength, private, in_sitting));
        }
        if seed % 4 == 0 {
            scene.open_often(7, true);
        }
        let placed = scene.placed();
        for reason in placed.iter().filter_map(|placed| placed.reason) {
            if let Reason::Like(page) | Reason::LikeRecent(page) = reason {
                assert!(!scene.history.pages[page.0 as usize].private);
            }
        }
        scene.history.pages.retain(|page| !page.private);
        let twins = scene.placed();
        for (position, placed) in placed.iter().enumerate() {
            let twins_position = twins.iter().position(|other| other.index == placed.index).unwrap();
            assert_eq!(placed.lifted_by_private, position < twins_position, "seed {seed}");
            lifted += usize::from(placed.lifted_by_private);
        }
    }
    assert!(lifted > 50);
}

#[test]
fn pages_that_nobody_searched_for_appeal_by_subject_and_by_site() {
    let mut scene = Scene::new(7);
    scene.read(4, |_| ());
    scene.read(5, |page| page.private = true);
    scene.read(200, |page| page.site = privet_model::SiteKey::of("r1.example"));
    let Ok(long_term) = scene.history.long_term();
    let candidates: Vec<_> =
        scene.results[..6].iter().map(|(result, embedding)| (&result.address, embedding)).collect();
    let appeal = Ranker::new(Space::english()).appeal(&long_term, &candidates);
    assert!([0, 2, 3, 5].iter().all(|&other| appeal[other].score < appeal[4].score.min(appeal[1].score)));
    assert!(matches!((appeal[1].reason, appeal[4].reason), (Some(Reason::Site), Some(Reason::Like(_)))));
}
