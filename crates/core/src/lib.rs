//! Wires Privet's parts together, and lists their API. Window, browsers and command line reach them through [`api`].

pub mod access;
pub mod api;
mod damage;
pub mod doctor;
pub mod forgetting;
pub mod log;
mod parts;
pub mod status;

pub use parts::Privet;
