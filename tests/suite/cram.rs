use impartial::games::Cram;
use impartial::games::cram::{Domino, Grid};
use impartial::{Error, Game, NamedMoves, Play, Solver, grundy};
use proptest::prelude::*;

use crate::poset::assert_components;
use crate::support::{assert_sound, known, parse, plays, seeded};

/// Grids of every layout, with a few free cells that a random walk keeps close together.
fn grids(most_steps: usize) -> impl Strategy<Value = Grid> {
    let shapes =
        [(4, 4), (3, 6), (8, 8), (16, 8), (8, 16), (11, 11), (1, 128), (128, 1), (2, 40), (40, 3)];
    let steps = prop::collection::vec(
        (prop::sample::select(&[(0, 1), (1, 0), (0, -1), (-1, 0)]), 1..4isize),
        0..most_steps,
    );
    (prop::sample::select(shapes.to_vec()), any::<(u8, u8)>(), steps).prop_map(
        |((rows, columns), start, steps)| {
            let mut free = vec![(isize::from(start.0), isize::from(start.1))];
            for ((down, right), count) in steps {
                (0..count).for_each(|_| {
                    free.push((free[free.len() - 1].0 + down, free[free.len() - 1].1 + right))
                });
            }
            let wrap = |at: isize, len: usize| at.rem_euclid(len as isize) as usize + 1;
            let free: Vec<_> = free
                .into_iter()
                .take(18)
                .map(|(row, column)| (wrap(row, rows), wrap(column, columns)))
                .collect();
            Grid::with_holes(
                rows,
                columns,
                cells(rows, columns).filter(|cell| !free.contains(cell)),
            )
            .unwrap()
        },
    )
}

fn cells(rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> {
    (1..=rows).flat_map(move |row| (1..=columns).map(move |column| (row, column)))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn components_match_the_rules(grid in grids(8)) {
        assert_components(Cram, &grid);
    }

    #[test]
    fn hooks_match_the_rules(grid in grids(14), play in plays()) {
        assert_sound(&Cram, &grid, play);
    }

    #[test]
    fn mirror_images_share_a_canonical_form(grid in grids(20)) {
        let (rows, columns) = (grid.rows(), grid.columns());
        let holes = || cells(rows, columns).filter(|&(row, column)| !grid.is_free(row, column));
        let transposed = Grid::with_holes(columns, rows, holes().map(|(row, column)| (column, row)))?;
        let flipped = Grid::with_holes(rows, columns, holes().map(|(row, column)| (rows + 1 - row, column)))?;
        prop_assert_eq!([Cram.canonical(transposed), Cram.canonical(flipped)], [Cram.canonical(grid); 2]);
    }
}

fn check_known_values(most_cells: usize) {
    for [rows, columns, value] in
        known::<usize, 3>("cram").into_iter().filter(|row| row[0] * row[1] <= most_cells)
    {
        assert_eq!(
            grundy::<Cram>(Grid::empty(rows, columns).unwrap()).unwrap().get(),
            value as u64
        );
    }
}

#[test]
fn known_values() {
    check_known_values(36);
    for [rows, columns, normal, misere, positions] in known::<usize, 5>("cram_misere") {
        let grid = Grid::empty(rows, columns).unwrap();
        assert_eq!(
            Solver::new(Cram).play(Play::Misere).grundy(&grid).unwrap().get(),
            misere as u64
        );
        let mut plain = Solver::new(Cram).shortcuts(false).threads(1);
        assert_eq!(plain.grundy(&grid).unwrap().get(), normal as u64);
        assert_eq!(plain.stats().positions, positions as u64);
        assert_eq!(Solver::new(Cram).check_hooks([grid]), Ok(None));
    }
}

#[test]
#[ignore = "takes minutes"]
fn more_known_values() {
    check_known_values(40);
}

#[test]
fn every_layout_finds_the_same_value_by_the_same_work() {
    // A lone free cell in the far corner is no move, but it stretches the grid.
    let solved = |(rows, columns): (usize, usize)| {
        let is_free = |&cell: &(usize, usize)| cell == (rows, columns) || cell.0.max(cell.1) <= 5;
        let holes = cells(rows, columns).filter(|cell| !is_free(cell) || *cell == (1, 2));
        let mut solver = Solver::new(Cram).threads(1);
        let value = solver.grundy(&Grid::with_holes(rows, columns, holes).unwrap()).unwrap();
        (value, solver.stats().positions)
    };
    let (value, positions) = solved((8, 8));
    for size in [(12, 5), (7, 9), (11, 11), (6, 21)] {
        let (other_value, other_positions) = solved(size);
        assert_eq!(other_value, value);
        assert!(other_positions < 2 * positions, "{size:?} misses a symmetry");
    }
}

#[test]
fn either_orientation_is_the_same_work() {
    let work = |text| {
        let mut solver = Solver::new(Cram).threads(1);
        (solver.grundy(&parse(text)).unwrap(), solver.stats().positions)
    };
    assert_eq!([work("5x6"), work("3x9")], [work("6x5"), work("9x3")]);
}

#[test]
fn bad_grids_and_moves_are_errors() {
    assert!(matches!(Grid::empty(12, 11), Err(Error::TooLarge(_))));
    assert!(matches!(Grid::empty(usize::MAX, 2), Err(Error::TooLarge(_))));
    assert!(matches!(Grid::with_holes(2, 2, [(0, 1)]), Err(Error::InvalidPosition(_))));
    for (row, column, vertical) in
        [(1, 1, false), (2, 1, true), (0, 0, true), (usize::MAX, 1, true)]
    {
        let played = Cram.apply(&parse(".#./..."), &Domino { row, column, vertical });
        assert!(matches!(played, Err(Error::IllegalMove(_))));
    }
}

#[test]
fn dominoes_parse_as_they_print() {
    for domino in Cram.moves(&parse("3x4")) {
        assert_eq!(domino.to_string().parse(), Ok(domino));
    }
    assert_eq!(" 2, 3 Down\n".parse(), Ok(Domino { row: 2, column: 3, vertical: true }));
    assert!(matches!("2,3 up".parse::<Domino>(), Err(Error::IllegalMove(_))));
}

#[test]
fn known_values_of_three_rows() {
    for [columns, value] in known::<u64, 2>("cram_3xn").into_iter().filter(|row| row[0] <= 13) {
        assert_eq!(grundy::<Cram>(parse(&format!("3x{columns}"))).unwrap().get(), value);
    }
}
