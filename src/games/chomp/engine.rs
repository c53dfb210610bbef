//! The sweep as a solver's engine: which sweep to run, and which to keep.

use super::Board;
use super::sweep::{Layout, Ranking, Sweep};
use crate::control::Job;
use crate::error::Error;
use crate::game::Engine;
use crate::values::{Nimber, Outcome, Play};

const MOST_KEPT: usize = 4;
/// What starting a sweep costs, in positions.
const SETUP_COST: u64 = 1 << 15;
/// The most positions to sweep in the hope of later queries.
const MOST_SPECULATIVE: u64 = 1 << 28;

pub(super) struct SweepEngine {
    play: Play,
    sweeps: Vec<Sweep>,
    /// The short and the long side of a box around every board swept so far.
    hull: (usize, usize),
    /// The positions of all those sweeps.
    spent: u64,
}

impl SweepEngine {
    pub(super) fn new(play: Play) -> Self {
        Self { play, sweeps: Vec::new(), hull: (0, 0), spent: 0 }
    }

    /// A sweep around `board`: one that is `ready` for the question, or else a cheap one to go on.
    fn sweep_for(
        &mut self,
        board: &Board,
        several_passes: bool,
        ready: impl Fn(&Sweep) -> bool,
        job: &Job,
    ) -> Result<&mut Sweep, Error> {
        if let Some(index) =
            self.sweeps.iter().position(|sweep| sweep.covers(board) && ready(sweep))
        {
            return Ok(&mut self.sweeps[index]);
        }
        let mut ranking = Ranking::new(board, job)?;

        // Many small sweeps in a row cost more than one of the box around them all.
        let (rows, columns) = (ranking.shape().rows(), ranking.shape().columns());
        self.hull = (self.hull.0.max(rows), self.hull.1.max(columns));
        let hull = Board::rectangle(self.hull.0, self.hull.1)?;
        let affordable = self.spent.min(MOST_SPECULATIVE);
        let worthwhile = affordable.max(ranking.positions().saturating_mul(2));
        let suits =
            |sweep: &Sweep| sweep.covers(board) && sweep.ranking().positions() <= worthwhile;
        if let Some(index) = self.sweeps.iter().position(suits) {
            return Ok(&mut self.sweeps[index]);
        }
        if hull.shapes_inside_at_least() <= affordable {
            ranking = Ranking::new(&hull, job)?;
        }
        self.spent = self.spent.saturating_add(ranking.positions() + SETUP_COST);

        let layout = Layout::for_ranking(&ranking, several_passes);
        let sweep = Sweep::new(ranking, layout, self.play, job)?;
        self.sweeps.retain(|kept| !sweep.covers(kept.ranking().shape()));
        self.sweeps.sort_by_key(|kept| !kept.ranking().positions());
        self.sweeps.truncate(MOST_KEPT - 1);
        self.sweeps.push(sweep);
        Ok(self.sweeps.last_mut().expect("one was just added"))
    }

    fn sweep_through(&mut self, board: &Board, value: u64, job: &Job) -> Result<&Sweep, Error> {
        let sweep = self.sweep_for(board, value > 0, |sweep| sweep.passes() > value, job)?;
        match value {
            _ if sweep.passes() > value => {}
            0 => sweep.find_losses(job, |_| Ok(()))?,
            _ => sweep.extend_until(|_, finished| finished == value, job)?,
        }
        Ok(sweep)
    }
}

impl Engine<Board> for SweepEngine {
    fn outcome(&mut self, board: &Board, job: &Job) -> Result<Option<Outcome>, Error> {
        Ok(Some(Outcome::loss_if(self.sweep_through(board, 0, job)?.has_value(board, 0))))
    }

    fn grundy(&mut self, board: &Board, job: &Job) -> Result<Option<Nimber>, Error> {
        let value =
            |sweep: &Sweep| (0..sweep.passes()).find(|&value| sweep.has_value(board, value));
        let sweep = self.sweep_for(board, true, |sweep| value(sweep).is_some(), job)?;
        if value(sweep).is_none() {
            sweep.extend_until(|sweep, value| sweep.has_value(board, value), job)?;
        }
        Ok(value(sweep).map(Nimber::new))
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
        let sweep = self.sweep_through(board, value.get(), job)?;
        let bites = sweep.bites_to_value(board, value.get(), || job.check())?;
        Ok(Some(bites.into_iter().take(at_most).map(|bite| board.bitten(bite)).collect()))
    }
}
