//! Turning successors into named moves.

use std::collections::{HashMap, HashSet};
use std::fmt::Debug;

use super::facts::StateSet;
use super::query::Query;
use crate::control::Pacer;
use crate::error::{Error, abridged, unless_cyclic};
use crate::game::NamedMoves;
use crate::values::{Nimber, Play};

/// The successors of a sum of more summands than this are too large to list.
const LONG_SUM: usize = 256;

impl<G: NamedMoves> Query<'_, G> {
    pub(crate) fn winning_moves(&mut self, state: &G::State) -> Result<Vec<G::Move>, Error> {
        let rules = self.rules;
        let (mut pacer, mut memory) = (Pacer::new(self.job), self.job.reservation());
        let mut named = Vec::new();
        let stated =
            rules.trusts_theory().then(|| rules.game.known_winning_moves(state, rules.play));
        if let Some(listed) = self.closed_form(stated.flatten()) {
            self.job.admit(listed.size_hint().0 as u64, size_of::<G::Move>())?;
            for chosen in listed {
                pacer.step()?;
                memory.push(&mut named, chosen)?;
            }
            return Ok(named);
        }
        // Each successor of a long sum is as long, so find the moves in its summands instead.
        let adds_up = rules.shortcuts && rules.play == Play::Normal && !rules.nearest_first;
        if let Some(summands) = adds_up.then(|| rules.game.summands(state)).flatten()
            && let Some(total) = unless_cyclic(self.grundy(state))?
        {
            for (summand, embed) in summands {
                pacer.step()?;
                let wanted = self.grundy(&summand)? ^ total;
                for chosen in self.moves_to_value(&summand, wanted)? {
                    memory.push(&mut named, embed(chosen))?;
                }
            }
            return Ok(named);
        }
        if !self.is_long_sum_of_small_kinds(state) {
            return self.moves_to_value(state, Nimber::ZERO);
        }
        // With no values to add, try each move of each kind of summand once.
        let mut by_kind = HashMap::<_, Vec<_>>::new();
        for (summand, embed) in rules.game.summands(state).into_iter().flatten() {
            pacer.step()?;
            if !by_kind.contains_key(&summand) {
                let mut winning = Vec::new();
                for chosen in rules.game.moves(&summand) {
                    self.job.check()?;
                    let next = rules.game.apply_listed(state, &embed(chosen.clone()))?;
                    if self.outcome(&next)?.is_loss() {
                        memory.push(&mut winning, chosen)?;
                    }
                }
                by_kind.insert(summand.clone(), winning);
            }
            by_kind[&summand]
                .iter()
                .try_for_each(|it| memory.push(&mut named, embed(it.clone())))?;
        }
        Ok(named)
    }

    /// Whether the distinct summands have fewer moves in all than there are summands.
    fn is_long_sum_of_small_kinds(&self, state: &G::State) -> bool {
        let game = self.rules.game;
        let summands = || game.summands(state).into_iter().flatten().map(|(summand, _)| summand);
        let count = if self.rules.shortcuts { summands().count() } else { 0 };
        count > LONG_SUM && {
            let kinds: HashSet<_> = summands().collect();
            kinds.iter().flat_map(|kind| game.moves(kind)).nth(count).is_none()
        }
    }

    fn moves_to_value(&mut self, state: &G::State, value: Nimber) -> Result<Vec<G::Move>, Error> {
        let targets = self.successors_with_grundy(state, value, usize::MAX)?;
        self.name_all(state, &targets)
    }

    /// The first move from `state` to its successor `target`.
    pub(crate) fn name_one(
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
        Err(unnamed(state, &target))
    }

    /// Every move from `state` to one of its successors `targets`.
    fn name_all(&self, state: &G::State, targets: &[G::State]) -> Result<Vec<G::Move>, Error> {
        /// With more moves than this for each target, ask the game for the likely ones.
        const MOVES_PER_TARGET: usize = 1024;

        let (game, job) = (self.rules.game, self.job);
        let (mut pacer, mut named) = (Pacer::new(job), Vec::new());
        let heap: usize = targets.iter().map(|target| self.rules.heap_bytes(target)).sum();
        let mut memory = job.reserve(size_of_val(targets) + heap)?;

        let affordable = targets.len().saturating_mul(MOVES_PER_TARGET);
        let mut few = game.moves(state).size_hint().0 < affordable;
        if few {
            let mut moves = game.moves(state);
            moves.by_ref().take(affordable).try_for_each(|_| pacer.step())?;
            few = moves.next().is_none();
        }
        if few {
            let mut wanted = StateSet::new(job);
            for target in targets {
                pacer.step()?;
                wanted.add(target, self.rules.heap_bytes(target), job)?;
            }
            for chosen in game.moves(state) {
                pacer.step()?;
                if wanted.contains(&game.apply_listed(state, &chosen)?) {
                    memory.push(&mut named, chosen)?;
                }
            }
        } else {
            for target in targets {
                for chosen in game.moves_toward(state, target) {
                    pacer.step()?;
                    if game.apply_listed(state, &chosen)? == *target {
                        memory.push(&mut named, chosen)?;
                    }
                }
            }
        }
        if named.len() < targets.len() { Err(unnamed(state, &targets)) } else { Ok(named) }
    }
}

fn unnamed(state: &impl Debug, target: &impl Debug) -> Error {
    let moves = abridged(format_args!("{state:?} to {target:?}"));
    Error::InvalidRules(format!("a move from {moves} has no name; make `moves` match `successors`"))
}
