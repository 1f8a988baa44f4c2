//! A page is read with its address, and beyond its start.

use privet_classify::{Classifier, PageText, Priority};
use privet_model::{Address, Classification, Tree};

use crate::support::{ENGLISH, is_guarded, is_private, is_suspected, read};

const BAKING: &str = "We spent the weekend baking sourdough bread and shaping loaves for the oven. The starter was \
    lively, and the dough rose well overnight in the fridge. ";
const ILLNESS: &str = "After my HIV diagnosis the clinic started me on antiretroviral treatment. My doctor says that \
    the viral load is falling, and the side effects of the medication have eased. ";

fn page(url: &str, title: &str, text: &str) -> Classification {
    let address = Address::parse(url).unwrap();
    ENGLISH.classify_pages(&[PageText { address: &address, title, text }], Priority::Now).unwrap().remove(0)
}

#[test]
fn a_site_gives_away_a_page_that_says_little() {
    assert!(!is_private(&page("https://bakery.example/hours", "Opening hours", "")));
    let hours = "Monday to Friday from 8 to 6. Closed on Sundays. Parking is behind the building.";
    for (url, text) in [("https://riverside-clinic.example/hours", ""), ("https://smiledental.example/", hours)] {
        assert!(is_suspected(&page(url, "Opening hours", text), "health"), "{url}");
    }
    let best = page("https://riverside-clinic.example/", "Opening hours", "").topics[0].topic;
    assert!(Tree::builtin()[best].path.starts_with("Health"));
    assert!(is_suspected(&page("https://forum.example/r/depression/8fk2", "Finally!", ""), "health"));
}

#[test]
fn an_odd_word_in_the_address_does_not_outweigh_a_harmless_page() {
    let stew = "Fry the onions and garlic, add the beans and tomatoes, and simmer for an hour. Serve with rice.";
    for (url, title, text) in [
        ("https://doc.rust-lang.org/std/vec/struct.Vec.html", "Vec in std::vec - Rust", ""),
        ("https://doc.rust-lang.org/std/process/struct.Child.html", "Child in std::process - Rust", ""),
        ("https://cook.example/kidney/stew", "Best chilli", stew),
        ("https://cornhall.example/whats-on", "What's on at Corn Hall", ""),
    ] {
        assert!(!is_private(&page(url, title, text)), "{url}");
    }
}

#[test]
fn the_site_chooses_among_a_title_s_meanings() {
    let best = |url| Tree::builtin()[page(url, "The Cargo Book", "").topics[0].topic].key.as_str();
    assert_eq!(best("https://doc.rust-lang.org/cargo/"), "computing-rust");
    assert_eq!(best("https://freighter.example/cargo/"), "transport-merchant-ships");
}

#[test]
fn text_beyond_the_start_counts_by_its_share_and_leaves_the_embedding_alone() {
    let diary = |text: String| {
        let read_as_page = page("https://blog.example/1", "Diary", &text);
        assert_eq!(read_as_page.embedding, read(&Classifier::page_text("Diary", &text)).embedding);
        (is_private(&read_as_page), is_guarded(&read_as_page))
    };
    assert_eq!(diary(BAKING.repeat(20)), (false, false));
    assert_eq!(diary(BAKING.repeat(20) + &ILLNESS.repeat(4)), (false, true));
    assert_eq!(diary(BAKING.repeat(3) + &ILLNESS.repeat(20)), (true, true));
    assert_eq!(diary(ILLNESS.repeat(3) + &BAKING.repeat(20)), (true, true));
}

#[test]
fn the_other_pages_of_a_site_change_nothing() {
    let addresses = [1, 2].map(|number| Address::parse(&format!("https://club.example/{number}")).unwrap());
    let pages = [(&addresses[0], BAKING), (&addresses[1], ILLNESS)];
    let together =
        ENGLISH.classify_pages(&pages.map(|(address, text)| PageText { address, title: "", text }), Priority::Now);
    assert_eq!(together.unwrap()[0], page("https://club.example/1", "", BAKING));
}
