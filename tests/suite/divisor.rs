use impartial::games::divisor::Numbers;
use impartial::{Divisor, Error, Method, NamedMoves, Outcome, Solver, solve, winning_moves};
use proptest::prelude::*;

use crate::poset::assert_components;
use crate::support::{assert_sound, known, parse, plays, seeded};

fn positions(most: usize) -> impl Strategy<Value = Numbers> {
    // Multiples of a few primes are well connected, in each width that the engine packs them in.
    let smooth =
        (0..5u32, 0..4u32, 0..3u32).prop_map(|(a, b, c)| 2u32.pow(a) * 3u32.pow(b) * 5u32.pow(c));
    let set = |numbers| prop::collection::btree_set(numbers, 0..most);
    let numbers = prop_oneof![
        set((1..30u32).boxed()),
        set(smooth.clone().prop_map(|n| if n > 256 { n % 256 + 1 } else { n }).boxed()),
        set(smooth.boxed()),
    ];
    numbers.prop_map(|numbers| Numbers::new(numbers).unwrap())
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn components_match_the_rules(numbers in positions(9)) {
        assert_components(Divisor, &numbers);
    }

    #[test]
    fn hooks_match_the_rules(numbers in positions(12), play in plays()) {
        assert_sound(&Divisor, &numbers, play);
    }

    #[test]
    fn parts_match_the_rules_on_larger_positions(numbers in positions(18)) {
        let (mut fast, mut plain) = (Solver::new(Divisor), Solver::new(Divisor).shortcuts(false));
        prop_assert_eq!(fast.winning_moves(&numbers)?, plain.winning_moves(&numbers)?);
        prop_assert_eq!(fast.grundy(&numbers)?, plain.grundy(&numbers)?);
    }

    #[test]
    fn a_pick_erases_its_divisors(numbers in positions(25)) {
        for pick in numbers.iter() {
            prop_assert_eq!(Divisor.apply(&numbers, &pick)?, Numbers::new(numbers.iter().filter(|n| pick % n != 0))?);
        }
    }

    #[test]
    fn strategy_stealing_holds(numbers in positions(14)) {
        let with_one = Numbers::new(numbers.iter().filter(|&n| n > 1).chain([1]))?;
        prop_assert_eq!(Solver::new(Divisor).shortcuts(false).outcome(&with_one)?, Outcome::Win);
    }
}

#[test]
fn known_picks_and_values() {
    let mut solver = Solver::new(Divisor);
    for [n, value, picks] in known::<String, 3>("divisor") {
        assert_eq!(
            solver.winning_moves(&parse(&n)).unwrap(),
            picks.split(',').map(parse).collect::<Vec<u32>>()
        );
        assert_eq!(solver.grundy(&parse(&n)).unwrap().get(), parse::<u64>(&value));
    }
    assert_eq!(solver.stats().method, Some(Method::Search));
}

#[test]
fn any_thread_count_gives_the_same_picks() {
    let picks =
        |threads| Solver::new(Divisor).threads(threads).winning_moves(&parse("78")).unwrap();
    assert_eq!([picks(2), picks(5)], [picks(1), picks(1)]);
}

#[test]
fn the_theorem_reaches_any_size_and_the_search_a_stated_one() {
    let all = Numbers::up_to(u32::MAX).unwrap();
    assert_eq!(solve::<Divisor>(all.clone()), Ok(Outcome::Win));
    assert!(!Divisor.apply(&all, &u32::MAX).unwrap().contains(65_537));
    assert_eq!(solve::<Divisor>(parse("1001-1256")), Ok(Outcome::Loss));
    assert_eq!(winning_moves::<Divisor>(parse("130-256")).unwrap().len(), 127);
    assert!(matches!(solve::<Divisor>(parse("1001-1257")), Err(Error::TooLarge(_))));
}

#[test]
fn illegal_picks_are_errors() {
    for pick in [0, 3, 9] {
        assert!(matches!(Divisor.apply(&parse("2,4"), &pick), Err(Error::IllegalMove(_))));
    }
}

#[test]
fn one_number_and_a_comma_is_ambiguous() {
    for text in ["30,", " 30 ; "] {
        assert!(text.parse::<Numbers>().unwrap_err().to_string().contains("1 to 30, or only {30}"));
    }
    assert_eq!(["{30,}", "30,31,"].map(str::parse), [Numbers::new([30]), Numbers::new([30, 31])]);
}
