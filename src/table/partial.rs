//! What a finite part of a game proves by itself.

use super::cells::Cells;
use super::coding::{DRAW, OUTCOMES, UNKNOWN, level_code, soonest};
use super::contents::{Order, Shape};
use super::numbered::{Lister, OUTSIDE, Task};
use crate::error::Error;
use crate::search::{Analysis, Id, Moves, Status};

/// The levels that are proved. Outside the space only closed forms count, and one node after those
/// of the space stands for each thing that they can say.
pub(super) fn fill(task: Task<'_>) -> Result<(Cells, Shape), Error> {
    let (size, job) = (task.game.size(), task.job);
    // The spans of moves and the statuses alone take this much.
    job.admit(size as u64, 16)?;
    job.expect_positions(size as u64);
    let mut cells = Cells::new(size, Cells::BYTE, job)?;
    let (mut moves, mut memory) = (Moves::new(job), job.reservation());
    let mut status: Vec<Status> = Vec::new();
    job.resize(&mut status, size + OUTCOMES.len(), Status::Expanded, &mut memory)?;
    status.iter().try_for_each(|_| moves.add_position().map(drop))?;
    for (status, outcome) in status[size..].iter_mut().zip(OUTCOMES) {
        let leaf = |outcome| Status::Leaf(outcome, (soonest(outcome, task.play) >> 1) as Id);
        *status = outcome.map_or(Status::Open, leaf);
    }
    let (mut lister, mut is_closed) = (Lister::new(job), true);
    let mut targets: Vec<Id> = Vec::new();
    for index in 0..size {
        let successors = lister.one(task.game, index)?;
        targets.clear();
        memory.make_room(&mut targets, successors.len())?;
        targets.extend(successors.iter().filter(|&&next| next != OUTSIDE).map(|&next| next as Id));
        if targets.len() < successors.len() {
            is_closed = false;
            task.search.solve_exits(index, &mut |code| {
                targets.push(size as Id + code as Id);
                false
            })?;
        }
        moves.set(index as Id, &targets)?;
        lister.pacer.count_positions(1);
    }

    let analysis = Analysis::new(&moves, &status, task.play, job)?;
    for index in 0..size {
        lister.pacer.step()?;
        let undecided = if analysis.outcome(index as Id).is_some() { DRAW } else { UNKNOWN };
        let code = analysis.level(index as Id).map_or(undecided, |level| level_code(level.into()));
        cells.put(index, code, job)?;
    }
    Ok((cells, Shape { order: Order::Levels, is_closed }))
}
