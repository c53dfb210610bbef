//! Sums under normal play: each part is solved alone, and the values are added.

use std::sync::Arc;

use super::{Side, Sum, SumOf, list_bytes, with_part};
use crate::control::{Job, allocation_bytes};
use crate::error::Error;
use crate::game::{Engine, Game};
use crate::solver::Solver;
use crate::values::{Known, Nimber, Outcome, SmithValue};

/// The solvers of a sum's parts.
trait PartSolvers: Send + Sync {
    type Whole;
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

struct Pair<A: Game, B: Game>(Solver<A>, Solver<B>);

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

struct List<G: Game>(Solver<G>);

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

pub(super) fn pair_engine<A: Game + Send + 'static, B: Game + Send + 'static>(
    Sum(a, b): &Sum<A, B>,
) -> Box<dyn Engine<(A::State, B::State)>> {
    Box::new(SumEngine(Pair(Solver::new(Arc::clone(a)), Solver::new(Arc::clone(b)))))
}

pub(super) fn list_engine<G: Game + Send + 'static>(
    SumOf(game): &SumOf<G>,
) -> Box<dyn Engine<Vec<G::State>>> {
    Box::new(SumEngine(List(Solver::new(Arc::clone(game)))))
}

struct SumEngine<P>(P);

impl<P: PartSolvers> SumEngine<P> {
    /// The index of a part beside which all others are lost. It decides the sum alone, and outcomes
    /// are much cheaper than values.
    fn only_part_in_play(&mut self, parts: &[P::Part], job: &Job) -> Result<Option<usize>, Error> {
        let mut in_play = None;
        for (index, part) in parts.iter().enumerate() {
            if !self.0.outcome(part, job)?.is_loss() && in_play.replace(index).is_some() {
                return Ok(None);
            }
        }
        Ok(in_play.or(parts.first().map(|_| 0)))
    }

    /// Each part in which a move can leave the sum `value`, with the value that it must get.
    fn targets(
        &mut self,
        parts: &[P::Part],
        value: Nimber,
        job: &Job,
    ) -> Result<Vec<(usize, Nimber)>, Error> {
        let finite = parts.iter().map(|part| Ok(self.0.smith_value(part, job)?.finite()));
        let finite: Vec<Option<Nimber>> = finite.collect::<Result<_, Error>>()?;
        let change = finite.iter().flatten().copied().sum::<Nimber>() ^ value;
        let infinite = finite.iter().filter(|own| own.is_none()).count();
        // Only a move in the one infinite part, if there is one, leaves a finite sum.
        let targets =
            finite.iter().enumerate().filter(|(_, own)| infinite == usize::from(own.is_none()));
        Ok(targets.map(|(index, own)| (index, own.unwrap_or_default() ^ change)).collect())
    }

    /// The move to a target that leaves the shallowest proof, and so nears the end of the game.
    fn nearest_move(
        &mut self,
        parts: &[P::Part],
        targets: Vec<(usize, Nimber)>,
        job: &Job,
    ) -> Result<Option<(usize, P::Part)>, Error> {
        let mut befores = Vec::new();
        for &(index, _) in &targets {
            befores.push(self.0.known(&parts[index], job)?);
        }
        let can_repeat = befores.iter().any(|known| !known.proof_depths().is_empty());
        let mut best: Option<(usize, P::Part, Known, Known)> = None;
        for ((index, wanted), before) in targets.into_iter().zip(befores) {
            let Some(next) = self.0.successors(&parts[index], wanted, 1, job)?.pop() else {
                continue;
            };
            if !can_repeat {
                return Ok(Some((index, next)));
            }
            let after = self.0.known(&next, job)?;
            // The other parts are the same after both moves, so only these two are compared.
            let is_nearer = best.as_ref().is_none_or(|(_, _, other_before, other_after)| {
                (after.clone() + other_before.clone()).proof_depths()
                    < (before.clone() + other_after.clone()).proof_depths()
            });
            if is_nearer {
                best = Some((index, next, before, after));
            }
        }
        Ok(best.map(|(index, next, ..)| (index, next)))
    }
}

impl<P: PartSolvers> Engine<P::Whole> for SumEngine<P> {
    fn grundy(&mut self, whole: &P::Whole, job: &Job) -> Result<Option<Nimber>, Error> {
        let values = P::split(whole).into_iter().map(|part| self.0.grundy(&part, job));
        values.sum::<Result<_, _>>().map(Some)
    }

    fn smith_value(&mut self, whole: &P::Whole, job: &Job) -> Result<Option<SmithValue>, Error> {
        let values = P::split(whole).into_iter().map(|part| self.0.smith_value(&part, job));
        values.sum::<Result<_, _>>().map(Some)
    }

    fn outcome(&mut self, whole: &P::Whole, job: &Job) -> Result<Option<Outcome>, Error> {
        let parts = P::split(whole);
        match self.only_part_in_play(&parts, job)? {
            Some(index) => self.0.outcome(&parts[index], job).map(Some),
            None => Ok(self.smith_value(whole, job)?.map(|value| value.outcome())),
        }
    }

    fn known(&mut self, whole: &P::Whole, job: &Job) -> Result<Option<Known>, Error> {
        let add = |sum, part| Ok(sum + self.0.known(&part, job)?);
        P::split(whole).into_iter().try_fold(Known::exactly(Nimber::ZERO), add).map(Some)
    }

    fn successors_with_grundy(
        &mut self,
        whole: &P::Whole,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<P::Whole>>, Error> {
        let parts = P::split(whole);
        if at_most == 1 {
            let alone = (value == Nimber::ZERO).then(|| self.only_part_in_play(&parts, job));
            let found = match alone.transpose()?.flatten() {
                Some(index) => {
                    self.0.successors(&parts[index], value, 1, job)?.pop().map(|it| (index, it))
                }
                None => {
                    let targets = self.targets(&parts, value, job)?;
                    self.nearest_move(&parts, targets, job)?
                }
            };
            return Ok(Some(Vec::from_iter(
                found.map(|(index, next)| P::replace(whole, index, next)),
            )));
        }
        let each = allocation_bytes(self.0.heap_bytes(whole));
        let (mut found, mut memory) = (Vec::new(), job.reserve(0)?);
        for (index, wanted) in self.targets(&parts, value, job)? {
            for next in self.0.successors(&parts[index], wanted, at_most - found.len(), job)? {
                job.check()?;
                memory.grow(each)?;
                memory.push(&mut found, P::replace(whole, index, next))?;
            }
        }
        Ok(Some(found))
    }
}
