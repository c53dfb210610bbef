//! Ordinary queries under misère play.

use std::collections::HashSet;

use impartial::games::heaps::Heaps;
use impartial::games::{GrundysGame, Nim, Octal, Subtraction, Sum, SumOf};
use impartial::{Error, Game, Method, NamedMoves, Outcome, Play, Solver};
use proptest::prelude::*;

use super::{Edges, hexadecimal_3f, plain, small_games, small_quotient};
use crate::support::{assert_sound, parse, seeded};

fn misere<G: Game>(game: G) -> Solver<G> {
    Solver::new(game).play(Play::Misere)
}

/// After `large`, which no search finishes, the quotient answers each of `small` as the rules do.
fn assert_quotient_answers<G: Game>(game: G, large: &G::State, small: &[G::State]) {
    let (mut solver, mut search) = (misere(&game), plain(&game));
    solver.outcome(large).unwrap();
    for state in small {
        assert_eq!(solver.outcome(state), search.outcome(state), "{state:?}");
        let winning = solver.winning_successors(state).unwrap();
        assert_eq!(solver.stats().method, Some(Method::Engine));
        let truth = search.winning_successors(state).unwrap();
        assert_eq!(winning.len(), truth.len(), "{state:?}");
        assert_eq!(HashSet::<G::State>::from_iter(winning), HashSet::from_iter(truth));
    }
}

fn many_heaps(largest: u64) -> Heaps {
    Heaps::new((1..=largest).cycle().take(200))
}

fn few_heaps(largest: u64) -> impl Strategy<Value = Vec<Heaps>> {
    prop::collection::vec(prop::collection::vec(0..=largest, 0..4).prop_map(Heaps::new), 8)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn heap_games_match_the_rules(small in few_heaps(7)) {
        assert_quotient_answers(Octal::kayles(), &many_heaps(200), &small);
        assert_quotient_answers(parse::<Octal>("4.72"), &many_heaps(7), &small);
        assert_quotient_answers(GrundysGame, &many_heaps(18), &small);
        assert_quotient_answers(hexadecimal_3f(), &many_heaps(7), &small);
    }

    #[test]
    fn pairs_match_the_rules(lefts in few_heaps(5), rights in few_heaps(3)) {
        let small: Vec<_> = lefts.into_iter().zip(rights).collect();
        assert_quotient_answers(Sum::new(Octal::kayles(), Nim), &(many_heaps(9), many_heaps(3)), &small);
    }

    #[test]
    fn lists_match_the_rules(
        graph in small_games(),
        small in prop::collection::vec(prop::collection::vec(0..8u16, 0..5), 8),
    ) {
        // A game with so few moves that the search finishes needs no quotient.
        prop_assume!(small_quotient(Solver::new(&graph), 0..8).is_some_and(|found| found.order() > 2));
        assert_quotient_answers(SumOf::new(graph), &(0..8).cycle().take(800).collect(), &small);
    }

    #[test]
    fn sums_of_subtraction_games_match_the_rules(
        amounts in prop::collection::vec(1..9u64, 0..5),
        others in prop::collection::vec(1..9u64, 0..5),
        heaps in prop::collection::vec(0..14u64, 3),
    ) {
        let (game, other) = (Subtraction::new(amounts)?, Subtraction::new(others)?);
        assert_sound(&Sum::new(game.clone(), other), &(heaps[0], heaps[1]), Play::Misere);
        assert_sound(&SumOf::new(game), &heaps, Play::Misere);
    }
}

#[test]
fn winning_moves_past_the_period_match_the_quotient_of_every_heap() {
    let (game, heaps) = (Octal::kayles(), parse::<Heaps>("700+431+20+20"));
    let quotient = Solver::new(&game).misere_quotient([heaps.clone()]).unwrap();
    let wins = |chosen: &_| quotient.outcome(&game, [&game.apply(&heaps, chosen).unwrap()]);
    let truth: Vec<_> = game.moves(&heaps).filter(|m| wins(m) == Some(Outcome::Loss)).collect();
    assert!(truth.len() > 10);
    assert_eq!(misere(&game).winning_moves(&heaps), Ok(truth));
}

fn assert_a_move_wins<G: NamedMoves>(game: G, state: &G::State) {
    let mut solver = misere(&game);
    let chosen = solver.winning_move(state).unwrap().unwrap();
    assert_eq!(solver.outcome(&game.apply(state, &chosen).unwrap()), Ok(Outcome::Loss));
    assert_eq!(solver.stats().positions, 0);
}

#[test]
fn heaps_of_any_size_and_number_are_answered() {
    assert_a_move_wins(
        Octal::kayles(),
        &Heaps::new((0..40).map(|row| 5000 - 3 * row * row).chain([9])),
    );
    assert_a_move_wins(Octal::kayles(), &Heaps::new([u64::MAX, 20, 17]));

    let last_stone_loses = Subtraction::new([1, 2, 3]).unwrap();
    let mut solver = misere(&last_stone_loses);
    assert_eq!(solver.winning_moves(&((1 << 31) - 1)), Ok(vec![2]));
    let values = [0, 1, 2, 3].map(|more| solver.grundy(&((1 << 62) + more)).unwrap().get());
    assert_eq!(values, [1, 0, 2, 3]);
    assert_a_move_wins(SumOf::new(last_stone_loses), &vec![u64::MAX, (1 << 50) + 2, 8]);
}

#[test]
fn the_winning_moves_of_a_long_sum_need_little_memory() {
    let game = Octal::kayles();
    let mut solver = misere(&game).memory_limit(8 << 20);
    assert_eq!(solver.winning_moves(&Heaps::new(vec![3; 24_001])).unwrap().len(), 24_001);

    let heaps = Heaps::new((0..301).map(|at| [3, 9, 4, 11, 5][at % 5]));
    let mut wins = |chosen: &_| solver.outcome(&game.apply(&heaps, chosen).unwrap());
    let truth: Vec<_> = game.moves(&heaps).filter(|m| wins(m) == Ok(Outcome::Loss)).collect();
    assert!(!truth.is_empty());
    assert_eq!(solver.winning_moves(&heaps), Ok(truth));
}

#[test]
fn the_search_answers_where_the_quotient_is_infinite() {
    let (game, heaps) = (parse::<Octal>("0.31011"), parse("30+25+20"));
    let mut solver = misere(&game).memory_limit(8 << 20);
    assert_eq!(solver.winning_moves(&heaps), plain(&game).winning_moves(&heaps));

    let error = solver.outcome(&many_heaps(50)).unwrap_err();
    assert!(matches!(error, Error::MemoryLimit { .. }), "{error}");
    assert!(error.to_string().contains("proved up to heap 4"), "{error}");
    assert_eq!(solver.outcome(&heaps), plain(&game).outcome(&heaps));
}

#[test]
fn parts_with_cycles_go_to_the_search() {
    let game = SumOf::new(Edges(vec![vec![], vec![0], vec![3, 0], vec![2, 1], vec![3, 1]]));
    let tokens = vec![4, 4, 3, 2, 4, 3];
    assert_eq!(misere(&game).outcome(&tokens), plain(&game).outcome(&tokens));
    assert_eq!(misere(&game).winning_successors(&tokens), plain(&game).winning_successors(&tokens));
}

/// A game with no pattern, and so with no quotient that can be found. Some nodes have no move.
fn tangle(nodes: u16) -> Edges {
    let options = |node: u16| {
        let steps = (1..=5).map(move |k| 1 + (u32::from(node) * 7919 * k / 13 % 23) as u16);
        steps.filter(move |_| node % 97 != 50).filter_map(move |step| node.checked_sub(step))
    };
    Edges((0..nodes).map(|node| options(node).collect()).collect())
}

#[test]
fn sums_of_large_parts_match_an_array_in_little_memory() {
    let game = SumOf::new(tangle(1200));
    for sizes in [vec![900, 1200], vec![90, 140, 70]] {
        let index = |sum: &Vec<u16>| {
            sum.iter().zip(&sizes).fold(0, |at, (&n, size)| at * size + usize::from(n))
        };
        let sum_at = |mut at: usize| {
            let mut sum = vec![0; sizes.len()];
            for (node, size) in sum.iter_mut().zip(&sizes).rev() {
                (*node, at) = ((at % size) as u16, at / size);
            }
            sum
        };
        let mut lost: Vec<bool> = Vec::new();
        for at in 0..sizes.iter().product() {
            let sum = sum_at(at);
            let mut options = game.successors(&sum).peekable();
            lost.push(options.peek().is_some() && options.all(|next| !lost[index(&next)]));
        }
        // The search needs many times this.
        let mut solver = misere(&game).memory_limit(1 << 20);
        let mut sum = sum_at(lost.len() - 1);
        while let Some(first) = { game.successors(&sum).next() } {
            assert_eq!(solver.outcome(&sum), Ok(Outcome::loss_if(lost[index(&sum)])));
            let truth: HashSet<_> =
                game.successors(&sum).filter(|next| lost[index(next)]).collect();
            assert_eq!(HashSet::from_iter(solver.winning_successors(&sum).unwrap()), truth);
            sum = truth.into_iter().max().unwrap_or(first);
        }
    }
}
