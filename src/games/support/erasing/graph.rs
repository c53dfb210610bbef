//! Splitting and judging the positions of a packed graph.

use super::normal_form::Symmetries;
use super::permutation::Permutation;
use crate::games::support::words::{Set, bits};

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
        let (mut near, mut unseen) = (self.around[set.lowest()], set.without_lowest());
        // Word by word, because each step waits for the one before and should be short.
        while !(near & unseen).is_empty() && !(unseen & !near).is_empty() {
            for word in 0..WORDS {
                while let Some(bit) = bits(near.0[word] & unseen.0[word]).next() {
                    unseen.0[word] ^= 1 << bit;
                    near = near | self.around[64 * word + bit];
                }
            }
        }
        set & near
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
