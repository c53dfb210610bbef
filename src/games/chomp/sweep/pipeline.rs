//! Running passes over the chunks of [`Layout::ByFirstRow`](super::Layout), where each chunk needs
//! the one before.
//!
//! In a lone pass, threads take chunks in turn, and each keeps a band behind the one ahead. With
//! several passes, each thread takes a whole pass and keeps a chunk behind the pass before.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crossbeam_utils::CachePadded;

use super::Sweep;
use super::bands::Inheritance;
use super::worker::Worker;
use super::worker_pool::WorkerPool;
use crate::control::{Job, Workers};
use crate::error::Error;

pub(super) struct Pipeline<'a> {
    sweep: &'a Sweep,
    pool: &'a WorkerPool,
    job: &'a Job,
    threads: Workers,
}

impl<'a> Pipeline<'a> {
    pub(super) fn new(sweep: &'a Sweep, pool: &'a WorkerPool, job: &'a Job) -> Self {
        Self { sweep, pool, job, threads: Workers::default() }
    }

    /// Finishes the first pass. Only the calling thread calls `after_chunk`.
    pub(super) fn find_losses(
        &self,
        after_chunk: &mut dyn FnMut() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (inheritance, chunks) = (self.inheritance()?, self.sweep.chunk_count());
        let _memory =
            self.job.reserve(inheritance.bands.len() * size_of::<CachePadded<usize>>())?;
        // For each band, the chunk whose turn it is. The first is the first that reaches it.
        let turns: Vec<_> = (inheritance.bands.iter())
            .map(|band| CachePadded::new(AtomicUsize::new(band.lengths.start)))
            .collect();
        let next = AtomicUsize::new(0);
        let work = |after_chunk: &mut dyn FnMut() -> Result<(), Error>| {
            self.pool.with_worker(|worker| {
                loop {
                    let index = next.fetch_add(1, Relaxed);
                    let enter =
                        |place: usize| self.wait_until(|| turns[place].load(Acquire) == index);
                    let leave = |place: usize| turns[place].store(index + 1, Release);
                    if index >= chunks
                        || !self.solve(worker, &inheritance, 0, index, &enter, &leave)?
                    {
                        return Ok(());
                    }
                    after_chunk()?;
                }
            })
        };
        let lead = || {
            work(after_chunk)?;
            self.wait_for_pass(0)?;
            after_chunk()
        };
        self.threads.run(self.pool.threads() - 1, lead, || work(&mut || Ok(())))
    }

    /// Runs the passes of `values` until `after_pass`, on the calling thread, says that is enough.
    pub(super) fn run(
        &self,
        values: Range<usize>,
        after_pass: &mut dyn FnMut(usize) -> bool,
    ) -> Result<(), Error> {
        let next = AtomicUsize::new(values.start);
        let claim = || Some(next.fetch_add(1, Relaxed)).filter(|value| values.contains(value));
        let lead = || {
            let mut unreported = values.clone();
            loop {
                let own = claim();
                own.map_or(Ok(()), |value| self.run_pass(value))?;
                let finished = own.map_or(values.end, |value| value + 1) - unreported.start;
                for value in unreported.by_ref().take(finished) {
                    if !self.wait_for_pass(value)? || after_pass(value) {
                        return Ok(());
                    }
                }
                if own.is_none() {
                    return Ok(());
                }
            }
        };
        let help = || {
            let mut wanted = std::iter::from_fn(claim).take_while(|_| !self.threads.is_dismissed());
            wanted.try_for_each(|value| self.run_pass(value))
        };
        self.threads.run(self.pool.threads() - 1, lead, help)
    }

    fn run_pass(&self, value: usize) -> Result<(), Error> {
        let inheritance = self.inheritance()?;
        self.pool.with_worker(|worker| {
            for index in 0..self.sweep.chunk_count() {
                if !self.wait_until(|| value == 0 || self.sweep.has_list(value - 1, index))? {
                    break;
                }
                self.solve(worker, &inheritance, value, index, &|_| Ok(true), &|_| ())?;
            }
            Ok(())
        })
    }

    fn inheritance(&self) -> Result<Inheritance, Error> {
        Inheritance::new(&self.sweep.ranking, self.sweep.band_positions, self.job)
    }

    /// Takes a chunk through its bands and lists it. `false` if it was not let into one.
    ///
    /// A chunk that is listed already only hands its losses on.
    fn solve(
        &self,
        worker: &mut Worker,
        inheritance: &Inheritance,
        value: usize,
        index: usize,
        enter: &dyn Fn(usize) -> Result<bool, Error>,
        leave: &dyn Fn(usize),
    ) -> Result<bool, Error> {
        let Self { sweep, pool, job, .. } = *self;
        let (chunk, mut found) = (sweep.chunks.all[index], 0);
        let task = sweep.task(value, index, job);
        let listed = sweep.lists[value][index].get();
        if listed.is_none() {
            task.record_previous_pass()?;
        }
        let bands =
            inheritance.bands.iter().map_while(|band| band.within(chunk.block, &sweep.ranking));
        for (place, band) in bands.enumerate() {
            if !enter(place)? {
                return Ok(false);
            }
            found = worker.solve_band(
                &task,
                pool.leaves(),
                inheritance,
                (place, &band),
                listed,
                found,
            )?;
            leave(place);
        }
        if listed.is_none() {
            let losses = worker.encode(found, &task)?;
            sweep.lists[value][index].get_or_init(|| losses);
            job.add_positions(chunk.len as u64);
        }
        Ok(true)
    }

    fn wait_for_pass(&self, value: usize) -> Result<bool, Error> {
        for index in 0..self.sweep.chunk_count() {
            if !self.sweep.has_list(value, index)
                && !self.wait_until(|| self.sweep.has_list(value, index))?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `false` if the threads are dismissed first.
    fn wait_until(&self, is_ready: impl Fn() -> bool) -> Result<bool, Error> {
        self.job.check()?;
        Ok(!self.threads.is_dismissed() && self.threads.wait_until(self.job, is_ready)?)
    }
}
