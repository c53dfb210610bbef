//! Games on heaps of stones: Nim, subtraction games, octal games and Grundy's game.

mod breaking;
mod grundys_game;
mod nim;
mod octal;
mod sequence;
mod sparse_space;
mod subtraction;

use std::fmt;
use std::str::FromStr;

pub use breaking::Replace;
pub use grundys_game::GrundysGame;
pub use nim::{Nim, Take};
pub use octal::Octal;
pub use sequence::Period;
use smallvec::SmallVec;
pub use subtraction::Subtraction;

use crate::error::Error;
use crate::games::support::text::{Text, serde_as_text, write_list};

/// Heaps side by side. Moves name a heap by its index, from 0. As text: `3,4,5`, or `[]` for none.
///
/// ```
/// use impartial::games::heaps::Heaps;
///
/// assert_eq!("3 4 5".parse(), Ok(Heaps::new([3, 4, 5])));
/// assert_eq!(Heaps::from(7).sizes(), [7]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Heaps(SmallVec<[u64; 4]>);

impl Heaps {
    /// Heaps of these sizes. Any list is a position.
    pub fn new(sizes: impl IntoIterator<Item = u64>) -> Self {
        Self(sizes.into_iter().collect())
    }

    /// The stones in each heap.
    pub fn sizes(&self) -> &[u64] {
        &self.0
    }

    fn size_of_heap(&self, heap: usize) -> Result<u64, Error> {
        self.0.get(heap).copied().ok_or_else(|| {
            Error::IllegalMove(format!(
                "there is no heap {heap} among {}; heaps count from 0",
                self.0.len()
            ))
        })
    }

    fn sorted(mut self) -> Self {
        self.0.retain(|size| *size > 0);
        self.0.sort_unstable();
        self
    }

    fn stones(&self) -> u64 {
        self.0.iter().fold(0, |sum, &size| sum.saturating_add(size))
    }

    fn heap_bytes(&self) -> usize {
        if self.0.spilled() { self.0.capacity() * size_of::<u64>() } else { 0 }
    }
}

impl From<u64> for Heaps {
    fn from(size: u64) -> Self {
        Self::new([size])
    }
}

impl fmt::Display for Heaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() { f.write_str("[]") } else { write_list(f, &self.0) }
    }
}

impl FromStr for Heaps {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Text::position(text, "the stones in each heap, as in 3,4,5").list().map(Self::new)
    }
}

serde_as_text!(Heaps);
