//! Choosing the method: a closed form, the game's engine, the shared search, retrograde analysis.

use std::hash::Hash;

use super::parts::PartsSearch;
use super::question::{HowLong, Mex, WhoWins};
use super::retrograde::{Retrograde, Verdict};
use super::rules::Rules;
use super::search::{Halt, Search};
use crate::control::{Job, Method};
use crate::error::Error;
use crate::game::{Engine, Game};
use crate::values::{Nimber, Outcome};

/// Everything a solver remembers, all of it under one convention.
pub(super) struct Tables<S> {
    pub(super) engine: Option<Box<dyn Engine<S>>>,
    pub(super) outcomes: Search<S, WhoWins>,
    values: Search<S, Mex>,
    verdicts: Search<S, HowLong>,
    pub(super) retrograde: Retrograde<S>,
    parts: PartsSearch<S>,
    /// Whether some position has fallen into parts.
    has_parts: bool,
}

impl<S: Clone + Eq + Hash + Send + Sync> Tables<S> {
    pub(super) fn new<G: Game<State = S>>(rules: Rules<'_, G>, job: &Job) -> Self {
        Self {
            engine: rules.engine(),
            outcomes: Search::new(job),
            values: Search::new(job),
            verdicts: Search::new(job),
            retrograde: Retrograde::new(job),
            parts: PartsSearch::new(job),
            has_parts: false,
        }
    }

    /// Frees what a stopped query left open. What it had proved stays.
    pub(super) fn drop_unfinished(&mut self, job: &Job) {
        self.outcomes.drop_stack();
        self.values.drop_stack();
        self.verdicts.drop_stack();
        self.parts.drop_stacks();
        self.retrograde.drop_unfinished(job);
    }
}

/// One query's access to the rules, the tables and the limits.
pub(super) struct Query<'a, G: Game> {
    pub(super) rules: Rules<'a, G>,
    pub(super) tables: &'a mut Tables<G::State>,
    pub(super) job: &'a Job,
}

impl<G: Game> Query<'_, G> {
    pub(super) fn closed_form<T>(&self, answer: Option<T>) -> Option<T> {
        answer.inspect(|_| self.job.note(Method::ClosedForm))
    }

    pub(super) fn ask_engine<T>(
        &mut self,
        ask: impl FnOnce(&mut dyn Engine<G::State>, &Job) -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        let Some(engine) = &mut self.tables.engine else { return Ok(None) };
        self.job.note(Method::Engine);
        ask(engine.as_mut(), self.job)
    }

    /// Runs the search over parts, if the game has parts. A cycle makes it give way.
    fn ask_parts<T>(
        &mut self,
        ask: impl FnOnce(&mut PartsSearch<G::State>, Rules<'_, G>, &Job) -> Result<T, Halt<G::State>>,
    ) -> Result<Option<T>, Error> {
        if !self.tables.has_parts {
            return Ok(None);
        }
        match ask(&mut self.tables.parts, self.rules, self.job) {
            Ok(answer) => Ok(Some(answer)),
            Err(Halt::Cycle(_) | Halt::Parts) => {
                self.tables.parts.drop_stacks();
                Ok(None)
            }
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    pub(super) fn outcome(&mut self, state: &G::State) -> Result<Outcome, Error> {
        if let Some(outcome) = self.closed_form(self.rules.known_outcome(state)) {
            return Ok(outcome);
        }
        match self.ask_engine(|engine, job| engine.outcome(state, job))? {
            Some(outcome) => Ok(outcome),
            None => self.search_outcome(state),
        }
    }

    fn search_outcome(&mut self, state: &G::State) -> Result<Outcome, Error> {
        self.job.note(Method::Search);
        let root = self.rules.canonical(state.clone());
        if let Some(verdict) = self.tables.retrograde.get(&root) {
            self.job.note(Method::Retrograde);
            return Ok(verdict.outcome());
        }
        if let Some(value) = self.tables.values.memo.get(&root) {
            return Ok(Nimber::new(value).outcome());
        }
        let is_loss = |parts: &mut PartsSearch<_>, rules: Rules<'_, G>, job: &Job| {
            parts.has_grundy(rules, state, Nimber::ZERO, job)
        };
        if let Some(lost) = self.ask_parts(is_loss)? {
            return Ok(Outcome::loss_if(lost));
        }
        let Tables { outcomes, retrograde, has_parts, .. } = &mut *self.tables;
        match outcomes.solve(self.rules, &root, retrograde, !*has_parts, self.job) {
            Ok(answer) => Ok(WhoWins::outcome(answer)),
            Err(Halt::Cycle(_)) => Ok(self.analyse_backwards(&root)?.outcome()),
            Err(Halt::Parts) => {
                *has_parts = true;
                self.search_outcome(state)
            }
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    pub(super) fn grundy(&mut self, state: &G::State) -> Result<Nimber, Error> {
        match self.grundy_without_search(state)? {
            Some(value) => Ok(value),
            None => self.search_grundy(state),
        }
    }

    fn grundy_without_search(&mut self, state: &G::State) -> Result<Option<Nimber>, Error> {
        match self.closed_form(self.rules.known_grundy(state)) {
            Some(value) => Ok(Some(value)),
            None => self.ask_engine(|engine, job| engine.grundy(state, job)),
        }
    }

    fn search_grundy(&mut self, state: &G::State) -> Result<Nimber, Error> {
        self.job.note(Method::Search);
        if let Some(value) = self.ask_parts(|parts, rules, job| parts.grundy(rules, state, job))? {
            return Ok(value);
        }
        let root = self.rules.canonical(state.clone());
        let Tables { values, retrograde, has_parts, .. } = &mut *self.tables;
        match values.solve(self.rules, &root, retrograde, !*has_parts, self.job) {
            Ok(value) => Ok(Nimber::new(value)),
            Err(Halt::Cycle(position)) => Err(Error::cycle(&position)),
            Err(Halt::Parts) => {
                *has_parts = true;
                self.search_grundy(state)
            }
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    /// Whether `state` has this value. For zero, whether it is a loss, which cycles leave defined.
    pub(super) fn has_grundy(&mut self, state: &G::State, value: Nimber) -> Result<bool, Error> {
        if value == Nimber::ZERO {
            return Ok(self.outcome(state)? == Outcome::Loss);
        }
        if let Some(found) = self.grundy_without_search(state)? {
            return Ok(found == value);
        }
        self.job.note(Method::Search);
        self.tables.has_parts |= self.rules.parts(state).is_some();
        match self.ask_parts(|parts, rules, job| parts.has_grundy(rules, state, value, job))? {
            Some(answer) => Ok(answer),
            None => Ok(self.search_grundy(state)? == value),
        }
    }

    /// The outcome with its remoteness.
    pub(super) fn verdict(&mut self, state: &G::State) -> Result<Verdict, Error> {
        self.job.note(Method::Search);
        let root = self.rules.canonical(state.clone());
        if self.tables.retrograde.get(&root).is_some() {
            return self.analyse_backwards(&root);
        }
        let Tables { verdicts, retrograde, .. } = &mut *self.tables;
        let unsolved =
            self.rules.reachable_at_least(state).saturating_sub(verdicts.memo.len() as u64);
        self.job.admit(unsolved, size_of::<(G::State, u64)>() + 1)?;
        match verdicts.solve(self.rules, &root, retrograde, false, self.job) {
            Ok(bits) => Ok(Verdict(bits)),
            Err(Halt::Cycle(_) | Halt::Parts) => self.analyse_backwards(&root),
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    fn analyse_backwards(&mut self, root: &G::State) -> Result<Verdict, Error> {
        self.job.note(Method::Retrograde);
        self.tables.retrograde.solve(self.rules, root, self.job)
    }
}
