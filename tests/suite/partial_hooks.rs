//! Hooks that are sound, but speak of only some positions or of only one mirror image.

use impartial::proof::Trust;
use impartial::space::Grid;
use impartial::{Game, Outcome, Play, Solver};

/// Take two from one pile and put one on the other, or take one.
struct Shift;

impl Game for Shift {
    type State = [u64; 2];

    fn successors(&self, &[a, b]: &[u64; 2]) -> impl Iterator<Item = [u64; 2]> {
        let takes = [(a > 0).then(|| [a - 1, b]), (b > 0).then(|| [a, b - 1])];
        let shifts = [(a > 1).then(|| [a - 2, b + 1]), (b > 1).then(|| [a + 1, b - 2])];
        takes.into_iter().chain(shifts).flatten()
    }

    fn canonical(&self, [a, b]: [u64; 2]) -> [u64; 2] {
        [a.min(b), a.max(b)]
    }

    /// Every move takes one stone in all.
    fn known_outcome(&self, &[a, b]: &[u64; 2], _: Play) -> Option<Outcome> {
        (a == 0).then(|| Outcome::loss_if(b % 2 == 0))
    }
}

#[test]
fn a_proof_may_rest_on_a_theorem_for_canonical_forms() {
    let trust = Trust::RULES.canonical().closed_forms();
    for start in [[1, 1], [2, 2], [3, 0], [4, 1]] {
        assert_eq!(Solver::new(Shift).proof(&start, trust).unwrap().verify(&Shift, trust), Ok(()));
    }
}

#[test]
fn true_predecessors_suit_a_space_with_some_mirror_images() {
    let before = |&[a, b]: &[u64; 2]| {
        let shifts = [(b > 0).then(|| [a + 2, b - 1]), (a > 0).then(|| [a - 1, b + 2])];
        [[a + 1, b], [a, b + 1]].into_iter().chain(shifts.into_iter().flatten())
    };
    for space in [[1, 2], [2, 4], [3, 5], [9, 5]].map(Grid::up_to) {
        let mut solver = Solver::new(Shift);
        assert_eq!(solver.tabulate(space).predecessors(before).check(), Ok(None));
        let table = solver.tabulate(space).predecessors(before).remoteness().unwrap();
        assert!(table.iter().all(|([a, b], moves)| moves == Some(a + b)));
    }
}

/// From 1, a move starts an endless line or leads to 2. From 2 the only move is to 0, which a
/// theorem calls won, as it does 1.
struct Stated;

impl Game for Stated {
    type State = u64;

    fn successors(&self, &node: &u64) -> impl Iterator<Item = u64> {
        match node {
            0 => vec![4, 3],
            1 => vec![4, 2],
            2 => vec![0],
            3 => vec![],
            _ => vec![node + 1],
        }
        .into_iter()
    }

    fn known_outcome(&self, &node: &u64, _: Play) -> Option<Outcome> {
        (node < 2).then_some(Outcome::Win)
    }
}

#[test]
fn nearest_first_finds_the_move_of_a_stated_win() {
    let mut solver = Solver::new(Stated).nearest_first(true).memory_limit(1 << 20);
    for _ in 0..2 {
        assert_eq!([1, 0].map(|node| solver.winning_successor(&node)), [Ok(Some(2)), Ok(Some(3))]);
    }
}
