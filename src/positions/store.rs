//! The typed data that a solver keeps, and how threads share it.

use std::hash::Hash;

use qcell::QCell;

use super::fact::{Column, Fact};
use super::lock::Lock;
use super::memo::Memo;
use super::rules::Rules;
use super::typed::Typed;
use super::{Positions, Slot};
use crate::control::{Job, Reservation};
use crate::error::Error;
use crate::game::Game;

/// A memo, and the stack of the thread that leads its searches.
pub(crate) struct Store<S> {
    memo: SharedMemo<S>,
    stack: Stack<S>,
}

impl<S: Clone + Eq + Hash + Send + Sync> Store<S> {
    pub(crate) fn new(job: &Job) -> Box<Self> {
        Box::new(Self { memo: SharedMemo::new(job), stack: Stack::new(job) })
    }

    /// Pushes `state`, and returns its slot.
    pub(crate) fn push<G: Game<State = S>>(
        &mut self,
        rules: Rules<'_, G>,
        state: S,
    ) -> Result<Slot, Error> {
        self.stack.push(rules.heap_bytes(&state), state)
    }

    /// Makes `state` the only position on the stack of `store`, which is made if need be.
    #[inline(never)]
    pub(crate) fn restart<'a, G: Game<State = S>>(
        store: &'a mut Option<Box<Self>>,
        rules: Rules<'a, G>,
        state: &S,
        job: &'a Job,
    ) -> Result<impl Positions + use<'a, G, S>, Error> {
        let store = store.get_or_insert_with(|| Self::new(job));
        store.positions(rules, job).truncate(0);
        store.push(rules, state.clone())?;
        Ok(store.positions(rules, job))
    }

    pub(crate) fn positions<'a, G: Game<State = S>>(
        &'a mut self,
        rules: Rules<'a, G>,
        job: &'a Job,
    ) -> impl Positions + 'a {
        Typed { rules, job, memo: Access::Alone(&mut self.memo), stack: &mut self.stack }
    }

    /// The stack, by slot.
    pub(crate) fn states(&self) -> &[S] {
        &self.stack.states
    }

    pub(crate) fn count(&self, column: Column) -> usize {
        Access::Shared(&self.memo).read(|memo| memo.len(column))
    }

    /// Frees the stack, unless it is small and empty enough to be worth keeping.
    pub(crate) fn release_stack(&mut self, job: &Job) {
        let Stack { states, listed, .. } = &self.stack;
        if states.len() > 1 || states.capacity().max(listed.capacity()) > 1024 {
            self.stack = Stack::new(job);
        }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn with_memo<T>(&self, work: impl FnOnce(&mut Memo<S>) -> T) -> T {
        Access::Shared(&self.memo).write(work)
    }
}

/// One thread's positions.
pub(super) struct Stack<S> {
    pub(super) states: Vec<S>,
    /// Successors or parts while the game lists them, since its iterator borrows from `states`.
    pub(super) listed: Vec<S>,
    pub(super) unpublished: Unpublished<S>,
    /// Positions with their values, each in the place of its hash. Empty while the memo is small.
    pub(super) recent: Vec<(S, u64)>,
    pub(super) memory: Reservation,
    /// What the states in `listed` own.
    pub(super) listed_heap: Reservation,
}

impl<S> Stack<S> {
    #[inline(never)]
    pub(super) fn new(job: &Job) -> Self {
        Self {
            states: Vec::new(),
            listed: Vec::new(),
            unpublished: Unpublished { facts: Vec::new(), latest: [u8::MAX; 256] },
            recent: Vec::new(),
            memory: job.reservation(),
            listed_heap: job.reservation(),
        }
    }

    #[inline(never)]
    pub(super) fn push(&mut self, heap: usize, state: S) -> Result<Slot, Error> {
        self.memory.grow(heap)?;
        self.memory.push(&mut self.states, state)?;
        Ok(self.states.len() - 1)
    }

    /// Drops what a listing that was stopped or settled has left.
    #[inline]
    pub(super) fn clear_listed(&mut self) {
        self.listed.clear();
        if self.listed_heap.bytes() > 0 {
            self.listed_heap.shrink(usize::MAX);
        }
    }
}

/// A thread's facts that the other threads cannot see yet.
pub(super) struct Unpublished<S> {
    /// Each with its position and that one's hash.
    pub(super) facts: Vec<((u64, S), Fact)>,
    /// By the low byte of a hash: the place of the latest such fact.
    latest: [u8; 256],
}

impl<S: Eq> Unpublished<S> {
    #[inline]
    pub(super) fn push(&mut self, hash: u64, state: S, fact: Fact) {
        self.latest[hash as usize % 256] = self.facts.len() as u8;
        self.facts.push(((hash, state), fact));
    }

    #[inline]
    pub(super) fn get(&self, hash: u64, state: &S) -> Option<Fact> {
        let (key, fact) = self.facts.get(usize::from(self.latest[hash as usize % 256]))?;
        (key.0 == hash && key.1 == *state).then_some(*fact)
    }
}

/// The lock is held only to look up or insert positions that are already made, and never while a
/// game lists its moves or runs a hook.
pub(super) struct SharedMemo<S> {
    memo: QCell<Memo<S>>,
    lock: Box<Lock>,
}

impl<S: Eq + Hash> SharedMemo<S> {
    #[inline(never)]
    pub(super) fn new(job: &Job) -> Self {
        let (lock, maker) = Lock::new();
        Self { memo: maker.cell(Memo::new(job)), lock }
    }
}

/// A thread that is alone takes no lock.
pub(super) enum Access<'a, S> {
    Alone(&'a mut SharedMemo<S>),
    Shared(&'a SharedMemo<S>),
}

impl<S: Eq + Hash> Access<'_, S> {
    pub(super) fn shared(&self) -> &SharedMemo<S> {
        match self {
            Self::Alone(shared) => shared,
            Self::Shared(shared) => shared,
        }
    }

    #[inline(always)]
    pub(super) fn read<T>(&mut self, read: impl FnOnce(&Memo<S>) -> T) -> T {
        let guard;
        read(match self {
            Self::Alone(shared) => shared.memo.get_mut(),
            Self::Shared(shared) => {
                guard = shared.lock.read();
                shared.memo.ro(&guard)
            }
        })
    }

    #[inline(always)]
    pub(super) fn write<T>(&mut self, write: impl FnOnce(&mut Memo<S>) -> T) -> T {
        let mut guard;
        write(match self {
            Self::Alone(shared) => shared.memo.get_mut(),
            Self::Shared(shared) => {
                guard = shared.lock.write();
                shared.memo.rw(&mut guard)
            }
        })
    }
}
