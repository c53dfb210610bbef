//! Moves as values of their own.

use std::fmt::Debug;
use std::iter::Empty;

use super::Game;
use crate::error::Error;
use crate::values::Play;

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

    /// [`apply`](Self::apply) for a move that the game itself has listed.
    ///
    /// Write it only if telling whether a move is legal takes a look at all the others.
    fn apply_listed(&self, state: &Self::State, chosen: &Self::Move) -> Result<Self::State, Error> {
        self.apply(state, chosen)
    }

    /// The successors that the moves lead to. Return it from [`Game::successors`], and the rules
    /// stand only in `moves` and `apply`.
    ///
    /// # Panics
    ///
    /// If `apply` refuses a move that `moves` lists.
    fn successors_by_moves(&self, state: &Self::State) -> impl Iterator<Item = Self::State> {
        self.moves(state).map(|chosen| {
            self.apply_listed(state, &chosen)
                .expect("`apply` must take each move that `moves` lists")
        })
    }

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

    /// Every winning move, where a theorem lists them, in the order of [`moves`](Self::moves).
    ///
    /// It spares making their successors, which matters if those are large.
    fn known_winning_moves(
        &self,
        _state: &Self::State,
        _play: Play,
    ) -> Option<impl Iterator<Item = Self::Move>> {
        None::<Empty<_>>
    }

    /// For a sum: each summand as a position of its own, with the way to turn a move there into
    /// the same move of `state`.
    ///
    /// With this, listing the winning moves of a long sum takes linear time. Under misère play or
    /// with cycles, that is the time for each move of each distinct summand.
    #[expect(clippy::type_complexity, reason = "an alias cannot hold `impl Trait`")]
    fn summands(
        &self,
        _state: &Self::State,
    ) -> Option<impl Iterator<Item = (Self::State, impl Fn(Self::Move) -> Self::Move)>> {
        None::<Empty<(_, fn(Self::Move) -> Self::Move)>>
    }
}
