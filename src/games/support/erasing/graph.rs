//! Splitting and judging the positions of a packed graph.

use super::normal_form::{Permutation, Symmetries};
use crate::games::support::words::Set;

/// Each costs a little at every position.
const MOST_MIRRORS: usize = 2;

/// A symmetry that swaps vertices in pairs.
struct Mirror<const WORDS: usize> {
    image: Permutation,
    /// The vertices that erase their own image.
    touching: Set<WORDS>,
}

pub(crate) struct Links<const WORDS: usize> {
    /// Each vertex with its neighbours.
    around: Vec<Set<WORDS>>,
    mirrors: Vec<Mirror<WORDS>>,
}

impl<const WORDS: usize> Links<WORDS> {
    pub(crate) fn new(around: &[Set<WORDS>], symmetries: &Symmetries) -> Self {
        let mirror = |image: &Permutation| {
            let touches = |&vertex: &usize| around[vertex].contains(image[vertex].into());
            Mirror { image: image.clone(), touching: Set::of((0..around.len()).filter(touches)) }
        };
        let mut mirrors: Vec<_> = symmetries.involutions.iter().map(mirror).collect();
        mirrors.sort_by_key(|mirror| mirror.touching.len());
        mirrors.truncate(MOST_MIRRORS);
        Self { around: around.to_vec(), mirrors }
    }

    /// The connected part of `set` that holds its lowest vertex.
    #[inline]
    pub(super) fn first_part(&self, set: Set<WORDS>) -> Set<WORDS> {
        let mut outside = set & !self.around[set.lowest()];
        let mut edge = (set & !outside).without_lowest();
        while !edge.is_empty() && !outside.is_empty() {
            let found = self.around[edge.lowest()] & outside;
            (edge, outside) = (edge.without_lowest() | found, outside & !found);
        }
        set & !outside
    }

    #[inline]
    pub(super) fn size(&self, set: Set<WORDS>) -> u64 {
        set.len().into()
    }

    /// Whether the second player wins `set` by answering each pick with its mirror image.
    #[inline]
    pub(crate) fn is_mirrored(&self, set: Set<WORDS>) -> bool {
        self.mirrors.iter().any(|Mirror { image, touching }| {
            (set & *touching).is_empty()
                && set.iter().all(|vertex| set.contains(image[vertex].into()))
        })
    }
}
