//! What each part of the next-page model adds, on browsing sessions in Wikispeedia's format.
//!
//! Usage: `cargo run --release -p privet-personalize --example next_page PATHS.tsv`. After a header, each line is
//! `person <tab> time <tab> Page;Page;<;Page`, where `<` is Back. Each person's first 80% of sessions are learned, and
//! every forward click of the rest is asked.

use std::collections::{BTreeMap, HashMap};
use std::error::Error;

use jiff::{SignedDuration, Timestamp};
use privet_classify::{Classifier, Model, Priority};
use privet_model::{Address, Classification, Fingerprint, Tree};
use privet_personalize::recommend::{Admission, History, Place, Recommender, Share, Step, VisitedPage, Weights};

const SITE: &str = "wiki.example";

/// Pages, each with whether Back led to it.
type Session = Vec<(Fingerprint, bool)>;
type Pages = HashMap<Fingerprint, (Address, Classification)>;
type Change = fn(&mut Weights);

const PARTS: &[(&str, Change)] = &[
    ("whole model", |_| {}),
    ("without first-order states", |weights| weights.first_order = 0.0),
    ("without second-order states", |weights| weights.higher_order = 0.0),
    ("without same-topic states", |weights| weights.same_topic = 0.0),
    ("without reversed links", |weights| weights.reverse = 0.0),
    ("without the extended prefix", |weights| weights.extended = 0.0),
    ("without close pages", |weights| weights.close = 0.0),
    ("without what follows close pages", |weights| weights.after_close = 0.0),
    ("without prominent pages", |weights| weights.prominent = 0.0),
    ("without skipping visited pages", |weights| weights.skip_visited = false),
];

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args().nth(1).ok_or("give the file of sessions")?;
    let (people, pages) = read(&std::fs::read_to_string(file)?)?;
    let (learned, asked): (Vec<_>, Vec<_>) = people.iter().map(|all| all.split_at(all.len() * 4 / 5)).unzip();
    let histories: Vec<_> = learned.iter().map(|sessions| history(sessions, &pages)).collect();
    let shares: Vec<_> = histories.iter().map(|history| Share::of(Tree::builtin(), history)).collect();

    let build = |me: usize, circle: &[Share], similarity: Option<f32>| {
        let mut recommender = Recommender::new(Tree::builtin(), now());
        for page in &histories[me].pages {
            recommender.add_page(Fingerprint::of(&page.address), SITE, page.topic);
        }
        recommender.learn(&histories[me].steps);
        let mut members = recommender.members(&shares[me], now());
        for (_, share) in circle.iter().enumerate().filter(|(other, _)| *other != me) {
            members.add(share, similarity.unwrap_or_else(|| members.similarity(share)), |_, _| Admission::Public);
        }
        members.finish();
        for node in recommender.lacking_embeddings() {
            recommender.set_embedding(node, pages[&recommender.page(node).fingerprint].1.embedding.clone());
        }
        recommender
    };
    let everyone = |circle, similarity| (0..people.len()).map(|me| build(me, circle, similarity)).collect::<Vec<_>>();
    let score = |recommenders: &[Recommender], weights: &Weights| {
        hit_rate(&asked, |me, trail| {
            let place = Place { trail, site: SITE, embedding: trail.last().map(|page| &pages[page].1.embedding) };
            let found = recommenders[me].next(&place, 5, weights);
            found.iter().map(|found| recommenders[me].page(found.page).fingerprint).collect()
        })
    };

    println!("{:<36}alone  circle", "hit@5");
    let (own, pooled): (Vec<_>, _) =
        (learned.iter().map(|sessions| chain(sessions)).collect(), chain(&learned.concat()));
    let baselines = (hit_rate(&asked, |me, trail| own[me](trail)), hit_rate(&asked, |_, trail| pooled(trail)));
    println!("{:<36}{:.3}  {:.3}", "plain first-order chain", baselines.0, baselines.1);
    let (alone, together) = (everyone(&[], None), everyone(&shares, None));
    for (name, change) in PARTS {
        let mut weights = Weights::default();
        change(&mut weights);
        println!("{name:<36}{:.3}  {:.3}", score(&alone, &weights), score(&together, &weights));
    }
    println!("{:<43}{:.3}", "with all members alike", score(&everyone(&shares, Some(0.7)), &Weights::default()));
    Ok(())
}

fn now() -> Timestamp {
    Timestamp::constant(1_800_000_000, 0)
}

type Person = Vec<Session>;

fn read(text: &str) -> Result<(Vec<Person>, Pages), Box<dyn Error>> {
    let (mut people, mut addresses) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for line in text.lines().skip(1) {
        let [person, _, path] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err("not three columns".into());
        };
        let (mut trail, mut session) = (Vec::new(), Session::new());
        for name in path.split(';') {
            if name == "<" {
                trail.pop();
            } else {
                let address = Address::parse(&format!("https://{SITE}/{name}"))?;
                trail.push(Fingerprint::of(&address));
                addresses.insert(Fingerprint::of(&address), address);
            }
            session.push((*trail.last().ok_or("Back from the first page")?, name == "<"));
        }
        people.entry(person).or_default().push(session);
    }
    let model = Model::default();
    let folder = model.folder();
    let words: Vec<_> = addresses.values().map(Address::words).collect();
    let titles: Vec<_> = words.iter().map(|words| words[SITE.len()..].trim()).collect();
    let classifications = Classifier::load(&folder, model, Tree::builtin())?.classify(&titles, Priority::Now)?;
    let pages = addresses
        .into_iter()
        .zip(classifications)
        .map(|((page, address), classification)| (page, (address, classification)));
    Ok((people.into_values().collect(), pages.collect()))
}

/// Sessions are two hours apart, and end now.
fn history(sessions: &[Session], pages: &Pages) -> History {
    let (mut history, mut nodes) = (History::default(), HashMap::new());
    for (number, session) in sessions.iter().enumerate() {
        let (mut time, mut referrer) = (now() - SignedDuration::from_hours(2 * (sessions.len() - number) as i64), None);
        for (page, _) in session {
            let (address, classification) = &pages[page];
            let topic = classification.topics.first().map(|best| best.topic);
            let new = || VisitedPage { address: address.clone(), title: String::new(), topic, suspects: Vec::new() };
            let node = *nodes.entry(page).or_insert_with(|| history.add_page(new()));
            history.steps.push(Step::new(node, time, referrer.replace(node)));
            time += SignedDuration::from_secs(15);
        }
    }
    history
}

/// Each forward click, with the pages before it.
fn clicks(sessions: &[Session]) -> impl Iterator<Item = (Vec<Fingerprint>, Fingerprint)> {
    sessions.iter().flat_map(|session| {
        let forward = (1..session.len()).filter(|&i| !session[i].1);
        forward.map(|i| (session[..i].iter().map(|(page, _)| *page).collect(), session[i].0))
    })
}

fn chain(sessions: &[Session]) -> impl Fn(&[Fingerprint]) -> Vec<Fingerprint> + use<> {
    let mut follows: HashMap<Fingerprint, BTreeMap<Fingerprint, u32>> = HashMap::new();
    for (trail, page) in clicks(sessions) {
        *follows.entry(trail[trail.len() - 1]).or_default().entry(page).or_default() += 1;
    }
    move |trail| {
        let mut counted: Vec<_> = follows.get(&trail[trail.len() - 1]).into_iter().flatten().collect();
        counted.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        counted.into_iter().map(|(page, _)| *page).collect()
    }
}

/// People count equally.
fn hit_rate(asked: &[&[Session]], offer: impl Fn(usize, &[Fingerprint]) -> Vec<Fingerprint>) -> f64 {
    let rate = |(me, sessions): (usize, &&[Session])| {
        let hits = clicks(sessions).filter(|(trail, page)| offer(me, trail).iter().take(5).any(|found| found == page));
        hits.count() as f64 / clicks(sessions).count().max(1) as f64
    };
    asked.iter().enumerate().map(rate).sum::<f64>() / asked.len() as f64
}
