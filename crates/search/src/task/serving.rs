//! A search between its stages and after them: it takes in replies, obeys commands, and publishes its state.

use std::sync::Arc;

use privet_outbound::{Failure, Purpose};
use privet_profile::{Error, Result, blocking};
use tokio::sync::{OwnedSemaphorePermit, mpsc, oneshot};

use super::Task;
use crate::arrange;
use crate::engines::Found;
use crate::requests::{Arrival, Request};
use crate::state::{Ranked, Reply, ResultPage, Setback};

/// What can be asked of a search once it has begun. One that sends brings a place among the searches under way.
pub(crate) enum Command {
    NextPage(OwnedSemaphorePermit),
    /// With the offered query as the user saw it.
    AcceptHint(String, OwnedSemaphorePermit),
    NextEngine(OwnedSemaphorePermit),
    /// Before something is sent for the search from outside its task.
    CheckRoute,
    RankAgain,
}

/// Each is answered once the state that it led to is published.
pub(crate) type Commands = mpsc::UnboundedReceiver<(Command, oneshot::Sender<Result<()>>)>;

impl Task {
    /// Until the search leaves the memory.
    pub(super) async fn serve(&mut self) {
        loop {
            while self.receive().await {}
            if self.place.take().is_some() {
                blocking(|| self.publish());
            }
            let Some(command) = self.commands.recv().await else { return };
            let starts_over = matches!(command.0, Command::NextEngine(_));
            blocking(|| self.obey(command));
            if starts_over && self.place.is_some() {
                self.first_page().await;
            }
        }
    }

    /// Takes in the next reply, and shows what there is while it waits. False when no request is under way.
    pub(super) async fn receive(&mut self) -> bool {
        if !self.requests.is_empty() && self.state.pages.iter().any(|page| page.ranked.is_none()) {
            blocking(|| self.publish());
        }
        let arrival = loop {
            tokio::select! {
                biased;
                arrival = self.requests.next() => break arrival,
                Some(command) = self.commands.recv() => blocking(|| self.obey(command)),
            }
        };
        arrival.map(|arrival| self.take_in(arrival)).is_some()
    }

    fn take_in(&mut self, Arrival { source, request, sent, outcome }: Arrival) {
        let has_hinted = sent.iter().any(|sent| sent.purpose == Purpose::HintedSearch);
        self.state.sent.extend(sent.into_iter().map(|outgoing| (source, outgoing)));
        let Some(page) = self.state.pages.last_mut() else { return };
        page.ranked = None;
        match (request, outcome) {
            (Request::Plain(_), outcome) => {
                page.replies[source] = outcome.map(Arc::new).map_or_else(Reply::Failed, Reply::Found)
            }
            (Request::Deeper(_), Ok(deeper)) => amend(&mut page.replies[source], |found| found.extend(deeper)),
            (Request::Deeper(_), Err(failure)) => note_failure(&mut page.replies[source], "further page", failure),
            (Request::Hinted(..), Ok(found)) => {
                let first = &mut self.state.pages[0];
                first.hinted.push((source, Arc::new(found)));
                first.hinted.sort_by_key(|(source, _)| *source);
                first.ranked = None;
            }
            (Request::Hinted(..), Err(failure)) => {
                self.state.setback = (!has_hinted).then_some(Setback::Withdrawn);
                note_failure(&mut page.replies[source], "hinted request", failure);
            }
        }
    }

    fn obey(&mut self, (command, answer): (Command, oneshot::Sender<Result<()>>)) {
        let outcome = match command {
            Command::NextPage(place) => self.next_page(place),
            Command::AcceptHint(offered, place) => self.accept_hint(&offered, place),
            Command::NextEngine(place) => self.next_engine(place),
            Command::CheckRoute => self.narrow_route(),
            Command::RankAgain => {
                self.state.pages.iter_mut().for_each(|page| page.ranked = None);
                Ok(())
            }
        };
        self.publish();
        let _ = answer.send(outcome);
    }

    /// Unless one is under way, or there is none.
    fn next_page(&mut self, place: OwnedSemaphorePermit) -> Result<()> {
        self.narrow_route()?;
        let further = self.state.further(&self.context, &self.query);
        if self.place.is_none() && !further.is_empty() {
            self.place = Some(place);
            self.state.pages.pop_if(|last| last.has_failed());
            self.open_page(further.into_iter().map(|(source, next)| (source, Some(next))).collect(), None);
        }
        Ok(())
    }

    /// Its results join the first page, beside the failure of the engine before.
    fn next_engine(&mut self, place: OwnedSemaphorePermit) -> Result<()> {
        self.narrow_route()?;
        let source = self.state.next_engine(&self.context, &self.query);
        let source = source.ok_or_else(|| Error::invalid("there is no other engine to ask, so nothing was sent"))?;
        self.state.route.turn_to(source);
        self.state.pages.truncate(1);
        self.state.pages[0].replies[source] = Reply::Awaited;
        self.requests.send(source, Request::Plain(None), self.state.row);
        self.place = Some(place);
        Ok(())
    }

    /// The hint is worked out again, and leaves only if it is still the one that was offered.
    fn accept_hint(&mut self, offered: &str, place: OwnedSemaphorePermit) -> Result<()> {
        let gone = || Error::invalid("this hint is no longer on offer, so nothing was sent");
        let cleared = self.cleared.take_if(|_| self.place.is_none()).ok_or_else(gone)?;
        self.hint(cleared, Some(offered));
        self.place = Some(place).filter(|_| !self.requests.is_empty());
        if self.place.is_some() { Ok(()) } else { Err(gone()) }
    }

    /// Ranks the pages that wait for it, with the whole profile, and shows the state to those who wait for that.
    pub(super) fn publish(&mut self) {
        let rules = self.context.profile.rules();
        let mut is_stale = !Arc::ptr_eq(&rules, &std::mem::replace(&mut self.state.rules, rules.clone()));
        // A new mark or private word takes its hint off the screen.
        if let Some(cleared) = self.cleared.take_if(|_| is_stale) {
            self.hint(cleared, None);
        }
        for at in 0..self.state.pages.len() {
            is_stale |= self.state.pages[at].ranked.is_none();
            if is_stale {
                self.state.pages[at].ranked = Some(self.rank(at).into());
            }
        }
        (self.state.revision, self.state.is_running) = (self.state.revision + 1, self.place.is_some());
        self.published.send_replace(Arc::new(self.state.clone()));
    }

    fn rank(&mut self, page: usize) -> Vec<Ranked> {
        let earlier = self.state.pages[..page].iter().flat_map(ResultPage::ranked).map(|it| it.result.address.key());
        let merged = arrange::merge(&self.query, &self.state.pages[page], earlier.collect());
        if !self.query.is_personal() || merged.is_empty() {
            return merged;
        }
        let personalized =
            arrange::personalize(&self.context, &self.query, self.classified.as_mut(), merged.clone(), page == 0);
        let (ranked, is_busy) = self.report(personalized).unwrap_or((merged, false));
        // A later reply may find the room that an earlier one lacked.
        self.state.setback.take_if(|setback| matches!(setback, Setback::Busy));
        self.state.setback = self.state.setback.or(is_busy.then_some(Setback::Busy));
        ranked
    }
}

fn amend(reply: &mut Reply, change: impl FnOnce(&mut Found)) {
    if let Reply::Found(found) = reply {
        change(Arc::make_mut(found));
    }
}

fn note_failure(reply: &mut Reply, part: &str, failure: Failure) {
    amend(reply, |found| found.upstream_failures.push((part.into(), failure.message)));
}
