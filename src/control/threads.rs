//! Running one task on several threads.
//!
//! The workers wait for each other's results, which a work-stealing pool does not allow, so they
//! are plain scoped threads.

use std::panic::resume_unwind;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crossbeam_utils::Backoff;

use super::{Instant, Job};
use crate::error::Error;

/// Work that is over sooner than this starts no thread.
const TIME_ALONE: Duration = Duration::from_micros(500);
/// How long helpers work before they are measured again: at first, and while they keep paying.
const FIRST_TRIAL: Duration = Duration::from_millis(4);
const LONGEST_TRIAL: Duration = Duration::from_millis(128);
/// After a trial that lost time, one thread works this many times as long.
const PAUSE_PER_LOSS: u32 = 32;

/// Threads at work on one task. The task ends when the calling thread's share does.
#[derive(Default)]
pub(crate) struct Workers {
    dismissed: AtomicBool,
}

impl Workers {
    /// Whether to stop now: the task is done, or someone failed.
    #[inline]
    pub(crate) fn is_dismissed(&self) -> bool {
        self.dismissed.load(Relaxed)
    }

    pub(crate) fn dismiss(&self) {
        self.dismissed.store(true, Relaxed);
    }

    /// Waits for another thread, and says whether it came to that before a dismissal.
    #[inline]
    pub(crate) fn wait_until(&self, job: &Job, is_ready: impl Fn() -> bool) -> Result<bool, Error> {
        let (backoff, mut yields) = (Backoff::new(), 0);
        while !is_ready() {
            if self.is_dismissed() {
                return Ok(is_ready());
            }
            // Most waits last microseconds. One that lasts longer should leave the core free.
            yields += u32::from(backoff.is_completed() && yields < 2000);
            if yields < 2000 {
                backoff.snooze();
            } else {
                job.check()?;
                thread::sleep(Duration::from_micros(100));
            }
        }
        Ok(true)
    }

    /// Has each thread of `job` repeat `step` on a state of its own, until that says `false`.
    ///
    /// `start` is told whether it is on the calling thread.
    pub(crate) fn share<T, E: Send>(
        job: &Job,
        start: impl Fn(bool) -> T + Sync,
        step: impl Fn(&mut T, &Self) -> Result<bool, E> + Sync,
    ) -> Result<(), E> {
        let (workers, began, mut lead) = (Self::default(), Instant::now(), start(true));
        while began.elapsed() < TIME_ALONE {
            if !step(&mut lead, &workers)? {
                return Ok(());
            }
        }
        let work = |state: &mut T| {
            while !workers.is_dismissed() && step(state, &workers)? {}
            Ok(())
        };
        workers.run(job.threads() - 1, || work(&mut lead), || work(&mut start(false)))
    }

    /// Repeats `stage` until it gives `None`, with helpers only while they are measured to pay.
    ///
    /// Threads that wait for each other lose to a single one when each step needs the one before,
    /// or when other programs hold the cores. `stage` is told how many helpers to use and for about
    /// how long, and gives the steps that it got done.
    pub(crate) fn while_they_pay<E>(
        job: &Job,
        stage: &dyn Fn(usize, Duration) -> Result<Option<usize>, E>,
    ) -> Result<(), E> {
        let helpers = job.threads() - 1;
        let timed = |helpers: usize, time: Duration| -> Result<Option<(Duration, f64)>, E> {
            let began = Instant::now();
            Ok(stage(helpers, time)?.map(|steps| (began.elapsed(), steps as f64)))
        };
        let first = if helpers == 0 { Duration::MAX } else { TIME_ALONE };
        let Some(mut before) = timed(0, first)? else { return Ok(()) };
        let (mut trial, mut pause) = (FIRST_TRIAL, Duration::ZERO);
        loop {
            // A trial spans several steps, however slow they are.
            let Some((took, steps)) = timed(helpers, trial.max(4 * before.0))? else { break };
            let Some(after) = timed(0, TIME_ALONE)? else { break };
            // Steps may be getting slower or faster, so the helpers must lose to both neighbors.
            let alone = |(time, done): (Duration, f64)| time.mul_f64(steps / done.max(1.0));
            let lost = took.saturating_sub(alone(before).max(alone(after)));
            before = after;
            if lost.is_zero() {
                (trial, pause) = (LONGEST_TRIAL.min(4 * trial), Duration::ZERO);
                continue;
            }
            (trial, pause) = (FIRST_TRIAL, (2 * pause).max(PAUSE_PER_LOSS * lost));
            if timed(0, pause)?.is_none() {
                break;
            }
        }
        Ok(())
    }

    /// Runs `lead` here and `help` on `helpers` new threads. The first failure is the result.
    pub(crate) fn run<E: Send>(
        &self,
        helpers: usize,
        lead: impl FnOnce() -> Result<(), E>,
        help: impl Fn() -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let (failure, mut lead) = (Mutex::new(None), Some(lead));
        let note = |result: Result<(), E>| {
            if let Err(error) = result {
                failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
                self.dismiss();
            }
        };
        self.spawn(helpers, &mut || note(lead.take().map_or(Ok(()), |it| it())), &|| note(help()));
        failure.into_inner().unwrap_or_else(PoisonError::into_inner).map_or(Ok(()), Err)
    }

    /// Not generic, so that it is not compiled again for every game.
    fn spawn(&self, helpers: usize, lead: &mut dyn FnMut(), help: &(dyn Fn() + Sync)) {
        /// Dismisses the workers even if a game's code panics, so that no thread waits for ever.
        struct DismissOnDrop<'a>(&'a Workers);

        impl Drop for DismissOnDrop<'_> {
            fn drop(&mut self) {
                self.0.dismiss();
            }
        }

        let helper = || {
            let guard = DismissOnDrop(self);
            help();
            std::mem::forget(guard);
        };
        thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, helper).ok();
            let helpers: Vec<_> = (0..helpers).map_while(spawn).collect();
            let guard = DismissOnDrop(self);
            lead();
            drop(guard);
            helpers
                .into_iter()
                .for_each(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic)));
        });
    }
}
