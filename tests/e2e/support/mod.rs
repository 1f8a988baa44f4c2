mod engine;
mod peer;
pub mod site;
mod user;

use std::sync::atomic::{AtomicU16, Ordering};
use std::time::{Duration, Instant};

pub use engine::{FakeEngine, Received, result, serve};
pub use peer::Peer;
pub use serde_json::{Value, json};
pub use user::{App, User, http};

/// Polls until there is a value.
#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// From below the ports that the system hands out, so that no other test is given it before it is in use.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU16 = AtomicU16::new(0);
    let first = 20_000 + (std::process::id() % 100) as u16 * 100;
    let mut ports = std::iter::repeat_with(|| first + TAKEN.fetch_add(1, Ordering::Relaxed));
    ports.find(|&port| std::net::TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap()
}

/// One field of each object in a list.
pub fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

pub fn visit(url: &str, title: &str, text: &str) -> Value {
    // The same for every user in a run, so that twins can be compared.
    let hour = jiff::Timestamp::now().as_second() / 3600 - 24;
    static TIME: std::sync::OnceLock<jiff::Timestamp> = std::sync::OnceLock::new();
    json!({ "url": url, "title": title, "text": text, "time": TIME.get_or_init(|| jiff::Timestamp::from_second(hour * 3600).unwrap()) })
}

fn entries(file: &'static str) -> impl Iterator<Item = (String, &'static str, &'static str)> {
    let entries = file.lines().filter_map(|line| line.split_once(" | "));
    entries.map(|(title, text)| (privet_model::text::padded_words(title).trim().replace(' ', "-"), title, text))
}

/// A sample person: wildlife, astronomy, programming and baking, with a few private pages.
pub fn sample_history() -> Vec<Value> {
    let reading = entries(include_str!("../../sample/reading.txt"));
    reading.map(|(slug, title, text)| visit(&format!("https://reading.example/{slug}"), title, text)).collect()
}

/// The sample library as an engine: the pages with the query's first word, eight at a time, and more words match better.
pub fn library_engine() -> FakeEngine {
    FakeEngine::start(library_results)
}

pub fn library_results(request: &Received) -> Vec<Value> {
    let words: Vec<_> = request.query.to_lowercase().split(' ').map(String::from).collect();
    let mut found: Vec<_> =
        entries(include_str!("../../sample/library.txt")).filter(|(slug, ..)| slug.contains(&words[0])).collect();
    found.sort_by_key(|(_, _, text)| words[1..].iter().filter(|word| !text.to_lowercase().contains(*word)).count());
    let page = found.iter().skip(8 * (request.page - 1)).take(8);
    page.map(|(slug, title, text)| result(&format!("https://{slug}.example/"), title, text)).collect()
}
