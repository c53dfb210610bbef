//! Running one query: its job, what the solver keeps for it, and how it gets over a shortage.

use std::sync::Arc;

use super::Solver;
use super::facts::Facts;
use super::route::Experience;
use super::saving::Checkpoint;
use super::search::{HowLong, Mex, OverParts, Search, WhoWins, Whole};
use crate::control::Job;
use crate::error::Error;
use crate::game::{Engine, Game};
use crate::positions::Rules;
use crate::search::Nearest;

/// Everything a solver keeps between queries, all of it under one convention.
pub(crate) struct Workspace<S> {
    pub(crate) facts: Facts<S>,
    pub(crate) engine: Option<Box<dyn Engine<S>>>,
    pub(crate) experience: Experience,
    pub(crate) scratch: Scratch<S>,
}

/// Work in progress. It holds nothing proved.
pub(crate) struct Scratch<S> {
    pub(super) who_wins: Search<S, Whole<S, WhoWins>>,
    pub(super) mex: Search<S, Whole<S, Mex>>,
    pub(super) how_long: Search<S, Whole<S, HowLong>>,
    pub(super) over_parts: Search<S, OverParts<S>>,
    pub(crate) nearest: Option<Nearest<S>>,
}

impl<S> Default for Scratch<S> {
    fn default() -> Self {
        let (who_wins, mex, how_long, over_parts, nearest) = Default::default();
        Self { who_wins, mex, how_long, over_parts, nearest }
    }
}

impl<S: Eq + std::hash::Hash> Workspace<S> {
    pub(crate) fn new<G: Game<State = S>>(rules: Rules<'_, G>, job: &Job) -> Self {
        let (experience, scratch) = Default::default();
        Self { facts: Facts::new(job), engine: rules.engine(), experience, scratch }
    }
}

/// A question that keeps its own answer, so that the code around it is compiled once for a game.
pub(crate) type Question<'q, G> = &'q mut dyn FnMut(&mut Query<'_, G>) -> Result<(), Error>;

/// One query's access to the rules, the workspace and the limits.
pub(crate) struct Query<'a, G: Game> {
    pub(crate) rules: Rules<'a, G>,
    pub(crate) work: &'a mut Workspace<G::State>,
    pub(crate) job: &'a Job,
    /// Whether it may forget what earlier queries left. One inside another leaves that to the other.
    may_forget: bool,
    checkpoint: Option<&'a mut Checkpoint<G>>,
}

impl<'a, G: Game> Query<'a, G> {
    pub(crate) fn new(
        rules: Rules<'a, G>,
        work: &'a mut Workspace<G::State>,
        job: &'a Job,
    ) -> Self {
        Self { rules, work, job, may_forget: false, checkpoint: None }
    }

    /// Asks a question that may be repeated: with an empty workspace, if it was the old contents
    /// that left too little memory.
    pub(crate) fn retry<T>(
        &mut self,
        mut question: impl FnMut(&mut Query<'_, G>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (job, inherited) = (self.job, self.job.ledger().held());
        let is_used = inherited > 0 || self.work.experience != Experience::default();
        // A table that doubles needs three times its size. Any need beyond that is the question's own.
        let avoidable = || inherited.max(job.ledger().held()).saturating_mul(3);
        match question(self) {
            Err(Error::MemoryLimit { limit, needed, .. })
                if self.may_forget && is_used && needed.saturating_sub(avoidable()) <= limit =>
            {
                *self.work = Workspace::new(self.rules, self.job);
                question(self)
            }
            answer => answer,
        }
    }

    /// Asks about a position of the caller's, with checkpoints or else with a [`retry`](Self::retry).
    pub(crate) fn persist_at<T>(
        &mut self,
        state: &G::State,
        mut question: impl FnMut(&mut Query<'_, G>, &G::State) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.rules.game.validate(state)?;
        let mut answer = None;
        self.persist(&mut |query| question(query, state).map(|found| answer = Some(found)))?;
        Ok(answer.expect("the question was answered"))
    }

    fn persist(&mut self, question: Question<'_, G>) -> Result<(), Error> {
        let Some(checkpoint) = self.checkpoint.take() else { return self.retry(question) };
        let answer = checkpoint.ask(self, question);
        self.checkpoint = Some(checkpoint);
        answer
    }
}

impl<G: Game> Solver<G> {
    #[cfg(feature = "serde")]
    pub(crate) fn rules(&self) -> Rules<'_, G> {
        let Self { ref game, play, shortcuts, nearest_first, .. } = *self;
        Rules { game, play, shortcuts, nearest_first }
    }

    pub(crate) fn ask<T>(
        &mut self,
        state: &G::State,
        question: impl FnMut(&mut Query<'_, G>, &G::State) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.run(|query| query.persist_at(state, question))
    }

    /// Runs work that needs the game and the limits, but none of the solver's facts.
    pub(crate) fn with_job<T>(
        &mut self,
        mut work: impl FnMut(&G, bool, &Job) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.run(|query| query.retry(|it| work(it.rules.game, it.rules.shortcuts, it.job)))
    }

    pub(crate) fn run<T>(
        &mut self,
        question: impl FnOnce(&mut Query<'_, G>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let outer_job = self.outer_job.take();
        let may_forget = outer_job.is_none() && self.checkpoint.is_none();
        let job = outer_job.unwrap_or_else(|| {
            self.use_ledger(&Arc::clone(&self.own_ledger));
            Job::on_ledger(&self.limits, &self.ledger)
        });
        let Self { game, play, shortcuts, nearest_first, .. } = self;
        let rules =
            Rules { game, play: *play, shortcuts: *shortcuts, nearest_first: *nearest_first };
        let work = self.workspace.get_or_insert_with(|| Workspace::new(rules, &job));
        if std::mem::replace(&mut self.stopped, true) {
            work.scratch = Scratch::default();
        }
        let checkpoint = self.checkpoint.as_mut();
        let mut query = Query { rules, work, job: &job, may_forget, checkpoint };
        let answer = job.check().and_then(|()| question(&mut query));
        let saved =
            query.checkpoint.map_or(Ok(()), |checkpoint| checkpoint.finish(rules, query.work));
        self.stopped = answer.is_err();
        self.stats = job.stats();
        saved.and(answer)
    }
}
