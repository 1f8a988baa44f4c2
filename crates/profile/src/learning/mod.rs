//! Turns visits into the profile: what may be learned, and storing it.

mod disputes;
mod revising;
mod spelling;

use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use privet_classify::{PageText, Priority};
use privet_model::{Address, Classification, Fingerprint, PageId, Visit};

use crate::backlog::Backlog;
use crate::encoder::Encoder;
use crate::profile::Lock;
use crate::rules::Rules;
use crate::settings::Config;
use crate::upkeep::Change;
use crate::{Profile, Result};

/// Up to this many visits are classified before `learn` returns, so that the next search knows them.
const FEW: usize = 8;
/// A link is followed within this time of opening its page.
const SITTING: SignedDuration = SignedDuration::from_mins(30);

pub struct Learner {
    profile: Arc<Profile>,
    config: Arc<Config>,
    encoder: Arc<Encoder>,
    backlog: Arc<Backlog>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lesson {
    New(PageId),
    Known(PageId),
    /// Paused, forgotten, too old, from a site that is never learned from, or private and not to be stored.
    Declined,
}

impl Lesson {
    pub fn page(self) -> Option<PageId> {
        match self {
            Self::New(page) | Self::Known(page) => Some(page),
            Self::Declined => None,
        }
    }
}

impl Learner {
    pub fn new(profile: &Arc<Profile>, config: &Arc<Config>, encoder: &Arc<Encoder>, backlog: &Arc<Backlog>) -> Self {
        Self { profile: profile.clone(), config: config.clone(), encoder: encoder.clone(), backlog: backlog.clone() }
    }

    /// Gives a lesson for each visit, in order.
    pub fn learn(&self, visits: Vec<Visit>) -> Result<Vec<Lesson>> {
        let is_few = visits.len() <= FEW;
        let (lessons, touched) = self.store_visits(visits)?;
        if is_few {
            self.backlog.classify_now(&touched)?;
        }
        Ok(lessons)
    }

    /// As [`Learner::learn`], but classifies nothing. Also gives every page that was written.
    pub fn store_visits(&self, mut visits: Vec<Visit>) -> Result<(Vec<Lesson>, Vec<PageId>)> {
        // A history names the same addresses over and over, and few of them hold a secret.
        let mut clean = HashSet::new();
        for Visit { address, referrer, time, .. } in &mut visits {
            for address in [Some(address), referrer.as_mut()].into_iter().flatten() {
                if !clean.contains(address) {
                    let kept = self.profile.address_to_keep(address, *time)?;
                    clean.insert(kept.clone());
                    *address = kept;
                }
            }
        }
        crate::pausing::follow_clock(&self.profile)?;
        self.cut_from_forgotten_engines(&mut visits)?;
        let private_searches = self.private_searches_in_dispute(&visits)?;
        let store_private = self.config.settings().privacy.store_private;
        let unwanted = if store_private { HashSet::new() } else { self.private_among(&visits)? };
        self.profile.commit(Lock::Shared, |now| {
            let (lessons, touched) = self.store_admitted(visits, &unwanted, &private_searches, now)?;
            Ok(((lessons, touched.clone()), Change::Learned(touched)))
        })
    }

    /// A page that was opened from a forgotten engine's results is learned without its search, and as private as that.
    fn cut_from_forgotten_engines(&self, visits: &mut [Visit]) -> Result<()> {
        let tombstones = &self.profile.rules().tombstones;
        let mut cut = Vec::new();
        for visit in visits {
            let time = visit.time;
            let is_engine_forgotten = |results: &mut Address| {
                let is_kept = |words: String| !tombstones.cover(&Address::of_search(&words), time);
                tombstones.cover(results, time) && results.search_terms().is_some_and(is_kept)
            };
            cut.extend(visit.referrer.take_if(is_engine_forgotten).map(|results| (visit, Visit::new(results, time))));
        }
        if !cut.is_empty() {
            let private = self.private_among(&Vec::from_iter(cut.iter().map(|(_, search)| search.clone())))?;
            cut.into_iter().for_each(|(visit, search)| visit.private |= private.contains(&search.address.key()));
        }
        Ok(())
    }

    /// `unwanted` has the keys of the private pages that are not to be stored.
    fn store_admitted(
        &self,
        mut visits: Vec<Visit>,
        unwanted: &HashSet<String>,
        private_searches: &HashSet<Fingerprint>,
        now: Timestamp,
    ) -> Result<(Vec<Lesson>, Vec<PageId>)> {
        let (rules, settings) = (self.profile.rules(), self.config.settings());
        let (store_private, oldest) = (settings.privacy.store_private, settings.oldest_kept(now));
        let admits = |address: &Address, time| {
            rules.may_learn_from(address, time) && (unwanted.is_empty() || !unwanted.contains(&address.key()))
        };
        let unseen = self.referrers_from_pauses(&rules, &visits)?;
        let mut taken = Vec::with_capacity(visits.len());
        visits.retain_mut(|visit| {
            let is_unseen = |referrer: &Address| unseen.contains(referrer) && is_after_pause(&rules, visit.time);
            let lost_referrer = visit.referrer.take_if(|referrer| !admits(referrer, visit.time) || is_unseen(referrer));
            // Without its query, a click could not be told to be private.
            let is_stray_click = lost_referrer.is_some_and(|referrer| referrer.search_terms().is_some());
            let is_unwanted = visit.private && !store_private;
            let is_taken =
                visit.time >= oldest && !is_stray_click && !is_unwanted && admits(&visit.address, visit.time);
            taken.push(is_taken);
            is_taken
        });
        let learned = self.profile.store.learn(&visits, &rules.secrets.withholder(None), private_searches, now)?;
        let mut lessons = learned
            .visits
            .into_iter()
            .map(|(page, is_new)| if is_new { Lesson::New(page) } else { Lesson::Known(page) });
        let lessons =
            taken.into_iter().map(|is_taken| is_taken.then(|| lessons.next()).flatten().unwrap_or(Lesson::Declined));
        Ok((lessons.collect(), learned.touched))
    }

    /// Those that were opened during a pause or by a no-trace search, as far as can be told: they are named soon after
    /// one, and have no visit of their own.
    fn referrers_from_pauses(&self, rules: &Rules, visits: &[Visit]) -> Result<HashSet<Address>> {
        let follows_pause = |visit: &&Visit| is_after_pause(rules, visit.time);
        let referrers: HashSet<_> = visits.iter().filter(follows_pause).flat_map(|visit| &visit.referrer).collect();
        let visited: LazyCell<HashSet<_>, _> = LazyCell::new(|| {
            let learned = visits.iter().filter(|visit| rules.may_learn_from(&visit.address, visit.time));
            learned.map(|visit| Fingerprint::of(&visit.address)).collect()
        });
        let mut unseen = HashSet::new();
        for referrer in referrers {
            let page = Fingerprint::of(referrer);
            if self.profile.store.page_id(page)?.is_none() && !visited.contains(&page) {
                unseen.insert(referrer.clone());
            }
        }
        Ok(unseen)
    }

    /// The keys of the private pages and referrers.
    pub fn private_among(&self, visits: &[Visit]) -> Result<HashSet<String>> {
        let (classifier, rules) = (self.encoder.required()?, self.profile.rules());
        let screen = rules.screen(Some(&classifier));
        let referrers = visits.iter().filter_map(|visit| Some((visit.referrer.as_ref()?, "", "")));
        let pages = visits.iter().map(|visit| (&visit.address, &*visit.title, &*visit.text)).chain(referrers);
        let mut seen = HashSet::new();
        let pages: Vec<_> =
            pages.filter(|&(address, title, text)| seen.insert((address.as_str(), title, text))).collect();
        let priority = if visits.len() <= FEW { Priority::Now } else { Priority::Background };
        let unread: Vec<_> = pages.iter().map(|&(address, title, text)| PageText { address, title, text }).collect();
        let classifications = classifier.classify_pages(&unread, priority)?;
        let is_private = |&((address, title, text), classification): &(&(&Address, &str, &str), &Classification)| {
            let title = address.search_terms().unwrap_or_else(|| title.to_string());
            screen.judge(address, &title, text, classification).is_private()
        };
        Ok(pages.iter().zip(&classifications).filter(is_private).map(|((address, ..), _)| address.key()).collect())
    }

    /// Gives a page a row and topics, but no visit, so that other rows can refer to it and be forgotten with it.
    pub fn mention(&self, address: &Address, title: &str, text: &str) -> Result<PageId> {
        self.profile.commit(Lock::Shared, |now| {
            let rules = self.profile.rules();
            let page = self.profile.store.mention(
                &address.without_secrets(),
                title,
                text,
                &rules.secrets.withholder(None),
                now,
            )?;
            Ok((page, Change::Learned(vec![page])))
        })
    }
}

fn is_after_pause(rules: &Rules, time: Timestamp) -> bool {
    rules.tombstones.was_paused_between(time.saturating_sub(SITTING).unwrap_or(time), time)
}
