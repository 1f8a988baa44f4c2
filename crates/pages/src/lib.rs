//! Reads documents: their main text, the events that they announce, what changed in them, and their feeds.

mod ageing;
pub mod changes;
mod charset;
pub mod dates;
pub mod document;
pub mod events;
pub mod feeds;
pub mod outage;
mod page;
mod phrases;
pub mod results;
mod stamps;

pub use charset::decode;
pub use page::{LARGEST_PAGE, Page, PageError};
