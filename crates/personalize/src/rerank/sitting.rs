//! Evidence from the present sitting: what the person has just read and searched for.

use privet_model::{Address, Fingerprint};

use super::history::{KnownPage, RecentPage, Scope, Sitting};
use super::interests::ALIKE;
use super::listing::Listing;
use super::senses::Senses;
use super::signals::{Row, Signal, mean_of_largest, most_alike};
use crate::everyone::{Probe, Usage};

/// Over this range of likeness to a page or an earlier query, a query comes to carry on a task.
const UNRELATED: f32 = 0.2;
const RELATED: f32 = 0.3;
/// A page is called alike from this likeness of words.
const ALIKE_IN_WORDS: f32 = 0.05;

pub(super) struct Task<'a> {
    /// Each with the likeness of its words to each result's.
    pages: Vec<(&'a RecentPage, Vec<f32>)>,
    /// How far the query carries on from each page and each other query.
    carried: Vec<(&'a KnownPage, f32)>,
}

impl<'a> Task<'a> {
    /// There is none if the query has nothing to do with the sitting, and `may_borrow_meaning` is false.
    pub fn new(sitting: &'a Sitting, text: &str, query: &Probe, may_borrow_meaning: bool) -> Option<Self> {
        let carried = |known: &'a KnownPage| {
            let likeness = known.weight().min(1.0) * query.likeness(&known.embedding);
            (likeness > UNRELATED).then(|| (known, ((likeness - UNRELATED) / (RELATED - UNRELATED)).min(1.0)))
        };
        // Asking again must give the same order.
        let itself = Fingerprint::of(&Address::of_search(text));
        let queries = sitting.queries.iter().filter(|(other, _)| *other != itself).map(|(_, query)| query);
        let carried: Vec<_> =
            sitting.pages.iter().map(|recent| &recent.page).chain(queries).filter_map(carried).collect();
        let pages: Vec<_> = sitting.pages.iter().map(|recent| (recent, Vec::new())).collect();
        (!carried.is_empty() || may_borrow_meaning && !pages.is_empty()).then_some(Self { pages, carried })
    }

    pub fn compare_words(&mut self, usage: &Usage, listing: &Listing) {
        for (recent, likenesses) in &mut self.pages {
            let words = recent.words.weighted(usage);
            *likenesses = listing.words.iter().map(|result| recent.page.weight() * result.likeness(&words)).collect();
        }
    }

    /// Whether some result has rare words in common with a page of the sitting.
    pub fn shares_words(&self, scope: Scope) -> bool {
        self.seen(scope).flat_map(|(_, likenesses)| likenesses).any(|&likeness| likeness >= ALIKE_IN_WORDS)
    }

    fn seen(&self, scope: Scope) -> impl Iterator<Item = &(&'a RecentPage, Vec<f32>)> + Clone {
        self.pages.iter().filter(move |(recent, _)| scope.sees(&recent.page))
    }

    /// For a query that leaves its meaning open, after [`Self::compare_words`].
    pub fn note_meanings(&self, scope: Scope, senses: &Senses, rows: &mut [Row]) {
        for (at, (row, result)) in rows.iter_mut().zip(&senses.blended).enumerate() {
            let by_words = self.seen(scope).map(|(recent, likenesses)| (likenesses[at], recent.page.id));
            let by_meaning = self.seen(scope).map(|(recent, _)| &recent.page);
            let by_meaning: Vec<_> =
                by_meaning.map(|page| (page.weight() * result.likeness(&page.embedding), page.id)).collect();
            row[Signal::SittingWords] = mean_of_largest(by_words.clone().map(|page| page.0), &[1.0; 3]);
            row[Signal::SittingMeaning] = mean_of_largest(by_meaning.iter().map(|page| page.0), &[1.0; 3]);
            row.nearest_recent =
                most_alike(by_meaning.into_iter(), ALIKE).or_else(|| most_alike(by_words, ALIKE_IN_WORDS));
        }
    }

    /// Someone who asks again in other words was not satisfied. Likeness to what they have read would bring them more
    /// of what did not help, so results are held to the query's words, and to the sites that the person chose.
    pub fn note_progress(&self, scope: Scope, listing: &Listing, rows: &mut [Row]) {
        let seen = self.carried.iter().filter(|(known, _)| scope.sees(known));
        let carried = seen.fold(0.0, |most, (_, carried)| carried.max(most));
        for (at, (row, listed)) in rows.iter_mut().zip(&listing.results).enumerate() {
            let of_host = self.seen(scope).map(|page| page.0).filter(|recent| recent.site.host == listed.site.host);
            let itself = of_host.clone().find(|recent| recent.fingerprint == listed.fingerprint);
            row[Signal::TaskHost] = carried * of_host.fold(0.0, |sum, recent| sum + recent.page.weight()).ln_1p();
            row[Signal::TaskPage] = carried * itself.map_or(0.0, |recent| recent.page.weight());
            if listing.asks_several_words {
                row[Signal::TaskCoverage] = carried * listed.coverage;
                row[Signal::TaskTitle] = carried * listed.title_coverage;
                row[Signal::TaskFirst] = carried * f32::from(at == 0);
            }
        }
    }
}
