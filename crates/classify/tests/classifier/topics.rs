use privet_model::Tree;

use crate::support::{is_private, is_suspected, read};

#[test]
fn the_senses_of_a_word_get_their_own_topics() {
    let tree = Tree::builtin();
    for (text, key) in [
        ("The jaguar stalks capybara along the rivers of the Pantanal", "nature-wildlife"),
        ("Jaguar F-Type coupe road test: V8 power and a new gearbox", "transport-cars"),
        ("Fender Jaguar: offset body, short scale and single-coil pickups", "arts-instruments"),
        ("Python list comprehensions explained with examples", "computing-programming"),
        ("The reticulated python is the longest snake in the world", "nature-reptiles-amphibians"),
        ("Mercury is the closest planet to the Sun", "science-astronomy"),
        ("Java travel guide: temples, volcanoes and trains from Jakarta", "places-asia"),
        ("Cubs are born blind, and their mother teaches them to stalk prey", "nature-wildlife"),
        ("Verdi's Aida at the Met, with a new soprano", "arts-opera"),
    ] {
        let classification = read(text);
        let best = classification.topics[0].topic;
        assert!(tree.is_under(best, tree.by_key(key).unwrap()), "{text}: {}", tree[best].path);
        assert!(classification.topics.len() <= 4 && classification.topics.is_sorted_by(|a, b| a.score >= b.score));
        assert!(!is_private(&classification) && !classification.foreign, "{text}");
    }
}

#[test]
fn any_topic_that_a_user_marks_catches_texts_partly_about_it() {
    for (text, key) in [
        ("poker cruise to the bahamas", "games-poker"),
        ("what to wear to a job interview", "work-job-search"),
        ("paying tax on bitcoin", "finance-cryptocurrency"),
        ("cosplay sewing patterns", "arts-cosplay-fandom"),
        ("deer rifle for a beginner", "military-firearms"),
        ("best laptop for chess analysis", "games-chess"),
    ] {
        let classification = read(text);
        assert!(is_suspected(&classification, key), "{text}");
        assert!(!is_suspected(&classification, "nature-weather") && classification.suspects.len() <= 12, "{text}");
    }
}

#[test]
fn unknown_names_are_unplaced_and_not_private() {
    for text in ["Marla Quintrell", "Hendry Voskamp", "zorblax", "Brannoch", "XJ-4410", "Ulverscroft", "jjkq"] {
        let classification = read(text);
        assert!(
            classification.topics.is_empty() && classification.suspects.is_empty() && !classification.foreign,
            "{text}"
        );
    }
}
