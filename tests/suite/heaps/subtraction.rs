//! Subtraction games with large amounts.

use impartial::games::Subtraction;
use impartial::{Error, Nimber, Outcome, Solver};
use proptest::prelude::*;

use crate::support::{plays, seeded};

fn solver(amounts: impl IntoIterator<Item = u64>) -> Solver<Subtraction> {
    Solver::new(Subtraction::new(amounts).unwrap())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_used_solver_matches_the_rules(
        amounts in prop::collection::vec(prop_oneof![1..12u64, 60..70u64, 1..400u64], 1..6),
        scale in 1..4u64,
        odd_one in 1..3000u64,
        queries in prop::collection::vec((prop_oneof![0..500u64, 0..9000u64], any::<bool>()), 30),
        play in plays(),
    ) {
        let amounts = amounts.iter().map(|amount| amount * scale).chain([odd_one]);
        let (mut used, mut plain) = (solver(amounts.clone()).play(play), solver(amounts).play(play).shortcuts(false));
        for (heap, by_value) in queries {
            let value = plain.grundy(&heap)?;
            prop_assert_eq!(used.outcome(&heap)?, value.outcome());
            if by_value {
                prop_assert_eq!(used.grundy(&heap)?, value);
            }
        }
    }
}

#[test]
fn a_table_widens_when_values_outgrow_a_byte() {
    let mut solver = solver(1..=300);
    for heap in [200, 255, 256, 299, 1000, u64::MAX] {
        assert_eq!(solver.grundy(&heap), Ok(Nimber::new(heap % 301)));
    }
}

#[test]
fn winning_moves_build_one_table() {
    let mut solver = solver((1..=2000).map(|root| root * root));
    let winning = solver.winning_moves(&1_100_000).unwrap();
    assert!(solver.stats().positions < 1_100_100);
    assert_eq!(solver.outcome(&1_100_000), Ok(Outcome::loss_if(winning.is_empty())));
}

#[test]
fn a_few_huge_moves_go_to_the_search() {
    let mut solver = solver([1_000_000_000, 1_000_000_001]).memory_limit(16 << 20);
    assert_eq!(solver.outcome(&300_000_000_000), Ok(Outcome::Win));
    assert_eq!(solver.grundy(&300_000_000_000), Ok(Nimber::new(1)));
}

#[test]
fn an_outcome_takes_a_few_bits_for_each_unit_of_the_largest_amount() {
    const EVEN: u64 = 4_000_000;
    let mut solver = solver([1, EVEN]);
    for heap in u64::MAX - 3..=u64::MAX {
        let rest = heap % (EVEN + 1);
        assert_eq!(
            solver.outcome(&heap),
            Ok(Outcome::loss_if(rest.is_multiple_of(2) && rest < EVEN))
        );
        assert!(solver.stats().peak_memory < EVEN as usize);
    }
}

#[test]
fn a_hopeless_request_is_refused_at_once() {
    let mut solver = solver([1, 1 << 40]);
    assert!(matches!(solver.outcome(&u64::MAX), Err(Error::MemoryLimit { .. })));
    assert_eq!((solver.stats().positions, solver.stats().peak_memory), (0, 0));
    assert_eq!(solver.outcome(&1_000_000_000), Ok(Outcome::Loss));
}
