//! Solving one chunk: gather the wins it inherits from earlier chunks, then run the kernel.

use std::sync::PoisonError;

use fearless_simd::{Simd, dispatch};

use super::bits;
use super::chunks::{Chunk, Layout};
use super::kernel::{Kernel, Level};
use super::losses::Losses;
use super::pass::Pass;
use super::Sweep;
use crate::{Error, Job, Play, Reservation};

/// Lists are marked into this many bits at a time, which stay in the cache.
const WINDOW: usize = 1 << 21;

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

    /// The losses of the chunk `index`, or `None` if the pass was called off.
    pub(super) fn solve(&mut self, pass: &Pass<'_>, index: usize) -> Result<Option<Losses>, Error> {
        dispatch!(fearless_simd::Level::new(), simd => self.solve_with(simd, pass, index))
    }

    #[inline(always)]
    fn solve_with<S: Simd>(
        &mut self,
        simd: S,
        pass: &Pass<'_>,
        index: usize,
    ) -> Result<Option<Losses>, Error> {
        let Pass { sweep, leaves, value, job, .. } = *pass;
        let chunk = sweep.chunks.all[index];
        if sweep.chunks.layout == Layout::ByFirstRow {
            let follows = index > 0 && self.carried_from.take() == Some((value, index - 1));
            let least_kept = if follows { index - 1 } else { 0 };
            if !inherit(simd, pass, chunk, least_kept, &mut self.carried)? {
                return Ok(None);
            }
            self.carried_from = Some((value, index));
            bits::copy(&mut self.won, &self.carried, chunk.len, job)?;
        } else if !inherit(simd, pass, chunk, 0, &mut self.won)? {
            return Ok(None);
        }

        // The losses of pass g, with every position of lower value as a win, have value g.
        if let Some(previous) = value.checked_sub(1) {
            let mut valued = sweep.valued[index].lock().unwrap_or_else(PoisonError::into_inner);
            sweep.list(previous, index).mark(0..chunk.len, 0, &mut valued);
            bits::or_into(simd, &mut self.won, 0, &valued, chunk.len, job)?;
        }
        // Rank 0 has the poison eaten, so it is no position. Rank 1, the lone poison, has no move.
        let marked = if sweep.play == Play::Misere && value == 0 { 2 } else { 1 };
        for rank in (chunk.start..marked).take(chunk.len) {
            bits::set(&mut self.won, (rank - chunk.start) as usize);
        }

        let Self { won, levels, losses, steps, memory, .. } = self;
        losses.clear();
        let ranking = &sweep.ranking;
        let kernel = Kernel { simd, ranking, leaves, won, levels, losses, memory, job };
        simd.vectorize(
            #[inline(always)]
            || kernel.solve(chunk.block),
        )?;
        Losses::encode(losses, chunk.len, steps, memory, job).map(Some)
    }
}

/// Fills `won` with the shapes of `chunk` that win by a bite in one of its fixed rows.
///
/// Bites that keep fewer than `least_kept` cells of their row are taken to be in `won` already.
/// The result is `false` if the pass was called off.
#[inline(always)]
fn inherit<S: Simd>(
    simd: S,
    pass: &Pass<'_>,
    chunk: Chunk,
    least_kept: usize,
    won: &mut [u64],
) -> Result<bool, Error> {
    let (Sweep { ranking, chunks, .. }, job, block) = (pass.sweep, pass.job, chunk.block);
    let all_rows = ranking.rows();
    let fixed: Vec<_> = ranking.unrank(all_rows, chunk.start).take(all_rows - block.rows).collect();
    let longest = fixed.first().map_or(0, |&length| length);
    if least_kept == 0 {
        bits::end_at(won, 0);
    }
    let mut sources = Vec::new();
    for bound in least_kept.min(block.bound)..=block.bound {
        // A bite that keeps fewer cells than the block's bound clamps the block as well.
        let keeping = if bound < block.bound { bound..bound + 1 } else { bound.max(least_kept)..longest };
        sources.clear();
        for kept in keeping {
            for row in (0..fixed.len()).take_while(|&row| fixed[row] > kept) {
                let (index, origin) = chunks.locate(ranking.rank_bitten(all_rows, &fixed, row, kept));
                let Some(list) = pass.wait_for(index)? else { return Ok(false) };
                sources.push((list, origin));
            }
        }
        let len = ranking.size(block.rows, bound) as usize;
        for start in (0..len).step_by(WINDOW) {
            job.check()?;
            for &(list, origin) in &sources {
                list.mark(origin + start..origin + len.min(start + WINDOW), origin, won);
            }
        }
        if bound < block.bound {
            bits::grow(simd, won, ranking, block.rows, bound, job)?;
        }
    }
    Ok(true)
}
