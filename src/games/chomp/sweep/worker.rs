//! Solving one chunk: gather the wins it inherits from earlier chunks, then run the kernel.

use std::sync::PoisonError;

use fearless_simd::{Simd, dispatch};

use super::Sweep;
use super::bits;
use super::chunks::{Chunk, Layout};
use super::kernel::{Kernel, Level};
use super::leaves::Leaves;
use super::losses::{Losses, Marker};
use crate::control::{Job, Reservation};
use crate::error::Error;
use crate::values::Play;

/// Lists are marked into this many bits at a time, which stay in the cache.
const WINDOW: usize = 1 << 17;

struct Task<'a> {
    sweep: &'a Sweep,
    value: usize,
    chunk: Chunk,
    job: &'a Job,
}

impl Task<'_> {
    /// Adds the chunk's list from the pass before to its positions of lower value.
    #[inline(always)]
    fn record_previous_pass(&self, index: usize) -> Result<(), Error> {
        let Self { sweep, value, chunk, job } = *self;
        let Some(previous) = value.checked_sub(1) else { return Ok(()) };
        let mut valued = sweep.valued[index].lock().unwrap_or_else(PoisonError::into_inner);
        let mut marker = [Marker::new(sweep.list(previous, index), 0, chunk.len, &mut valued)];
        mark(&mut marker, chunk.len, &mut valued, job)
    }

    /// Whether biting off a fixed row and all above it leaves a loss, so that the whole chunk wins.
    ///
    /// About a quarter of a square box stands on two rows that differ by one, and is skipped so.
    fn has_losing_base(&self) -> bool {
        let Sweep { ranking, chunks, .. } = self.sweep;
        let fixed = self.chunk.fixed_rows(ranking);
        let is_loss = |(source, rank)| self.sweep.list(self.value, source).contains(rank);
        chunks.sources(ranking, &fixed, 0).any(is_loss)
    }
}

/// One thread's buffers.
pub(super) struct Worker {
    won: Vec<u64>,
    levels: Vec<Level>,
    /// For [`Layout::ByFirstRow`]: the wins that the chunk `carried_from` inherited.
    carried: Vec<u64>,
    carried_from: Option<(usize, usize)>,
    losses: Vec<usize>,
    steps: Vec<u16>,
    memory: Reservation,
}

impl Worker {
    pub(super) fn new(sweep: &Sweep, job: &Job) -> Result<Self, Error> {
        let Sweep { ranking, chunks, .. } = sweep;
        let mut memory = job.reservation();
        let mut bounds = vec![None; ranking.rows() + 1];
        for Chunk { block, .. } in &chunks.all {
            bounds[block.rows] = bounds[block.rows].max(Some(block.bound));
        }
        let longest = chunks.all.iter().map(|chunk| chunk.len).max().unwrap_or(0);
        let carried = if chunks.layout == Layout::ByFirstRow { longest } else { 0 };
        let mut lengths = vec![0; bounds.len()];
        for rows in (2..bounds.len()).rev() {
            lengths[rows] = bounds[rows].map_or(0, |bound| ranking.size(rows - 1, bound) as usize);
            bounds[rows - 1] = bounds[rows - 1].max(bounds[rows]);
        }
        job.admit(lengths.iter().chain([&longest, &carried]).map(|&len| len as u64 / 8).sum(), 1)?;

        let mut bitmap = |len| {
            let mut words = Vec::new();
            job.resize(&mut words, bits::words_for(len), 0, &mut memory).map(|()| words)
        };
        let (won, carried) = (bitmap(longest)?, bitmap(carried)?);
        let levels = lengths.into_iter().map(|len| bitmap(len).map(Level::new));
        let levels = levels.collect::<Result<_, _>>()?;
        Ok(Self { won, levels, carried, carried_from: None, losses: vec![], steps: vec![], memory })
    }

    /// The positions of Grundy value `value` in the chunk `index`, whose sources are all listed.
    pub(super) fn solve(
        &mut self,
        sweep: &Sweep,
        leaves: &Leaves,
        value: usize,
        index: usize,
        job: &Job,
    ) -> Result<Losses, Error> {
        let task = Task { sweep, value, chunk: sweep.chunks.all[index], job };
        let (ranking, Chunk { block, len, .. }) = (&sweep.ranking, task.chunk);
        let level = fearless_simd::Level::new();
        dispatch!(level, _simd => task.record_previous_pass(index))?;
        if task.has_losing_base() {
            return Losses::encode(&[], len, &mut self.steps, &mut self.memory, job);
        }
        dispatch!(level, simd => self.gather_wins(simd, &task, index))?;
        let Self { won, levels, losses, steps, memory, .. } = self;
        let found = dispatch!(level, simd => {
            Kernel { simd, ranking, leaves, won, levels, losses, found: 0, memory, job }.solve(block)
        })?;
        dispatch!(level, _simd => Losses::encode(&losses[..found], len, steps, memory, job))
    }

    #[inline(always)]
    fn gather_wins<S: Simd>(
        &mut self,
        simd: S,
        task: &Task<'_>,
        index: usize,
    ) -> Result<(), Error> {
        let Task { sweep, value, chunk, job } = *task;
        if sweep.chunks.layout == Layout::ByFirstRow {
            let follows = index > 0 && self.carried_from.take() == Some((value, index - 1));
            inherit(simd, task, if follows { index - 1 } else { 0 }, &mut self.carried)?;
            self.carried_from = Some((value, index));
            bits::copy(&mut self.won, &self.carried, chunk.len, job)?;
        } else {
            inherit(simd, task, 0, &mut self.won)?;
        }

        // The losses of pass g, with every position of lower value as a win, have value g.
        if value > 0 {
            let valued = sweep.valued[index].lock().unwrap_or_else(PoisonError::into_inner);
            bits::or_into(simd, &mut self.won, 0, &valued, chunk.len, job)?;
        }
        // Rank 0 has the poison eaten, so it is no position. Rank 1, the lone poison, has no move.
        let marked = if sweep.play == Play::Misere && value == 0 { 2 } else { 1 };
        for rank in (chunk.start..marked).take(chunk.len) {
            bits::set(&mut self.won, (rank - chunk.start) as usize);
        }
        Ok(())
    }
}

/// Fills `won` with the shapes of the chunk that win by a bite in one of its fixed rows.
///
/// Bites that keep fewer than `least_kept` cells of their row are taken to be in `won` already.
#[inline(always)]
fn inherit<S: Simd>(
    simd: S,
    task: &Task<'_>,
    least_kept: usize,
    won: &mut [u64],
) -> Result<(), Error> {
    let Task { sweep: sweep @ Sweep { ranking, chunks, .. }, value, chunk, job } = *task;
    let (block, fixed) = (chunk.block, chunk.fixed_rows(ranking));
    let longest = fixed.first().map_or(0, |&length| length);
    if least_kept == 0 {
        won[0] = 0;
    }
    let mut markers = Vec::new();
    for bound in least_kept.min(block.bound)..=block.bound {
        // A bite that keeps fewer cells than the block's bound clamps the block as well.
        let keeping =
            if bound < block.bound { bound..bound + 1 } else { bound.max(least_kept)..longest };
        let len = ranking.size(block.rows, bound) as usize;
        markers.clear();
        for (source, origin) in keeping.flat_map(|kept| chunks.sources(ranking, &fixed, kept)) {
            markers.push(Marker::new(sweep.list(value, source), origin, len, won));
        }
        mark(&mut markers, len, won, job)?;
        if bound < block.bound {
            bits::grow(simd, won, ranking, block.rows, bound, job)?;
        }
    }
    Ok(())
}

#[inline(always)]
fn mark(markers: &mut [Marker<'_>], len: usize, bits: &mut [u64], job: &Job) -> Result<(), Error> {
    for start in (0..len).step_by(WINDOW) {
        if start > 0 {
            job.check()?;
        }
        for marker in &mut *markers {
            marker.mark_until(len.min(start + WINDOW), bits);
        }
    }
    Ok(())
}
