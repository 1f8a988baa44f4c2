use privet_model::query::Operators;
use privet_model::{Address, Embedding, Tree, Visit};

use super::Typing;
use crate::{Judge, Store};

const PAGES: &[(&str, &str, &str)] = &[
    ("https://www.potters.example/guides/glazing?id=7", "Kubernetes networking", "Pods talk. Never run rm -rf here."),
    ("https://blog.potters.example/2026/kilns", "Sourdough starter", "Feed it daily. A car would not help."),
    ("https://xn--bcher-kva.example/%D0%A1%D0%B0%D0%BC%D0%BE%D0%B2%D0%B0%D1%80", "Templates in C++", "A starter kit."),
    ("https://d.example/", "Templates in C#", "Call std::fs::read_to_string or document.getElementById, said Sue."),
    ("https://e.example/", "東京 天気予報", "To read a string, ask. 서울에서 พยากรณ์อากาศวันนี้"),
];

struct Lenient;

impl Judge for Lenient {
    fn withholds(&self, _: &Address, _: &str, _: &str, _: Option<&Embedding>) -> bool {
        false
    }
}

fn indexed() -> (tempfile::TempDir, Store) {
    let folder = tempfile::tempdir().unwrap();
    let (store, time) = (
        Store::open(folder.path(), Tree::builtin(), jiff::Timestamp::UNIX_EPOCH).unwrap(),
        "2026-03-14T10:30:00Z".parse().unwrap(),
    );
    let visit = |&(url, title, text): &(&str, &str, &str)| Visit {
        title: title.into(),
        text: text.into(),
        ..Visit::new(Address::parse(url).unwrap(), time)
    };
    store.learn(&PAGES.iter().map(visit).collect::<Vec<_>>(), &Lenient, &Default::default(), time).unwrap();
    store.update_index().unwrap();
    (folder, store)
}

#[test]
fn words_find_their_pages() {
    let (_folder, store) = indexed();
    let queries: &[(&str, &[u32])] = &[
        ("how do I feed a sourdough starter", &[1]),
        ("kuber", &[0]),
        ("networki", &[0]),
        ("sourdogh strater", &[1]),
        ("kuberntees netwroknig", &[0]),
        ("C++", &[2]),
        ("c# templates", &[3]),
        ("fs::read_to_string", &[3]),
        ("element", &[3]),
        ("getelementbyid", &[3]),
        ("https://potters.example/guides/glazing?id=7&utm_source=x", &[0]),
        ("potters.example", &[0, 1]),
        ("potters.example/gui", &[0]),
        ("bücher.example/самовар", &[2]),
        ("xn--bcher-kva.example", &[2]),
        ("東京の天気", &[4]),
        ("서울 อากาศ", &[4]),
        ("starter", &[1, 2]),
        ("starter site:potters.example", &[1]),
        ("starter -site:potters.example/2026", &[2]),
        ("starter site:bücher.example", &[2]),
        ("starter -cars", &[2]),
        ("\"starter kit\"", &[2]),
        ("\"kit starter\"", &[]),
        ("rm -rf", &[0]),
        ("+++ title:[*", &[]),
    ];
    for (query, expected) in queries {
        let found = store.index.matches(&Operators::parse(query), &[], Typing::Finished).unwrap();
        let whole = found.iter().filter(|(_, page)| page.words == found.words);
        assert_eq!(&whole.map(|(page, _)| page.0 - 1).collect::<Vec<_>>(), expected, "{query}");
    }
}

#[test]
fn the_matching_sentence_is_found_and_marked_after_a_slip() {
    let (_folder, store) = indexed();
    let found = store.index.matches(&Operators::parse("strater kits"), &[], Typing::Finished).unwrap();
    let text = "A starter. Then the kit for starters. The end.";
    let spans = found.wanted.highlight(&text[found.wanted.best_sentence(text).unwrap()]);
    assert_eq!(spans.iter().filter(|span| span.hit).map(|span| &span.text).collect::<Vec<_>>(), ["kit", "starters"]);
}
