//! The answers for a family of positions with two parameters.

use std::ops::RangeInclusive;

use super::svg::{Canvas, INK};
use crate::error::Error;
use crate::values::{Nimber, Outcome};

const LOSS: &str = "#14467a";

/// A cell's fill, its ink and its mark.
type Look = (String, &'static str, String);

fn draw(
    title: &str,
    legend: &str,
    rows: RangeInclusive<u64>,
    columns: RangeInclusive<u64>,
    mut look: impl FnMut(u64, u64) -> Result<Look, Error>,
) -> Result<String, Error> {
    let axis = |range: &RangeInclusive<u64>| (*range.start(), range.size_hint().0 as u64);
    let mut canvas = Canvas::new(title, legend, axis(&rows), axis(&columns))?;
    for (y, row) in (0..).zip(rows) {
        for (x, column) in (0..).zip(columns.clone()) {
            let (fill, ink, mark) = look(row, column)?;
            canvas.cell(y, x, &fill, ink, &mark);
        }
    }
    Ok(canvas.finish(title))
}

/// Draws `outcome(row, column)` for up to 256 rows and columns, the first row at the bottom.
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
    mut outcome: impl FnMut(u64, u64) -> Result<Outcome, Error>,
) -> Result<String, Error> {
    draw(
        title,
        "For the player to move. L: loss. D: draw. Blank: win.",
        rows,
        columns,
        |row, column| {
            let (fill, ink, mark) = match outcome(row, column)? {
                Outcome::Win => ("#e9edf2", INK, ""),
                Outcome::Loss => (LOSS, "#fff", "L"),
                Outcome::Draw => ("#ffd23f", INK, "D"),
            };
            Ok((fill.into(), ink, mark.into()))
        },
    )
}

/// Draws `grundy(row, column)` for up to 256 rows and columns, the first row at the bottom.
pub fn grundy_grid_svg(
    title: &str,
    rows: RangeInclusive<u64>,
    columns: RangeInclusive<u64>,
    mut grundy: impl FnMut(u64, u64) -> Result<Nimber, Error>,
) -> Result<String, Error> {
    draw(
        title,
        "Grundy values. 0 is a loss for the player to move.",
        rows,
        columns,
        |row, column| {
            let value = grundy(row, column)?.get();
            if value == 0 {
                return Ok((LOSS.into(), "#fff", "0".into()));
            }
            // From pale to orange, quickly at first, since small values are the usual ones.
            let depth = 1.0 - 1.0 / (value as f64).sqrt();
            let channel = |pale: f64, deep: f64| (pale + (deep - pale) * depth) as u8;
            let fill = format!(
                "#{:02x}{:02x}{:02x}",
                channel(255., 240.),
                channel(247., 140.),
                channel(230., 50.)
            );
            Ok((fill, INK, value.to_string()))
        },
    )
}
