//! Small pictures of results. Whoever wrote a result chose the address, so it must not lead to a local service.

use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use url::Url;

use crate::nearby::{is_nearby, is_public};
use crate::{Client, Fetch, Ledger, OutboundError, Purpose};

/// In bytes.
const LARGEST: usize = 512 << 10;
const LONGEST_ADDRESS: usize = 4_096;
const DEADLINE: Duration = Duration::from_secs(15);
const HTTPS_PORT: u16 = 443;

/// An address that may be fetched. Only an engine's reply can make one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Thumbnail {
    url: Url,
    is_at_engine: bool,
}

impl Thumbnail {
    /// At the engine that the user chose, or else at a public name by HTTPS on its usual port. A name that is made to
    /// point at a local service then gets no request even through a proxy: that service has no certificate for it.
    pub(crate) fn given_by(engine: &Url, link: &str) -> Option<Self> {
        let link = Some(link.trim()).filter(|link| (1..=LONGEST_ADDRESS).contains(&link.len()))?;
        let mut url = engine.join(link).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        url.set_username("").and(url.set_password(None)).ok()?;
        if url.origin() == engine.origin() {
            return Some(Self { url, is_at_engine: true });
        }
        url.set_scheme("https").ok()?;
        let is_public = url.domain().is_some() && url.port().is_none() && !is_nearby(&url);
        is_public.then_some(Self { url, is_at_engine: false })
    }

    pub fn as_str(&self) -> &str {
        self.url.as_str()
    }
}

impl Client {
    /// The picture as a `data:` address. Redirects stay on its host.
    pub async fn thumbnail(&self, ledger: &dyn Ledger, thumbnail: &Thumbnail) -> Result<String, OutboundError> {
        // With a proxy, names must not be looked up here.
        if !thumbnail.is_at_engine && !self.is_proxied() {
            let found = tokio::net::lookup_host((thumbnail.url.host_str().unwrap_or_default(), HTTPS_PORT)).await;
            if !found.is_ok_and(|mut addresses| addresses.all(|address| is_public(address.ip()))) {
                return Err(OutboundError::Unreachable("its name has no public address".into()));
            }
        }
        let fetch = Fetch { limit: LARGEST, deadline: DEADLINE, ..Fetch::get(thumbnail.as_str()) };
        let reply = self.fetch(ledger, Purpose::Thumbnail, fetch).await?;
        let format = format_of(&reply.body).filter(|_| reply.status == 200).ok_or(OutboundError::NoPicture)?;
        Ok(format!("data:image/{format};base64,{}", STANDARD.encode(&reply.body)))
    }
}

/// By its first bytes, whatever the server calls it. SVG is a document, and is left out.
fn format_of(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [0xff, 0xd8, 0xff, ..] => "jpeg",
        [0x89, b'P', b'N', b'G', ..] => "png",
        [b'G', b'I', b'F', b'8', ..] => "gif",
        _ if bytes.get(8..12)? == b"WEBP" => "webp",
        _ if bytes.get(4..12)? == b"ftypavif" => "avif",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_engine_and_public_names_may_be_asked() {
        let engine = "http://localhost:8888/search?q=tea".parse().unwrap();
        let allowed = |link| Thumbnail::given_by(&engine, link).map(|thumbnail| thumbnail.url.to_string());
        assert_eq!(allowed("/image_proxy?h=1").unwrap(), "http://localhost:8888/image_proxy?h=1");
        assert_eq!(allowed("//me:pw@img.example/a.jpg").unwrap(), "https://img.example/a.jpg");
        let refused = "http://localhost:8889/ https://localhost/ https://nas.lan/ https://10.0.0.1/ https://[::1]/ \
            https://203.0.113.7/ https://img.example:8443/ file:///a.png data:image/png;base64,AA ";
        assert_eq!(refused.split(' ').find_map(allowed), None);
    }
}
