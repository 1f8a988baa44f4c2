//! The commands. Results go to standard output, messages and progress to standard error.

mod backup;
mod bangs;
mod calendar;
mod circle;
mod classify;
mod devices;
mod doctor;
mod forget;
mod forget_lists;
mod history;
mod import;
mod own_topics;
mod private;
mod profile;
pub mod progress;
mod read_results;
mod recommend;
mod search;
mod sites;
mod terminal;
mod topics;
mod watch;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};

pub use terminal::{printable, warn};

use crate::app::{self, Mode, Window};
use crate::link::Link;

/// Personalized web search that keeps the person on their own machine.
///
/// With no command, Privet opens its window and its port. Commands also work while it is running.
#[derive(Parser)]
#[command(name = "privet", version)]
pub struct Cli {
    /// One person's profile and settings [default: the platform's data folder]
    #[arg(long, env = "PRIVET_DATA_DIR", value_name = "DIR", global = true)]
    data_dir: Option<PathBuf>,
    /// The port, in place of the one in config.toml
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Start in the tray, without showing the window
    #[arg(long)]
    hidden: bool,
    /// Show a failure to start in a dialog too, for launchers without a terminal
    #[arg(long)]
    pub alert: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Try Privet on a throwaway sample profile and a small library; only the language model is downloaded, once
    Demo {
        /// [default: any free port]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
    },
    /// Serve the port alone, with no window
    Serve {
        /// [default: `port` in config.toml, or 7483]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
    },
    #[command(flatten)]
    Work(Work),
    /// List the results on a saved results page of any search engine
    ReadResults(read_results::ReadResults),
    /// Print the API's types as TypeScript
    ApiTypes,
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the man pages into a folder
    Man { folder: PathBuf },
}

/// The commands that work on a data folder.
#[derive(Subcommand)]
enum Work {
    /// Search once
    Search(search::Search),
    /// Find a page that you have read
    History(history::History),
    /// Learn from a file or a folder
    Import(import::Import),
    /// Show upcoming events and changed pages
    Calendar(calendar::Calendar),
    /// Watch pages for events and changes, and follow feeds
    #[command(subcommand)]
    Watch(watch::Watch),
    /// Print every visit as JSON Lines
    Export {
        /// Also the searches, with addresses like search:?q=words
        #[arg(long)]
        searches: bool,
    },
    /// Give the topics of each line of standard input
    Classify(classify::Classify),
    /// List topics, and make them private
    #[command(subcommand)]
    Topics(topics::Topics),
    /// See why something is private, and correct that
    #[command(subcommand)]
    Private(private::Private),
    /// Pin, raise, lower or block sites in the results
    #[command(subcommand)]
    Sites(sites::Sites),
    /// Import public lists of bangs
    #[command(subcommand)]
    Bangs(bangs::Bangs),
    /// Erase pages, queries and the records of what was sent; private topics and rules stay
    Forget(forget::Forget),
    /// Give the next pages for each browsing session on standard input, or pages you would like
    Recommend(recommend::Recommend),
    /// Share reading with a family, class or team, through a synced folder
    #[command(subcommand)]
    Circle(circle::Circle),
    /// List what was sent, newest first
    Ledger(profile::Ledger),
    /// Stop learning until `resume`
    Pause,
    /// Learn again
    Resume,
    /// Print a one-time code that pairs a browser or the extension
    Pair,
    /// Write everything to one encrypted file
    Backup(backup::BackupFile),
    /// Add a backup to what is here; nothing is erased, and what is private stays private
    Restore(backup::Restore),
    /// Keep private topics, rules, forgets and legibility in step between your devices
    #[command(subcommand)]
    Devices(devices::Devices),
    /// Download the language model, if it is missing
    Encoder,
    /// Check the settings, database, language model, port and engines, and say how to mend each
    Doctor {
        /// Prints a report to pass on with a bug. It holds no query, address, topic or name
        #[arg(long)]
        report: bool,
    },
    /// Make any call of the API, and print its answer
    Call {
        name: String,
        /// The input
        #[arg(default_value = "{}")]
        json: String,
    },
}

impl Cli {
    pub fn run(self, window: Option<Window>) -> Result<()> {
        if window.is_none() && matches!(self.command, None | Some(Command::Demo { .. })) {
            app::hand_over_to_window()?;
        }
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let folder = || {
            self.data_dir
                .clone()
                .or_else(privet_profile::folder::default_folder)
                .context("give a folder with --data-dir")
        };
        let outcome = match self.command {
            None => app::run(&runtime, &folder()?, self.port, Mode::Window { hidden: self.hidden }, window),
            Some(Command::Serve { port }) => app::run(&runtime, &folder()?, port.or(self.port), Mode::Serve, None),
            Some(Command::Demo { port }) => {
                let scratch = tempfile::Builder::new().prefix("privet-demo-").tempdir()?;
                let folder = runtime.block_on(crate::demo::prepare(scratch.path(), &folder()?))?;
                app::run(&runtime, &folder, port.or(self.port).or(Some(0)), Mode::Demo, window)
            }
            Some(Command::Work(work)) => {
                let link = Link::new(folder()?);
                runtime.block_on(async { work.run(&link).await.and(link.close().await) })
            }
            Some(Command::ReadResults(page)) => page.run(),
            Some(Command::ApiTypes) => Ok(std::io::stdout().write_all(privet_core::api::typescript().as_bytes())?),
            Some(Command::Completions { shell }) => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "privet", &mut script);
                Ok(std::io::stdout().write_all(&script)?)
            }
            Some(Command::Man { folder }) => {
                std::fs::create_dir_all(&folder)?;
                Ok(clap_mangen::generate_to(Self::command(), folder)?)
            }
        };
        // A thread may still be waiting for standard input.
        runtime.shutdown_background();
        outcome
    }
}

impl Work {
    async fn run(self, link: &Link) -> Result<()> {
        match self {
            Self::Search(search) => search.run(link).await,
            Self::History(history) => history.run(link).await,
            Self::Import(import) => import.run(link).await,
            Self::Calendar(calendar) => calendar.run(link).await,
            Self::Watch(watch) => watch.run(link).await,
            Self::Export { searches } => profile::export(link, searches).await,
            Self::Classify(classify) => classify.run(link).await,
            Self::Private(private) => private.run(link).await,
            Self::Topics(topics) => topics.run(link).await,
            Self::Sites(sites) => sites.run(link).await,
            Self::Bangs(bangs) => bangs.run(link).await,
            Self::Forget(forget) => forget.run(link).await,
            Self::Recommend(recommend) => recommend.run(link).await,
            Self::Circle(circle) => circle.run(link).await,
            Self::Ledger(ledger) => ledger.run(link).await,
            Self::Pause => profile::pause(link, true).await,
            Self::Resume => profile::pause(link, false).await,
            Self::Pair => profile::pair(link).await,
            Self::Backup(file) => file.write(link).await,
            Self::Restore(restore) => restore.run(link).await,
            Self::Devices(devices) => devices.run(link).await,
            Self::Encoder => progress::fetch_encoder(link).await,
            Self::Doctor { report } => doctor::run(link, report).await,
            Self::Call { name, json } => {
                let answer = link.call_json(&name, json.into_bytes()).await?;
                terminal::print_line(String::from_utf8_lossy(&answer))
            }
        }
    }
}
