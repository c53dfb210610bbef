//! The engine of every game that hands its positions, packed into words, to a solver of its own.
//!
//! A [`Packer`] names the packing that suits a position, and builds the [`Packed`] game of that
//! name. The [`Adapter`] keeps one solver for each.

use std::fmt::Debug;

use crate::control::{Job, Reservation};
use crate::error::Error;
use crate::game::{Engine, Game};
use crate::solver::Solver;
use crate::values::{Nimber, Outcome, Play};

/// Data that means the same in every run and on every platform.
#[cfg(feature = "serde")]
pub(crate) trait Plain: serde::Serialize + serde::de::DeserializeOwned {}
#[cfg(feature = "serde")]
impl<T: serde::Serialize + serde::de::DeserializeOwned> Plain for T {}

/// Data that means the same in every run and on every platform.
#[cfg(not(feature = "serde"))]
pub(crate) trait Plain {}
#[cfg(not(feature = "serde"))]
impl<T> Plain for T {}

/// A game on plain words that stands in for one whose positions are `Public`.
pub(crate) trait Packed<Public>: Game<State: Plain> + Send + Sized + 'static {
    /// A position of the same outcome.
    fn pack(&self, state: &Public) -> Self::State;

    /// The heap memory of the game itself.
    fn table_bytes(&self) -> usize {
        0
    }

    /// The default is for a packing that keeps the value too.
    fn grundy(solver: &mut Solver<Self>, state: &Public, job: &Job) -> Result<Nimber, Error> {
        let packed = solver.game().pack(state);
        solver.within(job).grundy(&packed)
    }

    /// The default is for a packing that does not keep the moves: it leaves them to the caller.
    fn successors_with_grundy(
        _solver: &mut Solver<Self>,
        _state: &Public,
        _value: Nimber,
        _at_most: usize,
        _job: &Job,
    ) -> Result<Option<Vec<Public>>, Error> {
        Ok(None)
    }
}

/// A game's choice among its packings.
pub(crate) trait Packer: Send + Sync + 'static {
    type State;

    /// The name of a packing. With the game's rules, it is all that [`build`](Self::build) needs.
    type Key: Plain + PartialEq + Debug + Send + Sync;

    /// The packing for `state`. One that is `in_use` has facts already.
    fn key<'a>(
        &self,
        state: &Self::State,
        in_use: impl Iterator<Item = &'a Self::Key>,
    ) -> Result<Self::Key, Error>;

    /// Makes the packed game of `key`, and passes it to `builder`.
    fn build(&self, key: &Self::Key, builder: Builder<'_>) -> Built<Self::State>;
}

/// The solver of one packing, whatever its words are.
pub(crate) trait InnerSolver<Public>: Engine<Public> {}

type AnySolver<Public> = Box<dyn InnerSolver<Public>>;

pub(crate) type Built<Public> = Result<AnySolver<Public>, Error>;

/// Gives a packed game its solver.
pub(crate) struct Builder<'a> {
    play: Play,
    pub(crate) job: &'a Job,
}

impl Builder<'_> {
    pub(crate) fn solver<Public>(self, game: impl Packed<Public>) -> Built<Public> {
        let _tables = self.job.reserve(game.table_bytes())?;
        Ok(Box::new(Inner { solver: Solver::new(game).play(self.play), _tables }))
    }
}

struct Inner<G: Game> {
    solver: Solver<G>,
    _tables: Reservation,
}

impl<Public, G: Packed<Public>> InnerSolver<Public> for Inner<G> {}

impl<Public, G: Packed<Public>> Engine<Public> for Inner<G> {
    fn outcome(&mut self, state: &Public, job: &Job) -> Result<Option<Outcome>, Error> {
        let packed = self.solver.game().pack(state);
        self.solver.within(job).outcome(&packed).map(Some)
    }

    fn grundy(&mut self, state: &Public, job: &Job) -> Result<Option<Nimber>, Error> {
        G::grundy(&mut self.solver, state, job).map(Some)
    }

    fn successors_with_grundy(
        &mut self,
        state: &Public,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<Public>>, Error> {
        G::successors_with_grundy(&mut self.solver, state, value, at_most, job)
    }
}

/// A game may have no end of packings. Beyond this many, the one unused for longest is dropped.
const MOST_SOLVERS: usize = 16;

pub(crate) struct Adapter<P: Packer> {
    packer: P,
    play: Play,
    /// The latest comes last.
    solvers: Vec<(P::Key, AnySolver<P::State>)>,
}

impl<P: Packer> Adapter<P> {
    pub(crate) fn engine(packer: P, play: Play) -> Box<dyn Engine<P::State>> {
        Box::new(Self { packer, play, solvers: Vec::new() })
    }

    fn solver_of(
        &mut self,
        key: P::Key,
        job: &Job,
    ) -> Result<&mut dyn InnerSolver<P::State>, Error> {
        if let Some(index) = self.solvers.iter().rposition(|(other, _)| *other == key) {
            self.solvers[index..].rotate_left(1);
        } else {
            self.solvers.drain(..self.solvers.len().saturating_sub(MOST_SOLVERS - 1));
            let solver = self.packer.build(&key, Builder { play: self.play, job })?;
            self.solvers.push((key, solver));
        }
        Ok(self.solvers.last_mut().expect("it was just put last").1.as_mut())
    }

    fn solver_for(
        &mut self,
        state: &P::State,
        job: &Job,
    ) -> Result<&mut dyn InnerSolver<P::State>, Error> {
        let key = self.packer.key(state, self.solvers.iter().rev().map(|(key, _)| key))?;
        self.solver_of(key, job)
    }
}

impl<P: Packer> Engine<P::State> for Adapter<P> {
    fn outcome(&mut self, state: &P::State, job: &Job) -> Result<Option<Outcome>, Error> {
        self.solver_for(state, job)?.outcome(state, job)
    }

    fn grundy(&mut self, state: &P::State, job: &Job) -> Result<Option<Nimber>, Error> {
        self.solver_for(state, job)?.grundy(state, job)
    }

    fn successors_with_grundy(
        &mut self,
        state: &P::State,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<P::State>>, Error> {
        self.solver_for(state, job)?.successors_with_grundy(state, value, at_most, job)
    }
}
