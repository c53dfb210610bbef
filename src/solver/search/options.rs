//! The options of the positions on the stack, each as its unsolved parts.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::Hash;

use super::access::Unpublished;
use super::stack::Context;
use crate::control::{Job, Reservation};
use crate::error::Error;
use crate::game::Game;
use crate::positions::Rules;
use crate::solver::facts::{Facts, SET_BYTES, SmallValues, hash_of};
use crate::values::Nimber;

/// A canonical part whose value is not known yet.
pub(super) struct Part<S> {
    pub(super) state: S,
    pub(super) hash: u64,
}

impl<S: Eq + Hash> Part<S> {
    #[inline(always)]
    fn value(&self, facts: &Facts<S>, own: &Unpublished<S>) -> Option<Nimber> {
        facts.value(self.hash, &self.state).or_else(|| own.get(self.hash, &self.state)?.value())
    }
}

/// A successor, as its unsolved parts and the nim-sum of its solved ones.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// The unsolved parts are `parts[first..first + count]`, largest first.
    first: usize,
    pub(super) count: usize,
    pub(super) sum: Nimber,
    size: u64,
}

impl Choice {
    /// Folds solved parts in, and returns the smallest unsolved one.
    #[inline]
    pub(super) fn refresh<'p, S: Eq + Hash>(
        &mut self,
        parts: &'p [Part<S>],
        facts: &Facts<S>,
        own: &Unpublished<S>,
    ) -> Option<&'p Part<S>> {
        loop {
            let part = parts[self.first..][..self.count].last()?;
            let Some(value) = part.value(facts, own) else { return Some(part) };
            self.fold(value);
        }
    }

    /// Takes in the value of the smallest unsolved part.
    #[inline]
    pub(super) fn fold(&mut self, value: Nimber) {
        self.sum ^= value;
        self.count -= 1;
    }
}

/// The values that a position's options are known to have.
#[derive(Default)]
pub(super) struct Reached {
    pub(super) small: SmallValues,
    large: BTreeSet<Nimber>,
}

impl Reached {
    #[inline]
    pub(super) fn contains(&self, value: Nimber) -> bool {
        self.small.contains(value)
            || (value.get() >= SmallValues::LIMIT && self.large.contains(&value))
    }

    #[inline]
    pub(super) fn insert(&mut self, value: Nimber, memory: &mut Reservation) -> Result<(), Error> {
        if !self.small.insert(value) && self.large.insert(value) {
            memory.grow(SET_BYTES[0])?;
        }
        Ok(())
    }
}

/// Where one position's options begin. They end where the next position's begin.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub(super) choice: usize,
    part: usize,
}

pub(super) struct Options<S> {
    pub(super) choices: Vec<Choice>,
    pub(super) parts: Vec<Part<S>>,
    pub(super) memory: Reservation,
}

impl<S: Eq + Hash> Options<S> {
    pub(super) fn new(job: &Job) -> Self {
        Self { choices: Vec::new(), parts: Vec::new(), memory: job.reservation() }
    }

    pub(super) fn end(&self) -> Start {
        Start { choice: self.choices.len(), part: self.parts.len() }
    }

    /// Adds the option `next`, with those of its parts that have no closed form.
    #[inline]
    pub(super) fn add<G: Game<State = S>>(
        &mut self,
        next: S,
        context: &mut Context<'_, '_, G>,
    ) -> Result<(), Error> {
        let (first, mut sum) = (self.parts.len(), Nimber::ZERO);
        context.pacer.step()?;
        let is_split = match context.rules.parts(&next) {
            Some(parts) => {
                for part in parts {
                    sum ^= self.add_part(part, context)?;
                }
                true
            }
            None => false,
        };
        if !is_split {
            sum = self.add_part(next, context)?;
        }
        let count = self.parts.len() - first;
        self.memory.push(&mut self.choices, Choice { first, count, sum, size: 0 })
    }

    /// Returns the value of a closed form, and otherwise zero.
    #[inline(always)]
    fn add_part<G: Game<State = S>>(
        &mut self,
        part: S,
        Context { rules, pacer, .. }: &mut Context<'_, '_, G>,
    ) -> Result<Nimber, Error> {
        pacer.step()?;
        if let Some(value) = rules.known_grundy(&part) {
            return Ok(value);
        }
        let state = rules.canonical(part);
        self.memory.grow(rules.heap_bytes(&state))?;
        self.memory.push(&mut self.parts, Part { hash: hash_of(&state), state })?;
        Ok(Nimber::ZERO)
    }

    /// Folds in the solved parts of the new options from `start` on, and drops the solved options.
    #[inline]
    pub(super) fn look_up<G: Game<State = S>>(
        &mut self,
        start: Start,
        reached: &mut Reached,
        Context { rules, facts, .. }: &Context<'_, '_, G>,
    ) -> Result<(), Error> {
        let Self { choices, parts, memory } = self;
        let mut kept = start;
        facts.read(|facts, own| {
            for at in start.choice..choices.len() {
                let (Choice { first, count, mut sum, .. }, begin) = (choices[at], kept.part);
                for at in first..first + count {
                    match parts[at].value(facts, own) {
                        Some(value) => sum ^= value,
                        None => {
                            parts.swap(kept.part, at);
                            kept.part += 1;
                        }
                    }
                }
                if kept.part == begin {
                    reached.insert(sum, memory)?;
                    continue;
                }
                choices[kept.choice] =
                    Choice { first: begin, count: kept.part - begin, sum, size: 0 };
                kept.choice += 1;
            }
            Ok::<_, Error>(())
        })?;
        self.truncate(kept, &Reached::default(), *rules);
        Ok(())
    }

    /// Puts the options from `start` on in the order to try them: by their largest part.
    pub(super) fn sort<G: Game<State = S>>(
        &mut self,
        start: Start,
        Context { rules, pacer, .. }: &mut Context<'_, '_, G>,
    ) -> Result<(), Error> {
        for choice in &mut self.choices[start.choice..] {
            pacer.step()?;
            let parts = &mut self.parts[choice.first..][..choice.count];
            parts.sort_unstable_by_key(|part| Reverse(rules.size(&part.state)));
            choice.size = rules.size(&parts[0].state);
        }
        self.choices[start.choice..].sort_unstable_by_key(|choice| (choice.size, choice.first));
        Ok(())
    }

    /// Drops the options from `start` on that are solved by now, and notes their values.
    pub(super) fn drop_solved(
        &mut self,
        start: Start,
        reached: &mut Reached,
        facts: &Facts<S>,
        own: &Unpublished<S>,
    ) -> Result<(), Error> {
        let is_solved = |choice: &mut Choice| choice.refresh(&self.parts, facts, own).is_none();
        (self.choices.extract_if(start.choice.., is_solved))
            .try_for_each(|choice| reached.insert(choice.sum, &mut self.memory))
    }

    /// Frees one position's options, and the values that they reached.
    #[inline]
    pub(super) fn truncate<G: Game<State = S>>(
        &mut self,
        start: Start,
        reached: &Reached,
        rules: Rules<'_, G>,
    ) {
        self.choices.truncate(start.choice);
        let heap = self.parts.drain(start.part..).map(|part| rules.heap_bytes(&part.state));
        self.memory.shrink(heap.sum::<usize>() + reached.large.len() * SET_BYTES[0]);
    }
}
