//! The closed forms of Chomp under normal play.

use super::{Bite, Board};
use crate::values::{Nimber, Outcome};

/// The arms of an L of width one, without the poison: along the row, and up the column.
fn arms(board: &Board) -> Option<[u64; 2]> {
    (board.row_length(2) <= 1).then(|| [board.columns() as u64 - 1, board.rows() as u64 - 1])
}

/// The lengths of a board of two rows or two columns, and whether they are columns.
fn two_lines(board: &Board) -> Option<(usize, usize, bool)> {
    if board.rows() == 2 {
        Some((board.columns(), board.row_length(2), false))
    } else if board.columns() == 2 {
        Some((board.rows(), board.transposed().row_length(2), true))
    } else {
        None
    }
}

/// An L of width one is Nim on its two arms.
pub(super) fn grundy(board: &Board) -> Option<Nimber> {
    arms(board).map(|[along, up]| Nimber::new(along ^ up))
}

pub(super) fn outcome(board: &Board) -> Option<Outcome> {
    if let Some(value) = grundy(board) {
        Some(value.outcome())
    } else if let Some((long, short, _)) = two_lines(board) {
        Some(Outcome::loss_if(long - short == 1))
    } else {
        // Strategy stealing wins a rectangle. With equal arms, (2, 2) leaves a balanced L.
        (board.is_rectangle() || board.rows() == board.columns()).then_some(Outcome::Win)
    }
}

/// All the bites that leave Grundy value `value`, in ascending order.
pub(super) fn bites_to_value(board: &Board, value: Nimber) -> Option<[Option<Bite>; 2]> {
    if let Some([along, up]) = arms(board) {
        let cut = |arm: u64, other: u64| {
            Some(other ^ value.get()).filter(|&kept| kept < arm).map(|kept| kept as usize + 2)
        };
        let in_row = cut(along, up).map(|column| Bite { row: 1, column });
        return Some([in_row, cut(up, along).map(|row| Bite { row, column: 1 })]);
    }
    if value != Nimber::ZERO {
        return None;
    }
    if let Some((long, short, upright)) = two_lines(board) {
        let bite = match long - short {
            0 => Some(Bite { row: 2, column: long }),
            1 => None,
            _ => Some(Bite { row: 1, column: short + 2 }),
        };
        return Some([bite.map(|bite| if upright { bite.transposed() } else { bite }), None]);
    }
    // Any other bite leaves a rectangle, or equal arms with (2, 2) still there.
    let square = board.is_rectangle() && board.rows() == board.columns();
    square.then_some([Some(Bite { row: 2, column: 2 }), None])
}
