use privet_model::message::{aside, file_trouble};
use rusqlite::ErrorCode;

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

/// No message holds a query or an address.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(
        "this data was written by a newer Privet (format {found}; this one reads up to {known}). It was left untouched: update Privet"
    )]
    NewerFormat { found: u32, known: u32 },
    #[error("the database is damaged{}. Start Privet again to set it aside, then restore a backup", aside(.0))]
    Damaged(String),
    #[error("the disk is full, so this was not saved. Free some space and try again")]
    DiskFull,
    #[error("another program has the database open, so it cannot be rewritten. Close that program")]
    InUse,
    #[error("the passphrase does not open this backup; type it again, and mind the capitals")]
    WrongPassphrase,
    #[error("this file is not a whole Privet backup; choose the file that Privet wrote, or copy it here again")]
    NotABackup,
    #[error("the database could not be read or changed{}; check the disk and the data folder, and start Privet again", aside(.0))]
    Sqlite(rusqlite::Error),
    #[error("a file cannot be used: {}", file_trouble(.0))]
    Io(std::io::Error),
    #[error("the index of your pages could not be used{}; start Privet again", aside(.0))]
    Index(#[from] tantivy::TantivyError),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged(error.to_string()),
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            _ => Self::Sqlite(error),
        }
    }
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        if error.kind() == std::io::ErrorKind::StorageFull { Self::DiskFull } else { Self::Io(error) }
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(format!("a stored value is not valid at column {}", error.column()))
    }
}
