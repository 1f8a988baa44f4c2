//! The log in the data folder, and the report that is made from it. Both are safe to pass on.
//!
//! Only Privet's own events are written, and those hold queries, addresses, topics and messages as `Redacted`. Each has
//! its day and no time, which could tell when a search that left no trace was made.

use std::fmt::Write;
use std::fs::File;
use std::path::{Path, PathBuf};

use privet_model::Clock;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::time::FormatTime;
use tracing_subscriber::fmt::writer::OptionalWriter;
use tracing_subscriber::layer::SubscriberExt;

use crate::doctor::Finding;

const FILE: &str = "privet.log";
/// In bytes. A log that has grown past this starts again.
const LARGEST: u64 = 256 << 10;
const REPORTED_LINES: usize = 50;

struct Day(Clock);

impl FormatTime for Day {
    fn format_time(&self, line: &mut Writer<'_>) -> std::fmt::Result {
        write!(line, "{}", self.0.now().strftime("%F"))
    }
}

/// Once in a process. The file is made when there is something to say.
pub fn start(folder: &Path, clock: Clock) {
    let path = folder.join(FILE);
    let lines =
        tracing_subscriber::fmt::layer().with_timer(Day(clock)).with_writer(move || OptionalWriter::from(open(&path)));
    let own = Targets::new().with_target("privet", Level::WARN);
    if tracing::subscriber::set_global_default(tracing_subscriber::registry().with(own).with(lines)).is_ok() {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            // Its message may quote the text that caused it, and a library's path has the builder's home folder in it.
            let place =
                panic.location().map(|place| format!("{}:{}", last_parts(place.file()).display(), place.line()));
            tracing::error!(place, "panic");
            usual(panic);
        }));
    }
}

fn open(path: &Path) -> Option<File> {
    let is_full = path.metadata().is_ok_and(|file| file.len() > LARGEST);
    if is_full { File::create(path) } else { File::options().create(true).append(true).open(path) }.ok()
}

fn last_parts(path: &str) -> PathBuf {
    let parts: Vec<_> = Path::new(path).iter().collect();
    parts[parts.len().saturating_sub(4)..].iter().collect()
}

/// For a bug report. It has each check's outcome, but not its message, nor the name of an engine.
pub fn report(folder: &Path, findings: &[Finding]) -> String {
    let (version, format) = (env!("CARGO_PKG_VERSION"), privet_store::FORMAT_VERSION);
    let mut report =
        format!("Privet {version}, format {format}, on {} {}\n", std::env::consts::OS, std::env::consts::ARCH);
    for Finding { part, health, .. } in findings {
        _ = writeln!(report, "{}: {health:?}", if part.starts_with("engine ") { "engine" } else { part });
    }
    let log = std::fs::read_to_string(folder.join(FILE)).unwrap_or_default();
    let lines: Vec<_> = log.lines().collect();
    report + "Log:\n" + &lines[lines.len().saturating_sub(REPORTED_LINES)..].join("\n")
}
