//! Hands a search to the ranking model, encodes the results that it asks for, and puts its reasons into words.

use std::collections::HashMap;
use std::sync::Arc;

use privet_classify::{Classifier, Priority};
use privet_model::{Classification, PageId, SearchResult, Site};
use privet_personalize::ambiguity::Ambiguity;
use privet_personalize::rerank::{Placed, Reason, Search, gist};
use privet_profile::evidence::{Evidence, ranker};
use privet_profile::snapshot::Snapshot;
use privet_profile::{Profile, Result};
use privet_store::TextWanted;

use crate::context::Context;

/// Results beyond these are not encoded, and follow the others in the engines' order.
const MOST_PLAIN: usize = 50;
const MOST_HINTED: usize = 10;
/// How many read pages the decision on a hint looks at.
pub(crate) const PUBLIC_EVIDENCE: usize = 700;

/// A query that the classifier has read, with those of its results that it has read so far.
pub(crate) struct ClassifiedQuery {
    pub classifier: Arc<Classifier>,
    pub text: String,
    pub classification: Classification,
    /// The decision to personalize. Until it is made, each list is judged by its own first results.
    pub ambiguity: Option<Ambiguity>,
    /// By their gists.
    results: HashMap<String, Classification>,
}

impl ClassifiedQuery {
    pub fn new(classifier: Arc<Classifier>, text: String) -> Result<Self> {
        let classification = classifier.classify(&[&text], Priority::Now)?.remove(0);
        Ok(Self { classifier, text, classification, ambiguity: None, results: HashMap::new() })
    }

    /// Each result is encoded once in a search.
    pub fn classify<'a>(&mut self, results: impl Iterator<Item = &'a SearchResult>) -> Result<Vec<Classification>> {
        let gists: Vec<_> = results.map(|result| gist(&self.text, result)).collect();
        let new: Vec<_> = gists.iter().map(String::as_str).filter(|gist| !self.results.contains_key(*gist)).collect();
        let classifications = self.classifier.classify(&new, Priority::Now)?;
        self.results.extend(new.into_iter().map(String::from).zip(classifications));
        Ok(gists.iter().map(|gist| self.results[gist].clone()).collect())
    }
}

/// Every result once, best first. Each comes with whether only the hint fetched it.
pub(crate) fn order(
    context: &Context,
    snapshot: &Snapshot,
    query: &mut ClassifiedQuery,
    results: &[(&SearchResult, bool)],
    rejected: &[PageId],
) -> Result<Vec<Placed>> {
    let of_kind = |hinted| (0..results.len()).filter(move |&index| results[index].1 == hinted);
    let weighed: Vec<_> = of_kind(false).take(MOST_PLAIN).chain(of_kind(true).take(MOST_HINTED)).collect();
    let chosen: Vec<_> = weighed.iter().map(|&index| results[index].0).collect();
    let evidence = Evidence { profile: &context.profile, snapshot };
    let search = Search {
        query: &query.text.clone(),
        embedding: &query.classification.embedding.clone(),
        ambiguity: query.ambiguity.unwrap_or_else(|| Ambiguity::of(&query.text, chosen.iter().copied())),
        results: &chosen,
        rejected: &evidence.known(rejected)?,
    };
    let encode = || Ok(query.classify(chosen.iter().copied())?.into_iter().map(|result| result.embedding).collect());
    let placed = ranker(context.config.settings().encoder).rank(&search, &evidence, encode)?;
    let placed = placed.into_iter().map(|placed| Placed { index: weighed[placed.index], ..placed });
    let rest = (0..results.len()).filter(|index| !weighed.contains(index));
    Ok(placed.chain(rest.map(|index| Placed { index, reason: None, lifted_by_private: false })).collect())
}

/// What the user is told. A page that has become private since is not named.
pub(crate) fn explain(profile: &Profile, reason: Reason, result: &SearchResult) -> Result<String> {
    let like = |page: PageId, when: &str| -> Result<String> {
        let is_cleared = profile.pages().get(page).is_some_and(|page| page.is_cleared());
        let read = profile.store.pages(&[page], TextWanted::NONE)?.pop().filter(|_| is_cleared);
        Ok(match read.filter(|read| !read.title.is_empty()) {
            Some(read) if read.url == result.address.as_str() => format!("You {when} this"),
            Some(read) => format!("Like “{}”, which you {when}", read.title),
            None => format!("Like a page that you {when}"),
        })
    };
    Ok(match reason {
        Reason::OpenedOften => "You open this page often".into(),
        Reason::Site => format!("You read {}", Site::registrable(result.address.site())),
        Reason::Like(page) => like(page, "have read")?,
        Reason::LikeRecent(page) => like(page, "just read")?,
        Reason::JustOpened => "You just read this".into(),
        Reason::UsualSubjects => "On your usual subjects".into(),
        Reason::QueryWords => "Has more of your words".into(),
    })
}
