//! Solving the positions below one, options first.

use std::ops::ControlFlow;

use crate::control::{Job, Reservation, allocation_bytes};
use crate::error::Error;
use crate::game::Game;

/// The positions that must be solved before the present one.
pub(super) struct Missing<'a, G: Game> {
    game: &'a G,
    states: Vec<G::State>,
    /// Where the present position's start, and how many it may add.
    first: usize,
    batch: usize,
    memory: Reservation,
}

impl<G: Game> Missing<'_, G> {
    /// Breaks once there are enough to go on with. A short batch keeps a deep stack small.
    #[cold]
    pub(super) fn push(&mut self, state: G::State) -> ControlFlow<Option<Box<Error>>> {
        let owned = allocation_bytes(self.game.heap_bytes(&state));
        match self.memory.grow(owned).and_then(|()| self.memory.push(&mut self.states, state)) {
            Err(error) => ControlFlow::Break(Some(Box::new(error))),
            Ok(()) if self.states.len() - self.first < self.batch => ControlFlow::Continue(()),
            Ok(()) => ControlFlow::Break(None),
        }
    }

    /// Whether a listing that ended so has met only solved positions.
    pub(super) fn none_after(&self, end: ControlFlow<Option<Box<Error>>>) -> Result<bool, Error> {
        match end {
            ControlFlow::Break(Some(error)) => Err(*error),
            _ => Ok(self.states.len() == self.first),
        }
    }
}

/// Checks the limits once in so many steps of a listing.
#[inline(always)]
pub(super) fn pace(steps: &mut u32, job: &Job) -> ControlFlow<Option<Box<Error>>> {
    *steps = steps.wrapping_add(1);
    if steps.is_multiple_of(128)
        && let Err(error) = job.check()
    {
        return ControlFlow::Break(Some(Box::new(error)));
    }
    ControlFlow::Continue(())
}

struct Frame<S> {
    state: S,
    /// Where its missing positions start.
    first: usize,
    batch: usize,
}

/// Calls `solve` on `root` until it names nothing missing, and likewise on all that it names.
pub(super) fn bottom_up<G: Game>(
    game: &G,
    root: G::State,
    job: &Job,
    mut solve: impl FnMut(&G::State, &mut Missing<'_, G>) -> Result<(), Error>,
) -> Result<(), Error> {
    let memory = job.reserve(allocation_bytes(game.heap_bytes(&root)))?;
    let mut missing = Missing { game, states: Vec::new(), first: 0, batch: 0, memory };
    let (mut frames, mut frame) = (Vec::new(), Frame { state: root, first: 0, batch: 1 });
    loop {
        job.check()?;
        if missing.states.len() > frame.first
            && let Some(state) = missing.states.pop()
        {
            missing.memory.push(&mut frames, frame)?;
            // Brent's test: a walk that has entered a cycle goes round it for ever.
            if frames[(1 << frames.len().ilog2()) - 1].state == state {
                return Err(Error::cycle(&state));
            }
            frame = Frame { state, first: missing.states.len(), batch: 1 };
            continue;
        }
        frame.batch = frame.batch.saturating_mul(4);
        (missing.first, missing.batch) = (frame.first, frame.batch);
        solve(&frame.state, &mut missing)?;
        missing.states[frame.first..].reverse();
        if missing.states.len() == frame.first {
            missing.memory.shrink(allocation_bytes(game.heap_bytes(&frame.state)));
            let Some(parent) = frames.pop() else { return Ok(()) };
            frame = parent;
        }
    }
}
