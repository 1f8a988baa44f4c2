//! Ranks new pages: "You might like", and the links of the open page.

use std::collections::HashSet;

use privet_model::{Address, Embedding, Fingerprint, PageId, TopicId};
use privet_personalize::recommend::{Prediction, Prospect, Selection, Subject};
use privet_personalize::rerank::Reason;
use privet_profile::Result;
use privet_store::TextWanted;
use privet_store::links::{Link, LinkSource};

use super::Recommendation;
use super::model::Sight;
use super::offers::{Known, Offers, Question, SURVEYED, why_liked};

/// The circle's best pages, which are ranked with the rest.
const FROM_CIRCLE: usize = 24;
/// In standard deviations of the ranking model's scores: for being liked in the circle, and for each whole point of
/// interest that it predicts above the user's mean.
const CIRCLE: f32 = 1.0;
const CIRCLE_LIFT: f32 = 10.0;
/// In the same unit: for a link's cosine to its page, and for each link that stands before it.
const ON_SUBJECT: f32 = 3.0;
const FURTHER_DOWN: f32 = 0.02;
/// On the chain's scale, where a link that was followed once has about 0.18.
const BEST_LINK: f32 = 0.15;
/// In bytes. A feed with a longer title is called by its site.
const LONGEST_FEED_NAME: usize = 40;
const NEW_DAYS: f32 = 7.0;

#[derive(Clone, Copy)]
enum List<'a> {
    Liked,
    Linked { from: &'a str },
}

#[derive(Clone, Copy)]
enum Origin {
    Link(LinkSource),
    Circle(Prediction),
}

struct Candidate {
    page: Fingerprint,
    known: Known,
    embedding: Embedding,
    topic: Option<TopicId>,
    origin: Origin,
    bonus: f32,
    age_in_days: f32,
}

impl Candidate {
    fn subject(&self) -> Subject<'_> {
        Subject { embedding: &self.embedding, site: self.known.address.site() }
    }
}

pub(super) fn liked(
    offers: &mut Offers,
    links: &[Link],
    open: Option<&Address>,
    wanted: usize,
) -> Result<Vec<Recommendation>> {
    let open = open.map(Fingerprint::of);
    let open_row = open.map(|page| offers.owner.profile.store.page_id(page)).transpose()?.flatten();
    let mut candidates = from_circle(offers)?;
    // The open page's links are in the other list.
    candidates
        .extend(from_links(offers, links.iter().filter(|link| Some(link.source) != open_row.map(LinkSource::Page))));
    candidates.retain(|candidate| Some(candidate.page) != open);
    select(offers, candidates, wanted, List::Liked)
}

pub(super) fn linked(offers: &mut Offers, question: &Question, wanted: usize) -> Result<Vec<Recommendation>> {
    let Some(page) = question.row else { return Ok(Vec::new()) };
    let mut links = offers.owner.links_on(page)?;
    links.retain(|link| !question.trail.contains(&link.fingerprint) && (question.is_open() || !link.is_visited));
    let mut candidates = from_links(offers, links.iter());
    for (place, candidate) in candidates.iter_mut().enumerate() {
        let cosine = question.embedding.as_ref().map_or(0.0, |page| page.similarity(&candidate.embedding));
        (candidate.bonus, candidate.age_in_days) = (ON_SUBJECT * cosine - FURTHER_DOWN * place as f32, 0.0);
    }
    let mut linked = select(offers, candidates, wanted, List::Linked { from: &question.name })?;
    linked.iter_mut().zip(2_u8..).for_each(|(link, rank)| link.score = 2.0 * BEST_LINK / f32::from(rank));
    Ok(linked)
}

fn from_circle(offers: &mut Offers) -> Result<Vec<Candidate>> {
    let recommender = &offers.model.recommender;
    let liked = recommender.liked().map(|(node, found)| (recommender.page(node), found));
    let liked = liked.filter(|(entry, _)| offers.is_on_topic(entry.topic));
    let mut room = 0..FROM_CIRCLE;
    let liked = liked.take_while(|(entry, _)| offers.dismissed.contains(&entry.fingerprint) || room.next().is_some());
    let liked: Vec<_> = liked.map(|(entry, found)| (entry.fingerprint, entry.topic, found)).collect();
    let mut candidates = Vec::new();
    for (page, topic, found) in liked {
        if let (Some(known), Some(read)) = (offers.know(page)?, offers.model.classifications.get(&page)) {
            let (embedding, bonus) = (read.embedding.clone(), CIRCLE + CIRCLE_LIFT * found.lift);
            candidates.push(Candidate {
                page,
                known,
                embedding,
                topic,
                origin: Origin::Circle(found),
                bonus,
                age_in_days: 0.0,
            });
        }
    }
    Ok(candidates)
}

/// A link is private if its words are, or its source.
fn from_links<'a>(offers: &Offers, links: impl Iterator<Item = &'a Link>) -> Vec<Candidate> {
    let (screen, now) = (offers.rules.screen(offers.classifier.as_deref()), offers.owner.profile.now());
    let pages = offers.owner.profile.pages();
    let candidate = |link: &Link| {
        let (address, read) = (Address::parse(&link.url).ok()?, link.classification.as_ref()?);
        let private = !Sight::Public.admits(&pages, link.source.page())
            || screen.judge(&address, &link.title, &link.summary, read).is_private();
        Some(Candidate {
            page: link.fingerprint,
            known: Known { address, title: link.title.clone(), private },
            embedding: read.embedding.clone(),
            topic: read.topics.first().map(|best| best.topic),
            origin: Origin::Link(link.source),
            bonus: 0.0,
            age_in_days: (now.duration_since(link.published).as_secs_f32() / 86_400.0).max(0.0),
        })
    };
    links.filter_map(candidate).collect()
}

fn select(
    offers: &mut Offers,
    mut candidates: Vec<Candidate>,
    wanted: usize,
    list: List,
) -> Result<Vec<Recommendation>> {
    // First of all, since the public list must not depend on the private candidates.
    candidates.retain(|candidate| candidate.known.private == (offers.model.sight == Sight::Whole));
    let mut seen = HashSet::new();
    candidates.retain(|candidate| seen.insert(candidate.page));
    let (dismissed, mut candidates): (Vec<_>, Vec<_>) =
        candidates.into_iter().partition(|candidate| offers.dismissed.contains(&candidate.page));
    candidates.retain(|candidate| offers.may_offer(candidate.page, &candidate.known));

    let pages: Vec<_> = candidates.iter().map(|it| (&it.known.address, &it.embedding)).collect();
    let kept = candidates.iter().map(|it| offers.model.appeals.get(&it.page).copied()).collect::<Option<Vec<_>>>();
    let appeals = match (list, kept) {
        (List::Linked { .. }, _) => offers.owner.appeals(&pages)?,
        (List::Liked, Some(kept)) => kept,
        (List::Liked, None) => {
            let appeals = offers.owner.appeals(&pages)?;
            offers.model.appeals = candidates.iter().map(|it| it.page).zip(appeals.iter().copied()).collect();
            appeals
        }
    };
    let prospects = candidates.iter().zip(&appeals).map(|(it, appeal)| Prospect {
        subject: it.subject(),
        score: appeal.score,
        bonus: it.bonus,
        age_in_days: it.age_in_days,
    });
    let (prospects, dismissed): (Vec<_>, Vec<_>) =
        (prospects.collect(), dismissed.iter().map(Candidate::subject).collect());

    let mut best = Selection::new(&prospects, &[], |_| true);
    std::iter::from_fn(|| best.take_best()).take(SURVEYED).for_each(|(at, _)| offers.survey(candidates[at].topic));
    let mut selection = Selection::new(&prospects, &dismissed, |at| offers.is_on_topic(candidates[at].topic));
    let mut listed = Vec::new();
    while let Some((at, worth)) = selection.take_best().filter(|_| listed.len() < wanted) {
        selection.list(at);
        let why = match list {
            List::Liked => why(offers, &candidates[at], appeals[at].reason)?,
            List::Linked { from } => format!("Linked from {from}"),
        };
        listed.push(offers.offer(candidates[at].known.clone(), candidates[at].topic, worth, why));
    }
    Ok(listed)
}

/// Where it comes from, and what the ranking model found in the history for it.
fn why(offers: &Offers, candidate: &Candidate, reason: Option<Reason>) -> Result<String> {
    let source = match candidate.origin {
        Origin::Circle(found) => return Ok(why_liked(found)),
        Origin::Link(source) => source,
    };
    let Some(page) = stored(offers, source.page())? else { return Ok(String::new()) };
    if let LinkSource::Page(_) = source {
        return Ok(format!("Linked from {}, which you read closely", page.name()));
    }
    let name = if (1..=LONGEST_FEED_NAME).contains(&page.title.len()) { &page.title } else { page.address.site() };
    let origin = format!("{} {name}", if candidate.age_in_days < NEW_DAYS { "New in" } else { "From" });
    let like = if let Some(Reason::Like(page)) = reason { stored(offers, page)? } else { None };
    Ok(match like.filter(|like| !like.private) {
        Some(like) => format!("{origin}. Like {}, which you read", like.name()),
        None if reason == Some(Reason::Site) && candidate.known.address.site() != page.address.site() => {
            format!("{origin}, and on a site that you have read")
        }
        None => format!("{origin}, which you follow"),
    })
}

fn stored(offers: &Offers, id: PageId) -> Result<Option<Known>> {
    let profile = &offers.owner.profile;
    let Some(page) = profile.store.pages(&[id], TextWanted::NONE)?.pop() else { return Ok(None) };
    let private = !Sight::Public.admits(&profile.pages(), id);
    Ok(Some(Known { address: Address::parse(&page.url)?, title: page.title, private }))
}
