//! "This isn't private". An exception holds against the rules that stood when it was made, and against no later one,
//! since a new mark must reach back over everything.

use std::collections::HashMap;

use privet_model::{Choice, Fingerprint, PrivacyRule, SiteKey};

#[derive(Default)]
pub struct Exceptions {
    pages: HashMap<Fingerprint, Vec<PrivacyRule>>,
    /// By [`SiteKey::host`], so a site's subdomains are not excepted with it.
    sites: HashMap<u32, Vec<PrivacyRule>>,
}

/// The exceptions for one page and for its site.
#[derive(Clone, Copy)]
pub struct Excepted<'a> {
    pub page: Option<&'a [PrivacyRule]>,
    pub site: Option<&'a [PrivacyRule]>,
}

impl Exceptions {
    pub fn add(&mut self, choice: &Choice) {
        match choice {
            Choice::NotPrivatePage { page, despite: Some(rules) } => _ = self.pages.insert(*page, rules.clone()),
            Choice::NotPrivateSite { site, despite: Some(rules) } => {
                self.sites.insert(SiteKey::of(site.as_str()).host, rules.clone());
            }
            _ => {}
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pages.is_empty() && self.sites.is_empty()
    }

    pub fn of(&self, page: Option<Fingerprint>, site: Option<SiteKey>) -> Excepted<'_> {
        Excepted {
            page: page.and_then(|page| self.pages.get(&page)).map(Vec::as_slice),
            site: site.and_then(|site| self.sites.get(&site.host)).map(Vec::as_slice),
        }
    }
}

impl Excepted<'_> {
    pub fn is_any(self) -> bool {
        self.page.or(self.site).is_some()
    }

    pub fn rules(&self) -> impl Iterator<Item = &PrivacyRule> {
        self.page.into_iter().chain(self.site).flatten()
    }
}
