//! Turning values into moves. Every move returned is a move of the caller's own position.

use super::memo::StateSet;
use super::methods::Query;
use super::question::WhoWins;
use crate::control::{Method, Pacer};
use crate::error::Error;
use crate::game::{Game, NamedMoves};
use crate::values::{Nimber, Outcome};

impl<G: Game> Query<'_, G> {
    /// Up to `at_most` distinct `candidates` that pass `test`, in their order.
    pub(super) fn select(
        &mut self,
        candidates: impl Iterator<Item = G::State>,
        at_most: usize,
        mut test: impl FnMut(&mut Self, &G::State) -> Result<bool, Error>,
    ) -> Result<Vec<G::State>, Error> {
        let job = self.job;
        let (mut pacer, mut memory) = (Pacer::new(job), job.reservation());
        let (mut seen, mut chosen) = (StateSet::new(job), Vec::new());
        for state in candidates {
            pacer.step()?;
            let heap = self.rules.heap_bytes(&state);
            if test(self, &state)? && (at_most == 1 || seen.add(&state, heap, job)?) {
                memory.grow(heap)?;
                memory.push(&mut chosen, state)?;
                if chosen.len() == at_most {
                    break;
                }
            }
        }
        Ok(chosen)
    }

    fn first_successor(
        &mut self,
        state: &G::State,
        test: impl FnMut(&mut Self, &G::State) -> Result<bool, Error>,
    ) -> Result<Option<G::State>, Error> {
        Ok(self.select(self.rules.game.successors(state), 1, test)?.pop())
    }

    pub(super) fn successors_with_grundy(
        &mut self,
        state: &G::State,
        value: Nimber,
        at_most: usize,
    ) -> Result<Vec<G::State>, Error> {
        let rules = self.rules;
        // No move keeps a position's own value.
        if at_most == 0 || rules.known_grundy(state) == Some(value) {
            self.job.note(Method::ClosedForm);
            return Ok(Vec::new());
        }
        if let Some(listed) = self.closed_form(rules.known_successors(state, value)) {
            self.job.admit(listed.size_hint().0.min(at_most) as u64, 2 * size_of::<G::State>())?;
            return self.select(listed, at_most, |_, _| Ok(true));
        }
        let asked = self
            .ask_engine(|engine, job| engine.successors_with_grundy(state, value, at_most, job));
        let can_repeat = match asked {
            Ok(Some(mut found)) => {
                found.truncate(at_most);
                return Ok(found);
            }
            Ok(None) => false,
            Err(Error::Cycle { .. }) => true,
            Err(error) => return Err(error),
        };
        if at_most == 1 && value == Nimber::ZERO {
            return Ok(self.search_winning_successor(state, can_repeat)?.into_iter().collect());
        }
        self.select(rules.game.successors(state), at_most, |query, next| {
            query.has_grundy(next, value)
        })
    }

    /// A winning successor. Where positions repeat, one that brings the win nearer.
    fn search_winning_successor(
        &mut self,
        state: &G::State,
        can_repeat: bool,
    ) -> Result<Option<G::State>, Error> {
        if self.outcome(state)? != Outcome::Win {
            return Ok(None);
        }
        let root = self.rules.canonical(state.clone());
        if can_repeat || self.tables.retrograde.get(&root).is_some() {
            return self.best_successor(state);
        }
        let Some(proof) = self.tables.outcomes.memo.get(&root) else {
            return self.first_successor(state, |query, next| query.has_grundy(next, Nimber::ZERO));
        };
        self.first_successor(state, |Query { rules, tables, .. }, next| {
            let canonical = rules.canonical(next.clone());
            let earlier = tables.outcomes.memo.get(&canonical).filter(|&answer| answer < proof);
            let outcome = (rules.known_outcome(next))
                .or_else(|| earlier.map(WhoWins::outcome))
                .or_else(|| Some(tables.retrograde.get(&canonical)?.outcome()));
            Ok(outcome == Some(Outcome::Loss))
        })?
        // The proof went through a retrograde analysis that has since been dropped.
        .map_or_else(|| self.best_successor(state), |next| Ok(Some(next)))
    }

    pub(super) fn best_successor(&mut self, state: &G::State) -> Result<Option<G::State>, Error> {
        let verdict = self.verdict(state)?;
        self.first_successor(state, |query, next| Ok(query.verdict(next)?.before_move() == verdict))
    }

    pub(super) fn best_line(&mut self, state: &G::State) -> Result<Vec<G::State>, Error> {
        let drawn = self.verdict(state)?.remoteness().is_none();
        let (mut seen, mut memory) = (StateSet::new(self.job), self.job.reservation());
        let mut line = Vec::new();
        loop {
            self.job.check()?;
            let latest = line.last().unwrap_or(state);
            if drawn && !seen.add(latest, self.rules.heap_bytes(latest), self.job)? {
                return Ok(line);
            }
            let Some(next) = self.best_successor(latest)? else { return Ok(line) };
            memory.grow(self.rules.heap_bytes(&next))?;
            memory.push(&mut line, next)?;
        }
    }

    pub(super) fn strong_successor(&mut self, state: &G::State) -> Result<Option<G::State>, Error> {
        /// A lost position may have more moves than can be listed.
        const CONSIDERED: usize = 4096;

        if let Some(winning) = self.successors_with_grundy(state, Nimber::ZERO, 1)?.pop() {
            return Ok(Some(winning));
        }
        if self.outcome(state)? == Outcome::Draw {
            return self
                .first_successor(state, |query, next| Ok(query.outcome(next)? == Outcome::Draw));
        }
        let mut largest = None;
        for next in self.rules.game.successors(state).take(CONSIDERED) {
            self.job.check()?;
            let size = self.rules.size(&next);
            if largest.as_ref().is_none_or(|&(most, _)| size > most) {
                largest = Some((size, next));
            }
        }
        Ok(largest.map(|(_, next)| next))
    }
}

impl<G: NamedMoves> Query<'_, G> {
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
            if game.apply(state, &chosen)? == target {
                return Ok(Some(chosen));
            }
        }
        Err(unnamed(state, &target))
    }

    /// Every move from `state` to one of its successors `targets`.
    pub(super) fn name_all(
        &self,
        state: &G::State,
        targets: &[G::State],
    ) -> Result<Vec<G::Move>, Error> {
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
                if wanted.get(&game.apply(state, &chosen)?).is_some() {
                    memory.push(&mut named, chosen)?;
                }
            }
        } else {
            for target in targets {
                for chosen in game.moves_toward(state, target) {
                    pacer.step()?;
                    if game.apply(state, &chosen)? == *target {
                        memory.push(&mut named, chosen)?;
                    }
                }
            }
        }
        if named.len() < targets.len() { Err(unnamed(state, &targets)) } else { Ok(named) }
    }
}

fn unnamed(state: &impl std::fmt::Debug, target: &impl std::fmt::Debug) -> Error {
    let moves = crate::error::abridged(format_args!("{state:?} to {target:?}"));
    Error::InvalidRules(format!("a move from {moves} has no name; make `moves` match `successors`"))
}
