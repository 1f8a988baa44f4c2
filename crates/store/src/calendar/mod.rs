//! Events, watched sites and the changes found on them.

mod events;
mod watched;

use rusqlite::Row;
use rusqlite::types::Type;
use serde::de::DeserializeOwned;

pub use events::{Announcement, Finder, StoredEvent};
pub use watched::{Crawled, StoredChange, Wanted, WatchedSite};

pub(crate) fn json_at<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    let damaged =
        |cause: serde_json::Error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, cause.into());
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(damaged)
}

pub(crate) fn json(value: impl serde::Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(&value).map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))
}
