//! A poset game on a few machine words, for the shared search to work on.
//!
//! [`Divisor`](crate::games::Divisor) and [`Poset`](crate::games::Poset) have positions of any size. Their
//! engines hand the small ones to a solver of this game, whose positions are cheap to split.

use std::array::from_fn;
use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitOr, Not};

use crate::control::Job;
use crate::error::Error;
use crate::game::Game;
use crate::solver::Solver;
use crate::values::{Nimber, Outcome, Play};

pub(crate) const MOST_ELEMENTS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Set<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Set<WORDS> {
    const EMPTY: Self = Self([0; WORDS]);

    fn of(elements: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::EMPTY;
        elements.into_iter().for_each(|element| set.0[element / 64] |= 1 << (element % 64));
        set
    }

    #[inline]
    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The lowest element of a set that is not empty.
    #[inline]
    fn lowest(self) -> usize {
        let word = self.0.iter().position(|&word| word != 0).unwrap_or(0);
        64 * word + self.0[word].trailing_zeros() as usize
    }

    #[inline]
    fn pop_highest(&mut self) -> Option<usize> {
        let word = self.0.iter().rposition(|&word| word != 0)?;
        let bit = self.0[word].ilog2();
        self.0[word] ^= 1 << bit;
        Some(64 * word + bit as usize)
    }
}

impl<const WORDS: usize> Hash for Set<WORDS> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

impl<const WORDS: usize> BitAnd for Set<WORDS> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitOr for Set<WORDS> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> Not for Set<WORDS> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(Not::not))
    }
}

/// A pick erases itself and some lower elements.
struct Packed<const WORDS: usize> {
    erases: Vec<Set<WORDS>>,
    erased_by: Vec<Set<WORDS>>,
}

impl<const WORDS: usize> Packed<WORDS> {
    fn new(len: usize, erases: &dyn Fn(usize, usize) -> bool) -> Self {
        let lower = |pick| Set::of((0..=pick).filter(|&other| erases(pick, other)));
        let higher = |other| Set::of((other..len).filter(|&pick| erases(pick, other)));
        Self { erases: (0..len).map(lower).collect(), erased_by: (0..len).map(higher).collect() }
    }

    /// The connected part of `set` that holds its lowest element.
    ///
    /// A part is a union of the cones above its minimal elements, and these are few. The lowest
    /// element outside some cones is minimal, so no step is spent on any other.
    #[inline]
    fn first_part(&self, set: Set<WORDS>) -> Set<WORDS> {
        let mut part = self.erased_by[set.lowest()] & set;
        loop {
            let (mut unseen, mut apart) = (set & !part, Set::EMPTY);
            while !unseen.is_empty() {
                let cone = self.erased_by[unseen.lowest()] & set;
                unseen = unseen & !cone;
                if (cone & part).is_empty() {
                    apart = apart | cone;
                } else {
                    part = part | cone;
                }
            }
            if (apart & part).is_empty() {
                return part;
            }
        }
    }
}

impl<const WORDS: usize> Game for Packed<WORDS> {
    type State = Set<WORDS>;

    /// High picks first: they erase the most, so their results are the likeliest to be known.
    #[inline]
    fn successors(&self, &set: &Set<WORDS>) -> impl Iterator<Item = Set<WORDS>> {
        let mut picks = set;
        std::iter::from_fn(move || Some(set & !self.erases[picks.pop_highest()?]))
    }

    #[inline]
    fn parts(&self, &set: &Set<WORDS>) -> Option<impl Iterator<Item = Set<WORDS>>> {
        let mut rest = set;
        Some(std::iter::from_fn(move || {
            let part = (!rest.is_empty()).then(|| self.first_part(rest))?;
            rest = rest & !part;
            Some(part)
        }))
    }

    #[inline]
    fn size(&self, set: &Set<WORDS>) -> u64 {
        set.len().into()
    }
}

/// A solver of a packed poset of any width. Positions are given as lists of elements.
pub(crate) trait PackedSolver: Send + Sync {
    fn outcome(&mut self, elements: &[usize], job: &Job) -> Result<Outcome, Error>;

    fn grundy(&mut self, elements: &[usize], job: &Job) -> Result<Nimber, Error>;

    /// Up to `at_most` picks that leave `value`, highest first.
    fn picks(
        &mut self,
        elements: &[usize],
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Vec<usize>, Error>;
}

impl<const WORDS: usize> PackedSolver for Solver<Packed<WORDS>> {
    fn outcome(&mut self, elements: &[usize], job: &Job) -> Result<Outcome, Error> {
        self.within(job).outcome(&Set::of(elements.iter().copied()))
    }

    fn grundy(&mut self, elements: &[usize], job: &Job) -> Result<Nimber, Error> {
        self.within(job).grundy(&Set::of(elements.iter().copied()))
    }

    fn picks(
        &mut self,
        elements: &[usize],
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Vec<usize>, Error> {
        let set = Set::of(elements.iter().copied());
        let successors = self.within(job).successors_with_grundy(&set, value, at_most)?;
        Ok(successors.into_iter().filter_map(|left| (set & !left).pop_highest()).collect())
    }
}

/// A solver for `len` elements, at most [`MOST_ELEMENTS`].
///
/// `erases(pick, other)` must be a partial order in which a pick erases no higher element.
pub(crate) fn solver(
    len: usize,
    erases: &dyn Fn(usize, usize) -> bool,
    play: Play,
) -> Box<dyn PackedSolver> {
    if len <= MOST_ELEMENTS / 2 {
        Box::new(Solver::new(Packed::<2>::new(len, erases)).play(play))
    } else {
        Box::new(Solver::new(Packed::<4>::new(len, erases)).play(play))
    }
}
