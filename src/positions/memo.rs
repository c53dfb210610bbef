//! Everything that one solver has proved, by canonical position, all of it under one convention.

use std::hash::Hash;

use super::fact::{Column, Fact};
use super::shards::{SHARDS, Shards, hash_of, shard_of};
use crate::control::Job;
use crate::error::Error;

/// A column of such shards holds half a million positions, which is too little to economise on.
const SMALL_SHARD: usize = 2048;

type HeapBytes<'a, S> = &'a dyn Fn(&S) -> usize;
/// Is shown the word of each fact, and says whether that stays.
type Keep<'a> = &'a mut dyn FnMut(u64) -> bool;

pub(crate) struct Memo<S> {
    columns: [Shards<(S, u64)>; Column::ALL.len()],
    /// By shard: whether some column may have a fact there that is not [`Fact::SAVED`].
    has_news: [bool; SHARDS],
}

fn hash_of_entry<S: Hash>((state, _): &(S, u64)) -> u64 {
    hash_of(state)
}

impl<S: Eq + Hash> Memo<S> {
    pub(super) fn new(job: &Job) -> Self {
        let column = || Shards::new(job);
        Self { columns: [column(), column(), column(), column()], has_news: [false; SHARDS] }
    }

    #[inline]
    pub(crate) fn len(&self, column: Column) -> usize {
        self.columns[column as usize].len
    }

    #[inline]
    pub(super) fn word(&self, column: Column, hash: u64, state: &S) -> Option<u64> {
        self.columns[column as usize].find(hash, |entry| entry.0 == *state).map(|entry| entry.1)
    }

    /// A column's positions and words, in the order of their hashes.
    pub(crate) fn entries(&self, column: Column) -> impl Iterator<Item = &(S, u64)> {
        self.columns[column as usize].shards.iter().flatten()
    }

    /// Adds a fact, or merges it into the one that is there.
    pub(super) fn add(
        &mut self,
        (hash, state): (u64, S),
        Fact { column, word }: Fact,
        heap_bytes: HeapBytes<'_, S>,
        job: &Job,
    ) -> Result<(), Error> {
        if job.is_time_to_forget() {
            self.forget_cheapest(heap_bytes, job);
        }
        let (table, index) = (&mut self.columns[column as usize], shard_of(hash));
        self.has_news[index] = true;
        if let Some(shard) = table.shards.get_mut(index) {
            if let Some((_, old)) = shard.find_mut(hash, |entry| entry.0 == state) {
                if word & !*old & Fact::PAYLOAD != 0 {
                    *old = (*old | word) & !Fact::SAVED;
                }
                return Ok(());
            }
            if column == Column::Exclusions && shard.len() == shard.capacity().max(SMALL_SHARD) {
                Self::drop_evident(table, index, heap_bytes, job)?;
            }
        }
        let heap = heap_bytes(&state);
        table.insert(hash, (state, word), heap, hash_of_entry, job)
    }

    /// Most exclusions of a search over parts took one look at the options, so a full shard drops
    /// those before it grows.
    #[cold]
    fn drop_evident(
        table: &mut Shards<(S, u64)>,
        index: usize,
        heap_bytes: HeapBytes<'_, S>,
        job: &Job,
    ) -> Result<(), Error> {
        let mut took_work = |word: u64| Fact { column: Column::Exclusions, word }.cost() > 0;
        Self::retain(table, index, &mut took_work, heap_bytes);
        let shard = &table.shards[index];
        let is_still_tight = shard.capacity() - shard.len() < shard.len() / 4;
        if is_still_tight { table.grow(index, hash_of_entry, job) } else { Ok(()) }
    }

    #[inline(never)]
    fn retain(
        table: &mut Shards<(S, u64)>,
        index: usize,
        keep: Keep<'_>,
        heap_bytes: HeapBytes<'_, S>,
    ) {
        for (state, _) in table.shards[index].extract_if(|entry| !keep(entry.1)) {
            table.memory.shrink(heap_bytes(&state));
            table.len -= 1;
        }
    }

    /// Drops the cheaper half of the facts, unless it is something else that fills the memory.
    #[cold]
    #[inline(never)]
    fn forget_cheapest(&mut self, heap_bytes: HeapBytes<'_, S>, job: &Job) {
        let held: usize = self.columns.iter().map(|table| table.memory.bytes()).sum();
        if held >= job.ledger().held() / 8 {
            cull(&mut |column, keep| self.thin_out(column, keep, heap_bytes));
        }
    }

    fn thin_out(&mut self, column: Column, keep: Keep<'_>, heap_bytes: HeapBytes<'_, S>) {
        let table = &mut self.columns[column as usize];
        for index in 0..table.shards.len() {
            let len = table.len;
            Self::retain(table, index, keep, heap_bytes);
            if table.len < len {
                let shard = &mut table.shards[index];
                let before = shard.allocation_size();
                shard.shrink_to_fit(hash_of_entry);
                // Growing counted an eighth more, for blocks that the allocator could not use again.
                let freed = before - shard.allocation_size();
                table.memory.shrink(freed + freed / 8);
            }
        }
    }
}

#[cfg(feature = "serde")]
impl<S: Eq + Hash> Memo<S> {
    /// Makes room for about `count` more facts. Those of a file come in the order of their hashes,
    /// and would pile up in a table that grew as they came.
    pub(crate) fn reserve(&mut self, column: Column, count: u64, job: &Job) -> Result<(), Error> {
        job.admit(count, size_of::<(S, u64)>() + 1)?;
        let table = &mut self.columns[column as usize];
        let total = count as f64 + table.len as f64;
        // The inverse of `shard_of`.
        let below = |shard: usize| (1.0 + 3.0 * shard as f64 / SHARDS as f64).sqrt() * total;
        for index in 0..SHARDS {
            let share = (below(index + 1) - below(index)) as usize;
            while table.shards.get(index).map_or(0, |shard| shard.capacity()) < share {
                table.grow(index, hash_of_entry, job)?;
            }
        }
        Ok(())
    }

    /// Adds a fact from a file.
    pub(crate) fn restore(
        &mut self,
        state: S,
        fact: Fact,
        heap_bytes: HeapBytes<'_, S>,
        job: &Job,
    ) -> Result<(), Error> {
        self.add((hash_of(&state), state), fact, heap_bytes, job)
    }

    /// The entries of a column, or only those that the checkpoint file lacks.
    pub(crate) fn entries_to_save(
        &self,
        column: Column,
        only_new: bool,
    ) -> impl Iterator<Item = &(S, u64)> {
        let shards = self.columns[column as usize].shards.iter().zip(&self.has_news);
        let shards = shards.filter(move |(_, has_news)| **has_news || !only_new);
        shards.flat_map(|(shard, _)| shard).filter(move |it| it.1 & Fact::SAVED == 0 || !only_new)
    }

    pub(crate) fn mark_saved(&mut self) {
        for table in &mut self.columns {
            let shards = table.shards.iter_mut().zip(&self.has_news);
            for (shard, _) in shards.filter(|(_, has_news)| **has_news) {
                shard.iter_mut().for_each(|entry| entry.1 |= Fact::SAVED);
            }
        }
        self.has_news = [false; SHARDS];
    }
}

/// Has `thin_out` drop the cheaper half of the facts. Each array is by [cost](Fact::cost).
fn cull(thin_out: &mut dyn FnMut(Column, Keep<'_>)) {
    let cost_of = |word: u64| Fact { column: Column::Values, word }.cost();
    let mut counts = [0usize; Fact::COSTS];
    for column in Column::ALL {
        thin_out(column, &mut |word| {
            counts[cost_of(word)] += 1;
            true
        });
    }
    let mut left = counts.iter().sum::<usize>().div_ceil(2);
    let quotas = counts.map(|count| {
        let quota = count.min(left);
        left -= quota;
        quota
    });
    // To spread those that go evenly, each fact adds the quota, and one goes when that reaches the count.
    let mut owed = [0usize; Fact::COSTS];
    for column in Column::ALL {
        thin_out(column, &mut |word| {
            let cost = cost_of(word);
            owed[cost] += quotas[cost];
            let is_kept = owed[cost] < counts[cost];
            owed[cost] %= counts[cost];
            is_kept
        });
    }
}
