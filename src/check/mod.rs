//! Holding a game's own hooks against its rules.

mod claims;
mod fault;
mod reach;
mod sums;

use std::fmt::Debug;

pub use claims::Counterexample;
pub use fault::{Hook, HookFault};
use reach::Reach;
use sums::Sums;

use crate::control::Reservation;
use crate::error::{Error, abridged, unless_cyclic};
use crate::game::Game;
use crate::positions::Rules;
use crate::search::{Explorer, Id};
use crate::solver::Solver;
use crate::solver::query::{Query, Workspace};
use crate::values::Nimber;

/// # Checking hooks
impl<G: Game> Solver<G> {
    /// Holds the game's hooks against its `successors`, at `positions` and everything that play
    /// from them can reach. `None` means that all are sound there, under this solver's convention.
    ///
    /// ```
    /// use impartial::{Chomp, Solver};
    ///
    /// assert_eq!(Solver::new(Chomp).check_hooks(["4x5".parse()?])?, None);
    /// # Ok::<(), impartial::Error>(())
    /// ```
    pub fn check_hooks(
        &mut self,
        positions: impl IntoIterator<Item = G::State>,
    ) -> Result<Option<HookFault<G::State>>, Error> {
        self.run(|&mut Query { rules, job, .. }| {
            let hooks = Rules { shortcuts: true, ..rules };
            let rules = Rules { shortcuts: false, ..rules };
            let (mut plain, mut hooked) = (Workspace::new(rules, job), Workspace::new(hooks, job));
            let (plain, hooked) =
                (Query::new(rules, &mut plain, job), Query::new(hooks, &mut hooked, job));
            Audit { plain, hooked, sums: Sums::new(rules.game) }.run(positions)
        })
    }
}

struct Audit<'a, G: Game> {
    plain: Query<'a, G>,
    hooked: Query<'a, G>,
    sums: Sums<'a, G>,
}

/// Why an audit ends early.
enum Stop {
    Unsound(Hook, String),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

fn agree<T: PartialEq + Debug>(
    hook: Hook,
    what: &str,
    said: Option<T>,
    truth: T,
) -> Result<(), Stop> {
    match said.filter(|said| *said != truth) {
        Some(said) => {
            let detail = format_args!("it gives {what} {said:?}, but the rules give {truth:?}");
            Err(Stop::Unsound(hook, abridged(detail)))
        }
        None => Ok(()),
    }
}

impl<G: Game> Audit<'_, G> {
    fn run(
        &mut self,
        positions: impl IntoIterator<Item = G::State>,
    ) -> Result<Option<HookFault<G::State>>, Error> {
        let (hooks, job) = (self.hooked.rules, self.plain.job);
        let Some(explored) = Explorer::reach(hooks.game, positions, [usize::MAX; 2], job)? else {
            return Err(Reservation::refused(usize::MAX));
        };
        let mut reach = Reach::new(hooks, &explored, job)?;

        // An engine may lean on the other hooks, so those answer for themselves first.
        for engine in [false, true] {
            for (at, state) in explored.states().iter().enumerate().rev() {
                job.check()?;
                let audit = if engine {
                    self.engine(state)
                } else {
                    self.hooks(state, at as Id, &mut reach)
                };
                match audit {
                    Ok(()) => {}
                    Err(Stop::Failed(error)) => return Err(error),
                    Err(Stop::Unsound(hook, detail)) => {
                        return Ok(Some(HookFault { hook, state: state.clone(), detail }));
                    }
                }
            }
        }
        Ok(None)
    }

    fn hooks(&mut self, state: &G::State, at: Id, reach: &mut Reach<'_>) -> Result<(), Stop> {
        let hooks = self.hooked.rules;
        let verdict = self.plain.verdict(state)?;
        let value = unless_cyclic(self.plain.grundy(state))?;

        let twin = hooks.canonical(state.clone());
        if twin != *state {
            let said = self.plain.verdict(&twin)?;
            agree(
                Hook::Canonical,
                "a position with outcome",
                Some(said.outcome()),
                verdict.outcome(),
            )?;
            let said = Some(said.remoteness());
            agree(Hook::Canonical, "a position with remoteness", said, verdict.remoteness())?;
            let said = Some(unless_cyclic(self.plain.grundy(&twin))?);
            agree(Hook::Canonical, "a position with value", said, value)?;
        }
        let bound = hooks.reachable_at_least(state);
        let reached = reach.count_up_to(at, bound, value.is_some())?;
        agree(Hook::ReachableAtLeast, "a count of", Some(bound.max(reached)), reached)?;
        agree(Hook::KnownOutcome, "outcome", hooks.stated_outcome(state), verdict.outcome())?;
        agree(Hook::KnownGrundy, "value", hooks.stated_grundy(state).map(Some), value)?;

        if let (Some(parts), Some(value)) = (hooks.parts(state), value) {
            let sum = unless_cyclic(parts.map(|part| self.plain.grundy(&part)).sum())?;
            agree(Hook::Parts, "parts of nim-sum", Some(sum), Some(value))?;
        }
        if let Some(components) = hooks.game.components(state) {
            let said = self.sums.profile(&components.collect(), self.plain.job)?;
            let truth = self.sums.profile(&vec![state.clone()], self.plain.job)?;
            agree(Hook::Components, "a sum with", Some(said), truth)?;
        }
        for asked in values_to_ask(value) {
            if let Some(listed) = hooks.known_successors(state, asked) {
                self.same_successors(Hook::KnownSuccessors, state, asked, listed)?;
            }
        }
        Ok(())
    }

    fn engine(&mut self, state: &G::State) -> Result<(), Stop> {
        if self.hooked.work.engine.is_none() {
            return Ok(());
        }
        let said = self.hooked.ask_engine(|engine, job| engine.outcome(state, job))?;
        agree(Hook::Engine, "outcome", said, self.plain.outcome(state)?)?;
        let value = unless_cyclic(self.plain.grundy(state))?;
        if let Some(value) = value {
            let said = self.hooked.ask_engine(|engine, job| engine.grundy(state, job))?;
            agree(Hook::Engine, "value", said, value)?;
        }
        for asked in values_to_ask(value) {
            let listed = self.hooked.ask_engine(|engine, job| {
                engine.successors_with_grundy(state, asked, usize::MAX, job)
            });
            if let Some(Some(listed)) = unless_cyclic(listed)? {
                self.same_successors(Hook::Engine, state, asked, listed.into_iter())?;
            }
        }
        Ok(())
    }

    fn same_successors(
        &mut self,
        hook: Hook,
        state: &G::State,
        value: Nimber,
        listed: impl Iterator<Item = G::State>,
    ) -> Result<(), Stop> {
        let listed = self.plain.select(listed, usize::MAX, |_, _| Ok(true))?;
        let truth = self.plain.successors_with_grundy(state, value, usize::MAX)?;
        let both =
            self.plain.select(listed.iter().chain(&truth).cloned(), usize::MAX, |_, _| Ok(true))?;
        if both.len() == listed.len() && both.len() == truth.len() {
            return Ok(());
        }
        agree(hook, &format!("for value {value} the successors"), Some(listed), truth)
    }
}

/// Each value up to the position's own, and a few above, which successors can have too.
fn values_to_ask(own: Option<Nimber>) -> impl Iterator<Item = Nimber> {
    (0..=own.map_or(0, |own| own.get() + 3)).map(Nimber::new)
}
