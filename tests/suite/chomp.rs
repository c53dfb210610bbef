use std::collections::BTreeMap;

use impartial::games::chomp::{Bite, Board, Table};
use impartial::{Chomp, Error, Game, Limits, Method, NamedMoves, Outcome, Solver};
use impartial::{grundy, solve, winning_moves};
use proptest::prelude::*;

use crate::support::{assert_sound, known, parse, plays, seeded};

pub fn boards(rows: usize, columns: usize) -> impl Strategy<Value = Board> {
    prop::collection::vec(1..=columns, 1..=rows).prop_map(|mut lengths| {
        lengths.sort_unstable_by(|a, b| b.cmp(a));
        Board::from_rows(&lengths).unwrap()
    })
}

fn rectangle(rows: usize, columns: usize) -> Board {
    Board::rectangle(rows, columns).unwrap()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn hooks_match_the_rules(board in prop_oneof![boards(6, 7), boards(2, 25), boards(25, 2)], play in plays()) {
        assert_sound(&Chomp, &board, play);
    }

    #[test]
    fn the_sweep_matches_the_rules_on_larger_shapes(
        board in prop_oneof![boards(10, 11), boards(3, 70), boards(40, 4)],
        play in plays(),
    ) {
        let (mut fast, mut plain) = (Solver::new(Chomp).play(play), Solver::new(Chomp).play(play).shortcuts(false));
        prop_assert_eq!(fast.winning_moves(&board)?, plain.winning_moves(&board)?);
        prop_assert_eq!(fast.grundy(&board)?, plain.grundy(&board)?);
    }

    #[test]
    fn a_bite_clamps_the_rows_from_its_own_up(board in boards(9, 9)) {
        for bite in Chomp.moves(&board) {
            let mut lengths: Vec<_> = board.row_lengths().collect();
            lengths[bite.row - 1..].iter_mut().for_each(|length| *length = (bite.column - 1).min(*length));
            prop_assert_eq!(Chomp.apply(&board, &bite)?, Board::from_rows(&lengths)?);
        }
        prop_assert_eq!(Chomp.successors(&board).count(), board.row_lengths().sum::<usize>() - 1);
    }

    #[test]
    fn strategy_stealing_holds(rows in 1..8usize, columns in 2..9usize) {
        prop_assert_eq!(Solver::new(Chomp).shortcuts(false).outcome(&rectangle(rows, columns))?, Outcome::Win);
    }
}

#[test]
fn the_worked_example() {
    let board = Chomp.apply(&rectangle(3, 8), &Bite { row: 2, column: 6 }).unwrap();
    let board = Chomp.apply(&board, &Bite { row: 3, column: 2 }).unwrap();
    assert_eq!(board, parse("8,5,1"));
    assert!(winning_moves::<Chomp>(board).unwrap().contains(&Bite { row: 1, column: 3 }));
    assert_eq!(winning_moves::<Chomp>(rectangle(3, 5)).unwrap(), [Bite { row: 3, column: 4 }]);
}

#[test]
fn values_pass_one_byte() {
    assert_eq!(grundy::<Chomp>(rectangle(2, 171)).unwrap().get(), 256);
    assert_eq!(grundy::<Chomp>(rectangle(120, 3)).unwrap().get(), 260);
}

#[test]
fn closed_forms_reach_any_size() {
    let (most, mut solver) = (usize::MAX, Solver::new(Chomp));
    assert_eq!(solver.outcome(&rectangle(1001, 1003)), Ok(Outcome::Win));
    assert_eq!(solver.stats().method, Some(Method::ClosedForm));
    for (rows, columns, row, column) in
        [(most, most, 2, 2), (2, most, 2, most), (most, 2, most, 2), (1, most, 1, 2)]
    {
        assert_eq!(
            solver.winning_moves(&rectangle(rows, columns)).unwrap(),
            [Bite { row, column }]
        );
    }
    let ell = Chomp.apply(&rectangle(1 << 30, 6), &Bite { row: 2, column: 2 }).unwrap();
    assert_eq!(solver.grundy(&ell).unwrap().get(), ((1 << 30) - 1) ^ 5);
    assert_eq!(solve::<Chomp>(Board::from_rows(&[most, most - 1]).unwrap()), Ok(Outcome::Loss));
}

#[test]
fn a_ragged_shape_is_charged_only_for_the_shapes_inside_it() {
    let board = parse(&format!("40,3,2{}", ",1".repeat(34)));
    let (mut fast, mut plain) = (Solver::new(Chomp), Solver::new(Chomp).shortcuts(false));
    assert_eq!(fast.winning_moves(&board), plain.winning_moves(&board));
    let swept = fast.stats().positions;
    assert_eq!(fast.grundy(&board), plain.grundy(&board));
    assert!(swept < 10_000, "{swept}");
}

#[test]
fn a_board_too_large_to_sweep_is_won_by_a_bite_that_leaves_few_columns() {
    // The first two columns lose, with 30 and 29 cells.
    assert_eq!(solve::<Chomp>(parse("40^29,1")), Ok(Outcome::Win));
    assert_eq!(Solver::new(Chomp).shortcuts(false).outcome(&parse("40^29,1")), Ok(Outcome::Win));
}

#[test]
fn long_arms_need_no_deep_stack() {
    let arms = |along: usize, up: usize| {
        Board::from_rows(&[vec![along, 2], vec![1; up - 2]].concat()).unwrap()
    };
    // With one cell in the corner of an L, the losses are (a, a + 1) for even a, and their mirrors.
    let mut plain = Solver::new(Chomp).shortcuts(false);
    assert_eq!(plain.outcome(&arms(31, 30)), Ok(Outcome::Loss));
    let deep = move || [solve::<Chomp>(arms(3001, 3000)), solve::<Chomp>(arms(3002, 3001))];
    let outcomes =
        std::thread::Builder::new().stack_size(256 << 10).spawn(deep).unwrap().join().unwrap();
    assert_eq!(outcomes, [Ok(Outcome::Loss), Ok(Outcome::Win)]);
}

#[test]
fn a_whole_game_pays_for_one_sweep() {
    let (mut solver, mut board, mut swept) = (Solver::new(Chomp), rectangle(13, 12), Vec::new());
    while let Some(next) = solver.strong_successor(&board).unwrap() {
        swept.push(solver.stats().positions);
        board = next;
    }
    assert_eq!((swept[0], swept.iter().sum()), (5_200_300, 5_200_300));
    assert!(swept.len() % 2 == 1);
}

#[test]
fn any_thread_count_gives_the_same_answers() {
    for threads in [1, 2, 7] {
        let mut solver = Solver::new(Chomp).threads(threads);
        assert_eq!(solver.winning_moves(&rectangle(12, 13)).unwrap(), ["10,11", "11,9"].map(parse));
        assert_eq!(solver.grundy(&rectangle(12, 12)).unwrap().get(), 41);
    }
}

#[test]
fn illegal_bites_are_errors() {
    for (row, column) in [(1, 1), (0, 1), (1, 0), (2, 6), (4, 1), (usize::MAX, usize::MAX)] {
        assert!(matches!(
            Chomp.apply(&parse("8,5,1"), &Bite { row, column }),
            Err(Error::IllegalMove(_))
        ));
    }
}

fn check_known_bites(name: &str, most_positions: u64) {
    let mut boards = BTreeMap::<_, Vec<_>>::new();
    for [rows, columns, row, column] in known::<usize, 4>(name) {
        boards.entry((rows, columns)).or_default().push(Bite { row, column });
    }
    boards.retain(|&(rows, columns), _| {
        let shapes =
            (1..=rows).fold(1.0, |shapes, row| shapes * (columns + row) as f64 / row as f64);
        shapes <= most_positions as f64
    });
    assert!(boards.len() >= 8);
    let mut solver = Solver::new(Chomp);
    for ((rows, columns), bites) in boards.into_iter().rev() {
        assert_eq!(
            solver.winning_moves(&rectangle(rows, columns)).unwrap(),
            bites,
            "{rows}x{columns}"
        );
    }
}

fn check_known_squares(most: usize) {
    for [side, value] in
        known::<usize, 2>("chomp_grundy_squares").into_iter().filter(|row| row[0] <= most)
    {
        assert_eq!(grundy::<Chomp>(rectangle(side, side)).unwrap().get(), value as u64);
    }
}

#[test]
fn known_bites_and_values() {
    check_known_bites("chomp_winning_bites", 200_000_000);
    check_known_bites("chomp_several_winning_bites", 700_000_000);
    check_known_squares(12);
    let mut solver = Solver::new(Chomp);
    for [columns, value] in known::<usize, 2>("chomp_grundy_three_rows") {
        assert_eq!(solver.grundy(&rectangle(3, columns)).unwrap().get(), value as u64);
    }
}

#[test]
#[ignore = "takes minutes"]
fn all_known_bites_and_values() {
    check_known_bites("chomp_winning_bites", u64::MAX);
    check_known_bites("chomp_several_winning_bites", u64::MAX);
    check_known_squares(usize::MAX);
}

fn partitions(cells: usize, longest: usize) -> Vec<Vec<usize>> {
    if cells == 0 {
        return vec![vec![]];
    }
    let starting = |first| {
        partitions(cells - first, first).into_iter().map(move |rest| [vec![first], rest].concat())
    };
    (1..=longest.min(cells)).flat_map(starting).collect()
}

fn check_known_loss_counts(most: usize) {
    let mut solver = Solver::new(Chomp);
    for [cells, count] in
        known::<usize, 2>("chomp_losses_by_cell_count").into_iter().take(most + 1).skip(1)
    {
        let boards =
            partitions(cells, cells).into_iter().map(|rows| Board::from_rows(&rows).unwrap());
        assert_eq!(solver.p_positions(boards).unwrap().len(), count, "{cells} cells");
    }
}

#[test]
fn known_loss_counts() {
    check_known_loss_counts(26);
}

#[test]
#[ignore = "takes minutes"]
fn all_known_loss_counts() {
    check_known_loss_counts(56);
}

#[test]
fn a_thin_box_agrees_with_a_box_around_its_end() {
    let thin = Table::build(4, 260, &Limits::default()).unwrap();
    let inside = |board: &Board| board.columns() <= 30 && board.rows() <= 4;
    let wide = Table::build(7, 30, &Limits::default()).unwrap();
    assert!(thin.p_positions().filter(inside).eq(wide.p_positions().filter(inside)));
}

fn check_four_row_losses(most_columns: usize) {
    let limits = Limits::default().memory_limit(usize::MAX);
    for [columns, count] in known::<usize, 2>("chomp4_loss_counts") {
        if columns <= most_columns {
            assert_eq!(
                Table::build(4, columns, &limits).unwrap().count_p_positions(),
                count as u64
            );
        }
    }
}

#[test]
fn known_four_row_losses() {
    check_four_row_losses(500);
}

#[test]
#[ignore = "takes minutes and several GB"]
fn all_known_four_row_losses() {
    check_four_row_losses(usize::MAX);
}

#[test]
fn known_losses_over_two_equal_rows() {
    for [equal, first] in known::<usize, 2>("chomp3_diagonal") {
        assert_eq!(
            solve::<Chomp>(Board::from_rows(&[first, equal, equal]).unwrap()),
            Ok(Outcome::Loss)
        );
    }
}

#[test]
fn three_rows_take_little_memory() {
    let mut solver = Solver::new(Chomp).memory_limit(4 << 20);
    let (table, board) = (Table::build(3, 1500, &Limits::default()).unwrap(), rectangle(3, 1500));
    assert_eq!(solver.winning_moves(&board), table.winning_moves(&board));
    assert_eq!(solver.winning_moves(&rectangle(6000, 3)).unwrap().len(), 1);
    // A first row that is too long to lose costs nothing.
    let board = Board::from_rows(&[usize::MAX, 64, 64]).unwrap();
    assert_eq!(solver.winning_moves(&board).unwrap(), [Bite { row: 1, column: 112 }]);
}

#[test]
fn a_game_on_three_rows_solves_them_twice_at_most() {
    let (mut solver, mut board, mut solved) = (Solver::new(Chomp), rectangle(3, 500), 0);
    while let Some(next) = solver.strong_successor(&board).unwrap() {
        solved += usize::from(solver.stats().positions > 0);
        board = next;
    }
    assert!(solved <= 2, "{solved}");
}

#[test]
fn earlier_queries_do_no_harm() {
    let mut solver = Solver::new(Chomp).memory_limit(16 << 20);
    assert!(matches!(solver.grundy(&rectangle(4, 213)), Err(Error::MemoryLimit { .. })));
    assert_eq!(solver.grundy(&rectangle(3, 4)), grundy::<Chomp>(rectangle(3, 4)));

    let (mut used, mut fresh) = (Solver::new(Chomp).threads(1), Solver::new(Chomp).threads(1));
    used.winning_moves(&rectangle(13, 14)).unwrap();
    assert_eq!(used.grundy(&rectangle(7, 8)), fresh.grundy(&rectangle(7, 8)));
    assert_eq!(used.stats().positions, fresh.stats().positions);
}

fn ask(solver: &mut Solver<Chomp>, board: &Board, question: u8) -> Result<String, Error> {
    Ok(match question {
        0 => solver.outcome(board)?.to_string(),
        1 => solver.grundy(board)?.to_string(),
        2 => format!("{:?}", solver.winning_moves(board)?),
        _ => format!("{:?}", solver.successors_with_grundy(board, 3.into(), usize::MAX)?),
    })
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_recurrence_matches_the_sweep(asked in prop::collection::vec(boards(3, 400), 1..6), play in plays()) {
        let (mut used, mut swept) = (Solver::new(Chomp).play(play), Solver::new(Chomp).play(play));
        for board in asked {
            // A fourth row takes the sweep, which then answers for the boards inside.
            let lengths: Vec<_> = (1..=3).map(|row| board.row_length(row).max(4)).chain([2]).collect();
            swept.winning_moves(&Board::from_rows(&lengths)?)?;
            let bites = swept.winning_moves(&board)?;
            prop_assert_eq!(swept.stats().positions, 0);
            prop_assert_eq!(&Solver::new(Chomp).play(play).winning_moves(&board)?, &bites);
            prop_assert_eq!(&used.winning_moves(&board)?, &bites);
            for bite in bites {
                prop_assert_eq!(used.outcome(&Chomp.apply(&board, &bite)?.transposed())?, Outcome::Loss);
            }
        }
    }

    #[test]
    fn a_used_solver_answers_whatever_a_fresh_one_does(
        queries in prop::collection::vec(
            (prop_oneof![boards(4, 5), boards(10, 12), boards(3, 120), boards(50, 4)], 0..4u8),
            2..8,
        ),
        limit in prop_oneof![20_000..400_000usize, Just(1 << 30)],
        play in plays(),
    ) {
        let solver = || Solver::new(Chomp).play(play).memory_limit(limit).threads(1);
        let mut used = solver();
        for (board, question) in &queries {
            let (mut fresh, answer) = (solver(), ask(&mut used, board, *question));
            if let Ok(expected) = ask(&mut fresh, board, *question) {
                prop_assert_eq!(answer?, expected);
                let (used, fresh) = (used.stats().positions, fresh.stats().positions);
                prop_assert!(used <= 8 * fresh + 2_000_000, "{used} against {fresh}");
            }
        }
    }
}
