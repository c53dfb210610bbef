//! What a finite part of a game proves by itself.

use super::cells::Cells;
use super::coding::{DRAW, UNKNOWN, level_code, soonest};
use super::layout::{Layout, locate, misnumbered};
use crate::control::{Pacer, Reservation};
use crate::error::Error;
use crate::game::Game;
use crate::search::{Analysis, Id, Moves, Status};
use crate::space::Space;
use crate::values::Outcome;

/// All that a position outside can be. One node after those of the space stands for each.
const OUTSIDE: [Option<Outcome>; 4] =
    [None, Some(Outcome::Win), Some(Outcome::Loss), Some(Outcome::Draw)];

/// Fills `cells` with the codes of the levels. Outside the space, only closed forms count.
pub(super) fn fill<G: Game, S: Space<State = G::State>>(
    layout: &Layout<'_, '_, '_, G, S>,
    cells: &mut Cells,
    memory: &mut Reservation,
) -> Result<(), Error> {
    let Layout { rules, space, size, job, .. } = *layout;
    // The spans of moves and the statuses alone take this much.
    job.admit(size as u64, 16)?;
    job.expect_positions(size as u64);
    let (mut moves, mut pacer, mut scratch) = (Moves::new(job), Pacer::new(job), job.reservation());
    let (mut status, mut targets) = (Vec::new(), Vec::new());
    job.resize(&mut status, size + OUTSIDE.len(), Status::Expanded, &mut scratch)?;
    status.iter().try_for_each(|_| moves.add_position().map(drop))?;
    for (status, outcome) in status[size..].iter_mut().zip(OUTSIDE) {
        let level = |outcome| soonest(outcome, rules.play).remoteness().unwrap_or(0) as Id;
        *status = outcome.map_or(Status::Open, |outcome| Status::Leaf(outcome, level(outcome)));
    }
    for index in 0..size {
        pacer.step()?;
        pacer.count_positions(1);
        targets.clear();
        for next in rules.game.successors(&layout.state_at(index)?) {
            pacer.step()?;
            let to = match locate(rules, space, next.clone()) {
                Ok(to) if to < size => to,
                Ok(_) => return Err(misnumbered(&next)),
                Err(next) => {
                    let known = rules.known_outcome(&next);
                    size + OUTSIDE.iter().position(|&outcome| outcome == known).unwrap_or(0)
                }
            };
            scratch.push(&mut targets, to as Id)?;
        }
        moves.set(index as Id, &targets)?;
    }

    let analysis = Analysis::new(&moves, &status, rules.play, job)?;
    for index in 0..size {
        pacer.step()?;
        let undecided = if analysis.outcome(index as Id).is_some() { DRAW } else { UNKNOWN };
        let code = analysis.level(index as Id).map_or(undecided, |level| level_code(level.into()));
        while !cells.view().holds(code) {
            cells.widen(index, memory, job)?;
        }
        cells.view().set(index, code);
    }
    Ok(())
}
