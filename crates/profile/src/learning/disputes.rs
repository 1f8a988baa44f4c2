//! Clicks that disagree about a page's title or text.
//!
//! An imported click is stored before its search is classified. Where another click brings other words, the searches are
//! judged first, or a private click could describe a page that a public one led to.

use std::collections::{HashMap, HashSet};

use privet_model::{Address, Fingerprint, Visit};

use super::Learner;
use crate::Result;

impl Learner {
    /// The private searches behind such clicks, be they new or stored.
    pub(super) fn private_searches_in_dispute(&self, visits: &[Visit]) -> Result<HashSet<Fingerprint>> {
        let mut clicks: HashMap<_, Vec<_>> = HashMap::new();
        for (click, search) in visits.iter().filter_map(|visit| Some((visit, search_behind(visit)?))) {
            clicks.entry(Fingerprint::of(&click.address)).or_default().push((click, search));
        }
        let stored = self.profile.store.described_by_clicks(clicks.keys().copied())?;
        clicks.retain(|page, clicks| {
            let stored = stored.get(page).map(|page| (&page.title, &page.text));
            let mut words = clicks.iter().map(|(click, _)| (&click.title, &click.text)).chain(stored);
            words.next().is_some_and(|first| words.any(|other| other != first))
        });
        if clicks.is_empty() || !self.encoder.is_ready() {
            return Ok(HashSet::new());
        }

        let visit_to = |&(click, search): &(&Visit, &Address)| Visit::new(search.clone(), click.time);
        let new: Vec<_> = clicks.values().flatten().map(visit_to).collect();
        let private = self.private_among(&new)?;
        let new = new.iter().map(|search| &search.address).filter(|search| private.contains(&search.key()));

        let earlier = clicks.keys().filter_map(|page| stored.get(page)).flat_map(|page| &page.searches);
        let earlier: Vec<_> = earlier.copied().collect();
        self.backlog.classify_now(&earlier)?;
        let pages = self.profile.pages();
        let earlier = earlier.into_iter().filter_map(|id| pages.get(id)).filter(|search| search.is_private());
        Ok(new.map(Fingerprint::of).chain(earlier.map(|search| search.facts.fingerprint)).collect())
    }
}

/// None for a visit that is no click, or is private anyway.
fn search_behind(visit: &Visit) -> Option<&Address> {
    let is_search = |address: &Address| address.search_terms().is_some();
    visit.referrer.as_ref().filter(|referrer| !visit.private && is_search(referrer) && !is_search(&visit.address))
}
