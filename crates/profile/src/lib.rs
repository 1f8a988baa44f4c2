//! One person's profile: what was read, what the user decided, and what follows from the two.
//!
//! [`Profile`] holds it, and has the one way to change it. Each other part does one job on it, and holds the parts that
//! it needs. [`Person`] makes them all. Nothing here knows of searches or of the features that follow the profile.

pub mod backlog;
pub mod backup;
mod blocking;
pub mod candidates;
pub mod catalog;
pub mod choices;
pub mod clicks;
mod embeddings;
pub mod encoder;
mod error;
pub mod evidence;
pub mod excerpts;
pub mod export;
pub mod finding;
pub mod folder;
pub mod forget;
pub mod history;
pub mod learning;
pub mod ledger;
pub mod ledger_view;
pub mod pausing;
mod person;
mod profile;
pub mod random;
pub mod review;
pub mod rules;
pub mod settings;
mod site_lists;
pub mod snapshot;
pub mod topic_search;
pub mod topics;
pub mod upkeep;

pub use blocking::blocking;
pub use error::{Error, Result};
pub use person::Person;
pub use profile::Profile;
