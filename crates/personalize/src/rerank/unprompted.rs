//! Scores for pages that nobody searched for, such as a feed's new links.

use privet_model::{Address, Embedding, SiteKey};
use rustc_hash::FxHashMap;

use super::history::{LongTerm, Scope};
use super::interests::{Comparison, note_site};
use super::signals::{Row, Signal};
use super::{Ranker, Reason, reasons};

/// What a site's share of the candidates says of its share of everyone's reading. The person chose their sources.
const CANDIDATES_SHARE: f32 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Appeal {
    /// About 0 for a page that fits this person no better than everyone, and higher the better it fits.
    pub score: f32,
    pub reason: Option<Reason>,
}

impl Ranker<'_> {
    /// One for each candidate, from its site and its subject. Private pages have no part in it.
    pub fn appeal(&self, long_term: &LongTerm, candidates: &[(&Address, &Embedding)]) -> Vec<Appeal> {
        let probes: Vec<_> = candidates.iter().map(|(_, embedding)| self.space.probe(embedding)).collect();
        let (comparison, mut rows) = (Comparison::new(long_term, None, &probes), vec![Row::default(); probes.len()]);
        comparison.note_taste(Scope::Open, &mut rows);
        comparison.note_nearest(&probes, &mut rows);
        let weights = self.model.habits();
        let sites: Vec<_> = candidates.iter().map(|(address, _)| SiteKey::of(address.site())).collect();
        let (hosts, domains) = (tally(sites.iter().map(|site| site.host)), tally(sites.iter().map(|site| site.domain)));
        let appeal = |(mut row, site): (Row, &SiteKey)| {
            note_site(Scope::Open, self.usage, long_term, *site, 0.0, &mut row);
            for (signal, name, assumed, count) in [
                (Signal::Host, site.host, self.usage.host_share(site.host), hosts[&site.host]),
                (Signal::Domain, site.domain, self.usage.domain_share(site.domain), domains[&site.domain]),
            ] {
                // A site that is missing from everyone's table is taken to be rare, unless the candidates show otherwise.
                let shown = CANDIDATES_SHARE * (count - 1.0) / sites.len() as f32;
                if shown > assumed && !self.usage.lists_site(name) {
                    row[signal] = (row[signal].exp_m1() * assumed / shown).ln_1p();
                }
            }
            Appeal { score: row.weigh(weights), reason: reasons::strongest(weights, &row, &[]) }
        };
        rows.into_iter().zip(&sites).map(appeal).collect()
    }
}

fn tally(names: impl Iterator<Item = u32>) -> FxHashMap<u32, f32> {
    let mut counts = FxHashMap::default();
    names.for_each(|name| *counts.entry(name).or_default() += 1.0);
    counts
}
