//! Numbers for distinct positions.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Distinct positions, numbered as they come.
#[derive(Clone, Debug)]
pub(super) struct Numbering<S> {
    states: Vec<S>,
    numbers: HashTable<usize>,
    hasher: RandomState,
}

impl<S: Eq + Hash> Numbering<S> {
    /// What a position costs beside what it owns, while the list and the table grow.
    pub(super) const BYTES_EACH: usize = 3 * size_of::<S>() + 32;

    pub(super) fn new() -> Self {
        Self { states: Vec::new(), numbers: HashTable::new(), hasher: RandomState::default() }
    }

    pub(super) fn states(&self) -> &[S] {
        &self.states
    }

    pub(super) fn get(&self, state: &S) -> Option<usize> {
        let hash = self.hasher.hash_one(state);
        self.numbers.find(hash, |&number| self.states[number] == *state).copied()
    }

    /// [`get`](Self::get), after a look at where `trend` leads.
    #[inline(always)]
    pub(super) fn get_along(&self, state: &S, trend: &mut Trend) -> Option<usize> {
        let guess = trend.last.wrapping_add(trend.step);
        if self.states.get(guess) == Some(state) {
            trend.last = guess;
        } else {
            let number = self.get(state)?;
            *trend = Trend { last: number, step: number.wrapping_sub(trend.last) };
        }
        Some(trend.last)
    }

    pub(super) fn push(&mut self, state: S) {
        let Self { states, numbers, hasher } = self;
        states.push(state);
        let hash = |&number: &usize| hasher.hash_one(&states[number]);
        numbers.insert_unique(hash(&(states.len() - 1)), states.len() - 1, hash);
    }
}

/// Moves tend to be listed in order, so that the numbers met rise or fall by a steady step.
#[derive(Clone, Copy, Default)]
pub(super) struct Trend {
    last: usize,
    step: usize,
}
