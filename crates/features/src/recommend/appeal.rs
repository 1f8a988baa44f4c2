//! How well new pages suit the person, by the model that ranks search results.

use privet_model::{Address, Embedding};
use privet_personalize::rerank::{Appeal, History};
use privet_profile::Result;
use privet_profile::evidence::{Evidence, ranker};

use super::Recommendations;

impl Recommendations {
    /// One for each page. They are scored together, since a site counts for less the more of them it has.
    pub(super) fn appeals(&self, pages: &[(&Address, &Embedding)]) -> Result<Vec<Appeal>> {
        if pages.is_empty() {
            return Ok(Vec::new());
        }
        let long_term = Evidence { profile: &self.profile, snapshot: &self.profile.snapshot() }.long_term()?;
        Ok(ranker(self.config.settings().encoder).appeal(&long_term, pages))
    }
}
