//! From the engines' lists to one order: fusion, operators, the profile, earlier choices and site rules.

use std::collections::HashSet;
use std::sync::Arc;

use privet_model::query::{List, Operators, fuse};
use privet_model::{Fingerprint, PageId, SearchResult, SiteRank};
use privet_personalize::rerank;

use super::relevance;
use super::route::Plain;
use super::session::{Session, Sheet};
use crate::rules::Rules;
use crate::{Privet, Result};

/// A sheet in its final order. It is made once for each state of the sheet and the rules, so that Back shows the same page.
#[derive(Clone)]
pub(super) struct Arranged {
    from: Arc<Sheet>,
    under: Arc<Rules>,
    pub results: Arc<[Placed]>,
}

#[derive(Debug, Clone)]
pub(super) struct Placed {
    pub result: SearchResult,
    pub fingerprint: Fingerprint,
    /// Into the session's sources.
    pub sources: Vec<usize>,
    /// Its place in the engines' own order.
    pub engine_rank: usize,
    pub only_hinted: bool,
    pub reason: Option<Reason>,
    pub lifted_by_private: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Reason {
    Like(PageId),
    Chosen { page: PageId, was_private: bool },
    Rejected,
    Site(SiteRank),
}

/// Every sheet so far. Blocked sites are still in: the view leaves them out, so that undoing a block brings them back.
pub(super) fn arrange(privet: &Privet, session: &Session) -> Result<Vec<Arranged>> {
    let mut arranged = session.arranged.lock();
    let sheets = session.state.lock().sheets.clone();
    let rules = privet.rules();
    let is_current =
        |(done, sheet): &(&Arranged, &Arc<Sheet>)| Arc::ptr_eq(&done.from, sheet) && Arc::ptr_eq(&done.under, &rules);
    let unchanged = arranged.iter().zip(&sheets).take_while(is_current).count();
    arranged.truncate(unchanged);
    for sheet in &sheets[unchanged..] {
        let earlier =
            arranged.iter().flat_map(|done| done.results.iter()).map(|placed| placed.result.address.key()).collect();
        let mut results = merge(session, sheet, earlier);
        if !session.is_guest && !results.is_empty() {
            results = personalize(privet, session, results)?;
        }
        if session.route().row.is_some() && !session.route().is_private() {
            // In the engines' order, which private pages have no part in.
            let mut plain: Vec<_> = results.iter().collect();
            plain.sort_by_key(|placed| placed.engine_rank);
            privet.note_results(session.address(), plain.into_iter().map(|placed| &placed.result));
        }
        arranged.push(Arranged { from: sheet.clone(), under: rules.clone(), results: results.into() });
    }
    Ok(arranged.clone())
}

/// The plain results fused, then those that only the hint fetched. `seen` has the keys of earlier sheets' results.
fn merge(session: &Session, sheet: &Sheet, mut seen: HashSet<String>) -> Vec<Placed> {
    let operators = Operators::parse(&session.query);
    let lists = sheet.replies.iter().zip(&session.sources);
    let lists = lists.map(|(reply, source)| List { results: reply.results(), is_narrow: source.settings.is_narrow() });
    let plain = operators.apply(fuse(&lists.collect::<Vec<_>>(), &operators));
    let needs_phrases = plain.iter().any(|fused| operators.shows_phrases(&fused.result));
    let hinted = sheet.hinted.iter().flat_map(|(source, results)| {
        let hinted = operators.apply(fuse(&[List::broad(results)], &operators)).into_iter();
        let hinted = hinted.filter(|fused| !needs_phrases || operators.shows_phrases(&fused.result));
        hinted.map(|fused| (fused.result, vec![*source], true))
    });
    let fresh = plain.into_iter().map(|fused| (fused.result, fused.lists, false)).chain(hinted).filter_map(
        |(result, sources, only_hinted)| {
            let fingerprint = Fingerprint::of(&result.address.without_secrets());
            seen.insert(result.address.key()).then_some((result, fingerprint, sources, only_hinted))
        },
    );
    let place = |(engine_rank, (result, fingerprint, sources, only_hinted))| Placed {
        result,
        fingerprint,
        sources,
        engine_rank,
        only_hinted,
        reason: None,
        lifted_by_private: false,
    };
    fresh.enumerate().map(place).collect()
}

fn personalize(privet: &Privet, session: &Session, mut results: Vec<Placed>) -> Result<Vec<Placed>> {
    let query = session
        .route()
        .row
        .map_or_else(|| privet.store.page_id(Fingerprint::of(&session.address())), |row| Ok(Some(row)))?;
    let chosen = query.map(|query| privet.store.chosen_for(query)).transpose()?.unwrap_or_default();
    let rejected = query.map(|query| privet.store.rejected_for(query)).transpose()?.unwrap_or_default();
    let profile = privet.profile();

    let has_evidence = profile.counts.total() > 0 || !rejected.is_empty();
    if has_evidence && session.classification.get().is_some() {
        if let Some(_room) = privet.searches.room_to_personalize() {
            let given: Vec<_> = results.iter().map(|placed| (&placed.result, placed.only_hinted)).collect();
            let rejected: Vec<_> = rejected.iter().map(|(page, _)| *page).collect();
            let place = |rerank::Placed { index, like, lifted_by_private }| Placed {
                reason: like.map(Reason::Like),
                lifted_by_private,
                ..results[index].clone()
            };
            results = relevance::order(privet, &profile, session, &given, &rejected)?.into_iter().map(place).collect();
        } else {
            session.state.lock().setback.get_or_insert(Plain::Busy);
        }
    }

    let (pages, count) = (privet.pages(), results.len() as f32);
    let place = |(position, mut placed): (usize, Placed)| {
        let position = position as f32;
        let choice = chosen.iter().position(|(_, page, _)| *page == placed.fingerprint);
        let (reason, key) = match (profile.rules.rank_of(placed.result.address.site()), choice) {
            _ if rejected.iter().any(|(_, page)| *page == placed.fingerprint) => (Reason::Rejected, (4, position)),
            (Some(SiteRank::Pin), _) => (Reason::Site(SiteRank::Pin), (0, position)),
            (_, Some(choice)) => {
                let (page, _, was_private) = chosen[choice];
                placed.lifted_by_private |= was_private || pages.is_private(page);
                (Reason::Chosen { page, was_private }, (1, choice as f32))
            }
            (Some(SiteRank::Raise), _) => (Reason::Site(SiteRank::Raise), (2, position / 4.0 - 0.5)),
            (Some(SiteRank::Lower), _) => (Reason::Site(SiteRank::Lower), (2, position + count)),
            _ => return ((2, position), placed),
        };
        (key, Placed { reason: Some(reason), ..placed })
    };
    let mut keyed: Vec<((u8, f32), Placed)> = results.into_iter().enumerate().map(place).collect();
    keyed.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    Ok(keyed.into_iter().map(|(_, placed)| placed).collect())
}
