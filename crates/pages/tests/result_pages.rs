//! The reader on real engines' pages, which come with a list of their results.

use std::collections::{BTreeMap, HashSet};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use flate2::read::GzDecoder;
use privet_model::Address;
use privet_pages::results;

#[derive(serde::Deserialize)]
struct Saved {
    engine: String,
    url: Address,
    html: String,
    expected: Vec<Address>,
}

#[derive(Default)]
struct Counts {
    pages: usize,
    listed: usize,
    read: usize,
    right: usize,
    with_snippet: usize,
}

#[test]
#[ignore = "needs the folder that PRIVET_SHARED names"]
fn shared_results_pages_give_their_results() {
    let folder = PathBuf::from(std::env::var_os("PRIVET_SHARED").expect("PRIVET_SHARED is set"));
    let file = std::fs::File::open(folder.join("data/real/result-pages.jsonl.gz")).unwrap();
    let mut engines: BTreeMap<String, Counts> = BTreeMap::new();
    for line in BufReader::new(GzDecoder::new(file)).lines() {
        let saved: Saved = serde_json::from_str(&line.unwrap()).unwrap();
        let listed: HashSet<_> = saved.expected.iter().map(Address::key).collect();
        let read = results::read(&saved.html, saved.url.url()).unwrap();
        let right: Vec<_> = read.iter().filter(|result| listed.contains(&result.address.key())).collect();
        let counts = engines.entry(saved.engine).or_default();
        counts.pages += 1;
        counts.listed += listed.len();
        counts.read += read.len();
        counts.right += right.len();
        counts.with_snippet += right.iter().filter(|result| result.content.chars().count() > 20).count();
    }
    assert!(engines.len() >= 4);
    for (engine, Counts { pages, listed, read, right, with_snippet }) in engines {
        println!(
            "{engine}, {pages} pages: {right} of {listed} found, {} others, {with_snippet} snippets",
            read - right
        );
        assert!(100 * right >= 92 * listed && 10 * right >= 8 * read && 10 * with_snippet >= 8 * right, "{engine}");
    }
}
