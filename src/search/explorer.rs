//! Numbering positions as they are met, and listing the moves between them.

use std::hash::Hash;

use super::moves::{Id, Moves};
use crate::control::{Job, Pacer, Reservation, allocation_bytes};
use crate::error::Error;
use crate::game::Game;
use crate::solver::facts::{Shards, hash_of};

pub(crate) struct Explorer<S> {
    states: Vec<S>,
    ids: Shards<Id>,
    pub(crate) moves: Moves,
    /// The targets of the position being expanded.
    listed: Vec<Id>,
    memory: Reservation,
}

impl<S: Clone + Eq + Hash> Explorer<S> {
    pub(crate) fn new(job: &Job) -> Self {
        let (ids, moves, memory) = (Shards::new(job), Moves::new(job), job.reservation());
        Self { states: Vec::new(), ids, moves, listed: Vec::new(), memory }
    }

    /// All that play from `roots` can reach, nearest first. `None` if that takes more than
    /// `most_positions` or `most_moves`.
    pub(crate) fn reach<G: Game<State = S>>(
        game: &G,
        roots: impl IntoIterator<Item = S>,
        [most_positions, most_moves]: [usize; 2],
        job: &Job,
    ) -> Result<Option<Self>, Error> {
        let (mut explorer, mut pacer) = (Self::new(job), Pacer::new(job));
        for root in roots {
            pacer.step()?;
            game.validate(&root)?;
            explorer.number(game, root, job)?;
        }
        let (mut from, mut moves_left) = (0, most_moves);
        while (from as usize) < explorer.states.len() {
            let number = |explorer: &mut Self, next| explorer.number(game, next, job);
            let whole = explorer.expand(game, from, moves_left, &mut pacer, number)?;
            if !whole || explorer.states.len() > most_positions {
                return Ok(None);
            }
            moves_left -= explorer.moves.of(from).len();
            from += 1;
        }
        Ok(Some(explorer))
    }

    /// By number.
    pub(crate) fn states(&self) -> &[S] {
        &self.states
    }

    pub(crate) fn into_parts(self) -> (Vec<S>, Moves, Reservation) {
        (self.states, self.moves, self.memory)
    }

    /// The number of `state`, which is new if it has not been met.
    #[inline]
    pub(crate) fn number<G: Game<State = S>>(
        &mut self,
        game: &G,
        state: S,
        job: &Job,
    ) -> Result<Id, Error> {
        let hash = hash_of(&state);
        if let Some(&id) = self.ids.find(hash, |&id| self.states[id as usize] == state) {
            return Ok(id);
        }
        let id = self.add_unshared(game, state)?;
        self.ids.insert((hash, id), 0, |&id| hash_of(&self.states[id as usize]), job)?;
        Ok(id)
    }

    /// A new number for `state`, which [`number`](Self::number) will not find.
    #[inline]
    pub(super) fn add_unshared<G: Game<State = S>>(
        &mut self,
        game: &G,
        state: S,
    ) -> Result<Id, Error> {
        self.memory.grow(allocation_bytes(game.heap_bytes(&state)))?;
        self.memory.make_room(&mut self.states, 1)?;
        let id = self.moves.add_position()?;
        self.states.push(state);
        Ok(id)
    }

    /// Lists up to `most` moves of `from`, to the positions that `number` gives for its successors.
    /// Says whether those were all.
    pub(super) fn expand<G: Game<State = S>>(
        &mut self,
        game: &G,
        from: Id,
        most: usize,
        pacer: &mut Pacer<'_>,
        mut number: impl FnMut(&mut Self, S) -> Result<Id, Error>,
    ) -> Result<bool, Error> {
        pacer.step()?;
        pacer.count_positions(1);
        let state = self.states[from as usize].clone();
        let mut successors = game.successors(&state).fuse();
        self.listed.clear();
        successors.by_ref().take(most).try_for_each(|next| {
            pacer.step()?;
            let to = number(self, next)?;
            self.memory.push(&mut self.listed, to)
        })?;
        self.moves.set(from, &self.listed)?;
        Ok(successors.next().is_none())
    }
}
