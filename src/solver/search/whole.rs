//! The search of whole positions.
//!
//! A frame looks its successors up, sets a share of the unsolved ones aside and solves those. If
//! there were more, it then lists its successors again and takes a larger share. So no iterator is
//! kept alive, and a deep stack of positions with many moves each stays small.

use std::hash::Hash;

use super::batch::Batch;
use super::goal::Goal;
use super::stack::{Context, Halt, Step, Walk};
use super::summary::{Spill, Summary};
use crate::control::{Job, Reservation};
use crate::error::Error;
use crate::game::Game;
use crate::positions::Rules;
use crate::solver::facts::{Facts, Finding, hash_of};

struct Frame<Q> {
    summary: Q,
    /// How many states at the top of `Whole::waiting` are this frame's.
    waiting: u32,
    /// How often the successors have been listed.
    listings: u8,
    /// Whether no further listing is needed.
    has_seen_all: bool,
    has_move: bool,
}

pub(crate) struct Whole<S, Q: Summary> {
    frames: Vec<Frame<Q>>,
    /// Unsolved successors, the next to solve on top.
    waiting: Vec<S>,
    batch: Batch<S, Q>,
    spill: Spill,
    memory: Reservation,
}

impl<S: Clone + Eq + Hash + Send, Q: Summary> Whole<S, Q> {
    #[inline]
    fn top(&mut self) -> &mut Frame<Q> {
        self.frames.last_mut().expect("a frame is open")
    }

    #[inline]
    fn skip_rest<G: Game<State = S>>(&mut self, rules: Rules<'_, G>) {
        self.top().has_seen_all = true;
        let count = std::mem::take(&mut self.top().waiting) as usize;
        let skipped = self.waiting.drain(self.waiting.len() - count..);
        self.memory.shrink(skipped.map(|state| rules.heap_bytes(&state)).sum());
    }

    #[inline]
    fn take_in<G: Game<State = S>>(
        &mut self,
        answer: Q::Answer,
        rules: Rules<'_, G>,
    ) -> Result<(), Error> {
        let frame = self.frames.last_mut().expect("a frame is open");
        if frame.summary.absorb(answer, &mut self.spill)? {
            self.skip_rest(rules);
        }
        Ok(())
    }

    /// The top frame's next unsolved successor, if possible one that no other thread is at.
    #[inline]
    fn take_waiting<G: Game<State = S>>(&mut self, context: &Context<'_, '_, G>) -> Option<S> {
        let frame = self.top();
        frame.waiting = frame.waiting.checked_sub(1)?;
        let (others, last) = (frame.waiting as usize, self.waiting.len() - 1);
        let is_free = |&at: &usize| !context.facts.is_claimed(hash_of(&self.waiting[at]));
        let free = context.facts.is_shared().then(|| (last - others..=last).rfind(is_free));
        let next = self.waiting.remove(free.flatten().unwrap_or(last));
        self.memory.shrink(context.rules.heap_bytes(&next));
        Some(next)
    }

    fn list_successors<G: Game<State = S>>(
        &mut self,
        state: &S,
        context: &mut Context<'_, '_, G>,
    ) -> Result<(), Error> {
        let (Self { frames, waiting, batch, spill, memory }, rules) = (self, context.rules);
        let frame = frames.last_mut().expect("a frame is open");
        let share = (Q::FIRST_SHARE as usize) << (2 * frame.listings.min(11));
        frame.listings = frame.listings.saturating_add(1);
        frame.summary.reset(spill);

        let (mut summary, mut successors) = (Q::default(), rules.game.successors(state));
        let (first, mut sifted, mut decided) = (waiting.len(), waiting.len(), false);
        while !frame.has_seen_all && sifted - first < share {
            frame.has_seen_all = batch.fill(&mut successors, context)?;
            frame.has_move |= !batch.is_empty();
            for answer in batch.look_up(&context.facts, memory)? {
                decided |= summary.absorb(answer, spill)?;
            }
            if decided {
                break;
            }
            let earlier = waiting.len();
            while let Some(next) = batch.take_unsolved() {
                memory.grow(rules.heap_bytes(&next))?;
                memory.push(waiting, next)?;
            }
            waiting[earlier..].reverse();
            // The larger columns are read late, since a successor that decides may spare that.
            if frame.has_seen_all || waiting.len() - sifted >= 2 * share {
                context.facts.read(|facts, _| {
                    let skip = |next: &mut S| Q::can_skip(facts, hash_of(next), next);
                    let skipped = waiting.extract_if(sifted.., skip);
                    memory.shrink(skipped.map(|next| rules.heap_bytes(&next)).sum());
                });
                sifted = waiting.len();
            }
        }
        waiting[first..].reverse();
        (frame.summary, frame.waiting) = (summary, (waiting.len() - first) as u32);
        if decided {
            frame.has_seen_all = true;
            frame.waiting = 0;
            memory.shrink(waiting.drain(first..).map(|next| rules.heap_bytes(&next)).sum());
        }
        Ok(())
    }
}

impl<G: Game, Q: Summary> Walk<G> for Whole<G::State, Q> {
    fn new(job: &Job) -> Self {
        let spill = Spill { values: Vec::new(), memory: job.reservation() };
        let memory = job.reservation();
        Self { frames: Vec::new(), waiting: Vec::new(), batch: Batch::new(), spill, memory }
    }

    fn open(
        &mut self,
        state: &G::State,
        _: Goal,
        context: &mut Context<'_, '_, G>,
    ) -> Result<(), Halt<G::State>> {
        if Q::USES_PARTS && context.rules.parts(state).is_some() {
            return Err(Halt::Split);
        }
        let summary = Q::default();
        let frame =
            Frame { summary, waiting: 0, listings: 0, has_seen_all: false, has_move: false };
        Ok(self.memory.push(&mut self.frames, frame)?)
    }

    fn advance(
        &mut self,
        state: &G::State,
        context: &mut Context<'_, '_, G>,
    ) -> Result<Step<G::State>, Halt<G::State>> {
        loop {
            if let Some(next) = self.take_waiting(context) {
                context.pacer.step()?;
                let hash = hash_of(&next);
                let found = context.facts.read(|facts, own| {
                    own.get(hash, &next).or_else(|| Q::recall(facts, hash, &next))
                });
                let Some(found) = found else { return Ok(Step::Descend(next, Goal::Value)) };
                self.take_in(Q::answer(found).ok_or(Halt::Cycle(next))?, context.rules)?;
            } else if self.top().has_seen_all {
                let Frame { summary, has_move, .. } = &self.frames[self.frames.len() - 1];
                return Ok(Step::Close(summary.conclude(
                    *has_move,
                    context.rules.play,
                    &self.spill,
                )));
            } else {
                self.list_successors(state, context)?;
            }
        }
    }

    fn pop(&mut self, rules: Rules<'_, G>) {
        self.skip_rest(rules);
        self.frames.pop().expect("a frame is open").summary.reset(&mut self.spill);
    }

    fn absorb(&mut self, finding: Finding, rules: Rules<'_, G>) -> Result<(), Error> {
        self.take_in(Q::answer(finding).expect("this search finds no draws"), rules)
    }

    fn recall(&self, _: usize, state: &G::State, facts: &Facts<G::State>) -> Option<Finding> {
        Q::recall(facts, hash_of(state), state)
    }
}
