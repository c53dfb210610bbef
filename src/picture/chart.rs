//! The answers for a family of positions with two parameters.

use std::ops::RangeInclusive;

use super::blocks::{Blocks, Cells};
use super::palette::{Bands, Colour, GOLD, LOSS, WIN};
use super::png;
use super::svg::{Axis, Canvas};
use crate::error::Error;
use crate::values::{Nimber, Outcome};

const MOST_PER_SIDE: usize = 10_000;

/// An SVG picture of a table of up to 10,000 rows and columns, the first row at the bottom.
///
/// It always fits a page. Up to 50 rows and columns, each cell shows its letter or value. Past 700,
/// a dot stands for a block of cells, and a note says so.
///
/// ```
/// use impartial::games::{Wythoff, wythoff::Piles};
/// use impartial::{Solver, picture::Chart};
///
/// let mut solver = Solver::new(Wythoff);
/// let svg = Chart::new("Wythoff's game", 0..=300, 0..=300)
///     .axes("first pile", "second pile")
///     .values(|first, second| solver.grundy(&Piles::new(first, second)))?;
/// assert!(svg.len() < 100_000);
/// # Ok::<(), impartial::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Chart<'a> {
    title: &'a str,
    rows: (&'a str, RangeInclusive<u64>),
    columns: (&'a str, RangeInclusive<u64>),
}

impl<'a> Chart<'a> {
    /// A chart whose axes are called "row" and "column".
    pub fn new(title: &'a str, rows: RangeInclusive<u64>, columns: RangeInclusive<u64>) -> Self {
        Self { title, rows: ("row", rows), columns: ("column", columns) }
    }

    /// Names what the rows and the columns count.
    pub fn axes(self, rows: &'a str, columns: &'a str) -> Self {
        Self { rows: (rows, self.rows.1), columns: (columns, self.columns.1), ..self }
    }

    /// Draws `outcome(row, column)`. A block is the darker, the more losses it has.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] past 10,000 rows or columns, and the first error of `outcome`.
    pub fn outcomes(
        &self,
        mut outcome: impl FnMut(u64, u64) -> Result<Outcome, Error>,
    ) -> Result<String, Error> {
        self.draw_outcomes(&mut |row, column| outcome(row, column).map(|cell| cell as u64))
    }

    /// Draws `grundy(row, column)`. Up to 15 values beside zero get a colour each, and more share
    /// them in order. A block shows its median.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] past 10,000 rows or columns, and the first error of `grundy`.
    pub fn values(
        &self,
        mut grundy: impl FnMut(u64, u64) -> Result<Nimber, Error>,
    ) -> Result<String, Error> {
        self.draw_values(&mut |row, column| grundy(row, column).map(Nimber::get))
    }

    fn draw_outcomes(&self, outcomes: &mut Cells<'_>) -> Result<String, Error> {
        let (rows, columns) = self.checked_axes()?;
        let blocks = Blocks::new(rows, columns, outcomes, place_in_legend)?;
        let mut canvas = Canvas::new(self.title, rows, columns);
        let meanings: &[&str] = match (blocks.are_cells(), canvas.has_marks()) {
            (true, true) => &["win", "D: draw", "L: loss"],
            (true, false) => &["win", "draw", "loss"],
            (false, _) => &[
                "only wins",
                "a draw, no loss",
                "mostly losses",
                "up to ½ losses",
                "up to ¼ losses",
            ],
        };
        let colours = [WIN, GOLD, LOSS, LOSS.toward(WIN, 0.2), LOSS.toward(WIN, 0.45)];
        let legend: Vec<_> =
            colours.into_iter().zip(meanings.iter().map(ToString::to_string)).collect();
        let mark = |place: u64| ["", "D", "L"][place as usize].to_owned();
        paint(&mut canvas, &blocks, &legend, &|place| place as usize, mark);
        Ok(canvas.finish(&legend, &note("Outcomes for the player to move.", "shows", &blocks)))
    }

    fn draw_values(&self, values: &mut Cells<'_>) -> Result<String, Error> {
        let (rows, columns) = self.checked_axes()?;
        let blocks = Blocks::new(rows, columns, values, median)?;
        let mut canvas = Canvas::new(self.title, rows, columns);
        let bands = Bands::new(&blocks.summaries);
        let legend = bands.legend();
        paint(&mut canvas, &blocks, &legend, &|value| bands.of(value), |value| value.to_string());
        Ok(canvas.finish(&legend, &note("Grundy values.", "is the median of", &blocks)))
    }

    fn checked_axes(&self) -> Result<(Axis<'a>, Axis<'a>), Error> {
        let axis = |(name, range): &(&'a str, _)| Axis::new(name, range, MOST_PER_SIDE);
        Ok((axis(&self.rows)?, axis(&self.columns)?))
    }
}

/// The colour for a block of outcomes. A lone loss among wins must still show.
fn place_in_legend(outcomes: &mut [u64]) -> u64 {
    match outcomes.iter().filter(|&&cell| cell == Outcome::Loss as u64).count() {
        0 => outcomes.contains(&(Outcome::Draw as u64)).into(),
        losses if 2 * losses > outcomes.len() => 2,
        losses if 4 * losses > outcomes.len() => 3,
        _ => 4,
    }
}

fn median(values: &mut [u64]) -> u64 {
    values.sort_unstable();
    values[values.len() / 2]
}

fn note(subject: &str, verb: &str, blocks: &Blocks) -> String {
    match blocks.sides {
        (1, 1) => subject.into(),
        (rows, columns) => format!("{subject} A dot {verb} {rows} by {columns} cells."),
    }
}

/// Draws each block in the colour at its `place` in the legend, with its `mark` if there is room.
fn paint(
    canvas: &mut Canvas<'_>,
    blocks: &Blocks,
    legend: &[(Colour, String)],
    place: &dyn Fn(u64) -> usize,
    mark: fn(u64) -> String,
) {
    let colours: Vec<Colour> = legend.iter().map(|&(colour, _)| colour).collect();
    if canvas.has_marks() || blocks.summaries.is_empty() {
        for (index, &cell) in blocks.summaries.iter().enumerate() {
            let (row, column) = (index / blocks.across, index % blocks.across);
            canvas.cell(row, column, colours[place(cell)], &mark(cell));
        }
    } else {
        let pixels: Vec<u8> = blocks.summaries.iter().map(|&block| place(block) as u8).collect();
        canvas.image(&png::encode(&pixels, blocks.across, &colours));
    }
}
