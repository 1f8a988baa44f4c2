//! Random imports, marks, forgets, backups, restores and syncs on three folders, against a plain model.
//!
//! The first two are one person's devices. `PRIVET_SEEDS=50` plays more games.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use privet_core::Privet;
use privet_core::api::Context;
use privet_model::Clock;
use privet_profile::folder::{Claim, claim};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tokio::runtime::Runtime;

use super::*;

const STEPS: usize = 120;
/// Deriving a key from a passphrase takes a second, so these come at fixed steps.
const BACKUP_EVERY: usize = 50;
const RESTORE_EVERY: usize = 20;
const START: i64 = 1_790_000_000;
const SITES: [&str; 5] = ["x.com", "netflix.com", "tea.example", "shop.tea.example", "google.com"];
const SEARCH: &str = "https://google.com/search?q=chess+openings";

/// There is one possible visit every 20 seconds, and its number tells all about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Visit(i64);

impl Visit {
    fn time(self) -> i64 {
        START + 20 * self.0
    }

    fn site(self) -> &'static str {
        SITES[self.0 as usize % SITES.len()]
    }

    fn url(self) -> String {
        if self.site() == "google.com" { SEARCH.into() } else { format!("https://{}/{}", self.site(), self.0 % 2) }
    }

    fn is_on(self, site: &str) -> bool {
        self.site() == site || self.site().ends_with(&format!(".{site}"))
    }

    fn search(self) -> Option<&'static str> {
        (self.0 % 3 == 0 && self.url() != SEARCH).then_some(SEARCH)
    }

    fn line(self) -> Value {
        let title = ["Chess openings", "Telescopes for the night sky"][self.0 as usize / 7 % 2];
        json!({ "url": self.url(), "title": title, "time": self.time(), "referrer": self.search() })
    }
}

type Visits = BTreeSet<Visit>;

#[derive(Debug, Clone)]
enum What {
    Pages(BTreeSet<String>),
    Site(&'static str),
    Since(i64),
}

#[derive(Debug, Clone)]
struct Forget {
    what: What,
    until: i64,
}

impl Forget {
    fn covers(&self, visit: Visit) -> bool {
        visit.time() <= self.until
            && match &self.what {
                What::Pages(pages) => pages.contains(&visit.url()),
                What::Site(site) => visit.is_on(site),
                What::Since(from) => visit.time() >= *from,
            }
    }

    /// A click is not brought in without its search.
    fn may_keep_out(&self, visit: Visit) -> bool {
        let takes_search = match &self.what {
            What::Pages(pages) => pages.contains(SEARCH),
            What::Site(site) => *site == "google.com",
            What::Since(_) => false,
        };
        self.covers(visit) || (takes_search && visit.search().is_some() && visit.time() <= self.until)
    }
}

#[derive(Clone, Default)]
struct Model {
    visits: Visits,
    forgets: Vec<Forget>,
    /// Those of restored backups, which may keep imports out.
    inherited: Vec<Forget>,
}

struct Folder<'a> {
    privet: Arc<Privet>,
    user: User,
    runtime: &'a Runtime,
    model: Model,
    /// What the other device has forgotten since the last sync.
    inbox: Vec<Forget>,
}

impl<'a> Folder<'a> {
    fn open(runtime: &'a Runtime, clock: &Clock) -> Self {
        let user = alone();
        let Ok(Claim::Held(held)) = claim(&user.folder) else { panic!("the folder is taken") };
        let privet = Privet::open(held, clock.clone()).unwrap();
        Self { privet, user, runtime, model: Model::default(), inbox: Vec::new() }
    }

    #[track_caller]
    fn call(&self, name: &str, input: Value) -> Value {
        let output =
            self.runtime.block_on(Context::owner(self.privet.clone()).call(name, input.to_string().as_bytes()));
        serde_json::from_slice(&output.unwrap()).unwrap()
    }

    /// All visits, and the private ones.
    fn stored(&self) -> (Visits, Visits) {
        let part = self.call("export", json!({ "after": null, "searches": true }));
        let lines = part["lines"].as_str().unwrap().lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let number =
            |line: &Value| (line["time"].as_str().unwrap().parse::<Timestamp>().unwrap().as_second() - START) / 20;
        let visits: Vec<_> = lines.map(|line| (Visit(number(&line)), line["private"] == true)).collect();
        (visits.iter().map(|it| it.0).collect(), visits.iter().filter(|it| it.1).map(|it| it.0).collect())
    }

    fn marks(&self) -> BTreeSet<String> {
        column(&self.call("choices", json!({ "show_private": true })), "site").into_iter().map(String::from).collect()
    }

    fn check(&self, step: &str) {
        let ((stored, private), marks) = (self.stored(), self.marks());
        assert_eq!(stored, self.model.visits, "{step}");
        let marked = stored.into_iter().filter(|visit| marks.iter().any(|site| visit.is_on(site)));
        assert_eq!(private, marked.collect(), "{step}: what is private");
    }

    /// Checks that the offered visits came in unless they were forgotten, and notes those that did.
    fn expect_added(&mut self, offered: &Visits, overrules_forgets: bool, step: &str) {
        let (stored, Model { visits, forgets, inherited }) = (self.stored().0, &mut self.model);
        for &visit in offered.difference(&visits.clone()) {
            let may_stay_out = !overrules_forgets && forgets.iter().chain(&*inherited).any(|it| it.may_keep_out(visit));
            let must_stay_out = !overrules_forgets && forgets.iter().any(|it| it.covers(visit));
            assert!(if stored.contains(&visit) { !must_stay_out } else { may_stay_out }, "{step}: {visit:?}");
            visits.extend(stored.get(&visit));
        }
    }

    fn apply(&mut self, forget: Forget) {
        self.model.visits.retain(|&visit| !forget.covers(visit));
        self.model.forgets.push(forget);
    }

    fn sync(&mut self) {
        self.call("devices_sync", json!({}));
        // So that no round is left due, which an import would play.
        self.privet.person.upkeep.settle().unwrap();
        std::mem::take(&mut self.inbox).into_iter().for_each(|forget| self.apply(forget));
    }

    /// Gives the forget, if it is to travel.
    fn forget(&mut self, random: &mut ChaCha8Rng, now: i64, step: &str) -> Option<Forget> {
        let visit = Visit(random.random_range(0..(now - START) / 20));
        let from = visit.time().max(now - 2_000);
        let (mut request, what) = match random.random_range(0..20) {
            0 => (json!({ "scope": "all" }), What::Since(0)),
            1..5 => (json!({ "scope": "since", "time": Timestamp::from_second(from).unwrap() }), What::Since(from)),
            5..9 => (json!({ "scope": "private" }), What::Pages(self.stored().1.into_iter().map(Visit::url).collect())),
            9..15 => (json!({ "scope": "site", "site": visit.site() }), What::Site(visit.site())),
            _ => (json!({ "scope": "page", "url": visit.url() }), What::Pages([visit.url()].into())),
        };
        let (forget, here_only) = (Forget { what, until: now }, random.random_bool(0.3));
        let going: Vec<_> =
            self.model.visits.iter().filter(|&&visit| forget.covers(visit)).map(|it| it.url()).collect();
        (request["here_only"], request["show_private"], request["most"]) = (here_only.into(), true.into(), 100.into());
        let preview = self.call("forget_preview", request.clone());
        let listed = preview["going"]["first"].as_array().unwrap().iter();
        let listed = listed.flat_map(|it| vec![it["url"].as_str().unwrap(); it["visits"].as_u64().unwrap() as usize]);
        assert_eq!(sorted(listed), sorted(going.iter().map(String::as_str)), "{step}: the list of {request}");
        request["digest"] = preview["digest"].clone();
        assert_eq!(self.call("forget", request)["visits"], going.len(), "{step}");
        self.apply(forget.clone());
        (!here_only).then_some(forget)
    }

    fn restore(&mut self, (file, backup): &(String, Model), bring_back: bool, step: &str) {
        let (marks, before) = (self.marks(), self.model.visits.len());
        let said = self.call("restore", json!({ "file": file, "passphrase": PASSPHRASE, "bring_back": bring_back }));
        self.expect_added(&backup.visits, bring_back, step);
        self.model.inherited.extend(backup.forgets.iter().chain(&backup.inherited).cloned());
        let [new, known, forgotten] =
            ["visits", "known_visits", "forgotten_visits"].map(|it| said[it].as_u64().unwrap() as usize);
        assert_eq!((new, new + known + forgotten), (self.model.visits.len() - before, backup.visits.len()), "{step}");
        assert!(self.marks().is_superset(&marks), "{step}: a mark came off");
    }
}

fn sorted<'a>(urls: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut urls: Vec<_> = urls.collect();
    urls.sort_unstable();
    urls
}

fn play(seed: u64, runtime: &Runtime) {
    let (mut random, time) = (ChaCha8Rng::seed_from_u64(seed), Arc::new(AtomicI64::new(START + 4_010)));
    let shown = time.clone();
    let clock = Clock::new(move || Timestamp::from_second(shown.load(Ordering::Relaxed)).unwrap());
    let (mut folders, mut backups) = ([(); 3].map(|()| Folder::open(runtime, &clock)), Vec::new());
    let (shared, joining) = (folder_of(&folders[0].user), random.random_range(0..STEPS / 2));
    let invitation = folders[0].call("devices_create", json!({ "folder": shared }));
    for number in 0..STEPS {
        let (now, at) = (time.fetch_add(40, Ordering::Relaxed) + 40, random.random_range(0..3));
        let step = &format!("seed {seed}, step {number}, folder {at}");
        if number == joining {
            let earlier = folders[0].model.forgets.clone();
            folders[1].call("devices_join", json!({ "folder": shared, "invitation": invitation }));
            folders[1].model.inherited.extend(earlier);
            folders[1].sync();
        }
        let (folder, is_device) = (&mut folders[at], at == 0 || (at == 1 && number >= joining));
        let (mut travelling, mut is_import) = (None, false);
        match random.random_range(0..10) {
            _ if number % BACKUP_EVERY == 15 => {
                let file = folder.user.scratch.path().join(format!("{number}.backup")).display().to_string();
                folder.call("back_up", json!({ "file": file, "passphrase": PASSPHRASE }));
                backups.push((file, folder.model.clone()));
            }
            _ if number % RESTORE_EVERY == 19 => {
                folder.restore(backups.choose(&mut random).unwrap(), random.random_bool(0.3), step)
            }
            0..4 => {
                let visits: Visits = (0..25).map(|_| Visit(random.random_range(0..(now - START) / 20))).collect();
                let lines: String = visits.iter().map(|visit| format!("{}\n", visit.line())).collect();
                folder.call("import", json!({ "path": folder.user.file("visits.jsonl", lines) }));
                folder.expect_added(&visits, false, step);
                is_import = true;
            }
            4..6 => {
                let (site, privacy) = (SITES[random.random_range(0..3)], random.random_bool(0.6).then_some("private"));
                folder.call("choose", json!([{ "kind": "site_privacy", "site": site, "privacy": privacy }]));
            }
            6..8 => {
                // A forget begins with a sync, to name the devices that it reaches.
                is_device.then(|| folder.sync());
                travelling = folder.forget(&mut random, now, step).filter(|_| is_device && number >= joining);
            }
            _ => {}
        }
        // An import alone leaves the other device's forgets waiting.
        (is_device && !is_import).then(|| folder.sync());
        if let Some(forget) = travelling {
            folders[1 - at].inbox.push(forget);
        }
        folders[at].check(step);
    }
}

#[test]
fn only_what_was_asked_for_is_ever_gone() {
    let (runtime, seeds) = (Runtime::new().unwrap(), std::env::var("PRIVET_SEEDS").map_or(1, |it| it.parse().unwrap()));
    (0..seeds).for_each(|seed| play(seed, &runtime));
}
