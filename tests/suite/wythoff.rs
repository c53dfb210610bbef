use impartial::games::Wythoff;
use impartial::games::wythoff::{Piles, Take};
use impartial::{Error, NamedMoves, Outcome, grundy, solve, winning_moves};
use proptest::prelude::*;

use crate::support::{assert_sound, known, plays, seeded};

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn hooks_match_the_rules(first in 0..30u64, second in 0..30u64, play in plays()) {
        assert_sound(Wythoff, &Piles::new(first, second), play);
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
