//! Whole tables of any game: solved at the speed of an array program, then read, played and saved.
//!
//! [`Solver::tabulate`](crate::Solver::tabulate) starts one, over a [`Space`].

mod backwards;
mod build;
mod cells;
mod check;
mod coding;
mod file;
mod forward;
mod frontier;
mod layout;
mod partial;
mod play;
mod recurrence;
mod retrograde;
mod sieve;
mod tabulation;

use std::fmt;
use std::marker::PhantomData;

use cells::Cells;
pub use coding::Entry;
use coding::{Cell, Coding};
pub use tabulation::Tabulation;

use crate::space::Space;
use crate::values::{Outcome, Play};

/// One answer for each position of a space. It needs no solver, and threads can share it.
///
/// ```
/// use impartial::games::FnGame;
/// use impartial::{Outcome, Solver};
///
/// let game = FnGame::new(|&n: &u32| (1..=n.isqrt()).map(move |root| n - root * root));
/// let table = Solver::new(&game).tabulate(0..=1000).outcomes()?;
/// assert_eq!(table.get(&34), Some(Outcome::Loss));
/// assert!(table.losses().take(5).eq([0, 2, 5, 7, 10]));
/// assert_eq!(table.best_successor(&game, &35)?, Some(10));
/// # Ok::<(), impartial::Error>(())
/// ```
pub struct Table<S, E> {
    space: S,
    contents: Contents,
    entry: PhantomData<E>,
}

struct Contents {
    cells: Cells,
    coding: Coding,
    /// Whether the first cell is that of the last position.
    reversed: bool,
    play: Play,
}

impl Contents {
    /// The cell of a position, or the position of a cell.
    #[inline]
    fn place(&self, index: usize) -> usize {
        if self.reversed { self.cells.len() - 1 - index } else { index }
    }

    #[inline]
    fn cell(&self, index: usize) -> Cell {
        Cell {
            code: self.cells.view().get(self.place(index)),
            coding: self.coding,
            play: self.play,
        }
    }
}

impl<S: Space, E: Entry> Table<S, E> {
    /// The entry of `state`, or `None` if it is outside the space.
    #[inline]
    pub fn get(&self, state: &S::State) -> Option<E> {
        self.index_of(state).map(|index| E::decode(self.contents.cell(index)))
    }

    /// Who wins `state`, whatever the entries are. `None` if it is outside the space, or unknown.
    #[inline]
    pub fn outcome(&self, state: &S::State) -> Option<Outcome> {
        self.contents.cell(self.index_of(state)?).outcome()
    }

    /// Every position with its entry, in the order of the space.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (S::State, E)> + ExactSizeIterator {
        (0..self.len())
            .map(|index| (self.space.state_at(index), E::decode(self.contents.cell(index))))
    }

    /// The P-positions, in the order of the space.
    #[doc(alias = "p_positions")]
    pub fn losses(&self) -> impl Iterator<Item = S::State> {
        let Contents { cells, coding, reversed, .. } = &self.contents;
        let (in_bits, len) = (*coding == Coding::Wins && !reversed, self.len());
        // Losses are rare, so take them a word at a time.
        let words = (0..len).step_by(64).flat_map(move |start| {
            let count = (len - start).min(64);
            let is_loss =
                |at: usize| self.contents.cell(start + at).outcome() == Some(Outcome::Loss);
            let mut lost = match in_bits {
                true => !cells.word(start / 64) & u64::MAX >> (64 - count),
                false => (0..count).fold(0, |lost, at| lost | u64::from(is_loss(at)) << at),
            };
            std::iter::from_fn(move || {
                let lowest = (lost != 0).then(|| lost.trailing_zeros())?;
                lost &= lost - 1;
                Some(start + lowest as usize)
            })
        });
        words.map(|index| self.space.state_at(index))
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.contents.cells.len()
    }

    /// Whether there is no position.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The bytes that the entries take, in memory and in a file.
    pub fn bytes(&self) -> usize {
        self.contents.cells.bytes()
    }

    /// The space that it covers.
    pub fn space(&self) -> &S {
        &self.space
    }

    #[inline]
    fn index_of(&self, state: &S::State) -> Option<usize> {
        self.space.index_of(state).filter(|&index| index < self.len())
    }
}

impl<S, E: Entry> fmt::Debug for Table<S, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Contents { cells, play, .. } = &self.contents;
        write!(f, "Table({:?} of {} positions, {play:?})", E::QUESTION, cells.len())
    }
}
