//! Dates that tell when a page was written or served. They are neither events nor changes.

use std::sync::LazyLock;

use crate::phrases::Phrases;

pub(crate) const ELEMENTS: &str = ".published, .updated, .posted-on, .post-date, .entry-date, .byline, .dateline, \
    .timestamp, .last-modified, .last-updated, .dt-published, .dt-updated, [pubdate], [itemprop=datePublished], \
    [itemprop=dateModified], [itemprop=dateCreated]";

static VERBS: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "posted, published, updated, update, modified, edited, revised, amended, reviewed, generated, rendered, retrieved, \
         accessed, archived, submitted, added, created, written, checked, built, current time, as of, \
         veroffentlicht, aktualisiert, geandert, stand, publie, mis a jour, mise a jour, modifie, publicado, \
         actualizado, pubblicato, aggiornato, gepubliceerd, bijgewerkt, atualizado",
    )
});

static TODAY: LazyLock<Phrases> = LazyLock::new(|| Phrases::new("today is, today s date, heute ist"));

/// Whether the date that follows this text is the day on which the page was served.
pub(crate) fn tells_the_date(before: &str) -> bool {
    TODAY.lead_up_to(before) || before.trim_end_matches([':', ',', ' ']).eq_ignore_ascii_case("today")
}

/// Whether the date or time that follows this text is a stamp.
pub(crate) fn introduces(before: &str) -> bool {
    // In "Posted by Ann Lee on", a name stands between.
    let signed = before.rsplit_once(" by ").filter(|(_, name)| name.split_whitespace().count() <= 4);
    VERBS.lead_up_to(before) || signed.is_some_and(|(verb, _)| VERBS.lead_up_to(verb))
}
