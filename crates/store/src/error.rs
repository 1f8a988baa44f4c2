use rusqlite::ErrorCode;

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

/// No message holds a query or an address.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(
        "this data was written by a newer Privet (format {found}; this one reads up to {known}). It was left untouched: update Privet"
    )]
    NewerFormat { found: u32, known: u32 },
    #[error("the database is damaged ({0}). Start Privet again to set it aside, then restore a backup")]
    Damaged(String),
    #[error("the disk is full, so this was not saved. Free some space and try again")]
    DiskFull,
    #[error("another program has the database open, so it cannot be rewritten. Close that program")]
    InUse,
    #[error("the passphrase does not open this backup")]
    WrongPassphrase,
    #[error("this file is not a whole Privet backup")]
    NotABackup,
    #[error("database: {0}")]
    Sqlite(rusqlite::Error),
    #[error("{0}")]
    Io(std::io::Error),
    #[error("local index: {0}")]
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
