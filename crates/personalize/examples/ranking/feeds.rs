//! "You might like" for the real readers. The links of ten of a reader's searches together make one feed.

use std::rc::Rc;

use privet_personalize::recommend::{Prospect, Selection, Subject};
use privet_personalize::rerank::{History, Ranker};

use crate::Folds;
use crate::cases::{Case, Set};
use crate::measure::mean;

const SEARCHES_A_FEED: usize = 10;
const LISTED: usize = 10;

pub fn print(folds: &Folds, readers: &Set) {
    let by_reader = readers.cases.chunk_by(|one, other| Rc::ptr_eq(&one.history, &other.history));
    let feeds = by_reader.flat_map(|cases| cases.chunks_exact(SEARCHES_A_FEED));
    let judged: Vec<_> = feeds.map(|feed| precisions(folds, feed)).collect();
    let [chance, plain, varied] = [0, 1, 2].map(|column| mean(judged.iter().map(|each| each[column])));
    println!("\n| Feeds | By chance | By score alone | Varied |\n|--:|--:|--:|--:|");
    println!("| {} | {chance:.3} | {plain:.3} | {varied:.3} |", judged.len());
}

/// The share of links that the reader went on to share: of all, of the ten with the best scores, and of the list.
fn precisions(folds: &Folds, feed: &[Case]) -> [f32; 3] {
    let Case { fold, history, .. } = &feed[0];
    let ranker = Ranker { usage: &folds.usages[*fold], space: &folds.spaces[*fold], model: &folds.models[*fold] };
    let links: Vec<_> = feed.iter().flat_map(|case| &case.results).collect();
    let grades: Vec<_> = feed.iter().flat_map(|case| case.grades.iter().copied()).collect();
    let embeddings = folds.encoder.all(links.iter().map(|link| link.title.clone()));
    let pages: Vec<_> = links.iter().map(|link| &link.address).zip(&embeddings).collect();
    let Ok(long_term) = history.long_term();
    let prospects =
        pages.iter().zip(ranker.appeal(&long_term, &pages)).map(|((address, embedding), appeal)| Prospect {
            subject: Subject { embedding, site: address.site() },
            score: appeal.score,
            bonus: 0.0,
            age_in_days: 0.0,
        });
    let prospects: Vec<_> = prospects.collect();
    let precision = |is_varied: bool| {
        let mut selection = Selection::new(&prospects, &[], |_| true);
        let listed = std::iter::from_fn(|| {
            let (best, _) = selection.take_best()?;
            if is_varied {
                selection.list(best);
            }
            Some(grades[best])
        });
        mean(listed.take(LISTED))
    };
    [mean(grades.iter().copied()), precision(false), precision(true)]
}
