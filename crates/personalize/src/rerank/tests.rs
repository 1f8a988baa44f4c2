use privet_model::Classification;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::*;

const MEANINGS: usize = 6;

/// Two texts on one meaning have a cosine of about 0.55, and any others of about 0.
fn text_on(rng: &mut ChaCha8Rng, meaning: usize) -> Embedding {
    let mut floats: Vec<f32> = (0..384).map(|_| rng.random_range(-0.08..0.08)).collect();
    floats[meaning] = 1.0;
    Embedding::from_floats(&floats)
}

struct Scene {
    rng: ChaCha8Rng,
    /// Result n is on meaning n modulo [`MEANINGS`].
    results: Vec<Embedding>,
    pages: Vec<ReadPage>,
    rejected: Vec<ReadPage>,
}

impl Scene {
    /// The history starts with thirty pages on other things.
    fn new(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let results = (0..3 * MEANINGS).map(|result| text_on(&mut rng, result % MEANINGS)).collect();
        let mut scene = Self { rng, results, pages: Vec::new(), rejected: Vec::new() };
        (100..110).for_each(|meaning| scene.read(meaning, Standing::Public, 1.0));
        scene
    }

    fn read(&mut self, meaning: usize, standing: Standing, strength: f32) {
        for _ in 0..3 {
            let classification =
                Classification { embedding: text_on(&mut self.rng, meaning), ..Classification::default() };
            self.pages.push(ReadPage { id: PageId(self.pages.len() as u32), classification, strength, standing });
        }
    }

    fn placed(&self) -> Vec<Placed> {
        let private_count = self.pages.iter().filter(|page| page.standing == Standing::Private).count();
        let open_count = self.pages.len() - private_count;
        let evidence = Evidence { pages: &self.pages, open_count, private_count, rejected: &self.rejected };
        rerank(&Embedding::default(), &self.results.iter().collect::<Vec<_>>(), &evidence)
    }

    fn meanings(&self) -> Vec<usize> {
        self.placed().iter().map(|placed| placed.index % MEANINGS).collect()
    }
}

#[test]
fn without_evidence_the_engines_order_stands() {
    let mut scene = Scene::new(1);
    let untouched: Vec<_> = (0..18).map(|index| Placed { index, like: None, lifted_by_private: false }).collect();
    assert_eq!(scene.placed(), untouched);
    scene.read(4, Standing::Public, 0.01);
    assert_eq!(scene.placed(), untouched, "bounces are no evidence");
    scene.pages.clear();
    assert_eq!(scene.placed(), untouched);
    scene.results.clear();
    assert_eq!(scene.placed(), []);
}

#[test]
fn the_readers_meaning_comes_first_and_names_a_page() {
    for standing in [Standing::Public, Standing::Unplaced, Standing::Private] {
        let mut scene = Scene::new(2);
        scene.read(4, standing, 1.0);
        assert_eq!(scene.meanings()[..3], [4; 3]);
        let first = scene.placed()[0];
        assert!(first.like >= Some(PageId(30)));
        assert_eq!(first.lifted_by_private, standing == Standing::Private);
    }
}

#[test]
fn a_history_on_one_subject_still_counts() {
    let mut scene = Scene::new(3);
    scene.pages.clear();
    (0..100).for_each(|_| scene.read(4, Standing::Public, 1.0));
    assert_eq!(scene.meanings()[..3], [4; 3]);
}

#[test]
fn a_rejected_result_takes_its_meaning_down() {
    let mut scene = Scene::new(4);
    scene.read(0, Standing::Public, 1.0);
    scene.rejected.extend(scene.pages.pop());
    assert_eq!(scene.meanings()[15..], [0; 3]);
}

#[test]
fn unrelated_private_pages_change_nothing() {
    let mut scene = Scene::new(5);
    scene.read(4, Standing::Public, 1.0);
    let before = scene.placed();
    (200..300).for_each(|meaning| scene.read(meaning, Standing::Private, 1.0));
    assert_eq!(scene.placed(), before);
}

#[test]
fn a_result_is_lifted_by_private_pages_exactly_when_a_twin_without_them_sees_it_lower() {
    let mut lifted = 0;
    for seed in 0..60 {
        let mut scene = Scene::new(seed);
        for _ in 0..4 {
            let standing = *[Standing::Public, Standing::Unplaced, Standing::Private].choose(&mut scene.rng).unwrap();
            let (meaning, strength) = (scene.rng.random_range(0..9), scene.rng.random_range(0.1..2.0));
            scene.read(meaning, standing, strength);
        }
        let placed = scene.placed();
        scene.pages.retain(|page| page.standing != Standing::Private);
        let twins = scene.placed();
        for (position, placed) in placed.iter().enumerate() {
            let twins_position = twins.iter().position(|other| other.index == placed.index).unwrap();
            assert_eq!(placed.lifted_by_private, position < twins_position);
            let names_open_page = placed.like.is_none_or(|like| scene.pages.iter().any(|page| page.id == like));
            assert!(placed.lifted_by_private || names_open_page);
            lifted += usize::from(placed.lifted_by_private);
        }
    }
    assert!(lifted > 50);
}
