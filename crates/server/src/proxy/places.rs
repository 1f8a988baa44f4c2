//! Bounds how much is relayed at once, so that browsing cannot take the file handles that searches and the database need.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::refusal::Refusal;

/// The most that macOS grants. A desktop starts programs with 1,024 or fewer.
const WANTED_FILES: u64 = 10_240;
/// For the database, the index, engines and requests to Privet itself.
const RESERVED_FILES: u64 = 256;
/// One to the browser, one to the site, and one for connections that idle in a pool.
const FILES_EACH: u64 = 3;
const FEWEST: u64 = 16;

/// Held for as long as a tunnel or a relayed request lasts.
pub(super) type Place = OwnedSemaphorePermit;

pub(super) struct Places(Arc<Semaphore>);

impl Places {
    pub fn new() -> Self {
        let count = (raise_file_limit().saturating_sub(RESERVED_FILES) / FILES_EACH).max(FEWEST);
        Self(Arc::new(Semaphore::new(count as usize)))
    }

    pub fn take(&self) -> Result<Place, Refusal> {
        self.0.clone().try_acquire_owned().or(Err(Refusal::Full))
    }
}

/// Gives the number of files that may be open, up to the wanted one.
#[cfg(unix)]
fn raise_file_limit() -> u64 {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let limit = getrlimit(Resource::Nofile);
    let [current, most] = [limit.current, limit.maximum].map(|files| files.unwrap_or(u64::MAX).min(WANTED_FILES));
    let is_raised = current < most && setrlimit(Resource::Nofile, Rlimit { current: Some(most), ..limit }).is_ok();
    if is_raised { most } else { current }
}

#[cfg(not(unix))]
fn raise_file_limit() -> u64 {
    WANTED_FILES
}
