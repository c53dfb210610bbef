//! The answers for a family of positions with two parameters.

use std::ops::RangeInclusive;

use super::blocks::Blocks;
use super::palette::{Bands, Colour, GOLD, LOSS, WIN};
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
    pub fn outcomes(
        &self,
        outcome: impl FnMut(u64, u64) -> Result<Outcome, Error>,
    ) -> Result<String, Error> {
        // Places in the legend. A lone loss among wins must still show.
        let place = |cells: &mut [Outcome]| match cells
            .iter()
            .filter(|&&cell| cell == Outcome::Loss)
            .count()
        {
            0 => usize::from(cells.contains(&Outcome::Draw)),
            losses if 2 * losses > cells.len() => 2,
            losses if 4 * losses > cells.len() => 3,
            _ => 4,
        };
        let (rows, columns) = self.checked_axes()?;
        let blocks = Blocks::new(rows, columns, outcome, place)?;
        let canvas = Canvas::new(self.title, rows, columns);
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
        let mark = |&place: &usize| ["", "D", "L"][place].to_owned();
        let note = note("Outcomes for the player to move.", "shows", &blocks);
        Ok(paint(canvas, &blocks, &legend, |&place| place, mark).finish(&legend, &note))
    }

    /// Draws `grundy(row, column)`. Up to 15 values beside zero get a colour each, and more share
    /// them in order. A block shows its median.
    pub fn values(
        &self,
        grundy: impl FnMut(u64, u64) -> Result<Nimber, Error>,
    ) -> Result<String, Error> {
        let median = |cells: &mut [Nimber]| cells.select_nth_unstable(cells.len() / 2).1.get();
        let (rows, columns) = self.checked_axes()?;
        let blocks = Blocks::new(rows, columns, grundy, median)?;
        let (canvas, bands) =
            (Canvas::new(self.title, rows, columns), Bands::new(&blocks.summaries));
        let (legend, note) = (bands.legend(), note("Grundy values.", "is the median of", &blocks));
        Ok(paint(canvas, &blocks, &legend, |&value| bands.of(value), u64::to_string)
            .finish(&legend, &note))
    }

    fn checked_axes(&self) -> Result<(Axis<'a>, Axis<'a>), Error> {
        let axis = |(name, range): &(&'a str, _)| Axis::new(name, range, MOST_PER_SIDE);
        Ok((axis(&self.rows)?, axis(&self.columns)?))
    }
}

fn note<T>(subject: &str, verb: &str, blocks: &Blocks<T>) -> String {
    match blocks.sides {
        (1, 1) => subject.into(),
        (rows, columns) => format!("{subject} A dot {verb} {rows} by {columns} cells."),
    }
}

fn paint<'a, T>(
    mut canvas: Canvas<'a>,
    blocks: &Blocks<T>,
    legend: &[(Colour, String)],
    place: impl Fn(&T) -> usize,
    mark: impl Fn(&T) -> String,
) -> Canvas<'a> {
    let colours: Vec<_> = legend.iter().map(|&(colour, _)| colour).collect();
    if canvas.has_marks() || blocks.summaries.is_empty() {
        for (index, cell) in blocks.summaries.iter().enumerate() {
            canvas.cell(
                index / blocks.across,
                index % blocks.across,
                colours[place(cell)],
                &mark(cell),
            );
        }
    } else {
        canvas.image(&blocks.png(&colours, place));
    }
    canvas
}

/// Draws `outcome(row, column)`, as [`Chart::outcomes`] does.
///
/// ```
/// use impartial::games::ferguson::Boxes;
/// use impartial::{Ferguson, picture, solve};
///
/// let svg = picture::outcome_grid_svg("Ferguson", 1..=9, 1..=9, |first, second| {
///     solve::<Ferguson>(Boxes::new(first, second)?)
/// })?;
/// assert_eq!(svg.matches(">L<").count(), 25);
/// # Ok::<(), impartial::Error>(())
/// ```
pub fn outcome_grid_svg(
    title: &str,
    rows: RangeInclusive<u64>,
    columns: RangeInclusive<u64>,
    outcome: impl FnMut(u64, u64) -> Result<Outcome, Error>,
) -> Result<String, Error> {
    Chart::new(title, rows, columns).outcomes(outcome)
}

/// Draws `grundy(row, column)`, as [`Chart::values`] does.
pub fn grundy_grid_svg(
    title: &str,
    rows: RangeInclusive<u64>,
    columns: RangeInclusive<u64>,
    grundy: impl FnMut(u64, u64) -> Result<Nimber, Error>,
) -> Result<String, Error> {
    Chart::new(title, rows, columns).values(grundy)
}
