//! Sources of several files: a folder of documents, a browser's profile, and an export, packed or unpacked.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use jiff::Timestamp;
use zip::ZipArchive;

use super::documents::{self, Markup};
use super::input::{Input, modified};
use super::kind::Export;
use super::sink::Sink;
use super::table::{self, Layout};
use super::{Entry, Fault, browsers};

/// In bytes, over the files of an archive that are read.
pub(super) const LARGEST_UNPACKED: u64 = 2 << 30;
/// The folder that Google's archives unpack to, in every language.
const TAKEOUT: &str = "Takeout";

fn ends_with(name: &Path, endings: &[&str]) -> bool {
    endings.iter().any(|ending| name.extension().unwrap_or_default().eq_ignore_ascii_case(ending))
}

/// Takeout names its files in the account's language, so every file with such an ending is looked into.
fn may_be_export(name: &Path) -> bool {
    ends_with(name, &["json", "jsonl", "ndjson", "html", "htm"])
}

fn is_table(name: &Path) -> bool {
    ends_with(name, &["csv", "tsv"])
}

/// A file of an archive that is read.
enum Member {
    Export(Export),
    Table(Layout),
}

impl Member {
    /// An account's archive holds many files that are not about pages.
    fn of(input: &Input, name: &Path) -> Option<Self> {
        if is_table(name) { Layout::find(&input.head).map(Self::Table) } else { Export::of(input).map(Self::Export) }
    }
}

pub(super) fn read_folder(folder: &Path, sink: &mut Sink) -> Result<(), Fault> {
    if let Some(history) = browsers::history_in(folder) {
        return browsers::read(&history, sink);
    }
    folder.read_dir()?;
    let count = documents::files(folder).count();
    for (index, file) in documents::files(folder).enumerate() {
        match file {
            Ok(path) => {
                let name = path.strip_prefix(folder).unwrap_or(&path);
                let read =
                    if folder.ends_with(TAKEOUT) || name.starts_with(TAKEOUT) { read_export } else { read_member };
                sink.within(name, (index, count), |sink| read(&path, sink))?;
            }
            Err(problem) => sink.give(Entry::Problem(problem))?,
        }
    }
    sink.refuse_if_empty()
}

/// Of an unpacked archive, only those files are read that would be in the packed one.
fn read_export(path: &Path, sink: &mut Sink) -> Result<(), Fault> {
    let is_read = (may_be_export(path) || is_table(path)) && Member::of(&Input::of_file(path)?, path).is_some();
    if is_read { read_member(path, sink) } else { Ok(()) }
}

fn read_member(path: &Path, sink: &mut Sink) -> Result<(), Fault> {
    if is_table(path) {
        let layout = Layout::find(&Input::of_file(path)?.head).ok_or(Fault::NoColumn("url"))?;
        return table::read_file(path, &layout, sink);
    }
    let markup = Markup::of(path);
    if markup.is_none() && !may_be_export(path) {
        return sink.give(Entry::Skipped);
    }
    let input = Input::of_file(path)?;
    match (Export::of(&input).or(ends_with(path, &["jsonl"]).then_some(Export::JsonLines)), markup) {
        (Some(export), _) => export.read(input, sink),
        (None, Some(markup)) => sink.give(documents::read(path, markup)?),
        (None, None) => sink.give(Entry::Skipped),
    }
}

/// A file that holds more than it declares is cut off there.
fn unpack(archive: &mut ZipArchive<BufReader<File>>, index: usize, time: Timestamp) -> Result<Input<'_>, Fault> {
    let file = archive.by_index(index)?;
    let size = file.size();
    Input::new(file.take(size), size, time)
}

pub(super) fn read_zip(path: &Path, sink: &mut Sink) -> Result<(), Fault> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
    let time = modified(path)?;
    let (mut members, mut unpacked) = (Vec::new(), 0_u64);
    for index in 0..archive.len() {
        let (name, size) = archive.by_index_raw(index).map(|file| (file.enclosed_name(), file.size()))?;
        let Some(name) = name.filter(|name| may_be_export(name) || is_table(name)) else { continue };
        let input = unpack(&mut archive, index, time)?;
        let member = Member::of(&input, &name);
        unpacked = unpacked.saturating_add(if member.is_some() { size } else { input.head.len() as u64 });
        if unpacked > LARGEST_UNPACKED {
            return Err(Fault::ArchiveTooLarge);
        }
        members.extend(member.map(|member| (index, name, member)));
    }
    for (place, (index, name, member)) in members.iter().enumerate() {
        sink.within(name, (place, members.len()), |sink| match member {
            Member::Export(export) => export.read(unpack(&mut archive, *index, time)?, sink),
            Member::Table(layout) => {
                let times = table::times(unpack(&mut archive, *index, time)?, layout, sink)?;
                table::read(unpack(&mut archive, *index, time)?, layout, times, sink)
            }
        })?;
    }
    if members.is_empty() { Err(Fault::EmptyArchive) } else { Ok(()) }
}
