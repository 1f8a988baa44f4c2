//! A query that looks harmless, such as a drug's name, and that its results show to be private.

use privet_model::text::clip;
use privet_model::{Address, Classification, SearchResult};
use privet_personalize::rerank::gist;
use privet_privacy::{RESULTS_READ, give_query_away};
use privet_profile::Result;
use privet_profile::rules::Rules;

use crate::ranking::ClassifiedQuery;

/// Of a result's title, and of its snippet.
const MOST_BYTES: usize = 1024;

/// The words of a result that shows the query to be private, if these plain results give it away. They are encoded
/// only when their words raise a suspicion. The history has no part in it, since the route follows from it.
pub(crate) fn telling_words(
    rules: &Rules,
    query: &mut ClassifiedQuery,
    results: &[SearchResult],
) -> Result<Option<String>> {
    let (screen, address) = (rules.screen(Some(&query.classifier)), Address::of_search(&query.text));
    let results = &results[..results.len().min(RESULTS_READ)];
    let is_suspect = |result: &SearchResult| {
        rules.may_name_secret(&query.classifier, &gist(&query.text, result))
            || screen.may_withhold(&address, &whole(result))
    };
    if !give_query_away(results, is_suspect) {
        return Ok(None);
    }
    let classifications = query.classify(results.iter())?;
    let telling = |(result, classification): (&SearchResult, Classification)| {
        let is_private = |words: &str| screen.judge(&address, "", words, &classification).is_private();
        if is_private("") {
            Some(gist(&query.text, result))
        } else {
            Some(whole(result)).filter(|words| is_private(words))
        }
    };
    let told: Vec<_> = results.iter().zip(classifications).map(telling).collect();
    Ok(told.iter().flatten().next().filter(|_| give_query_away(&told, Option::is_some)).cloned())
}

/// Unlike its gist, it has all that a private site or word could be found in.
fn whole(result: &SearchResult) -> String {
    format!("{} {} {}", result.address.site(), clip(&result.title, MOST_BYTES), clip(&result.content, MOST_BYTES))
}
