//! A query that looks harmless, such as a drug's name, and that its results show to be private.

use privet_classify::Priority;
use privet_model::text::clip;
use privet_model::{Address, Classification, Fingerprint, SearchResult};
use privet_personalize::rerank::gist;
use privet_privacy::{RESULTS_READ, give_query_away};
use privet_store::{Judge, TextWanted, Tombstone};

use super::Session;
use super::route::{self, Plain};
use super::session::Sheet;
use crate::{Privet, Result, ledger};

/// Of a result's title, and of its snippet.
const MOST_BYTES: usize = 1024;

/// Makes the search private if these plain results give it away, and its query from now on. `is_wanted_anyway` says that
/// the results are to be encoded in any case. If not, they are only when their words raise a suspicion.
pub(super) fn judge(
    privet: &Privet,
    session: &Session,
    results: &[SearchResult],
    is_wanted_anyway: bool,
) -> Result<()> {
    let (classifier, rules, query) = (privet.required_classifier()?, privet.rules(), session.address());
    let judge = rules.secrets.withholder(Some(&classifier));
    let results = &results[..results.len().min(RESULTS_READ)];
    let gist = |result: &SearchResult| gist(&session.query, result);
    let is_suspect = |result: &SearchResult| {
        rules.may_name_secret(&classifier, &gist(result)) || judge.withholds(&query, "", &whole(result), None)
    };
    if !is_wanted_anyway && !give_query_away(results, is_suspect) {
        return Ok(());
    }
    let telling_words = |(result, classification): (&SearchResult, Classification)| match rules.hides(
        &judge,
        &query,
        "",
        "",
        &classification,
    ) {
        true => Some(gist(result)),
        false => {
            Some(whole(result)).filter(|words| judge.withholds(&query, "", words, Some(&classification.embedding)))
        }
    };
    let classifications = session.memo.read(&classifier, &session.query, results.iter());
    let witnesses: Vec<_> = results.iter().zip(classifications).map(telling_words).collect();
    let witness = witnesses.iter().flatten().next().filter(|_| give_query_away(&witnesses, Option::is_some));
    let Some(witness) = witness else { return Ok(()) };
    session.route.lock().plain = Some(Plain::PrivateQuery);
    if let Some(row) = session.route().row {
        privet.store.give_away(row, witness)?;
        privet.catalog.refresh(&privet.store, &[row])?;
        privet.classify_now(&[row])?;
    }
    route::narrow(privet, session)
}

/// For a search whose deciding engine found nothing on the web.
pub(super) fn judge_by_any_engine(privet: &Privet, session: &Session) -> Result<()> {
    let sheet = session.state.lock().sheets.first().cloned().unwrap_or_default();
    let source = (0..sheet.replies.len()).find(|&source| session.has_web_results(&sheet, source));
    source.map_or(Ok(()), |source| judge(privet, session, sheet.replies[source].results(), false))
}

impl Session {
    pub(super) fn has_web_results(&self, sheet: &Sheet, source: usize) -> bool {
        self.sources[source].remote().is_some() && !sheet.replies[source].results().is_empty()
    }
}

/// Unlike its gist, it has all that a private site or word could be found in.
fn whole(result: &SearchResult) -> String {
    format!("{} {} {}", result.address.site(), clip(&result.title, MOST_BYTES), clip(&result.content, MOST_BYTES))
}

/// The query was stored as harmless, for someone who stores nothing private.
pub(super) fn is_unwanted(privet: &Privet, session: &Session) -> bool {
    let route = session.route();
    route.row.is_some() && route.is_private() && !privet.settings().privacy.store_private
}

/// Call it after the search's last request, whose ledger entry names the row.
pub(super) fn erase(privet: &Privet, session: &Session) -> Result<()> {
    session.route.lock().row = None;
    session.state.lock().is_erasing = true;
    let (key, query) = (privet.store.tombstone_key()?, Fingerprint::of(&session.address()));
    let tombstone = |now| Tombstone::page(key, query, now).kept_here();
    let erased = privet.replace_history(|now| Ok(privet.store.forget_unasked(&[tombstone(now)], now)?));
    let mut state = session.state.lock();
    state.is_erasing = false;
    state.sent.iter().for_each(|(_, outgoing)| privet.untraced.add(ledger::row(outgoing, None)));
    erased.map(drop)
}

impl Privet {
    /// By the results of an earlier search, and under the rules of today.
    pub(super) fn was_given_away(&self, judge: &dyn Judge, query: &Address) -> Result<bool> {
        let row = self.store.page_id(Fingerprint::of(query))?;
        let witness = self.store.pages(row.as_slice(), TextWanted::ALL)?.pop().filter(|query| !query.text.is_empty());
        let Some(witness) = witness else { return Ok(false) };
        let classification = self.required_classifier()?.classify(&[&witness.text], Priority::Now).remove(0);
        Ok(self.rules().hides(judge, query, "", &witness.text, &classification))
    }
}
