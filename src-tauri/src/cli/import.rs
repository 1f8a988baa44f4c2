use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};
use privet_core::api::Nothing;
use privet_features::import::{Browser, DateOrder, ImportReport, ImportRequest, ImportStage, ImportStatus, KeepUp};

use super::progress::{fetch_encoder, watching};
use super::terminal::{print_json_lines, print_line, printable};
use crate::link::Link;

#[derive(Args)]
#[command(
    after_help = "Reads a browser's profile or history, JSON Lines, CSV, Google Takeout, bookmarks, read-later exports, and text, \
Markdown and HTML files. Importing twice adds nothing, so the same command resumes after Ctrl-C."
)]
pub struct Import {
    /// A file or a folder
    #[arg(required_unless_present = "browsers")]
    path: Option<PathBuf>,
    /// List the installed browsers and the paths of their history
    #[arg(long, conflicts_with = "path")]
    browsers: bool,
    /// Go on learning from this browser while Privet runs; `--keep-up=false` stops that
    #[arg(long, requires = "path", num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    keep_up: Option<bool>,
    /// How to read dates like 01/02/2027, where the file does not show it
    #[arg(long, value_name = "ORDER", value_parser = date_order())]
    dates: Option<DateOrder>,
    /// Print the counts, or the browsers, as JSON
    #[arg(long)]
    json: bool,
}

fn date_order() -> impl TypedValueParser<Value = DateOrder> {
    PossibleValuesParser::new(["day-first", "month-first"]).try_map(|order| serde_json::from_value(order.into()))
}

impl Import {
    pub async fn run(self, link: &Link) -> Result<()> {
        let Some(path) = &self.path else { return list_browsers(link, self.json).await };
        path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        let path = std::path::absolute(path)?.to_str().context("the path is not UTF-8; rename the file")?.to_owned();
        if let Some(on) = self.keep_up {
            link.call::<()>("keep_up", KeepUp { path: path.clone(), on }).await?;
            if !on {
                return Ok(());
            }
        }
        fetch_encoder(link).await?;
        let report = import(link, ImportRequest { path, date_order: self.dates }).await?;
        if self.json {
            print_json_lines([&report])?;
        }
        summarize(&report)
    }
}

async fn import(link: &Link, request: ImportRequest) -> Result<ImportReport> {
    let bar = ProgressBar::new(100).with_style(ProgressStyle::with_template("{msg} {wide_bar} {percent}%")?);
    let running = || async {
        let status: ImportStatus = link.call("import_status", Nothing {}).await.ok()?;
        status.running.filter(|running| running.source == request.path)
    };
    let show = || async {
        let Some(running) = running().await else { return };
        let verb = if running.stage == ImportStage::Reading { "Reading" } else { "Finding the topics of" };
        bar.set_message(format!("{verb} {} visits", running.visits));
        bar.set_position((running.share * 100.0) as u64);
    };
    // The running app would go on without this command.
    let interrupted = async {
        while tokio::signal::ctrl_c().await.is_ok() && running().await.is_some() {
            link.call::<()>("cancel_import", Nothing {}).await?;
        }
        bail!("stopped")
    };
    let outcome = tokio::select! {
        outcome = watching(link.call("import", &request), show) => outcome,
        outcome = interrupted => outcome,
    };
    bar.finish_and_clear();
    outcome
}

fn summarize(report: &ImportReport) -> Result<()> {
    let ImportReport { visits, new_visits, searches, pages, skipped, broken, .. } = report;
    report.problems.iter().for_each(|problem| eprintln!("{}", printable(problem)));
    if *broken > report.problems.len() {
        eprintln!("… and {} more.", broken - report.problems.len());
    }
    if visits + skipped + broken == 0 && !report.cancelled {
        eprintln!("The file or folder is empty, or holds no visits.");
    }
    eprintln!("Visits: {new_visits} new, {} known, {skipped} skipped, {broken} unreadable.", visits - new_visits);
    eprintln!(
        "Pages: {} public, {} private, {} with no topic, {} maybe private. Searches: {searches}.",
        pages.public, pages.private, pages.unplaced, pages.doubtful
    );
    if pages.has_much_foreign() {
        eprintln!(
            "The language model does not know the language of {} of them. For about 50 languages, set encoder = \"multilingual\" in config.toml.",
            pages.foreign
        );
    }
    if !report.marked.is_empty() {
        eprintln!("Made private, as where the file was exported: {}.", report.marked.join(", "));
    }
    if report.kept_private > 0 {
        eprintln!(
            "Pages and searches made private, since a rule that this folder lacks had hidden them: {}. History can undo each.",
            report.kept_private
        );
    }
    if let Some(fault) = &report.fault {
        bail!("{}; what came before is kept", printable(fault));
    }
    ensure!(!report.cancelled, "stopped; the same command resumes it");
    ensure!(
        !report.needs_date_order,
        "some dates were left out; import again with --dates day-first or --dates month-first"
    );
    ensure!(*broken == 0 || visits + skipped > 0, "nothing could be read");
    Ok(())
}

async fn list_browsers(link: &Link, json: bool) -> Result<()> {
    let browsers: Vec<Browser> = link.call("browsers", Nothing {}).await?;
    if json {
        return print_json_lines(browsers);
    }
    if browsers.is_empty() {
        eprintln!("No browser's history was found. Give the path of a profile folder, or of an exported file.");
    }
    browsers.iter().try_for_each(|Browser { browser, name, path, keep_up, last_learned, .. }| {
        let learned = last_learned.map(|time| format!(", last learned {time:.0}")).unwrap_or_default();
        print_line(printable(&format!(
            "{browser} ({name}){}{learned}\n  {path}",
            if *keep_up { ", kept up" } else { "" }
        )))
    })
}
