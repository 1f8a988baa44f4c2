//! One process holds a data folder. The others find its port here, and hand it their work.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU16, Ordering};

use privet_model::message::file_trouble;
use privet_store::files;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const LOCK: &str = "lock";
const HOLDER: &str = "running.json";
const TOKEN: &str = "token";

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Holder {
    pub port: u16,
    pub resident: bool,
}

pub enum Claim {
    Held(HeldFolder),
    /// By another process, with its token.
    Taken(Holder, String),
    /// By a process that is still starting, or already ending.
    Unsettled,
}

pub struct HeldFolder {
    path: PathBuf,
    port: AtomicU16,
    _lock: File,
}

pub fn default_folder() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("privet"))
}

/// A path as typed into a form or the settings, where no shell has expanded `~/`.
pub fn typed_path(typed: &str) -> PathBuf {
    let in_home = typed.trim().strip_prefix("~/").zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
    in_home.unwrap_or_else(|| typed.trim().into())
}

/// The app may run in any folder, so a relative path would mean nothing to the user.
pub fn whole_path(typed: &str) -> Result<PathBuf> {
    let path = Some(typed_path(typed)).filter(|path| path.is_absolute());
    path.ok_or_else(|| Error::invalid("give the file's whole path, or start it with ~/"))
}

/// Where a copy of the history may be written.
pub fn new_file_outside(data_folder: &Path, typed: &str) -> Result<PathBuf> {
    let path = whole_path(typed)?;
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    let folder = folder
        .ok_or_else(|| Error::invalid(format!("the folder of {} does not exist; check the path", path.display())))?;
    if folder.starts_with(data_folder.canonicalize()?) {
        return Err(Error::invalid(
            "choose a place outside Privet's data folder, since forgetting would not reach a copy there",
        ));
    }
    if path.exists() {
        return Err(Error::invalid(format!("{} is already there; choose another name", path.display())));
    }
    Ok(path)
}

pub fn claim(path: &Path) -> Result<Claim> {
    let unusable =
        |cause| Error::invalid(format!("cannot use {} as the data folder: {}", path.display(), file_trouble(&cause)));
    files::create_private_folder(path).map_err(unusable)?;
    let lock = File::options().create(true).append(true).open(path.join(LOCK)).map_err(unusable)?;
    match lock.try_lock() {
        Ok(()) => {
            // Left by a crash, it would send the token to whoever has that port now.
            let _ = std::fs::remove_file(path.join(HOLDER));
            Ok(Claim::Held(HeldFolder { path: std::path::absolute(path)?, port: 0.into(), _lock: lock }))
        }
        Err(TryLockError::WouldBlock) => {
            let holder = std::fs::read(path.join(HOLDER)).ok().and_then(|json| serde_json::from_slice(&json).ok());
            Ok(holder.zip(read_token(path)).map_or(Claim::Unsettled, |(holder, token)| Claim::Taken(holder, token)))
        }
        Err(TryLockError::Error(cause)) => Err(unusable(cause)),
    }
}

fn read_token(folder: &Path) -> Option<String> {
    let token = std::fs::read_to_string(folder.join(TOKEN)).ok()?;
    Some(token.trim().to_owned()).filter(|token| token.len() >= 16)
}

impl HeldFolder {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn token(&self) -> Result<String> {
        read_token(&self.path).map(Ok).unwrap_or_else(|| {
            let token = crate::random::secret();
            files::replace(&self.path.join(TOKEN), token.as_bytes())?;
            Ok(token)
        })
    }

    pub fn port(&self) -> u16 {
        self.port.load(Ordering::Relaxed)
    }

    /// Tells other commands where to hand their work. A resident holder is the app; others end with their command.
    pub fn announce(&self, holder: Holder) -> Result<()> {
        self.port.store(holder.port, Ordering::Relaxed);
        // Not synced: it means nothing once this process has ended.
        Ok(std::fs::write(self.path.join(HOLDER), serde_json::to_vec(&holder).map_err(Error::failed)?)?)
    }
}

impl Drop for HeldFolder {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(self.path.join(HOLDER));
    }
}
