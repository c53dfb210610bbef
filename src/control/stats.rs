//! What a computation reports about itself.

use std::time::Duration;

/// How an answer was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Method {
    /// One of the game's `known_` hooks.
    ClosedForm,
    /// The game's own [`Engine`](crate::Engine).
    Engine,
    /// The shared memoized search, with or without parts.
    Search,
    /// Retrograde analysis, because positions can repeat.
    Retrograde,
    /// A whole [table](crate::table).
    Table,
}

/// Figures for one query, while it runs or after it.
///
/// ```
/// use impartial::{Chomp, Method, Solver};
///
/// let mut solver = Solver::new(Chomp);
/// solver.winning_moves(&"8x10".parse()?)?;
/// assert_eq!(solver.stats().method, Some(Method::Engine));
/// assert_eq!(solver.stats().positions, 43_758);
/// # Ok::<(), impartial::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Stats {
    /// The positions this query has worked on. Those remembered from earlier do not count.
    pub positions: u64,
    /// What `positions` will be at the end of the present stage, if the method can tell.
    pub expected_positions: Option<u64>,
    /// The bytes held now, including what earlier queries left.
    pub memory: usize,
    /// The most bytes held at once during this query.
    pub peak_memory: usize,
    /// The time since the query began.
    pub elapsed: Duration,
    /// The method that answered; of several, the one listed last in [`Method`].
    pub method: Option<Method>,
}
