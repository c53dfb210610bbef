//! Looking several successors up at once.
//!
//! A large memo spends its time on cache misses. In one tight loop the misses overlap, and a small
//! table of recent hits spares many of them.

use std::hash::Hash;

use super::memo::{Memo, hash_of};
use crate::{Error, Reservation};

pub(super) const MOST_AT_ONCE: usize = 64;
const RECENT_SLOTS: usize = 1 << 15;

pub(super) struct Handful<S> {
    states: Vec<(u64, S)>,
    answers: Vec<Option<u64>>,
    /// Entries of the memo, each in the slot of its hash. Empty while the memo is small.
    recent: Vec<(S, u64)>,
}

impl<S: Clone + Eq + Hash> Handful<S> {
    const CHEAP_TO_COPY: bool = !std::mem::needs_drop::<S>() && size_of::<S>() <= 16;

    pub(super) fn new() -> Self {
        Self { states: Vec::new(), answers: Vec::new(), recent: Vec::new() }
    }

    pub(super) fn clear(&mut self) {
        self.states.clear();
    }

    /// Adds one of at most [`MOST_AT_ONCE`] states.
    #[inline]
    pub(super) fn push(&mut self, state: S) {
        self.states.push((hash_of(&state), state));
    }

    /// Takes out each state, with the answer that `memo` has for it.
    #[inline]
    pub(super) fn look_up(
        &mut self,
        memo: &Memo<S, u64>,
        memory: &mut Reservation,
    ) -> Result<impl Iterator<Item = (S, Option<u64>)> + use<'_, S>, Error> {
        self.answers.clear();
        if Self::CHEAP_TO_COPY && !self.recent.is_empty() {
            self.answer_through_recent(memo);
        } else {
            self.answers
                .extend(self.states.iter().map(|(hash, state)| memo.get_hashed(*hash, state)));
            if Self::CHEAP_TO_COPY
                && memo.len() > 2 * RECENT_SLOTS
                && let Some(&Some(answer)) = self.answers.first()
            {
                memory.make_room(&mut self.recent, RECENT_SLOTS)?;
                self.recent.resize(RECENT_SLOTS, (self.states[0].1.clone(), answer));
            }
        }
        Ok(self.states.drain(..).map(|(_, state)| state).zip(self.answers.iter().copied()))
    }

    #[inline(never)]
    fn answer_through_recent(&mut self, memo: &Memo<S, u64>) {
        let recent = &mut self.recent[..RECENT_SLOTS];
        // Hits and misses come at random, so they are sorted out without a branch.
        let (mut misses, mut missed) = ([0u8; MOST_AT_ONCE], 0);
        self.answers.extend(self.states.iter().enumerate().map(|(index, (hash, state))| {
            let (key, answer) = &recent[*hash as usize % RECENT_SLOTS];
            misses[missed % MOST_AT_ONCE] = index as u8;
            missed += usize::from(key != state);
            Some(*answer)
        }));
        let misses = misses[..missed].iter().map(|&index| usize::from(index));
        for index in misses.clone() {
            let (hash, state) = &self.states[index];
            self.answers[index] = memo.get_hashed(*hash, state);
        }
        for index in misses {
            if let ((hash, state), Some(answer)) = (&self.states[index], self.answers[index]) {
                recent[*hash as usize % RECENT_SLOTS] = (state.clone(), answer);
            }
        }
    }
}
