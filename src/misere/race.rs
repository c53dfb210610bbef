//! An engine in which a quotient and the search take turns, since either may be far the faster.

use std::sync::Arc;
use std::time::Duration;

use crate::control::Job;
use crate::error::Error;
use crate::game::{Engine, Game};
use crate::solver::Solver;
use crate::values::{Nimber, Outcome, Play};

/// The search goes first, so a tiny query pays for no quotient.
const FIRST_TURN: Duration = Duration::from_micros(200);
/// A stopped search loses its open positions. Turns grow fast so that this costs little in all.
const GROWTH: u32 = 4;

/// A quotient that can be extended to the positions of `G`.
pub(crate) trait Theory<G: Game>: Send + Sync {
    /// Whether what was learnt for other positions is always on the way to the next.
    const CUMULATIVE: bool;

    /// Works until `state` is covered. What it has proved outlasts an error.
    fn cover(&mut self, game: &G, state: &G::State, job: &Job) -> Result<(), Error>;

    /// `None` if `state` is not covered.
    fn outcome(&self, game: &G, state: &G::State) -> Option<Outcome>;

    /// Up to `at_most` distinct winning successors. `None` if `state` is not covered.
    fn winning_successors(
        &self,
        game: &G,
        state: &G::State,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<G::State>>, Error>;
}

/// Answers outcomes and winning moves under misère play. Values do not follow from a quotient.
pub(crate) struct Race<G: Game + Send, T> {
    game: Arc<G>,
    search: Option<Search<G>>,
    theory: Option<T>,
    new_theory: Box<NewTheory<T>>,
}

type NewTheory<T> = dyn Fn(&Job) -> Result<T, Error> + Send + Sync;

type Search<G> = Solver<WithoutEngine<G>>;

fn is_out_of_room(error: &Error) -> bool {
    matches!(error, Error::MemoryLimit { .. } | Error::TooLarge(_))
}

impl<G: Game + Send, T: Theory<G>> Race<G, T> {
    pub(crate) fn new(
        game: G,
        new_theory: impl Fn(&Job) -> Result<T, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { game: Arc::new(game), search: None, theory: None, new_theory: Box::new(new_theory) }
    }

    fn search(&mut self, job: &Job) -> &mut Search<G> {
        let fresh = || Solver::new(WithoutEngine(Arc::clone(&self.game))).play(Play::Misere);
        self.search.get_or_insert_with(fresh).within(job)
    }

    fn cover(&mut self, state: &G::State, job: &Job) -> Result<(), Error> {
        let theory = match &mut self.theory {
            Some(theory) => theory,
            none => none.insert((self.new_theory)(job)?),
        };
        theory.cover(&self.game, state, job)
    }

    fn answer<A>(
        &mut self,
        state: &G::State,
        job: &Job,
        by_theory: impl Fn(&T, &G) -> Result<Option<A>, Error>,
        by_search: impl Fn(&mut Search<G>) -> Result<A, Error>,
    ) -> Result<Option<A>, Error> {
        let recall =
            |race: &Self| race.theory.as_ref().map_or(Ok(None), |t| by_theory(t, &race.game));
        if let Some(answer) = recall(self)? {
            return Ok(Some(answer));
        }
        let inherited = self.search.is_some();
        let mut turn = FIRST_TURN;
        loop {
            match job.attempt(turn, |job| by_search(self.search(job))) {
                Ok(None) => {}
                Err(error) if is_out_of_room(&error) => break,
                ended => return ended,
            }
            if turn == FIRST_TURN && !T::CUMULATIVE {
                // Two finite quotients may be infinite together.
                self.theory = None;
            }
            match job.attempt(turn / 2, |job| self.cover(state, job)) {
                Ok(None) => turn = turn.saturating_mul(GROWTH),
                Ok(Some(())) => return recall(self),
                Err(error @ (Error::TimeLimit { .. } | Error::Cancelled)) => return Err(error),
                // No room, a cycle, or rules that no quotient fits.
                Err(_) => break,
            }
        }

        // Each in turn gets all the memory.
        self.theory = None;
        let mut searched = by_search(self.search(job));
        if inherited && searched.as_ref().is_err_and(is_out_of_room) {
            self.search = None;
            searched = by_search(self.search(job));
        }
        let refusal = match searched {
            Err(error) if is_out_of_room(&error) => error,
            ended => return ended.map(Some),
        };
        self.search = None;
        match self.cover(state, job) {
            Ok(()) => recall(self),
            Err(Error::Cycle { .. } | Error::InvalidRules(_)) => Err(refusal),
            Err(error) => Err(error),
        }
    }
}

impl<G: Game + Send, T: Theory<G>> Engine<G::State> for Race<G, T> {
    fn outcome(&mut self, state: &G::State, job: &Job) -> Result<Option<Outcome>, Error> {
        let by_theory = |theory: &T, game: &G| Ok(theory.outcome(game, state));
        self.answer(state, job, by_theory, |search| search.outcome(state))
    }

    fn successors_with_grundy(
        &mut self,
        state: &G::State,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<G::State>>, Error> {
        if value != Nimber::ZERO {
            return Ok(None);
        }
        let by_theory = |theory: &T, game: &G| theory.winning_successors(game, state, at_most, job);
        self.answer(state, job, by_theory, |search| {
            search.successors_with_grundy(state, value, at_most)
        })
    }
}

/// A game with just the hooks that the misère search uses.
struct WithoutEngine<G>(Arc<G>);

impl<G: Game + Send> Game for WithoutEngine<G> {
    type State = G::State;

    fn successors(&self, state: &G::State) -> impl Iterator<Item = G::State> {
        self.0.successors(state)
    }

    fn heap_bytes(&self, state: &G::State) -> usize {
        self.0.heap_bytes(state)
    }

    fn canonical(&self, state: G::State) -> G::State {
        self.0.canonical(state)
    }

    fn size(&self, state: &G::State) -> u64 {
        self.0.size(state)
    }
}
