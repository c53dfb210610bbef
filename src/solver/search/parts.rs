//! The search over parts, which prunes by value.
//!
//! It takes the exact values of an option's small parts, and asks of the largest only whether its
//! value is the one that matters (Lemoine and Viennot, "Nimbers are inevitable", 2012).
//!
//! A part has value `k` when no option has value `k` and some option has each lower value. So a
//! frame works in rounds, and each round asks whether any option has one given value.

use super::goal::Goal;
use super::options::{Options, Reached, Start};
use super::stack::{Context, Halt, Step, Walk};
use crate::control::Job;
use crate::error::Error;
use crate::game::Game;
use crate::positions::Rules;
use crate::solver::facts::{Facts, Finding, SmallValues, hash_of};
use crate::values::Nimber;

/// Options are looked up this many at a time. More would waste work after a refutation.
const BATCH: usize = 4;

struct Frame {
    goal: Goal,
    reached: Reached,
    /// The value that this round looks for: the tested one first, then each from zero up.
    sought: Nimber,
    /// Whether the rounds from zero up have begun.
    ascending: bool,
    start: Start,
    next_choice: usize,
    claimed: Claimed,
    /// Set if the position has no move.
    terminal: Option<Nimber>,
}

/// How a round treats the options that another thread is at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Claimed {
    Skip,
    /// Some were skipped, so the round needs a second sweep.
    Skipped,
    Join,
}

impl Frame {
    #[inline]
    fn is_refuted(&self) -> bool {
        matches!(self.goal, Goal::Test(value) if self.reached.contains(value))
    }

    /// Ends a sweep of the options. Gives the value if that proves it, or else sets up the next.
    fn end_sweep(&mut self) -> Option<Nimber> {
        let found = self.reached.contains(self.sought);
        self.next_choice = self.start.choice;
        if !found && self.claimed == Claimed::Skipped {
            self.claimed = Claimed::Join;
            return None;
        }
        if !found && self.ascending {
            return Some(self.sought);
        }
        let least = if self.ascending { self.sought.get() } else { 0 };
        let mut values = (least..).map(Nimber::new);
        self.sought = values.find(|&value| !self.reached.contains(value))?;
        (self.claimed, self.ascending) = (Claimed::Skip, true);
        // No option has the tested value, and every lower one is reached.
        (self.goal == Goal::Test(self.sought)).then_some(self.sought)
    }
}

pub(crate) struct OverParts<S> {
    frames: Vec<Frame>,
    options: Options<S>,
}

impl<G: Game> Walk<G> for OverParts<G::State> {
    fn new(job: &Job) -> Self {
        Self { frames: Vec::new(), options: Options::new(job) }
    }

    /// Builds the options, but only until one of them refutes the goal.
    fn open(
        &mut self,
        state: &G::State,
        goal: Goal,
        context: &mut Context<'_, '_, G>,
    ) -> Result<(), Halt<G::State>> {
        let (start, options) = (self.options.end(), &mut self.options);
        let mut frame = Frame {
            goal,
            reached: Reached::default(),
            sought: if let Goal::Test(value) = goal { value } else { Nimber::ZERO },
            ascending: goal == Goal::Value,
            start,
            next_choice: start.choice,
            claimed: Claimed::Skip,
            terminal: Some(Nimber::without_move(context.rules.play)),
        };
        let (mut successors, mut has_more) = (context.rules.game.successors(state), true);
        while has_more && !frame.is_refuted() {
            let batch = options.end();
            for _ in 0..BATCH {
                let Some(next) = successors.next() else {
                    has_more = false;
                    break;
                };
                frame.terminal = None;
                options.add(next, context)?;
            }
            options.look_up(batch, &mut frame.reached, context)?;
        }
        if !frame.is_refuted() {
            options.sort(start, context)?;
        }
        Ok(options.memory.push(&mut self.frames, frame)?)
    }

    fn advance(
        &mut self,
        _: &G::State,
        Context { facts: access, pacer, .. }: &mut Context<'_, '_, G>,
    ) -> Result<Step<G::State>, Halt<G::State>> {
        let (frame, options) =
            (self.frames.last_mut().expect("a frame is open"), &mut self.options);
        if let Some(value) = frame.terminal {
            return Ok(Step::Close(Finding::Value(value)));
        }
        while !frame.is_refuted() {
            pacer.step()?;
            let choice = options.choices.get_mut(frame.next_choice);
            let Some(choice) = choice.filter(|_| !frame.reached.contains(frame.sought)) else {
                if let Some(value) = frame.end_sweep() {
                    return Ok(Step::Close(Finding::Value(value)));
                }
                // Look every option up before descending into any.
                access.read(|facts, own| {
                    options.drop_solved(frame.start, &mut frame.reached, facts, own)
                })?;
                continue;
            };
            let open = access.read(|facts, own| {
                let part = choice.refresh(&options.parts, facts, own)?;
                let needed = frame.sought ^ choice.sum;
                // A large value that is ruled out cannot be stored, and would be tested over and over.
                let is_tested = choice.count == 1 && needed.get() < SmallValues::LIMIT;
                let goal = if is_tested { Goal::Test(needed) } else { Goal::Value };
                let is_excluded = || {
                    own.get(part.hash, &part.state).is_some_and(|found| found.excludes(needed))
                        || facts.excluded(part.hash, &part.state).contains(needed)
                };
                (goal == Goal::Value || !is_excluded()).then_some((part, goal))
            });
            match open {
                Some((part, _))
                    if frame.claimed != Claimed::Join && access.is_claimed(part.hash) =>
                {
                    frame.claimed = Claimed::Skipped;
                }
                Some((part, goal)) => return Ok(Step::Descend(part.state.clone(), goal)),
                None if choice.count == 0 => {
                    frame.reached.insert(choice.sum, &mut options.memory)?
                }
                None => {}
            }
            frame.next_choice += 1;
        }
        Ok(Step::Close(Finding::Excluded(frame.reached.small)))
    }

    fn pop(&mut self, rules: Rules<'_, G>) {
        let frame = self.frames.pop().expect("a frame is open");
        self.options.truncate(frame.start, &frame.reached, rules);
    }

    fn absorb(&mut self, finding: Finding, _: Rules<'_, G>) -> Result<(), Error> {
        let frame = self.frames.last_mut().expect("a frame is open");
        match finding.value() {
            Some(value) => self.options.choices[frame.next_choice].fold(value),
            None => frame.next_choice += 1,
        }
        Ok(())
    }

    fn recall(&self, depth: usize, part: &G::State, facts: &Facts<G::State>) -> Option<Finding> {
        self.frames[depth].goal.recall(facts, hash_of(part), part)
    }
}
