//! Why a result rose.

use std::mem::discriminant;

use privet_model::PageId;

use super::Placed;
use super::signals::{Row, Signal};

/// One kind of reason is given for no more results than this. The rest would only repeat it.
const MOST_OF_A_KIND: usize = 2;

/// A page that it names is never private.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    OpenedOften,
    /// The person reads the result's site.
    Site,
    /// It is like this page from the history.
    Like(PageId),
    /// It is like this page from the present sitting.
    LikeRecent(PageId),
    /// It was opened in the present sitting.
    JustOpened,
    /// It is on the person's usual subjects, though like no one page.
    UsualSubjects,
    /// The person is searching again, and it has more of the query's words.
    QueryWords,
}

/// The kind of evidence that gives `row` most of its lead over the `passed` ones.
pub(super) fn strongest(weights: &[(Signal, f32)], row: &Row, passed: &[&Row]) -> Option<Reason> {
    let mut leads: Vec<(Option<Reason>, f32)> = Vec::new();
    for &(signal, weight) in weights.iter().filter(|(signal, _)| row[*signal] > 0.0) {
        let reason = match signal {
            Signal::Returns => Some(Reason::OpenedOften),
            Signal::Host | Signal::Domain | Signal::TaskHost => Some(Reason::Site),
            Signal::Kindred | Signal::Nearest | Signal::SharedWords => row.nearest.map(Reason::Like),
            Signal::Taste | Signal::Breadth => Some(row.nearest.map_or(Reason::UsualSubjects, Reason::Like)),
            Signal::SittingWords | Signal::SittingMeaning => row.nearest_recent.map(Reason::LikeRecent),
            Signal::TaskFirst => None,
            Signal::TaskPage => Some(Reason::JustOpened),
            Signal::TaskCoverage | Signal::TaskTitle => Some(Reason::QueryWords),
        };
        // A page from the sitting is the better explanation, whichever signal found it.
        let reason = match (reason, row.nearest_recent) {
            (Some(Reason::Like(page)), Some(recent)) if page == recent => Some(Reason::LikeRecent(page)),
            _ => reason,
        };
        let others = passed.iter().map(|other| other[signal]).sum::<f32>() / passed.len().max(1) as f32;
        let lead = weight * (row[signal] - others);
        match leads.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, sum)) => *sum += lead,
            None => leads.push((reason, lead)),
        }
    }
    leads.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, lead)| *lead > 0.0)?.0
}

pub(super) fn thin_out(placed: &mut [Placed]) {
    let mut given: Vec<Reason> = Vec::new();
    for placed in placed {
        placed.reason.take_if(|reason| {
            let names_page_again = matches!(reason, Reason::Like(_) | Reason::LikeRecent(_)) && given.contains(reason);
            let of_kind = given.iter().filter(|other| discriminant(*other) == discriminant(reason));
            names_page_again || of_kind.count() >= MOST_OF_A_KIND
        });
        given.extend(placed.reason);
    }
}
