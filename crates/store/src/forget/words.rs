//! A page with earlier visits stays, but not the words that it got in a forgotten time.

use privet_model::PageId;
use rusqlite::Connection;

use crate::first_words::FirstWords;
use crate::versions::{READ_AS_IT_IS, set_text};
use crate::wording::{Provenance, subject_words};
use crate::{Result, Tombstones};

/// The visits that the row `?1` describes, be it a page or a version.
const ITS_VISITS: &str = "((page = ?1 AND version ISNULL) OR version = ?1)";

/// A page or a version whose words were stored in a forgotten time, and not seen since.
pub(super) struct Reworded {
    pub page: PageId,
    /// The part of its words that is older.
    kept: Option<FirstWords>,
    /// Whether visits stay that lose more than a number in their title.
    pub is_poorer: bool,
    /// Whether it can be judged again as it was before.
    is_whole: bool,
    /// A page that stays for a watch alone keeps its classification, since its address would not show it private.
    keeps_visits: bool,
}

impl Reworded {
    pub fn new(db: &Connection, page: PageId, forgotten: &Tombstones) -> Result<Self> {
        if forgotten.reach_the_start() {
            return Ok(Self { page, kept: None, is_poorer: false, is_whole: false, keeps_visits: false });
        }
        let sql = format!(
            "SELECT title, EXISTS (SELECT 1 FROM texts WHERE page = id),
             (SELECT min(time) FROM visits WHERE {ITS_VISITS}),
             (SELECT min(time) FROM visits WHERE page = id AND {READ_AS_IT_IS}) FROM pages WHERE id = ?1"
        );
        let (title, has_text, first_visit, first_public): (String, bool, _, _) =
            db.prepare_cached(&sql)?.query_row([page.0], |row| row.try_into())?;
        let staying = |time: Option<i64>| time.filter(|&time| !forgotten.forgot_time(time));
        // Words that may be a private visit's must not come to describe a public one.
        let may_describe = |it: &FirstWords| it.provenance > Provenance::Unconfirmed || staying(first_public).is_none();
        let kept = FirstWords::of(db, page)?.filter(|it| !forgotten.forgot_time(it.titled) && may_describe(it));
        let kept = kept.map(|it| FirstWords { text_since: staying(it.text_since), ..it });
        let (kept_title, text_since) = kept.as_ref().map_or(("", None), |it| (&*it.title, it.text_since));
        let loses_text = has_text && text_since.is_none();
        let keeps_visits = staying(first_visit).is_some();
        let is_poorer = keeps_visits && (loses_text || subject_words(kept_title) != subject_words(&title));
        let is_whole = !loses_text && !title.is_empty() && kept_title == title;
        Ok(Self { page, kept, is_poorer, is_whole, keeps_visits })
    }

    /// What `was_private` cannot be judged again by the words that are left, so its visits stay private.
    pub fn erase(&self, db: &Connection, was_private: bool) -> Result<()> {
        let (page, kept) = (self.page, self.kept.as_ref());
        // A version's fingerprint is a hash of its words.
        let sql =
            "UPDATE pages SET title = ?, provisional = ?, described = ifnull(?, described), pending = pending OR ?,
            fingerprint = iif(version_of ISNULL, fingerprint, random()),
            revision = (SELECT max(revision) + 1 FROM pages) WHERE id = ? AND NOT is_query AND described != 0";
        let (title, provenance) = kept.map_or(("", Provenance::PublicVisit), |it| (&it.title, it.provenance));
        let described = kept.and_then(|it| it.text_since.max(Some(it.titled)));
        if db.prepare_cached(sql)?.execute((title, provenance, described, self.keeps_visits, page.0))? == 0 {
            return Ok(());
        }
        db.prepare_cached("DELETE FROM vectors WHERE page = ?")?.execute([page.0])?;
        if kept.is_none_or(|it| it.text_since.is_none()) {
            set_text(db, page, "")?;
        }
        if was_private && !self.is_whole {
            db.prepare_cached(&format!("UPDATE visits SET private = 1 WHERE {ITS_VISITS}"))?.execute([page.0])?;
        }
        kept.map_or(Ok(()), |it| it.save(db, page))
    }
}
