//! Take-and-break games: what octal games and Grundy's game have in common.

use std::collections::HashSet;
use std::fmt;

use super::Heaps;
use super::sequence::Sequence;
use super::sparse_space::SparseSpace;
use crate::control::{Job, allocation_bytes};
use crate::error::Error;
use crate::game::Engine;
use crate::values::Nimber;

/// A move that replaces one heap by what is left of it: nothing, one heap or two.
///
/// The new heaps take the old one's place, the smaller first. A size of zero stands for no heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Replace {
    /// The index of the heap.
    pub heap: usize,
    /// The smaller heap left.
    pub smaller: u64,
    /// The larger heap left.
    pub larger: u64,
}

impl fmt::Display for Replace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { heap, smaller: 0, larger: 0 } => write!(f, "remove heap {heap}"),
            Self { heap, smaller: 0, larger } => write!(f, "reduce heap {heap} to {larger}"),
            Self { heap, smaller, larger } => {
                write!(f, "break heap {heap} into {smaller} and {larger}")
            }
        }
    }
}

impl Replace {
    fn on(self, heaps: &Heaps) -> Heaps {
        let left = [self.smaller, self.larger].into_iter().filter(|&size| size > 0);
        let (before, after) = (&heaps.0[..self.heap], &heaps.0[self.heap + 1..]);
        Heaps::new(before.iter().copied().chain(left).chain(after.iter().copied()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Breaking {
    /// By stones taken: bit k allows the move to leave k heaps.
    pub(super) digits: Vec<u8>,
    /// Whether two heaps that are left must differ in size.
    pub(super) unequal: bool,
}

impl Breaking {
    /// For each amount that can be taken from `size`: the stones left, and the digit.
    fn remainders(&self, size: u64) -> impl Iterator<Item = (u64, u8)> {
        (0..=size).rev().zip(self.digits.iter().copied()).filter(|&(_, digit)| digit != 0)
    }

    /// What a heap can become without breaking: zero for nothing.
    pub(super) fn whole_remainders(&self, size: u64) -> impl Iterator<Item = u64> {
        let allowed = |&(left, digit): &(u64, u8)| digit & (if left == 0 { 1 } else { 2 }) != 0;
        self.remainders(size).filter(allowed).map(|(left, _)| left)
    }

    /// The totals that a heap can be broken into, each with the largest size of the smaller piece.
    pub(super) fn broken_remainders(&self, size: u64) -> impl Iterator<Item = (u64, u64)> {
        let broken = self.remainders(size).filter(|&(_, digit)| digit & 4 != 0);
        broken.map(|(left, _)| (left, left.saturating_sub(self.unequal.into()) / 2))
    }

    pub(super) fn moves(&self, heaps: &Heaps) -> impl Iterator<Item = Replace> {
        heaps.0.iter().enumerate().flat_map(move |(heap, &size)| {
            let whole =
                self.whole_remainders(size).map(move |larger| Replace { heap, smaller: 0, larger });
            whole.chain(self.broken_remainders(size).flat_map(move |(total, most)| {
                (1..=most).map(move |smaller| Replace { heap, smaller, larger: total - smaller })
            }))
        })
    }

    pub(super) fn successors(&self, heaps: &Heaps) -> impl Iterator<Item = Heaps> {
        self.moves(heaps).map(|replace| replace.on(heaps))
    }

    fn allows(&self, size: u64, Replace { smaller, larger, .. }: Replace) -> bool {
        if smaller == 0 {
            return self.whole_remainders(size).any(|left| left == larger);
        }
        self.broken_remainders(size)
            .any(|(total, most)| smaller <= most && total - smaller == larger)
    }

    pub(super) fn apply(&self, heaps: &Heaps, replace: Replace) -> Result<Heaps, Error> {
        let size = heaps.size_of_heap(replace.heap)?;
        if !self.allows(size, replace) {
            return Err(Error::IllegalMove(format!(
                "cannot {replace}, from {size} stones; leave what the rules allow, the smaller piece first"
            )));
        }
        Ok(replace.on(heaps))
    }

    pub(super) fn moves_toward(&self, from: &Heaps, to: &Heaps) -> impl Iterator<Item = Replace> {
        let pieces = (to.0.len() + 1).checked_sub(from.0.len());
        (0..from.0.len()).filter_map(move |heap| {
            let replace = match *to.0.get(heap..heap + pieces?)? {
                [] => Replace { heap, smaller: 0, larger: 0 },
                [larger] => Replace { heap, smaller: 0, larger },
                [smaller, larger] => Replace { heap, smaller, larger },
                _ => return None,
            };
            self.allows(from.0[heap], replace).then_some(replace)
        })
    }

    /// Each way to break one heap gives another position.
    pub(super) fn reachable_at_least(&self, heaps: &Heaps) -> u64 {
        let options = |&size: &u64| self.broken_remainders(size).map(|(_, most)| most).max();
        heaps.0.iter().filter_map(options).max().unwrap_or(0)
    }

    pub(super) fn sequence(&self) -> Sequence<SparseSpace> {
        Sequence::new(SparseSpace::new(self.clone()))
    }

    pub(super) fn engine(&self) -> Box<dyn Engine<Heaps>> {
        Box::new(TableEngine { rules: self.clone(), sequence: self.sequence() })
    }
}

/// Answers for several heaps from the values of single ones.
struct TableEngine {
    rules: Breaking,
    sequence: Sequence<SparseSpace>,
}

impl TableEngine {
    fn nim_sum(&mut self, heaps: &Heaps, job: &Job) -> Result<Nimber, Error> {
        self.sequence.reach(heaps.0.iter().copied().max().unwrap_or(0), job)?;
        Ok(heaps.0.iter().map(|&size| self.sequence.get(size)).sum())
    }
}

impl Engine<Heaps> for TableEngine {
    fn grundy(&mut self, heaps: &Heaps, job: &Job) -> Result<Option<Nimber>, Error> {
        self.nim_sum(heaps, job).map(Some)
    }

    fn successors_with_grundy(
        &mut self,
        heaps: &Heaps,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<Heaps>>, Error> {
        let change = self.nim_sum(heaps, job)? ^ value;
        let Self { rules, sequence } = self;
        let bytes_each = 2 * size_of::<Heaps>() + allocation_bytes(2 * heaps.heap_bytes());
        let (mut found, mut memory) = (Vec::new(), job.reserve(0)?);
        // Removing either of two equal neighbours leaves the same position.
        let mut removals = HashSet::new();
        let mut add = |replace: Replace| {
            let next = replace.on(heaps);
            memory.grow(bytes_each)?;
            if replace.larger > 0 || removals.insert(next.clone()) {
                found.push(next);
            }
            Ok::<_, Error>(found.len() >= at_most)
        };

        'heaps: for (heap, &size) in heaps.0.iter().enumerate() {
            job.check()?;
            let wanted = sequence.get(size) ^ change;
            for larger in rules.whole_remainders(size).filter(|&left| sequence.get(left) == wanted)
            {
                if add(Replace { heap, smaller: 0, larger })? {
                    break 'heaps;
                }
            }
            for (total, most) in rules.broken_remainders(size) {
                // Once both pieces are in the periodic part, the hits repeat with the period.
                let (periodic_from, period) = sequence
                    .period()
                    .map_or((u64::MAX, 1), |found| (found.preperiod.max(1), found.period));
                let mut last = most.min(periodic_from.saturating_add(period));
                let mut smaller = 0;
                while smaller < last {
                    smaller += 1;
                    if smaller % (1 << 12) == 0 {
                        job.check()?;
                    }
                    if sequence.get(smaller) ^ sequence.get(total - smaller) != wanted {
                        continue;
                    }
                    if smaller >= periodic_from && last < most {
                        job.admit(((most - smaller) / period).min(at_most as u64), bytes_each)?;
                        last = most;
                    }
                    if add(Replace { heap, smaller, larger: total - smaller })? {
                        break 'heaps;
                    }
                }
            }
        }
        Ok(Some(found))
    }
}

/// Implements [`Game`](crate::Game) and its named moves for a type with a `rules` method.
macro_rules! breaking_game {
    ($game:ty) => {
        impl $crate::Game for $game {
            type State = Heaps;

            fn successors(&self, heaps: &Heaps) -> impl Iterator<Item = Heaps> {
                self.rules().successors(heaps)
            }

            fn heap_bytes(&self, heaps: &Heaps) -> usize {
                heaps.heap_bytes()
            }

            fn canonical(&self, heaps: Heaps) -> Heaps {
                heaps.sorted()
            }

            fn size(&self, heaps: &Heaps) -> u64 {
                heaps.stones()
            }

            fn reachable_at_least(&self, heaps: &Heaps) -> u64 {
                self.rules().reachable_at_least(heaps)
            }

            fn engine(&self, _: $crate::Play) -> Option<Box<dyn $crate::Engine<Heaps>>> {
                Some(self.rules().engine())
            }
        }

        impl $crate::NamedMoves for $game {
            type Move = Replace;

            fn moves(&self, heaps: &Heaps) -> impl Iterator<Item = Replace> {
                self.rules().moves(heaps)
            }

            fn apply(&self, heaps: &Heaps, replace: &Replace) -> Result<Heaps, Error> {
                self.rules().apply(heaps, *replace)
            }

            fn moves_toward(&self, from: &Heaps, to: &Heaps) -> impl Iterator<Item = Replace> {
                self.rules().moves_toward(from, to)
            }
        }
    };
}

pub(super) use breaking_game;
