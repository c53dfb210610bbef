//! Levels of a space in any order, cycles included.
//!
//! A cell first holds twice the number of moves that are not yet known to lose, and then the code
//! of its level. With `predecessors` no move is stored.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::backwards::Backwards;
use super::cells::Cells;
use super::coding::{DRAW, code_of, is_lost, level_code, soonest};
use super::frontier::{Frontier, Step};
use super::layout::{Layout, locate, misnumbered, wrong_predecessors};
use super::recurrence::Levels;
use crate::control::{Pacer, Reservation, Workers};
use crate::error::Error;
use crate::game::Game;
use crate::space::Space;
use crate::values::Verdict;

/// The positions that a thread takes at a time, in the passes that need no order.
const CHUNK: usize = 1 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    Remoteness,
    /// The same, but with the least level that its outcome allows for a position outside.
    Outcome,
    /// The longest play inside the space. A position that can reach a cycle has none.
    Height,
}

/// Fills `cells` with the codes of the levels.
pub(super) fn fill<G: Game, S: Space<State = G::State>, B: Backwards>(
    layout: &Layout<'_, '_, '_, G, S>,
    backwards: &B,
    measure: Measure,
    cells: &mut Cells,
    memory: &mut Reservation,
) -> Result<(), Error> {
    let mut analysis = Analysis { layout, measure, cells, memory };
    // `predecessors` may repeat other moves than `successors` does. Then count by them instead.
    let mut wrong = None;
    for counts_inside in [true, false] {
        let exits = analysis.count_moves(counts_inside)?;
        if !counts_inside {
            analysis.count_backwards(backwards)?;
        }
        analysis.spread(backwards, &exits)?;
        wrong = analysis.finish(!B::IS_EXACT)?;
        if wrong.is_none() {
            break;
        }
    }
    wrong.map_or(Ok(()), |index| Err(wrong_predecessors(&layout.space.state_at(index))))
}

struct Analysis<'p, 'l, 'q, 'a, G: Game, S> {
    layout: &'p Layout<'l, 'q, 'a, G, S>,
    measure: Measure,
    cells: &'p mut Cells,
    memory: &'p mut Reservation,
}

/// The moves out of the space that do not draw: the level reached, and the origin. Ascending.
struct Exits {
    moves: Vec<(u64, usize)>,
    memory: Reservation,
}

impl<G: Game, S: Space<State = G::State>> Analysis<'_, '_, '_, '_, G, S> {
    /// Runs `work` on all chunks and threads. It may stop them all with an index, which is returned.
    fn in_chunks(
        &self,
        work: impl Fn(Range<usize>, &mut Pacer<'_>) -> Result<Option<usize>, Error> + Sync,
    ) -> Result<Option<usize>, Error> {
        let Layout { job, size, .. } = *self.layout;
        let claimed = std::sync::atomic::AtomicUsize::new(0);
        let step = |pacer: &mut Pacer<'_>, _: &Workers| {
            let start = claimed.fetch_add(CHUNK, std::sync::atomic::Ordering::Relaxed).min(size);
            let stop = work(start..size.min(start + CHUNK), pacer).map_err(Err)?;
            stop.map_or(Ok(start < size), |index| Err(Ok(index)))
        };
        Workers::share(job, |_| Pacer::new(job), step).err().transpose()
    }

    #[cold]
    fn verdict_outside(
        layout: &Layout<'_, '_, '_, G, S>,
        measure: Measure,
        state: &G::State,
    ) -> Result<Verdict, Error> {
        layout.search(|query| match measure {
            Measure::Remoteness => query.verdict(state),
            Measure::Outcome => Ok(soonest(query.outcome(state)?, layout.rules.play)),
            Measure::Height => Ok(Verdict::default()),
        })
    }

    fn count_moves(&mut self, counts_inside: bool) -> Result<Exits, Error> {
        let (layout @ &Layout { rules, space, size, job, .. }, measure) =
            (self.layout, self.measure);
        loop {
            job.expect_positions(size as u64);
            let exits = Mutex::new(Exits { moves: Vec::new(), memory: job.reservation() });
            let cells = self.cells.view();
            let too_many = self.in_chunks(|chunk, pacer| {
                pacer.count_positions(chunk.len() as u64);
                for index in chunk {
                    pacer.step()?;
                    let state = layout.state_at(index)?;
                    let (mut all, mut inside) = (0u64, 0);
                    pacer.for_each(rules.game.successors(&state), |next| {
                        all += 1;
                        inside += u64::from(locate(rules, space, next).is_ok_and(|to| to < size));
                    })?;
                    if inside < all {
                        Self::add_exits(layout, measure, index, &state, &exits)?;
                    }
                    let counted = if counts_inside { all } else { all - inside };
                    let code = if all == 0 { level_code(0) } else { counted << 1 };
                    if !cells.holds(code) {
                        return Ok(Some(index));
                    }
                    cells.set(index, code);
                }
                Ok(None)
            })?;
            if too_many.is_none() {
                let mut exits = exits.into_inner().unwrap_or_else(PoisonError::into_inner);
                exits.moves.sort_unstable();
                return Ok(exits);
            }
            self.cells.widen(0, self.memory, job)?;
        }
    }

    #[cold]
    fn add_exits(
        layout: &Layout<'_, '_, '_, G, S>,
        measure: Measure,
        index: usize,
        state: &G::State,
        exits: &Mutex<Exits>,
    ) -> Result<(), Error> {
        for next in layout.rules.game.successors(state) {
            let level = match locate(layout.rules, layout.space, next.clone()) {
                Ok(to) if to < layout.size => None,
                Ok(_) => return Err(misnumbered(&next)),
                Err(next) => Self::verdict_outside(layout, measure, &next)?.remoteness(),
            };
            let Exits { moves, memory } =
                &mut *exits.lock().unwrap_or_else(PoisonError::into_inner);
            level.map_or(Ok(()), |level| memory.push(moves, (level, index)))?;
        }
        Ok(())
    }

    #[cold]
    fn with_exits(
        layout: &Layout<'_, '_, '_, G, S>,
        measure: Measure,
        state: &G::State,
        mut levels: Levels,
    ) -> Result<Levels, Error> {
        for next in layout.rules.game.successors(state) {
            if let Err(next) = locate(layout.rules, layout.space, next) {
                levels.add(code_of(Self::verdict_outside(layout, measure, &next)?));
            }
        }
        Ok(levels)
    }

    fn count_backwards(&mut self, backwards: &impl Backwards) -> Result<(), Error> {
        let Layout { size, job, .. } = *self.layout;
        let (mut pacer, mut listed) = (Pacer::new(job), Vec::new());
        for to in 0..size {
            pacer.step()?;
            backwards.each(to, &mut pacer, |from| listed.push(from))?;
            for from in listed.drain(..) {
                let code = self.cells.view().get(from);
                if !self.cells.view().holds(code + 2) {
                    self.cells.widen(size, self.memory, job)?;
                }
                self.cells.view().set(from, if code & 1 == 0 { code + 2 } else { code });
            }
        }
        Ok(())
    }

    /// Works outwards from the positions with no move, level by level.
    fn spread(&mut self, backwards: &impl Backwards, exits: &Exits) -> Result<(), Error> {
        let Layout { size, job, rules, .. } = *self.layout;
        let (mut current, mut next) = (Frontier::new(size, job)?, Frontier::new(size, job)?);
        let (mut pacer, mut exits, mut level) = (Pacer::new(job), &exits.moves[..], 0);
        let cells = self.cells.view();
        pacer.for_each(0..size, |index| {
            current.insert_if(cells.get(index) == level_code(0), index)
        })?;
        loop {
            if current.is_empty() {
                let Some(&(nearest, _)) = exits.first() else { return Ok(()) };
                level = nearest;
            }
            while !self.cells.view().holds(level_code(level + 1)) {
                self.cells.widen(size, self.memory, job)?;
            }
            let decides = self.measure != Measure::Height && is_lost(level, rules.play);
            let step = Step { cells: self.cells.view(), code: level_code(level + 1), decides };
            while let [(reached, from), later @ ..] = exits
                && *reached == level
            {
                step.offer(&[*from], &mut next);
                exits = later;
            }
            pacer.step()?;
            step.run(backwards, &mut current, &mut next, job)?;
            std::mem::swap(&mut current, &mut next);
            level += 1;
        }
    }

    /// Marks the undecided positions as draws. With `verify`, gives one whose code does not follow
    /// from its successors'. If there is none the table is right, whatever `predecessors` says.
    fn finish(&self, verify: bool) -> Result<Option<usize>, Error> {
        let (layout @ &Layout { rules, space, .. }, measure) = (self.layout, self.measure);
        let (cells, play) = (self.cells.view(), (measure != Measure::Height).then_some(rules.play));
        self.in_chunks(move |chunk, pacer| {
            for index in chunk {
                pacer.step()?;
                let code = cells.get(index);
                let code = select_unpredictable(code & 1 == 1, code, DRAW);
                cells.set(index, code);
                if !verify {
                    continue;
                }
                let (state, mut levels, mut leaves) =
                    (space.state_at(index), Levels::under(play), false);
                pacer.for_each(
                    rules.game.successors(&state),
                    #[inline(always)]
                    |next| match locate(rules, space, next) {
                        Ok(to) => levels.add(cells.get(to)),
                        Err(_) => leaves = true,
                    },
                )?;
                if leaves {
                    levels = Self::with_exits(layout, measure, &state, levels)?;
                }
                if code != levels.code() {
                    return Ok(Some(index));
                }
            }
            Ok(None)
        })
    }
}
