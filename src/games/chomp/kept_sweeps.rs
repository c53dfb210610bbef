//! Which sweep to run, and which to keep. Earlier queries may help a later one, but never harm it.

use super::Board;
use super::sweep::{Layout, Ranking, Sweep};
use crate::control::Job;
use crate::error::Error;
use crate::values::Play;

const MOST_KEPT: usize = 4;

/// How far a sweep must have got for a question about a board.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    /// Through the pass of this value.
    Pass(u64),
    /// Through the pass of the board's own value.
    Value,
}

impl Need {
    fn is_met(self, sweep: &Sweep, board: &Board) -> bool {
        match self {
            Self::Pass(value) => sweep.passes() > value,
            Self::Value => sweep.value(board).is_some(),
        }
    }

    fn meet(self, sweep: &mut Sweep, board: &Board, job: &Job) -> Result<(), Error> {
        match self {
            Self::Pass(0) => sweep.find_losses(job, &mut |_| Ok(())),
            Self::Pass(value) => sweep.extend_until(&|_, finished| finished == value, job),
            Self::Value => sweep.extend_until(&|sweep, value| sweep.has_value(board, value), job),
        }
    }
}

pub(super) struct KeptSweeps {
    play: Play,
    sweeps: Vec<Sweep>,
}

impl KeptSweeps {
    pub(super) fn new(play: Play) -> Self {
        Self { play, sweeps: Vec::new() }
    }

    /// The place of a sweep around `board` that has got far enough.
    pub(super) fn position(&self, board: &Board, need: Need) -> Option<usize> {
        self.sweeps.iter().position(|sweep| sweep.covers(board) && need.is_met(sweep, board))
    }

    /// A sweep around `board` that meets `need`.
    pub(super) fn meeting(
        &mut self,
        board: &Board,
        need: Need,
        job: &Job,
    ) -> Result<&Sweep, Error> {
        if self.position(board, need).is_none() {
            self.run(board, need, job)?;
        }
        Ok(&self.sweeps[self.position(board, need).expect("the sweep has just been kept")])
    }

    /// Carries on with a sweep that is little larger than `board`, or else starts one.
    fn run(&mut self, board: &Board, need: Need, job: &Job) -> Result<(), Error> {
        let ranking = Ranking::new(board, job)?;
        let own = ranking.positions();
        let suits = |sweep: &Sweep| sweep.covers(board) && sweep.ranking().positions() / 2 <= own;
        if let Some(index) = self.sweeps.iter().position(suits) {
            let mut sweep = self.sweeps.remove(index);
            match need.meet(&mut sweep, board, job) {
                // A sweep made for this question may still fit.
                Err(Error::MemoryLimit { .. }) => {}
                result => {
                    self.keep(sweep);
                    return result;
                }
            }
        }
        let layout = Layout::for_ranking(&ranking, need != Need::Pass(0));
        let mut sweep = Sweep::new(ranking, layout, self.play, job)?;
        let result = need.meet(&mut sweep, board, job);
        self.keep(sweep);
        result
    }

    /// Keeps `sweep`, in place of those that it covers or else of the smallest.
    fn keep(&mut self, sweep: Sweep) {
        self.sweeps
            .retain(|kept| !sweep.covers(kept.ranking().shape()) || kept.passes() > sweep.passes());
        if self.sweeps.len() == MOST_KEPT {
            let positions = |&index: &usize| self.sweeps[index].ranking().positions();
            self.sweeps.remove((0..MOST_KEPT).min_by_key(positions).unwrap_or(0));
        }
        self.sweeps.push(sweep);
    }
}
