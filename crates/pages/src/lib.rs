//! Reads documents: their main text, the events that they announce, and what changed in them.

pub mod changes;
mod charset;
pub mod dates;
pub mod document;
pub mod events;
mod page;
mod phrases;
pub mod results;
mod stamps;

pub use charset::decode;
pub use page::{LARGEST_PAGE, Page, PageError};
