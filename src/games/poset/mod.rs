//! Games on any finite partial order.

mod build;
mod elements;

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

pub use elements::Elements;

use crate::control::Job;
use crate::error::{Error, abridged};
use crate::game::{Engine, Game, NamedMoves};
use crate::games::support::packed_poset::{self, PackedSolver};
use crate::values::{Nimber, Outcome, Play};

/// The order takes two bits for each pair of elements.
const MOST_ELEMENTS: usize = 1 << 15;

/// Pick an element that remains, and remove it and everything above it.
///
/// It takes up to 32,768 elements, and is fastest with at most 256.
///
/// ```
/// use impartial::Solver;
/// use impartial::games::Poset;
///
/// // Two roots under one top, and a loner.
/// let poset = Poset::new(["a", "b", "top", "loner"], [("a", "top"), ("b", "top")])?;
/// let start = poset.start();
/// assert_eq!(Solver::new(poset).winning_moves(&start)?, ["a", "b"]);
/// # Ok::<(), impartial::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Poset<T> {
    /// Each comes before all that are above it.
    elements: Vec<T>,
    index_of: HashMap<T, usize>,
    /// For each element: itself and all above it.
    cones: Vec<Elements>,
    /// For each element: its cone and all below it.
    comparable: Vec<Elements>,
}

impl<T: Clone + Eq + Hash + Debug> Poset<T> {
    /// The elements, each before those above it, and otherwise in the order given.
    pub fn elements(&self) -> &[T] {
        &self.elements
    }

    /// The position with every element.
    pub fn start(&self) -> Elements {
        Elements::of(0..self.elements.len())
    }

    /// The position with just these elements. One that is not in the poset is an error.
    pub fn position(&self, remaining: impl IntoIterator<Item = T>) -> Result<Elements, Error> {
        let index = |element: T| {
            self.index_of.get(&element).copied().ok_or_else(|| {
                let element = abridged(format_args!("{element:?}"));
                Error::InvalidPosition(format!(
                    "{element} is not in the poset; use its own elements"
                ))
            })
        };
        Ok(Elements::of(remaining.into_iter().map(index).collect::<Result<Vec<_>, _>>()?))
    }

    /// The elements of `position`.
    pub fn remaining(&self, position: &Elements) -> impl Iterator<Item = &T> {
        self.picks(position).map(|index| &self.elements[index])
    }

    /// The picks of `position`. An index that this poset does not have is no pick.
    fn picks(&self, position: &Elements) -> impl Iterator<Item = usize> {
        position.indices().take_while(|&index| index < self.cones.len())
    }

    /// The connected part of `position` that holds its first element.
    fn first_part(&self, position: &Elements) -> Option<Elements> {
        let (mut outside, mut edge) = (position.clone(), vec![self.picks(position).next()?]);
        while let Some(index) = edge.pop().filter(|_| outside.len() > 0) {
            if self.comparable[index].meets(&outside) {
                edge.extend(self.comparable[index].intersection(&outside).indices());
                outside = outside.without(&self.comparable[index]);
            }
        }
        Some(position.without(&outside))
    }
}

impl<T: Clone + Eq + Hash + Debug + Sync> Game for Poset<T> {
    type State = Elements;

    const KNOWS_MISERE: bool = true;

    fn successors(&self, position: &Elements) -> impl Iterator<Item = Elements> {
        self.picks(position).map(|pick| position.without(&self.cones[pick]))
    }

    fn heap_bytes(&self, position: &Elements) -> usize {
        position.heap_bytes()
    }

    fn parts(&self, position: &Elements) -> Option<impl Iterator<Item = Elements>> {
        let mut rest = position.clone();
        Some(std::iter::from_fn(move || {
            self.first_part(&rest).inspect(|part| rest = rest.without(part))
        }))
    }

    fn size(&self, position: &Elements) -> u64 {
        position.len()
    }

    fn engine(&self, play: Play) -> Option<Box<dyn Engine<Elements>>> {
        let len = self.cones.len();
        if len > packed_poset::MOST_ELEMENTS {
            return None;
        }
        let erases =
            |pick: usize, other: usize| self.cones[len - 1 - pick].contains(len - 1 - other);
        Some(Box::new(SearchEngine {
            cones: self.cones.clone(),
            solver: packed_poset::solver(len, &erases, play),
        }))
    }
}

impl<T: Clone + Eq + Hash + Debug + Sync> NamedMoves for Poset<T> {
    type Move = T;

    fn moves(&self, position: &Elements) -> impl Iterator<Item = T> {
        self.remaining(position).cloned()
    }

    fn apply(&self, position: &Elements, pick: &T) -> Result<Elements, Error> {
        match self.index_of.get(pick).filter(|&&index| position.contains(index)) {
            Some(&index) => Ok(position.without(&self.cones[index])),
            None => Err(Error::IllegalMove(format!(
                "{} is not in the position; pick an element that remains",
                abridged(format_args!("{pick:?}"))
            ))),
        }
    }
}

/// Hands a small poset to the shared search. The packed poset counts its elements from the top.
struct SearchEngine {
    cones: Vec<Elements>,
    solver: Box<dyn PackedSolver>,
}

impl SearchEngine {
    fn pack(&self, position: &Elements) -> Vec<usize> {
        position.indices().map_while(|index| self.cones.len().checked_sub(index + 1)).collect()
    }
}

impl Engine<Elements> for SearchEngine {
    fn outcome(&mut self, position: &Elements, job: &Job) -> Result<Option<Outcome>, Error> {
        self.solver.outcome(&self.pack(position), job).map(Some)
    }

    fn grundy(&mut self, position: &Elements, job: &Job) -> Result<Option<Nimber>, Error> {
        self.solver.grundy(&self.pack(position), job).map(Some)
    }

    fn successors_with_grundy(
        &mut self,
        position: &Elements,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<Elements>>, Error> {
        let picks = self.solver.picks(&self.pack(position), value, at_most, job)?;
        let cone = |pick: usize| &self.cones[self.cones.len() - 1 - pick];
        Ok(Some(picks.into_iter().map(|pick| position.without(cone(pick))).collect()))
    }
}
