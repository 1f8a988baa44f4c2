//! What the words of a query say of each page.

use std::collections::BTreeSet;

use privet_model::query::Operators;
use privet_model::{PageId, Site};
use tantivy::schema::Field;

use super::clauses::{Clause, Typing, clauses};
use super::passages::Wanted;
use super::snapshot::{ADDRESS, Occurrence, SITE, Snapshot, TITLE, WORDED};
use super::words::{plain_words, stems};
use crate::Result;

/// In terms.
const USUAL_TITLE: f32 = 10.0;
const USUAL_TEXT: f32 = 300.0;

/// Each word counts by its rarity. Both shares run from 0 to 1.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct WordMatch {
    /// The share of the query that the page has. A completion or a slip counts for less than the word.
    pub coverage: f32,
    /// The same, weighed by where the words stand. Only a title or an address brings it above a half.
    pub prominence: f32,
    /// How many of the words it has.
    pub words: u8,
}

pub struct WordMatches {
    /// By page id.
    found: Vec<WordMatch>,
    /// By page id, whether the operators let it through. Missing if there are none.
    admitted: Option<Vec<bool>>,
    /// How many words were looked for. Small words are not.
    pub words: u8,
    pub wanted: Wanted,
    /// The words with their slips put right, if there were any.
    pub corrected: Option<String>,
}

impl WordMatches {
    /// The pages with any of the words that `site:`, quotes and `-word` let through.
    pub fn iter(&self) -> impl Iterator<Item = (PageId, WordMatch)> {
        let all = (0..).map(PageId).zip(self.found.iter().copied());
        all.filter(|(page, found)| found.words > 0 && self.admits(*page))
    }

    pub fn of(&self, page: PageId) -> WordMatch {
        self.found.get(page.0 as usize).copied().unwrap_or_default()
    }

    pub fn admits(&self, page: PageId) -> bool {
        self.admitted.as_ref().is_none_or(|admitted| admitted.get(page.0 as usize) == Some(&true))
    }
}

pub(super) fn find(index: &Snapshot, query: &Operators, sites: &[String], typing: Typing) -> Result<WordMatches> {
    let mut search = Search { index, admitted: None };
    let flags = search.apply(query)?;
    if !sites.is_empty() {
        search.keep(search.pages_on(sites)?, true);
    }
    let mut clauses = clauses(index, query.plain_words(), typing)?;
    clauses.extend(flags);
    let (mut found, mut total) = (vec![WordMatch::default(); index.id_limit], 0.0);
    let mut best = vec![(0.0_f32, 0.0_f32); index.id_limit];
    for clause in &clauses {
        let mut pages = Vec::new();
        for ((phrase, worth), field) in clause.alternatives.iter().flat_map(|it| WORDED.map(|field| (it, field))) {
            index.occurrences(field, phrase, |occurrence| {
                let at = occurrence.page.0 as usize;
                pages.extend((best[at].0 == 0.0).then_some(at));
                best[at] = (best[at].0.max(*worth), best[at].1.max(worth * prominence(field, occurrence)));
            })?;
        }
        if clause.is_required {
            search.keep(best.iter().map(|best| best.0 > 0.0).collect(), true);
        }
        let rarity = (1.0 + (index.page_count() as f32 + 1.0) / (pages.len() as f32 + 1.0)).ln();
        total += rarity;
        for at in pages {
            let (worth, prominence) = std::mem::take(&mut best[at]);
            found[at].coverage += rarity * worth;
            found[at].prominence += rarity * prominence;
            found[at].words += 1;
        }
    }
    for found in found.iter_mut().filter(|found| found.words > 0) {
        (found.coverage, found.prominence) = (found.coverage / total, found.prominence / total);
    }
    let terms = |clause: &Clause| -> BTreeSet<_> { clause.alternatives.iter().flat_map(|it| it.0.clone()).collect() };
    let wanted = Wanted::new(query.plain_words(), clauses.iter().map(terms).collect());
    let mut slips = clauses.iter().flat_map(|clause| &clause.slip).peekable();
    let typed = slips.peek().map(|_| query.plain_words().to_owned());
    let corrected = typed.map(|typed| slips.fold(typed, |words, (slip, meant)| words.replacen(slip, meant, 1)));
    Ok(WordMatches { corrected, found, admitted: search.admitted, words: clauses.len() as u8, wanted })
}

/// In the text it rises with the count and falls with the length, as in BM25.
fn prominence(field: Field, Occurrence { times, length, .. }: Occurrence) -> f32 {
    let brevity = USUAL_TITLE / (USUAL_TITLE + length as f32);
    match field {
        TITLE => 0.75 + 0.25 * brevity,
        ADDRESS => 0.5 + 0.25 * brevity,
        _ => 0.5 * times as f32 / (times as f32 + 0.3 + 0.9 * length as f32 / USUAL_TEXT),
    }
}

/// Sets of pages are lists of flags, by page id.
struct Search<'a> {
    index: &'a Snapshot,
    admitted: Option<Vec<bool>>,
}

impl Search<'_> {
    /// Gives back the unwanted words that are a command's flags, as in `rm -rf`, and so are wanted after all.
    fn apply(&mut self, query: &Operators) -> Result<Vec<Clause>> {
        let within = query.sites().map(|(site, path)| self.pages_at(site, path)).collect::<Result<Vec<_>>>()?;
        let quoted = query.phrases().map(|phrase| self.pages_with(&WORDED, &plain_words(phrase)));
        let mut quoted = quoted.collect::<Result<Vec<_>>>()?;
        if query.takes_either_phrase() {
            quoted = Vec::from_iter(quoted.into_iter().reduce(either));
        }
        quoted.into_iter().chain(within.into_iter().reduce(either)).for_each(|pages| self.keep(pages, true));
        for (site, path) in query.unwanted_sites() {
            self.keep(self.pages_at(site, path)?, false);
        }
        let mut flags = Vec::new();
        for (words, may_be_flag) in query.unwanted_words() {
            let flag = format!("-{words}");
            if may_be_flag && flags.len() < 8 && self.index.frequency(&flag)? > 0 {
                flags.push(Clause::phrase(vec![flag]));
            } else {
                self.keep(self.pages_with(&WORDED, &stems(words))?, false);
            }
        }
        Ok(flags)
    }

    fn keep(&mut self, pages: Vec<bool>, wanted: bool) {
        let admitted = self.admitted.get_or_insert_with(|| vec![true; pages.len()]);
        admitted.iter_mut().zip(pages).for_each(|(is_admitted, has)| *is_admitted &= has == wanted);
    }

    fn pages_with(&self, fields: &[Field], phrase: &[String]) -> Result<Vec<bool>> {
        let mut pages = vec![false; self.index.id_limit];
        for &field in fields {
            self.index.occurrences(field, phrase, |occurrence| pages[occurrence.page.0 as usize] = true)?;
        }
        Ok(pages)
    }

    fn pages_on(&self, sites: &[String]) -> Result<Vec<bool>> {
        let mut pages = vec![false; self.index.id_limit];
        for site in sites.chunks(1) {
            self.index.occurrences(SITE, site, |occurrence| pages[occurrence.page.0 as usize] = true)?;
        }
        Ok(pages)
    }

    fn pages_at(&self, site: &Site, path: &str) -> Result<Vec<bool>> {
        let on_site = self.pages_on(&[site.to_string()])?;
        if path.is_empty() {
            return Ok(on_site);
        }
        let start = format!("{}/{path}", url::quirks::domain_to_unicode(site.as_str()));
        let below = self.pages_with(&[ADDRESS], &plain_words(&start))?;
        Ok(on_site.into_iter().zip(below).map(|(a, b)| a && b).collect())
    }
}

fn either(a: Vec<bool>, b: Vec<bool>) -> Vec<bool> {
    a.into_iter().zip(b).map(|(a, b)| a || b).collect()
}
