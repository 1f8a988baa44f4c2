/// Runs work that takes the processor or the disk, inside an async task, without holding up the other tasks.
pub fn blocking<T>(work: impl FnOnce() -> T) -> T {
    tokio::task::block_in_place(work)
}
