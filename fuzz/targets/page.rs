//! Text as a page: its dates, events, links and changes.
#![no_main]

use privet_pages::{Page, changes, dates, document, results};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let today = jiff::civil::date(2027, 1, 1);
    dates::mentions(text);
    document::from_markdown(text);
    let _ = results::read(text, &"https://a.example/".parse().unwrap());
    if let Ok(page) = Page::parse(text, Some("https://a.example/")) {
        let _ = (page.events(today), page.links());
        changes::difference(text, &page.into_steady_text(today));
    }
});
