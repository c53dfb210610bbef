//! Holding a finished table against the rules, which may have changed since it was made.

use super::cells::Cells;
use super::coding::{Cell, Coding, DRAW, Question, soonest};
use super::contents::{Contents, Order, Shape};
use super::numbered::{Lister, Numbered, OUTSIDE, Stop, scattered};
use super::recurrence::Levels;
use super::retrograde::Retrograde;
use crate::control::Job;
use crate::error::Error;
use crate::values::{Nimber, Outcome, Verdict};

/// An audit lists about this many moves. A table with fewer is checked whole.
const BUDGET: usize = 1 << 25;
/// What visiting a position costs, in moves.
const POSITION_COST: usize = 16;
/// A position with this many moves is passed over.
const MOST_MOVES: usize = 1 << 20;

/// What an audit has found so far.
struct Findings {
    /// The orders that no position has contradicted.
    orders: Vec<Order>,
    /// The position that contradicted the last of them.
    out_of_order: Option<usize>,
    is_closed: bool,
    /// Whether some move leaves the space, even if no entry seems to rest on it.
    has_exit: bool,
    is_whole: bool,
}

fn inside(successors: &[usize]) -> impl Iterator<Item = usize> + Clone {
    successors.iter().copied().filter(|&next| next != OUTSIDE)
}

impl Contents {
    /// Whether an entry follows from those of its successors, if those outside are as it needs.
    pub(super) fn fits(&self, index: usize, successors: &[usize]) -> bool {
        let (own, leaves) = (self.cell(index), successors.contains(&OUTSIDE));
        if self.shape.is_closed && self.rests_outside(index, successors) {
            return false;
        }
        let codes = inside(successors).map(|next| self.cells.get(next));
        match self.question {
            Question::Values if successors.is_empty() => {
                return own.code == Nimber::without_move(self.play).get();
            }
            Question::Values if leaves => return codes.clone().all(|code| code != own.code),
            Question::Values => return own.code == Nimber::mex(codes.map(Nimber::new)).get(),
            Question::Remoteness if !leaves => {
                let mut levels = Levels::under(self.play);
                codes.for_each(|code| levels.add(code));
                return own.code == levels.own_code();
            }
            _ if successors.is_empty() => {
                return own.outcome() == Some(Verdict::without_move(self.play).outcome());
            }
            _ => {}
        }
        let all_win = inside(successors).all(|next| self.outcome(next) == Some(Outcome::Win));
        let has_loss = !all_win && inside(successors).any(|next| self.is_loss(next));
        match own.outcome() {
            Some(Outcome::Win) => has_loss || leaves,
            Some(Outcome::Loss) => all_win,
            _ => !has_loss && (!all_win || leaves),
        }
    }

    fn rests_outside(&self, index: usize, successors: &[usize]) -> bool {
        let is_won_inside = || {
            self.coding == Coding::Wins
                && !self.is_loss(index)
                && inside(successors).any(|next| self.is_loss(next))
        };
        successors.contains(&OUTSIDE) && !is_won_inside()
    }

    /// Whether the entries that this one follows from come before it in `order`.
    fn keeps(&self, order: Order, index: usize, successors: &[usize]) -> bool {
        let is_earlier = |next: usize| self.rank(order, next) < self.rank(order, index);
        match self.outcome(index) {
            Some(Outcome::Win) if self.coding != Coding::Values && !successors.is_empty() => {
                inside(successors).any(|next| self.is_loss(next) && is_earlier(next))
                    || successors.contains(&OUTSIDE)
            }
            Some(Outcome::Win | Outcome::Loss) => inside(successors).all(is_earlier),
            _ => true,
        }
    }

    /// Checks a small table whole, and a large one at positions from all over. Gives the shape that
    /// the moves were found to have, or [`Stop::Mismatch`].
    pub(super) fn audit(&self, game: &dyn Numbered, job: &Job) -> Result<Shape, Stop> {
        let orders = match self.shape.order {
            Order::Unknown => vec![Order::Ascending, Order::Descending],
            Order::Acyclic => Vec::new(),
            order => vec![order],
        };
        let mut found = Findings {
            orders,
            out_of_order: None,
            is_closed: true,
            has_exit: false,
            is_whole: true,
        };
        self.audit_some(game, job, false, &mut found)?;
        if !found.is_whole {
            // A new move shows only at losses, and those may be too rare to have been met.
            self.audit_some(game, job, true, &mut found)?;
        }
        let order = match self.shape.order {
            order @ (Order::Acyclic | Order::Levels) => order,
            _ => found.orders.first().copied().unwrap_or(Order::Unknown),
        };
        let is_closed = self.shape.is_closed || (found.is_whole && found.is_closed);
        // Entries can fit each other all round a cycle, which in truth is drawn. An order rules that
        // out, and failing one, the levels do.
        let Some(index) = found.out_of_order.filter(|_| is_closed) else {
            return Ok(Shape { order, is_closed });
        };
        if !matches!(self.shape.order, Order::Unknown | Order::Acyclic) {
            return Err(Stop::Mismatch(index));
        }
        let levels = if found.is_whole { self.find_levels(game, job) } else { Ok(None) };
        match levels {
            Ok(None) | Err(Stop::Failed(Error::MemoryLimit { .. })) => {
                Ok(Shape { order, is_closed })
            }
            Ok(Some(levels)) => {
                match (0..levels.len()).find(|&at| self.level_in(&levels, at).is_none()) {
                    // A win with a move to a loss inside may still need its way out to end the game.
                    Some(_) if found.has_exit && !self.shape.is_closed => Ok(Shape::UNKNOWN),
                    Some(unproved) => Err(Stop::Mismatch(unproved)),
                    None => Ok(Shape { order: Order::Unknown, is_closed }),
                }
            }
            Err(stop) => Err(stop),
        }
    }

    fn audit_some(
        &self,
        game: &dyn Numbered,
        job: &Job,
        losses_only: bool,
        found: &mut Findings,
    ) -> Result<(), Stop> {
        let mut lister = Lister::new(job);
        lister.numbers.most = MOST_MOVES;
        let mut cost = if losses_only { BUDGET / 2 } else { 0 };
        for index in scattered(game.size()) {
            if cost >= BUDGET {
                found.is_whole = false;
                break;
            }
            if losses_only && !self.is_loss(index) {
                cost += 1;
                continue;
            }
            let successors = lister.one(game, index)?;
            cost += POSITION_COST + successors.len();
            if successors.len() >= MOST_MOVES {
                found.is_whole = false;
                continue;
            }
            found.orders.retain(|&order| self.keeps(order, index, successors));
            found.is_closed &= !self.rests_outside(index, successors);
            found.has_exit |= successors.contains(&OUTSIDE);
            found.out_of_order = found.out_of_order.or(found.orders.is_empty().then_some(index));
            if !self.fits(index, successors) {
                return Err(Stop::Mismatch(index));
            }
        }
        Ok(())
    }

    /// The levels of play inside the space, for a table that holds none. `None` if there is no cycle.
    pub(super) fn find_levels(
        &self,
        game: &dyn Numbered,
        job: &Job,
    ) -> Result<Option<Cells>, Stop> {
        let retrograde = Retrograde::new(game, None, job)?;
        if !retrograde.has_cycle()? {
            return Ok(None);
        }
        let best_exit = |index: usize, successors: &[usize]| {
            Ok(match self.is_loss(index) {
                true => soonest(Outcome::Win, self.play),
                false if inside(successors).any(|next| self.is_loss(next)) => DRAW,
                false => soonest(Outcome::Loss, self.play),
            })
        };
        Ok(Some(retrograde.levels(Some(self.play), &best_exit)?.finish(game.size())))
    }

    /// The level of a position among `levels`, if they prove its entry.
    pub(super) fn level_in(&self, levels: &Cells, index: usize) -> Option<u64> {
        let cell = Cell { code: levels.get(index), coding: Coding::Levels, play: self.play };
        cell.level().filter(|_| cell.outcome() == self.outcome(index))
    }
}
