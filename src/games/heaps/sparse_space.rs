//! The values of a take-and-break game by the sparse-space method (Berlekamp, Conway and Guy).
//!
//! In many games nearly all heaps have a *common* value, one with an odd number of bits under some
//! mask. Two common values nim-sum to a rare one, so the common options of a heap all come from the
//! few rare heaps. It remains to find each lower rare value among the options, and that usually
//! takes only a few of them. The mask affects the speed and never the result.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x32};

use super::breaking::Breaking;
use super::sequence::{Period, Recurrence, stored};
use crate::{Error, Job, Reservation};

/// How many breaks are marked at a time.
const BLOCK: usize = 256;
/// With this few values missing, a vector search for each beats marking.
const FEW: usize = 24;

/// With a place for every value, marking one needs no bounds check.
type Seen = [bool; 1 << 16];

/// Which heaps count as common.
#[derive(Clone, Copy, Default)]
struct Split {
    mask: usize,
    /// If set, the class flips with the parity of the heap plus this offset.
    parity: Option<usize>,
}

impl Split {
    #[inline(always)]
    fn is_common(self, value: usize, heap: usize) -> bool {
        ((value & self.mask).count_ones() as usize + self.parity.map_or(0, |offset| heap + offset))
            % 2
            == 1
    }
}

pub(super) struct SparseSpace {
    rules: Breaking,
    /// `None` while too many heaps are rare for the method to pay.
    split: Option<Split>,
    /// The rare heaps in ascending order, with their values.
    rare: Vec<(u32, u16)>,
    next_review: usize,
    /// A power of two above every value so far.
    width: usize,
    /// Which values the present heap's options have.
    seen: Box<Seen>,
}

impl SparseSpace {
    pub(super) fn new(rules: Breaking) -> Self {
        let seen = vec![false; 1 << 16].try_into().expect("the length is right");
        Self { rules, split: None, rare: Vec::new(), next_review: 64, width: 2, seen }
    }

    #[inline(always)]
    fn extend_with<S: Simd>(
        &mut self,
        simd: S,
        values: &mut Vec<u16>,
        len: usize,
        memory: &mut Reservation,
        job: &Job,
    ) -> Result<(), Error> {
        for heap in values.len()..len {
            job.check()?;
            if heap >= self.next_review {
                self.review(values, memory, job)?;
            }
            let value = self.next_value(simd, values);
            if value == self.width {
                // The review's table has two counters for each value.
                memory.grow(2 * value * size_of::<i64>())?;
                self.width *= 2;
            }
            if self.split.is_some_and(|split| !split.is_common(value, heap)) {
                memory.push(&mut self.rare, (stored(heap)?, stored(value)?))?;
            }
            values.push(stored(value)?);
        }
        Ok(())
    }

    /// Chooses the split with the fewest rare heaps.
    fn review(&mut self, values: &[u16], memory: &mut Reservation, job: &Job) -> Result<(), Error> {
        // The parity of the heap can join in only if every break takes the same parity of stones.
        let mut taken =
            (0..).zip(&self.rules.digits).filter(|&(_, digit)| digit & 4 != 0).map(|(n, _)| n % 2);
        let offset = taken.next().filter(|&first| taken.all(|other| other == first));

        // The Walsh-Hadamard transform gives the rare less the common heaps, for all masks at once.
        let mut surplus = vec![0i64; 2 * self.width];
        for (heap, &value) in values.iter().enumerate() {
            surplus[(value as usize) << 1 | offset.map_or(0, |offset| (heap + offset) % 2)] += 1;
        }
        for half in (0..surplus.len().ilog2()).map(|level| 1 << level) {
            for block in surplus.chunks_mut(2 * half) {
                let (low, high) = block.split_at_mut(half);
                low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
        let best = (0..surplus.len()).min_by_key(|&mask| surplus[mask]).unwrap_or(0);
        let split = Split { mask: best >> 1, parity: offset.filter(|_| best & 1 == 1) };

        self.split = None;
        self.rare.clear();
        if -2 * surplus[best] > values.len() as i64 {
            for (heap, &value) in values.iter().enumerate().skip(1) {
                if heap % (1 << 16) == 0 {
                    job.check()?;
                }
                if !split.is_common(value as usize, heap) {
                    memory.push(&mut self.rare, (stored(heap)?, value))?;
                }
            }
            self.split = Some(split);
        }
        self.next_review = values.len() + values.len() / 2;
        Ok(())
    }

    /// The value of the heap after those in `values`.
    #[inline(always)]
    fn next_value<S: Simd>(&mut self, simd: S, values: &[u16]) -> usize {
        let Self { rules, split, rare, width, seen, .. } = self;
        let (heap, width, seen) = (values.len(), *width, &mut **seen);
        let breaks = || {
            rules
                .broken_remainders(heap as u64)
                .map(|(total, most)| (total as usize, most as usize))
        };
        seen[..width].fill(false);
        rules
            .whole_remainders(heap as u64)
            .for_each(|left| seen[values[left as usize] as usize] = true);
        let Some(split) = *split else {
            breaks().for_each(|(total, most)| mark(seen, values, total, 1, most + 1));
            return seen[..width].iter().take_while(|&&seen| seen).count();
        };

        for (total, _) in breaks() {
            let usable = &rare[..rare.partition_point(|&(piece, _)| (piece as usize) < total)];
            let banned = if rules.unequal && total % 2 == 0 { total / 2 } else { 0 };
            let (before, after) =
                usable.split_at(usable.partition_point(|&(piece, _)| (piece as usize) < banned));
            let after = &after
                [after.first().map_or(0, |&(piece, _)| usize::from(piece as usize == banned))..];
            for pieces in [before, after] {
                for &(piece, value) in pieces {
                    seen[(value ^ values[total - piece as usize]) as usize] = true;
                }
            }
        }
        // No option has this common value, so the answer is this or a lower rare one.
        let is_free = |&value: &usize| !seen[value] && split.is_common(value, heap);
        let ceiling = (0..width).find(is_free).unwrap_or(width);

        let mut from = 1;
        while from <= heap / 2 && seen[..ceiling].iter().filter(|&&seen| !seen).count() > FEW {
            breaks().for_each(|(total, most)| {
                mark(seen, values, total, from, (from + BLOCK).min(most + 1))
            });
            from += BLOCK;
        }
        'values: for value in (0..ceiling).filter(|&value| !seen[value]) {
            for (total, most) in breaks() {
                if has_break(simd, pieces(values, total, from, most + 1), value as u16) {
                    continue 'values;
                }
            }
            return value;
        }
        ceiling
    }
}

/// The values of the two pieces of `total`, for a smaller piece in `from..to`. The second run is
/// to be read backwards.
#[inline(always)]
fn pieces(values: &[u16], total: usize, from: usize, to: usize) -> (&[u16], &[u16]) {
    if from < to { (&values[from..to], &values[total + 1 - to..=total - from]) } else { (&[], &[]) }
}

#[inline(always)]
fn mark(seen: &mut Seen, values: &[u16], total: usize, from: usize, to: usize) {
    let (smaller, larger) = pieces(values, total, from, to);
    smaller.iter().zip(larger.iter().rev()).for_each(|(a, b)| seen[(a ^ b) as usize] = true);
}

/// Whether the two pieces of some break nim-sum to `value`.
#[inline(always)]
fn has_break<S: Simd>(simd: S, (smaller, larger): (&[u16], &[u16]), value: u16) -> bool {
    let (small_blocks, small_rest) = smaller.as_chunks::<128>();
    let (large_rest, large_blocks) = larger.as_rchunks::<128>();
    let value_everywhere = u16x32::splat(simd, value);
    for (small, large) in small_blocks.iter().zip(large_blocks.iter().rev()) {
        let mut nearest = u16x32::splat(simd, u16::MAX);
        for (small, large) in small.as_chunks().0.iter().zip(large.as_chunks().0.iter().rev()) {
            let sums =
                u16x32::load_array_ref(simd, small) ^ u16x32::load_array_ref(simd, large).reverse();
            nearest = nearest.min(sums ^ value_everywhere);
        }
        if nearest.simd_eq(u16x32::splat(simd, 0)).any_true() {
            return true;
        }
    }
    small_rest.iter().zip(large_rest.iter().rev()).any(|(a, b)| a ^ b == value)
}

impl Recurrence for SparseSpace {
    type Value = u16;

    fn extend(
        &mut self,
        values: &mut Vec<u16>,
        len: usize,
        memory: &mut Reservation,
        job: &Job,
    ) -> Result<(), Error> {
        dispatch!(Level::new(), simd => self.extend_with(simd, values, len, memory, job))
    }

    /// Guy and Smith's theorem. It needs both pieces of a break to be real heaps, hence the 1, and
    /// it says nothing where equal pieces are banned.
    fn values_to_prove(&self, Period { preperiod, period }: Period) -> Option<u64> {
        let most_taken = self.rules.digits.len() as u64 - 1;
        (!self.rules.unequal).then_some(2 * (preperiod.max(1) + period) + most_taken)
    }
}
