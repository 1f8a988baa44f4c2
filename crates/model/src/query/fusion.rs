//! Reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009): a page scores 1 / (k + rank) in each list.

use std::collections::HashMap;

use super::{Operators, unrelated};
use crate::{Address, SearchResult};

/// The paper's k.
const DAMPING: f64 = 60.0;
/// A narrow engine's first result counts as much as another's after this many.
const NARROW_LAG: f64 = 4.0;

#[derive(Debug, Clone, Copy)]
pub struct List<'a> {
    pub results: &'a [SearchResult],
    /// From an engine that knows a small part of the web, and answers any query from that.
    pub is_narrow: bool,
}

impl<'a> List<'a> {
    pub fn broad(results: &'a [SearchResult]) -> Self {
        Self { results, is_narrow: false }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Fused {
    pub result: SearchResult,
    /// The lists that held it, in rising order.
    pub lists: Vec<usize>,
}

/// Narrow engines pass on each other's results, as Mwmbl does Wikipedia's, so together they have one vote.
#[derive(Default)]
struct Votes {
    broad: f64,
    best_narrow: f64,
}

/// Spellings of one address merge. Ties go to the earlier list, and a single list keeps its order. Lists that are
/// [`unrelated`] to the query are left out.
pub fn fuse(lists: &[List], operators: &Operators) -> Vec<Fused> {
    let mut places: HashMap<String, usize> = HashMap::new();
    let mut scored: Vec<(Votes, Fused)> = Vec::new();
    let set_aside = unrelated(lists, operators);
    for (number, list) in lists.iter().enumerate().filter(|(number, _)| !set_aside.contains(number)) {
        let mut rank = 0.0;
        for result in list.results {
            let place = *places.entry(result.address.key()).or_insert_with(|| {
                scored.push((Votes::default(), Fused { result: result.clone(), lists: Vec::new() }));
                scored.len() - 1
            });
            let (votes, fused) = &mut scored[place];
            improve(&mut fused.result, result, operators);
            if fused.lists.last() != Some(&number) {
                fused.lists.push(number);
                rank += 1.0;
                if list.is_narrow {
                    votes.best_narrow = votes.best_narrow.max(1.0 / (DAMPING + NARROW_LAG + rank));
                } else {
                    votes.broad += 1.0 / (DAMPING + rank);
                }
            }
        }
    }
    let score = |votes: &Votes| votes.broad + votes.best_narrow;
    scored.sort_by(|(a, _), (b, _)| score(b).total_cmp(&score(a)));
    scored.into_iter().map(|(_, fused)| fused).collect()
}

fn improve(kept: &mut SearchResult, other: &SearchResult, operators: &Operators) {
    if blemishes(&other.address) < blemishes(&kept.address) {
        kept.address = other.address.clone();
    }
    if kept.title.is_empty() {
        kept.title.clone_from(&other.title);
    }
    let worth = |result: &SearchResult| (operators.shows_phrases(result), result.content.len());
    if worth(other) > worth(kept) {
        kept.content.clone_from(&other.content);
    }
}

/// Worst first. Only a spelling that an engine gave is ever shown, since a made-up one may not exist.
fn blemishes(address: &Address) -> [bool; 3] {
    let url = address.url();
    [url.scheme() != "https", url.fragment().is_some(), url.host_str() != Some(address.site())]
}

#[cfg(test)]
mod tests {
    use super::super::result;
    use super::*;

    fn list(paths: &str) -> Vec<SearchResult> {
        paths.chars().map(|path| result(&format!("https://a.example/{path}"), &path.to_string())).collect()
    }

    fn fused(lists: &[&[SearchResult]]) -> Vec<Fused> {
        fuse(&lists.iter().map(|list| List::broad(list)).collect::<Vec<_>>(), &Operators::default())
    }

    fn order(fused: Vec<Fused>) -> String {
        fused.into_iter().map(|fused| fused.result.title).collect()
    }

    #[test]
    fn agreement_rises_and_repeats_within_a_list_count_once() {
        assert_eq!(order(fused(&[&list("abccc")])), "abc");
        assert_eq!(order(fused(&[&list("abc"), &list("xyc")])), "caxby");
        assert_eq!(fused(&[&list("a"), &list("b"), &list("a")])[0].lists, [0, 2]);
    }

    #[test]
    fn narrow_engines_start_lower_and_share_one_vote() {
        let (web, articles) = (list("abcdefg"), list("wg"));
        let narrow = List { results: &articles, is_narrow: true };
        assert_eq!(order(fuse(&[List::broad(&web), narrow, narrow], &Operators::default())), "gabcdewf");
    }

    #[test]
    fn a_snippet_with_the_quoted_phrase_is_kept_before_a_longer_one() {
        let [with, without] = ["green tea", "all about tea of any colour"]
            .map(|content| [SearchResult { content: content.into(), ..result("https://a.example/", "") }]);
        for lists in [[&with, &without], [&without, &with]] {
            let fused = fuse(&lists.map(|list| List::broad(list)), &Operators::parse("\"green tea\""));
            assert_eq!(fused[0].result.content, "green tea");
        }
    }

    #[test]
    fn the_cleanest_spelling_is_kept_in_any_order() {
        let mut spellings =
            ["http://a.example/p", "https://www.a.example/p", "https://a.example/p#x", "https://a.example/p"];
        for _ in 0..spellings.len() {
            spellings.rotate_left(1);
            let fused = fused(&[&spellings.map(|address| result(address, ""))]);
            assert_eq!((fused.len(), fused[0].result.address.as_str()), (1, "https://a.example/p"));
        }
    }
}
