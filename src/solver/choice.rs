//! Choosing among successors. Each one returned is a successor of the caller's own position.

use super::facts::{StateSet, hash_of};
use super::query::Query;
use crate::control::{Method, Pacer};
use crate::error::Error;
use crate::game::Game;
use crate::values::{Detail, Known, Nimber, Outcome, Rating, Verdict};

/// A position may have more moves than can be listed, so a heuristic looks at this many.
const CONSIDERED: usize = 4096;

impl<G: Game> Query<'_, G> {
    /// Up to `at_most` distinct `candidates` that pass `test`, in their order.
    pub(crate) fn select(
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

    pub(crate) fn winning_successor(
        &mut self,
        state: &G::State,
    ) -> Result<Option<G::State>, Error> {
        Ok(self.successors_with_grundy(state, Nimber::ZERO, 1)?.pop())
    }

    pub(crate) fn successors_with_grundy(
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
        let asked = self.ask_engine(|engine, job| match rules.nearest_first {
            true => Ok(None),
            false => engine.successors_with_grundy(state, value, at_most, job),
        });
        let can_repeat = match asked {
            Ok(Some(mut found)) => {
                found.truncate(at_most);
                return Ok(found);
            }
            Ok(None) => false,
            Err(Error::Cycle { .. }) => true,
            Err(error) => return Err(error),
        };
        if at_most == 1 {
            if value == Nimber::ZERO && self.outcome(state)? != Outcome::Win {
                return Ok(Vec::new());
            }
            if value == Nimber::ZERO && (can_repeat || self.parts_hide_progress(state)?) {
                return Ok(Vec::from_iter(self.best_successor(state)?));
            }
            if value == Nimber::ZERO && rules.nearest_first {
                self.explore_for_move(state)?;
            }
            if let Some(next) = self.shallowest_successor(state, value)? {
                return Ok(vec![next]);
            }
        }
        self.select(rules.game.successors(state), at_most, |query, next| {
            query.has_grundy(next, value)
        })
    }

    /// Whether the move that nears the end must be found by remoteness. A sum that `parts` leaves
    /// whole is not the position that the proof went through, so its depth cannot be compared.
    fn parts_hide_progress(&mut self, state: &G::State) -> Result<bool, Error> {
        let (rules, splits) = (self.rules, self.rules.parts(state).is_some());
        if !(splits || self.work.experience.has_parts) {
            return Ok(false);
        }
        let successors = rules.game.successors(state).take(CONSIDERED);
        let differs = |_: &mut Self, next: &G::State| Ok(rules.parts(next).is_some() != splits);
        let is_mixed = !self.select(successors, 1, differs)?.is_empty();
        if is_mixed {
            self.glance_at_verdict(state)?;
        }
        // Play that has begun to lower the remoteness must keep to it.
        Ok(self.known_verdict(state).is_some()
            || (is_mixed && splits && self.work.experience.has_cycles && !rules.nearest_first))
    }

    /// Of the successors known to have `value`, the one with the shallowest proof. Where positions
    /// can repeat, another might keep the win without nearing it.
    fn shallowest_successor(
        &mut self,
        state: &G::State,
        value: Nimber,
    ) -> Result<Option<G::State>, Error> {
        let (rules, facts) = (self.rules, &self.work.facts);
        let root = rules.canonical(state.clone());
        let has_parts = self.work.experience.has_parts;
        // Without a proof of its own, the position's successors need not have any either.
        if (rules.known_outcome(state).is_some() && !rules.nearest_first)
            || !(has_parts || facts.known(rules, state) != Known::default())
        {
            return Ok(None);
        }
        let enough = (facts.win_depth(hash_of(&root), &root))
            .filter(|_| value == Nimber::ZERO && !has_parts)
            .unwrap_or(0);
        let (mut pacer, mut best) = (Pacer::new(self.job), None);
        for next in rules.game.successors(state) {
            pacer.step()?;
            let Known { value: found, depths, .. } = facts.known(rules, &next);
            if found == Some(value) && best.as_ref().is_none_or(|(least, _)| depths < *least) {
                // The depth of a part says nothing about the proof of the whole.
                let is_near = |&depth: &u32| depth < enough && rules.parts(&next).is_none();
                if depths.first().is_none_or(is_near) {
                    return Ok(Some(next));
                }
                best = Some((depths, next));
            }
        }
        Ok(best.map(|(_, next)| next))
    }

    fn known_verdict(&self, state: &G::State) -> Option<Verdict> {
        let stated = self.rules.known_outcome(state).filter(|&outcome| outcome == Outcome::Draw);
        let state = self.rules.canonical(state.clone());
        stated.map(|_| Verdict::DRAW).or_else(|| self.work.facts.verdict(hash_of(&state), &state))
    }

    pub(crate) fn best_successor(&mut self, state: &G::State) -> Result<Option<G::State>, Error> {
        let wanted = Some(self.verdict(state)?);
        // The proof names a move. In an endless game, asking about the others might never end.
        let proved = self.first_successor(state, |query, next| {
            Ok(query.known_verdict(next).map(Verdict::before_move) == wanted)
        })?;
        if proved.is_some() {
            return Ok(proved);
        }
        self.first_successor(state, |query, next| {
            Ok(Some(query.verdict(next)?.before_move()) == wanted)
        })
    }

    pub(crate) fn best_line(&mut self, state: &G::State) -> Result<Vec<G::State>, Error> {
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

    pub(crate) fn strong_successor(&mut self, state: &G::State) -> Result<Option<G::State>, Error> {
        if let Some(winning) = self.winning_successor(state)? {
            self.glance_at_verdict(state)?;
            let is_near = self.known_verdict(state).is_some();
            return if is_near { self.best_successor(state) } else { Ok(Some(winning)) };
        }
        if self.outcome(state)? == Outcome::Draw {
            if self.known_verdict(state).is_some() {
                return self.best_successor(state);
            }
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

    /// Rates each of `choices` by the successor that `follow` gives for it.
    pub(crate) fn rate_all<Choice>(
        &mut self,
        choices: impl Iterator<Item = Choice>,
        detail: Detail,
        follow: impl Fn(&Choice) -> Result<G::State, Error>,
    ) -> Result<Vec<Rating<Choice>>, Error> {
        let (mut pacer, mut memory) = (Pacer::new(self.job), self.job.reservation());
        let mut ratings = Vec::new();
        memory.make_room(&mut ratings, choices.size_hint().0)?;
        for choice in choices {
            pacer.step()?;
            let next = follow(&choice)?;
            let rating = match detail {
                Detail::Outcome => Rating::leaving(self.outcome(&next)?),
                Detail::Value => Rating::leaving_value(self.grundy(&next)?),
                Detail::Remoteness => Rating::leaving_verdict(self.verdict(&next)?),
            };
            memory.push(&mut ratings, rating.of(choice))?;
        }
        Ok(ratings)
    }

    pub(crate) fn known(&mut self, state: &G::State) -> Result<Known, Error> {
        /// Each of these is only looked up.
        const LOOKED_UP: usize = 1 << 16;

        let rules = self.rules;
        let mut known = self.work.facts.known(rules, state);
        if known.value.is_none()
            && let Some(told) = self.ask_engine(|engine, job| engine.known(state, job))?
        {
            known = known.and(told);
        }
        if known.value.is_none() && self.work.facts.len() > 0 {
            let (mut pacer, mut reached) = (Pacer::new(self.job), Vec::new());
            for next in rules.game.successors(state).take(LOOKED_UP) {
                pacer.step()?;
                reached.extend(self.work.facts.known(rules, &next).value);
            }
            known = known.and(Known::excluding(reached));
        }
        Ok(known)
    }
}
