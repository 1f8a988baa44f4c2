//! What a typed query asks for: bangs, operators, filters, and the merging of its results.

mod bangs;
mod filters;
mod fusion;
mod highlight;
mod operators;
mod scope;
mod unrelated;

pub use bangs::{Bang, Banged, bang, builtin_bangs, check_bang, fill_template};
pub use filters::{Filters, SafeSearch, TimeRange};
pub use fusion::{Fused, List, fuse};
pub use highlight::{Span, highlight};
pub use operators::Operators;
pub use scope::{Category, Lens, Scope};
pub use unrelated::unrelated;

#[cfg(test)]
fn result(address: &str, title: &str) -> crate::SearchResult {
    crate::SearchResult {
        address: crate::Address::parse(address).unwrap(),
        title: title.into(),
        content: String::new(),
    }
}
