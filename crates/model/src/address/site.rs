//! Sites as users name them in rules.

use psl::Type;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

use super::AddressError;

/// A host with all its subdomains.
///
/// It may be a public suffix, as in `site:gov` or a stored rule. What a user types must also pass [`Site::single`].
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(try_from = "String", into = "String")]
#[ts(type = "string")]
pub struct Site(String);

impl Site {
    /// Takes `Example.org`, `*.example.org` or a whole address.
    pub fn parse(typed: &str) -> Result<Self, AddressError> {
        let rest = typed.trim().split_once("://").map_or(typed.trim(), |(_, rest)| rest);
        let url = Url::parse(&format!("http://{}", rest.trim_start_matches(['*', '.']))).ok();
        let plain =
            |host: &&str| !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_[]:".contains(c));
        let host = url.as_ref().and_then(Url::host_str).map(bare).filter(plain);
        host.map(|host| Self(host.into())).ok_or_else(|| AddressError::NotASite(typed.trim().into()))
    }

    /// Refuses a public suffix.
    pub fn single(&self) -> Result<&Self, AddressError> {
        if self.is_suffix() { Err(AddressError::Suffix(self.0.clone())) } else { Ok(self) }
    }

    /// The names below it belong to strangers: `com`, `co.uk`, `github.io`.
    pub fn is_suffix(&self) -> bool {
        suffix_type(&self.0).is_some()
    }

    /// A suffix under which one company hosts its customers: `github.io`, but not `co.uk`.
    pub fn is_hosting_suffix(&self) -> bool {
        suffix_type(&self.0) == Some(Type::Private)
    }

    /// A public suffix covers no host but its own.
    pub fn covers(&self, host: &str) -> bool {
        self.encloses(host) && (!self.is_suffix() || without_www(host) == self.0)
    }

    /// Whether the host is this one or below it, even if this is a public suffix.
    pub fn encloses(&self, host: &str) -> bool {
        Self::enclosing(host).any(|site| site == self.0)
    }

    /// The domain that the host's owner registered: `bbc.co.uk` for `news.bbc.co.uk`. Hosts that share it are one site.
    pub fn registrable(host: &str) -> &str {
        let host = bare(host);
        let is_ip = host.starts_with('[') || host.parse::<std::net::Ipv4Addr>().is_ok();
        psl::domain_str(host).filter(|_| !is_ip).unwrap_or(host)
    }

    /// The host, then each domain above it: the sites whose rules could apply, most specific first.
    pub fn enclosing(host: &str) -> impl Iterator<Item = &str> {
        std::iter::successors(Some(bare(host)), |host| host.split_once('.').map(|(_, parent)| parent))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// `None` for a name that the public suffix list does not hold.
fn suffix_type(name: &str) -> Option<Type> {
    psl::suffix(name.as_bytes()).filter(|suffix| suffix.as_bytes().len() == name.len())?.typ()
}

/// Without `www.`, unless that is the site's own name, as in `www.gov.uk`.
pub(super) fn bare(host: &str) -> &str {
    let (host, rest) = (host.trim_end_matches('.'), without_www(host));
    if rest.len() < host.len() && suffix_type(rest).is_some() { host } else { rest }
}

pub(super) fn without_www(host: &str) -> &str {
    let host = host.trim_end_matches('.');
    host.strip_prefix("www.").filter(|rest| rest.contains('.')).unwrap_or(host)
}

/// Whether the host is a brand's own under any country's ending: `google.de`, `l.facebook.com`, `google.co.uk`.
pub(super) fn is_of_brand(host: &str, brand: &str) -> bool {
    let mut labels = host.rsplit('.').skip(1);
    labels.find(|label| !matches!(*label, "co" | "com")) == Some(brand)
        && psl::domain(host.as_bytes()).is_some_and(|domain| {
            domain.as_bytes().starts_with(brand.as_bytes()) && domain.suffix().typ() != Some(Type::Private)
        })
}

impl std::fmt::Display for Site {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl TryFrom<String> for Site {
    type Error = AddressError;

    fn try_from(text: String) -> Result<Self, AddressError> {
        Self::parse(&text)
    }
}

impl From<Site> for String {
    fn from(site: Site) -> Self {
        site.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_read_as_typed_and_covers_its_subdomains() {
        for typed in ["Example.org", " https://www.example.org:8443/a?b ", "*.example.org", "*://*.example.org/*"] {
            assert_eq!(Site::parse(typed).unwrap().as_str(), "example.org");
        }
        let site = Site::parse("example.org").unwrap();
        assert!(site.covers("docs.example.org") && !site.covers("notexample.org"));
        assert!(Site::parse("two words").is_err() && Site::parse("").is_err());
    }

    #[test]
    fn a_public_suffix_is_no_single_site() {
        for (typed, below) in [(".com", "a.com"), ("co.uk", "bbc.co.uk"), ("*.github.io", "me.github.io")] {
            let suffix = Site::parse(typed).unwrap();
            assert!(suffix.single().is_err() && !suffix.covers(below) && suffix.encloses(below), "{typed}");
        }
        for typed in ["bbc.co.uk", "me.github.io", "www.gov.uk", "localhost", "192.0.2.1", "[::1]"] {
            let site = Site::parse(typed).unwrap();
            assert!(site.single().is_ok() && site.covers(typed), "{typed}");
        }
    }

    #[test]
    fn www_below_a_suffix_is_a_site_of_its_own() {
        let address = crate::Address::parse("https://www.nhs.uk/conditions").unwrap();
        assert_eq!((address.site(), &*address.key()), ("www.nhs.uk", "nhs.uk/conditions"));
        assert!(!Site::parse(address.site()).unwrap().covers("guys.nhs.uk"));
        assert!(Site::parse("nhs.uk").unwrap().covers(address.site()));
    }

    #[test]
    fn hosts_are_grouped_by_their_owner() {
        let hosts = ["news.bbc.co.uk", "a.me.github.io", "docs.a.example", "192.0.2.1", "localhost"];
        assert_eq!(hosts.map(Site::registrable), ["bbc.co.uk", "me.github.io", "a.example", "192.0.2.1", "localhost"]);
        assert!(is_of_brand("www.google.co.uk", "google") && !is_of_brand("google.co.com", "google"));
    }
}
