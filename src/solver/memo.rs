//! A hash table of positions that stays within the memory limit.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use hashbrown::HashTable;

use crate::control::{Job, Reservation};
use crate::error::Error;

/// Each shard grows alone, so growth needs little spare memory and never holds up a stop.
const SHARDS: usize = 255;
/// Allocators keep freed blocks up to this size, and about an eighth of them finds no new use.
const LARGEST_POOLED: usize = 128 << 10;

pub(super) struct Memo<S, V> {
    /// Empty until the first insertion.
    shards: Vec<HashTable<(S, V)>>,
    len: usize,
    memory: Reservation,
}

#[inline]
pub(super) fn hash_of(state: &impl Hash) -> u64 {
    FixedState::default().hash_one(state)
}

/// The first shard gets twice the share of the last, so they double one after another. Memory then
/// grows smoothly, and the allocator can join the blocks that neighbours free and use them again.
#[inline]
fn shard_of(hash: u64) -> usize {
    // hashbrown uses the lowest and the highest bits of a hash, so take these from the middle.
    let fraction = hash >> 32 & 0xffff;
    ((fraction * (fraction + (2 << 16)) * (SHARDS as u64 / 3)) >> 32) as usize
}

impl<S: Eq + Hash, V: Copy> Memo<S, V> {
    pub(super) fn new(job: &Job) -> Self {
        Self { shards: Vec::new(), len: 0, memory: job.reservation() }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn get(&self, state: &S) -> Option<V> {
        if self.shards.is_empty() { None } else { self.get_hashed(hash_of(state), state) }
    }

    #[inline]
    pub(super) fn get_hashed(&self, hash: u64, state: &S) -> Option<V> {
        self.shards.get(shard_of(hash))?.find(hash, |(key, _)| key == state).map(|entry| entry.1)
    }

    pub(super) fn get_mut(&mut self, hash: u64, state: &S) -> Option<&mut V> {
        let shard = self.shards.get_mut(shard_of(hash))?;
        shard.find_mut(hash, |(key, _)| key == state).map(|entry| &mut entry.1)
    }

    /// Adds a state that is not yet here, and that owns `heap` bytes.
    #[inline]
    pub(super) fn insert(
        &mut self,
        state: S,
        value: V,
        heap: usize,
        job: &Job,
    ) -> Result<(), Error> {
        let hash = hash_of(&state);
        let index = shard_of(hash);
        if self.shards.get(index).is_none_or(|shard| shard.len() == shard.capacity()) {
            self.grow(index, job)?;
        }
        self.memory.grow(heap)?;
        self.shards[index].insert_unique(hash, (state, value), |(key, _)| hash_of(key));
        self.len += 1;
        Ok(())
    }

    #[cold]
    fn grow(&mut self, index: usize, job: &Job) -> Result<(), Error> {
        if self.shards.is_empty() {
            self.memory.make_room(&mut self.shards, SHARDS)?;
            self.shards.resize_with(SHARDS, HashTable::new);
        }
        let shard = &mut self.shards[index];
        let old = shard.allocation_size();
        let most = (2 * old).max(16 * (size_of::<(S, V)>() + 3));
        job.check()?;
        self.memory.grow(most)?;
        let grown = shard.try_reserve(1, |(key, _)| hash_of(key));
        let stranded = if old <= LARGEST_POOLED { old / 8 } else { 0 };
        self.memory.shrink((most + old).saturating_sub(shard.allocation_size() + stranded));
        grown.map_err(|_| Reservation::refused(most))
    }
}

/// The distinct states seen so far.
pub(super) type StateSet<S> = Memo<S, ()>;

impl<S: Eq + Hash + Clone> StateSet<S> {
    /// Adds a copy of `state`, and says whether it was new.
    pub(super) fn add(&mut self, state: &S, heap: usize, job: &Job) -> Result<bool, Error> {
        let new = self.get(state).is_none();
        if new {
            self.insert(state.clone(), (), heap, job)?;
        }
        Ok(new)
    }
}
