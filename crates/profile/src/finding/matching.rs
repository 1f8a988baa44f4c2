//! Which pages match a query, and in which order.
//!
//! The best pages by words and the nearest by meaning are compared with the query's embedding, and each scores
//! `similarity + 0.25 coverage + 0.2 prominence + 0.02 strength`. In History, the other pages with all the words follow.

use std::collections::BTreeSet;

use privet_model::{Classification, PageId, TopicId};
use privet_store::{WordMatch, WordMatches};

use super::Finder;
use crate::Result;
use crate::catalog::Judged;

/// A page that lacks a word is left out if it scores this much less than the best.
const WIDEST_GAP: f32 = 0.3;
/// From this coverage on, a page has the words themselves, or what they must have meant.
const LITERAL: f32 = 0.8;
/// A page this similar matches by its start, which is what was classified.
const SIMILAR_START: f32 = 0.45;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// For someone who is looking for a page.
    Every,
    /// For someone who asked for something else, and is offered a few pages.
    Good,
}

impl Reach {
    /// How many pages the words, and as many the meaning, put forward.
    fn pool(self) -> usize {
        if self == Self::Every { 150 } else { 32 }
    }
}

pub(super) struct Question<'a> {
    pub words: &'a WordMatches,
    pub meaning: Option<&'a Classification>,
    pub reach: Reach,
    pub topic: Option<TopicId>,
    /// If set, only these pages count. They are in the order of their ids.
    pub visited: Option<&'a [(PageId, i64)]>,
    pub show_private: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Match {
    pub page: PageId,
    score: f32,
    words: WordMatch,
    /// Missing where the encoder cannot compare the two.
    similarity: Option<f32>,
    pub is_shown: bool,
}

impl Match {
    /// Neither its title, its address nor its start is enough: it matches by a passage further down.
    pub fn is_deep(&self) -> bool {
        self.words.words > 0 && self.words.prominence < 0.5 && self.similarity.is_none_or(|it| it < SIMILAR_START)
    }

    fn is_match(&self, reach: Reach, asked: u8) -> bool {
        let WordMatch { coverage, prominence, words } = self.words;
        let is_literal = words == asked && coverage >= LITERAL;
        let evidence = self.similarity.map(|similarity| similarity + 0.3 * coverage);
        match reach {
            Reach::Every => words == asked || evidence.map_or(coverage >= 0.6, |evidence| evidence >= 0.45),
            Reach::Good => {
                (is_literal && prominence >= 0.5) || evidence.map_or(is_literal, |evidence| evidence >= 0.62)
            }
        }
    }
}

impl Question<'_> {
    fn takes(&self, finder: &Finder, page: &Judged) -> bool {
        let is_on = |topic| page.topics.first().is_some_and(|best| finder.profile.tree.is_under(best.topic, topic));
        page.was_read()
            && self.words.admits(page.facts.id)
            && self.topic.is_none_or(is_on)
            && self.visited.is_none_or(|visited| visited.binary_search_by_key(&page.facts.id, |it| it.0).is_ok())
    }

    fn rate(&self, page: &Judged, similarity: Option<f32>) -> Match {
        let (id, words) = (page.facts.id, self.words.of(page.facts.id));
        let score =
            similarity.unwrap_or_default() + 0.25 * words.coverage + 0.2 * words.prominence + 0.02 * page.strength;
        Match { page: id, score, words, similarity, is_shown: self.show_private || page.is_cleared() }
    }
}

fn sort(matches: &mut [Match]) {
    matches.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(b.page.cmp(&a.page)));
}

impl Finder {
    /// Best first, hidden ones included.
    pub(super) fn matches(&self, question: &Question) -> Result<Vec<Match>> {
        let Question { words, reach, .. } = *question;
        if words.words == 0 {
            return Ok(Vec::new());
        }
        // A lone word that no page has is more often a new subject than a slip: `camel` is not `came`.
        if reach == Reach::Good && words.words == 1 && words.corrected.is_some() {
            return Ok(Vec::new());
        }
        // A slip misleads the encoder. The query is read again only if some page has much of it once that is put right.
        let corrected = words.corrected.as_deref().filter(|_| words.iter().any(|(_, found)| found.coverage >= 0.3));
        let corrected = corrected.filter(|_| question.meaning.is_some()).and_then(|words| self.meaning_of(words));
        // An encoder finds all texts in a language that it does not know alike.
        let meaning =
            corrected.as_ref().or(question.meaning).filter(|query| !query.foreign).map(|query| &query.embedding);
        if meaning.is_some() {
            self.sketches.catch_up(&self.profile.store)?;
        }
        let pages = self.profile.pages();
        let taken = |id| pages.get(id).filter(|page| question.takes(self, page));
        let likely = words.iter().filter(|(_, found)| found.words == words.words || found.coverage >= 0.35);
        let mut by_words: Vec<_> = likely.filter_map(|(id, _)| Some(question.rate(&taken(id)?, None))).collect();
        sort(&mut by_words);
        // Hidden pages must not crowd out the others.
        let best = |is_shown| by_words.iter().filter(move |it| it.is_shown == is_shown).take(reach.pool());
        let mut pool: BTreeSet<_> = best(true).chain(best(false)).map(|found| found.page).collect();
        // One word that some page has is a name, and what is only like it would be noise.
        let is_name = words.words == 1 && by_words.iter().any(|found| found.words.coverage >= LITERAL);
        if let Some(embedding) = meaning.filter(|_| !is_name) {
            pool.extend(self.sketches.nearest(embedding, reach.pool(), &|id| taken(id).is_some()));
        }
        drop(pages);
        by_words
            .retain(|found| reach == Reach::Every && found.words.words == words.words && !pool.contains(&found.page));

        let pool = Vec::from_iter(pool);
        let embeddings = if meaning.is_some() { self.profile.store.embeddings(&pool)? } else { vec![None; pool.len()] };
        let pages = self.profile.pages();
        let compared = pool.iter().zip(embeddings).filter_map(|(&id, embedding)| {
            let page = pages.get(id)?;
            let similarity = meaning.zip(embedding).filter(|_| !page.facts.foreign).map(|(a, b)| a.similarity(&b));
            let mut found = question.rate(&page, similarity);
            // Where only this page cannot be compared, its words stand in for the similarity.
            found.score += if meaning.is_some() && similarity.is_none() { 0.45 * found.words.coverage } else { 0.0 };
            found.is_match(reach, words.words).then_some(found)
        });
        let mut matches: Vec<_> = compared.collect();
        sort(&mut matches);
        let least = matches.iter().find(|found| found.is_shown).map_or(0.0, |best| best.score - WIDEST_GAP);
        matches.retain(|found| found.score >= least || (reach == Reach::Every && found.words.words == words.words));
        matches.append(&mut by_words);
        Ok(matches)
    }

    /// For a search with filters and no words: the latest first.
    pub(super) fn latest(&self, question: &Question, visited: &[(PageId, i64)]) -> Vec<Match> {
        let mut visited = visited.to_vec();
        visited.retain(|(page, _)| question.words.admits(*page));
        visited.sort_unstable_by_key(|&(page, time)| std::cmp::Reverse((time, page)));
        let pages = self.profile.pages();
        let taken = visited.iter().filter_map(|(id, _)| pages.get(*id)).filter(|page| question.takes(self, page));
        taken.map(|page| question.rate(&page, None)).collect()
    }
}
