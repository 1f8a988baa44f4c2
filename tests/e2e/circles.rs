//! Circles, in a plain folder and through Syncthing.

pub mod syncthing;

use std::fs;
use std::path::{Path, PathBuf};

use crate::recommend::{PRIVATE, next, reader, sessions, url};
use crate::support::*;

/// One person's place in a circle.
struct Seat<'a> {
    user: &'a User,
    folder: PathBuf,
    invitation: String,
}

impl<'a> Seat<'a> {
    fn create(user: &'a User, folder: &Path) -> Self {
        let invitation = user.run(&["circle", "create", folder.to_str().unwrap(), "--site", "wiki.example"]);
        Self { user, folder: folder.into(), invitation }
    }

    fn own(user: &'a User) -> Self {
        Self::create(user, &user.scratch.path().join("club"))
    }

    fn invite<'b>(&self, user: &'b User, folder: &Path) -> Seat<'b> {
        user.feed(&["circle", "join", folder.to_str().unwrap()], &self.invitation);
        Seat { user, folder: folder.into(), invitation: self.invitation.clone() }
    }

    /// Gives the messages.
    #[track_caller]
    fn sync(&self) -> String {
        let output = self.user.output(&["circle", "sync"], "");
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    fn file(&self) -> PathBuf {
        self.folder.join(format!("{}.age", self.user.run(&["circle", "list"]).split('\t').nth(1).unwrap()))
    }

    fn key(&self) -> age::pq::Identity {
        self.invitation.split(' ').nth(1).unwrap().parse().unwrap()
    }

    fn envelope(&self) -> Value {
        serde_json::from_slice(&age::decrypt(&self.key(), &fs::read(self.file()).unwrap()).unwrap()).unwrap()
    }

    fn share(&self) -> String {
        self.envelope()["content"].to_string()
    }

    fn shares_in_ledger(&self) -> usize {
        let ledger = self.user.call("ledger", json!({}));
        column(&ledger["entries"], "purpose").iter().filter(|purpose| **purpose == "share").count()
    }
}

#[test]
fn a_visit_is_weighed_against_the_other_members_reading() {
    let (ann, bo) = (User::new("engines = []"), User::new("engines = []"));
    let (page, text) = (url("Telescope"), "A telescope shows the planets, moons and galaxies of the night sky");
    crate::reading::read(&ann.serve(), &page, text, 30, 100);
    let hers = Seat::own(&ann);
    hers.sync();
    hers.invite(&bo, &hers.folder).sync();

    let app = bo.serve();
    crate::reading::read(&app, &page, text, 1, 20);
    assert_eq!(bo.json_lines(&["export"])[0]["interest"], 0.25);
    let visit = &app.call("recent_visits", json!({ "before": null, "show_private": false }))["visits"][0];
    let reasons = app.call("interest_reasons", json!({ "page": visit["page"]["id"], "time": visit["time"] }));
    assert!(["500 s", "circle"].iter().all(|part| reasons.to_string().contains(part)), "{reasons}");
}

#[test]
fn a_visit_that_turns_private_leaves_the_share_at_once() {
    let (user, minutes) =
        (User::new("engines = []"), |count| jiff::Timestamp::now() - jiff::SignedDuration::from_mins(count));
    let read = |page: &str, title: &str, ago| json!({ "url": url(page), "title": title, "time": minutes(ago) });
    user.import(&[
        read("Chess", "Chess openings", 90),
        read("Notes", "Telescopes for beginners", 60),
        read("Tea", "Green tea", 30),
    ]);
    let seat = Seat::own(&user);
    seat.sync();
    let (app, is_shared) = (user.serve(), |page| seat.share().contains(&url(page)));
    assert!(["Chess", "Notes", "Tea"].into_iter().all(is_shared));

    app.call("missed_pause", json!({ "from": minutes(40).as_millisecond(), "until": minutes(20).as_millisecond() }));
    assert!(!is_shared("Tea"));
    user.import(&[read("Notes", "Living with HIV: my diagnosis and treatment", 1)]);
    assert!(!seat.share().contains("HIV") && !is_shared("Notes") && is_shared("Chess"));
}

#[test]
fn members_recommend_to_each_other_until_one_leaves() {
    let (ann, bo) = (reader(&["Astronomy Telescope Galaxy", "Chess Chess_openings"]), reader(&["Astronomy"]));
    let hers = Seat::own(&ann);
    let shown = ann.json_lines(&["circle", "show", "--json"]).remove(0);
    ann.run(&["topics", "unmark", "Science"]);
    let written = fs::read_dir(&hers.folder).unwrap().flatten().map(|file| file.metadata().unwrap().len());
    assert_eq!(written.sum::<u64>(), 0, "nothing is written before the first sync");
    assert!(hers.sync().contains(&url("Telescope")));
    assert_eq!(hers.envelope()["content"], shown);

    let written = fs::read(hers.file()).unwrap();
    assert!(hers.sync().contains("unchanged"));
    assert_eq!((fs::read(hers.file()).unwrap(), hers.shares_in_ledger()), (written, 1));

    hers.invite(&bo, &hers.folder).sync();
    let best = &next(&bo, &["Astronomy"], &[])[0];
    assert_eq!(
        (&best["title"], &best["why"]),
        (&json!("Telescope"), &json!("People in your circle go there from this page"))
    );
    let liked = bo.json_lines(&["recommend", "--liked", "--json"]).remove(0);
    assert!(column(&liked, "title").contains(&"Galaxy") && !column(&liked, "title").contains(&"Astronomy"));
    assert_eq!(bo.files_with(&url("Telescope")), [""; 0]);

    bo.call("choose", json!([{ "kind": "private_word", "word": "galaxy", "private": true }]));
    bo.run(&["topics", "mark", next(&ann, &["Chess"], &[])[0]["topic"].as_str().unwrap()]);
    let (hidden, shown) = (next(&bo, &["Astronomy"], &[]), next(&bo, &["Astronomy"], &["--show-private"]));
    for title in ["Galaxy", "Chess openings"] {
        assert!(!column(&hidden, "title").contains(&title) && column(&shown, "title").contains(&title), "{title}");
    }

    let file = hers.file();
    ann.run(&["circle", "leave"]);
    assert!(!file.exists() && ann.fail(&["circle", "sync"]).contains("no circle"));
    assert_eq!(next(&bo, &["Astronomy"], &[]), json!([]));
}

#[test]
fn twins_that_differ_in_private_pages_and_other_sites_write_the_same_share() {
    let public = sessions(48, &["Astronomy Telescope Galaxy", "Sourdough_bread Baking_cakes"]);
    let time = |visit: usize, seconds| {
        let time: jiff::Timestamp = public[visit]["time"].as_str().unwrap().parse().unwrap();
        time + jiff::SignedDuration::from_secs(seconds)
    };
    let private = |visit, seconds| json!({ "url": url(PRIVATE), "title": PRIVATE.replace('_', " "), "time": time(visit, seconds) });
    let search = "https://duckduckgo.com/?q=symptoms+of+diabetes";
    let more = [
        // Within a session, as a bridge between two, and on a later day.
        private(0, 30),
        private(2, 20 * 60),
        private(2, 40 * 60),
        private(4, 40 * 3600),
        json!({ "url": url("Galaxy"), "title": "Galaxy", "time": time(4, 60), "referrer": search }),
        json!({ "url": url("Comet"), "title": "Comet", "time": time(4, 90), "referrer": search }),
        json!({ "url": url("Baking_cakes"), "title": "Cakes for Zoe", "time": time(0, -60), "private": true }),
        json!({ "url": "https://other.example/chess", "title": "Chess", "time": time(1, 30) }),
    ];
    let (plain, twin) = (User::new("engines = []"), User::new("engines = []"));
    plain.import(&public);
    twin.import(&more);
    twin.import(&public);
    let seats = [Seat::own(&plain), Seat::own(&twin)];
    seats.iter().for_each(|seat| _ = seat.sync());
    assert!(seats[0].share().contains("Telescope"));
    assert_eq!(seats[0].share(), seats[1].share());
}

#[test]
fn marking_forgetting_and_opting_out_rewrite_the_share() {
    let user = reader(&["Astronomy Telescope", "Chess Chess_openings", "Quokka Wombat"]);
    user.import(&[visit("https://recipes.example/bread?token=hunter2", "Bread", "")]);
    let seat = Seat::own(&user);
    seat.sync();
    let copy = seat.file().with_extension("sync-conflict-20270101-120000-ABCDEFG.age");
    fs::copy(seat.file(), &copy).unwrap();

    user.run(&["topics", "mark", next(&user, &["Chess"], &[])[0]["topic"].as_str().unwrap()]);
    assert!(!seat.share().contains("Chess") && seat.share().contains("Quokka") && !copy.exists());
    let backup = format!("{}/backup", user.scratch.path().display());
    user.feed(&["backup", &backup], "a long passphrase\n");

    let app = user.serve();
    user.run(&["forget", "--page", &url("Quokka"), "--yes"]);
    assert!(!seat.share().contains("Quokka"));
    assert_eq!((user.files_with("quokka"), seat.shares_in_ledger()), (vec![], 3));

    user.run(&["circle", "sites", "--add", "recipes.example"]);
    assert!(!seat.share().contains("recipes"), "a new site waits until the share has been seen");
    seat.sync();
    assert!(seat.share().contains("recipes.example/bread") && !seat.share().contains("hunter2"));
    user.run(&["circle", "sites", "--remove", "wiki.example"]);
    app.stop();
    user.feed(&["restore", &backup], "a long passphrase\n");
    seat.sync();
    assert!(!seat.share().contains("wiki") && seat.share().contains("recipes"));

    user.run(&["forget", "--site", "recipes.example", "--yes"]);
    assert_eq!((seat.file().exists(), user.files_with("recipes.example")), (false, vec![]));
}

#[test]
fn bad_files_are_skipped_with_a_message_and_the_good_one_counts() {
    let (ann, bo) = (reader(&["Astronomy Telescope"]), reader(&["Astronomy"]));
    let hers = Seat::own(&ann);
    hers.sync();
    let his = hers.invite(&bo, &hers.folder);
    let (good, envelope) = (fs::read(hers.file()).unwrap(), hers.envelope());
    let forged = |member: &str, pointer: &str, value: Value| {
        let mut envelope = envelope.clone();
        envelope["member"] = member.into();
        *envelope.pointer_mut(pointer).unwrap() = value;
        age::encrypt(&hers.key().to_public(), envelope.to_string().as_bytes()).unwrap()
    };
    let conflict = format!("{}.sync-conflict-1.age", envelope["member"].as_str().unwrap());
    let flood = json!(vec![&envelope["content"]["transitions"][0]; 40_001]);
    let files = [
        ("000000000001.age", good[..good.len() - 9].to_vec(), "half-synced"),
        ("000000000002.age", vec![0; 9 << 20], "larger than 8 MiB"),
        (
            "000000000003.age",
            age::encrypt(&age::pq::Identity::generate().to_public(), b"{}").unwrap(),
            "another invitation",
        ),
        ("000000000004.age", forged("000000000004", "/content/transitions", flood), "more than"),
        ("000000000005.age", forged("000000000005", "/content/transitions/0/2", json!(99)), "out of bounds"),
        (
            "000000000006.age",
            forged("000000000006", "/content/sites/0/pages/0/url", json!("javascript:1")),
            "expected form",
        ),
        ("000000000007.age", forged("000000000007", "/version", json!(2)), "newer Privet"),
        ("000000000008.age", good.clone(), "conflicting"),
        (&conflict, good.clone(), "conflicting"),
        ("holiday.jpg", b"photo".to_vec(), "not a member's"),
    ];
    files.iter().for_each(|(name, bytes, _)| fs::write(hers.folder.join(name), bytes).unwrap());
    let said = his.sync();
    for (name, _, reason) in &files {
        let name = name.trim_end_matches(".age");
        assert!(said.lines().any(|line| line.contains(name) && line.contains(reason)), "{name}: {said}");
    }
    assert!(said.contains("other members read: 1."));
    assert_eq!(column(&next(&bo, &["Astronomy"], &[]), "title"), ["Telescope"]);
}

#[test]
fn mistakes_and_a_missing_folder_get_clear_errors() {
    let (ann, bo) = (reader(&["Astronomy Telescope"]), User::new("engines = []"));
    let (hers, his) = (Seat::own(&ann), Seat::own(&bo));
    hers.sync();
    let folder = hers.folder.to_str().unwrap();
    for (user, invitation, expected) in [
        (&bo, "hello", "holds no key"),
        (&bo, &hers.invitation[..60], "cut short"),
        (&bo, &his.invitation, "another circle"),
        (&ann, &hers.invitation, "already in"),
    ] {
        let output = user.output(&["circle", "join", folder], invitation);
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(expected), "{output:?}");
    }
    assert!(bo.fail(&["circle", "create", folder, "--site", "a.example"]).contains("already holds"));
    let mistyped = format!("{folder}b");
    let output = bo.output(&["circle", "join", &mistyped], &hers.invitation);
    assert!(String::from_utf8_lossy(&output.stderr).contains("does not exist") && !Path::new(&mistyped).exists());

    fs::remove_dir_all(folder).unwrap();
    assert!(ann.fail(&["circle", "sync"]).contains(folder));
    assert_eq!(next(&ann, &["Astronomy"], &[])[0]["title"], "Telescope");
    assert!(ann.fail(&["forget", "--page", &url("Telescope"), "--yes"]).contains("privet circle sync"));
    assert!(ann.fail(&["circle", "leave"]).contains(folder));
    ann.run(&["circle", "leave", "--force"]);
}

#[test]
fn a_damaged_database_withdraws_the_share_as_soon_as_the_folder_is_there() {
    let ann = reader(&["Astronomy Telescope"]);
    let hers = Seat::own(&ann);
    hers.sync();
    let (file, away) = (hers.file(), ann.scratch.path().join("away"));
    fs::rename(&hers.folder, &away).unwrap();
    fs::write(ann.folder.join("privet.db"), "not a database any more").unwrap();
    assert!(ann.messages(&["export"], "").contains("could not be withdrawn"));
    fs::rename(away, &hers.folder).unwrap();
    assert!(ann.messages(&["export"], "").contains("To join in again") && !file.exists());

    ann.import(&[visit(&url("Galaxy"), "Galaxy", "")]);
    assert!(!file.exists());
    hers.sync();
    assert!(hers.share().contains("Galaxy") && hers.file() == file);
}

#[test]
fn two_data_folders_form_a_circle_through_syncthing() {
    let (ann, bo) = (reader(&["Astronomy Telescope"]), reader(&["Chess Chess_openings"]));
    let [here, there] = syncthing::pair([ann.scratch.path(), bo.scratch.path()]);
    let hers = Seat::create(&ann, &here.folder);
    let his = hers.invite(&bo, &there.folder);
    for seat in [&hers, &his] {
        seat.sync();
    }
    for seat in [&hers, &his] {
        assert!(!eventually(|| Some(seat.sync()).filter(|said| said.contains("members read: 1."))).contains("Skipped"));
    }
    assert_eq!(next(&bo, &["Astronomy"], &[])[0]["title"], "Telescope");
    assert_eq!(next(&ann, &["Chess"], &[])[0]["title"], "Chess openings");

    ann.run(&["forget", "--page", &url("Telescope"), "--yes"]);
    eventually(|| (!next(&bo, &["Astronomy"], &[]).to_string().contains("Telescope")).then_some(()));
    ann.run(&["circle", "leave"]);
    eventually(|| his.sync().contains("members read: 0.").then_some(()));
}
