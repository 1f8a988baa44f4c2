//! A page's site in eight bytes, so that visits can be counted by site without holding every name in memory.

use crate::Site;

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
        Self { host: short_hash(site), domain: short_hash(Site::registrable(site)) }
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
        assert_ne!(SiteKey::of("a.github.io").domain, SiteKey::of("b.github.io").domain);
        assert_eq!(SiteKey::of("docs.python.org").domain, SiteKey::of("python.org").host);
    }
}
