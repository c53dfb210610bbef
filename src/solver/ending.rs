//! Choosing moves that end the game.
//!
//! Where positions repeat, a move can keep the win without nearing it. Each move of a game may come
//! from another solver, so the choice must rest on the position alone. `docs/solver.md` says why
//! the rules here end the game together.

use super::plan::Plan;
use crate::control::Pacer;
use crate::error::Error;
use crate::game::Progress;
use crate::positions::{Column, Fact, InOrder, Slot};
use crate::search::{Halt, LookAhead, PartsGraph, Reading, Walking};
use crate::values::Nimber;

/// The moves that are listed to see whether a win is near.
const SHORT_SIGHT: u64 = 1 << 10;
/// The moves that are listed to see whether a hook hides a cycle.
const LONG_SIGHT: u64 = 1 << 16;

/// Is given a successor that it may change, and may leave others above it.
type Test<'t, 'a> = &'t mut dyn FnMut(&mut Plan<'a>, Slot) -> Result<bool, Error>;

impl<'a> Plan<'a> {
    /// The first listed successor of `root` that passes `test`.
    fn first_successor(&mut self, root: Slot, test: Test<'_, 'a>) -> Result<Option<Slot>, Error> {
        let (first, mut pacer, mut listed) = (self.positions.len(), Pacer::new(self.job), 0);
        loop {
            let mut budget = 3 * listed as u64 + 64;
            let is_last = self.positions.push_successors(root, listed, &mut budget, &mut pacer)?;
            let end = self.positions.len();
            for next in first..end {
                pacer.step()?;
                let copy = self.positions.copy(next)?;
                let passes = test(self, copy)?;
                self.positions.truncate(end);
                if passes {
                    return Ok(Some(next));
                }
            }
            self.positions.truncate(first);
            if is_last {
                return Ok(None);
            }
            listed += end - first;
        }
    }

    /// The successor of `root` whose canonical form is `target`.
    fn successor_like(&mut self, root: Slot, target: Slot) -> Result<Option<Slot>, Error> {
        self.positions.canonicalize(target)?;
        self.first_successor(root, &mut |plan, next| {
            plan.positions.canonicalize(next)?;
            Ok(plan.positions.are_equal(next, target))
        })
    }

    /// The first listed move that wins fastest, else draws, else loses slowest.
    pub(super) fn best_successor(&mut self, root: Slot) -> Result<Option<Slot>, Error> {
        let copy = self.positions.copy(root)?;
        let Some(wanted) = self.verdict(copy)?.after_best_move() else { return Ok(None) };
        self.positions.truncate(copy);
        self.first_successor(root, &mut |plan, next| plan.has_verdict(next, wanted))
    }

    /// For a won position: a winning successor that nears the end, by the rules alone. `None` if
    /// the game leans on a hook there, which `has_engine` says that it does everywhere.
    pub(super) fn win_by_rules(
        &mut self,
        root: Slot,
        has_engine: bool,
    ) -> Result<Option<Slot>, Error> {
        if self.settings.nearest_first {
            return self.best_successor(root);
        }
        let sight =
            LookAhead::new(self.positions, root, self.job.threshold(SHORT_SIGHT), self.job)?;
        let fastest = self.fastest_win(root, &sight)?;
        if fastest.is_some() || has_engine {
            return Ok(fastest);
        }
        let canonical = self.positions.copy_canonical(root)?;
        match self.in_order(canonical)? {
            InOrder::MayNotEnd => self.best_successor(root),
            InOrder::MeetsHook | InOrder::Lost => Ok(None),
            InOrder::Won => {
                // Mirror images list their moves in other orders, and the search followed this one.
                let target = self.first_successor(canonical, &mut |plan, next| {
                    plan.positions.canonicalize(next)?;
                    Ok(plan.in_order(next)? == InOrder::Lost)
                })?;
                target.map_or(Ok(None), |target| self.successor_like(root, target))
            }
        }
    }

    /// For a won position that leans on a hook: a winning successor that nears the end. `None` if no
    /// cycle is in sight, so that any will do.
    pub(super) fn win_beside_hooks(&mut self, root: Slot) -> Result<Option<Slot>, Error> {
        let sight = LookAhead::new(self.positions, root, LONG_SIGHT, self.job)?;
        if let Some(next) = self.fastest_win(root, &sight)? {
            return Ok(Some(next));
        }
        let parts_repeat = self.positions.splits(root) && self.parts_repeat(root)?;
        // The rounds of a sum that is left whole cannot be compared with those of its parts.
        if parts_repeat && sight.splits_throughout(self.positions) {
            let nearest = self.by_rounds(root, Nimber::ZERO, Reading::Parts)?;
            return Ok(nearest.map(|(next, _)| next));
        }
        if parts_repeat || sight.returns_to_root() { self.best_successor(root) } else { Ok(None) }
    }

    /// For one part of a sum: the successor of this value that nears the end most, and by how much.
    /// `None` if no cycle is in the way, so that any will do.
    pub(super) fn nearest_with_value(
        &mut self,
        root: Slot,
        value: Nimber,
        has_engine: bool,
    ) -> Result<Option<(Slot, Progress)>, Error> {
        let canonical = self.positions.copy_canonical(root)?;
        let visit = if has_engine {
            Err(Halt::Hook)
        } else {
            self.search_alone(Walking::Everywhere, canonical)
        };
        let can_repeat = match visit {
            Ok(_) => false,
            Err(Halt::Failed(error)) => return Err(error),
            Err(Halt::Cycle) => true,
            Err(_) => {
                LookAhead::new(self.positions, root, LONG_SIGHT, self.job)?.returns_to_root()
                    || self.parts_repeat(root)?
            }
        };
        if !can_repeat {
            return Ok(None);
        }
        let sight = LookAhead::new(self.positions, root, LONG_SIGHT, self.job)?;
        let goes_by_parts = !sight.is_complete() && sight.splits_throughout(self.positions);
        self.by_rounds(
            root,
            value,
            if goes_by_parts { Reading::Parts } else { Reading::WholePositions },
        )
    }

    /// A position on a cycle that play from `root` can reach, whose Smith value is infinite.
    pub(super) fn find_cycle(&mut self, root: Slot) -> Result<Slot, Error> {
        // Such a position has a move to another, so following those must come round. Brent's test.
        let (mark, current) = (self.positions.copy(root)?, self.positions.copy(root)?);
        for step in 1u64.. {
            let Some(next) = self.first_successor(current, &mut Self::is_infinite)? else { break };
            let first = self.positions.len();
            self.positions.push_parts(next, &mut Pacer::new(self.job))?;
            for part in first..self.positions.len() {
                if self.is_infinite(part)? {
                    self.positions.swap(current, part);
                    break;
                }
            }
            self.positions.truncate(current + 1);
            if self.positions.are_equal(current, mark) {
                break;
            }
            if step.is_power_of_two() {
                let copy = self.positions.copy(current)?;
                self.positions.swap(mark, copy);
            }
        }
        Ok(current)
    }

    fn is_infinite(&mut self, slot: Slot) -> Result<bool, Error> {
        if self.positions.stated(slot).1.is_some() {
            return Ok(false);
        }
        self.positions.canonicalize(slot)?;
        let known = self.positions.fact_at(slot, &[Column::Exclusions]);
        Ok(known.is_some_and(Fact::is_infinite) || self.value(slot)?.finite().is_none())
    }

    fn fastest_win(&mut self, root: Slot, sight: &LookAhead) -> Result<Option<Slot>, Error> {
        let target = sight.fastest_win(self.settings.play, self.job)?;
        target.map_or(Ok(None), |target| self.successor_like(root, target))
    }

    pub(crate) fn in_order(&mut self, canonical: Slot) -> Result<InOrder, Error> {
        match self.search_alone(Walking::InOrder, canonical) {
            Ok(fact) => Ok(fact.found_in_order().map_or(InOrder::MayNotEnd, |found| found.0)),
            Err(Halt::Failed(error)) => Err(error),
            Err(_) => {
                self.positions.record_at(canonical, Fact::in_order(InOrder::MayNotEnd, 0))?;
                Ok(InOrder::MayNotEnd)
            }
        }
    }

    /// Whether a cycle is in sight among the parts.
    fn parts_repeat(&mut self, root: Slot) -> Result<bool, Error> {
        let first = self.positions.copy(root)?;
        let parts = PartsGraph::new(self.positions, first, Reading::Parts, LONG_SIGHT, self.job)?;
        self.positions.truncate(first);
        parts.has_cycle(self.job)
    }

    /// The successor of this value whose parts got their Smith values in the earliest rounds.
    fn by_rounds(
        &mut self,
        root: Slot,
        value: Nimber,
        reading: Reading,
    ) -> Result<Option<(Slot, Progress)>, Error> {
        let first_successor = self.positions.len();
        self.positions.push_successors(root, 0, &mut { u64::MAX }, &mut Pacer::new(self.job))?;
        let successors = first_successor..self.positions.len();
        for slot in successors.clone().chain([root]) {
            self.positions.copy(slot)?;
        }
        let parts = PartsGraph::new(self.positions, successors.end, reading, u64::MAX, self.job)?;
        let labels = parts.label(self.settings.play, self.job)?.expect("it had no bound");
        let progress =
            |at: usize| Progress::between(labels.rounds(successors.len()), labels.rounds(at));
        let fitting = (0..successors.len()).filter(|&at| labels.value(at).finite() == Some(value));
        let rated = fitting.map(|at| (first_successor + at, progress(at)));
        Ok(rated.min_by(|one, other| one.1.cmp(&other.1)))
    }
}
