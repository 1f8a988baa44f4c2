//! One round: read the other devices' files, take over what is new in them, and write this device's.

use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};
use privet_model::Choice;
use privet_outbound::{Outgoing, Purpose};
use privet_personalize::legibility::{Learner, Rule};
use privet_profile::ledger::Trace;
use privet_profile::{Error, Result};
use privet_store::devices::{Pairing, Version};
use privet_store::sealed::{self, Content, Pseudonym};
use privet_store::{Counted, DatedChoice, Tombstone};
use serde::{Deserialize, Serialize};

use super::merge::{Entries, by_subject, own_entries, subject_of};
use super::{Device, Devices, open};

/// All that leaves a device. No visit, page or query is in it.
#[derive(Serialize, Deserialize)]
pub(super) struct DeviceFile {
    name: String,
    choices: Entries,
    forgets: Vec<Tombstone>,
    legibility: Vec<Rule>,
}

impl Content for DeviceFile {
    const KIND: &'static str = "devices";
    const VERSION: u32 = 1;
}

/// Two devices' clocks may differ by this much.
const SKEW: SignedDuration = SignedDuration::from_mins(5);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Joining,
    Syncing,
}

#[derive(Debug, PartialEq)]
enum Effect {
    None,
    /// It only keeps later imports out.
    KeepOut,
    Erase,
}

/// A pause is about one device.
fn travels(tombstone: &Tombstone) -> bool {
    matches!(tombstone, Tombstone::Span { here_only: false, .. } | Tombstone::Hashed { here_only: false, .. })
}

/// Of another device's forget that is new here. One from before this device joined was never shown as reaching it, and
/// so erases nothing. A fast clock may have dated it later, so it is also told by being there at the time of joining.
fn effect(tombstone: &Tombstone, joined: Timestamp, stage: Stage) -> Effect {
    match *tombstone {
        _ if !travels(tombstone) => Effect::None,
        Tombstone::Span { until, .. } if until < joined => Effect::None,
        Tombstone::Hashed { until, .. } if joined.duration_since(until) > SKEW => Effect::KeepOut,
        _ if stage == Stage::Joining => Effect::KeepOut,
        _ => Effect::Erase,
    }
}

impl Devices {
    /// Gives the files that it saw, and what it had to skip.
    pub(super) fn exchange_with_devices(
        &self,
        pairing: &Pairing,
        stage: Stage,
    ) -> Result<(Vec<sealed::Entry>, Vec<String>)> {
        let folder = open(pairing)?;
        let known = self.others()?;
        let last_read = |member: &Pseudonym| known.iter().find(|device| device.id == member.as_str());
        let (listed, skipped) = folder.list(|member| last_read(member).is_some()).map_err(Error::failed)?;
        let mut notes: Vec<_> = skipped.iter().map(ToString::to_string).collect();
        let (mut devices, mut choices, mut forgets) = (Vec::new(), Vec::new(), HashSet::new());
        for sealed::Entry { member, .. } in &listed {
            match folder.read(member) {
                Ok(file) => {
                    devices.push((
                        member,
                        Device { id: member.to_string(), name: file.name, legibility: file.legibility },
                    ));
                    choices.push(file.choices);
                    forgets.extend(file.forgets);
                }
                Err(skipped) => {
                    notes.push(skipped.to_string());
                    devices.extend(last_read(member).map(|device| (member, device.clone())));
                }
            }
        }
        self.profile.store.save_devices(devices.iter().map(|(member, device)| (*member, device)))?;
        let (choices, unknown) = self.merge_choices(&pairing.member, choices)?;
        if unknown > 0 {
            notes.push(format!("Left out {unknown} rules that this version does not know; update Privet here."));
        }
        for tombstone in self.profile.store.tombstones()? {
            forgets.remove(&tombstone);
        }
        let with =
            |wanted| Vec::from_iter(forgets.iter().copied().filter(|it| effect(it, pairing.joined, stage) == wanted));
        let (kept_out, erased) = (with(Effect::KeepOut), with(Effect::Erase));
        if !kept_out.is_empty() {
            self.eraser.keep_out(&kept_out)?;
        }
        if !erased.is_empty() {
            self.eraser.apply_forgets(&erased)?;
        }

        let mut forgets = self.profile.store.tombstones()?;
        forgets.retain(travels);
        let file = DeviceFile {
            name: pairing.name.clone(),
            choices,
            forgets,
            legibility: self.profile.store.legibility::<Learner>()?.unwrap_or_default().active_rules(),
        };
        if let Some(pending) = folder.prepare(&file).map_err(Error::failed)? {
            let set = file.choices.values().filter(|entry| entry.choice.is_some()).count();
            let amounts = [
                Counted::new(set, ("private topic or rule", "private topics and rules")),
                Counted::new(file.forgets.len(), ("thing to forget", "things to forget")),
                Counted::new(file.legibility.len(), ("legibility rule", "legibility rules")),
            ];
            let text =
                format!("Encrypted: {}", amounts.map(|Counted { what, count }| format!("{count} {what}")).join(", "));
            let share = Outgoing::new("your devices".into(), Purpose::DeviceSync, text);
            self.ledger.record(&share, Trace::Stored(None))?;
            pending.write().map_err(Error::failed)?;
        }
        Ok((listed, notes))
    }

    /// Gives this device's entries afterwards, and how many of the others' it could not use.
    fn merge_choices(&self, me: &Pseudonym, others: Vec<Entries>) -> Result<(Entries, usize)> {
        let versions = self.profile.store.choice_versions()?;
        let before = by_subject(self.profile.store.choices()?);
        let mut entries = own_entries(&before, &versions, me, self.profile.now());
        let rules = self.profile.rules();
        let is_private_topic = |key: &str| self.profile.tree.by_key(key).is_some_and(|topic| rules.marks.covers(topic));
        let mut unknown = 0;
        for (subject, entry) in others.into_iter().flatten() {
            let is_usable =
                |choice: &Choice| subject_of(choice) == subject && self.choices.checked(choice.clone()).is_ok();
            if entry.choice.as_ref().is_none_or(is_usable) {
                entries.entry(subject).or_default().merge(entry, &is_private_topic);
            } else {
                unknown += 1;
            }
        }

        let choice_of = |dated: Option<&DatedChoice>| dated.map(|dated| dated.choice.clone());
        let changed = entries.iter().filter(|(subject, entry)| entry.choice != choice_of(before.get(subject)));
        let changes = changed.filter_map(|(subject, entry)| {
            entry.choice.clone().or_else(|| Some(before.get(subject)?.choice.cleared()))
        });
        let changes: Vec<_> = changes.collect();
        if !changes.is_empty() {
            self.choices.choose_if(changes, || Ok(by_subject(self.profile.store.choices()?) == before))?;
        }

        let after = by_subject(self.profile.store.choices()?);
        let mut moved = Vec::new();
        for (subject, entry) in &entries {
            let stored = after.get(subject);
            // Otherwise the user has just changed it, and the next round finds that as a conflict.
            if entry.choice == choice_of(stored) {
                let version = Version { clock: entry.clock.clone(), stored: stored.map(|dated| dated.time) };
                moved.extend((versions.get(subject) != Some(&version)).then_some((*subject, version)));
            }
        }
        if !moved.is_empty() {
            self.profile.store.save_choice_versions(&moved)?;
        }
        Ok((entries, unknown))
    }
}
