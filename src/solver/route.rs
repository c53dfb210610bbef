//! The one place that picks a method.
//!
//! A closed form comes first, then the game's engine, then the facts. After those, a depth-first
//! search goes on until it meets parts, which it then searches instead, or a cycle, which takes a
//! method that lists the graph.

use std::ops::RangeInclusive;

use super::facts::{Fact, Facts, Finding, hash_of};
use super::query::{Query, Workspace};
use super::search::{Goal, Halt, OverParts, Search, Task};
use crate::control::{Job, Method};
use crate::error::{Error, unless_cyclic};
use crate::game::{Engine, Game};
use crate::search::{Nearest, Wanted, find_smith_values};
use crate::values::{Nimber, Outcome, Play, SmithValue, Verdict};

/// A search for a value visits this many positions before it considers pruning.
const POSITIONS_BEFORE_PRUNING: u64 = 1 << 14;
/// The positions that a sample for the trial of pruning may have taken.
const SAMPLE_COSTS: RangeInclusive<u64> = 1 << 7..=1 << 10;
/// The positions of the first turn, where depth first and nearest first take turns.
const FIRST_TURN: u64 = 1 << 12;
/// About the positions and moves that exploring adds in the time of one searched position.
const MOVES_PER_POSITION: u64 = 16;
/// The positions and moves of an exploration's first round.
const FIRST_ROUND: u64 = 16;

/// What the queries so far have shown about the game.
#[derive(Default, PartialEq)]
pub(crate) struct Experience {
    pub(crate) has_parts: bool,
    pub(crate) has_cycles: bool,
    /// Whether to prune the search for a value, once a trial has told.
    pub(crate) pruning_pays: Option<bool>,
    /// The size of all explorations so far, and what it was at the latest wide one.
    explored: u64,
    explored_at_survey: u64,
}

impl Experience {
    /// Explorations that each stop early can cover the same ground over and over. So whenever their
    /// total has doubled, the next begins with a round as large as that.
    fn first_round(&mut self) -> u64 {
        if self.explored < (2 * self.explored_at_survey).max(1 << 14) {
            return FIRST_ROUND;
        }
        self.explored_at_survey = self.explored;
        self.explored
    }
}

type Searched<T, G> = Result<T, Halt<<G as Game>::State>>;

impl<'a, G: Game> Query<'a, G> {
    pub(crate) fn closed_form<T>(&self, answer: Option<T>) -> Option<T> {
        answer.inspect(|_| self.job.note(Method::ClosedForm))
    }

    pub(crate) fn ask_engine<T>(
        &mut self,
        ask: impl FnOnce(&mut dyn Engine<G::State>, &Job) -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        let Some(engine) = &mut self.work.engine else { return Ok(None) };
        self.job.note(Method::Engine);
        ask(engine.as_mut(), self.job)
    }

    pub(crate) fn outcome(&mut self, state: &G::State) -> Result<Outcome, Error> {
        if let Some(outcome) = self.closed_form(self.rules.known_outcome(state)) {
            return Ok(outcome);
        }
        if !self.rules.nearest_first
            && let Some(outcome) = self.ask_engine(|engine, job| engine.outcome(state, job))?
        {
            return Ok(outcome);
        }
        let root = self.root(state);
        if let Some(outcome) = self.work.facts.outcome(hash_of(&root), &root) {
            return Ok(outcome);
        }
        if self.rules.nearest_first || !self.work.experience.has_parts {
            match self.search_or_explore(&root, Wanted::Outcome) {
                Ok(found) => return Ok(found.outcome().expect("an outcome was asked for")),
                Err(Halt::Failed(error)) => return Err(error),
                Err(_) => self.work.experience.has_parts = true,
            }
        }
        match unless_cyclic(self.parts_have_value(state, Nimber::ZERO))? {
            Some(lost) => Ok(Outcome::loss_if(lost)),
            None => Ok(self.analyse_values(state)?.outcome()),
        }
    }

    pub(crate) fn grundy(&mut self, state: &G::State) -> Result<Nimber, Error> {
        self.grundy_without_search(state)?.map_or_else(|| self.search_grundy(state), Ok)
    }

    pub(crate) fn smith_value(&mut self, state: &G::State) -> Result<SmithValue, Error> {
        if self.rules.play == Play::Misere {
            return Err(Error::InvalidRules(
                "Smith values are for normal play; under misère play, ask for the outcome".into(),
            ));
        }
        if let Some(value) = self.closed_form(self.rules.known_grundy(state)) {
            return Ok(value.into());
        }
        let asked = self.ask_engine(|engine, job| engine.smith_value(state, job));
        if let Some(value) = unless_cyclic(asked)?.flatten() {
            return Ok(value);
        }
        if !self.work.experience.has_cycles
            && let Some(value) = unless_cyclic(self.search_grundy(state))?
        {
            return Ok(value.into());
        }
        self.analyse_values(state)
    }

    /// Whether `state` has this value: under normal play, this Smith value.
    pub(crate) fn has_grundy(&mut self, state: &G::State, value: Nimber) -> Result<bool, Error> {
        if value == Nimber::ZERO {
            return Ok(self.outcome(state)? == Outcome::Loss);
        }
        if self.work.experience.has_cycles
            && let Some(known) = self.stored_smith_value(&self.rules.canonical(state.clone()))
        {
            return Ok(known.finite() == Some(value));
        }
        self.work.experience.has_parts |= self.rules.parts(state).is_some();
        let found = self.grundy_without_search(state).and_then(|found| match found {
            Some(found) => Ok(found == value),
            None if self.prunes() => self.parts_have_value(state, value),
            None => Ok(self.search_grundy(state)? == value),
        });
        match found {
            Err(Error::Cycle { .. }) if self.rules.play == Play::Normal => {
                Ok(self.smith_value(state)?.finite() == Some(value))
            }
            found => found,
        }
    }

    /// The outcome with its remoteness.
    pub(crate) fn verdict(&mut self, state: &G::State) -> Result<Verdict, Error> {
        let root = self.root(state);
        if let Some(verdict) = self.work.facts.verdict(hash_of(&root), &root) {
            return Ok(verdict);
        }
        if !self.rules.nearest_first {
            let solved = self.work.facts.verdicts.len() as u64;
            let unsolved = self.rules.reachable_at_least(state).saturating_sub(solved);
            self.job.admit(unsolved, size_of::<(G::State, Verdict)>() + 1)?;
        }
        let found = self.search_or_explore(&root, Wanted::Remoteness)?;
        Ok(found.verdict().expect("a remoteness was asked for"))
    }

    /// Looks a little way ahead for the remoteness, where a hook may have hidden a cycle.
    pub(crate) fn glance_at_verdict(&mut self, state: &G::State) -> Result<(), Error> {
        let Workspace { facts, experience, engine, .. } = &mut *self.work;
        if engine.is_none() && (experience.has_parts || experience.has_cycles) {
            let root = self.rules.canonical(state.clone());
            let mut nearest = Nearest::new(self.rules, &root, Wanted::Remoteness, 256, self.job)?;
            nearest.settle(self.rules, facts, FIRST_TURN, self.job)?;
        }
        Ok(())
    }

    /// Proves a win that only a hook states, so that some successor is known to lose.
    pub(crate) fn explore_for_move(&mut self, state: &G::State) -> Result<(), Error> {
        let root = self.root(state);
        if self.work.facts.outcome(hash_of(&root), &root).is_none() {
            self.explore(&root, Wanted::Move, u64::MAX)?;
        }
        Ok(())
    }

    fn root(&self, state: &G::State) -> G::State {
        self.job.note(if self.work.experience.has_cycles {
            Method::Retrograde
        } else {
            Method::Search
        });
        self.rules.canonical(state.clone())
    }

    fn task<'t>(&self, root: &'t G::State, goal: Goal, most: Option<u64>) -> Task<'t, G>
    where
        'a: 't,
    {
        Task { rules: self.rules, job: self.job, root, goal, most }
    }

    /// Depth first until a cycle shows, and then nearest first.
    ///
    /// In a game known to have cycles the two take turns. Known facts can hide the next cycle from
    /// a depth-first search, and in an endless game it would then never return.
    fn search_or_explore(&mut self, root: &G::State, wanted: Wanted) -> Searched<Finding, G> {
        let mut turn = self.work.experience.has_cycles.then_some(FIRST_TURN);
        while !self.rules.nearest_first {
            if let Some(turn) = turn
                && let Some(found) = self.explore(root, wanted, turn * MOVES_PER_POSITION)?
            {
                return Ok(found);
            }
            let task = self.task(root, Goal::Value, turn);
            let Workspace { facts, scratch, .. } = &mut *self.work;
            let searched = match wanted {
                Wanted::Outcome | Wanted::Move => scratch.who_wins.solve(&task, facts),
                Wanted::Remoteness => scratch.how_long.solve(&task, facts),
            };
            match searched {
                Err(Halt::Unfinished) => turn = turn.map(|turn| 4 * turn),
                Err(Halt::Cycle(_)) => break,
                Err(stop @ Halt::Failed(_)) => return Err(stop),
                done => {
                    scratch.nearest = None;
                    return done;
                }
            }
        }
        self.work.experience.has_cycles = true;
        self.explore(root, wanted, u64::MAX)?.ok_or(Halt::Unfinished)
    }

    fn explore(
        &mut self,
        root: &G::State,
        wanted: Wanted,
        most: u64,
    ) -> Result<Option<Finding>, Error> {
        self.job.note(Method::Retrograde);
        let Workspace { facts, scratch, experience, .. } = &mut *self.work;
        let (begun, mut survey) = (scratch.nearest.take(), 0);
        let nearest = scratch.nearest.insert(match begun.filter(|it| it.is_about(root, wanted)) {
            Some(begun) => begun,
            None => {
                survey = experience.first_round();
                Nearest::new(self.rules, root, wanted, survey, self.job)?
            }
        });
        let found = nearest.settle(self.rules, facts, most.max(survey), self.job)?;
        if found.is_some() {
            experience.explored += nearest.size().saturating_sub(survey);
            scratch.nearest = None;
        }
        Ok(found)
    }

    fn grundy_without_search(&mut self, state: &G::State) -> Result<Option<Nimber>, Error> {
        match self.closed_form(self.rules.known_grundy(state)) {
            Some(value) => Ok(Some(value)),
            None => self.ask_engine(|engine, job| engine.grundy(state, job)),
        }
    }

    fn prunes(&self) -> bool {
        self.work.experience.has_parts || self.work.experience.pruning_pays == Some(true)
    }

    fn search_grundy(&mut self, state: &G::State) -> Result<Nimber, Error> {
        let root = self.root(state);
        while !self.prunes() {
            if let Some(value) = self.work.facts.acyclic_value(hash_of(&root), &root) {
                return Ok(value);
            }
            let undecided = self.work.experience.pruning_pays.is_none() && self.rules.shortcuts;
            let task = self.task(&root, Goal::Value, undecided.then_some(POSITIONS_BEFORE_PRUNING));
            match self.work.scratch.mex.solve(&task, &mut self.work.facts) {
                Ok(found) => return Ok(found.value().expect("a value was asked for")),
                Err(Halt::Split) => self.work.experience.has_parts = true,
                Err(Halt::Unfinished) => {
                    self.work.experience.pruning_pays = Some(self.try_pruning()?)
                }
                Err(halt) => return Err(halt.into()),
            }
        }
        let (largest, rest) = self.reduce(state)?;
        Ok(largest.map_or(Ok(Nimber::ZERO), |part| self.value_of_part(&part))? ^ rest)
    }

    /// Whether pruning solves some of the positions so far from scratch, in no more positions than
    /// they took. Where it pays it takes fewer, and elsewhere ten times as many or more.
    fn try_pruning(&self) -> Result<bool, Error> {
        let costs =
            || self.work.facts.values.iter().map(|(at, fact)| (at, fact.cost().positions()));
        let cost = costs().map(|it| it.1).filter(|cost| SAMPLE_COSTS.contains(cost)).max();
        let (mut search, mut facts) = (Search::<_, OverParts<_>>::default(), Facts::new(self.job));
        for (sample, cost) in costs().filter(|it| Some(it.1) == cost).take(2) {
            // A cost is rounded down to a power of two.
            match search.solve(&self.task(sample, Goal::Value, Some(2 * cost)), &mut facts) {
                Err(Halt::Failed(error)) => return Err(error),
                Err(_) => return Ok(false),
                Ok(_) => {}
            }
        }
        Ok(cost.is_some())
    }

    fn parts_have_value(&mut self, state: &G::State, value: Nimber) -> Result<bool, Error> {
        self.job.note(Method::Search);
        let (largest, rest) = self.reduce(state)?;
        let Some(part) = largest else { return Ok(value == rest) };
        Ok(self.search_part(&part, Goal::Test(value ^ rest))? == Some(value ^ rest))
    }

    /// The largest part of `state`, and the nim-sum of the others.
    fn reduce(&mut self, state: &G::State) -> Result<(Option<G::State>, Nimber), Error> {
        let rules = self.rules;
        let Some(mut parts) = rules.parts(state) else {
            return Ok((Some(state.clone()), Nimber::ZERO));
        };
        let (Some(mut largest), mut rest) = (parts.next(), Nimber::ZERO) else {
            return Ok((None, Nimber::ZERO));
        };
        for mut part in parts {
            self.job.check()?;
            if rules.size(&part) > rules.size(&largest) {
                std::mem::swap(&mut part, &mut largest);
            }
            rest ^= self.value_of_part(&part)?;
        }
        Ok((Some(largest), rest))
    }

    fn value_of_part(&mut self, part: &G::State) -> Result<Nimber, Error> {
        Ok(self.search_part(part, Goal::Value)?.expect("a value was asked for"))
    }

    /// Meets `goal` for one part. The result is its value, or `None` if a tested one is ruled out.
    fn search_part(&mut self, part: &G::State, goal: Goal) -> Result<Option<Nimber>, Error> {
        if let Some(value) = self.rules.known_grundy(part) {
            return Ok(Some(value));
        }
        let part = self.rules.canonical(part.clone());
        let task = self.task(&part, goal, None);
        let Workspace { facts, scratch, .. } = &mut *self.work;
        let found = goal.recall(facts, hash_of(&part), &part);
        Ok(found.map_or_else(|| scratch.over_parts.solve(&task, facts), Ok)?.value())
    }

    fn stored_smith_value(&self, canonical: &G::State) -> Option<SmithValue> {
        let (facts, hash) = (&self.work.facts, hash_of(canonical));
        let finite = self.rules.known_grundy(canonical).or_else(|| facts.value(hash, canonical));
        finite.map(SmithValue::Finite).or_else(|| facts.infinite_value(hash, canonical))
    }

    /// The sum of the Smith values of the parts.
    fn analyse_values(&mut self, state: &G::State) -> Result<SmithValue, Error> {
        self.job.note(Method::Retrograde);
        self.work.experience.has_cycles = true;
        let (rules, job) = (self.rules, self.job);
        let mut value_of = |part: G::State| {
            let part = rules.canonical(part);
            let known = self.stored_smith_value(&part);
            known.map_or_else(|| find_smith_values(rules, &part, &mut self.work.facts, job), Ok)
        };
        match rules.parts(state) {
            Some(parts) => parts.map(value_of).sum(),
            None => value_of(state.clone()),
        }
    }
}
