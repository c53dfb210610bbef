//! A Chomp board with bites marked.

use super::svg::{Canvas, INK};
use crate::error::Error;
use crate::game::NamedMoves;
use crate::games::chomp::{Bite, Board, Chomp};

/// Draws `board`, of up to 256 rows and columns, with the poison at the lower left and
/// `winning_bites` marked. A bite that is not legal is an error.
///
/// ```
/// use impartial::{Chomp, Solver, picture};
///
/// let board = "8x10".parse()?;
/// let svg = picture::chomp_svg(&board, &Solver::new(Chomp).winning_moves(&board)?)?;
/// assert!(svg.starts_with("<svg"));
/// # Ok::<(), impartial::Error>(())
/// ```
pub fn chomp_svg(board: &Board, winning_bites: &[Bite]) -> Result<String, Error> {
    let title = crate::error::abridged(format_args!("Chomp {board}"));
    let (rows, columns) = ((1, board.rows() as u64), (1, board.columns() as u64));
    let mut canvas = Canvas::new(&title, "P: poison. W: a winning bite.", rows, columns)?;
    winning_bites.iter().try_for_each(|bite| Chomp.apply(board, bite).map(drop))?;
    for (row, length) in (1..).zip(board.row_lengths()) {
        for column in 1..=length {
            let (fill, ink, mark) = match (row, column) {
                (1, 1) => (INK, "#fff", "P"),
                _ if winning_bites.contains(&Bite { row, column }) => ("#ffd23f", INK, "W"),
                _ => ("#9a6a45", INK, ""),
            };
            canvas.cell(row as u64 - 1, column as u64 - 1, fill, ink, mark);
        }
    }
    Ok(canvas.finish(&title))
}
