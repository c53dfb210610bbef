//! Lists of predecessors, right and wrong.

use std::collections::BTreeSet;
use std::ops::Range;

use impartial::space::{List, Space};
use impartial::{Error, Game, Hook, Outcome, Solver};
use proptest::prelude::*;

use super::{Back, predecessors};
use crate::graphs::{graphs, rules, take};
use crate::support::seeded;

fn is_contradiction<T>(result: Result<T, Error>) -> bool {
    result.is_err_and(|error| error.to_string().contains("`predecessors` contradicts"))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_wrong_predecessor_is_found(graph in graphs(2..25, 3, 0.3), from: usize, to: usize) {
        let (len, right) = (graph.0.len(), predecessors(&graph, 0));
        let (from, to) = (from % len, to % len);
        let wrong = |node: &usize| {
            let flipped = BTreeSet::from_iter((*node == to).then_some(from));
            Vec::from_iter(&BTreeSet::from_iter(right(node)) ^ &flipped)
        };
        let mut solver = Solver::new(graph.rules());
        let fault = solver.tabulate(List::new(0..len)).predecessors::<Back<'_>, _>(&wrong).check()?.unwrap();
        prop_assert_eq!((fault.hook, fault.state), (Hook::Predecessors, to));
        let tabulation = solver.tabulate(List::new(0..len)).predecessors::<Back<'_>, _>(&wrong);
        prop_assert!(is_contradiction(tabulation.outcomes()));
    }
}

#[test]
fn a_made_up_move_is_found_in_a_large_table() {
    const LEN: usize = 1_000_000;
    let game = rules(|heap| (1..=heap.isqrt()).map(|root| heap - root * root).collect());
    let back = |&heap: &usize| {
        let mut larger = Vec::from_iter((1..=(LEN - heap).isqrt()).map(|root| heap + root * root));
        larger.insert(larger.len().min(12), heap + 150);
        larger
    };
    let mut solver = Solver::new(game);
    assert!(is_contradiction(
        solver.tabulate(0..LEN).predecessors::<Back<'_>, _>(&back).outcomes()
    ));
}

#[test]
fn one_wrong_move_is_found_anywhere_in_a_small_table() {
    let back = |&heap: &usize| vec![heap + 1, heap + if heap == 77_777 { 2 } else { 3 }];
    let mut solver = Solver::new(take(&[1, 3]));
    let tabulation = solver.tabulate(0..100_000).predecessors::<Back<'_>, _>(&back);
    assert!(is_contradiction(tabulation.outcomes()));
    let fault = solver.tabulate(0..100_000).predecessors::<Back<'_>, _>(&back).check();
    assert_eq!(fault.unwrap().unwrap().state, 77_777);
}

#[test]
fn the_sieve_works_in_both_directions_near_and_far() {
    const LEN: usize = 140_001;
    const AMOUNTS: [usize; 4] = [1, 70, 16_400, 50_000];
    let below = |heap: usize| Vec::from_iter(AMOUNTS.iter().filter_map(|&it| heap.checked_sub(it)));
    let above = |heap: usize| AMOUNTS.iter().map(|it| heap + it).filter(|&it| it < LEN).collect();
    let moves: [fn(usize) -> Vec<usize>; 2] = [below, above];
    for [forth, back] in [moves, [moves[1], moves[0]]] {
        let (mut solver, back) = (Solver::new(rules(forth)), |&heap: &usize| back(heap));
        let sieved = solver.tabulate(0..LEN).predecessors::<Back<'_>, _>(&back).outcomes().unwrap();
        assert!(sieved.iter().eq(solver.tabulate(0..LEN).outcomes().unwrap().iter()));
    }
}

/// The one move 1 → 2, where 2 is the same game as 0.
struct Merging;

impl Game for Merging {
    type State = usize;

    fn successors(&self, &node: &usize) -> impl Iterator<Item = usize> {
        (node == 1).then_some(2).into_iter()
    }

    fn canonical(&self, node: usize) -> usize {
        node % 2
    }
}

#[test]
fn true_predecessors_suit_a_move_that_enters_by_its_canonical_form() {
    let (mut solver, back) = (Solver::new(Merging), |&node: &usize| (node == 2).then_some(1));
    assert_eq!(solver.tabulate(0..2).predecessors(back).check(), Ok(None));
    let table = solver.tabulate(0..2).predecessors(back).outcomes().unwrap();
    assert!(table.iter().eq([(0, Outcome::Loss), (1, Outcome::Win)]));
}

/// Heaps, with the predecessors of the game that takes the given amount.
struct Knowing(Range<usize>, usize);

impl Space for Knowing {
    type State = usize;

    fn size(&self) -> usize {
        self.0.size()
    }
    fn index_of(&self, heap: &usize) -> Option<usize> {
        self.0.index_of(heap)
    }
    fn state_at(&self, index: usize) -> usize {
        self.0.state_at(index)
    }
    fn predecessors(&self, heap: &usize) -> Option<impl Iterator<Item = usize>> {
        Some([heap + self.1].into_iter())
    }
}

#[test]
fn a_space_may_list_the_predecessors() {
    let mut solver = Solver::new(take(&[2]));
    assert!(solver.tabulate(&Knowing(0..7, 2)).outcomes().unwrap().losses().eq([0, 1, 4, 5]));
    assert!(is_contradiction(solver.tabulate(&Knowing(0..7, 3)).outcomes()));
    assert!(solver.tabulate(&Knowing(0..7, 3)).check().unwrap().is_some());
}
