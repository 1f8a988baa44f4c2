//! Stored addresses, and the rules for them as SQL functions, so that an upgrade can apply those.

use privet_model::{Address, Fingerprint, PageId};
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::{Connection, ToSql};

use crate::{Result, Store, rows};

impl Store {
    /// Of each web page that was visited.
    pub fn hosts_of_pages(&self) -> Result<Vec<(PageId, String)>> {
        let sql = "SELECT id, site FROM pages WHERE visit_count > 0 AND NOT is_query AND site != ''";
        self.read(|db| rows(db, sql, [], |row| Ok((PageId(row.get(0)?), row.get(1)?))))
    }
}

pub(crate) fn add_functions(db: &Connection) -> Result<()> {
    add(db, "kept_address", 1, |address, _| Ok(String::from(address.as_spelled())))?;
    add(db, "fingerprint_of", 1, |address, _| Ok(Fingerprint::of(&address).0))?;
    add(db, "site_of", 1, |address, _| Ok(address.site().to_owned()))?;
    add(db, "kept_title", 2, |address, call| Ok(address.title_to_keep(&call.get::<String>(1)?)))
}

/// The function gives NULL unless its first argument is an address.
fn add<T: ToSql + 'static>(
    db: &Connection,
    name: &str,
    arguments: i32,
    function: fn(Address, &Context) -> rusqlite::Result<T>,
) -> Result<()> {
    Ok(db.create_scalar_function(name, arguments, FunctionFlags::SQLITE_DETERMINISTIC, move |call| {
        let address = call.get::<Option<String>>(0)?.and_then(|text| Address::parse(&text).ok());
        address.map(|address| function(address, call)).transpose()
    })?)
}

#[cfg(test)]
mod tests {
    use privet_model::{Choice, Tree};

    use super::*;
    use crate::open;

    const KEY: &str = "k3J9x0Qa7m2P5w8z";

    #[test]
    fn one_time_links_of_format_1_lose_their_keys_and_keep_their_visits() {
        let folder = tempfile::tempdir().unwrap();
        let db = open::connect(&folder.path().join("privet.db")).unwrap();
        db.execute_batch(open::TO_FORMAT_1).unwrap();
        db.pragma_update(None, "user_version", 1).unwrap();
        let urls = [
            format!("https://a.example/reset-password?u=12&t={KEY}1"),
            format!("https://a.example/reset-password?u=12&t={KEY}2"),
            "https://a.example/login".into(),
            format!("https://a.example/login?t={KEY}"),
            "https://www.gov.uk/".into(),
        ];
        let fingerprint = |url: &str| Fingerprint::of(&Address::parse(url).unwrap());
        for (id, url) in (1..).zip(&urls) {
            let page =
                "INSERT INTO pages (id, fingerprint, is_query, withheld, revision, site, url, visit_count, last_visit)
                VALUES (?1, ?2, 0, 0, ?1, 'old', ?3, 1, ?1)";
            db.execute(page, (id, fingerprint(url).0, url)).unwrap();
            db.execute("INSERT INTO visits (page, time, referrer, private, interest) VALUES (?1, ?1, 1, 0, 0.5)", [id])
                .unwrap();
            db.execute("INSERT INTO measures (time, page, words) VALUES (?1, ?1, 9)", [id]).unwrap();
        }
        let private = |url: &str| Choice::PrivatePage { page: fingerprint(url), private: true };
        let choice = private(&urls[0]);
        db.execute("INSERT INTO choices VALUES (?, ?, 1)", (choice.subject(), serde_json::to_string(&choice).unwrap()))
            .unwrap();
        drop(db);

        let store = Store::open(folder.path(), Tree::builtin(), jiff::Timestamp::UNIX_EPOCH).unwrap();
        let sql = "SELECT concat_ws(' ', site, url, visit_count, count(*)) FROM pages
            JOIN visits v ON v.page = pages.id JOIN measures USING (page, time) WHERE referrer IN (SELECT id FROM pages)
            GROUP BY url ORDER BY url";
        assert_eq!(
            store.read(|db| rows(db, sql, [], |row| row.get::<_, String>(0))).unwrap(),
            [
                "a.example https://a.example/login 2 2",
                "a.example https://a.example/reset-password?u=12 2 2",
                "www.gov.uk https://www.gov.uk/ 1 1"
            ]
        );
        let cleaned = "https://a.example/reset-password?u=12";
        assert!(store.page_id(fingerprint(cleaned)).unwrap().is_some());
        assert_eq!(
            store.choices().unwrap().into_iter().map(|dated| dated.choice).collect::<Vec<_>>(),
            [private(cleaned)]
        );
        for file in crate::files::starting_with(folder.path(), "privet.db").unwrap() {
            assert!(!String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains(KEY));
        }
    }
}
