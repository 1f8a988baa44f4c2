//! Finding one's own pages again, by meaning and by words together: for History, beside results, and while typing.

mod matching;
mod passages;
mod sketches;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use privet_classify::Priority;
use privet_model::query::Operators;
use privet_model::text::clip;
use privet_model::{Address, Classification, Fingerprint, PageId, Site, SiteRank};
use privet_store::Typing;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use passages::{KeptText, KeptTextRequest, PassagesRequest};

use crate::backlog::Backlog;
use crate::encoder::Encoder;
use crate::excerpts::Excerpts;
use crate::history::{History, PageView};
use crate::upkeep::{Change, Subscriber, Upkeep};
use crate::{Error, Profile, Result, blocking};
use matching::{Match, Question, Reach};
use sketches::Sketches;

/// Of History's list.
const PAGE: usize = 25;
/// In bytes. The longest address fits.
const LONGEST_QUERY: usize = 8_192;

pub struct Finder {
    profile: Arc<Profile>,
    encoder: Arc<Encoder>,
    backlog: Arc<Backlog>,
    history: Arc<History>,
    excerpts: Arc<Excerpts>,
    upkeep: Arc<Upkeep>,
    sketches: Sketches,
}

#[derive(Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct PageSearch {
    /// Without any, the pages that pass the filters are listed, the latest first.
    pub words: String,
    #[ts(type = "string", optional)]
    pub since: Option<Timestamp>,
    #[ts(type = "string", optional)]
    pub until: Option<Timestamp>,
    pub topic: Option<String>,
    pub site: Option<String>,
    #[ts(as = "Option<usize>", optional)]
    pub offset: usize,
    pub show_private: bool,
}

#[derive(Serialize, Deserialize, TS)]
pub struct FoundPages {
    /// Each snippet is the page's start. `matching_passages` gives better ones.
    pub pages: Vec<PageView>,
    pub offset: usize,
    /// The offsets of the neighbouring parts of the list.
    pub previous: Option<usize>,
    pub next: Option<usize>,
    /// Of the matches that may be shown.
    pub total: usize,
    /// Matches that are private, or not yet known not to be.
    pub hidden: usize,
    /// The search itself may be private, and so is not to be left in the browser.
    pub is_private: bool,
}

#[derive(Default)]
pub struct GoodMatches {
    pub pages: Vec<PageView>,
    pub hidden: usize,
}

impl Finder {
    pub fn new(
        profile: &Arc<Profile>,
        encoder: &Arc<Encoder>,
        backlog: &Arc<Backlog>,
        history: &Arc<History>,
        excerpts: &Arc<Excerpts>,
        upkeep: &Arc<Upkeep>,
    ) -> Self {
        Self {
            profile: profile.clone(),
            encoder: encoder.clone(),
            backlog: backlog.clone(),
            history: history.clone(),
            excerpts: excerpts.clone(),
            upkeep: upkeep.clone(),
            sketches: Sketches::default(),
        }
    }

    pub fn search(&self, search: PageSearch) -> Result<FoundPages> {
        let PageSearch { words: typed, since, until, offset, show_private, .. } = &search;
        if typed.len() > LONGEST_QUERY {
            return Err(Error::invalid(format!("a search of the history has at most {LONGEST_QUERY} bytes")));
        }
        let site = search.site.as_deref().map(Site::parse).transpose()?;
        let topic = search.topic.as_deref().map(|topic| self.profile.find_topic(topic)).transpose()?;
        self.profile.store.update_index()?;
        let query = Operators::parse(typed);
        let mut sites = Vec::from_iter(site.iter().map(Site::to_string));
        // A bare word is a part of the name.
        if let Some(word) = site.as_ref().filter(|site| !site.as_str().contains('.')) {
            sites.extend(self.profile.store.sites_containing(word.as_str())?);
        }
        let words = self.profile.store.index.matches(&query, &sites, Typing::Finished)?;
        let meaning = self.meaning_of(query.plain_words());
        let is_list = query.plain_words().is_empty();
        let is_timed = is_list || since.is_some() || until.is_some();
        let visited = is_timed.then(|| self.profile.store.visited_between(*since, *until)).transpose()?;
        let (meaning, visited, show_private) = (meaning.as_ref(), visited.as_deref(), *show_private);
        let question = Question { words: &words, meaning, reach: Reach::Every, topic, visited, show_private };
        let mut matches = match visited {
            Some(visited) if is_list => self.latest(&question, visited),
            _ => self.classified_matches(&question, PAGE)?,
        };
        // A whole address names its page, however like it others are.
        if let Ok(address) = Address::parse_typed(typed) {
            let named = self.profile.store.page_id(Fingerprint::of(&address.without_secrets()))?;
            matches.sort_by_key(|found| Some(found.page) != named);
        }
        let mut shown: Vec<_> = matches.iter().filter(|found| found.is_shown).copied().collect();
        let places = shown.len();
        let part = shown.drain((*offset).min(places)..offset.saturating_add(PAGE).min(places)).collect::<Vec<_>>();
        let mut pages = self.views(&part, &question)?;
        // A later visit would seem to lie outside the dates that were asked for.
        for page in pages.iter_mut().filter(|_| until.is_some()) {
            let within = visited.and_then(|all| Some(all[all.binary_search_by_key(&page.id, |it| it.0).ok()?].1));
            page.last_visit = within.and_then(|time| Timestamp::from_millisecond(time).ok()).unwrap_or(page.last_visit);
        }
        let total = places - (part.len() - pages.len());
        Ok(FoundPages {
            offset: *offset,
            previous: (*offset > 0).then(|| (*offset).min(places).saturating_sub(PAGE)),
            next: offset.checked_add(PAGE).filter(|next| *next < places),
            total,
            hidden: matches.len() - total,
            is_private: self.is_private_search(typed, meaning, site.as_ref())
                || topic.is_some_and(|topic| self.profile.rules().marks.covers(topic)),
            pages,
        })
    }

    /// The few pages to show beside the results of a web search. `meaning` is the query's, which that search has.
    pub fn good_matches(
        &self,
        query: &str,
        meaning: Option<&Classification>,
        most: usize,
        show_private: bool,
    ) -> Result<GoodMatches> {
        // The app keeps the index up by itself. A single command has to look, since the index may have been lost.
        if !self.upkeep.is_resident() {
            self.profile.store.update_index()?;
        }
        let words = self.profile.store.index.matches(&Operators::parse(query), &[], Typing::Finished)?;
        let question =
            Question { words: &words, meaning, reach: Reach::Good, topic: None, visited: None, show_private };
        let (shown, hidden): (Vec<_>, Vec<_>) =
            self.classified_matches(&question, most)?.into_iter().partition(|found| found.is_shown);
        let (rules, mut good) = (self.profile.rules(), GoodMatches { pages: Vec::new(), hidden: hidden.len() });
        for part in shown.chunks(most.max(1)) {
            let views = self.views(part, &question)?;
            good.hidden += part.len() - views.len();
            good.pages.extend(views.into_iter().filter(|page| {
                Address::parse(&page.url)
                    .is_ok_and(|address| rules.ranks.rank_of(&address, &page.title) != Some(SiteRank::Block))
            }));
            if good.pages.len() >= most {
                break;
            }
        }
        good.pages.truncate(most);
        Ok(good)
    }

    /// Pages for words that are still being typed. Only what their titles, addresses and starts say counts.
    pub fn completions(&self, typed: &str, most: usize, show_private: bool) -> Result<Vec<PageId>> {
        let (query, typing) =
            (Operators::parse(typed), if typed.ends_with(' ') { Typing::Finished } else { Typing::Going });
        let words = self.profile.store.index.matches(&query, &[], typing)?;
        // The encoder makes nothing of the start of one word.
        let meaning = (words.words > 1).then(|| self.meaning_of(query.plain_words())).flatten();
        let question = Question {
            words: &words,
            meaning: meaning.as_ref(),
            reach: Reach::Good,
            topic: None,
            visited: None,
            show_private,
        };
        let matches = self.matches(&question)?.into_iter().filter(|found| found.is_shown && !found.is_deep());
        Ok(matches.take(most).map(|found| found.page).collect())
    }

    fn meaning_of(&self, words: &str) -> Option<Classification> {
        let classifier = (!words.is_empty()).then(|| self.encoder.classifier()).flatten()?;
        classifier.classify(&[clip(words, 500)], Priority::Now).ok()?.pop()
    }

    /// The best matches that wait for the classifier are read at once, as just after an import.
    fn classified_matches(&self, question: &Question, most: usize) -> Result<Vec<Match>> {
        let matches = self.matches(question)?;
        let pages = self.profile.pages();
        let best = matches.iter().take(most).map(|found| found.page);
        let waiting: Vec<_> = best.filter(|&id| pages.get(id).is_some_and(|page| page.facts.pending)).collect();
        drop(pages);
        if waiting.is_empty() {
            return Ok(matches);
        }
        self.backlog.classify_now(&waiting)?;
        self.matches(question)
    }

    /// Without those that match by nothing but a private passage.
    fn views(&self, matches: &[Match], question: &Question) -> Result<Vec<PageView>> {
        let wanted = &question.words.wanted;
        let deep = matches.iter().filter(|found| !question.show_private && found.is_deep()).map(|found| found.page);
        let secret = self.matching_by_secrets(&deep.collect::<Vec<_>>(), wanted)?;
        let ids: Vec<_> = matches.iter().map(|found| found.page).filter(|page| !secret.contains(page)).collect();
        let mut views = self.history.page_views(&ids, question.show_private)?;
        views.iter_mut().for_each(|page| page.snippet = wanted.highlight(&page.snippet_text()));
        Ok(views)
    }

    fn is_private_search(&self, typed: &str, meaning: Option<&Classification>, site: Option<&Site>) -> bool {
        let (rules, classifier) = (self.profile.rules(), self.encoder.classifier());
        let typed = site.map_or_else(|| typed.into(), |site| format!("{typed} site:{site}"));
        let (screen, nothing) = (rules.screen(classifier.as_deref()), Classification::default());
        classifier.is_none()
            || !screen.judge(&Address::of_search(&typed), &typed, "", meaning.unwrap_or(&nothing)).is_cleared_to_send()
    }
}

impl Subscriber for Finder {
    fn on_change(&self, change: &Change) {
        self.sketches.note(change);
    }

    /// So that the first search does not wait for the sketches. After a failure it reads them itself.
    fn background(self: Arc<Self>) -> Option<BoxFuture<'static, ()>> {
        Some(Box::pin(async move { drop(blocking(|| self.sketches.catch_up(&self.profile.store))) }))
    }
}
