//! Collecting the positions that a winning strategy can meet.

use super::{Proof, Trust};
use crate::control::{Job, Pacer, Reservation};
use crate::error::{Error, unless_cyclic};
use crate::game::{Game, position_text};
use crate::positions::{Rules, StateSet};
use crate::solver::{Query, Solver};
use crate::values::Outcome;

/// # Proofs
impl<G: Game> Solver<G> {
    /// A proof of the outcome of `state` that leans on no hook but those in `trust`.
    ///
    /// It lists a reply for every move that the loser can try, so it can be far larger than a
    /// search that uses parts or an engine. It also fails with [`Error::InvalidRules`] if a hook
    /// calls a position won that no move wins.
    pub fn proof(&mut self, state: &G::State, trust: Trust) -> Result<Proof<G::State>, Error> {
        self.ask(state, |query, state| {
            // Looking for cycles behind the hooks at every entry is slow, and collecting shows any
            // cycle anyway. Perfect play never has one.
            let quick = Collector::new(query, trust, false).prove(query, state);
            unless_cyclic(quick)?
                .map_or_else(|| Collector::new(query, trust, true).prove(query, state), Ok)
        })
    }
}

/// A won position and its reply, with the answers to that reply that are yet to be covered.
struct Open<State> {
    entry: Option<(State, State)>,
    answers: Vec<State>,
}

struct Collector<'a, G: Game> {
    rules: Rules<'a, G>,
    job: &'a Job,
    trust: Trust,
    plays_perfectly: bool,
    begun: StateSet<G::State>,
    finished: StateSet<G::State>,
    replies: Vec<(G::State, G::State)>,
    pacer: Pacer<'a>,
    memory: Reservation,
}

impl<'a, G: Game> Collector<'a, G> {
    fn new(&Query { rules, job, .. }: &Query<'a, G>, trust: Trust, plays_perfectly: bool) -> Self {
        Self {
            rules,
            job,
            trust,
            plays_perfectly,
            begun: StateSet::new(job),
            finished: StateSet::new(job),
            replies: Vec::new(),
            pacer: Pacer::new(job),
            memory: job.reservation(),
        }
    }

    fn prove(
        mut self,
        query: &mut Query<'_, G>,
        start: &G::State,
    ) -> Result<Proof<G::State>, Error> {
        let (rules, outcome) = (self.rules, query.outcome(start)?);
        let key = self.trust.key(rules.game, start.clone());
        let mut draws = Vec::new();
        match outcome {
            Outcome::Loss => self.answers_to(start).and_then(|wins| self.cover(query, wins))?,
            _ if !self.needs_entry(start) => {}
            Outcome::Win => self.cover(query, vec![key])?,
            Outcome::Draw => draws = self.cover_draws(query, key)?,
        }
        Ok(Proof::new((start.clone(), outcome), (rules.play, self.trust), self.replies, draws))
    }

    fn needs_entry(&self, state: &G::State) -> bool {
        self.trust.given(self.rules.game, state, self.rules.play).is_none()
    }

    /// The successors of `state` that still need an entry.
    fn answers_to(&mut self, state: &G::State) -> Result<Vec<G::State>, Error> {
        let (rules, mut answers, mut memory) = (self.rules, Vec::new(), self.job.reservation());
        if self.needs_entry(state) {
            for next in rules.game.successors(state) {
                self.pacer.step()?;
                let next = self.trust.key(rules.game, next);
                if !self.finished.contains(&next) && self.needs_entry(&next) {
                    memory.grow(rules.heap_bytes(&next))?;
                    memory.push(&mut answers, next)?;
                }
            }
        }
        Ok(answers)
    }

    /// Lists the draws that play from `start` can stay among, and covers the wins around them.
    fn cover_draws(
        &mut self,
        query: &mut Query<'_, G>,
        start: G::State,
    ) -> Result<Vec<G::State>, Error> {
        let (mut seen, mut met, mut draws) = (StateSet::new(self.job), vec![start], Vec::new());
        while let Some(state) = met.pop() {
            if query.outcome(&state)? != Outcome::Draw {
                self.cover(query, vec![state])?;
            } else if seen.add(&state, 2 * self.rules.heap_bytes(&state), self.job)? {
                let answers = self.answers_to(&state)?;
                self.memory.make_room(&mut met, answers.len())?;
                met.extend(answers);
                self.memory.push(&mut draws, state)?;
            }
        }
        Ok(draws)
    }

    /// Adds entries for these won positions, each after all that it rests on.
    fn cover(&mut self, query: &mut Query<'_, G>, wins: Vec<G::State>) -> Result<(), Error> {
        let (rules, job) = (self.rules, self.job);
        let bytes = |state: &G::State| size_of::<G::State>() + rules.heap_bytes(state);
        let (mut stack, mut memory) = (Vec::new(), job.reserve(wins.iter().map(bytes).sum())?);
        memory.push(&mut stack, Open { entry: None, answers: wins })?;
        while let Some(open) = stack.last_mut() {
            self.pacer.step()?;
            let Some(won) = open.answers.pop() else {
                if let Some(entry) = stack.pop().and_then(|open| open.entry) {
                    let heap = 2 * rules.heap_bytes(&entry.0) + rules.heap_bytes(&entry.1);
                    self.finished.add(&entry.0, heap, job)?;
                    self.memory.push(&mut self.replies, entry)?;
                }
                continue;
            };
            memory.shrink(bytes(&won));
            if self.finished.contains(&won) {
                continue;
            }
            if !self.begun.add(&won, rules.heap_bytes(&won), job)? {
                return Err(Error::Cycle { position: position_text(rules.game, &won) });
            }
            let reply = self.reply(query, &won)?;
            let answers = self.answers_to(&reply)?;
            memory.grow(answers.iter().map(bytes).sum())?;
            memory.push(&mut stack, Open { entry: Some((won, reply)), answers })?;
        }
        Ok(())
    }

    fn reply(&self, query: &mut Query<'_, G>, won: &G::State) -> Result<G::State, Error> {
        let reply =
            if self.plays_perfectly { query.best_successor(won) } else { query.quick_win(won) };
        reply?.ok_or_else(|| {
            let won = position_text(self.rules.game, won);
            Error::InvalidRules(format!("no move wins the won position {won}; run `check_hooks`"))
        })
    }
}
