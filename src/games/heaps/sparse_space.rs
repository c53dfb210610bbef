//! The values of a take-and-break game by the sparse-space method (Berlekamp, Conway and Guy).
//!
//! In many games nearly all heaps have a *common* value, one with an odd number of bits under some
//! mask. Two common values nim-sum to a rare one, so the common options of a heap all come from the
//! few rare heaps. It remains to find each lower rare value among the options, and that usually
//! takes only a few of them. The mask affects the speed and never the result.

use fearless_simd::{Level, dispatch};

use super::breaking::Breaking;
use super::sequence::{Period, Recurrence, stored};
use crate::{Error, Job, Reservation};

/// How many breaks are marked at a time.
const BLOCK: usize = 256;
/// With this few values missing, a vector search for each beats marking.
const FEW: usize = 12;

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
        ((value & self.mask).count_ones() as usize + self.parity.map_or(0, |offset| heap + offset)) % 2 == 1
    }
}

pub(super) struct SparseSpace {
    rules: Breaking,
    /// `None` while too many heaps are rare for the method to pay.
    split: Option<Split>,
    /// The rare heaps in ascending order, with their values.
    rare: Vec<(usize, u32)>,
    next_review: usize,
    /// Which values the present heap's options have. A power of two above every value so far.
    seen: Vec<bool>,
}

impl SparseSpace {
    pub(super) fn new(rules: Breaking) -> Self {
        Self { rules, split: None, rare: Vec::new(), next_review: 64, seen: vec![false; 2] }
    }

    /// Chooses the split with the fewest rare heaps.
    fn review(&mut self, values: &[u32], memory: &mut Reservation, job: &Job) -> Result<(), Error> {
        // The parity of the heap can join in only if every break takes the same parity of stones.
        let mut taken = (0..).zip(&self.rules.digits).filter(|&(_, digit)| digit & 4 != 0).map(|(n, _)| n % 2);
        let offset = taken.next().filter(|&first| taken.all(|other| other == first));

        // The Walsh-Hadamard transform gives the rare less the common heaps, for all masks at once.
        let mut surplus = vec![0i64; 2 * self.seen.len()];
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
                    memory.push(&mut self.rare, (heap, value))?;
                }
            }
            self.split = Some(split);
        }
        self.next_review = values.len() + values.len() / 2;
        Ok(())
    }

    /// The value of the heap after those in `values`.
    #[inline(always)]
    fn next_value(&mut self, values: &[u32]) -> usize {
        let Self { rules, split, rare, seen, .. } = self;
        let (heap, seen) = (values.len(), &mut seen[..]);
        let breaks = || rules.broken_remainders(heap as u64).map(|(total, most)| (total as usize, most as usize));
        let first_unseen = |seen: &[bool]| seen.iter().take_while(|&&seen| seen).count();
        seen.fill(false);
        rules.whole_remainders(heap as u64).for_each(|left| seen[values[left as usize] as usize] = true);
        let Some(split) = *split else {
            breaks().for_each(|(total, most)| mark(seen, values, total, 1, most + 1));
            return first_unseen(seen);
        };

        for (total, _) in breaks() {
            let usable = &rare[..rare.partition_point(|&(piece, _)| piece < total)];
            let banned = if rules.unequal && total % 2 == 0 { total / 2 } else { 0 };
            let (before, after) = usable.split_at(usable.partition_point(|&(piece, _)| piece < banned));
            let after = &after[after.first().map_or(0, |&(piece, _)| usize::from(piece == banned))..];
            for pieces in [before, after] {
                for &(piece, value) in pieces {
                    seen[(value ^ values[total - piece]) as usize] = true;
                }
            }
        }
        // No option has this common value, so the answer is this or a lower rare one.
        let is_free = |&value: &usize| !seen[value] && split.is_common(value, heap);
        let ceiling = (0..seen.len()).find(is_free).unwrap_or(seen.len());

        let mut from = 1;
        while from <= heap / 2 && seen[..ceiling].iter().filter(|&&seen| !seen).count() > FEW {
            breaks().for_each(|(total, most)| mark(seen, values, total, from, (from + BLOCK).min(most + 1)));
            from += BLOCK;
        }
        let is_option = |value| breaks().any(|(total, most)| has_break(values, total, from, most + 1, value as u32));
        (0..ceiling).find(|&value| !seen[value] && !is_option(value)).unwrap_or(ceiling)
    }
}

/// The values of the two pieces of `total`, for a smaller piece in `from..to`. The second run is
/// to be read backwards.
#[inline(always)]
fn pieces(values: &[u32], total: usize, from: usize, to: usize) -> (&[u32], &[u32]) {
    if from < to { (&values[from..to], &values[total + 1 - to..=total - from]) } else { (&[], &[]) }
}

#[inline(always)]
fn mark(seen: &mut [bool], values: &[u32], total: usize, from: usize, to: usize) {
    let (smaller, larger) = pieces(values, total, from, to);
    smaller.iter().zip(larger.iter().rev()).for_each(|(a, b)| seen[(a ^ b) as usize] = true);
}

#[inline(always)]
fn has_break(values: &[u32], total: usize, from: usize, to: usize, value: u32) -> bool {
    let (smaller, larger) = pieces(values, total, from, to);
    let ((small_blocks, small_rest), (large_rest, large_blocks)) = (smaller.as_chunks::<64>(), larger.as_rchunks::<64>());
    for (small, large) in small_blocks.iter().zip(large_blocks.iter().rev()) {
        // With no early exit inside a block, this becomes vector code.
        if (0..64).fold(false, |any, at| any | (small[at] ^ large[63 - at] == value)) {
            return true;
        }
    }
    small_rest.iter().zip(large_rest.iter().rev()).any(|(a, b)| a ^ b == value)
}

impl SparseSpace {
    #[inline(always)]
    fn extend_inline(&mut self, values: &mut Vec<u32>, len: usize, memory: &mut Reservation, job: &Job) -> Result<(), Error> {
        for heap in values.len()..len {
            job.check()?;
            if heap >= self.next_review {
                self.review(values, memory, job)?;
            }
            let value = self.next_value(values);
            if value == self.seen.len() {
                // The review's table is sixteen times this one.
                memory.grow(17 * value)?;
                self.seen.resize(2 * value, false);
            }
            if self.split.is_some_and(|split| !split.is_common(value, heap)) {
                memory.push(&mut self.rare, (heap, stored(value)?))?;
            }
            values.push(stored(value)?);
        }
        Ok(())
    }
}

impl Recurrence for SparseSpace {
    fn extend(&mut self, values: &mut Vec<u32>, len: usize, memory: &mut Reservation, job: &Job) -> Result<(), Error> {
        dispatch!(Level::new(), _simd => self.extend_inline(values, len, memory, job))
    }

    /// Guy and Smith's theorem. It needs both pieces of a break to be real heaps, hence the 1, and
    /// it says nothing where equal pieces are banned.
    fn values_to_prove(&self, Period { preperiod, period }: Period) -> Option<u64> {
        let most_taken = self.rules.digits.len() as u64 - 1;
        (!self.rules.unequal).then_some(2 * (preperiod.max(1) + period) + most_taken)
    }
}
