//! The search for games that fall into independent parts.
//!
//! It takes the exact values of a position's small parts, and asks of the largest only whether its
//! value is the one that matters (Lemoine and Viennot, "Nimbers are inevitable", 2012). Threads
//! run the same search over one memo and steer around each other's open positions.

mod knowledge;
mod worker;

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use knowledge::{Knowledge, Known};
use worker::{Goal, Leftovers, Worker};

use super::rules::Rules;
use super::search::Halt;
use crate::control::{Job, Workers};
use crate::game::Game;
use crate::values::Nimber;

/// More threads than this only repeat each other's work.
const MOST_THREADS: usize = 8;

pub(super) struct PartsSearch<S> {
    knowledge: Knowledge<S>,
    leftovers: Mutex<Vec<Leftovers<S>>>,
}

impl<S> PartsSearch<S> {
    fn leave(&self, stacks: Leftovers<S>) {
        self.leftovers.lock().unwrap_or_else(PoisonError::into_inner).push(stacks);
    }

    pub(super) fn drop_stacks(&mut self) {
        self.leftovers = Mutex::default();
    }
}

impl<S: Clone + Eq + Hash + Send + Sync> PartsSearch<S> {
    pub(super) fn new(job: &Job) -> Self {
        Self { knowledge: Knowledge::new(job), leftovers: Mutex::default() }
    }

    pub(super) fn grundy<G: Game<State = S>>(
        &mut self,
        rules: Rules<'_, G>,
        state: &S,
        job: &Job,
    ) -> Result<Nimber, Halt<S>> {
        let (largest, rest) = self.reduce(rules, state, job)?;
        let largest = largest.map_or(Ok(0), |part| self.value(rules, &part, job))?;
        Ok(Nimber::new(largest ^ rest))
    }

    pub(super) fn has_grundy<G: Game<State = S>>(
        &mut self,
        rules: Rules<'_, G>,
        state: &S,
        value: Nimber,
        job: &Job,
    ) -> Result<bool, Halt<S>> {
        let (largest, rest) = self.reduce(rules, state, job)?;
        let wanted = value.get() ^ rest;
        let Some(part) = largest else { return Ok(wanted == 0) };
        Ok(self.run(rules, &part, Goal::Test(wanted), job)? == Some(wanted))
    }

    /// The largest part of `state`, and the nim-sum of the others.
    fn reduce<G: Game<State = S>>(
        &mut self,
        rules: Rules<'_, G>,
        state: &S,
        job: &Job,
    ) -> Result<(Option<S>, u64), Halt<S>> {
        let Some(parts) = rules.parts(state) else { return Ok((Some(state.clone()), 0)) };
        let (mut largest, mut rest) = (None, 0);
        for mut part in parts {
            job.check()?;
            let Some(largest) = &mut largest else {
                largest = Some(part);
                continue;
            };
            if rules.size(&part) > rules.size(largest) {
                std::mem::swap(&mut part, largest);
            }
            rest ^= self.value(rules, &part, job)?;
        }
        Ok((largest, rest))
    }

    fn value<G: Game<State = S>>(
        &mut self,
        rules: Rules<'_, G>,
        part: &S,
        job: &Job,
    ) -> Result<u64, Halt<S>> {
        Ok(self.run(rules, part, Goal::Value, job)?.expect("a search for a value ends with one"))
    }

    /// Meets `goal` for one part. The result is its value, or `None` if a tested one is ruled out.
    fn run<G: Game<State = S>>(
        &mut self,
        rules: Rules<'_, G>,
        part: &S,
        goal: Goal,
        job: &Job,
    ) -> Result<Option<u64>, Halt<S>> {
        if let Some(value) = rules.known_grundy(part) {
            return Ok(Some(value.get()));
        }
        let part = rules.canonical(part.clone());
        let known = self.knowledge.get(&part);
        if goal.is_met_by(known) {
            return Ok(known.value());
        }

        // Small jobs start no threads, and the memo tells whether this job is still small.
        let alone = if self.knowledge.len() < 4096 { 4096 } else { 64 };
        let workers = Workers::default();
        let mut lead = Worker::new(rules, self, &workers, job);
        lead.start(&part, goal)?;
        lead.work(alone)?;
        if !lead.is_done() {
            let threads = job.threads().min(MOST_THREADS);
            lead.share_with(threads);
            let help = || {
                let mut helper = Worker::new(rules, self, &workers, job);
                helper.share_with(threads);
                helper.start(&part, goal)?;
                helper.work(usize::MAX)
            };
            workers.run(threads - 1, || lead.work(usize::MAX), help)?;
        }
        drop(lead);
        self.drop_stacks();
        Ok(Known::value(self.knowledge.get(&part)))
    }
}
