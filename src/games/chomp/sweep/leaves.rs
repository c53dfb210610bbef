//! Small blocks, solved with a precomputed mask for each shape.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::bits::{self, LANES, VECTOR_BITS};
use super::ranking::Ranking;
use crate::{Error, Job, Reservation};

pub(super) const LEAF_BITS: usize = 2 * VECTOR_BITS;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Mask([u64; 2 * LANES]);

impl Mask {
    #[inline(always)]
    fn first_open(&self, word: usize) -> usize {
        64 * word + self.0[word].trailing_ones() as usize
    }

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
        let mut fetched = 0;
        let masks = &self.parents[..];
        loop {
            let open = bits::open_lanes(simd, low) | bits::open_lanes(simd, high) << LANES;
            if open == 0 {
                std::hint::black_box(fetched);
                return;
            }
            let mut words = Mask::default();
            bits::store(low, &mut words.0, 0);
            bits::store(high, &mut words.0, LANES);
            let rank = words.first_open(open.trailing_zeros() as usize % (2 * LANES));
            let parents = masks[rank].load(simd);
            // The next open word often holds the next loss. Reading its mask now hides a cache miss.
            let next =
                (open & (open - 1) | 1 << open.ilog2()).trailing_zeros() as usize % (2 * LANES);
            if let Some(Mask(likely)) = masks.get(words.first_open(next)) {
                fetched ^= likely[0] ^ likely[LANES];
            }
            (low, high) = (low | parents[0], high | parents[1]);
            lost(rank, parents);
        }
    }
}
