//! Playing from a table.

use super::coding::{Cell, Coding, Entry, Question};
use super::{Contents, Table};
use crate::error::{Error, abridged};
use crate::game::{Game, NamedMoves};
use crate::space::Space;
use crate::values::{Nimber, Outcome, Rating, Verdict};

impl Contents {
    /// The outcome, with a distance that winning play lowers: the level, or else the place.
    fn verdict(&self, index: usize) -> Option<Verdict> {
        let cell = self.cell(index);
        Some(Verdict::new(cell.outcome()?, cell.level().unwrap_or(self.place(index) as u64)))
    }
}

/// The rating of a move to a position with this cell, as far as `question` tells.
pub(super) fn rating(cell: Cell, question: Question) -> Option<Rating<()>> {
    let value = (question == Question::Values).then_some(Nimber::new(cell.code));
    let remoteness = cell.level().filter(|_| question == Question::Remoteness);
    Some(Rating { value, remoteness, ..Rating::leaving(cell.outcome()?) })
}

fn not_covered(state: &impl std::fmt::Debug) -> Error {
    let state = abridged(format_args!("{state:?}"));
    Error::InvalidPosition(format!("the table does not settle {state}; tabulate a larger space"))
}

/// # Playing
///
/// Each of these takes the game that the table was made from. A position that it needs and the
/// table does not settle gives [`Error::InvalidPosition`].
impl<S: Space, E: Entry> Table<S, E> {
    /// Every successor that wins, each once.
    pub fn winning_successors<G: Game<State = S::State>>(
        &self,
        game: &G,
        state: &S::State,
    ) -> Result<Vec<S::State>, Error> {
        let mut winning = Vec::new();
        for next in game.successors(state) {
            if self.rate(game, &next)?.outcome.is_win() {
                winning.push(next);
            }
        }
        Ok(distinct::<G>(winning.into_iter()).collect())
    }

    /// A win if there is one, else a draw, else a loss. `None` with no move.
    ///
    /// While play stays in the space, these moves end a won game, even through cycles. Only a table
    /// of values, whose search can pass over a cycle, may fail to. From a table of remoteness they
    /// are the fastest win and the slowest loss.
    pub fn best_successor<G: Game<State = S::State>>(
        &self,
        game: &G,
        state: &S::State,
    ) -> Result<Option<S::State>, Error> {
        self.best(game, state, game.successors(state).map(|next| Ok((next.clone(), next))))
    }

    /// Every successor, once, with its outcome and whatever else the table holds.
    pub fn rate_successors<G: Game<State = S::State>>(
        &self,
        game: &G,
        state: &S::State,
    ) -> Result<Vec<Rating<S::State>>, Error> {
        distinct::<G>(game.successors(state))
            .map(|next| Ok(self.rate(game, &next)?.of(next)))
            .collect()
    }

    /// Every move that wins.
    pub fn winning_moves<G: NamedMoves<State = S::State>>(
        &self,
        game: &G,
        state: &S::State,
    ) -> Result<Vec<G::Move>, Error> {
        let ratings = self.rate_moves(game, state)?.into_iter();
        Ok(ratings.filter(|rated| rated.outcome.is_win()).map(|rated| rated.choice).collect())
    }

    /// The move to the [`best_successor`](Self::best_successor).
    pub fn best_move<G: NamedMoves<State = S::State>>(
        &self,
        game: &G,
        state: &S::State,
    ) -> Result<Option<G::Move>, Error> {
        let follow = |chosen| Ok((game.apply_listed(state, &chosen)?, chosen));
        self.best(game, state, game.moves(state).map(follow))
    }

    /// Every move, with its outcome and whatever else the table holds.
    pub fn rate_moves<G: NamedMoves<State = S::State>>(
        &self,
        game: &G,
        state: &S::State,
    ) -> Result<Vec<Rating<G::Move>>, Error> {
        let rate = |chosen| Ok(self.rate(game, &game.apply_listed(state, &chosen)?)?.of(chosen));
        game.moves(state).map(rate).collect()
    }

    #[inline]
    fn locate<G: Game<State = S::State>>(&self, game: &G, state: &G::State) -> Option<usize> {
        self.index_of(state).or_else(|| self.index_of(&game.canonical(state.clone())))
    }

    #[inline]
    fn rate<G: Game<State = S::State>>(
        &self,
        game: &G,
        next: &G::State,
    ) -> Result<Rating<()>, Error> {
        let cell = self.locate(game, next).map(|index| self.contents.cell(index));
        cell.and_then(|cell| rating(cell, E::QUESTION)).ok_or_else(|| not_covered(next))
    }

    fn best<G: Game<State = S::State>, Choice>(
        &self,
        game: &G,
        state: &G::State,
        choices: impl Iterator<Item = Result<(G::State, Choice), Error>>,
    ) -> Result<Option<Choice>, Error> {
        let verdict = |state: &G::State| self.contents.verdict(self.locate(game, state)?);
        let (mut best, mut unsettled) = (None::<(Verdict, Choice)>, None);
        for choice in choices {
            let (next, choice) = choice?;
            match verdict(&next).map(Verdict::before_move) {
                Some(found)
                    if best.as_ref().is_some_and(|best| best.0.merit() >= found.merit()) => {}
                Some(found) => best = Some((found, choice)),
                None => unsettled = Some(next),
            }
        }
        // A successor that is not settled does no harm, if another does all that can be done.
        let (own, found) = (verdict(state), best.as_ref().map(|best| best.0));
        // Where positions can repeat, a win must also be nearer.
        let must_near =
            self.contents.coding == Coding::Levels && own.is_some_and(|own| own.outcome().is_win());
        let suffices = found.is_some_and(|found| match E::QUESTION {
            Question::Remoteness => own == Some(found),
            _ if must_near => own.is_some_and(|own| found.merit() >= own.merit()),
            _ => found.outcome() == own.map_or(Outcome::Win, Verdict::outcome),
        });
        match unsettled {
            Some(next) if !suffices => Err(not_covered(&next)),
            _ => Ok(best.map(|(_, choice)| choice)),
        }
    }
}

fn distinct<G: Game>(states: impl Iterator<Item = G::State>) -> impl Iterator<Item = G::State> {
    let mut seen = foldhash::HashSet::default();
    states.filter(move |state| seen.insert(state.clone()))
}
