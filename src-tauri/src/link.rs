//! A command's way to the data folder: it holds the folder itself, or hands its calls to the process that does.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use privet_core::Privet;
use privet_core::api::Context;
use privet_model::Clock;
use privet_outbound::{Loopback, OutboundError};
use privet_profile::blocking;
use privet_profile::folder::{Claim, HeldFolder, Holder, claim};
use privet_server::{Port, Serving};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Mutex;

use crate::cli::warn;

const PATIENCE: Duration = Duration::from_secs(120);

pub fn open(folder: HeldFolder) -> Result<Arc<Privet>> {
    let clock = Clock::system();
    privet_core::log::start(folder.path(), clock.clone());
    Ok(Privet::open(folder, clock)?)
}

/// Privet open, with its port served.
pub struct Holding {
    pub privet: Arc<Privet>,
    serving: Serving,
}

impl Holding {
    pub fn start(privet: Arc<Privet>, port: Port, resident: bool) -> Result<Self> {
        privet.person.profile.folder.announce(Holder { port: port.number(), resident })?;
        Ok(Self { serving: port.serve(privet.clone()), privet })
    }

    /// Answers the calls under way, and finishes the work that they left.
    pub async fn stop(self) -> Result<()> {
        self.serving.stop().await;
        Ok(blocking(|| self.privet.person.upkeep.settle())?)
    }
}

#[derive(Clone)]
enum Way {
    Here(Arc<Privet>),
    There(Arc<Loopback>),
}

pub struct Link {
    pub folder: PathBuf,
    /// Found at the first call, so that a command that only waits for its input holds nothing.
    way: Mutex<Option<Way>>,
    holding: Mutex<Option<Holding>>,
    has_told_of_damage: AtomicBool,
}

/// Waits until the folder is free, or `takes_calls` accepts its holder.
pub async fn settled_claim(
    folder: &Path,
    takes_calls: impl Fn(bool) -> bool,
) -> Result<Result<HeldFolder, (u16, String)>> {
    let (start, mut has_said) = (Instant::now(), false);
    loop {
        match claim(folder)? {
            Claim::Held(held) => return Ok(Ok(held)),
            Claim::Taken(holder, token) if takes_calls(holder.resident) => return Ok(Err((holder.port, token))),
            Claim::Unsettled if start.elapsed() > PATIENCE => {
                bail!("another Privet holds {} and does not answer", folder.display())
            }
            _ if !has_said && start.elapsed() > Duration::from_secs(2) => {
                eprintln!("Waiting for another privet command to finish with this data folder…");
                has_said = true;
            }
            _ => tokio::time::sleep(Duration::from_millis(15)).await,
        }
    }
}

impl Link {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, way: Mutex::default(), holding: Mutex::default(), has_told_of_damage: false.into() }
    }

    async fn way(&self) -> Result<Way> {
        let mut known = self.way.lock().await;
        if let Some(way) = &*known {
            return Ok(way.clone());
        }
        let way = match settled_claim(&self.folder, |_| true).await? {
            Ok(held) => {
                // Even a short command takes calls, or `privet export | privet classify` would wait for itself.
                let holding = Holding::start(open(held)?, Port::bind(0).await?, false)?;
                Way::Here(self.holding.lock().await.insert(holding).privet.clone())
            }
            Err((port, token)) => Way::There(Arc::new(Loopback::new(port, &token))),
        };
        Ok(known.insert(way).clone())
    }

    /// Whether the app is running on the folder.
    pub fn is_resident(&self) -> Result<bool> {
        Ok(matches!(claim(&self.folder)?, Claim::Taken(holder, _) if holder.resident))
    }

    pub async fn call<O: DeserializeOwned>(&self, name: &str, input: impl Serialize) -> Result<O> {
        Ok(serde_json::from_slice(&self.call_json(name, serde_json::to_vec(&input)?).await?)?)
    }

    pub async fn call_json(&self, name: &str, json: Vec<u8>) -> Result<Vec<u8>> {
        if !self.has_told_of_damage.swap(true, Ordering::Relaxed) {
            warn(&serde_json::from_slice::<Vec<String>>(&self.hand_over("damage", b"{}".into()).await?)?);
        }
        self.hand_over(name, json).await
    }

    async fn hand_over(&self, name: &str, json: Vec<u8>) -> Result<Vec<u8>> {
        let start = Instant::now();
        loop {
            let holder = match self.way().await? {
                Way::Here(privet) => return Ok(Context::owner(privet).call(name, &json).await?),
                Way::There(holder) => holder,
            };
            // Found anew for each call: a holder that has ended must not be sent the token.
            *self.way.lock().await = None;
            match holder.call(name, json.clone()).await {
                Ok((200, output)) => return Ok(output),
                Ok((_, refusal)) => {
                    let refusal: serde_json::Value = serde_json::from_slice(&refusal)?;
                    bail!("{}", refusal["error"].as_str().unwrap_or("the running Privet refused this"));
                }
                // The holder was just ending.
                Err(OutboundError::Unreachable(_)) if start.elapsed() < PATIENCE => {
                    tokio::time::sleep(Duration::from_millis(15)).await
                }
                Err(error) => bail!("the running Privet {error}"),
            }
        }
    }

    pub async fn close(self) -> Result<()> {
        match self.holding.into_inner() {
            Some(holding) => holding.stop().await,
            None => Ok(()),
        }
    }
}
