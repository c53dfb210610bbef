use impartial::symmetry::least_image;
use proptest::prelude::*;

use crate::support::seeded;

/// Moves each cell on its own, under each symmetry.
fn least_by_cells(board: u128, rows: usize, columns: usize) -> u128 {
    let image = |symmetry: u8| {
        let mut image = board;
        for cell in 0..rows * columns {
            let (row, column) = (cell / columns, cell % columns);
            let row = if symmetry & 1 == 0 { row } else { rows - 1 - row };
            let column = if symmetry & 2 == 0 { column } else { columns - 1 - column };
            let (row, column) = if symmetry & 4 == 0 { (row, column) } else { (column, row) };
            let target = row * columns + column;
            image = image & !(1 << target) | (board >> cell & 1) << target;
        }
        image
    };
    (0..if rows == columns { 8 } else { 4 }).map(image).min().unwrap()
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn every_shape_in_every_word_matches_the_definition(board in any::<u128>()) {
        for (rows, columns) in (1..=128).flat_map(|rows| (1..=128 / rows).map(move |n| (rows, n))) {
            let found = [
                (16, least_image(board as u16, rows, columns).into()),
                (32, least_image(board as u32, rows, columns).into()),
                (64, least_image(board as u64, rows, columns).into()),
                (128, least_image(board, rows, columns)),
            ];
            for (bits, least) in found.into_iter().filter(|(bits, _)| rows * columns <= *bits) {
                let board = board & u128::MAX >> (128 - bits);
                prop_assert_eq!(least_by_cells(board, rows, columns), least, "{}x{}", rows, columns);
            }
        }
    }
}

#[test]
fn a_board_that_is_empty_or_does_not_fit_stays_as_it_is() {
    for (rows, columns) in [(0, 0), (0, 99), (5, 0), (9, 9), (usize::MAX, 2)] {
        assert_eq!(least_image(0xf0u64, rows, columns), 0xf0);
    }
}
