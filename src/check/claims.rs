//! Holding a claim against the rules.

use std::fmt::{self, Debug, Display};

use crate::control::Pacer;
use crate::error::Error;
use crate::game::Game;
use crate::solver::Solver;
use crate::solver::query::Query;
use crate::values::{Nimber, Outcome};

/// The first position where a claim and the solver disagree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Counterexample<State, Answer> {
    /// The position.
    pub state: State,
    /// What the claim says.
    pub claimed: Answer,
    /// What the solver says.
    pub actual: Answer,
}

impl<State: Debug, Answer: Display> Display for Counterexample<State, Answer> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "at {:?} the claim is {} but the truth is {}",
            self.state, self.claimed, self.actual
        )
    }
}

/// # Checking claims
impl<G: Game> Solver<G> {
    /// The first of `positions` whose outcome `claim` gets wrong, or `None` if it agrees on all.
    ///
    /// ```
    /// use impartial::games::ferguson::Boxes;
    /// use impartial::{Ferguson, Outcome, Solver};
    ///
    /// let mut solver = Solver::new(Ferguson).shortcuts(false);
    /// let equal = |boxes: &Boxes| Outcome::loss_if(boxes.first() == boxes.second());
    /// let wrong = solver.check_outcome(Boxes::up_to(9, 9), equal)?.unwrap();
    /// assert_eq!((wrong.state, wrong.actual), (Boxes::new(1, 3)?, Outcome::Loss));
    /// # Ok::<(), impartial::Error>(())
    /// ```
    pub fn check_outcome(
        &mut self,
        positions: impl IntoIterator<Item = G::State>,
        claim: impl FnMut(&G::State) -> Outcome,
    ) -> Result<Option<Counterexample<G::State, Outcome>>, Error> {
        self.run(|query| query.refute(positions, claim, |query, state| query.outcome(state)))
    }

    /// The first of `positions` whose value `claim` gets wrong, or `None` if it agrees on all.
    pub fn check_grundy(
        &mut self,
        positions: impl IntoIterator<Item = G::State>,
        claim: impl FnMut(&G::State) -> Nimber,
    ) -> Result<Option<Counterexample<G::State, Nimber>>, Error> {
        self.run(|query| query.refute(positions, claim, |query, state| query.grundy(state)))
    }
}

impl<G: Game> Query<'_, G> {
    fn refute<Answer: PartialEq>(
        &mut self,
        positions: impl IntoIterator<Item = G::State>,
        mut claim: impl FnMut(&G::State) -> Answer,
        solve: impl Fn(&mut Query<'_, G>, &G::State) -> Result<Answer, Error>,
    ) -> Result<Option<Counterexample<G::State, Answer>>, Error> {
        let mut pacer = Pacer::new(self.job);
        for state in positions {
            pacer.step()?;
            let (claimed, actual) = (claim(&state), self.persist_at(&state, &solve)?);
            if claimed != actual {
                return Ok(Some(Counterexample { state, claimed, actual }));
            }
        }
        Ok(None)
    }
}
