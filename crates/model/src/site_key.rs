//! A page's site in eight bytes, so that visits can be counted by site without holding every name in memory.

/// Second-level names under which anyone may register, as in `bbc.co.uk`.
const REGISTRIES: [&str; 8] = ["ac", "co", "com", "edu", "gov", "ne", "net", "org"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SiteKey {
    /// Of `docs.python.org`.
    pub host: u32,
    /// Of `python.org`.
    pub domain: u32,
}

impl SiteKey {
    /// `site` is an [`Address::site`](crate::Address::site).
    pub fn of(site: &str) -> Self {
        Self { host: short_hash(site), domain: short_hash(Self::domain_of(site)) }
    }

    /// The part of a host that somebody registered.
    pub fn domain_of(site: &str) -> &str {
        let mut labels = site.rsplit('.');
        let in_country = labels.next().is_some_and(|ending| ending.len() == 2);
        let in_registry = in_country && labels.next().is_some_and(|label| REGISTRIES.contains(&label));
        site.rmatch_indices('.').nth(1 + usize::from(in_registry)).map_or(site, |(dot, _)| &site[dot + 1..])
    }
}

/// FNV-1a. It tells names apart for counting, and hides nothing.
pub fn short_hash(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hosts_of_one_owner_share_a_domain() {
        let domains = ["docs.python.org", "news.bbc.co.uk", "bbc.co.uk", "a.b.heise.de", "localhost", ""];
        assert_eq!(
            domains.map(SiteKey::domain_of),
            ["python.org", "bbc.co.uk", "bbc.co.uk", "heise.de", "localhost", ""]
        );
        assert_eq!(SiteKey::of("docs.python.org").domain, SiteKey::of("python.org").host);
    }
}
