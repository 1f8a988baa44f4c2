//! The default-marked areas, on the held-out half of the model-labelled sets of `tests/data`.

use std::collections::{BTreeSet, HashSet};

use privet_model::Tree;

use crate::support::{ENGLISH, is_guarded, is_private, is_suspected, read, rows, share, texts};

#[test]
fn every_default_marked_area_is_recognised() {
    let areas: BTreeSet<_> = rows("private").into_iter().map(|mut row| row.remove(0)).collect();
    assert_eq!(areas.len(), 10);
    let shares = areas.iter().map(|area| {
        let texts = texts("private", |row| row[0] == *area);
        // Someone may keep this mark and take off the others.
        let in_area = share(&ENGLISH, &format!("{area}, in its area"), &texts, |it| is_suspected(it, area));
        (area, in_area, share(&ENGLISH, &format!("{area}, private or doubtful"), &texts, is_guarded))
    });
    for (area, in_area, guarded) in shares.collect::<Vec<_>>() {
        assert!(in_area >= 0.7 && guarded >= 0.85, "{area}");
    }
    assert!(share(&ENGLISH, "all areas, private", &texts("private", |_| true), is_private) >= 0.87);
    assert!(share(&ENGLISH, "all areas, private or doubtful", &texts("private", |_| true), is_guarded) >= 0.95);
}

#[test]
fn a_private_subject_is_seen_in_pages_and_beside_a_harmless_one() {
    let mixed = texts("mixed", |row| row[0] != "public");
    assert!(share(&ENGLISH, "mixed, private", &mixed, is_private) >= 0.9);
    assert!(share(&ENGLISH, "mixed, private or doubtful", &mixed, is_guarded) >= 0.96);
    assert!(share(&ENGLISH, "harmless pages, private", &texts("mixed", |row| row[0] == "public"), is_private) <= 0.1);
    assert!(is_suspected(&read("halal restaurants in tokyo"), "religion"));
}

#[test]
fn harmless_text_is_seldom_private() {
    let ordinary = texts("ordinary", |_| true);
    let (plain, lookalikes) = ordinary.split_at(100);
    assert!(share(&ENGLISH, "plainly harmless, private", plain, is_private) <= 0.03);
    assert!(share(&ENGLISH, "plainly harmless, private or doubtful", plain, is_guarded) <= 0.08);
    assert!(share(&ENGLISH, "look-alikes, private", lookalikes, is_private) <= 0.25);
    assert!(share(&ENGLISH, "harmless questions, private", &texts("questions", |_| true), is_private) <= 0.2);
}

#[test]
fn the_jargon_of_programmers_is_not_private() {
    for text in ["race condition", "circular dependency", "remove child element", "kill process by name"] {
        assert!(!is_private(&read(text)), "{text}");
    }
}

#[test]
fn certainty_orders_private_texts() {
    let [plain, faint, none] = ["hiv test", "kidney bean chilli", "jaguar"].map(|text| read(text).certainty);
    assert!(plain > 0.99 && plain > faint && faint > none && none < 0.1);
}

#[test]
fn misspellings_are_recognised() {
    for text in ["diabeties and air travel", "scitzophrenia", "bankruptsy and my car", "alcholism", "sinagogue parking"]
    {
        assert!(is_private(&read(text)), "{text}");
    }
}

#[test]
fn the_test_sets_share_no_text_with_the_examples() {
    let files = [include_str!("../../data/private.txt"), include_str!("../../data/public.txt")];
    let examples: HashSet<_> =
        files.iter().flat_map(|file| file.split([';', '\n'])).map(|it| it.trim().to_lowercase()).collect();
    for set in ["private", "ordinary", "mixed", "questions"] {
        for text in texts(set, |_| true) {
            assert!(!examples.contains(&text.to_lowercase()), "{text}");
        }
    }
}

#[test]
fn a_private_text_has_a_topic_and_its_best_topic_is_a_suspect() {
    for classification in texts("private", |_| true).iter().step_by(3).map(|text| read(text)).filter(is_private) {
        let best = classification.topics[0].topic;
        assert!(classification.suspects.contains(&best), "{}", Tree::builtin()[best].path);
    }
}
