//! Which sweep to run, and which to keep. Earlier queries may help a later one, but never harm it.

use std::cmp::Reverse;

use super::Board;
use super::sweep::{Layout, Ranking, Sweep};
use crate::control::Job;
use crate::error::Error;
use crate::values::Play;

const MOST_KEPT: usize = 4;
/// What starting a sweep costs, in positions.
const SETUP_COST: u64 = 1 << 15;
/// The most positions to sweep for the sake of later queries, counting those of every pass.
const MOST_AHEAD: u64 = 1 << 26;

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
            Self::Pass(0) => sweep.find_losses(job, |_| Ok(())),
            Self::Pass(value) => sweep.extend_until(|_, finished| finished == value, job),
            Self::Value => sweep.extend_until(|sweep, value| sweep.has_value(board, value), job),
        }
    }
}

/// A run of small queries that each took a sweep. One sweep of the box around them may cost less.
#[derive(Clone, Copy, Default)]
struct Streak {
    rows: usize,
    columns: usize,
    passes: u64,
    queries: u64,
    /// In positions, over all passes.
    spent: u64,
}

impl Streak {
    fn of(sweep: &Sweep) -> Self {
        let (ranking, passes) = (sweep.ranking(), sweep.passes());
        let spent = ranking.positions().saturating_add(SETUP_COST).saturating_mul(passes);
        Self {
            rows: ranking.shape().rows(),
            columns: ranking.shape().columns(),
            passes,
            queries: 1,
            spent,
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            rows: self.rows.max(other.rows),
            columns: self.columns.max(other.columns),
            passes: self.passes.max(other.passes),
            queries: self.queries + other.queries,
            spent: self.spent.saturating_add(other.spent),
        }
    }

    fn cost_of_box(self) -> u64 {
        let positions =
            Board::rectangle(self.rows, self.columns).map(|all| all.shapes_inside_at_least());
        positions.unwrap_or(0).saturating_mul(self.passes)
    }
}

pub(super) struct KeptSweeps {
    play: Play,
    sweeps: Vec<Sweep>,
    streak: Streak,
}

impl KeptSweeps {
    pub(super) fn new(play: Play) -> Self {
        Self { play, sweeps: Vec::new(), streak: Streak::default() }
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
            self.look_ahead(job);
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

    /// Keeps `sweep` last, after the largest of those that it does not replace.
    fn keep(&mut self, sweep: Sweep) {
        self.sweeps
            .retain(|kept| !sweep.covers(kept.ranking().shape()) || kept.passes() > sweep.passes());
        self.sweeps.sort_by_key(|kept| Reverse(kept.ranking().positions()));
        self.sweeps.truncate(MOST_KEPT - 1);
        self.sweeps.push(sweep);
    }

    /// Adds the latest sweep to the streak, and sweeps the streak's box once that has been paid for.
    ///
    /// The query has its answer by now, so a limit that stops this is no error.
    fn look_ahead(&mut self, job: &Job) {
        let Some(latest) = self.sweeps.last().map(Streak::of) else { return };
        let longer = self.streak.and(latest);
        let streak = if longer.cost_of_box() <= MOST_AHEAD { longer } else { latest };
        self.streak = streak;
        // One large query must not make a small one pay for a large box.
        let paid = streak.spent.min(latest.spent.saturating_mul(streak.queries));
        if streak.queries == 1 || streak.cost_of_box() > paid {
            return;
        }
        self.streak = Streak { queries: 0, spent: 0, ..streak };
        let swept = Board::rectangle(streak.rows, streak.columns).and_then(|all| {
            let need = Need::Pass(streak.passes - 1);
            if self.position(&all, need).is_some() {
                return Ok(None);
            }
            let ranking = Ranking::new(&all, job)?;
            let layout = Layout::for_ranking(&ranking, streak.passes > 1);
            let mut sweep = Sweep::new(ranking, layout, self.play, job)?;
            need.meet(&mut sweep, &all, job).map(|()| Some(sweep))
        });
        if let Ok(Some(sweep)) = swept {
            self.keep(sweep);
        }
    }
}
