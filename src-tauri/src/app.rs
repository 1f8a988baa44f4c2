//! Privet as a program that stays: with the window, or the port alone.

use std::path::Path;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use privet_core::Privet;
use privet_core::api::{Context, Nothing};
use privet_server::Port;
use tokio::runtime::Runtime;

use crate::cli::progress::with_download_bar;
use crate::link::{Holding, open, settled_claim};

/// How long calls under way may take to end.
const GRACE: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Serve,
    /// The window where there is a display, and otherwise the port with a link to pair by.
    Window {
        hidden: bool,
    },
    Demo,
}

/// Ends when the system asks Privet to.
pub type Stop = Pin<Box<dyn Future<Output = ()> + Send>>;

/// What `privet-window` adds.
#[derive(Clone, Copy)]
pub struct Window {
    /// Returns when the window is closed.
    pub show: fn(&Runtime, &Arc<Privet>, Mode, Stop) -> Result<()>,
    /// Raises the window of the Privet that holds this folder.
    pub raise_other: fn(&Path) -> Result<()>,
    /// Shows an error, and returns when the user has closed it.
    pub alert: fn(&str),
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Becomes `privet-window`, and returns only where there is no display or no such program.
pub fn hand_over_to_window() -> Result<()> {
    let program = std::env::current_exe()?.with_file_name(format!("privet-window{}", std::env::consts::EXE_SUFFIX));
    if !cfg!(feature = "window") || !has_display() {
        return Ok(());
    }
    if !program.exists() {
        eprintln!("privet: {} is missing; the window needs it.", program.display());
        return Ok(());
    }
    let mut command = std::process::Command::new(program);
    command.args(std::env::args_os().skip(1));
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut command).into());
    #[cfg(not(unix))]
    std::process::exit(command.status()?.code().unwrap_or(1))
}

pub fn run(runtime: &Runtime, folder: &Path, port: Option<u16>, mode: Mode, window: Option<Window>) -> Result<()> {
    let window = window.filter(|_| mode != Mode::Serve && has_display());
    let stop = {
        let _inside = runtime.enter();
        stop_signal()?
    };
    let held = match runtime.block_on(settled_claim(folder, |resident| resident))? {
        Ok(held) => held,
        Err(_) if let Some(window) = window => return (window.raise_other)(folder),
        Err((port, _)) => bail!("Privet is already running on this data folder, at http://127.0.0.1:{port}/"),
    };
    let privet = open(held)?;
    let _trimmer = privet.person.upkeep.subscribe(crate::heap::Trimmer);
    let port = runtime.block_on(Port::bind(port.unwrap_or(privet.settings().port)))?;
    let holding = runtime.block_on(async {
        let holding = Holding::start(privet.clone(), port, true)?;
        privet.person.upkeep.start();
        anyhow::Ok(holding)
    })?;
    eprintln!("Privet is at http://127.0.0.1:{}/", privet.port());
    crate::cli::warn(&privet.damage()?);

    // First run asks before downloading, so that a proxy can be set first. `serve` has no first run.
    if mode == Mode::Serve || privet_core::status::is_set_up(&privet.person.profile)? {
        runtime.spawn(fetch_encoder(privet.clone()));
    }
    if let Some(window) = window {
        (window.show)(runtime, &privet, mode, Box::pin(stop))?;
        return runtime.block_on(close(holding));
    }
    runtime.block_on(async {
        if mode != Mode::Serve {
            let json = Context::owner(privet.clone()).call("pairing_code", &serde_json::to_vec(&Nothing {})?).await?;
            let pairing: privet_core::access::PairingCode = serde_json::from_slice(&json)?;
            eprintln!("There is no window here. Open this in a browser to pair it: {}", pairing.link);
        }
        stop.await;
        close(holding).await
    })
}

async fn fetch_encoder(privet: Arc<Privet>) {
    if let Err(error) =
        with_download_bar(privet.person.encoder.fetch(), || async { Some(privet.person.encoder.state()) }).await
    {
        eprintln!("privet: {error}. Until then, searches are not personalized.");
    }
}

async fn close(holding: Holding) -> Result<()> {
    holding.privet.person.upkeep.begin_closing();
    // What is cut short here is finished at the next start.
    tokio::time::timeout(GRACE, tokio::spawn(holding.stop())).await.map_or(Ok(()), |stopped| stopped?)
}

/// Listens from the moment of the call, so that an early signal is not missed.
#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()> + Send + use<>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> Result<impl Future<Output = ()> + Send + use<>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
