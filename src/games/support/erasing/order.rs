//! Splitting and judging the positions of a packed partial order.

use smallvec::SmallVec;

use crate::games::support::words::{Set, bits};
use crate::values::Nimber;

/// A pick erases itself and some lower elements.
pub(super) struct Order<const WORDS: usize> {
    erases: Vec<Set<WORDS>>,
    erased_by: Vec<Set<WORDS>>,
}

impl<const WORDS: usize> Order<WORDS> {
    pub(super) fn new(erases: &[Set<WORDS>]) -> Self {
        let picks = |other| Set::of((0..erases.len()).filter(|&pick| erases[pick].contains(other)));
        Self { erases: erases.to_vec(), erased_by: (0..erases.len()).map(picks).collect() }
    }

    /// The connected part of `set` that holds its lowest element.
    ///
    /// A part is a union of the cones above its minimal elements, and these are few. The lowest
    /// element outside some cones is minimal, so no step is spent on any other.
    #[inline]
    pub(super) fn first_part(&self, set: Set<WORDS>) -> Set<WORDS> {
        let mut part = self.erased_by[set.lowest()] & set;
        if part.without_lowest().is_empty() {
            return part;
        }
        loop {
            let (before, mut unseen) = (part, set & !part);
            for word in 0..WORDS {
                while let Some(bit) = bits(unseen.0[word]).next() {
                    let cone = self.erased_by[64 * word + bit] & set;
                    unseen = unseen & !cone;
                    // No branch, since it could not be predicted.
                    let joins = u64::from((cone & part).is_empty()).wrapping_sub(1);
                    part = part | (cone & Set([joins; WORDS]));
                }
            }
            if part == before || part == set {
                return part;
            }
        }
    }

    /// The value of `set`, which is not empty, if it is a tree whose root erases everything.
    #[inline(always)]
    pub(super) fn tree_value(&self, set: Set<WORDS>) -> Option<Nimber> {
        /// Smaller trees come up so often that looking them up is faster.
        const SMALLEST: u32 = 12;

        let has_root = (set & !self.erases[set.highest()]).is_empty();
        (has_root && set.len() >= SMALLEST).then(|| self.forest_value(set))?
    }

    /// A root is worth one more than the nim-sum of its subtrees.
    #[inline(never)]
    fn forest_value(&self, set: Set<WORDS>) -> Option<Nimber> {
        let mut trees = SmallVec::<[(Set<WORDS>, u64); 8]>::new();
        for root in set.iter() {
            let (tree, mut subtrees, mut overlaps) = (self.erases[root] & set, 0, false);
            trees.retain(|&mut (other, value)| {
                let apart = (other & tree).is_empty();
                subtrees ^= if apart { 0 } else { value };
                overlaps |= !apart && !(other & !tree).is_empty();
                apart
            });
            if overlaps {
                return None;
            }
            trees.push((tree, subtrees + 1));
        }
        Some(trees.iter().map(|&(_, value)| Nimber::new(value)).sum())
    }
}
