//! The shared solver against the definitions, on games that are arbitrary graphs.

use std::collections::BTreeSet;

use impartial::games::{FnGame, Graph};
use impartial::{Error, Method, Nimber, Outcome, Play, Solver};
use proptest::prelude::*;

use crate::graphs::{Edges, OnePart, Tokens, any_graph, graphs};
use crate::invariants::values_by_definition;
use crate::support::{plays, seeded};

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn queries_in_any_order_match_the_definitions(
        graph in any_graph(),
        play in plays(),
        queries in prop::collection::vec((any::<usize>(), 0..7), 1..40),
    ) {
        let (truth, values) = (graph.fixpoint(play), graph.values(play));
        let mut solver = Solver::new(&graph).play(play);
        let smith = std::cell::LazyCell::new(|| values_by_definition(&graph, play));
        let finite = |node: usize| (graph.0.len() < 30).then(|| smith[node].finite().map(Nimber::get));
        for (node, question) in queries {
            let node = node % graph.0.len();
            let (outcome, remoteness) = truth[node];
            let keeps_outcome = |next: usize| {
                graph.0[node].contains(&next) && truth[next].0 == match outcome {
                    Outcome::Win => Outcome::Loss,
                    Outcome::Loss => Outcome::Win,
                    Outcome::Draw => Outcome::Draw,
                }
            };
            match question {
                0 => prop_assert_eq!(solver.outcome(&node)?, outcome),
                1 => match solver.grundy(&node) {
                    Err(Error::Cycle { position, .. }) => {
                        prop_assert!(values[node].is_none() && graph.is_on_cycle(position.parse()?));
                    }
                    // The definition of a Smith value is too slow for the large graphs.
                    value => if let Some(truth) = values[node].map(Some).or_else(|| finite(node)) {
                        prop_assert_eq!(Some(value?.get()), truth);
                    },
                },
                2 => prop_assert_eq!(solver.remoteness(&node)?, remoteness),
                3 => {
                    let mut found = solver.winning_successors(&node)?;
                    found.sort_unstable();
                    let losses = graph.0[node].iter().copied().filter(|&next| truth[next].0 == Outcome::Loss);
                    prop_assert_eq!(found, Vec::from_iter(losses.collect::<BTreeSet<_>>()));
                }
                4 => match solver.best_successor(&node)? {
                    Some(next) => prop_assert!(keeps_outcome(next) && truth[next].1.map(|r| r + 1) == remoteness),
                    None => prop_assert!(graph.0[node].is_empty()),
                },
                5 => match solver.strong_successor(&node)? {
                    Some(next) => prop_assert!(keeps_outcome(next)),
                    None => prop_assert!(graph.0[node].is_empty()),
                },
                _ => {
                    let line = [vec![node], solver.best_line(&node)?].concat();
                    prop_assert!(line.windows(2).all(|pair| graph.0[pair[0]].contains(&pair[1])));
                    match remoteness {
                        Some(moves) => prop_assert_eq!(line.len() as u64, moves + 1),
                        None => prop_assert_eq!(line.iter().collect::<BTreeSet<_>>().len(), line.len() - 1),
                    }
                }
            }
        }
    }

    #[test]
    fn winning_successors_end_the_game_against_any_defence(
        graph in graphs(1..25, 3, 0.5),
        start: usize,
        defence: usize,
    ) {
        let (mut node, mut solver) = (start % graph.0.len(), Solver::new(&graph));
        if solver.outcome(&node)? == Outcome::Win {
            let ended = (0..graph.0.len()).any(|_| {
                let replies = &graph.0[solver.winning_successor(&node).unwrap().unwrap()];
                defence.checked_rem(replies.len()).inspect(|&reply| node = replies[reply]).is_none()
            });
            prop_assert!(ended);
        }
    }

    #[test]
    fn the_search_over_parts_gives_nim_sums(
        graph in prop_oneof![9 => graphs(1..40, 6, 0.0), 1 => graphs(150..200, 500, 0.0)],
        queries in prop::collection::vec((prop::collection::vec(any::<usize>(), 0..4), any::<bool>()), 1..10),
    ) {
        let game = Tokens(graph);
        let (values, mut solver) = (game.values(), Solver::new(&game));
        for (tokens, exact) in queries {
            let tokens: Vec<_> = tokens.into_iter().map(|token| token % values.len()).collect();
            let value: Nimber = tokens.iter().map(|&token| Nimber::new(values[token])).sum();
            if exact {
                prop_assert_eq!(solver.grundy(&tokens)?, value);
            } else {
                prop_assert_eq!(solver.outcome(&tokens)?, value.outcome());
            }
        }
    }

    #[test]
    fn parts_do_not_hide_draws(graph in graphs(1..20, 3, 0.3), play in plays()) {
        let truth = graph.fixpoint(play);
        let mut solver = Solver::new(OnePart(graph)).play(play);
        prop_assert_eq!(Vec::from_iter((0..truth.len()).rev().map(|node| solver.outcome(&node))), Vec::from_iter(truth.iter().rev().map(|it| Ok(it.0))));
    }
}

#[test]
fn threads_do_not_change_the_search_over_parts() {
    let targets = |node: usize| {
        (1..12usize).filter_map(|k| node.checked_sub(1 + (node * k * k + k) % 97)).collect()
    };
    let game = Tokens(Edges((0..30_000).map(targets).collect()));
    let values = game.values();
    for threads in [1, 2, 5] {
        let mut solver = Solver::new(&game).threads(threads);
        for token in (0..values.len()).rev().step_by(37) {
            assert_eq!(solver.grundy(&vec![token]), Ok(values[token].into()));
        }
    }
    // The rules alone cannot solve these, so the check turns to the parts.
    let claim = |tokens: &Vec<usize>| values[tokens[0]].into();
    assert_eq!(Solver::new(&game).check_grundy([vec![2000], vec![1000]], claim), Ok(None));
}

#[test]
fn values_of_any_size_are_exact() {
    let nim = Edges((0..400).map(|heap| (0..heap).rev().collect()).collect());
    assert_eq!(Solver::new(&nim).grundy(&399).unwrap().get(), 399);
    assert_eq!(Solver::new(OnePart(nim)).grundy(&399).unwrap().get(), 399);
}

#[test]
fn large_values_do_not_make_the_search_over_parts_repeat_itself() {
    let nim = Edges((0..200).map(|heap| (0..heap).rev().collect()).collect());
    let mut solver = Solver::new(OnePart(nim)).threads(1);
    assert_eq!(solver.grundy(&199).unwrap().get(), 199);
    assert!(solver.stats().positions < 200 * 60, "{}", solver.stats().positions);
}

#[test]
fn an_outcome_stops_at_the_first_losing_successor() {
    let endless = FnGame::new(|&n: &u64| 1..if n == 0 { u64::MAX } else { 0 });
    let mut solver = Solver::new(endless);
    assert_eq!(solver.outcome(&0), Ok(Outcome::Win));
    assert_eq!(solver.stats().positions, 2);
    assert_eq!(solver.winning_successor(&0), Ok(Some(1)));
}

#[test]
fn a_change_of_convention_forgets_the_memo() {
    let mut solver = Solver::new(Graph::new([(1, 0)]));
    assert_eq!(solver.grundy(&0).unwrap().get(), 0);
    let mut solver = solver.play(Play::Misere);
    assert_eq!((solver.grundy(&0).unwrap().get(), solver.outcome(&1).unwrap()), (1, Outcome::Loss));
}

#[test]
fn a_long_cycle_is_a_draw_by_retrograde_analysis() {
    let mut solver = Solver::new(FnGame::new(|&n: &u32| [(n + 1) % 300_000]));
    assert_eq!(solver.outcome(&0), Ok(Outcome::Draw));
    assert_eq!(solver.stats().method, Some(Method::Retrograde));
}
