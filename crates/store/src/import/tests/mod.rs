mod databases;
mod files;
mod mutations;
mod services;

use std::fs;
use std::path::Path;

use super::*;

const OWN_PORT: u16 = 7777;

fn entries(path: &Path, since: Option<Timestamp>) -> Result<Vec<Entry>, Fault> {
    let scratch = tempfile::tempdir().unwrap();
    let options = Options {
        scratch: scratch.path(),
        uploaded_as: None,
        since,
        date_order: None,
        own_ports: &[OWN_PORT],
        now: Timestamp::now(),
    };
    let mut entries = Vec::new();
    let outcome = read(path, options, |entry, _| {
        entries.push(entry);
        true
    });
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0, "a copy outlived the import");
    outcome.map(|()| entries)
}

/// One line for each entry: address, title, time, and the referrer if there is one.
fn listing(path: &Path) -> Vec<String> {
    let line = |entry| match entry {
        Entry::Visit(visit) => {
            let from = visit.referrer.map(|referrer| format!(" from {referrer}")).unwrap_or_default();
            format!("{} {:?} {}{from}", visit.address, visit.title, visit.time)
        }
        Entry::Hidden(visit, hiding) => format!("{} {hiding:?}", visit.address),
        Entry::Undated(visit) => format!("{} {:?} undated", visit.address, visit.title),
        Entry::Html(visit, _) => format!("html {:?}", visit.title),
        Entry::Skipped => "skipped".into(),
        Entry::Problem(problem) => problem.to_string(),
    };
    entries(path, None)
        .map_or_else(|fault| vec![format!("refused: {fault}")], |all| all.into_iter().map(line).collect())
}

fn only_visit(content: impl AsRef<[u8]>) -> privet_model::Visit {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, content).unwrap();
    let Ok([Entry::Visit(visit)]) = <[Entry; 1]>::try_from(entries(file.path(), None).unwrap()) else { panic!() };
    visit
}

/// The file has no telling name.
fn listing_of(content: impl AsRef<[u8]>) -> Vec<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, content).unwrap();
    listing(file.path())
}
