//! The memoized depth-first search, on an explicit stack.
//!
//! A frame looks its successors up, sets a batch of the unsolved ones aside and solves those. If
//! the batch filled, it then lists its successors again with a larger batch. So no iterator is kept
//! alive, and a deep stack of positions with many moves each stays small.

use std::hash::Hash;

use super::handful::Handful;
use super::memo::Memo;
use super::question::{Question, Recalled, Spill};
use super::retrograde::Retrograde;
use super::rules::Rules;
use crate::control::{Job, Pacer, Reservation};
use crate::error::Error;
use crate::game::Game;

/// Why a search gave no answer.
pub(super) enum Halt<S> {
    /// This position can repeat, or is a known draw.
    Cycle(S),
    /// A position fell into parts, and the search over parts will do better.
    Parts,
    Failed(Error),
}

impl<S> From<Error> for Halt<S> {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The depth of the one ancestor that a new frame is compared with.
///
/// This is Brent's cycle test. A search that has entered a cycle goes round it for ever, so it
/// meets that ancestor in the end. The memo needs no marks for open positions, and a stopped
/// search leaves none behind.
#[inline]
pub(super) fn sentinel_depth(depth: usize) -> Option<usize> {
    depth.checked_ilog2().map(|power| (1 << power) - 1)
}

/// Why the listing of successors breaks off.
enum Pause {
    Full,
    Decided,
    /// Boxed, so that the usual result fits in registers.
    Failed(Box<Error>),
}

impl From<Error> for Pause {
    #[cold]
    fn from(error: Error) -> Self {
        Self::Failed(Box::new(error))
    }
}

struct Frame<S, Q> {
    state: S,
    summary: Q,
    /// How many states at the top of `Stack::unsolved` are this frame's.
    unsolved: u32,
    /// The batch for the next listing of the successors; zero once all have been seen.
    next_batch: u32,
}

struct Stack<S, Q> {
    frames: Vec<Frame<S, Q>>,
    unsolved: Vec<S>,
    handful: Handful<S>,
    spill: Spill,
    memory: Reservation,
}

impl<S: Clone + Eq + Hash, Q> Stack<S, Q> {
    fn new(job: &Job) -> Self {
        let spill = Spill { values: Vec::new(), memory: job.reservation() };
        Self {
            frames: Vec::new(),
            unsolved: Vec::new(),
            handful: Handful::new(),
            spill,
            memory: job.reservation(),
        }
    }
}

pub(super) struct Search<S, Q> {
    pub(super) memo: Memo<S, u64>,
    /// Kept after a stop, because freeing a deep stack would delay the error.
    stack: Option<Stack<S, Q>>,
}

impl<S: Clone + Eq + Hash, Q: Question> Search<S, Q> {
    pub(super) fn new(job: &Job) -> Self {
        Self { memo: Memo::new(job), stack: None }
    }

    pub(super) fn drop_stack(&mut self) {
        self.stack = None;
    }

    /// Solves the canonical position `root`. With `watch_parts` it halts on meeting parts.
    pub(super) fn solve<G: Game<State = S>>(
        &mut self,
        rules: Rules<'_, G>,
        root: &S,
        retrograde: &Retrograde<S>,
        watch_parts: bool,
        job: &Job,
    ) -> Result<u64, Halt<S>> {
        if let Some(answer) = self.memo.get(root) {
            return Ok(answer);
        }
        self.stack.take_if(|stack| !stack.frames.is_empty());
        let mut stack = self.stack.take().unwrap_or_else(|| Stack::new(job));
        let (memo, pacer) = (&mut self.memo, Pacer::new(job));
        let mut run = Run { rules, memo, stack: &mut stack, retrograde, watch_parts, pacer, job };
        let answer = run.solve(root.clone());
        drop(run);
        let reusable = answer.is_ok() && stack.frames.capacity() <= 1024;
        if reusable || matches!(answer, Err(Halt::Failed(_))) {
            self.stack = Some(stack);
        }
        answer
    }
}

struct Run<'a, G: Game, Q> {
    rules: Rules<'a, G>,
    memo: &'a mut Memo<G::State, u64>,
    stack: &'a mut Stack<G::State, Q>,
    retrograde: &'a Retrograde<G::State>,
    watch_parts: bool,
    pacer: Pacer<'a>,
    job: &'a Job,
}

impl<G: Game, Q: Question> Run<'_, G, Q> {
    fn solve(&mut self, root: G::State) -> Result<u64, Halt<G::State>> {
        self.stack.memory.grow(self.rules.heap_bytes(&root))?;
        let mut frame = self.open(root)?;
        loop {
            self.pacer.step()?;
            let answer = if let Some(next) = self.take_unsolved(&mut frame) {
                match self.recall(&next)? {
                    Some(answer) => {
                        self.stack.memory.shrink(self.rules.heap_bytes(&next));
                        answer
                    }
                    None => {
                        self.stack.memory.push(&mut self.stack.frames, frame)?;
                        frame = self.open(next)?;
                        continue;
                    }
                }
            } else if frame.next_batch != 0 {
                self.list_successors(&mut frame)?;
                continue;
            } else {
                let answer = self.close(frame)?;
                let Some(parent) = self.stack.frames.pop() else { return Ok(answer) };
                frame = parent;
                answer
            };
            if frame.summary.absorb(answer, &mut self.stack.spill)? {
                self.skip_rest(&mut frame);
            }
        }
    }

    #[inline]
    fn open(&mut self, state: G::State) -> Result<Frame<G::State, Q>, Halt<G::State>> {
        let frames = &self.stack.frames;
        if sentinel_depth(frames.len()).is_some_and(|depth| frames[depth].state == state) {
            return Err(Halt::Cycle(state));
        }
        if Q::USES_PARTS && self.watch_parts && self.rules.parts(&state).is_some() {
            return Err(Halt::Parts);
        }
        self.pacer.count_position();
        Ok(Frame { state, summary: Q::default(), unsolved: 0, next_batch: Q::FIRST_BATCH })
    }

    #[inline]
    fn close(&mut self, frame: Frame<G::State, Q>) -> Result<u64, Error> {
        let answer =
            frame.summary.conclude(self.rules.play, self.memo.len(), &mut self.stack.spill);
        let heap = self.rules.heap_bytes(&frame.state);
        self.stack.memory.shrink(heap);
        // On an unnoticed cycle, a deeper frame of the same position may have closed already.
        if self.memo.get(&frame.state).is_none() {
            self.memo.insert(frame.state, answer, heap, self.job)?;
        }
        Ok(answer)
    }

    #[inline]
    fn recall(&self, state: &G::State) -> Result<Option<u64>, Halt<G::State>> {
        if let Some(answer) = self.memo.get(state) {
            return Ok(Some(answer));
        }
        match self.retrograde.get(state).map_or(Recalled::Nothing, Q::from_verdict) {
            Recalled::Answer(answer) => Ok(Some(answer)),
            Recalled::Draw => Err(Halt::Cycle(state.clone())),
            Recalled::Nothing => Ok(None),
        }
    }

    #[inline]
    fn take_unsolved(&mut self, frame: &mut Frame<G::State, Q>) -> Option<G::State> {
        frame.unsolved = frame.unsolved.checked_sub(1)?;
        self.stack.unsolved.pop()
    }

    #[inline]
    fn skip_rest(&mut self, frame: &mut Frame<G::State, Q>) {
        frame.next_batch = 0;
        while let Some(state) = self.take_unsolved(frame) {
            self.stack.memory.shrink(self.rules.heap_bytes(&state));
        }
    }

    fn list_successors(&mut self, frame: &mut Frame<G::State, Q>) -> Result<(), Error> {
        let Self { rules, memo, stack, pacer, .. } = self;
        let Stack { unsolved, handful, spill, memory, .. } = &mut **stack;
        let (rules, first, batch) = (*rules, unsolved.len(), frame.next_batch);
        frame.summary.reset(spill);
        let (mut summary, mut successors) = (Q::default(), rules.game.successors(&frame.state));
        let next_batch = 'listing: loop {
            handful.clear();
            let (mut listed, mut held) = (0, 0);
            // Unlike `for`, this runs nested iterators as nested loops, whatever gets inlined.
            let stop = successors.try_for_each(|next| {
                pacer.step()?;
                if let Some(answer) = Q::closed_form(rules, &next) {
                    if summary.absorb(answer, spill)? {
                        return Err(Pause::Decided);
                    }
                } else {
                    let next = rules.canonical(next);
                    memory.grow(rules.heap_bytes(&next))?;
                    held += rules.heap_bytes(&next);
                    handful.push(next);
                }
                listed += 1;
                if listed < Q::HANDFUL { Ok(()) } else { Err(Pause::Full) }
            });
            memory.shrink(held);
            match stop {
                Ok(()) | Err(Pause::Full) => {}
                Err(Pause::Decided) => break None,
                Err(Pause::Failed(error)) => return Err(*error),
            }
            for answer in handful.look_up(memo, memory)? {
                if summary.absorb(answer, spill)? {
                    break 'listing None;
                }
            }
            let earlier = unsolved.len();
            while let Some(next) = handful.take_unsolved() {
                memory.grow(rules.heap_bytes(&next))?;
                memory.push(unsolved, next)?;
            }
            unsolved[earlier..].reverse();
            if listed < Q::HANDFUL {
                break Some(0);
            }
            if unsolved.len() - first >= batch as usize {
                summary.reset(spill);
                break Some(batch.saturating_mul(4).min(u32::MAX / 2));
            }
        };
        drop(successors);
        unsolved[first..].reverse();
        frame.summary = summary;
        frame.unsolved = (unsolved.len() - first) as u32;
        match next_batch {
            Some(next_batch) => frame.next_batch = next_batch,
            None => self.skip_rest(frame),
        }
        Ok(())
    }
}
