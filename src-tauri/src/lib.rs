//! What both programs share: the command line, and starting and stopping. The logic is in `privet-core`.

mod app;
mod cli;
mod demo;
mod heap;
mod link;

use std::process::ExitCode;

use clap::Parser;

pub use app::{Mode, Stop, Window};

pub fn main(window: Option<Window>) -> ExitCode {
    heap::share();
    // Whatever Privet or a library creates is for the owner alone.
    #[cfg(unix)]
    rustix::process::umask(rustix::fs::Mode::RWXG | rustix::fs::Mode::RWXO);
    let cli = cli::Cli::parse();
    let alert = window.filter(|_| cli.alert).map(|window| window.alert);
    match cli.run(window) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let message = cli::printable(&format!("{error:#}"));
            eprintln!("privet: {message}");
            if let Some(alert) = alert {
                alert(&privet_model::message::without_asides(&message));
            }
            ExitCode::FAILURE
        }
    }
}

/// As in `privet export | head`.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
}
