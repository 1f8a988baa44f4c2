//! Reads visits from browsers, exports and folders of documents. The kind of a file is told from its content.
//!
//! Readers stream: each hands its entries, in the order of the source, to a [`Sink`], and holds one at a time.

mod activity;
mod bookmarks;
mod browsers;
mod documents;
mod folders;
mod input;
mod json;
mod kind;
mod links;
mod markup;
mod problem;
mod record;
mod sink;
mod sources;
mod table;
#[cfg(test)]
mod tests;
mod time;

use std::path::Path;

use jiff::Timestamp;

pub use browsers::{BrowserProfile, Homes, find_profiles, last_written};
pub use documents::documents;
pub use privet_pages::dates::DateOrder;
pub use problem::{Fault, Place, Problem};
pub use sink::{Entry, Hiding, PrivateBy};
pub use sources::KnownBrowser;

use input::Input;
use kind::{Export, Kind};
use sink::Sink;

#[derive(Debug, Clone, Copy)]
pub struct Options<'a> {
    /// A folder of the user's own for copies of browsers' databases, which are removed afterwards.
    pub scratch: &'a Path,
    /// The name of the file of which the source is a copy.
    pub uploaded_as: Option<&'a Path>,
    /// Older visits are left out without being counted.
    pub since: Option<Timestamp>,
    /// Needed only where no date in the file shows it.
    pub date_order: Option<DateOrder>,
    /// The ports of Privet's own pages, which a browser's history holds too.
    pub own_ports: &'a [u16],
    pub now: Timestamp,
}

/// Gives each entry of a file or folder to `take`, with the share of the source read so far, while it returns true.
///
/// An error ends the reading; entries given before it are sound.
pub fn read(path: &Path, options: Options, mut take: impl FnMut(Entry, f32) -> bool) -> Result<(), Fault> {
    let sink = &mut Sink::new(options, &mut take);
    let outcome = if path.is_dir() { folders::read_folder(path, sink) } else { read_file(path, sink) };
    if sink.stopped() { Ok(()) } else { outcome }
}

fn read_file(path: &Path, sink: &mut Sink) -> Result<(), Fault> {
    let input = Input::of_file(path)?;
    match Kind::of(&input, sink.options.uploaded_as.unwrap_or(path))? {
        // A new browser has no history yet, and the export of a new data folder no lines.
        Kind::Database => return browsers::read(path, sink),
        Kind::Export(Export::JsonLines) => return Export::JsonLines.read(input, sink),
        Kind::FirefoxBackup => bookmarks::read_firefox_backup(path, sink),
        Kind::Zip => folders::read_zip(path, sink),
        Kind::Table(layout) => table::read_file(path, &layout, sink),
        Kind::Document(_) if sink.options.uploaded_as.is_some() => Err(Fault::UploadedDocument),
        Kind::Document(markup) => sink.give(documents::read(path, markup)?),
        Kind::Export(export) => export.read(input, sink),
    }?;
    sink.refuse_if_empty()
}
