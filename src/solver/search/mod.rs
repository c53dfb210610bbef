//! The memoized depth-first search, of whole positions or over parts, on one thread or several.
//!
//! Threads run the same search over the same facts, and steer around each other's positions.

mod access;
mod batch;
mod goal;
mod options;
mod parts;
mod stack;
mod summary;
mod whole;

use std::sync::OnceLock;

use access::{Access, Shared};
pub(super) use goal::Goal;
pub(super) use parts::OverParts;
pub(super) use stack::Halt;
use stack::{AnyStack, Context, Stack, VERY_DEEP, Walk};
pub(super) use summary::{HowLong, Mex, WhoWins};
pub(super) use whole::Whole;

use super::facts::{Facts, Finding};
use crate::control::{Job, Pacer, Workers};
use crate::error::Error;
use crate::game::Game;
use crate::positions::Rules;

/// More threads than this only repeat each other's work.
const MOST_THREADS: usize = 8;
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
pub(super) struct Task<'a, G: Game> {
    pub(super) rules: Rules<'a, G>,
    pub(super) job: &'a Job,
    /// A canonical position that the facts do not settle.
    pub(super) root: &'a G::State,
    pub(super) goal: Goal,
    /// The most positions to open. A search with a bound stays on one thread.
    pub(super) most: Option<u64>,
}

type Searched<G, T = Finding> = Result<T, Halt<<G as Game>::State>>;

impl<S, W> Search<S, W> {
    pub(super) fn solve<G: Game<State = S>>(
        &mut self,
        task: &Task<'_, G>,
        facts: &mut Facts<S>,
    ) -> Searched<G>
    where
        W: Walk<G>,
    {
        let fresh = || Stack::<S, W>::new(task.job);
        let kept = self.stack.take().filter(Stack::is_reusable);
        let stack = self.stack.insert(kept.unwrap_or_else(fresh));
        let mut result = task.run(stack, &|| Box::new(fresh()), facts);
        if let Ok(None) = result {
            *stack = fresh();
            result = task.run_alone(stack, facts, task.most.unwrap_or(u64::MAX));
        }
        match result {
            Err(Halt::Failed(error)) => Err(Halt::Failed(with_advice(error, stack.depth()))),
            result => {
                self.stack.take_if(|stack| !stack.is_reusable());
                result?.ok_or(Halt::Unfinished)
            }
        }
    }
}

fn with_advice(error: Error, depth: usize) -> Error {
    if depth <= VERY_DEEP {
        return error;
    }
    error.with_note(format_args!(
        "the search was {depth} moves deep, so if play never runs out of positions, \
         try `nearest_first(true)`"
    ))
}

type NewStack<'a, 'w, G> = &'a (dyn Fn() -> Box<AnyStack<'w, G>> + Sync);

impl<G: Game> Task<'_, G> {
    fn context<'a, 'f>(&'a self, facts: Access<'a, 'f, G::State>) -> Context<'a, 'f, G> {
        Context { rules: self.rules, facts, pacer: Pacer::new(self.job), job: self.job }
    }

    /// `None` if threads met something that one thread must look at afresh.
    fn run(
        &self,
        stack: &mut AnyStack<'_, G>,
        new_stack: NewStack<'_, '_, G>,
        facts: &mut Facts<G::State>,
    ) -> Searched<G, Option<Finding>> {
        let threads = self.job.threads().min(MOST_THREADS);
        let is_shared = threads > 1 && self.most.is_none();
        // Small jobs start no threads, and the facts tell whether this job is still small.
        let warm_up = if facts.len() < 1 << 14 { 4096 } else { 512 };
        let alone = if is_shared { warm_up } else { self.most.unwrap_or(u64::MAX) };
        match self.run_alone(stack, facts, alone)? {
            None if is_shared => {}
            found => return found.ok_or(Halt::Unfinished).map(Some),
        }
        match self.run_shared(stack, new_stack, facts, threads) {
            Err(stop @ Halt::Failed(Error::TimeLimit { .. } | Error::Cancelled)) => Err(stop),
            // Threads stray where one alone may never go, so only one alone can say what it meets.
            shared => Ok(shared.ok()),
        }
    }

    fn run_alone(
        &self,
        stack: &mut AnyStack<'_, G>,
        facts: &mut Facts<G::State>,
        most: u64,
    ) -> Searched<G, Option<Finding>> {
        let mut context = self.context(Access::alone(facts));
        if stack.depth() == 0 {
            stack.open(self.root.clone(), self.goal, &mut context)?;
        }
        stack.run(most, &mut context)
    }

    fn run_shared(
        &self,
        lead: &mut AnyStack<'_, G>,
        new_stack: NewStack<'_, '_, G>,
        facts: &mut Facts<G::State>,
        threads: usize,
    ) -> Searched<G> {
        let (shared, workers, answer) = (Shared::new(facts), Workers::default(), OnceLock::new());
        let work = |stack: &mut AnyStack<'_, G>| {
            let mut context = self.context(Access::shared(&shared));
            if stack.depth() == 0 {
                stack.open(self.root.clone(), self.goal, &mut context)?;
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
            Ok(context.facts.publish(self.rules, self.job)?)
        };
        lead.claim_path(&Access::shared(&shared));
        workers.run(threads - 1, || work(lead), || work(&mut new_stack()))?;
        answer.into_inner().ok_or(Halt::Unfinished)
    }
}
