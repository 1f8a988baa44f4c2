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
    /// Those that go with a query, in words.
    pub filters: String,
}

impl Outgoing {
    pub fn new(recipient: String, purpose: Purpose, text: String) -> Self {
        Self { recipient, purpose, text, topics: Vec::new(), filters: String::new() }
    }

    pub(crate) fn of_address(url: &url::Url, purpose: Purpose) -> Self {
        let text = crate::settings::without_credentials(url.as_str());
        Self::new(url.host_str().unwrap_or_default().into(), purpose, text)
    }
}

pub trait Ledger: Send + Sync {
    /// Called before every request, each redirect included. After an error nothing is sent.
    fn record(&self, outgoing: &Outgoing) -> Result<(), String>;

    /// The request that was recorded last found no connection, so none of it left.
    fn note_unsent(&self) {}
}
