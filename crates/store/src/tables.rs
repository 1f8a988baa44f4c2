//! What forgetting and restoring do with each table. A new table gets one line in [`TABLES`].

use rusqlite::Connection;

use crate::{Result, Tombstones, rows};

/// Whatever else is said here, a row goes with any row that it references `ON DELETE CASCADE`.
pub(crate) struct Table {
    pub name: &'static str,
    pub restore: Restore,
    /// The column that dates a row, which then goes when its time is forgotten.
    pub time: Option<&'static str>,
    /// Columns that name a page. A dated row goes when that page is forgotten, and keeps the page's row until then.
    pub pages: &'static [&'static str],
    /// Whether the retention period erases its dated rows too.
    pub expires: bool,
    /// What a user calls one of its rows and several, where they would miss them.
    pub label: Option<(&'static str, &'static str)>,
    /// Erases what the columns above cannot tell.
    pub erase: Option<fn(&Connection, &Tombstones) -> Result<()>>,
}

pub(crate) enum Restore {
    /// It belongs to this machine, can be made again, or is restored by `restore.rs` itself.
    Never,
    /// The rows whose keys are free. Here and below, columns that reference a page are mapped, and `id` is given anew.
    ByKey,
    /// The rows for which no row here has the same values of these expressions.
    Unless(&'static str),
    /// From `backup.TABLE`. The table `ids (old, new)` maps the backup's pages to this folder's.
    Sql(&'static str),
}

impl Table {
    const fn new(name: &'static str, restore: Restore) -> Self {
        Self { name, restore, time: None, pages: &[], expires: true, label: None, erase: None }
    }

    const fn dated(self, time: &'static str, pages: &'static [&'static str]) -> Self {
        Self { time: Some(time), pages, ..self }
    }

    const fn lasting(self) -> Self {
        Self { expires: false, ..self }
    }

    const fn called(self, one: &'static str, many: &'static str) -> Self {
        Self { label: Some((one, many)), ..self }
    }

    const fn erasing(self, erase: fn(&Connection, &Tombstones) -> Result<()>) -> Self {
        Self { erase: Some(erase), ..self }
    }
}

pub(crate) const LEDGER: &str = "ledger";
pub(crate) const WATCHES: &str = "watched_sites";

const DISCLOSURES: &str = "INSERT INTO main.disclosures
    SELECT * FROM (SELECT * FROM backup.disclosures EXCEPT SELECT * FROM main.disclosures) WHERE true
    ON CONFLICT DO UPDATE SET time = max(time, excluded.time)";

/// Without what the backup's classifier made of them.
const LINKS: &str =
    "INSERT OR IGNORE INTO main.links (source, in_feed, fingerprint, seen, published, url, title, summary)
    SELECT new, in_feed, fingerprint, seen, published, url, title, summary FROM backup.links JOIN ids ON old = source";

/// Only where the page has the backup's very words.
const FIRST_WORDS: &str = "INSERT OR IGNORE INTO main.first_words
    SELECT new, f.title, f.provisional, titled, text_since FROM backup.first_words f JOIN ids ON old = page
    WHERE (SELECT title, text FROM main.pages LEFT JOIN main.texts t ON t.page = id WHERE id = new)
        IS (SELECT title, text FROM backup.pages LEFT JOIN backup.texts t ON t.page = id WHERE id = old)";

/// A table comes after those that it references.
pub(crate) const TABLES: &[Table] = {
    use Restore::*;
    &[
        Table::new("measures", ByKey),
        Table::new("rejections", ByKey)
            .dated("time", &["query", "page"])
            .called("“Not what I meant” answer", "“Not what I meant” answers"),
        Table::new(LEDGER, Unless("time, recipient, text")).dated("time", &["about"]),
        Table::new("disclosures", Sql(DISCLOSURES)),
        Table::new(WATCHES, ByKey)
            .dated("since", &["page"])
            .lasting()
            .called("watched page or feed", "watched pages and feeds"),
        Table::new("crawled", ByKey),
        Table::new("page_changes", Unless("page, time"))
            .dated("time", &["page"])
            .called("change to a watched page", "changes to watched pages"),
        Table::new("events", Unless("source, visit ISNULL")).erasing(crate::excerpts::erase),
        Table::new("dismissals", ByKey)
            .dated("time", &[])
            .called("dismissed recommendation", "dismissed recommendations"),
        Table::new("links", Sql(LINKS)).erasing(crate::recommend::erase),
        Table::new("first_words", Sql(FIRST_WORDS)),
        Table::new("spellings", ByKey),
        Table::new("browsers", ByKey),
        Table::new("imported_bangs", ByKey).called("imported bang", "imported bangs"),
        Table::new("legibility", ByKey),
        Table::new("circle_sites", Never).erasing(crate::circles::erase),
        Table::new("circles", Never),
        Table::new("credentials", Never),
        Table::new("device_pairing", Never),
        Table::new("devices", Never),
        Table::new("choice_versions", Never),
        Table::new("unfinished_import", Never),
        Table::new("unfinished_forgets", Never),
        Table::new("thinned_pages", Never),
        Table::new("meta", Sql("INSERT OR IGNORE INTO main.meta SELECT * FROM backup.meta WHERE name = 'setup_done'")),
        Table::new("topics", Never),
        Table::new("choices", Never),
        Table::new("tombstones", Never),
        Table::new("pages", Never),
        Table::new("texts", Never),
        Table::new("vectors", Never),
        Table::new("visits", Never),
    ]
};

pub(crate) fn all_names(db: &Connection) -> Result<Vec<String>> {
    let sql = "SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY name";
    rows(db, sql, [], |row| row.get(0))
}

pub(crate) fn columns(db: &Connection, table: &str) -> Result<Vec<String>> {
    rows(db, "SELECT name FROM pragma_table_info(?, 'main')", [table], |row| row.get(0))
}

/// The columns that tell its rows apart.
pub(crate) fn key_columns(db: &Connection, table: &str) -> Result<Vec<String>> {
    let key =
        rows(db, "SELECT name FROM pragma_table_info(?, 'main') WHERE pk ORDER BY pk", [table], |row| row.get(0))?;
    Ok(if key.is_empty() { vec!["rowid".into()] } else { key })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_table_says_how_it_is_forgotten_and_restored() {
        let mut db = crate::open::connect(":memory:".as_ref()).unwrap();
        crate::open::upgrade_to_current(&mut db).unwrap();
        let mut listed: Vec<_> = TABLES.iter().map(|table| table.name).collect();
        listed.sort_unstable();
        assert_eq!(listed, all_names(&db).unwrap());
    }
}
