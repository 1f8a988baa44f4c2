//! The record of what left the machine, and of the topics that each engine has seen.

use std::ops::Range;

use jiff::Timestamp;
use privet_model::{PageId, Purpose, TopicId};

use crate::{Result, Store, rows, time_at};

#[derive(Debug, Clone, PartialEq)]
pub struct LedgerRow {
    pub time: Timestamp,
    pub recipient: String,
    pub purpose: Purpose,
    pub text: String,
    pub topics: Vec<TopicId>,
    pub filters: String,
    /// No connection could be made, so it never left.
    pub unsent: bool,
    /// The query or page that the request gives away. The entry is private while that is, and is forgotten with it.
    pub about: Option<PageId>,
}

/// One engine's use of its budget.
#[derive(Debug, Default)]
pub struct Spent {
    pub shown: Vec<TopicId>,
    /// Also counts topics that were forgotten: the engine has not forgotten them.
    pub count: usize,
}

impl Store {
    /// Gives the entry's number.
    pub fn record(&self, entry: &LedgerRow) -> Result<i64> {
        let LedgerRow { time, recipient, purpose, text, topics, filters, unsent, about } = entry;
        let topics: Vec<_> = topics.iter().map(|&topic| self.numbers.tree[topic].key.as_str()).collect();
        let (purpose, about) = (serde_json::to_value(purpose).unwrap_or_default(), about.map(|page| page.0));
        let sql = "INSERT INTO ledger (time, recipient, purpose, text, topics, filters, unsent, about)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        let row = (time.as_millisecond(), recipient, purpose.as_str(), text, topics.join(" "), filters, unsent, about);
        self.write(|db| Ok(db.prepare_cached(sql)?.insert(row)?))
    }

    pub fn note_unsent(&self, entry: i64) -> Result<()> {
        self.write(|db| Ok(db.execute("UPDATE ledger SET unsent = 1 WHERE id = ?", [entry]).map(drop)?))
    }

    /// Notes that the engine is shown these topics at the end of the period, unless that would overdraw its budget.
    pub fn spend(&self, engine: &str, topics: &[TopicId], budget: usize, period: Range<Timestamp>) -> Result<bool> {
        self.write(|db| {
            let spent = self.spent_in(db, engine, period.start)?;
            let new = topics.iter().filter(|topic| !spent.shown.contains(topic)).count();
            if new > 0 && spent.count + new > budget {
                return Ok(false);
            }
            let mut disclose = db.prepare_cached(
                "INSERT INTO disclosures VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET time = max(time, ?3)",
            )?;
            for &topic in topics {
                disclose.execute((engine, &self.numbers.tree[topic].key, period.end.as_millisecond()))?;
            }
            Ok(true)
        })
    }

    pub fn spent(&self, engine: &str, since: Timestamp) -> Result<Spent> {
        self.read(|db| self.spent_in(db, engine, since))
    }

    fn spent_in(&self, db: &rusqlite::Connection, engine: &str, since: Timestamp) -> Result<Spent> {
        let sql = "SELECT topic FROM disclosures WHERE engine = ? AND time >= ? ORDER BY topic";
        let topic =
            |row: &rusqlite::Row| Ok(row.get_ref(0)?.as_str_or_null()?.and_then(|key| self.numbers.tree.by_key(key)));
        let seen = rows(db, sql, (engine, since.as_millisecond()), topic)?;
        Ok(Spent { count: seen.len(), shown: seen.into_iter().flatten().collect() })
    }

    /// Newest first, each with its number.
    pub fn ledger_before(&self, before: Option<i64>, limit: u32) -> Result<Vec<(i64, LedgerRow)>> {
        let sql = "SELECT id, time, recipient, purpose, text, topics, about, filters, unsent FROM ledger
            WHERE id < ? ORDER BY id DESC LIMIT ?";
        self.read(|db| {
            rows(db, sql, (before.unwrap_or(i64::MAX), limit), |row| {
                let topics =
                    row.get_ref(5)?.as_str()?.split(' ').filter_map(|key| self.numbers.tree.by_key(key)).collect();
                let about = row.get::<_, Option<u32>>(6)?.map(PageId);
                let entry = LedgerRow {
                    time: time_at(row, 1)?,
                    recipient: row.get(2)?,
                    purpose: purpose_at(row, 3)?,
                    text: row.get(4)?,
                    topics,
                    filters: row.get(7)?,
                    unsent: row.get(8)?,
                    about,
                };
                Ok((row.get(0)?, entry))
            })
        })
    }
}

fn purpose_at(row: &rusqlite::Row, column: usize) -> rusqlite::Result<Purpose> {
    serde_json::from_value(row.get::<_, String>(column)?.into())
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, rusqlite::types::Type::Text, error.into()))
}
