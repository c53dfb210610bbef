use impartial::games::chomp::Bite;
use impartial::games::divisor::Numbers;
use impartial::games::ferguson::Boxes;
use impartial::games::sum::{InPart, Side};
use impartial::games::{Graph, Nim, Sum, SumOf};
use impartial::{Chomp, Divisor, Ferguson, NamedMoves, Outcome, Solver};
use proptest::prelude::*;

use crate::chomp::boards;
use crate::support::{assert_sound, parse, plays, seeded};

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn sums_of_different_games_match_the_rules(
        board in boards(3, 3), m in 1..6u64, n in 1..6u64, last in 1..6u32, play in plays(),
    ) {
        let position = (board, (Boxes::new(m, n)?, Numbers::up_to(last)?));
        assert_sound(&Sum::new(Chomp, Sum::new(Ferguson, Divisor)), &position, play);
    }

    #[test]
    fn sums_of_one_game_match_the_rules(boards in prop::collection::vec(boards(3, 3), 0..4), play in plays()) {
        assert_sound(&SumOf::new(Chomp), &boards, play);
    }

    #[test]
    fn sums_with_cycles_match_the_rules(
        edges in prop::collection::vec((0..6u8, 0..6u8), 0..10),
        tokens in prop::collection::vec(0..6u8, 2..4),
    ) {
        let graph = Graph::with_nodes(0..6, edges);
        let (pair, list) = (Sum::new(graph.clone(), graph.clone()), SumOf::new(graph));
        prop_assert_eq!(Solver::new(pair).check_hooks([(tokens[0], tokens[1])])?, None);
        prop_assert_eq!(Solver::new(list).check_hooks([tokens])?, None);
    }
}

#[test]
fn huge_parts_use_their_closed_forms() {
    let game = Sum::new(Ferguson, Nim);
    let position = (Boxes::new(1 << 63, 1).unwrap(), parse("40"));
    let mut solver = Solver::new(&game);
    let chosen = solver.winning_move(&position).unwrap().unwrap();
    assert!(matches!(chosen, Side::Left(_)));
    assert_eq!(solver.outcome(&game.apply(&position, &chosen).unwrap()), Ok(Outcome::Loss));

    let beside_a_loss = (parse("1001x1003"), parse("5,7"));
    assert_eq!(Solver::new(Sum::new(Chomp, Ferguson)).outcome(&beside_a_loss), Ok(Outcome::Win));
}

#[test]
fn a_won_sum_with_cycles_is_played_to_its_end() {
    // The first move from 2 keeps the win but leads back. From 3 there is a move to each value.
    let graph = || Graph::new([(0u8, 2u8), (2, 0), (2, 1), (3, 2), (3, 1)]);
    for start in [vec![2, 1], vec![2, 2, 2], vec![3, 2], vec![0, 3, 0]] {
        let (mut solver, mut state) = (Solver::new(SumOf::new(graph())), start.clone());
        assert_eq!(solver.outcome(&state), Ok(Outcome::Win));
        let ended = (0..50).any(|_| {
            state = solver.strong_successor(&state).unwrap().unwrap();
            solver.best_successor(&state).unwrap().map(|reply| state = reply).is_none()
        });
        assert!(ended, "{start:?}");
    }
    let mut pair = Solver::new(Sum::new(graph(), graph()));
    assert_eq!(pair.winning_move(&(2, 1)).unwrap().unwrap().to_string(), "left: 1");
}

#[test]
fn beside_lost_parts_one_winning_move_needs_no_value() {
    let (won, lost) = (parse("1000x1000"), parse("1000000,999999"));
    let found = Solver::new(SumOf::new(Chomp)).winning_move(&vec![lost, won]).unwrap();
    assert_eq!(found.unwrap().to_string(), "part 1: 2,2");
}

#[test]
fn passing_is_a_move_of_the_part_that_can_pass() {
    let graph = || Graph::with_nodes([0], [(1u8, 1u8)]);
    let chosen = Solver::new(SumOf::new(graph())).best_move(&vec![0, 1]);
    assert_eq!(chosen, Ok(Some(InPart { part: 1, chosen: 1 })));
    assert_eq!(
        Solver::new(Sum::new(graph(), graph())).best_move(&(0, 1)),
        Ok(Some(Side::Right(1)))
    );
}

#[test]
fn the_winning_moves_of_a_long_sum_take_linear_memory() {
    let mut solver = Solver::new(SumOf::new(Graph::new([(1u8, 0u8)]))).memory_limit(4 << 20);
    let moves = solver.winning_moves(&vec![1; 24_001]).unwrap();
    assert!(moves.into_iter().eq((0..24_001).map(|part| InPart { part, chosen: 0 })));
}

#[test]
fn the_moves_of_sums_parse_as_they_print() {
    let nested = Side::<u32, _>::Right(InPart { part: 2, chosen: Bite { row: 4, column: 9 } });
    assert_eq!(nested.to_string().parse(), Ok(nested));
    assert_eq!(" Right : PART 2:4 9\r\n".parse(), Ok(nested));
    assert!("middle: 3".parse::<Side<u32, u32>>().unwrap_err().to_string().contains("no side"));
}
