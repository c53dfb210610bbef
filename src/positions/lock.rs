//! The lock of a memo.
//!
//! It guards a key that opens the memo, and not the memo itself. So it names no game's type, and is
//! compiled once.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{TryLockError, TryLockResult};

use crossbeam_utils::sync::ShardedLock;
use crossbeam_utils::{Backoff, CachePadded};
use qcell::{QCellOwner, QCellOwnerID};

pub(super) struct Lock {
    key: ShardedLock<QCellOwner>,
    /// Readers hold back while a writer waits, or it might wait for ever.
    writers: CachePadded<AtomicUsize>,
}

impl Lock {
    /// A lock, and the maker of the cells that its key opens.
    pub(super) fn new() -> (Box<Self>, QCellOwnerID) {
        let key = QCellOwner::new();
        let id = key.id();
        (Box::new(Self { key: ShardedLock::new(key), writers: CachePadded::default() }), id)
    }

    #[inline(never)]
    pub(super) fn read(&self) -> impl Deref<Target = QCellOwner> {
        spin_for(|| match self.writers.load(Relaxed) {
            0 => self.key.try_read(),
            _ => Err(TryLockError::WouldBlock),
        })
    }

    #[inline(never)]
    pub(super) fn write(&self) -> impl DerefMut<Target = QCellOwner> {
        self.writers.fetch_add(1, Relaxed);
        let guard = spin_for(|| self.key.try_write());
        self.writers.fetch_sub(1, Relaxed);
        guard
    }
}

/// Takes a lock without sleeping on it: it is held for microseconds, and a wake-up costs more.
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
