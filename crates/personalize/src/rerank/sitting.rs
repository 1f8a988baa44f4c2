//! Evidence from the present sitting: what the person has just read and searched for.

use privet_model::{Address, Fingerprint};

use super::history::{KnownPage, Scope, Sitting};
use super::interests::ALIKE;
use super::listing::Listing;
use super::senses::Senses;
use super::signals::{Row, Signal, mean_of_largest, most_alike};
use crate::everyone::{Probe, Usage, WeightedWords};

/// Over this range of likeness to a page or an earlier query, a query comes to carry on a task.
const UNRELATED: f32 = 0.2;
const RELATED: f32 = 0.3;
/// A page is called alike from this likeness of words.
const ALIKE_IN_WORDS: f32 = 0.05;

pub(super) struct Task<'a> {
    sitting: &'a Sitting,
    words: Vec<WeightedWords>,
    /// How far the query carries on from each page, and from each other query.
    from_pages: Vec<(&'a KnownPage, f32)>,
    from_queries: Vec<(&'a KnownPage, f32)>,
}

impl<'a> Task<'a> {
    pub fn new(usage: &Usage, sitting: &'a Sitting, text: &str, query: &Probe) -> Self {
        let carried = |known: &'a KnownPage| {
            let likeness = known.weight().min(1.0) * query.likeness(&known.embedding);
            (known, ((likeness - UNRELATED) / (RELATED - UNRELATED)).clamp(0.0, 1.0))
        };
        // Asking again must give the same order.
        let itself = Fingerprint::of(&Address::of_search(text));
        let others = sitting.queries.iter().filter(|(other, _)| *other != itself);
        Self {
            sitting,
            words: sitting.pages.iter().map(|recent| recent.words.weighted(usage)).collect(),
            from_pages: sitting.pages.iter().map(|recent| carried(&recent.page)).collect(),
            from_queries: others.map(|(_, query)| carried(query)).collect(),
        }
    }

    pub fn follows_a_page(&self, scope: Scope) -> bool {
        self.from_pages.iter().any(|(page, carried)| scope.sees(page) && *carried > 0.0)
    }

    pub fn is_idle(&self) -> bool {
        self.from_pages.is_empty() && self.from_queries.iter().all(|(_, carried)| *carried == 0.0)
    }

    pub fn note(&self, scope: Scope, listing: &Listing, senses: Option<&Senses>, rows: &mut [Row]) {
        let earlier = self.from_pages.iter().chain(&self.from_queries).filter(|(known, _)| scope.sees(known));
        let carried = earlier.fold(0.0, |most, (_, carried)| carried.max(most));
        let pages: Vec<_> =
            self.sitting.pages.iter().zip(&self.words).filter(|page| scope.sees(&page.0.page)).collect();
        for (at, (row, listed)) in rows.iter_mut().zip(&listing.results).enumerate() {
            let by_words = || {
                let each = pages.iter().map(|(recent, words)| (&recent.page, listing.words[at].likeness(words)));
                each.map(|(page, likeness)| (page.weight() * likeness, page.id))
            };
            row[Signal::SittingWords] = mean_of_largest(by_words().map(|page| page.0), &[1.0; 3]);
            row.nearest_recent = most_alike(by_words(), ALIKE_IN_WORDS);
            if let Some(senses) = senses {
                let by_meaning = |result: &Probe| -> Vec<_> {
                    let each = pages.iter().map(|(recent, _)| &recent.page);
                    each.map(|page| (page.weight() * result.likeness(&page.embedding), page.id)).collect()
                };
                let (alone, blended) = (by_meaning(&senses.alone[at]), by_meaning(&senses.blended[at]));
                row[Signal::SittingMeaning] = mean_of_largest(blended.iter().map(|page| page.0), &[1.0; 3]);
                row[Signal::TaskMeaning] = carried * mean_of_largest(alone.iter().map(|page| page.0), &[1.0; 3]);
                row.nearest_recent = most_alike(alone.into_iter().chain(blended), ALIKE).or(row.nearest_recent);
            }
            let of_host = pages.iter().map(|page| page.0).filter(|recent| recent.site.host == listed.site.host);
            let itself = of_host.clone().find(|recent| recent.fingerprint == listed.fingerprint);
            row[Signal::TaskHost] = carried * of_host.fold(0.0, |sum, recent| sum + recent.page.weight()).ln_1p();
            row[Signal::TaskPage] = carried * itself.map_or(0.0, |recent| recent.page.weight());
            row[Signal::TaskCoverage] = carried * listed.coverage;
            row[Signal::TaskTitle] = carried * listed.title_coverage;
        }
    }
}
