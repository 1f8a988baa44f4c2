//! Visits that the exporting folder's marks or rules hid. They stay private here, by choices that the user can undo.

use std::collections::BTreeMap;

use privet_model::{Choice, Fingerprint, Visit};
use privet_profile::Result;
use privet_store::import::{Hiding, PrivateBy};

use super::{ImportReport, Importer};

impl Importer {
    /// Call it before the visits are stored, so that they are never public here.
    pub(super) fn keep_hidden(&self, hidden: Vec<(Visit, Hiding)>, report: &mut ImportReport) -> Result<Vec<Visit>> {
        if !self.config.settings().privacy.store_private {
            return Ok(hidden.into_iter().map(|(visit, _)| Visit { private: true, ..visit }).collect());
        }
        self.take_over_marks(hidden.iter().flat_map(|(_, hiding)| &hiding.marks), report)?;
        let (mut visits, mut subjects) = (Vec::new(), BTreeMap::new());
        for (mut visit, hiding) in hidden {
            let subject = match (hiding.by, &visit.referrer) {
                // Its own words bring it under the same marks here.
                (PrivateBy::Version, _) if !hiding.marks.is_empty() => {
                    visits.push(visit);
                    continue;
                }
                (PrivateBy::Page, _) => {
                    Some(Visit { address: visit.address.without_secrets(), referrer: None, ..visit.clone() })
                }
                (PrivateBy::Search, Some(search)) if search.search_terms().is_some() => {
                    Some(Visit::new(search.without_secrets(), visit.time))
                }
                _ => None,
            };
            // Under its one address, the page may be known here as a public one.
            visit.private = subject.is_none() || visit.address.respelled().is_some();
            visits.push(visit);
            if let Some(subject) = subject.filter(|subject| !self.has_decided(subject, &hiding)) {
                subjects.insert(Fingerprint::of(&subject.address), subject);
            }
        }
        self.hide_the_rest(subjects, report)?;
        Ok(visits)
    }

    /// Only for topics on which this folder has made no choice.
    fn take_over_marks<'a>(
        &self,
        marks: impl Iterator<Item = (&'a String, &'a f32)>,
        report: &mut ImportReport,
    ) -> Result<()> {
        let (rules, mut chosen) = (self.profile.rules(), Vec::new());
        for (key, &sensitivity) in BTreeMap::from_iter(marks) {
            let Some(topic) = self.profile.tree.by_key(key).filter(|&topic| !rules.marks.covers(topic)) else {
                continue;
            };
            let mark = Choice::Mark { topic: key.clone(), sensitivity: Some(sensitivity.min(1.0)) };
            if sensitivity > 0.0 && !rules.choices.contains_key(&mark.subject()) {
                chosen.push(mark);
                report.marked.push(self.profile.tree[topic].path.clone());
            }
        }
        if chosen.is_empty() { Ok(()) } else { self.choices.choose(chosen).map(drop) }
    }

    /// Whether the user has spoken here: of the page itself, or by taking off all the marks that hid it.
    fn has_decided(&self, subject: &Visit, hiding: &Hiding) -> bool {
        let rules = self.profile.rules();
        let own = Choice::PrivatePage { page: Fingerprint::of(&subject.address), private: true };
        let is_lifted = |key: &String| {
            rules.choices.contains_key(&Choice::Mark { topic: key.clone(), sensitivity: None }.subject())
                && self.profile.tree.by_key(key).is_some_and(|topic| !rules.marks.covers(topic))
        };
        rules.choices.contains_key(&own.subject())
            || !rules.may_learn_from(&subject.address, subject.time)
            || (!hiding.marks.is_empty() && hiding.marks.keys().all(is_lifted))
    }

    /// Makes private, one by one, the new pages and searches that this folder's rules would leave public.
    fn hide_the_rest(&self, subjects: BTreeMap<Fingerprint, Visit>, report: &mut ImportReport) -> Result<()> {
        let mut new = Vec::new();
        for (fingerprint, subject) in subjects {
            let known = self.profile.store.page_id(fingerprint)?;
            let was_read = |page| self.profile.pages().get(page).is_some_and(|page| page.facts.weight > 0.0);
            new.extend((!known.is_some_and(was_read)).then_some(subject));
        }
        let private =
            self.encoder.classifier().map(|_| self.learner.private_among(&new)).transpose()?.unwrap_or_default();
        let public = new.iter().filter(|subject| !private.contains(&subject.address.key()));
        let chosen: Vec<_> = public
            .map(|subject| Choice::PrivatePage { page: Fingerprint::of(&subject.address), private: true })
            .collect();
        report.kept_private += chosen.len();
        if chosen.is_empty() { Ok(()) } else { self.choices.choose(chosen).map(drop) }
    }
}
