//! Why an engine gave no answer. An empty answer is not a failure.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::OutboundError;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// It asked for a CAPTCHA or turned this address away.
    Blocked,
    RateLimited,
    TimedOut,
    /// The reply is not what this kind of engine sends.
    Unrecognised,
    Unreachable,
    /// It said no, to the key or to the request.
    Refused,
}

/// The message reads on from the engine's name, and holds no query, address or key.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn challenge() -> Self {
        Self::new(FailureKind::Blocked, "asked for a CAPTCHA; search at its own site in your browser, or wait")
    }

    pub(crate) fn rate_limit() -> Self {
        Self::new(FailureKind::RateLimited, "has had too many requests; wait, or use another engine")
    }

    pub(crate) fn unrecognised() -> Self {
        let message = "sent a reply that Privet does not recognise; check its address and kind, or update Privet";
        Self::new(FailureKind::Unrecognised, message)
    }

    pub(crate) fn of_status(status: u16) -> Self {
        let (kind, advice) = match status {
            429 => return Self::rate_limit(),
            401 => (FailureKind::Refused, "wants a valid key; check the key in its settings (`key`)"),
            402 => (FailureKind::Refused, "wants payment; check the account's balance"),
            403 | 418 | 451 => (FailureKind::Blocked, "turned the request away; search at its own site, or wait"),
            404 | 405 | 410 => {
                (FailureKind::Refused, "has no search at this address; check the address in its settings (`url`)")
            }
            407 => (
                FailureKind::Unreachable,
                "is behind a proxy that wants a password; add it to the proxy's address (`proxy`)",
            ),
            408 | 504 => (FailureKind::TimedOut, "did not answer in time; try again"),
            500.. => (FailureKind::Unreachable, "is out of order; try again later"),
            _ => (FailureKind::Refused, "did not accept the request"),
        };
        Self::new(kind, format!("{advice} (HTTP {status})"))
    }
}

impl From<OutboundError> for Failure {
    fn from(error: OutboundError) -> Self {
        let kind = match error {
            OutboundError::TimedOut => FailureKind::TimedOut,
            OutboundError::Unreachable(_)
            | OutboundError::Certificate(_)
            | OutboundError::Proxy(_)
            | OutboundError::CutOff => FailureKind::Unreachable,
            OutboundError::TooLarge(_) => FailureKind::Unrecognised,
            _ => FailureKind::Refused,
        };
        Self::new(kind, error.to_string())
    }
}
