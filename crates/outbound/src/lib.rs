//! Search engines and the only HTTP client.
//!
//! Every request goes through [`Client`], which writes it to a [`Ledger`] first and obeys the one proxy setting. This
//! crate cannot see the store: all that it knows of a person is a [`privet_privacy::Hint`].

mod bang_lists;
mod client;
mod download;
mod engine;
mod engines;
mod error;
mod extras;
mod failure;
mod fetch;
mod kind;
mod ledger;
mod loopback;
mod nearby;
mod pace;
mod proxy;
mod robots;
mod settings;
mod thumbnail;

pub use bang_lists::{BangList, LARGEST_BANG_LIST, PublicBangList};
pub use client::{Circuit, Client};
pub use download::has_checksum;
pub use engine::{Answer, Ask, Cursor, Engine, TEST_QUERY};
pub use error::OutboundError;
pub use extras::{Details, DirectAnswer, Extras, Infobox, InfoboxFact, InfoboxLink};
pub use failure::{Failure, FailureKind};
pub use fetch::{Fetch, Fetched};
pub use kind::EngineKind;
pub use ledger::{Ledger, Outgoing, Purpose};
pub use loopback::Loopback;
pub use pace::{Health, Pace};
pub use proxy::Proxy;
pub use robots::Robots;
pub use settings::EngineSettings;
pub use thumbnail::Thumbnail;
