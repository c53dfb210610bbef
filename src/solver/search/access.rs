//! One thread's access to the facts: outright when it is alone, and otherwise in batches.
//!
//! The lock is held only to look up or insert positions that are already made and hashed, never
//! while a game lists its moves or runs a hook.

use std::hash::Hash;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::sync::{TryLockError, TryLockResult};

use crossbeam_utils::sync::ShardedLock;
use crossbeam_utils::{Backoff, CachePadded};

use crate::control::Job;
use crate::error::Error;
use crate::game::Game;
use crate::positions::Rules;
use crate::solver::facts::{Cost, Facts, Finding};

/// Findings are published this many at a time.
const BATCH: usize = 32;
const CLAIM_SLOTS: usize = 1 << 12;

pub(super) struct Shared<'a, S> {
    facts: ShardedLock<&'a mut Facts<S>>,
    /// Readers hold back while a writer waits.
    writers: CachePadded<AtomicUsize>,
    /// Hashes of the positions that some thread is at. Only a hint, so collisions do no harm.
    claims: Box<[AtomicU32]>,
}

/// Takes a lock without sleeping on it: it is held for microseconds, and a wake-up costs more.
#[inline]
fn spin_for<T>(attempt: impl Fn() -> TryLockResult<T>) -> T {
    let backoff = Backoff::new();
    loop {
        match attempt() {
            Ok(guard) => return guard,
            // Entries are written whole, so a panic in a game's code leaves the facts sound.
            Err(TryLockError::Poisoned(poisoned)) => return poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => backoff.snooze(),
        }
    }
}

impl<'a, S> Shared<'a, S> {
    pub(super) fn new(facts: &'a mut Facts<S>) -> Self {
        let claims = (0..CLAIM_SLOTS).map(|_| AtomicU32::new(0)).collect();
        Self { facts: ShardedLock::new(facts), writers: CachePadded::default(), claims }
    }

    #[inline]
    fn claim(&self, hash: u64) -> (&AtomicU32, u32) {
        (&self.claims[hash as usize % CLAIM_SLOTS], (hash >> 32) as u32 | 1)
    }
}

/// A thread's findings that the others cannot see yet, in the order found.
pub(crate) struct Unpublished<S> {
    findings: Vec<((u64, S), Finding, Cost)>,
    /// By the low bits of a hash: the latest such finding.
    latest: [u8; 256],
}

impl<S: Eq> Unpublished<S> {
    #[inline]
    pub(super) fn get(&self, hash: u64, state: &S) -> Option<Finding> {
        let (key, finding, _) = self.findings.get(usize::from(self.latest[hash as usize % 256]))?;
        (key.0 == hash && key.1 == *state).then_some(*finding)
    }
}

enum Mode<'a, 'f, S> {
    Alone(&'a mut Facts<S>),
    Shared(&'a Shared<'f, S>),
}

pub(super) struct Access<'a, 'f, S> {
    mode: Mode<'a, 'f, S>,
    own: Unpublished<S>,
}

impl<'a, 'f, S: Eq + Hash> Access<'a, 'f, S> {
    pub(super) fn alone(facts: &'a mut Facts<S>) -> Self {
        Self::new(Mode::Alone(facts))
    }

    pub(super) fn shared(shared: &'a Shared<'f, S>) -> Self {
        Self::new(Mode::Shared(shared))
    }

    fn new(mode: Mode<'a, 'f, S>) -> Self {
        Self { mode, own: Unpublished { findings: Vec::new(), latest: [u8::MAX; 256] } }
    }

    #[inline]
    pub(super) fn is_shared(&self) -> bool {
        matches!(self.mode, Mode::Shared(_))
    }

    #[inline]
    pub(super) fn read<T>(&self, read: impl FnOnce(&Facts<S>, &Unpublished<S>) -> T) -> T {
        let guard;
        let facts: &Facts<S> = match &self.mode {
            Mode::Alone(facts) => facts,
            Mode::Shared(shared) => {
                guard = spin_for(|| match shared.writers.load(Relaxed) {
                    0 => shared.facts.try_read(),
                    _ => Err(TryLockError::WouldBlock),
                });
                &guard
            }
        };
        read(facts, &self.own)
    }

    #[inline]
    pub(super) fn record<G: Game<State = S>>(
        &mut self,
        rules: Rules<'_, G>,
        key: (u64, S),
        finding: Finding,
        cost: Cost,
        job: &Job,
    ) -> Result<(), Error> {
        if let Mode::Alone(facts) = &mut self.mode {
            return facts.record(rules, key, finding, cost, job);
        }
        self.own.latest[key.0 as usize % 256] = self.own.findings.len() as u8;
        self.own.findings.push((key, finding, cost));
        if self.own.findings.len() < BATCH { Ok(()) } else { self.publish(rules, job) }
    }

    pub(super) fn publish<G: Game<State = S>>(
        &mut self,
        rules: Rules<'_, G>,
        job: &Job,
    ) -> Result<(), Error> {
        let Mode::Shared(shared) = self.mode else { return Ok(()) };
        shared.writers.fetch_add(1, Relaxed);
        let mut facts = spin_for(|| shared.facts.try_write());
        shared.writers.fetch_sub(1, Relaxed);
        let mut findings = self.own.findings.drain(..);
        findings.try_for_each(|(key, finding, cost)| facts.record(rules, key, finding, cost, job))
    }

    /// Tells the other threads that this one is at a position, or has left it.
    #[inline]
    pub(super) fn set_claim(&self, hash: u64, claimed: bool) {
        if let Mode::Shared(shared) = self.mode {
            let (slot, tag) = shared.claim(hash);
            slot.store(if claimed { tag } else { 0 }, Relaxed);
        }
    }

    #[inline]
    pub(super) fn is_claimed(&self, hash: u64) -> bool {
        let Mode::Shared(shared) = self.mode else { return false };
        let (slot, tag) = shared.claim(hash);
        slot.load(Relaxed) == tag
    }
}
