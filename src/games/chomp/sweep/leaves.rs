//! Small blocks, solved with a precomputed mask for each shape.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::bits::{self, LANES, VECTOR_BITS};
use super::ranking::Ranking;
use crate::control::{Job, Reservation};
use crate::error::Error;

pub(super) const LEAF_BITS: usize = 2 * VECTOR_BITS;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Mask([u64; 2 * LANES]);

impl Mask {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Pair<S> {
        [bits::load(simd, &self.0, 0), bits::load(simd, &self.0, LANES)]
    }
}

/// A leaf's bits, in registers.
pub(super) type Pair<S> = [u64x8<S>; 2];

/// The masks for the blocks of one number of rows. Each such block is the start of the next.
#[derive(Default)]
pub(super) struct Leaf {
    /// The largest bound covered. It is zero if there are no masks.
    pub(super) bound: usize,
    /// For each shape: itself and the shapes that can move to it.
    parents: Vec<Mask>,
    /// For each bound: the bits past the end of its block.
    beyond: Vec<Mask>,
}

/// One [`Leaf`] for each number of rows.
pub(super) struct Leaves {
    pub(super) by_rows: Vec<Leaf>,
    _memory: Reservation,
}

impl Leaves {
    pub(super) fn new(ranking: &Ranking, job: &Job) -> Result<Self, Error> {
        // Masks cost more to make than they save on a small board.
        let most = (ranking.positions() / 256).min(LEAF_BITS as u64);
        let (mut by_rows, mut memory) = (Vec::new(), job.reservation());
        memory.make_room(&mut by_rows, ranking.rows() + 1)?;
        by_rows.push(Leaf::default());
        for rows in 1..=ranking.rows() {
            let fits = |&bound: &usize| rows > 1 && ranking.size(rows, bound) <= most;
            let mut leaf = Leaf::default();
            if let Some(bound) = (2..=ranking.longest(rows)).take_while(fits).last() {
                job.check()?;
                memory
                    .grow((ranking.size(rows, bound) as usize + bound + 1) * size_of::<Mask>())?;
                leaf = Leaf::new(ranking, rows, bound);
            }
            by_rows.push(leaf);
        }
        Ok(Self { by_rows, _memory: memory })
    }
}

impl Leaf {
    fn new(ranking: &Ranking, rows: usize, bound: usize) -> Self {
        let mut parents = vec![Mask::default(); ranking.size(rows, bound) as usize];
        let mut shape = Vec::with_capacity(rows);
        for rank in 0..parents.len() {
            shape.clear();
            shape.extend(ranking.unrank(rows, rank as u64).take_while(|&length| length > 0));
            bits::set(&mut parents[rank].0, rank);
            for kept in 0..shape.first().map_or(0, |&longest| longest) {
                // Moving the bite down a row clamps one row more.
                let mut child = rank as u64;
                for (row, &length) in shape.iter().enumerate().rev().filter(|row| *row.1 > kept) {
                    child -= ranking.before(rows - row, length) - ranking.before(rows - row, kept);
                    bits::set(&mut parents[child as usize].0, rank);
                }
            }
        }
        let beyond = |bound| {
            let len = ranking.size(rows, bound) as usize;
            let word = |index: usize| u64::MAX.unbounded_shl(len.saturating_sub(64 * index) as u32);
            Mask(std::array::from_fn(word))
        };
        Self { bound, parents, beyond: (0..=bound).map(beyond).collect() }
    }

    /// Calls `lost` with each loss of the block, in order, and with the shapes that it decides.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(
        &self,
        simd: S,
        bound: usize,
        won: Pair<S>,
        mut lost: impl FnMut(usize, Pair<S>),
    ) {
        let beyond = self.beyond[bound].load(simd);
        let (mut low, mut high) = (won[0] | beyond[0], won[1] | beyond[1]);
        while let Some(rank) = bits::first_open(simd, low) {
            let parents = self.parents[rank].load(simd);
            (low, high) = (low | parents[0], high | parents[1]);
            lost(rank, parents);
        }
        // Parents have higher ranks, so the low half of the later masks is empty.
        while let Some(offset) = bits::first_open(simd, high) {
            let parents = bits::load(simd, &self.parents[VECTOR_BITS + offset].0, LANES);
            high |= parents;
            lost(VECTOR_BITS + offset, [u64x8::splat(simd, 0), parents]);
        }
    }
}
