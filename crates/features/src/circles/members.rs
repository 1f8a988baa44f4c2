//! The other members' shares. They are read from the circle's folder each time, so what a member withdraws is gone.

use std::collections::{BTreeSet, HashSet};

use privet_model::{Fingerprint, SitePrivacy};
use privet_personalize::recommend::{Admission, Recommender, Share, SharedPage};
use privet_profile::Result;
use privet_profile::rules::Subject;
use privet_store::circles::Membership;
use privet_store::sealed::{Entry, Pseudonym};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Circles, folder_error, open};

const MOST_OTHER_SITES: usize = 20;

#[derive(Default, Serialize, Deserialize, TS)]
pub struct CircleMembers {
    /// Without the user.
    pub members: Vec<CircleMember>,
    /// A message for each file that could not be used.
    pub skipped: Vec<String>,
    /// Sites that others share and the user has not opted in.
    pub other_sites: BTreeSet<String>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct CircleMember {
    pub pseudonym: String,
    pub pages: usize,
    /// Of their latest shared visit.
    pub day: Option<String>,
}

/// Hands over each sound share. Gives a message for each other file.
fn read_each(circle: &Membership, mut each: impl FnMut(&Pseudonym, &Share)) -> Result<Vec<String>> {
    let folder = open(circle);
    let (entries, skipped) = folder.list(|_| true).map_err(|error| folder_error(circle, error))?;
    let mut messages: Vec<_> = skipped.iter().map(ToString::to_string).collect();
    for Entry { member, .. } in entries {
        match folder.read(&member).map(|file| file.0.check().map(|()| file.0)) {
            Ok(Ok(share)) => each(&member, &share),
            Ok(Err(flaw)) => messages.push(format!("Skipped the share of {member}: {flaw}.")),
            Err(skipped) => messages.push(skipped.to_string()),
        }
    }
    Ok(messages)
}

fn covers(circle: &Membership, host: &str) -> bool {
    circle.sites.iter().any(|site| site.covers(host))
}

impl Circles {
    pub(super) fn members_of(&self, circle: &Membership) -> Result<CircleMembers> {
        let (rules, mut found) = (self.profile.rules(), CircleMembers::default());
        let is_open =
            |host: &str| rules.secrets.privacy_of(host).is_none_or(|privacy| privacy == SitePrivacy::Ordinary);
        found.skipped = read_each(circle, |member, share| {
            let (pages, day) = (share.pages().count(), share.day.map(|day| day.to_string()));
            found.members.push(CircleMember { pseudonym: member.to_string(), pages, day });
            let hosts = share.sites.iter().map(|site| &site.host).filter(|host| !covers(circle, host) && is_open(host));
            found.other_sites.extend(hosts.take(MOST_OTHER_SITES - found.other_sites.len()).cloned());
        })?;
        Ok(found)
    }

    /// Changes whenever a member's file does.
    pub(crate) fn members_files(&self) -> Result<Vec<Entry>> {
        let files = |circle: &Membership| open(circle).list(|_| true).unwrap_or_default().0;
        Ok(self.profile.store.circles()?.iter().flat_map(files).collect())
    }

    /// Only on the sites that the user opted in, so that no member can bring in a site of their choosing.
    /// A circle whose folder is away counts for nothing meanwhile.
    pub(crate) fn add_members(&self, recommender: &mut Recommender, with_private: bool) -> Result<()> {
        let circles = self.profile.store.circles()?;
        let sites: Vec<_> = circles.iter().flat_map(|circle| circle.sites.iter().cloned()).collect();
        if sites.is_empty() {
            return Ok(());
        }
        let (mine, rules) = (self.share_of(&sites)?, self.profile.rules());
        let private: HashSet<_> =
            self.profile.pages().all().filter(|page| page.is_private()).map(|page| page.facts.fingerprint).collect();
        let admission = |page: &SharedPage, fingerprint: Fingerprint| {
            let marked =
                |suspects: Vec<_>| rules.judge(&Subject { suspects: &suspects, ..Subject::default() }).is_private();
            let is_private = private.contains(&fingerprint) || page.suspects(self.profile.tree).is_none_or(marked);
            match (is_private, with_private) {
                _ if rules.tombstones.forgotten_until(fingerprint, "").is_some() => Admission::Refused,
                (true, false) => Admission::Refused,
                (true, true) => Admission::Private,
                (false, _) => Admission::Public,
            }
        };
        let mut members = recommender.members(&mine, self.profile.now());
        for circle in &circles {
            _ = read_each(circle, |_, share| {
                members.add(share, members.similarity(share), |page, fingerprint| {
                    match covers(circle, page.url.site()) {
                        true => admission(page, fingerprint),
                        false => Admission::Refused,
                    }
                });
            });
        }
        members.finish();
        Ok(())
    }
}
