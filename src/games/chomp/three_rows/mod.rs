//! Outcomes and winning bites of boards with at most three rows or three columns.

mod recurrence;

use recurrence::{Rows, longest_losing_row};

use super::{Bite, Board};
use crate::control::{Job, Reservation};
use crate::error::Error;
use crate::values::Play;

/// First rows are stored in 32 bits, with room to grow an extent.
const LONGEST_ROW: usize = 1 << 30;
/// Up to this many steps of the recurrence, time and memory are of no account.
const FEW_STEPS: u64 = 1 << 12;

/// A board of at most three rows, perhaps once transposed.
#[derive(Clone, Copy)]
pub(super) struct Narrow {
    rows: Rows,
    transposed: bool,
}

impl Narrow {
    pub(super) fn new(board: &Board) -> Option<Self> {
        let transposed = board.rows() > board.columns();
        let lying = if transposed { &board.transposed() } else { board };
        let narrow = Self { rows: [1, 2, 3].map(|row| lying.row_length(row)), transposed };
        (lying.rows() <= 3 && narrow.extent()[0] <= LONGEST_ROW).then_some(narrow)
    }

    /// The rows around every loss inside the board.
    fn extent(self) -> Rows {
        let [first, second, third] = self.rows;
        [first.min(longest_losing_row(second, third)), second, third]
    }

    fn is_rectangle(self) -> bool {
        self.rows[0] == self.rows[2]
    }
}

fn steps([_, second, third]: Rows) -> u64 {
    let (second, third) = (second as u64, third as u64);
    (third + 1) * (2 * second + 2 - third) / 2
}

/// Which losses to keep, beside those with two equal rows.
#[derive(Clone, Copy, PartialEq)]
enum Keep {
    All,
    /// Those that share a second or a third row with one board.
    Around {
        second: usize,
        third: usize,
    },
}

/// Losses within an extent. Zero stands for no first row.
pub(super) struct Solution {
    extent: Rows,
    keep: Keep,
    /// By length: the first row that loses over two rows of that length.
    over_equal_rows: Vec<u32>,
    /// By third row: the length of two equal rows that lose with it.
    equal_rows: Vec<u32>,
    /// By third row: the first row that loses with the kept second row.
    with_second: Vec<u32>,
    /// By kept third row, then by how much longer the second is: the first row that loses.
    with_third: Vec<Vec<u32>>,
    _memory: Reservation,
}

impl Solution {
    fn new(extent: Rows, keep: Keep, play: Play, job: &Job) -> Result<Self, Error> {
        let thirds = extent[2] + 1;
        let mut memory = job.reserve(thirds.saturating_mul(3 * size_of::<u32>()))?;
        let [mut over_equal_rows, mut equal_rows, mut with_second] =
            [(); 3].map(|()| Vec::with_capacity(thirds));
        let mut with_third = Vec::new();
        job.expect_positions(steps(extent));
        recurrence::solve(extent, play, job, |r, firsts| {
            let last = firsts[firsts.len() - 1];
            over_equal_rows.push(firsts[0]);
            equal_rows.push(if last as usize == r + firsts.len() - 1 { last } else { 0 });
            if let Keep::Around { second, third } = keep {
                with_second.push(firsts.get(second - r).copied().unwrap_or(0));
                if r != third {
                    return Ok(());
                }
            }
            memory.grow(size_of_val(firsts))?;
            memory.push(&mut with_third, firsts.to_vec())
        })?;
        Ok(Self {
            extent,
            keep,
            over_equal_rows,
            equal_rows,
            with_second,
            with_third,
            _memory: memory,
        })
    }

    /// Whether this knows the outcomes of `board` and its successors.
    fn covers(&self, board: Narrow) -> bool {
        let [_, second, third] = board.rows;
        board.extent().iter().zip(&self.extent).all(|(needed, known)| needed <= known)
            && (board.is_rectangle()
                || [Keep::All, Keep::Around { second, third }].contains(&self.keep))
    }

    fn loses(&self, [p, q, r]: Rows) -> bool {
        let first = match self.keep {
            _ if q == r => self.over_equal_rows.get(r),
            _ if p == q => self.equal_rows.get(r),
            Keep::All => self.with_third[r].get(q - r),
            Keep::Around { third, .. } if r == third => self.with_third[0].get(q - r),
            Keep::Around { .. } => self.with_second.get(r),
        };
        first.is_some_and(|&first| first as usize == p)
    }

    pub(super) fn is_loss(&self, board: Narrow) -> bool {
        self.loses(board.rows)
    }

    /// In ascending order.
    pub(super) fn winning_bites(&self, board: Narrow) -> Vec<Bite> {
        let [first, second, third] = board.rows;
        let in_first = (1..first.min(board.extent()[0] + 1))
            .map(|kept| (1, kept, [kept, second.min(kept), third.min(kept)]));
        let in_second = (0..second).map(|kept| (2, kept, [first, kept, third.min(kept)]));
        let in_third = (0..third).map(|kept| (3, kept, [first, second, kept]));
        let mut bites = Vec::new();
        for (row, kept, left) in in_first.chain(in_second).chain(in_third) {
            if self.loses(left) {
                let bite = Bite { row, column: kept + 1 };
                if board.transposed { bite.transposed() } else { bite }.insert_into(&mut bites);
            }
        }
        bites
    }
}

/// The latest solution, and the choice of the next.
pub(super) struct ThreeRows {
    play: Play,
    latest: Option<Solution>,
}

impl ThreeRows {
    pub(super) fn new(play: Play) -> Self {
        Self { play, latest: None }
    }

    /// A solution that covers `board`.
    pub(super) fn solve(&mut self, board: Narrow, job: &Job) -> Result<&Solution, Error> {
        let solution = match self.latest.take() {
            Some(latest) if latest.covers(board) => latest,
            latest => self.solve_anew(board, latest.map(|latest| latest.extent), job)?,
        };
        Ok(self.latest.insert(solution))
    }

    /// A second question is a sign of more to come, so it solves and keeps more, if that is cheap.
    fn solve_anew(
        &self,
        board: Narrow,
        earlier: Option<Rows>,
        job: &Job,
    ) -> Result<Solution, Error> {
        let own @ [_, second, third] = board.extent();
        let around = Keep::Around { second, third };
        if let Some(earlier) = earlier {
            let grown = std::array::from_fn(|row| earlier[row].max(own[row] + own[row] / 4));
            let extent = if steps(grown) <= 2 * steps(own) + FEW_STEPS { grown } else { own };
            // A rectangle's bites leave two equal rows. Other losses may take a quarter of the room.
            let all =
                !board.is_rectangle() && job.admit(steps(extent), 4 * size_of::<u32>()).is_ok();
            let keep =
                if all { Keep::All } else { Keep::Around { second: extent[1], third: extent[2] } };
            if all || board.is_rectangle() {
                match Solution::new(extent, keep, self.play, job) {
                    Err(Error::MemoryLimit { .. }) => {}
                    solved => return solved,
                }
            }
        }
        Solution::new(own, around, self.play, job)
    }
}
