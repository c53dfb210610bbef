mod heap_game;
mod subtraction;
mod text;

use std::collections::BTreeSet;

use impartial::games::heaps::{Heaps, Replace, Take};
use impartial::games::{GrundysGame, Nim, Octal, Period, Subtraction};
use impartial::{Error, NamedMoves, Nimber, Outcome, Solver, grundy};
use proptest::prelude::*;

use crate::support::{assert_sound, known, parse, plays, seeded};

fn heaps(count: usize, most: u64) -> impl Strategy<Value = Heaps> {
    prop::collection::vec(0..=most, 0..=count).prop_map(Heaps::new)
}

fn codes() -> impl Strategy<Value = String> {
    "[04]\\.[0-7]{0,4}"
}

fn mex(options: BTreeSet<u64>) -> Nimber {
    (0..).find(|value| !options.contains(value)).unwrap().into()
}

/// The values of a take-and-break game, straight from the definition.
fn plain_values(code: &str, unequal: bool, last: usize) -> Vec<Nimber> {
    let digits: Vec<u32> = code.chars().filter_map(|digit| digit.to_digit(8)).collect();
    let mut values = Vec::<Nimber>::new();
    for heap in 0..=last {
        let mut seen = vec![false; 4096];
        for (left, digit) in (0..=heap).rev().zip(&digits) {
            seen[0] |= digit & 1 != 0 && left == 0;
            if digit & 2 != 0 && left > 0 {
                seen[values[left].get() as usize] = true;
            }
            for piece in
                (1..=left / 2).filter(|piece| digit & 4 != 0 && !(unequal && 2 * piece == left))
            {
                seen[(values[piece] ^ values[left - piece]).get() as usize] = true;
            }
        }
        values.push((seen.iter().position(|seen| !seen).unwrap() as u64).into());
    }
    values
}

/// That `values` have this period from there on, and no shorter one, nor from any earlier.
fn assert_minimal(Period { preperiod, period }: Period, values: &[Nimber]) {
    let (start, period) = (preperiod as usize, period as usize);
    let holds = |start: usize, period: usize| {
        (start..values.len() - period).all(|n| values[n] == values[n + period])
    };
    assert!(holds(start, period) && (start == 0 || !holds(start - 1, period)));
    assert!((1..period).all(|shorter| !holds(start, shorter)));
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn nim_matches_the_rules(heaps in heaps(5, 4), play in plays()) {
        assert_sound(&Nim, &heaps, play);
    }

    #[test]
    fn subtraction_matches_the_rules(amounts in prop::collection::vec(1..12u64, 0..5), heap in 0..150u64, play in plays()) {
        assert_sound(&Subtraction::new(amounts)?, &heap, play);
    }

    #[test]
    fn octal_games_match_the_rules(code in codes(), heaps in heaps(2, 6), play in plays()) {
        assert_sound(&parse::<Octal>(&code), &heaps, play);
    }

    #[test]
    fn grundys_game_matches_the_rules(heaps in heaps(2, 8), play in plays()) {
        assert_sound(&GrundysGame, &heaps, play);
    }

    #[test]
    fn subtraction_periods_are_true_and_minimal(amounts in prop::collection::vec(1..25u64, 0..5)) {
        let game = Subtraction::new(amounts.clone())?;
        let plain = (0..4000usize).fold(Vec::<Nimber>::new(), |mut values, heap| {
            values.push(mex(amounts.iter().filter_map(|&a| Some(values[heap.checked_sub(a as usize)?].get())).collect()));
            values
        });
        prop_assert_eq!(&game.values(3999)?, &plain);
        assert_minimal(game.period(u64::MAX)?.unwrap(), &plain);
    }

    #[test]
    fn octal_values_and_periods_match_the_definition(code in codes(), max_heap in 0..500u64) {
        let (game, plain) = (parse::<Octal>(&code), plain_values(&code, false, 2500));
        prop_assert_eq!(&game.values(2500)?, &plain);
        if let Some(period) = game.period(max_heap)? {
            assert_minimal(period, &plain);
        }
    }

    #[test]
    fn winning_breaks_are_found_past_the_period(heap in 300..900u64, other in 0..40u64) {
        let (game, heaps) = (Octal::kayles(), Heaps::new([heap, other]));
        let values = plain_values("0.77", false, 900);
        let is_loss = |heaps: Heaps| heaps.sizes().iter().map(|&n| values[n as usize]).sum::<Nimber>() == Nimber::ZERO;
        let winning: Vec<_> = game.moves(&heaps).filter(|m| is_loss(game.apply(&heaps, m).unwrap())).collect();
        prop_assert_eq!(Solver::new(game).winning_moves(&heaps)?, winning);
    }
}

#[test]
fn the_sparse_space_method_matches_the_definition_where_it_is_in_use() {
    for code in ["0.6", "0.16", "0.56", "0.127", "0.376", "0.354", "0.14", "0.644"] {
        assert!(
            parse::<Octal>(code).values(12_000).unwrap() == plain_values(code, false, 12_000),
            "{code}"
        );
    }
    assert!(GrundysGame.values(12_000).unwrap() == plain_values("4", true, 12_000));
}

#[test]
fn known_values() {
    let squares = Subtraction::new((1..=10).map(|root| root * root)).unwrap();
    for (name, values) in [
        ("kayles", Octal::kayles().values(200)),
        ("dawsons_chess", Octal::dawsons_chess().values(200)),
        ("grundys_game", GrundysGame.values(200)),
        ("subtract_a_square", squares.values(200)),
    ] {
        let values = values.unwrap();
        assert!(
            known::<u64, 2>(name)
                .into_iter()
                .all(|[heap, value]| values[heap as usize].get() == value),
            "{name}"
        );
    }
}

fn check_known_period(code: &str, prefix: &str, period: &str) {
    let found = parse::<Octal>(code).period(u64::MAX).unwrap().unwrap();
    assert_eq!((found.preperiod.max(1), found.period), (parse(prefix), parse(period)), "{code}");
}

#[test]
fn known_periods() {
    for [code, prefix, period, values] in known::<String, 4>("octal_periods") {
        check_known_period(&code, &prefix, &period);
        let values: Vec<_> = values.split(',').map(|value| Nimber::new(parse(value))).collect();
        assert_eq!(parse::<Octal>(&code).values(values.len() as u64 - 1).unwrap(), values);
    }
    for [code, prefix, period] in &known::<String, 3>("octal_long_periods")[..6] {
        check_known_period(code, prefix, period);
    }
    let period =
        |amounts: [u64; 2]| Subtraction::new(amounts).unwrap().period(100).unwrap().unwrap().period;
    assert_eq!([period([1, 2]), period([1, 3])], [3, 2]);
}

#[test]
#[ignore = "takes minutes"]
fn all_known_periods() {
    for [code, prefix, period] in known::<String, 3>("octal_long_periods") {
        check_known_period(&code, &prefix, &period);
    }
}

#[test]
fn a_period_is_reported_exactly_when_it_is_proved() {
    assert_eq!(Octal::kayles().period(166), Ok(None));
    assert_eq!(Octal::kayles().period(167), Ok(Some(Period { preperiod: 71, period: 12 })));
    // These values alternate for a thousand heaps, and then stop doing so.
    assert_eq!(Subtraction::new([1, 1000]).unwrap().period(999), Ok(None));
}

#[test]
fn huge_heaps_are_answered_by_theorem() {
    let heap = 10u64.pow(18);
    let mut solver = Solver::new(Subtraction::new([2, 3]).unwrap());
    assert_eq!(
        (solver.outcome(&heap), solver.grundy(&(heap + 4))),
        (Ok(Outcome::Loss), Ok(2.into()))
    );
    assert_eq!(grundy::<Nim>(Heaps::new([u64::MAX, 1])).unwrap().get(), u64::MAX - 1);

    let mut kayles = Solver::new(Octal::kayles());
    let chosen = kayles.winning_move(&heap.into()).unwrap().unwrap();
    assert_eq!(
        kayles.outcome(&Octal::kayles().apply(&heap.into(), &chosen).unwrap()),
        Ok(Outcome::Loss)
    );
    assert!(matches!(kayles.winning_moves(&heap.into()), Err(Error::MemoryLimit { .. })));
    assert!(matches!(Octal::kayles().values(u64::MAX), Err(Error::MemoryLimit { .. })));
    assert!(matches!(grundy::<GrundysGame>(heap.into()), Err(Error::MemoryLimit { .. })));
}

#[test]
fn bad_rules_and_moves_are_errors() {
    assert!(matches!(Subtraction::new([2, 0]), Err(Error::InvalidRules(_))));
    assert_eq!(Solver::new(Subtraction::new([]).unwrap()).outcome(&u64::MAX), Ok(Outcome::Loss));
    let heaps = Heaps::new([4, 0]);
    let played = [
        Nim.apply(&heaps, &Take { heap: 0, stones: 5 }),
        Nim.apply(&heaps, &Take { heap: 0, stones: 0 }),
        Nim.apply(&heaps, &Take { heap: 2, stones: 1 }),
        GrundysGame.apply(&heaps, &Replace { heap: 0, smaller: 2, larger: 2 }),
        Octal::kayles().apply(&heaps, &Replace { heap: 0, smaller: u64::MAX, larger: 4 }),
        Subtraction::new([2, 5]).unwrap().apply(&4, &5).map(Heaps::from),
    ];
    assert!(played.iter().all(|played| matches!(played, Err(Error::IllegalMove(_)))));
}

#[test]
fn huge_amounts_need_no_huge_table() {
    const HUGE: u64 = 1_000_000_000_000;
    let solver = |amounts: &[u64]| Solver::new(Subtraction::new(amounts.to_vec()).unwrap());
    let cases: [(&[u64], u64); 4] = [
        (&[HUGE], 1001 * HUGE + 5),
        (&[2 * HUGE, 3 * HUGE], 1003 * HUGE - 1),
        (&[HUGE, HUGE + 1], 7 * HUGE + 3),
        (&[u64::MAX], u64::MAX - 1),
    ];
    for (amounts, heap) in cases {
        assert_eq!(solver(amounts).grundy(&heap), solver(amounts).shortcuts(false).grundy(&heap));
    }
    assert_eq!(solver(&[1, 2, HUGE]).grundy(&(HUGE - 2)), Ok(Nimber::new((HUGE - 2) % 3)));
}
