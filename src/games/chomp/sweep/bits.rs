//! Vector operations on bitmaps with one bit for each position.
//!
//! They work in whole vectors and may run past the last bit, so every bitmap has slack behind it.
//! All are inlined into the caller, which chose the instruction set.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::ranking::Ranking;
use crate::control::Job;
use crate::error::Error;

pub(super) const LANES: usize = 8;
pub(super) const VECTOR_BITS: usize = 64 * LANES;
/// Bitmaps can be gigabytes long, so the loops over them check the limits this often.
const VECTORS_BETWEEN_CHECKS: usize = 1 << 16;

/// The words of a bitmap of `len` positions, slack included.
pub(super) fn words_for(len: usize) -> usize {
    len / 64 + 3 * LANES
}

/// Runs vector code inline, but in a stack frame of its own in a debug build.
///
/// Unoptimised code shares no stack slots, so the kernel inlined whole would take up to 372 KiB.
macro_rules! framed {
    ($simd:expr, $work:expr) => {{
        #[cfg(debug_assertions)]
        let result = $simd.vectorize(
            #[inline(always)]
            || $work,
        );
        #[cfg(not(debug_assertions))]
        let result = $work;
        result
    }};
}
pub(super) use framed;

#[inline(always)]
pub(super) fn set(bits: &mut [u64], at: usize) {
    bits[at / 64] |= 1 << (at % 64);
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, bits: &[u64], word: usize) -> u64x8<S> {
    u64x8::from_slice(simd, &bits[word..word + LANES])
}

#[inline(always)]
pub(super) fn store<S: Simd>(vector: u64x8<S>, bits: &mut [u64], word: usize) {
    vector.store_slice(&mut bits[word..word + LANES]);
}

/// The words of `low` moved down by `shift` bits, filled from `high`, which starts a word later.
#[inline(always)]
fn funnel<S: Simd>(simd: S, low: &[u64; LANES], high: &[u64; LANES], shift: usize) -> u64x8<S> {
    let (low, high) = (u64x8::load_array_ref(simd, low), u64x8::load_array_ref(simd, high));
    (low >> shift as u32) | ((high << 1) << (63 - shift as u32))
}

/// The vector that starts at bit `at`.
#[inline(always)]
pub(super) fn vector_at<S: Simd>(simd: S, bits: &[u64], at: usize) -> u64x8<S> {
    let words = &bits[at / 64..at / 64 + LANES + 1];
    framed!(simd, funnel(simd, &words.as_chunks().0[0], &words[1..].as_chunks().0[0], at % 64))
}

#[inline(always)]
fn word_at(bits: &[u64], at: usize) -> u64 {
    ((u128::from(bits[at / 64 + 1]) << 64 | u128::from(bits[at / 64])) >> (at % 64)) as u64
}

/// The lowest bit that is not set.
#[inline(always)]
pub(super) fn first_open<S: Simd>(simd: S, vector: u64x8<S>) -> Option<usize> {
    let open_lanes = !vector.simd_eq(u64x8::splat(simd, u64::MAX)).to_bitmask() as u8;
    if open_lanes == 0 {
        return None;
    }
    let (lane, mut words) = (open_lanes.trailing_zeros() as usize, [0; LANES]);
    store(vector, &mut words, 0);
    Some(64 * lane + words[lane].trailing_ones() as usize)
}

#[inline(always)]
fn pace(vector: usize, job: &Job) -> Result<(), Error> {
    if (vector + 1).is_multiple_of(VECTORS_BETWEEN_CHECKS) { job.check() } else { Ok(()) }
}

/// Clears as far past the word of bit `len` as [`or_into`] reads.
#[inline(always)]
pub(super) fn clear_after(bits: &mut [u64], len: usize) {
    bits[len / 64 + 1..][..LANES + 1].fill(0);
}

/// ORs `from`, which ends at `len`, into `to` from bit `at` on.
#[inline(always)]
pub(super) fn or_into<S: Simd>(
    simd: S,
    to: &mut [u64],
    at: usize,
    from: &[u64],
    len: usize,
    job: &Job,
) -> Result<(), Error> {
    let head = 64 - at % 64;
    to[at / 64] |= from[0] << (at % 64);
    let vectors = len.saturating_sub(head).div_ceil(VECTOR_BITS);
    let (to, from) = (&mut to[at / 64 + 1..][..vectors * LANES], &from[head / 64..]);
    let (low, high) = (from[..to.len()].as_chunks().0, from[1..=to.len()].as_chunks().0);
    for (vector, (to, (low, high))) in
        to.as_chunks_mut().0.iter_mut().zip(low.iter().zip(high)).enumerate()
    {
        pace(vector, job)?;
        (u64x8::load_array_ref(simd, to) | funnel(simd, low, high, head % 64)).store_array(to);
    }
    Ok(())
}

/// Copies `from`, which ends at `len`, to the start of `to`.
#[inline(always)]
pub(super) fn copy(to: &mut [u64], from: &[u64], len: usize, job: &Job) -> Result<(), Error> {
    let (words, step) = (len / 64 + 1, VECTORS_BETWEEN_CHECKS * LANES);
    for (piece, (to, from)) in
        to[..words].chunks_mut(step).zip(from[..words].chunks(step)).enumerate()
    {
        if piece > 0 {
            job.check()?;
        }
        to.copy_from_slice(from);
    }
    Ok(())
}

/// ORs the bits `range` of `from` into the start of `to`.
#[inline(always)]
pub(super) fn or_from<S: Simd>(
    simd: S,
    to: &mut [u64],
    from: &[u64],
    range: Range<usize>,
    job: &Job,
) -> Result<(), Error> {
    for (vector, at) in range.step_by(VECTOR_BITS).enumerate() {
        pace(vector, job)?;
        store(load(simd, to, vector * LANES) | vector_at(simd, from, at), to, vector * LANES);
    }
    Ok(())
}

/// Extends a shadow over a block of `rows` rows from `bound` to `bound + 1`.
///
/// A shadow holds the shapes that win by a bite in an earlier row. Such a bite clamps the later
/// rows, so a new shape with some rows of `bound + 1` wins if it does with those rows at `bound`.
/// For each number of such rows, those shapes are a tail of the old block.
#[inline(always)]
pub(super) fn grow<S: Simd>(
    simd: S,
    shadow: &mut [u64],
    ranking: &Ranking,
    rows: usize,
    bound: usize,
    job: &Job,
) -> Result<(), Error> {
    let old = ranking.size(rows, bound) as usize;
    let last_word = if old >= 64 { word_at(shadow, old - 64) } else { shadow[0] << (64 - old) };
    // `partial` is what the word of bit `end` holds so far.
    let (mut end, mut partial) = (old, shadow[old / 64] & ((1 << (old % 64)) - 1));
    for piece in ranking.tails(rows, bound) {
        let (word, used) = (end / 64, end % 64);
        end += piece;
        if piece <= 64 {
            let shifted = u128::from(last_word >> (64 - piece)) << used | u128::from(partial);
            shadow[word] = shifted as u64;
            partial = if used + piece >= 64 { (shifted >> 64) as u64 } else { shifted as u64 };
        } else {
            let (from, head) = (old - piece, 64 - used);
            let first = partial | word_at(shadow, from) << used;
            for vector in 0..(piece - head).div_ceil(VECTOR_BITS) {
                pace(vector, job)?;
                let copied = vector_at(simd, shadow, from + head + vector * VECTOR_BITS);
                store(copied, shadow, word + 1 + vector * LANES);
            }
            shadow[word] = first;
            partial = last_word >> 1 >> (63 - end % 64);
        }
    }
    shadow[end / 64] = partial;
    Ok(())
}
