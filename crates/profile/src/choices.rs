//! Checks and saves what the user decides.

use std::sync::Arc;

use privet_model::query::check_bang;
use privet_model::text::{fold, tidy, words};
use privet_model::{Choice, Site};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::encoder::Encoder;
use crate::profile::Lock;
use crate::rules::Secrets;
use crate::upkeep::Change;
use crate::{Error, Profile, Result};

const MOST_AT_ONCE: usize = 100_000;
const LONGEST_WORD: usize = 200;
pub const MOST_EXAMPLES: usize = 50;

pub struct Choices {
    profile: Arc<Profile>,
    encoder: Arc<Encoder>,
}

/// `None` means every page.
fn sites_to_judge(choices: &[Choice]) -> Option<Vec<Site>> {
    let site = |choice: &Choice| match choice {
        Choice::PrivateWord { .. } | Choice::OwnTopic { .. } => Some(None),
        Choice::SitePrivacy { site, .. } => Some(Some(site.clone())),
        _ => None,
    };
    choices.iter().filter_map(site).collect()
}

#[derive(Deserialize, TS)]
pub struct PastedSites {
    /// Hosts or addresses, apart by lines, commas or spaces. Hosts files and uBlacklist's patterns are read too.
    list: String,
    rank: privet_model::SiteRank,
}

#[derive(Serialize, TS)]
pub struct RankedSites {
    undo: Vec<Choice>,
    /// The lines that named no site, counted from 1.
    unread_lines: Vec<usize>,
}

impl Choices {
    pub fn new(profile: &Arc<Profile>, encoder: &Arc<Encoder>) -> Self {
        Self { profile: profile.clone(), encoder: encoder.clone() }
    }

    /// Returns the choices that undo these.
    pub fn choose(&self, choices: Vec<Choice>) -> Result<Vec<Choice>> {
        self.choose_if(choices, || Ok(true))
    }

    /// For choices that were worked out from earlier ones. `still_holds` is asked when no other choice can come between.
    pub fn choose_if(&self, choices: Vec<Choice>, still_holds: impl FnOnce() -> Result<bool>) -> Result<Vec<Choice>> {
        if choices.len() > MOST_AT_ONCE {
            return Err(Error::invalid(format!("at most {MOST_AT_ONCE} rules can be set at once")));
        }
        let choices = choices.into_iter().map(|choice| self.checked(choice)).collect::<Result<Vec<_>>>()?;
        let sites = sites_to_judge(&choices);
        let is_own_topic = |choice: &Choice| matches!(choice, Choice::OwnTopic { examples: Some(_), .. });
        let has_own_topics = self.profile.rules().secrets.has_own_topics() || choices.iter().any(is_own_topic);
        let needs_encoder = has_own_topics && sites.as_ref().is_none_or(|sites| !sites.is_empty());
        let classifier = needs_encoder.then(|| self.encoder.required()).transpose()?;

        self.profile.commit(Lock::Exclusive, |now| {
            if !still_holds()? {
                return Err(Error::Busy);
            }
            let before = self.profile.rules();
            let mut after = before.choices.clone();
            after.extend(choices.iter().map(|choice| (choice.subject(), choice.clone())));
            let secrets = Secrets::new(after.values());
            let changed = self.profile.store.choose(
                &choices,
                sites.as_deref(),
                &secrets.withholder(classifier.as_deref()),
                now,
            )?;
            Ok((choices.iter().map(|choice| before.current(choice)).collect(), Change::Decided(changed)))
        })
    }

    /// The user has reviewed the marks that are left, after some could not be read.
    pub fn accept_marks(&self) -> Result<()> {
        let is_lost = |choice: &&Choice| matches!(choice, Choice::Mark { topic, .. } if self.profile.tree.by_key(topic).is_none());
        self.profile.store.accept_decisions()?;
        self.choose(self.profile.rules().choices.values().filter(is_lost).map(Choice::cleared).collect()).map(drop)
    }

    pub fn checked(&self, choice: Choice) -> Result<Choice> {
        let key = |typed: &str| Ok::<_, Error>(self.profile.tree[self.profile.find_topic(typed)?].key.clone());
        let phrase = |typed: &str| match tidy(typed) {
            text if words(&text).next().is_none() => Err(Error::invalid("give a word, with letters or digits in it")),
            text if text.len() > LONGEST_WORD => {
                Err(Error::invalid(format!("keep it under {LONGEST_WORD} characters")))
            }
            text => Ok(text),
        };
        Ok(match choice {
            Choice::Mark { sensitivity: Some(sensitivity), .. } if !(0.0..=1.0).contains(&sensitivity) => {
                return Err(Error::invalid("a sensitivity lies between 0 and 1"));
            }
            // So that a mark on a topic that the tree has lost can be taken off.
            Choice::Mark { topic, sensitivity: None } => {
                Choice::Mark { topic: key(&topic).unwrap_or(topic), sensitivity: None }
            }
            Choice::Mark { topic, sensitivity } => Choice::Mark { topic: key(&topic)?, sensitivity },
            Choice::PageTopic { page, topic } => {
                Choice::PageTopic { page, topic: topic.as_deref().map(key).transpose()? }
            }
            Choice::PrivateWord { word, private } => {
                Choice::PrivateWord { word: phrase(&word)?.to_lowercase(), private }
            }
            Choice::OwnTopic { name, examples: Some(examples) } => {
                let given = examples.iter().filter(|example| !example.trim().is_empty());
                let examples: Vec<_> = given.map(|example| phrase(example)).collect::<Result<_>>()?;
                if !(1..=MOST_EXAMPLES).contains(&examples.len()) {
                    return Err(Error::invalid(format!(
                        "describe the topic with 1 to {MOST_EXAMPLES} words or titles"
                    )));
                }
                Choice::OwnTopic { name: phrase(&name)?, examples: Some(examples) }
            }
            Choice::Bang { name, address } => {
                let name = fold(name.trim().trim_start_matches('!'));
                address.iter().try_for_each(|address| check_bang(&name, address.trim())).map_err(Error::Invalid)?;
                Choice::Bang { name, address: address.map(|address| address.trim().into()) }
            }
            Choice::Acronym { short, long } => {
                Choice::Acronym { short: phrase(&short)?, long: long.as_deref().map(phrase).transpose()? }
            }
            other => other,
        })
    }

    /// Those that differ from the default. Private words, sites and topics give away what they hide, so they are private too.
    pub fn list(&self, show_private: bool) -> Result<Vec<Choice>> {
        let is_shown = |choice: &&Choice| {
            let is_harmless = matches!(choice, Choice::Mark { .. } | Choice::SiteRank { .. } | Choice::Bang { .. });
            **choice != choice.cleared() && (is_harmless || show_private)
        };
        Ok(self.profile.rules().choices.values().filter(is_shown).cloned().collect())
    }

    pub fn rank_sites(&self, pasted: PastedSites) -> Result<RankedSites> {
        let (sites, unread_lines) = read_sites(&pasted.list);
        let undo =
            self.choose(sites.into_iter().map(|site| Choice::SiteRank { site, rank: Some(pasted.rank) }).collect())?;
        Ok(RankedSites { undo, unread_lines })
    }
}

fn read_sites(list: &str) -> (Vec<Site>, Vec<usize>) {
    let (mut sites, mut unread) = (Vec::new(), Vec::new());
    for (number, line) in (1..).zip(list.lines()) {
        let line = line.split(['#', '!']).next().unwrap_or_default();
        let entries = line.split([',', ';', ' ', '\t']).map(|entry| entry.trim_matches(['"', '|', '^', '\u{feff}']));
        let entries: Vec<_> = entries.filter(|entry| !["", "0.0.0.0", "127.0.0.1"].contains(entry)).collect();
        let site = |entry: &&str| Site::parse(entry).ok().filter(|site| site.as_str().contains('.'));
        match entries.iter().map(site).collect::<Option<Vec<_>>>() {
            Some(found) => sites.extend(found),
            None => unread.push(number),
        }
    }
    (sites, unread)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pasted_lists_are_read_as_people_keep_them() {
        let list = "My list\r\n\r\n*://*.A.example/*\n0.0.0.0 b.example # ads\nhttps://www.c.example/x, d.example;||e.example^";
        let (sites, unread) = read_sites(list);
        assert_eq!(
            sites.iter().map(Site::as_str).collect::<Vec<_>>(),
            ["a.example", "b.example", "c.example", "d.example", "e.example"]
        );
        assert_eq!(unread, [1]);
    }
}
