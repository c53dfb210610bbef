//! Solving a space in its own order.
//!
//! Threads take chunks in turn. While earlier chunks are unfinished, a position reads the
//! successors below them and notes the others. Those are taken in once the chunk's turn has come.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Duration;

use crossbeam_utils::CachePadded;

use super::cells::{ALIGNMENT, Cells, View};
use super::layout::{Layout, locate, misnumbered};
use super::recurrence::Recurrence;
use crate::control::{Instant, Pacer, Reservation, Workers};
use crate::error::Error;
use crate::game::Game;
use crate::space::Space;

/// Shorter chunks spend their time on handing over, and longer ones on noting successors.
const CHUNK_TIME: Duration = Duration::from_micros(24);

enum Stop {
    /// A position needs a later one, or has no code.
    OutOfOrder,
    TooNarrow,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Fills `cells`, widening them as needed. `false` if the order does not allow it.
pub(super) fn fill<R: Recurrence, G: Game, S: Space<State = G::State>>(
    layout: &Layout<'_, '_, '_, G, S>,
    cells: &mut Cells,
    memory: &mut Reservation,
) -> Result<bool, Error> {
    let mut finished = 0;
    loop {
        layout.job.expect_positions((layout.size - finished) as u64);
        let at_start = || CachePadded::new(AtomicUsize::new(finished));
        let pass = Pass { layout, cells: cells.view(), claimed: at_start(), finished: at_start() };
        let filled = Workers::share(
            layout.job,
            |_| Worker::<R, _>::new(layout),
            |worker, workers| pass.solve_chunk(worker, workers),
        );
        finished = pass.finished.load(Acquire);
        match filled {
            Ok(()) => return Ok(true),
            Err(Stop::OutOfOrder) => return Ok(false),
            Err(Stop::TooNarrow) => cells.widen(finished, memory, layout.job)?,
            Err(Stop::Failed(error)) => return Err(error),
        }
    }
}

/// Successors that could not be read yet.
struct Waiting<State> {
    inside: Vec<usize>,
    outside: Vec<State>,
    memory: Reservation,
    failure: Option<Error>,
}

impl<State> Waiting<State> {
    /// Says whether it failed.
    #[inline(always)]
    fn add_inside(&mut self, index: usize) -> bool {
        if self.inside.len() == self.inside.capacity() && self.grow_fails() {
            return true;
        }
        self.inside.push(index);
        false
    }

    #[cold]
    fn grow_fails(&mut self) -> bool {
        self.failure = self.memory.make_room(&mut self.inside, 1).err();
        self.failure.is_some()
    }

    #[cold]
    fn add_outside(&mut self, state: State) -> bool {
        self.failure = self.memory.push(&mut self.outside, state).err();
        self.failure.is_some()
    }

    #[inline(always)]
    fn ends(&self) -> [usize; 2] {
        [self.inside.len(), self.outside.len()]
    }
}

/// A position that waits for successors, and where its share of each list ends.
struct Suspended {
    index: usize,
    waiting: [usize; 2],
    remembered: usize,
}

struct Worker<'a, R, State> {
    recurrence: R,
    waiting: Waiting<State>,
    remembered: Vec<u64>,
    suspended: Vec<Suspended>,
    chunk: usize,
    pacer: Pacer<'a>,
}

impl<'a, R: Recurrence, State> Worker<'a, R, State> {
    fn new<G: Game, S>(layout: &Layout<'_, '_, 'a, G, S>) -> Self {
        let Layout { rules, job, .. } = *layout;
        let (inside, outside, remembered, suspended) = Default::default();
        let waiting = Waiting { inside, outside, memory: job.reservation(), failure: None };
        let (recurrence, pacer) = (R::new(rules.play, job), Pacer::new(job));
        Self { recurrence, waiting, remembered, suspended, chunk: ALIGNMENT, pacer }
    }
}

struct Pass<'p, 'l, 'q, 'a, G: Game, S> {
    layout: &'p Layout<'l, 'q, 'a, G, S>,
    cells: View<'p>,
    claimed: CachePadded<AtomicUsize>,
    /// Every cell below this is final.
    finished: CachePadded<AtomicUsize>,
}

impl<G: Game, S: Space<State = G::State>> Pass<'_, '_, '_, '_, G, S> {
    /// Says whether there may be more to do.
    fn solve_chunk<R: Recurrence>(
        &self,
        worker: &mut Worker<'_, R, G::State>,
        workers: &Workers,
    ) -> Result<bool, Stop> {
        let Layout { job, size, space, .. } = *self.layout;
        let start = self.claimed.fetch_add(worker.chunk, Relaxed).min(size);
        let (end, began) = (size.min(start + worker.chunk), Instant::now());
        let mut next = start;
        while next < end {
            let finished = self.finished.load(Acquire);
            if finished == start {
                self.take_in_waiting(worker)?;
            }
            let ready = (finished < start).then_some(finished);
            let stretch = next..if ready.is_some() { end.min(next + ALIGNMENT) } else { end };
            next = stretch.end;
            self.solve_stretch(space, self.layout.rules.game, stretch, ready, worker)?;
        }
        let took = began.elapsed();
        if !workers.wait_until(job, || self.finished.load(Acquire) >= start)? || start == end {
            return Ok(false);
        }
        self.take_in_waiting(worker)?;
        self.finished.store(end, Release);
        worker.pacer.count_positions((end - start) as u64);
        worker.chunk = match took {
            _ if took < CHUNK_TIME / 2 => worker.chunk * 2,
            _ if took > CHUNK_TIME * 2 => worker.chunk / 2,
            _ => worker.chunk,
        }
        .clamp(ALIGNMENT, 1 << 16);
        Ok(true)
    }

    /// Works on `stretch` with the cells below `ready`, or with `None` all the earlier ones.
    ///
    /// The space and the game are arguments so that the compiler knows that no store changes them.
    #[inline(never)]
    fn solve_stretch<R: Recurrence>(
        &self,
        space: &S,
        game: &G,
        stretch: Range<usize>,
        ready: Option<usize>,
        worker: &mut Worker<'_, R, G::State>,
    ) -> Result<(), Stop> {
        let (rules, cells) = (self.layout.rules, R::view(self.cells));
        for index in stretch {
            let Worker { recurrence, waiting, pacer, .. } = worker;
            pacer.step()?;
            let state = self.layout.state_at(index)?;
            if let Some(code) = R::closed_form(rules, &state) {
                store(cells, index, code)?;
                continue;
            }
            let (below, before) = (ready.unwrap_or(index), waiting.ends());
            let (mut absorb, later) = (recurrence.start(), &mut *waiting);
            let earlier = cells.below(below);
            pacer.any(
                game.successors(&state),
                #[inline(always)]
                move |next| match locate(rules, space, next) {
                    Ok(next) if earlier.has(next) => absorb(earlier.get(next)),
                    Ok(next) if next < below => absorb(cells.get(next)),
                    Ok(next) => later.add_inside(next),
                    Err(next) => later.add_outside(next),
                },
            )?;
            if waiting.failure.is_some() {
                waiting.failure.take().map_or(Ok(()), Err)?;
            }
            let count = waiting.ends()[0] - before[0] + waiting.ends()[1] - before[1];
            let is_stuck = || game.successors(&state).next().is_none();
            if let Some(code) = recurrence.conclude(count, is_stuck)? {
                waiting.inside.truncate(before[0]);
                waiting.outside.truncate(before[1]);
                store(cells, index, code)?;
                continue;
            }
            let Worker { recurrence, waiting, remembered, suspended, .. } = worker;
            recurrence.suspend(count).try_for_each(|code| waiting.memory.push(remembered, code))?;
            let position =
                Suspended { index, waiting: waiting.ends(), remembered: remembered.len() };
            waiting.memory.push(suspended, position)?;
            if ready.is_none() {
                self.take_in_waiting(worker)?;
            }
        }
        Ok(())
    }

    /// Finishes the suspended positions, now that all before them are final.
    #[inline(never)]
    fn take_in_waiting<R: Recurrence>(
        &self,
        worker: &mut Worker<'_, R, G::State>,
    ) -> Result<(), Stop> {
        let Worker { recurrence, waiting, remembered, suspended, .. } = worker;
        let (cells, mut from) = (R::view(self.cells), [0; 3]);
        for Suspended { index, waiting: [inside, outside], remembered: kept } in suspended.drain(..)
        {
            let (listed, mut latest) = (&waiting.inside[from[0]..inside], 0);
            let mut absorb = recurrence.start();
            let decided = listed.iter().any(|&next| {
                latest = latest.max(next);
                next < index && absorb(cells.get(next))
            });
            if latest >= self.layout.size {
                let Layout { rules, space, size, .. } = *self.layout;
                let state = space.state_at(index);
                let is_beyond =
                    |next: &G::State| locate(rules, space, next.clone()).is_ok_and(|at| at >= size);
                let culprit = rules.game.successors(&state).find(is_beyond);
                return Err(misnumbered(culprit.as_ref().unwrap_or(&state)).into());
            }
            if !decided && !listed.is_empty() && latest >= index {
                return Err(Stop::OutOfOrder);
            }
            for next in waiting.outside[from[1]..outside].iter().take_while(|_| !decided) {
                let code = self.layout.search(|query| R::search(query, next))?;
                if absorb(code.ok_or(Stop::OutOfOrder)?) {
                    break;
                }
            }
            drop(absorb);
            store(cells, index, recurrence.resume(&remembered[from[2]..kept])?)?;
            from = [inside, outside, kept];
        }
        waiting.inside.clear();
        waiting.outside.clear();
        remembered.clear();
        Ok(())
    }
}

#[inline(always)]
fn store(cells: View<'_>, index: usize, code: u64) -> Result<(), Stop> {
    cells.holds(code).then(|| cells.set(index, code)).ok_or(Stop::TooNarrow)
}
