use impartial::games::Wythoff;
use impartial::games::wythoff::{Piles, Take};
use impartial::{Error, NamedMoves, Outcome, Solver, grundy, solve, winning_moves};
use proptest::prelude::*;

use crate::support::{assert_sound, known, plays, seeded};

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn hooks_match_the_rules(first in 0..30u64, second in 0..30u64, play in plays()) {
        assert_sound(&Wythoff, &Piles::new(first, second), play);
    }

    #[test]
    fn a_used_table_matches_the_rules(
        asked in prop::collection::vec(prop_oneof![(0..110u64, 0..110u64), (0..700u64, 0..4u64)], 1..5),
        play in plays(),
    ) {
        let (mut fast, mut plain) = (Solver::new(Wythoff).play(play), Solver::new(Wythoff).play(play).shortcuts(false));
        for (first, second) in asked {
            let piles = Piles::new(first, second);
            prop_assert_eq!(fast.grundy(&piles)?, plain.grundy(&piles)?);
        }
    }

    #[test]
    fn takes_parse_as_they_print(first: u64, second: u64) {
        let take = Take { first, second };
        prop_assert_eq!(take.to_string().parse(), Ok(take));
        prop_assert_eq!(format!("{first},{second}").parse(), Ok(take));
    }

    #[test]
    fn huge_wins_have_winning_moves(first: u64, second: u64) {
        let piles = Piles::new(first, second);
        let moves = winning_moves::<Wythoff>(piles)?;
        prop_assert_eq!(Outcome::loss_if(moves.is_empty()), solve::<Wythoff>(piles)?);
        for take in moves {
            prop_assert_eq!(solve::<Wythoff>(Wythoff.apply(&piles, &take)?)?, Outcome::Loss);
        }
    }
}

#[test]
fn every_other_fibonacci_pair_is_a_loss_up_to_the_largest() {
    // These lie nearest the golden line, where floating point goes wrong.
    let pairs = std::iter::successors(Some((1u64, 2u64)), |&(a, b)| Some((b, a.checked_add(b)?)));
    for (index, (first, second)) in pairs.enumerate() {
        assert_eq!(
            solve::<Wythoff>(Piles::new(first, second)),
            Ok(Outcome::loss_if(index % 2 == 0))
        );
    }
}

#[test]
fn known_values() {
    for [first, second, value] in known("wythoff") {
        assert_eq!(grundy::<Wythoff>(Piles::new(first, second)).unwrap().get(), value);
    }
}

#[test]
fn illegal_takes_are_errors() {
    for (first, second) in [(0, 0), (1, 2), (4, 4), (0, 6)] {
        assert!(matches!(
            Wythoff.apply(&Piles::new(3, 5), &Take { first, second }),
            Err(Error::IllegalMove(_))
        ));
    }
}

#[test]
fn a_large_table_matches_the_definition() {
    const SIDE: usize = 420;
    let (mut solver, mut values) = (Solver::new(Wythoff), vec![[0; SIDE]; SIDE]);
    let mut positions = 0;
    for (a, b) in (0..SIDE).flat_map(|a| (0..SIDE).map(move |b| (a, b))) {
        let mut seen = [false; 2 * SIDE];
        (0..a).for_each(|left| seen[values[left][b]] = true);
        (0..b).for_each(|left| seen[values[a][left]] = true);
        (1..=a.min(b)).for_each(|taken| seen[values[a - taken][b - taken]] = true);
        values[a][b] = seen.iter().position(|seen| !seen).unwrap();
        let found = solver.grundy(&Piles::new(a as u64, b as u64)).unwrap();
        assert_eq!(found.get(), values[a][b] as u64, "{a},{b}");
        positions += solver.stats().positions;
    }
    assert!(positions < 10 * (SIDE * SIDE) as u64, "{positions}");
}

#[test]
fn values_out_of_reach_are_refused_at_once() {
    for (first, second) in [(1 << 20, 1 << 20), (0, u64::MAX), (u64::MAX, u64::MAX)] {
        assert!(matches!(
            grundy::<Wythoff>(Piles::new(first, second)),
            Err(Error::MemoryLimit { .. })
        ));
    }
}
