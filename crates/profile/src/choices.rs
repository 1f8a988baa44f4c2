//! Checks and saves what the user decides.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use privet_model::query::check_bang;
use privet_model::text::{fold, tidy, words};
use privet_model::{Address, Choice, PrivacyRule, Site, SitePrivacy};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::encoder::Encoder;
use crate::profile::Lock;
use crate::rules::{Pattern, Secrets};
use crate::site_lists::SiteList;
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
    let is_stored = |rule: &PrivacyRule| !matches!(rule, PrivacyRule::Mark(_));
    let site = |choice: &Choice| match choice {
        Choice::NotPrivatePage { despite: Some(rules), .. } if rules.iter().any(is_stored) => Some(None),
        Choice::NotPrivateSite { site, despite: Some(rules) } if rules.iter().any(is_stored) => {
            Some(Some(site.clone()))
        }
        Choice::PrivateWord { .. } | Choice::OwnTopic { .. } => Some(None),
        Choice::SitePrivacy { site, .. } => Some(Some(site.clone())),
        _ => None,
    };
    choices.iter().filter_map(site).collect()
}

#[derive(Serialize, Deserialize, TS)]
pub struct PastedSites {
    /// Hosts or addresses, apart by lines, commas or spaces. Hosts files and uBlacklist's patterns are read too.
    pub list: String,
    pub rank: privet_model::SiteRank,
}

#[derive(Serialize, Deserialize, TS)]
pub struct RankedSites {
    pub undo: Vec<Choice>,
    /// The lines that could not be read, counted from 1.
    pub unread_lines: Vec<usize>,
}

impl Choices {
    pub fn new(profile: &Arc<Profile>, encoder: &Arc<Encoder>) -> Self {
        Self { profile: profile.clone(), encoder: encoder.clone() }
    }

    /// Returns the choices that undo these. The examples of an own topic join those that it has: to replace them, take
    /// the topic off earlier in the same list.
    pub fn choose(&self, choices: Vec<Choice>) -> Result<Vec<Choice>> {
        let rules = self.profile.rules();
        let (mut pooled, mut topics) = (Vec::new(), HashMap::new());
        for choice in choices {
            let mut choice = self.checked(choice)?;
            let subject = choice.subject();
            // A rule that was stored before can come back by an undo.
            if !rules.choices.contains_key(&subject) {
                check_site(&choice)?;
            }
            if let Choice::OwnTopic { examples, .. } = &mut choice {
                let earlier = topics.get(&subject).or(rules.choices.get(&subject));
                if let (Some(new), Some(Choice::OwnTopic { examples: Some(old), .. })) = (examples, earlier) {
                    *new = old.iter().chain(new.iter().filter(|example| !old.contains(example))).cloned().collect();
                }
                topics.insert(subject, choice.clone());
            }
            pooled.push(choice);
        }
        let undo = self.choose_if(pooled, || Ok(true))?.into_iter().flat_map(|old| {
            let removal = matches!(old, Choice::OwnTopic { examples: Some(_), .. }).then(|| old.cleared());
            removal.into_iter().chain([old])
        });
        Ok(undo.collect())
    }

    /// For choices that were worked out from earlier ones. `still_holds` is asked when no other choice can come between.
    pub fn choose_if(&self, choices: Vec<Choice>, still_holds: impl FnOnce() -> Result<bool>) -> Result<Vec<Choice>> {
        if choices.len() > MOST_AT_ONCE {
            return Err(Error::invalid(format!("at most {MOST_AT_ONCE} rules can be set at once")));
        }
        let choices = choices.into_iter().map(|choice| self.checked(choice)).collect::<Result<Vec<_>>>()?;
        let replaced = choices.iter().map(|choice| self.profile.rules().current(choice));
        let sites = sites_to_judge(&replaced.chain(choices.clone()).collect::<Vec<_>>());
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
            let withholder = secrets.withholder(classifier.as_deref());
            if classifier.as_ref().is_some_and(|classifier| classifier.has_failed()) {
                return Err(Error::failed("the language model's file could not be read. Try again"));
            }
            let changed = self.profile.store.choose(&choices, sites.as_deref(), &withholder, now)?;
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
            Choice::SiteRank { rank: None, .. } => choice.cleared(),
            Choice::PatternRank { pattern, rank: Some(rank) } => {
                let wrong = || Error::invalid("this pattern cannot be read; write it like *://example.org/blog/*");
                Choice::PatternRank { pattern: Pattern::parse(&pattern).ok_or_else(wrong)?.text, rank: Some(rank) }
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
        let rules = self.profile.rules();
        let privately_read = if show_private { HashSet::new() } else { self.privately_read_sites()? };
        let is_harmless = |choice: &Choice| match choice {
            Choice::Mark { .. } | Choice::Bang { .. } => true,
            Choice::PatternRank { pattern, .. } => !rules.secrets.has_private_word(pattern),
            Choice::SiteRank { site, private, .. } => {
                let is_hidden = |address| rules.secrets.hides_site_of(&address);
                !private
                    && !privately_read.contains(site.as_str())
                    && !rules.secrets.has_private_word(site.as_str())
                    && !Address::parse(&format!("https://{site}/")).is_ok_and(is_hidden)
            }
            _ => false,
        };
        let is_shown = |choice: &&Choice| **choice != choice.cleared() && (show_private || is_harmless(choice));
        Ok(rules.choices.values().filter(is_shown).cloned().collect())
    }

    /// The sites on which the user has read private pages, and no others.
    fn privately_read_sites(&self) -> Result<HashSet<String>> {
        let (hosts, pages) = (self.profile.store.hosts_of_pages()?, self.profile.pages());
        let mut is_private = HashMap::new();
        for (host, page) in hosts.iter().filter_map(|(id, host)| Some((host, pages.get(*id)?))) {
            Site::enclosing(host).for_each(|site| *is_private.entry(site).or_insert(true) &= !page.is_cleared());
        }
        Ok(is_private.into_iter().filter(|&(_, is_private)| is_private).map(|(site, _)| site.into()).collect())
    }

    pub fn rank_sites(&self, pasted: PastedSites) -> Result<RankedSites> {
        let list = SiteList::read(&pasted.list, pasted.rank, self.profile.rules().choices.values());
        Ok(RankedSites { undo: self.choose(list.choices.into_values().collect())?, unread_lines: list.unread_lines })
    }
}

/// A rule for all of a public suffix is a slip, unless it hides or ranks the customers of one host, such as blogspot.com.
fn check_site(choice: &Choice) -> Result<()> {
    match choice {
        Choice::SitePrivacy { site, privacy: Some(SitePrivacy::Ordinary) } => site.single()?,
        Choice::SitePrivacy { site, privacy: Some(_) } | Choice::SiteRank { site, rank: Some(_), .. }
            if !site.is_hosting_suffix() =>
        {
            site.single()?
        }
        _ => return Ok(()),
    };
    Ok(())
}
