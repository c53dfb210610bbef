//! How the code of a position follows from those of its successors, in two stages.

use super::cells::{Cells, View};
use super::coding::{code_of, verdict_of};
use crate::control::{Job, Reservation};
use crate::error::Error;
use crate::game::Game;
use crate::solver::query::Query;
use crate::solver::rules::Rules;
use crate::values::{Nimber, Outcome, Play, Verdict};

/// One thread's summary of the position that it is at.
pub(super) trait Recurrence: Send {
    const FIRST_WIDTH: u32 = Cells::BYTE;

    fn new(play: Play, job: &Job) -> Self;

    /// A chance to tell the compiler how wide the cells are.
    #[inline(always)]
    fn view(cells: View<'_>) -> View<'_> {
        cells
    }

    fn closed_form<G: Game>(rules: Rules<'_, G>, state: &G::State) -> Option<u64>;

    /// The code of a position outside the space, if it has one.
    fn search<G: Game>(query: &mut Query<'_, G>, state: &G::State) -> Result<Option<u64>, Error>;

    /// Begins a position.
    fn start(&mut self);

    /// Takes in a successor's code, and says whether to stop listing.
    fn absorb(&mut self, code: u64) -> bool;

    /// The position's code, if it needs none of the `waiting` successors.
    fn conclude(&mut self, has_move: bool, waiting: usize) -> Result<Option<u64>, Error>;

    /// Otherwise: what to remember until those are known.
    fn suspend(&mut self, waiting: usize) -> impl Iterator<Item = u64>;

    /// The code from that, after a new start that has taken in those successors alone.
    fn resume(&mut self, remembered: &[u64]) -> Result<u64, Error>;
}

pub(super) struct Wins {
    play: Play,
    won: bool,
}

fn win_code(outcome: Outcome) -> Option<u64> {
    (outcome != Outcome::Draw).then_some(outcome.is_win().into())
}

impl Recurrence for Wins {
    const FIRST_WIDTH: u32 = Cells::BIT;

    fn new(play: Play, _: &Job) -> Self {
        Self { play, won: false }
    }

    #[inline(always)]
    fn view(cells: View<'_>) -> View<'_> {
        cells.of_bits()
    }

    #[inline(always)]
    fn closed_form<G: Game>(rules: Rules<'_, G>, state: &G::State) -> Option<u64> {
        win_code(rules.known_outcome(state)?)
    }

    fn search<G: Game>(query: &mut Query<'_, G>, state: &G::State) -> Result<Option<u64>, Error> {
        query.outcome(state).map(win_code)
    }

    #[inline(always)]
    fn start(&mut self) {
        self.won = false;
    }

    #[inline(always)]
    fn absorb(&mut self, code: u64) -> bool {
        if code == 0 {
            self.won = true;
        }
        code == 0
    }

    #[inline(always)]
    fn conclude(&mut self, has_move: bool, waiting: usize) -> Result<Option<u64>, Error> {
        let won = self.won || (!has_move && self.play == Play::Misere);
        Ok((won || waiting == 0).then_some(won.into()))
    }

    fn suspend(&mut self, _: usize) -> impl Iterator<Item = u64> {
        std::iter::empty()
    }

    fn resume(&mut self, _: &[u64]) -> Result<u64, Error> {
        Ok(self.won.into())
    }
}

pub(super) struct Values {
    play: Play,
    /// By value: the latest position that has a move to it.
    seen_by: Vec<u64>,
    position: u64,
    /// The values beyond `seen_by`. It grows only as far as a mex can reach.
    larger: Vec<u64>,
    memory: Reservation,
    failure: Option<Error>,
}

impl Values {
    #[cold]
    fn absorb_larger(&mut self, value: u64) -> bool {
        self.failure = self.memory.push(&mut self.larger, value).err();
        self.failure.is_some()
    }

    /// Makes `seen_by` tell all that `extra` more values could make matter.
    #[inline]
    fn settle(&mut self, extra: usize) -> Result<(), Error> {
        if self.larger.is_empty() && self.failure.is_none() {
            return Ok(());
        }
        self.failure.take().map_or(Ok(()), Err)?;
        let marked = self.seen_by.iter().filter(|&&by| by == self.position).count();
        self.memory.lengthen(&mut self.seen_by, 2 * (marked + self.larger.len() + extra), 0)?;
        for value in self.larger.drain(..) {
            if let Some(by) = usize::try_from(value).ok().and_then(|at| self.seen_by.get_mut(at)) {
                *by = self.position;
            }
        }
        Ok(())
    }

    #[inline]
    fn missing(&self) -> impl Iterator<Item = u64> {
        let inside = self.seen_by.iter().zip(0..).filter(|&(&by, _)| by != self.position);
        inside.map(|(_, value)| value).chain(self.seen_by.len() as u64..)
    }
}

impl Recurrence for Values {
    fn new(play: Play, job: &Job) -> Self {
        let (seen_by, larger, memory) = (Vec::new(), Vec::new(), job.reservation());
        Self { play, seen_by, position: 0, larger, memory, failure: None }
    }

    #[inline(always)]
    fn closed_form<G: Game>(rules: Rules<'_, G>, state: &G::State) -> Option<u64> {
        rules.known_grundy(state).map(Nimber::get)
    }

    fn search<G: Game>(query: &mut Query<'_, G>, state: &G::State) -> Result<Option<u64>, Error> {
        Ok(Some(query.grundy(state)?.get()))
    }

    #[inline(always)]
    fn start(&mut self) {
        self.position += 1;
    }

    #[inline(always)]
    fn absorb(&mut self, value: u64) -> bool {
        match usize::try_from(value).ok().and_then(|at| self.seen_by.get_mut(at)) {
            Some(by) => *by = self.position,
            None => return self.absorb_larger(value),
        }
        false
    }

    #[inline]
    fn conclude(&mut self, has_move: bool, waiting: usize) -> Result<Option<u64>, Error> {
        self.settle(waiting)?;
        Ok(match waiting {
            _ if !has_move => Some(Nimber::without_move(self.play).get()),
            0 => self.missing().next(),
            _ => None,
        })
    }

    /// Each waiting successor can fill one gap, so the mex is among this many.
    fn suspend(&mut self, waiting: usize) -> impl Iterator<Item = u64> {
        self.missing().take(waiting + 1)
    }

    fn resume(&mut self, candidates: &[u64]) -> Result<u64, Error> {
        let largest = candidates.last().map_or(0, |&value| value as usize);
        self.memory.lengthen(&mut self.seen_by, largest + 1, 0)?;
        self.settle(0)?;
        let is_free = |&value: &u64| self.seen_by[value as usize] != self.position;
        Ok(candidates.iter().copied().find(is_free).expect("there is one candidate to spare"))
    }
}

pub(super) struct Levels {
    play: Play,
    /// It starts from the worst there is: a loss with no move.
    best: Verdict,
}

impl Recurrence for Levels {
    fn new(play: Play, _: &Job) -> Self {
        Self { play, best: Verdict::default() }
    }

    #[inline(always)]
    fn closed_form<G: Game>(_: Rules<'_, G>, _: &G::State) -> Option<u64> {
        None
    }

    fn search<G: Game>(query: &mut Query<'_, G>, state: &G::State) -> Result<Option<u64>, Error> {
        Ok(Some(code_of(query.verdict(state)?)))
    }

    #[inline(always)]
    fn start(&mut self) {
        self.best = Verdict::default();
    }

    #[inline(always)]
    fn absorb(&mut self, code: u64) -> bool {
        let offered = verdict_of(code, self.play).before_move();
        self.best = std::cmp::max_by_key(self.best, offered, |verdict| verdict.merit());
        false
    }

    /// With no move the level is zero, under either convention.
    #[inline(always)]
    fn conclude(&mut self, _: bool, waiting: usize) -> Result<Option<u64>, Error> {
        Ok((waiting == 0).then(|| code_of(self.best)))
    }

    /// The code of the best successor so far, if there is one.
    fn suspend(&mut self, _: usize) -> impl Iterator<Item = u64> {
        (self.best != Verdict::default()).then(|| code_of(self.best).saturating_sub(2)).into_iter()
    }

    fn resume(&mut self, remembered: &[u64]) -> Result<u64, Error> {
        remembered.iter().for_each(|&code| _ = self.absorb(code));
        Ok(code_of(self.best))
    }
}
