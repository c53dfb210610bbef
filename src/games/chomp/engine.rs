//! Chomp's engine: a sweep that is already done, else the recurrence for three rows, else a sweep.

use super::kept_sweeps::{KeptSweeps, Need};
use super::sweep::Ranking;
use super::three_rows::{Narrow, ThreeRows};
use super::{Bite, Board};
use crate::control::Job;
use crate::error::Error;
use crate::game::Engine;
use crate::values::{Nimber, Outcome, Play};

/// What starting a sweep costs, in positions.
const SETUP_COST: u64 = 1 << 15;
/// The most positions to sweep in search of a quick win, so that a refusal still comes soon.
const MOST_TRIED: u64 = 1 << 26;

pub(super) struct ChompEngine {
    sweeps: KeptSweeps,
    three_rows: ThreeRows,
}

impl ChompEngine {
    pub(super) fn new(play: Play) -> Self {
        Self { sweeps: KeptSweeps::new(play), three_rows: ThreeRows::new(play) }
    }

    /// The board, if its losses are best found by the recurrence.
    fn narrow(&self, board: &Board) -> Option<Narrow> {
        Narrow::new(board).filter(|_| self.sweeps.position(board, Need::Pass(0)).is_none())
    }

    fn is_lost(&mut self, board: &Board, job: &Job) -> Result<bool, Error> {
        Ok(match self.narrow(board) {
            Some(narrow) => self.three_rows.solve(narrow, job)?.is_loss(narrow),
            None => self.sweeps.meeting(board, Need::Pass(0), job)?.has_value(board, 0),
        })
    }

    /// Tries the bites in the poison's row, narrowest first, for a small share of a sweep's cost.
    ///
    /// A sweep visits every shape, even where one such bite wins and a search would end at once.
    fn wins_by_leaving_few_columns(&mut self, board: &Board, job: &Job) -> Result<bool, Error> {
        if self.sweeps.position(board, Need::Pass(0)).is_some() || Narrow::new(board).is_some() {
            return Ok(false);
        }
        let cost = |board: &Board| Ranking::new(board, job).map_or(u64::MAX, |it| it.positions());
        let mut budget = (cost(board) / 16).min(MOST_TRIED);
        for column in 2..=board.columns() {
            let left = board.bitten(Bite { row: 1, column });
            let Some(rest) = budget.checked_sub(cost(&left).saturating_add(SETUP_COST)) else {
                break;
            };
            budget = rest;
            if self.is_lost(&left, job)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Engine<Board> for ChompEngine {
    fn outcome(&mut self, board: &Board, job: &Job) -> Result<Option<Outcome>, Error> {
        let lost = !self.wins_by_leaving_few_columns(board, job)? && self.is_lost(board, job)?;
        Ok(Some(Outcome::loss_if(lost)))
    }

    fn grundy(&mut self, board: &Board, job: &Job) -> Result<Option<Nimber>, Error> {
        Ok(self.sweeps.meeting(board, Need::Value, job)?.value(board).map(Nimber::new))
    }

    fn successors_with_grundy(
        &mut self,
        board: &Board,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<Board>>, Error> {
        // A value is at most the number of moves, and a successor has fewer cells.
        if u128::from(value.get()) >= board.cells() {
            return Ok(Some(Vec::new()));
        }
        let bites = match self.narrow(board).filter(|_| value == Nimber::ZERO) {
            Some(narrow) => self.three_rows.solve(narrow, job)?.winning_bites(narrow),
            None => {
                let sweep = self.sweeps.meeting(board, Need::Pass(value.get()), job)?;
                sweep.bites_to_value(board, value.get(), &|| job.check())?
            }
        };
        Ok(Some(bites.into_iter().take(at_most).map(|bite| board.bitten(bite)).collect()))
    }
}
