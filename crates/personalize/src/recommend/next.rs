//! The next page.
//!
//! ```text
//! score(p) = sum over people u of similarity(u) * sum over states s of weight(s) * count_u(s, p) / (count_u(s) + 10)
//!          + pages close in meaning to this one, and what follows those + prominent pages
//! ```
//!
//! The first line is the paper's. Alone it has nothing to say on most pages, which a person has left once or never,
//! so a rare state backs off to the second line.

use privet_model::{Embedding, Fingerprint, TopicId};
use rustc_hash::FxHashMap;

use super::catalog::site_number;
use super::chain::{Over, State};
use super::{Entry, Node, Recommender, sessions};

/// Closeness falls by a factor of e for each tenth of cosine.
const SHARPNESS: f32 = 10.0;
/// Stands for the pages that nobody has read, so that the closest of a few distant pages counts for little.
const UNREAD_CLOSENESS: f32 = 0.1;
const UNREAD_PROMINENCE: f32 = 50.0;
/// The most probability that closeness alone can give a page: about that of a link followed once.
const SUREST_GUESS: f32 = 1.0 / 6.0;
/// The close pages whose followers stand in for this page's.
const NEIGHBOURS: usize = 20;
/// A page is offered as close only from this cosine on; below it, it is offered as prominent.
const CLOSE: f32 = 0.3;
/// Bounds the work for a page from which thousands of others were opened.
const LEAST_CHANCE: f32 = 1e-3;
/// What prominence counts on another site than the current one.
const OTHER_SITE: f32 = 0.1;

/// What each part of the model counts. A part is switched off by 0.
#[derive(Debug, Clone, Copy)]
pub struct Weights {
    pub first_order: f32,
    pub higher_order: f32,
    pub same_topic: f32,
    pub reverse: f32,
    pub extended: f32,
    pub close: f32,
    pub after_close: f32,
    pub prominent: f32,
    pub skip_visited: bool,
}

impl Default for Weights {
    fn default() -> Self {
        Self {
            first_order: 2.0,
            higher_order: 2.5,
            same_topic: 0.2,
            reverse: 0.5,
            extended: 0.2,
            close: 1.3,
            after_close: 0.8,
            prominent: 0.3,
            skip_visited: true,
        }
    }
}

/// Where the user is. The page need not be known.
#[derive(Debug, Default)]
pub struct Place<'a> {
    /// The browsing session so far, oldest first.
    pub trail: &'a [Fingerprint],
    /// Of its last page.
    pub site: &'a str,
    pub embedding: Option<&'a Embedding>,
}

/// The part that adds most to a page's score. A link that somebody followed is preferred to a guess.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    YouWentNext,
    CircleWentNext,
    StartsSessions,
    SameTopic(TopicId),
    LeadsHere,
    FurtherOn,
    Close,
    AfterClose,
    Prominent,
}

#[derive(Debug, Clone, Copy)]
pub struct Suggestion {
    pub page: Node,
    pub score: f32,
    pub reason: Reason,
    strongest: f32,
}

#[derive(Default)]
struct Scores(FxHashMap<Node, Suggestion>);

impl Scores {
    fn add(&mut self, page: Node, score: f32, reason: Reason) {
        if score > 0.0 {
            let found = self.0.entry(page).or_insert(Suggestion { page, score: 0.0, reason, strongest: 0.0 });
            found.score += score;
            let is_witnessed = matches!(reason, Reason::YouWentNext | Reason::CircleWentNext);
            let strength = if is_witnessed { 4.0 * score } else { score };
            if strength > found.strongest {
                (found.strongest, found.reason) = (strength, reason);
            }
        }
    }

    fn ranked(&self) -> Vec<Suggestion> {
        let mut all: Vec<_> = self.0.values().copied().collect();
        all.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.page.cmp(&b.page)));
        all
    }
}

impl Recommender {
    /// Every candidate, best first. The prefix is extended while the chain gives fewer than `wanted`.
    pub fn next(&self, place: &Place<'_>, wanted: usize, weights: &Weights) -> Vec<Suggestion> {
        // An unknown page gets a number that no state has, so that Back past it still works.
        let node = |(i, &page)| self.find(page).unwrap_or(Node::at(Node::NONE.index() - 1 - i));
        let visited: Vec<_> = place.trail.iter().enumerate().map(node).collect();
        let mut trail = Vec::new();
        for &page in &visited {
            sessions::extend(&mut trail, page);
        }
        let skipped = &visited[if weights.skip_visited { 0 } else { visited.len().saturating_sub(1) }..];

        let mut scores = Scores::default();
        self.follow_session(&trail, weights, &mut scores);
        self.follow_topics(&trail, weights, &mut scores);
        scores.0.retain(|page, _| !skipped.contains(page));
        self.extend_prefix(trail, wanted, weights, &mut scores);
        if let Some(embedding) = place.embedding {
            self.add_close(embedding, skipped, weights, &mut scores);
        }
        self.add_prominent(place.site, weights, &mut scores);
        let mut ranked = scores.ranked();
        ranked.retain(|suggestion| !skipped.contains(&suggestion.page));
        ranked
    }

    /// The sum over people. The user's similarity to themselves is 1, and the circle's is already applied.
    fn follow(&self, state: State, weight: f32, reason: Reason, scores: &mut Scores) {
        let circle_reason = if reason == Reason::YouWentNext { Reason::CircleWentNext } else { reason };
        let likely = |&(_, chance): &(Node, f32)| chance >= LEAST_CHANCE;
        self.own.after(state).filter(likely).for_each(|(page, chance)| scores.add(page, weight * chance, reason));
        self.circle
            .after(state)
            .filter(likely)
            .for_each(|(page, chance)| scores.add(page, weight * chance, circle_reason));
    }

    fn follow_session(&self, trail: &[Node], weights: &Weights, scores: &mut Scores) {
        for state in State::ending(Over::Session, trail) {
            let weight = if state.is_first_order() { weights.first_order } else { weights.higher_order };
            self.follow(state, weight, Reason::YouWentNext, scores);
        }
        match trail.last() {
            Some(&page) => self.follow(State::new(Over::Reverse, &[page]), weights.reverse, Reason::LeadsHere, scores),
            None => self.follow(State::START, weights.first_order, Reason::StartsSessions, scores),
        }
    }

    /// Each topic of the session counts half as much as the one that was read after it.
    fn follow_topics(&self, trail: &[Node], weights: &Weights, scores: &mut Scores) {
        let area = |page: Node| self.catalog.get(page).and_then(|entry| entry.area);
        let (mut done, mut weight) = (Vec::new(), weights.same_topic);
        for topic in trail.iter().rev().filter_map(|&page| area(page)) {
            if !done.contains(&topic) {
                let same: Vec<_> = trail.iter().copied().filter(|&page| area(page) == Some(topic)).collect();
                for state in State::ending(Over::Topic, &same) {
                    self.follow(state, weight, Reason::SameTopic(topic), scores);
                }
                done.push(topic);
                weight /= 2.0;
            }
        }
    }

    fn extend_prefix(&self, mut trail: Vec<Node>, wanted: usize, weights: &Weights, scores: &mut Scores) {
        for _ in 0..wanted {
            if scores.0.len() >= wanted {
                break;
            }
            let Some(best) = scores.ranked().into_iter().find(|best| !trail.contains(&best.page)) else { break };
            trail.push(best.page);
            for state in State::ending(Over::Session, &trail) {
                self.follow(state, weights.extended * best.score.min(1.0), Reason::FurtherOn, scores);
            }
        }
    }

    fn add_close(&self, embedding: &Embedding, skipped: &[Node], weights: &Weights, scores: &mut Scores) {
        let cosine = |(page, _, other): (Node, &Entry, Option<&Embedding>)| Some((page, embedding.similarity(other?)));
        let closeness = |cosine: f32| ((cosine - 1.0) * SHARPNESS).exp();
        let mut near: Vec<_> = self.catalog.familiar().filter_map(cosine).collect();
        near.retain(|(page, _)| !skipped.contains(page));

        let pull = |&(page, cosine): &(Node, f32)| closeness(cosine) * self.catalog[page].prominence;
        let total = near.iter().map(pull).sum::<f32>() + UNREAD_CLOSENESS;
        for found in &near {
            let reason = if found.1 >= CLOSE { Reason::Close } else { Reason::Prominent };
            let share = pull(found) / total;
            scores.add(found.0, weights.close * share * SUREST_GUESS / (share + SUREST_GUESS), reason);
        }

        if near.len() > NEIGHBOURS {
            near.select_nth_unstable_by(NEIGHBOURS, |a, b| b.1.total_cmp(&a.1));
            near.truncate(NEIGHBOURS);
        }
        let total = near.iter().map(|&(_, cosine)| closeness(cosine)).sum::<f32>() + UNREAD_CLOSENESS;
        for (page, cosine) in near {
            let reason = if cosine >= CLOSE { Reason::AfterClose } else { Reason::Prominent };
            let weight = weights.after_close * closeness(cosine) / total;
            self.follow(State::new(Over::Session, &[page]), weight, reason, scores);
        }
    }

    fn add_prominent(&self, site: &str, weights: &Weights, scores: &mut Scores) {
        let site = site_number(site);
        let pull = |entry: &Entry| entry.prominence * if entry.site == site { 1.0 } else { OTHER_SITE };
        let total = self.catalog.familiar().map(|(_, entry, _)| pull(entry)).sum::<f32>() + UNREAD_PROMINENCE;
        for (page, entry, _) in self.catalog.familiar() {
            scores.add(page, weights.prominent * pull(entry) / total, Reason::Prominent);
        }
    }
}
