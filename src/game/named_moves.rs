//! Moves as values of their own.

use std::fmt::Debug;

use super::Game;
use crate::error::Error;

/// Names for a game's moves, so that answers are moves rather than positions.
///
/// ```
/// use impartial::{Chomp, NamedMoves};
/// use impartial::games::chomp::Bite;
///
/// let board = Chomp.apply(&"3x8".parse()?, &Bite { row: 2, column: 6 })?;
/// assert_eq!(board.to_string(), "8,5,5");
/// assert!(Chomp.apply(&board, &Bite { row: 3, column: 8 }).is_err());
/// # Ok::<(), impartial::Error>(())
/// ```
pub trait NamedMoves: Game {
    /// The name of a move.
    type Move: Clone + Debug;

    /// Every legal move, once. Together they lead to exactly the [`successors`](Game::successors).
    fn moves(&self, state: &Self::State) -> impl Iterator<Item = Self::Move>;

    /// Plays a move, or returns [`Error::IllegalMove`].
    fn apply(&self, state: &Self::State, chosen: &Self::Move) -> Result<Self::State, Error>;

    /// Moves of `from` that include all those that lead to its successor `to`.
    ///
    /// The default is every move. Narrow it if a position can have too many to try.
    fn moves_toward(
        &self,
        from: &Self::State,
        _to: &Self::State,
    ) -> impl Iterator<Item = Self::Move> {
        self.moves(from)
    }
}
