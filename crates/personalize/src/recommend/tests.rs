use jiff::{SignedDuration, Timestamp};
use privet_model::{Address, Embedding, Fingerprint, TopicId, Tree};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::chain::Over;
use super::share::Transition;
use super::*;

fn noon() -> Timestamp {
    "2027-01-01T12:00:00Z".parse().unwrap()
}

/// A page on `a.example`, unless the name holds a host.
fn address(name: &str) -> Address {
    let path = if name.contains('/') { name.into() } else { format!("a.example/{name}") };
    Address::parse(&format!("https://{path}")).unwrap()
}

fn fingerprint(name: &str) -> Fingerprint {
    Fingerprint::of(&address(name))
}

#[derive(Default)]
struct Person {
    history: History,
    names: Vec<String>,
}

impl Person {
    /// Each string is a browsing session. A page's first letter chooses its branch of the tree.
    fn reading(sessions: &[&str]) -> Self {
        let mut this = Self::default();
        sessions.iter().for_each(|session| this.browse(session, 0));
        this
    }

    fn browse(&mut self, session: &str, days_ago: i64) {
        let start = noon() - SignedDuration::from_hours(24 * days_ago);
        let mut referrer = None;
        for name in session.split(' ') {
            let time = start + SignedDuration::from_millis(self.history.steps.len() as i64);
            let page = self.page(name);
            self.history.steps.push(Step { from_search: referrer.is_none(), ..Step::new(page, time, referrer) });
            referrer = Some(page);
        }
    }

    fn rate(&mut self, name: &str, interest: f32) {
        self.browse(name, 0);
        self.history.steps.last_mut().unwrap().interest = interest;
    }

    fn page(&mut self, name: &str) -> Node {
        self.names.iter().position(|known| known == name).map(Node::at).unwrap_or_else(|| {
            let branches: Vec<_> = Tree::builtin().children(TopicId::ROOT).collect();
            let topic = Some(branches[usize::from(name.as_bytes()[0]) % branches.len()]);
            self.names.push(name.into());
            self.history.add_page(VisitedPage {
                address: address(name),
                title: name.into(),
                topic,
                suspects: Vec::new(),
            })
        })
    }

    fn share(&self) -> Share {
        Share::of(Tree::builtin(), &self.history)
    }

    fn recommender(&self, others: &[Share]) -> Recommender {
        let mut recommender = Recommender::new(Tree::builtin(), noon());
        for page in &self.history.pages {
            recommender.add_page(Fingerprint::of(&page.address), page.address.site(), page.topic);
        }
        recommender.learn(&self.history.steps);
        let mine = self.share();
        let mut members = recommender.members(&mine, noon());
        for share in others {
            share.check().unwrap();
            members.add(share, members.similarity(share), |_, _| Admission::Public);
        }
        members.finish();
        recommender
    }
}

fn next(recommender: &Recommender, trail: &str) -> Vec<(Fingerprint, Reason)> {
    let trail: Vec<_> = trail.split_whitespace().map(fingerprint).collect();
    let found = recommender.next(&Place { trail: &trail, site: "a.example", embedding: None }, 5, &Weights::default());
    found.iter().map(|found| (recommender.page(found.page).fingerprint, found.reason)).collect()
}

#[test]
fn each_part_of_the_chain_answers_where_the_others_cannot() {
    for (sessions, trail, page, reason) in [
        (&["a b", "a c", "a c"][..], "a", "c", Reason::YouWentNext),
        (&["x a b", "y a c", "y a c"], "x a", "b", Reason::YouWentNext),
        (&["x a b", "y a c", "y a c"], "unknown a", "c", Reason::YouWentNext),
        (&["a b", "x y"], "a unknown a", "b", Reason::YouWentNext),
        (&["a b", "x y"], "b", "a", Reason::LeadsHere),
        (&["a b", "x y", "x z"], "", "x", Reason::StartsSessions),
        (&["a b", "x b", "x y"], "unknown", "b", Reason::Prominent),
    ] {
        let recommender = Person::reading(sessions).recommender(&[]);
        assert_eq!(next(&recommender, trail)[0], (fingerprint(page), reason), "{sessions:?} after {trail}");
    }
}

#[test]
fn a_topic_is_followed_across_an_interruption() {
    let recommender = Person::reading(&["a1 b1 a2"; 20]).recommender(&[]);
    let best = next(&recommender, "a1 unknown")[0];
    assert!(best.0 == fingerprint("a2") && matches!(best.1, Reason::SameTopic(_)));
}

#[test]
fn the_prefix_is_extended_and_visited_pages_are_not_offered() {
    let offered = next(&Person::reading(&["x a b c"; 20]).recommender(&[]), "x a");
    assert_eq!(offered, [(fingerprint("b"), Reason::YouWentNext), (fingerprint("c"), Reason::FurtherOn)]);
}

#[test]
fn a_new_habit_outweighs_an_old_one_and_each_visit_counts_at_once() {
    let mut person = Person::default();
    (0..3).for_each(|_| person.browse("a old", 400));
    person.browse("a new", 0);
    let mut recommender = person.recommender(&[]);
    assert_eq!(next(&recommender, "a")[0].0, fingerprint("new"));

    let [a, old] = ["a", "old"].map(|name| recommender.find(fingerprint(name)).unwrap());
    recommender.learn(&[Step::new(old, noon(), Some(a)); 2]);
    assert_eq!(next(&recommender, "a")[0].0, fingerprint("old"));
    assert_eq!(recommender.trail(None, noon()), ["a", "old"].map(fingerprint));
}

#[test]
fn pages_close_in_meaning_stand_in_for_an_unknown_page_and_for_a_circle() {
    let mut recommender = Person::reading(&["a", "b", "x"]).recommender(&[]);
    for (name, embedding) in [("a", [1.0, 0.0, 0.0]), ("b", [0.7, 0.7, 0.0]), ("x", [0.0, 0.0, 1.0])] {
        recommender.set_embedding(recommender.find(fingerprint(name)).unwrap(), Embedding::from_floats(&embedding));
    }
    let (near, far) = (Embedding::from_floats(&[0.9, 0.3, 0.1]), Embedding::from_floats(&[0.0, -1.0, 0.2]));
    let place = Place { trail: &[fingerprint("unknown")], site: "a.example", embedding: Some(&near) };
    let best = recommender.next(&place, 5, &Weights::default())[0];
    assert_eq!((recommender.page(best.page).fingerprint, best.reason), (fingerprint("a"), Reason::Close));
    assert_eq!(recommender.likeness(&near).unwrap().like, best.page);
    assert_eq!(recommender.likeness(&far), None);
}

#[test]
fn a_like_member_counts_more_than_an_unlike_one() {
    let like = Person::reading(&["a1 a2", "a3", "a4", "a5"]).share();
    let unlike = Person::reading(&["a1 b2", "b3", "b4", "b5"]).share();
    let recommender = Person::reading(&["a7", "a8"]).recommender(&[unlike, like]);
    assert_eq!(next(&recommender, "a1")[..2], ["a2", "b2"].map(|page| (fingerprint(page), Reason::CircleWentNext)));
}

#[test]
fn one_member_cannot_outvote_the_rest() {
    let mut loud = Person::reading(&["a1 a-advert"]).share();
    loud.transitions = vec![Transition(Over::Session, vec![Node::at(1)], Node::at(0), 1e6); 1000];
    let mut others = vec![Person::reading(&["a1 a2"; 10]).share(); 3];
    others.push(loud);
    assert_eq!(next(&Person::reading(&["a7"]).recommender(&others), "a1")[0].0, fingerprint("a2"));

    let (mut busy, mut quiet) = (Person::default(), Person::default());
    (0..500).for_each(|page| busy.rate(&format!("a{page}"), (page % 2) as f32));
    quiet.rate("a-quiet", 0.6);
    let recommender = Person::reading(&["a-mine"]).recommender(&[busy.share(), quiet.share()]);
    assert!(recommender.liked().take(5).any(|(page, _)| recommender.page(page).fingerprint == fingerprint("a-quiet")));
}

#[test]
fn pearson_beats_each_pages_mean_on_readers_with_planted_tastes() {
    const PAGES: usize = 120;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let appeal: Vec<f32> = (0..PAGES).map(|_| random.random_range(-0.1..0.1)).collect();
    let (mut people, mut held_out) = (Vec::new(), Vec::new());
    for _ in 0..30 {
        let taste: [f32; 4] = std::array::from_fn(|_| random.random_range(0.2..0.8));
        let (mut person, mut unread) = (Person::default(), Vec::new());
        for page in 0..PAGES {
            let interest = (taste[page % 4] + appeal[page] + random.random_range(-0.1..0.1)).clamp(0.0, 1.0);
            if random.random_bool(0.5) {
                person.rate(&format!("p{page}"), interest);
            } else {
                unread.push((format!("p{page}"), interest));
            }
        }
        people.push(person);
        held_out.push(unread);
    }
    let shares: Vec<_> = people.iter().map(Person::share).collect();
    let (mut pearson_error, mut mean_error, mut count) = (0.0, 0.0, 0.0);
    for (me, unread) in held_out.iter().enumerate() {
        let others = [&shares[..me], &shares[me + 1..]].concat();
        let recommender = people[me].recommender(&others);
        for (name, interest) in unread {
            let rated = others.iter().flat_map(Share::pages).filter(|page| page.title == *name);
            let ratings: Vec<_> = rated.map(|page| page.interest).collect();
            let predicted = recommender.prediction(recommender.find(fingerprint(name)).unwrap()).unwrap();
            pearson_error += (predicted.interest - interest).abs();
            mean_error += (ratings.iter().sum::<f32>() / ratings.len() as f32 - interest).abs();
            count += 1.0;
        }
    }
    println!("mean absolute error: Pearson {:.3}, page mean {:.3}", pearson_error / count, mean_error / count);
    assert!(pearson_error < 0.7 * mean_error);
}

#[test]
fn a_share_names_each_sites_pattern() {
    use Pattern::*;
    for (session, pattern) in [("a b c d", Path), ("a b c a", Ring), ("a b c d b", Loop), ("a b c b a", Spike)] {
        assert_eq!(Person::reading(&[session]).share().sites[0].pattern, Some(pattern));
    }
}

#[test]
fn a_share_bears_no_trace_of_searches_secrets_hours_or_the_order_of_rows() {
    let mut plain = Person::reading(&["a b", "b c"]);
    let mut busy = Person::default();
    _ = ["c", "b"].map(|name| busy.page(name));
    ["a b", "duckduckgo.com/?q=x", "b c"].iter().for_each(|session| busy.browse(session, 0));
    busy.history.steps.iter_mut().for_each(|step| step.time += SignedDuration::from_hours(3));
    busy.history.pages[0].address = address("c?access_token=hunter2#part");
    assert_eq!(plain.share(), busy.share());
    plain.browse("c a", 0);
    assert_ne!(plain.share(), busy.share());
}

#[test]
fn a_share_that_breaks_the_limits_is_refused() {
    let good = Person::reading(&["a b c"]).share();
    let broken = |change: fn(&mut Share)| {
        let mut share = good.clone();
        change(&mut share);
        share.check().unwrap_err()
    };
    assert_eq!(broken(|share| share.transitions = vec![share.transitions[0].clone(); 40_001]), ShareError::TooMany);
    assert_eq!(broken(|share| share.transitions[0].2 = Node::at(3)), ShareError::Transition);
    assert_eq!(broken(|share| share.transitions[0].3 = -1.0), ShareError::Transition);
    assert_eq!(broken(|share| share.transitions[0].1.clear()), ShareError::Transition);
    assert_eq!(broken(|share| share.sites[0].pages[0].interest = f32::NAN), ShareError::Page);
    assert_eq!(broken(|share| share.sites[0].pages[0].url = address("b")), ShareError::Page);
    assert_eq!(broken(|share| share.sites[0].pages[0].url = address("0.example/a")), ShareError::Page);
}
