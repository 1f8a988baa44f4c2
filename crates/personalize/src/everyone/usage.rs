//! How common words and sites are.

use std::sync::LazyLock;

use privet_model::short_hash;
use rustc_hash::FxHashMap;

use super::stems;

/// Shares are in millionths. A word in this share of all texts says nothing about any of them.
const COMMON_WORD: f32 = 50_000.0;
/// Taken as the share of whatever is too rare to be listed.
const UNLISTED_WORD: f32 = 120.0;
const UNLISTED_SITE: f32 = 200.0;
/// The counted texts are English, and would make other languages' commonest words look rare.
const FUNCTION_WORDS: &str = include_str!("../../data/function-words.txt");

static BUILTIN: LazyLock<Usage> =
    LazyLock::new(|| Usage::parse(include_str!("../../data/words.txt"), include_str!("../../data/sites.txt")));

pub struct Usage {
    rarities: FxHashMap<u32, f32>,
    /// As a host, and as the domain of any host.
    sites: FxHashMap<u32, [f32; 2]>,
}

impl Usage {
    pub fn builtin() -> &'static Self {
        &BUILTIN
    }

    /// A line of `words` is a stem and its share of texts. A line of `sites` is a name and its shares of links.
    pub fn parse(words: &str, sites: &str) -> Self {
        let rarity = |(key, [share]): (u32, [f32; 1])| (key, (COMMON_WORD / share).ln().max(0.0));
        let function_words = stems(FUNCTION_WORDS).map(|stem| (short_hash(&stem), 0.0));
        Self { rarities: rows(words).map(rarity).chain(function_words).collect(), sites: rows(sites).collect() }
    }

    /// From 0 for the commonest words to 6.
    pub(crate) fn rarity(&self, word: u32) -> f32 {
        self.rarities.get(&word).copied().unwrap_or_else(|| (COMMON_WORD / UNLISTED_WORD).ln())
    }

    pub(crate) fn lists_site(&self, name: u32) -> bool {
        self.sites.contains_key(&name)
    }

    pub fn host_share(&self, host: u32) -> f32 {
        (self.sites.get(&host).map_or(0.0, |shares| shares[0]) + UNLISTED_SITE) / 1e6
    }

    pub fn domain_share(&self, domain: u32) -> f32 {
        (self.sites.get(&domain).map_or(0.0, |shares| shares[1]) + UNLISTED_SITE) / 1e6
    }
}

fn rows<const N: usize>(table: &str) -> impl Iterator<Item = (u32, [f32; N])> {
    table.lines().map(|line| {
        let mut fields = line.split(' ');
        let name = short_hash(fields.next().unwrap_or_default());
        (name, std::array::from_fn(|_| fields.next().and_then(|share| share.parse().ok()).expect("a share")))
    })
}
