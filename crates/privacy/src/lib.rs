//! What an engine may be told. Nothing here does I/O, and nothing here reads a private page.
//!
//! [`Marks`] say what is private, [`PublicProfile`] sums the rest, and [`decide`] turns one search into a [`Hint`] or
//! a reason for sending none. `docs/search-path.md` gives the formulas.

mod decision;
pub mod generalize;
mod hint;
mod mapping;
mod marks;
mod policy;
mod profile;

pub use decision::{Decision, HintInput, HintOutcome, RESULTS_READ, Trace, decide, give_query_away};
pub use generalize::{Generalizer, Step};
pub use hint::{Hint, HintTopic};
pub use marks::Marks;
pub use policy::{Channel, Policy};
pub use profile::{PublicPages, PublicProfile};
