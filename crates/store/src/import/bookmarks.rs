//! Bookmarks, each as a visit made when it was added.

use std::path::Path;

use jiff::Timestamp;
use serde_json::Value;

use super::input::{Input, LONGEST_ENTRY, modified};
use super::kind::Export;
use super::sink::Sink;
use super::time::Times;
use super::{Entry, Fault, Place};

pub(super) const FIREFOX_BACKUP: &[u8] = b"mozLz40\0";
/// In bytes, packed or unpacked.
const LARGEST_BACKUP: u32 = 128 << 20;

pub(super) fn added(text: &str) -> Option<Timestamp> {
    Times::new(None, std::iter::empty()).read(text).ok()
}

/// The `roots` of a Chromium `Bookmarks` file.
pub(super) fn in_chromium_tree(roots: &Value, file_time: Timestamp) -> impl Iterator<Item = Result<Entry, Fault>> {
    let mut nodes: Vec<_> = roots.as_object().into_iter().flat_map(|roots| roots.values()).collect();
    let all = std::iter::from_fn(move || {
        let node = nodes.pop()?;
        nodes.extend(node["children"].as_array().into_iter().flatten().rev());
        Some(node)
    });
    all.filter_map(move |node| {
        let text = |key: &str| node[key].as_str().unwrap_or_default();
        Some(Entry::bookmark(node["url"].as_str()?, text("name"), added(text("date_added")), file_time))
    })
}

/// Safari's `Bookmarks.plist`, in which only the reading list has dates.
pub(super) fn read_plist(path: &Path, sink: &mut Sink) -> Result<(), Fault> {
    if path.metadata()?.len() > LONGEST_ENTRY {
        return Err(Fault::TooLong);
    }
    fn get<'a>(node: &'a plist::Value, keys: &[&str]) -> Option<&'a plist::Value> {
        keys.iter().try_fold(node, |node, key| node.as_dictionary()?.get(key))
    }
    let (root, file_time) = (plist::Value::from_file(path)?, modified(path)?);
    let (mut nodes, mut count) = (vec![&root], 0);
    while let Some(node) = nodes.pop() {
        nodes.extend(get(node, &["Children"]).and_then(plist::Value::as_array).into_iter().flatten().rev());
        let text = |keys| get(node, keys).and_then(plist::Value::as_string);
        let Some(url) = text(&["URLString"]) else { continue };
        let added = get(node, &["ReadingList", "DateAdded"]).and_then(plist::Value::as_date);
        let added = added.and_then(|date| Timestamp::try_from(std::time::SystemTime::from(date)).ok());
        count += 1;
        let title = text(&["URIDictionary", "title"]).unwrap_or_default();
        sink.put(Place::Entry(count), Entry::bookmark(url, title, added, file_time))?;
    }
    Ok(())
}

/// A file from a profile's `bookmarkbackups`: a mark, the unpacked size, and JSON packed with LZ4.
pub(super) fn read_firefox_backup(path: &Path, sink: &mut Sink) -> Result<(), Fault> {
    if path.metadata()?.len() > LARGEST_BACKUP.into() {
        return Err(Fault::FirefoxBackup);
    }
    let bytes = std::fs::read(path)?;
    let sized = bytes.strip_prefix(FIREFOX_BACKUP).and_then(<[u8]>::split_first_chunk);
    let sized = sized.map(|(size, packed)| (u32::from_le_bytes(*size), packed));
    let (size, packed) = sized.filter(|(size, _)| *size <= LARGEST_BACKUP).ok_or(Fault::FirefoxBackup)?;
    let mut json = vec![0; size as usize];
    lz4_flex::block::decompress_into(packed, &mut json).or(Err(Fault::FirefoxBackup))?;
    Export::Json.read(Input::new(&json[..], size.into(), modified(path)?)?, sink)
}
