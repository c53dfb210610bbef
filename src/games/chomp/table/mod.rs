//! Every loss inside a box, built once and kept.

mod checkpoint;
mod format;

use std::fmt;
use std::path::Path;

use super::sweep::{Layout, Ranking, Sweep};
use super::{Bite, Board};
use crate::control::{Job, Limits};
use crate::error::Error;
use crate::values::{Outcome, Play};

/// The outcome of every Chomp position inside a box, under normal play.
///
/// A lookup takes about a microsecond, and the table takes about 1.6 bytes for each P-position.
///
/// ```
/// use impartial::games::chomp::{Bite, Table};
/// use impartial::{Limits, Outcome};
///
/// let table = Table::build(8, 10, &Limits::default())?;
/// assert_eq!(table.outcome(&"3,2".parse()?)?, Outcome::Loss);
/// assert_eq!(table.winning_moves(&"3x5".parse()?)?, [Bite { row: 3, column: 4 }]);
/// assert_eq!(table.p_positions().count() as u64, table.count_p_positions());
/// # Ok::<(), impartial::Error>(())
/// ```
pub struct Table {
    rows: usize,
    columns: usize,
    sweep: Sweep,
}

impl Table {
    /// Solves every position inside a box of `rows` by `columns`.
    ///
    /// It fails if a side is zero, if the box has over 2^56 positions, or at one of `limits`.
    pub fn build(rows: usize, columns: usize, limits: &Limits) -> Result<Self, Error> {
        let job = Job::new(limits);
        let mut table = Self::unsolved(rows, columns, &job)?;
        table.sweep.find_losses(&job, &mut |_| Ok(()))?;
        Ok(table)
    }

    /// Builds the table in the file at `path`, going on from its last checkpoint if there is one.
    ///
    /// A missing file is created, and a finished one is only read. Checkpoints come about once a
    /// second, and survive a kill, a stop or a full disk. A file that is damaged, foreign, newer or
    /// for another box gives [`Error::TableFile`] and is left untouched.
    pub fn resume(
        path: impl AsRef<Path>,
        rows: usize,
        columns: usize,
        limits: &Limits,
    ) -> Result<Self, Error> {
        checkpoint::resume(path.as_ref(), rows, columns, &Job::new(limits))
    }

    /// Reads a finished table, checking all of it.
    ///
    /// It fails at a limit, if the file cannot be read, and with [`Error::TableFile`] if it is no
    /// whole, finished table.
    pub fn load(path: impl AsRef<Path>, limits: &Limits) -> Result<Self, Error> {
        checkpoint::load(path.as_ref(), &Job::new(limits))
    }

    /// Writes the table to `path`, in a form that is the same on every platform.
    ///
    /// The file appears whole or not at all. It replaces only an empty file or a table of the same
    /// box: any other file gives [`Error::TableFile`], and a failed write [`Error::Io`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        checkpoint::save(self, path.as_ref())
    }

    fn unsolved(rows: usize, columns: usize, job: &Job) -> Result<Self, Error> {
        let ranking = Ranking::new(&Board::rectangle(rows, columns)?, job)?;
        let layout = Layout::for_ranking(&ranking, false);
        Ok(Self { rows, columns, sweep: Sweep::new(ranking, layout, Play::Normal, job)? })
    }

    /// The rows of the box.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The columns of the box.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Who wins `board`. It is an error if neither it nor its transpose fits in the box.
    pub fn outcome(&self, board: &Board) -> Result<Outcome, Error> {
        self.require_inside(board)?;
        Ok(Outcome::loss_if(self.sweep.has_value(board, 0)))
    }

    /// Every winning bite of `board`, in ascending order. It fails as [`outcome`](Self::outcome) does.
    pub fn winning_moves(&self, board: &Board) -> Result<Vec<Bite>, Error> {
        self.require_inside(board)?;
        self.sweep.bites_to_value(board, 0, &|| Ok(()))
    }

    /// The number of P-positions in the box, the lone poison cell included.
    pub fn count_p_positions(&self) -> u64 {
        self.sweep.count_losses()
    }

    /// Every P-position in the box.
    pub fn p_positions(&self) -> impl Iterator<Item = Board> {
        let upright = self.rows > self.columns;
        self.sweep.losses().map(move |board| if upright { board.transposed() } else { board })
    }

    fn require_inside(&self, board: &Board) -> Result<(), Error> {
        if self.sweep.covers(board) {
            return Ok(());
        }
        Err(Error::TooLarge(format!(
            "a board of {} rows and {} columns does not fit the {}x{} table; build a larger one",
            board.rows(),
            board.columns(),
            self.rows,
            self.columns
        )))
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Table({}x{})", self.rows, self.columns)
    }
}
