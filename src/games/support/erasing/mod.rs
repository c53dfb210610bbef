//! "Pick an element and erase its mask", on a few machine words.
//!
//! The divisor game, poset games and Node Kayles are all this game. Their own positions may be of
//! any size; these are cheap to copy, split and hash.

mod graph;
mod normal_form;
mod order;
mod permutation;

use std::collections::BTreeMap;

pub(crate) use graph::Links;
pub(crate) use normal_form::{Layers, NormalForm, Symmetries};
use order::Order;
pub(crate) use permutation::Permutation;
use permutation::Table;

use super::adapter::{Builder, Built, Packed};
use super::words::Set;
use crate::control::Job;
use crate::error::Error;
use crate::game::Game;
use crate::solver::Solver;
use crate::values::{Nimber, Play};

/// The widest packing.
pub(crate) const MOST_ELEMENTS: usize = 1024;

/// A public position that is a set of numbers.
pub(crate) trait Labelled: Sized + 'static {
    fn labels(&self) -> impl Iterator<Item = u32>;

    /// Each label is given once.
    fn from_labels(labels: impl Iterator<Item = u32>) -> Self;
}

/// The labels of the packed elements, both ways round.
pub(crate) struct Labels {
    of_element: Vec<u32>,
    elements: BTreeMap<u32, usize>,
}

impl Labels {
    pub(crate) fn new(of_element: &[u32]) -> Self {
        let elements = of_element.iter().copied().zip(0..).collect();
        Self { of_element: of_element.to_vec(), elements }
    }

    pub(crate) fn pack<const WORDS: usize>(&self, state: &impl Labelled) -> Set<WORDS> {
        Set::of(state.labels().filter_map(|label| self.elements.get(&label).copied()))
    }

    pub(crate) fn unpack<const WORDS: usize, S: Labelled>(&self, set: Set<WORDS>) -> S {
        S::from_labels(set.iter().map(|element| self.of_element[element]))
    }

    /// For each element, those that it stands in `relation` to.
    pub(crate) fn masks<const WORDS: usize>(
        &self,
        relation: impl Fn(u32, u32) -> bool,
    ) -> Vec<Set<WORDS>> {
        let labels = &self.of_element;
        let mask = |&one: &u32| Set::of((0..labels.len()).filter(|&at| relation(one, labels[at])));
        labels.iter().map(mask).collect()
    }
}

/// What kind of relation "erases" is.
#[derive(Clone, Copy)]
pub(crate) enum Relation<'a> {
    /// A partial order, in which a pick erases no later element.
    Order,
    /// A symmetric one, with these symmetries of the elements.
    Graph(&'a Symmetries),
}

/// The solver for the elements with these `labels`, in the fewest words that hold them.
///
/// `erases(pick, other)` is asked about labels, and must hold between each label and itself.
pub(crate) fn build<S: Labelled>(
    labels: &[u32],
    erases: &dyn Fn(u32, u32) -> bool,
    relation: Relation<'_>,
    builder: Builder<'_>,
) -> Built<S> {
    match labels.len().div_ceil(64) {
        0..=1 => builder.solver(Erasing::<1>::new(labels, erases, relation)),
        2 => builder.solver(Erasing::<2>::new(labels, erases, relation)),
        3..=4 => builder.solver(Erasing::<4>::new(labels, erases, relation)),
        _ => builder.solver(Erasing::<{ MOST_ELEMENTS / 64 }>::new(labels, erases, relation)),
    }
}

/// One type serves both, so that the search is compiled once for each width.
enum Shape<const WORDS: usize> {
    Order(Order<WORDS>),
    Graph(Links<WORDS>, NormalForm<WORDS>),
}

struct Erasing<const WORDS: usize> {
    labels: Labels,
    /// From each element to its rank, the order in which picks are tried.
    ranks: Table<WORDS>,
    /// By rank.
    erases: Vec<Set<WORDS>>,
    shape: Shape<WORDS>,
}

impl<const WORDS: usize> Erasing<WORDS> {
    fn new(labels: &[u32], erases: &dyn Fn(u32, u32) -> bool, relation: Relation<'_>) -> Self {
        let labels = Labels::new(labels);
        let masks = labels.masks(erases);
        let shape = match relation {
            Relation::Order => Shape::Order(Order::new(&masks)),
            Relation::Graph(symmetries) => {
                Shape::Graph(Links::new(&masks, symmetries), NormalForm::new(symmetries))
            }
        };
        // A pick that erases much-shared elements leaves small parts, whose values are likeliest to
        // be known.
        let erasers = |element| masks.iter().filter(|mask| mask.contains(element)).count();
        let shares: Vec<usize> = (0..masks.len()).map(erasers).collect();
        let (mut picks, mut ranks) = (Vec::from_iter(0..masks.len()), vec![0; masks.len()]);
        picks.sort_by_cached_key(|&pick| masks[pick].iter().map(|it| shares[it]).sum::<usize>());
        picks.iter().rev().zip(0..).for_each(|(&pick, rank)| ranks[pick] = rank);
        let erases = picks.iter().rev().map(|&pick| masks[pick]).collect();
        Self { labels, ranks: Table::new(&ranks), erases, shape }
    }
}

impl<const WORDS: usize> Game for Erasing<WORDS> {
    type State = Set<WORDS>;

    const NEVER_REPEATS: bool = true;

    #[inline]
    fn successors(&self, &set: &Set<WORDS>) -> impl Iterator<Item = Set<WORDS>> {
        self.ranks.image(set).iter().map(move |rank| set & !self.erases[rank])
    }

    #[inline(always)]
    fn canonical(&self, set: Set<WORDS>) -> Set<WORDS> {
        match &self.shape {
            Shape::Order(_) => set,
            Shape::Graph(_, normal_form) => normal_form.of(set),
        }
    }

    #[inline]
    fn parts(&self, &set: &Set<WORDS>) -> Option<impl Iterator<Item = Set<WORDS>>> {
        let mut rest = set;
        Some(std::iter::from_fn(move || {
            let part = match &self.shape {
                _ if rest.is_empty() => return None,
                Shape::Order(order) => order.first_part(rest),
                Shape::Graph(links, _) => links.first_part(rest),
            };
            rest = rest & !part;
            Some(part)
        }))
    }

    #[inline]
    fn size(&self, &set: &Set<WORDS>) -> u64 {
        let span = match &self.shape {
            Shape::Graph(_, normal_form) => normal_form.span(set),
            Shape::Order(_) => 0,
        };
        5 * u64::from(set.len()) + span as u64
    }

    #[inline(always)]
    fn known_grundy(&self, &set: &Set<WORDS>, _: Play) -> Option<Nimber> {
        if set.without_lowest().is_empty() {
            return Some(Nimber::new((!set.is_empty()).into()));
        }
        match &self.shape {
            Shape::Order(order) => order.tree_value(set),
            Shape::Graph(links, _) => links.is_mirrored(set).then_some(Nimber::ZERO),
        }
    }
}

impl<S: Labelled, const WORDS: usize> Packed<S> for Erasing<WORDS> {
    fn pack(&self, state: &S) -> Set<WORDS> {
        self.labels.pack(state)
    }

    fn table_bytes(&self) -> usize {
        let normal_form = match &self.shape {
            Shape::Order(_) => 0,
            Shape::Graph(_, normal_form) => normal_form.table_bytes(),
        };
        3 * size_of_val(&self.erases[..]) + self.ranks.bytes() + normal_form
    }

    fn successors_with_grundy(
        solver: &mut Solver<Self>,
        state: &S,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<S>>, Error> {
        let set = solver.game().pack(state);
        let mut found = solver.within(job).successors_with_grundy(&set, value, at_most)?;
        let labels = &solver.game().labels;
        // In an order, the pick is the highest element that it erases.
        found.sort_by_key(|&left| labels.of_element[(set & !left).highest()]);
        Ok(Some(found.into_iter().map(|left| labels.unpack(left)).collect()))
    }
}
