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

    fn rule_for(&mut self, position: &Position, job: &Job) -> Result<Option<&Rule>, Error> {
        let Some(sizes) = position.sizes() else { return Ok(None) };
        let times_side = |steps: u64, size: &u64| steps.saturating_mul(size.saturating_add(1));
        let worthwhile = sizes.iter().fold(STEPS_PER_POSITION, times_side).min(MOST_STEPS);
        while self.rule.is_none() && self.effort <= worthwhile && !self.is_quick(sizes, job)? {
            match Rule::find(&self.notation, self.play, &mut Meter::new(job, self.effort)) {
                Ok(rule) => self.rule = job.reserve(rule.bytes()).ok().map(|memory| (rule, memory)),
                Err(Error::TooLarge(_)) => {}
                Err(Error::InvalidRules(_) | Error::MemoryLimit { .. }) => self.effort = u64::MAX,
                Err(error) => return Err(error),
            }
            self.effort = self.effort.saturating_mul(4);
        }
        Ok(self.rule.as_ref().map(|(rule, _)| rule))
    }

    /// Whether a search ends long before the next try would, as where every move halves a pile.
    fn is_quick(&self, sizes: &[u64], job: &Job) -> Result<bool, Error> {
        // The first try is too short to be worth avoiding.
        if self.effort == FIRST_TRY {
            return Ok(false);
        }
        let meter = &mut Meter::new(job, self.effort / 8);
        match Search::new(&self.notation, self.play).is_lost(sizes, meter) {
            Ok(_) => Ok(true),
            Err(Error::TooLarge(_) | Error::MemoryLimit { .. }) => Ok(false),
            Err(error) => Err(error),
        }
    }
}

impl Engine<Position> for RuleEngine {
    fn outcome(&mut self, position: &Position, job: &Job) -> Result<Option<Outcome>, Error> {
        Ok(self.rule_for(position, job)?.and_then(|rule| rule.outcome(position)))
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
        let Some(rule) = self.rule_for(position, job)? else { return Ok(None) };
        let successors = rule.winning_within(position, at_most, job)?;
        Ok(Some(successors.into_iter().map(Position::new).collect()))
    }
}
