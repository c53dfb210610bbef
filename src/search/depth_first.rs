//! The memoized depth-first search: its path, its test for cycles, and recording what it finds.
//!
//! It runs on a stack of its own, so depth is no limit. A [`Walk`] chooses the successors to solve.

use super::in_order::Ordered;
use super::parts::OverParts;
use super::threads::{Claims, share};
use super::whole::Whole;
use crate::control::{Job, Pacer, Reservation};
use crate::error::Error;
use crate::positions::{Column, Fact, Positions, Question, Slot};
use crate::values::{Nimber, Play};

/// A query starts no thread before it has opened this many positions.
const POSITIONS_ALONE: u64 = 1 << 12;
/// Threads part ways near the root, so only this many frames concern the others.
const WATCHED_FRAMES: usize = 64;
/// A search this deep is a chain, which threads cannot share, or has no end.
const VERY_DEEP: usize = 1 << 13;
/// Threads publish this many facts at a time, to take the lock seldom. So does a very deep search,
/// which solves one position after another, and whose cache misses then overlap.
const PUBLISHED_TOGETHER: usize = 32;

/// Why a search gave no answer.
pub(crate) enum Halt {
    /// It met a position that can repeat, so a method that lists the graph must take over.
    Cycle,
    /// It met a position that a hook answers for: with parts or, in a visit of all, a theorem.
    Hook,
    /// Its caller ended it during a pause.
    CalledOff,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Which walk a search takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Walking {
    Whole(Question),
    OverParts,
    /// Successors in their listed order, up to the first loss.
    InOrder,
    /// All within reach, to show that nothing there can repeat.
    Everywhere,
}

/// What the search over parts asks of a position. The other walks have one question each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Answer the walk's question; over parts, find the value.
    Solve,
    /// Tell whether the value is this one.
    Test(Nimber),
}

/// What one thread works with.
pub(super) struct Worker<'a> {
    pub(super) positions: &'a mut dyn Positions,
    pub(super) pacer: Pacer<'a>,
    /// `None` while there is no other thread.
    pub(super) claims: Option<&'a Claims>,
}

pub(super) enum Step {
    /// Solve the position that is now on top.
    Descend(Goal),
    Close(Fact),
}

/// A way to choose which successors to solve. It keeps a frame for each position of the path, and
/// that position's successors in the slots above it.
pub(super) trait Walk: Send + Sync {
    /// Pushes the frame of the position in `slot`, which is on top.
    fn open(&mut self, slot: Slot, goal: Goal, worker: &mut Worker<'_>) -> Result<(), Halt>;

    /// Takes the top frame, that of `slot`, as far as the facts allow.
    fn advance(&mut self, slot: Slot, worker: &mut Worker<'_>) -> Result<Step, Halt>;

    /// Tells the top frame what came of its latest descent.
    fn absorb(&mut self, fact: Fact) -> Result<(), Error>;

    fn pop(&mut self);

    /// A fact that meets `goal` for the position in `slot`.
    fn recall(&self, slot: Slot, goal: Goal, positions: &mut dyn Positions) -> Option<Fact>;

    /// The goal of the frame at `depth`.
    fn goal(&self, _depth: usize) -> Goal {
        Goal::Solve
    }
}

/// One position of the path. Deep searches hold many millions, so it is small.
struct Opened {
    slot: u32,
    /// How many positions had been opened before it, wrapping round.
    after: u32,
}

/// Is called between ever longer stretches of a search, with the positions of the latest. The
/// search goes on if it says `true`. It must leave the stack of positions as it found it.
pub(crate) type Pause<'a> = &'a mut dyn FnMut(&mut dyn Positions, u64) -> Result<bool, Error>;

/// One thread's search. It can be used for one root after another.
pub(crate) struct DepthFirst {
    pub(crate) walking: Walking,
    play: Play,
    walk: Box<dyn Walk>,
    path: Vec<Opened>,
    opened: u32,
    memory: Reservation,
}

impl DepthFirst {
    pub(crate) fn new(walking: Walking, play: Play, job: &Job) -> Self {
        let walk: Box<dyn Walk> = match walking {
            Walking::Whole(question) => Box::new(Whole::new(question, play, job)),
            Walking::OverParts => Box::new(OverParts::new(play, job)),
            Walking::InOrder => Box::new(Ordered::new(Some(play), job)),
            Walking::Everywhere => Box::new(Ordered::new(None, job)),
        };
        Self { walking, play, walk, path: Vec::new(), opened: 0, memory: job.reservation() }
    }

    /// Another search of the same kind.
    pub(super) fn sibling(&self, job: &Job) -> Self {
        Self::new(self.walking, self.play, job)
    }

    /// Whether it is idle and small, and so worth keeping for the next root.
    pub(crate) fn is_reusable(&self) -> bool {
        self.path.is_empty() && self.path.capacity() <= 1024
    }

    pub(super) fn is_very_deep(&self) -> bool {
        self.path.len() > VERY_DEEP
    }

    /// Meets `goal` for the canonical position in `root`, from the facts or by a search.
    ///
    /// Unless it fails, it leaves the stack of positions as it found it.
    pub(crate) fn solve(
        &mut self,
        positions: &mut dyn Positions,
        root: Slot,
        goal: Goal,
        job: &Job,
        pause: Pause<'_>,
    ) -> Result<Fact, Halt> {
        if let Some(fact) = self.walk.recall(root, goal, positions) {
            return Ok(fact);
        }
        let len = positions.len();
        let found = self.solve_in_stretches(positions, root, goal, job, pause);
        // After an error, freeing a large stack would only delay the news.
        if !matches!(found, Err(Halt::Failed(_))) {
            positions.truncate(len);
        }
        found
    }

    /// Solves `root` on this thread. [`Halt::CalledOff`] if `most` positions are too few.
    pub(crate) fn solve_within(
        mut self,
        positions: &mut dyn Positions,
        root: Slot,
        most: u64,
        job: &Job,
    ) -> Result<(), Halt> {
        let mut worker = Worker { positions, pacer: Pacer::new(job), claims: None };
        self.run(root, Goal::Solve, most, &mut worker)?.map(drop).ok_or(Halt::CalledOff)
    }

    fn solve_in_stretches(
        &mut self,
        positions: &mut dyn Positions,
        root: Slot,
        goal: Goal,
        job: &Job,
        pause: Pause<'_>,
    ) -> Result<Fact, Halt> {
        let (len, alone) = (positions.len(), job.threshold(POSITIONS_ALONE));
        let is_in_order = matches!(self.walking, Walking::InOrder | Walking::Everywhere);
        let mut may_share = job.threads() > 1 && !is_in_order;
        // In a query that is large already, threads pay sooner.
        let mut stretch = if job.positions() < alone { alone } else { alone.div_ceil(8) };
        let mut is_first = true;
        loop {
            // A search that is still on its way down has nothing to share.
            let is_chain = self.is_very_deep() || self.path.len() as u64 > 32 + stretch / 16;
            let found = if may_share && !is_first && !is_chain {
                match share(self, positions, root, goal, stretch, job) {
                    Ok(found) => found,
                    Err(stop @ Halt::Failed(Error::TimeLimit { .. } | Error::Cancelled)) => {
                        return Err(stop);
                    }
                    // Threads stray where one alone may never go: into a cycle, down an endless
                    // line, or out of memory. Only one alone can say what the search meets.
                    Err(_) => {
                        (*self, may_share) = (self.sibling(job), false);
                        positions.truncate(len);
                        None
                    }
                }
            } else {
                let mut worker = Worker { positions, pacer: Pacer::new(job), claims: None };
                let found = self.run(root, goal, stretch, &mut worker);
                let published = worker.positions.publish();
                found.and_then(|found| Ok(published.map(|()| found)?))?
            };
            if let Some(fact) = found {
                self.abandon(0);
                return Ok(fact);
            }
            if !pause(positions, stretch)? {
                return Err(Halt::CalledOff);
            }
            (stretch, is_first) = (stretch.saturating_mul(4), false);
        }
    }

    /// Searches until the root closes, or until `most` more positions have been opened.
    pub(super) fn run(
        &mut self,
        root: Slot,
        goal: Goal,
        mut most: u64,
        worker: &mut Worker<'_>,
    ) -> Result<Option<Fact>, Halt> {
        if self.path.is_empty() {
            worker.positions.copy(root)?;
            self.open(goal, worker)?;
        }
        while let Some(top) = self.path.last().filter(|_| most > 0) {
            worker.pacer.step()?;
            match self.walk.advance(top.slot as Slot, worker)? {
                Step::Descend(goal) => {
                    most -= 1;
                    self.open(goal, worker)?;
                }
                Step::Close(fact) => {
                    self.close(fact, worker)?;
                    if self.path.is_empty() {
                        return Ok(Some(fact));
                    }
                    self.walk.absorb(fact)?;
                }
            }
        }
        Ok(None)
    }

    /// Opens the position on top of the stack.
    fn open(&mut self, goal: Goal, worker: &mut Worker<'_>) -> Result<(), Halt> {
        let slot = worker.positions.len() - 1;
        // Brent's test: a search that has entered a cycle goes round it for ever, so it meets this
        // one ancestor in the end. The facts need no marks, and a stopped search leaves none.
        if let Some(power) = self.path.len().checked_ilog2()
            && worker.positions.are_equal(self.path[(1 << power) - 1].slot as Slot, slot)
        {
            return Err(Halt::Cycle);
        }
        if let Some(claims) = worker.claims {
            claims.set(worker.positions.key(slot), true);
        }
        let opened = Opened { slot: super::moves::id(slot)?, after: self.opened };
        self.memory.push(&mut self.path, opened)?;
        self.walk.open(slot, goal, worker)?;
        self.opened = self.opened.wrapping_add(1);
        worker.pacer.count_positions(1);
        Ok(())
    }

    fn close(&mut self, fact: Fact, worker: &mut Worker<'_>) -> Result<(), Error> {
        let Some(Opened { slot, after }) = self.path.pop() else { return Ok(()) };
        self.walk.pop();
        worker.positions.truncate(slot as Slot + 1);
        if let Some(claims) = worker.claims {
            claims.set(worker.positions.key(slot as Slot), false);
        }
        // The memo may drop exclusions of the least cost. Keep those that someone will ask for.
        let is_wanted = self.walking != Walking::OverParts || self.path.is_empty();
        let least = if is_wanted && fact.column == Column::Exclusions { 2 } else { 1 };
        let cost = self.opened.wrapping_sub(after).max(least);
        let unpublished = worker.positions.record(fact.costing(cost));
        let may_wait = worker.claims.is_some() || self.is_very_deep();
        if may_wait && unpublished < PUBLISHED_TOGETHER {
            return Ok(());
        }
        worker.positions.publish()
    }

    /// Drops the frames from `depth` on, but not their positions.
    fn abandon(&mut self, depth: usize) {
        self.path.drain(depth..).for_each(|_| self.walk.pop());
    }

    pub(super) fn claim_path(&self, from: usize, is_claimed: bool, worker: &Worker<'_>) {
        for (opened, claims) in self.path[from..].iter().zip(worker.claims.iter().cycle()) {
            claims.set(worker.positions.key(opened.slot as Slot), is_claimed);
        }
    }

    /// Leaves the frames that other threads have solved. Gives the root's fact if it is one.
    pub(super) fn catch_up(&mut self, worker: &mut Worker<'_>) -> Result<Option<Fact>, Error> {
        for depth in 0..self.path.len().min(WATCHED_FRAMES) {
            let slot = self.path[depth].slot as Slot;
            let Some(fact) = self.walk.recall(slot, self.walk.goal(depth), worker.positions) else {
                continue;
            };
            self.claim_path(depth, false, worker);
            self.abandon(depth);
            worker.positions.truncate(slot);
            if depth == 0 {
                return Ok(Some(fact));
            }
            return self.walk.absorb(fact).map(|()| None);
        }
        Ok(None)
    }
}
