//! Pages that are known only from clicks on search results.

use std::collections::HashMap;

use privet_model::{Fingerprint, PageId};
use rusqlite::OptionalExtension;

use crate::versions::text_of;
use crate::wording::Provenance;
use crate::{Result, Store, rows};

pub struct ClickedPage {
    pub title: String,
    pub text: String,
    /// Of the clicks that are not private in themselves.
    pub searches: Vec<PageId>,
}

impl Store {
    /// Those of the pages whose title and text are from such a click.
    pub fn described_by_clicks(
        &self,
        pages: impl Iterator<Item = Fingerprint>,
    ) -> Result<HashMap<Fingerprint, ClickedPage>> {
        let searches_sql = "SELECT DISTINCT query FROM visits WHERE page = ? AND query NOTNULL AND NOT private";
        self.read(|db| {
            let _snapshot = db.unchecked_transaction()?;
            let mut select =
                db.prepare_cached("SELECT id, title FROM pages WHERE fingerprint = ? AND provisional = ?")?;
            let mut found = HashMap::new();
            for page in pages {
                let row =
                    select.query_row((page.0, Provenance::Unconfirmed), |row| Ok((PageId(row.get(0)?), row.get(1)?)));
                let Some((id, title)) = row.optional()? else { continue };
                let searches = rows(db, searches_sql, [id.0], |row| row.get(0).map(PageId))?;
                if !searches.is_empty() {
                    found.insert(page, ClickedPage { title, text: text_of(db, id)?, searches });
                }
            }
            Ok(found)
        })
    }
}
