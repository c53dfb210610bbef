//! Heap games from closures.

use impartial::games::Octal;
use impartial::games::heaps::{HeapGame, Heaps};
use impartial::{Error, NamedMoves, Nimber, Outcome, Play, Solver};
use proptest::prelude::*;

use super::heaps;
use crate::support::{assert_sound, parse, plays, seeded};

pub fn lasker() -> HeapGame {
    HeapGame::new(|n| (0..n).map(|left| [left, 0]).chain((1..n).map(move |a| [a, n - a])))
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_rules_match_the_search(
        table in prop::collection::vec(prop::collection::vec(prop::collection::vec(0..60u64, 0..4), 0..4), 5),
        heaps in heaps(3, 4),
        play in plays(),
    ) {
        let game = HeapGame::new(move |n| {
            let smaller = |pieces: &Vec<u64>| pieces.iter().map(|piece| piece % n).collect::<Vec<_>>();
            table[n as usize].iter().map(smaller).take(if n < 4 { 3 } else { 1 }).collect::<Vec<_>>()
        });
        prop_assume!(heaps.sizes().iter().sum::<u64>() <= 6);
        assert_sound(&game, &heaps, play);
    }
}

#[test]
fn laskers_nim_swaps_the_values_three_and_four() {
    let rule = |n: u64| {
        Nimber::new(if n == 0 {
            0
        } else {
            n + u64::from(n % 4 == 3) - u64::from(n.is_multiple_of(4))
        })
    };
    assert_eq!(lasker().values(300), Ok((0..=300).map(rule).collect()));
}

#[test]
fn kayles_from_a_closure_is_kayles() {
    let game = HeapGame::new(|n| {
        (n.saturating_sub(2)..n).flat_map(|rest| (0..=rest).map(move |a| [a, rest - a]))
    });
    assert_eq!(game.values(200), Octal::kayles().values(200));
    let rows = parse("100+90+80+70+60+9");
    let misere = Solver::new(Octal::kayles()).play(Play::Misere).winning_successors(&rows).unwrap();
    let mut found = Solver::new(game).play(Play::Misere).winning_successors(&rows).unwrap();
    found.retain(|next| !misere.contains(next));
    assert!(found.is_empty() && !misere.is_empty());
}

#[test]
fn what_no_table_holds_goes_to_the_search() {
    let halving = HeapGame::new(|n| [[n / 2, n / 2], [n / 3, 0]]);
    assert_eq!(Solver::new(halving).outcome(&u64::MAX.into()), Ok(Outcome::Win));

    // A table to here would fit in memory, but play reaches only a few hundred heaps.
    let mut solver = Solver::new(HeapGame::new(|n| [[n / 2], [n / 3]]));
    let mut plain = Solver::new(solver.game().clone()).shortcuts(false);
    assert_eq!(solver.grundy(&100_000_000.into()), plain.grundy(&100_000_000.into()));
    assert!(solver.stats().positions < 10_000_000);

    let growing = HeapGame::new(|n| if n % 2 == 1 { [[n + 1]] } else { [[n / 4]] });
    assert!(matches!(growing.values(5), Err(Error::InvalidRules(_))));
    for play in [Play::Normal, Play::Misere] {
        assert_sound(&growing, &Heaps::new([5, 7]), play);
    }
    let illegal = growing.apply(&5.into(), &parse("replace heap 0 with 4"));
    assert!(matches!(illegal, Err(Error::IllegalMove(_))));
}
