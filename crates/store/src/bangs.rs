//! Bangs from public lists. There are thousands, so they are looked up and never held in memory.

use privet_model::query::Bang;

use crate::{Result, Store, rows};

impl Store {
    /// A bang of the same name from an earlier list is replaced.
    pub fn import_bangs(&self, bangs: &[Bang]) -> Result<()> {
        self.write(|db| {
            let mut insert = db.prepare_cached("REPLACE INTO imported_bangs VALUES (?, ?, ?)")?;
            bangs.iter().try_for_each(|bang| Ok(insert.execute((&bang.name, &bang.title, &bang.address)).map(drop)?))
        })
    }

    pub fn remove_imported_bangs(&self) -> Result<()> {
        self.write(|db| Ok(db.execute("DELETE FROM imported_bangs", []).map(drop)?))
    }

    pub fn imported_bang_address(&self, name: &str) -> Result<Option<String>> {
        Ok(self
            .read(|db| rows(db, "SELECT address FROM imported_bangs WHERE name = ?", [name], |row| row.get(0)))?
            .pop())
    }

    pub fn count_imported_bangs(&self) -> Result<u32> {
        self.read(|db| Ok(db.query_row("SELECT count(*) FROM imported_bangs", [], |row| row.get(0))?))
    }

    /// Those whose name starts with `text` or whose title holds it, the shortest name first.
    pub fn find_imported_bangs(&self, text: &str, most: u32) -> Result<Vec<Bang>> {
        let sql = "SELECT name, title, address FROM imported_bangs WHERE instr(name, ?1) = 1 OR instr(lower(title), ?1)
            ORDER BY length(name), name LIMIT ?2";
        let bang = |row: &rusqlite::Row| Ok(Bang { name: row.get(0)?, title: row.get(1)?, address: row.get(2)? });
        self.read(|db| rows(db, sql, (text.to_lowercase(), most), bang))
    }
}
