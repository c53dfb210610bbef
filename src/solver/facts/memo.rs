//! Hash tables of positions that stay within the memory limit.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use hashbrown::HashTable;

use crate::control::{Job, Reservation};
use crate::error::Error;

/// Each shard grows alone, so growth needs little spare memory and never holds up a stop.
const SHARDS: usize = 255;
/// A memo of such shards holds half a million positions, which is too little to economise on.
const SMALL_SHARD: usize = 2048;
/// Allocators keep freed blocks up to this size, and about an eighth of them finds no new use.
const LARGEST_POOLED: usize = 128 << 10;

#[inline]
pub(crate) fn hash_of(state: &impl Hash) -> u64 {
    FixedState::default().hash_one(state)
}

fn hash_of_key<S: Hash, V>((key, _): &(S, V)) -> u64 {
    hash_of(key)
}

/// The first shard gets twice the share of the last, so they double one after another. Memory then
/// grows smoothly, and the allocator can join the blocks that neighbours free and use them again.
#[inline]
fn shard_of(hash: u64) -> usize {
    // hashbrown uses the lowest and the highest bits of a hash, so take these from the middle.
    let fraction = hash >> 32 & 0xffff;
    ((fraction * (fraction + (2 << 16)) * (SHARDS as u64 / 3)) >> 32) as usize
}

/// A table whose caller does the hashing and the comparing.
pub(crate) struct Shards<T> {
    /// Empty until the first insertion.
    shards: Vec<HashTable<T>>,
    len: usize,
    memory: Reservation,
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
        (hash, item): (u64, T),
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

    #[cold]
    fn grow(&mut self, index: usize, rehash: impl Fn(&T) -> u64, job: &Job) -> Result<(), Error> {
        if self.shards.is_empty() {
            self.memory.make_room(&mut self.shards, SHARDS)?;
            self.shards.resize_with(SHARDS, HashTable::new);
        }
        let shard = &mut self.shards[index];
        let old = shard.allocation_size();
        let most = (2 * old).max(16 * (size_of::<T>() + 3));
        self.memory.grow(most)?;
        let grown = shard.try_reserve(shard.capacity() - shard.len() + 1, rehash);
        let stranded = if old <= LARGEST_POOLED { old / 8 } else { 0 };
        self.memory.shrink((most + old).saturating_sub(shard.allocation_size() + stranded));
        grown.map_err(|_| Reservation::refused(most))?;
        if old > LARGEST_POOLED { job.check_stop() } else { Ok(()) }
    }
}

/// A map from positions. The caller hashes each once, with [`hash_of`], for all memos.
pub(crate) struct Memo<S, V>(Shards<(S, V)>);

impl<S: Eq + Hash, V> Memo<S, V> {
    pub(crate) fn new(job: &Job) -> Self {
        Self(Shards::new(job))
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.len
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.memory.bytes()
    }

    #[inline]
    pub(crate) fn get(&self, hash: u64, state: &S) -> Option<&V> {
        self.0.find(hash, |(key, _)| key == state).map(|entry| &entry.1)
    }

    /// Adds a state that owns `heap` bytes, or else merges `value` into what it has.
    #[inline]
    pub(crate) fn merge(
        &mut self,
        (hash, state, heap): (u64, S, usize),
        value: V,
        merge: impl FnOnce(&mut V, V),
        job: &Job,
    ) -> Result<(), Error> {
        let shard = self.0.shards.get_mut(shard_of(hash));
        let Some((_, old)) = shard.and_then(|shard| shard.find_mut(hash, |(key, _)| *key == state))
        else {
            return self.0.insert((hash, (state, value)), heap, hash_of_key, job);
        };
        merge(old, value);
        Ok(())
    }

    /// If a large shard has no room for `hash`, drops its entries that fail `keep`.
    #[inline]
    pub(crate) fn thin_out(
        &mut self,
        hash: u64,
        keep: impl Fn(&V) -> bool,
        heap: impl Fn(&S) -> usize,
        job: &Job,
    ) -> Result<(), Error> {
        let (Shards { shards, len, memory }, index) = (&mut self.0, shard_of(hash));
        let is_full = |shard: &&mut HashTable<_>| shard.len() == shard.capacity();
        let Some(shard) = shards.get_mut(index).filter(is_full).filter(|it| it.len() > SMALL_SHARD)
        else {
            return Ok(());
        };
        for (key, _) in shard.extract_if(|(_, value)| !keep(value)) {
            memory.shrink(heap(&key));
            *len -= 1;
        }
        let is_still_tight = shard.capacity() - shard.len() < shard.len() / 4;
        if is_still_tight { self.0.grow(index, hash_of_key, job) } else { Ok(()) }
    }

    /// Makes room for about `count` entries. Those of a saved memo come in the order of their
    /// hashes, and would pile up in a table that grew as they came.
    pub(crate) fn reserve(&mut self, count: u64, job: &Job) -> Result<(), Error> {
        job.admit(count, size_of::<(S, V)>() + 1)?;
        // The inverse of `shard_of`.
        let below = |shard: usize| (1.0 + 3.0 * shard as f64 / SHARDS as f64).sqrt() * count as f64;
        for index in 0..SHARDS {
            let share = (below(index + 1) - below(index)) as usize;
            while self.0.shards.get(index).map_or(0, HashTable::capacity) < share {
                self.0.grow(index, hash_of_key, job)?;
            }
        }
        Ok(())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &(S, V)> {
        self.0.shards.iter().flatten()
    }

    /// Keeps the entries that pass `keep`, and gives back the memory of the others.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&V) -> bool, heap: impl Fn(&S) -> usize) {
        let Shards { shards, len, memory } = &mut self.0;
        let mut held = size_of_val(&shards[..]);
        *len = 0;
        for shard in shards {
            shard.retain(|(_, value)| keep(value));
            shard.shrink_to_fit(hash_of_key);
            *len += shard.len();
            held += shard.allocation_size() + shard.iter().map(|(key, _)| heap(key)).sum::<usize>();
        }
        memory.shrink(memory.bytes().saturating_sub(held + held / 8));
    }
}

/// The distinct states seen so far.
pub(crate) type StateSet<S> = Memo<S, ()>;

impl<S: Eq + Hash + Clone> StateSet<S> {
    pub(crate) fn contains(&self, state: &S) -> bool {
        self.get(hash_of(state), state).is_some()
    }

    /// Adds a copy of `state`, and says whether it was new.
    pub(crate) fn add(&mut self, state: &S, heap: usize, job: &Job) -> Result<bool, Error> {
        let new = !self.contains(state);
        if new {
            self.merge((hash_of(state), state.clone(), heap), (), |(), ()| {}, job)?;
        }
        Ok(new)
    }
}
