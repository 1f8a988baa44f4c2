//! Which of a backup's marks and rules come in. A restore takes no mark off, and undoes nothing that was chosen here.

use std::collections::{BTreeMap, HashMap};

use privet_model::{Choice, SitePrivacy};
use privet_privacy::Marks;
use privet_store::DatedChoice;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Backups;
use crate::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LeftOutBecause {
    /// It would make something public that is private here.
    HidesLess,
    ChosenHere,
    /// This version cannot use it.
    Unusable,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct LeftOut {
    pub because: LeftOutBecause,
    /// The topics of the marks among them. Other rules may spell out what they hide, so they are only counted.
    pub topics: Vec<String>,
    pub count: usize,
}

#[derive(Debug, PartialEq)]
enum Outcome {
    Take,
    Known,
    Leave(LeftOutBecause),
}

/// `own` is this folder's choice on the same subject.
fn outcome(theirs: &DatedChoice, own: Option<&DatedChoice>, hides_less: bool) -> Outcome {
    let is_default = |dated: &DatedChoice| dated.choice == dated.choice.cleared();
    let has_degrees = matches!(theirs.choice, Choice::Mark { .. } | Choice::SitePrivacy { .. });
    match own {
        _ if is_default(theirs) => Outcome::Known,
        Some(own) if own.choice == theirs.choice => Outcome::Known,
        Some(own) if own.time >= theirs.time || !(is_default(own) || has_degrees) => {
            Outcome::Leave(LeftOutBecause::ChosenHere)
        }
        _ if hides_less => Outcome::Leave(LeftOutBecause::HidesLess),
        _ => Outcome::Take,
    }
}

impl Backups {
    /// Gives those to take, and the others by their reasons.
    pub(super) fn weigh(&self, backup: &[DatedChoice], take_marks_off: bool) -> Result<(Vec<Choice>, Vec<LeftOut>)> {
        let own: HashMap<_, _> =
            self.profile.store.choices()?.into_iter().map(|it| (it.choice.subject(), it)).collect();
        let (rules, tree) = (self.profile.rules(), self.profile.tree);
        let (mut taken, mut left_out) = (Vec::new(), BTreeMap::new());
        for theirs in backup {
            let hides_less = !take_marks_off && self.hides_less(&theirs.choice)?;
            let because = match outcome(theirs, own.get(&theirs.choice.subject()), hides_less) {
                Outcome::Known => continue,
                Outcome::Leave(because) => because,
                Outcome::Take if theirs.was_forgotten(&rules.tombstones) => LeftOutBecause::ChosenHere,
                Outcome::Take if self.choices.checked(theirs.choice.clone()).is_err() => LeftOutBecause::Unusable,
                Outcome::Take => {
                    taken.push(theirs.choice.clone());
                    continue;
                }
            };
            let left = left_out.entry(because).or_insert(LeftOut { because, topics: Vec::new(), count: 0 });
            left.count += 1;
            if let Choice::Mark { topic, .. } = &theirs.choice {
                left.topics.push(tree.by_key(topic).map_or(topic, |topic| &tree[topic].path).clone());
            }
        }
        Ok((taken, left_out.into_values().collect()))
    }

    fn hides_less(&self, choice: &Choice) -> Result<bool> {
        let (rules, tree, store) = (self.profile.rules(), self.profile.tree, &self.profile.store);
        Ok(match choice {
            Choice::Mark { .. } => {
                let mark = |choice: &Choice| match choice {
                    Choice::Mark { topic, sensitivity } => tree.by_key(topic).zip(*sensitivity),
                    _ => None,
                };
                let (before, after) =
                    (&rules.marks, Marks::new(tree, rules.choices.values().chain([choice]).filter_map(mark)));
                tree.topics().any(|topic| {
                    before.covers(topic) && (!after.covers(topic) || after.cost(topic) < before.cost(topic))
                })
            }
            Choice::SitePrivacy { site, privacy: Some(privacy) } => {
                match (rules.secrets.privacy_of(site.as_str()), privacy) {
                    (Some(SitePrivacy::NeverLearn), privacy) => *privacy != SitePrivacy::NeverLearn,
                    (Some(SitePrivacy::Private), privacy) => *privacy == SitePrivacy::Ordinary,
                    (None, SitePrivacy::Ordinary) => store
                        .pages_on(std::slice::from_ref(site))?
                        .iter()
                        .any(|&page| self.profile.pages().is_private(page)),
                    _ => false,
                }
            }
            Choice::PageTopic { page, topic: Some(topic) } => {
                let is_hidden = store.page_id(*page)?.is_some_and(|page| self.profile.pages().is_private(page));
                is_hidden && tree.by_key(topic).is_some_and(|topic| !rules.marks.covers(topic))
            }
            Choice::NotPrivatePage { page, despite: Some(_) } => {
                store.page_id(*page)?.is_some_and(|page| !self.profile.pages().may_send(page))
            }
            Choice::NotPrivateSite { site, despite: Some(_) } => {
                store.pages_of_site(site.as_str())?.iter().any(|&page| !self.profile.pages().may_send(page))
            }
            _ => false,
        })
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::LeftOutBecause::{ChosenHere, HidesLess};
    use super::Outcome::{Known, Leave, Take};
    use super::*;

    #[test]
    fn a_backup_adds_choices_and_undoes_none() {
        let dated = |choice, time| DatedChoice { choice, time: Timestamp::from_second(time).unwrap() };
        let mark = |sensitivity, time| dated(Choice::Mark { topic: "opera".into(), sensitivity }, time);
        let word = |private, time| dated(Choice::PrivateWord { word: "zed".into(), private }, time);
        let bang = |to: &str, time| dated(Choice::Bang { name: "w".into(), address: Some(to.into()) }, time);
        for (theirs, own, hides_less, expected) in [
            (mark(Some(1.0), 1), None, false, Take),
            (mark(Some(0.0), 1), None, true, Leave(HidesLess)),
            (mark(Some(0.2), 2), Some(mark(Some(1.0), 1)), true, Leave(HidesLess)),
            (mark(None, 2), Some(mark(Some(1.0), 1)), false, Known),
            (mark(Some(1.0), 2), Some(mark(Some(0.0), 1)), false, Take),
            (mark(Some(1.0), 1), Some(mark(None, 2)), false, Leave(ChosenHere)),
            (word(false, 2), Some(word(true, 1)), false, Known),
            (word(true, 2), Some(word(false, 1)), false, Take),
            (word(true, 2), Some(word(true, 1)), false, Known),
            (bang("a", 2), Some(bang("b", 1)), false, Leave(ChosenHere)),
        ] {
            assert_eq!(outcome(&theirs, own.as_ref(), hides_less), expected, "{theirs:?} over {own:?}");
        }
    }
}
