//! Showing the user their own pages: by time, by words, or by topic.

use std::sync::Arc;

use jiff::Timestamp;
use privet_classify::Priority;
use privet_model::query::{Span, highlight};
use privet_model::{Address, Engagement, Fingerprint, PageId, Standing};
use privet_store::{TextWanted, snippet};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::backlog::Backlog;
use crate::catalog::Judged;
use crate::encoder::Encoder;
use crate::upkeep::Upkeep;
use crate::{Profile, Result};

const PAGE: usize = 50;
const MOST_EXAMINED: usize = 3_200;
const SNIPPET_FROM: TextWanted = TextWanted(10_000);

pub struct History {
    profile: Arc<Profile>,
    encoder: Arc<Encoder>,
    backlog: Arc<Backlog>,
    upkeep: Arc<Upkeep>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct PageView {
    pub id: PageId,
    /// Names it in a `Choice`.
    pub fingerprint: Fingerprint,
    pub url: String,
    pub site: String,
    pub title: String,
    pub snippet: Vec<Span>,
    /// An earlier search, whose words are the title.
    pub is_query: bool,
    pub standing: Standing,
    /// The user made this very page private.
    pub made_private: bool,
    pub topic: Option<String>,
    pub topic_corrected: bool,
    pub visit_count: u32,
    #[ts(type = "string")]
    pub last_visit: Timestamp,
}

impl PageView {
    pub fn snippet_text(&self) -> String {
        self.snippet.iter().map(|span| span.text.as_str()).collect()
    }
}

#[derive(Deserialize, TS)]
pub struct PageSearch {
    words: String,
    show_private: bool,
}

#[derive(Deserialize, TS)]
pub struct TopicPages {
    topic: String,
    offset: usize,
    show_private: bool,
}

#[derive(Deserialize, TS)]
pub struct VisitsRequest {
    #[ts(type = "[string, number] | null")]
    before: Option<(Timestamp, PageId)>,
    show_private: bool,
}

#[derive(Serialize, TS)]
pub struct VisitView {
    #[ts(type = "string")]
    time: Timestamp,
    page: PageView,
    private: bool,
    from_search: bool,
    /// From 0 to 1; 0.5 where nothing was recorded.
    interest: f32,
    seconds_open: Option<u32>,
    engagement: Option<Engagement>,
}

#[derive(Serialize, TS)]
pub struct VisitList {
    /// Newest first.
    visits: Vec<VisitView>,
    /// The `before` of the next ones.
    #[ts(type = "[string, number] | null")]
    next: Option<(Timestamp, PageId)>,
}

impl History {
    pub fn new(profile: &Arc<Profile>, encoder: &Arc<Encoder>, backlog: &Arc<Backlog>, upkeep: &Arc<Upkeep>) -> Self {
        Self { profile: profile.clone(), encoder: encoder.clone(), backlog: backlog.clone(), upkeep: upkeep.clone() }
    }

    /// The first `most` of the pages that may be shown, in the order given. `words` are highlighted.
    pub fn page_views(&self, ids: &[PageId], most: usize, words: &str, show_private: bool) -> Result<Vec<PageView>> {
        let mut shown = Vec::new();
        for chunk in ids.chunks(most.max(1)) {
            if shown.len() < most {
                self.backlog.classify_now(chunk)?;
                let pages = self.profile.pages();
                let is_hidden = |page: Judged| {
                    if page.facts.is_query { pages.hides_query(page.facts.id) } else { page.is_private() }
                };
                shown.extend(chunk.iter().filter(|&&id| {
                    pages.get(id).is_some_and(|page| page.facts.visit_count > 0 && (show_private || !is_hidden(page)))
                }));
            }
        }
        shown.truncate(most);
        let stored = self.profile.store.pages(&shown, if words.is_empty() { TextWanted(400) } else { SNIPPET_FROM })?;
        let pages = self.profile.pages();
        let views = stored.into_iter().filter_map(|page| {
            let judged = pages.get(page.id)?;
            let fingerprint = judged.facts.fingerprint;
            Some(PageView {
                id: page.id,
                fingerprint,
                site: Address::parse(&page.url).ok()?.site().into(),
                snippet: highlight(&snippet(&page.text, words), words),
                title: if page.title.is_empty() { page.url.clone() } else { page.title },
                url: page.url,
                is_query: page.is_query,
                standing: judged.judgement.standing,
                made_private: pages.rules.private_pages.contains(&fingerprint),
                topic: judged.topics.first().map(|best| self.profile.tree[best.topic].path.clone()),
                topic_corrected: pages.rules.corrections.contains_key(&fingerprint),
                visit_count: judged.facts.visit_count,
                last_visit: page.last_visit,
            })
        });
        Ok(views.collect())
    }

    pub fn matching_pages(
        &self,
        words: &str,
        most: usize,
        show_private: bool,
        is_wanted: impl Fn(&PageView) -> bool,
    ) -> Result<Vec<PageView>> {
        // The app keeps the index up by itself. A single command has to look, since the index may have been lost.
        if !self.upkeep.is_resident() {
            self.profile.store.update_index()?;
        }
        // The best matches may all be private.
        let mut asked = 8 * most;
        loop {
            let (found, mut views) = (self.profile.store.index.search(words, asked)?, Vec::new());
            for chunk in found.chunks(most) {
                let shown = self.page_views(chunk, most, words, show_private)?.into_iter().filter(&is_wanted);
                views.extend(shown.filter(|page| show_private || !self.is_private_passage(page)));
                if views.len() >= most {
                    views.truncate(most);
                    return Ok(views);
                }
            }
            if found.len() < asked || asked >= MOST_EXAMINED {
                return Ok(views);
            }
            asked *= 8;
        }
    }

    /// A page is judged by its start, and a match may lie in a private passage further down.
    fn is_private_passage(&self, page: &PageView) -> bool {
        let (passage, rules) = (page.snippet_text(), self.profile.rules());
        let Some(classifier) = self.encoder.classifier() else { return false };
        let (screen, words) = (rules.screen(Some(&classifier)), Address::of_search(&passage));
        let hides = |classification| screen.judge(&words, "", "", classification).is_private();
        (rules.secrets.has_own_topics() || rules.may_name_secret(&classifier, &passage))
            && classifier.classify(&[&passage], Priority::Now).iter().any(hides)
    }

    pub fn find_pages(&self, search: PageSearch) -> Result<Vec<PageView>> {
        self.profile.store.update_index()?;
        self.matching_pages(&search.words, 2 * PAGE, search.show_private, |_| true)
    }

    /// Pages on the topic or below it, the strongest first, 50 at a time.
    pub fn topic_pages(&self, request: TopicPages) -> Result<Vec<PageView>> {
        let topic = self.profile.find_topic(&request.topic)?;
        let pages = self.profile.pages();
        let is_on_topic =
            |page: &Judged| page.topics.first().is_some_and(|best| self.profile.tree.is_under(best.topic, topic));
        let wanted = pages
            .all()
            .filter(|page| page.was_read() && is_on_topic(page) && (request.show_private || !page.is_private()));
        let mut found: Vec<_> = wanted.map(|page| (page.strength, page.facts.id)).collect();
        drop(pages);
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let ids: Vec<_> = found.iter().skip(request.offset).take(PAGE).map(|(_, id)| *id).collect();
        self.page_views(&ids, PAGE, "", request.show_private)
    }

    pub fn recent_visits(&self, request: VisitsRequest) -> Result<VisitList> {
        let mut list = VisitList { visits: Vec::new(), next: request.before };
        for _ in 0..MOST_EXAMINED / PAGE {
            let stored = self.profile.store.visits_before(list.next, PAGE as u32)?;
            list.next = stored.get(PAGE - 1).map(|last| (last.time, last.page));
            let views = self.page_views(
                &stored.iter().map(|visit| visit.page).collect::<Vec<_>>(),
                PAGE,
                "",
                request.show_private,
            )?;
            self.backlog.classify_now(&stored.iter().filter_map(|visit| visit.query).collect::<Vec<_>>())?;
            let pages = self.profile.pages();
            list.visits.extend(stored.iter().filter_map(|visit| {
                let private = pages.is_private_visit(visit);
                let page =
                    views.iter().find(|page| page.id == visit.page && (request.show_private || !private))?.clone();
                let privet_store::StoredVisit { time, interest, seconds_open, engagement, .. } = *visit;
                Some(VisitView {
                    time,
                    page,
                    private,
                    from_search: visit.query.is_some(),
                    interest,
                    seconds_open,
                    engagement,
                })
            }));
            if list.visits.len() >= PAGE / 2 || list.next.is_none() {
                break;
            }
        }
        Ok(list)
    }
}
