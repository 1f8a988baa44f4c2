//! Turns visits into the profile: what may be learned, storing it, and classifying it.

use std::cell::LazyCell;
use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};
use privet_classify::{Classifier, PageText, Priority};
use privet_model::{Address, Classification, Fingerprint, PageId, SitePrivacy, Visit};
use privet_store::{Judge, StoredPage, TextWanted};

use crate::areas::Change;
use crate::rules::Rules;
use crate::{Privet, Result};

/// Up to this many visits are classified before `learn` returns, so that the next search knows them.
const FEW: usize = 8;
const BATCH: u32 = 256;
/// A link is followed within this time of opening its page.
const SITTING: SignedDuration = SignedDuration::from_mins(30);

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

impl Rules {
    pub fn may_learn_from(&self, address: &Address, time: Timestamp) -> bool {
        self.paused_since.is_none_or(|since| time < since)
            && self.secrets.privacy_of(address.site()) != Some(SitePrivacy::NeverLearn)
            && !self.tombstones.was_paused(time)
            && !self.tombstones.cover(address, time)
    }

    fn follows_pause(&self, time: Timestamp) -> bool {
        self.tombstones.was_paused_between(time.saturating_sub(SITTING).unwrap_or(time), time)
    }

    /// By its words alone. The encoder need not read a text that does not.
    pub fn may_name_secret(&self, classifier: &Classifier, text: &str) -> bool {
        classifier.named_topics(text).into_iter().any(|topic| self.marks.covers(topic))
    }

    /// Whether a page or a query with this reading is private, stored or not.
    pub fn hides(
        &self,
        judge: &dyn Judge,
        address: &Address,
        title: &str,
        text: &str,
        classification: &Classification,
    ) -> bool {
        let is_chosen = |page| {
            self.private_pages.contains(&page)
                || self.corrections.get(&page).is_some_and(|corrected| self.marks.covers(corrected.topic))
        };
        let has_choices = !self.private_pages.is_empty() || !self.corrections.is_empty();
        self.marks.hides(classification)
            || judge.withholds(address, title, text, Some(&classification.embedding))
            || (has_choices && is_chosen(Fingerprint::of(address)))
    }
}

/// Each page is an address, a title and a text. One whose address no longer parses is read by its words alone.
pub(crate) fn read_stored<'a>(
    classifier: &Classifier,
    pages: impl Iterator<Item = (&'a str, &'a str, &'a str)>,
    priority: Priority,
) -> Vec<Classification> {
    let parse = |url, title, text| {
        Address::parse(url).unwrap_or_else(|_| Address::of_search(&Classifier::page_text(title, text)))
    };
    let pages: Vec<_> = pages.map(|(url, title, text)| (parse(url, title, text), title, text)).collect();
    classifier.classify_pages(
        &pages.iter().map(|(address, title, text)| PageText { address, title, text }).collect::<Vec<_>>(),
        priority,
    )
}

impl Privet {
    /// Gives a lesson for each visit, in order.
    pub fn learn(&self, visits: Vec<Visit>) -> Result<Vec<Lesson>> {
        let is_few = visits.len() <= FEW;
        let (lessons, touched) = self.store_visits(visits)?;
        if !touched.is_empty() {
            self.tell_areas(Change::Learned(&touched));
        }
        if is_few {
            self.classify_now(&touched)?;
        }
        Ok(lessons)
    }

    /// Also gives every page that was written.
    pub(crate) fn store_visits(&self, mut visits: Vec<Visit>) -> Result<(Vec<Lesson>, Vec<PageId>)> {
        // A history names the same addresses over and over, and few of them hold a secret.
        let mut clean = HashSet::new();
        for address in visits.iter_mut().flat_map(|visit| [Some(&mut visit.address), visit.referrer.as_mut()]).flatten()
        {
            if !clean.contains(address) {
                *address = address.without_secrets();
                clean.insert(address.clone());
            }
        }
        let store_private = self.settings().privacy.store_private;
        let unwanted = if store_private { HashSet::new() } else { self.private_among(&visits)? };
        let (now, oldest) = (Timestamp::now(), self.oldest_kept());
        let _deciding = self.deciding.read();
        let rules = self.rules();
        let admits = |address: &Address, time| {
            rules.may_learn_from(address, time) && (unwanted.is_empty() || !unwanted.contains(&address.key()))
        };
        let unseen = self.referrers_from_pauses(&rules, &visits)?;
        let mut taken = Vec::with_capacity(visits.len());
        visits.retain_mut(|visit| {
            let is_unseen = |referrer: &Address| unseen.contains(referrer) && rules.follows_pause(visit.time);
            let lost_referrer = visit.referrer.take_if(|referrer| !admits(referrer, visit.time) || is_unseen(referrer));
            // Without its query, a click could not be told to be private.
            let is_stray_click = lost_referrer.is_some_and(|referrer| referrer.search_terms().is_some());
            let is_unwanted = visit.private && !store_private;
            let is_taken =
                visit.time >= oldest && !is_stray_click && !is_unwanted && admits(&visit.address, visit.time);
            taken.push(is_taken);
            is_taken
        });
        // A write that fails may follow some that did not.
        let learned = self.store.learn(&visits, &rules.secrets.withholder(None), now);
        let learned = learned.inspect_err(|_| drop(self.catalog.reload(&self.store)))?;
        self.catalog.refresh(&self.store, &learned.touched)?;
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
        let follows_pause = |visit: &&Visit| rules.follows_pause(visit.time);
        let referrers: HashSet<_> = visits.iter().filter(follows_pause).flat_map(|visit| &visit.referrer).collect();
        let visited: LazyCell<HashSet<_>, _> = LazyCell::new(|| {
            let learned = visits.iter().filter(|visit| rules.may_learn_from(&visit.address, visit.time));
            learned.map(|visit| Fingerprint::of(&visit.address)).collect()
        });
        let mut unseen = HashSet::new();
        for referrer in referrers {
            let page = Fingerprint::of(referrer);
            if self.store.page_id(page)?.is_none() && !visited.contains(&page) {
                unseen.insert(referrer.clone());
            }
        }
        Ok(unseen)
    }

    /// The keys of the private pages and referrers.
    pub(crate) fn private_among(&self, visits: &[Visit]) -> Result<HashSet<String>> {
        let (classifier, rules) = (self.required_classifier()?, self.rules());
        let judge = rules.secrets.withholder(Some(&classifier));
        let referrers = visits.iter().filter_map(|visit| Some((visit.referrer.as_ref()?, "", "")));
        let pages = visits.iter().map(|visit| (&visit.address, &*visit.title, &*visit.text)).chain(referrers);
        let mut seen = HashSet::new();
        let pages: Vec<_> =
            pages.filter(|&(address, title, text)| seen.insert((address.as_str(), title, text))).collect();
        let priority = if visits.len() <= FEW { Priority::Now } else { Priority::Background };
        let unread: Vec<_> = pages.iter().map(|&(address, title, text)| PageText { address, title, text }).collect();
        let classifications = classifier.classify_pages(&unread, priority);
        let is_private = |&((address, title, text), classification): &(&(&Address, &str, &str), &Classification)| {
            let title = address.search_terms().unwrap_or_else(|| title.to_string());
            rules.hides(&judge, address, &title, text, classification)
        };
        Ok(pages.iter().zip(&classifications).filter(is_private).map(|((address, ..), _)| address.key()).collect())
    }

    pub(crate) fn oldest_kept(&self) -> Timestamp {
        match self.settings().privacy.retention_days {
            0 => Timestamp::MIN,
            days => Timestamp::now() - SignedDuration::from_hours(24 * i64::from(days)),
        }
    }

    /// Gives a page a row and topics, but no visit, so that other rows can refer to it and be forgotten with it.
    pub(crate) fn mention(&self, address: &Address, title: &str, text: &str) -> Result<PageId> {
        let _deciding = self.deciding.read();
        let rules = self.rules();
        let page = self.store.mention(
            &address.without_secrets(),
            title,
            text,
            &rules.secrets.withholder(None),
            Timestamp::now(),
        )?;
        self.catalog.refresh(&self.store, &[page])?;
        Ok(page)
    }

    /// Reads those of the pages that still wait. Call it before showing them, since any may turn out private.
    pub(crate) fn classify_now(&self, ids: &[PageId]) -> Result<()> {
        let pages = self.pages();
        let waiting: Vec<_> =
            ids.iter().copied().filter(|&id| pages.get(id).is_some_and(|page| page.facts.pending)).collect();
        drop(pages);
        match (!waiting.is_empty()).then(|| self.classifier()).flatten() {
            Some(classifier) => {
                self.classify(&classifier, &self.store.pages(&waiting, TextWanted::ALL)?, Priority::Now)
            }
            None => Ok(()),
        }
    }

    /// Reads every page that waits, the newest first. Several callers take turns.
    pub(crate) fn classify_pending(&self) -> Result<()> {
        while !self.is_closing() && self.classify_next_batch()? > 0 {}
        Ok(())
    }

    /// Gives the number of pages read: none when all are done, or when there is no encoder.
    pub(crate) fn classify_next_batch(&self) -> Result<usize> {
        let _turn = self.upkeep.classifying.lock();
        let pages = self.store.pending_pages(BATCH, TextWanted::ALL)?;
        let Some(classifier) = (!pages.is_empty()).then(|| self.classifier()).flatten() else { return Ok(0) };
        self.classify(&classifier, &pages, Priority::Background)?;
        Ok(pages.len())
    }

    fn classify(&self, classifier: &Classifier, pages: &[StoredPage], priority: Priority) -> Result<()> {
        let classifications =
            read_stored(classifier, pages.iter().map(|page| (&*page.url, &*page.title, &*page.text)), priority);
        let ids = self.keep_classifications(classifier, &pages.iter().zip(&classifications).collect::<Vec<_>>())?;
        self.tell_areas(Change::Classified(&ids));
        Ok(())
    }

    pub(crate) fn keep_classifications(
        &self,
        classifier: &Classifier,
        read: &[(&StoredPage, &Classification)],
    ) -> Result<Vec<PageId>> {
        let _deciding = self.deciding.read();
        // The user may have changed the encoder meanwhile, and two encoders' vectors cannot be compared.
        if self.store.meta::<String>("classifier")?.as_deref() != Some(classifier.version()) {
            return Ok(Vec::new());
        }
        self.store.save_classifications(read, &self.rules().secrets.withholder(Some(classifier)))?;
        let ids: Vec<_> = read.iter().map(|(page, _)| page.id).collect();
        self.catalog.refresh(&self.store, &ids)?;
        Ok(ids)
    }
}
