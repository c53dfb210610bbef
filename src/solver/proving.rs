//! Collecting the positions that a winning strategy can meet.

use super::Solver;
use super::facts::StateSet;
use super::query::Query;
use crate::control::{Pacer, Reservation};
use crate::error::{Error, abridged, unless_cyclic};
use crate::game::Game;
use crate::proof::{Proof, Trust};
use crate::values::Outcome;

/// # Proofs
impl<G: Game> Solver<G> {
    /// A proof of the outcome of `state` that leans on no hook but those in `trust`.
    ///
    /// It lists a reply for every move that the loser can try, so it can be far larger than a
    /// search that uses parts or an engine.
    pub fn proof(&mut self, state: &G::State, trust: Trust) -> Result<Proof<G::State>, Error> {
        self.ask(state, |query, state| {
            // A hook can keep a win without nearing it. Perfect play always nears it.
            let quick = unless_cyclic(Prover::new(query, trust, false).prove(state))?;
            quick.map_or_else(|| Prover::new(query, trust, true).prove(state), Ok)
        })
    }
}

/// A won position and its reply, with the answers to that reply that are yet to be covered.
struct Open<State> {
    entry: Option<(State, State)>,
    answers: Vec<State>,
}

struct Prover<'q, 'a, G: Game> {
    query: &'q mut Query<'a, G>,
    trust: Trust,
    plays_perfectly: bool,
    begun: StateSet<G::State>,
    finished: StateSet<G::State>,
    replies: Vec<(G::State, G::State)>,
    pacer: Pacer<'a>,
    memory: Reservation,
}

impl<'q, 'a, G: Game> Prover<'q, 'a, G> {
    fn new(query: &'q mut Query<'a, G>, trust: Trust, plays_perfectly: bool) -> Self {
        let job = query.job;
        let (begun, finished, replies) = (StateSet::new(job), StateSet::new(job), Vec::new());
        let (pacer, memory) = (Pacer::new(job), job.reservation());
        Self { query, trust, plays_perfectly, begun, finished, replies, pacer, memory }
    }

    fn prove(mut self, start: &G::State) -> Result<Proof<G::State>, Error> {
        let (rules, job, outcome) = (self.query.rules, self.query.job, self.query.outcome(start)?);
        let mut draws = Vec::new();
        match outcome {
            Outcome::Loss => self.answers_to(start).and_then(|wins| self.cover(wins))?,
            _ if self.trust.given(rules.game, start, rules.play).is_some() => {}
            Outcome::Win => self.cover(vec![self.trust.key(rules.game, start.clone())])?,
            Outcome::Draw => {
                let (mut seen, mut met) =
                    (StateSet::new(job), vec![self.trust.key(rules.game, start.clone())]);
                while let Some(state) = met.pop() {
                    if self.query.outcome(&state)? != Outcome::Draw {
                        self.cover(vec![state])?;
                    } else if seen.add(&state, 2 * rules.heap_bytes(&state), job)? {
                        let answers = self.answers_to(&state)?;
                        self.memory.make_room(&mut met, answers.len())?;
                        met.extend(answers);
                        self.memory.push(&mut draws, state)?;
                    }
                }
            }
        }
        Ok(Proof::new((start.clone(), outcome), (rules.play, self.trust), self.replies, draws))
    }

    /// The successors of `state` that still need an entry.
    fn answers_to(&mut self, state: &G::State) -> Result<Vec<G::State>, Error> {
        let (rules, trust, mut answers) = (self.query.rules, self.trust, Vec::new());
        let (mut memory, needs_entry) = (self.query.job.reservation(), |state: &G::State| {
            trust.given(rules.game, state, rules.play).is_none()
        });
        if needs_entry(state) {
            for next in rules.game.successors(state).map(|next| trust.key(rules.game, next)) {
                self.pacer.step()?;
                if !self.finished.contains(&next) && needs_entry(&next) {
                    memory.grow(rules.heap_bytes(&next))?;
                    memory.push(&mut answers, next)?;
                }
            }
        }
        Ok(answers)
    }

    /// Adds entries for these won positions, each after all that it rests on.
    fn cover(&mut self, wins: Vec<G::State>) -> Result<(), Error> {
        let (rules, job) = (self.query.rules, self.query.job);
        let bytes = |state: &G::State| size_of::<G::State>() + rules.heap_bytes(state);
        let mut stack = vec![Open { entry: None, answers: wins }];
        let mut memory = job
            .reserve(stack[0].answers.iter().map(bytes).sum::<usize>() + size_of_val(&stack[..]))?;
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
                return Err(Error::cycle(&won));
            }
            let reply = match self.plays_perfectly {
                true => self.query.best_successor(&won)?,
                false => self.query.winning_successor(&won)?,
            };
            let reply = reply.ok_or_else(|| {
                let won = abridged(format_args!("{won:?}"));
                Error::InvalidRules(format!(
                    "no move wins the won position {won}; run `check_hooks`"
                ))
            })?;
            let answers = self.answers_to(&reply)?;
            memory.grow(answers.iter().map(bytes).sum())?;
            memory.push(&mut stack, Open { entry: Some((won, reply)), answers })?;
        }
        Ok(())
    }
}
