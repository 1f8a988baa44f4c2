//! How well new pages suit the person, by the model that ranks search results.

use privet_model::{Address, Embedding, Fingerprint};
use privet_personalize::rerank::{Appeal, History};
use privet_profile::Result;
use privet_profile::evidence::{Evidence, ranker};

use super::Recommendations;
use super::model::Model;

impl Recommendations {
    /// One for each page. They are kept with the model, so that each page is compared with the history once.
    pub(super) fn appeals(
        &self,
        model: &mut Model,
        pages: &[(Fingerprint, &Address, &Embedding)],
    ) -> Result<Vec<Appeal>> {
        let new = pages.iter().filter(|(page, ..)| !model.appeals.contains_key(page));
        let (new, described): (Vec<_>, Vec<_>) =
            new.map(|&(page, address, embedding)| (page, (address, embedding))).unzip();
        if !new.is_empty() {
            let long_term = Evidence { profile: &self.profile, snapshot: &self.profile.snapshot() }.long_term()?;
            let appeals = ranker(self.config.settings().encoder).appeal(&long_term, &described);
            model.appeals.extend(new.into_iter().zip(appeals));
        }
        Ok(pages.iter().map(|(page, ..)| model.appeals[page]).collect())
    }
}
