//! Cutting the ranks into chunks: the unit of storage, of threading and of checkpoints.

use std::collections::BinaryHeap;

use super::ranking::{Block, Ranking};
use crate::control::{Job, Reservation};
use crate::error::Error;

/// Where to cut. Table files record it, so the choice below is free to change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::games::chomp) enum Layout {
    /// The largest blocks with at most this many positions.
    AtMost(u64),
    /// One chunk for each length of the first row. Each carries on from the one before.
    ByFirstRow,
}

impl Layout {
    pub(in crate::games::chomp) fn for_ranking(ranking: &Ranking, several_passes: bool) -> Self {
        let (positions, shape) = (ranking.positions(), ranking.shape());
        // A chunk reads a list for each cell that its fixed rows stick out by. Where rows differ
        // much in length, that costs more than threads gain.
        let long_rows = shape.row_lengths().take_while(|&row| 2 * row >= shape.columns()).count();
        let thin = shape.columns() > 8 * long_rows;
        // Passes can follow one another through chunks too small to be shared within a pass.
        let shared = several_passes && positions / shape.columns() as u64 >= 1 << 14;
        if positions <= 1 << 21 || (thin && !shared && positions <= 1 << 27) || shape.rows() == 1 {
            Self::AtMost(positions)
        } else if thin {
            Self::ByFirstRow
        } else {
            // Fewer chunks mean fewer lists to read, and more keep threads busy and fit the cache.
            // Several passes give threads work enough, since one can follow close behind another.
            let share = positions >> if several_passes { 3 } else { 8 };
            Self::AtMost(share.clamp(1 << 18, 1 << 26))
        }
    }
}

/// A block with its earlier rows fixed.
#[derive(Clone, Copy)]
pub(super) struct Chunk {
    pub(super) start: u64,
    pub(super) len: usize,
    pub(super) block: Block,
}

impl Chunk {
    pub(super) fn fixed_rows(&self, ranking: &Ranking) -> Vec<usize> {
        ranking.unrank(ranking.rows(), self.start).take(ranking.rows() - self.block.rows).collect()
    }
}

pub(super) struct Chunks {
    pub(super) layout: Layout,
    /// In order of rank.
    pub(super) all: Vec<Chunk>,
    /// Indices of `all`, by the cells of each chunk's largest shape. A bite leads from a chunk only
    /// to those with fewer, so this is an order to solve them in, with many ready at once.
    pub(super) schedule: Vec<usize>,
    _memory: Reservation,
}

impl Chunks {
    pub(super) fn new(ranking: &Ranking, layout: Layout, job: &Job) -> Result<Self, Error> {
        let mut memory = job.reservation();
        let (mut all, mut start) = (Vec::new(), 0);
        // Each block with the cells of its fixed rows, the next in order of rank on top.
        let (mut uncut, mut cells) =
            (vec![(ranking.block(ranking.rows(), usize::MAX), 0)], Vec::new());
        while let Some((block @ Block { rows, bound }, fixed)) = uncut.pop() {
            job.check()?;
            let size = ranking.size(rows, bound);
            let whole = match layout {
                Layout::AtMost(most) => size <= most.max(1),
                Layout::ByFirstRow => rows < ranking.rows() || bound == 0,
            };
            if whole {
                let len = usize::try_from(size).map_err(|_| Reservation::refused(usize::MAX))?;
                let free: usize = (1..=rows).map(|rows| bound.min(ranking.longest(rows))).sum();
                memory.push(&mut all, Chunk { start, len, block })?;
                memory.push(&mut cells, (fixed + free, all.len() - 1))?;
                start += size;
            } else {
                memory.push(&mut uncut, (ranking.block(rows - 1, bound), fixed + bound))?;
                memory.push(&mut uncut, (ranking.block(rows, bound - 1), fixed))?;
            }
        }
        let mut schedule = Vec::new();
        memory.make_room(&mut schedule, all.len())?;
        // A heap sort is a small part of the code of std's, and the chunks are few.
        schedule.extend(BinaryHeap::from(cells).into_sorted_vec().iter().map(|&(_, index)| index));
        Ok(Self { layout, all, schedule, _memory: memory })
    }

    /// Where the bites that keep `kept` cells of one of a chunk's `fixed` rows lead. Each leads to
    /// a block that lies within one chunk, and this locates the start of that block.
    #[inline]
    pub(super) fn sources(
        &self,
        ranking: &Ranking,
        fixed: &[usize],
        kept: usize,
    ) -> impl Iterator<Item = (usize, usize)> {
        let rows = (0..fixed.len()).take_while(move |&row| fixed[row] > kept);
        rows.map(move |row| self.locate(ranking.rank_bitten(ranking.rows(), fixed, row, kept)))
    }

    /// The index of the chunk that holds `rank`, and the rank within it.
    #[inline]
    pub(super) fn locate(&self, rank: u64) -> (usize, usize) {
        let index = self.all.partition_point(|chunk| chunk.start <= rank) - 1;
        (index, (rank - self.all[index].start) as usize)
    }
}
