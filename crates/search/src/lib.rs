//! Searching: the engines in use, and each search from the typed query to the ranked page.
//!
//! One task owns a search (`task/mod.rs`, which reads from top to bottom) and publishes its state. Views are made from that.

mod arrange;
mod asker;
mod beside;
mod context;
pub mod engines;
mod exposure;
mod feedback;
mod gallery;
mod giveaway;
mod hinting;
pub mod json;
mod panel;
pub mod preview;
mod query;
mod ranking;
mod requests;
mod route;
mod searches;
mod state;
pub mod suggest;
mod task;
mod thumbnails;
mod view;

pub use asker::Asker;
pub use query::SearchRequest;
pub use searches::Searches;
