//! The search of whole positions, for an outcome, a value or a remoteness.
//!
//! A frame looks its successors up, sets a share of the unsolved ones aside and solves those. If
//! there were more, it then lists its successors again and takes a larger share. So no iterator is
//! kept alive, and a deep stack of positions with many moves each stays small.

use super::depth_first::{Goal, Halt, Step, Walk, Worker};
use crate::control::{Job, Reservation};
use crate::error::Error;
use crate::positions::{Column, Fact, Positions, Question, Slot, UNSOLVED};
use crate::values::{Nimber, Outcome, Play, Verdict};

/// A deep search holds many millions, so it is packed.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
struct Frame {
    /// What the answers so far come to. For an outcome: 1 once a successor is lost. For a value: a
    /// bit for each value below 64. For a remoteness: the [merit](Verdict::merit) of the best move.
    summary: u64,
    /// How often the successors have been listed.
    listings: u8,
    /// Whether no further listing is needed.
    has_seen_all: bool,
    has_move: bool,
}

pub(super) struct Whole {
    question: Question,
    play: Play,
    frames: Vec<Frame>,
    /// The values from 64 up that successors have, each after the depth of its frame.
    large_values: Vec<[u32; 2]>,
    memory: Reservation,
}

impl Whole {
    pub(super) fn new(question: Question, play: Play, job: &Job) -> Self {
        let memory = job.reservation();
        Self { question, play, frames: Vec::new(), large_values: Vec::new(), memory }
    }

    fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a frame is open")
    }

    /// Where the top frame's large values begin.
    fn first_large_value(&self) -> usize {
        let is_own = |&&[depth, _]: &&[u32; 2]| depth as usize == self.frames.len();
        self.large_values.len() - self.large_values.iter().rev().take_while(is_own).count()
    }

    /// Takes in successors' answers, and says whether the rest no longer matter.
    fn take(&mut self, answers: &[u64]) -> Result<bool, Error> {
        let mut summary = self.top().summary;
        match self.question {
            Question::Outcome => summary |= u64::from(answers.contains(&0)),
            Question::Value => {
                for &value in answers {
                    if value < 64 {
                        summary |= 1 << value;
                    } else if let Ok(value) = u32::try_from(value) {
                        // No list of moves that fits in memory reaches every value below a larger one.
                        self.memory
                            .push(&mut self.large_values, [self.frames.len() as u32, value])?;
                    }
                }
            }
            Question::Remoteness => {
                for &word in answers.iter().filter(|&&word| word != UNSOLVED) {
                    let verdict = Fact { column: Column::Verdicts, word }.verdict();
                    summary = summary.max(verdict.map_or(0, |it| it.before_move().merit()));
                }
            }
        }
        self.top().summary = summary;
        Ok(self.is_decided())
    }

    fn is_decided(&mut self) -> bool {
        self.question == Question::Outcome && self.top().summary != 0
    }

    /// The answer that `fact` gives to the question, if it is one that [`take`](Self::take) can use.
    fn answer(&self, fact: Fact) -> Option<u64> {
        match self.question {
            Question::Outcome => {
                fact.outcome().filter(|&it| it != Outcome::Draw).map(|it| it.is_win().into())
            }
            Question::Value => fact.value().map(Nimber::get),
            Question::Remoteness => fact.verdict().map(|_| fact.payload()),
        }
    }

    fn fact(&self, slot: Slot, positions: &mut dyn Positions) -> Option<Fact> {
        let columns: &[Column] = match self.question {
            Question::Remoteness => &[Column::Verdicts],
            Question::Outcome | Question::Value => &Column::OUTCOMES,
        };
        positions.fact_at(slot, columns)
    }

    fn list_successors(&mut self, slot: Slot, worker: &mut Worker<'_>) -> Result<(), Error> {
        let question = self.question;
        let first_share: usize = if question == Question::Outcome { 32 } else { 128 };
        let listings = self.top().listings;
        let share = first_share << (2 * listings.min(11));
        self.top().listings = listings.saturating_add(1);
        // They are all met again.
        self.large_values.truncate(self.first_large_value());

        let Worker { positions, pacer, .. } = worker;
        let take = &mut |answers: &[u64]| self.take(answers);
        let listed = positions.look_up_successors(slot, question, share, take, pacer)?;
        (self.top().has_seen_all, self.top().has_move) = (listed.is_complete, listed.has_move);
        Ok(())
    }

    fn conclude(&mut self) -> Fact {
        let Frame { summary, has_move, .. } = *self.top();
        let at_end = Verdict::without_move(self.play);
        match self.question {
            Question::Outcome if has_move => Fact::of_outcome(Outcome::loss_if(summary == 0)),
            Question::Outcome => Fact::of_outcome(at_end.outcome()),
            Question::Value if !has_move => Fact::of_value(Nimber::without_move(self.play)),
            Question::Value if summary == u64::MAX => {
                let large = self.large_values[self.first_large_value()..].iter();
                let values = (0..64).chain(large.map(|&[_, value]| value.into()));
                Fact::of_value(Nimber::mex(values.map(Nimber::new)))
            }
            Question::Value => Fact::of_value(Nimber::new(summary.trailing_ones().into())),
            Question::Remoteness if has_move => Fact::of_verdict(Verdict::from_merit(summary)),
            Question::Remoteness => Fact::of_verdict(at_end),
        }
    }
}

/// Of the waiting successors from `first` up, brings to the top the first that no thread is at.
fn prefer_unclaimed(first: Slot, Worker { positions, claims, .. }: &mut Worker<'_>) {
    let Some(claims) = claims else { return };
    let top = positions.len() - 1;
    let free = (first..=top).rfind(|&slot| !claims.has(positions.key(slot)));
    (free.unwrap_or(top)..top).for_each(|slot| positions.swap(slot, slot + 1));
}

impl Walk for Whole {
    fn open(&mut self, slot: Slot, _: Goal, worker: &mut Worker<'_>) -> Result<(), Halt> {
        if self.question != Question::Remoteness && worker.positions.splits(slot) {
            return Err(Halt::Hook);
        }
        Ok(self.memory.push(&mut self.frames, Frame::default())?)
    }

    fn advance(&mut self, slot: Slot, worker: &mut Worker<'_>) -> Result<Step, Halt> {
        while !self.is_decided() {
            let top = worker.positions.len() - 1;
            if top == slot {
                if self.top().has_seen_all {
                    break;
                }
                self.list_successors(slot, worker)?;
                continue;
            }
            worker.pacer.step()?;
            prefer_unclaimed(slot + 1, worker);
            // An earlier successor's search may have solved it.
            let fact = self.fact(top, worker.positions);
            match fact.and_then(|fact| self.answer(fact)) {
                Some(answer) => self.take(&[answer])?,
                None if fact.is_some_and(Fact::is_infinite) => return Err(Halt::Cycle),
                None => return Ok(Step::Descend(Goal::Solve)),
            };
            worker.positions.truncate(top);
        }
        Ok(Step::Close(self.conclude()))
    }

    fn absorb(&mut self, fact: Fact) -> Result<(), Error> {
        self.take(self.answer(fact).as_slice()).map(drop)
    }

    fn pop(&mut self) {
        self.large_values.truncate(self.first_large_value());
        self.frames.pop();
    }

    fn recall(&self, slot: Slot, _: Goal, positions: &mut dyn Positions) -> Option<Fact> {
        self.fact(slot, positions).filter(|&fact| self.answer(fact).is_some())
    }
}
