//! Sums under normal play: each part is solved alone, and the values are added.

use std::sync::Arc;

use super::solvers::{List, Pair, PartSolvers};
use super::{Sum, SumOf};
use crate::control::{Job, allocation_bytes};
use crate::error::Error;
use crate::game::{Engine, Game};
use crate::solver::{FactReader, FactWriter, Solver};
use crate::values::{Known, Nimber, Outcome, SmithValue};

pub(super) fn pair_engine<A: Game + Send + 'static, B: Game + Send + 'static>(
    Sum(a, b): &Sum<A, B>,
) -> Box<dyn Engine<(A::State, B::State)>> {
    SumEngine::boxed(Pair(Solver::new(Arc::clone(a)), Solver::new(Arc::clone(b))))
}

pub(super) fn list_engine<G: Game + Send + 'static>(
    SumOf(game): &SumOf<G>,
) -> Box<dyn Engine<Vec<G::State>>> {
    SumEngine::boxed(List(Solver::new(Arc::clone(game))))
}

struct SumEngine<P: PartSolvers> {
    solvers: P,
    /// A position that it has been asked about, to save with.
    any: Option<P::Whole>,
}

impl<P: PartSolvers> SumEngine<P> {
    fn boxed(solvers: P) -> Box<Self> {
        Box::new(Self { solvers, any: None })
    }

    fn split(&mut self, whole: &P::Whole) -> Vec<P::Part> {
        self.any.get_or_insert_with(|| whole.clone());
        P::split(whole)
    }

    /// The index of a part beside which all others are lost. It decides the sum alone, and outcomes
    /// are much cheaper than values.
    fn only_part_in_play(&mut self, parts: &[P::Part], job: &Job) -> Result<Option<usize>, Error> {
        let mut in_play = None;
        for (index, part) in parts.iter().enumerate() {
            if !self.solvers.outcome(part, job)?.is_loss() && in_play.replace(index).is_some() {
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
        let finite = parts.iter().map(|part| Ok(self.solvers.smith_value(part, job)?.finite()));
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
            befores.push(self.solvers.known(&parts[index], job)?);
        }
        let can_repeat = befores.iter().any(|known| !known.proof_depths().is_empty());
        let mut best: Option<(usize, P::Part, Known, Known)> = None;
        for ((index, wanted), before) in targets.into_iter().zip(befores) {
            let Some(next) = self.solvers.successors(&parts[index], wanted, 1, job)?.pop() else {
                continue;
            };
            if !can_repeat {
                return Ok(Some((index, next)));
            }
            let after = self.solvers.known(&next, job)?;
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
        let values = self.split(whole).into_iter().map(|part| self.solvers.grundy(&part, job));
        values.sum::<Result<_, _>>().map(Some)
    }

    fn smith_value(&mut self, whole: &P::Whole, job: &Job) -> Result<Option<SmithValue>, Error> {
        let values = self.split(whole).into_iter().map(|part| self.solvers.smith_value(&part, job));
        values.sum::<Result<_, _>>().map(Some)
    }

    fn outcome(&mut self, whole: &P::Whole, job: &Job) -> Result<Option<Outcome>, Error> {
        let parts = self.split(whole);
        match self.only_part_in_play(&parts, job)? {
            Some(index) => self.solvers.outcome(&parts[index], job).map(Some),
            None => Ok(self.smith_value(whole, job)?.map(|value| value.outcome())),
        }
    }

    fn known(&mut self, whole: &P::Whole, job: &Job) -> Result<Option<Known>, Error> {
        let add = |sum, part| Ok(sum + self.solvers.known(&part, job)?);
        P::split(whole).into_iter().try_fold(Known::exactly(Nimber::ZERO), add).map(Some)
    }

    fn successors_with_grundy(
        &mut self,
        whole: &P::Whole,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<P::Whole>>, Error> {
        let parts = self.split(whole);
        if at_most == 1 {
            let alone = (value == Nimber::ZERO).then(|| self.only_part_in_play(&parts, job));
            let found = match alone.transpose()?.flatten() {
                Some(index) => self
                    .solvers
                    .successors(&parts[index], value, 1, job)?
                    .pop()
                    .map(|it| (index, it)),
                None => {
                    let targets = self.targets(&parts, value, job)?;
                    self.nearest_move(&parts, targets, job)?
                }
            };
            return Ok(Some(Vec::from_iter(
                found.map(|(index, next)| P::replace(whole, index, next)),
            )));
        }
        let each = allocation_bytes(self.solvers.heap_bytes(whole));
        let (mut found, mut memory) = (Vec::new(), job.reserve(0)?);
        for (index, wanted) in self.targets(&parts, value, job)? {
            for next in
                self.solvers.successors(&parts[index], wanted, at_most - found.len(), job)?
            {
                job.check()?;
                memory.grow(each)?;
                memory.push(&mut found, P::replace(whole, index, next))?;
            }
        }
        Ok(Some(found))
    }

    fn save(&self, file: &mut FactWriter<'_, '_, P::Whole>) -> Result<(), Error> {
        file.bytes(&[self.any.is_some().into()])?;
        self.any
            .iter()
            .try_for_each(|any| file.state(any).and_then(|()| self.solvers.save(any, file)))
    }

    fn load(&mut self, file: &mut FactReader<'_, '_, P::Whole>) -> Result<(), Error> {
        if file.bytes()? == [0] {
            return Ok(());
        }
        self.any = Some(file.state()?);
        self.solvers.load(file)
    }
}
