//! The profile as the ranking reads it: pages that are opened often, the present sitting, and sites and subjects.

use std::sync::Arc;

use jiff::SignedDuration;
use privet_classify::Model;
use privet_model::{Address, Embedding, Fingerprint, PageId};
use privet_personalize::everyone::{Space, Words};
use privet_personalize::rerank::{
    History, KnownPage, LongTerm, PageSummary, Ranker, RecentPage, SITTING_MINUTES, SITTING_PAGES, SITTING_QUERIES,
    Sitting, Split,
};
use privet_store::TextWanted;

use crate::catalog::Judged;
use crate::snapshot::Snapshot;
use crate::{Error, Profile, Result};

/// No more of the latest visits are looked through for the sitting.
const LATEST_VISITS: u32 = 400;
const TEXT_COMPARED: TextWanted = TextWanted(400);
/// About 1 MB.
const MOST_WORDS_KEPT: usize = 4000;

/// A page that waits for the classifier may yet turn out to be private, so here it counts as private.
pub struct Evidence<'a> {
    pub profile: &'a Profile,
    pub snapshot: &'a Snapshot,
}

/// The ranker for embeddings from this encoder.
pub fn ranker(encoder: Model) -> Ranker<'static> {
    Ranker::new(match encoder {
        Model::English => Space::english(),
        Model::Multilingual => Space::multilingual(),
    })
}

impl Evidence<'_> {
    /// Without those that are gone or not yet classified.
    pub fn known(&self, ids: &[PageId]) -> Result<Vec<KnownPage>> {
        let (embeddings, pages) = (self.profile.embeddings(ids)?, self.profile.pages());
        Ok(ids.iter().zip(embeddings).filter_map(|(&id, embedding)| Some(known(&pages.get(id)?, embedding?))).collect())
    }

    /// The pages and queries of the sitting, latest first, each with whether it is there by private visits alone.
    /// Private ones have places of their own, so that they push no others out.
    fn latest(&self) -> Result<Vec<(PageId, bool)>> {
        let now = self.profile.now();
        let (from, until) = (now - SignedDuration::from_mins(SITTING_MINUTES), now + SignedDuration::from_secs(60));
        let visits = self.profile.store.visits_between(from, until, LATEST_VISITS)?;
        let (pages, mut latest) = (self.profile.pages(), Vec::new());
        let judged = visits.iter().filter_map(|visit| {
            let page = pages.get(visit.page)?;
            Some((visit.page, page.facts.is_query, !page.is_cleared() || pages.is_private_visit(visit)))
        });
        let judged: Vec<_> = judged.collect();
        for (is_query, most) in [(false, SITTING_PAGES), (true, SITTING_QUERIES)] {
            for private in [false, true] {
                let full = latest.len() + most;
                for &(page, ..) in judged.iter().filter(|visit| (visit.1, visit.2) == (is_query, private)) {
                    if latest.len() < full && latest.iter().all(|(other, _)| *other != page) {
                        latest.push((page, private));
                    }
                }
            }
        }
        Ok(latest)
    }
}

impl History for Evidence<'_> {
    type Error = Error;

    fn opened(&self, addresses: &[&Address]) -> Result<Vec<Split<f32>>> {
        let id = |address: &&Address| self.profile.store.page_id(Fingerprint::of(&address.without_secrets()));
        let (ids, pages) = (addresses.iter().map(id).collect::<Result<Vec<_>, _>>()?, self.profile.pages());
        let strength = |id: Option<PageId>| {
            pages.get(id?).filter(Judged::was_read).map(|page| Split::of(page.strength, !page.is_cleared()))
        };
        Ok(ids.into_iter().map(|id| strength(id).unwrap_or_default()).collect())
    }

    fn sitting(&self) -> Result<Arc<Sitting>> {
        let latest = self.latest()?;
        let ids: Vec<_> = latest.iter().map(|(id, _)| *id).collect();
        let (embeddings, words) = (self.profile.embeddings(&ids)?, self.words(&ids)?);
        let (pages, mut sitting) = (self.profile.pages(), Sitting::default());
        for (((id, private), embedding), words) in latest.into_iter().zip(embeddings).zip(words) {
            let Some((judged, embedding)) = pages.get(id).zip(embedding) else { continue };
            let (page, facts) = (KnownPage { private, ..known(&judged, embedding) }, judged.facts);
            match facts.is_query {
                true => sitting.queries.push((facts.fingerprint, page)),
                false => {
                    sitting.pages.push(RecentPage { page, fingerprint: facts.fingerprint, site: facts.site, words })
                }
            }
        }
        Ok(Arc::new(sitting))
    }

    fn long_term(&self) -> Result<Arc<LongTerm>> {
        let mut kept = self.snapshot.derived.long_term.lock();
        if let Some(long_term) = &*kept {
            return Ok(long_term.clone());
        }
        let summary = |page: Judged| PageSummary {
            id: page.facts.id,
            fingerprint: page.facts.fingerprint,
            site: page.facts.site,
            strength: page.strength,
            private: !page.is_cleared(),
        };
        let read = self.profile.pages().all().filter(Judged::was_read).map(summary).collect();
        Ok(kept.insert(Arc::new(LongTerm::new(read, |ids| self.profile.embeddings(ids))?)).clone())
    }

    fn words(&self, pages: &[PageId]) -> Result<Vec<Words>> {
        let mut kept = self.snapshot.derived.words.lock();
        if kept.len() > MOST_WORDS_KEPT {
            kept.clear();
        }
        let missing: Vec<_> = pages.iter().copied().filter(|id| !kept.contains_key(id)).collect();
        let read = self.profile.store.pages(&missing, TEXT_COMPARED)?;
        kept.extend(read.iter().map(|page| (page.id, Words::of(&format!("{} {}", page.title, page.text)))));
        Ok(pages.iter().map(|id| kept.get(id).cloned().unwrap_or_default()).collect())
    }
}

fn known(page: &Judged, embedding: Embedding) -> KnownPage {
    KnownPage { id: page.facts.id, embedding, strength: page.strength, private: !page.is_cleared() }
}
