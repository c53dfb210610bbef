//! Writing one solver's section of a file.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use super::recheck::recheck;
use crate::error::Error;
use crate::file::Failure;
use crate::game::{Engine, FactWriter, Game, Scope};
use crate::positions::{Column, Fact, Memo, Rules};
use crate::solver::{Knowledge, Solver};

/// The moves of about this many positions of each column are stored, to tell other rules by. So are
/// those of about as many near the end of play.
const SAMPLES: usize = 128;
/// A position with more moves than this is no sample.
const MOST_SAMPLED_MOVES: usize = 1 << 10;

impl<State> FactWriter<'_, '_, State> {
    /// Stores all that `inner` knows, with each of its positions as one of the outer game.
    pub fn solver<G: Game>(
        &mut self,
        inner: &Solver<G>,
        embed: impl Fn(&G::State) -> State,
    ) -> Result<(), Error> {
        let outer = self.encode;
        let encode = &|state: &G::State, bytes: &mut Vec<u8>| outer(&embed(state), bytes);
        FactWriter { writing: self.writing, encode }.section(
            inner.rules(),
            inner.knowledge.as_ref(),
            true,
        )
    }

    /// Stores all that `inner` knows, with each of its positions as the bytes that `encode` appends.
    ///
    /// It is for a game that the outer one's [`rules_id`](Game::rules_id) determines. Loading holds
    /// stored moves against its rules, but solves none of its positions again.
    pub fn packed_solver<G: Game>(
        &mut self,
        inner: &Solver<G>,
        encode: impl Fn(&G::State, &mut Vec<u8>),
    ) -> Result<(), Error> {
        let encode = &|state: &G::State, bytes: &mut Vec<u8>| {
            encode(state, bytes);
            Ok(())
        };
        FactWriter { writing: self.writing, encode }.section(
            inner.rules(),
            inner.knowledge.as_ref(),
            false,
        )
    }

    fn number(&mut self, number: u64) -> Result<(), Error> {
        self.writing.out.number(number).map_err(|error| Failure::Io(error).at(self.writing.path))
    }

    fn engine(&mut self, engine: &dyn Engine<State>) -> Result<(), Error> {
        let (scope, before) = (self.writing.scope, self.writing.out.len());
        let starts_over = scope == Scope::NewToCheckpoint && !engine.merges_on_load();
        if starts_over {
            self.writing.scope = Scope::AllToCheckpoint;
        }
        let saved = engine.save(self);
        self.writing.scope = scope;
        self.writing.written.has_repeated |= starts_over && self.writing.out.len() > before;
        saved
    }
}

impl<State: Clone + Eq + Hash + Send + Sync> FactWriter<'_, '_, State> {
    /// With `is_solved_again`, a [check](Scope::Check) solves its positions again.
    #[inline(always)]
    pub(super) fn section<G: Game<State = State>>(
        &mut self,
        rules: Rules<'_, G>,
        knowledge: Option<&Knowledge<State>>,
        is_solved_again: bool,
    ) -> Result<(), Error> {
        let Some(Knowledge { store, engine, .. }) = knowledge else { return self.bytes(&[]) };
        self.bytes(&[engine.is_some().into()])?;
        match store {
            Some(store) if self.writing.scope != Scope::Check => {
                store.with_memo(|memo| self.memo(rules.game, memo))?
            }
            Some(store) if is_solved_again => {
                store.with_memo(|memo| recheck(rules, memo, self.writing.path, self.writing.job))?
            }
            // No samples, and no facts in any column.
            _ => (0..=Column::ALL.len()).try_for_each(|_| self.number(0))?,
        }
        engine.iter().try_for_each(|engine| self.engine(engine.as_ref()))
    }

    fn memo<G: Game<State = State>>(
        &mut self,
        game: &G,
        memo: &mut Memo<State>,
    ) -> Result<(), Error> {
        let scope = self.writing.scope;
        let entries = |column| memo.entries_to_save(column, scope == Scope::NewToCheckpoint);
        let mut samples = Vec::new();
        for column in Column::ALL {
            for (state, word) in entries(column) {
                let among = if word & Fact::EARLY != 0 { Fact::EARLY_COUNT } else { usize::MAX };
                let stride = memo.len(column).min(among).div_ceil(SAMPLES) as u64;
                if FixedState::with_seed(1).hash_one(state).is_multiple_of(stride) {
                    samples.push(state);
                }
            }
        }
        let samples = samples
            .into_iter()
            .map(|state| (state, Vec::from_iter(game.successors(state).take(MOST_SAMPLED_MOVES))));
        for (state, successors) in samples.filter(|(_, moves)| moves.len() < MOST_SAMPLED_MOVES) {
            self.number(1 + successors.len() as u64)?;
            self.state(state)?;
            successors.iter().try_for_each(|next| self.state(next))?;
        }
        self.number(0)?;

        for column in Column::ALL {
            let count = entries(column).count() as u64;
            self.number(count)?;
            self.writing.written.facts += count;
            for (state, word) in entries(column) {
                self.state(state)?;
                self.number(word & !Fact::SAVED)?;
            }
        }
        if scope != Scope::All {
            memo.mark_saved();
        }
        Ok(())
    }
}
