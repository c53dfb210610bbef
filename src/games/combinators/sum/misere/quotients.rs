//! The quotient of a sum's parts.

use std::collections::HashSet;

use crate::control::{Job, Pacer, allocation_bytes};
use crate::error::Error;
use crate::game::Game;
use crate::games::sum::{Side, Sum, SumOf};
use crate::misere::{Atlas, Theory};
use crate::values::Outcome;

/// The winning successors of the sum of `parts`, as `sum_with` makes them from a part's index and
/// its successor. `None` if the atlas does not cover the sum.
fn winning_successors<G: Game, S: Game>(
    (atlas, game, parts): (&Atlas<G::State>, &G, &[G::State]),
    (sum, sum_with): (&S, impl Fn(usize, G::State) -> S::State),
    at_most: usize,
    job: &Job,
) -> Result<Option<Vec<S::State>>, Error> {
    let elements: Option<Vec<_>> = parts.iter().map(|part| atlas.element(game, part)).collect();
    let (Some(elements), prover) = (elements, atlas.prover()) else { return Ok(None) };
    let (mut found, mut memory, mut pacer) = (Vec::new(), job.reserve(0)?, Pacer::new(job));
    for ((index, part), others) in parts.iter().enumerate().zip(prover.cofactors(&elements)) {
        let mut listed = HashSet::new();
        for next in game.successors(part) {
            pacer.step()?;
            let Some(element) = atlas.element(game, &next) else { return Ok(None) };
            if prover.is_lost(prover.times(others, element)) && listed.insert(next.clone()) {
                let next = sum_with(index, next);
                memory.grow(allocation_bytes(sum.heap_bytes(&next)))?;
                memory.push(&mut found, next)?;
                if found.len() >= at_most {
                    return Ok(Some(found));
                }
            }
        }
    }
    Ok(Some(found))
}

pub(super) struct ListQuotient<G: Game>(Atlas<G::State>);

impl<G: Game> ListQuotient<G> {
    pub(super) fn new(job: &Job) -> Result<Self, Error> {
        Atlas::new(true, job).map(Self)
    }
}

impl<G: Game + Send + 'static> Theory<SumOf<G>> for ListQuotient<G> {
    const CUMULATIVE: bool = false;

    fn cover(&mut self, sum: &SumOf<G>, parts: &Vec<G::State>, job: &Job) -> Result<(), Error> {
        parts.iter().try_for_each(|part| self.0.cover(&*sum.0, part, job))
    }

    fn outcome(&self, sum: &SumOf<G>, parts: &Vec<G::State>) -> Option<Outcome> {
        self.0.outcome(&*sum.0, parts)
    }

    fn winning_successors(
        &self,
        sum: &SumOf<G>,
        parts: &Vec<G::State>,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<Vec<G::State>>>, Error> {
        let sum_with = |index, next| [&parts[..index], &[next], &parts[index + 1..]].concat();
        winning_successors((&self.0, &*sum.0, parts), (sum, sum_with), at_most, job)
    }
}

pub(super) struct PairQuotient<A: Game, B: Game>(Atlas<Side<A::State, B::State>>);

impl<A: Game, B: Game> PairQuotient<A, B> {
    pub(super) fn new(job: &Job) -> Result<Self, Error> {
        Atlas::new(true, job).map(Self)
    }
}

fn sides<A: Clone, B: Clone>((a, b): &(A, B)) -> [Side<A, B>; 2] {
    [Side::Left(a.clone()), Side::Right(b.clone())]
}

impl<A: Game + Send + 'static, B: Game + Send + 'static> Theory<Sum<A, B>> for PairQuotient<A, B> {
    const CUMULATIVE: bool = false;

    fn cover(
        &mut self,
        sum: &Sum<A, B>,
        pair: &(A::State, B::State),
        job: &Job,
    ) -> Result<(), Error> {
        sides(pair).iter().try_for_each(|side| self.0.cover(&Either(&*sum.0, &*sum.1), side, job))
    }

    fn outcome(&self, sum: &Sum<A, B>, pair: &(A::State, B::State)) -> Option<Outcome> {
        self.0.outcome(&Either(&*sum.0, &*sum.1), &sides(pair))
    }

    fn winning_successors(
        &self,
        sum: &Sum<A, B>,
        pair: &(A::State, B::State),
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<(A::State, B::State)>>, Error> {
        let sum_with = |_, next| match next {
            Side::Left(a) => (a, pair.1.clone()),
            Side::Right(b) => (pair.0.clone(), b),
        };
        let either = Either(&*sum.0, &*sum.1);
        winning_successors((&self.0, &either, &sides(pair)), (sum, sum_with), at_most, job)
    }
}

/// The positions of two games as those of one.
struct Either<'a, A, B>(&'a A, &'a B);

/// The items of whichever side there is, marked with that side.
fn marked<A: Iterator, B: Iterator>(
    side: Side<A, B>,
) -> impl Iterator<Item = Side<A::Item, B::Item>> {
    let (left, right) = match side {
        Side::Left(items) => (Some(items.map(Side::Left)), None),
        Side::Right(items) => (None, Some(items.map(Side::Right))),
    };
    left.into_iter().flatten().chain(right.into_iter().flatten())
}

impl<A: Game, B: Game> Game for Either<'_, A, B> {
    type State = Side<A::State, B::State>;

    fn successors(&self, side: &Self::State) -> impl Iterator<Item = Self::State> {
        marked(match side {
            Side::Left(a) => Side::Left(self.0.successors(a)),
            Side::Right(b) => Side::Right(self.1.successors(b)),
        })
    }

    fn heap_bytes(&self, side: &Self::State) -> usize {
        match side {
            Side::Left(a) => self.0.heap_bytes(a),
            Side::Right(b) => self.1.heap_bytes(b),
        }
    }

    fn canonical(&self, side: Self::State) -> Self::State {
        match side {
            Side::Left(a) => Side::Left(self.0.canonical(a)),
            Side::Right(b) => Side::Right(self.1.canonical(b)),
        }
    }

    fn components(&self, side: &Self::State) -> Option<impl Iterator<Item = Self::State>> {
        Some(marked(match side {
            Side::Left(a) => Side::Left(self.0.components(a)?),
            Side::Right(b) => Side::Right(self.1.components(b)?),
        }))
    }
}
