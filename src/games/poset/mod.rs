//! Games on any finite partial order.

mod build;
mod elements;
mod forest;

use std::collections::HashMap;
use std::fmt;
use std::fmt::Debug;
use std::hash::Hash;

pub use elements::Elements;
use forest::Forest;

use crate::error::{Error, abridged};
use crate::game::{Engine, Game, NamedMoves};
use crate::games::support::adapter::{Adapter, Builder, Built, Packer};
use crate::games::support::bit_set::BitSet;
use crate::games::support::erasing::{self, Relation};
use crate::games::support::plain::rules_id;
use crate::values::{Nimber, Play};

/// The order takes two bits for each pair of elements.
const MOST_ELEMENTS: usize = 1 << 15;

/// Pick an element that remains, and remove it and everything above it.
///
/// It takes up to 32,768 elements, and is fastest with at most 256. Under normal play, a forest
/// of any size is solved without a search.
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
    cones: Vec<BitSet>,
    /// For each element: its cone and all below it.
    comparable: Vec<BitSet>,
}

impl<T: Clone + Eq + Hash + Debug> Poset<T> {
    /// The elements, each before those above it, and otherwise in the order given.
    pub fn elements(&self) -> &[T] {
        &self.elements
    }

    /// The position with every element.
    pub fn start(&self) -> Elements {
        Elements(BitSet::of(0..self.elements.len()))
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
        Ok(Elements(BitSet::of(remaining.into_iter().map(index).collect::<Result<Vec<_>, _>>()?)))
    }

    /// The elements of `position`.
    pub fn remaining(&self, position: &Elements) -> impl Iterator<Item = &T> {
        self.picks(position).map(|index| &self.elements[index])
    }

    /// The picks of `position`. An index that this poset does not have is no pick.
    fn picks(&self, position: &Elements) -> impl Iterator<Item = usize> {
        position.indices().take_while(|&index| index < self.cones.len())
    }

    fn check(&self, position: &Elements) -> Result<(), Error> {
        let count = self.elements.len();
        match position.0.highest().filter(|&index| index >= count) {
            Some(index) => Err(Error::InvalidPosition(format!(
                "index {index} is outside a poset of {count} elements; they count from 0"
            ))),
            None => Ok(()),
        }
    }

    fn picked(&self, position: &Elements, pick: usize) -> Elements {
        Elements(position.0.without(&self.cones[pick]))
    }

    /// The theory of forests is for normal play.
    fn forest(&self, position: &Elements, play: Play) -> Option<Forest> {
        (play == Play::Normal).then(|| Forest::of(&position.0, &self.cones, &self.comparable))?
    }
}

impl<T: Clone + Eq + Hash + Debug + Sync> Game for Poset<T> {
    type State = Elements;

    const NEVER_REPEATS: bool = true;
    const KNOWS_MISERE: bool = true;

    fn successors(&self, position: &Elements) -> impl Iterator<Item = Elements> {
        self.picks(position).map(|pick| self.picked(position, pick))
    }

    fn write_position(&self, state: &Elements, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{state}")
    }

    fn rules_id(&self) -> String {
        rules_id("Poset", self.cones.iter().zip(0..).map(|(cone, pick)| cone.to_bytes(pick)))
    }

    fn validate(&self, position: &Elements) -> Result<(), Error> {
        self.check(position)
    }

    fn heap_bytes(&self, position: &Elements) -> usize {
        position.0.heap_bytes()
    }

    fn parts(&self, position: &Elements) -> Option<impl Iterator<Item = Elements>> {
        self.components(position)
    }

    fn components(&self, position: &Elements) -> Option<impl Iterator<Item = Elements>> {
        Some(position.0.components(&self.comparable).map(Elements))
    }

    fn size(&self, position: &Elements) -> u64 {
        position.0.len() as u64
    }

    fn known_grundy(&self, position: &Elements, play: Play) -> Option<Nimber> {
        Some(Nimber::new(self.forest(position, play)?.value()))
    }

    fn known_successors(
        &self,
        position: &Elements,
        value: Nimber,
        play: Play,
    ) -> Option<impl Iterator<Item = Elements>> {
        let picks = self.forest(position, play)?.picks_leaving(value.get());
        Some(picks.into_iter().map(|pick| self.picked(position, pick)))
    }

    fn engine(&self, play: Play) -> Option<Box<dyn Engine<Elements>>> {
        (self.cones.len() <= erasing::MOST_ELEMENTS)
            .then(|| Adapter::engine(WholePoset { cones: self.cones.clone() }, play))
    }
}

impl<T: Clone + Eq + Hash + Debug + Sync> NamedMoves for Poset<T> {
    type Move = T;

    fn moves(&self, position: &Elements) -> impl Iterator<Item = T> {
        self.remaining(position).cloned()
    }

    fn apply(&self, position: &Elements, pick: &T) -> Result<Elements, Error> {
        self.check(position)?;
        match self.index_of.get(pick).filter(|&&index| position.0.contains(index)) {
            Some(&index) => Ok(self.picked(position, index)),
            None => Err(Error::IllegalMove(format!(
                "{} is not in the position; pick an element that remains",
                abridged(format_args!("{pick:?}"))
            ))),
        }
    }
}

/// Packs a whole poset, with its elements counted from the top.
struct WholePoset {
    cones: Vec<BitSet>,
}

impl Packer for WholePoset {
    type State = Elements;
    type Key = ();

    fn key<'a>(&self, _: &Elements, _: impl Iterator<Item = &'a ()>) -> Result<(), Error> {
        Ok(())
    }

    fn build(&self, (): &(), builder: Builder<'_>) -> Built<Elements> {
        let labels: Vec<u32> = (0..self.cones.len() as u32).rev().collect();
        let erases = |pick: u32, other: u32| self.cones[pick as usize].contains(other as usize);
        erasing::build(&labels, &erases, Relation::Order, builder)
    }
}
