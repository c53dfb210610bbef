//! One pass over all chunks, on as many threads as pay.
//!
//! Threads take chunks in the order of the schedule, and wait only when they need a list that
//! another is still making. Each list is the same whoever makes it.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::Sweep;
use super::chunks::Layout;
use super::leaves::Leaves;
use super::losses::Losses;
use super::worker::Worker;
use crate::control::{Backoff, Crew};
use crate::{Error, Job};

/// With fewer chunks than this for each, threads mostly wait for one another.
const CHUNKS_PER_THREAD: usize = 16;

/// What passes share and a finished sweep no longer needs.
pub(super) struct Workshop {
    leaves: Leaves,
    workers: Mutex<Vec<Worker>>,
    threads: usize,
}

impl Workshop {
    pub(super) fn new(sweep: &Sweep, job: &Job) -> Result<Self, Error> {
        let useful = sweep.chunks.all.len() / CHUNKS_PER_THREAD;
        let alone = useful < 2 || sweep.chunks.layout == Layout::ByFirstRow;
        let threads = if alone { 1 } else { job.threads().min(useful) };
        let leaves = Leaves::new(&sweep.ranking, job)?;
        let held = job.stats().memory;
        let mut workers = vec![Worker::new(sweep, job)?];
        // The lists come first: further threads start only if they leave most of the memory free.
        let each = job.stats().memory.saturating_sub(held);
        while workers.len() < threads && job.admit(4 * workers.len() as u64, each).is_ok() {
            workers.push(Worker::new(sweep, job)?);
        }
        Ok(Self { leaves, threads: workers.len(), workers: Mutex::new(workers) })
    }
}

pub(super) struct Pass<'a> {
    pub(super) sweep: &'a Sweep,
    pub(super) leaves: &'a Leaves,
    /// The Grundy value whose positions this pass finds.
    pub(super) value: usize,
    pub(super) job: &'a Job,
    crew: Crew,
    next: AtomicUsize,
}

impl<'a> Pass<'a> {
    /// Makes the missing lists of `value`. The calling thread calls `after_chunk` between its own.
    pub(super) fn run(
        sweep: &'a Sweep,
        workshop: &'a Workshop,
        value: usize,
        job: &'a Job,
        after_chunk: &mut dyn FnMut(&Sweep) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (leaves, chunks) = (&workshop.leaves, &sweep.chunks.all);
        let pass = Self { sweep, leaves, value, job, crew: Crew::default(), next: 0.into() };
        let missing = chunks.iter().zip(&sweep.lists[value]).filter(|(_, list)| list.get().is_none());
        job.expect_positions(missing.map(|(chunk, _)| chunk.len as u64).sum());
        let lead = || {
            pass.work(workshop, after_chunk)?;
            (0..chunks.len()).try_for_each(|index| pass.wait_for(index).map(drop))
        };
        pass.crew.run(workshop.threads - 1, lead, || pass.work(workshop, &mut |_| Ok(())))
    }

    fn work(
        &self,
        workshop: &Workshop,
        after_chunk: &mut dyn FnMut(&Sweep) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let workers = || workshop.workers.lock().unwrap_or_else(PoisonError::into_inner);
        let mut worker = workers().pop().expect("there is a worker for each thread");
        let Sweep { chunks, lists, .. } = self.sweep;
        while let Some(&index) = chunks.schedule.get(self.next.fetch_add(1, Relaxed)) {
            if lists[self.value][index].get().is_some() {
                continue;
            }
            let Some(losses) = worker.solve(self, index)? else { break };
            lists[self.value][index].get_or_init(|| losses);
            self.job.add_positions(chunks.all[index].len as u64);
            if self.crew.is_dismissed() {
                break;
            }
            after_chunk(self.sweep)?;
        }
        workers().push(worker);
        Ok(())
    }

    /// The list of an earlier chunk, or `None` if the thread making it has failed.
    pub(super) fn wait_for(&self, index: usize) -> Result<Option<&'a Losses>, Error> {
        let mut backoff = Backoff::default();
        loop {
            let list = self.sweep.lists[self.value][index].get();
            if list.is_some() || self.crew.is_dismissed() {
                return Ok(list);
            }
            self.job.check()?;
            backoff.wait();
        }
    }
}
