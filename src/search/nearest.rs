//! Solving one position by exploring outwards from it, nearest first.
//!
//! Each round explores about as much as all before it, and then runs retrograde analysis. It goes
//! only through positions that are still unsettled, and stops once the root is settled.

use std::hash::Hash;

use super::explorer::Explorer;
use super::moves::{Id, id};
use super::retrograde::{Analysis, Status};
use crate::control::{Job, Pacer, Reservation};
use crate::error::Error;
use crate::game::Game;
use crate::positions::Rules;
use crate::solver::facts::{Cost, Facts, Finding, hash_of};
use crate::values::Outcome;

const ROOT: Id = 0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Outcome,
    /// The outcome as the root's moves show it, whatever a closed form says of the root.
    Move,
    Remoteness,
}

/// An exploration, which can be stopped and taken up again.
pub(crate) struct Nearest<S> {
    wanted: Wanted,
    explorer: Explorer<S>,
    status: Vec<Status>,
    analysis: Option<Analysis>,
    /// The positions and moves that the next round may add.
    round: u64,
    /// Whether the remoteness of every leaf is known.
    has_exact_leaves: bool,
    memory: Reservation,
}

impl<S: Clone + Eq + Hash> Nearest<S> {
    pub(crate) fn new<G: Game<State = S>>(
        rules: Rules<'_, G>,
        root: &S,
        wanted: Wanted,
        first_round: u64,
        job: &Job,
    ) -> Result<Self, Error> {
        let mut explorer = Explorer::new(job);
        explorer.number(rules.game, root.clone(), job)?;
        let (status, memory) = (Vec::new(), job.reservation());
        let (analysis, round) = (None, first_round);
        Ok(Self { wanted, explorer, status, analysis, round, has_exact_leaves: true, memory })
    }

    pub(crate) fn is_about(&self, root: &S, wanted: Wanted) -> bool {
        self.wanted == wanted && self.explorer.states()[ROOT as usize] == *root
    }

    /// The positions and moves so far.
    pub(crate) fn size(&self) -> u64 {
        self.explorer.moves.size()
    }

    /// Goes on until the root is settled, and then records all that is. `None` at a size of `most`.
    pub(crate) fn settle<G: Game<State = S>>(
        &mut self,
        rules: Rules<'_, G>,
        facts: &mut Facts<S>,
        most: u64,
        job: &Job,
    ) -> Result<Option<Finding>, Error> {
        while !self.is_settled(ROOT) {
            if self.size() >= most {
                return Ok(None);
            }
            self.explore(rules, facts, self.round.min(most - self.size()), job)?;
            // Small rounds stop soonest, and large ones repeat the analysis least.
            self.round = self.round.saturating_mul(if self.round < 1 << 14 { 2 } else { 3 });
            self.analysis = None;
            self.analysis =
                Some(Analysis::new(&self.explorer.moves, &self.status, rules.play, job)?);
        }
        self.record(rules, facts, job)?;
        Ok(self.finding(ROOT))
    }

    fn finding(&self, at: Id) -> Option<Finding> {
        let analysis = self.analysis.as_ref()?;
        let verdict = analysis.verdict(at).filter(|_| self.has_exact_leaves);
        verdict.map(Finding::Verdict).or_else(|| analysis.outcome(at).map(Finding::of))
    }

    #[inline]
    fn is_settled(&self, at: Id) -> bool {
        self.analysis.as_ref().is_some_and(|analysis| match self.wanted {
            Wanted::Outcome | Wanted::Move => analysis.outcome(at).is_some(),
            Wanted::Remoteness => analysis.verdict(at).is_some(),
        })
    }

    /// Adds about `most` positions and moves, breadth first.
    fn explore<G: Game<State = S>>(
        &mut self,
        rules: Rules<'_, G>,
        facts: &Facts<S>,
        most: u64,
        job: &Job,
    ) -> Result<(), Error> {
        // A list of moves may have no end, so each round takes a longer piece of it.
        let most_moves = usize::try_from(256 * most.isqrt()).unwrap_or(usize::MAX);
        let (mut pacer, mut memory) = (Pacer::new(job), job.reservation());
        let (mut queue, mut queued, mut done) = (vec![ROOT], vec![true], 0);
        let end = self.size().saturating_add(most);
        memory.grow(size_of::<Id>() + 1)?;
        while let Some(&at) = queue.get(done).filter(|_| self.size() < end) {
            pacer.step()?;
            done += 1;
            if self.status.get(at as usize).is_none_or(|&status| status == Status::Open) {
                let status = match self.leaf(rules, facts, at)? {
                    Some(leaf) => leaf,
                    None => {
                        let number = |explorer: &mut Explorer<S>, next| {
                            explorer.number(rules.game, rules.canonical(next), job)
                        };
                        let all =
                            self.explorer.expand(rules.game, at, most_moves, &mut pacer, number)?;
                        if all { Status::Expanded } else { Status::Open }
                    }
                };
                let len = self.explorer.states().len();
                self.memory.lengthen(&mut self.status, len, Status::Open)?;
                self.status[at as usize] = status;
            }
            memory.lengthen(&mut queued, self.explorer.states().len(), false)?;
            for &next in self.explorer.moves.of(at) {
                if !std::mem::replace(&mut queued[next as usize], true) && !self.is_settled(next) {
                    memory.push(&mut queue, next)?;
                }
            }
        }
        self.memory.lengthen(&mut self.status, self.explorer.states().len(), Status::Open)
    }

    /// What the closed forms and the facts already say of a position with no move listed.
    fn leaf<G: Game<State = S>>(
        &mut self,
        rules: Rules<'_, G>,
        facts: &Facts<S>,
        at: Id,
    ) -> Result<Option<Status>, Error> {
        let state = &self.explorer.states()[at as usize];
        let hash = hash_of(state);
        if !self.explorer.moves.of(at).is_empty() || (at == ROOT && self.wanted == Wanted::Move) {
            return Ok(None);
        }
        if let Some(verdict) = facts.verdict(hash, state) {
            let level = id(verdict.remoteness().unwrap_or(0) as usize)?;
            return Ok(Some(Status::Leaf(verdict.outcome(), level)));
        }
        let outcome = (rules.known_outcome(state).or_else(|| facts.outcome(hash, state))).filter(
            |&outcome| {
                self.wanted != Wanted::Remoteness || (outcome == Outcome::Draw && at != ROOT)
            },
        );
        self.has_exact_leaves &= outcome.is_none_or(|outcome| outcome == Outcome::Draw);
        Ok(outcome.map(|outcome| Status::Leaf(outcome, 0)))
    }

    fn record<G: Game<State = S>>(
        &self,
        rules: Rules<'_, G>,
        facts: &mut Facts<S>,
        job: &Job,
    ) -> Result<(), Error> {
        let Some(analysis) = &self.analysis else { return Ok(()) };
        let (mut pacer, all) = (Pacer::new(job), 0..self.status.len() as Id);
        let draws = all.filter(|&at| analysis.outcome(at) == Some(Outcome::Draw));
        for at in analysis.decided().chain(draws) {
            pacer.step()?;
            let is_new = !matches!(self.status[at as usize], Status::Leaf(..));
            if let Some(finding) = self.finding(at).filter(|_| is_new) {
                let state = self.explorer.states()[at as usize].clone();
                facts.record(rules, (hash_of(&state), state), finding, Cost::default(), job)?;
            }
        }
        Ok(())
    }
}
