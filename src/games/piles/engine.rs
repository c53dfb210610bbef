//! Answering by the rule where a position is too large to search.

use std::sync::Arc;

use super::Position;
use crate::control::{Job, Reservation};
use crate::error::Error;
use crate::game::Engine;
use crate::rule::{MOST_STEPS, Meter, Notation, Rule, Search};
use crate::values::{Nimber, Outcome, Play};

/// The steps of the first try at a rule. Each later try has four times as many.
const FIRST_TRY: u64 = 1 << 16;
/// About the steps in which the search solves one position.
const STEPS_PER_POSITION: u64 = 16;
/// So many successors can be searched one by one.
const FEW_MOVES: usize = 256;

/// Looks for the rule with an effort in proportion to what the search would take.
///
/// The rule lists winning moves in the same order as the search, so the route changes no answer.
pub(super) struct RuleEngine {
    notation: Arc<Notation>,
    play: Play,
    rule: Option<(Rule, Reservation)>,
    /// The steps of the next try.
    effort: u64,
}

impl RuleEngine {
    pub(super) fn new(notation: &Arc<Notation>, play: Play) -> Self {
        Self { notation: Arc::clone(notation), play, rule: None, effort: FIRST_TRY }
    }

    /// Tries for the rule. Where it `may_search`, it stops with the outcome if that is found first.
    fn prepare(
        &mut self,
        position: &Position,
        may_search: bool,
        job: &Job,
    ) -> Result<Option<Outcome>, Error> {
        let Some(sizes) = position.sizes() else { return Ok(None) };
        let times_side = |steps: u64, size: &u64| steps.saturating_mul(size.saturating_add(1));
        let worthwhile = sizes.iter().fold(STEPS_PER_POSITION, times_side).min(MOST_STEPS);
        while self.rule.is_none() && self.effort <= worthwhile {
            // The first try is too short to be worth avoiding.
            if may_search
                && self.effort > FIRST_TRY
                && let Some(outcome) = self.quick_outcome(sizes, job)?
            {
                return Ok(Some(outcome));
            }
            match Rule::find(&self.notation, self.play, &mut Meter::new(job, self.effort)) {
                Ok(rule) => self.rule = job.reserve(rule.bytes()).ok().map(|memory| (rule, memory)),
                Err(Error::TooLarge(_)) => {}
                Err(Error::InvalidRules(_) | Error::MemoryLimit { .. }) => self.effort = u64::MAX,
                Err(error) => return Err(error),
            }
            self.effort = self.effort.saturating_mul(4);
        }
        Ok(None)
    }

    /// The outcome, if a search ends long before the next try would, as where moves halve a pile.
    fn quick_outcome(&self, sizes: &[u64], job: &Job) -> Result<Option<Outcome>, Error> {
        let meter = &mut Meter::new(job, self.effort / 8);
        match Search::new(&self.notation, self.play).is_lost(sizes, meter) {
            Ok(is_lost) => Ok(Some(Outcome::loss_if(is_lost))),
            Err(Error::TooLarge(_) | Error::MemoryLimit { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

impl Engine<Position> for RuleEngine {
    fn outcome(&mut self, position: &Position, job: &Job) -> Result<Option<Outcome>, Error> {
        let searched = self.prepare(position, true, job)?;
        Ok(searched.or_else(|| self.rule.as_ref()?.0.outcome(position)))
    }

    fn successors_with_grundy(
        &mut self,
        position: &Position,
        value: Nimber,
        at_most: usize,
        job: &Job,
    ) -> Result<Option<Vec<Position>>, Error> {
        if value != Nimber::ZERO {
            return Ok(None);
        }
        // Without the rule, the solver asks for the outcome of each successor.
        let has_few = |sizes| self.notation.successors(sizes).nth(FEW_MOVES).is_none();
        self.prepare(position, position.sizes().is_some_and(has_few), job)?;
        let Some((rule, _)) = &self.rule else { return Ok(None) };
        let successors = rule.winning_within(position, at_most, job)?;
        Ok(Some(successors.into_iter().map(Position::new).collect()))
    }
}
