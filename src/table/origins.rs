//! The moves inside a space, turned round and stored.

use super::numbered::{Lister, Numbered, OUTSIDE};
use crate::control::{Job, Reservation};
use crate::error::Error;

/// For each position, those that have a move to it: once for each such move.
pub(super) struct Origins {
    starts: Vec<u32>,
    origins: Vec<u32>,
    _memory: Reservation,
}

impl Origins {
    /// Lists the moves twice: to count them, and to store them.
    pub(super) fn new(game: &dyn Numbered, job: &Job) -> Result<Self, Error> {
        let (size, mut lister, mut memory) = (game.size(), Lister::new(job), job.reservation());
        let (mut starts, mut origins, mut total) = (Vec::new(), Vec::new(), 0);
        job.resize(&mut starts, within_limit(size)? + 1, 0u32, &mut memory)?;
        lister.each(game, 0..size, |_, successors| {
            for &to in successors.iter().filter(|&&to| to != OUTSIDE) {
                (starts[to], total) = (starts[to].wrapping_add(1), total + 1);
            }
            within_limit(total).map(drop)
        })?;
        job.resize(&mut origins, total, 0, &mut memory)?;
        // Each count becomes the end of its list, and moves down to the start as that fills.
        let mut end = 0;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        lister.each(game, 0..size, |from, successors| {
            for &to in successors.iter().filter(|&&to| to != OUTSIDE) {
                starts[to] -= 1;
                origins[starts[to] as usize] = from as u32;
            }
            Ok::<(), Error>(())
        })?;
        Ok(Self { starts, origins, _memory: memory })
    }

    #[inline]
    pub(super) fn of(&self, to: usize) -> &[u32] {
        &self.origins[self.starts[to] as usize..self.starts[to + 1] as usize]
    }
}

fn within_limit(count: usize) -> Result<usize, Error> {
    let cause = "a table with cycles stores under 2^32 positions and moves; give `predecessors`";
    (count < u32::MAX as usize).then_some(count).ok_or_else(|| Error::TooLarge(cause.into()))
}
