//! Making a poset from relations, from a box or from a number.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::fmt::Debug;
use std::hash::Hash;

use super::{MOST_ELEMENTS, Poset};
use crate::error::{Error, abridged};
use crate::games::support::bit_set::BitSet;

fn too_many() -> Error {
    Error::TooLarge(format!("a poset takes at most {MOST_ELEMENTS} elements; use a smaller one"))
}

fn invalid(element: &impl Debug, problem: &str) -> Error {
    Error::InvalidRules(format!("{} {problem}", abridged(format_args!("{element:?}"))))
}

impl<T: Clone + Eq + Hash + Debug> Poset<T> {
    /// The order on `elements` that follows from `relations`, each given as `(lower, upper)`.
    ///
    /// A repeated or unlisted element is an error, and so are relations that form a cycle. An
    /// element below itself counts as a cycle.
    pub fn new(
        elements: impl IntoIterator<Item = T>,
        relations: impl IntoIterator<Item = (T, T)>,
    ) -> Result<Self, Error> {
        let given: Vec<T> = elements.into_iter().take(MOST_ELEMENTS + 1).collect();
        if given.len() > MOST_ELEMENTS {
            return Err(too_many());
        }
        let mut index_of = HashMap::new();
        for (index, element) in given.iter().enumerate() {
            if index_of.insert(element.clone(), index).is_some() {
                return Err(invalid(element, "is listed twice; list each element once"));
            }
        }
        let (mut above, mut below) = (vec![Vec::new(); given.len()], vec![Vec::new(); given.len()]);
        for (lower, upper) in relations {
            let index = |element| {
                let unlisted =
                    || invalid(element, "is in a relation but not among the elements; list it");
                index_of.get(element).copied().ok_or_else(unlisted)
            };
            above[index(&lower)?].push(index(&upper)?);
            below[index(&upper)?].push(index(&lower)?);
        }

        let order = sort_upwards(&above, &below).map_err(|index| {
            invalid(&given[index], "lies on a cycle of relations; remove one of them")
        })?;
        let mut place = vec![0; order.len()];
        order.iter().enumerate().for_each(|(at, &index)| place[index] = at);
        let cones = closure(order.iter().rev(), &above, &place);
        let mut comparable = closure(order.iter(), &below, &place);
        comparable.iter_mut().zip(&cones).for_each(|(lower, cone)| *lower = cone.union(lower));
        index_of.values_mut().for_each(|index| *index = place[*index]);
        Ok(Self {
            elements: order.into_iter().map(|index| given[index].clone()).collect(),
            index_of,
            cones,
            comparable,
        })
    }
}

/// By place: each element and all that `links` lead to. `indices` has an element after its links.
fn closure<'a>(
    indices: impl Iterator<Item = &'a usize>,
    links: &[Vec<usize>],
    place: &[usize],
) -> Vec<BitSet> {
    let mut reached = vec![BitSet::default(); place.len()];
    for &index in indices {
        let add = |all: BitSet, at| if all.contains(at) { all } else { all.union(&reached[at]) };
        let linked = links[index].iter().map(|&other| place[other]);
        reached[place[index]] = linked.fold(BitSet::of([place[index]]), add);
    }
    reached
}

/// The indices with each before those above it, or else an index on a cycle.
fn sort_upwards(above: &[Vec<usize>], below: &[Vec<usize>]) -> Result<Vec<usize>, usize> {
    let mut waiting: Vec<usize> = below.iter().map(Vec::len).collect();
    let mut ready: BinaryHeap<_> =
        (0..above.len()).filter(|&index| waiting[index] == 0).map(Reverse).collect();
    let mut order = Vec::new();
    while let Some(Reverse(index)) = ready.pop() {
        order.push(index);
        for &upper in &above[index] {
            waiting[upper] -= 1;
            ready.extend((waiting[upper] == 0).then_some(Reverse(upper)));
        }
    }
    // Each element left over has another below it, so a long enough way down ends on a cycle.
    let down = |&index: &usize| below[index].iter().copied().find(|&lower| waiting[lower] > 0);
    let left_over = waiting.iter().position(|&count| count > 0);
    std::iter::successors(left_over, down).nth(above.len()).map_or(Ok(order), Err)
}

impl Poset<Vec<usize>> {
    /// Chomp on a box with these side lengths, in any number of dimensions.
    ///
    /// The elements are cells, with coordinates counted from 1. The poison at all ones is left out.
    ///
    /// ```
    /// use impartial::Solver;
    /// use impartial::games::Poset;
    ///
    /// let cube = Poset::chomp(&[3, 3, 3])?;
    /// assert_eq!(Solver::new(&cube).winning_moves(&cube.start())?, [[2, 2, 2]]);
    /// # Ok::<(), impartial::Error>(())
    /// ```
    pub fn chomp(sides: &[usize]) -> Result<Self, Error> {
        if sides.is_empty() || sides.contains(&0) {
            return Err(invalid(&sides, "is no box; give one or more sides, each at least 1"));
        }
        let count = sides.iter().fold(1usize, |count, &side| count.saturating_mul(side));
        if count - 1 > MOST_ELEMENTS {
            return Err(too_many());
        }
        let cell = |mut rank: usize| {
            let mut cell = vec![0; sides.len()];
            for (coordinate, side) in cell.iter_mut().zip(sides).rev() {
                (*coordinate, rank) = (rank % side + 1, rank / side);
            }
            cell
        };
        let relations = (1..count).map(cell).flat_map(|lower| {
            (0..sides.len()).filter_map(move |axis| {
                let mut upper = (lower[axis] < sides[axis]).then(|| lower.clone())?;
                upper[axis] += 1;
                Some((lower.clone(), upper))
            })
        });
        Self::new((1..count).map(cell), relations)
    }
}

impl Poset<u64> {
    /// Schuh's game: pick a divisor of `n` other than 1, and remove it and its multiples.
    ///
    /// It is Chomp with one dimension for each prime factor. Factoring is by trial division, so a
    /// number with two prime factors near 2^32 takes some seconds.
    ///
    /// ```
    /// use impartial::Solver;
    /// use impartial::games::Poset;
    ///
    /// let game = Poset::divisors_of(36)?;
    /// assert_eq!(Solver::new(&game).winning_moves(&game.start())?, [6]);
    /// # Ok::<(), impartial::Error>(())
    /// ```
    pub fn divisors_of(n: u64) -> Result<Self, Error> {
        if n == 0 {
            return Err(invalid(&n, "has endlessly many divisors; give a number of at least 1"));
        }
        let (mut divisors, mut primes, mut rest) = (vec![1], Vec::new(), n);
        while rest > 1 {
            let least = primes.last().map_or(3, |prime| (prime + 1) | 1);
            let mut candidates = std::iter::once(2).chain((least..=rest.isqrt()).step_by(2));
            let prime =
                candidates.find(|&candidate| rest.is_multiple_of(candidate)).unwrap_or(rest);
            primes.push(prime);
            let coprime = divisors.len();
            while rest.is_multiple_of(prime) {
                rest /= prime;
                let start = divisors.len();
                divisors.extend_from_within(start - coprime..);
                divisors[start..].iter_mut().for_each(|divisor| *divisor *= prime);
            }
        }
        divisors.sort_unstable();
        let relations = divisors[1..].iter().flat_map(|&lower| {
            let factors = primes.iter().filter(move |&&prime| (n / lower).is_multiple_of(prime));
            factors.map(move |prime| (lower, lower * prime))
        });
        Self::new(divisors[1..].iter().copied(), relations)
    }
}
