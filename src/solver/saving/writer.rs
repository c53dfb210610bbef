//! Writing one solver's section of a file, as `docs/file-formats.md` describes it.

use std::fmt;
use std::path::Path;

use crate::error::Error;
use crate::file::{Failure, RecordWriter};
use crate::game::Game;
use crate::solver::Solver;
use crate::solver::facts::Memo;
use crate::solver::query::Workspace;

/// The moves of this many positions of each column are stored, to tell other rules by.
const SAMPLES: usize = 16;
const MOST_SAMPLED_MOVES: usize = 1 << 10;

type Encode<'a, State> = &'a dyn Fn(&State, &mut Vec<u8>) -> Result<(), Error>;

/// Where an [`Engine`](crate::Engine) saves what it knows. A [`FactReader`](super::FactReader) is
/// to make the same calls in the same order.
pub struct FactWriter<'a, 'f, State> {
    pub(super) out: &'a mut RecordWriter<'f>,
    pub(super) path: &'a Path,
    pub(super) encode: Encode<'a, State>,
    pub(super) scratch: Vec<u8>,
}

impl<'f, State> FactWriter<'_, 'f, State> {
    /// Stores any bytes.
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.out.counted(bytes).map_err(|error| Failure::Io(error).at(self.path))
    }

    /// Stores one position.
    #[inline]
    pub fn state(&mut self, state: &State) -> Result<(), Error> {
        self.scratch.clear();
        (self.encode)(state, &mut self.scratch)?;
        self.out.counted(&self.scratch).map_err(|error| Failure::Io(error).at(self.path))
    }

    /// Stores all that `inner` knows, with each of its positions as one of the outer game.
    pub fn solver<G: Game>(
        &mut self,
        inner: &Solver<G>,
        embed: impl Fn(&G::State) -> State,
    ) -> Result<(), Error> {
        let encode = self.encode;
        self.nested(inner, &|state, bytes| encode(&embed(state), bytes))
    }

    /// Stores all that `inner` knows, with each of its positions as the bytes that `encode` appends.
    pub fn packed_solver<G: Game>(
        &mut self,
        inner: &Solver<G>,
        encode: impl Fn(&G::State, &mut Vec<u8>),
    ) -> Result<(), Error> {
        self.nested(inner, &|state, bytes| {
            encode(state, bytes);
            Ok(())
        })
    }

    fn nested<G: Game>(
        &mut self,
        inner: &Solver<G>,
        encode: Encode<'_, G::State>,
    ) -> Result<(), Error> {
        let mut nested =
            FactWriter { out: &mut *self.out, path: self.path, encode, scratch: Vec::new() };
        nested.section(&inner.game, inner.workspace.as_ref())
    }

    #[inline]
    fn number(&mut self, number: u64) -> Result<(), Error> {
        self.out.number(number).map_err(|error| Failure::Io(error).at(self.path))
    }
}

impl<State: Eq + std::hash::Hash> FactWriter<'_, '_, State> {
    pub(super) fn section<G: Game<State = State>>(
        &mut self,
        game: &G,
        work: Option<&Workspace<State>>,
    ) -> Result<(), Error> {
        let Some(Workspace { facts, engine, experience, .. }) = work else {
            return self.bytes(&[]);
        };
        let pruning = experience.pruning_pays.map_or(0, |pays| 1 + u8::from(pays));
        self.bytes(&[
            experience.has_parts.into(),
            experience.has_cycles.into(),
            pruning,
            engine.is_some().into(),
        ])?;
        self.number(facts.depth.into())?;

        let columns = [&facts.values.words, &facts.exclusions.words, &facts.verdicts.words];
        let samples = columns.into_iter().flat_map(keys).chain(keys(&facts.infinite));
        let samples = samples
            .map(|state| (state, Vec::from_iter(game.successors(state).take(MOST_SAMPLED_MOVES))));
        let samples = Vec::from_iter(samples.filter(|(_, moves)| moves.len() < MOST_SAMPLED_MOVES));
        self.number(samples.len() as u64)?;
        for (state, successors) in &samples {
            self.state(state)?;
            self.number(successors.len() as u64)?;
            successors.iter().try_for_each(|next| self.state(next))?;
        }

        columns.into_iter().try_for_each(|it| self.column(it, |out, &word| out.number(word)))?;
        self.column(&facts.infinite, |out, exits| {
            out.number(exits.len() as u64)?;
            exits.iter().try_for_each(|exit| out.number(exit.get()))
        })?;
        engine.iter().try_for_each(|engine| engine.save(self))
    }

    fn column<V>(
        &mut self,
        column: &Memo<State, V>,
        write: impl Fn(&mut Self, &V) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.number(column.len() as u64)?;
        column
            .iter()
            .try_for_each(|(state, fact)| self.state(state).and_then(|()| write(self, fact)))
    }
}

/// A memo is in the order of its hashes, so its first entries are a fair sample.
fn keys<S: Eq + std::hash::Hash, V>(column: &Memo<S, V>) -> impl Iterator<Item = &S> {
    column.iter().take(SAMPLES).map(|entry| &entry.0)
}

impl<State> fmt::Debug for FactWriter<'_, '_, State> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FactWriter").field("path", &self.path).finish_non_exhaustive()
    }
}
