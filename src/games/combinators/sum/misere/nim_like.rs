//! Sums of positions that act as Nim heaps under misère play too.
//!
//! Those of a subtraction game do (Ferguson, 1974). Their quotient is that of Nim, so the normal
//! values with their period answer for heaps of any size.

use std::any::TypeId;
use std::sync::Arc;

use crate::control::{Job, allocation_bytes};
use crate::error::Error;
use crate::game::{Engine, Game};
use crate::games::heaps::Subtraction;
use crate::solver::Solver;
use crate::values::Nimber;

pub(super) fn is_nim_like<G: 'static>() -> bool {
    TypeId::of::<G>() == TypeId::of::<Subtraction>()
}

/// What Bouton's rule needs to know of some Nim heaps.
#[derive(Clone, Copy)]
struct NimHeaps {
    nim_sum: u64,
    /// How many have more than one stone.
    large: usize,
}

impl NimHeaps {
    fn new(values: &[Nimber]) -> Self {
        let nim_sum = values.iter().copied().sum::<Nimber>().get();
        Self { nim_sum, large: values.iter().filter(|value| value.get() > 1).count() }
    }

    fn misere_value(self) -> Nimber {
        Nimber::new(self.nim_sum ^ u64::from(self.large == 0))
    }

    /// The normal value that must replace `old` to give them the misère value `wanted`.
    fn replacement(self, old: Nimber, wanted: Nimber) -> Nimber {
        let (new, others_large) =
            (self.nim_sum ^ old.get() ^ wanted.get(), self.large - usize::from(old.get() > 1));
        Nimber::new(new ^ u64::from(others_large == 0 && new < 2))
    }
}

/// Its solver is for normal play.
pub(super) struct NimLikeList<G: Game + Send>(Solver<Arc<G>>);

impl<G: Game + Send> NimLikeList<G> {
    pub(super) fn new(game: Arc<G>) -> Self {
        Self(Solver::new(game))
    }

    fn values(&mut self, parts: &[G::State], job: &Job) -> Result<Vec<Nimber>, Error> {
        parts.iter().map(|part| self.0.within(job).grundy(part)).collect()
    }
}

impl<G: Game + Send> Engine<Vec<G::State>> for NimLikeList<G> {
    fn grundy(&mut self, parts: &Vec<G::State>, job: &Job) -> Result<Option<Nimber>, Error> {
        Ok(Some(NimHeaps::new(&self.values(parts, job)?).misere_value()))
    }

    fn successors_with_grundy(
        &mut self,
        parts: &Vec<G::State>,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<Vec<G::State>>>, Error> {
        let values = self.values(parts, job)?;
        let heaps = NimHeaps::new(&values);
        let (mut found, mut memory) = (Vec::new(), job.reserve(0)?);
        for (index, part) in parts.iter().enumerate() {
            let (wanted, room) = (heaps.replacement(values[index], value), at_most - found.len());
            for next in self.0.within(job).successors_with_grundy(part, wanted, room)? {
                memory.grow(allocation_bytes(size_of_val(&parts[..])))?;
                memory
                    .push(&mut found, [&parts[..index], &[next], &parts[index + 1..]].concat())?;
            }
        }
        Ok(Some(found))
    }
}

/// Its solvers are for normal play.
pub(super) struct NimLikePair<A: Game + Send, B: Game + Send>(Solver<Arc<A>>, Solver<Arc<B>>);

impl<A: Game + Send, B: Game + Send> NimLikePair<A, B> {
    pub(super) fn new(left: Arc<A>, right: Arc<B>) -> Self {
        Self(Solver::new(left), Solver::new(right))
    }

    fn values(&mut self, (a, b): &(A::State, B::State), job: &Job) -> Result<[Nimber; 2], Error> {
        Ok([self.0.within(job).grundy(a)?, self.1.within(job).grundy(b)?])
    }
}

impl<A: Game + Send, B: Game + Send> Engine<(A::State, B::State)> for NimLikePair<A, B> {
    fn grundy(&mut self, pair: &(A::State, B::State), job: &Job) -> Result<Option<Nimber>, Error> {
        Ok(Some(NimHeaps::new(&self.values(pair, job)?).misere_value()))
    }

    fn successors_with_grundy(
        &mut self,
        pair @ (a, b): &(A::State, B::State),
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<(A::State, B::State)>>, Error> {
        let values = self.values(pair, job)?;
        let [left, right] = values.map(|old| NimHeaps::new(&values).replacement(old, value));
        let lefts = self.0.within(job).successors_with_grundy(a, left, at_most)?;
        let rights = self.1.within(job).successors_with_grundy(b, right, at_most - lefts.len())?;
        let lefts = lefts.into_iter().map(|a| (a, b.clone()));
        Ok(Some(lefts.chain(rights.into_iter().map(|b| (a.clone(), b))).collect()))
    }
}
