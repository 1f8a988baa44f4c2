use std::error::Error;
use std::fmt;

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use url::Url;

use crate::OutboundError;

/// The one proxy for all that Privet sends.
#[derive(Clone, PartialEq, Eq)]
pub struct Proxy(Url);

impl Proxy {
    /// `socks5://` is read as `socks5h://`, so that names always resolve at the proxy.
    pub fn parse(typed: &str) -> Result<Self, OutboundError> {
        let wrong = || {
            OutboundError::Setting(
                "the proxy's address (`proxy`) must look like socks5://127.0.0.1:9050 or http://127.0.0.1:8118".into(),
            )
        };
        let (scheme, rest) = typed.trim().split_once("://").ok_or_else(wrong)?;
        let scheme = match scheme.to_ascii_lowercase().as_str() {
            "socks5" | "socks5h" => "socks5h",
            "http" => "http",
            _ => return Err(wrong()),
        };
        let mut url = Url::parse(&format!("{scheme}://{rest}")).map_err(|_| wrong())?;
        if url.host().is_none() || !matches!(url.path(), "" | "/") {
            return Err(wrong());
        }
        if url.port_or_known_default().is_none() {
            url.set_port(Some(1080)).map_err(|()| wrong())?;
        }
        Ok(Self(url))
    }

    /// Its scheme is `socks5h` or `http`, and it may hold a password.
    pub fn url(&self) -> &Url {
        &self.0
    }

    /// Tor keeps streams apart that differ in their SOCKS credentials, or in a header of their CONNECT. Credentials
    /// that the user has set stay, since the proxy may ask for those.
    pub(crate) fn for_circuit(&self, circuit: Option<&str>, is_tunnel: bool) -> Result<reqwest::Proxy, OutboundError> {
        let proxy = reqwest::Proxy::all(self.0.as_str())
            .map_err(|_| OutboundError::Setting("the proxy's address (`proxy`) cannot be used; check it".into()))?;
        Ok(match (circuit, self.0.scheme()) {
            (Some(circuit), "socks5h") if self.0.username().is_empty() => proxy.basic_auth(circuit, circuit),
            // Outside a tunnel, the header would be passed on to the site.
            (Some(circuit), "http") if is_tunnel => {
                let mut headers = HeaderMap::new();
                headers.extend(HeaderValue::from_str(circuit).map(|name| (ISOLATION, name)));
                proxy.headers(headers)
            }
            _ => proxy,
        })
    }
}

const ISOLATION: HeaderName = HeaderName::from_static("x-tor-stream-isolation");

/// Whether a SOCKS server turned down the offer of credentials, or hung up on it. The error's type is not public.
pub(crate) fn refused_credentials(error: &reqwest::Error) -> bool {
    let mut causes = std::iter::successors(Some(error as &dyn Error), |&cause| cause.source());
    causes.any(|cause| {
        let message = cause.to_string();
        message.starts_with("SOCKS error")
            && ["authentication", "credentials", "io error"].iter().any(|sign| message.contains(sign))
    })
}

impl fmt::Debug for Proxy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::settings::without_credentials(self.0.as_str()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_proxies_that_resolve_names_are_taken() {
        assert_eq!(
            format!("{:?}", Proxy::parse(" SOCKS5://me:secret@localhost ").unwrap()),
            "socks5h://localhost:1080"
        );
        for wrong in
            ["", "localhost:9050", "socks4://localhost:9050", "http://", "socks5://", "http://a.example/proxy.pac"]
        {
            assert!(Proxy::parse(wrong).unwrap_err().to_string().contains("`proxy`"), "{wrong}");
        }
    }
}
