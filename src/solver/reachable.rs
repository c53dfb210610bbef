//! All that play can reach.

use super::Solver;
use crate::control::{Job, Reservation};
use crate::error::Error;
use crate::game::Game;
use crate::positions::{Rules, Store};
use crate::search::{Graph, Moves};
use crate::space::List;
use crate::values::Play;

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
            let reached = Reached::all(game, &mut std::iter::once(start.clone()), job)?;
            let states = reached.states();
            let owned: usize = states.iter().map(|state| game.heap_bytes(state)).sum();
            // The list and its index, and the order, marks and stack that sort it.
            let _memory = job.reserve(size_of_val(states) + owned + 48 * states.len())?;
            let order = reached.moves().successors_first(job)?;
            Ok(order.into_iter().map(|at| states[at as usize].clone()).collect())
        })
    }
}

/// The positions that play can reach by the rules alone, numbered nearest first, and their moves.
pub(crate) struct Reached<S> {
    store: Box<Store<S>>,
    graph: Graph,
}

impl<S: Clone + Eq + std::hash::Hash + Send + Sync> Reached<S> {
    pub(crate) fn all<G: Game<State = S>>(
        game: &G,
        roots: &mut dyn Iterator<Item = S>,
        job: &Job,
    ) -> Result<Self, Error> {
        let reached = Self::up_to(game, roots, usize::MAX, u64::MAX, job)?;
        reached.ok_or_else(|| Reservation::refused(usize::MAX))
    }

    /// `None` if there are more positions or more moves than this.
    pub(crate) fn up_to<G: Game<State = S>>(
        game: &G,
        roots: &mut dyn Iterator<Item = S>,
        most_positions: usize,
        most_moves: u64,
        job: &Job,
    ) -> Result<Option<Self>, Error> {
        let rules = Rules { game, play: Play::Normal, shortcuts: false, nearest_first: false };
        let mut store = Store::new(job);
        for root in roots {
            job.check()?;
            game.validate(&root)?;
            store.push(rules, root)?;
        }
        let graph =
            Graph::reach(&mut store.positions(rules, job), most_positions, most_moves, job)?;
        Ok(graph.map(|graph| Self { store, graph }))
    }

    /// By number.
    pub(crate) fn states(&self) -> &[S] {
        self.store.states()
    }

    pub(crate) fn moves(&self) -> &Moves {
        &self.graph.moves
    }
}
