//! What a search leaves in the profile: its query, unless it is to leave no trace.

use std::sync::Arc;

use privet_model::{PageId, Visit};
use privet_profile::Result;
use privet_profile::ledger::Trace;
use privet_store::TextWanted;

use super::Task;
use crate::context::Context;
use crate::route::Hold;

impl Task {
    /// As soon as its route allows. Even while learning is paused it has a row, for the ledger's sake, but no visit.
    pub(super) fn store_query(&mut self) -> Result<()> {
        let (Context { config, learner, profile, .. }, route) = (&*self.context, self.state.route);
        let may_store = config.settings().privacy.store_private || !route.is_private();
        let is_traced = self.query.is_personal() && !self.query.no_trace && route.hold != Some(Hold::Ask) && may_store;
        if is_traced && self.state.row.is_none() {
            let (lessons, _) = learner.store_visits(vec![Visit::new(self.query.address(), profile.now())])?;
            let row = lessons.first().and_then(|lesson| lesson.page());
            self.state.row = Some(row.map_or_else(|| learner.mention(&self.query.address(), "", ""), Ok)?);
        }
        Ok(())
    }

    /// Saves the classifier from reading the query's row again.
    pub(super) fn keep_classification(&self) -> Result<()> {
        let profile = &self.context.profile;
        let is_pending = |row: &PageId| profile.pages().get(*row).is_some_and(|query| query.facts.pending);
        let Some((row, query)) = self.state.row.filter(is_pending).zip(self.classified.as_ref()) else { return Ok(()) };
        let stored = profile.store.pages(&[row], TextWanted::ALL)?;
        // One with a text was given away by a result, which has to be read too.
        let classified = stored.iter().filter(|row| row.text.is_empty()).map(|row| (row, &query.classification));
        self.context.backlog.keep(&query.classifier, &classified.collect::<Vec<_>>())
    }

    /// A query that was stored as harmless is erased again, for someone who stores nothing private. Call it after the
    /// last request, whose ledger entry names the row.
    pub(super) fn erase_if_unwanted(&mut self) {
        let context = &self.context;
        let is_unwanted = self.state.route.is_private() && !context.config.settings().privacy.store_private;
        if self.state.row.take_if(|_| is_unwanted).is_some() {
            self.published.send_modify(|state| Arc::make_mut(state).is_erasing = true);
            let erased = context.eraser.erase_query(&self.query.address());
            let listed =
                self.state.sent.iter().try_for_each(|(_, sent)| context.ledger.record(sent, Trace::InMemory).map(drop));
            context.upkeep.report_trouble("private query", erased.and(listed).err().map(|error| error.to_string()));
        }
    }
}
