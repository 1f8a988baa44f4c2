//! From a model's candidates to what may be shown, each with its reason.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use privet_classify::{Classifier, PageText, Priority};
use privet_model::text::clip;
use privet_model::{Address, Classification, Embedding, Fingerprint, NEUTRAL_INTEREST, PageId, SiteRank, TopicId};
use privet_personalize::recommend::{Likeness, Node, Place, Prediction, Reason, Suggestion, Weights, area};
use privet_profile::Result;
use privet_profile::rules::Rules;

use super::links::slug;
use super::model::{Model, Sight};
use super::{Recommendation, Recommendations, prospects};

/// Of a browsing session, as given in a call.
const LONGEST_SESSION: usize = 64;
/// The candidates that are looked at for one list, since some may not be shown.
const MOST_TRIED: usize = 200;
/// The best candidates, whose branches of the tree are offered for narrowing.
pub(super) const SURVEYED: usize = 40;
const LONGEST_NAME: usize = 80;

/// Where the user is.
#[derive(Default)]
pub(super) struct Question {
    asker: Asker,
    pub trail: Vec<Fingerprint>,
    /// The last page's, if it was read and this model may know it.
    pub row: Option<PageId>,
    site: String,
    pub embedding: Option<Embedding>,
    /// How reasons refer to the last page.
    pub name: String,
}

#[derive(Default, Clone, Copy, PartialEq, Eq)]
enum Asker {
    StartPage,
    /// Beside an open page.
    Panel,
    #[default]
    Script,
}

impl Question {
    pub fn is_open(&self) -> bool {
        self.asker != Asker::StartPage
    }
}

pub(super) struct Offers<'a> {
    pub owner: &'a Recommendations,
    pub model: &'a mut Model,
    pub rules: Arc<Rules>,
    pub classifier: Option<Arc<Classifier>>,
    pub dismissed: HashSet<Fingerprint>,
    topic: Option<TopicId>,
    areas: BTreeSet<TopicId>,
}

/// A page with its standing under the user's rules.
#[derive(Clone)]
pub(super) struct Known {
    pub address: Address,
    pub title: String,
    pub private: bool,
}

impl<'a> Offers<'a> {
    pub fn new(owner: &'a Recommendations, model: &'a mut Model, topic: Option<TopicId>) -> Result<Self> {
        let (rules, classifier, dismissed) =
            (owner.profile.rules(), owner.encoder.classifier(), owner.profile.store.dismissals()?);
        Ok(Self { owner, model, rules, classifier, dismissed, topic, areas: BTreeSet::new() })
    }

    /// The recorded browsing session that led to the open page, or else the latest one.
    pub fn continuing(&mut self, open: Option<&Address>) -> Result<Question> {
        let page = open.map(Fingerprint::of);
        let trail = self.model.recommender.trail(page, self.owner.profile.now());
        let question = self.question(if trail.is_empty() { Vec::from_iter(page) } else { trail }, open)?;
        Ok(Question { asker: if open.is_some() { Asker::Panel } else { Asker::StartPage }, ..question })
    }

    pub fn after(&mut self, session: &[Address]) -> Result<Question> {
        let recent = session[session.len().saturating_sub(LONGEST_SESSION)..].iter().map(Address::without_secrets);
        let recent: Vec<_> = recent.collect();
        self.question(recent.iter().map(Fingerprint::of).collect(), recent.last())
    }

    fn question(&mut self, trail: Vec<Fingerprint>, open: Option<&Address>) -> Result<Question> {
        let Some(&page) = trail.last() else {
            return Ok(Question { name: "where you start".into(), ..Question::default() });
        };
        let known = match self.know(page)? {
            None => open.and_then(|address| self.judge(page, address.clone(), String::new())),
            known => known,
        };
        let Some(known) = known.filter(|known| !known.private || self.model.sight == Sight::Whole) else {
            return Ok(Question { trail, name: "this page".into(), ..Question::default() });
        };
        let stored = self.owner.profile.store.embeddings_of(&[page])?.pop().flatten();
        let by_slug = || {
            let slug = slug(&known.address).filter(|_| known.title.is_empty())?;
            self.classifier.as_ref()?.embed(&[&slug], Priority::Now).ok()?.pop()
        };
        let embedding =
            stored.or_else(by_slug).or_else(|| Some(self.model.classifications.get(&page)?.embedding.clone()));
        let name = if open.is_some() { "this page".into() } else { known.name() };
        let row = self.owner.profile.store.page_id(page)?;
        Ok(Question { asker: Asker::Script, trail, row, site: known.address.site().into(), embedding, name })
    }

    /// Comparing by meaning needs vectors for the circle's pages. Returns whether more than `most` were missing.
    pub fn prepare(&mut self, question: &Question, most: usize) -> bool {
        let classifier = self.classifier.as_ref().filter(|_| question.embedding.is_some());
        classifier.is_some_and(|classifier| self.model.read_labels(classifier, most))
    }

    /// The chain's pages, and the links of the last page.
    pub fn next(&mut self, question: &Question, wanted: usize) -> Result<Vec<Recommendation>> {
        let (recommender, trail) = (&self.model.recommender, &question.trail);
        let place = Place { trail, site: &question.site, embedding: question.embedding.as_ref() };
        let is_idle = question.asker == Asker::StartPage && trail.is_empty();
        let mut ranked = if is_idle { Vec::new() } else { recommender.next(&place, wanted, &Weights::default()) };
        ranked.retain(|found| match (question.asker, recommender.page(found.page).visits) {
            (Asker::StartPage, visits) => visits == 0 && found.reason != Reason::Prominent,
            // An article that was read once, and has nothing to do with this page, is finished with.
            (Asker::Panel, visits) => visits != 1 || found.reason != Reason::Prominent,
            (Asker::Script, _) => true,
        });
        let mut next = self.choose(&ranked, wanted, &question.name)?;
        for link in prospects::linked(self, question, wanted)? {
            match next.iter_mut().find(|known| known.url == link.url) {
                Some(known) => known.score += link.score,
                None => next.push(link),
            }
        }
        next.sort_by(|a, b| b.score.total_cmp(&a.score));
        next.truncate(wanted);
        Ok(next)
    }

    pub fn interest_in(&self, page: Fingerprint, embedding: &Embedding) -> Result<Option<(f32, String)>> {
        let recommender = &self.model.recommender;
        let predicted = recommender.find(page).and_then(|node| recommender.prediction(node));
        match predicted.filter(|found| found.fans > 0 && found.interest > NEUTRAL_INTEREST) {
            Some(found) => Ok(Some((found.interest, why_liked(found)))),
            None => {
                recommender.likeness(embedding).map(|found| Ok((found.interest, self.why_like(found)?))).transpose()
            }
        }
    }

    pub fn areas(&self) -> impl Iterator<Item = String> {
        self.areas.iter().map(|&area| self.owner.profile.tree[area].path.clone())
    }

    fn choose(&mut self, ranked: &[Suggestion], wanted: usize, current: &str) -> Result<Vec<Recommendation>> {
        let (mut chosen, mut tried) = (Vec::new(), 0);
        for (rank, &Suggestion { page: node, score, reason, .. }) in ranked.iter().enumerate() {
            let entry = self.model.recommender.page(node);
            let (page, topic) = (entry.fingerprint, entry.topic);
            if rank < SURVEYED {
                self.survey(topic);
            }
            // The second model adds its private pages only where they rank among its best.
            let most_tried = if self.model.sight == Sight::Whole { 2 * wanted } else { MOST_TRIED };
            if chosen.len() < wanted && tried < most_tried && self.is_on_topic(topic) && !self.dismissed.contains(&page)
            {
                tried += 1;
                if let Some(known) = self.know(page)?.filter(|known| self.may_offer(page, known)) {
                    chosen.push(self.offer(known, topic, score, self.why_next(node, reason, current)));
                }
            }
        }
        Ok(chosen)
    }

    pub fn survey(&mut self, topic: Option<TopicId>) {
        self.areas.extend(topic.and_then(|topic| area(self.owner.profile.tree, topic)));
    }

    pub fn is_on_topic(&self, topic: Option<TopicId>) -> bool {
        self.topic.is_none_or(|wanted| topic.is_some_and(|topic| self.owner.profile.tree.is_under(topic, wanted)))
    }

    pub fn may_offer(&self, page: Fingerprint, known: &Known) -> bool {
        known.private == (self.model.sight == Sight::Whole)
            && !self.dismissed.contains(&page)
            && self.rules.ranks.rank_of(&known.address, &known.title) != Some(SiteRank::Block)
    }

    pub fn offer(&self, known: Known, topic: Option<TopicId>, score: f32, why: String) -> Recommendation {
        let (title, topic) = (known.title(), topic.map(|topic| self.owner.profile.tree[topic].path.clone()));
        Recommendation { url: known.address.into(), title, why, topic, private: known.private, score }
    }

    /// One of the user's own pages, or one that a member shared.
    pub fn know(&mut self, page: Fingerprint) -> Result<Option<Known>> {
        if let Some(known) = self.know_own(page)? {
            return Ok(Some(known));
        }
        let recommender = &self.model.recommender;
        let Some(label) = recommender.find(page).and_then(|node| recommender.label(node)) else { return Ok(None) };
        let (address, title, marked) = (Address::parse(&label.url)?, label.title.to_string(), label.private);
        Ok(self.judge(page, address, title).map(|known| Known { private: known.private || marked, ..known }))
    }

    fn know_own(&self, page: Fingerprint) -> Result<Option<Known>> {
        let Some((id, url, title)) = self.owner.profile.store.labels_of(&[page])?.pop().flatten() else {
            return Ok(None);
        };
        let private = !Sight::Public.admits(&self.owner.profile.pages(), id);
        Ok(Some(Known { address: Address::parse(&url)?, title, private }))
    }

    /// A member's word for a page's topics is not enough, and says nothing of the user's own topics and words.
    fn judge(&mut self, page: Fingerprint, address: Address, title: String) -> Option<Known> {
        let classifier = self.classifier.as_ref()?;
        if let Entry::Vacant(unread) = self.model.classifications.entry(page) {
            let text = PageText { address: &address, title: &title, text: "" };
            unread.insert(classifier.classify_pages(&[text], Priority::Now).ok()?.pop()?);
        }
        let private = self.hides(&address, &title, "", &self.model.classifications[&page]);
        Some(Known { address, title, private })
    }

    fn hides(&self, address: &Address, title: &str, text: &str, classification: &Classification) -> bool {
        self.rules.screen(self.classifier.as_deref()).judge(address, title, text, classification).is_private()
    }

    fn why_next(&self, page: Node, reason: Reason, current: &str) -> String {
        match (reason, self.model.recommender.page(page).visits) {
            (Reason::YouWentNext, _) => format!("You have gone there from {current}"),
            (Reason::CircleWentNext, _) => format!("People in your circle go there from {current}"),
            (Reason::StartsSessions, _) => "You have started browsing there".into(),
            (Reason::SameTopic(area), _) => {
                format!("It has followed your pages on {}", self.owner.profile.tree[area].name)
            }
            (Reason::LeadsHere, _) => format!("It has led to {current}"),
            (Reason::FurtherOn, _) => format!("A few steps on from {current}"),
            (Reason::Close, _) => format!("Close in subject to {current}"),
            (Reason::AfterClose, _) => format!("It has followed pages like {current}"),
            (Reason::Prominent, 0) => "Read in your circle".into(),
            (Reason::Prominent, 1) => "You have read it before".into(),
            (Reason::Prominent, visits) => format!("You have opened it {visits} times"),
        }
    }

    fn why_like(&self, found: Likeness) -> Result<String> {
        let like = self.know_own(self.model.recommender.page(found.like).fingerprint)?;
        let shown = like.filter(|known| !known.private || self.model.sight == Sight::Whole);
        Ok(shown
            .map_or_else(|| "Like pages that you read".into(), |like| format!("Like {}, which you read", like.name())))
    }
}

impl Known {
    fn title(&self) -> String {
        if self.title.is_empty() { self.address.key() } else { self.title.clone() }
    }

    pub fn name(&self) -> String {
        let title = self.title();
        let short = clip(&title, LONGEST_NAME);
        format!("“{short}{}”", if short.len() < title.len() { "…" } else { "" })
    }
}

pub(super) fn why_liked(found: Prediction) -> String {
    let who = if found.fans == 1 { "Someone".into() } else { format!("{} people", found.fans) };
    let ground = if found.correlated { ", and your tastes suggest that you would" } else { "" };
    format!("{who} in your circle liked it{ground}")
}
