//! A stopwatch that stands still while the thread waits for a core.

use std::time::{Duration, Instant};

pub(super) struct Stopwatch {
    wall: Instant,
    thread: Option<Duration>,
}

/// The time since a stopwatch started.
#[derive(Clone, Copy, Default)]
pub(super) struct Lap {
    pub wall: Duration,
    /// The part of it for which this thread ran, or all of it where the system cannot say.
    pub running: Duration,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { thread: thread_time(), wall: Instant::now() }
    }

    pub fn lap(&self) -> Lap {
        let wall = self.wall.elapsed();
        // The thread's clock takes a system call, so the wall's is the finer when nothing intervened.
        let running =
            thread_time().zip(self.thread).map_or(wall, |(now, then)| now.saturating_sub(then).min(wall));
        Lap { wall, running: if running.is_zero() { wall } else { running } }
    }
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn thread_time() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().ok()
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn thread_time() -> Option<Duration> {
    None
}
