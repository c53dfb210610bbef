//! Turning successors into named moves.

use super::query::Query;
use crate::control::Pacer;
use crate::error::Error;
use crate::game::{NamedMoves, position_text};
use crate::positions::StateSet;
use crate::values::{Nimber, Play};

/// Each successor of a sum is as long as the sum. Past this length they are not all held at once.
const LONG_SUM: usize = 256;
/// With more moves than this for each successor to be named, the game is asked for the likely ones.
const MOVES_PER_TARGET: usize = 1024;

impl<G: NamedMoves> Query<'_, G> {
    pub(crate) fn winning_moves(&mut self, state: &G::State) -> Result<Vec<G::Move>, Error> {
        let rules = self.rules;
        let (mut pacer, mut memory) = (Pacer::new(self.job), self.job.reservation());
        let mut named = Vec::new();
        if let Some(listed) = self.closed_form(rules.known_winning_moves(state)) {
            self.job.admit(listed.size_hint().0 as u64, size_of::<G::Move>())?;
            for chosen in listed {
                pacer.step()?;
                memory.push(&mut named, chosen)?;
            }
            return Ok(named);
        }
        let summands = || rules.shortcuts.then(|| rules.game.summands(state)).flatten();
        let Some(count) = summands().map(Iterator::count) else {
            return self.moves_to_value(state, Nimber::ZERO);
        };
        let adds_up = rules.play == Play::Normal && !rules.nearest_first;
        let total = if adds_up { self.value(state)?.finite() } else { None };
        if total.is_none() && count <= LONG_SUM {
            return self.moves_to_value(state, Nimber::ZERO);
        }

        // With no values to add, equal summands still have the same winning moves.
        let mut by_summand: Vec<(G::State, Vec<G::Move>)> = Vec::new();
        for (summand, embed) in summands().into_iter().flatten() {
            pacer.step()?;
            let winning = match (total, by_summand.iter().find(|known| known.0 == summand)) {
                (Some(total), _) => {
                    let wanted = self.grundy(&summand)? ^ total;
                    self.moves_to_value(&summand, wanted)?
                }
                (None, Some(known)) => known.1.clone(),
                (None, None) => {
                    let mut winning = Vec::new();
                    for chosen in rules.game.moves(&summand) {
                        pacer.step()?;
                        let next = rules.game.apply_listed(state, &embed(chosen.clone()))?;
                        if self.outcome(&next)?.is_loss() {
                            memory.push(&mut winning, chosen)?;
                        }
                    }
                    memory.push(&mut by_summand, (summand, winning.clone()))?;
                    winning
                }
            };
            for chosen in winning {
                memory.push(&mut named, embed(chosen))?;
            }
        }
        Ok(named)
    }

    /// The first move from `state` to its successor `target`.
    pub(super) fn name_one(
        &self,
        state: &G::State,
        target: Option<G::State>,
    ) -> Result<Option<G::Move>, Error> {
        let Some(target) = target else { return Ok(None) };
        let (game, mut pacer) = (self.rules.game, Pacer::new(self.job));
        for chosen in game.moves_toward(state, &target) {
            pacer.step()?;
            if game.apply_listed(state, &chosen)? == target {
                return Ok(Some(chosen));
            }
        }
        Err(unnamed(position_text(game, state)))
    }

    fn moves_to_value(&mut self, state: &G::State, value: Nimber) -> Result<Vec<G::Move>, Error> {
        let targets = self.successors_with_value(state, value, usize::MAX)?;
        let (game, job) = (self.rules.game, self.job);
        let (mut pacer, mut memory) = (Pacer::new(job), job.reserve(size_of_val(&targets[..]))?);
        let (mut wanted, mut named) = (StateSet::new(job), Vec::new());
        for target in &targets {
            pacer.step()?;
            wanted.add(target, 2 * self.rules.heap_bytes(target), job)?;
        }

        // Trying every move keeps their order, so do that unless there are too many.
        let mut affordable = targets.len().saturating_mul(MOVES_PER_TARGET);
        let mut moves = game.moves(state);
        let mut has_few = moves.size_hint().0 < affordable;
        while has_few && let Some(chosen) = moves.next() {
            pacer.step()?;
            affordable -= 1;
            has_few = affordable > 0;
            if wanted.contains(&game.apply_listed(state, &chosen)?) {
                memory.push(&mut named, chosen)?;
            }
        }
        if !has_few {
            named.clear();
            for target in &targets {
                for chosen in game.moves_toward(state, target) {
                    pacer.step()?;
                    if game.apply_listed(state, &chosen)? == *target {
                        memory.push(&mut named, chosen)?;
                    }
                }
            }
        }
        if named.len() < targets.len() {
            Err(unnamed(position_text(game, state)))
        } else {
            Ok(named)
        }
    }
}

fn unnamed(state: String) -> Error {
    Error::InvalidRules(format!("a move from {state} has no name; make `moves` match `successors`"))
}
