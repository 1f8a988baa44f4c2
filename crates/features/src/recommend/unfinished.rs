//! The long pages that the user began lately and did not finish.

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};
use privet_personalize::recommend::Progress;
use privet_profile::Result;
use privet_store::recommend::TimedVisit;

use super::Recommendation;
use super::offers::Offers;

const LATELY: SignedDuration = SignedDuration::from_hours(14 * 24);

/// The latest first, and ahead of anything that the chain offers.
pub(super) fn unfinished(offers: &mut Offers, wanted: usize) -> Result<Vec<Recommendation>> {
    let (profile, sight) = (&offers.owner.profile, offers.model.sight);
    let since = profile.now() - LATELY;
    let (visits, pages) = (profile.store.timed_visits_since(since)?, profile.pages());
    let mut read = HashMap::<_, (Progress, Timestamp)>::new();
    for TimedVisit { visit, words } in visits.iter().filter(|timed| sight.admits_visit(&pages, &timed.visit)) {
        let Some(page) = pages.get(visit.page) else { continue };
        let (progress, last) = read.entry(page.facts.fingerprint).or_insert((Progress::default(), visit.time));
        progress.add(visit.engagement, visit.seconds_open, *words);
        *last = visit.time.max(*last);
    }
    drop(pages);
    let mut begun: Vec<_> = read.into_iter().filter(|(_, (progress, _))| progress.is_unfinished()).collect();
    begun.sort_by_key(|&(page, (_, last))| (std::cmp::Reverse(last), page));

    let mut listed = Vec::new();
    for (page, (progress, last)) in begun {
        let recommender = &offers.model.recommender;
        let Some(entry) = recommender.find(page).map(|node| recommender.page(node)) else { continue };
        // Its other visits are older or of unknown length, and it may have been finished then.
        let (topic, is_all_known) = (entry.topic, entry.visits <= progress.visits());
        let known =
            offers.know(page)?.filter(|known| known.address.url().path() != "/" && offers.may_offer(page, known));
        let Some(known) = known.filter(|_| is_all_known) else { continue };
        offers.survey(topic);
        if listed.len() < wanted && offers.is_on_topic(topic) {
            let why = format!("You began this, and about {} minutes of reading are left", progress.minutes_left());
            listed.push(offers.offer(known, topic, 100.0 + last.duration_since(since).div_duration_f32(LATELY), why));
        }
    }
    Ok(listed)
}
