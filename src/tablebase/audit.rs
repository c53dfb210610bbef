//! Telling whether a file is for the rules at hand, which its `rules_id` alone cannot.
//!
//! The file lists some positions with a checksum of their moves, which must not have changed. Its
//! entries must also follow from one another by the moves.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::keys::{KeyMap, decode, encode_checked, unfit_for_keys};
use super::probe::Probe;
use super::{Header, Tablebase};
use crate::control::{Job, Limits, Pacer, Reservation};
use crate::error::{Error, FileProblem};
use crate::file::Failure;
use crate::game::Game;

/// The samples from random play, and those from the entries: so many of each at most.
const SAMPLES: usize = 200;
/// Each kind of sample also ends after so many moves, which every load has to list again.
const SAMPLED_MOVES: usize = 10_000;
/// The lookups that a load spends on holding entries against their successors.
const AUDIT_LOOKUPS: u64 = 50_000;
/// A game of at most so many positions gets ten times the lookups, which mostly cover all its entries.
const SMALL_GAME: u64 = 30_000;

/// The key of a position, and the checksum of the keys of its successors.
pub(super) type Sample = (Vec<u8>, u32);

/// Picks the samples, in a way that does not depend on the order of successors.
pub(super) struct Sampler<'a, G: Game> {
    game: &'a G,
    is_merged: bool,
    job: &'a Job,
    samples: BTreeMap<Vec<u8>, u32>,
    /// The key that each successor had when it was first met.
    met: foldhash::HashMap<G::State, Vec<u8>>,
    memory: Reservation,
}

impl<'a, G: Game<State: Serialize + DeserializeOwned>> Sampler<'a, G> {
    pub(super) fn new(game: &'a G, is_merged: bool, job: &'a Job) -> Self {
        let (samples, met) = Default::default();
        Self { game, is_merged, job, samples, met, memory: job.reservation() }
    }

    /// The key of `state`, which must be that of every equal state so far.
    fn key(&mut self, state: G::State) -> Result<Vec<u8>, Error> {
        let mut key = Vec::new();
        let copy = encode_checked(self.game, &state, &mut key)?;
        let first = match self.met.get(&state) {
            Some(first) => first,
            None => {
                let heap_bytes = self.game.heap_bytes(&state) + 2 * key.len();
                self.memory.grow(4 * size_of::<(G::State, Vec<u8>)>() + heap_bytes)?;
                let mut first = Vec::new();
                encode_checked(self.game, &copy, &mut first)?;
                self.met.entry(copy).or_insert(first)
            }
        };
        if *first != key {
            return Err(unfit_for_keys(self.game, &state, "has more than one serialized form"));
        }
        Ok(key)
    }

    /// Makes a sample of the position with this key, and returns the keys of its successors.
    fn add(&mut self, key: &[u8]) -> Result<BTreeSet<Vec<u8>>, Error> {
        let (mut keys, mut pacer) = (BTreeSet::new(), Pacer::new(self.job));
        let Some(state) = decode::<G::State>(key) else { return Ok(keys) };
        for next in self.game.successors(&state) {
            pacer.step()?;
            keys.insert(self.key(if self.is_merged { self.game.canonical(next) } else { next })?);
        }
        self.samples.insert(key.to_vec(), checksum(&keys));
        Ok(keys)
    }

    /// Samples random games from `start`.
    pub(super) fn walk_from(&mut self, start: &G::State) -> Result<(), Error> {
        let start = self.key(start.clone())?;
        let (mut key, mut moves) = (start.clone(), 0);
        for step in 0..SAMPLES {
            let keys = self.add(&key)?;
            moves += keys.len();
            if moves > SAMPLED_MOVES {
                break;
            }
            let chosen = crc32fast::hash(&[step as u8]) as usize % keys.len().max(1);
            key = keys.into_iter().nth(chosen).unwrap_or_else(|| start.clone());
        }
        Ok(())
    }

    /// Adds the `ends` of play and some of the entries, and returns all the samples.
    pub(super) fn finish(
        mut self,
        ends: BTreeSet<Vec<u8>>,
        entries: &KeyMap,
    ) -> Result<Vec<Sample>, Error> {
        let mut moves = 0;
        for key in ends.into_iter().chain(entries.scattered_keys().take(SAMPLES)) {
            moves += self.add(&key)?.len();
            if moves > SAMPLED_MOVES {
                break;
            }
        }
        Ok(self.samples.into_iter().collect())
    }
}

fn checksum(keys: &BTreeSet<Vec<u8>>) -> u32 {
    let mut checksum = crc32fast::Hasher::new();
    for key in keys {
        checksum.update(&(key.len() as u64).to_le_bytes());
        checksum.update(key);
    }
    checksum.finalize()
}

/// Refuses a tablebase that does not fit the moves of `game`.
pub(super) fn audit<G: Game<State: Serialize + DeserializeOwned>>(
    base: &Tablebase<G::State>,
    game: &G,
) -> Result<(), Error> {
    let position_of = |key: &[u8]| {
        let state = decode::<G::State>(key).filter(|state| game.validate(state).is_ok());
        state.ok_or_else(|| Failure::File(base.header.other_rules()).at(&base.path))
    };
    let job = Job::new(&Limits::default());
    let mut sampler = Sampler::new(game, base.header.is_merged, &job);
    let mut probe = Probe::new(base, game);
    for (key, stored) in &base.header.samples {
        let state = position_of(key)?;
        if checksum(&sampler.add(key)?) != *stored {
            return Err(probe.other_rules(&state));
        }
    }
    probe.lookups_left = AUDIT_LOOKUPS * if base.positions() <= SMALL_GAME { 10 } else { 1 };
    for key in base.entries.scattered_keys() {
        let held = probe.successors(&position_of(&key)?);
        if probe.lookups_left == 0 {
            break;
        }
        held?;
    }
    Ok(())
}

impl Header {
    /// For rules that differ at a position that cannot be shown.
    pub(super) fn other_rules(&self) -> FileProblem {
        FileProblem::OtherRules { position: format!("{} or later", self.start) }
    }
}
