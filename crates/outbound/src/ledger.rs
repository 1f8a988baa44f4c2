pub use privet_model::Purpose;
use privet_model::TopicId;

/// One request that is about to leave.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outgoing {
    /// An engine's label, or a host.
    pub recipient: String,
    pub purpose: Purpose,
    /// The query exactly as sent, or the address. Never a key.
    pub text: String,
    pub topics: Vec<TopicId>,
}

impl Outgoing {
    pub(crate) fn of_address(url: &url::Url, purpose: Purpose) -> Self {
        let text = crate::settings::without_credentials(url.as_str());
        Self { recipient: url.host_str().unwrap_or_default().into(), purpose, text, topics: Vec::new() }
    }
}

pub trait Ledger: Send + Sync {
    /// Called before every request, each redirect included. After an error nothing is sent.
    fn record(&self, outgoing: &Outgoing) -> Result<(), String>;
}
