//! Text as a query and as an address.
#![no_main]

use privet_model::query::{Operators, bang, highlight};
use privet_model::{Address, Site};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (query, result) = text.split_once('\n').unwrap_or((text, text));
    Operators::parse(query);
    bang(query, &Default::default(), |_| None);
    privet_store::snippet(result, query);
    assert_eq!(highlight(result, query).into_iter().map(|span| span.text).collect::<String>(), result);
    let _ = Site::parse(text);
    if let Ok(address) = Address::parse(text) {
        let stored = address.without_secrets();
        let _ = (stored.key(), stored.words(), stored.is_personal(), stored.search_terms());
        assert!(Address::parse(stored.as_str()).is_ok(), "a stored address must read back");
    }
});
