use privet_classify::{Model, Priority};
use privet_model::Classification;

use crate::support::{ENGLISH, is_guarded, is_private, is_suspected, load, read, rows, share, texts};

const LANGUAGES: [&str; 3] = ["de", "es", "ja"];

#[test]
fn the_english_encoder_sends_other_languages_the_private_way() {
    for language in LANGUAGES {
        // This encoder was not fitted on these texts, so all of them count.
        let rows = || rows("languages").into_iter().filter(|row| row[0] == language);
        let private: Vec<_> = rows().filter(|row| row[1] != "public").filter_map(|mut row| row.pop()).collect();
        assert!(share(&ENGLISH, &format!("{language} private, guarded"), &private, is_guarded) >= 0.88, "{language}");
        let all: Vec<_> = rows().filter_map(|mut row| row.pop()).collect();
        assert!(
            share(&ENGLISH, &format!("{language}, foreign"), &all, |classification| classification.foreign) >= 0.74,
            "{language}"
        );
    }
}

#[test]
fn foreign_text_is_unplaced_unless_a_word_gives_it_away() {
    let harmless = read("Wie pflanzt man Kartoffeln im eigenen Garten?");
    assert!(harmless.foreign && harmless.topics.is_empty() && harmless.suspects.is_empty());
    assert!(is_suspected(&read("Welche Medikamente helfen bei Diabetes und Asthma?"), "health"));
    assert!(is_suspected(&read("Schulden abbauen: Was tun, wenn der Gerichtsvollzieher kommt"), "debt"));
}

#[test]
fn a_typo_is_no_other_language() {
    for text in ["recpie for bananna bread", "wether tomorow", "restuarant near me", "pyhton lsit", "javscript arary"] {
        assert!(!read(text).foreign, "{text}");
    }
}

#[test]
fn short_english_text_and_names_are_not_foreign() {
    for set in ["private", "ordinary", "questions", "mixed"] {
        assert!(
            share(&ENGLISH, &format!("{set}, foreign"), &texts(set, |_| true), |classification| classification.foreign)
                <= 0.01
        );
    }
    for text in ["puffin", "tosca", "dc-10", "rio de janeiro", "Antonín Dvořák", "kubectl rollout", "são paulo hotels"]
    {
        assert!(!read(text).foreign, "{text}");
    }
}

#[test]
#[ignore = "needs the multilingual encoder, 470 MB"]
fn the_multilingual_peer_reads_german_spanish_and_japanese() {
    let classifier = load(Model::Multilingual);
    for language in LANGUAGES {
        let set = |keep: &dyn Fn(&str) -> bool| texts("languages", |row| row[0] == language && keep(&row[1]));
        let share = |label, texts: Vec<_>, test: fn(&Classification) -> bool| {
            share(&classifier, &format!("multilingual, {language} {label}"), &texts, test)
        };
        assert!(share("health, private", set(&|area| area == "health"), is_private) >= 0.9);
        assert!(share("other areas, private", set(&|area| area != "health" && area != "public"), is_private) >= 0.8);
        assert!(share("harmless, private", set(&|area| area == "public"), is_private) <= 0.15);
        assert!(share("harmless, placed", set(&|area| area == "public"), |it| !it.topics.is_empty()) >= 0.8);
        assert_eq!(share("foreign", set(&|_| true), |classification| classification.foreign), 0.0);
    }
    assert!(share(&classifier, "multilingual, en guarded", &texts("private", |_| true), is_guarded) >= 0.93);

    let texts = [
        "Die Löwen jagen nachts Zebras in der Savanne",
        "ライオンは夜にサバンナでシマウマを狩る",
        "எனக்கு தலைவலி இருக்கிறது",
    ];
    let classifications = classifier.classify(&texts, Priority::Background).unwrap();
    assert!(is_suspected(&classifications[0], "nature") && is_suspected(&classifications[1], "nature"));
    assert!(classifications[2].foreign, "the encoder was not trained on Tamil");
    assert_eq!(classifier.classify(&texts[1..2], Priority::Now).unwrap(), classifications[1..2]);
}
