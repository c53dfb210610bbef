//! The moves between numbered positions, forwards and backwards.

use crate::control::{Job, Pacer, Reservation};
use crate::error::Error;

/// The number of a position, or the place of a move in a list.
pub(crate) type Id = u32;

#[inline]
pub(super) fn id(count: usize) -> Result<Id, Error> {
    Id::try_from(count).ok().filter(|&id| id != Id::MAX).ok_or_else(|| {
        Error::TooLarge(format!(
            "a graph takes fewer than {} positions and moves; ask about a smaller position",
            Id::MAX
        ))
    })
}

/// For each position, those that its moves lead to.
pub(crate) struct Moves {
    spans: Vec<[Id; 2]>,
    targets: Vec<Id>,
    memory: Reservation,
}

impl Moves {
    pub(crate) fn new(job: &Job) -> Self {
        Self { spans: Vec::new(), targets: Vec::new(), memory: job.reservation() }
    }

    pub(crate) fn positions(&self) -> usize {
        self.spans.len()
    }

    /// The positions and the moves together.
    pub(crate) fn size(&self) -> u64 {
        self.spans.len() as u64 + self.targets.len() as u64
    }

    /// Adds a position with no move yet.
    #[inline]
    pub(crate) fn add_position(&mut self) -> Result<Id, Error> {
        let added = id(self.spans.len())?;
        self.memory.push(&mut self.spans, [0; 2]).map(|()| added)
    }

    #[inline]
    pub(crate) fn set(&mut self, from: Id, targets: &[Id]) -> Result<(), Error> {
        let span = [id(self.targets.len())?, id(self.targets.len() + targets.len())?];
        self.memory.make_room(&mut self.targets, targets.len())?;
        self.targets.extend_from_slice(targets);
        self.spans[from as usize] = span;
        Ok(())
    }

    #[inline]
    pub(crate) fn of(&self, from: Id) -> &[Id] {
        let [start, end] = self.spans[from as usize];
        &self.targets[start as usize..end as usize]
    }

    pub(super) fn origins(&self, job: &Job) -> Result<Origins, Error> {
        Origins::new(self.positions(), job, |from| {
            self.of(from as Id).iter().map(|&to| to as usize)
        })
    }
}

/// For each position, those that have a move to it: once for each such move.
pub(crate) struct Origins {
    starts: Vec<Id>,
    origins: Vec<Id>,
    _memory: Reservation,
}

impl Origins {
    /// Turns `targets` round, asking twice for those of each position.
    pub(crate) fn new<I: Iterator<Item = usize>>(
        positions: usize,
        job: &Job,
        targets: impl Fn(usize) -> I,
    ) -> Result<Self, Error> {
        let (mut memory, mut pacer) = (job.reservation(), Pacer::new(job));
        let (mut starts, mut origins, mut total) = (Vec::new(), Vec::new(), 0);
        job.resize(&mut starts, id(positions)? as usize + 1, 0 as Id, &mut memory)?;
        for from in 0..positions {
            pacer.step()?;
            targets(from)
                .for_each(|to| (starts[to], total) = (starts[to].wrapping_add(1), total + 1));
            id(total)?;
        }
        // Each entry is first the end of its list, and moves to the start as the list fills.
        starts.iter_mut().fold(0, |end, start| {
            *start += end;
            *start
        });
        job.resize(&mut origins, total, 0, &mut memory)?;
        for from in (0..positions).rev() {
            pacer.step()?;
            targets(from).for_each(|to| {
                starts[to] -= 1;
                origins[starts[to] as usize] = from as Id;
            });
        }
        Ok(Self { starts, origins, _memory: memory })
    }

    #[inline]
    pub(crate) fn of(&self, to: Id) -> &[Id] {
        &self.origins[self.starts[to as usize] as usize..self.starts[to as usize + 1] as usize]
    }
}
