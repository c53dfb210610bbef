//! Looking several successors up at once.
//!
//! A large memo spends its time on cache misses. In one tight loop the misses overlap, and a small
//! table of recent hits spares many of them.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use super::memo::Memo;
use crate::control::Reservation;
use crate::error::Error;

/// A set of indices of a handful fits in a `u64`.
pub(super) const MOST_AT_ONCE: usize = 64;
const RECENT_SLOTS: usize = 1 << 15;

pub(super) struct Handful<S> {
    states: Vec<S>,
    /// By index of `states`. Those of the states in `unsolved` mean nothing.
    answers: Box<[u64; MOST_AT_ONCE]>,
    unsolved: u64,
    /// Entries of the memo, each in the slot of its hash. Empty while the memo is small.
    recent: Vec<(S, u64)>,
}

/// A collision here only costs a lookup, so the cheaper hash will do.
#[inline]
fn recent_slot(state: &impl Hash) -> usize {
    FixedState::default().hash_one(state) as usize % RECENT_SLOTS
}

impl<S: Clone + Eq + Hash> Handful<S> {
    const CHEAP_TO_COPY: bool = !std::mem::needs_drop::<S>() && size_of::<S>() <= 16;

    pub(super) fn new() -> Self {
        let answers = Box::new([0; MOST_AT_ONCE]);
        Self { states: Vec::new(), answers, unsolved: 0, recent: Vec::new() }
    }

    pub(super) fn clear(&mut self) {
        self.states.clear();
    }

    /// Adds one of at most [`MOST_AT_ONCE`] states.
    #[inline]
    pub(super) fn push(&mut self, state: S) {
        self.states.push(state);
    }

    /// The answers that `memo` has for the states.
    #[inline]
    pub(super) fn look_up(
        &mut self,
        memo: &Memo<S, u64>,
        memory: &mut Reservation,
    ) -> Result<impl Iterator<Item = u64> + use<'_, S>, Error> {
        if Self::CHEAP_TO_COPY && !self.recent.is_empty() {
            self.look_up_through_recent(memo);
        } else {
            self.look_up_in_memo(memo, 0..self.states.len());
            if Self::CHEAP_TO_COPY
                && memo.len() > 2 * RECENT_SLOTS
                && let Some(first) = self.states.first().filter(|_| self.unsolved & 1 == 0)
            {
                memory.make_room(&mut self.recent, RECENT_SLOTS)?;
                self.recent.resize(RECENT_SLOTS, (first.clone(), self.answers[0]));
            }
        }
        let (unsolved, answers) = (self.unsolved, self.answers[..self.states.len()].iter());
        Ok(answers
            .zip(0..)
            .filter(move |(_, at)| unsolved >> at & 1 == 0)
            .map(|(&answer, _)| answer))
    }

    /// Takes out the states that had no answer, the last first.
    #[inline]
    pub(super) fn take_unsolved(&mut self) -> Option<S> {
        let last = self.unsolved.checked_ilog2()?;
        self.unsolved ^= 1 << last;
        Some(self.states.swap_remove(last as usize))
    }

    #[inline]
    fn look_up_in_memo(&mut self, memo: &Memo<S, u64>, indices: impl Iterator<Item = usize>) {
        let (states, answers, mut unsolved) = (&self.states[..], &mut *self.answers, 0);
        for index in indices {
            match memo.get(&states[index]) {
                Some(answer) => answers[index % MOST_AT_ONCE] = answer,
                None => unsolved |= 1 << index,
            }
        }
        self.unsolved = unsolved;
    }

    #[inline(never)]
    fn look_up_through_recent(&mut self, memo: &Memo<S, u64>) {
        let recent = &self.recent[..RECENT_SLOTS];
        // Hits and misses come at random, so they are sorted out without a branch.
        let (mut misses, mut missed) = ([0u8; MOST_AT_ONCE], 0);
        for (index, (state, slot)) in self.states.iter().zip(&mut *self.answers).enumerate() {
            let (key, answer) = &recent[recent_slot(state)];
            misses[missed % MOST_AT_ONCE] = index as u8;
            missed += usize::from(key != state);
            *slot = *answer;
        }
        let misses = misses[..missed].iter().map(|&index| usize::from(index));
        self.look_up_in_memo(memo, misses.clone());
        let recent = &mut self.recent[..RECENT_SLOTS];
        for index in misses.filter(|index| self.unsolved >> index & 1 == 0) {
            let state = &self.states[index];
            recent[recent_slot(state)] = (state.clone(), self.answers[index % MOST_AT_ONCE]);
        }
    }
}
