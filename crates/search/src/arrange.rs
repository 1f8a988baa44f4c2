//! From the engines' lists to one order: fusion, operators, the profile, earlier choices and site rules.

use std::collections::HashSet;

use privet_model::query::{List, Scope, fuse, unrelated};
use privet_model::{Address, Fingerprint, PageId, SearchResult, SiteRank};
use privet_personalize::rerank::Placed;
use privet_profile::{Profile, Result};
use privet_store::TextWanted;

use crate::context::Context;
use crate::query::Query;
use crate::ranking;
use crate::ranking::ClassifiedQuery;
use crate::state::{Ranked, Reason, Reply, ResultPage};

/// Of the pages chosen before for a query, so many are put back when no engine gives them.
const MOST_RECALLED: usize = 3;
const RECALLED_TEXT: TextWanted = TextWanted(240);

/// What the user's own word makes of a result. The best comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Pinned,
    /// For this query before, the favourite first.
    Chosen(usize),
    Ordinary,
    Lowered,
    Rejected,
}

fn lists<'a>(query: &Query, replies: &'a [Reply]) -> Vec<List<'a>> {
    let each = replies.iter().zip(&query.sources);
    each.map(|(reply, source)| List { results: reply.results(), is_narrow: source.settings.is_narrow() }).collect()
}

/// The sources whose results fusion leaves out, since they answer some other query.
pub(crate) fn set_aside(query: &Query, replies: &[Reply]) -> Vec<usize> {
    unrelated(&lists(query, replies), &query.scope.operators(&query.text))
}

/// The plain results fused, then those that only the hint fetched. `seen` has the keys of earlier pages' results.
pub(crate) fn merge(query: &Query, page: &ResultPage, mut seen: HashSet<String>) -> Vec<Ranked> {
    let operators = query.scope.operators(&query.text);
    let plain = operators.apply(fuse(&lists(query, &page.replies), &operators));
    let needs_phrases = plain.iter().any(|fused| operators.shows_phrases(&fused.result));
    let hinted = page.hinted.iter().flat_map(|(source, found)| {
        let hinted = operators.apply(fuse(&[List::broad(&found.results)], &operators)).into_iter();
        let hinted = hinted.filter(|fused| !needs_phrases || operators.shows_phrases(&fused.result));
        hinted.map(|fused| (fused.result, vec![*source], true))
    });
    let fresh = plain.into_iter().map(|fused| (fused.result, fused.lists, false)).chain(hinted).filter_map(
        |(result, sources, only_hinted)| {
            let fingerprint = Fingerprint::of(&result.address.without_secrets());
            seen.insert(result.address.key()).then_some((result, fingerprint, sources, only_hinted))
        },
    );
    let place = |(engine_rank, (result, fingerprint, sources, only_hinted))| Ranked {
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

/// Also gives whether there was no room to weigh the results against the profile.
pub(crate) fn personalize(
    context: &Context,
    query: &Query,
    classified: Option<&mut ClassifiedQuery>,
    mut results: Vec<Ranked>,
    is_first_page: bool,
) -> Result<(Vec<Ranked>, bool)> {
    let (store, snapshot) = (&context.profile.store, context.profile.snapshot());
    let row = store.page_id(Fingerprint::of(&query.address()))?;
    let chosen = row.map(|row| store.chosen_for(row)).transpose()?.unwrap_or_default();
    let rejected = row.map(|row| store.rejected_for(row)).transpose()?.unwrap_or_default();

    let classified = classified.filter(|_| snapshot.counts.total() > 0 || !rejected.is_empty());
    let room = context.personalizing.try_acquire().ok();
    let is_busy = classified.is_some() && room.is_none();
    if let Some((classified, _room)) = classified.zip(room) {
        let given: Vec<_> = results.iter().map(|ranked| (&ranked.result, ranked.only_hinted)).collect();
        let rejected: Vec<_> = rejected.iter().map(|(page, _)| *page).collect();
        let place = |Placed { index, reason, lifted_by_private }| Ranked {
            reason: reason.map(Reason::Evidence),
            lifted_by_private,
            ..results[index].clone()
        };
        results = ranking::order(context, &snapshot, classified, &given, &rejected)?.into_iter().map(place).collect();
    }

    // A time filter, a lens or a category asks for something else than before.
    if is_first_page && query.filters.time.is_none() && query.scope == Scope::default() {
        recall(&context.profile, &chosen, &mut results)?;
    }
    let pages = context.profile.pages();
    let place = |(position, mut ranked): (usize, Ranked)| {
        let mut position = position as f32;
        let choice = chosen.iter().position(|(_, page, _)| *page == ranked.fingerprint);
        let rule = snapshot.rules.ranks.applying_to(&ranked.result.address, &ranked.result.title);
        ranked.lifted_by_private |=
            rule.is_some_and(|rule| rule.private && matches!(rule.rank, Some(SiteRank::Pin | SiteRank::Raise)));
        let (tier, reason) = match (rule.and_then(|rule| rule.rank), choice) {
            _ if rejected.iter().any(|(_, page)| *page == ranked.fingerprint) => (Tier::Rejected, Reason::Rejected),
            (Some(SiteRank::Pin), _) => (Tier::Pinned, Reason::Site(SiteRank::Pin)),
            (Some(SiteRank::Lower), _) => (Tier::Lowered, Reason::Site(SiteRank::Lower)),
            (_, Some(choice)) => {
                let (page, _, was_private) = chosen[choice];
                ranked.lifted_by_private |= was_private || !pages.get(page).is_some_and(|page| page.is_cleared());
                (Tier::Chosen(choice), Reason::Chosen { page, was_private })
            }
            (Some(SiteRank::Raise), _) => {
                position = position / 4.0 - 0.5;
                (Tier::Ordinary, Reason::Site(SiteRank::Raise))
            }
            _ => return (Tier::Ordinary, position, ranked),
        };
        (tier, position, Ranked { reason: Some(reason), ..ranked })
    };
    let mut placed: Vec<_> = results.into_iter().enumerate().map(place).collect();
    placed.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    Ok((placed.into_iter().map(|(.., ranked)| ranked).collect(), is_busy))
}

/// Adds the pages that were opened from this query before and are missing now, as one from a later page or a hint is.
fn recall(profile: &Profile, chosen: &[(PageId, Fingerprint, bool)], results: &mut Vec<Ranked>) -> Result<()> {
    let is_missing = |page: &Fingerprint| results.iter().all(|ranked| ranked.fingerprint != *page);
    let missing: Vec<_> = chosen.iter().take(MOST_RECALLED).filter(|(_, page, _)| is_missing(page)).collect();
    for &(id, fingerprint, was_private) in missing {
        let Some(page) = profile.store.pages(&[id], RECALLED_TEXT)?.pop() else { continue };
        results.push(Ranked {
            result: SearchResult { address: Address::parse(&page.url)?, title: page.title, content: page.text },
            fingerprint,
            sources: Vec::new(),
            engine_rank: results.len(),
            only_hinted: false,
            reason: None,
            lifted_by_private: was_private || !profile.pages().get(id).is_some_and(|page| page.is_cleared()),
        });
    }
    Ok(())
}
