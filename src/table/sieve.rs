//! Outcomes from the predecessors of the losses alone.
//!
//! The first unmarked position is a loss, and marks its predecessors as wins. That is sound only if
//! every successor of each loss is an earlier win in the space, which other threads check.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crossbeam_utils::CachePadded;

use super::cells::Cells;
use super::layout::{Layout, locate, wrong_predecessors};
use crate::control::{Pacer, Workers};
use crate::error::Error;
use crate::game::Game;
use crate::space::Space;
use crate::values::Play;

/// The words that are sieved, or checked, in one go.
const BLOCK: usize = 256;

/// Fills `cells`, which are zero bits. `false` if the order does not allow it.
pub(super) fn fill<G: Game, S: Space<State = G::State>, I: IntoIterator<Item = G::State>>(
    layout: &Layout<'_, '_, '_, G, S>,
    predecessors: &(impl Fn(&G::State) -> I + Sync),
    cells: &Cells,
) -> Result<bool, Error> {
    let (&Layout { job, size, space, rules, .. }, words) = (layout, cells.view().words);
    let [sieved, claimed] = [0; 2].map(|start| CachePadded::new(AtomicUsize::new(start)));
    let block = |start: usize| start..words.len().min(start + BLOCK);
    job.expect_positions(size as u64);
    let step = |(near, pacer): &mut (Option<Box<NearMarks>>, Pacer<'_>), workers: &Workers| {
        let unsieved = block(sieved.load(Relaxed));
        if let Some(near) = near.as_deref_mut().filter(|_| !unsieved.is_empty()) {
            mark(layout, space, predecessors, (words, near), unsieved.clone(), pacer)?;
            sieved.store(unsieved.end, Release);
            return Ok(true);
        }
        let unchecked = block(claimed.fetch_add(BLOCK, Relaxed));
        if unchecked.is_empty()
            || !workers.wait_until(job, || sieved.load(Acquire) >= unchecked.end)?
        {
            return Ok(false);
        }
        pacer.count_positions((size.min(64 * unchecked.end) - 64 * unchecked.start) as u64);
        check(layout, space, rules.game, words, unchecked, pacer)?.then_some(true).ok_or(None)
    };
    let start = |sieves: bool| (sieves.then(|| Box::new(NearMarks([0; _]))), Pacer::new(job));
    match Workers::share(job, start, step) {
        Err(Some(error)) => Err(error),
        sieved => Ok(sieved.is_ok()),
    }
}

/// The bits of word `at` that stand for no position.
#[inline(always)]
fn slack(at: usize, size: usize) -> u64 {
    u64::MAX.checked_shl((size - 64 * at).min(64) as u32).unwrap_or(0)
}

/// Marks for the next few positions, a byte each. Setting a byte is twice as fast as setting a bit.
struct NearMarks([u8; Self::LEN]);

impl NearMarks {
    const LEN: usize = 1 << 14;

    #[inline(always)]
    fn of_word(&mut self, at: usize) -> &mut [u8] {
        &mut self.0[64 * at % Self::LEN..][..64]
    }

    #[inline(always)]
    fn word(&mut self, at: usize) -> u64 {
        let packed = |&bytes| u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        self.of_word(at).as_chunks().0.iter().rfold(0, |word, bytes| word << 8 | packed(bytes))
    }
}

/// The space and the closure are arguments so that the compiler knows that no store changes them.
#[inline(never)]
fn mark<G: Game, S: Space<State = G::State>, I: IntoIterator<Item = G::State>>(
    layout: &Layout<'_, '_, '_, G, S>,
    space: &S,
    predecessors: &impl Fn(&G::State) -> I,
    (words, near): (&[AtomicU64], &mut NearMarks),
    block: Range<usize>,
    pacer: &mut Pacer<'_>,
) -> Result<(), Error> {
    let Layout { rules, size, .. } = *layout;
    for at in block {
        let first_far = words.len().min(at + NearMarks::LEN / 64);
        let (far, mut visited) = (&words[first_far..], slack(at, size));
        loop {
            let marked = words[at].load(Relaxed) | near.word(at);
            let unmarked @ 1.. = !(marked | visited) else {
                words[at].store(marked, Relaxed);
                break;
            };
            visited |= unmarked ^ (unmarked - 1);
            let loss = 64 * at + unmarked.trailing_zeros() as usize;
            pacer.step()?;
            let (state, near) = (layout.state_at(loss)?, &mut near.0);
            if rules.play == Play::Misere && rules.game.successors(&state).next().is_none() {
                near[loss % NearMarks::LEN] = 1;
                continue;
            }
            let near_ahead = 64 * first_far - (loss + 1);
            // An earlier position must stay as it is, for the check to find it wrong.
            pacer.for_each(
                predecessors(&state).into_iter(),
                #[inline(always)]
                move |before| {
                    let Ok(index) = locate(rules, space, before) else { return };
                    if let Some(word) = far.get((index / 64).wrapping_sub(first_far)) {
                        word.store(word.load(Relaxed) | 1 << (index % 64), Relaxed);
                    } else if index.wrapping_sub(loss + 1) < near_ahead {
                        near[index % NearMarks::LEN] = 1;
                    }
                },
            )?;
        }
        near.of_word(at).fill(0);
    }
    Ok(())
}

/// Whether the successors of the losses of `block` are all earlier. They must then be wins.
#[inline(never)]
fn check<G: Game, S: Space<State = G::State>>(
    layout: &Layout<'_, '_, '_, G, S>,
    space: &S,
    game: &G,
    words: &[AtomicU64],
    block: Range<usize>,
    pacer: &mut Pacer<'_>,
) -> Result<bool, Error> {
    let Layout { rules, size, .. } = *layout;
    for at in block {
        let mut losses = !(words[at].load(Relaxed) | slack(at, size));
        while losses != 0 {
            let loss = 64 * at + losses.trailing_zeros() as usize;
            losses &= losses - 1;
            pacer.step()?;
            let (state, mut culprit) = (space.state_at(loss), None);
            let (noted, earlier) = (&mut culprit, &words[..at]);
            pacer.any(
                game.successors(&state),
                #[inline(always)]
                move |next| {
                    let Ok(index) = locate(rules, space, next) else {
                        *noted = Some(loss);
                        return true;
                    };
                    let is_set = |word: &AtomicU64| word.load(Relaxed) >> (index % 64) & 1 == 1;
                    let is_win = match earlier.get(index / 64) {
                        Some(word) => is_set(word),
                        None => index < loss && is_set(&words[at]),
                    };
                    if !is_win {
                        *noted = Some(index);
                    }
                    !is_win
                },
            )?;
            match culprit {
                Some(index) if index < loss => return Err(wrong_predecessors(&state)),
                Some(_) => return Ok(false),
                None => {}
            }
        }
    }
    Ok(true)
}
