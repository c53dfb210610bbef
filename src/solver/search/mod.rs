//! The memoized depth-first search, of whole positions or over parts, on one thread or several.
//!
//! Threads run the same search over the same facts, and steer around each other's positions.

mod access;
mod batch;
mod options;
mod parts;
mod stack;
mod summary;
mod whole;

use std::hash::Hash;
use std::sync::OnceLock;

use access::{Access, Shared};
pub(super) use parts::{Goal, OverParts};
use stack::{Context, Stack};
pub(super) use stack::{Halt, Walk};
pub(super) use summary::{HowLong, Mex, WhoWins};
pub(super) use whole::Whole;

use super::facts::{Facts, Finding};
use super::rules::Rules;
use crate::control::{Job, Pacer, Workers};
use crate::error::Error;
use crate::game::Game;

/// More threads than this only repeat each other's work.
const MOST_THREADS: usize = 8;
/// A search this deep is a chain, which threads cannot share, or has no end.
const VERY_DEEP: usize = 1 << 13;
/// A thread looks at what the others have solved once in this many positions.
const POSITIONS_BETWEEN_LOOKS: u64 = 128;

/// A search of one kind.
pub(super) struct Search<S, W> {
    /// Kept for the next search. After a stop too, because freeing it would delay the error.
    stack: Option<Stack<S, W>>,
}

impl<S, W> Default for Search<S, W> {
    fn default() -> Self {
        Self { stack: None }
    }
}

/// One search's question and its means.
pub(super) struct Task<'a, G: Game, Goal> {
    pub(super) rules: Rules<'a, G>,
    pub(super) job: &'a Job,
    /// A canonical position that the facts do not settle.
    pub(super) root: &'a G::State,
    pub(super) goal: Goal,
    /// The most positions to open. A search with a bound stays on one thread.
    pub(super) most: Option<u64>,
}

impl<G: Game, Goal: Copy> Task<'_, G, Goal> {
    fn context<'a, 'f>(&'a self, facts: Access<'a, 'f, G::State>) -> Context<'a, 'f, G> {
        Context { rules: self.rules, facts, pacer: Pacer::new(self.job), job: self.job }
    }

    fn run_alone<W: Walk<G::State, Goal = Goal>>(
        &self,
        stack: &mut Stack<G::State, W>,
        facts: &mut Facts<G::State>,
        most: u64,
    ) -> Result<Option<Finding>, Halt<G::State>> {
        let mut context = self.context(Access::alone(facts));
        if stack.depth() == 0 {
            stack.open(self.root.clone(), self.goal, &mut context)?;
        }
        stack.run(most, &mut context)
    }
}

impl<S: Clone + Eq + Hash + Send + Sync, W: Walk<S>> Search<S, W> {
    pub(super) fn solve<G: Game<State = S>>(
        &mut self,
        task: &Task<'_, G, W::Goal>,
        facts: &mut Facts<S>,
    ) -> Result<Finding, Halt<S>> {
        let kept = self.stack.take().filter(Stack::is_reusable);
        let stack = self.stack.insert(kept.unwrap_or_else(|| Stack::new(task.job)));
        match run(task, stack, facts) {
            Err(Halt::Failed(error)) if stack.depth() > VERY_DEEP => {
                Err(Halt::Failed(error.with_note(format_args!(
                    "the search was {} moves deep, so if play never runs out of positions, \
                     try `nearest_first(true)`",
                    stack.depth()
                ))))
            }
            failed @ Err(Halt::Failed(_)) => failed,
            result => {
                self.stack.take_if(|stack| !stack.is_reusable());
                result
            }
        }
    }
}

fn run<G: Game, W: Walk<G::State>>(
    task: &Task<'_, G, W::Goal>,
    stack: &mut Stack<G::State, W>,
    facts: &mut Facts<G::State>,
) -> Result<Finding, Halt<G::State>> {
    let threads = task.job.threads().min(MOST_THREADS);
    if threads > 1 && task.most.is_none() {
        // Small jobs start no threads, and the facts tell whether this job is still small.
        let alone = if facts.len() < 1 << 14 { 4096 } else { 512 };
        if let Some(finding) = task.run_alone(stack, facts, alone)? {
            return Ok(finding);
        }
        match run_shared(task, stack, facts, threads) {
            Ok(finding) => return Ok(finding),
            Err(stop @ Halt::Failed(Error::TimeLimit { .. } | Error::Cancelled)) => {
                return Err(stop);
            }
            // Threads stray where one alone may never go, so only one alone can say what it meets.
            Err(_) => *stack = Stack::new(task.job),
        }
    }
    task.run_alone(stack, facts, task.most.unwrap_or(u64::MAX))?.ok_or(Halt::Unfinished)
}

fn run_shared<G: Game, W: Walk<G::State>>(
    task: &Task<'_, G, W::Goal>,
    lead: &mut Stack<G::State, W>,
    facts: &mut Facts<G::State>,
    threads: usize,
) -> Result<Finding, Halt<G::State>> {
    let (shared, workers, answer) = (Shared::new(facts), Workers::default(), OnceLock::new());
    let work = |stack: &mut Stack<G::State, W>| {
        let mut context = task.context(Access::shared(&shared));
        if stack.depth() == 0 {
            stack.open(task.root.clone(), task.goal, &mut context)?;
        }
        while !workers.is_dismissed() {
            let found = match stack.run(POSITIONS_BETWEEN_LOOKS, &mut context)? {
                None => stack.catch_up(&context)?,
                found => found,
            };
            if let Some(finding) = found {
                answer.get_or_init(|| finding);
                workers.dismiss();
            } else if stack.depth() > VERY_DEEP {
                return Err(Halt::Unfinished);
            }
        }
        Ok(context.facts.publish(task.rules, task.job)?)
    };
    lead.claim_path(&Access::shared(&shared));
    workers.run(threads - 1, || work(lead), || work(&mut Stack::new(task.job)))?;
    answer.into_inner().ok_or(Halt::Unfinished)
}
