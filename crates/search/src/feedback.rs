//! What the user's handling of results teaches.

use jiff::Timestamp;
use privet_model::{Address, SearchResult, Visit};
use privet_profile::clicks::Hidden;
use privet_profile::{Error, Result, blocking};
use serde::Deserialize;
use ts_rs::TS;

use crate::asker::Asker;
use crate::context::Context;
use crate::searches::{Search, Searches};
use crate::state::{Ranked, State};
use crate::task::Command;

#[derive(Deserialize, TS)]
pub struct ResultChoice {
    /// Of the search.
    id: String,
    url: String,
}

#[derive(Deserialize, TS)]
pub struct Rejection {
    id: String,
    url: String,
    /// False takes it back.
    rejected: bool,
}

impl Searches {
    pub fn open_result(&self, choice: ResultChoice) -> Result<()> {
        // A search that has left the memory may have been private.
        let Ok(search) = self.find(&choice.id, Asker::Owner) else {
            return self.context.clicks.note(&Address::parse(&choice.url)?, Hidden::NoTrace);
        };
        self.learn_click(&search, &search.state(), &choice.url)
    }

    pub(crate) fn learn_click(&self, search: &Search, state: &State, url: &str) -> Result<()> {
        let Context { profile, learner, clicks, .. } = &*self.context;
        let Ranked { result, lifted_by_private, .. } = shown(state, url)?;
        let Some(query) = state.row else { return clicks.note(&result.address, Hidden::NoTrace) };
        let private = state.route.is_private() || *lifted_by_private;
        if private {
            clicks.note(&result.address, Hidden::Private)?;
        }
        let visit = Visit { referrer: Some(search.query.address()), private, ..visit_to(result, profile.now()) };
        let learned = learner.learn(vec![visit])?[0].page();
        let rejected = profile.store.rejected_for(query)?;
        let rejected = learned.filter(|page| rejected.iter().any(|(rejected, _)| rejected == page));
        rejected.map_or(Ok(()), |page| learner.set_rejected(query, page, false))
    }

    /// "Not what I meant": takes back the clicks on it for this query, and moves it and its like down.
    pub async fn reject_result(&self, rejection: Rejection) -> Result<()> {
        let search = self.find(&rejection.id, Asker::Owner)?;
        let (state, Context { profile, learner, .. }) = (search.state(), &*self.context);
        let Ranked { result, fingerprint, .. } = shown(&state, &rejection.url)?;
        let query = state.row.ok_or_else(|| Error::invalid("this search leaves no trace, so it teaches nothing"))?;
        blocking(|| {
            let page = if rejection.rejected {
                check_storable(&self.context, result)?;
                Some(learner.mention(&result.address, &result.title, &result.content)?)
            } else {
                profile.store.page_id(*fingerprint)?
            };
            page.map_or(Ok(()), |page| learner.set_rejected(query, page, rejection.rejected))
        })?;
        search.ask(Command::RankAgain).await
    }
}

fn shown<'a>(state: &'a State, url: &str) -> Result<&'a Ranked> {
    let found = state.ranked().find(|ranked| ranked.result.address.as_str() == url);
    found.ok_or_else(|| Error::NotFound("this search has no such result".into()))
}

fn visit_to(result: &SearchResult, time: Timestamp) -> Visit {
    Visit { title: result.title.clone(), text: result.content.clone(), ..Visit::new(result.address.clone(), time) }
}

fn check_storable(context: &Context, result: &SearchResult) -> Result<()> {
    if !context.profile.rules().may_learn_from(&result.address, context.profile.now()) {
        return Err(Error::invalid("this teaches nothing: learning is paused, or this site is never learned from"));
    }
    if !context.config.settings().privacy.store_private
        && !context.learner.private_among(&[visit_to(result, context.profile.now())])?.is_empty()
    {
        return Err(Error::invalid("this teaches nothing: the result is private, and you store no private pages"));
    }
    Ok(())
}
