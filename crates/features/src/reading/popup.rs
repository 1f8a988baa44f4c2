//! What the extension's popup shows of the page in front, and the few choices that it can make about it.

use privet_model::{Address, Choice, Fingerprint, Site, SitePrivacy};
use privet_profile::{Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Tracker;

#[derive(Deserialize, TS)]
pub struct AskedPage {
    /// Anything but a web page's address stands for no page.
    url: String,
}

#[derive(Serialize, TS)]
pub struct PageStatus {
    paused: bool,
    page: Option<PageInFront>,
}

#[derive(Serialize, TS)]
struct PageInFront {
    site: Site,
    was_read: bool,
    private: bool,
    /// Its path. Never given for a private page.
    topic: Option<String>,
    kept_private: bool,
    never_learned: bool,
    /// By a rule of the user's.
    site_is_private: bool,
}

#[derive(Deserialize, TS)]
pub struct PageChoice {
    url: Address,
    choice: PageChoiceKind,
    on: bool,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "snake_case")]
enum PageChoiceKind {
    KeepPrivate,
    NeverLearn,
}

impl Tracker {
    pub fn page_status(&self, AskedPage { url }: AskedPage) -> Result<PageStatus> {
        let address = Address::parse_web(&url).ok().filter(|address| self.is_elsewhere(address));
        let page = address.map(|address| self.in_front(&address.without_secrets())).transpose()?;
        Ok(PageStatus { paused: self.profile.is_paused(), page })
    }

    fn in_front(&self, address: &Address) -> Result<PageInFront> {
        let fingerprint = Fingerprint::of(address);
        let id = self.profile.store.page_id(fingerprint)?;
        let pages = self.profile.pages();
        let page = id.and_then(|id| pages.get(id)).filter(|page| page.facts.visit_count > 0);
        let shown = page.filter(|page| page.is_cleared());
        Ok(PageInFront {
            site: Site::parse(address.site())?,
            was_read: page.is_some(),
            private: page.is_some_and(|page| page.is_private()),
            topic: shown.and_then(|page| page.topics.first()).map(|best| self.profile.tree[best.topic].path.clone()),
            kept_private: pages.rules.private_pages.contains(&fingerprint),
            never_learned: pages.rules.secrets.privacy_of(address.site()) == Some(SitePrivacy::NeverLearn),
            site_is_private: pages.rules.secrets.privacy_of(address.site()) == Some(SitePrivacy::Private),
        })
    }

    pub fn choose_for_page(&self, PageChoice { url, choice, on }: PageChoice) -> Result<()> {
        if !self.is_elsewhere(&url) {
            return Err(Error::invalid("this is not a page of the web"));
        }
        let choice = match choice {
            PageChoiceKind::KeepPrivate => {
                Choice::PrivatePage { page: Fingerprint::of(&url.without_secrets()), private: on }
            }
            // The site may have been private before, and only Privet's own window makes a whole site public again.
            PageChoiceKind::NeverLearn => {
                let privacy = Some(if on { SitePrivacy::NeverLearn } else { SitePrivacy::Private });
                Choice::SitePrivacy { site: Site::parse(url.site())?, privacy }
            }
        };
        self.choices.choose(vec![choice]).map(drop)
    }
}
