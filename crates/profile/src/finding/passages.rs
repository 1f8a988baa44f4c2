//! Quoting the text that was kept of a page.
//!
//! A page is judged as a whole, and a public one may have a private sentence in it. So whatever is quoted from beyond
//! its start is judged again, sentence by sentence: among others, one private sentence would be drowned.

use std::ops::Range;

use jiff::Timestamp;
use privet_model::query::{Operators, Span};
use privet_model::text::tidy;
use privet_model::{Address, PageId};
use privet_store::{Excerpt, StoredPage, TextWanted, Typing, Wanted, sentences};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Finder, LONGEST_QUERY, PAGE};
use crate::{Error, Result};

// In bytes.
/// So much of every page was classified with it, and is shown with it anyway.
const START: usize = 260;
/// A shorter sentence is quoted with the next.
const SHORTEST_QUOTE: usize = 100;
/// A longer paragraph is judged, and hidden, in several passages.
const LONGEST_PASSAGE: usize = 600;
/// Of kept text in one answer, where it has to be judged.
const PART: usize = 6_000;

#[derive(Serialize, Deserialize, TS)]
pub struct PassagesRequest {
    pub words: String,
    /// Those of one answer of `search_history`.
    pub pages: Vec<PageId>,
    pub show_private: bool,
}

#[derive(Serialize, Deserialize, TS)]
pub struct KeptTextRequest {
    pub page: PageId,
    /// 0, or an earlier answer's `next`.
    pub from: usize,
    pub show_private: bool,
}

#[derive(Serialize, Deserialize, TS)]
pub struct KeptText {
    pub url: String,
    pub title: String,
    #[ts(type = "string")]
    pub last_visit: Timestamp,
    /// `None` stands for one or more that may be private.
    pub passages: Vec<Option<String>>,
    pub next: Option<usize>,
}

fn quote(page: &StoredPage, wanted: &Wanted) -> Option<Range<usize>> {
    // A text usually opens with its title.
    let body = page.text.strip_prefix(&page.title).map_or(0, |_| page.title.len());
    let best = wanted.best_sentence(&page.text[body..])?;
    let best = body + best.start..body + best.end;
    let next = sentences(&page.text[best.end..]).next().filter(|_| best.len() < SHORTEST_QUOTE);
    Some(best.start..best.end + next.map_or(0, |next| next.end)).filter(|quote| best.end > START && !quote.is_empty())
}

impl Finder {
    /// For each page whose start does not show why it matches, the passage that does, unless that may be private.
    pub fn matching_passages(&self, request: PassagesRequest) -> Result<Vec<(PageId, Vec<Span>)>> {
        if request.pages.len() > PAGE || request.words.len() > LONGEST_QUERY {
            return Err(Error::invalid(format!("passages are given for the {PAGE} pages of one search at a time")));
        }
        let words = self.profile.store.index.matches(&Operators::parse(&request.words), &[], Typing::Finished)?;
        let pages = self.shown_texts(&request.pages, request.show_private)?;
        let quotes: Vec<_> = pages.iter().filter_map(|page| Some((page, quote(page, &words.wanted)?))).collect();
        let hidden = self.hidden_among(&quotes, request.show_private);
        let shown = quotes.into_iter().zip(hidden).filter(|(_, is_hidden)| !is_hidden);
        Ok(shown.map(|((page, quote), _)| (page.id, words.wanted.highlight(&tidy(&page.text[quote])))).collect())
    }

    pub fn kept_text(&self, KeptTextRequest { page, from, show_private }: KeptTextRequest) -> Result<KeptText> {
        let page = self.shown_texts(&[page], show_private)?.pop().ok_or_else(|| {
            Error::NotFound(
                "Privet has no such page, or it is private and hidden until you press “Show private”".into(),
            )
        })?;
        let title = format!("{}\n", page.title);
        let from = page.text.floor_char_boundary(from).max(if page.text.starts_with(&title) { title.len() } else { 0 });
        let mut passages: Vec<(_, Range<usize>)> = Vec::new();
        for sentence in sentences(&page.text[from..]).map(|at| from + at.start..from + at.end) {
            match passages.last_mut() {
                Some((_, open)) if open.len() < LONGEST_PASSAGE && !page.text[..open.end].ends_with('\n') => {
                    open.end = sentence.end
                }
                _ if !show_private && sentence.start - from > PART => break,
                _ => passages.push((&page, sentence)),
            }
        }
        let next = passages.last().map(|(_, last)| last.end).filter(|end| *end < page.text.len());
        let shown = passages.iter().zip(self.hidden_among(&passages, show_private));
        let mut passages: Vec<_> =
            shown.map(|((_, at), is_hidden)| (!is_hidden).then(|| tidy(&page.text[at.clone()]))).collect();
        passages.retain(|passage| passage.as_deref() != Some(""));
        passages.dedup_by(|a, b| a.is_none() && b.is_none());
        Ok(KeptText { url: page.url, title: page.title, last_visit: page.last_visit, passages, next })
    }

    /// The pages whose matching passage is private by its very words or by an own topic. To list one would tell that
    /// those words are in it. Other passages are not judged here, since a search cannot wait for that.
    pub(super) fn matching_by_secrets(&self, pages: &[PageId], wanted: &Wanted) -> Result<Vec<PageId>> {
        let Some(classifier) = (!pages.is_empty()).then(|| self.encoder.classifier()).flatten() else {
            return Ok(Vec::new());
        };
        let (rules, pages) = (self.profile.rules(), self.profile.store.pages(pages, TextWanted::ALL)?);
        let mut quotes: Vec<_> = pages.iter().filter_map(|page| Some((page, quote(page, wanted)?))).collect();
        quotes.retain(|(page, quote)| {
            rules.secrets.has_own_topics() || rules.may_name_secret(&classifier, &page.text[quote.clone()])
        });
        let judged = quotes.iter().zip(self.hidden_among(&quotes, false));
        Ok(judged.filter(|(_, is_hidden)| *is_hidden).map(|((page, _), _)| page.id).collect())
    }

    fn shown_texts(&self, ids: &[PageId], show_private: bool) -> Result<Vec<StoredPage>> {
        let pages = self.profile.pages();
        let is_shown =
            |id: &PageId| pages.get(*id).is_some_and(|page| page.was_read() && (show_private || page.is_cleared()));
        let shown: Vec<_> = ids.iter().copied().filter(is_shown).collect();
        drop(pages);
        Ok(self.profile.store.pages(&shown, TextWanted::ALL)?)
    }

    fn hidden_among(&self, passages: &[(&StoredPage, Range<usize>)], show_private: bool) -> Vec<bool> {
        let mut hidden = vec![false; passages.len()];
        let (mut owners, mut excerpts) = (Vec::new(), Vec::new());
        for (number, (page, place)) in passages.iter().enumerate().filter(|_| !show_private) {
            let passage = &page.text[place.clone()];
            for sentence in sentences(passage).map(|at| passage[at].trim()).filter(|sentence| !sentence.is_empty()) {
                owners.push(number);
                excerpts.push(Excerpt::paragraph(&Address::of_search(sentence), sentence));
            }
        }
        owners
            .into_iter()
            .zip(self.excerpts.judge(&excerpts))
            .for_each(|(owner, judged)| hidden[owner] |= judged.private);
        hidden
    }
}
