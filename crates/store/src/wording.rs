//! Which title and text a page keeps when others arrive. These rules touch no database.
//!
//! A private visit must not alter a public page, or it could change what is sent. So its words stand only until a public
//! visit brings others. A page has its newest title. If that is on another subject, the words before it become an
//! earlier version, by which the visits that read them are judged.

use std::collections::HashSet;

use privet_model::Wording;
use privet_model::text::words;
use rusqlite::ToSql;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};

/// Where a page's words are from, the weakest first. It is stored in `pages.provisional`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Provenance {
    /// A click, a private visit, or nowhere yet.
    Unconfirmed,
    Bookmark,
    PublicVisit,
}

const STORED_ORDER: [Provenance; 3] = [Provenance::PublicVisit, Provenance::Unconfirmed, Provenance::Bookmark];

impl ToSql for Provenance {
    fn to_sql(&self, to: Assign<'_>) -> rusqlite::Result<()> {
        (STORED_ORDER.iter().take_while(|other| *other != self).count() as u8).to_sql(to)
    }
}

impl FromSql for Provenance {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let number = u8::column_result(value)?;
        STORED_ORDER.get(usize::from(number)).copied().ok_or(FromSqlError::OutOfRange(number.into()))
    }
}

/// What brings new words.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Arrival {
    Visit(Wording),
    Click,
    /// The first that is public, so any known words are a private visit's or a mention's.
    FirstClick,
    /// A private visit, or a mention of the page without a visit.
    Private,
}

impl Arrival {
    pub fn provenance(self) -> Provenance {
        match self {
            Self::Visit(Wording::Label) => Provenance::Bookmark,
            Self::Visit(_) => Provenance::PublicVisit,
            Self::Click | Self::FirstClick | Self::Private => Provenance::Unconfirmed,
        }
    }

    /// Whether its words count at all, for a page with this title.
    pub fn may_describe(self, known: Provenance, title: &str) -> bool {
        match self {
            Self::Visit(Wording::Label) | Self::Click | Self::FirstClick => known == Provenance::Unconfirmed,
            Self::Visit(_) => true,
            Self::Private => known == Provenance::Unconfirmed && title.is_empty(),
        }
    }

    /// Whether nothing of the known words may stay.
    pub fn supersedes(self, known: Provenance) -> bool {
        matches!(self, Self::Visit(_) | Self::FirstClick) && known != Provenance::PublicVisit
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Words<'a> {
    pub title: &'a str,
    pub text: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Age {
    Newest,
    /// The page has a later public visit.
    Older,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Revision<'a> {
    Keep,
    Replace(Words<'a>),
    /// The known words become an earlier version.
    Retitle(Words<'a>),
    /// The new words are an earlier version.
    Earlier,
}

/// For an arrival that may describe the page.
pub(crate) fn revise<'a>(known: (Words<'a>, Provenance), new: Words<'a>, by: Arrival, age: Age) -> Revision<'a> {
    let (known, provenance) = known;
    let or = |first: &'a str, second| if first.is_empty() { second } else { first };
    let title = or(new.title, known.title);
    let words = match age {
        _ if by.supersedes(provenance) => return Revision::Replace(new),
        Age::Older if !known.title.is_empty() && !have_one_subject(title, known.title) => return Revision::Earlier,
        Age::Older => Words { title: or(known.title, title), text: or(known.text, new.text) },
        Age::Newest if provenance == Provenance::PublicVisit && !have_one_subject(known.title, title) => {
            return Revision::Retitle(new);
        }
        Age::Newest if by == Arrival::Visit(Wording::Summary) => Words { title, text: or(known.text, new.text) },
        Age::Newest => Words { title, text: or(new.text, known.text) },
    };
    if words == known { Revision::Keep } else { Revision::Replace(words) }
}

/// A page's words as one folder has them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Description<'a> {
    pub words: Words<'a>,
    pub provenance: Provenance,
    pub time: i64,
}

/// What a restore does to a page that the folder has too. The better source wins, and then the newer.
pub(crate) fn merge<'a>(own: Description<'a>, restored: Description<'a>) -> Revision<'a> {
    let rank = |it: Description| (!it.words.title.is_empty(), it.provenance, it.time);
    let is_better = rank(restored) > rank(own);
    let (winner, loser) = if is_better { (restored, own) } else { (own, restored) };
    let were_both_read = own.provenance == Provenance::PublicVisit && restored.provenance == own.provenance;
    if were_both_read && !have_one_subject(loser.words.title, winner.words.title) {
        return if is_better { Revision::Retitle(restored.words) } else { Revision::Earlier };
    }
    let says_more = loser.provenance == winner.provenance && loser.words.text.len() > winner.words.text.len();
    let words = Words { text: if says_more { loser.words.text } else { winner.words.text }, ..winner.words };
    if words == own.words && winner.provenance == own.provenance { Revision::Keep } else { Revision::Replace(words) }
}

/// The later title only adds words, or only drops the lesser half of them. Counters and dates do not count.
///
/// Sharing most words would not do: on one site, all titles may share the site's name.
fn have_one_subject(earlier: &str, later: &str) -> bool {
    let (earlier, later) = (subject_words(earlier), subject_words(later));
    earlier.is_subset(&later) || (later.is_subset(&earlier) && 2 * later.len() >= earlier.len())
}

/// Without numbers.
pub(crate) fn subject_words(title: &str) -> HashSet<String> {
    words(title).map(|(_, word)| word).filter(|word| !word.chars().all(char::is_numeric)).collect()
}

#[cfg(test)]
mod tests {
    use super::Age::{Newest, Older};
    use super::Provenance::{Bookmark, PublicVisit, Unconfirmed};
    use super::Revision::{Earlier, Keep, Replace, Retitle};
    use super::*;

    const VISIT: Arrival = Arrival::Visit(Wording::Whole);
    const SUMMARY: Arrival = Arrival::Visit(Wording::Summary);
    const LABEL: Arrival = Arrival::Visit(Wording::Label);

    /// From `title: text`.
    fn w(both: &str) -> Words<'_> {
        both.split_once(": ").map_or(Words { title: both, text: "" }, |(title, text)| Words { title, text })
    }

    #[test]
    fn counters_and_site_names_change_nothing() {
        assert!(have_one_subject("(3) Green tea", "(12) Green Tea | Forum"));
        assert!(have_one_subject("Green tea - Forum", "Green tea"));
        assert!(!have_one_subject("Gout - The Big Old Forum", "Chess - The Big Old Forum"));
        assert!(!have_one_subject("Living with gout - Forum", "Forum"));
    }

    #[test]
    fn only_a_public_visit_overrules_a_public_visit_or_a_bookmark() {
        for (known, title, expected) in [
            (Unconfirmed, "", [true, true, true, true]),
            (Unconfirmed, "Tea", [true, true, true, false]),
            (Bookmark, "Tea", [true, false, false, false]),
            (PublicVisit, "", [true, false, false, false]),
        ] {
            let arrivals = [VISIT, LABEL, Arrival::Click, Arrival::Private];
            assert_eq!(arrivals.map(|by| by.may_describe(known, title)), expected, "{known:?} {title}");
        }
    }

    #[test]
    fn a_visit_revises_a_page() {
        for (known, provenance, new, by, age, expected) in [
            ("Gout: sore", Unconfirmed, "Tea", VISIT, Newest, Replace(w("Tea"))),
            ("Gout: sore", Unconfirmed, "", VISIT, Newest, Replace(w(""))),
            ("Mine", Bookmark, "Mine", VISIT, Newest, Replace(w("Mine"))),
            ("Tea: short", Unconfirmed, "Kettles", Arrival::Click, Newest, Replace(w("Kettles: short"))),
            ("Tea: long", PublicVisit, "Tea", VISIT, Newest, Keep),
            ("Tea: long", PublicVisit, ": newer", VISIT, Newest, Replace(w("Tea: newer"))),
            ("Tea: long", PublicVisit, "(3) Tea", VISIT, Newest, Replace(w("(3) Tea: long"))),
            ("Tea: long", PublicVisit, "Tea: short", SUMMARY, Newest, Keep),
            ("Tea", PublicVisit, "Tea: short", SUMMARY, Newest, Replace(w("Tea: short"))),
            ("Gout: sore", PublicVisit, "Tea", VISIT, Newest, Retitle(w("Tea"))),
            ("Tea: long", PublicVisit, "Gout: sore", VISIT, Older, Earlier),
            ("Tea: long", PublicVisit, "(3) Tea: older", VISIT, Older, Keep),
            ("Tea", PublicVisit, "(3) Tea: older", VISIT, Older, Replace(w("Tea: older"))),
            ("", PublicVisit, "Gout", VISIT, Older, Replace(w("Gout"))),
        ] {
            assert_eq!(revise((w(known), provenance), w(new), by, age), expected, "{known} + {new}");
        }
    }

    #[test]
    fn a_backup_revises_a_page() {
        let described = |(both, provenance, time)| Description { words: w(both), provenance, time };
        for (own, restored, expected) in [
            (("Tea: long", PublicVisit, 2), ("Tea: long", PublicVisit, 1), Keep),
            (("(3) Tea: in", PublicVisit, 2), ("Tea: whole", PublicVisit, 1), Replace(w("(3) Tea: whole"))),
            (("Tea", PublicVisit, 2), ("Gout", PublicVisit, 1), Earlier),
            (("Tea: long", PublicVisit, 1), ("Gout", PublicVisit, 2), Retitle(w("Gout"))),
            (("Tea", PublicVisit, 1), ("Gout: sore", Unconfirmed, 2), Keep),
            (("Gout: sore", Unconfirmed, 2), ("Mine", Bookmark, 1), Replace(w("Mine"))),
            (("Tea", Bookmark, 2), ("Tea", PublicVisit, 1), Replace(w("Tea"))),
            (("Tea", PublicVisit, 1), ("", PublicVisit, 2), Keep),
        ] {
            assert_eq!(merge(described(own), described(restored)), expected, "{own:?} + {restored:?}");
        }
    }
}
