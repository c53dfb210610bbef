//! Solving a game in which every way to a position takes the same number of moves, as when each
//! move places one piece. It keeps no moves, and shares each layer among the threads.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::fast::{FixedState, RandomState};
use hashbrown::hash_table::Entry;
use hashbrown::{HashSet, HashTable};

use super::Fact;
use super::build::{Record, hash_table_bytes};
use crate::control::{Job, Pacer, Reservation, Workers};
use crate::error::Error;
use crate::game::Game;
use crate::positions::Rules;
use crate::values::{Outcome, Play};

const SHARDS: usize = 64;
/// The successors that a thread gathers for a shard before it takes the lock. Their cache misses
/// then overlap, too.
const BATCH: usize = 2048;

/// The positions that are so many moves from the start.
struct Layer<S> {
    states: Vec<S>,
    _memory: Reservation,
}

/// The positions found so far whose hashes have a few bits in common.
struct Shard<S> {
    /// Those of the layer that is being listed.
    fresh: HashTable<S>,
    fresh_memory: Reservation,
    /// The hashes of all layers. A collision only leaves the game to the slower method.
    hashes: HashTable<u64>,
    hashes_memory: Reservation,
    /// Whether some position came up in two layers.
    has_repeat: bool,
}

fn hash(state: &impl Hash) -> u64 {
    FixedState::default().hash_one(state)
}

/// The shard of a hash, by bits that the tables do not use.
fn shard_of(hash: u64) -> usize {
    (hash >> 40) as usize % SHARDS
}

fn lock<S>(shard: &Mutex<Shard<S>>) -> MutexGuard<'_, Shard<S>> {
    shard.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<S: Eq + Hash> Shard<S> {
    fn new(job: &Job) -> Self {
        Self {
            fresh: HashTable::new(),
            fresh_memory: job.reservation(),
            hashes: HashTable::new(),
            hashes_memory: job.reservation(),
            has_repeat: false,
        }
    }

    /// Empties `batch` into this shard, and returns the heap bytes that it held.
    fn take_in<G: Game<State = S>>(
        &mut self,
        batch: &mut Vec<(u64, S)>,
        rules: Rules<'_, G>,
    ) -> Result<usize, Error> {
        let mut all_heap_bytes = 0;
        for (code, state) in batch.drain(..) {
            let heap_bytes = rules.heap_bytes(&state);
            all_heap_bytes += heap_bytes;
            if self.fresh.find(code, |known| *known == state).is_some() {
                continue;
            }
            self.fresh_memory.grow(hash_table_bytes(size_of::<S>()) + heap_bytes)?;
            self.hashes_memory.grow(hash_table_bytes(size_of::<u64>()))?;
            self.fresh.insert_unique(code, state, hash);
            match self.hashes.entry(code, |&known| known == code, |&known| known) {
                Entry::Occupied(_) => self.has_repeat = true,
                Entry::Vacant(place) => drop(place.insert(code)),
            }
        }
        Ok(all_heap_bytes)
    }
}

/// Records the losses, and returns the number of positions. `None`, with nothing recorded, if some
/// position lies in two layers.
pub(super) fn solve<G: Game>(
    rules: Rules<'_, G>,
    start: &G::State,
    job: &Job,
    record: Record<'_, G::State>,
) -> Result<Option<u64>, Error> {
    let Some(mut layers) = list_layers(rules, start, job)? else { return Ok(None) };
    let positions = layers.iter().map(|layer| layer.states.len() as u64).sum();
    job.expect_positions(positions);
    let depth = layers.len();
    let (mut losses, mut _memory) = (HashSet::default(), job.reservation());
    while let Some(layer) = layers.pop() {
        let is_lost = find_losses(rules, &layer.states, &losses, job)?;
        let count = is_lost.iter().filter(|lost| lost.load(Relaxed)).count();
        _memory = job.reserve(count * hash_table_bytes(size_of::<G::State>()))?;
        losses = HashSet::with_capacity_and_hasher(count, RandomState::default());
        // The last two layers have losses under either convention.
        let is_near_end = layers.len() + 2 >= depth;
        let mut pacer = Pacer::new(job);
        for (state, lost) in layer.states.into_iter().zip(is_lost) {
            if lost.into_inner() {
                pacer.step()?;
                record(&state, Fact { outcome: Outcome::Loss, remoteness: None }, is_near_end)?;
                _memory.grow(rules.heap_bytes(&state))?;
                losses.insert(state);
            }
        }
    }
    Ok(Some(positions))
}

fn list_layers<G: Game>(
    rules: Rules<'_, G>,
    start: &G::State,
    job: &Job,
) -> Result<Option<Vec<Layer<G::State>>>, Error> {
    let shards: [_; SHARDS] = std::array::from_fn(|_| Mutex::new(Shard::new(job)));
    let code = hash(start);
    lock(&shards[shard_of(code)]).take_in(&mut vec![(code, start.clone())], rules)?;
    let (mut layers, mut memory) = (Vec::new(), job.reservation());
    while !shards.iter().any(|shard| lock(shard).has_repeat) {
        let layer = take_layer(&shards, rules, job)?;
        if layer.states.is_empty() {
            return Ok(Some(layers));
        }
        in_chunks(layer.states.len(), job, &|chunk, pacer| {
            expand(&layer.states[chunk], &shards, rules, job, pacer)
        })?;
        memory.push(&mut layers, layer)?;
    }
    Ok(None)
}

fn take_layer<G: Game>(
    shards: &[Mutex<Shard<G::State>>; SHARDS],
    rules: Rules<'_, G>,
    job: &Job,
) -> Result<Layer<G::State>, Error> {
    let (mut states, mut memory) = (Vec::new(), job.reservation());
    memory.make_room(&mut states, shards.iter().map(|shard| lock(shard).fresh.len()).sum())?;
    for mut shard in shards.iter().map(lock).filter(|shard| !shard.fresh.is_empty()) {
        shard.fresh_memory = job.reservation();
        for state in std::mem::take(&mut shard.fresh) {
            memory.grow(rules.heap_bytes(&state))?;
            states.push(state);
        }
    }
    Ok(Layer { states, _memory: memory })
}

/// Adds the successors of `states` to the shards.
fn expand<G: Game>(
    states: &[G::State],
    shards: &[Mutex<Shard<G::State>>; SHARDS],
    rules: Rules<'_, G>,
    job: &Job,
    pacer: &mut Pacer<'_>,
) -> Result<(), Error> {
    let mut batches: [Vec<(u64, G::State)>; SHARDS] = std::array::from_fn(|_| Vec::new());
    let mut memory = job.reservation();
    for state in states {
        for next in rules.game.successors(state) {
            pacer.step()?;
            let next = rules.canonical(next);
            let code = hash(&next);
            let batch = &mut batches[shard_of(code)];
            memory.grow(rules.heap_bytes(&next))?;
            memory.push(batch, (code, next))?;
            if batch.len() == BATCH {
                memory.shrink(lock(&shards[shard_of(code)]).take_in(batch, rules)?);
            }
        }
    }
    for (shard, batch) in shards.iter().zip(&mut batches).filter(|(_, batch)| !batch.is_empty()) {
        memory.shrink(lock(shard).take_in(batch, rules)?);
    }
    Ok(())
}

/// Whether each of `states` is lost, given the losses of the next layer.
fn find_losses<G: Game>(
    rules: Rules<'_, G>,
    states: &[G::State],
    next_losses: &HashSet<G::State, RandomState>,
    job: &Job,
) -> Result<Vec<AtomicBool>, Error> {
    job.admit(states.len() as u64, size_of::<AtomicBool>())?;
    let is_lost: Vec<AtomicBool> = states.iter().map(|_| AtomicBool::new(false)).collect();
    in_chunks(states.len(), job, &|chunk, pacer| {
        for at in chunk {
            let mut lost = rules.play == Play::Normal;
            for next in rules.game.successors(&states[at]) {
                pacer.step()?;
                lost = !next_losses.contains(&rules.canonical(next));
                if !lost {
                    break;
                }
            }
            is_lost[at].store(lost, Relaxed);
        }
        Ok(())
    })?;
    Ok(is_lost)
}

type ChunkWork<'a> =
    &'a (dyn Fn(std::ops::Range<usize>, &mut Pacer<'_>) -> Result<(), Error> + Sync);

/// Shares the positions `0..count` among the threads.
fn in_chunks(count: usize, job: &Job, work: ChunkWork<'_>) -> Result<(), Error> {
    let length = (count / (16 * job.threads())).clamp(1, 1 << 15);
    let taken = AtomicUsize::new(0);
    let step = |pacer: &mut Pacer<'_>, _: &Workers| {
        let first = taken.fetch_add(length, Relaxed).min(count);
        let end = (first + length).min(count);
        work(first..end, pacer)?;
        pacer.count_positions((end - first) as u64);
        pacer.check()?;
        Ok(end < count)
    };
    Workers::share(job, |_| Pacer::new(job), step)
}
