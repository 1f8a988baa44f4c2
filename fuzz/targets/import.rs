//! Bytes as a file to import.
#![no_main]

use privet_store::import::{Options, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("history");
    std::fs::write(&file, bytes).unwrap();
    let options = Options {
        scratch: folder.path(),
        since: None,
        date_order: None,
        own_ports: &[],
        uploaded_as: None,
        now: "2027-01-01T00:00:00Z".parse().unwrap(),
    };
    let _ = read(&file, options, |_, _| true);
});
