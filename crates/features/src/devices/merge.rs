//! Brings two devices' choices together.
//!
//! Each choice carries a vector clock. A choice made in sight of another replaces it, so a mark can be taken off on
//! any device. Two that were made apart are a conflict, and the more private one wins whichever is newer.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use privet_model::{Choice, Fingerprint, LegibilityMode, SitePrivacy};
use privet_profile::choices::MOST_EXAMPLES;
use privet_store::DatedChoice;
use privet_store::devices::{Clock, Version};
use privet_store::sealed::Pseudonym;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    /// `None` is the default, and names no word or site.
    pub choice: Option<Choice>,
    pub clock: Clock,
}

pub(super) type Entries = BTreeMap<Fingerprint, Entry>;

pub(super) fn subject_of(choice: &Choice) -> Fingerprint {
    Fingerprint::from_hash(blake3::hash(choice.subject().as_bytes()))
}

/// The choices that differ from the default.
pub(super) fn by_subject(choices: Vec<DatedChoice>) -> BTreeMap<Fingerprint, DatedChoice> {
    let set = choices.into_iter().filter(|dated| dated.choice != dated.choice.cleared());
    set.map(|dated| (subject_of(&dated.choice), dated)).collect()
}

/// This device's entries. The clock moves on for each choice that has changed since its version was saved.
pub(super) fn own_entries(
    choices: &BTreeMap<Fingerprint, DatedChoice>,
    versions: &BTreeMap<Fingerprint, Version>,
    me: &Pseudonym,
    now: Timestamp,
) -> Entries {
    let entry = |subject: &Fingerprint| {
        let Version { mut clock, stored } = versions.get(subject).cloned().unwrap_or_default();
        let own = choices.get(subject);
        let time = own.map(|dated| dated.time);
        if time != stored {
            let count = clock.entry(me.clone()).or_default();
            *count = time.unwrap_or(now).as_millisecond().max(count.saturating_add(1));
        }
        (*subject, Entry { choice: own.map(|dated| dated.choice.clone()), clock })
    };
    choices.keys().chain(versions.keys()).map(entry).collect()
}

impl Entry {
    /// Gives the same outcome on either device.
    pub fn merge(&mut self, other: Self, is_private_topic: &dyn Fn(&str) -> bool) {
        let has_seen = |a: &Clock, b: &Clock| b.iter().all(|(device, count)| a.get(device) >= Some(count));
        let order = match (has_seen(&self.clock, &other.clock), has_seen(&other.clock, &self.clock)) {
            (true, false) => Ordering::Greater,
            (false, true) => Ordering::Less,
            _ if self.choice == other.choice => Ordering::Equal,
            _ if self.pool_examples(&other) => Ordering::Equal,
            _ => {
                let privacy =
                    |entry: &Self| entry.choice.as_ref().map_or(0.0, |choice| privacy(choice, is_private_topic));
                let rest = |entry: &Self| (entry.clock.values().max().copied(), format!("{:?}", entry.choice));
                privacy(self).total_cmp(&privacy(&other)).then_with(|| rest(self).cmp(&rest(&other)))
            }
        };
        if order == Ordering::Less {
            self.choice = other.choice;
        }
        for (device, count) in other.clock {
            let own = self.clock.entry(device).or_insert(count);
            *own = count.max(*own);
        }
    }

    /// Two descriptions of one private topic hide most together.
    fn pool_examples(&mut self, other: &Self) -> bool {
        let (Some(Choice::OwnTopic { examples: Some(own), .. }), Some(Choice::OwnTopic { examples: Some(others), .. })) =
            (&mut self.choice, &other.choice)
        else {
            return false;
        };
        *own = own.iter().chain(others).cloned().collect::<BTreeSet<_>>().into_iter().take(MOST_EXAMPLES).collect();
        true
    }
}

/// How much more a choice hides than the default does.
fn privacy(choice: &Choice, is_private_topic: &dyn Fn(&str) -> bool) -> f32 {
    match choice {
        Choice::Mark { sensitivity, .. } => sensitivity.filter(|&level| level > 0.0).unwrap_or(-1.0),
        Choice::SitePrivacy { privacy: Some(SitePrivacy::NeverLearn), .. } => 2.0,
        Choice::SitePrivacy { privacy: Some(SitePrivacy::Private), .. }
        | Choice::SiteLegibility { mode: Some(LegibilityMode::Off), .. }
        | Choice::PrivateWord { .. }
        | Choice::OwnTopic { .. }
        | Choice::PrivatePage { .. } => 1.0,
        Choice::PageTopic { topic, .. } if topic.as_deref().is_some_and(is_private_topic) => 1.0,
        Choice::SiteLegibility { mode: Some(LegibilityMode::Ask), .. } => 0.5,
        Choice::NotPrivatePage { .. } | Choice::NotPrivateSite { .. } => -1.0,
        Choice::SitePrivacy { .. } | Choice::PageTopic { .. } | Choice::SiteLegibility { .. } => -1.0,
        Choice::SiteRank { private: true, .. } => 0.5,
        Choice::SiteRank { .. } | Choice::PatternRank { .. } | Choice::Bang { .. } | Choice::Acronym { .. } => 0.0,
    }
}

#[cfg(test)]
mod tests {
    use privet_model::Site;

    use super::*;

    fn entry(choice: Option<Choice>, counts: [i64; 2]) -> Entry {
        let devices = ["aaaaaaaaaaaa", "bbbbbbbbbbbb"].map(|name| Pseudonym::parse(name).unwrap());
        Entry { choice, clock: devices.into_iter().zip(counts).collect() }
    }

    /// Checks that both devices agree.
    fn merged(one: &Entry, other: &Entry) -> Option<Choice> {
        let (mut here, mut there) = (one.clone(), other.clone());
        here.merge(other.clone(), &|topic| topic == "health");
        there.merge(one.clone(), &|topic| topic == "health");
        assert_eq!(here, there);
        here.choice
    }

    #[test]
    fn private_wins_a_conflict_and_a_choice_in_sight_of_it_replaces_it() {
        let site = Site::parse("a.example").unwrap();
        let mark = |sensitivity| Some(Choice::Mark { topic: "opera".into(), sensitivity: Some(sensitivity) });
        let rule = |privacy| Some(Choice::SitePrivacy { site: site.clone(), privacy: Some(privacy) });
        let mode = |mode| Some(Choice::SiteLegibility { site: site.clone(), mode: Some(mode) });
        let topic = |topic: &str| Some(Choice::PageTopic { page: Fingerprint(1), topic: Some(topic.into()) });
        let most_private_first = [
            vec![mark(1.0), mark(0.2), None, mark(0.0)],
            vec![rule(SitePrivacy::NeverLearn), rule(SitePrivacy::Private), None, rule(SitePrivacy::Ordinary)],
            vec![mode(LegibilityMode::Off), mode(LegibilityMode::Ask), None, mode(LegibilityMode::Automatic)],
            vec![topic("health"), None, topic("opera")],
            vec![Some(Choice::PrivateWord { word: "zed".into(), private: true }), None],
            vec![Some(Choice::PrivatePage { page: Fingerprint(1), private: true }), None],
        ];
        for pair in most_private_first.iter().flat_map(|ladder| ladder.windows(2)) {
            let private = entry(pair[0].clone(), [2, 1]);
            assert_eq!(merged(&private, &entry(pair[1].clone(), [1, 9])), pair[0]);
            assert_eq!(merged(&private, &entry(pair[1].clone(), [2, 9])), pair[1]);
        }
    }

    #[test]
    fn other_conflicts_go_to_the_newer_choice_and_examples_are_pooled() {
        let bang = |address: &str| Some(Choice::Bang { name: "w".into(), address: Some(address.into()) });
        assert_eq!(merged(&entry(bang("z"), [2, 1]), &entry(bang("a"), [1, 9])), bang("a"));
        let own = |words: &[&str]| {
            Some(Choice::OwnTopic {
                name: "work".into(),
                examples: Some(words.iter().map(|&word| word.into()).collect()),
            })
        };
        assert_eq!(merged(&entry(own(&["b", "c"]), [2, 1]), &entry(own(&["a", "b"]), [1, 9])), own(&["a", "b", "c"]));
    }
}
