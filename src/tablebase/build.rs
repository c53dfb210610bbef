//! Building a tablebase.

use std::collections::BTreeSet;
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::audit::Sampler;
use super::keys::{KeyMapBuilder, encode_checked};
use super::{Fact, Header, Tablebase, graph, layers};
use crate::control::{Job, Method};
use crate::error::Error;
use crate::file::STREAM;
use crate::game::{Game, position_text};
use crate::positions::Rules;
use crate::solver::Solver;

/// How many losses near the end of play become samples.
const END_SAMPLES: usize = 32;

/// Takes a loss or a draw, and whether it is at most a move from the end of play.
pub(super) type Record<'a, S> = &'a mut dyn FnMut(&S, Fact, bool) -> Result<(), Error>;

/// The most that a hash table spends on one item: just after it doubles, it is 7/16 full.
pub(super) fn hash_table_bytes(item_bytes: usize) -> usize {
    (item_bytes + 1) * 16 / 7
}

/// # Tablebases
impl<G: Game<State: Serialize + DeserializeOwned>> Solver<G> {
    /// Solves every position that play can reach from `start`, merged by [`Game::canonical`].
    ///
    /// It is fastest, and uses the threads, where every way to a position takes the same number of
    /// moves. Any other game needs room for all its moves, at 8 bytes each.
    ///
    /// # Errors
    ///
    /// Those of the limits, and [`Error::InvalidRules`] if states cannot serve as keys: equal ones
    /// must serialize alike, and postcard must read them back.
    pub fn tablebase(&mut self, start: &G::State) -> Result<Tablebase<G::State>, Error> {
        self.run(|query| build(query.rules, start, query.job))
    }
}

fn build<G: Game<State: Serialize + DeserializeOwned>>(
    rules: Rules<'_, G>,
    given_start: &G::State,
    job: &Job,
) -> Result<Tablebase<G::State>, Error> {
    let game = rules.game;
    game.validate(given_start)?;
    job.note(Method::Table);
    job.admit(rules.reachable_at_least(given_start), size_of::<G::State>())?;
    let start = rules.canonical(given_start.clone());
    // This comes first, so that states that cannot be stored are refused before the work.
    let mut sampler = Sampler::new(game, rules.shortcuts, job);
    sampler.walk_from(&start)?;

    let (mut entries, mut key) = (KeyMapBuilder::new(job), Vec::new());
    let mut ends = BTreeSet::new();
    let mut record = |state: &G::State, fact: Fact, is_near_end: bool| {
        encode_checked(game, state, &mut key)?;
        // Keeping the least makes the file the same in whatever order the threads find them.
        if is_near_end && ends.insert(key.clone()) && ends.len() > END_SAMPLES {
            ends.pop_last();
        }
        entries.insert(&key, fact.label())
    };
    let (positions, has_cycles) = match layers::solve(rules, &start, job, &mut record)? {
        Some(positions) => (positions, false),
        None => graph::solve(rules, &start, job, &mut record)?,
    };
    let entries = entries.finish(job)?;
    let header = Header {
        rules_id: game.rules_id(),
        play: rules.play,
        is_merged: rules.shortcuts,
        has_cycles,
        positions,
        start: position_text(game, &start),
        samples: sampler.finish(ends, &entries)?,
    };
    Ok(Tablebase { header, entries, path: STREAM.into(), state: PhantomData })
}
