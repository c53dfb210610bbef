//! Positions of a poset game.

use std::fmt;
use std::str::FromStr;

use smallvec::SmallVec;

use super::MOST_ELEMENTS;
use crate::error::Error;
use crate::games::support::text::{Text, serde_as_text, write_list};

/// The elements that remain, as indices into [`Poset::elements`](super::Poset::elements).
///
/// Get one from [`Poset::start`](super::Poset::start) or
/// [`Poset::position`](super::Poset::position). As text: the indices, as in `{0,2,5}`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Elements {
    /// One bit for each index. The last word is not zero.
    words: SmallVec<[u64; 2]>,
}

impl Elements {
    pub(super) fn of(indices: impl IntoIterator<Item = usize>) -> Self {
        let mut words = SmallVec::new();
        for index in indices {
            words.resize(words.len().max(index / 64 + 1), 0);
            words[index / 64] |= 1 << (index % 64);
        }
        Self { words }
    }

    /// The indices of the remaining elements, in ascending order.
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(at, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| 64 * at + rest.trailing_zeros() as usize)
        })
    }

    pub(super) fn len(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    pub(super) fn contains(&self, index: usize) -> bool {
        self.words.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        self.words.iter().zip(&other.words).any(|(ours, theirs)| ours & theirs != 0)
    }

    fn combine(&self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        let word = |set: &Self, at| set.words.get(at).copied().unwrap_or(0);
        let combined = |at| operation(word(self, at), word(other, at));
        let len = (0..self.words.len().max(other.words.len())).rposition(|at| combined(at) != 0);
        Self { words: (0..len.map_or(0, |last| last + 1)).map(combined).collect() }
    }

    pub(super) fn union(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours | theirs)
    }

    pub(super) fn intersection(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours & theirs)
    }

    pub(super) fn without(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours & !theirs)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        if self.words.spilled() { self.words.capacity() * size_of::<u64>() } else { 0 }
    }
}

impl fmt::Display for Elements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("{")?;
        write_list(f, self.indices())?;
        f.write_str("}")
    }
}

impl fmt::Debug for Elements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Elements({self})")
    }
}

impl FromStr for Elements {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = Text::position(text, "the indices of the remaining elements, as in {0,2,5}");
        let indices: Vec<usize> = text.list()?;
        match indices.iter().find(|&&index| index >= MOST_ELEMENTS) {
            Some(index) => Err(text.reject(format_args!("{index} is too large for any poset"))),
            None => Ok(Self::of(indices)),
        }
    }
}

serde_as_text!(Elements);
