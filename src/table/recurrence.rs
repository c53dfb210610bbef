//! How the code of a position follows from those of its successors, in two stages.

use std::hint::select_unpredictable;

use super::cells::{Cells, View};
use super::coding::{DRAW, code_of, is_lost, level_code};
use crate::control::{Job, Reservation};
use crate::error::Error;
use crate::game::Game;
use crate::positions::Rules;
use crate::solver::Query;
use crate::values::{Nimber, Outcome, Play};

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

    /// Begins a position. The closure takes in a successor's code, and says whether to stop.
    fn start(&mut self) -> impl FnMut(u64) -> bool;

    /// The position's code, if it needs none of the `waiting` successors.
    fn conclude(
        &mut self,
        waiting: usize,
        is_stuck: impl Fn() -> bool,
    ) -> Result<Option<u64>, Error>;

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
    fn start(&mut self) -> impl FnMut(u64) -> bool {
        self.won = false;
        #[inline(always)]
        |code| {
            if code == 0 {
                self.won = true;
            }
            code == 0
        }
    }

    #[inline(always)]
    fn conclude(
        &mut self,
        waiting: usize,
        is_stuck: impl Fn() -> bool,
    ) -> Result<Option<u64>, Error> {
        let won = self.won || (self.play == Play::Misere && is_stuck());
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
    /// `seen_by` grows only as far as a mex can reach.
    larger: Larger,
}

/// The values beyond those that are marked.
struct Larger {
    values: Vec<u64>,
    memory: Reservation,
    failure: Option<Error>,
}

impl Larger {
    /// Says whether it failed.
    #[cold]
    fn add(&mut self, value: u64) -> bool {
        self.failure = self.memory.push(&mut self.values, value).err();
        self.failure.is_some()
    }
}

impl Values {
    /// Makes `seen_by` tell all that `extra` more values could make matter.
    #[inline]
    fn settle(&mut self, extra: usize) -> Result<(), Error> {
        let Larger { values, memory, failure } = &mut self.larger;
        if values.is_empty() && failure.is_none() {
            return Ok(());
        }
        failure.take().map_or(Ok(()), Err)?;
        let marked = self.seen_by.iter().filter(|&&by| by == self.position).count();
        memory.lengthen(&mut self.seen_by, 2 * (marked + values.len() + extra), 0)?;
        for value in values.drain(..) {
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
        let larger = Larger { values: Vec::new(), memory: job.reservation(), failure: None };
        Self { play, seen_by: Vec::new(), position: 0, larger }
    }

    #[inline(always)]
    fn closed_form<G: Game>(rules: Rules<'_, G>, state: &G::State) -> Option<u64> {
        rules.known_grundy(state).map(Nimber::get)
    }

    fn search<G: Game>(query: &mut Query<'_, G>, state: &G::State) -> Result<Option<u64>, Error> {
        Ok(Some(query.grundy(state)?.get()))
    }

    #[inline(always)]
    fn start(&mut self) -> impl FnMut(u64) -> bool {
        self.position += 1;
        let (seen_by, position, larger) = (&mut self.seen_by[..], self.position, &mut self.larger);
        #[inline(always)]
        move |value| {
            match usize::try_from(value).ok().and_then(|at| seen_by.get_mut(at)) {
                Some(by) => *by = position,
                None => return larger.add(value),
            }
            false
        }
    }

    #[inline]
    fn conclude(
        &mut self,
        waiting: usize,
        is_stuck: impl Fn() -> bool,
    ) -> Result<Option<u64>, Error> {
        self.settle(waiting)?;
        Ok(match waiting {
            0 if self.play == Play::Misere && is_stuck() => {
                Some(Nimber::without_move(self.play).get())
            }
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
        self.larger.memory.lengthen(&mut self.seen_by, largest + 1, 0)?;
        self.settle(0)?;
        let is_free = |&value: &u64| self.seen_by[value as usize] != self.position;
        Ok(candidates.iter().copied().find(is_free).expect("there is one candidate to spare"))
    }
}

/// A summary of successors' codes. A draw counts as [`NEVER`], and then greater is later.
pub(super) struct Levels {
    /// The two lowest bits of the code of a loss.
    loss_bits: u64,
    soonest_loss: u64,
    /// Zero until there is a successor.
    latest: u64,
}

const NEVER: u64 = u64::MAX;

impl Levels {
    /// With no convention nothing is a loss, so that a level is the length of the longest play.
    #[inline(always)]
    pub(super) fn under(play: Option<Play>) -> Self {
        let loss_bits = play.map_or(NEVER, |play| level_code(u64::from(!is_lost(0, play))));
        Self { loss_bits, soonest_loss: NEVER, latest: 0 }
    }

    /// Wins and losses come at random, so this has no branch.
    #[inline(always)]
    pub(super) fn add(&mut self, code: u64) {
        let only_if = |condition: bool| code | u64::from(condition).wrapping_sub(1);
        self.soonest_loss = self.soonest_loss.min(only_if(code & 3 == self.loss_bits));
        self.latest = self.latest.max(only_if(code & 1 == 1));
    }

    /// The winner hurries and the loser delays.
    #[inline(always)]
    fn best(&self) -> u64 {
        select_unpredictable(self.soonest_loss == NEVER, self.latest, self.soonest_loss)
    }

    /// With no move the level is zero, under either convention.
    #[inline(always)]
    pub(super) fn code(&self) -> u64 {
        let later = select_unpredictable(self.latest == 0, 1, self.best().wrapping_add(2));
        select_unpredictable(self.best() == NEVER, DRAW, later)
    }
}

impl Recurrence for Levels {
    fn new(play: Play, _: &Job) -> Self {
        Self::under(Some(play))
    }

    #[inline(always)]
    fn closed_form<G: Game>(_: Rules<'_, G>, _: &G::State) -> Option<u64> {
        None
    }

    fn search<G: Game>(query: &mut Query<'_, G>, state: &G::State) -> Result<Option<u64>, Error> {
        Ok(Some(code_of(query.verdict(state)?)))
    }

    #[inline(always)]
    fn start(&mut self) -> impl FnMut(u64) -> bool {
        (self.soonest_loss, self.latest) = (NEVER, 0);
        #[inline(always)]
        |code| {
            self.add(code);
            false
        }
    }

    #[inline(always)]
    fn conclude(&mut self, waiting: usize, _: impl Fn() -> bool) -> Result<Option<u64>, Error> {
        Ok((waiting == 0).then(|| self.code()))
    }

    /// The code of the best successor so far, if there is one.
    fn suspend(&mut self, _: usize) -> impl Iterator<Item = u64> {
        (self.latest != 0)
            .then(|| if self.best() == NEVER { DRAW } else { self.best() })
            .into_iter()
    }

    fn resume(&mut self, remembered: &[u64]) -> Result<u64, Error> {
        remembered.iter().for_each(|&code| self.add(code));
        Ok(self.code())
    }
}
