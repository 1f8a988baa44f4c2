//! The threads that read texts, and the right of way that searches have over imports.

use std::num::NonZero;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// Each lane that has worked keeps a few megabytes.
const MOST_LANES: usize = 4;
/// Background work goes on after this long, so that a stream of searches cannot starve an import.
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    /// Someone is waiting.
    Now,
    /// Pauses while anything is read at [`Pace::Now`].
    Background,
}

/// Each lane is a pool of one thread. The matrix kernels then see no threads to share a small product with, which
/// would cost more in waiting than it saves.
pub(crate) struct Workers {
    now: Vec<ThreadPool>,
    background: Vec<ThreadPool>,
    next_lane: AtomicUsize,
    waiting: Mutex<usize>,
    served: Condvar,
}

impl Workers {
    pub fn start() -> Result<Self, ThreadPoolBuildError> {
        let count = std::thread::available_parallelism().map_or(1, NonZero::get).min(MOST_LANES);
        let lane = |_| ThreadPoolBuilder::new().num_threads(1).thread_name(|_| "encoder".into()).build();
        Ok(Self {
            now: (0..count).map(lane).collect::<Result<_, _>>()?,
            background: (0..count).map(lane).collect::<Result<_, _>>()?,
            next_lane: AtomicUsize::new(0),
            waiting: Mutex::new(0),
            served: Condvar::new(),
        })
    }

    pub fn lanes(&self) -> usize {
        self.now.len()
    }

    /// Results come in the order of `jobs`. `work` should call its second argument about once a millisecond.
    pub fn map<J: Sync, R: Send + Sync>(
        &self,
        jobs: &[J],
        priority: Priority,
        work: impl Fn(&J, &dyn Fn()) -> R + Sync,
    ) -> Vec<R> {
        let _turn = (priority == Priority::Now).then(|| Turn::take(self));
        let give_way = || {
            if priority == Priority::Background {
                self.served.wait_while_for(&mut self.waiting.lock(), |waiting| *waiting > 0, LONGEST_PAUSE);
            }
        };
        let results: Vec<_> = jobs.iter().map(|_| OnceLock::new()).collect();
        let taken = AtomicUsize::new(0);
        let drain = || {
            while let Some(index) = Some(taken.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < jobs.len()) {
                results[index].get_or_init(|| work(&jobs[index], &give_way));
            }
        };
        let lanes = if priority == Priority::Now { &self.now } else { &self.background };
        let first = self.next_lane.fetch_add(1, Ordering::Relaxed) % lanes.len();
        run_on(&mut lanes.iter().cycle().skip(first).take(lanes.len().min(jobs.len())), &drain);
        results.into_iter().filter_map(OnceLock::into_inner).collect()
    }
}

/// Runs two pieces of work at once, on a thread that ends with them.
pub fn side_by_side<A, B: Send>(here: impl FnOnce() -> A, there: impl FnOnce() -> B + Send) -> (A, B) {
    std::thread::scope(|scope| {
        let thread = scope.spawn(there);
        (here(), thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

fn run_on(lanes: &mut dyn Iterator<Item = &ThreadPool>, work: &(dyn Fn() + Sync)) {
    if let Some(lane) = lanes.next() {
        lane.in_place_scope(|scope| {
            scope.spawn(|_| work());
            run_on(lanes, work);
        });
    }
}

struct Turn<'a>(&'a Workers);

impl<'a> Turn<'a> {
    fn take(workers: &'a Workers) -> Self {
        *workers.waiting.lock() += 1;
        Self(workers)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *self.0.waiting.lock() -= 1;
        self.0.served.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Barrier, mpsc};

    use super::*;

    #[test]
    fn a_search_is_served_while_every_background_lane_is_busy() {
        let workers = Workers::start().unwrap();
        let jobs = vec![(); workers.lanes()];
        let (busy, all_busy) = mpsc::channel();
        let release = Barrier::new(jobs.len() + 1);
        std::thread::scope(|scope| {
            scope.spawn(|| workers.map(&jobs, Priority::Background, |(), _| (busy.send(()), release.wait())));
            assert_eq!(all_busy.iter().take(jobs.len()).count(), jobs.len());
            assert_eq!(workers.map(&[1, 2, 3], Priority::Now, |number, _| number * 2), [2, 4, 6]);
            release.wait();
        });
    }
}
