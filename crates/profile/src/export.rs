//! Every visit as JSON Lines, in the form that `import` reads.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::sync::Arc;

use jiff::Timestamp;
use privet_model::{Engagement, PageId, Tree};
use privet_store::import::PrivateBy;
use privet_store::{StoredPage, StoredVisit, TextWanted, files};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::backlog::Backlog;
use crate::catalog::Pages;
use crate::folder::new_file_outside;
use crate::rules::Rules;
use crate::topics::ScoredPath;
use crate::{Error, Profile, Result};

pub struct Exporter {
    profile: Arc<Profile>,
    backlog: Arc<Backlog>,
}

const BATCH: u32 = 1_000;

#[derive(Default, Serialize, Deserialize, TS)]
pub struct ExportRequest {
    #[ts(type = "[string, number] | null")]
    pub after: Option<(Timestamp, PageId)>,
    /// Also the searches that were no visit to a page, with `search:` addresses.
    #[ts(optional)]
    pub searches: Option<bool>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct ExportPart {
    /// Oldest first, each line ended.
    pub lines: String,
    pub searches_left_out: usize,
    #[ts(type = "[string, number] | null")]
    pub next: Option<(Timestamp, PageId)>,
}

#[derive(Serialize)]
struct Line<'a> {
    url: &'a str,
    title: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    text: &'a str,
    time: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    referrer: Option<&'a str>,
    interest: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds_open: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    engagement: Option<Engagement>,
    topics: Vec<ScoredPath>,
    private: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    private_by: Option<PrivateBy>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    marks: BTreeMap<&'a str, f32>,
}

/// Why a visit is private, with the page or the search that makes it so.
fn cause(pages: &Pages, visit: &StoredVisit) -> Option<(PrivateBy, Option<PageId>)> {
    match visit.query.filter(|&query| pages.hides(query)) {
        _ if visit.private => Some((PrivateBy::Visit, None)),
        Some(query) => Some((PrivateBy::Search, Some(query))),
        None if pages.is_private(visit.page) => Some((PrivateBy::Page, Some(visit.page))),
        None => visit.version.filter(|&it| pages.hides(it)).map(|version| (PrivateBy::Version, Some(version))),
    }
}

/// The marks that hide a page, unless a rule hides it too.
fn marks_over<'a>(tree: &'a Tree, pages: &Pages, page: PageId) -> BTreeMap<&'a str, f32> {
    let Rules { marks, private_pages, .. } = &*pages.rules;
    let page = pages.get(page).filter(|page| !page.facts.withheld && !private_pages.contains(&page.facts.fingerprint));
    let topics = page.iter().flat_map(|page| page.suspects.iter().chain(page.topics.first().map(|best| &best.topic)));
    let sources = topics.filter_map(|&topic| marks.source(topic));
    sources.filter_map(|source| Some((&*tree[source].key, marks.own(source)?))).collect()
}

#[derive(Deserialize, TS)]
pub struct ExportFile {
    /// A whole path, or one that starts with `~/`.
    file: String,
}

impl Exporter {
    pub(crate) fn new(profile: &Arc<Profile>, backlog: &Arc<Backlog>) -> Self {
        Self { profile: profile.clone(), backlog: backlog.clone() }
    }

    pub fn part(&self, request: ExportRequest) -> Result<ExportPart> {
        let visits = self.profile.store.visits_after(request.after, BATCH)?;
        let mut ids: Vec<_> = visits
            .iter()
            .flat_map(|visit| [Some(visit.page), visit.referrer, visit.query, visit.version])
            .flatten()
            .collect();
        ids.sort_unstable();
        ids.dedup();
        self.backlog.classify_now(&ids)?;
        let stored: HashMap<_, _> =
            self.profile.store.pages(&ids, TextWanted::ALL)?.into_iter().map(|page| (page.id, page)).collect();
        let (pages, mut lines, mut searches_left_out) = (self.profile.pages(), String::new(), 0);
        for visit in &visits {
            let is_wanted = |page: &&StoredPage| request.searches == Some(true) || !page.url.starts_with("search:");
            let Some(page) = stored.get(&visit.version.unwrap_or(visit.page)).filter(is_wanted) else {
                searches_left_out += 1;
                continue;
            };
            let (private_by, hidden) = cause(&pages, visit).unzip();
            let line = Line {
                url: &page.url,
                title: &page.title,
                text: &page.text,
                time: visit.time,
                referrer: visit
                    .query
                    .or(visit.referrer)
                    .and_then(|referrer| stored.get(&referrer))
                    .map(|referrer| &*referrer.url),
                interest: visit.interest,
                seconds_open: visit.seconds_open,
                engagement: visit.engagement,
                topics: pages
                    .get(page.id)
                    .map(|page| ScoredPath::list(self.profile.tree, page.topics))
                    .unwrap_or_default(),
                private: private_by.is_some(),
                private_by,
                marks: hidden.flatten().map(|page| marks_over(self.profile.tree, &pages, page)).unwrap_or_default(),
            };
            lines += &serde_json::to_string(&line).map_err(Error::failed)?;
            lines.push('\n');
        }
        Ok(ExportPart {
            lines,
            searches_left_out,
            next: visits.get(BATCH as usize - 1).map(|last| (last.time, last.page)),
        })
    }

    pub fn write_file(&self, request: ExportFile) -> Result<()> {
        files::replace_with(&new_file_outside(self.profile.folder.path(), &request.file)?, |file| {
            let mut after = None;
            loop {
                let part = self.part(ExportRequest { after, searches: Some(true) })?;
                file.write_all(part.lines.as_bytes())?;
                after = part.next;
                if after.is_none() {
                    return Ok(());
                }
            }
        })
    }
}
