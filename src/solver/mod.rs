//! The shared solver. It names no concrete game.

mod check;
mod handful;
mod memo;
mod methods;
mod misere;
mod parts;
mod queries;
mod question;
mod retrograde;
mod rules;
mod search;
mod strategy;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub use check::{Counterexample, Hook, HookFault};
use methods::{Query, Tables};
use rules::Rules;

use crate::control::{CancelToken, Job, Ledger, Limits, Stats};
use crate::error::Error;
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
    limits: Limits,
    ledger: Arc<Ledger>,
    /// Made by the first query.
    tables: Option<Tables<G::State>>,
    /// Whether the last query was stopped, by an error or by a panic in the game's code.
    stopped: bool,
    /// The job that the next query is part of.
    outer_job: Option<Job>,
    stats: Stats,
}

/// # Settings
impl<G: Game> Solver<G> {
    /// A solver for normal play, with the game's hooks on and the default [`Limits`].
    pub fn new(game: G) -> Self {
        Self {
            game,
            play: Play::Normal,
            shortcuts: true,
            limits: Limits::default(),
            ledger: Arc::default(),
            tables: None,
            stopped: false,
            outer_job: None,
            stats: Stats::default(),
        }
    }

    /// Sets the convention. A change makes the solver forget what it knew.
    #[must_use]
    pub fn play(self, play: Play) -> Self {
        Self { play, tables: self.tables.filter(|_| play == self.play), ..self }
    }

    /// With `false`, answers come from [`Game::successors`] alone and no hook is trusted.
    /// A change makes the solver forget what it knew.
    #[must_use]
    pub fn shortcuts(self, shortcuts: bool) -> Self {
        Self { shortcuts, tables: self.tables.filter(|_| shortcuts == self.shortcuts), ..self }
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
    /// sum or for a tighter encoding: `self.inner.within(job).grundy(&packed)`.
    pub fn within(&mut self, job: &Job) -> &mut Self {
        if !Arc::ptr_eq(&self.ledger, job.ledger()) {
            self.tables = None;
            self.ledger = Arc::clone(job.ledger());
        }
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

    /// Runs a query that may be repeated, with the memory of earlier queries freed.
    fn ask<T>(
        &mut self,
        mut question: impl FnMut(&mut Query<'_, G>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let nested = self.outer_job.is_some();
        self.run(|query| if nested { question(query) } else { query.with_retry(question) })
    }

    /// Runs work that needs the game and the limits, but none of the solver's facts.
    fn with_job<T>(
        &mut self,
        mut work: impl FnMut(&G, bool, &Job) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.ask(|query| work(query.rules.game, query.rules.shortcuts, query.job))
    }

    fn run<T>(
        &mut self,
        question: impl FnOnce(&mut Query<'_, G>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let job =
            self.outer_job.take().unwrap_or_else(|| Job::on_ledger(&self.limits, &self.ledger));
        let rules = Rules { game: &self.game, play: self.play, shortcuts: self.shortcuts };
        let tables = self.tables.get_or_insert_with(|| Tables::new(rules, &job));
        if std::mem::replace(&mut self.stopped, true) {
            tables.drop_unfinished(&job);
        }
        let answer = job.check().and_then(|()| question(&mut Query { rules, tables, job: &job }));
        self.stopped = answer.is_err();
        self.stats = job.stats();
        answer
    }
}

impl<G: Game> Query<'_, G> {
    /// Asks again with empty tables, if it was their old contents that left too little memory.
    fn with_retry<T>(
        &mut self,
        mut question: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let inherited = self.job.ledger().held();
        match question(self) {
            Err(Error::MemoryLimit { limit, needed, .. })
                if needed.saturating_sub(inherited) <= limit =>
            {
                *self.tables = Tables::new(self.rules, self.job);
                question(self)
            }
            answer => answer,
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
            .field("limits", &self.limits)
            .field("stats", &self.stats)
            .finish_non_exhaustive()
    }
}
