//! A history with no database behind it, for fitting and for tests.

use std::convert::Infallible;
use std::sync::Arc;

use privet_model::{Address, Embedding, Fingerprint, PageId, SiteKey};

use super::history::{
    History, KnownPage, LongTerm, PageSummary, RecentPage, SITTING_PAGES, SITTING_QUERIES, Sitting, Split,
};
use crate::everyone::Words;

#[derive(Debug, Clone)]
pub struct ImaginedPage {
    pub fingerprint: Fingerprint,
    pub site: SiteKey,
    pub words: Arc<Words>,
    pub embedding: Embedding,
    pub strength: f32,
    pub private: bool,
    pub in_sitting: bool,
}

impl ImaginedPage {
    /// Read once lately, but not in the present sitting.
    pub fn new(address: &Address, text: &str, embedding: Embedding) -> Self {
        let (fingerprint, site) = (Fingerprint::of(address), SiteKey::of(address.site()));
        let words = Arc::new(Words::of(text));
        Self { fingerprint, site, words, embedding, strength: 1.0, private: false, in_sitting: false }
    }
}

/// A page's id is its place in `pages`. The latest pages and queries come last.
#[derive(Debug, Clone, Default)]
pub struct ImaginedHistory {
    pub pages: Vec<ImaginedPage>,
    pub queries: Vec<(String, Embedding)>,
}

impl ImaginedHistory {
    fn numbered(&self) -> impl DoubleEndedIterator<Item = (PageId, &ImaginedPage)> {
        self.pages.iter().enumerate().map(|(place, page)| (PageId(place as u32), page))
    }
}

impl History for ImaginedHistory {
    type Error = Infallible;

    fn opened(&self, addresses: &[&Address]) -> Result<Vec<Split<f32>>, Infallible> {
        let find = |fingerprint| self.pages.iter().find(|page| page.fingerprint == fingerprint);
        let pages = addresses.iter().map(|address| find(Fingerprint::of(address)));
        Ok(pages.map(|page| page.map(|page| Split::of(page.strength, page.private)).unwrap_or_default()).collect())
    }

    fn sitting(&self) -> Result<Arc<Sitting>, Infallible> {
        let recent = |(id, page): (PageId, &ImaginedPage)| RecentPage {
            page: KnownPage { id, embedding: page.embedding.clone(), strength: page.strength, private: page.private },
            fingerprint: page.fingerprint,
            site: page.site,
            words: Words::clone(&page.words),
        };
        let query = |(id, (text, embedding)): (u32, &(String, Embedding))| {
            let known = KnownPage { id: PageId(id), embedding: embedding.clone(), strength: 1.0, private: false };
            (Fingerprint::of(&Address::of_search(text)), known)
        };
        let queries = self.queries.iter().rev().take(SITTING_QUERIES);
        Ok(Arc::new(Sitting {
            pages: self.numbered().rev().filter(|(_, page)| page.in_sitting).take(SITTING_PAGES).map(recent).collect(),
            queries: (self.pages.len() as u32..).zip(queries).map(query).collect(),
        }))
    }

    fn long_term(&self) -> Result<Arc<LongTerm>, Infallible> {
        let summary = |(id, &ImaginedPage { fingerprint, site, strength, private, .. })| PageSummary {
            id,
            fingerprint,
            site,
            strength,
            private,
        };
        let embedding = |id: &PageId| Some(self.pages[id.0 as usize].embedding.clone());
        LongTerm::new(self.numbered().map(summary).collect(), |ids| Ok(ids.iter().map(embedding).collect()))
            .map(Arc::new)
    }

    fn words(&self, pages: &[PageId]) -> Result<Vec<Words>, Infallible> {
        Ok(pages.iter().map(|id| Words::clone(&self.pages[id.0 as usize].words)).collect())
    }
}
