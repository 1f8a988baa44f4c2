//! Reordering results for one person, by one fitted model. `docs/ranking.md` describes it.
//!
//! ```text
//! score = −ln(engine's rank) + Σ over experts of trust(search) × Σ weight × signal(result)
//! ```
//!
//! With no evidence every signal is 0, and the engine's order stands. The work goes from cheap to dear: a clear query
//! is ranked by the pages that the person returns to and by the present sitting, and only an ambiguous one is compared
//! with the history.

mod gist;
mod history;
mod imagined;
mod interests;
mod listing;
pub mod model;
mod reasons;
mod senses;
mod signals;
mod sitting;
#[cfg(test)]
mod tests;
mod unprompted;

pub use gist::gist;
pub(crate) use gist::result_words;
pub use history::{
    History, KnownPage, LongTerm, PageSummary, RecentPage, SITTING_MINUTES, SITTING_PAGES, SITTING_QUERIES, Scope,
    Sitting, Split,
};
pub use imagined::{ImaginedHistory, ImaginedPage};
use interests::{Comparison, PairedWords, note_site};
use listing::Listing;
use model::{Model, prior};
use privet_model::{Embedding, SearchResult};
pub use reasons::Reason;
use senses::Senses;
pub use signals::{Row, Signal, Signals};
use sitting::Task;
pub use unprompted::Appeal;

use crate::ambiguity::{Ambiguity, QueryKind};
use crate::everyone::{Space, Usage};

/// The strength of four ordinary visits, which no single visit exceeds, and the greatest that there is.
const RETURNING: f32 = 1.6;
const STRONGEST: f32 = 2.0;
/// A result that is less like a rejected one than this is never taken down with it.
const LIKE_REJECTED: f32 = 0.25;
/// Whoever types a site's name may want that site, whatever else the name means, and must find it without scrolling.
const PLACES_FOR_NAMED_SITE: usize = 5;

#[derive(Clone, Copy)]
pub struct Ranker<'a> {
    pub usage: &'a Usage,
    pub space: &'a Space,
    pub model: &'a Model,
}

#[derive(Debug, Clone, Copy)]
pub struct Search<'a> {
    pub query: &'a str,
    pub embedding: &'a Embedding,
    pub ambiguity: Ambiguity,
    /// In the engines' order.
    pub results: &'a [&'a SearchResult],
    /// The results called "not what I meant" for this query.
    pub rejected: &'a [KnownPage],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Placed {
    /// Into the results.
    pub index: usize,
    /// Only a few of the results that rose have one, and none that private pages lifted.
    pub reason: Option<Reason>,
    /// It would stand lower without the private pages, so a click on it is private.
    pub lifted_by_private: bool,
}

impl<'a> Ranker<'a> {
    /// With the weights that ship. `space` belongs to the encoder that made all the embeddings.
    pub fn new(space: &'a Space) -> Self {
        Self { usage: Usage::builtin(), space, model: Model::builtin() }
    }

    /// Every result once, best first. `encode` gives the embeddings of the results' [`gist`]s, and is called only if
    /// their meaning could change the order.
    pub fn rank<H: History>(
        &self,
        search: &Search,
        history: &H,
        encode: impl FnOnce() -> Result<Vec<Embedding>, H::Error>,
    ) -> Result<Vec<Placed>, H::Error> {
        let [open, whole] = self.signals(search, history, encode)?;
        Ok(self.place(&search.ambiguity, &open, &whole))
    }

    /// Without private pages, and with them.
    pub fn signals<H: History>(
        &self,
        search: &Search,
        history: &H,
        encode: impl FnOnce() -> Result<Vec<Embedding>, H::Error>,
    ) -> Result<[Signals; 2], H::Error> {
        let opened = history.opened(&search.results.iter().map(|result| &result.address).collect::<Vec<_>>())?;
        let (sitting, query) = (history.sitting()?, self.space.probe(search.embedding));
        let is_ambiguous = search.ambiguity.is_ambiguous();
        // The results of `migrations` may all be about databases, and the sitting still say which.
        let is_bare_word = search.ambiguity.kind == QueryKind::Clear && search.ambiguity.cues.length == 0.0;
        let mut task = Task::new(&sitting, search.query, &query, is_ambiguous || is_bare_word);
        let long_term = is_ambiguous.then(|| history.long_term()).transpose()?;
        let long_term = long_term.as_deref().filter(|long_term| !long_term.is_empty());
        let scopes = [Scope::Open, Scope::Whole];
        let mut both = scopes.map(|scope| returns(search, &opened, scope));
        if task.is_none() && long_term.is_none() && search.rejected.is_empty() {
            return Ok(both);
        }

        let listing = Listing::new(self.usage, search.query, search.results);
        if let Some(task) = task.as_mut().filter(|_| is_ambiguous || is_bare_word) {
            task.compare_words(self.usage, &listing);
        }
        let borrows_meaning = |scope| task.as_ref().filter(|task| is_ambiguous || task.shares_words(scope));
        let senses = (long_term.is_some() || borrows_meaning(Scope::Whole).is_some() || !search.rejected.is_empty())
            .then(encode)
            .transpose()?
            .map(|embeddings| Senses::new(self.space, &embeddings, &listing.words));
        if let (Some(long_term), Some(senses)) = (long_term, &senses) {
            let comparison = Comparison::new(long_term, Some(&query), &senses.blended);
            let pages: Vec<_> =
                history.words(&comparison.shortlist())?.iter().map(|words| words.weighted(self.usage)).collect();
            let words = PairedWords { results: &listing.words, pages: &pages };
            for (scope, signals) in scopes.into_iter().zip(&mut both) {
                (signals.scatter, signals.experience) = (senses.scatter(), long_term.strength.ln_1p());
                signals.brevity = comparison.brevity(scope, &pages);
                comparison.note_taste(scope, &mut signals.rows);
                comparison.note_meanings(scope, self.space, senses, &words, &mut signals.rows);
                for ((row, listed), opened) in signals.rows.iter_mut().zip(&listing.results).zip(&opened) {
                    note_site(scope, self.usage, long_term, listed.site, opened.seen(scope), row);
                }
            }
        }
        for (scope, Signals { rows, .. }) in scopes.into_iter().zip(&mut both) {
            task.iter().for_each(|task| task.note_progress(scope, &listing, rows));
            if let Some(senses) = &senses {
                borrows_meaning(scope).iter().for_each(|task| task.note_meanings(scope, senses, rows));
                note_rejections(scope, search.rejected, senses, rows);
            }
            listing.keep_to_query(rows);
        }
        Ok(both)
    }

    fn place(&self, query: &Ambiguity, open: &Signals, whole: &Signals) -> Vec<Placed> {
        let (weights, open_order) = (self.model.weights(open), self.order(query, open));
        let place = |(position, index): (usize, usize)| {
            let open_position = open_order.iter().position(|&other| other == index).unwrap_or_default();
            let passed = open_order[open_position..].iter().filter(|&&other| other < index);
            let passed: Vec<_> = passed.map(|&other| &open.rows[other]).filter(|row| !row.unwanted).collect();
            let lifted_by_private = position < open_position;
            let rose = position < index && !lifted_by_private && !passed.is_empty();
            let reason = rose.then(|| reasons::strongest(&weights, &open.rows[index], &passed)).flatten();
            Placed { index, reason, lifted_by_private }
        };
        let mut placed: Vec<_> = self.order(query, whole).into_iter().enumerate().map(place).collect();
        reasons::thin_out(&mut placed);
        placed
    }

    fn order(&self, query: &Ambiguity, signals: &Signals) -> Vec<usize> {
        let weights = self.model.weights(signals);
        let score = |(index, row): (usize, &Row)| {
            // No evidence outweighs the engine's first choice if the query names it, or the person keeps returning to it.
            let is_settled = index == 0 && (query.kind == QueryKind::Navigational || row[Signal::Returns] > 0.0);
            (row.unwanted, if is_settled { f32::INFINITY } else { prior(index) + row.weigh(&weights) }, index)
        };
        let mut scored: Vec<_> = signals.rows.iter().enumerate().map(score).collect();
        scored.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        let mut order: Vec<_> = scored.into_iter().map(|(_, _, index)| index).collect();
        let named = order.iter().position(|&index| index == 0 && query.names_first_site && !signals.rows[0].unwanted);
        if let Some(sunk) = named.filter(|&place| place >= PLACES_FOR_NAMED_SITE) {
            order[PLACES_FOR_NAMED_SITE - 1..=sunk].rotate_right(1);
        }
        order
    }
}

fn returns(search: &Search, opened: &[Split<f32>], scope: Scope) -> Signals {
    let row = |opened: &Split<f32>| {
        let mut row = Row::default();
        row[Signal::Returns] = (opened.seen(scope) - RETURNING).max(0.0) / (STRONGEST - RETURNING);
        row
    };
    Signals {
        rows: opened.iter().map(row).collect(),
        query: search.ambiguity.cues,
        scatter: 0.0,
        brevity: 0.0,
        experience: 0.0,
    }
}

/// A rejected result takes down those that are nearer to it than to the far end of the list.
fn note_rejections(scope: Scope, rejected: &[KnownPage], senses: &Senses, rows: &mut [Row]) {
    for page in rejected.iter().filter(|page| scope.sees(page)) {
        let likenesses: Vec<_> = senses.blended.iter().map(|result| result.likeness(&page.embedding)).collect();
        let (least, most) = likenesses.iter().fold((f32::MAX, f32::MIN), |(a, b), &value| (a.min(value), b.max(value)));
        let line = least.midpoint(most).max(LIKE_REJECTED);
        rows.iter_mut().zip(likenesses).for_each(|(row, likeness)| row.unwanted |= likeness > line);
    }
}
