//! The types that Privet's crates share. Nothing here does I/O.

mod address;
mod choice;
mod classification;
mod clock;
mod embedding;
pub mod message;
mod purpose;
pub mod query;
mod redacted;
mod result;
mod site_key;
mod sketch;
pub mod text;
mod tree;
mod typed;
mod visit;

pub use address::{Address, AddressError, SPELLING_RULES, Site};
pub use choice::{Choice, Fingerprint, LegibilityMode, PrivacyRule, SitePrivacy, SiteRank};
pub use classification::{Classification, ReadPage, Scored, Standing};
pub use clock::Clock;
pub use embedding::{Embedding, Embeddings};
pub use purpose::Purpose;
pub use redacted::Redacted;
pub use result::SearchResult;
pub use site_key::{SiteKey, short_hash};
pub use sketch::Sketch;
pub use tree::{Topic, TopicId, Tree, TreeError};
pub use visit::{Engagement, Fading, NEUTRAL_INTEREST, PageId, Visit, Wording};
