use std::error::Error;

use privet_model::message::file_trouble;

/// No message holds a query, an address or a key.
#[derive(Debug, thiserror::Error)]
pub enum OutboundError {
    #[error("{0}")]
    Setting(String),
    #[error("nothing was sent: {0}")]
    Ledger(String),
    #[error("could not be reached (`{0}`); check the address and the connection")]
    Unreachable(String),
    #[error(
        "could not be reached through the proxy (`{0}`); check that the proxy is running. Nothing was sent without it"
    )]
    Proxy(String),
    #[error("has a certificate that this system does not trust (`{0}`); check the address and the clock")]
    Certificate(String),
    #[error("did not answer in time; try again")]
    TimedOut,
    #[error("sent a reply that was cut off or damaged; try again")]
    CutOff,
    #[error("sent more than the limit of {}", size(*.0))]
    TooLarge(u64),
    #[error("redirected to another site, which Privet does not follow")]
    LeftSite,
    #[error("redirected too many times")]
    TooManyRedirects,
    #[error("{} (HTTP {})", refusal(*.0), .0)]
    Status(u16),
    #[error("sent no picture")]
    NoPicture,
    #[error("sent a damaged file, which was removed")]
    Checksum,
    #[error("sent a file that could not be saved: {}", file_trouble(.0))]
    Disk(#[from] std::io::Error),
}

fn refusal(status: u16) -> &'static str {
    match status {
        404 | 410 => "has no such page; check the address",
        429 | 500.. => "is busy or out of order; try again later",
        _ => "turned the request away",
    }
}

fn size(bytes: u64) -> String {
    if bytes >= 1 << 20 { format!("{} MB", bytes >> 20) } else { format!("{} kB", bytes.div_ceil(1 << 10)) }
}

impl OutboundError {
    pub(crate) fn of_sending(error: reqwest::Error, proxied: bool) -> Self {
        if error.is_timeout() {
            return Self::TimedOut;
        }
        let error = error.without_url();
        let causes = std::iter::successors(Some(&error as &dyn Error), |&cause| cause.source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        // A certificate's error goes on to quote host names.
        let cause = cause.split(['"', '(']).next().unwrap_or_default().trim().to_lowercase();
        match cause.strip_prefix("invalid peer certificate: ") {
            Some(flaw) => Self::Certificate(flaw.into()),
            None if proxied => Self::Proxy(cause),
            None => Self::Unreachable(cause),
        }
    }

    pub(crate) fn of_reading(error: reqwest::Error) -> Self {
        if error.is_timeout() { Self::TimedOut } else { Self::CutOff }
    }
}
