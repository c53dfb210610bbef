//! Whether the search that prunes by value pays in a game that does not split.
//!
//! Where it pays it takes fewer positions than the plain search, and elsewhere ten times as many or
//! more. So a trial on a few small positions tells. An unlucky pick must not doom a long search, so a
//! trial that fails is repeated on more positions as the search grows.

use std::ops::RangeInclusive;

use crate::control::Job;
use crate::error::Error;
use crate::positions::{Column, Fact, Positions, Slot};
use crate::search::{DepthFirst, Halt, Walking};
use crate::values::Play;

/// The positions that a sample may have taken.
const SAMPLE_COSTS: RangeInclusive<u64> = 1 << 7..=1 << 10;
/// A trial takes one sample for so many positions searched, within these bounds.
const POSITIONS_PER_SAMPLE: u64 = 1 << 13;
const SAMPLES: RangeInclusive<u64> = 3..=31;
/// The positions searched before the first trial.
const FIRST_TRIAL: u64 = 1 << 14;
/// The samples are taken from among this many facts.
const FACTS_SEEN: usize = 1 << 15;

/// What the trials of one query have shown.
#[derive(Default)]
pub(super) struct Trials {
    pub(super) pruning_pays: bool,
    /// The positions of the plain searches: in all, and at the latest trial.
    searched: u64,
    tried_at: u64,
}

impl Trials {
    /// Counts the `latest` positions of a plain search, and holds a trial if one is due.
    pub(super) fn update(
        &mut self,
        positions: &mut dyn Positions,
        latest: u64,
        play: Play,
        job: &Job,
    ) -> Result<(), Error> {
        self.searched += latest;
        if self.searched >= job.threshold(FIRST_TRIAL).max(3 * self.tried_at) {
            self.tried_at = self.searched;
            let samples = self.searched / POSITIONS_PER_SAMPLE;
            let samples = samples.clamp(*SAMPLES.start(), *SAMPLES.end()) as usize;
            self.pruning_pays = pays(positions, samples, play, job)?;
        }
        Ok(())
    }
}

/// Whether pruning solves most of some positions so far from scratch, in no more positions than
/// they took.
fn pays(
    positions: &mut dyn Positions,
    samples: usize,
    play: Play,
    job: &Job,
) -> Result<bool, Error> {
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
        let is_sample = (picked < samples && seen > 0).then(|| took(fact) == highest)?;
        (picked, seen) = (picked + usize::from(is_sample), seen - 1);
        Some(is_sample)
    })?;
    // A sample took few positions if earlier ones had done its work. It then looks bad for pruning
    // by any margin, so each has one vote.
    let (mut in_favour, mut against) = (0, 0);
    while 2 * in_favour <= picked && 2 * against < picked {
        // A cost is rounded down to a power of two.
        match is_solved_within(2 * highest, positions, first + in_favour + against, play, job)? {
            true => in_favour += 1,
            false => against += 1,
        }
    }
    positions.truncate(first);
    Ok(2 * in_favour > picked)
}

/// Whether pruning solves `sample` from scratch within `most` positions.
fn is_solved_within(
    most: u64,
    positions: &mut dyn Positions,
    sample: Slot,
    play: Play,
    job: &Job,
) -> Result<bool, Error> {
    let mut solved = Ok(());
    positions.with_empty_memo(&mut |positions| {
        let search = DepthFirst::new(Walking::OverParts, play, job);
        solved = search.solve_within(positions, sample, most, job);
    });
    match solved {
        // The search itself may still fit, and is able to forget.
        Err(Halt::Failed(Error::MemoryLimit { .. })) => Ok(false),
        Err(Halt::Failed(error)) => Err(error),
        solved => Ok(solved.is_ok()),
    }
}
