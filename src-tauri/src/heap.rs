//! Keeps glibc's allocator from holding on to memory that Privet has freed.

use privet_profile::upkeep::Subscriber;

/// By default nearly every thread gets a heap of its own. Call it before there is a second thread.
pub fn share() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code, reason = "it only sets a number")]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 2);
    }
}

/// Gives back to the system what a search, an import or the index has freed.
pub struct Trimmer;

impl Subscriber for Trimmer {
    fn settle(&self) -> privet_profile::Result<()> {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        #[allow(unsafe_code, reason = "it touches only free memory, under the allocator's own locks")]
        unsafe {
            libc::malloc_trim(0);
        }
        Ok(())
    }
}
