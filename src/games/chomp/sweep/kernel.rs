//! Finding the losses of one block, given the wins that bites in earlier rows provide.
//!
//! The block is taken in sub-blocks, by the length of its first row, with a shadow of the shapes
//! that win by shortening that row. A sub-block starts from its inherited wins and the shadow, its
//! losses join the shadow, and the shadow grows to fit the next sub-block.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::bits::{self, LANES, VECTOR_BITS, framed};
use super::leaves::{LEAF_BITS, Leaves, Pair};
use super::ranking::{Block, Ranking};
use crate::control::{Job, Reservation};
use crate::error::Error;

const STEPS_BETWEEN_CHECKS: u32 = 1 << 12;

/// The progress through one block. There is one for each number of rows, in place of recursion.
#[derive(Default)]
pub(super) struct Level {
    shadow: Vec<u64>,
    bound: usize,
    /// The first row's length in the current sub-block.
    length: usize,
    /// The rank at which that sub-block starts.
    at: usize,
    /// The index of its first loss.
    first_loss: usize,
}

impl Level {
    pub(super) fn new(shadow: Vec<u64>) -> Self {
        Self { shadow, ..Self::default() }
    }
}

pub(super) struct Kernel<'a, S> {
    pub(super) simd: S,
    pub(super) ranking: &'a Ranking,
    pub(super) leaves: &'a Leaves,
    /// The inherited wins. Shadows are ORed in as the work goes on.
    pub(super) won: &'a mut [u64],
    pub(super) levels: &'a mut [Level],
    /// Its first `found` entries are the losses so far, and the rest is room for more.
    pub(super) losses: &'a mut Vec<usize>,
    pub(super) found: usize,
    pub(super) memory: &'a mut Reservation,
    pub(super) job: &'a Job,
}

impl<S: Simd> Kernel<'_, S> {
    /// Adds the ranks of the losses of `whole` to `losses`, in order, and returns the new number.
    ///
    /// With `from`, it solves only the sub-blocks from that length on, and `won` and the ranks start
    /// there. The call before must have solved the shorter ones in the same way.
    #[inline(always)]
    pub(super) fn solve(mut self, whole: Block, from: Option<usize>) -> Result<usize, Error> {
        let (simd, ranking, job) = (self.simd, self.ranking, self.job);
        self.make_room_for_a_leaf()?;
        if let Some(length) = from {
            self.enter_at(whole, length);
        } else if framed!(simd, self.solve_directly(whole, 0, None)) {
            return Ok(self.found);
        } else {
            framed!(simd, self.enter(whole, 0));
        }
        let (mut rows, mut steps) = (whole.rows, 0u32);
        loop {
            let level = &mut self.levels[rows];
            if level.length == level.bound {
                if rows == whole.rows {
                    return Ok(self.found);
                }
                rows += 1;
                self.shade_sub_block(rows, from.is_some() && rows == whole.rows);
                continue;
            }
            steps = steps.wrapping_add(1);
            if steps.is_multiple_of(STEPS_BETWEEN_CHECKS) {
                job.check()?;
            }

            bits::grow(simd, &mut level.shadow, ranking, rows - 1, level.length, job)?;
            level.at = level.at.wrapping_add(ranking.size(rows - 1, level.length) as usize);
            level.length += 1;
            level.first_loss = self.found;

            let (block, at) = (ranking.block(rows - 1, level.length), level.at);
            self.make_room_for_a_leaf()?;
            if !framed!(simd, self.solve_directly(block, at, Some(rows))) {
                let len = ranking.size(block.rows, block.bound) as usize;
                bits::clear_after(&mut self.levels[rows].shadow, len);
                bits::or_into(simd, self.won, at, &self.levels[rows].shadow, len, job)?;
                framed!(simd, self.enter(block, at));
                rows -= 1;
            }
        }
    }

    /// Adds the losses of the sub-block just finished to the shadow, if another may follow it.
    #[inline(always)]
    fn shade_sub_block(&mut self, rows: usize, goes_on: bool) {
        let level = &mut self.levels[rows];
        if goes_on || level.length < level.bound {
            for &rank in &self.losses[level.first_loss..self.found] {
                bits::set(&mut level.shadow, rank - level.at);
            }
        }
    }

    #[inline(always)]
    fn make_room_for_a_leaf(&mut self) -> Result<(), Error> {
        if self.found + LEAF_BITS > self.losses.len() {
            self.job.resize(self.losses, self.found + 2 * LEAF_BITS, 0, self.memory)?;
        }
        Ok(())
    }

    /// The inherited wins from rank `at + offset` on, with the shadow of level `shadow` over them.
    #[inline(always)]
    fn wins(&self, at: usize, offset: usize, shadow: Option<usize>) -> u64x8<S> {
        let won = bits::vector_at(self.simd, self.won, at + offset);
        match shadow {
            Some(rows) => won | bits::load(self.simd, &self.levels[rows].shadow, offset / 64),
            None => won,
        }
    }

    /// Solves a block that needs no sub-blocks, or returns `false`. Its losses join the shadow.
    #[inline(always)]
    fn solve_directly(&mut self, block: Block, at: usize, shadow: Option<usize>) -> bool {
        let leaf = &self.leaves.by_rows[block.rows];
        if block.rows <= 1 || block.bound <= 1 {
            // A single row or column is a Nim heap: its first open shape is its only loss.
            let len = self.ranking.size(block.rows, block.bound) as usize;
            for offset in (0..len).step_by(VECTOR_BITS) {
                if let Some(open) = bits::first_open(self.simd, self.wins(at, offset, shadow)) {
                    let rank = offset + open;
                    if rank < len {
                        self.losses[self.found] = at + rank;
                        self.found += 1;
                        if let Some(rows) = shadow {
                            bits::set(&mut self.levels[rows].shadow, rank);
                        }
                    }
                    break;
                }
            }
        } else if block.bound <= leaf.bound {
            let wins = [self.wins(at, 0, shadow), self.wins(at, VECTOR_BITS, shadow)];
            let (losses, found) = (&mut self.losses[..], &mut self.found);
            let mut shadow = shadow.map(|rows| &mut self.levels[rows].shadow[..]);
            leaf.solve(
                self.simd,
                block.bound,
                wins,
                #[inline(always)]
                |rank, _| {
                    losses[*found] = at + rank;
                    *found += 1;
                    if let Some(shadow) = &mut shadow {
                        bits::set(shadow, rank);
                    }
                },
            );
        } else {
            return false;
        }
        true
    }

    /// Starts on a block at the sub-block of `length`, which is to lie at rank 0.
    #[inline(always)]
    fn enter_at(&mut self, block: Block, length: usize) {
        let level = &mut self.levels[block.rows];
        (level.bound, level.length, level.at) = (block.bound, length.saturating_sub(1), 0);
        if length > 0 {
            level.at = (self.ranking.size(block.rows - 1, length - 1) as usize).wrapping_neg();
        } else {
            // The first sub-block is a single shape.
            level.shadow[0] = !self.won[0] & 1;
            self.losses[self.found] = 0;
            self.found += level.shadow[0] as usize;
        }
    }

    /// Starts on a block. Its many tiny first sub-blocks make up one leaf, and are solved as such.
    #[inline(always)]
    fn enter(&mut self, block: Block, at: usize) {
        let (simd, leaf) = (self.simd, &self.leaves.by_rows[block.rows]);
        let last_start = self.ranking.before(block.rows, leaf.bound) as usize;
        let found_before = self.found;
        let mut padded = [0; 4 * LANES + 1];
        let mut shaded: Pair<S> = [u64x8::splat(simd, 0); 2];
        if leaf.bound > 0 {
            let wins = [self.wins(at, 0, None), self.wins(at, VECTOR_BITS, None)];
            let (losses, found) = (&mut self.losses[..], &mut self.found);
            leaf.solve(
                simd,
                leaf.bound,
                wins,
                #[inline(always)]
                |rank, parents| {
                    losses[*found] = at + rank;
                    *found += 1;
                    // The last sub-block's shadow: its own losses, and the parents of earlier ones.
                    let keep = u64x8::splat(simd, u64::from(rank < last_start).wrapping_neg());
                    shaded = [shaded[0] | (parents[0] & keep), shaded[1] | (parents[1] & keep)];
                    bits::set(&mut padded, rank);
                },
            );
        } else if self.won[at / 64] >> (at % 64) & 1 == 0 {
            self.losses[self.found] = at;
            self.found += 1;
        }

        // Every other shape of the block can move to its first, so a loss there is the only one.
        if self.found > found_before && self.losses[found_before] == at {
            let level = &mut self.levels[block.rows];
            (level.bound, level.length) = (block.bound, block.bound);
            return;
        }

        bits::store(shaded[0] | bits::load(simd, &padded, 0), &mut padded, 0);
        bits::store(shaded[1] | bits::load(simd, &padded, LANES), &mut padded, LANES);
        let level = &mut self.levels[block.rows];
        bits::store(bits::vector_at(simd, &padded, last_start), &mut level.shadow, 0);
        bits::store(
            bits::vector_at(simd, &padded, last_start + VECTOR_BITS),
            &mut level.shadow,
            LANES,
        );
        (level.bound, level.length) = (block.bound, leaf.bound);
        level.at = at + last_start;
    }
}
