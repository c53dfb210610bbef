//! The space of all that play can reach.

use crate::control::{Pacer, Reservation};
use crate::error::Error;
use crate::game::Game;
use crate::search::{Explorer, Id};
use crate::solver::Solver;
use crate::space::List;

impl<G: Game> Solver<G> {
    /// Every position that play from `start` can reach, as a space to [`tabulate`](Self::tabulate).
    ///
    /// Mirror images each have a place. Except on cycles, a position comes after its successors.
    ///
    /// ```
    /// use impartial::{Chomp, Solver};
    ///
    /// let mut solver = Solver::new(Chomp);
    /// let boards = solver.reachable(&"3x4".parse()?)?;
    /// assert_eq!(solver.tabulate(boards).outcomes()?.len(), 34);
    /// # Ok::<(), impartial::Error>(())
    /// ```
    pub fn reachable(&mut self, start: &G::State) -> Result<List<G::State>, Error> {
        self.with_job(|game, shortcuts, job| {
            let least = if shortcuts { game.reachable_at_least(start) } else { 0 };
            job.admit(least, 2 * size_of::<G::State>())?;
            let explored = Explorer::reach(game, [start.clone()], [usize::MAX; 2], job)?;
            let (states, moves, mut memory) =
                explored.ok_or(Reservation::refused(usize::MAX))?.into_parts();
            // The list, its index, the order, the marks and the deepest stack.
            memory.grow(states.len().saturating_mul(2 * size_of::<Option<G::State>>() + 40))?;

            let (mut pacer, mut order) = (Pacer::new(job), Vec::with_capacity(states.len()));
            let (mut stack, mut met) = (vec![(0, 0)], vec![false; states.len()]);
            met[0] = true;
            while let Some((at, done)) = stack.last_mut() {
                pacer.step()?;
                let Some(&next) = moves.of(*at).get(*done as usize) else {
                    order.push(*at);
                    stack.pop();
                    continue;
                };
                *done += 1 as Id;
                if !std::mem::replace(&mut met[next as usize], true) {
                    stack.push((next, 0));
                }
            }
            let mut states: Vec<_> = states.into_iter().map(Some).collect();
            Ok(order
                .into_iter()
                .map(|at| states[at as usize].take().expect("each is met once"))
                .collect())
        })
    }
}
