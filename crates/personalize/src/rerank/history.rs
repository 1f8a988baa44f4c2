//! What the ranking asks of a person's history.

use std::sync::Arc;

use privet_model::{Address, Embedding, Fingerprint, PageId, SiteKey};
use rustc_hash::FxHashMap;

use crate::everyone::Words;

/// The present sitting reaches back this far, and holds at most so many of the latest pages and queries.
pub const SITTING_MINUTES: i64 = 90;
pub const SITTING_PAGES: usize = 50;
pub const SITTING_QUERIES: usize = 10;
/// A search compares its results with the strongest pages, and with a sample of the rest in which a large, old
/// interest still shows. So its cost stops growing with the history.
const STRONGEST: usize = 5500;
const SAMPLED: usize = 2500;
const MOST_PRIVATE: usize = 1500;

/// In the order of cost. A clear query asks only for the first two.
pub trait History {
    type Error;

    /// For each address, how well the person knows that very page.
    fn opened(&self, addresses: &[&Address]) -> Result<Vec<Split<f32>>, Self::Error>;
    fn sitting(&self) -> Result<Arc<Sitting>, Self::Error>;
    fn long_term(&self) -> Result<Arc<LongTerm>, Self::Error>;
    /// For each page, the words of its title and the start of its text.
    fn words(&self, pages: &[PageId]) -> Result<Vec<Words>, Self::Error>;
}

/// Every ranking is made twice, to find the results that private pages lifted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Open,
    Whole,
}

impl Scope {
    pub(super) fn sees(self, page: &KnownPage) -> bool {
        self == Self::Whole || !page.private
    }
}

/// A sum of strengths, from pages that are not private and from those that are.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Split<T> {
    pub open: T,
    pub private: T,
}

impl Split<f32> {
    pub fn of(strength: f32, private: bool) -> Self {
        if private { Self { open: 0.0, private: strength } } else { Self { open: strength, private: 0.0 } }
    }

    pub(super) fn seen(self, scope: Scope) -> f32 {
        if scope == Scope::Whole { self.open + self.private } else { self.open }
    }
}

/// A page or a query from the history.
#[derive(Debug, Clone)]
pub struct KnownPage {
    pub id: PageId,
    pub embedding: Embedding,
    /// About 1 for a page read once lately, up to 2 for a favourite, near 0 for a bounce or an old page.
    pub strength: f32,
    pub private: bool,
}

impl KnownPage {
    /// What its likenesses are multiplied by. A favourite gains little, or it would resemble everything.
    pub(super) fn weight(&self) -> f32 {
        self.strength.min(1.2).sqrt().sqrt()
    }
}

#[derive(Debug, Clone, Default)]
pub struct Sitting {
    pub pages: Vec<RecentPage>,
    /// Each with the fingerprint of its [`Address::of_search`].
    pub queries: Vec<(Fingerprint, KnownPage)>,
}

#[derive(Debug, Clone)]
pub struct RecentPage {
    pub page: KnownPage,
    pub fingerprint: Fingerprint,
    pub site: SiteKey,
    pub words: Words,
}

/// What is held in memory about every page that was read.
#[derive(Debug, Clone, Copy)]
pub struct PageSummary {
    pub id: PageId,
    pub fingerprint: Fingerprint,
    pub site: SiteKey,
    pub strength: f32,
    pub private: bool,
}

/// The sites and subjects of a whole history.
#[derive(Debug, Default)]
pub struct LongTerm {
    /// Each kind with its strongest page first.
    pub(super) pages: Split<Vec<KnownPage>>,
    pub(super) hosts: FxHashMap<u32, Split<f32>>,
    pub(super) domains: FxHashMap<u32, Split<f32>>,
    /// Of all pages that are not private.
    pub(super) strength: f32,
}

impl LongTerm {
    /// `embeddings` gives one for each id, or none for a page that has not been classified.
    pub fn new<E>(
        pages: Vec<PageSummary>,
        embeddings: impl FnOnce(&[PageId]) -> Result<Vec<Option<Embedding>>, E>,
    ) -> Result<Self, E> {
        let mut long_term = Self::of_sites(&pages);
        let chosen = compared(pages);
        let embeddings = embeddings(&chosen.iter().map(|page| page.id).collect::<Vec<_>>())?;
        for (PageSummary { id, strength, private, .. }, embedding) in chosen.into_iter().zip(embeddings) {
            let kind = if private { &mut long_term.pages.private } else { &mut long_term.pages.open };
            kind.extend(embedding.map(|embedding| KnownPage { id, embedding, strength, private }));
        }
        Ok(long_term)
    }

    fn of_sites(pages: &[PageSummary]) -> Self {
        let mut long_term = Self::default();
        for page in pages {
            let Split { open, private } = Split::of(page.strength, page.private);
            long_term.strength += open;
            for sum in [long_term.hosts.entry(page.site.host), long_term.domains.entry(page.site.domain)] {
                let sum = sum.or_default();
                *sum = Split { open: sum.open + open, private: sum.private + private };
            }
        }
        long_term
    }

    pub(super) fn is_empty(&self) -> bool {
        self.hosts.is_empty()
    }
}

/// Ties and the sample go by address: ids depend on what else was learned, private pages included.
fn compared(pages: Vec<PageSummary>) -> Vec<PageSummary> {
    let strongest_first =
        |a: &PageSummary, b: &PageSummary| b.strength.total_cmp(&a.strength).then(a.fingerprint.cmp(&b.fingerprint));
    let (mut private, mut chosen): (Vec<_>, Vec<_>) = pages.into_iter().partition(|page| page.private);
    if chosen.len() > STRONGEST + SAMPLED {
        chosen.select_nth_unstable_by(STRONGEST, strongest_first);
        chosen[STRONGEST..].select_nth_unstable_by_key(SAMPLED, |page| page.fingerprint);
        chosen.truncate(STRONGEST + SAMPLED);
    }
    private.sort_unstable_by(strongest_first);
    chosen.extend(private.into_iter().take(MOST_PRIVATE));
    chosen.sort_unstable_by(strongest_first);
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_history_is_compared_by_its_strongest_pages_and_a_sample_of_the_rest() {
        let page = |n: u32| PageSummary {
            id: PageId(n),
            fingerprint: Fingerprint(i64::from(n.wrapping_mul(0x9e37_79b9))),
            site: SiteKey::of("a.example"),
            strength: 1.0 / (1.0 + n as f32),
            private: false,
        };
        let ids: Vec<_> = compared((0..100_000).rev().map(page).collect()).iter().map(|page| page.id.0).collect();
        assert_eq!(ids.len(), STRONGEST + SAMPLED);
        assert!(ids[..STRONGEST].iter().copied().eq(0..STRONGEST as u32));
        assert!(ids.iter().filter(|&&id| id >= 99_700).count() >= 3, "the 300 oldest pages are represented");
    }
}
