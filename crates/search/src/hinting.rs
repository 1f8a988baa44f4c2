//! Decides on a hint. Nothing here is handed a private page.

use privet_model::query::Operators;
use privet_model::{Classification, SearchResult};
use privet_privacy::{Channel, Decision, HintInput};
use privet_profile::Result;
use privet_profile::rules::Rules;
use privet_profile::snapshot::PublicPart;

use crate::context::Context;
use crate::engines::Source;
use crate::ranking::{ClassifiedQuery, PUBLIC_EVIDENCE};

/// How many of the plain results are compared with the profile.
const MOST_RESULTS: usize = 30;

/// A meaning that the query rules out must not come back as its hint.
pub(crate) fn classify_admitted(query: &mut ClassifiedQuery, results: &[SearchResult]) -> Result<Vec<Classification>> {
    let operators = Operators::parse(&query.text);
    query.classify(results.iter().filter(|result| operators.admits(result)).take(MOST_RESULTS))
}

/// With no results, this is what a query that is only tried would lead to.
pub(crate) fn decide(
    context: &Context,
    (public, rules): (&PublicPart, &Rules),
    query: &ClassifiedQuery,
    source: Option<&Source>,
    results: &[Classification],
) -> Result<Decision> {
    let tree = context.profile.tree;
    let near = public.pages.near(tree, results.iter().chain([&query.classification]), PUBLIC_EVIDENCE);
    let spent = source.map(|source| context.ledger.spent(&source.observer())).transpose()?.unwrap_or_default();
    let input = HintInput {
        query_text: &query.text,
        query: &rules.as_answered(&query.text, &query.classification),
        results,
        pages: &context.profile.public_evidence(&near)?,
        shown: &spent.shown,
        spent: spent.count,
        channel: source.and_then(|source| source.settings.channel()).unwrap_or(Channel::Words),
        has_private_word: &|words| rules.secrets.has_private_word(words),
    };
    Ok(privet_privacy::decide(tree, &rules.marks, &public.topics, &context.config.settings().policy(), &input))
}
