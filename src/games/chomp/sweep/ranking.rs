//! Numbering the shapes inside a board in lexicographic order of their row lengths.

use super::footprint::expected_bytes;
use crate::control::{Job, Reservation};
use crate::error::Error;
use crate::games::chomp::Board;

/// Every way to fill the last `rows` rows with lengths of at most `bound`.
///
/// With the earlier rows fixed, these shapes have consecutive ranks: first the block with a bound
/// one lower, then the shapes whose first row is `bound` long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Block {
    pub(super) rows: usize,
    pub(super) bound: usize,
}

/// No memory holds the losses of more positions than this.
const MOST_POSITIONS: u64 = 1 << 56;

pub(in crate::games::chomp) struct Ranking {
    /// Lying on its long side, because that is the faster way to sweep it.
    shape: Board,
    /// Indexed by the rows left: the length of the first of them, and where their sizes start.
    levels: Vec<(usize, usize)>,
    /// The size of each block of two or more rows.
    sizes: Vec<u64>,
    _memory: Reservation,
}

impl Ranking {
    /// Ranks the shapes inside `board`, or refuses if their losses cannot fit in memory.
    pub(in crate::games::chomp) fn new(board: &Board, job: &Job) -> Result<Self, Error> {
        let shape =
            if board.rows() <= board.columns() { board.clone() } else { board.transposed() };
        let admit = |positions: u64| {
            if positions > MOST_POSITIONS {
                return Err(Error::TooLarge(format!(
                    "a board of {} rows and {} columns holds more than 2^56 positions, too many \
                     to sweep; ask about a smaller one, or only who wins a rectangle",
                    board.rows(),
                    board.columns()
                )));
            }
            job.admit(expected_bytes(positions, shape.cells()), 1)
        };
        admit(shape.shapes_inside_at_least())?;

        let mut memory = job.reservation();
        let (mut levels, mut sizes) = (Vec::new(), Vec::new());
        memory.make_room(&mut levels, shape.rows() + 1)?;
        let entries = shape.cells() + shape.rows() as u128 - shape.row_length(shape.rows()) as u128;
        memory.make_room(&mut sizes, entries.try_into().unwrap_or(usize::MAX))?;
        levels.push((0, 0));
        let mut ranking = Self { shape: shape.clone(), levels, sizes, _memory: memory };
        for rows in 1..=shape.rows() {
            let longest = shape.row_length(shape.rows() + 1 - rows);
            ranking.levels.push((longest, ranking.sizes.len()));
            let mut size = 0u64;
            for bound in (0..=longest).take_while(|_| rows > 1) {
                if bound % (1 << 16) == 0 {
                    job.check()?;
                }
                size = size.saturating_add(ranking.size(rows - 1, bound));
                ranking.sizes.push(size);
            }
        }
        admit(ranking.positions())?;
        Ok(ranking)
    }

    pub(in crate::games::chomp) fn shape(&self) -> &Board {
        &self.shape
    }

    pub(in crate::games::chomp) fn positions(&self) -> u64 {
        self.size(self.rows(), usize::MAX)
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> usize {
        self.levels.len() - 1
    }

    /// The longest that the first of the last `rows` rows can be.
    #[inline(always)]
    pub(super) fn longest(&self, rows: usize) -> usize {
        self.levels[rows].0
    }

    #[inline(always)]
    pub(super) fn block(&self, rows: usize, bound: usize) -> Block {
        Block { rows, bound: bound.min(self.longest(rows)) }
    }

    #[inline(always)]
    pub(super) fn size(&self, rows: usize, bound: usize) -> u64 {
        let (longest, first) = self.levels[rows];
        let bound = bound.min(longest);
        if rows < 2 { bound as u64 + 1 } else { self.sizes[first + bound] }
    }

    /// For one, two, … leading rows that can be longer than `bound`: the size of the block of the
    /// remaining rows.
    #[inline(always)]
    pub(super) fn tails(&self, rows: usize, bound: usize) -> impl Iterator<Item = usize> {
        let levels = self.levels[..=rows].windows(2).enumerate().rev();
        levels.take_while(move |(_, pair)| pair[1].0 > bound).map(move |(rest, pair)| {
            let bound = bound.min(pair[0].0);
            if rest < 2 { bound + 1 } else { self.sizes[pair[0].1 + bound] as usize }
        })
    }

    /// The shapes of a block of `rows` rows that come before those with a first row of `length`.
    #[inline(always)]
    pub(super) fn before(&self, rows: usize, length: usize) -> u64 {
        length.checked_sub(1).map_or(0, |shorter| self.size(rows, shorter))
    }

    /// The rank, in a block of `rows` rows, of the first shape that starts with `lengths`.
    #[inline]
    pub(super) fn rank(&self, rows: usize, lengths: impl Iterator<Item = usize>) -> u64 {
        let lengths = lengths.take_while(|&length| length > 0);
        (1..=rows).rev().zip(lengths).map(|(rows, length)| self.before(rows, length)).sum()
    }

    /// The rank of `lengths` after a bite that leaves `kept` cells in the row of index `row`.
    #[inline]
    pub(super) fn rank_bitten(
        &self,
        rows: usize,
        lengths: &[usize],
        row: usize,
        kept: usize,
    ) -> u64 {
        let (below, rest) = lengths.split_at(row);
        self.rank(rows, below.iter().copied().chain(rest.iter().map(|&length| length.min(kept))))
    }

    /// The row lengths of the shape with this rank in a block of `rows` rows.
    pub(super) fn unrank(&self, rows: usize, mut rank: u64) -> impl Iterator<Item = usize> {
        (1..=rows).rev().map(move |rows| {
            let (longest, first) = self.levels[rows];
            let length = match rows {
                1 => rank as usize,
                _ => self.sizes[first..=first + longest].partition_point(|&size| size <= rank),
            };
            rank -= self.before(rows, length);
            length
        })
    }
}
