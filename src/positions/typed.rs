//! [`Positions`] for any game. Each method does as little as it can, since users compile them all.

use std::hint::black_box;

use super::fact::{Column, Fact};
use super::rules::Rules;
use super::shards::hash_of;
use super::store::{Access, SharedMemo, Stack};
use super::{Forked, Key, Listed, Positions, Question, Slot, SplitOption, fork_with};
use crate::control::{Job, Pacer, Reservation};
use crate::error::Error;
use crate::game::Game;
use crate::values::{Nimber, Outcome};

/// A state that owns this many bytes counts as one more move in a budget.
const BYTES_PER_MOVE: usize = 256;

pub(super) struct Typed<'a, G: Game> {
    pub(super) rules: Rules<'a, G>,
    pub(super) job: &'a Job,
    pub(super) memo: Access<'a, G::State>,
    pub(super) stack: &'a mut Stack<G::State>,
}

impl<G: Game> Typed<'_, G> {
    /// Moves the listed states to the stack, in their order or with the first on top.
    #[inline(never)]
    pub(super) fn push_listed(&mut self, is_reversed: bool) -> Result<(), Error> {
        let Stack { states, listed, memory, listed_heap, .. } = &mut *self.stack;
        memory.make_room(states, listed.len())?;
        memory.take_over(listed_heap);
        if is_reversed {
            listed.reverse();
        }
        states.append(listed);
        Ok(())
    }
}

impl<G: Game> Positions for Typed<'_, G> {
    fn len(&self) -> usize {
        self.stack.states.len()
    }

    fn truncate(&mut self, len: usize) {
        let Stack { states, memory, .. } = &mut *self.stack;
        for state in &states[len..] {
            memory.shrink(self.rules.heap_bytes(state));
        }
        states.truncate(len);
    }

    fn swap(&mut self, one: Slot, other: Slot) {
        self.stack.states.swap(one, other);
    }

    fn copy(&mut self, slot: Slot) -> Result<Slot, Error> {
        let state = self.stack.states[slot].clone();
        self.stack.push(self.rules.heap_bytes(&state), state)
    }

    fn are_equal(&self, one: Slot, other: Slot) -> bool {
        self.stack.states[one] == self.stack.states[other]
    }

    fn key(&self, slot: Slot) -> Key {
        Key { slot, hash: hash_of(&self.stack.states[slot]) }
    }

    fn canonicalize(&mut self, slot: Slot) -> Result<(), Error> {
        let state = self.stack.states.swap_remove(slot);
        self.stack.memory.shrink(self.rules.heap_bytes(&state));
        let state = self.rules.canonical(state);
        let top = self.stack.push(self.rules.heap_bytes(&state), state)?;
        self.stack.states.swap(slot, top);
        Ok(())
    }

    fn size(&self, slot: Slot) -> u64 {
        self.rules.size(&self.stack.states[slot])
    }

    fn stated(&self, slot: Slot) -> (Option<Outcome>, Option<Nimber>) {
        let state = &self.stack.states[slot];
        let value = self.rules.known_grundy(state);
        (value.map(Nimber::outcome).or_else(|| self.rules.stated_outcome(state)), value)
    }

    fn splits(&self, slot: Slot) -> bool {
        self.rules.parts(&self.stack.states[slot]).is_some()
    }

    fn push_parts(&mut self, slot: Slot, pacer: &mut Pacer<'_>) -> Result<(), Error> {
        if !self.splits(slot) {
            return self.copy(slot).map(drop);
        }
        self.stack.clear_listed();
        let Stack { states, listed, memory, listed_heap, .. } = &mut *self.stack;
        if let Some(parts) = self.rules.parts(&states[slot]) {
            for part in parts {
                pacer.step()?;
                listed_heap.grow(self.rules.heap_bytes(&part))?;
                memory.push(listed, part)?;
            }
        }
        self.push_listed(false)
    }

    fn push_successors(
        &mut self,
        slot: Slot,
        skipped: usize,
        budget: &mut u64,
        pacer: &mut Pacer<'_>,
    ) -> Result<bool, Error> {
        self.stack.clear_listed();
        let Stack { states, listed, memory, listed_heap, .. } = &mut *self.stack;
        let mut is_complete = true;
        for (place, next) in self.rules.game.successors(&states[slot]).enumerate() {
            pacer.step()?;
            if place < skipped {
                continue;
            }
            if *budget == 0 {
                is_complete = false;
                break;
            }
            let heap = self.rules.heap_bytes(&next);
            *budget = budget.saturating_sub(1 + (heap / BYTES_PER_MOVE) as u64);
            listed_heap.grow(heap)?;
            memory.push(listed, next)?;
        }
        self.push_listed(false).map(|()| is_complete)
    }

    fn look_up_successors(
        &mut self,
        slot: Slot,
        question: Question,
        share: usize,
        take: &mut dyn FnMut(&[u64]) -> Result<bool, Error>,
        pacer: &mut Pacer<'_>,
    ) -> Result<Listed, Error> {
        let listed = self.list_successors(slot, question, share, take, pacer)?;
        if !self.stack.listed.is_empty() {
            self.push_listed(true)?;
        }
        Ok(listed)
    }

    fn look_up_options(
        &mut self,
        slot: Slot,
        sought: Option<Nimber>,
        options: &mut Vec<SplitOption>,
        memory: &mut Reservation,
        pacer: &mut Pacer<'_>,
    ) -> Result<(), Error> {
        self.list_options(slot, sought, options, memory, pacer)?;
        self.push_listed(false)
    }

    fn look_up(&mut self, keys: &[Key], columns: &[Column], found: &mut [Option<Fact>]) {
        let stack = &*self.stack;
        self.memo.read(|memo| {
            for (&Key { slot, hash }, found) in keys.iter().zip(found) {
                let state = &stack.states[slot];
                let own = stack.unpublished.get(hash, state);
                *found = None;
                for &column in columns {
                    let own = own.filter(|fact| fact.column == column).map(|fact| fact.word);
                    let stored = memo.word(column, hash, state);
                    if let Some(word) = stored.or(own) {
                        *found = Some(Fact { column, word: word | own.unwrap_or(0) });
                        break;
                    }
                }
            }
        });
    }

    fn record(&mut self, fact: Fact) -> usize {
        let Stack { states, unpublished, memory, .. } = &mut *self.stack;
        if let Some(state) = states.pop() {
            memory.shrink(self.rules.heap_bytes(&state));
            unpublished.push(hash_of(&state), state, fact);
        }
        unpublished.facts.len()
    }

    fn publish(&mut self) -> Result<(), Error> {
        let (rules, job, unpublished) = (self.rules, self.job, &mut self.stack.unpublished.facts);
        if unpublished.len() > 1 {
            // In one tight loop the cache misses overlap, and the insertions then meet none.
            self.memo.read(|memo| {
                for ((hash, state), fact) in &*unpublished {
                    black_box(memo.word(fact.column, *hash, state));
                }
            });
        }
        self.memo.write(|memo| {
            while let Some((key, mut fact)) = unpublished.pop() {
                if memo.len(fact.column) < Fact::EARLY_COUNT {
                    fact.word |= Fact::EARLY;
                }
                memo.add(key, fact, &|state| rules.heap_bytes(state), job)?;
            }
            Ok(())
        })
    }

    fn push_solved(
        &mut self,
        column: Column,
        pick: &mut dyn FnMut(Fact) -> Option<bool>,
    ) -> Result<(), Error> {
        let (rules, stack) = (self.rules, &mut *self.stack);
        self.memo.read(|memo| {
            for (state, word) in memo.entries(column) {
                let Some(is_picked) = pick(Fact { column, word: *word }) else { break };
                if is_picked {
                    let state = state.clone();
                    stack.push(rules.heap_bytes(&state), state)?;
                }
            }
            Ok(())
        })
    }

    fn fork(
        &mut self,
        helpers: usize,
        helping: &Job,
        root: Slot,
        work: Forked<'_>,
    ) -> Result<(), Error> {
        let (rules, job, shared) = (self.rules, self.job, self.memo.shared());
        let mut lead = Typed { rules, job, memo: Access::Shared(shared), stack: self.stack };
        let Some(others) = helpers.checked_sub(1) else {
            work(&mut lead, Vec::new());
            return Ok(());
        };
        let (mut stack, state) = (Stack::new(helping), lead.stack.states[root].clone());
        stack.push(rules.heap_bytes(&state), state)?;
        let mut helper = Typed { rules, job, memo: Access::Shared(shared), stack: &mut stack };
        fork_with(&mut lead, &mut helper, others, helping, root, work)
    }

    fn with_empty_memo(&mut self, work: &mut dyn FnMut(&mut dyn Positions)) {
        let (rules, job, mut memo) = (self.rules, self.job, SharedMemo::new(self.job));
        work(&mut Typed { rules, job, memo: Access::Alone(&mut memo), stack: self.stack });
    }
}
