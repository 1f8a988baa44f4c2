//! What a page goes back to when the time is forgotten in which its words last changed.
//!
//! A new counter in the title, or a new text, replaces the known words and makes no version. So the earliest title is
//! noted. It has no word that the page's title lacks, and so needs no judging and no forgetting of its own.

use std::cmp::Reverse;

use privet_model::PageId;
use privet_model::text::words;
use rusqlite::Connection;

use crate::wording::{Provenance, subject_words};
use crate::{Result, rows};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct FirstWords {
    pub title: String,
    pub provenance: Provenance,
    pub titled: i64,
    /// Since when the page has had its present text.
    pub text_since: Option<i64>,
}

impl FirstWords {
    pub fn of(db: &Connection, page: PageId) -> Result<Option<Self>> {
        let sql = "SELECT title, provisional, titled, text_since FROM first_words WHERE page = ?";
        let found = rows(db, sql, [page.0], |row| row.try_into())?.pop();
        Ok(found.map(|(title, provenance, titled, text_since)| Self { title, provenance, titled, text_since }))
    }

    pub fn save(&self, db: &Connection, page: PageId) -> Result<()> {
        let values = (page.0, &self.title, self.provenance, self.titled, self.text_since);
        Ok(db.prepare_cached("REPLACE INTO first_words VALUES (?, ?, ?, ?, ?)")?.execute(values).map(drop)?)
    }

    /// Of the titles that were seen before the page was `described`, the earliest from the best source.
    pub fn among(seen: impl Iterator<Item = Self>, title: &str, described: i64) -> Option<Self> {
        let earlier = seen.filter(|it| it.titled < described && !it.title.is_empty());
        let shared = earlier.filter_map(|it| Some(Self { title: shorter_part(&it.title, title)?.into(), ..it }));
        shared.max_by_key(|it| (it.provenance, Reverse(it.titled)))
    }
}

/// The title that says nothing beyond the other. A number in the later one may itself be what is to be forgotten.
fn shorter_part<'a>(earlier: &'a str, later: &'a str) -> Option<&'a str> {
    if subject_words(earlier).is_subset(&subject_words(later)) {
        return Some(earlier);
    }
    let known: Vec<_> = words(earlier).map(|(_, word)| word).collect();
    (!later.is_empty() && words(later).all(|(_, word)| known.contains(&word))).then_some(later)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_noted_has_only_words_of_both_titles() {
        for (earlier, later, expected) in [
            ("(2) Tea", "(3) Tea", Some("(2) Tea")),
            ("Tea", "Tea and gout", Some("Tea")),
            ("Gout - Tea Forum", "Tea Forum", Some("Tea Forum")),
            ("Gout - Tea Forum", "Tea Forum 555", None),
            ("Gout", "Tea", None),
            ("Gout", "", None),
        ] {
            assert_eq!(shorter_part(earlier, later), expected, "{earlier}, {later}");
        }
    }
}
