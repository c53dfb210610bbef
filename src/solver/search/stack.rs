//! One thread's depth-first search: the path, the cycle test, and recording what it finds.

use std::fmt::Debug;
use std::hash::Hash;
use std::hint::black_box;

use super::access::Access;
use super::goal::Goal;
use crate::control::{Job, Pacer, Reservation};
use crate::error::Error;
use crate::game::Game;
use crate::positions::Rules;
use crate::solver::facts::{Cost, Facts, Finding, hash_of};

/// Threads part ways near the root, so only this many frames concern the others.
const WATCHED_FRAMES: usize = 64;
/// A search this deep is a chain, which threads cannot share, or has no end.
pub(super) const VERY_DEEP: usize = 1 << 13;
const WARMED_FRAMES: usize = 32;

/// Why a search gave no answer.
pub(crate) enum Halt<S> {
    /// This position can repeat, or is a known draw.
    Cycle(S),
    /// A position fell into parts, and the search over parts will do better.
    Split,
    /// It has opened as many positions as it may.
    Unfinished,
    Failed(Error),
}

impl<S> From<Error> for Halt<S> {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl<S: Debug> From<Halt<S>> for Error {
    fn from(halt: Halt<S>) -> Self {
        match halt {
            Halt::Failed(error) => error,
            Halt::Cycle(position) => Self::cycle(&position),
            Halt::Split | Halt::Unfinished => unreachable!("the route takes another method then"),
        }
    }
}

/// What one thread works with.
pub(crate) struct Context<'a, 'f, G: Game> {
    pub(super) rules: Rules<'a, G>,
    pub(super) facts: Access<'a, 'f, G::State>,
    pub(super) pacer: Pacer<'a>,
    pub(super) job: &'a Job,
}

pub(crate) enum Step<S> {
    Descend(S, Goal),
    Close(Finding),
}

/// A way to choose which successors to solve. It keeps a frame for each position of the path.
///
/// The stack sees it as a trait object, so that a game compiles one stack for all its walks.
pub(crate) trait Walk<G: Game>: Send {
    fn new(job: &Job) -> Self
    where
        Self: Sized;

    /// Pushes the frame of `state`.
    fn open(
        &mut self,
        state: &G::State,
        goal: Goal,
        context: &mut Context<'_, '_, G>,
    ) -> Result<(), Halt<G::State>>;

    /// Takes the top frame, that of `state`, as far as the facts allow.
    fn advance(
        &mut self,
        state: &G::State,
        context: &mut Context<'_, '_, G>,
    ) -> Result<Step<G::State>, Halt<G::State>>;

    fn pop(&mut self, rules: Rules<'_, G>);

    /// Tells the top frame what came of its latest descent.
    fn absorb(&mut self, finding: Finding, rules: Rules<'_, G>) -> Result<(), Error>;

    /// A fact that settles the frame at `depth`.
    fn recall(&self, depth: usize, state: &G::State, facts: &Facts<G::State>) -> Option<Finding>;
}

pub(crate) struct Stack<S, W: ?Sized> {
    path: Vec<S>,
    /// For each position of the path: `opened` when it was opened.
    opened_before: Vec<u32>,
    opened: u32,
    /// The depth below which to [warm up](Self::warm_up) again.
    warmed_from: usize,
    memory: Reservation,
    walk: W,
}

pub(super) type AnyStack<'w, G> = Stack<<G as Game>::State, dyn Walk<G> + 'w>;

impl<S, W: ?Sized> Stack<S, W> {
    pub(super) fn new<G: Game<State = S>>(job: &Job) -> Self
    where
        W: Walk<G> + Sized,
    {
        let (walk, memory) = (W::new(job), job.reservation());
        Self {
            path: Vec::new(),
            opened_before: Vec::new(),
            opened: 0,
            warmed_from: 0,
            walk,
            memory,
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.path.len()
    }

    /// Whether it is empty and small, and so worth keeping for the next search.
    pub(super) fn is_reusable(&self) -> bool {
        self.path.is_empty() && self.path.capacity() <= 1024
    }
}

impl<G: Game<State = S>, S: Eq + Hash> Stack<S, dyn Walk<G> + '_> {
    pub(super) fn open(
        &mut self,
        state: S,
        goal: Goal,
        context: &mut Context<'_, '_, G>,
    ) -> Result<(), Halt<S>> {
        // Brent's test: a search that has entered a cycle goes round it for ever, so it meets this
        // one ancestor in the end. The facts need no marks, and a stopped search leaves none.
        let ancestor = self.path.len().checked_ilog2().map(|power| (1 << power) - 1);
        if ancestor.is_some_and(|depth: usize| self.path[depth] == state) {
            return Err(Halt::Cycle(state));
        }
        if context.facts.is_shared() {
            context.facts.set_claim(hash_of(&state), true);
        }
        self.memory.grow(context.rules.heap_bytes(&state))?;
        self.memory.push(&mut self.opened_before, self.opened)?;
        self.memory.push(&mut self.path, state)?;
        self.walk.open(&self.path[self.path.len() - 1], goal, context)?;
        self.opened = self.opened.wrapping_add(1);
        if self.path.len() > VERY_DEEP {
            // Only a long run of closing frames is worth it.
            self.warmed_from = self.path.len() - WARMED_FRAMES;
        }
        context.pacer.count_positions(1);
        Ok(())
    }

    /// Searches until the root closes, or until `most` more positions have been opened.
    pub(super) fn run(
        &mut self,
        mut most: u64,
        context: &mut Context<'_, '_, G>,
    ) -> Result<Option<Finding>, Halt<S>> {
        while let Some(state) = self.path.last().filter(|_| most > 0) {
            context.pacer.step()?;
            match self.walk.advance(state, context)? {
                Step::Descend(next, goal) => {
                    most -= 1;
                    self.open(next, goal, context)?;
                }
                Step::Close(finding) => {
                    let Context { rules, job, .. } = *context;
                    let (key, cost) = self.pop(context);
                    context.facts.record(rules, key, finding, cost, job)?;
                    if self.path.is_empty() {
                        return Ok(Some(finding));
                    }
                    self.walk.absorb(finding, rules)?;
                    if self.path.len() < self.warmed_from {
                        self.warm_up(context);
                    }
                }
            }
        }
        Ok(None)
    }

    /// A very deep stack is mostly a chain, whose positions are recorded one after another. Looking
    /// the next few up together overlaps their cache misses.
    #[inline(never)]
    fn warm_up(&mut self, context: &Context<'_, '_, G>) {
        self.warmed_from = self.path.len().saturating_sub(WARMED_FRAMES);
        context.facts.read(|facts, _| {
            for state in &self.path[self.warmed_from..] {
                black_box(facts.outcome(hash_of(state), state));
            }
        });
        if self.warmed_from < VERY_DEEP {
            self.warmed_from = 0;
        }
    }

    #[inline]
    fn pop(&mut self, context: &Context<'_, '_, G>) -> ((u64, S), Cost) {
        let (state, before) =
            self.path.pop().zip(self.opened_before.pop()).expect("a frame is open");
        self.walk.pop(context.rules);
        self.memory.shrink(context.rules.heap_bytes(&state));
        let hash = hash_of(&state);
        context.facts.set_claim(hash, false);
        ((hash, state), Cost::of(self.opened.wrapping_sub(before)))
    }

    pub(super) fn claim_path(&self, facts: &Access<'_, '_, S>) {
        self.path.iter().for_each(|state| facts.set_claim(hash_of(state), true));
    }

    /// Leaves the frames that other threads have solved. Gives the root's finding if it is one.
    pub(super) fn catch_up(
        &mut self,
        context: &Context<'_, '_, G>,
    ) -> Result<Option<Finding>, Error> {
        let solved = context.facts.read(|facts, _| {
            let mut watched = self.path.iter().take(WATCHED_FRAMES).enumerate();
            watched.find_map(|(depth, state)| Some((depth, self.walk.recall(depth, state, facts)?)))
        });
        let Some((depth, finding)) = solved else { return Ok(None) };
        while self.path.len() > depth {
            self.pop(context);
        }
        if depth > 0 {
            self.walk.absorb(finding, context.rules)?;
        }
        Ok((depth == 0).then_some(finding))
    }
}
