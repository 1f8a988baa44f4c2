//! Judges events, paragraphs and translated passages by their own words, whatever the standing of their page.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;
use privet_classify::{Classifier, Priority};
use privet_model::text::clip;
use privet_model::{Classification, Fingerprint, TopicId};
use privet_store::{Excerpt, ExcerptKind};

use crate::encoder::Encoder;
use crate::rules::{Cause, Judgement};
use crate::settings::Config;
use crate::upkeep::{Change, Subscriber};
use crate::{Profile, Result};

const MOST_CLASSIFICATIONS: usize = 10_000;
/// In bytes. In a longer text, one private sentence would be drowned by the others.
const LONGEST_PART: usize = 240;

pub struct Excerpts {
    profile: Arc<Profile>,
    config: Arc<Config>,
    encoder: Arc<Encoder>,
    /// By text. They do not depend on the marks, so they outlast a change to those.
    classifications: Mutex<HashMap<String, Arc<Classification>>>,
}

pub struct JudgedExcerpt {
    pub private: bool,
    /// Of the start of the excerpt's own words.
    pub classification: Arc<Classification>,
    /// Every topic that any part of it may belong to.
    pub suspects: Vec<TopicId>,
    /// The marked topics that make a part of it private.
    pub marks: Vec<TopicId>,
}

impl Excerpts {
    pub fn new(profile: &Arc<Profile>, config: &Arc<Config>, encoder: &Arc<Encoder>) -> Self {
        Self {
            profile: profile.clone(),
            config: config.clone(),
            encoder: encoder.clone(),
            classifications: Default::default(),
        }
    }

    /// With no encoder, all are private.
    pub fn judge(&self, excerpts: &[Excerpt]) -> Vec<JudgedExcerpt> {
        let classifier = (!excerpts.is_empty()).then(|| self.encoder.classifier()).flatten();
        let unread = |_| JudgedExcerpt {
            private: true,
            classification: Arc::default(),
            suspects: Vec::new(),
            marks: Vec::new(),
        };
        let judged = classifier.and_then(|classifier| self.judge_with(&classifier, excerpts).ok());
        judged.unwrap_or_else(|| excerpts.iter().map(unread).collect())
    }

    fn judge_with(&self, classifier: &Classifier, excerpts: &[Excerpt]) -> Result<Vec<JudgedExcerpt>> {
        let kept = &self.classifications;
        let mut classifications =
            Some(kept.lock().clone()).filter(|kept| kept.len() < MOST_CLASSIFICATIONS).unwrap_or_default();
        let texts = excerpts.iter().flat_map(parts_of).filter(|text| !classifications.contains_key(*text));
        let unread = Vec::from_iter(texts.collect::<BTreeSet<_>>());
        if !unread.is_empty() {
            let read = classifier.classify(&unread, Priority::Background)?.into_iter().map(Arc::new);
            classifications.extend(unread.into_iter().map(String::from).zip(read));
            kept.lock().clone_from(&classifications);
        }
        let rules = self.profile.rules();
        let screen = rules.screen(Some(classifier));
        let judged = |excerpt: &Excerpt| {
            let parts: Vec<_> = parts_of(excerpt).map(|part| &classifications[part]).collect();
            let whole = excerpt.texts.join("\n");
            let judgements: Vec<_> =
                parts.iter().map(|part| screen.judge(&excerpt.address, &whole, "", part)).collect();
            let is_private = |judgement: &Judgement| {
                // Nearly all that is translated is foreign, and it is listed whole.
                judgement.is_private()
                    || (excerpt.kind == ExcerptKind::Translation && judgement.cause == Some(Cause::UnknownLanguage))
            };
            JudgedExcerpt {
                private: judgements.iter().any(is_private),
                marks: judgements.iter().filter_map(Judgement::private_for).collect(),
                classification: parts[0].clone(),
                suspects: parts.iter().flat_map(|classification| &classification.suspects).copied().collect(),
            }
        };
        Ok(excerpts.iter().map(judged).collect())
    }

    /// The stored ones that a forget means on other pages than those that are `gone`, each with whether it is private.
    pub(crate) fn meant(
        &self,
        gone: &HashSet<Fingerprint>,
        is_meant: impl Fn(&JudgedExcerpt) -> bool,
    ) -> Result<Vec<(Excerpt, bool)>> {
        let mut excerpts = self.profile.store.excerpts()?;
        excerpts.retain(|it| it.kind == ExcerptKind::Translation || !gone.contains(&Fingerprint::of(&it.address)));
        let judgements = self.judge_with(&*self.encoder.required()?, &excerpts)?;
        let meant = with_repeats(&excerpts, judgements.iter().map(is_meant).collect());
        let private = with_repeats(&excerpts, judgements.iter().map(|judged| judged.private).collect());
        Ok(excerpts.into_iter().zip(private).zip(meant).filter_map(|(it, is_meant)| is_meant.then_some(it)).collect())
    }

    /// For each excerpt of one page, whether it was forgotten since that time, or is private and not to be stored.
    pub fn unwanted(&self, excerpts: &[Excerpt], since: Timestamp) -> Vec<bool> {
        let judgements = if self.config.settings().privacy.store_private { Vec::new() } else { self.judge(excerpts) };
        let rules = self.profile.rules();
        let is_unwanted = |(at, excerpt): (usize, &Excerpt)| {
            judgements.get(at).is_some_and(|judged| judged.private) || excerpt.was_forgotten(&rules.tombstones, since)
        };
        with_repeats(excerpts, excerpts.iter().enumerate().map(is_unwanted).collect())
    }
}

/// The line that lists a private event goes with it, even where that line reads as public.
fn with_repeats(excerpts: &[Excerpt], chosen: Vec<bool>) -> Vec<bool> {
    let gone: Vec<_> = excerpts.iter().zip(&chosen).filter(|(_, is_chosen)| **is_chosen).collect();
    let goes =
        |(excerpt, &is_chosen): (&Excerpt, &bool)| is_chosen || gone.iter().any(|(other, _)| excerpt.repeats(other));
    excerpts.iter().zip(&chosen).map(goes).collect()
}

/// One at least. They end with a sentence where they can, or else with a word.
fn parts_of(excerpt: &Excerpt) -> impl Iterator<Item = &str> {
    excerpt.texts.iter().flat_map(|text| {
        let mut rest = Some(text.as_str());
        std::iter::from_fn(move || {
            let text = rest.take()?;
            let most = clip(text, LONGEST_PART);
            let end = most.rfind(". ").or_else(|| most.rfind(' ')).filter(|_| most.len() < text.len());
            let (part, later) = text.split_at(end.map_or(most.len(), |end| end + 1));
            rest = Some(later.trim_start()).filter(|later| !later.is_empty());
            Some(part)
        })
    })
}

impl Subscriber for Excerpts {
    fn on_change(&self, change: &Change) {
        if let Change::Replaced | Change::Settings = change {
            self.classifications.lock().clear();
        }
    }
}
