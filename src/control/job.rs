//! One running query.

use std::num::NonZero;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::{Ledger, Limits, Method, Reservation, Stats};
use crate::error::Error;

const MILLISECONDS_BETWEEN_REPORTS: u64 = 100;
const MOST_THREADS: usize = 256;

/// A running query, as an [`Engine`](crate::Engine) sees it: its limits and its progress.
///
/// Call [`check`](Self::check) every few milliseconds and [`reserve`](Self::reserve) before each
/// large allocation, and the caller's limits hold for your engine too.
#[derive(Clone, Debug)]
pub struct Job(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    limits: Limits,
    ledger: Arc<Ledger>,
    start: Instant,
    positions: AtomicU64,
    /// Zero while unknown.
    expected: AtomicU64,
    /// One bit for each [`Method`] used.
    methods: AtomicU8,
    next_report: AtomicU64,
}

impl Job {
    pub(crate) fn new(limits: &Limits, ledger: &Arc<Ledger>) -> Self {
        ledger.begin_query(limits.memory);
        Self(Arc::new(Shared {
            limits: limits.clone(),
            ledger: Arc::clone(ledger),
            start: Instant::now(),
            positions: AtomicU64::new(0),
            expected: AtomicU64::new(0),
            methods: AtomicU8::new(0),
            next_report: AtomicU64::new(MILLISECONDS_BETWEEN_REPORTS),
        }))
    }

    /// A job for an engine that runs without a solver.
    pub(crate) fn standalone(limits: &Limits) -> Self {
        let job = Self::new(limits, &Arc::default());
        job.note(Method::Engine);
        job
    }

    /// Fails if the query is cancelled or out of time, and reports progress when that is due.
    pub fn check(&self) -> Result<(), Error> {
        let Shared { limits, start, next_report, .. } = &*self.0;
        if limits.cancel.as_ref().is_some_and(|token| token.is_cancelled()) {
            return Err(Error::Cancelled);
        }
        if limits.time.is_none() && limits.progress.is_none() {
            return Ok(());
        }
        let elapsed = start.elapsed();
        if let Some(limit) = limits.time.filter(|&limit| elapsed >= limit) {
            return Err(Error::TimeLimit { limit });
        }
        if let Some(callback) = &limits.progress
            && elapsed.as_millis() as u64 >= next_report.load(Relaxed)
            && let Ok(mut report) = callback.try_lock()
        {
            report(&self.stats());
            let now = start.elapsed().as_millis() as u64;
            next_report.store(now + MILLISECONDS_BETWEEN_REPORTS, Relaxed);
        }
        Ok(())
    }

    /// Counts `bytes` against the memory limit, or fails with [`Error::MemoryLimit`].
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Error> {
        let mut reservation = self.reservation();
        reservation.grow(bytes)?;
        Ok(reservation)
    }

    /// The threads that this query may use, at least 1.
    pub fn threads(&self) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        match self.0.limits.threads {
            _ if !cfg!(feature = "threads") => 1,
            0 => *CORES.get_or_init(cores),
            threads => threads.min(MOST_THREADS),
        }
    }

    /// Announces that the stage now starting will work on this many positions.
    pub fn expect_positions(&self, positions: u64) {
        self.0.expected.store(self.0.positions.load(Relaxed).saturating_add(positions), Relaxed);
    }

    /// Adds to the count of positions worked on.
    pub fn add_positions(&self, positions: u64) {
        self.0.positions.fetch_add(positions, Relaxed);
    }

    pub(crate) fn reservation(&self) -> Reservation {
        Reservation::empty(&self.0.ledger)
    }

    /// Refuses work that is sure to need `count` more items of `each` bytes, if they cannot fit.
    pub(crate) fn admit(&self, count: u64, each: usize) -> Result<(), Error> {
        self.0.ledger.admit(usize::try_from(count).unwrap_or(usize::MAX).saturating_mul(each))
    }

    /// Lengthens `items` to `len`, in steps, because touching fresh memory takes time.
    pub(crate) fn resize<T: Clone>(
        &self,
        items: &mut Vec<T>,
        len: usize,
        filler: T,
        memory: &mut Reservation,
    ) -> Result<(), Error> {
        memory.make_room(items, len.saturating_sub(items.len()))?;
        while items.len() < len {
            self.check()?;
            items.resize(len.min(items.len() + (1 << 19)), filler.clone());
        }
        Ok(())
    }

    pub(crate) fn ledger(&self) -> &Arc<Ledger> {
        &self.0.ledger
    }

    pub(crate) fn note(&self, method: Method) {
        if self.0.methods.load(Relaxed) >> method as u8 & 1 == 0 {
            self.0.methods.fetch_or(1 << method as u8, Relaxed);
        }
    }

    pub(crate) fn stats(&self) -> Stats {
        let Shared { ledger, start, positions, expected, methods, .. } = &*self.0;
        let positions = positions.load(Relaxed);
        let used = |method: &Method| methods.load(Relaxed) >> *method as u8 & 1 == 1;
        let methods = [Method::Retrograde, Method::Search, Method::Engine, Method::ClosedForm];
        Stats {
            positions,
            expected_positions: Some(expected.load(Relaxed)).filter(|&n| n >= positions.max(1)),
            memory: ledger.held(),
            peak_memory: ledger.peak(),
            elapsed: start.elapsed(),
            method: methods.into_iter().find(used),
        }
    }
}
