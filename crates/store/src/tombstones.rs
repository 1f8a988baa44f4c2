//! What was forgotten, as times and keyed hashes, so that no import, restore or other device brings it back.

use std::collections::{HashMap, HashSet};

use jiff::{SignedDuration, Timestamp};
use percent_encoding::percent_decode_str;
use privet_model::{Address, Fingerprint, Site};
use serde::{Deserialize, Serialize};

/// How often an address within an address may have been percent-encoded.
const DEEPEST: usize = 4;
/// A browser dates its own record of a click between these two.
const BEFORE_CLICK: SignedDuration = SignedDuration::from_secs(2);
const AFTER_CLICK: SignedDuration = SignedDuration::from_secs(5);

/// Spans and hashes erase, and go to the person's other devices unless they are `here_only`. The others only keep
/// visits out, and stay on their device.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tombstone {
    Span {
        from: Timestamp,
        until: Timestamp,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        here_only: bool,
    },
    /// A page or a site, up to the time when it was forgotten: a later visit is learned as usual.
    Hashed {
        key: u32,
        hash: Fingerprint,
        until: Timestamp,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        here_only: bool,
    },
    /// Nothing is learned from this time.
    Pause { from: Timestamp, until: Timestamp },
    /// Keeps out the browser's own record of a click, at whatever address the click led to.
    Click(Timestamp),
    /// One visit that was forgotten by itself.
    Visit(Timestamp),
}

impl Tombstone {
    pub fn span(from: Timestamp, until: Timestamp) -> Self {
        Self::Span { from, until, here_only: false }
    }

    pub fn everything(until: Timestamp) -> Self {
        Self::span(Timestamp::MIN, until)
    }

    pub fn page(key: u32, page: Fingerprint, until: Timestamp) -> Self {
        Self::Hashed { key, hash: keyed(key, &page.0.to_le_bytes()), until, here_only: false }
    }

    pub fn site(key: u32, site: &Site, until: Timestamp) -> Self {
        Self::Hashed { key, hash: keyed(key, site.as_str().as_bytes()), until, here_only: false }
    }

    pub fn kept_here(mut self) -> Self {
        if let Self::Span { here_only, .. } | Self::Hashed { here_only, .. } = &mut self {
            *here_only = true;
        }
        self
    }

    /// When the forget was made, or the pause ended.
    pub fn date(self) -> Option<Timestamp> {
        match self {
            Self::Span { until, .. } | Self::Hashed { until, .. } | Self::Pause { until, .. } => Some(until),
            Self::Click(_) | Self::Visit(_) => None,
        }
    }

    /// The first and last moment that it keeps out, whatever the page.
    pub(crate) fn times(self) -> Option<(Timestamp, Timestamp)> {
        match self {
            Self::Span { from, until, .. } | Self::Pause { from, until } => Some((from, until)),
            Self::Click(time) => {
                Some((time.checked_sub(BEFORE_CLICK).unwrap_or(time), time.checked_add(AFTER_CLICK).unwrap_or(time)))
            }
            Self::Visit(time) => Some((time, time)),
            Self::Hashed { .. } => None,
        }
    }
}

fn keyed(key: u32, subject: &[u8]) -> Fingerprint {
    let key = std::array::from_fn(|i| key.to_le_bytes()[i % 4]);
    Fingerprint::from_hash(blake3::keyed_hash(&key, subject))
}

/// Times are compared in the milliseconds that visits are stored in.
#[derive(Debug, Default)]
pub struct Tombstones {
    pub(crate) spans: Vec<(i64, i64)>,
    /// When everything was last forgotten.
    pub(crate) everything: Option<Timestamp>,
    /// Pauses and clicks: in order, and apart from each other.
    pauses: Vec<(i64, i64)>,
    visits: HashSet<i64>,
    /// By key: each data folder has its own.
    hashed: HashMap<u32, HashMap<Fingerprint, Timestamp>>,
}

impl Tombstones {
    pub fn new(tombstones: &[Tombstone]) -> Self {
        let mut all = Self::default();
        for &tombstone in tombstones {
            let times = tombstone.times().map(|(from, until)| (from.as_millisecond(), until.as_millisecond()));
            match tombstone {
                Tombstone::Span { from, until, .. } => {
                    all.spans.extend(times);
                    all.everything = all.everything.max((from == Timestamp::MIN).then_some(until));
                }
                Tombstone::Hashed { key, hash, until, .. } => {
                    let latest = all.hashed.entry(key).or_default().entry(hash).or_insert(until);
                    *latest = until.max(*latest);
                }
                Tombstone::Pause { .. } | Tombstone::Click(_) => all.pauses.extend(times),
                Tombstone::Visit(time) => _ = all.visits.insert(time.as_millisecond()),
            }
        }
        all.pauses.retain(|(from, until)| from <= until);
        all.pauses.sort_unstable();
        all.pauses.dedup_by(|later, earlier| {
            let overlaps = later.0 <= earlier.1;
            earlier.1 = if overlaps { earlier.1.max(later.1) } else { earlier.1 };
            overlaps
        });
        all
    }

    pub fn was_paused(&self, time: Timestamp) -> bool {
        self.was_paused_between(time, time) || self.visits.contains(&time.as_millisecond())
    }

    /// At any moment.
    pub fn was_paused_between(&self, from: Timestamp, until: Timestamp) -> bool {
        let next = self.pauses.partition_point(|pause| pause.1 < from.as_millisecond());
        self.pauses.get(next).is_some_and(|pause| pause.0 <= until.as_millisecond())
    }

    /// Whether a visit was forgotten.
    pub fn cover(&self, address: &Address, time: Timestamp) -> bool {
        let until = || self.address_forgotten_until(Fingerprint::of(address), address);
        self.forgot_time(time.as_millisecond()) || (self.has_hashes() && until().is_some_and(|until| time <= until))
    }

    pub(crate) fn forgot_time(&self, time: i64) -> bool {
        self.spans.iter().any(|&(from, until)| (from..=until).contains(&time))
    }

    /// As forgetting everything and the retention period do.
    pub(crate) fn reach_the_start(&self) -> bool {
        self.forgot_time(Timestamp::MIN.as_millisecond())
    }

    /// Whether the page or its site was forgotten by name after this time.
    pub fn forgot_page(&self, page: Fingerprint, site: &str, after: Timestamp) -> bool {
        self.forgotten_until(page, site).is_some_and(|until| until >= after)
    }

    pub(crate) fn has_hashes(&self) -> bool {
        !self.hashed.is_empty()
    }

    pub fn forgotten_until(&self, page: Fingerprint, site: &str) -> Option<Timestamp> {
        self.until(&page.0.to_le_bytes()).max(self.site_forgotten_until(site))
    }

    pub(crate) fn site_forgotten_until(&self, host: &str) -> Option<Timestamp> {
        self.found_over(host).map(|(_, until)| until).max()
    }

    pub(crate) fn address_forgotten_until(&self, page: Fingerprint, address: &Address) -> Option<Timestamp> {
        self.matches(page, address).into_iter().map(|(_, until)| until).max()
    }

    /// The hashes that a page goes with, and their times. They are its own, its site's, and those of the sites that a
    /// query names or that an address leads on to, as a sign-in page's does.
    pub(crate) fn matches(&self, page: Fingerprint, address: &Address) -> Vec<(Fingerprint, Timestamp)> {
        let words = address.search_terms().map(|query| query.to_lowercase());
        let rest = if words.is_some() { String::new() } else { after_host(address.as_str()) };
        let inner = rest.split("://").skip(1).filter_map(|inner| hosts_in(inner).next());
        let hosts = words.iter().flat_map(|words| hosts_in(words)).chain(inner).filter(|host| host.contains('.'));
        let sites = hosts.chain([address.site()]).flat_map(|host| self.found_over(host));
        // A page goes under all its spellings.
        let one = address.respelled().map(|one| Fingerprint::of(&one));
        let mut found: Vec<_> = sites.collect();
        [page].into_iter().chain(one).for_each(|page| found.extend(self.found(&page.0.to_le_bytes())));
        found
    }

    /// Of the host and the domains above it. Version 0.1.0 let `com` be forgotten, and such a tombstone covers nothing.
    fn found_over(&self, host: &str) -> impl Iterator<Item = (Fingerprint, Timestamp)> {
        Site::enclosing(host).flat_map(move |site| {
            self.found(site.as_bytes()).filter(move |_| Site::parse(site).is_ok_and(|site| site.covers(host)))
        })
    }

    fn until(&self, subject: &[u8]) -> Option<Timestamp> {
        self.found(subject).map(|(_, until)| until).max()
    }

    fn found(&self, subject: &[u8]) -> impl Iterator<Item = (Fingerprint, Timestamp)> {
        let found = self.hashed.iter().filter_map(move |(&key, hashes)| hashes.get_key_value(&keyed(key, subject)));
        found.map(|(&hash, &until)| (hash, until))
    }
}

/// Decoded, and in lower case.
fn after_host(url: &str) -> String {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest.trim_start_matches(|c| c != '/'));
    let decode = |text: String, _| match text.contains('%') {
        true => percent_decode_str(&text).decode_utf8_lossy().into(),
        false => text,
    };
    (0..DEEPEST).fold(rest.to_owned(), decode).to_lowercase()
}

/// The text's words, each as long as a host could be.
fn hosts_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '-' | '_'))
}

/// Whether the site is a word of the address, after its host.
pub(crate) fn names_site(url: &str, site: &Site) -> bool {
    hosts_in(&after_host(url)).any(|word| site.covers(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_may_overlap_and_come_in_any_order() {
        let at = |second| Timestamp::from_second(second).unwrap();
        let pauses =
            [(8, 9), (1, 5), (2, 3), (7, 6)].map(|(from, until)| Tombstone::Pause { from: at(from), until: at(until) });
        let tombstones = Tombstones::new(&pauses);
        assert_eq!(
            (0..12).filter(|&second| tombstones.was_paused(at(second))).collect::<Vec<_>>(),
            [1, 2, 3, 4, 5, 8, 9]
        );
        assert!(tombstones.was_paused_between(at(6), at(11)) && !tombstones.was_paused_between(at(6), at(7)));
    }

    #[test]
    fn a_forgotten_site_covers_the_searches_that_name_it_and_the_addresses_that_lead_to_it() {
        let now = Timestamp::UNIX_EPOCH;
        let sites = ["tea.example", "org"].map(|site| Tombstone::site(7, &Site::parse(site).unwrap(), now));
        for (url, is_covered) in [
            ("https://shop.tea.example/", true),
            ("https://id.example/in?continue=https%3A%2F%2Ftea.example%2Fcart", true),
            ("https://id.example/in?next=%2Fgo%3Fto%3Dhttps%253A%252F%252Fwww.TEA.example", true),
            ("https://archive.example/2020/https://tea.example/", true),
            ("search:?q=site%3Atea.example+hours", true),
            ("https://duckduckgo.com/?q=is+Tea.example.+down", true),
            ("https://duckduckgo.com/?q=icetea.example+tea.example.org", false),
            ("search:?q=caf%C3%A9tea.example", false),
            ("https://duckduckgo.com/?q=kettles&from=https://tea.example", false),
            ("https://wiki.example/Tea.example", false),
            ("https://news.example/?via=tea.example", false),
            ("https://id.example/in?continue=https://green-tea.example", false),
            ("https://tea.example.org/tea.example.org", false),
        ] {
            assert_eq!(Tombstones::new(&sites).cover(&Address::parse(url).unwrap(), now), is_covered, "{url}");
        }
    }
}
