//! Writes visits.
//!
//! A private visit must not alter a public page, or it could change what is sent. So it adds to a weight of its own.

mod batch;

use std::collections::HashSet;
use std::sync::atomic::Ordering;

use jiff::Timestamp;
use privet_model::{Address, Embedding, Fingerprint, PageId, Visit};
use rusqlite::Connection;

use crate::page_rows::Rows;
use crate::wording::{Arrival, Words};
use crate::{Result, Store};
use batch::Batch;

/// This many visits share a transaction in any case.
const UNDIVIDED: usize = 1_000;

/// Whether the user's rules make a page private, whatever its topics.
pub trait Judge {
    fn withholds(&self, address: &Address, title: &str, text: &str, embedding: Option<&Embedding>) -> bool;
}

#[derive(Debug, Default)]
pub struct Learned {
    /// For each visit, its page and whether the visit is new.
    pub visits: Vec<(PageId, bool)>,
    /// Every row that was written, referrers included.
    pub touched: Vec<PageId>,
}

impl Store {
    /// The addresses are already [`Address::without_secrets`]. A visit that is known adds nothing, but its
    /// engagement and interest are updated if it carries an engagement. A click from one of the `private_searches`
    /// describes its page no more than a private visit does.
    ///
    /// Many visits are written in several transactions if a search waits to write its ledger entry.
    pub fn learn(
        &self,
        visits: &[Visit],
        judge: &dyn Judge,
        private_searches: &HashSet<Fingerprint>,
        now: Timestamp,
    ) -> Result<Learned> {
        let _no_erasing = self.page_rows.read();
        let mut learned = Learned { visits: vec![(PageId(0), false); visits.len()], touched: Vec::new() };
        let mut rows = Rows::default();
        let mut order: Vec<_> = (0..visits.len()).collect();
        order.sort_by_key(|&index| visits[index].time);
        if visits.len() > UNDIVIDED {
            self.make_room()?;
            // New pages first, then the others by their rows, so that each transaction writes one part of the tables.
            let pages = self.read(|db| {
                let _snapshot = db.unchecked_transaction()?;
                visits
                    .iter()
                    .map(|visit| Ok(rows.find(db, &visit.address)?.map(|row| row.id)))
                    .collect::<Result<Vec<_>>>()
            })?;
            order.sort_by_key(|&index| pages[index]);
        }
        let mut order = order.into_iter();
        while order.len() > 0 {
            self.write(|db| {
                let mut batch = Batch::new(db, judge, private_searches, now, &mut rows)?;
                for (count, index) in (1..).zip(order.by_ref()) {
                    learned.visits[index] = batch.add(&visits[index])?;
                    if count >= UNDIVIDED && self.queued.load(Ordering::Relaxed) > 0 {
                        break;
                    }
                }
                batch.finish().map(|touched| learned.touched.extend(touched))
            })?;
        }
        learned.touched.sort_unstable();
        learned.touched.dedup();
        Ok(learned)
    }

    /// Gives a page or a query a row without counting a visit, so that other rows can refer to it.
    pub fn mention(
        &self,
        address: &Address,
        title: &str,
        text: &str,
        judge: &dyn Judge,
        now: Timestamp,
    ) -> Result<PageId> {
        self.write(|db| {
            let (mut rows, no_searches) = (Rows::default(), HashSet::new());
            let mut batch = Batch::new(db, judge, &no_searches, now, &mut rows)?;
            let page = batch.page(address)?;
            batch.describe(&page, address, Words { title, text }, Arrival::Private, now)?;
            Ok(page.id)
        })
    }
}

/// Sums the pages' visits again, after some were changed or removed.
pub(crate) fn recount(db: &Connection, pages: &[PageId], now: Timestamp) -> Result<()> {
    let mut update = db.prepare_cached(
        "UPDATE pages SET (weight, private_weight, visit_count, last_visit) = (
            SELECT total(visit_weight(min(time, ?2), interest)) FILTER (WHERE query IS NULL AND version IS NULL AND NOT private),
                   total(visit_weight(min(time, ?2), interest)) FILTER (WHERE query IS NULL AND private),
                   count(*), ifnull(max(time), 0)
            FROM visits WHERE page = ?1
        ) WHERE id = ?1",
    )?;
    for page in pages {
        update.execute((page.0, now.as_millisecond()))?;
    }
    Ok(())
}
