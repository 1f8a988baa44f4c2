//! A private page must not change the reading of a public one, and no input may upset the classifier.

use privet_classify::{Classifier, Priority};
use privet_model::Classification;

use crate::support::{ENGLISH, is_private, read, texts};

#[test]
fn a_reading_depends_on_neither_batch_nor_order_nor_pace() {
    let mut all = texts("mixed", |_| true);
    all.extend(texts("languages", |_| true));
    all.extend([String::new(), "x".into(), "word ".repeat(500)]);
    let mut all: Vec<_> = all.iter().step_by(2).map(String::as_str).collect();
    let mut alone: Vec<_> = all.iter().map(|text| read(text)).collect();
    assert_eq!(ENGLISH.classify(&all, Priority::Now).unwrap(), alone);

    all.reverse();
    alone.reverse();
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(ENGLISH.classify(&all, Priority::Background).unwrap(), alone));
        let in_sevens: Vec<_> =
            all.chunks(7).flat_map(|texts| ENGLISH.classify(texts, Priority::Now).unwrap()).collect();
        assert_eq!(in_sevens, alone);
    });
}

#[test]
fn text_without_words_is_unplaced() {
    assert!(ENGLISH.classify(&[], Priority::Now).unwrap().is_empty());
    for text in ["", " \t\n", "\0\u{1}", "?!…", "🙂🙂", "\u{200b}\u{feff}"] {
        assert_eq!(read(text), Classification::default(), "{text:?}");
    }
}

#[test]
fn case_spacing_and_width_do_not_hide_a_subject() {
    let plain = read("hiv test near me");
    assert!(is_private(&plain));
    for text in
        ["HIV TEST NEAR ME", "  hiv\ttest\r\nnear\u{a0}me ", "ｈｉｖ　ｔｅｓｔ near me", "\u{feff}hiv test near me"]
    {
        assert_eq!(read(text), plain, "{text:?}");
    }
}

#[test]
fn huge_and_odd_input_gets_a_sound_reading() {
    let odd = [
        "a".repeat(5_000_000),
        "tomato soup recipe ".repeat(500_000),
        "語".repeat(100_000),
        "e\u{301}\u{302}\u{303}".repeat(10_000),
        "\u{fdfa}".repeat(1000),
        "[CLS] [SEP] [MASK] [PAD] <s>".into(),
        "title:(a OR \"b\") AND -c*".into(),
        "\u{202e}İstanbul ß ǅ \u{10ffff}".into(),
        "1 ".repeat(3000),
    ];
    for text in &odd {
        let classification = read(text);
        assert!((classification.embedding.similarity(&classification.embedding) - 1.0).abs() < 1e-3);
        assert!(classification.topics.iter().map(|topic| topic.score).sum::<f32>() <= 1.001);
    }
    assert!(crate::support::is_suspected(&read(&odd[1]), "food"));
}

#[test]
fn a_page_is_its_title_and_the_start_of_its_text() {
    assert_eq!(Classifier::page_text(" Big\ncats ", "Big cats  hunt at night"), "Big cats hunt at night");
    assert_eq!(Classifier::page_text("", "Only text"), "Only text");
    assert!(Classifier::page_text("Title", &"é".repeat(100_000)).len() < 500);
}
