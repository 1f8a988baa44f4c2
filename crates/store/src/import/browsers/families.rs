//! How each family of browsers lays out its history. Columns that some versions lack are asked for only if present.

use std::collections::HashMap;

use jiff::Timestamp;
use rusqlite::{Connection, Result};

use crate::import::sink::Sink;
use crate::import::time::CHROMIUM_EPOCH;
use crate::import::{Entry, Fault, Place};

/// Safari counts seconds from 2001.
const SAFARI_EPOCH: i64 = 978_307_200;

#[derive(Clone, Copy)]
pub(super) enum Family {
    Chromium,
    Firefox,
    Safari,
}

/// Views do not count: one could run for ever.
fn has(database: &Connection, table: &str, column: &str) -> Result<bool> {
    let query = "SELECT 1 FROM sqlite_schema s, pragma_table_info(s.name) c WHERE s.type = 'table' AND s.name = ?1 AND c.name = ?2";
    database.prepare(query)?.exists([table, column])
}

/// In microseconds, as Firefox counts on a desktop. On Android it counts milliseconds.
fn firefox_time(column: &str) -> String {
    format!("iif({column} < 1e14, {column} * 1000, {column})")
}

impl Family {
    pub fn of(database: &Connection) -> Result<Self, Fault> {
        for (family, pages) in
            [(Self::Chromium, "urls"), (Self::Firefox, "moz_places"), (Self::Safari, "history_items")]
        {
            if has(database, pages, "url")? && has(database, family.visits_table(), "id")? {
                return Ok(family);
            }
        }
        Err(Fault::NotHistory)
    }

    pub fn visits_table(self) -> &'static str {
        match self {
            Self::Chromium => "visits",
            Self::Firefox => "moz_historyvisits",
            Self::Safari => "history_visits",
        }
    }

    /// Selects, in this order: `id`, address, title, text, `time` in Unix microseconds, the visit that led here,
    /// its address, whether this is a frame or a reload, whether it redirected, and the seconds open.
    pub fn visits_query(self, database: &Connection) -> Result<String> {
        let optional =
            |table, column, sql: &'static str| has(database, table, column).map(|has| if has { sql } else { "NULL" });
        Ok(match self {
            // A transition's low byte: 3 and 4 are frames, 8 a reload, 10 the bare site of a keyword search.
            // Its flags: 0x1 starts a chain of redirects, 0x2 ends it, 0x4 and 0x8 continue it.
            Self::Chromium => format!(
                "SELECT v.id AS id, u.url, u.title, NULL, v.visit_time + ({CHROMIUM_EPOCH}) AS time, f.id, fu.url,
                    (v.transition & 0xFF) IN (3, 4, 8, 10),
                    (v.transition & 0xD0000000) != 0 AND (v.transition & 0x20000000) = 0,
                    {duration} / 1000000
                FROM visits v JOIN urls u ON u.id = v.url
                LEFT JOIN visits f ON f.id = coalesce(nullif(v.from_visit, 0), {opener})
                LEFT JOIN urls fu ON fu.id = f.url",
                duration = optional("visits", "visit_duration", "v.visit_duration")?,
                opener = optional("visits", "opener_visit", "v.opener_visit")?,
            ),
            // Types 4 and 8 are frames, 7 a download, 9 a reload; 5 and 6 mark the target of a redirect.
            Self::Firefox => format!(
                "SELECT v.id AS id, p.url, p.title, {description}, {time} AS time, f.id, fp.url,
                    v.visit_type IN (4, 7, 8, 9),
                    v.id IN (SELECT from_visit FROM moz_historyvisits WHERE visit_type IN (5, 6)),
                    {viewed} / 1000
                FROM moz_historyvisits v JOIN moz_places p ON p.id = v.place_id
                LEFT JOIN moz_historyvisits f ON f.id = v.from_visit
                LEFT JOIN moz_places fp ON fp.id = f.place_id",
                description = optional("moz_places", "description", "p.description")?,
                viewed = optional(
                    "moz_places_metadata",
                    "total_view_time",
                    "(SELECT total_view_time FROM moz_places_metadata WHERE place_id = v.place_id
                        AND created_at BETWEEN {time} / 1000 - 2000 AND {time} / 1000 + 30000)",
                )?
                .replace("{time}", &firefox_time("v.visit_date")),
                time = firefox_time("v.visit_date"),
            ),
            Self::Safari => format!(
                "SELECT v.id AS id, i.url, v.title, NULL, CAST(round((v.visit_time + {SAFARI_EPOCH}) * 1e6) AS INTEGER) AS time,
                    {source}, NULL, {loaded} = 0, {destination} IS NOT NULL, NULL
                FROM history_visits v JOIN history_items i ON i.id = v.history_item",
                source = optional("history_visits", "redirect_source", "v.redirect_source")?,
                loaded = optional("history_visits", "load_successful", "v.load_successful")?,
                destination = optional("history_visits", "redirect_destination", "v.redirect_destination")?,
            ),
        })
    }

    /// Chromium notes the query of each search with any of its engines, also those that Privet does not know.
    pub fn searches(self, database: &Connection) -> Result<HashMap<String, String>> {
        if !matches!(self, Self::Chromium) || !has(database, "keyword_search_terms", "term")? {
            return Ok(HashMap::new());
        }
        let query = "SELECT url, term FROM keyword_search_terms JOIN urls ON urls.id = url_id WHERE trim(term) != ''";
        Ok(database.prepare(query)?.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.flatten().collect())
    }
}

pub(super) fn read_firefox_bookmarks(database: &Connection, sink: &mut Sink) -> Result<(), Fault> {
    if !has(database, "moz_bookmarks", "dateAdded")? {
        return Ok(());
    }
    // The bookmarks that a profile is born with say nothing of the person.
    let mut statement = database.prepare(&format!(
        "SELECT p.url, coalesce(nullif(p.title, ''), b.title, ''), {added} FROM moz_bookmarks b JOIN moz_places p ON p.id = b.fk
        WHERE p.id IN (SELECT place_id FROM moz_historyvisits) OR NOT EXISTS
            (SELECT 1 FROM moz_bookmarks root WHERE root.id = 1 AND root.fk IS NULL AND abs({added} - {born}) < 30e6)
        ORDER BY b.id",
        added = firefox_time("b.dateAdded"),
        born = firefox_time("root.dateAdded"),
    ))?;
    let rows = statement
        .query_map([], |row| Ok((row.get::<_, String>(0)?, row.get::<_, String>(1)?, row.get::<_, Option<i64>>(2)?)))?;
    for (row, number) in rows.zip(1..) {
        let entry = row.map_err(Fault::from).and_then(|(url, title, added)| {
            let added = added.filter(|&added| added > 0).and_then(|added| Timestamp::from_microsecond(added).ok());
            Entry::bookmark(&url, &title, added, sink.options.now)
        });
        sink.put(Place::Entry(number), entry)?;
    }
    Ok(())
}
