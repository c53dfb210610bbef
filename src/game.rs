//! The traits that describe a game.

use std::fmt::Debug;
use std::hash::Hash;
use std::iter::Empty;
use std::sync::Arc;

use crate::{Error, Job, Nimber, Outcome, Play};

/// The rules of an impartial game: both players have the same moves.
///
/// Only [`State`](Self::State) and [`successors`](Self::successors) are required.
///
/// ```
/// use impartial::{Game, Outcome, solve};
///
/// /// Take one, two or three stones.
/// #[derive(Default)]
/// struct TakeAway;
///
/// impl Game for TakeAway {
///     type State = u32;
///
///     fn successors(&self, &stones: &u32) -> impl Iterator<Item = u32> {
///         (1..=3).filter_map(move |taken| stones.checked_sub(taken))
///     }
/// }
///
/// assert_eq!(solve::<TakeAway>(20)?, Outcome::Loss);
/// # Ok::<(), impartial::Error>(())
/// ```
///
/// The other methods are hooks that save work. The solver trusts them, so test yours with
/// [`Solver::check_hooks`](crate::Solver::check_hooks).
pub trait Game: Sync {
    /// A position. Whose turn it is makes no difference, so leave that out.
    type State: Clone + Eq + Hash + Debug + Send + Sync;

    /// Set this if the `known_` hooks and the [`engine`](Self::engine) look at the [`Play`] they
    /// are given. Otherwise they are asked about normal play only.
    const KNOWS_MISERE: bool = false;

    /// The positions one move away, in any order and with repeats allowed.
    ///
    /// The search tries them in this order, so likely losses and small positions go best first.
    fn successors(&self, state: &Self::State) -> impl Iterator<Item = Self::State>;

    /// The bytes that `state` owns on the heap, such as `capacity * size_of::<T>()` for a `Vec<T>`.
    ///
    /// The memory limit needs this to hold for such states. The solver adds the allocator's
    /// overhead for one allocation; add 16 bytes for each further one.
    fn heap_bytes(&self, _state: &Self::State) -> usize {
        0
    }

    /// One representative for all positions that are the same game, such as mirror images.
    ///
    /// It is used under both conventions and for remoteness, so the two positions must have
    /// matching moves all the way down. An equal Grundy value is not enough.
    fn canonical(&self, state: Self::State) -> Self::State {
        state
    }

    /// The independent parts of a position, whose values nim-sum to its own. Normal play only.
    ///
    /// `None` leaves the position whole. Parts of value zero may be left out, and a part may be
    /// swapped for a simpler one of the same value.
    fn parts(&self, _state: &Self::State) -> Option<impl Iterator<Item = Self::State>> {
        None::<Empty<_>>
    }

    /// Roughly how hard `state` is, such as its number of pieces. Small parts are tried first.
    ///
    /// It orders work and never changes an outcome or a value.
    fn size(&self, _state: &Self::State) -> u64 {
        0
    }

    /// A lower bound on the canonical positions that play from `state` can reach.
    ///
    /// Remoteness visits them all. With this it refuses at once when they cannot fit in memory.
    fn reachable_at_least(&self, _state: &Self::State) -> u64 {
        0
    }

    /// The outcome, where a theorem gives it.
    fn known_outcome(&self, _state: &Self::State, _play: Play) -> Option<Outcome> {
        None
    }

    /// The Grundy value, where a theorem gives it. It settles the outcome too.
    fn known_grundy(&self, _state: &Self::State, _play: Play) -> Option<Nimber> {
        None
    }

    /// Every successor of Grundy value `value`, where a theorem lists them.
    ///
    /// Value zero asks for the winning moves; a sum asks for other values too. Keep the list lazy
    /// and give it a `size_hint`, so that one too long for memory is refused at once.
    fn known_successors(
        &self,
        _state: &Self::State,
        _value: Nimber,
        _play: Play,
    ) -> Option<impl Iterator<Item = Self::State>> {
        None::<Empty<_>>
    }

    /// A bulk method of the game's own, tried after the closed forms and before the shared search.
    ///
    /// A solver makes one and keeps it between queries.
    fn engine(&self, _play: Play) -> Option<Box<dyn Engine<Self::State>>> {
        None
    }
}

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

/// A game's own way to solve positions in bulk, such as a table or a sweep.
///
/// Each method may return `Ok(None)` to leave the question to the shared search. Use the [`Job`]
/// to stay within the caller's limits.
///
/// ```
/// use impartial::{Engine, Error, Job, Nimber, Outcome};
///
/// /// Subtract a square, solved by marking the wins above each loss.
/// struct Sieve;
///
/// impl Engine<usize> for Sieve {
///     fn outcome(&mut self, &heap: &usize, job: &Job) -> Result<Option<Outcome>, Error> {
///         let _memory = job.reserve(heap.saturating_add(1))?;
///         let mut won = vec![false; heap + 1];
///         for n in 0..heap {
///             job.check()?;
///             if !won[n] {
///                 (1..=(heap - n).isqrt()).for_each(|root| won[n + root * root] = true);
///             }
///         }
///         Ok(Some(Outcome::loss_if(!won[heap])))
///     }
/// }
/// ```
pub trait Engine<State>: Send + Sync {
    /// The Grundy value of `state`.
    fn grundy(&mut self, _state: &State, _job: &Job) -> Result<Option<Nimber>, Error> {
        Ok(None)
    }

    /// The outcome of `state`. The default reads it off the Grundy value.
    fn outcome(&mut self, state: &State, job: &Job) -> Result<Option<Outcome>, Error> {
        Ok(self.grundy(state, job)?.map(Nimber::outcome))
    }

    /// The distinct successors of Grundy value `value`; it may stop after `at_most` of them.
    ///
    /// By default the solver asks about each successor in turn. Return [`Error::Cycle`] to leave
    /// the question to it and have it choose a winning move that makes progress.
    fn successors_with_grundy(
        &mut self,
        _state: &State,
        _value: Nimber,
        _at_most: usize,
        _job: &Job,
    ) -> Result<Option<Vec<State>>, Error> {
        Ok(None)
    }
}

/// A pointer to a game is that game, hooks included.
macro_rules! forward_game {
    ($pointer:ty $(, $bound:path)?) => {
        impl<G: Game $(+ $bound)?> Game for $pointer {
            type State = G::State;
            const KNOWS_MISERE: bool = G::KNOWS_MISERE;

            fn successors(&self, state: &G::State) -> impl Iterator<Item = G::State> {
                G::successors(self, state)
            }
            fn heap_bytes(&self, state: &G::State) -> usize {
                G::heap_bytes(self, state)
            }
            fn canonical(&self, state: G::State) -> G::State {
                G::canonical(self, state)
            }
            fn parts(&self, state: &G::State) -> Option<impl Iterator<Item = G::State>> {
                G::parts(self, state)
            }
            fn size(&self, state: &G::State) -> u64 {
                G::size(self, state)
            }
            fn reachable_at_least(&self, state: &G::State) -> u64 {
                G::reachable_at_least(self, state)
            }
            fn known_outcome(&self, state: &G::State, play: Play) -> Option<Outcome> {
                G::known_outcome(self, state, play)
            }
            fn known_grundy(&self, state: &G::State, play: Play) -> Option<Nimber> {
                G::known_grundy(self, state, play)
            }
            fn known_successors(
                &self,
                state: &G::State,
                value: Nimber,
                play: Play,
            ) -> Option<impl Iterator<Item = G::State>> {
                G::known_successors(self, state, value, play)
            }
            fn engine(&self, play: Play) -> Option<Box<dyn Engine<G::State>>> {
                G::engine(self, play)
            }
        }

        impl<G: NamedMoves $(+ $bound)?> NamedMoves for $pointer {
            type Move = G::Move;

            fn moves(&self, state: &G::State) -> impl Iterator<Item = G::Move> {
                G::moves(self, state)
            }
            fn apply(&self, state: &G::State, chosen: &G::Move) -> Result<G::State, Error> {
                G::apply(self, state, chosen)
            }
            fn moves_toward(&self, from: &G::State, to: &G::State) -> impl Iterator<Item = G::Move> {
                G::moves_toward(self, from, to)
            }
        }
    };
}

forward_game!(&G);
forward_game!(Arc<G>, Send);
