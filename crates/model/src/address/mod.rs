//! Addresses, cleaned once on the way in so that nothing later has to think about tracking or tokens.

mod canonical;
mod clean;
mod personal;
mod searches;
mod secrets;
mod shape;
mod sharing;
mod site;

use std::borrow::Cow;
use std::fmt;

use percent_encoding::{percent_decode_str, percent_encode_byte};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

pub use canonical::SPELLING_RULES;
pub use site::Site;

const LONGEST: usize = 8192;
/// The longest query, percent-encoded, fits.
const LONGEST_SEARCH: usize = 4 * LONGEST;

/// A web page, a local file, or a search made in Privet.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(try_from = "String", into = "String")]
#[ts(type = "string")]
pub struct Address(Url);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum AddressError {
    #[error("this is not an address (`{0}`); write it like https://example.org/page")]
    Malformed(#[from] url::ParseError),
    #[error("the address must start with https://, http:// or file://")]
    Scheme,
    #[error("the address is longer than {LONGEST} bytes")]
    TooLong,
    #[error("“{0}” is not a site; write it like example.org")]
    NotASite(String),
    #[error("{0} is an ending that many unrelated sites share; name one site, such as example.{0}")]
    Suffix(String),
}

impl Address {
    /// Unwraps redirects, and drops tracking parameters and any user name or password.
    pub fn parse(text: &str) -> Result<Self, AddressError> {
        let longest = if text.starts_with(searches::SCHEME) { LONGEST_SEARCH } else { LONGEST };
        if text.len() > longest {
            return Err(AddressError::TooLong);
        }
        let url = Url::parse(text)?;
        let url = match url.scheme() {
            "http" | "https" => clean::for_reading(url),
            "file" | searches::SCHEME => url,
            _ => return Err(AddressError::Scheme),
        };
        if url.host_str().is_some_and(|host| site::bare(host).is_empty()) {
            return Err(url::ParseError::EmptyHost.into());
        }
        // Percent-encoding makes it longer, and what is stored must be read again.
        if url.as_str().len() > longest { Err(AddressError::TooLong) } else { Ok(Self(url)) }
    }

    /// As [`Address::parse`], for text from outside, which must not point at the user's files.
    pub fn parse_web(text: &str) -> Result<Self, AddressError> {
        Self::parse(text).and_then(|address| if address.is_web() { Ok(address) } else { Err(AddressError::Scheme) })
    }

    /// Stands for a search that has no page on the web.
    pub fn of_search(query: &str) -> Self {
        Self(searches::address(query))
    }

    /// The query, if this is a search or a known engine's results page.
    pub fn search_terms(&self) -> Option<String> {
        searches::terms(&self.0)
    }

    /// The form that may be stored: the page's one address, with no tokens, session ids or place within the page.
    pub fn without_secrets(&self) -> Self {
        Self(secrets::for_keeping(canonical::of(self)))
    }

    /// [`Address::without_secrets`], if this is one of the page's other addresses. It is quick for the rest.
    pub fn respelled(&self) -> Option<Self> {
        Some(canonical::of(self)).filter(|one| *one != self.0).map(|one| Self(secrets::for_keeping(one)))
    }

    /// As [`Address::without_secrets`], but still in its playlist, its cache or whatever it was reached through.
    pub fn as_spelled(&self) -> Self {
        Self(secrets::for_keeping(self.0.clone()))
    }

    /// The page's title, on one line and without links that hold secrets. Browsers give a page that has none its
    /// address, which is no title.
    pub fn title_to_keep(&self, title: &str) -> String {
        let title = crate::text::tidy(title);
        if self.is_web() && !title.contains(' ') && title.contains(&format!("{}/", self.site())) {
            return String::new();
        }
        title.split(' ').filter(|word| !secrets::is_secret_link(word)).collect::<Vec<_>>().join(" ")
    }

    /// It may hold a person, a key or the words of a search, so other people must not see it.
    pub fn is_revealing(&self) -> bool {
        sharing::is_revealing(&self.0)
    }

    /// Equal for all spellings of one address, and for all searches for the same words.
    pub fn key(&self) -> String {
        if let Some(query) = self.search_terms() {
            return format!("?{}", query.to_lowercase());
        }
        if !self.is_web() {
            return self.0.to_string();
        }
        let port = self.0.port().map(|port| format!(":{port}")).unwrap_or_default();
        let path = respelled(self.0.path().trim_end_matches('/'), &['?', '#']);
        let mut key = format!("{}{port}{path}", site::without_www(self.0.host_str().unwrap_or_default()));
        if let Some(query) = self.0.query().filter(|query| !query.is_empty()) {
            let mut pairs: Vec<_> =
                query.split('&').map(|pair| respelled(&pair.replace('+', " "), &['&', '#'])).collect();
            pairs.sort_by(|a, b| a.split('=').next().cmp(&b.split('=').next()));
            key = format!("{key}?{}", pairs.join("&"));
        }
        if let Some(route) = self.0.fragment().filter(|fragment| clean::is_route(fragment)) {
            key = format!("{key}#{route}");
        }
        key
    }

    /// The host without `www.`; empty for files and searches.
    pub fn site(&self) -> &str {
        site::bare(self.0.host_str().unwrap_or_default())
    }

    /// On this machine.
    pub fn is_loopback(&self) -> bool {
        match self.0.host() {
            Some(url::Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
            Some(url::Host::Ipv4(ip)) => ip.is_loopback(),
            Some(url::Host::Ipv6(ip)) => ip.is_loopback(),
            None => false,
        }
    }

    pub fn is_web(&self) -> bool {
        matches!(self.0.scheme(), "http" | "https")
    }

    /// A link through an advertiser's click counter.
    pub fn is_advertisement(&self) -> bool {
        clean::is_advertisement(&self.0)
    }

    /// Mail, chats, banking, intranet and other signed-in pages, which are private whatever they are about.
    pub fn is_personal(&self) -> bool {
        self.is_web() && personal::is_personal(&self.0)
    }

    /// The words in the address: all there is to read of a page with no title.
    pub fn words(&self) -> String {
        let whole = format!("{} {}", self.site(), &self.0[url::Position::BeforePath..]);
        let decoded = percent_decode_str(&whole).decode_utf8_lossy();
        crate::text::tidy(&decoded.replace(|c: char| !c.is_alphanumeric(), " "))
    }

    pub fn url(&self) -> &Url {
        &self.0
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

/// Percent-decoded, but for the `marks` that would end this part of an address, and for bytes that are not UTF-8.
fn respelled(part: &str, marks: &[char]) -> String {
    let bytes = Cow::from(percent_decode_str(part));
    let mut text = String::with_capacity(part.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if c == '%' || marks.contains(&c) { text.push_str(percent_encode_byte(c as u8)) } else { text.push(c) }
        }
        text.extend(chunk.invalid().iter().map(|&byte| percent_encode_byte(byte)));
    }
    text
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl TryFrom<String> for Address {
    type Error = AddressError;

    fn try_from(text: String) -> Result<Self, AddressError> {
        Self::parse(&text)
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.0.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(text: &str) -> String {
        Address::parse(text).unwrap().key()
    }

    #[test]
    fn spellings_share_a_key() {
        for spelling in [
            "http://shop.example/caf%C3%A9?a=1&b=2",
            "https://WWW.Shop.example:443/café/?b=2&a=1#reviews",
            "https://me:pw@shop.example./caf%c3%a9?a=1&utm_medium=mail&b=2&fbclid=x",
        ] {
            assert_eq!(key(spelling), "shop.example/café?a=1&b=2", "{spelling}");
        }
        assert_eq!(key("https://a.example/?q=a+b%2fc"), key("https://a.example/?q=a%20b/c"));
    }

    #[test]
    fn different_pages_do_not() {
        let pages = "/p?id=1 /p?id=2 /P?id=1 :8080/p?id=1 /app#/inbox /app#/sent /app%23/sent /p%3Fid=1 \
            /caf%E9 /caf%E8 /caf%25E8 /?q=%B2%E8 /?q=%B2%E9 /?q=a%26x /?q=a&x /?q=c%2B%2B /?q=c++";
        let keys: std::collections::HashSet<_> =
            pages.split(' ').map(|rest| key(&format!("https://a.example{rest}"))).collect();
        assert_eq!(keys.len(), pages.split(' ').count());
    }

    #[test]
    fn an_address_that_was_taken_can_be_read_again() {
        assert_eq!(Address::parse(&format!("https://a.example/{}", "é".repeat(3000))), Err(AddressError::TooLong));
        let search = Address::of_search(&"🫖".repeat(2000));
        assert_eq!(Address::parse(search.as_str()), Ok(search));
    }

    #[test]
    fn only_pages_are_addresses() {
        assert_eq!(Address::parse("javascript:void(0)"), Err(AddressError::Scheme));
        assert!(Address::parse("https://../page").is_err());
        assert_eq!(Address::parse_web("file:///etc/hosts"), Err(AddressError::Scheme));
        assert_eq!(Address::parse(&format!("https://a.example/{}", "x".repeat(LONGEST))), Err(AddressError::TooLong));
    }
}
