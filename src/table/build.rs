//! Choosing how to fill a table: the sieve, the space's order, its reverse, retrograde analysis.

use super::backwards::{Backwards, Predecessors, origins};
use super::cells::Cells;
use super::coding::{Coding, DRAW, Question, verdict_of};
use super::layout::{Layout, Reversed};
use super::recurrence::{Levels, Recurrence, Values, Wins};
use super::retrograde::Measure;
use super::{Contents, forward, partial, retrograde, sieve};
use crate::control::{Pacer, Reservation};
use crate::error::Error;
use crate::game::Game;
use crate::space::Space;

pub(super) struct Builder<'p, 'l, 'q, 'a, G: Game, S, P> {
    layout: &'p Layout<'l, 'q, 'a, G, S>,
    predecessors: Option<&'p P>,
    cells: Cells,
    memory: Reservation,
}

impl<'p, 'l, 'q, 'a, G: Game, S, P, I> Builder<'p, 'l, 'q, 'a, G, S, P>
where
    S: Space<State = G::State>,
    P: Fn(&G::State) -> I + Sync,
    I: IntoIterator<Item = G::State>,
{
    pub(super) fn new(layout: &'p Layout<'l, 'q, 'a, G, S>, predecessors: Option<&'p P>) -> Self {
        Self { layout, predecessors, cells: Cells::default(), memory: layout.job.reservation() }
    }

    /// Always inlined, so that a program holds only the methods of the questions that it asks.
    #[inline(always)]
    pub(super) fn build(self, question: Question) -> Result<Contents, Error> {
        match question {
            Question::Outcomes => self.outcomes(),
            Question::Values => self.values(),
            Question::Remoteness => self.remoteness(),
            Question::ProvedOutcomes => self.proved_outcomes(),
        }
    }

    fn outcomes(mut self) -> Result<Contents, Error> {
        if let Some(predecessors) = self.predecessors {
            self.allocate(Cells::BIT)?;
            if sieve::fill(self.layout, predecessors, &self.cells)? {
                return Ok(self.finish(Coding::Wins, false));
            }
            self.allocate(Cells::BIT)?;
            let reversed = Reversed(self.layout.space, self.layout.size);
            if sieve::fill(&self.layout.over(&reversed), predecessors, &self.cells)? {
                return Ok(self.finish(Coding::Wins, true));
            }
        }
        if let Some(reversed) = self.fill_in_order::<Wins>()? {
            return Ok(self.finish(Coding::Wins, reversed));
        }
        self.allocate(Cells::BYTE)?;
        let coding = self.fill_backwards(Measure::Outcome)?;
        Ok(self.finish(coding, false))
    }

    fn values(mut self) -> Result<Contents, Error> {
        if let Some(reversed) = self.fill_in_order::<Values>()? {
            return Ok(self.finish(Coding::Values, reversed));
        }
        // Values need no cycle to be within reach, and then the search finds an order.
        let (layout, mut pacer) = (self.layout, Pacer::new(self.layout.job));
        for index in 0..layout.size {
            pacer.step()?;
            let state = layout.state_at(index)?;
            let value = layout.search(|query| query.grundy(&state))?.get();
            while !self.cells.view().holds(value) {
                self.cells.widen(index, &mut self.memory, layout.job)?;
            }
            self.cells.view().set(index, value);
        }
        Ok(self.finish(Coding::Values, false))
    }

    fn remoteness(mut self) -> Result<Contents, Error> {
        if let Some(reversed) = self.fill_in_order::<Levels>()? {
            return Ok(self.finish(Coding::Levels, reversed));
        }
        let coding = self.fill_backwards(Measure::Remoteness)?;
        Ok(self.finish(coding, false))
    }

    fn proved_outcomes(mut self) -> Result<Contents, Error> {
        self.allocate(Cells::BYTE)?;
        partial::fill(self.layout, &mut self.cells, &mut self.memory)?;
        Ok(self.finish(Coding::Levels, false))
    }

    fn allocate(&mut self, width: u32) -> Result<(), Error> {
        let Layout { job, size, .. } = *self.layout;
        (self.cells, self.memory) = (Cells::default(), job.reservation());
        self.cells = Cells::new(size, width, &mut self.memory, job)?;
        Ok(())
    }

    /// If the order of the space works, or its reverse: whether it was the reverse.
    fn fill_in_order<R: Recurrence>(&mut self) -> Result<Option<bool>, Error> {
        self.allocate(R::FIRST_WIDTH)?;
        let Self { layout, cells, memory, .. } = self;
        if forward::fill::<R, _, _>(layout, cells, memory)? {
            return Ok(Some(false));
        }
        let reversed = Reversed(layout.space, layout.size);
        Ok(forward::fill::<R, _, _>(&layout.over(&reversed), cells, memory)?.then_some(true))
    }

    fn fill_backwards(&mut self, measure: Measure) -> Result<Coding, Error> {
        match self.predecessors {
            Some(listed) => self.fill_with(&Predecessors(self.layout, listed), measure),
            None => self.fill_with(&origins(self.layout)?, measure),
        }
    }

    /// Outcomes keep their levels only in a game with cycles, where play needs them to end.
    fn fill_with(&mut self, backwards: &impl Backwards, measure: Measure) -> Result<Coding, Error> {
        let layout @ &Layout { job, size, rules, .. } = self.layout;
        retrograde::fill(layout, backwards, measure, &mut self.cells, &mut self.memory)?;
        let has_draw = |cells: &Cells| (0..size).any(|index| cells.view().get(index) == DRAW);
        if measure != Measure::Outcome || has_draw(&self.cells) {
            return Ok(Coding::Levels);
        }
        let mut memory = job.reservation();
        let mut heights = Cells::new(size, Cells::BYTE, &mut memory, job)?;
        retrograde::fill(layout, backwards, Measure::Height, &mut heights, &mut memory)?;
        if has_draw(&heights) {
            return Ok(Coding::Levels);
        }
        let (wins, levels) = (Cells::new(size, Cells::BIT, &mut memory, job)?, self.cells.view());
        Pacer::new(job).for_each(0..size, |index| {
            wins.view()
                .set(index, verdict_of(levels.get(index), rules.play).outcome().is_win().into());
        })?;
        self.cells = wins;
        Ok(Coding::Wins)
    }

    fn finish(mut self, coding: Coding, reversed: bool) -> Contents {
        self.cells.clear_slack();
        Contents { cells: self.cells, coding, reversed, play: self.layout.rules.play }
    }
}
