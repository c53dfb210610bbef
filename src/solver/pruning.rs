//! Whether the search that prunes by value pays in a game that does not split.
//!
//! Where it pays it takes fewer positions than the plain search, and elsewhere ten times as many or
//! more. So a trial on two small positions tells.

use std::ops::RangeInclusive;

use crate::control::Job;
use crate::error::Error;
use crate::positions::{Column, Fact, Positions};
use crate::search::{DepthFirst, Goal, Halt, Walking};
use crate::values::Play;

/// The positions that a sample may have taken.
const SAMPLE_COSTS: RangeInclusive<u64> = 1 << 7..=1 << 10;
const SAMPLES: usize = 2;
/// The samples are taken from among this many facts.
const FACTS_SEEN: usize = 1 << 15;

/// Whether pruning solves some of the positions so far from scratch, in no more positions than they
/// took.
pub(super) fn pays(positions: &mut dyn Positions, play: Play, job: &Job) -> Result<bool, Error> {
    let took = |fact: Fact| 1u64 << fact.cost();
    let costs = job.threshold(*SAMPLE_COSTS.start())..=*SAMPLE_COSTS.end();
    let (mut highest, mut seen) = (0, 0);
    positions.push_solved(Column::Values, &mut |fact| {
        highest = highest.max(if costs.contains(&took(fact)) { took(fact) } else { 0 });
        seen += 1;
        (seen < FACTS_SEEN).then_some(false)
    })?;
    if highest == 0 {
        return Ok(false);
    }

    let (first, mut picked) = (positions.len(), 0);
    positions.push_solved(Column::Values, &mut |fact| {
        let is_sample = (picked < SAMPLES && seen > 0).then(|| took(fact) == highest)?;
        (picked, seen) = (picked + usize::from(is_sample), seen - 1);
        Some(is_sample)
    })?;
    let mut trial = Ok(());
    positions.with_empty_memo(&mut |positions| {
        // A cost is rounded down to a power of two.
        trial = (first..first + picked).try_for_each(|sample| {
            DepthFirst::new(Walking::OverParts, play, job).solve_within(
                positions,
                sample,
                Goal::Solve,
                2 * highest,
                job,
            )
        });
    });
    positions.truncate(first);
    match trial {
        Err(Halt::Failed(error)) => Err(error),
        trial => Ok(trial.is_ok()),
    }
}
