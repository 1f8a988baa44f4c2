//! The ledger as the user sees it. Private requests keep their words to themselves until they are asked for.

use std::sync::Arc;

use jiff::Timestamp;
use privet_model::Purpose;
use privet_store::{Excerpt, LedgerRow};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::backlog::Backlog;
use crate::excerpts::Excerpts;
use crate::ledger::Ledger;
use crate::{Profile, Result};

const PAGE: u32 = 100;

pub struct LedgerView {
    profile: Arc<Profile>,
    ledger: Arc<Ledger>,
    backlog: Arc<Backlog>,
    excerpts: Arc<Excerpts>,
}

#[derive(Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct LedgerRequest {
    pub before: Option<i64>,
    pub show_private: bool,
}

#[derive(Serialize, Deserialize, TS)]
pub struct LedgerEntry {
    #[ts(type = "string")]
    pub time: Timestamp,
    pub recipient: String,
    pub purpose: Purpose,
    /// The purpose in words.
    pub why: String,
    /// Exactly as sent. Missing for a private request, until private things are shown.
    pub text: Option<String>,
    pub topics: Vec<String>,
    /// The filters that went with a query, in words.
    pub filters: String,
    pub in_memory_only: bool,
    /// No connection could be made, so it never left.
    pub unsent: bool,
}

#[derive(Serialize, Deserialize, TS)]
pub struct LedgerPage {
    /// Newest first.
    pub entries: Vec<LedgerEntry>,
    /// The `before` of the next page.
    pub next: Option<i64>,
}

impl LedgerView {
    pub(crate) fn new(
        profile: &Arc<Profile>,
        ledger: &Arc<Ledger>,
        backlog: &Arc<Backlog>,
        excerpts: &Arc<Excerpts>,
    ) -> Self {
        Self { profile: profile.clone(), ledger: ledger.clone(), backlog: backlog.clone(), excerpts: excerpts.clone() }
    }

    pub fn page(&self, request: LedgerRequest) -> Result<LedgerPage> {
        let stored = self.profile.store.ledger_before(request.before, PAGE)?;
        let next = stored.get(PAGE as usize - 1).map(|(number, _)| *number);
        self.backlog.classify_now(&stored.iter().filter_map(|(_, row)| row.about).collect::<Vec<_>>())?;
        let passages = stored.iter().filter(|(_, row)| row.purpose == Purpose::Translation && !request.show_private);
        let passages: Vec<_> = passages.map(|(_, row)| Excerpt::translation(&row.text)).collect();
        let judged = self.excerpts.judge(&passages);
        let untraced = if request.before.is_none() { self.ledger.in_memory() } else { Vec::new() };
        let rows = untraced.into_iter().map(|row| (row, true)).chain(stored.into_iter().map(|(_, row)| (row, false)));
        let pages = self.profile.pages();
        let entry = |(row, in_memory_only): (LedgerRow, bool)| {
            let is_private = in_memory_only
                || row.about.is_some_and(|page| pages.hides(page))
                || passages.iter().zip(&judged).any(|(passage, judged)| judged.private && passage.texts[0] == row.text)
                || row.topics.iter().any(|&topic| pages.rules.hides_topic(self.profile.tree, topic));
            let is_shown = request.show_private || !is_private;
            let recipient = match row.purpose {
                Purpose::Watch if !is_shown => "a watched site".into(),
                Purpose::Thumbnail if !is_shown => "a picture's site".into(),
                _ => row.recipient,
            };
            LedgerEntry {
                time: row.time,
                purpose: row.purpose,
                why: row.purpose.in_words().into(),
                recipient,
                text: is_shown.then_some(row.text),
                topics: row
                    .topics
                    .iter()
                    .filter(|_| is_shown)
                    .map(|&topic| self.profile.tree[topic].path.clone())
                    .collect(),
                filters: if is_shown { row.filters } else { String::new() },
                in_memory_only,
                unsent: row.unsent,
            }
        };
        let mut entries: Vec<_> = rows.map(entry).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.time));
        Ok(LedgerPage { entries, next })
    }
}
