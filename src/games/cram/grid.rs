//! Positions and moves of Cram.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use crate::Error;
use crate::games::text::{Text, serde_as_text};

/// A move, named by its top left cell. Rows and columns count from 1, from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Domino {
    /// The row of the top left cell.
    pub row: usize,
    /// The column of the top left cell.
    pub column: usize,
    /// Whether the other cell is below it, rather than to its right.
    pub vertical: bool,
}

impl fmt::Display for Domino {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{} {}", self.row, self.column, if self.vertical { "down" } else { "across" })
    }
}

/// A board of up to 128 cells, each free or filled.
///
/// As text: `5x7` for an empty board, or rows of `.` for free and `#` for filled, parted by `/` or
/// by line ends.
///
/// ```
/// use impartial::games::cram::Grid;
///
/// assert_eq!(Grid::with_holes(2, 3, [(1, 2)])?, ".#./...".parse()?);
/// # Ok::<(), impartial::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Grid {
    /// Row by row, [`Self::stride`] bits apart. Two words, because a `u128` would pad the struct.
    free: [u64; 2],
    rows: u8,
    columns: u8,
}

/// For each stride, the first bit of every row.
static FIRST_COLUMN: [u128; Grid::MOST_CELLS + 1] = {
    let mut masks = [0; Grid::MOST_CELLS + 1];
    let mut stride = 1;
    while stride < masks.len() {
        let mut bit = 0;
        while bit < Grid::MOST_CELLS {
            masks[stride] |= 1 << bit;
            bit += stride;
        }
        stride += 1;
    }
    masks
};

impl Grid {
    /// The most cells that a grid may have.
    pub const MOST_CELLS: usize = 128;

    /// A board with every cell free. Zero rows or columns are an error.
    pub fn empty(rows: usize, columns: usize) -> Result<Self, Error> {
        if rows == 0 || columns == 0 {
            return Err(Error::InvalidPosition(format!(
                "{rows}x{columns} has zero rows or columns; a grid needs at least one of each"
            )));
        }
        if rows.saturating_mul(columns) > Self::MOST_CELLS {
            return Err(Error::TooLarge(format!(
                "{rows}x{columns} has more than the {} cells that a grid takes; use a smaller one",
                Self::MOST_CELLS
            )));
        }
        let grid = Self::from_bits(0, rows as u32, columns as u32);
        Ok(grid.with_bits(grid.all_cells()))
    }

    /// A board with the cells `holes`, each `(row, column)`, filled. One outside it is an error.
    pub fn with_holes(
        rows: usize,
        columns: usize,
        holes: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, Error> {
        holes.into_iter().try_fold(Self::empty(rows, columns)?, |grid, (row, column)| {
            let hole = grid.cell(row, column).ok_or_else(|| {
                Error::InvalidPosition(format!(
                    "the hole {row},{column} is outside {rows}x{columns}; rows and columns count from 1"
                ))
            })?;
            Ok(grid.with_bits(grid.bits() & !hole))
        })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows.into()
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns.into()
    }

    /// Whether this cell is on the board and free.
    pub fn is_free(&self, row: usize, column: usize) -> bool {
        self.cell(row, column).is_some_and(|cell| self.bits() & cell != 0)
    }

    #[inline]
    pub(super) fn from_bits(free: u128, rows: u32, columns: u32) -> Self {
        Self { free: [free as u64, (free >> 64) as u64], rows: rows as u8, columns: columns as u8 }
    }

    #[inline]
    pub(super) fn with_bits(self, free: u128) -> Self {
        Self::from_bits(free, self.rows.into(), self.columns.into())
    }

    #[inline]
    pub(super) fn bits(self) -> u128 {
        u128::from(self.free[1]) << 64 | u128::from(self.free[0])
    }

    /// Whether each row has a byte to itself, which makes mirroring cheap.
    #[inline]
    pub(super) fn has_byte_rows(self) -> bool {
        self.columns <= 8 && self.rows <= 16
    }

    #[inline]
    pub(super) fn stride(self) -> u32 {
        if self.has_byte_rows() { 8 } else { self.columns.into() }
    }

    #[inline]
    pub(super) fn first_column(self) -> u128 {
        FIRST_COLUMN[self.stride() as usize]
    }

    pub(super) fn all_cells(self) -> u128 {
        let row = u128::MAX >> (128 - self.columns);
        (0..self.rows.into()).fold(0, |cells, index: u32| cells | row << (index * self.stride()))
    }

    pub(super) fn cell(self, row: usize, column: usize) -> Option<u128> {
        let inside = (1..=self.rows()).contains(&row) && (1..=self.columns()).contains(&column);
        inside.then(|| 1 << ((row - 1) * self.stride() as usize + column - 1))
    }
}

impl Hash for Grid {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.free.iter().for_each(|&word| hasher.write_u64(word));
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.bits() == self.all_cells() {
            return write!(f, "{}x{}", self.rows, self.columns);
        }
        let cell = |row, column| if self.is_free(row, column) { '.' } else { '#' };
        let row = |row| (1..=self.columns()).map(|column| cell(row, column)).collect::<String>();
        f.write_str(&(1..=self.rows()).map(row).collect::<Vec<_>>().join("/"))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({self})")
    }
}

impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = Text::position(text, "rows x columns as in 5x7, or rows of . and # as in .#./...");
        if let Some((rows, columns)) = text.dimensions()? {
            return Self::empty(rows, columns);
        }
        let rows: Vec<&str> = text.trimmed().split(['/', '\n']).map(str::trim).collect();
        if let Some(other) = rows.iter().flat_map(|row| row.chars()).find(|cell| !matches!(cell, '.' | '#')) {
            return Err(text.reject(format_args!("{other:?} is no cell")));
        }
        if rows.iter().any(|row| row.len() != rows[0].len()) {
            return Err(text.reject("the rows differ in length"));
        }
        let holes = (1..).zip(&rows).flat_map(|(row, cells)| cells.match_indices('#').map(move |(at, _)| (row, at + 1)));
        Self::with_holes(rows.len(), rows[0].len(), holes)
    }
}

serde_as_text!(Grid);
