//! One thread's search over parts, on an explicit stack.
//!
//! A part has value `k` when no option has value `k` and some option has each lower value. So a
//! frame works in rounds, and each round asks whether any option has one given value.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::mem::{replace, take};

use super::PartsSearch;
use super::knowledge::{Findings, Known, Memos};
use crate::control::{Job, Pacer, Reservation, Workers};
use crate::error::Error;
use crate::game::Game;
use crate::solver::memo::hash_of;
use crate::solver::rules::Rules;
use crate::solver::search::{Halt, sentinel_depth};

/// Threads part ways near the root, so only this many frames concern the others.
const WATCHED_FRAMES: usize = 64;
/// About what a `BTreeSet<u64>` spends on a value.
const LARGE_VALUE_BYTES: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// Find the Grundy value.
    Value,
    /// Tell whether the Grundy value is this one.
    Test(u64),
}

impl Goal {
    #[inline]
    pub(super) fn is_met_by(self, known: Known) -> bool {
        known.value().is_some() || matches!(self, Self::Test(value) if known.excludes(value))
    }
}

/// A canonical part whose value is not known yet.
struct Part<S> {
    state: S,
    hash: u64,
}

/// A successor, as its unsolved parts and the nim-sum of its solved ones.
#[derive(Clone, Copy)]
struct Choice {
    /// The unsolved parts are `parts[first..first + count]`, largest first.
    first: usize,
    count: usize,
    sum: u64,
    size: u64,
}

/// The values that a position's options are known to have.
#[derive(Default)]
struct Reached {
    small: Known,
    large: BTreeSet<u64>,
}

impl Reached {
    #[inline]
    fn contains(&self, value: u64) -> bool {
        self.small.excludes(value) || (value >= Known::EXCLUDABLE && self.large.contains(&value))
    }

    #[inline]
    fn insert(&mut self, value: u64, memory: &mut Reservation) -> Result<(), Error> {
        if value < Known::EXCLUDABLE {
            self.small.exclude(value);
        } else if self.large.insert(value) {
            memory.grow(LARGE_VALUE_BYTES)?;
        }
        Ok(())
    }
}

struct Frame<S> {
    state: S,
    hash: u64,
    goal: Goal,
    reached: Reached,
    /// The value that this round looks for: the tested one first, then each from zero up.
    sought: u64,
    /// Whether the rounds from zero up have begun.
    ascending: bool,
    /// This frame owns `choices[first_choice..]` and `parts[first_part..]` while it is on top.
    first_choice: usize,
    first_part: usize,
    next_choice: usize,
    etiquette: Etiquette,
}

/// How a round treats the options that another thread has open.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Etiquette {
    Avoid,
    /// Some were passed over, so the round needs a second sweep.
    Avoided,
    Join,
}

enum Next<S> {
    Descend(S, Goal),
    Close(Known),
}

/// The shared memo together with this worker's own findings.
struct View<'a, S> {
    shared: &'a Memos<S>,
    own: &'a Findings<S>,
}

impl<S: Eq + Hash> View<'_, S> {
    #[inline]
    fn own(&self, hash: u64, state: &S) -> Option<Known> {
        if self.own.is_empty() {
            None
        } else {
            Some(self.own.find(hash, |found| found.0 == *state)?.1)
        }
    }

    #[inline]
    fn value(&self, hash: u64, state: &S) -> Option<u64> {
        self.shared.values.get_hashed(hash, state).or_else(|| self.own(hash, state)?.value())
    }

    /// Whether `value` is ruled out for a part whose own value is not known.
    #[inline]
    fn excludes(&self, Part { state, hash }: &Part<S>, value: u64) -> bool {
        let excludes = |known: Known| known.excludes(value);
        self.own(*hash, state).is_some_and(excludes)
            || self.shared.exclusions.get_hashed(*hash, state).is_some_and(excludes)
    }

    /// Folds solved parts into `choice`, and returns its smallest unsolved one.
    #[inline]
    fn refresh<'p>(&self, choice: &mut Choice, parts: &'p [Part<S>]) -> Option<&'p Part<S>> {
        loop {
            let part = parts[choice.first..][..choice.count].last()?;
            let Some(value) = self.value(part.hash, &part.state) else { return Some(part) };
            choice.sum ^= value;
            choice.count -= 1;
        }
    }
}

/// The stacks of a worker that was stopped. Freeing them at once could delay the error.
pub(super) struct Leftovers<S> {
    _frames: Vec<Frame<S>>,
    _choices: Vec<Choice>,
    _parts: Vec<Part<S>>,
    _memory: Reservation,
}

pub(super) struct Worker<'a, G: Game> {
    rules: Rules<'a, G>,
    search: &'a PartsSearch<G::State>,
    workers: &'a Workers,
    job: &'a Job,
    pacer: Pacer<'a>,
    frames: Vec<Frame<G::State>>,
    choices: Vec<Choice>,
    parts: Vec<Part<G::State>>,
    findings: Findings<G::State>,
    threads: usize,
    memory: Reservation,
}

impl<G: Game> Drop for Worker<'_, G> {
    fn drop(&mut self) {
        if !self.frames.is_empty() || !self.parts.is_empty() {
            self.search.leave(Leftovers {
                _frames: take(&mut self.frames),
                _choices: take(&mut self.choices),
                _parts: take(&mut self.parts),
                _memory: replace(&mut self.memory, self.job.reservation()),
            });
        }
    }
}

impl<'a, G: Game> Worker<'a, G> {
    pub(super) fn new(
        rules: Rules<'a, G>,
        search: &'a PartsSearch<G::State>,
        workers: &'a Workers,
        job: &'a Job,
    ) -> Self {
        let (frames, choices, parts, findings) = Default::default();
        let (pacer, memory) = (Pacer::new(job), job.reservation());
        Self {
            rules,
            search,
            workers,
            job,
            pacer,
            frames,
            choices,
            parts,
            findings,
            threads: 1,
            memory,
        }
    }

    pub(super) fn is_done(&self) -> bool {
        self.frames.is_empty()
    }

    pub(super) fn share_with(&mut self, threads: usize) {
        self.threads = threads;
        if threads > 1 {
            self.frames.iter().for_each(|frame| self.search.knowledge.set_open(frame.hash, true));
        }
    }

    pub(super) fn start(&mut self, part: &G::State, goal: Goal) -> Result<(), Halt<G::State>> {
        self.open(part.clone(), goal)
    }

    /// Searches until the goal is met, or `most_positions` more have been opened.
    pub(super) fn work(&mut self, mut most_positions: usize) -> Result<(), Halt<G::State>> {
        while !self.is_done() && most_positions > 0 && !self.workers.is_dismissed() {
            self.pacer.step()?;
            match self.advance()? {
                Next::Descend(part, goal) => {
                    most_positions -= 1;
                    self.open(part, goal)?;
                }
                Next::Close(known) => self.close(known)?,
            }
        }
        if self.threads > 1 {
            self.search.knowledge.publish(&mut self.findings, self.job)?;
            self.workers.dismiss();
            self.frames
                .iter()
                .take(WATCHED_FRAMES)
                .for_each(|frame| self.search.knowledge.set_open(frame.hash, false));
        }
        Ok(())
    }

    /// Pushes a frame and builds its options, but only until one of them refutes the goal.
    fn open(&mut self, state: G::State, goal: Goal) -> Result<(), Halt<G::State>> {
        if sentinel_depth(self.frames.len()).is_some_and(|depth| self.frames[depth].state == state)
        {
            return Err(Halt::Cycle(state));
        }
        self.pacer.count_position();
        let Self { rules, pacer, choices, parts, memory, .. } = self;
        let (rules, first_choice, first_part) = (*rules, choices.len(), parts.len());
        let shared = self.search.knowledge.read();
        let view = View { shared: &shared, own: &self.findings };
        let mut reached = Reached::default();

        for next in rules.game.successors(&state) {
            pacer.step()?;
            let mut choice = Choice { first: parts.len(), count: 0, sum: 0, size: 0 };
            let mut add = |part: G::State| -> Result<(), Error> {
                if let Some(value) = rules.known_grundy(&part) {
                    choice.sum ^= value.get();
                    return Ok(());
                }
                let state = rules.canonical(part);
                let hash = hash_of(&state);
                if let Some(value) = view.value(hash, &state) {
                    choice.sum ^= value;
                    return Ok(());
                }
                choice.count += 1;
                memory.grow(rules.heap_bytes(&state))?;
                memory.push(parts, Part { state, hash })
            };
            let split = rules
                .parts(&next)
                .map(|mut split| split.try_for_each(|part| pacer.step().and_then(|()| add(part))));
            split.unwrap_or_else(|| add(next))?;
            if choice.count == 0 {
                reached.insert(choice.sum, memory)?;
                if goal == Goal::Test(choice.sum) {
                    break;
                }
            } else {
                memory.push(choices, choice)?;
            }
        }
        drop(shared);

        let sought = if let Goal::Test(value) = goal { value } else { 0 };
        if goal == Goal::Value || !reached.contains(sought) {
            for choice in &mut choices[first_choice..] {
                pacer.step()?;
                let parts = &mut parts[choice.first..][..choice.count];
                parts.sort_unstable_by_key(|part| !rules.size(&part.state));
                choice.size = rules.size(&parts[0].state);
            }
            choices[first_choice..].sort_unstable_by_key(|choice| (choice.size, choice.first));
        }
        let hash = hash_of(&state);
        if self.threads > 1 {
            self.search.knowledge.set_open(hash, true);
        }
        memory.grow(rules.heap_bytes(&state))?;
        let frame = Frame {
            state,
            hash,
            goal,
            reached,
            sought,
            ascending: goal == Goal::Value,
            first_choice,
            first_part,
            next_choice: first_choice,
            etiquette: Etiquette::Avoid,
        };
        Ok(memory.push(&mut self.frames, frame)?)
    }

    /// Takes the top frame as far as the memo allows.
    fn advance(&mut self) -> Result<Next<G::State>, Error> {
        let Self { frames, choices, parts, memory, pacer, .. } = self;
        let frame = frames.last_mut().expect("the search is not done");
        if matches!(frame.goal, Goal::Test(value) if frame.reached.contains(value)) {
            return Ok(Next::Close(frame.reached.small));
        }
        let shared = self.search.knowledge.read();
        let view = View { shared: &shared, own: &self.findings };
        loop {
            pacer.step()?;
            let found = frame.reached.contains(frame.sought);
            if found && !frame.ascending {
                return Ok(Next::Close(frame.reached.small));
            }
            if !found && let Some(choice) = choices.get_mut(frame.next_choice) {
                if let Some(part) = view.refresh(choice, parts) {
                    let needed = frame.sought ^ choice.sum;
                    let goal = if choice.count == 1 { Goal::Test(needed) } else { Goal::Value };
                    if goal == Goal::Value || !view.excludes(part, needed) {
                        let avoid = self.threads > 1 && frame.etiquette != Etiquette::Join;
                        if !(avoid && self.search.knowledge.is_open(part.hash)) {
                            return Ok(Next::Descend(part.state.clone(), goal));
                        }
                        frame.etiquette = Etiquette::Avoided;
                    }
                } else {
                    frame.reached.insert(choice.sum, memory)?;
                }
                frame.next_choice += 1;
                continue;
            }

            // The sweep is over.
            if !found && frame.etiquette == Etiquette::Avoided {
                frame.etiquette = Etiquette::Join;
            } else if !found && frame.ascending {
                return Ok(Next::Close(Known::exactly(frame.sought)));
            } else {
                frame.etiquette = Etiquette::Avoid;
                frame.sought = if frame.ascending { frame.sought } else { 0 };
                frame.ascending = true;
                while frame.reached.contains(frame.sought) {
                    frame.sought += 1;
                }
                // No option has the tested value, and every lower one is reached.
                if frame.goal == Goal::Test(frame.sought) {
                    return Ok(Next::Close(Known::exactly(frame.sought)));
                }
            }

            // Look every option up before descending into any, and drop the solved ones.
            let mut kept = frame.first_choice;
            for index in frame.first_choice..choices.len() {
                pacer.step()?;
                let mut choice = choices[index];
                if view.refresh(&mut choice, parts).is_some() {
                    choices[kept] = choice;
                    kept += 1;
                } else {
                    frame.reached.insert(choice.sum, memory)?;
                }
            }
            choices.truncate(kept);
            frame.next_choice = frame.first_choice;
        }
    }

    fn pop(&mut self) -> Option<Frame<G::State>> {
        let frame = self.frames.pop()?;
        self.choices.truncate(frame.first_choice);
        let heap = |part: Part<G::State>| self.rules.heap_bytes(&part.state);
        let parts: usize = self.parts.drain(frame.first_part..).map(heap).sum();
        let large = frame.reached.large.len() * LARGE_VALUE_BYTES;
        self.memory.shrink(parts + large + self.rules.heap_bytes(&frame.state));
        if self.threads > 1 {
            self.search.knowledge.set_open(frame.hash, false);
        }
        Some(frame)
    }

    fn unwind_to(&mut self, depth: usize) {
        while self.frames.len() > depth {
            self.pop();
        }
    }

    fn close(&mut self, known: Known) -> Result<(), Error> {
        let Frame { state, hash, .. } = self.pop().expect("the search is not done");
        // A solved part is folded in by the parent. A refuted one is only passed over.
        if let (None, Some(parent)) = (known.value(), self.frames.last_mut()) {
            parent.next_choice += 1;
        }
        match self.findings.find_mut(hash, |found| found.0 == state) {
            Some(found) => found.1 = found.1.and(known),
            None => {
                let heap = self.rules.heap_bytes(&state);
                self.findings.insert_unique(hash, (state, known, heap), |found| hash_of(&found.0));
            }
        }
        if self.findings.len() > 32 * (self.threads - 1) {
            self.search.knowledge.publish(&mut self.findings, self.job)?;
            if self.threads > 1 {
                self.abandon_what_others_solved();
            }
        }
        Ok(())
    }

    fn abandon_what_others_solved(&mut self) {
        let shared = self.search.knowledge.read();
        let solved = self
            .frames
            .iter()
            .take(WATCHED_FRAMES)
            .position(|frame| frame.goal.is_met_by(shared.get(frame.hash, &frame.state)));
        drop(shared);
        if let Some(depth) = solved {
            self.unwind_to(depth);
        }
    }
}
