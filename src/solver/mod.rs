//! The shared solver. It names no concrete game.

mod choice;
pub(crate) mod facts;
mod naming;
mod proving;
pub(crate) mod query;
mod questions;
mod reachable;
mod route;
mod saving;
mod search;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use query::Query;
use query::Workspace;
use saving::Checkpoint;
pub use saving::{FactReader, FactWriter};

use crate::control::{CancelToken, Job, Ledger, Limits, Stats};
use crate::game::Game;
use crate::values::Play;

/// Answers questions about one game, and remembers what it learns between them.
///
/// ```
/// use impartial::{Chomp, Outcome, Solver};
/// use std::time::Duration;
///
/// let mut solver = Solver::new(Chomp).time_limit(Duration::from_secs(60));
/// let board = "3x5".parse()?;
/// assert_eq!(solver.outcome(&board)?, Outcome::Win);
/// assert_eq!(solver.grundy(&board)?.get(), 11);
/// assert_eq!(solver.winning_successors(&board)?, ["5,5,3".parse()?]);
/// # Ok::<(), impartial::Error>(())
/// ```
///
/// A query that is stopped returns an error, and the solver stays good for the next one. When
/// memory runs short, it forgets what earlier queries left and tries once more.
pub struct Solver<G: Game> {
    game: G,
    play: Play,
    shortcuts: bool,
    nearest_first: bool,
    limits: Limits,
    own_ledger: Arc<Ledger>,
    /// Where `workspace` is counted: here, or with the solver that this one works within.
    ledger: Arc<Ledger>,
    /// Made by the first query.
    workspace: Option<Workspace<G::State>>,
    /// Whether the last query was stopped, by an error or by a panic in the game's code.
    stopped: bool,
    /// The job that the next query is part of.
    outer_job: Option<Job>,
    checkpoint: Option<Checkpoint<G>>,
    stats: Stats,
}

/// # Settings
impl<G: Game> Solver<G> {
    /// A solver for normal play, with the game's hooks on and the default [`Limits`].
    pub fn new(game: G) -> Self {
        let own_ledger = Arc::default();
        Self {
            game,
            play: Play::Normal,
            shortcuts: true,
            nearest_first: false,
            limits: Limits::default(),
            ledger: Arc::clone(&own_ledger),
            own_ledger,
            workspace: None,
            stopped: false,
            outer_job: None,
            checkpoint: None,
            stats: Stats::default(),
        }
    }

    /// Sets the convention. A change makes the solver forget what it knew.
    #[must_use]
    pub fn play(self, play: Play) -> Self {
        Self { play, workspace: self.workspace.filter(|_| play == self.play), ..self }
    }

    /// With `false`, answers come from [`Game::successors`] alone and no hook is trusted.
    /// A change makes the solver forget what it knew.
    #[must_use]
    pub fn shortcuts(self, shortcuts: bool) -> Self {
        Self {
            shortcuts,
            workspace: self.workspace.filter(|_| shortcuts == self.shortcuts),
            ..self
        }
    }

    /// With `true`, outcomes, remoteness and moves are found by exploring the nearest positions
    /// first, with no engine and no parts. Use it when play never runs out of positions.
    ///
    /// Those queries then answer whenever a finite proof exists and fits in memory.
    ///
    /// ```
    /// use impartial::Solver;
    /// use impartial::games::FnGame;
    ///
    /// // Epstein's game: add or take the largest square that fits.
    /// let epstein = FnGame::new(|&n: &u64| {
    ///     let square = n.isqrt().pow(2);
    ///     [n + square, n - square].into_iter().filter(move |_| n > 0)
    /// });
    /// assert_eq!(Solver::new(epstein).nearest_first(true).remoteness(&11)?, Some(3));
    /// # Ok::<(), impartial::Error>(())
    /// ```
    #[must_use]
    pub fn nearest_first(self, nearest_first: bool) -> Self {
        Self { nearest_first, ..self }
    }

    /// Changes the limits of a solver that is in use. It keeps what it knows.
    ///
    /// ```
    /// # use impartial::{Chomp, Solver};
    /// let mut solver = Solver::new(Chomp);
    /// solver.change_limits(|limits| limits.memory_limit(1 << 10));
    /// assert!(solver.grundy(&"9x9".parse()?).is_err());
    /// # Ok::<(), impartial::Error>(())
    /// ```
    pub fn change_limits(&mut self, change: impl FnOnce(Limits) -> Limits) {
        self.limits = change(self.limits.clone());
    }

    /// Replaces all the limits at once.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The most bytes to hold at once. The default is 4 GiB.
    ///
    /// States that own heap memory must report it through [`Game::heap_bytes`].
    #[must_use]
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { limits: self.limits.memory_limit(bytes), ..self }
    }

    /// With `true`, a search that fills the memory forgets its cheapest facts and goes on.
    ///
    /// See [`Limits::forget_when_full`].
    #[must_use]
    pub fn forget_when_full(self, forget: bool) -> Self {
        Self { limits: self.limits.forget_when_full(forget), ..self }
    }

    /// The longest that one query may take. The default is no limit.
    #[must_use]
    pub fn time_limit(self, time: Duration) -> Self {
        Self { limits: self.limits.time_limit(time), ..self }
    }

    /// The most threads that a large job may use. The default, 0, is one for each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { limits: self.limits.threads(threads), ..self }
    }

    /// Stops queries while `token` is cancelled.
    #[must_use]
    pub fn cancel_token(self, token: CancelToken) -> Self {
        Self { limits: self.limits.cancel_token(token), ..self }
    }

    /// Calls `report` about ten times a second during a query, from any of its threads.
    #[must_use]
    pub fn on_progress(self, report: impl FnMut(&Stats) + Send + 'static) -> Self {
        Self { limits: self.limits.on_progress(report), ..self }
    }

    /// Makes the next query part of `job`, under that job's limits and in its statistics.
    ///
    /// This lets an [`Engine`](crate::Engine) hand work to a solver of its own, for a part of a
    /// sum or for a tighter encoding: `self.inner.within(job).grundy(&packed)`. A later
    /// query without `within` starts afresh, under this solver's own limits.
    pub fn within(&mut self, job: &Job) -> &mut Self {
        self.use_ledger(job.ledger());
        self.outer_job = Some(job.clone());
        self
    }

    /// The game being solved.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Figures for the latest query, whether it finished or not.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// What a solver holds is counted in one place, so it forgets all when that changes.
    fn use_ledger(&mut self, ledger: &Arc<Ledger>) {
        if !Arc::ptr_eq(&self.ledger, ledger) {
            (self.workspace, self.ledger) = (None, Arc::clone(ledger));
        }
    }
}

impl<G: Game + Default> Default for Solver<G> {
    fn default() -> Self {
        Self::new(G::default())
    }
}

impl<G: Game> fmt::Debug for Solver<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("play", &self.play)
            .field("shortcuts", &self.shortcuts)
            .field("nearest_first", &self.nearest_first)
            .field("limits", &self.limits)
            .field("stats", &self.stats)
            .finish_non_exhaustive()
    }
}
