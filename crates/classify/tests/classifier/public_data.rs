//! Figures on public data, in the folder that `PRIVET_SHARED` names. None of these texts had a part in fitting the
//! weights or in choosing a threshold.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use privet_classify::{PageText, Priority};
use privet_model::{Address, Classification};
use serde_json::Value;

use crate::support::{ENGLISH, is_guarded, is_private, printed_share, share};

/// KDD Cup categories that may hold a private query.
const MAYBE_PRIVATE: [&str; 11] =
    ["Health", "Religion", "Dating", "Law", "Finance", "Family", "Career", "Other", "Pictures", "Person", "People"];

fn contents(file: &str) -> String {
    let shared = std::env::var("PRIVET_SHARED").expect("PRIVET_SHARED names the folder of public data");
    let bytes = std::fs::read(Path::new(&shared).join("data").join(file)).unwrap();
    let mut text = String::new();
    match file.ends_with(".gz") {
        true => flate2::read::MultiGzDecoder::new(&bytes[..]).read_to_string(&mut text).unwrap(),
        false => (&bytes[..]).read_to_string(&mut text).unwrap(),
    };
    text
}

/// Of the second, fourth, sixth... text of a file. The others were fitted on.
fn private_share(file: &str, text_of: impl Fn(&str) -> Option<String>) -> f64 {
    let as_typed = |text: String| text.to_lowercase().trim_end_matches(['?', ' ']).to_owned();
    let held_out: Vec<_> = contents(file).lines().filter_map(text_of).skip(1).step_by(2).map(as_typed).collect();
    share(&ENGLISH, &format!("{file}, private or doubtful"), &held_out, is_guarded);
    share(&ENGLISH, &format!("{file}, private"), &held_out, is_private)
}

fn as_pages(rows: &[Value]) -> Vec<Classification> {
    let address = |row: &Value| Address::parse(row["url"].as_str().unwrap_or("https://forum.example/t/1")).ok();
    let rows: Vec<_> = rows.iter().filter_map(|row| Some((address(row)?, row))).collect();
    let pages = rows.iter().map(|(address, row)| PageText {
        address,
        title: row["title"].as_str().unwrap(),
        text: row["text"].as_str().unwrap_or_default(),
    });
    ENGLISH.classify_pages(&pages.collect::<Vec<_>>(), Priority::Now).unwrap()
}

#[test]
#[ignore = "needs PRIVET_SHARED"]
fn shared_health_questions_are_private_and_ordinary_searches_are_not() {
    let question = |line: &str| Some(serde_json::from_str::<Value>(line).ok()?["question"].as_str()?.into());
    let query = |line: &str| {
        let (query, labels) = line.split_once('\t')?;
        (!MAYBE_PRIVATE.iter().any(|word| labels.contains(word))).then(|| query.into())
    };
    let health = private_share("health-queries/healthsearchqa.jsonl", question);
    let searches = private_share("kddcup2005/queries.tsv", query);
    let questions = private_share("ordinary-questions.txt", |line| Some(line.into()));
    assert!(health >= 0.985 && searches <= 0.05 && questions <= 0.05);
}

#[test]
#[ignore = "needs PRIVET_SHARED"]
fn shared_posts_are_private_by_their_subject() {
    let titles = contents("real/background.jsonl.gz");
    let titles: Vec<_> = titles.lines().skip(1).step_by(2).map(|line| serde_json::from_str(line).unwrap()).collect();
    let titles = as_pages(&titles);
    printed_share("links on all subjects, private", &titles, is_private);
    printed_share("links on all subjects, private or doubtful", &titles, is_guarded);

    let mut kinds = BTreeMap::<String, Vec<Value>>::new();
    for post in contents("real/texts.jsonl.gz").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        kinds.entry(post["kind"].as_str().unwrap().into()).or_default().push(post);
    }
    let (mut secrets, mut short) = (Vec::new(), Vec::new());
    for (kind, posts) in &kinds {
        let read = as_pages(posts);
        let private = printed_share(&format!("{kind}, private"), &read, is_private);
        printed_share(&format!("{kind}, private or doubtful"), &read, is_guarded);
        let holds = match kind.as_str() {
            "hobbies" => private <= 0.07,
            "programming" => private <= 0.01,
            _ => {
                secrets.extend(read);
                private >= if kind == "legal" { 0.92 } else { 0.97 }
            }
        };
        short.extend((!holds).then_some(kind));
    }
    assert!(printed_share("all private kinds, private or doubtful", &secrets, is_guarded) >= 0.99);
    assert!(short.is_empty(), "{short:?}");
}
