//! Smith values, and sums in which positions repeat.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use impartial::games::{Sum, SumOf};
use impartial::space::List;
use impartial::{Error, Game, Outcome, Play, Solver};
use proptest::prelude::*;

use crate::graphs::{Edges, OnePart, always_ends, graphs, rules};
use crate::invariants::values_by_definition;
use crate::support::{known, seeded};

/// Tokens on a graph, each a part. A token on the last node can also become two on the first two.
struct Spread(Edges);

impl Game for Spread {
    type State = Vec<usize>;

    fn successors(&self, tokens: &Vec<usize>) -> impl Iterator<Item = Vec<usize>> {
        (0..tokens.len()).flat_map(move |at| {
            let top = self.0.0.len();
            let options: Vec<Vec<usize>> = match self.0.0.get(tokens[at]) {
                Some(targets) => targets.iter().map(|&next| vec![next]).collect(),
                None => vec![vec![0, top - 1], vec![top / 2, top / 3], vec![top / 2]],
            };
            options.into_iter().map(move |option| {
                let mut next = [&tokens[..at], &option, &tokens[at + 1..]].concat();
                next.sort_unstable();
                next
            })
        })
    }

    fn parts(&self, tokens: &Vec<usize>) -> Option<impl Iterator<Item = Vec<usize>>> {
        Some(tokens.iter().map(|&token| vec![token]))
    }
}

fn tokens(graph: Edges, extra: usize) -> impl Strategy<Value = (Edges, Vec<Vec<usize>>)> {
    let sum = prop::collection::vec(0..graph.0.len() + extra, 1..4);
    (Just(graph), prop::collection::vec(sum, 1..4))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn smith_values_match_the_definition(graph in graphs(1..14, 4, 0.3), order: usize) {
        let (mut solver, truth) = (Solver::new(graph.rules()), values_by_definition(&graph, Play::Normal));
        for node in (0..graph.0.len()).map(|at| (at + order % 99) % graph.0.len()) {
            solver.outcome(&(order / 99 % (node + 1)))?;
            prop_assert_eq!(&solver.smith_value(&node)?, &truth[node]);
        }
    }

    #[test]
    fn sums_match_brute_force_and_end((graph, sums) in graphs(1..8, 3, 0.3).prop_flat_map(|it| tokens(it, 0))) {
        let game = || SumOf::new(graph.rules());
        let (mut solver, mut plain) = (Solver::new(game()), Solver::new(game()).shortcuts(false));
        let mut nested = Solver::new(Sum::new(graph.rules(), game()));
        for sum in sums {
            let (outcome, pair) = (plain.outcome(&sum)?, (sum[0], sum[1..].to_vec()));
            prop_assert_eq!([solver.outcome(&sum)?, nested.outcome(&pair)?], [outcome; 2]);
            prop_assert_eq!(solver.smith_value(&sum)?, plain.smith_value(&sum)?);
            prop_assert_eq!(solver.winning_successors(&sum)?, plain.winning_successors(&sum)?);
            if outcome == Outcome::Win {
                prop_assert!(always_ends(&game(), sum, |won| solver.winning_successor(won).unwrap()));
                let game = Sum::new(graph.rules(), game());
                prop_assert!(always_ends(&game, pair, |won| nested.winning_successor(won).unwrap()));
            }
        }
    }

    #[test]
    fn parts_match_brute_force_and_end((graph, sums) in graphs(1..7, 3, 0.3).prop_flat_map(|it| tokens(it, 1))) {
        let game = Spread(graph);
        let (mut solver, mut plain) = (Solver::new(&game), Solver::new(&game).shortcuts(false));
        for sum in sums {
            prop_assert_eq!(solver.outcome(&sum)?, plain.outcome(&sum)?);
            if solver.outcome(&sum)? == Outcome::Win {
                prop_assert!(always_ends(&game, sum.clone(), |won| solver.winning_successor(won).unwrap()));
            }
            prop_assert_eq!(solver.smith_value(&sum)?, plain.smith_value(&sum)?);
        }
    }
}

#[test]
fn a_parts_hook_does_not_stall_a_won_game() {
    let game = || OnePart(Edges(vec![vec![], vec![2, 0], vec![1]]));
    assert_eq!(Solver::new(game()).strong_successor(&1), Ok(Some(0)));
    let mut solver = Solver::new(game());
    assert_eq!(
        (solver.outcome(&2), solver.winning_successor(&1)),
        (Ok(Outcome::Loss), Ok(Some(0)))
    );
}

#[test]
fn thirty_tokens_need_only_the_graph_and_end_the_game() {
    let back = |node: usize| (node % 7 == 3).then_some((node * 5 + 2) % 60);
    let targets = move |node: usize| {
        [1, 4, 9].into_iter().filter_map(|step| node.checked_sub(step)).chain(back(node)).collect()
    };
    let (mut solver, game) = (Solver::new(SumOf::new(rules(targets))), SumOf::new(rules(targets)));
    let mut finite = Solver::new(rules(targets));
    let finite: Vec<_> =
        (0..60).filter(|node| finite.smith_value(node).unwrap().finite().is_some()).collect();
    assert!(finite.iter().any(|&node| back(node).is_some_and(|target| target > node)));
    let mut state: Vec<_> = finite.iter().rev().cycle().take(30).copied().collect();
    state[0] = (0..60)
        .find(|&node| solver.outcome(&[&[node], &state[1..]].concat()) == Ok(Outcome::Win))
        .unwrap();
    // The defence runs back uphill whenever it can.
    let ended = (0..100_000).any(|_| {
        state = solver.strong_successor(&state).unwrap().unwrap();
        assert!(solver.stats().positions < 1000);
        let reply = game.successors(&state).max_by_key(|next| next.iter().sum::<usize>());
        reply.map(|reply| state = reply).is_none()
    });
    assert!(ended);
}

/// Split a heap into equal heaps, or join two unequal ones.
struct FairShares;

impl Game for FairShares {
    type State = Vec<u8>;

    fn successors(&self, heaps: &Vec<u8>) -> impl Iterator<Item = Vec<u8>> {
        let mut sizes = heaps.clone();
        sizes.dedup();
        let with = |old: &[u8], new: Vec<u8>| {
            let mut next = [&heaps[..], &new].concat();
            next.sort_unstable();
            old.iter().for_each(|size| _ = next.remove(next.binary_search(size).unwrap()));
            next
        };
        let mut all = Vec::new();
        for (at, &size) in sizes.iter().enumerate() {
            let shares = (1..size).filter(|share| size % share == 0);
            all.extend(shares.map(|share| with(&[size], vec![share; (size / share).into()])));
            all.extend(sizes[..at].iter().map(|&other| with(&[size, other], vec![size + other])));
        }
        all.into_iter()
    }
}

#[test]
fn fair_shares_has_the_published_counts() {
    let mut solver = Solver::new(FairShares);
    let positions: List<_> = solver.reachable(&vec![50]).unwrap();
    let table = solver.tabulate(&positions).remoteness().unwrap();
    let mut counts = BTreeMap::new();
    for (heaps, moves) in table.iter() {
        let outcome = solver.smith_value(&heaps).unwrap().outcome();
        assert_eq!(table.outcome(&heaps), Some(outcome));
        *counts
            .entry([outcome.to_string(), moves.map_or("inf".into(), |it| it.to_string())])
            .or_insert(0) += 1;
    }
    let published = known::<String, 3>("fair_shares_50").into_iter();
    assert_eq!(
        counts,
        published
            .map(|[outcome, moves, count]| ([outcome, moves], count.parse().unwrap()))
            .collect()
    );
}

#[test]
fn smith_values_are_for_normal_play() {
    let mut solver = Solver::new(rules(|n| vec![n])).play(Play::Misere);
    assert!(matches!(solver.smith_value(&0), Err(Error::InvalidRules(_))));
}

/// Two rings of 1,000 with no way out. Listing the moves of 1,500 calls `trip`.
fn two_rings(trip: impl Fn() + Send + Sync + 'static) -> Solver<crate::graphs::Rules> {
    let mut solver = Solver::new(rules(move |n| {
        (n == 1500).then(&trip);
        vec![n / 1000 * 1000 + (n + 1) % 1000]
    }));
    assert_eq!(solver.outcome(&0), Ok(Outcome::Draw));
    solver
}

#[test]
fn a_panic_in_retrograde_analysis_leaves_the_solver_sound() {
    let armed = AtomicBool::new(true);
    let mut solver = two_rings(move || assert!(!armed.swap(false, Ordering::Relaxed)));
    assert!(catch_unwind(AssertUnwindSafe(|| solver.outcome(&1000))).is_err());
    assert_eq!([1499, 1000, 7].map(|n| solver.remoteness(&n)), [Ok(None), Ok(None), Ok(None)]);
}

#[test]
fn a_stopped_retrograde_analysis_keeps_the_finished_ones() {
    let token = Arc::new(impartial::CancelToken::new());
    let canceller = Arc::clone(&token);
    let mut solver = two_rings(move || canceller.cancel()).cancel_token((*token).clone());
    assert_eq!(solver.outcome(&1000), Err(Error::Cancelled));
    token.reset();
    assert_eq!((solver.outcome(&500), solver.stats().positions), (Ok(Outcome::Draw), 0));
}

#[test]
fn many_questions_about_one_graph_explore_it_a_few_times_at_most() {
    const LEN: usize = 50_000;
    let ring = rules(|n| {
        if n * n % 1009 % 8 == 0 {
            vec![]
        } else {
            [1, 10, LEN / 7, LEN / 3].map(|jump| (n + jump) % LEN).into()
        }
    });
    let mut solver = Solver::new(ring);
    let table = solver.tabulate(0..LEN).remoteness().unwrap();
    let mut positions = 0;
    for (n, moves) in table.iter() {
        assert_eq!(solver.remoteness(&n), Ok(moves));
        positions += solver.stats().positions;
    }
    assert!(positions < 10 * LEN as u64, "{positions}");
}

/// Two tokens on 1 → 2, 2 → 1 and 2 → 0, which are parts only while both can move.
struct SometimesSplit;

impl Game for SometimesSplit {
    type State = [u8; 2];

    fn successors(&self, &[a, b]: &[u8; 2]) -> impl Iterator<Item = [u8; 2]> {
        let steps = |node: u8| [&[][..], &[2], &[0, 1]][usize::from(node)].iter();
        steps(a).map(move |&a| [a, b]).chain(steps(b).map(move |&b| [a, b]))
    }

    fn parts(&self, &[a, b]: &[u8; 2]) -> Option<impl Iterator<Item = [u8; 2]>> {
        (a > 0 && b > 0).then(|| [[a, 0], [b, 0]].into_iter())
    }
}

#[test]
fn a_win_goes_through_a_successor_that_is_left_whole() {
    assert_eq!(Solver::new(SometimesSplit).winning_successor(&[2, 1]), Ok(Some([0, 1])));
    for nearest_first in [false, true] {
        let mut used = Solver::new(SometimesSplit).nearest_first(nearest_first);
        assert_eq!(used.outcome(&[1, 0]), Ok(Outcome::Loss));
        assert_eq!(used.winning_successor(&[2, 1]), Ok(Some([0, 1])));
    }
}
