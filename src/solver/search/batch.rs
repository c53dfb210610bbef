//! Looking several successors up at once.
//!
//! A large memo spends its time on cache misses. In one tight loop the misses overlap, and a small
//! table of recent hits spares many of them.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use super::access::Access;
use super::stack::Context;
use super::summary::Summary;
use crate::control::Reservation;
use crate::error::Error;
use crate::game::Game;
use crate::solver::facts::hash_of;

/// A set of indices of a batch fits in a `u64`.
pub(super) const LARGEST_BATCH: usize = 64;
/// A batch is not counted against the memory limit, so it ends once its states own this much.
const MOST_HEAP_BYTES: usize = 64 << 10;
const RECENT_SLOTS: usize = 1 << 15;

pub(super) struct Batch<S, Q: Summary> {
    states: Vec<S>,
    /// By index of `states`. Those of the states in `unsolved` mean nothing.
    answers: Box<[Q::Answer; LARGEST_BATCH]>,
    unsolved: u64,
    /// The answers of the successors that have a closed form.
    stated: Vec<Q::Answer>,
    /// Entries of the memo, each in the slot of its hash. Empty while the memo is small.
    recent: Vec<(S, Q::Answer)>,
}

/// A collision here only costs a lookup, so the cheaper hash will do.
#[inline]
fn recent_slot(state: &impl Hash) -> usize {
    FixedState::default().hash_one(state) as usize % RECENT_SLOTS
}

impl<S: Clone + Eq + Hash, Q: Summary> Batch<S, Q> {
    const KEEPS_RECENT: bool =
        Q::BATCH == LARGEST_BATCH && !std::mem::needs_drop::<S>() && size_of::<S>() <= 16;

    pub(super) fn new() -> Self {
        let answers = Box::new([Q::Answer::default(); LARGEST_BATCH]);
        Self { states: Vec::new(), answers, unsolved: 0, stated: Vec::new(), recent: Vec::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.states.is_empty() && self.stated.is_empty()
    }

    /// Takes the next few `successors`, and says whether they were the last.
    #[inline]
    pub(super) fn fill<G: Game<State = S>>(
        &mut self,
        successors: &mut impl Iterator<Item = S>,
        context: &mut Context<'_, '_, G>,
    ) -> Result<bool, Error> {
        let (Self { states, stated, .. }, Context { rules, pacer, .. }) = (self, context);
        states.clear();
        stated.clear();
        let (mut listed, mut heap) = (0, 0);
        // Unlike `for`, `all` runs nested iterators as nested loops, whatever gets inlined.
        let ended = successors.all(|next| {
            match Q::closed_form(*rules, &next) {
                Some(answer) => stated.push(answer),
                None => {
                    heap += rules.heap_bytes(&next);
                    states.push(rules.canonical(next));
                }
            }
            listed += 1;
            pacer.goes_on() && listed < Q::BATCH && heap < MOST_HEAP_BYTES
        });
        pacer.stop_reason().map(|()| ended)
    }

    /// The answers that are known.
    #[inline]
    pub(super) fn look_up(
        &mut self,
        facts: &Access<'_, '_, S>,
        memory: &mut Reservation,
    ) -> Result<impl Iterator<Item = Q::Answer> + use<'_, S, Q>, Error> {
        if Self::KEEPS_RECENT && !self.recent.is_empty() {
            self.look_up_through_recent(facts);
        } else {
            let stored = self.look_up_in_facts(facts, 0..self.states.len());
            if Self::KEEPS_RECENT
                && stored > 2 * RECENT_SLOTS
                && let Some(first) = self.states.first().filter(|_| self.unsolved & 1 == 0)
            {
                memory.make_room(&mut self.recent, RECENT_SLOTS)?;
                self.recent.resize(RECENT_SLOTS, (first.clone(), self.answers[0]));
            }
        }
        let (unsolved, answers) = (self.unsolved, self.answers[..self.states.len()].iter());
        let solved = answers.zip(0..).filter(move |(_, at)| unsolved >> at & 1 == 0);
        Ok(solved.map(|(answer, _)| answer).chain(&self.stated).copied())
    }

    /// Takes out the states that had no answer, the last first.
    #[inline]
    pub(super) fn take_unsolved(&mut self) -> Option<S> {
        let last = self.unsolved.checked_ilog2()?;
        self.unsolved ^= 1 << last;
        Some(self.states.swap_remove(last as usize))
    }

    /// Returns how many facts there are.
    #[inline]
    fn look_up_in_facts(
        &mut self,
        facts: &Access<'_, '_, S>,
        indices: impl Iterator<Item = usize>,
    ) -> usize {
        facts.read(|facts, _| {
            let (states, answers, mut unsolved) = (&self.states[..], &mut *self.answers, 0);
            for index in indices {
                match Q::look_up(facts, hash_of(&states[index]), &states[index]) {
                    Some(answer) => answers[index % LARGEST_BATCH] = answer,
                    None => unsolved |= 1 << index,
                }
            }
            self.unsolved = unsolved;
            facts.len()
        })
    }

    #[inline(never)]
    fn look_up_through_recent(&mut self, facts: &Access<'_, '_, S>) {
        let recent = &self.recent[..RECENT_SLOTS];
        // Hits and misses come at random, so they are sorted out without a branch.
        let (mut misses, mut missed) = ([0u8; LARGEST_BATCH], 0);
        for (index, (state, slot)) in self.states.iter().zip(&mut *self.answers).enumerate() {
            let (key, answer) = &recent[recent_slot(state)];
            misses[missed % LARGEST_BATCH] = index as u8;
            missed += usize::from(key != state);
            *slot = *answer;
        }
        let misses = misses[..missed].iter().map(|&index| usize::from(index));
        self.look_up_in_facts(facts, misses.clone());
        let recent = &mut self.recent[..RECENT_SLOTS];
        for index in misses.filter(|index| self.unsolved >> index & 1 == 0) {
            let state = &self.states[index];
            recent[recent_slot(state)] = (state.clone(), self.answers[index % LARGEST_BATCH]);
        }
    }
}
