//! What can be wrong with an import. No message quotes an address, a title or a query.

use std::fmt;
use std::path::PathBuf;

use privet_model::AddressError;
use privet_model::message::{aside, file_trouble};
use privet_pages::PageError;

use super::folders::LARGEST_UNPACKED;
use super::input::LONGEST_ENTRY;

/// One part of an import that was left out, while the rest is kept.
#[derive(Debug)]
pub struct Problem {
    /// Set where the import holds several files.
    pub file: Option<PathBuf>,
    pub place: Option<Place>,
    pub fault: Fault,
}

/// Counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Line(u64),
    /// In a JSON list or a database.
    Entry(u64),
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        match self.place {
            Some(Place::Line(number)) => write!(f, "line {number}: {}", self.fault),
            Some(Place::Entry(number)) => write!(f, "entry {number}: {}", self.fault),
            None => self.fault.fmt(f),
        }
    }
}

impl std::error::Error for Problem {}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{}", file_trouble(.0))]
    Io(#[from] std::io::Error),
    #[error("there are no visits or bookmarks in it; export them again, or choose another file")]
    Empty,
    #[error(transparent)]
    Address(#[from] AddressError),
    #[error("`url` is not an address; write it like https://example.org/page")]
    NotAnAddress,
    #[error(transparent)]
    Page(#[from] PageError),
    #[error("not UTF-8 text; save the file as UTF-8")]
    Encoding,
    #[error(
        "not a kind of file that Privet reads: JSON Lines, a browser's history, bookmarks as HTML or JSON, Google Takeout, \
         CSV with a header that names a `url` and a `time` column, text, Markdown or HTML"
    )]
    UnknownKind,
    #[error("a document is known by where it lies, so type its path instead of picking it")]
    UploadedDocument,
    #[error("the file is packed with gzip; unpack it first")]
    Gzip,
    #[error("not a plain file; save the data to a file first")]
    NotAFile,
    #[error("an entry is longer than {} MB", LONGEST_ENTRY >> 20)]
    TooLong,
    #[error("it breaks off before its end; export or download it again")]
    CutOff,
    #[error("it is damaged (`{0}`); export or download it again")]
    Json(String),
    #[error("not a visit; write one like {{\"url\": \"…\", \"time\": \"…\"}}")]
    NotAnObject,
    #[error("not a link")]
    NotALink,
    #[error("its time or time zone cannot be read; in Google Takeout, choose JSON as the format of My Activity")]
    ActivityTime,
    #[error("Firefox's backup is damaged or larger than 128 MB; in Firefox, export the bookmarks as HTML")]
    FirefoxBackup,
    #[error("`{0}` is missing")]
    Missing(&'static str),
    #[error("`{field}` must be {wanted}")]
    Value { field: &'static str, wanted: &'static str },
    #[error("`time` is not a date; write it like 2027-01-31T10:00:00Z")]
    Time,
    #[error("`time` is not a time of day; write it like 10:30:00")]
    Clock,
    #[error("`time` is in the future")]
    Future,
    #[error("{0} could have the day or the month first")]
    DateOrder(String),
    #[error("the header has no `{0}` column; give that name to the column that holds it")]
    NoColumn(&'static str),
    #[error("the row has more cells than the header; put quotes around cells that hold the separator")]
    ExtraCells,
    #[error("a quote is not closed")]
    OpenQuote,
    #[error("the archive cannot be read{}; download it again, or unpack it and import the folder", aside(.0))]
    Zip(#[from] zip::result::ZipError),
    #[error(
        "the archive holds no browsing history, bookmarks or CSV with a `url` column; in Google Takeout, choose Chrome or My Activity"
    )]
    EmptyArchive,
    #[error("the archive unpacks to more than {} GB; unpack it and import the folder", LARGEST_UNPACKED >> 30)]
    ArchiveTooLarge,
    #[error("the database cannot be read{}; close its browser and try again, or export the history", aside(.0))]
    Database(#[from] rusqlite::Error),
    #[error("the database is not the history of Firefox, Safari or a browser of the Chromium family")]
    NotHistory,
    #[error("the browser kept writing to its history; try again in a moment")]
    Busy,
    #[error("permission denied; on macOS, give Privet Full Disk Access in System Settings")]
    Denied,
    #[error("Safari's bookmarks cannot be read{}; in Safari, export them as HTML", aside(.0))]
    Plist(#[from] plist::Error),
    #[error("the import was stopped")]
    Stopped,
}

impl Fault {
    pub(super) fn in_json_line(error: serde_json::Error) -> Self {
        if error.is_eof() { Self::CutOff } else { Self::Json(format!("at character {}", error.column())) }
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        match error.classify() {
            serde_json::error::Category::Io => std::io::Error::from(error).downcast().unwrap_or_else(Self::Io),
            _ if error.is_eof() || error.line() == 1 => Self::in_json_line(error),
            _ => Self::Json(format!("in line {}", error.line())),
        }
    }
}
