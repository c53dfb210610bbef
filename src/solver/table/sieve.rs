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
    let step = |(is_lead, pacer): &mut (bool, Pacer<'_>), workers: &Workers| {
        let unsieved = block(if *is_lead { sieved.load(Relaxed) } else { words.len() });
        if !unsieved.is_empty() {
            mark(layout, space, predecessors, words, unsieved.clone(), pacer)?;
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
    match Workers::share(job, |is_lead| (is_lead, Pacer::new(job)), step) {
        Err(Some(error)) => Err(error),
        sieved => Ok(sieved.is_ok()),
    }
}

/// Calls `visit` for each unmarked position of `block` while it says to go on. It may mark more.
#[inline(always)]
fn each_unmarked(
    words: &[AtomicU64],
    block: Range<usize>,
    size: usize,
    mut visit: impl FnMut(usize) -> Result<bool, Error>,
) -> Result<bool, Error> {
    for at in block {
        let mut visited = u64::MAX.checked_shl((size - 64 * at).min(64) as u32).unwrap_or(0);
        while let unmarked @ 1.. = !(words[at].load(Relaxed) | visited) {
            visited |= unmarked ^ (unmarked - 1);
            if !visit(64 * at + unmarked.trailing_zeros() as usize)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// The space and the closure are arguments so that the compiler knows that no store changes them.
#[inline(never)]
fn mark<G: Game, S: Space<State = G::State>, I: IntoIterator<Item = G::State>>(
    layout: &Layout<'_, '_, '_, G, S>,
    space: &S,
    predecessors: &impl Fn(&G::State) -> I,
    words: &[AtomicU64],
    block: Range<usize>,
    pacer: &mut Pacer<'_>,
) -> Result<bool, Error> {
    let Layout { rules, size, .. } = *layout;
    let set = |index: usize| {
        if let Some(word) = words.get(index / 64) {
            word.store(word.load(Relaxed) | 1 << (index % 64), Relaxed);
        }
    };
    each_unmarked(words, block, size, |loss| {
        pacer.step()?;
        let state = layout.state_at(loss)?;
        if rules.play == Play::Misere && rules.game.successors(&state).next().is_none() {
            set(loss);
            return Ok(true);
        }
        // An earlier position must stay as it is, for the check to find it wrong.
        pacer.for_each(predecessors(&state).into_iter(), |earlier| {
            match locate(rules, space, earlier) {
                Ok(index) if index > loss => set(index),
                _ => {}
            }
        })?;
        Ok(true)
    })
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
    each_unmarked(words, block, size, |loss| {
        pacer.step()?;
        let (state, mut in_order, mut all_win) = (space.state_at(loss), true, 1);
        pacer.for_each(game.successors(&state), |next| match locate(rules, space, next) {
            Ok(index) if index < loss => all_win &= words[index / 64].load(Relaxed) >> (index % 64),
            _ => in_order = false,
        })?;
        if all_win == 0 { Err(wrong_predecessors(&state)) } else { Ok(in_order) }
    })
}
