//! Running passes over the chunks of [`Layout::AtMost`](super::Layout), on as many threads as pay.
//!
//! A thread takes the first chunk of the schedule whose sources are all listed. If the present pass
//! has none, it looks in the next pass. Each list is the same whoever makes it.

use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crossbeam_utils::Backoff;

use super::Sweep;
use super::worker_pool::WorkerPool;
use crate::control::{Job, Workers};
use crate::error::Error;

/// How far one pass has got.
struct Pass {
    value: usize,
    /// By place in the schedule.
    claimed: Vec<AtomicBool>,
    /// Every earlier place is claimed.
    first_free: AtomicUsize,
    missing: AtomicUsize,
}

pub(super) struct Passes<'a> {
    sweep: &'a Sweep,
    pool: &'a WorkerPool,
    job: &'a Job,
    passes: Vec<Pass>,
    threads: Workers,
}

impl<'a> Passes<'a> {
    pub(super) fn new(
        sweep: &'a Sweep,
        pool: &'a WorkerPool,
        values: Range<usize>,
        job: &'a Job,
    ) -> Self {
        let pass = |value: usize| {
            let listed = sweep.chunks.schedule.iter().map(|&index| sweep.has_list(value, index));
            let missing = listed.clone().filter(|listed| !listed).count().into();
            Pass {
                value,
                claimed: listed.map(AtomicBool::new).collect(),
                first_free: 0.into(),
                missing,
            }
        };
        Self { sweep, pool, job, passes: values.map(pass).collect(), threads: Workers::default() }
    }

    /// Runs until the passes are finished, or `after_pass` says that a finished one is enough.
    /// Only the calling thread calls the closures.
    pub(super) fn run(
        &self,
        after_chunk: &mut dyn FnMut() -> Result<(), Error>,
        after_pass: &mut dyn FnMut(usize) -> bool,
    ) -> Result<(), Error> {
        let mut unfinished = self.passes.iter().peekable();
        let lead = || {
            self.work(&mut || {
                after_chunk()?;
                while let Some(pass) = unfinished.next_if(|pass| pass.missing.load(Acquire) == 0) {
                    if after_pass(pass.value) {
                        return Ok(true);
                    }
                }
                Ok(unfinished.peek().is_none())
            })
        };
        self.threads.run(self.pool.threads() - 1, lead, || self.work(&mut || Ok(false)))
    }

    fn work(&self, is_done: &mut dyn FnMut() -> Result<bool, Error>) -> Result<(), Error> {
        let Self { sweep, pool, job, .. } = *self;
        pool.with_worker(|worker| {
            let backoff = Backoff::new();
            while !self.threads.is_dismissed() && !is_done()? {
                job.check()?;
                let Some((pass, index)) =
                    self.passes.iter().find_map(|pass| Some((pass, self.claim(pass)?)))
                else {
                    backoff.snooze();
                    continue;
                };
                let losses = worker.solve(&sweep.task(pass.value, index, job), pool.leaves())?;
                sweep.lists[pass.value][index].get_or_init(|| losses);
                pass.missing.fetch_sub(1, AcqRel);
                job.add_positions(sweep.chunks.all[index].len as u64);
                backoff.reset();
            }
            Ok(())
        })
    }

    /// Takes a chunk of `pass` that is ready to be solved.
    fn claim(&self, pass: &Pass) -> Option<usize> {
        let (schedule, threads) = (&self.sweep.chunks.schedule, self.pool.threads());
        let is_free = |&place: &usize| !pass.claimed[place].load(Relaxed);
        let first =
            (pass.first_free.load(Relaxed)..schedule.len()).find(is_free).unwrap_or(schedule.len());
        pass.first_free.store(first, Relaxed);
        let mut candidates = (first..schedule.len()).filter(is_free).take(16 * threads);
        let place = candidates.find(|&place| {
            // One thread alone follows the schedule, so the next chunk is always ready.
            (threads == 1 || self.is_ready(pass.value, schedule[place]))
                && !pass.claimed[place].swap(true, Relaxed)
        })?;
        Some(schedule[place])
    }

    fn is_ready(&self, value: usize, index: usize) -> bool {
        let Sweep { ranking, chunks, .. } = self.sweep;
        if value > 0 && !self.sweep.has_list(value - 1, index) {
            return false;
        }
        let fixed = chunks.all[index].fixed_rows(ranking);
        // The smallest bites lead to the latest chunks, so a "no" comes soonest this way round.
        (0..fixed.first().map_or(0, |&longest| longest))
            .rev()
            .flat_map(|kept| chunks.sources(ranking, &fixed, kept))
            .all(|(source, _)| self.sweep.has_list(value, source))
    }
}
