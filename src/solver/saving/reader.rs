//! Reading one solver's section of a file.

use std::collections::BTreeSet;
use std::fmt;
use std::hash::Hash;
use std::path::Path;

use foldhash::HashSet;

use crate::control::{Job, Pacer};
use crate::error::{Error, FileProblem, abridged};
use crate::file::{Failure, RecordReader};
use crate::game::Game;
use crate::positions::Rules;
use crate::solver::Solver;
use crate::solver::facts::{Depth, Memo, hash_of};
use crate::solver::query::Workspace;
use crate::values::Nimber;

type Decode<'a, State> = &'a dyn Fn(&[u8]) -> Option<State>;

/// Where an [`Engine`](crate::Engine) loads what it gave a [`FactWriter`](super::FactWriter).
pub struct FactReader<'a, 'f, State> {
    pub(super) input: &'a mut RecordReader<'f>,
    pub(super) path: &'a Path,
    pub(super) decode: Decode<'a, State>,
    pub(super) job: &'a Job,
    pub(super) scratch: Vec<u8>,
}

impl<State> FactReader<'_, '_, State> {
    /// The next bytes that were stored.
    #[inline]
    pub fn bytes(&mut self) -> Result<&[u8], Error> {
        self.input.counted(&mut self.scratch).map_err(|failure| failure.at(self.path))?;
        Ok(&self.scratch)
    }

    /// The next position that was stored.
    #[inline]
    pub fn state(&mut self) -> Result<State, Error> {
        let decode = self.decode;
        decode(self.bytes()?).ok_or_else(|| {
            self.refuse(FileProblem::OtherGame {
                found: "one with another type of position".into(),
            })
        })
    }

    /// Fills `inner`, taking each of its positions out of one of the outer game.
    pub fn solver<G: Game>(
        &mut self,
        inner: &mut Solver<G>,
        extract: impl Fn(State) -> Option<G::State>,
    ) -> Result<(), Error> {
        let decode = self.decode;
        self.packed_solver(inner, |bytes| extract(decode(bytes)?))
    }

    /// Fills `inner`, making each of its positions from bytes.
    pub fn packed_solver<G: Game>(
        &mut self,
        inner: &mut Solver<G>,
        decode: impl Fn(&[u8]) -> Option<G::State>,
    ) -> Result<(), Error> {
        let Self { path, job, .. } = *self;
        let mut nested =
            FactReader { input: &mut *self.input, path, decode: &decode, job, scratch: Vec::new() };
        inner.within(job).run(|query| nested.section(query.rules).map(|work| *query.work = work))
    }

    /// The limits that loading works under.
    pub fn job(&self) -> &Job {
        self.job
    }

    /// The error for contents that the engine cannot have written.
    pub fn damaged(&self, why: &str) -> Error {
        self.refuse(FileProblem::Damaged(why.into()))
    }

    fn refuse(&self, problem: FileProblem) -> Error {
        Failure::File(problem).at(self.path)
    }

    #[inline]
    fn number(&mut self) -> Result<u64, Error> {
        self.input.number().map_err(|failure| failure.at(self.path))
    }
}

impl<State: Eq + Hash + fmt::Debug> FactReader<'_, '_, State> {
    pub(super) fn section<G: Game<State = State>>(
        &mut self,
        rules: Rules<'_, G>,
    ) -> Result<Workspace<State>, Error> {
        let mut work = Workspace::new(rules, self.job);
        let Workspace { facts, engine, experience, .. } = &mut work;
        let [has_parts, has_cycles, pruning, has_engine] = match *self.bytes()? {
            [] => return Ok(work),
            [parts, cycles, pruning, engine] => [parts, cycles, pruning, engine],
            _ => return Err(self.damaged("a section begins wrongly")),
        };
        (experience.has_parts, experience.has_cycles) = (has_parts != 0, has_cycles != 0);
        experience.pruning_pays = (pruning != 0).then_some(pruning == 2);
        facts.depth = self.number()? as Depth;
        (0..self.number()?).try_for_each(|_| self.check_sample(rules.game))?;

        for column in
            [&mut facts.values.words, &mut facts.exclusions.words, &mut facts.verdicts.words]
        {
            self.column(rules, column)?;
        }
        for _ in 0..self.number()? {
            self.job.check()?;
            let state = self.state()?;
            let exits = (0..self.number()?).map(|_| self.number().map(Nimber::new));
            let (exits, heap): (BTreeSet<_>, _) =
                (exits.collect::<Result<_, _>>()?, rules.heap_bytes(&state));
            facts.record_infinite((state, heap), exits, self.job)?;
        }
        // An engine that the game has gained since starts empty.
        engine.iter_mut().filter(|_| has_engine != 0).try_for_each(|engine| engine.load(self))?;
        Ok(work)
    }

    fn check_sample<G: Game<State = State>>(&mut self, game: &G) -> Result<(), Error> {
        let state = self.state()?;
        let stored: Vec<State> =
            (0..self.number()?).map(|_| self.state()).collect::<Result<_, _>>()?;
        let listed = || HashSet::from_iter(game.successors(&state).take(2 * stored.len() + 64));
        if game.validate(&state).is_ok()
            && listed().iter().collect::<HashSet<_>>() == stored.iter().collect()
        {
            return Ok(());
        }
        Err(self.refuse(FileProblem::OtherRules { position: abridged(format_args!("{state:?}")) }))
    }

    fn column<G: Game<State = State>>(
        &mut self,
        rules: Rules<'_, G>,
        column: &mut Memo<State, u64>,
    ) -> Result<(), Error> {
        let (count, job) = (self.number()?, self.job);
        column.reserve(count, job)?;
        let mut pacer = Pacer::new(job);
        for _ in 0..count {
            pacer.step()?;
            let state = self.state()?;
            let (hash, heap) = (hash_of(&state), rules.heap_bytes(&state));
            column.merge((hash, state, heap), self.number()?, |_, _| {}, job)?;
        }
        Ok(())
    }
}

impl<State> fmt::Debug for FactReader<'_, '_, State> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FactReader").field("path", &self.path).finish_non_exhaustive()
    }
}
