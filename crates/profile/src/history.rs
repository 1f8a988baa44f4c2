//! Showing the user their own pages: by time or by topic.

use std::sync::Arc;

use jiff::Timestamp;
use privet_model::query::{Span, highlight};
use privet_model::{Address, Engagement, Fingerprint, PageId, Standing};
use privet_store::{TextWanted, snippet};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::backlog::Backlog;
use crate::catalog::Judged;
use crate::{Profile, Result};

const PAGE: usize = 50;
const MOST_EXAMINED: usize = 3_200;
const SNIPPET_FROM: TextWanted = TextWanted(400);

pub struct History {
    profile: Arc<Profile>,
    backlog: Arc<Backlog>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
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
    /// Some of its text was kept, which `kept_text` gives.
    pub has_text: bool,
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
    pub fn new(profile: &Arc<Profile>, backlog: &Arc<Backlog>) -> Self {
        Self { profile: profile.clone(), backlog: backlog.clone() }
    }

    /// Those of the pages that may be shown, in the order given. Each snippet is the start of its page.
    pub(crate) fn page_views(&self, ids: &[PageId], show_private: bool) -> Result<Vec<PageView>> {
        self.backlog.classify_now(ids)?;
        let stored = self.profile.store.pages(ids, SNIPPET_FROM)?;
        let pages = self.profile.pages();
        let views = stored.into_iter().filter_map(|page| {
            let judged =
                pages.get(page.id).filter(|it| it.facts.visit_count > 0 && (show_private || it.is_cleared()))?;
            let fingerprint = judged.facts.fingerprint;
            Some(PageView {
                id: page.id,
                fingerprint,
                site: Address::parse(&page.url).ok()?.site().into(),
                snippet: highlight(&snippet(&page.text, ""), ""),
                title: if page.title.is_empty() { page.url.clone() } else { page.title },
                url: page.url,
                is_query: page.is_query,
                has_text: !page.is_query && !page.text.is_empty(),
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

    /// Pages on the topic or below it, the strongest first, 50 at a time.
    pub fn topic_pages(&self, request: TopicPages) -> Result<Vec<PageView>> {
        let topic = self.profile.find_topic(&request.topic)?;
        let pages = self.profile.pages();
        let is_on_topic =
            |page: &Judged| page.topics.first().is_some_and(|best| self.profile.tree.is_under(best.topic, topic));
        let wanted = pages
            .all()
            .filter(|page| page.was_read() && is_on_topic(page) && (request.show_private || page.is_cleared()));
        let mut found: Vec<_> = wanted.map(|page| (page.strength, page.facts.id)).collect();
        drop(pages);
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let ids: Vec<_> = found.iter().skip(request.offset).take(PAGE).map(|(_, id)| *id).collect();
        self.page_views(&ids, request.show_private)
    }

    pub fn recent_visits(&self, request: VisitsRequest) -> Result<VisitList> {
        let mut list = VisitList { visits: Vec::new(), next: request.before };
        for _ in 0..MOST_EXAMINED / PAGE {
            let stored = self.profile.store.visits_before(list.next, PAGE as u32)?;
            list.next = stored.get(PAGE - 1).map(|last| (last.time, last.page));
            let views =
                self.page_views(&stored.iter().map(|visit| visit.page).collect::<Vec<_>>(), request.show_private)?;
            self.backlog
                .classify_now(&stored.iter().filter_map(|visit| visit.query.or(visit.version)).collect::<Vec<_>>())?;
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
