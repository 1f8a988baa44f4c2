//! The features that follow the profile. Each is one part with its own state, made from the parts that it needs.
//!
//! They depend on each other one way: `import` and `reading` on `calendar`, that on `recommend`, that on `circles`,
//! and `legibility` on `devices`.

pub mod calendar;
pub mod circles;
pub mod devices;
pub mod import;
pub mod legibility;
pub mod proxy_setup;
pub mod reading;
pub mod recommend;
