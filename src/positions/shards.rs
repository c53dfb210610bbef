//! Hash tables that stay within the memory limit.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use hashbrown::HashTable;

use crate::control::{Job, Reservation};
use crate::error::Error;

/// Each shard grows alone, so growth needs little spare memory and never holds up a stop.
pub(super) const SHARDS: usize = 255;
/// Allocators keep freed blocks up to this size, and about an eighth of them finds no new use.
const LARGEST_POOLED: usize = 128 << 10;

#[inline]
pub(super) fn hash_of(state: &impl Hash) -> u64 {
    FixedState::default().hash_one(state)
}

/// The first shard gets twice the share of the last, so they double one after another. Memory then
/// grows smoothly, and the allocator can join the blocks that neighbours free and use them again.
#[inline]
pub(super) fn shard_of(hash: u64) -> usize {
    // hashbrown uses the lowest and the highest bits of a hash, so take these from the middle.
    let fraction = hash >> 32 & 0xffff;
    ((fraction * (fraction + (2 << 16)) * (SHARDS as u64 / 3)) >> 32) as usize
}

/// A table whose caller does the hashing and the comparing.
pub(crate) struct Shards<T> {
    /// Empty until the first insertion.
    pub(super) shards: Vec<HashTable<T>>,
    pub(super) len: usize,
    pub(super) memory: Reservation,
}

impl<T> Shards<T> {
    pub(crate) fn new(job: &Job) -> Self {
        Self { shards: Vec::new(), len: 0, memory: job.reservation() }
    }

    #[inline]
    pub(crate) fn find(&self, hash: u64, is_it: impl FnMut(&T) -> bool) -> Option<&T> {
        self.shards.get(shard_of(hash))?.find(hash, is_it)
    }

    /// Adds an item that is not yet here, and that owns `heap` bytes.
    #[inline]
    pub(crate) fn insert(
        &mut self,
        hash: u64,
        item: T,
        heap: usize,
        rehash: impl Fn(&T) -> u64 + Copy,
        job: &Job,
    ) -> Result<(), Error> {
        let index = shard_of(hash);
        if self.shards.get(index).is_none_or(|shard| shard.len() == shard.capacity()) {
            self.grow(index, rehash, job)?;
        }
        self.memory.grow(heap)?;
        self.shards[index].insert_unique(hash, item, rehash);
        self.len += 1;
        Ok(())
    }

    /// Doubles one shard.
    #[cold]
    pub(super) fn grow(
        &mut self,
        index: usize,
        rehash: impl Fn(&T) -> u64,
        job: &Job,
    ) -> Result<(), Error> {
        if self.shards.is_empty() {
            self.memory.make_room(&mut self.shards, SHARDS)?;
            self.shards.resize_with(SHARDS, HashTable::new);
        }
        let shard = &mut self.shards[index];
        let old = shard.allocation_size();
        let most = (2 * old).max(16 * (size_of::<T>() + 3));
        self.memory.grow(most)?;
        let has_grown = shard.try_reserve(shard.capacity() - shard.len() + 1, rehash).is_ok();
        let stranded = if old <= LARGEST_POOLED { old / 8 } else { 0 };
        self.memory.shrink((most + old).saturating_sub(shard.allocation_size() + stranded));
        if !has_grown {
            return Err(Reservation::refused(most));
        }
        if old > LARGEST_POOLED { job.check_stop() } else { Ok(()) }
    }
}

/// The distinct states seen so far.
pub(crate) struct StateSet<S>(Shards<S>);

impl<S: Eq + Hash + Clone> StateSet<S> {
    pub(crate) fn new(job: &Job) -> Self {
        Self(Shards::new(job))
    }

    pub(crate) fn contains(&self, state: &S) -> bool {
        self.0.find(hash_of(state), |other| other == state).is_some()
    }

    /// Adds a copy of `state`, which owns `heap` bytes, and says whether it was new.
    pub(crate) fn add(&mut self, state: &S, heap: usize, job: &Job) -> Result<bool, Error> {
        let is_new = !self.contains(state);
        if is_new {
            self.0.insert(hash_of(state), state.clone(), heap, hash_of, job)?;
        }
        Ok(is_new)
    }
}
