//! What the calendar shows: reminders from pages that the user cared about, recommendations, and changed pages.

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use privet_model::{Address, Classification, NEUTRAL_INTEREST, PageId, Site, TopicId};
use privet_pages::events::to_icalendar;
use privet_personalize::interest::CLOSE_INTEREST;
use privet_profile::excerpts::JudgedExcerpt;
use privet_profile::{Profile, Result};
use privet_store::calendar::StoredEvent;
use privet_store::{Excerpt, StoredVisit, TextWanted};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::repeats::{Mention, is_repeat, without_repeats};
use super::{Event, Events, Piece, day_of};

const MOST_EVENTS: u32 = 2_000;
const MOST_CHANGES: u32 = 100;
const MOST_VISITS: u32 = 50;
/// A page with more events is a list, and reading it shows no interest in each of them.
const FEW_EVENTS: usize = 3;

#[derive(Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct CalendarRequest {
    pub show_private: bool,
    /// Only this topic and those below it.
    pub topic: Option<String>,
    pub site: Option<Site>,
    /// For the export: this event alone.
    pub event: Option<i64>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct Calendar {
    /// Soonest first.
    pub events: Vec<CalendarEvent>,
    /// Newest first.
    pub changes: Vec<ChangedPage>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    Reminder,
    Recommended,
    /// Found, with no sign that the user would care.
    Other,
}

#[derive(Serialize, Deserialize, TS)]
pub struct CalendarEvent {
    pub id: i64,
    pub kind: EventKind,
    pub why: String,
    /// Its `link` is always set: to the event's own page, or the one that announces it.
    pub event: Event,
    /// The address of the page that announces it.
    pub page: String,
    pub site: String,
    pub topic: Option<String>,
    pub private: bool,
}

#[derive(Serialize, Deserialize, TS)]
pub struct ChangedPage {
    pub id: i64,
    pub url: String,
    pub title: String,
    #[ts(type = "string")]
    pub time: Timestamp,
    pub why: String,
    pub passages: Vec<Vec<Piece>>,
    pub private: bool,
}

struct Scope<'a> {
    request: &'a CalendarRequest,
    topic: Option<TopicId>,
}

impl Events {
    pub fn export(&self, request: CalendarRequest) -> Result<String> {
        let mut events = self.upcoming(&Scope::of(&self.profile, &request)?)?;
        events.retain(|mention| request.event.is_none_or(|id| id == mention.shown.id));
        Ok(to_icalendar(events.iter().map(|mention| (mention.uid(), &mention.shown.event)), self.profile.now()))
    }

    pub fn calendar(&self, request: &CalendarRequest) -> Result<Calendar> {
        let scope = Scope::of(&self.profile, request)?;
        let events = self.upcoming(&scope)?.into_iter().map(|mention| mention.shown).collect();
        Ok(Calendar { events, changes: self.changes(&scope)? })
    }

    /// The topic of an item's own words, or else of its page; `None` if the item is out of scope.
    fn topic_within(
        &self,
        scope: &Scope,
        classification: &Classification,
        page: Option<PageId>,
    ) -> Option<Option<TopicId>> {
        let of_page = page.and_then(|page| Some(self.profile.pages().get(page)?.topics.first()?.topic));
        let topic = classification.topics.first().map(|best| best.topic).or(of_page);
        scope
            .topic
            .is_none_or(|wanted| topic.is_some_and(|topic| self.profile.tree.is_under(topic, wanted)))
            .then_some(topic)
    }

    fn upcoming(&self, scope: &Scope) -> Result<Vec<Mention>> {
        let (now, show_private) = (self.profile.now(), scope.request.show_private);
        let stored = self.profile.store.events_from(day_of(now), MOST_EVENTS)?.into_iter();
        let stored = stored.filter_map(|stored| Some((Address::parse(&stored.url).ok()?, stored)));
        let stored: Vec<_> =
            stored.filter(|(address, stored)| scope.has_site_of(address) && !is_over(&stored.event, now)).collect();
        let visits = self.visits_behind(stored.iter().map(|(_, stored)| stored))?;
        let excerpts =
            stored.iter().map(|(address, stored)| Excerpt::event(address, &stored.event, &stored.page_title));
        let judgements = self.excerpts.judge(&excerpts.collect::<Vec<_>>());
        let asked: Vec<_> = stored
            .iter()
            .zip(&judgements)
            .map(|((address, stored), judged)| {
                (stored.event.link.as_ref().unwrap_or(address), &judged.classification.embedding)
            })
            .collect();
        let predictions = self.recommendations.predicted_interest(&asked, show_private)?;

        let mut on_page = HashMap::<_, usize>::new();
        stored.iter().for_each(|(_, stored)| *on_page.entry((&stored.url, stored.finder)).or_default() += 1);
        let dismissed = stored.iter().filter(|(_, stored)| stored.dismissed);
        let dismissed: Vec<_> = dismissed.map(|(address, stored)| (linked(address, stored), address.site())).collect();
        let mut events = Vec::new();
        for (((address, stored), judged), prediction) in stored.iter().zip(judgements).zip(predictions) {
            let visits = stored.source.and_then(|page| visits.get(&page)).map_or(&[][..], Vec::as_slice);
            let private = self.is_private_event(stored, &judged, visits);
            let Some(topic) = self.topic_within(scope, &judged.classification, stored.source) else { continue };
            let event = linked(address, stored);
            let is_dismissed = dismissed.iter().any(|(gone, site)| is_repeat((gone, site), (&event, address.site())));
            if (private && !show_private) || is_dismissed {
                continue;
            }
            let shown_visits =
                visits.iter().filter(|visit| show_private || !self.profile.pages().is_private_visit(visit));
            let care = care(
                &shown_visits.map(|visit| visit.interest).collect::<Vec<_>>(),
                on_page[&(&stored.url, stored.finder)],
            );
            let (kind, why) = match (care, prediction) {
                (Some(why), _) => (EventKind::Reminder, why.into()),
                (None, Some((_, why))) => (EventKind::Recommended, why),
                _ if stored.finder.visit.is_some() => (EventKind::Other, "On a page that you opened".into()),
                _ => (EventKind::Other, "On a site that you watch".into()),
            };
            let topic = topic.map(|topic| self.profile.tree[topic].path.clone());
            let shown = CalendarEvent {
                id: stored.id,
                kind,
                why,
                event,
                page: stored.url.clone(),
                site: address.site().into(),
                topic,
                private,
            };
            events.push(Mention::new(shown, stored));
        }
        Ok(without_repeats(events))
    }

    /// The latest visits to each announcing page. Those pages and their queries have their topics afterwards.
    fn visits_behind<'a>(
        &self,
        events: impl Iterator<Item = &'a StoredEvent>,
    ) -> Result<HashMap<PageId, Vec<StoredVisit>>> {
        let mut visits = HashMap::new();
        for page in events.flat_map(|stored| [Some(stored.finder.page), stored.source]).flatten() {
            if let std::collections::hash_map::Entry::Vacant(slot) = visits.entry(page) {
                slot.insert(self.profile.store.visits_to(page, MOST_VISITS)?);
            }
        }
        let queries = visits.values().flatten().filter_map(|visit| visit.query.or(visit.version));
        self.backlog.classify_now(&queries.chain(visits.keys().copied()).collect::<Vec<_>>())?;
        Ok(visits)
    }

    fn is_private_event(&self, stored: &StoredEvent, judged: &JudgedExcerpt, visits: &[StoredVisit]) -> bool {
        let pages = self.profile.pages();
        let is_private_visit =
            |time| visits.iter().find(|visit| visit.time == time).is_some_and(|visit| pages.is_private_visit(visit));
        judged.private
            || pages.hides(stored.finder.page)
            || stored.source.is_some_and(|page| pages.hides(page))
            || stored.finder.visit.is_some_and(is_private_visit)
    }

    fn changes(&self, scope: &Scope) -> Result<Vec<ChangedPage>> {
        let stored = self.profile.store.page_changes(MOST_CHANGES)?;
        let ids: Vec<_> = stored.iter().flat_map(|change| [change.page, change.site]).collect();
        self.backlog.classify_now(&ids)?;
        let pages: HashMap<_, _> =
            self.profile.store.pages(&ids, TextWanted::NONE)?.into_iter().map(|page| (page.id, page)).collect();
        let placed = stored.into_iter().filter_map(|change| {
            let page = pages.get(&change.page)?;
            Some((Address::parse(&page.url).ok().filter(|address| scope.has_site_of(address))?, &page.title, change))
        });
        let placed: Vec<_> = placed.collect();
        let passages = placed.iter().flat_map(|(address, _, change)| {
            change.passages.iter().map(move |passage| Excerpt::change(address, passage))
        });
        let mut judgements = self.excerpts.judge(&passages.collect::<Vec<_>>()).into_iter();
        let shown = placed.into_iter().filter_map(|(address, title, change)| {
            let says_private =
                judgements.by_ref().take(change.passages.len()).filter(|judged| judged.private).count() > 0;
            let private =
                says_private || [change.page, change.site].iter().any(|&page| self.profile.pages().hides(page));
            self.topic_within(scope, &Classification::default(), Some(change.page))
                .filter(|_| scope.request.show_private || !private)?;
            let why = if change.page == change.site {
                "You watch this page"
            } else {
                "You cared about this page, and watch its site"
            };
            let title = if title.is_empty() { address.to_string() } else { title.clone() };
            Some(ChangedPage {
                id: change.id,
                url: address.into(),
                title,
                time: change.time,
                why: why.into(),
                passages: change.passages,
                private,
            })
        });
        Ok(shown.collect())
    }
}

impl<'a> Scope<'a> {
    fn of(profile: &Profile, request: &'a CalendarRequest) -> Result<Self> {
        Ok(Self { request, topic: request.topic.as_ref().map(|topic| profile.find_topic(topic)).transpose()? })
    }

    fn has_site_of(&self, address: &Address) -> bool {
        self.request.site.as_ref().is_none_or(|site| site.covers(address.site()))
    }
}

fn linked(address: &Address, stored: &StoredEvent) -> Event {
    Event { link: stored.event.link.clone().or(Some(address.clone())), ..stored.event.clone() }
}

/// Why the events of a page are reminders, from the interest of each visit to it.
fn care(interests: &[f32], events_on_page: usize) -> Option<&'static str> {
    let read = interests.iter().filter(|&&interest| interest >= NEUTRAL_INTEREST).count();
    match read {
        _ if interests.iter().any(|&interest| interest >= CLOSE_INTEREST) => {
            Some("You read its page closely, or kept it")
        }
        2.. => Some("You came back to its page"),
        1 if events_on_page <= FEW_EVENTS => Some("You read its page"),
        _ => None,
    }
}

/// An event with no known end stays until its day is over.
fn is_over(event: &Event, now: Timestamp) -> bool {
    let local = |end: super::When| TimeZone::system().to_timestamp(end.date.to_datetime(end.time?)).ok();
    event.end.and_then(|end| end.instant().or_else(|| local(end))).is_some_and(|end| end < now)
}
