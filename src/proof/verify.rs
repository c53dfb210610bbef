//! Checking a proof. This shares no code with the search.

use std::collections::HashSet;
use std::fmt::{self, Debug};
use std::hash::Hash;

use super::{Proof, Trust};
use crate::game::{Game, position_text};
use crate::values::Outcome;

/// Where a proof fails.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProofFault<State> {
    /// The position.
    pub state: State,
    /// What is not shown there.
    pub reason: &'static str,
    /// The position, as a user would type it.
    text: String,
}

impl<State> fmt::Display for ProofFault<State> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the proof fails at {}: {}", self.text, self.reason)
    }
}

impl<State: Debug> std::error::Error for ProofFault<State> {}

impl<State: Clone + Eq + Hash + Debug> Proof<State> {
    /// Checks that the [`start`](Self::start) has the claimed [`outcome`](Self::outcome) under the
    /// claimed [`play`](Self::play). It relies on `successors` and on what `trust` names, and
    /// fails at the first position where those do not bear the proof out.
    pub fn verify<G: Game<State = State>>(
        &self,
        game: &G,
        trust: Trust,
    ) -> Result<(), ProofFault<State>> {
        let require = |holds: bool, state: &State, reason| {
            holds.then_some(()).ok_or_else(|| ProofFault {
                state: state.clone(),
                reason,
                text: position_text(game, state),
            })
        };
        let key = |state: &State| trust.key(game, state.clone());
        let is = |outcome, listed: &HashSet<State>, state: &State| {
            listed.contains(&key(state)) || trust.given(game, state, self.play) == Some(outcome)
        };
        let is_lost =
            |won: &HashSet<State>, state: &State| match trust.given(game, state, self.play) {
                Some(outcome) => outcome == Outcome::Loss,
                None => game.successors(state).all(|next| is(Outcome::Win, won, &next)),
            };
        let named =
            self.replies.iter().map(|entry| &entry.0).chain(&self.draws).chain([&self.start]);
        for state in named {
            require(game.validate(state).is_ok(), state, "it is no position")?;
        }

        // An entry may rest only on those before it, so no argument can go round in a circle.
        let (mut won, mut lost) = (HashSet::new(), HashSet::new());
        for (state, reply) in &self.replies {
            require(
                game.successors(state).any(|next| next == *reply),
                state,
                "the reply is no move",
            )?;
            let loses = !lost.insert(reply) || is_lost(&won, reply);
            require(loses, state, "the earlier entries do not show that the reply leaves a loss")?;
            won.insert(key(state));
        }

        // Nobody can win from among the draws: every move either stays there or loses.
        let drawn: HashSet<State> = self.draws.iter().map(key).collect();
        for state in &self.draws {
            let stays = |next: &State| is(Outcome::Draw, &drawn, next);
            require(
                game.successors(state).any(|next| stays(&next)),
                state,
                "no move keeps the draw",
            )?;
            let is_safe =
                game.successors(state).all(|next| stays(&next) || is(Outcome::Win, &won, &next));
            require(is_safe, state, "a move from this draw is not shown to draw or lose")?;
        }

        let holds = match self.outcome {
            Outcome::Win => is(Outcome::Win, &won, &self.start),
            Outcome::Loss => is_lost(&won, &self.start),
            Outcome::Draw => is(Outcome::Draw, &drawn, &self.start),
        };
        require(holds, &self.start, "the entries do not show the claimed outcome")
    }
}
