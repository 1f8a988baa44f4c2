//! Next pages, and pages that the user would like.
//!
//! Opening a recommendation adds to the history, and so to what may be sent. Public pages are therefore recommended
//! by a model that has seen no private visit. "Show private" adds the private pages of a second model, which has.

mod appeal;
mod links;
mod model;
mod offers;
mod prospects;
mod unfinished;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use futures_util::future::BoxFuture;
use privet_model::{Address, Embedding, Fingerprint};
use privet_profile::backlog::Backlog;
use privet_profile::encoder::Encoder;
use privet_profile::excerpts::Excerpts;
use privet_profile::settings::Config;
use privet_profile::upkeep::{Change, Subscriber, Upkeep};
use privet_profile::{Error, Person, Profile, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::model::{Models, Sight};
use self::offers::Offers;

use crate::circles::Circles;

/// In one call of `next_pages`.
pub const MOST_SESSIONS: usize = 256;
const SHOWN: usize = 6;
const LISTED: usize = 10;
/// What the encoder reads before a first answer is shown.
const TITLES_AT_ONCE: usize = 256;

pub struct Recommendations {
    profile: Arc<Profile>,
    config: Arc<Config>,
    excerpts: Arc<Excerpts>,
    encoder: Arc<Encoder>,
    backlog: Arc<Backlog>,
    upkeep: Arc<Upkeep>,
    circles: Arc<Circles>,
    models: Models,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Recommendation {
    pub url: String,
    pub title: String,
    pub why: String,
    pub topic: Option<String>,
    pub private: bool,
    #[serde(skip)]
    score: f32,
}

#[derive(Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct RecommendationsRequest {
    /// The page that is open. Without it, the lists are those of the start page.
    pub url: Option<String>,
    /// Narrows both lists.
    pub topic: Option<String>,
    pub show_private: bool,
}

#[derive(Default, Serialize, Deserialize, TS)]
pub struct RecommendationLists {
    pub next: Vec<Recommendation>,
    pub liked: Vec<Recommendation>,
    /// What the lists can be narrowed to.
    pub topics: BTreeSet<String>,
    /// Some pages wait for the encoder: asking again may give better lists.
    pub unfinished: bool,
}

#[derive(Serialize, Deserialize, TS)]
pub struct NextPagesRequest {
    /// For each browsing session, the addresses visited so far. Nothing is learned from them.
    pub sessions: Vec<Vec<Address>>,
    pub topic: Option<String>,
    pub show_private: bool,
}

#[derive(Deserialize, TS)]
pub struct Dismissal {
    url: Address,
    /// False takes it back.
    dismissed: bool,
}

impl Recommendations {
    pub fn new(person: &Person, circles: &Arc<Circles>) -> Self {
        Self {
            profile: person.profile.clone(),
            config: person.config.clone(),
            excerpts: person.excerpts.clone(),
            encoder: person.encoder.clone(),
            backlog: person.backlog.clone(),
            upkeep: person.upkeep.clone(),
            circles: circles.clone(),
            models: Default::default(),
        }
    }

    pub fn lists(&self, request: RecommendationsRequest) -> Result<RecommendationLists> {
        let topic = request.topic.map(|topic| self.profile.find_topic(&topic)).transpose()?;
        // A new tab or a browser's own page is no page to go on from.
        let open = request.url.and_then(|url| Address::parse_web(&url).ok()).map(|address| address.without_secrets());
        let (links, unfinished) = self.fresh_links(&self.profile.store.dismissals()?)?;
        let mut lists = RecommendationLists { unfinished, ..Default::default() };
        for &sight in Sight::all(request.show_private) {
            self.with_model(sight, |model| {
                let mut offers = Offers::new(self, model, topic)?;
                let question = offers.continuing(open.as_ref())?;
                lists.unfinished |= offers.prepare(&question, TITLES_AT_ONCE);
                lists.next.extend(offers.next(&question, SHOWN)?);
                if open.is_none() {
                    lists.next.extend(unfinished::unfinished(&mut offers, SHOWN)?);
                }
                lists.liked.extend(prospects::liked(&mut offers, &links, open.as_ref(), LISTED)?);
                lists.topics.extend(offers.areas());
                Ok(())
            })?;
        }
        lists.next.sort_by(|a, b| b.score.total_cmp(&a.score));
        lists.liked.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut seen: HashSet<_> = lists.liked.iter().map(|liked| liked.url.clone()).collect();
        lists.next.retain(|next| seen.insert(next.url.clone()));
        Ok(lists)
    }

    pub fn next_pages(&self, request: NextPagesRequest) -> Result<Vec<Vec<Recommendation>>> {
        if request.sessions.len() > MOST_SESSIONS {
            return Err(Error::invalid(format!("ask about {MOST_SESSIONS} browsing sessions at most")));
        }
        let topic = request.topic.map(|topic| self.profile.find_topic(&topic)).transpose()?;
        self.backlog.classify_all()?;
        let mut answers: Vec<_> = request.sessions.iter().map(|_| Vec::new()).collect();
        for &sight in Sight::all(request.show_private) {
            self.with_model(sight, |model| {
                let mut offers = Offers::new(self, model, topic)?;
                for (session, answer) in request.sessions.iter().zip(&mut answers) {
                    let question = offers.after(session)?;
                    offers.prepare(&question, usize::MAX);
                    answer.extend(offers.next(&question, LISTED)?);
                    answer.sort_by(|a, b| b.score.total_cmp(&a.score));
                }
                Ok(())
            })?;
        }
        Ok(answers)
    }

    pub fn dismiss(&self, Dismissal { url, dismissed }: Dismissal) -> Result<()> {
        Ok(self.profile.store.set_dismissed(Fingerprint::of(&url.without_secrets()), dismissed, self.profile.now())?)
    }

    /// For unvisited pages: the interest to expect and why, where it is above neutral. The caller holds no lock.
    pub fn predicted_interest(
        &self,
        pages: &[(&Address, &Embedding)],
        show_private: bool,
    ) -> Result<Vec<Option<(f32, String)>>> {
        let mut found = vec![None; pages.len()];
        for &sight in Sight::all(show_private && !pages.is_empty()) {
            self.with_model(sight, |model| {
                let offers = Offers::new(self, model, None)?;
                for (found, (address, embedding)) in found.iter_mut().zip(pages).filter(|(found, _)| found.is_none()) {
                    *found = offers.interest_in(Fingerprint::of(&address.without_secrets()), embedding)?;
                }
                Ok(())
            })?;
        }
        Ok(found)
    }

    /// The mean ticks and scrolls of the other members who read the page. The caller holds no lock.
    pub fn circle_reading(&self, page: &Address) -> Result<Option<(f32, f32)>> {
        let circles = self.profile.store.circles()?;
        if !circles.iter().flat_map(|circle| &circle.sites).any(|site| site.covers(page.site())) {
            return Ok(None);
        }
        self.with_model(Sight::Public, |model| {
            let node = model.recommender.find(Fingerprint::of(&page.without_secrets()));
            Ok(node.and_then(|node| model.recommender.circle_reading(node)).map(|mean| (mean.ticks, mean.scrolls)))
        })
    }
}

impl Subscriber for Recommendations {
    fn on_change(&self, change: &Change) {
        self.models.note(change);
    }

    fn background(self: Arc<Self>) -> Option<BoxFuture<'static, ()>> {
        Some(Box::pin(async move { self.models.drop_when_idle().await }))
    }
}
