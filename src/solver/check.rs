//! Holding a claim, or a game's own hooks, against the rules.

use std::fmt::{self, Debug, Display};

use super::Solver;
use super::memo::StateSet;
use super::methods::{Query, Tables};
use super::rules::Rules;
use crate::control::Pacer;
use crate::error::{Error, abridged, unless_cyclic};
use crate::game::Game;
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

/// One of the optional methods of [`Game`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Hook {
    /// [`Game::canonical`].
    Canonical,
    /// [`Game::parts`].
    Parts,
    /// [`Game::reachable_at_least`].
    ReachableAtLeast,
    /// [`Game::known_outcome`].
    KnownOutcome,
    /// [`Game::known_grundy`].
    KnownGrundy,
    /// [`Game::known_successors`].
    KnownSuccessors,
    /// [`Game::engine`].
    Engine,
}

/// A position where a hook contradicts [`Game::successors`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct HookFault<State> {
    /// The unsound hook.
    pub hook: Hook,
    /// The position that it gets wrong.
    pub state: State,
    /// What the hook implies and what the rules give, in words.
    pub detail: String,
}

impl<State: Debug> Display for HookFault<State> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "hook {:?} is unsound at {:?}: {}", self.hook, self.state, self.detail)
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
        self.run(|query| query.refute(positions, claim, Query::outcome))
    }

    /// The first of `positions` whose value `claim` gets wrong, or `None` if it agrees on all.
    pub fn check_grundy(
        &mut self,
        positions: impl IntoIterator<Item = G::State>,
        claim: impl FnMut(&G::State) -> Nimber,
    ) -> Result<Option<Counterexample<G::State, Nimber>>, Error> {
        self.run(|query| query.refute(positions, claim, Query::grundy))
    }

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
            let plain = Query { rules, tables: &mut Tables::new(rules, job), job };
            let hooked = Query { rules: hooks, tables: &mut Tables::new(hooks, job), job };
            Audit { plain, hooked }.run(positions)
        })
    }
}

impl<G: Game> Query<'_, G> {
    fn refute<Answer: PartialEq>(
        &mut self,
        positions: impl IntoIterator<Item = G::State>,
        mut claim: impl FnMut(&G::State) -> Answer,
        solve: impl Fn(&mut Self, &G::State) -> Result<Answer, Error>,
    ) -> Result<Option<Counterexample<G::State, Answer>>, Error> {
        let mut pacer = Pacer::new(self.job);
        for state in positions {
            pacer.step()?;
            let (claimed, actual) = (claim(&state), self.with_retry(|query| solve(query, &state))?);
            if claimed != actual {
                return Ok(Some(Counterexample { state, claimed, actual }));
            }
        }
        Ok(None)
    }
}

struct Audit<'a, G: Game> {
    plain: Query<'a, G>,
    hooked: Query<'a, G>,
}

/// Why an audit ends early.
enum Finding {
    Unsound(Hook, String),
    Failed(Error),
}

impl From<Error> for Finding {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

fn agree<T: PartialEq + Debug>(
    hook: Hook,
    what: &str,
    said: Option<T>,
    truth: T,
) -> Result<(), Finding> {
    match said.filter(|said| *said != truth) {
        Some(said) => {
            let detail = format_args!("it gives {what} {said:?}, but the rules give {truth:?}");
            Err(Finding::Unsound(hook, abridged(detail)))
        }
        None => Ok(()),
    }
}

impl<G: Game> Audit<'_, G> {
    fn run(
        &mut self,
        positions: impl IntoIterator<Item = G::State>,
    ) -> Result<Option<HookFault<G::State>>, Error> {
        let (rules, job) = (self.plain.rules, self.plain.job);
        let (mut pacer, mut memory) = (Pacer::new(job), job.reservation());
        let (mut seen, mut reached) = (StateSet::new(job), Vec::new());
        let mut visit = |reached: &mut Vec<_>, state| {
            pacer.step()?;
            let heap = rules.heap_bytes(&state);
            if seen.add(&state, heap, job)? {
                memory.grow(heap)?;
                memory.push(reached, state)?;
            }
            Ok::<_, Error>(())
        };
        positions.into_iter().try_for_each(|state| visit(&mut reached, state))?;
        let mut explored = 0;
        while let Some(state) = reached.get(explored).cloned() {
            rules.game.successors(&state).try_for_each(|next| visit(&mut reached, next))?;
            explored += 1;
        }

        // An engine may lean on the other hooks, so those answer for themselves first.
        for engine in [false, true] {
            for state in reached.iter().rev() {
                job.check()?;
                let audit = if engine { self.engine(state) } else { self.hooks(state, explored) };
                match audit {
                    Ok(()) => {}
                    Err(Finding::Failed(error)) => return Err(error),
                    Err(Finding::Unsound(hook, detail)) => {
                        return Ok(Some(HookFault { hook, state: state.clone(), detail }));
                    }
                }
            }
        }
        Ok(None)
    }

    fn hooks(&mut self, state: &G::State, reached: usize) -> Result<(), Finding> {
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
        let bound = Some(hooks.reachable_at_least(state)).filter(|&bound| bound > reached as u64);
        agree(Hook::ReachableAtLeast, "a count of", bound, reached as u64)?;
        agree(Hook::KnownOutcome, "outcome", hooks.stated_outcome(state), verdict.outcome())?;
        agree(Hook::KnownGrundy, "value", hooks.stated_grundy(state).map(Some), value)?;

        if let (Some(parts), Some(value)) = (hooks.parts(state), value) {
            let sum = unless_cyclic(parts.map(|part| self.plain.grundy(&part)).sum())?;
            agree(Hook::Parts, "parts of nim-sum", Some(sum), Some(value))?;
        }
        for asked in values_to_ask(value) {
            if let Some(listed) = hooks.known_successors(state, asked) {
                self.same_successors(Hook::KnownSuccessors, state, asked, listed)?;
            }
        }
        Ok(())
    }

    fn engine(&mut self, state: &G::State) -> Result<(), Finding> {
        if self.hooked.tables.engine.is_none() {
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
    ) -> Result<(), Finding> {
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
