//! Each space numbers exactly its positions.

use impartial::games::MoveGame;
use impartial::space::{Grid, Sorted, Space, Subsets};
use impartial::{Chomp, Detail, Hook, NamedMoves, Outcome, Solver};
use proptest::prelude::*;

use crate::graphs::take;
use crate::support::{parse, seeded};

fn assert_numbers<S: Space<State: PartialEq>>(
    space: S,
    universe: &[S::State],
    holds: impl Fn(&S::State) -> bool,
) {
    assert_eq!(space.size(), universe.iter().filter(|state| holds(state)).count());
    for state in universe {
        let index = space.index_of(state);
        assert_eq!(index.is_some(), holds(state), "{state:?}");
        assert!(index.is_none_or(|index| index < space.size() && space.state_at(index) == *state));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn arrays_are_numbered_one_to_one(bounds in prop::array::uniform4(0..6u8)) {
        let universe: Vec<_> = (0..7u32.pow(4)).map(|code| [1, 7, 49, 343].map(|unit| (code / unit % 7) as u8)).collect();
        let inside = |state: &[u8; 4]| state.iter().zip(bounds).all(|(&at, bound)| at <= bound);
        assert_numbers(Grid::up_to(bounds), &universe, inside);
        assert_numbers(Sorted::up_to(bounds), &universe, |state| inside(state) && state.is_sorted());
    }

    #[test]
    fn integers_are_numbered_one_to_one(start: u8, end: u8, things in 0..=8u32) {
        let universe = Vec::from_iter(0..=u8::MAX);
        assert_numbers(start..end, &universe, |n| (start..end).contains(n));
        assert_numbers(start..=u8::MAX, &universe, |&n| n >= start);
        assert_numbers(Subsets::<u8>::of(things)?, &universe, |&set| u32::from(set) >> things == 0);
    }
}

#[test]
fn sizes_do_not_wrap() {
    let sizes = [
        (0..=u128::MAX).size(),
        Grid::up_to([u64::MAX, 1]).size(),
        Grid::up_to([u32::MAX; 3]).size(),
        Sorted::up_to([u64::MAX; 3]).size(),
        Sorted::up_to([9999u16; 9]).size(),
        Subsets::<u128>::of(100).unwrap().size(),
    ];
    assert_eq!(sizes, [usize::MAX; 6]);
    assert_eq!(Sorted::up_to([1u32, 999_999_999]).size(), 1_999_999_999);
    assert!(Subsets::<u8>::of(9).is_err());
}

/// The heaps below 1,000, but with one number too many for `.0`.
struct Slipping(usize);

impl Space for Slipping {
    type State = usize;

    fn size(&self) -> usize {
        1000
    }
    fn index_of(&self, &heap: &usize) -> Option<usize> {
        (heap < 1000).then_some(heap + usize::from(heap == self.0))
    }
    fn state_at(&self, index: usize) -> usize {
        index
    }
}

#[test]
fn a_numbering_that_is_not_one_to_one_is_caught() {
    let mut solver = Solver::new(take(&[1, 2]));
    for slip in [0, 501, 999] {
        let error = solver.tabulate(Slipping(slip)).outcomes().unwrap_err().to_string();
        assert!(error.contains(&format!("does not give {slip} a number of its own")), "{error}");
        let fault = solver.tabulate(Slipping(slip)).check().unwrap().unwrap();
        assert_eq!((fault.hook, fault.state), (Hook::Space, slip));
    }
}

#[test]
fn a_table_of_canonical_positions_plays_the_callers_own() {
    use impartial::Game;

    let mut solver = Solver::new(Chomp);
    let boards = solver.reachable(&parse("4x4")).unwrap();
    let canonical: impartial::space::List<_> =
        boards.as_slice().iter().map(|it| Chomp.canonical(it.clone())).collect();
    let table = solver.tabulate(canonical).values().unwrap();
    for board in boards.as_slice() {
        assert_eq!(table.winning_moves(&Chomp, board), solver.winning_moves(board));
        assert_eq!(table.rate_moves(&Chomp, board), solver.rate_moves(board, Detail::Value));
    }
}

#[test]
fn rules_written_once_play_from_a_shared_table() {
    let game = MoveGame::new(|&stones: &u8| 1..=stones.min(3), |stones, taken| stones - taken);
    assert!(game.apply(&2, &3).is_err() && game.successors_by_moves(&2).eq([1, 0]));
    let table = Solver::new(&game).tabulate(0..=u8::MAX).outcomes().unwrap();
    let chosen = std::thread::scope(|scope| scope.spawn(|| table.best_move(&game, &255)).join());
    assert_eq!((chosen.unwrap(), table.get(&252)), (Ok(Some(3)), Some(Outcome::Loss)));
}
