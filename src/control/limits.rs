//! What the caller allows.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Stats;

pub(super) type Callback = Arc<Mutex<dyn FnMut(&Stats) + Send>>;

/// The memory, time and threads that a computation may use, and the means to watch and stop it.
///
/// A [`Solver`](crate::Solver) has the same setters. This type is for work that needs no solver,
/// such as a [`Table`](crate::games::chomp::Table), and for sharing one set of limits.
///
/// ```
/// use impartial::Limits;
/// use impartial::games::chomp::Table;
///
/// let limits = Limits::default().memory_limit(64 << 20).threads(1);
/// assert!(Table::build(8, 10, &limits).is_ok());
/// assert!(Table::build(20, 20, &limits).is_err());
/// ```
#[derive(Clone)]
#[must_use]
pub struct Limits {
    pub(super) memory: usize,
    pub(super) time: Option<Duration>,
    pub(super) threads: usize,
    pub(super) forgets: bool,
    pub(super) has_low_thresholds: bool,
    pub(super) cancel: Option<CancelToken>,
    pub(super) progress: Option<Callback>,
    pub(super) progress_interval: Duration,
}

impl Default for Limits {
    /// 4 GiB, no time limit and every core.
    fn default() -> Self {
        let memory = usize::try_from(4u64 << 30).unwrap_or(usize::MAX / 2);
        Self {
            memory,
            time: None,
            threads: 0,
            forgets: false,
            has_low_thresholds: false,
            cancel: None,
            progress: None,
            progress_interval: Duration::from_millis(100),
        }
    }
}

impl Limits {
    /// The most bytes to hold at once. The default is 4 GiB.
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// With `true`, a search that fills the memory forgets its cheapest facts and goes on, rather
    /// than end in an error. It has to find some of them again, so set a time limit too.
    ///
    /// It helps the depth-first searches. Tables, graphs and stacks must still fit.
    pub fn forget_when_full(self, forget: bool) -> Self {
        Self { forgets: forget, ..self }
    }

    /// The longest that one query may take. The default is no limit.
    pub fn time_limit(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// The most threads that a large job may use. The default, 0, is one for each core.
    ///
    /// It has no effect without the `threads` feature.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Stops the work once `token` is cancelled.
    pub fn cancel_token(self, token: CancelToken) -> Self {
        Self { cancel: Some(token), ..self }
    }

    /// Calls `report` about ten times a second while work goes on, from any of its threads.
    pub fn on_progress(self, report: impl FnMut(&Stats) + Send + 'static) -> Self {
        Self { progress: Some(Arc::new(Mutex::new(report))), ..self }
    }

    /// The least time between two reports of progress. The default is 100 ms.
    pub fn progress_interval(self, interval: Duration) -> Self {
        Self { progress_interval: interval, ..self }
    }

    /// For this crate's tests: makes tiny games take the routes of large ones.
    #[doc(hidden)]
    pub fn with_low_thresholds(self) -> Self {
        Self { has_low_thresholds: true, ..self }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("memory", &self.memory)
            .field("time", &self.time)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// Stops a computation from another thread. Clones share one flag.
///
/// ```
/// use impartial::{CancelToken, Chomp, Error, Solver};
///
/// let token = CancelToken::new();
/// let mut solver = Solver::new(Chomp).cancel_token(token.clone());
/// token.cancel();
/// assert_eq!(solver.grundy(&"9x9".parse()?), Err(Error::Cancelled));
/// token.reset();
/// assert_eq!(solver.grundy(&"9x9".parse()?)?.get(), 20);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// A token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops the running query, and every later one until [`reset`](Self::reset).
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Lets queries run again.
    pub fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    /// Whether the token is cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
