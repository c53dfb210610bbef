use impartial::games::ferguson::{Boxes, Split};
use impartial::{Error, Ferguson, Game, Method, NamedMoves, Nimber, Outcome, Play, Solver};
use impartial::{grundy, solve, winning_move};
use proptest::prelude::*;

use crate::support::{assert_sound, plays, seeded};

fn huge() -> impl Strategy<Value = u64> {
    prop_oneof![
        1..=u64::MAX,
        (0..64).prop_map(|bits| 1u64 << bits),
        (0..9u64).prop_map(|n| u64::MAX - n)
    ]
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn hooks_match_the_rules(first in 1..40u64, second in 1..40u64, play in plays()) {
        assert_sound(&Ferguson, &Boxes::new(first, second)?, play);
    }

    #[test]
    fn huge_positions_have_a_move_to_each_lower_value(first in huge(), second in huge()) {
        let boxes = Boxes::new(first, second)?;
        match winning_move::<Ferguson>(boxes)? {
            Some(split) => prop_assert_eq!(solve::<Ferguson>(Ferguson.apply(&boxes, &split)?)?, Outcome::Loss),
            None => prop_assert_eq!(solve::<Ferguson>(boxes)?, Outcome::Loss),
        }
        for value in (0..grundy::<Ferguson>(boxes)?.get()).map(Nimber::new) {
            let next = Solver::new(Ferguson).successors_with_grundy(&boxes, value, 1)?[0];
            prop_assert_eq!(Ferguson.apply(&boxes, &Split { first: next.first(), second: next.second() })?, next);
            prop_assert_eq!(grundy::<Ferguson>(next)?, value);
        }
    }
}

#[cfg(feature = "rules")]
#[test]
fn the_misere_closed_form_is_the_proved_rule() {
    let text = "piles m, n if m >= 1 and n >= 1; move to k, m - k; move to k, n - k";
    let game: impartial::games::PileGame = text.parse().unwrap();
    let rule = game.rule(Play::Misere, &Default::default()).unwrap();
    let size = || prop_oneof![1..9u64, huge()];
    proptest!(seeded(256), |(first in size(), second in size())| {
        let (mut solver, boxes) = (Solver::new(Ferguson).play(Play::Misere), Boxes::new(first, second)?);
        prop_assert_eq!(Some(solver.outcome(&boxes)?), rule.outcome(&[first, second]));
        let next = solver.winning_successor(&boxes)?.map(|next| vec![next.first(), next.second()]);
        prop_assert_eq!(next, rule.winning_successors(&[first, second], 1)?.pop());
    });
}

#[test]
fn misere_play_answers_at_any_size() {
    let mut solver = Solver::new(Ferguson).play(Play::Misere);
    let next = solver.winning_successor(&Boxes::new(1, u64::MAX).unwrap());
    assert_eq!(next, Boxes::new(1, u64::MAX - 1).map(Some));
    assert_eq!(solver.stats().method, Some(Method::ClosedForm));
}

#[test]
fn the_rules_alone_give_the_parity_rule() {
    let mut solver = Solver::new(Ferguson).shortcuts(false);
    let mut losses = solver.p_positions(Boxes::up_to(30, 45)).unwrap();
    assert_eq!(solver.stats().method, Some(Method::Search));
    losses.sort_unstable();
    let odd = |most| (1..=most).step_by(2);
    assert!(
        losses
            .into_iter()
            .eq(odd(30).flat_map(|m| odd(45).map(move |n| Boxes::new(m, n).unwrap())))
    );
}

#[test]
fn moves_are_counted_right() {
    let count = |m, n| Ferguson.successors(&Boxes::new(m, n).unwrap()).count();
    assert_eq!([count(1, 1), count(5, 7), count(6, 6)], [0, 10, 5]);
}

#[test]
fn illegal_splits_are_errors() {
    for (first, second) in [(0, 5), (2, 2), (u64::MAX, 6)] {
        let played = Ferguson.apply(&Boxes::new(5, 7).unwrap(), &Split { first, second });
        assert!(matches!(played, Err(Error::IllegalMove(_))));
    }
}
