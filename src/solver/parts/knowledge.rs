//! What is known of each part, shared between threads.

use std::hash::Hash;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::sync::{OnceLock, RwLock, RwLockReadGuard, TryLockError, TryLockResult};

use crossbeam_utils::Backoff;
use hashbrown::HashTable;

use crate::control::Job;
use crate::error::Error;
use crate::solver::memo::{Memo, hash_of};

/// A part's Grundy value, or a set of small values that it does not have.
///
/// A searched value is at most the number of moves, so the top bit is free to tell them apart.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Known(u64);

impl Known {
    const EXACT: u64 = 1 << 63;
    /// Only values below this can be recorded as ruled out.
    pub(super) const EXCLUDABLE: u64 = 63;

    pub(super) fn exactly(value: u64) -> Self {
        Self(Self::EXACT | value)
    }

    #[inline]
    pub(super) fn value(self) -> Option<u64> {
        (self.0 & Self::EXACT != 0).then_some(self.0 & !Self::EXACT)
    }

    /// Whether `value` is ruled out. For a part whose own value is not known.
    #[inline]
    pub(super) fn excludes(self, value: u64) -> bool {
        value < Self::EXCLUDABLE && self.0 >> value & 1 == 1
    }

    #[inline]
    pub(super) fn exclude(&mut self, value: u64) {
        self.0 |= 1 << value;
    }

    #[inline]
    pub(super) fn and(self, other: Self) -> Self {
        if (self.0 | other.0) & Self::EXACT == 0 {
            Self(self.0 | other.0)
        } else {
            Self(self.0.max(other.0))
        }
    }
}

/// A worker's findings that the others cannot see yet: the part, the finding, its heap bytes.
pub(super) type Findings<S> = HashTable<(S, Known, usize)>;

/// Most findings only rule values out, but most lookups want an exact value. Kept apart, the
/// values stay in the cache for much longer.
pub(super) struct Memos<S> {
    pub(super) values: Memo<S, u64>,
    pub(super) exclusions: Memo<S, Known>,
}

impl<S: Eq + Hash> Memos<S> {
    pub(super) fn get(&self, hash: u64, part: &S) -> Known {
        let exclusions = || self.exclusions.get_hashed(hash, part).unwrap_or_default();
        self.values.get_hashed(hash, part).map_or_else(exclusions, Known::exactly)
    }
}

const OPEN_SLOTS: usize = 1 << 12;

pub(super) struct Knowledge<S> {
    /// Read once a position and written once a batch, so lookups themselves take no lock.
    memo: RwLock<Memos<S>>,
    /// Readers hold back while a writer waits.
    writers: AtomicUsize,
    /// Hashes of the parts that some worker has open. Only a hint, so collisions do no harm.
    open: OnceLock<Box<[AtomicU32]>>,
}

/// Takes a lock without sleeping on it: it is held for microseconds, and a wake-up costs more.
fn spin_for<T>(attempt: impl Fn() -> TryLockResult<T>) -> T {
    let backoff = Backoff::new();
    loop {
        match attempt() {
            Ok(guard) => return guard,
            // Entries are written whole, so a panic in a game's code leaves the memo sound.
            Err(TryLockError::Poisoned(poisoned)) => return poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => backoff.snooze(),
        }
    }
}

impl<S: Eq + Hash> Knowledge<S> {
    pub(super) fn new(job: &Job) -> Self {
        let memos = Memos { values: Memo::new(job), exclusions: Memo::new(job) };
        Self { memo: RwLock::new(memos), writers: 0.into(), open: OnceLock::new() }
    }

    pub(super) fn len(&self) -> usize {
        let memos = self.read();
        memos.values.len() + memos.exclusions.len()
    }

    pub(super) fn get(&self, part: &S) -> Known {
        self.read().get(hash_of(part), part)
    }

    #[inline]
    pub(super) fn read(&self) -> RwLockReadGuard<'_, Memos<S>> {
        spin_for(|| match self.writers.load(Relaxed) {
            0 => self.memo.try_read(),
            _ => Err(TryLockError::WouldBlock),
        })
    }

    pub(super) fn publish(&self, findings: &mut Findings<S>, job: &Job) -> Result<(), Error> {
        self.writers.fetch_add(1, Relaxed);
        let mut memo = spin_for(|| self.memo.try_write());
        self.writers.fetch_sub(1, Relaxed);
        for (part, found, heap) in findings.drain() {
            let hash = hash_of(&part);
            match found.value() {
                Some(_) if memo.values.get_hashed(hash, &part).is_some() => {}
                Some(value) => memo.values.insert(part, value, heap, job)?,
                None => match memo.exclusions.get_mut(hash, &part) {
                    Some(known) => *known = known.and(found),
                    None => memo.exclusions.insert(part, found, heap, job)?,
                },
            }
        }
        Ok(())
    }

    fn open_slot(&self, hash: u64) -> (&AtomicU32, u32) {
        let slots = self.open.get_or_init(|| (0..OPEN_SLOTS).map(|_| AtomicU32::new(0)).collect());
        (&slots[hash as usize % OPEN_SLOTS], (hash >> 32) as u32 | 1)
    }

    pub(super) fn set_open(&self, hash: u64, open: bool) {
        let (slot, tag) = self.open_slot(hash);
        slot.store(if open { tag } else { 0 }, Relaxed);
    }

    pub(super) fn is_open(&self, hash: u64) -> bool {
        let (slot, tag) = self.open_slot(hash);
        slot.load(Relaxed) == tag
    }
}
