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
        Origins::new(self.spans.len(), job, |from, tally, _| {
            self.of(from as Id).iter().for_each(|&to| tally.add(from, to as usize));
            Ok(())
        })
    }
}

/// For each position, those that have a move to it: once for each such move.
pub(crate) struct Origins {
    starts: Vec<Id>,
    origins: Vec<Id>,
    _memory: Reservation,
}

/// Takes in moves: first to count them, and then to store them.
pub(crate) struct Tally<'a> {
    /// By target. First a count, and then the end of its list, which moves down as that fills.
    marks: &'a mut [Id],
    origins: Option<&'a mut [Id]>,
    total: usize,
}

impl Tally<'_> {
    #[inline(always)]
    pub(crate) fn add(&mut self, from: usize, to: usize) {
        let mark = &mut self.marks[to];
        match &mut self.origins {
            None => (*mark, self.total) = (mark.wrapping_add(1), self.total + 1),
            Some(origins) => {
                *mark -= 1;
                origins[*mark as usize] = from as Id;
            }
        }
    }
}

impl Origins {
    /// Calls `list` twice for each position, to add its moves. Each list comes out ascending.
    #[inline]
    pub(crate) fn new(
        positions: usize,
        job: &Job,
        list: impl Fn(usize, &mut Tally<'_>, &mut Pacer<'_>) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let (mut memory, mut pacer) = (job.reservation(), Pacer::new(job));
        let (mut starts, mut origins) = (Vec::new(), Vec::new());
        job.resize(&mut starts, id(positions)? as usize + 1, 0, &mut memory)?;
        let mut tally = Tally { marks: &mut starts, origins: None, total: 0 };
        for from in 0..positions {
            pacer.step()?;
            list(from, &mut tally, &mut pacer)?;
            id(tally.total)?;
        }
        job.resize(&mut origins, tally.total, 0, &mut memory)?;
        tally.marks.iter_mut().fold(0, |end, mark| {
            *mark += end;
            *mark
        });
        let mut tally = Tally { origins: Some(&mut origins), ..tally };
        for from in (0..positions).rev() {
            pacer.step()?;
            list(from, &mut tally, &mut pacer)?;
        }
        Ok(Self { starts, origins, _memory: memory })
    }

    #[inline]
    pub(crate) fn of(&self, to: Id) -> &[Id] {
        &self.origins[self.starts[to as usize] as usize..self.starts[to as usize + 1] as usize]
    }
}
