use privet_model::{Choice, Tree};

use super::*;
use crate::{Cause, Forget, Tombstone, open};

fn video(name: char, rest: &str) -> String {
    format!("https://www.youtube.com/watch?v={}{rest}", name.to_string().repeat(11))
}

fn fingerprint(url: &str) -> Fingerprint {
    Fingerprint::of(&Address::parse(url).unwrap())
}

fn private(url: &str) -> Choice {
    Choice::PrivatePage { page: fingerprint(url), private: true }
}

fn insert(db: &Connection, choice: &Choice) {
    let row = (choice.subject(), serde_json::to_string(choice).unwrap());
    db.execute("INSERT INTO choices VALUES (?, ?, 1)", row).unwrap();
}

#[test]
fn pages_of_format_1_are_joined_only_where_nothing_private_or_forgotten_comes_out() {
    let folder = tempfile::tempdir().unwrap();
    let db = open::connect(&folder.path().join("privet.db")).unwrap();
    db.execute_batch(open::TO_FORMAT_1).unwrap();
    db.pragma_update(None, "user_version", 1).unwrap();
    let pages = [
        (video('a', "&t=1"), "(2) Kilns", false),
        (video('a', ""), "Kilns", false),
        (video('a', "&list=x"), "Kilns", false),
        (video('a', "&t=2"), "Living with gout", false),
        (video('a', "&t=3"), "Kilns", true),
        (video('b', "&t=1"), "Corrected", false),
        (video('c', "&t=1"), "Its twin was forgotten", false),
    ];
    for (id, (url, title, withheld)) in (1..).zip(&pages) {
        let page = "INSERT INTO pages (id, fingerprint, is_query, withheld, pending, revision, site, url, title, visit_count, last_visit)
            VALUES (?1, ?2, 0, ?3, 0, ?1, 'youtube.com', ?4, ?5, 1, ?1)";
        db.execute(page, (id, fingerprint(url).0, withheld, url, title)).unwrap();
        db.execute("INSERT INTO visits (page, time, referrer, private, interest) VALUES (?1, ?1, 1, 0, 0.5)", [id])
            .unwrap();
        db.execute("INSERT INTO measures (time, page, words) VALUES (?1, ?1, 9)", [id]).unwrap();
    }
    let corrected = |url: &str| Choice::PageTopic { page: fingerprint(url), topic: Some("arts".into()) };
    insert(&db, &private(&video('a', "&list=x")));
    insert(&db, &corrected(&video('b', "&t=1")));
    let forgotten = Tombstone::page(7, fingerprint(&video('c', "")), Timestamp::from_second(9).unwrap());
    db.execute("INSERT INTO tombstones VALUES (?)", [serde_json::to_string(&forgotten).unwrap()]).unwrap();
    drop(db);

    let now = Timestamp::from_second(99).unwrap();
    let store = Store::open(folder.path(), Tree::builtin(), now).unwrap();
    let sql = "SELECT url, visit_count, count(*) FROM pages JOIN visits v ON v.page = pages.id JOIN measures USING (page, time)
        WHERE referrer IN (SELECT id FROM pages) GROUP BY url ORDER BY url";
    let stored: Vec<(String, u32, u32)> = store.read(|db| rows(db, sql, [], |row| row.try_into())).unwrap();
    let expected = [('a', "", 3), ('a', "&t=2", 1), ('a', "&t=3", 1), ('b', "", 1), ('c', "&t=1", 1)];
    assert_eq!(stored, expected.map(|(name, rest, visits)| (video(name, rest), visits, visits)));
    let has = |choice| store.choices().unwrap().iter().any(|dated| dated.choice == choice);
    assert!(has(private(&video('a', ""))) && has(corrected(&video('b', ""))));

    // A device that knows the page by its old fingerprint makes it private, and then forgets it.
    insert(&open::connect(&folder.path().join("privet.db")).unwrap(), &private(&video('b', "&t=1")));
    assert!(has(private(&video('b', ""))));
    let forget = |url: &str| {
        store.begin_forget(&Forget::new(Cause::Asked, vec![Tombstone::page(8, fingerprint(url), now)]), now).unwrap();
        store.finish_forgets(now).unwrap();
    };
    forget(&video('b', "&t=1"));
    assert_eq!(store.page_id(fingerprint(&video('b', ""))).unwrap(), None);
    // Forgetting a page takes the spellings that stayed apart too.
    forget(&video('a', ""));
    assert_eq!(
        store.read(|db| rows(db, "SELECT url FROM pages", [], |row| row.get::<_, String>(0))).unwrap(),
        [video('c', "&t=1")]
    );
}
