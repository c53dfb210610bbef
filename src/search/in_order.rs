//! The walks that show play to end. They take successors strictly in their listed order.
//!
//! The other walks look ahead in the memo, so their course depends on earlier queries. These skip
//! only what they have themselves finished, so what they meet depends on the root alone.

use super::depth_first::{Goal, Halt, Step, Walk, Worker};
use crate::control::{Job, Reservation};
use crate::error::Error;
use crate::positions::{Column, Fact, InOrder, Positions, Slot};
use crate::values::{Play, Verdict};

/// The search for a winning move takes a longer line than this for one that may never end.
const LONGEST_LINE: u64 = 1 << 14;

#[derive(Default)]
struct Frame {
    /// How many successors have been pushed so far.
    listed: usize,
    has_seen_all: bool,
    /// Set once no further successor matters.
    result: Option<InOrder>,
    /// The longest line below it so far.
    height: u64,
}

pub(super) struct Ordered {
    /// The convention under which to stop at the first loss. `None` visits every successor.
    play: Option<Play>,
    longest_line: u64,
    frames: Vec<Frame>,
    /// Whether it has gone twice the longest line deep, and is now closing its frames. Going that
    /// far settles the first half of the line, so that the next moves of the game need no search.
    is_turning_back: bool,
    memory: Reservation,
}

impl Ordered {
    pub(super) fn new(play: Option<Play>, job: &Job) -> Self {
        let (longest_line, memory) = (job.threshold(LONGEST_LINE), job.reservation());
        Self { play, longest_line, frames: Vec::new(), is_turning_back: false, memory }
    }

    fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a frame is open")
    }

    /// Pushes the next successors, the first on top. Each time it takes four times as many.
    fn list_more(&mut self, slot: Slot, worker: &mut Worker<'_>) -> Result<(), Error> {
        let (frame, Worker { positions, pacer, .. }) = (self.top(), worker);
        let mut budget = 3 * frame.listed as u64 + 16;
        frame.has_seen_all = positions.push_successors(slot, frame.listed, &mut budget, pacer)?;
        let count = positions.len() - 1 - slot;
        frame.listed += count;
        (0..count / 2).for_each(|at| positions.swap(slot + 1 + at, slot + count - at));
        Ok(())
    }

    fn meet_hook(&mut self) -> Result<(), Halt> {
        self.top().result = Some(InOrder::MeetsHook);
        if self.play.is_some() { Ok(()) } else { Err(Halt::Hook) }
    }

    fn conclude(&mut self, play: Play) -> Fact {
        let (longest_line, depth) = (self.longest_line, self.frames.len() as u64);
        let Frame { listed, result, height, .. } = *self.top();
        if self.is_turning_back {
            // Nothing is known of the positions near the turning point.
            let nothing = Fact { column: Column::Endings, word: 0 };
            return if depth < longest_line {
                Fact::in_order(InOrder::MayNotEnd, 0)
            } else {
                nothing
            };
        }
        let wins_at_end = listed == 0 && Verdict::without_move(play).outcome().is_win();
        let result = match result {
            _ if height > longest_line => InOrder::MayNotEnd,
            Some(result) => result,
            None if wins_at_end => InOrder::Won,
            None => InOrder::Lost,
        };
        Fact::in_order(result, height)
    }
}

fn is_stated(slot: Slot, positions: &dyn Positions) -> bool {
    positions.stated(slot).0.is_some()
}

impl Walk for Ordered {
    fn open(&mut self, slot: Slot, _: Goal, worker: &mut Worker<'_>) -> Result<(), Halt> {
        self.memory.push(&mut self.frames, Frame::default())?;
        self.is_turning_back =
            self.play.is_some() && self.frames.len() as u64 > 2 * self.longest_line;
        let has_hook = is_stated(slot, worker.positions) || worker.positions.splits(slot);
        if has_hook { self.meet_hook() } else { Ok(()) }
    }

    fn advance(&mut self, slot: Slot, worker: &mut Worker<'_>) -> Result<Step, Halt> {
        while self.top().result.is_none() && !self.is_turning_back {
            worker.pacer.step()?;
            let top = worker.positions.len() - 1;
            if top == slot && self.top().has_seen_all {
                break;
            } else if top == slot {
                self.list_more(slot, worker)?;
            } else if is_stated(top, worker.positions) {
                self.meet_hook()?;
            } else {
                worker.positions.canonicalize(top)?;
                let Some(fact) = self.recall(top, Goal::Solve, worker.positions) else {
                    return Ok(Step::Descend(Goal::Solve));
                };
                self.absorb(fact)?;
                worker.positions.truncate(top);
            }
        }
        Ok(Step::Close(self.play.map_or(Fact::ACYCLIC, |play| self.conclude(play))))
    }

    fn absorb(&mut self, fact: Fact) -> Result<(), Error> {
        if let Some((result, height)) = self.play.and(fact.found_in_order()) {
            let frame = self.top();
            frame.height = frame.height.max(height + 1);
            frame.result = match result {
                InOrder::Won => None,
                InOrder::Lost => Some(InOrder::Won),
                InOrder::MeetsHook | InOrder::MayNotEnd => Some(result),
            };
        }
        Ok(())
    }

    fn pop(&mut self) {
        self.frames.pop();
    }

    fn recall(&self, slot: Slot, _: Goal, positions: &mut dyn Positions) -> Option<Fact> {
        positions.fact_at(slot, &[Column::Endings]).filter(|fact| match self.play {
            Some(_) => fact.found_in_order().is_some(),
            None => fact.is_acyclic(),
        })
    }
}
