//! Scores for pages that nobody searched for, such as a feed's new links.

use privet_model::{Address, Embedding, SiteKey};

use super::history::{LongTerm, Scope};
use super::interests::{Comparison, note_site};
use super::signals::Row;
use super::{Ranker, Reason, reasons};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Appeal {
    /// About 0 for a page that fits this person no better than everyone, and higher the better it fits.
    pub score: f32,
    pub reason: Option<Reason>,
}

impl Ranker<'_> {
    /// One for each candidate, from its site and its subject. Private pages have no part in it. A thousand candidates
    /// against a long history take about 0.1 s.
    pub fn appeal(&self, long_term: &LongTerm, candidates: &[(&Address, &Embedding)]) -> Vec<Appeal> {
        let probes: Vec<_> = candidates.iter().map(|(_, embedding)| self.space.probe(embedding)).collect();
        let (comparison, mut rows) = (Comparison::new(long_term, None, &probes), vec![Row::default(); probes.len()]);
        comparison.note_taste(Scope::Open, &mut rows);
        comparison.note_nearest(&probes, &mut rows);
        let weights = self.model.habits();
        let appeal = |(mut row, (address, _)): (Row, &(&Address, _))| {
            note_site(Scope::Open, self.usage, long_term, SiteKey::of(address.site()), 0.0, &mut row);
            Appeal { score: row.weigh(weights), reason: reasons::strongest(weights, &row, &[]) }
        };
        rows.into_iter().zip(candidates).map(appeal).collect()
    }
}
