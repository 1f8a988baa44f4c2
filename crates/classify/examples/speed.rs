//! Prints the classifier's speed and memory: `cargo run --release -p privet-classify --example speed [multilingual]`.

use std::error::Error;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use privet_classify::{Classifier, Model, Priority};
use privet_model::Tree;

const PAGES: &str = include_str!("../tests/data/mixed.tsv");
const ROUNDS: usize = 40;
/// About 40 tokens.
const RESULT_WORDS: usize = 30;
const TITLE_WORDS: usize = 8;

fn main() -> Result<(), Box<dyn Error>> {
    let model = if std::env::args().any(|word| word == "multilingual") { Model::Multilingual } else { Model::English };
    let load = |folder: &std::path::Path| timed(|| Classifier::load(folder, model, Tree::builtin()));
    let (classifier, time) = load(&model.folder());
    let classifier = classifier?;
    println!("load: {time:.0?} (run again if this was the first)");
    print_memory("loaded");

    let words: Vec<_> = PAGES.lines().filter_map(|line| line.split_once('\t')).flat_map(|it| it.1.split(' ')).collect();
    let texts = |length| words.windows(length).map(|words| words.join(" ")).collect::<Vec<_>>();
    let (queries, titles, results) = (texts(3), texts(TITLE_WORDS), texts(RESULT_WORDS));
    let read = |texts: &[String], priority| {
        timed(|| classifier.classify(&texts.iter().map(String::as_str).collect::<Vec<_>>(), priority).unwrap()).1
    };
    let median = |texts: &[String], batch| {
        let mut times: Vec<_> = texts.chunks(batch).take(ROUNDS).map(|texts| read(texts, Priority::Now)).collect();
        times.sort();
        format!("{:.1?} (best {:.1?})", times[times.len() / 2], times[0])
    };
    println!("one query: {}", median(&queries, 1));
    println!("20 results: {}", median(&results, 20));
    println!("titles a second: {:.0}", titles.len() as f64 / read(&titles, Priority::Background).as_secs_f64());

    let importing = AtomicBool::new(true);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while importing.load(Ordering::Relaxed) {
                read(&titles[..256], Priority::Background);
            }
        });
        println!("20 results during an import: {}", median(&results, 20));
        importing.store(false, Ordering::Relaxed);
    });

    print_memory("after that work");

    // Links to the model's files in an empty folder have nothing prepared beside them.
    let empty = tempfile::tempdir_in(model.folder())?;
    for file in model.files() {
        std::fs::hard_link(model.folder().join(file.name), empty.path().join(file.name))?;
    }
    let (classifier, time) = load(empty.path());
    classifier?;
    println!("first load: {time:.1?}");
    Ok(())
}

/// On Linux. `VmRSS` includes the program's code.
fn print_memory(when: &str) {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let lines = status.lines().filter(|line| line.starts_with("VmRSS") || line.starts_with("RssAnon"));
    println!("{when}: {}", lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" "));
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}
