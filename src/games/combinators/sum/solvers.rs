//! Asking about the parts of a sum, whether they are of two games or of one.

use super::{Side, list_bytes, with_part};
use crate::control::Job;
use crate::error::Error;
use crate::game::Game;
use crate::solver::{FactReader, FactWriter, Solver};
use crate::values::{Known, Nimber, Outcome, SmithValue};

/// The solvers of a sum's parts.
pub(super) trait PartSolvers: Send + Sync {
    type Whole: Clone + Send + Sync;
    type Part;

    fn split(whole: &Self::Whole) -> Vec<Self::Part>;
    fn replace(whole: &Self::Whole, index: usize, part: Self::Part) -> Self::Whole;
    fn heap_bytes(&self, whole: &Self::Whole) -> usize;

    fn outcome(&mut self, part: &Self::Part, job: &Job) -> Result<Outcome, Error>;
    fn grundy(&mut self, part: &Self::Part, job: &Job) -> Result<Nimber, Error>;
    fn smith_value(&mut self, part: &Self::Part, job: &Job) -> Result<SmithValue, Error>;
    fn known(&mut self, part: &Self::Part, job: &Job) -> Result<Known, Error>;
    fn successors(
        &mut self,
        part: &Self::Part,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Vec<Self::Part>, Error>;

    /// Only whole positions are sure to serialize, so a part is stored in the place it has in `any`.
    fn save(
        &self,
        any: &Self::Whole,
        file: &mut FactWriter<'_, '_, Self::Whole>,
    ) -> Result<(), Error>;
    fn load(&mut self, file: &mut FactReader<'_, '_, Self::Whole>) -> Result<(), Error>;
}

/// Passes the questions about one part to the solver that `$solver` picks for it.
macro_rules! forward_questions {
    ($($pattern:pat => $solver:tt, $state:ident);+) => {
        forward_questions!(outcome -> Outcome: $($pattern => $solver, $state);+);
        forward_questions!(grundy -> Nimber: $($pattern => $solver, $state);+);
        forward_questions!(smith_value -> SmithValue: $($pattern => $solver, $state);+);
        forward_questions!(known -> Known: $($pattern => $solver, $state);+);
    };
    ($question:ident -> $answer:ty: $($pattern:pat => $solver:tt, $state:ident);+) => {
        fn $question(&mut self, part: &Self::Part, job: &Job) -> Result<$answer, Error> {
            match part {
                $($pattern => self.$solver.within(job).$question($state),)+
            }
        }
    };
}

pub(super) struct Pair<A: Game, B: Game>(pub(super) Solver<A>, pub(super) Solver<B>);

impl<A: Game + Send, B: Game + Send> PartSolvers for Pair<A, B> {
    type Whole = (A::State, B::State);
    type Part = Side<A::State, B::State>;

    fn split((a, b): &Self::Whole) -> Vec<Self::Part> {
        vec![Side::Left(a.clone()), Side::Right(b.clone())]
    }

    fn replace((a, b): &Self::Whole, _: usize, part: Self::Part) -> Self::Whole {
        match part {
            Side::Left(a) => (a, b.clone()),
            Side::Right(b) => (a.clone(), b),
        }
    }

    fn heap_bytes(&self, (a, b): &Self::Whole) -> usize {
        self.0.game().heap_bytes(a) + self.1.game().heap_bytes(b)
    }

    fn save(
        &self,
        (a, b): &Self::Whole,
        file: &mut FactWriter<'_, '_, Self::Whole>,
    ) -> Result<(), Error> {
        file.solver(&self.0, |a| (a.clone(), b.clone()))?;
        file.solver(&self.1, |b| (a.clone(), b.clone()))
    }

    fn load(&mut self, file: &mut FactReader<'_, '_, Self::Whole>) -> Result<(), Error> {
        file.solver(&mut self.0, |(a, _)| Some(a))?;
        file.solver(&mut self.1, |(_, b)| Some(b))
    }

    forward_questions!(Side::Left(a) => 0, a; Side::Right(b) => 1, b);

    fn successors(
        &mut self,
        part: &Self::Part,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Vec<Self::Part>, Error> {
        Ok(match part {
            Side::Left(a) => {
                let found = self.0.within(job).successors_with_grundy(a, value, at_most)?;
                found.into_iter().map(Side::Left).collect()
            }
            Side::Right(b) => {
                let found = self.1.within(job).successors_with_grundy(b, value, at_most)?;
                found.into_iter().map(Side::Right).collect()
            }
        })
    }
}

pub(super) struct List<G: Game>(pub(super) Solver<G>);

impl<G: Game + Send> PartSolvers for List<G> {
    type Whole = Vec<G::State>;
    type Part = G::State;

    fn split(whole: &Self::Whole) -> Vec<G::State> {
        whole.clone()
    }

    fn replace(whole: &Self::Whole, index: usize, part: G::State) -> Self::Whole {
        with_part(whole, index, part)
    }

    fn heap_bytes(&self, whole: &Self::Whole) -> usize {
        list_bytes(self.0.game(), whole)
    }

    fn save(
        &self,
        _: &Self::Whole,
        file: &mut FactWriter<'_, '_, Self::Whole>,
    ) -> Result<(), Error> {
        file.solver(&self.0, |part| vec![part.clone()])
    }

    fn load(&mut self, file: &mut FactReader<'_, '_, Self::Whole>) -> Result<(), Error> {
        file.solver(&mut self.0, |mut parts| parts.pop())
    }

    forward_questions!(part => 0, part);

    fn successors(
        &mut self,
        part: &G::State,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Vec<G::State>, Error> {
        self.0.within(job).successors_with_grundy(part, value, at_most)
    }
}
