//! Why a request was not relayed. No message holds an address.

use std::error::Error;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(super) enum Refusal {
    #[error("sign in as “privet”, with the proxy password from Privet's Browsers page")]
    NotTheOwner,
    #[error("the proxy takes http and https addresses, and CONNECT with a host and a port")]
    Malformed,
    #[error("the proxy does not relay to its own port")]
    OwnPort,
    #[error("this name leads to a local address; list the site on Privet's Browsers page to reach it")]
    LocalAddress,
    #[error("only the pages of listed sites can ask for that")]
    NotListed,
    #[error("a page can speak only of itself")]
    NotOwnPage,
    #[error("the request is too large")]
    TooLarge,
    #[error("too many connections are open through the proxy; close some tabs and try again")]
    Full,
    #[error("config.toml cannot be read; Privet's window says why")]
    Settings,
    #[error("the site's name was not found")]
    UnknownName,
    #[error("the site did not answer")]
    Unreachable,
    #[error("the upstream proxy did not reach the site, and Privet never goes around it")]
    Upstream,
    #[error("the site's certificate could not be verified")]
    Certificate,
    #[error("this machine has no trusted certificates to verify sites with")]
    NoTrustedRoots,
    #[error("Privet's certificate authority could not sign for this site")]
    Authority,
}

impl Refusal {
    /// Finds the reason among the layers of an HTTP client's error.
    pub(super) fn behind(error: &(dyn Error + 'static)) -> Self {
        if let Some(refusal) = error.downcast_ref::<Self>() {
            return *refusal;
        }
        if let Some(rustls::Error::InvalidCertificate(_)) = error.downcast_ref() {
            return Self::Certificate;
        }
        // An I/O error's `source` skips the error that it wraps.
        match error.downcast_ref::<std::io::Error>().and_then(std::io::Error::get_ref) {
            Some(wrapped) => Self::behind(wrapped),
            None => error.source().map_or(Self::Unreachable, Self::behind),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let text = format!("Privet: {self}.\n");
        let status = match self {
            Self::NotTheOwner => {
                let challenge = [(header::PROXY_AUTHENTICATE, "Basic realm=\"Privet\"")];
                return (StatusCode::PROXY_AUTHENTICATION_REQUIRED, challenge, text).into_response();
            }
            Self::Malformed => StatusCode::BAD_REQUEST,
            Self::Full => StatusCode::SERVICE_UNAVAILABLE,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::OwnPort | Self::LocalAddress | Self::NotListed | Self::NotOwnPage => StatusCode::FORBIDDEN,
            _ => StatusCode::BAD_GATEWAY,
        };
        (status, text).into_response()
    }
}
