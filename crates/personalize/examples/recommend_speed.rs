//! Times recommendations for a made-up reader with a million visits, in a circle of 100 with full-sized shares.
//!
//! Usage: `cargo run --release -p privet-personalize --example recommend_speed`.

use std::hint::black_box;
use std::time::Instant;

use jiff::{SignedDuration, Timestamp};
use privet_model::{Address, AddressError, Embedding, Fingerprint, Tree};
use privet_personalize::recommend::{Admission, History, Node, Place, Recommender, Share, Step, VisitedPage, Weights};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const VISITS: usize = 1_000_000;
const PAGES: usize = 200_000;
const MEMBERS: usize = 100;
const VISITS_OF_A_MEMBER: usize = 20_000;
const QUESTIONS: usize = 2_000;

fn main() -> Result<(), AddressError> {
    let (tree, now, mut random) = (Tree::builtin(), Timestamp::now(), ChaCha8Rng::seed_from_u64(1));
    let (mut history, topics) = (History::default(), tree.topics().collect::<Vec<_>>());
    let mut nodes = Vec::new();
    for page in 0..PAGES {
        let address = Address::parse(&format!("https://site{}.example/{page}", page % 20))?;
        let topic = Some(topics[random.random_range(0..topics.len())]);
        nodes.push(history.add_page(VisitedPage {
            address,
            title: format!("Page {page}"),
            topic,
            suspects: Vec::new(),
        }));
    }
    let mut shares = Vec::new();
    for _ in 1..MEMBERS {
        history.steps = browse(&nodes, VISITS_OF_A_MEMBER, now, &mut random);
        shares.push(Share::of(tree, &history));
    }
    history.steps = browse(&nodes, VISITS, now, &mut random);
    let mine = Share::of(tree, &history);

    let start = Instant::now();
    let mut recommender = Recommender::new(tree, now);
    for page in &history.pages {
        recommender.add_page(Fingerprint::of(&page.address), page.address.site(), page.topic);
    }
    recommender.learn(&history.steps);
    println!("learning {VISITS} visits: {:.2?}", start.elapsed());

    let start = Instant::now();
    let mut members = recommender.members(&mine, now);
    for share in &shares {
        members.add(share, members.similarity(share), |_, _| Admission::Public);
    }
    members.finish();
    println!("adding {} shares: {:.2?}", shares.len(), start.elapsed());

    let mut embedding = || Embedding::from_floats(&[0.0; 384].map(|_| random.random_range(-1.0..1.0)));
    recommender.lacking_embeddings().into_iter().for_each(|page| recommender.set_embedding(page, embedding()));
    let mut times = Vec::new();
    for steps in history.steps.rchunks(5).take(QUESTIONS) {
        let trail: Vec<_> = steps.iter().map(|step| recommender.page(step.page).fingerprint).collect();
        let (embedding, start) = (embedding(), Instant::now());
        let place = Place { trail: &trail, site: "site0.example", embedding: Some(&embedding) };
        black_box((recommender.next(&place, 10, &Weights::default()), recommender.liked().take(10).count()));
        times.push(start.elapsed());
    }
    times.sort();
    println!(
        "a recommendation: median {:.2?}, 99th percentile {:.2?}",
        times[QUESTIONS / 2],
        times[QUESTIONS * 99 / 100]
    );
    Ok(())
}

/// Sessions of about eight pages. Popularity follows Zipf's law, and each page has a few favourite links.
fn browse(pages: &[Node], visits: usize, now: Timestamp, random: &mut ChaCha8Rng) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::with_capacity(visits);
    for left in (0..visits).rev() {
        let referrer = steps.last().map(|step| step.page).filter(|_| random.random_ratio(7, 8));
        let page = match referrer.filter(|_| random.random_bool(0.5)) {
            Some(from) => (from.index() * 31 + random.random_range(1..6)) % pages.len(),
            None => (pages.len() as f64).powf(random.random()) as usize - 1,
        };
        let step = Step::new(pages[page], now - SignedDuration::from_mins(left as i64), referrer);
        steps.push(Step { from_search: referrer.is_none(), interest: random.random(), ..step });
    }
    steps
}
