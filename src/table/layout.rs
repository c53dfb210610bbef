//! A game laid out over a space.

use std::fmt::Debug;
use std::sync::{Mutex, PoisonError};

use crate::control::Job;
use crate::error::{Error, abridged};
use crate::game::Game;
use crate::positions::Rules;
use crate::solver::Query;
use crate::space::Space;

/// The same positions, the last first.
pub(super) struct Reversed<'a, S>(pub(super) &'a S, pub(super) usize);

impl<S: Space> Space for Reversed<'_, S> {
    type State = S::State;

    fn size(&self) -> usize {
        self.1
    }

    /// A number that is too large stays so.
    #[inline(always)]
    fn index_of(&self, state: &S::State) -> Option<usize> {
        self.0.index_of(state).map(|index| self.1.wrapping_sub(1).wrapping_sub(index))
    }

    #[inline(always)]
    fn state_at(&self, index: usize) -> S::State {
        self.0.state_at(self.1 - 1 - index)
    }
}

/// The search, for successors outside the space. One thread uses it at a time.
pub(super) type Outside<'q, 'a, G> = Mutex<&'q mut Query<'a, G>>;

pub(super) struct Layout<'l, 'q, 'a, G: Game, S> {
    pub(super) rules: Rules<'a, G>,
    pub(super) job: &'a Job,
    pub(super) space: &'l S,
    pub(super) size: usize,
    pub(super) outside: &'l Outside<'q, 'a, G>,
}

/// The number of `state`, or else of its canonical form. Failing that, that form.
#[inline(always)]
pub(super) fn locate<G: Game, S: Space<State = G::State>>(
    rules: Rules<'_, G>,
    space: &S,
    state: G::State,
) -> Result<usize, G::State> {
    if let Some(index) = space.index_of(&state) {
        return Ok(index);
    }
    let state = rules.canonical(state);
    space.index_of(&state).ok_or(state)
}

#[cold]
pub(super) fn misnumbered(state: &impl Debug) -> Error {
    Error::InvalidRules(format!(
        "the space does not give {} a number of its own below its size; \
         make `index_of` and `state_at` undo each other, and test them with `check`",
        abridged(format_args!("{state:?}"))
    ))
}

#[cold]
pub(super) fn wrong_predecessors(state: &impl Debug) -> Error {
    Error::InvalidRules(format!(
        "`predecessors` contradicts `successors` near {}; `check` finds the move",
        abridged(format_args!("{state:?}"))
    ))
}

impl<'q, 'a, G: Game, S: Space<State = G::State>> Layout<'_, 'q, 'a, G, S> {
    /// The position with this number, checked to have it.
    #[inline(always)]
    pub(super) fn state_at(&self, index: usize) -> Result<G::State, Error> {
        let state = self.space.state_at(index);
        if self.space.index_of(&state) == Some(index) {
            Ok(state)
        } else {
            Err(misnumbered(&state))
        }
    }

    pub(super) fn search<T>(&self, ask: impl FnOnce(&mut Query<'a, G>) -> T) -> T {
        ask(&mut self.outside.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn over<'o, O>(&'o self, space: &'o O) -> Layout<'o, 'q, 'a, G, O> {
        let Self { rules, job, size, outside, .. } = *self;
        Layout { rules, job, space, size, outside }
    }
}
