//! Results and links that the user was shown: the pages that a person alone might like.

use jiff::Timestamp;
use parking_lot::Mutex;
use privet_classify::Priority;
use privet_model::{Address, Fingerprint, SearchResult};
use privet_profile::Result;
use privet_profile::backlog::classify_stored;
use privet_store::recommend::Sighting;

use super::Recommendations;

const MOST_RESULTS: usize = 12;
const MOST_LINKS: usize = 40;
/// A shorter link, such as "Read more", says too little of its page.
const SHORTEST_LINK_TEXT: usize = 12;
const MOST_NOTED: usize = 32;
/// The encoder reads them only when recommendations are asked for, and so many at a time.
const READ_AT_ONCE: usize = 32;

/// Waits in memory, so that no search waits for the database.
#[derive(Default)]
pub(super) struct Noted(Mutex<Vec<Note>>);

struct Note {
    source: Address,
    time: Timestamp,
    /// With titles and snippets.
    pages: Vec<(Address, String, String)>,
}

impl Recommendations {
    pub fn note_results<'a>(&self, search: Address, results: impl Iterator<Item = &'a SearchResult>) {
        let page = |result: &SearchResult| (result.address.clone(), result.title.clone(), result.content.clone());
        self.note(search, results.take(MOST_RESULTS).map(page).collect());
    }

    /// The links in the main text of a page that was learned, each with its text.
    pub fn note_links(&self, page: &Address, links: Vec<(Address, String)>) {
        let telling = links.into_iter().filter(|(_, text)| text.trim().len() >= SHORTEST_LINK_TEXT).take(MOST_LINKS);
        self.note(page.without_secrets(), telling.map(|(address, text)| (address, text, String::new())).collect());
    }

    fn note(&self, source: Address, pages: Vec<(Address, String, String)>) {
        // They are stored before they are read, so some of them may be private.
        if !pages.is_empty() && self.config.settings().privacy.store_private {
            let mut noted = self.noted.0.lock();
            let surplus = (noted.len() + 1).saturating_sub(MOST_NOTED);
            noted.drain(..surplus);
            noted.push(Note { source, time: self.profile.now(), pages });
            self.upkeep.request();
        }
    }

    pub(super) fn keep_sightings(&self) -> Result<()> {
        let _deciding = self.profile.hold_rules();
        let (rules, noted) = (self.profile.rules(), std::mem::take(&mut *self.noted.0.lock()));
        for Note { source, time, mut pages } in noted {
            let source = self.profile.store.page_id(Fingerprint::of(&source))?;
            if let Some(source) = source.filter(|&source| !self.profile.pages().hides(source)) {
                pages.iter_mut().for_each(|(address, ..)| *address = address.without_secrets());
                pages.retain(|(address, ..)| {
                    address.is_web() && address.search_terms().is_none() && rules.may_learn_from(address, time)
                });
                self.profile.store.add_sightings(source, &pages, time)?;
            }
        }
        Ok(())
    }

    /// Those whose source is still public, and whether some are still unread.
    pub(super) fn read_sightings(&self) -> Result<(Vec<Sighting>, bool)> {
        self.keep_sightings()?;
        let Some(classifier) = self.encoder.classifier() else { return Ok((Vec::new(), false)) };
        let mut sightings = self.profile.store.sightings()?;
        let pages = self.profile.pages();
        sightings.retain(|sighting| !pages.hides(sighting.source));
        drop(pages);

        let mut unread: Vec<_> = sightings.iter_mut().filter(|sighting| sighting.classification.is_none()).collect();
        let unfinished = unread.len() > READ_AT_ONCE;
        unread.truncate(READ_AT_ONCE);
        if !unread.is_empty() {
            let texts = unread.iter().map(|sighting| (&*sighting.url, &*sighting.title, &*sighting.snippet));
            let classifications = classify_stored(&classifier, texts, Priority::Now)?;
            let read = unread.into_iter().zip(classifications);
            let read: Vec<_> = read
                .map(|(seen, classification)| (seen.fingerprint, &*seen.classification.insert(classification)))
                .collect();
            self.profile.store.save_sighting_classifications(&read)?;
        }
        Ok((sightings, unfinished))
    }
}
